package simulation_test

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"modernc.org/sqlite"
)

// database is a real SQLite in memory, with a simulated clock.
type database struct {
	conn      driver.Conn
	prepared  map[string]driver.Stmt
	offset    atomic.Int64 // of its clock
	failovers int          // guarded by world.mu
}

func (d *database) open(t *testing.T) {
	d.prepared = map[string]driver.Stmt{}
	var err error
	if d.conn, err = new(sqlite.Driver).Open(":memory:"); err != nil {
		t.Fatal(err)
	}
}

func (d *database) close() {
	for _, statement := range d.prepared {
		_ = statement.Close()
	}
	_ = d.conn.Close()
}

func isUpdate(statement string) bool { return strings.HasPrefix(statement, "UPDATE") }

// execute runs a statement, and follows what it does to the marks.
func (w *world) execute(statement string) (*answer, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	now := time.Now().Add(time.Duration(w.db.offset.Load()))
	julianDay := fmt.Sprintf("(2440587.5 + %d / 86400000.0)", now.UnixMilli())
	statement = strings.ReplaceAll(statement, "julianday('now')", julianDay)
	statement = strings.ReplaceAll(statement, "file = ''", "0") // pass for a file
	statement = w.db.withIdentity(statement)
	if !isUpdate(statement) {
		return w.db.query(statement)
	}
	result, err := w.db.query(statement + " RETURNING node, mark, expires_ms")
	if err != nil {
		w.t.Errorf("%s: %v", statement, err)
		return nil, err
	}
	for _, row := range result.rows {
		node := int(row[0].(int64))
		if node < 0 {
			w.fence = time.UnixMilli(row[2].(int64))
			continue
		}
		w.marks[node] = row[1].(int64)
		w.checkMark(node)
		reach := w.ttl + 6*time.Second
		if w.db.failovers > 0 {
			reach = horizon + time.Millisecond
			w.checkFence(statement)
		}
		if w.timeOf(w.marks[node]).After(now.Add(reach)) {
			w.fail("poisoned", "node %d is reserved far beyond the database's time", node)
		}
		if strings.Contains(statement, "holder =") {
			w.claims++
		}
	}
	return result, nil
}

// withParameters takes a statement's values out of it.
func withParameters(statement string) (string, []driver.NamedValue) {
	if strings.Contains(statement, "CREATE TABLE") {
		return statement, nil
	}
	var args []driver.NamedValue
	parameter := func(value driver.Value) string {
		args = append(args, driver.NamedValue{Ordinal: len(args) + 1, Value: value})
		return "?"
	}
	parts := strings.Split(statement, "'")
	for i, part := range parts {
		if i%2 == 1 {
			parts[i] = parameter(part)
			continue
		}
		words := strings.Split(part, " ")
		for j, word := range words {
			if digits := strings.TrimRight(word, ",)"); digits != "" && digits[0] >= '0' && digits[0] <= '9' {
				if n, err := strconv.ParseInt(digits, 10, 64); err == nil {
					words[j] = parameter(n) + word[len(digits):]
				}
			}
		}
		parts[i] = strings.Join(words, " ")
	}
	return strings.Join(parts, ""), args
}

// query parses each kind of statement once, which is most of SQLite's work here.
func (d *database) query(statement string) (*answer, error) {
	statement, args := withParameters(statement)
	if d.prepared[statement] == nil {
		prepared, err := d.conn.Prepare(statement)
		if err != nil {
			return nil, err
		}
		d.prepared[statement] = prepared
	}
	rows, err := d.prepared[statement].(driver.StmtQueryContext).QueryContext(context.Background(), args)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	result := &answer{columns: rows.Columns()}
	for {
		row := make([]driver.Value, len(result.columns))
		if err := rows.Next(row); errors.Is(err, io.EOF) {
			return result, nil
		} else if err != nil {
			return nil, err
		}
		result.rows = append(result.rows, row)
	}
}

// An answer is a statement's rows, detached from the database.
type answer struct {
	columns []string
	rows    [][]driver.Value
}

func (a *answer) Columns() []string { return a.columns }
func (*answer) Close() error        { return nil }

func (a *answer) Next(dest []driver.Value) error {
	if len(a.rows) == 0 {
		return io.EOF
	}
	copy(dest, a.rows[0])
	a.rows = a.rows[1:]
	return nil
}
