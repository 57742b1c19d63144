package script

import (
	"fmt"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/model"
	"github.com/snowkey-go/snowkey/migrate/internal/sqltext"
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

// Check is a query that counts the rows with one kind of fault, and gives the values of one of them.
type Check struct {
	Object  string
	Problem string
	SQL     string
}

// Checks returns the queries that verify a table. A column that a foreign key guards is compared
// with its parent in both shapes, which proves the reference and, through the parent, the ID.
func Checks(p *model.Plan, t *model.Table, shape model.Shape) []Check {
	var checks []Check
	for _, c := range t.Columns {
		if !c.Owns && !c.Loose {
			continue
		}
		uuid, bigint := qualified("t", t, c.Name, shape)
		want := "m.id"
		if c.Blank {
			want = "CASE WHEN " + IsBlank(c, uuid) + " THEN 0 ELSE m.id END"
		}
		checks = append(checks, Check{t.Dot(c.Name), "have an ID that is not their UUID's", fmt.Sprintf(
			"SELECT count(*), min(concat_ws(' and ', %[1]s, %[2]s)) FROM %[3]s t LEFT JOIN snowkey.map m ON m.uuid = %[4]s WHERE %[2]s IS DISTINCT FROM %[5]s OR %[2]s IS NULL AND %[1]s IS NOT NULL",
			uuid, bigint, t.SQL(), asUUID(c, uuid), want)})
	}
	for _, k := range p.ForeignKeys {
		if k.On != t.Name || !k.Valid {
			continue
		}
		var uuids, bigints, equal []string
		for i, name := range k.Columns {
			uuid, bigint := qualified("t", t, name, shape)
			parentUUID, parentBigint := qualified("p", p.Table(k.Parent), k.ParentColumns[i], shape)
			uuids, bigints = append(uuids, uuid), append(bigints, bigint)
			if equal = append(equal, parentBigint+" = "+bigint); uuid != bigint {
				equal = append(equal, parentUUID+" = "+uuid)
			}
		}
		checks = append(checks, Check{"foreign key " + sqltext.Display(k.Name) + " on " + t.String(), "do not refer to one row of " + k.Parent.String() + " by both UUID and ID", fmt.Sprintf(
			"SELECT count(*), min(concat_ws(' and ', ROW(%[1]s), ROW(%[2]s))) FROM %[3]s t WHERE (num_nulls(%[1]s) = 0 OR num_nulls(%[2]s) = 0) AND NOT EXISTS (SELECT FROM %[4]s p WHERE %[5]s)",
			strings.Join(uuids, ", "), strings.Join(bigints, ", "), t.SQL(), k.Parent.SQL(), strings.Join(equal, " AND "))})
	}
	return checks
}

// qualified returns a column's two present names, which are the same if it does not migrate.
func qualified(alias string, t *model.Table, name string, shape model.Shape) (uuid, bigint string) {
	uuid, bigint = name, name
	if c := t.Column(name); c != nil {
		uuid, bigint = c.Pair(shape)
	}
	return alias + "." + ident(uuid), alias + "." + ident(bigint)
}
