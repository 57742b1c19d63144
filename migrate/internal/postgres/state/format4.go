package state

import (
	"fmt"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// Format 4 is for retire. It is format 3 with the optional field below, and with forgottenStep once
// pairs have been forgotten. An earlier release would give their IDs out again.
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

// forgottenStep names a row among the steps whose page is the highest seeded ID that may be missing from
// the map. It outlasts every plan. A new column or table would stop a logical replica of this schema.
const forgottenStep = "forgotten id"

// ForgottenIDSQL is a query for that ID. It finds no row unless pairs have been forgotten.
const ForgottenIDSQL = "(SELECT page FROM snowkey.migration_steps WHERE name = '" + forgottenStep + "')"

// clearStepsSQL readies the steps for a new plan.
const clearStepsSQL = "DELETE FROM snowkey.migration_steps WHERE name <> '" + forgottenStep + "'"

// ForgetSQL returns the statement that keeps later migrations from the map's IDs for which isSeeded holds.
func ForgetSQL(isSeeded string) string {
	return fmt.Sprintf(`INSERT INTO snowkey.migration_steps AS stored (name, page)
		SELECT '%s', coalesce(max(id), 0) FROM snowkey.map WHERE %s
		ON CONFLICT (name) DO UPDATE SET page = greatest(stored.page, excluded.page)`, forgottenStep, isSeeded)
}

// HasForgotten reports whether retire has dropped pairs from the map.
func (st *State) HasForgotten() bool {
	_, recorded := st.Pages[forgottenStep]
	return recorded
}

// Migrated returns the tables of every migration that has been finalized.
func (st *State) Migrated() []model.Migrated {
	switch {
	case st.Plan == nil:
		return nil
	case st.Phase == run.Finalized:
		return st.Plan.WithEarlier()
	default:
		return st.Plan.Earlier
	}
}
