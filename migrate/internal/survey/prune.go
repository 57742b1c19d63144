package survey

import (
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/model"
)

// Prune takes out of the plan what the user has dropped since it was made: the given tables, and
// the foreign keys, views, policies and statistics that the snapshot lacks.
func (s *Snapshot) Prune(plan *model.Plan, dropped []model.Name) {
	plan.Tables = slices.DeleteFunc(plan.Tables, func(t *model.Table) bool { return slices.Contains(dropped, t.Name) })
	for object := range plan.Fingerprint {
		for _, name := range dropped {
			if strings.HasSuffix(object, " on "+name.String()) || strings.HasPrefix(object, "column "+name.String()+".") {
				delete(plan.Fingerprint, object)
			}
		}
	}
	// An object went with its tables, even if they and it have been made again under the same names.
	gone := func(kind string, o *model.Object, others ...model.Name) bool {
		_, there := s.Fingerprint[describe(kind, o)]
		there = there && !slices.ContainsFunc(append(others, o.On), func(t model.Name) bool { return slices.Contains(dropped, t) })
		if !there {
			delete(plan.Fingerprint, describe(kind, o))
		}
		return !there
	}
	plan.ForeignKeys = slices.DeleteFunc(plan.ForeignKeys, func(k *model.ForeignKey) bool {
		if !gone("foreign key", &k.Object, k.Parent) {
			return false
		}
		for _, name := range k.Columns {
			if c := plan.Table(k.On).Column(name); c != nil {
				c.Loose = !c.Owns // so that it is verified against the map
			}
		}
		return true
	})
	plan.Views = slices.DeleteFunc(plan.Views, func(v *model.View) bool { return gone("view", &v.Object) })
	plan.Policies = slices.DeleteFunc(plan.Policies, func(p *model.Policy) bool { return gone("policy", &p.Object) })
	plan.Statistics = slices.DeleteFunc(plan.Statistics, func(x *model.Statistic) bool { return gone("statistics", &x.Object) })
}
