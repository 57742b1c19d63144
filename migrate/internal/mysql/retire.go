package mysql

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/snowkey-go/snowkey/internal/convention"
	"github.com/snowkey-go/snowkey/migrate/internal/mysql/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/mysql/conn"
	"github.com/snowkey-go/snowkey/migrate/internal/mysql/model"
	"github.com/snowkey-go/snowkey/migrate/internal/mysql/state"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// task is one step of a retire. These come from the tables as they are now, and not from the plan,
// since schema changes are allowed again after finalize.
type task struct {
	title string
	run   func(context.Context) error
}

// migrated is a table of the plan that still exists.
type migrated struct {
	*catalog.Table
	// key is the name of its key, if it has one and still under that name.
	key string
}

func (t migrated) hasLegacy() bool { return t.key != "" && t.Column(model.LegacyColumn) != nil }

// Retire gives back the space that a finalized migration holds.
func (m *Migrator) Retire(ctx context.Context, opts run.RetireOptions) error {
	return m.change(ctx, func(s *session, ctx context.Context) error { return s.retire(ctx, opts) })
}

func (s *session) retire(ctx context.Context, opts run.RetireOptions) error {
	if s.Phase != run.Finalized {
		return s.wrongPhase("retire")
	}
	tasks, err := s.planRetire(ctx, opts)
	if err != nil {
		return err
	}
	for i, t := range tasks {
		s.announce(i+1, len(tasks), t.title)
		if err := t.run(ctx); err != nil {
			return stepError(t.title, err)
		}
	}
	return s.conn.RunOnRows(ctx, state.FinishSQL(state.Retired)...)
}

// planRetire makes every check, and returns the tasks that are left. It changes nothing.
func (s *session) planRetire(ctx context.Context, opts run.RetireOptions) ([]task, error) {
	tables, err := s.migratedTables(ctx)
	if err != nil {
		return nil, err
	}
	withLegacy := model.Filter(tables, migrated.hasLegacy)
	if !s.opts.Force {
		if err := s.checkLegacyCanGo(ctx, withLegacy); err != nil {
			return nil, err
		}
	}
	var tasks []task
	for _, t := range withLegacy {
		tasks = append(tasks, task{"drop legacy_uuid from " + t.Name, func(ctx context.Context) error {
			return s.dropLegacy(ctx, t)
		}})
	}
	// The columns go before the pairs, because the map is the proof that they can go.
	if opts.Forget {
		forget, err := s.forgetTask(tables)
		if err != nil {
			return nil, err
		}
		tasks = append(tasks, forget)
	}
	if opts.Rewrite {
		for _, t := range tables {
			tasks = append(tasks, s.rewriteTask(t.Name))
		}
		if opts.Forget {
			tasks = append(tasks, s.rewriteTask(convention.MapByID), s.rewriteTask(convention.MapByUUID))
		}
	}
	return tasks, nil
}

func (s *session) migratedTables(ctx context.Context) ([]migrated, error) {
	now, err := catalog.Describe(ctx, s.conn, s.conn.Database)
	var tables []migrated
	for _, planned := range s.Plan.Tables {
		t := migrated{Table: now.Find(planned.Name)}
		if !now.HasTable(planned.Name) {
			s.warn(planned.Name + " has been dropped or renamed, so it is left as it is")
			continue
		}
		if key := planned.Key(); key != nil && t.Column(key.Name) != nil {
			t.key = key.Name
		} else if key != nil {
			s.warn(planned.Name + " has lost its key " + key.Name + ", so it keeps legacy_uuid")
		}
		tables = append(tables, t)
	}
	return tables, err
}

// checkLegacyCanGo refuses to drop a UUID that the map lacks, or a column that a program names.
func (s *session) checkLegacyCanGo(ctx context.Context, tables []migrated) error {
	var faults []run.Finding
	for _, t := range tables {
		query := fmt.Sprintf("SELECT o.legacy_uuid FROM %s o LEFT JOIN %s m ON m.id = o.%s "+
			"WHERE o.legacy_uuid IS NOT NULL AND NOT m.uuid <=> %s LIMIT 1",
			model.Ident(t.Name), s.script().ByID(), model.Ident(t.key), model.Plain.Bytes("o.legacy_uuid"))
		unpaired, err := s.conn.Texts(ctx, query)
		if err != nil {
			return fmt.Errorf("compare %s with the map: %w", t.Name, err)
		}
		if len(unpaired) > 0 {
			faults = append(faults, run.Finding{
				Code: "legacy_not_in_map", Object: t.Name + ".legacy_uuid",
				Problem: "holds UUIDs that the map does not pair with their rows, such as " + unpaired[0],
				Fix:     "Add the pairs, or give their links up with --force.",
			})
		}
	}
	programs, err := catalog.Programs(ctx, s.conn, s.conn.Database)
	for _, p := range programs {
		if len(tables) > 0 && p.Mentions(model.LegacyColumn) {
			faults = append(faults, run.Finding{
				Code: "legacy_named", Object: p.Kind + " " + p.Name, Problem: "names legacy_uuid",
				Fix: "Change it, or pass --force if it means another column.",
			})
		}
	}
	if err == nil && len(faults) > 0 {
		return &run.VerifyError{Faults: faults}
	}
	return err
}

func (s *session) dropLegacy(ctx context.Context, t migrated) error {
	if err := s.hideLegacy(ctx, t); err != nil {
		return err
	}
	// A column can go without a rebuild only once no index has it.
	alter := "ALTER TABLE " + model.Ident(t.Name)
	indexes, err := catalog.IndexesOnlyOn(ctx, s.conn, t.Name, model.LegacyColumn)
	if err != nil {
		return err
	}
	for _, index := range indexes {
		if err := s.conn.RunLocking(ctx, alter+" DROP INDEX "+model.Ident(index)+", LOCK=NONE"); err != nil {
			return err
		}
	}
	drop := alter + " DROP COLUMN " + model.LegacyColumn
	err = s.conn.RunLocking(ctx, drop+", ALGORITHM=INSTANT")
	if conn.HasNumber(err, conn.NotSupported, conn.NotSupportedReason, conn.TooManyRowVersions) {
		s.warn(t.Name + " has to be rebuilt to lose a column; with a full-text index, writes to it wait meanwhile")
		return s.conn.RunLocking(ctx, drop)
	}
	return err
}

// hideLegacy takes the column out of the new application's view, which would otherwise break.
func (s *session) hideLegacy(ctx context.Context, t migrated) error {
	twins, err := s.twinTables(ctx)
	if view := twins.Find(t.Name); view == nil || !view.IsView() {
		return err
	}
	var names []string
	for _, c := range t.Columns {
		if c.Name != model.LegacyColumn && !strings.Contains(c.Extra, "invisible") {
			names = append(names, c.Name)
		}
	}
	return s.conn.RunLocking(ctx, s.script().View(t.Name, model.Idents(names), t.Name))
}

// rewriteTask locks writers out, because concurrent upserts can abort an online rebuild.
func (s *session) rewriteTask(table string) task {
	return task{"rewrite " + table, func(ctx context.Context) error {
		began := time.Now()
		if err := s.conn.RunLocking(ctx, "ALTER TABLE "+model.Ident(table)+" FORCE, LOCK=EXCLUSIVE"); err != nil {
			return err
		}
		locked := s.progress
		locked.Locked = time.Since(began)
		s.opts.Progress(locked)
		return s.conn.Run(ctx, "ANALYZE TABLE "+model.Ident(table))
	}}
}
