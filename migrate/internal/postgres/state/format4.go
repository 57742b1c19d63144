package state

import (
	"fmt"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
)

// Format 4 is for retire. It is format 3 with the optional field below, and with the column
// snowkey.migration.forgotten_id once pairs have been forgotten. An earlier release would give their IDs out again.
type plan4 struct {
	plan3
	Earlier []migrated4 `json:"earlier,omitempty"`
}

type migrated4 struct {
	Table name1  `json:"table"`
	Key   string `json:"key,omitempty"`
}

func encodePlan4(p *model.Plan) plan4 {
	encode := func(t model.Migrated) migrated4 { return migrated4{name1(t.Name), t.Key} }
	return plan4{plan3: encodePlan3(p), Earlier: each(p.Earlier, encode)}
}

func (p plan4) decode() *model.Plan {
	plan := p.plan3.decode()
	for _, t := range p.Earlier {
		plan.Earlier = append(plan.Earlier, model.Migrated{Name: model.Name(t.Table), Key: t.Key})
	}
	return plan
}

// ForgottenIDSQL gives the highest seeded ID that may be missing from the map, or NULL. It goes
// through JSON, because the column exists only once pairs have been forgotten.
const ForgottenIDSQL = "(SELECT (to_jsonb(m) ->> 'forgotten_id')::bigint FROM snowkey.migration m)"

// ForgetSQL returns the statements that keep later migrations from the map's IDs for which isSeeded holds.
func ForgetSQL(isSeeded string) []string {
	highest := fmt.Sprintf("(SELECT max(id) FROM snowkey.map WHERE %s)", isSeeded)
	return []string{
		"ALTER TABLE snowkey.migration ADD COLUMN IF NOT EXISTS forgotten_id bigint",
		"UPDATE snowkey.migration SET forgotten_id = greatest(forgotten_id, " + highest + ")",
	}
}

// Migrated returns the tables of every migration that has been finalized.
func (st *State) Migrated() []model.Migrated {
	switch {
	case st.Plan == nil:
		return nil
	case st.Phase == Finalized:
		return st.Plan.WithEarlier()
	default:
		return st.Plan.Earlier
	}
}
