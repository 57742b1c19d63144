package script

import (
	"fmt"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/model"
)

// Unfilled returns the test for a row, with the alias t, that the backfill has yet to reach.
func Unfilled(t *model.Table) string {
	tests := make([]string, len(t.Columns))
	for i, c := range t.Columns {
		tests[i] = fmt.Sprintf("t.%s IS NULL AND t.%s IS NOT NULL", ident(c.Twin()), ident(c.Name))
	}
	return "(" + strings.Join(tests, " OR ") + ")"
}

// Fill returns the statement that fills the twins of the unfilled rows in a batch.
func Fill(t *model.Table, batch string) string {
	sets := make([]string, len(t.Columns))
	for i, c := range t.Columns {
		value, blank := "t."+ident(c.Name), ""
		if c.Blank {
			blank = " WHEN " + IsBlank(c, value) + " THEN 0"
		}
		sets[i] = fmt.Sprintf("%s = CASE WHEN %[2]s IS NULL THEN NULL%[3]s ELSE coalesce(\n"+
			"        (SELECT m.id FROM snowkey.map m WHERE m.uuid = %[2]s::uuid), (snowkey.pair(%[2]s::text, NULL, false)).new_key) END",
			ident(c.Twin()), value, blank)
	}
	return fmt.Sprintf("UPDATE %s t SET\n    %s\nWHERE %s AND %s", t.SQL(), strings.Join(sets, ",\n    "), Unfilled(t), batch)
}
