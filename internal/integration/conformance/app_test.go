package conformance_test

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// app is one long-lived connection of an application. It prepares each statement on the server, once.
type app struct {
	backend
	shape    shape
	conn     *sql.Conn
	prepared map[string]*sql.Stmt
}

func (db *database) connectApp(s shape) *app {
	conn, err := db.connect(s).Conn(context.Background())
	check(db.t, err)
	db.t.Cleanup(func() { _ = conn.Close() })
	return &app{backend: db.backend, shape: s, conn: conn, prepared: map[string]*sql.Stmt{}}
}

func (a *app) prepare(query string) (stmt *sql.Stmt, err error) {
	if stmt = a.prepared[query]; stmt == nil {
		stmt, err = a.conn.PrepareContext(context.Background(), a.bind(query))
		a.prepared[query] = stmt
	}
	return stmt, err
}

// argument returns a value of the record as this application has it.
func (a *app) argument(value any) any {
	k, isKey := value.(*key)
	switch {
	case !isKey:
		return value
	case a.shape == oldShape:
		return a.encode(k.uuid)
	default:
		return k.id
	}
}

// text returns a value of the record as this application reads it.
func (a *app) text(value any) string {
	switch v := a.argument(value).(type) {
	case nil:
		return null
	case []byte:
		return string(v)
	case time.Time:
		return v.Format(time.RFC3339Nano)
	default:
		return fmt.Sprint(v)
	}
}

func (a *app) exec(s statement) error {
	stmt, err := a.prepare(s.sql)
	if err == nil {
		_, err = stmt.Exec(each(s.args, a.argument)...)
	}
	if err != nil {
		return fmt.Errorf("%.300s %.40q: %w", s.sql, each(s.args[:min(len(s.args), 20)], a.text), err)
	}
	return nil
}

// commit runs statements in one transaction. A single one commits by itself.
func (a *app) commit(statements []statement) error {
	if len(statements) == 1 {
		return a.exec(statements[0])
	}
	_, err := a.conn.ExecContext(context.Background(), "BEGIN")
	for i := 0; i < len(statements) && err == nil; i++ {
		err = a.exec(statements[i])
	}
	if err != nil {
		_, _ = a.conn.ExecContext(context.Background(), "ROLLBACK")
		return err
	}
	_, err = a.conn.ExecContext(context.Background(), "COMMIT")
	return err
}

// read returns some columns of the rows whose tags are in a range.
func (a *app) read(t *table, columns []string, first, last int64) ([][]string, error) {
	stmt, err := a.prepare("SELECT " + list(columns) + " FROM " + t.name + " WHERE tag BETWEEN ? AND ?")
	if err != nil {
		return nil, err
	}
	return scanAll(stmt.Query(first, last))
}

// readBack puts into a record the values that the server has chosen.
func (a *app) readBack(t *table, rec record) error {
	tags := each(filter(rec[t], func(r row) bool { return r["updated_at"] == unread{} }), row.tag)
	if len(tags) == 0 {
		return nil
	}
	stored, err := a.read(t, []string{"tag", "updated_at", t.primary[0]}, slices.Min(tags), slices.Max(tags))
	if err != nil {
		return fmt.Errorf("read %s back: %w", t.name, err)
	}
	for i, r := range rec[t] {
		if r["updated_at"] != (unread{}) {
			continue
		}
		at := slices.IndexFunc(stored, func(values []string) bool { return values[0] == a.text(r.tag()) })
		if at < 0 {
			return fmt.Errorf("%s lacks the row %d, which was just written", t.name, r.tag())
		}
		rec[t][i] = r.with([]string{"updated_at"}, stored[at][1])
		if r["id"] == (unread{}) {
			if rec[t][i]["id"], err = strconv.ParseInt(stored[at][2], 10, 64); err != nil {
				return err
			}
		}
	}
	return nil
}

// compare fails unless the application sees exactly the given rows in a range of tags.
func (a *app) compare(t *table, want []row, first, last int64) error {
	columns := t.columnNames()
	got, err := a.read(t, columns, first, last)
	if err != nil {
		return fmt.Errorf("read %s: %w", t.name, err)
	}
	line := func(values []string) string { return strconv.Quote(strings.Join(values, " ")) }
	wantLine := func(r row) string { return line(each(r.values(columns), a.text)) }
	if d := difference(each(got, line), each(want, wantLine)); d != "" {
		return fmt.Errorf("for the %s application, %s (%s) %s", a.shape, t.name, list(columns), d)
	}
	return nil
}
