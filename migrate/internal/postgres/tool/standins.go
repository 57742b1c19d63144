package tool

import (
	"slices"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/script"
)

// Tables is what a database has of migration tools, beside a plan.
type Tables struct {
	// shown holds the schema that each view schema shows, and path those schemas in the search path's order.
	shown    map[string]string
	path     []string
	tables   []table
	standIns []model.StandIn
}

// table is a tool's own table.
type table struct {
	*catalog.ToolTable
	tool tool
}

// Find picks the tools' tables from those that match the Clues.
func Find(plan *model.Plan, candidates []*catalog.ToolTable, standIns []model.StandIn) *Tables {
	found := &Tables{shown: script.ViewSchemas(plan), path: script.ShownSchemas(plan), standIns: standIns}
	for _, t := range candidates {
		if tool, known := recognise(t); known && !found.isViewSchema(t.Schema) {
			found.tables = append(found.tables, table{t, tool})
		}
	}
	return found
}

func (ts *Tables) isViewSchema(schema string) bool { return ts.shown[schema] != "" }

// places returns the names under which a tool may look for its table on the search path of a shape.
func (ts *Tables) places(t table, shape model.Shape) []model.Name {
	var places []model.Name
	if own := t.In(shape); ts.isViewSchema(own.Schema) {
		places = append(places, own)
	}
	// A tool looks only in the path's first schema, which may show another schema than the table's.
	// A stand-in there must not hide a relation of the same name.
	hasNamesake := slices.ContainsFunc(t.Namesakes, func(schema string) bool {
		// An earlier plan's view schema may still hold a stand-in.
		_, isStandIn := ts.standIn(model.Name{Schema: schema, Rel: t.Rel})
		return !ts.isViewSchema(schema) && !isStandIn
	})
	if len(ts.path) > 0 && ts.path[0] != t.Schema && !hasNamesake {
		places = append(places, model.Name{Schema: ts.path[0], Rel: t.Rel}.In(shape))
	}
	return places
}

// standIn returns the stand-in that has a name, if there is one.
func (ts *Tables) standIn(name model.Name) (model.StandIn, bool) {
	i := slices.IndexFunc(ts.standIns, func(s model.StandIn) bool { return s.Name == name })
	if i < 0 {
		return model.StandIn{}, false
	}
	return ts.standIns[i], true
}

// isTaken reports whether something other than a stand-in is in one of a table's places.
func (ts *Tables) isTaken(t table, place model.Name) bool {
	_, isStandIn := ts.standIn(place)
	return slices.Contains(t.Namesakes, place.Schema) && !isStandIn
}

// Missing returns the stand-ins that the view schemas of a shape lack, and that can be made.
func (ts *Tables) Missing(shape model.Shape) []model.StandIn {
	var missing []model.StandIn
	for _, t := range ts.tables {
		if t.tool.columns == nil || !t.MayName {
			continue
		}
		// Even where a view does not satisfy the tool, it keeps the tool from making a table of its own.
		wantsCopy := t.tool.needsTable && t.MayCopy
		for _, place := range ts.places(t, shape) {
			present, exists := ts.standIn(place)
			if ts.isTaken(t, place) || exists && (present.Copy || !wantsCopy) {
				continue
			}
			missing = append(missing, model.StandIn{
				Name: place, Copy: wantsCopy, ReplacesView: exists,
				Original: t.Name, Columns: t.tool.columns, Grants: t.Grants,
			})
		}
	}
	return missing
}
