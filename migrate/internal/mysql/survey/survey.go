// Package survey decides what migrates on MySQL, and what stands in the way. It changes nothing.
package survey

import (
	"context"
	"slices"
	"time"

	"github.com/snowkey-go/snowkey/migrate/internal/mysql/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/mysql/conn"
	"github.com/snowkey-go/snowkey/migrate/internal/mysql/model"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// Purpose says how the change is to be made, which decides what can stand in its way.
type Purpose int

// The purposes.
const (
	// Online is the migration that the commands make.
	Online Purpose = iota
	// Export is the offline file, which may run on another server.
	Export
)

// Result is a plan with all that the survey found on the way to it.
type Result struct {
	Plan               *model.Plan
	Evidence           []run.Evidence
	Blockers, Warnings []run.Finding
	// Flags together settle every blocker that a flag can.
	Flags []string
	// Bytes is the size of the tables that get twins, and Keys the number of their keys.
	Bytes, Keys int64
	// BeforeEpoch counts the rows that are older than the layout, and Earliest is the oldest one's time.
	BeforeEpoch int64
	Earliest    time.Time
}

type survey struct {
	Result
	conn    *conn.Conn
	purpose Purpose
	tables  []*table
	choices choices
	// nilIsKey is set if some row has the nil UUID as its key, which then is no blank.
	nilIsKey bool
	// settings are the server's global variables.
	settings map[string]string
}

func newSurvey(ctx context.Context, c *conn.Conn, plan *model.Plan) (*survey, error) {
	found, err := catalog.Describe(ctx, c, c.Database)
	if err != nil {
		return nil, err
	}
	return &survey{Result: Result{Plan: plan}, conn: c, tables: link(found)}, nil
}

type check func(context.Context) error

// Run makes a plan from the database as it is now.
func Run(ctx context.Context, c *conn.Conn, given run.Choices, bits run.Bits, purpose Purpose) (*Result, error) {
	s, err := newSurvey(ctx, c, &model.Plan{Choices: given, Bits: bits})
	if err != nil {
		return nil, err
	}
	s.purpose = purpose
	if !s.checkVersion() {
		return &s.Result, nil
	}
	if s.choices, err = resolve(given, s.tables); err != nil {
		return nil, err
	}
	checks := []check{
		s.findKeys, s.findReferences, s.followForeignKeys, s.collect, s.checkValues, s.checkDefinitions,
		s.checkDependents, s.checkLayout, s.countEarlyRows,
	}
	if purpose != Export {
		checks = slices.Concat([]check{s.checkServer, s.checkPrivileges}, checks,
			[]check{s.checkOrphans, s.checkBigintDatabase})
	}
	for _, check := range checks {
		if err := check(ctx); err != nil {
			return nil, err
		}
	}
	return &s.Result, nil
}

// columns returns the columns, of all tables, that match.
func (s *survey) columns(match func(*column) bool) []*column {
	var found []*column
	for _, t := range s.tables {
		found = append(found, model.Filter(t.columns, match)...)
	}
	return found
}

// twinned returns the tables that get twins, in the order of their names.
func (s *survey) twinned() []*table {
	return slices.DeleteFunc(slices.Clone(s.tables), func(t *table) bool { return t.planned == nil })
}
