package script

import (
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
)

// spare names the second index on the UUID primary key, whose own goes with its constraint at the
// cutover. Building it only then would make inserts cheaper, but a cutover that gave up could not
// leave things as they were.
func spare(pk *model.Index) string { return model.Interim(pk.Name, "spare", pk.Serial) }

// legacyIndex names the index behind the unique constraint on legacy_uuid.
func legacyIndex(t *model.Table) string {
	if pk := t.PrimaryKey(); len(pk.Columns) == 1 {
		return spare(pk)
	}
	return model.Interim(t.Rel, "legacy", t.Serial)
}

// buildIndexes adds a step for each index that the table gains.
func (s *steps) buildIndexes(t *model.Table) {
	buildTwins := func(deferrable bool) {
		for _, x := range t.Indexes {
			if deferrable == (x.Deferral != "") {
				s.add(buildStep(t, model.Interim(x.Name, "new", x.Serial), x, x.TwinDef))
			}
		}
	}
	buildTwins(false)
	if pk := t.PrimaryKey(); pk != nil {
		s.add(buildStep(t, spare(pk), pk, pk.Def))
		if t.Key() != nil && len(pk.Columns) > 1 {
			s.add(buildStep(t, legacyIndex(t), pk, " btree ("+sqltext.Idents(legacyColumns(t))+")"))
		}
	}
	// No index is deferrable until it has its constraint, so these come as late as they can.
	buildTwins(true)
}

// legacyColumns returns the columns of the legacy index. Part of a composite key is unique only
// together with the rest.
func legacyColumns(t *model.Table) []string {
	key := t.Key().Name
	columns := []string{key}
	for _, name := range t.PrimaryKey().Columns {
		if name != key {
			_, bigint := t.Names(name, model.UUID)
			columns = append(columns, bigint)
		}
	}
	return columns
}

// buildStep makes an index that is like x, but for its name and definition.
func buildStep(t *model.Table, name string, x *model.Index, def string) Step {
	return Step{
		Name:     "index " + t.Sibling(name).SQL(),
		Title:    "index " + t.String() + " for " + sqltext.Display(x.Name),
		Kind:     Build,
		SQL:      []string{CreateIndex(t.Name, name, x.Unique, "CONCURRENTLY ", inTablespace(def, x.Tablespace))},
		Advice:   "correct the cause and run the command again, or roll back",
		Table:    t,
		Index:    t.Sibling(name),
		Stricter: x.Deferral != "",
	}
}

// inTablespace adds a tablespace, if there is one, to an index's definition.
func inTablespace(def, tablespace string) string {
	if tablespace == "" {
		return def
	}
	head, predicate, partial := sqltext.Cut(def, "WHERE")
	def = head + " TABLESPACE " + ident(tablespace)
	if partial {
		def += " WHERE" + predicate
	}
	return def
}
