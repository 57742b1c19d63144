package conn

import (
	"context"
	"database/sql"
	"slices"
)

// process is a session on the server.
type process struct {
	id                                          int64
	user, host, database, command, state, query sql.NullString
}

// querier is a connection or a pool.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// processes lists the server's sessions. It does not read information_schema.processlist, which MySQL can
// fail to fill while any session's statement holds binary data, such as a key.
func processes(ctx context.Context, from querier) ([]process, error) {
	rows, err := from.QueryContext(ctx, "SHOW PROCESSLIST")
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	columns, err := rows.Columns()
	if err != nil {
		return nil, err
	}
	var p process
	dest := []any{&p.id, &p.user, &p.host, &p.database, &p.command, new(any), &p.state, &p.query}
	// Some servers add columns of their own.
	for len(dest) < len(columns) {
		dest = append(dest, new(any))
	}
	var all []process
	for rows.Next() {
		if err := rows.Scan(dest...); err != nil {
			return nil, err
		}
		all = append(all, p)
	}
	return all, rows.Err()
}

// applications lists the other sessions in the two databases.
func (c *Conn) applications(ctx context.Context) ([]process, error) {
	all, err := processes(ctx, c.conn)
	return slices.DeleteFunc(all, func(p process) bool {
		return p.id == c.id || p.database.String != c.Database && p.database.String != c.BigintDatabase()
	}), err
}
