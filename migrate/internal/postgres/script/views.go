package script

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
)

// TableViews returns the names of the views that show the tables in a shape.
func TableViews(p *model.Plan, shape model.Shape) []model.Name {
	names := make([]model.Name, len(p.Tables))
	for i, t := range p.Tables {
		names[i] = t.In(shape)
	}
	return names
}

// ourView is a view in one of the view schemas.
type ourView struct {
	name   model.Name
	create string
	// defaults are the statements that set its columns' defaults.
	defaults []string
	grants   []model.Grant
}

func (w *writer) publishView(v ourView) {
	w.Add(v.create)
	w.Add(v.defaults...)
	w.revokeDefaults(v.name)
	if w.plan.Owner != "" {
		w.Add("ALTER VIEW " + v.name.SQL() + " OWNER TO " + ident(w.plan.Owner))
	}
	w.grant(v.name, v.grants)
}

func (w *writer) dropViews(names ...model.Name) {
	for _, name := range names {
		w.Add("DROP VIEW IF EXISTS " + name.SQL())
	}
}

// tableView shows a table, before the cutover, in a shape. A view is bound to column numbers, so it
// outlives the swap. The bigint one has the final table's order, so that cached plans outlive it.
func tableView(t *model.Table, shape model.Shape) ourView {
	var columns, bigints []string
	grants := slices.Clone(t.Grants)
	for _, name := range t.AllColumns {
		c := t.Column(name)
		if c == nil || shape == model.UUID {
			columns = append(columns, ident(name))
			continue
		}
		bigints = append(bigints, ident(c.BigintTwin())+" AS "+ident(name))
		if c.Legacy {
			columns = append(columns, ident(name)+" AS "+model.LegacyColumn)
			grants = append(grants, grantsFor(c, model.LegacyColumn)...)
		}
	}
	return ourView{
		name: t.In(shape),
		create: fmt.Sprintf("CREATE VIEW %s WITH (security_invoker = %t) AS SELECT %s FROM %s",
			t.In(shape).SQL(), !t.OwnerRights, strings.Join(slices.Concat(columns, bigints), ", "), t.SQL()),
		defaults: setViewDefaults(t, shape),
		grants:   onlyPrivileges(grants, "SELECT", "INSERT", "UPDATE", "DELETE"),
	}
}

// setViewDefaults returns the statements that repeat a table's defaults on its view of a shape.
func setViewDefaults(t *model.Table, shape model.Shape) []string {
	var sql []string
	set := func(column, value string) {
		sql = append(sql, "ALTER VIEW "+t.In(shape).SQL()+" ALTER "+ident(column)+" SET DEFAULT "+value)
	}
	for _, name := range slices.Sorted(maps.Keys(t.ViewDefaults)) {
		switch c := t.Column(name); {
		case c == nil || shape == model.UUID:
			set(name, t.ViewDefaults[name])
		case c.Legacy:
			set(model.LegacyColumn, t.ViewDefaults[name])
		case c.IsArray() && c.HasDefault:
			set(name, "'{}'")
		}
	}
	return sql
}
