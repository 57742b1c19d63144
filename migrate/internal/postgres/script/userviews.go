package script

import (
	"fmt"
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/expr"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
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

func (w *writer) createUserView(v *model.View, shape model.Shape) {
	w.Add(DefineView(v, shape)...)
	w.revokeDefaults(v.On)
	w.Add("ALTER " + viewKind(v) + " OWNER TO " + ident(v.Owner))
	toOthers := func(g model.Grant) bool { return g.Role != v.Owner && g.Role != ident(v.Owner) }
	w.grant(v.On, model.Filter(v.Grants, toOthers))
	w.Add(v.Notes...)
}

// Wrappers returns the names of the views that show users' views in the shape that those lack.
func Wrappers(p *model.Plan, shape model.Shape) []model.Name {
	names := make([]model.Name, len(p.Views))
	for i, v := range p.Views {
		names[i] = v.On.In(shape)
	}
	return names
}

func (s *steps) dropWrappers(stepName string, shape model.Shape) {
	title := map[model.Shape]string{
		model.UUID:   "withdraw the UUID shape of views",
		model.Bigint: "withdraw the bigint shape of views",
	}[shape]
	wrappers := Wrappers(s.plan, shape)
	step := Step{Name: stepName, Title: title, Views: wrappers, Slots: slotsToDropView * len(wrappers)}
	s.write(step, func(w *writer) { w.dropViews(wrappers...) })
}

// wrapper shows a user's view in the shape that it lacks, by passing its keys through the map. It has
// its owner's rights, for the map's sake; the view beneath still checks as it did.
func wrapper(p *model.Plan, v *model.View, shape model.Shape) ourView {
	var columns []string
	var joins strings.Builder
	sorted := isSorted(p, v)
	for i, c := range v.Columns {
		value, join := wrapColumn(p, c, fmt.Sprint("m", i), shape)
		if sorted && join != "" {
			// A join to the view's rows could change their order, and a subquery for each row cannot.
			value, join = "(SELECT "+value+" FROM (SELECT) one_row"+join+")", ""
		}
		columns = append(columns, value+" AS "+ident(c.Name))
		joins.WriteString(join)
	}
	return ourView{
		name: v.On.In(shape),
		create: fmt.Sprintf("CREATE VIEW %s AS SELECT %s FROM %s v%s",
			v.On.In(shape).SQL(), strings.Join(columns, ", "), v.On.SQL(), joins.String()),
		grants: onlyPrivileges(v.Grants, "SELECT"),
	}
}

// isSorted reports whether a view gives its rows in an order: its own, or that of a view which it merely filters.
func isSorted(p *model.Plan, v *model.View) bool {
	var readers []*model.View
	// A view comes after those that it reads.
	for _, source := range slices.Backward(p.Views) {
		reads := func(reader *model.View) bool { return sqltext.Mentions(reader.Def, source.On.Rel) }
		if source.Materialized || source.On != v.On && !slices.ContainsFunc(readers, reads) {
			continue
		}
		if _, _, sorts := sqltext.Cut(source.Def, "ORDER"); sorts {
			return true
		}
		if !sqltext.Mentions(source.Def, "JOIN") {
			readers = append(readers, source)
		}
	}
	return false
}

// wrapColumn returns a view's column in the given shape, and any join that it needs.
func wrapColumn(p *model.Plan, c model.ViewColumn, alias string, shape model.Shape) (value, join string) {
	value = "v." + ident(c.Name)
	typeName := c.NewType
	if shape == model.UUID {
		typeName = c.Type
	}
	kind, _ := p.Domains.Resolve(c.Type)
	old := (&model.Column{Kind: kind}).Element()
	switch {
	case c.Type == c.NewType:
		return value, ""
	case c.NewType == "bigint":
		key, join := throughMap(old, value, alias, shape)
		return key + "::" + typeName, join
	case c.NewType == "bigint[]":
		key, join := throughMap(old, "e.key", alias, shape)
		keys := fmt.Sprintf("ARRAY(SELECT %s FROM unnest(%s) WITH ORDINALITY e (key, n)%s ORDER BY e.n)", key, value, join)
		if p.HasArrays() {
			// A stored array can have any dimensions, which unnest forgets.
			keys = fmt.Sprintf("snowkey.shaped_like(%s::text[], %s::text[])", value, keys)
		}
		return fmt.Sprintf("CASE WHEN %s IS NOT NULL THEN %s END::%s", value, keys, typeName), ""
	default:
		return value, ""
	}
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
	default:
		return alias + ".uuid", join + ".id = " + key
	}
}
