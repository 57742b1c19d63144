package gormplugin

import (
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"gorm.io/gorm/clause"
	"gorm.io/gorm/schema"

	"github.com/snowkey-go/snowkey/sqltype"
)

// match joins the pending rows to the table on one index, and reports the IDs
// of each stored row that it meets. The database does the comparing, so that
// collations, expressions and predicates mean what they do in the index:
//
//	SELECT snowkey_row, id
//	FROM (SELECT snowkey_row, lower(email) AS snowkey_0 FROM <the rows> WHERE <predicate>) AS sent
//	JOIN users ON lower(email) = snowkey_0 AND <predicate>
//
// Without columns from the catalog, idx may use only those that were sent.
func (u *upsert) match(idx index, columns []column, report func(n int, ids []sqltype.ID)) error {
	if columns == nil {
		for _, c := range u.values.Columns {
			columns = append(columns, column{name: c.Name})
		}
	}
	where := "1 = 1"
	if idx.where != "" {
		where = idx.where
	}
	q := u.query()
	q.printf("%sSELECT snowkey_row", u.prefix)
	for _, field := range u.fields {
		q.printf(", %s", q.Quote(field.DBName))
	}
	q.printf(" FROM (SELECT snowkey_row")
	for i, key := range idx.keys {
		q.printf(", %s AS snowkey_%d", key, i)
	}
	q.printf(" FROM (")
	u.writeRows(q, columns, append([]string{where}, idx.keys...))
	q.printf(") AS %s WHERE snowkey_row >= 0 AND (%s)) AS snowkey_sent ", q.Quote(u.stmt.Table), where)
	writeJoin(q, idx, where)
	if idx.lock {
		q.printf(" %s", u.lockClause())
	}

	return q.each(func(rows *sql.Rows) error {
		var n int
		ids := make([]sqltype.ID, len(u.fields))
		dest := []any{&n}
		for i := range ids {
			dest = append(dest, &ids[i])
		}
		if err := rows.Scan(dest...); err != nil {
			return err
		}
		report(n, ids)
		return nil
	})
}

func writeJoin(q query, idx index, where string) {
	switch {
	case q.Name() != mysql:
		q.printf("JOIN %s", q.table)
	case idx.name == "":
		q.printf("STRAIGHT_JOIN %s", q.table)
	default:
		// A scan, which MySQL prefers for a small table, would lock every row.
		q.printf("STRAIGHT_JOIN %s FORCE INDEX (%s)", q.table, quoteMySQL(idx.name))
	}
	q.printf(" ON (%s)", where)
	for i, key := range idx.keys {
		if idx.nullsEqual {
			q.printf(" AND ((%[1]s) = snowkey_%[2]d OR (%[1]s) IS NULL AND snowkey_%[2]d IS NULL)", key, i)
		} else {
			q.printf(" AND (%s) = snowkey_%d", key, i)
		}
	}
}

// writeRows writes a SELECT of the pending rows, numbered, with the columns
// that the expressions need. A first row, numbered -1, lends the parameters
// the types and collations of the table.
func (u *upsert) writeRows(q query, columns []column, expressions []string) {
	q.printf("SELECT snowkey_values.*")
	for _, c := range mentioned(columns, expressions...) {
		if c.computed != "" {
			q.printf(", %s AS %s", c.computed, q.Quote(c.name))
			expressions = append(expressions, c.computed)
		}
	}
	columns = slices.DeleteFunc(mentioned(columns, expressions...), func(c column) bool { return c.computed != "" })

	var names, aliases, types strings.Builder
	for i, c := range columns {
		fmt.Fprintf(&names, ", %s", q.Quote(c.name))
		fmt.Fprintf(&aliases, ", column%d AS %s", i+2, q.Quote(c.name))
		fmt.Fprintf(&types, ", (SELECT %s FROM %s WHERE 1 = 0)", q.Quote(c.name), q.table)
	}
	if q.Name() == mysql {
		q.printf(" FROM (SELECT -1 AS snowkey_row%s FROM %s WHERE 1 = 0", &names, q.table)
		u.writeValues(q, columns, " UNION ALL SELECT ", "")
	} else {
		q.printf(" FROM (SELECT column1 AS snowkey_row%s FROM (VALUES (-1%s)", &aliases, &types)
		u.writeValues(q, columns, ", (", ")")
		q.printf(") AS snowkey_list")
	}
	q.printf(") AS snowkey_values")
}

func (u *upsert) writeValues(q query, columns []column, before, after string) {
	for _, n := range u.pending {
		q.printf("%s%d", before, n)
		for _, c := range columns {
			q.printf(", ")
			u.writeValue(q, n, c)
		}
		q.printf("%s", after)
	}
}

func (u *upsert) writeValue(q query, n int, c column) {
	var value any = clause.Expr{SQL: "DEFAULT"}
	if at := u.position(c.name); at >= 0 {
		value = u.values.Values[n][at]
	}
	expr, _ := value.(clause.Expr)
	switch {
	case expr.SQL == "DEFAULT" && c.fallback == "":
		q.printf("NULL")
	case expr.SQL == "DEFAULT":
		q.printf("(%s)", c.fallback)
	case q.Name() == mysql && isInteger(u.stmt.Schema.FieldsByDBName[c.name]):
		// MySQL compares an integer with text as floats, and neighbouring IDs
		// are the same float.
		q.printf("CAST(")
		q.AddVar(q.Statement, value)
		q.printf(" AS SIGNED)")
	default:
		q.AddVar(q.Statement, value)
	}
}

func isInteger(field *schema.Field) bool {
	return field != nil && (field.DataType == schema.Int || field.DataType == schema.Uint || field.DataType == "bigint")
}
