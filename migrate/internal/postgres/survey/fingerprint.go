package survey

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
)

// Snapshot is the present state of everything that a swap of the columns touches.
type Snapshot struct {
	Fingerprint model.Fingerprint
	views       []*model.View
	foreignKeys []*model.ForeignKey
}

// Snap reads a Snapshot of what depends on the given columns.
func Snap(
	ctx context.Context, tx pgx.Tx, plan *model.Plan, columns []catalog.ColumnName, ours []model.Name,
) (*Snapshot, error) {
	tables, err := catalog.Tables(ctx, tx)
	if err != nil {
		return nil, err
	}
	d, err := catalog.ReadDependents(ctx, tx, columns, ours)
	if err != nil {
		return nil, err
	}
	if err := leaveOutDetached(ctx, tx, plan, d); err != nil {
		return nil, err
	}
	return &Snapshot{fingerprint(plan, tables, d, true), d.Views, d.ForeignKeys}, nil
}

// Changes lists what differs from an earlier fingerprint, or only what is new.
func (s *Snapshot) Changes(was model.Fingerprint, onlyNew bool) []string {
	var changes []string
	for object, hash := range s.Fingerprint {
		if old, known := was[object]; !known {
			changes = append(changes, object.String()+" is new")
		} else if old != hash && !onlyNew {
			changes = append(changes, object.String()+" has changed")
		}
	}
	for object := range was {
		if _, there := s.Fingerprint[object]; !there && !onlyNew {
			changes = append(changes, object.String()+" is gone")
		}
	}
	slices.Sort(changes)
	return changes
}

// Refresh brings the grants, owners, options and comments of the plan's views up to date. With
// refreshDue, a materialised view that is empty was emptied by a swap, and is still to be filled.
func (s *Snapshot) Refresh(plan *model.Plan, refreshDue bool) {
	for _, planned := range plan.Views {
		for _, v := range s.views {
			if v.On == planned.On {
				populated := v.Populated || refreshDue && planned.Populated
				planned.ViewExtras = v.ViewExtras
				planned.Populated = populated
			}
		}
	}
}

// OrderForeignKeys puts the plan's foreign keys in the order in which they fire, for a swap to keep.
func (s *Snapshot) OrderForeignKeys(plan *model.Plan) {
	positions := map[model.ObjectID]int{}
	for i, k := range s.foreignKeys {
		positions[k.IDAs(model.ForeignKeyObject)] = i
	}
	slices.SortStableFunc(plan.ForeignKeys, func(a, b *model.ForeignKey) int {
		return positions[a.IDAs(model.ForeignKeyObject)] - positions[b.IDAs(model.ForeignKeyObject)]
	})
}

// fingerprint hashes each object. Hashes are stored, so what goes into them is part of the format.
func fingerprint(plan *model.Plan, tables []*catalog.Table, d *catalog.Dependents, guarded bool) model.Fingerprint {
	prints := model.Fingerprint{}
	add := func(object model.ObjectID, facts ...string) {
		sum := sha256.Sum256(fmt.Appendf(nil, "%q", facts))
		prints[object] = hex.EncodeToString(sum[:8])
	}
	for _, t := range tables {
		planned := plan.Table(t.Name)
		if planned == nil {
			continue
		}
		add(model.ObjectID{Kind: model.BeforeTriggersObject, On: t.Name}, slices.Concat(t.BeforeTriggers, t.Rules)...)
		for _, c := range t.Columns {
			if planned.Column(c.Name) == nil {
				continue
			}
			facts := []string{c.Type, fmt.Sprint(c.NotNull), c.Default, c.Comment}
			for _, g := range c.Grants {
				facts = append(facts, g.Role, g.Privilege, fmt.Sprint(g.Grantable))
			}
			add(model.ObjectID{Kind: model.ColumnObject, On: t.Name, Name: c.Name}, facts...)
		}
	}
	for _, x := range d.Indexes {
		add(x.IDAs(model.IndexObject), x.Def, x.Comment, x.Deferral,
			fmt.Sprint(x.Unique, x.Primary, x.Constraint, x.ReplicaIdentity))
	}
	for _, k := range d.Checks {
		add(k.IDAs(model.CheckObject), k.Def, k.Comment)
	}
	for _, g := range d.Triggers {
		// The migration rewrites these itself. A user who replaces one removes its guard.
		add(g.IDAs(model.TriggerObject), g.Enabled, fmt.Sprint(!guarded || strings.Contains(g.Def, model.BackfillSetting)))
	}
	for _, k := range d.ForeignKeys {
		add(k.IDAs(model.ForeignKeyObject), k.Def, k.Comment)
	}
	for _, v := range d.Views {
		add(v.IDAs(model.ViewObject), append([]string{v.Def}, v.Parts...)...)
	}
	for _, p := range d.Policies {
		add(p.IDAs(model.PolicyObject), p.Def, p.Comment)
	}
	for _, x := range d.Statistics {
		add(x.IDAs(model.StatisticsObject), x.Def)
	}
	for _, other := range slices.Concat(d.Functions, d.Others, d.KeysOnIndexes) {
		add(model.ObjectID{Kind: model.OtherObject, Name: other})
	}
	return prints
}
