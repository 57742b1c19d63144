package script

import (
	"fmt"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/expr"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
)

// Check is a query for one kind of fault. For each object that has it, it gives the object's index,
// the number of faulty rows, and the values of one of them.
type Check struct {
	Subject string // for an error
	Objects []string
	Problem string
	SQL     string
	// Rows estimates how many rows it reads, which is what its time depends on.
	Rows int64
}

// CheckKeys compares the keys and the loose references with the map. It takes all the tables at
// once, because PostgreSQL would otherwise read the whole map for each.
func CheckKeys(p *model.Plan, shape model.Shape) Check {
	check := Check{Subject: "the keys", Problem: "have an ID that is not their UUID's"}
	var sources []string
	for _, t := range p.Tables {
		for _, c := range t.Columns {
			if !c.Owns && !c.Loose {
				continue
			}
			uuid, bigint := expr.Columns("t", t, c.Name, shape)
			text, blank := "NULL", "false"
			if c.Kind == model.TextKind {
				text = uuid
			}
			if c.Blank {
				blank = expr.IsBlank(c, uuid)
			}
			sources = append(sources, fmt.Sprintf(`SELECT %d, %s::uuid, %s::text COLLATE "C", %s, %s FROM %s t`,
				len(check.Objects), expr.AsUUID(c, uuid), text, bigint, blank, t.SQL()))
			check.Objects = append(check.Objects, t.Dot(c.Name))
			check.Rows += 2 * t.Rows // and as many of the map
		}
	}
	if len(sources) == 0 {
		sources = []string{"SELECT 0, NULL::uuid, NULL::text, NULL::bigint, false WHERE false"}
	}
	check.SQL = "SELECT n, count(*), min(concat_ws(' and ', coalesce(t.written, t.uuid::text), t.id)) FROM (" + strings.Join(sources, " UNION ALL ") +
		") t (n, uuid, written, id, blank) LEFT JOIN snowkey.map m ON m.uuid = t.uuid " +
		"WHERE t.id IS DISTINCT FROM CASE WHEN t.blank THEN 0 ELSE m.id END OR t.id IS NULL AND num_nonnulls(t.uuid, t.written) > 0 GROUP BY n ORDER BY n"
	return check
}

// CheckReferences compares each column that a foreign key guards with its parent in both shapes,
// which proves the reference and, through the parent, the ID.
func CheckReferences(p *model.Plan, t *model.Table, shape model.Shape) []Check {
	var checks []Check
	for _, k := range p.ForeignKeys {
		if k.On != t.Name || !k.Valid {
			continue
		}
		var uuids, bigints, equal []string
		for i, name := range k.Columns {
			uuid, bigint := expr.Columns("t", t, name, shape)
			parentUUID, parentBigint := expr.Columns("p", p.Table(k.Parent), k.ParentColumns[i], shape)
			uuids, bigints = append(uuids, uuid), append(bigints, bigint)
			if equal = append(equal, parentBigint+" = "+bigint); uuid != bigint {
				equal = append(equal, parentUUID+" = "+uuid)
			}
		}
		object := "foreign key " + sqltext.Display(k.Name) + " on " + t.String()
		checks = append(checks, Check{
			Subject: object, Objects: []string{object}, Problem: "do not refer to one row of " + k.Parent.String() + " by both UUID and ID",
			SQL: fmt.Sprintf("SELECT 0, count(*), min(concat_ws(' and ', ROW(%[1]s), ROW(%[2]s))) FROM %[3]s t "+
				"WHERE (num_nulls(%[1]s) = 0 OR num_nulls(%[2]s) = 0) AND NOT EXISTS (SELECT FROM %[4]s p WHERE %[5]s) HAVING count(*) > 0",
				strings.Join(uuids, ", "), strings.Join(bigints, ", "), t.SQL(), k.Parent.SQL(), strings.Join(equal, " AND ")),
			Rows: t.Rows + p.Table(k.Parent).Rows,
		})
	}
	return checks
}

// Checks returns the queries that verify every row. The longest comes last, so that the others
// tell how long it will take.
func Checks(p *model.Plan, shape model.Shape) []Check {
	var checks []Check
	for _, t := range p.Tables {
		checks = append(checks, CheckReferences(p, t, shape)...)
	}
	return append(checks, CheckKeys(p, shape))
}
