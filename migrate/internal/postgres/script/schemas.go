package script

import (
	"maps"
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

func viewSchema(schema string, shape model.Shape) string {
	return model.Name{Schema: schema}.In(shape).Schema
}

func (w *writer) createSchemas(shape model.Shape) {
	shown := ViewSchemas(w.plan)
	for _, schema := range w.plan.OwnSchemas {
		source, used := shown[schema]
		if !used || schema != viewSchema(source, shape) {
			continue
		}
		w.Add("CREATE SCHEMA IF NOT EXISTS " + ident(schema))
		for _, g := range w.plan.SchemaUsers[source] {
			w.Add("GRANT USAGE ON SCHEMA " + ident(schema) + " TO " + g.Role)
		}
	}
	w.handOver()
}

// DropSchema returns the statement that drops a schema, unless something is left in it.
func DropSchema(schema string) (string, error) {
	return sqltext.RenderBlock(templates, "drop_schema", schema)
}

// ShownSchemas returns the schemas that have view schemas, in the order of the search path.
func ShownSchemas(p *model.Plan) []string {
	schemas := slices.Compact(slices.Sorted(maps.Values(ViewSchemas(p))))
	if i := slices.Index(schemas, "public"); i > 0 {
		schemas = slices.Insert(slices.Delete(schemas, i, i+1), 0, "public")
	}
	return schemas
}

// SearchPath returns the search path on which an application finds a shape.
func SearchPath(p *model.Plan, shape model.Shape) string {
	var path []string
	for _, schema := range ShownSchemas(p) {
		path = append(path, sqltext.Display(viewSchema(schema, shape)), sqltext.Display(schema))
	}
	return strings.Join(path, ",")
}
