// Package state reads and writes what a database remembers of its migration.
//
// All of it is a stored format: the two tables, the plan's JSON, the names of the steps, and the map.
// A change to any of them needs a new format number, and the old formats must still be read.
package state

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// format is the format that this release writes.
const format = 4

const createTables = `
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

// DropSQL forgets the migration.
const DropSQL = "DROP TABLE snowkey.migration, snowkey.migration_steps"

// FormatSQL marks the state as this release's, so that an earlier one no longer takes it up.
var FormatSQL = fmt.Sprint("UPDATE snowkey.migration SET format = ", format)

// State is what the database remembers of a migration.
type State struct {
	Phase run.Phase
	// Plan is nil before the first Prepare or Start.
	Plan *model.Plan
	// MadeSchema is set if the migration made the schema snowkey, and so may drop it.
	MadeSchema    bool
	EverFinalized bool
	HasMap        bool
	// Finished holds the names of the finished steps.
	Finished map[string]bool
	// Pages holds, for each unfinished backfill, the page from which it can carry on.
	Pages map[string]int64
}

// Load reads the state. A database that has none is in the phase NotStarted.
func Load(ctx context.Context, conn *pgx.Conn) (*State, error) {
	st := &State{Phase: run.NotStarted, Finished: map[string]bool{}, Pages: map[string]int64{}}
	var tables map[string]bool
	err := conn.QueryRow(ctx, `SELECT json_object_agg(relname, true)
		FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace
		WHERE nspname = 'snowkey' AND relkind = 'r'`).Scan(&tables)
	if err != nil || !tables["migration"] {
		return st, err
	}
	st.HasMap = tables["map"]

	// The format is read alone, because a newer one may lack the other columns.
	var stored int
	if err := conn.QueryRow(ctx, "SELECT format FROM snowkey.migration").Scan(&stored); err != nil {
		return nil, fmt.Errorf("read the migration's state (connect as the tables' owner): %w", err)
	}
	if stored > format {
		return nil, fmt.Errorf("%w: its state has format %d and this release reads up to %d; upgrade Snowkey",
			run.ErrNewerFormat, stored, format)
	}

	var plan []byte
	err = conn.QueryRow(ctx, `SELECT phase, plan, made_schema, ever_finalized,
			(SELECT coalesce(json_object_agg(name, finished_at IS NOT NULL), '{}') FROM snowkey.migration_steps),
			(SELECT coalesce(json_object_agg(name, page), '{}') FROM snowkey.migration_steps)
		FROM snowkey.migration`).Scan(&st.Phase, &plan, &st.MadeSchema, &st.EverFinalized, &st.Finished, &st.Pages)
	if err == nil {
		st.Plan, err = DecodePlan(plan)
	}
	if err != nil {
		return nil, fmt.Errorf("read the migration's state: %w", err)
	}
	return st, nil
}

// DecodePlan reads a stored plan of any format.
func DecodePlan(stored []byte) (*model.Plan, error) {
	var plan plan4
	if err := json.Unmarshal(stored, &plan); err != nil {
		return nil, err
	}
	return plan.decode(), nil
}

func encodePlan(plan *model.Plan) ([]byte, error) { return json.Marshal(encodePlan4(plan)) }

// Done reports whether a step is finished.
func (st *State) Done(step string) bool { return st.Finished[step] }

// BeginSQL returns the statements that store a new plan, with no step finished.
func (st *State) BeginSQL(plan *model.Plan, phase run.Phase) ([]string, error) {
	store, err := PlanSQL(plan)
	if err != nil {
		return nil, err
	}
	if st.Plan != nil {
		return []string{clearStepsSQL, store, PhaseSQL(phase)}, nil
	}
	var sql []string
	_, schemaExists := plan.SchemaUsers["snowkey"]
	if !schemaExists {
		sql = append(sql, "CREATE SCHEMA snowkey")
	}
	insert := fmt.Sprintf("INSERT INTO snowkey.migration (format, phase, plan, made_schema) VALUES (%d, '%s', '{}', %t)",
		format, phase, !schemaExists)
	return append(sql, createTables, insert, store), nil
}

// PlanSQL returns the statement that stores a plan in place of the last.
func PlanSQL(plan *model.Plan) (string, error) {
	stored, err := encodePlan(plan)
	if err != nil {
		return "", fmt.Errorf("store the plan: %w", err)
	}
	return FormatSQL + ", plan = " + sqltext.Literal(string(stored)), nil
}

// PhaseSQL returns the statement that records a phase.
func PhaseSQL(phase run.Phase) string {
	return fmt.Sprintf("UPDATE snowkey.migration SET phase = '%s', ever_finalized = ever_finalized OR %t",
		phase, phase == run.Finalized)
}

// FinishSQL returns the statement that records steps as finished.
func FinishSQL(steps ...string) string {
	return "INSERT INTO snowkey.migration_steps SELECT unnest(ARRAY[" + sqltext.Literals(steps) + "]), now() " +
		"ON CONFLICT (name) DO UPDATE SET finished_at = now()"
}

// ReopenSQL returns the statement that has a finished step run again.
func ReopenSQL(step string) string {
	return "DELETE FROM snowkey.migration_steps WHERE name = " + sqltext.Literal(step)
}

// PageSQL returns the statement that records the page from which a backfill can carry on.
func PageSQL(step string, page int64) string {
	return fmt.Sprintf("INSERT INTO snowkey.migration_steps (name, page) VALUES (%s, %d) "+
		"ON CONFLICT (name) DO UPDATE SET page = excluded.page", sqltext.Literal(step), page)
}
