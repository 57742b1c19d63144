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
		value, blank := "t."+ident(c.Name), ""
		if c.Blank {
			blank = " WHEN " + expr.IsBlank(c, value) + " THEN 0"
		}
		sets[i] = fmt.Sprintf("%s = CASE WHEN %[2]s IS NULL THEN NULL%[3]s ELSE coalesce(\n"+
			"        (SELECT m.id FROM snowkey.map m WHERE m.uuid = %[2]s::uuid), (snowkey.pair(%[2]s::text, NULL, false)).new_key) END",
			ident(c.BigintTwin()), value, blank)
	}
	return fmt.Sprintf("UPDATE %s t SET\n    %s\nWHERE %s AND %s", t.SQL(), strings.Join(sets, ",\n    "), unfilled(t), batch)
}
