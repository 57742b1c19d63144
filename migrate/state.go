package migrate

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/model"
	"github.com/snowkey-go/snowkey/migrate/internal/script"
	"github.com/snowkey-go/snowkey/migrate/internal/sqltext"
)

// formatVersion covers the two state tables, the plan's JSON, the step names and the map.
const formatVersion = 1

const stateSchema = `
CREATE TABLE snowkey.migration (
	only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
	format integer NOT NULL,
	phase text NOT NULL,
	plan jsonb NOT NULL,
	made_schema boolean NOT NULL,
	ever_finalized boolean NOT NULL DEFAULT false
);
CREATE TABLE snowkey.migration_steps (
	name text PRIMARY KEY,
	finished_at timestamptz,
	page bigint NOT NULL DEFAULT 0
);
COMMENT ON TABLE snowkey.migration IS 'The state of snowkey migrate. Do not edit.'`

// state is what the database remembers of a migration.
type state struct {
	phase         Phase
	plan          *model.Plan // nil before the first Prepare or Start
	madeSchema    bool
	everFinalized bool
	hasMap        bool
	finished      map[string]bool
	pages         map[string]int64 // how far each unfinished backfill has come
}

func loadState(ctx context.Context, conn *pgx.Conn) (*state, error) {
	st := &state{phase: NotStarted, finished: map[string]bool{}, pages: map[string]int64{}}
	var tables map[string]bool
	err := conn.QueryRow(ctx, `SELECT json_object_agg(relname, true) FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
		WHERE nspname = 'snowkey' AND relkind = 'r'`).Scan(&tables)
	if err != nil || !tables["migration"] {
		return st, err
	}
	st.hasMap = tables["map"]
	var format int
	if err := conn.QueryRow(ctx, "SELECT format FROM snowkey.migration").Scan(&format); err != nil {
		return nil, fmt.Errorf("read the migration's state (connect as the role that began it): %w", err)
	}
	if format > formatVersion {
		return nil, fmt.Errorf("%w: its state has format %d and this release reads up to %d; upgrade Snowkey", ErrNewerFormat, format, formatVersion)
	}
	err = conn.QueryRow(ctx, `SELECT phase, plan, made_schema, ever_finalized,
		(SELECT coalesce(json_object_agg(name, finished_at IS NOT NULL), '{}') FROM snowkey.migration_steps),
		(SELECT coalesce(json_object_agg(name, page), '{}') FROM snowkey.migration_steps) FROM snowkey.migration`).
		Scan(&st.phase, &st.plan, &st.madeSchema, &st.everFinalized, &st.finished, &st.pages)
	if err != nil {
		return nil, fmt.Errorf("read the migration's state: %w", err)
	}
	return st, nil
}

func (st *state) done(step string) bool { return st.finished[step] }

// hasPairs reports whether a table now has both columns of each pair.
func (st *state) hasPairs(t *model.Table) bool {
	done := func(verb string) bool { return st.done(script.TableStep(verb, t)) }
	return done(script.StepSync) && !done(script.StepRestore) && !done(script.StepFinalize)
}

// shape returns the kind of key that the tables have under the original names.
func (st *state) shape() model.Shape {
	if st.done(script.StepSwap) && !st.done(script.StepUnswap) {
		return model.Bigint
	}
	return model.UUID
}

// ourViews returns the names of the views that the migration has published.
func (st *state) ourViews() []model.Name {
	if st.plan == nil || st.phase == Finalized || st.phase == RolledBack {
		return nil
	}
	views := script.TableViews(st.plan, model.UUID)
	if st.done(script.StepPublish) {
		views = append(views, script.TableViews(st.plan, model.Bigint)...)
		views = append(views, script.Wrappers(st.plan, st.shape().Other())...)
	}
	return views
}

func planLiteral(plan *model.Plan) (string, error) {
	text, err := json.Marshal(plan)
	return sqltext.Literal(string(text)), err
}

// beginSQL returns the statements that store a new plan.
func (st *state) beginSQL(plan *model.Plan, phase Phase) ([]string, error) {
	stored, err := planLiteral(plan)
	if st.plan != nil {
		return []string{"DELETE FROM snowkey.migration_steps", "UPDATE snowkey.migration SET plan = " + stored, phaseSQL(phase)}, err
	}
	var sql []string
	_, exists := plan.SchemaUsers["snowkey"]
	if !exists {
		sql = append(sql, "CREATE SCHEMA snowkey")
	}
	return append(sql, stateSchema, fmt.Sprintf("INSERT INTO snowkey.migration (format, phase, plan, made_schema) VALUES (%d, '%s', %s, %t)",
		formatVersion, phase, stored, !exists)), err
}

func phaseSQL(phase Phase) string {
	return fmt.Sprintf("UPDATE snowkey.migration SET phase = '%s', ever_finalized = ever_finalized OR %t", phase, phase == Finalized)
}

func finishSQL(step string) string {
	return "INSERT INTO snowkey.migration_steps VALUES (" + sqltext.Literal(step) + ", now()) ON CONFLICT (name) DO UPDATE SET finished_at = now()"
}

func (s *session) setPhase(ctx context.Context, phase Phase) error {
	if _, err := s.conn.Exec(ctx, phaseSQL(phase)); err != nil {
		return fmt.Errorf("record the phase %s: %w", phase, err)
	}
	s.phase = phase
	return nil
}

// stillDirect fails if a pooler has handed the session another backend, which lacks its lock and settings.
func (s *session) stillDirect(ctx context.Context) error {
	var pid int
	err := s.conn.QueryRow(ctx, "SELECT pg_backend_pid()", pgx.QueryExecModeSimpleProtocol).Scan(&pid)
	if err == nil && pid != s.pid {
		return errors.New("the connection moved to another backend: connect to PostgreSQL directly, not through a pooler in transaction mode")
	}
	return err
}
