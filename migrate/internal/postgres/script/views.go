package script

import (
	"fmt"
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
)

// ViewSchemas returns the names of the view schemas of both shapes, each with the schema that it shows.
func ViewSchemas(p *model.Plan) map[string]string {
	schemas := map[string]string{}
	for _, shape := range []model.Shape{model.UUID, model.Bigint} {
		for _, t := range p.Tables {
			schemas[t.In(shape).Schema] = t.Schema
		}
		for _, v := range p.Views {
			schemas[v.On.In(shape).Schema] = v.On.Schema
		}
	}
	return schemas
}

// TableViews returns the names of the views that show the tables in a shape.
func TableViews(p *model.Plan, shape model.Shape) []model.Name {
	names := make([]model.Name, len(p.Tables))
	for i, t := range p.Tables {
		names[i] = t.In(shape)
	}
	return names
}

// Wrappers returns the names of the views that show users' views in the shape that the tables lack.
func Wrappers(p *model.Plan, shape model.Shape) []model.Name {
	names := make([]model.Name, len(p.Views))
	for i, v := range p.Views {
		names[i] = v.On.In(shape)
	}
	return names
}

func createSchemas(p *model.Plan, shape model.Shape) []string {
	var sql []string
	shown := ViewSchemas(p)
	for _, schema := range p.OwnSchemas {
		if source, used := shown[schema]; used && schema == source+"_"+string(shape) {
			sql = append(sql, "CREATE SCHEMA IF NOT EXISTS "+ident(schema))
			for _, g := range p.SchemaUsers[source] {
				sql = append(sql, "GRANT USAGE ON SCHEMA "+ident(schema)+" TO "+g.Role)
			}
		}
	}
	return sql
}

// DropSchema drops a schema unless something is left in it, which is then not ours.
func DropSchema(schema string) string {
	return do("BEGIN EXECUTE " + sqltext.Literal("DROP SCHEMA IF EXISTS "+ident(schema)) + "; EXCEPTION WHEN dependent_objects_still_exist THEN NULL; END")
}

func dropViews(names ...model.Name) []string {
	var sql []string
	for _, name := range names {
		sql = append(sql, "DROP VIEW IF EXISTS "+name.SQL())
	}
	return sql
}

// revokeDefaults takes back what ALTER DEFAULT PRIVILEGES gave on a new view.
func revokeDefaults(view model.Name) string {
	return do(fmt.Sprintf(`DECLARE g text; BEGIN FOR g IN SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END `+
		`FROM pg_class, aclexplode(relacl) WHERE oid = %[1]s::regclass AND grantee <> relowner LOOP EXECUTE format('REVOKE ALL ON %%s FROM %%s', %[1]s, g); END LOOP; END`,
		sqltext.Literal(view.SQL())))
}

// grant copies the grants whose privilege is listed, or all if none is.
func grant(to model.Name, grants []model.Grant, privileges ...string) []string {
	var sql []string
	var list []string
	grants = slices.DeleteFunc(slices.Clone(grants), func(g model.Grant) bool {
		return len(privileges) > 0 && !slices.Contains(privileges, g.Privilege)
	})
	for i, g := range grants {
		if list = append(list, g.Privilege); g.Column != "" {
			list[len(list)-1] += " (" + ident(g.Column) + ")"
		}
		if i+1 < len(grants) && grants[i+1].Role == g.Role && grants[i+1].Grantable == g.Grantable {
			continue
		}
		statement := "GRANT " + strings.Join(list, ", ") + " ON " + to.SQL() + " TO " + g.Role
		if g.Grantable {
			statement += " WITH GRANT OPTION"
		}
		sql, list = append(sql, statement), nil
	}
	return sql
}

func grantsFor(c *model.Column, column string) []model.Grant {
	grants := slices.Clone(c.Grants)
	for i := range grants {
		grants[i].Column = column
	}
	return grants
}

// tableView shows a table, before the cutover, in a shape. A view is bound to column numbers, so it
// outlives the swap. The bigint one has the final table's order, so that cached plans outlive it.
func tableView(t *model.Table, shape model.Shape) []string {
	var list, bigints []string
	grants := slices.Clone(t.Grants)
	for _, name := range t.AllColumns {
		c := t.Column(name)
		if c == nil || shape == model.UUID {
			list = append(list, ident(name))
			continue
		}
		bigints = append(bigints, ident(c.BigintTwin())+" AS "+ident(name))
		if c.Legacy {
			list = append(list, ident(name)+" AS "+model.LegacyColumn)
			grants = append(grants, grantsFor(c, model.LegacyColumn)...)
		}
	}
	view := t.In(shape)
	return append([]string{
		fmt.Sprintf("CREATE VIEW %s WITH (security_invoker = %t) AS SELECT %s FROM %s", view.SQL(), !t.OwnerRights, strings.Join(append(list, bigints...), ", "), t.SQL()),
		revokeDefaults(view),
	}, grant(view, grants, "SELECT", "INSERT", "UPDATE", "DELETE")...)
}

// SearchPath returns the search path on which an application finds a shape.
func SearchPath(p *model.Plan, shape model.Shape) string {
	var views, tables []string
	for view, schema := range ViewSchemas(p) {
		if view == schema+"_"+string(shape) {
			tables = append(tables, schema)
		}
	}
	slices.Sort(tables)
	if i := slices.Index(tables, "public"); i > 0 {
		tables = slices.Insert(slices.Delete(tables, i, i+1), 0, "public")
	}
	for _, schema := range tables {
		views = append(views, sqltext.Display(schema+"_"+string(shape)), sqltext.Display(schema))
	}
	return strings.Join(views, ",")
}
