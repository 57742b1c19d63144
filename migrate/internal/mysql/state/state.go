// Package state reads and writes what a migration stores in the table snowkey_migration.
package state

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/snowkey-go/snowkey/internal/convention"
	"github.com/snowkey-go/snowkey/migrate/internal/mysql/conn"
	"github.com/snowkey-go/snowkey/migrate/internal/mysql/model"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// format covers the state, the map and the triggers, which a later release may find in mid-migration.
const format = 1

// The names of the table's rows. Triggers lock the row of the phase, so nothing else is kept in it.
const (
	formatRow  = "format"
	phaseRow   = "phase"
	planRow    = "plan"
	mapRow     = "map"
	percentRow = "percent"
	stepPrefix = "step "
)

const table = convention.StateTable

// CreateSQL makes the table.
const CreateSQL = "CREATE TABLE IF NOT EXISTS " + table +
	" (name varbinary(255) NOT NULL PRIMARY KEY, value longblob NOT NULL) ENGINE=InnoDB"

// NewMapSQL tells running bridges that the pairs which they have cached may be gone.
const NewMapSQL = "REPLACE INTO " + table + " VALUES ('" + mapRow + "', FLOOR(1 + RAND() * 1000000000000000) DIV 1)"

// State is a migration as it is stored.
type State struct {
	Phase run.Phase
	// Plan is nil in the phase NotStarted.
	Plan *model.Plan
	// HasMap is set once the map may hold pairs.
	HasMap bool
	// Finished holds the names of the steps that are done, and Percent how far the next one has come.
	Finished map[string]bool
	Percent  int
}

// Load reads the state.
func Load(ctx context.Context, c *conn.Conn) (*State, error) {
	s := &State{Phase: run.NotStarted, Finished: map[string]bool{}}
	rows := map[string]string{}
	var name, value string
	err := c.Each(ctx, "SELECT name, value FROM "+table, []any{&name, &value}, func() error {
		rows[name] = value
		if step, ok := strings.CutPrefix(name, stepPrefix); ok {
			s.Finished[step] = true
		}
		return nil
	})
	switch {
	case conn.HasNumber(err, conn.NoSuchTable), err == nil && len(rows) == 0:
		return s, nil
	case err != nil:
		return nil, fmt.Errorf("read the migration's state: %w", err)
	}
	if stored, _ := strconv.Atoi(rows[formatRow]); stored > format {
		return nil, fmt.Errorf("%w: its state has format %d, and this release knows up to %d; upgrade Snowkey",
			run.ErrNewerFormat, stored, format)
	}
	if rows[formatRow] == "" || rows[phaseRow] == "" {
		return nil, errors.New("the table " + table + " has lost rows, or is not Snowkey's: restore or rename it")
	}
	s.Phase, s.HasMap = run.Phase(rows[phaseRow]), rows[mapRow] != ""
	s.Percent, _ = strconv.Atoi(rows[percentRow])
	if s.Plan, err = decode(rows[planRow]); err != nil {
		return nil, fmt.Errorf("read the migration's plan from %s: %w", table, err)
	}
	return s, nil
}

func setSQL(name, value string) string {
	return fmt.Sprintf("INSERT INTO %s VALUES (%s, %s) ON DUPLICATE KEY UPDATE value = VALUES(value)",
		table, model.Literal(name), model.Literal(value))
}

// PlanSQL returns the statements that store a plan.
func PlanSQL(plan *model.Plan) ([]string, error) {
	text, err := json.Marshal(encode(plan))
	return []string{setSQL(formatRow, strconv.Itoa(format)), setSQL(planRow, string(text))}, err
}

// PhaseSQL returns the statement that stores a phase.
func PhaseSQL(phase run.Phase) string { return setSQL(phaseRow, string(phase)) }

// ChangePhaseSQL returns the transaction that changes the phase, together with other statements. It
// waits for every transaction whose triggers have seen the old phase.
func ChangePhaseSQL(phase run.Phase, others ...string) []string {
	statements := []string{"START TRANSACTION", "SELECT 1 FROM " + table + " WHERE name = '" + phaseRow + "' FOR UPDATE"}
	statements = append(statements, others...)
	return append(statements, PhaseSQL(phase), "COMMIT")
}

// ForgetStepsSQL forgets which steps are done, for a new attempt.
const ForgetStepsSQL = "DELETE FROM " + table + " WHERE name LIKE '" + stepPrefix + "%'"

// FinishSQL returns the statements that record a step as done.
func FinishSQL(step string) []string { return []string{setSQL(stepPrefix+step, ""), PercentSQL(0)} }

// PercentSQL returns the statement that records how far a step has come.
func PercentSQL(percent int) string { return setSQL(percentRow, strconv.Itoa(percent)) }

// Retired is the step that is recorded once a retire has run to its end.
const Retired = "retired"
