package script

import (
	"fmt"
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/expr"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
)

func viewKind(v *model.View) string {
	if v.Materialized {
		return "MATERIALIZED VIEW " + v.On.SQL()
	}
	return "VIEW " + v.On.SQL()
}

// DefineView returns the statements that make a user's view for a shape. A materialised one is left empty.
func DefineView(v *model.View, shape model.Shape) []string {
	create := "CREATE " + viewKind(v) + v.Storage + " AS" + v.DefFor(shape)
	if v.Materialized {
		create += " WITH NO DATA"
	}
	return append([]string{create}, v.Parts...)
}

func createView(v *model.View, shape model.Shape) []string {
	others := slices.DeleteFunc(slices.Clone(v.Grants), func(g model.Grant) bool { return g.Role == v.Owner || g.Role == ident(v.Owner) })
	return slices.Concat(DefineView(v, shape),
		[]string{revokeDefaults(v.On), "ALTER " + viewKind(v) + " OWNER TO " + ident(v.Owner)},
		grant(v.On, others), v.Notes)
}

// wrapper shows a user's view in the shape that the tables lack, by passing its keys through the
// map. It has its owner's rights, for the map's sake; the view beneath still checks as it did.
func wrapper(v *model.View, shape model.Shape) []string {
	var list []string
	joins := ""
	for i, c := range v.Columns {
		value, kind := "v."+ident(c.Name), c.NewType
		if shape == model.UUID {
			kind = c.Type
		}
		old, alias := &model.Column{Kind: model.KindOf(strings.TrimSuffix(c.Type, "[]"))}, fmt.Sprint("m", i)
		switch {
		case c.Type == c.NewType:
		case c.NewType == "bigint":
			result, join := throughMap(old, value, alias, shape)
			value, joins = result+"::"+kind, joins+join
		case c.NewType == "bigint[]":
			result, join := throughMap(old, "e.key", alias, shape)
			value = fmt.Sprintf("CASE WHEN %[1]s IS NOT NULL THEN ARRAY(SELECT %[2]s FROM unnest(%[1]s) WITH ORDINALITY e (key, n)%[3]s ORDER BY e.n) END::%[4]s",
				value, result, join, kind)
		}
		list = append(list, value+" AS "+ident(c.Name))
	}
	view := v.On.In(shape)
	return append([]string{
		fmt.Sprintf("CREATE VIEW %s AS SELECT %s FROM %s v%s", view.SQL(), strings.Join(list, ", "), v.On.SQL(), joins),
		revokeDefaults(view),
	}, grant(view, v.Grants, "SELECT")...)
}

// throughMap returns a key in the given shape, and the join that it needs. The result is a bare
// column of the map where it can be, so that a filter on it uses the map's index.
func throughMap(old *model.Column, key, alias string, shape model.Shape) (result, join string) {
	join = " LEFT JOIN snowkey.map " + alias + " ON " + alias
	switch {
	case shape == model.Bigint:
		return alias + ".id", join + ".uuid = " + expr.AsUUID(old, key)
	case old.Kind == model.TextKind:
		return fmt.Sprintf("coalesce(%[1]s.spelling, %[1]s.uuid::text)", alias), join + ".id = " + key
	}
	return alias + ".uuid", join + ".id = " + key
}

// refreshes fills the materialised views again, after a swap has freed its locks.
func refreshes(p *model.Plan, prefix string) []Step {
	var steps []Step
	for _, v := range p.Views {
		if v.Materialized && v.Populated {
			steps = append(steps, Step{
				Name: prefix + "refresh " + v.On.SQL(), Title: "refresh " + v.On.String(), Kind: Slow,
				SQL:    []string{"REFRESH " + viewKind(v), "ANALYZE " + v.On.SQL()},
				Advice: "the columns are swapped and in use; correct what makes the view fail, or drop it with CASCADE, and run the command again",
			})
		}
	}
	return steps
}
