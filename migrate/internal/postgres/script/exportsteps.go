package script

import (
	"fmt"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/expr"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/supplied"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/trigger"
)

// This file writes those statements of an exported file that are the same on every database.

// convertOffline puts a filled bigint column in the place of each migrating one. Nothing is bound to those by now.
func (w *writer) convertOffline() {
	for _, t := range w.plan.Tables {
		for _, c := range t.Columns {
			w.alter(t.Name, "ADD %s "+c.BigintType(), c.BigintTwin())
		}
		w.fillByJoin(t)
		w.Add(Fill(t, "true"))
		for _, c := range t.Columns {
			w.Add(RenameColumn(t.Name, c.Name, c.UUIDTwin()))
			w.Add(RenameColumn(t.Name, c.BigintTwin(), c.Name))
			switch {
			case c.HasDefault && c.IsArray():
				w.alter(t.Name, "ALTER %s SET DEFAULT '{}'", c.Name)
			case c.HasDefault:
				w.alter(t.Name, "ALTER %s SET DEFAULT snowkey.next_id()", c.Name)
			}
		}
	}
}

// fillByJoin fills the rows whose NOT NULL keys are all in the map, which is faster than Fill's lookups.
func (w *writer) fillByJoin(t *model.Table) {
	var sets, maps, matches []string
	for i, c := range t.Columns {
		value := "t." + ident(c.Name)
		id := idOf(c, value)
		if c.NotNull && !c.Blank && !c.IsArray() {
			alias := fmt.Sprint("m", i)
			maps = append(maps, "snowkey.map "+alias)
			matches = append(matches, alias+".uuid = "+expr.AsUUID(c, value))
			id = alias + ".id"
		}
		sets = append(sets, ident(c.BigintTwin())+" = "+id)
	}
	if len(maps) > 0 {
		w.Add(fmt.Sprintf("UPDATE %s t SET\n    %s\nFROM %s WHERE %s",
			t.SQL(), strings.Join(sets, ",\n    "), strings.Join(maps, ", "), strings.Join(matches, " AND ")))
	}
}

// runSuppliedSQLOffline runs it on the search path that the file has by then, and gives that back afterwards.
func (w *writer) runSuppliedSQLOffline() {
	if sql := supplied.WithLocalSettings(w.plan.Choices.CutoverSQL); sql != "" {
		w.Try(sqltext.RenderBlock(templates, "export_supplied", embedText("\n"+sql+"\n")))
	}
}

// dropUUIDsOffline drops the UUID references, and leaves each old key as finalize does.
// It also drops the old keys of the given tables, which earlier migrations left.
func (w *writer) dropUUIDsOffline(retired []model.Name) {
	for _, name := range retired {
		w.Add("ALTER TABLE IF EXISTS " + name.SQL() + " DROP IF EXISTS " + model.LegacyColumn)
	}
	for _, t := range w.plan.Tables {
		// The file has made the constraint on legacy_uuid already, as a partitioned table's finalize has.
		constrained := *t
		constrained.Partitioned = true
		w.dropUUIDs(&constrained)
	}
}

func (w *writer) tidyOffline() {
	w.Add("DROP FUNCTION IF EXISTS "+trigger.HelperFunctions, "DROP TABLE snowkey.claims", discardPlans)
}

func (w *writer) handOverOffline() {
	const owner = "(SELECT pg_get_userbyid(relowner) FROM snowkey.export_columns JOIN pg_class c ON c.oid = rel LIMIT 1)"
	w.handOverTo(owner, nil, []string{"snowkey"})
}
