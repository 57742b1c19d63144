package gormplugin

import (
	"database/sql"
	"fmt"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"
)

// query is SQL of the plugin's own. It goes straight to the connection or
// transaction that the INSERT used: GORM's query callbacks would hide
// soft-deleted rows, or send it to a replica that has yet to see the row.
type query struct {
	*gorm.Statement
	table string // the table of the INSERT, quoted
}

func newQuery(insert *gorm.Statement) query {
	q := query{Statement: &gorm.Statement{
		DB: insert.DB, ConnPool: insert.ConnPool, Context: insert.Context, Schema: insert.Schema, Table: insert.Table,
	}}
	into, _ := insert.Clauses["INSERT"].Expression.(clause.Insert)
	switch {
	case into.Table.Name != "":
		q.Table, q.table = into.Table.Name, q.Quote(into.Table)
	case insert.TableExpr != nil:
		q.table = insert.TableExpr.SQL
	default:
		q.table = q.Quote(insert.Table)
	}
	return q
}

func (q query) printf(format string, args ...any) { fmt.Fprintf(&q.SQL, format, args...) }

// with returns a query of fixed text, in the database's own placeholders.
func (q query) with(text string, args ...any) query {
	q.SQL.WriteString(text)
	q.Vars = args
	return q
}

func (q query) each(scan func(*sql.Rows) error) (err error) {
	var count int64
	defer func(start time.Time) {
		q.Logger.Trace(q.Context, start, func() (string, int64) { return q.SQL.String(), count }, err)
	}(time.Now())

	rows, err := q.ConnPool.QueryContext(q.Context, q.SQL.String(), q.Vars...)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	for ; rows.Next(); count++ {
		if err := scan(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}
