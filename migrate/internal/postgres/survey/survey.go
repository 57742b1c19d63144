// Package survey decides what a migration must do to a database, or why it cannot. Package catalog
// reads the schema for it. Each check has a file of its own, which begins with the kinds of finding
// that it reports; docs/migration-findings.md describes them.
package survey

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/keyuse"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// Result is a plan with what the user should know about it.
type Result struct {
	Plan     *model.Plan
	Blockers []run.Finding
	Warnings []run.Finding
	// Flags, added to the user's, settle every blocker that a flag can.
	Flags    []string
	Evidence []run.Evidence
	// BeforeEpoch counts the rows older than the epoch, and Earliest is the oldest believable time.
	BeforeEpoch int64
	Earliest    time.Time
}

// survey is one round of decisions and checks, under one set of the user's choices.
type survey struct {
	Result
	*database
	choices choices
	// suggested holds, for each blocker that flags can settle, the likeliest of them.
	suggested []flag
	// dependents is empty until addDependents has run.
	dependents *catalog.Dependents
	// rehearsed holds the views that could be made on bigint keys.
	rehearsed map[model.Name]*model.View
	// failures are the dependents that could not.
	failures []failure
	// functions is empty until checkFunctions has run.
	functions []*function
	// viewUses holds what each view that has been looked at makes of keys.
	viewUses map[model.Name]keyuse.Relation
	// routines is nil until nameRoutines has run.
	routines *keyuse.Routines
	// underWay is set if an earlier command made the plan.
	underWay bool
}

// Run surveys the database inside tx, which the caller must roll back. The views that an earlier
// command published are in ourViews, and the plan that it prepared, if any, is earlier.
func Run(
	ctx context.Context, tx pgx.Tx, c run.Choices, bits run.Bits, ourViews []model.Name, earlier *model.Plan,
) (*Result, error) {
	db, err := open(ctx, tx, ourViews)
	if err != nil {
		return nil, err
	}
	db.takeBackDetached(earlier)
	if err := db.readTrees(ctx); err != nil {
		return nil, err
	}
	if db.given, err = resolve(c, db.tables); err != nil {
		return nil, err
	}
	s, err := db.survey(ctx, c, bits)
	if err != nil {
		return nil, err
	}
	if err := s.measure(ctx); err != nil {
		return nil, err
	}
	if err := s.lookAhead(ctx); err != nil {
		return nil, err
	}
	return &s.Result, nil
}

func (db *database) survey(ctx context.Context, c run.Choices, bits run.Bits) (*survey, error) {
	choices, err := resolve(c, db.tables)
	if err != nil {
		return nil, err
	}
	db.forgetDecisions()
	s := &survey{database: db, choices: choices, dependents: &catalog.Dependents{}}
	s.rehearsed = map[model.Name]*model.View{}
	s.viewUses = map[model.Name]keyuse.Relation{}
	s.Plan = &model.Plan{Choices: c, Bits: bits, Domains: model.Domains{}}
	for _, pass := range []func(context.Context) error{
		// These decide which columns migrate.
		s.findKeys,
		s.findReferences,
		s.followForeignKeys,
		s.collect,
		s.settle,
		s.addDependents,
		// These look for what stands in the way.
		s.checkValues,
		s.checkTables,
		s.checkPartitions,
		s.checkColumns,
		s.checkDomains,
		s.checkUnvalidated,
		s.checkReplication,
		s.checkRights,
		s.checkNames,
		s.checkLayout,
		s.checkInstall,
		s.checkViews,
		s.checkRowLocks,
		s.rehearse,
		s.checkWholeRows,
		// These need to know which columns of views are keys.
		s.checkFunctions,
		s.rehearseSuppliedSQL,
	} {
		if err := pass(ctx); err != nil {
			return nil, err
		}
	}
	return s, nil
}
