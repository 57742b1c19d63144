package state

import (
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// Format is the newest format that this release reads.
const Format = format

// CreateSQL makes the state's tables, and InsertSQL gives them a row for FinalizedSQL to fill in.
const (
	CreateSQL = createTables
	InsertSQL = "INSERT INTO snowkey.migration (format, phase, plan, made_schema) VALUES (0, '', '{}', $1) " +
		"ON CONFLICT DO NOTHING"
)

// FinalizedSQL returns the statements that replace the state with that of a finalized plan, whose
// parts are all swapped and which has finished the given steps too.
func FinalizedSQL(plan *model.Plan, steps []string) ([]string, error) {
	sql, err := (&State{Plan: plan}).BeginSQL(plan, run.Finalized)
	return append(sql, FinishSQL(append(SwapSteps(plan.Parts(), model.Bigint), steps...)...)), err
}
