package state

import "github.com/snowkey-go/snowkey/migrate/internal/postgres/model"

// Format is the newest format that this release reads.
const Format = format

// CreateSQL returns the statements that make an empty state in the schema snowkey, which must exist.
func CreateSQL() ([]string, error) {
	schemaExists := &model.Plan{SchemaUsers: map[string][]model.Grant{"snowkey": nil}}
	return new(State).BeginSQL(schemaExists, NotStarted)
}

// FinalizedSQL returns the statements that replace the state with that of a finalized plan, whose
// parts are all swapped and which has finished the given steps too.
func FinalizedSQL(plan *model.Plan, steps []string) ([]string, error) {
	sql, err := (&State{Plan: plan}).BeginSQL(plan, Finalized)
	return append(sql, FinishSQL(append(SwapSteps(plan.Parts(), model.Bigint), steps...)...)), err
}
