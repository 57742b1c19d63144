package script

import (
	"fmt"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/expr"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
)

// HasUnfilledRows returns the query that tells whether the backfill has rows left.
func HasUnfilledRows(t *model.Table) string {
	return "SELECT EXISTS (SELECT FROM " + t.SQL() + " t WHERE " + unfilled(t) + ")"
}

// unfilled returns the test for a row, with the alias t, that the backfill has yet to reach.
func unfilled(t *model.Table) string {
	tests := make([]string, len(t.Columns))
	for i, c := range t.Columns {
		tests[i] = fmt.Sprintf("t.%s IS NULL AND t.%s IS NOT NULL", ident(c.BigintTwin()), ident(c.Name))
	}
	return "(" + strings.Join(tests, " OR ") + ")"
}

// Fill returns the statement that fills the twins of the unfilled rows in a batch.
func Fill(t *model.Table, batch string) string {
	sets := make([]string, len(t.Columns))
	for i, c := range t.Columns {
		sets[i] = ident(c.BigintTwin()) + " = " + idOf(c, "t."+ident(c.Name))
	}
	return fmt.Sprintf("UPDATE %s t SET\n    %s\nWHERE %s AND %s",
		t.SQL(), strings.Join(sets, ",\n    "), unfilled(t), batch)
}

// idOf returns the ID for a column's value. It adds a pair to the map if there is none.
func idOf(c *model.Column, value string) string {
	if c.IsArray() {
		return expr.IDsOf(c, value)
	}
	special := "WHEN " + value + " IS NULL THEN NULL"
	if c.Blank {
		special += " WHEN " + expr.IsBlank(c, value) + " THEN 0"
	}
	known := "(SELECT m.id FROM snowkey.map m WHERE m.uuid = " + value + "::uuid)"
	added := "(snowkey.pair(" + value + "::text, NULL, false)).new_key"
	return "CASE " + special + " ELSE coalesce(\n        " + known + ", " + added + ") END"
}
