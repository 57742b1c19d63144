package state

import (
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// each converts a slice. It keeps nil apart from empty, as the model and the JSON both do.
func each[From, To any](items []From, convert func(From) To) []To {
	if items == nil {
		return nil
	}
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

func (p plan1) decode() *model.Plan {
	plan := &model.Plan{
		Choices:     decodeChoices(p.Choices),
		Bits:        p.Bits.decode(),
		Tables:      each(p.Tables, table1.decode),
		SchemaUsers: map[string][]model.Grant{},
		Settled:     p.Settled,
		OwnSchemas:  p.OwnSchemas,
		Fingerprint: decodeFingerprint(p.Fingerprint),
	}
	for schema, grants := range p.SchemaUsers {
		plan.SchemaUsers[schema] = each(grants, grant1.decode)
	}
	plan.ForeignKeys = each(p.ForeignKeys, foreignKey1.decode)
	plan.Views = each(p.Views, view1.decode)
	plan.Policies = each(p.Policies, func(o object1) *model.Policy { return &model.Policy{Object: o.decode()} })
	plan.Statistics = each(p.Statistics, statistic1.decode)
	return plan
}

func (b bits1) decode() run.Bits {
	return run.Bits{
		Layout: b.Layout, EpochMicros: b.EpochMicros, TickNanos: b.TickNanos,
		Time: run.Field(b.Time), Node: run.Field(b.Node), Seq: run.Field(b.Seq),
	}
}

func (t table1) decode() *model.Table {
	table := &model.Table{
		Name: model.Name(t.name1), Serial: t.Serial, Owner: t.Owner, OwnerRights: t.OwnerRights,
		AllColumns: t.AllColumns, TimeColumn: t.TimeColumn, TimeIsNumber: t.TimeIsNumber,
		LegacyKey: t.LegacyKey, BeforeTriggers: t.BeforeTriggers, Rows: t.Rows,
	}
	table.Columns = each(t.Columns, column1.decode)
	table.Grants = each(t.Grants, grant1.decode)
	table.OtherUniques = each(t.OtherUniques, index1.decode)
	table.Indexes = each(t.Indexes, index1.decode)
	table.Checks = each(t.Checks, check1.decode)
	table.Triggers = each(t.Triggers, trigger1.decode)
	return table
}

func (c column1) decode() *model.Column {
	return &model.Column{
		Name: c.Name, Num: c.Num, Type: c.Type, Kind: model.KindOf(c.Type),
		Owns: c.Owns, Legacy: c.Legacy, Loose: c.Loose, Blank: c.Blank,
		NotNull: c.NotNull, NotNullName: c.NotNullName, HasDefault: c.HasDefault,
		Comment: c.Comment, Grants: each(c.Grants, grant1.decode), Settings: c.Settings,
	}
}

func (g grant1) decode() model.Grant { return model.Grant(g) }

func (o object1) decode() model.Object {
	return model.Object{
		On: model.Name(o.On), Name: o.Name, Def: o.Def, NewDef: o.NewDef, Uses: o.Uses, Comment: o.Comment,
	}
}

func (x index1) decode() *model.Index {
	return &model.Index{
		Object: x.object1.decode(), Serial: x.Serial, TwinDef: x.TwinDef,
		Unique: x.Unique, Primary: x.Primary, Constraint: x.Constraint, Deferral: x.Deferral,
		Keys: x.Keys, Equals: x.Equals, Columns: x.Columns, Predicate: x.Predicate,
		NullsEqual: x.NullsEqual, Claim: x.Claim, Tablespace: x.Tablespace, Clustered: x.Clustered,
		ReplicaIdentity: x.ReplicaIdentity, ConstraintComment: x.ConstraintComment,
	}
}

func (k check1) decode() *model.Check {
	return &model.Check{Object: k.object1.decode(), Serial: k.Serial, TwinDef: k.TwinDef, Valid: k.Valid}
}

func (g trigger1) decode() *model.Trigger {
	return &model.Trigger{Object: g.object1.decode(), Enabled: g.Enabled, UpdateOf: g.UpdateOf}
}

func (k foreignKey1) decode() *model.ForeignKey {
	return &model.ForeignKey{
		Object: k.object1.decode(), Columns: k.Columns,
		Parent: model.Name(k.Parent), ParentColumns: k.ParentColumns, Valid: k.Valid,
	}
}

func (v view1) decode() *model.View {
	return &model.View{
		Object: v.object1.decode(), Materialized: v.Materialized, Parts: v.Parts,
		Columns: each(v.Columns, func(c viewColumn1) model.ViewColumn { return model.ViewColumn(c) }),
		ViewExtras: model.ViewExtras{
			Owner: v.Owner, Storage: v.Storage, Populated: v.Populated,
			Grants: each(v.Grants, grant1.decode), Notes: v.Notes,
		},
	}
}

func (x statistic1) decode() *model.Statistic {
	return &model.Statistic{Object: x.object1.decode(), Schema: x.Schema, Owner: x.Owner, Target: x.Target}
}

func decodeChoices(c choices1) run.Choices {
	return run.Choices{
		Layout: c.Layout, Tables: c.Tables, Skip: c.Skip, Refs: c.Refs, Keep: c.Keep, CreatedAt: c.CreatedAt,
		Accept: c.Accept, CutoverSQL: c.CutoverSQL, RollbackSQL: c.RollbackSQL,
	}
}
