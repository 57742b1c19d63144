package script

import (
	"fmt"
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/expr"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
)

// This file turns a plan into the lists that an exported file compares with its database.

type exportColumn struct {
	Schema  string `json:"schema"`
	Table   string `json:"table"`
	Column  string `json:"column"`
	Type    string `json:"type"`
	OldName string `json:"old_name"`
}

func exportColumns(p *model.Plan) []exportColumn {
	var columns []exportColumn
	for _, t := range p.Tables {
		for _, c := range t.Columns {
			columns = append(columns, exportColumn{t.Schema, t.Rel, c.Name, c.Type, c.UUIDTwin()})
		}
	}
	return columns
}

type exportTable struct {
	Name, Schema string
	// Placeholder makes an empty table on which the plan's statements can run.
	Placeholder string
	// LegacyKey names the constraint on legacy_uuid, and LegacyColumns is its definition.
	LegacyKey, LegacyColumns string
}

func exportTables(p *model.Plan) []exportTable {
	var tables []exportTable
	for _, t := range p.Tables {
		tables = append(tables, exportTable{t.String(), t.Schema, placeholder(t), t.LegacyKey, legacyConstraint(t)})
	}
	return tables
}

func placeholder(t *model.Table) string {
	types := map[model.Kind]string{
		model.UUIDKind: "uuid", model.TextKind: "text", model.UUIDArrayKind: "uuid[]", model.TextArrayKind: "text[]",
	}
	var columns []string
	for _, c := range t.Columns {
		columns = append(columns, ident(c.Name)+" "+types[c.Kind])
	}
	// The constraint on legacy_uuid takes in the rest of the primary key.
	var others []string
	if pk := t.PrimaryKey(); pk != nil {
		others = model.Filter(pk.Columns, func(name string) bool { return t.Column(name) == nil && name != t.TimeColumn })
	}
	for _, name := range others {
		columns = append(columns, ident(name)+" text")
	}
	switch {
	case t.TimeIsNumber:
		columns = append(columns, ident(t.TimeColumn)+" bigint")
	case t.TimeColumn != "":
		columns = append(columns, ident(t.TimeColumn)+" timestamptz")
	}
	return "CREATE TABLE " + t.SQL() + " (" + strings.Join(columns, ", ") + ")"
}

// legacyConstraint returns the definition of the unique constraint on legacy_uuid, if the table has one.
func legacyConstraint(t *model.Table) string {
	key, pk := t.Key(), t.PrimaryKey()
	if key == nil {
		return ""
	}
	if len(pk.Columns) == 1 && !t.Partitioned {
		return sqltext.AsConstraint(sqltext.RenameInIndex(pk.Def, map[string]string{key.Name: model.LegacyColumn}), false)
	}
	rest := model.Filter(pk.Columns, func(column string) bool { return column != key.Name })
	return "UNIQUE (" + sqltext.Idents(slices.Insert(rest, 0, model.LegacyColumn)) + ")"
}

// definition is a dependent that the survey has rehearsed. Def and NewDef are literals, and NewDef is
// empty if the definition needs no change.
type definition struct {
	Kind, On, Name string
	Def, NewDef    string
}

// definitions returns those that were rewritten, and those that could mean something else on bigints.
func definitions(p *model.Plan) []definition {
	var list []definition
	add := func(kind model.ObjectKind, o model.Object) {
		d := definition{Kind: string(kind), On: o.On.SQL(), Name: o.Name, Def: embedText(o.Def)}
		if o.NewDef != o.Def {
			d.NewDef = embedText(o.NewDef)
		}
		if d.NewDef != "" || kind != model.IndexObject && kind != model.StatisticsObject {
			list = append(list, d)
		}
	}
	for _, t := range p.Tables {
		for _, x := range t.Indexes {
			add(model.IndexObject, x.Object)
		}
		for _, k := range t.Checks {
			add(model.CheckObject, k.Object)
		}
		for _, g := range t.Triggers {
			add(model.TriggerObject, g.Object)
		}
	}
	for _, x := range p.Statistics {
		add(model.StatisticsObject, x.Object)
	}
	for _, v := range p.Views {
		add(model.ViewObject, v.Object)
	}
	for _, policy := range p.Policies {
		o := policy.Object
		o.Def, o.NewDef = policyConditions(o.Def), policyConditions(o.NewDef)
		add(model.PolicyObject, o)
	}
	return list
}

// policyConditions returns what follows the roles in a policy's definition.
func policyConditions(def string) string {
	for _, keyword := range []string{"USING", "WITH"} {
		if _, after, found := sqltext.Cut(def, keyword); found {
			return " " + keyword + after
		}
	}
	return ""
}

// hasZeroKey returns the test for a row whose key is the all-zero UUID, if the plan relies on there being none.
func hasZeroKey(p *model.Plan) string {
	var tests []string
	var hasBlanks bool
	for _, t := range p.Tables {
		for _, c := range t.Columns {
			hasBlanks = hasBlanks || c.Blank
			if c.Owns {
				tests = append(tests, fmt.Sprintf("EXISTS (SELECT FROM %s t WHERE t.%s = '%s')",
					t.SQL(), ident(c.Name), expr.ZeroUUID))
			}
		}
	}
	if !hasBlanks {
		return ""
	}
	return strings.Join(tests, "\n        OR ")
}
