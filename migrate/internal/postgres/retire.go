package postgres

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/script"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/state"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// stepRetired is stored once a retire has run to its end. The phase stays finalized, which running
// bridges and earlier programs look for.
const stepRetired = "retired"

// task is one step of a retire. These come from the tables as they are now, and not from the plan,
// since schema changes are allowed again after finalize.
type task struct {
	title string
	run   func(context.Context) error
}

// Retire gives back the space that finalized migrations hold.
func (m *Migrator) Retire(ctx context.Context, opts run.RetireOptions) error {
	return m.change(ctx, func(s *session, ctx context.Context) error { return s.retire(ctx, opts) })
}

func (s *session) retire(ctx context.Context, opts run.RetireOptions) error {
	laterOneRolledBack := s.Phase == run.RolledBack && s.EverFinalized
	if s.Phase != run.Finalized && !laterOneRolledBack {
		return s.wrongPhase("retire")
	}
	tasks, err := s.planRetire(ctx, opts)
	if err != nil {
		return err
	}
	if err := s.conn.RunWaiting(ctx, state.FormatSQL, state.ReopenSQL(stepRetired)); err != nil {
		return err
	}
	for i, t := range tasks {
		s.announce(i+1, len(tasks), t.title)
		err := s.conn.CheckDirect(ctx)
		if err == nil {
			err = t.run(ctx)
		}
		if err != nil {
			return s.stepError(script.Step{Title: t.title}, err)
		}
	}
	return s.conn.Run(ctx, state.FinishSQL(stepRetired))
}

// planRetire makes every check, and returns the tasks that are left. It changes nothing.
func (s *session) planRetire(ctx context.Context, opts run.RetireOptions) ([]task, error) {
	tables, err := s.migratedTables(ctx, s.Migrated())
	if err != nil {
		return nil, err
	}
	if err := checkOwned(tables); err != nil {
		return nil, err
	}
	var forget []task
	if opts.Forget {
		if forget, err = s.forgetTasks(ctx, tables); err != nil {
			return nil, err
		}
	}
	// The columns go before the pairs, because the map is the proof that they can go.
	drop, err := s.dropLegacyTasks(ctx, tables)
	if err != nil {
		return nil, err
	}
	return slices.Concat(drop, forget, s.compactTasks(tables, opts)), nil
}

func (s *session) migratedTables(ctx context.Context, of []model.Migrated) (now []*catalog.MigratedTable, err error) {
	err = s.conn.Inspect(ctx, func(tx pgx.Tx) error {
		now, err = catalog.MigratedTables(ctx, tx, of)
		return err
	})
	return now, err
}

// checkOwned is needed because VACUUM passes over another role's table with only a warning.
func checkOwned(tables []*catalog.MigratedTable) error {
	var others []string
	for _, t := range tables {
		if !t.Owned {
			others = append(others, t.String())
		}
	}
	if len(others) > 0 {
		return fmt.Errorf("the connected role does not own all of %s: connect as the tables' owner",
			strings.Join(others, ", "))
	}
	return nil
}
