package survey

import (
	"maps"
	"slices"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
)

// Prune takes out of the plan what the user has dropped since it was made: the given tables, and
// the foreign keys, views, policies and statistics that the snapshot lacks.
func (s *Snapshot) Prune(plan *model.Plan, dropped []model.Name) {
	plan.Tables = slices.DeleteFunc(plan.Tables, func(t *model.Table) bool { return slices.Contains(dropped, t.Name) })
	maps.DeleteFunc(plan.Fingerprint, func(id model.ObjectID, _ string) bool { return slices.Contains(dropped, id.On) })
	// An object went with its tables, even if they and it have been made again under the same names.
	gone := func(kind model.ObjectKind, o *model.Object, others ...model.Name) bool {
		_, there := s.Fingerprint[o.IDAs(kind)]
		there = there && !slices.ContainsFunc(append(others, o.On), func(t model.Name) bool { return slices.Contains(dropped, t) })
		if !there {
			delete(plan.Fingerprint, o.IDAs(kind))
		}
		return !there
	}
	plan.ForeignKeys = slices.DeleteFunc(plan.ForeignKeys, func(k *model.ForeignKey) bool {
		if !gone(model.ForeignKeyObject, &k.Object, k.Parent) {
			return false
		}
		for _, name := range k.Columns {
			if c := plan.Table(k.On).Column(name); c != nil {
				c.Loose = !c.Owns // so that it is verified against the map
			}
		}
		return true
	})
	plan.Views = slices.DeleteFunc(plan.Views, func(v *model.View) bool { return gone(model.ViewObject, &v.Object) })
	plan.Policies = slices.DeleteFunc(plan.Policies, func(p *model.Policy) bool { return gone(model.PolicyObject, &p.Object) })
	plan.Statistics = slices.DeleteFunc(plan.Statistics, func(x *model.Statistic) bool { return gone(model.StatisticsObject, &x.Object) })
}
