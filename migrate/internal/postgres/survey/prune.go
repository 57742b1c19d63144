package survey

import (
	"maps"
	"slices"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
)

// Prune takes out of the plan what the user has dropped since it was made: the given tables, and
// the foreign keys, views, policies, statistics and triggers that the snapshot lacks.
func (s *Snapshot) Prune(plan *model.Plan, dropped []model.Name) {
	wasDropped := func(table model.Name) bool { return slices.Contains(dropped, table) }
	plan.Tables = slices.DeleteFunc(plan.Tables, func(t *model.Table) bool { return wasDropped(t.Name) })
	maps.DeleteFunc(plan.Fingerprint, func(id model.ObjectID, _ string) bool { return wasDropped(id.On) })

	// An object went with its tables, even if they and it have been made again under the same names.
	keep := func(id model.ObjectID, otherTables ...model.Name) bool {
		_, exists := s.Fingerprint[id]
		if exists && !wasDropped(id.On) && !slices.ContainsFunc(otherTables, wasDropped) {
			return true
		}
		delete(plan.Fingerprint, id)
		return false
	}
	plan.ForeignKeys = model.Filter(plan.ForeignKeys, func(k *model.ForeignKey) bool {
		kept := keep(k.IDAs(model.ForeignKeyObject), k.Parent)
		if !kept {
			loosen(plan.Table(k.On), k.Columns)
		}
		return kept
	})
	plan.Views = model.Filter(plan.Views, func(v *model.View) bool { return keep(v.IDAs(model.ViewObject)) })
	plan.Policies = model.Filter(plan.Policies, func(p *model.Policy) bool { return keep(p.IDAs(model.PolicyObject)) })
	plan.Statistics = model.Filter(plan.Statistics, func(x *model.Statistic) bool {
		return keep(x.IDAs(model.StatisticsObject))
	})
	for _, t := range plan.Tables {
		t.Triggers = model.Filter(t.Triggers, func(g *model.Trigger) bool { return keep(g.IDAs(model.TriggerObject)) })
	}
}

// loosen has the references among the columns verified against the map, as no foreign key guards them.
func loosen(t *model.Table, columns []string) {
	for _, name := range columns {
		if c := t.Column(name); c != nil {
			c.Loose = !c.Owns
		}
	}
}
