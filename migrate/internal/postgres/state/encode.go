package state

import (
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

func encodePlan1(p *model.Plan) plan1 {
	stored := plan1{
		Choices:     encodeChoices(p.Choices),
		Bits:        encodeBits(p.Bits),
		Tables:      each(p.Tables, encodeTable),
		SchemaUsers: map[string][]grant1{},
		Settled:     p.Settled,
		OwnSchemas:  p.OwnSchemas,
		ForeignKeys: each(p.ForeignKeys, encodeForeignKey),
		Views:       each(p.Views, encodeView),
		Policies:    each(p.Policies, func(policy *model.Policy) object1 { return encodeObject(policy.Object) }),
		Statistics:  each(p.Statistics, encodeStatistic),
		Fingerprint: encodeFingerprint(p.Fingerprint),
	}
	for schema, grants := range p.SchemaUsers {
		stored.SchemaUsers[schema] = each(grants, encodeGrant)
	}
	return stored
}

func encodeBits(b run.Bits) bits1 {
	return bits1{
		Layout: b.Layout, EpochMicros: b.EpochMicros, TickNanos: b.TickNanos,
		Time: field1(b.Time), Node: field1(b.Node), Seq: field1(b.Seq),
	}
}

func encodeTable(t *model.Table) table1 {
	return table1{
		name1: name1(t.Name), Serial: t.Serial, Owner: t.Owner, OwnerRights: t.OwnerRights,
		AllColumns: t.AllColumns, TimeColumn: t.TimeColumn, TimeIsNumber: t.TimeIsNumber,
		LegacyKey: t.LegacyKey, BeforeTriggers: t.BeforeTriggers, Rows: t.Rows,
		Columns:      each(t.Columns, encodeColumn),
		Grants:       each(t.Grants, encodeGrant),
		OtherUniques: each(t.OtherUniques, encodeIndex),
		Indexes:      each(t.Indexes, encodeIndex),
		Checks:       each(t.Checks, encodeCheck),
		Triggers:     each(t.Triggers, encodeTrigger),
	}
}

func encodeColumn(c *model.Column) column1 {
	return column1{
		Name: c.Name, Num: c.Num, Type: c.Type,
		Owns: c.Owns, Legacy: c.Legacy, Loose: c.Loose, Blank: c.Blank,
		NotNull: c.NotNull, NotNullName: c.NotNullName, HasDefault: c.HasDefault,
		Comment: c.Comment, Grants: each(c.Grants, encodeGrant), Settings: c.Settings,
	}
}

func encodeGrant(g model.Grant) grant1 { return grant1(g) }

func encodeObject(o model.Object) object1 {
	return object1{On: name1(o.On), Name: o.Name, Def: o.Def, NewDef: o.NewDef, Uses: o.Uses, Comment: o.Comment}
}

func encodeIndex(x *model.Index) index1 {
	return index1{
		object1: encodeObject(x.Object), Serial: x.Serial, TwinDef: x.TwinDef,
		Unique: x.Unique, Primary: x.Primary, Constraint: x.Constraint, Deferral: x.Deferral,
		Keys: x.Keys, Equals: x.Equals, Columns: x.Columns, Predicate: x.Predicate,
		NullsEqual: x.NullsEqual, Claim: x.Claim, Tablespace: x.Tablespace, Clustered: x.Clustered,
		ReplicaIdentity: x.ReplicaIdentity, ConstraintComment: x.ConstraintComment,
	}
}

func encodeCheck(k *model.Check) check1 {
	return check1{object1: encodeObject(k.Object), Serial: k.Serial, TwinDef: k.TwinDef, Valid: k.Valid}
}

func encodeTrigger(g *model.Trigger) trigger1 {
	return trigger1{object1: encodeObject(g.Object), Enabled: g.Enabled, UpdateOf: g.UpdateOf}
}

func encodeForeignKey(k *model.ForeignKey) foreignKey1 {
	return foreignKey1{
		object1: encodeObject(k.Object), Columns: k.Columns,
		Parent: name1(k.Parent), ParentColumns: k.ParentColumns, Valid: k.Valid,
	}
}

func encodeView(v *model.View) view1 {
	return view1{
		object1: encodeObject(v.Object), Materialized: v.Materialized, Parts: v.Parts,
		Owner: v.Owner, Storage: v.Storage, Populated: v.Populated, Notes: v.Notes,
		Columns: each(v.Columns, func(c model.ViewColumn) viewColumn1 { return viewColumn1(c) }),
		Grants:  each(v.Grants, encodeGrant),
	}
}

func encodeStatistic(x *model.Statistic) statistic1 {
	return statistic1{object1: encodeObject(x.Object), Schema: x.Schema, Owner: x.Owner, Target: x.Target}
}

func encodeChoices(c run.Choices) choices1 {
	return choices1{
		Layout: c.Layout, Tables: c.Tables, Skip: c.Skip, Refs: c.Refs, Keep: c.Keep, CreatedAt: c.CreatedAt,
		Accept: c.Accept, CutoverSQL: c.CutoverSQL, RollbackSQL: c.RollbackSQL,
	}
}
