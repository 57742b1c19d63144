package simulation_test

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"modernc.org/sqlite"
)

// database is a real SQLite in memory, with a simulated clock.
type database struct {
	conn   driver.Conn
	offset atomic.Int64 // of its clock
}

func (d *database) open(t *testing.T) {
	var err error
	if d.conn, err = new(sqlite.Driver).Open(":memory:"); err != nil {
		t.Fatal(err)
	}
}

func (d *database) close() { _ = d.conn.Close() }

func isUpdate(statement string) bool { return strings.HasPrefix(statement, "UPDATE") }

// execute runs a statement, and follows what it does to the marks.
func (w *world) execute(statement string) (*answer, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	now := time.Now().Add(time.Duration(w.db.offset.Load()))
	statement = strings.ReplaceAll(statement, "julianday('now')", fmt.Sprintf("(2440587.5 + %d / 86400000.0)", now.UnixMilli()))
	statement = strings.ReplaceAll(statement, "file = ''", "0") // pass for a file
	if !isUpdate(statement) {
		return w.db.query(statement)
	}
	result, err := w.db.query(statement + " RETURNING node, mark")
	if err != nil {
		w.t.Errorf("%s: %v", statement, err)
		return nil, err
	}
	for _, row := range result.rows {
		node := int(row[0].(int64))
		w.marks[node] = row[1].(int64)
		w.checkMark(node)
		if reach := now.Add(w.ttl + 6*time.Second); time.Duration(w.marks[node])*w.layout.Tick() > reach.Sub(w.layout.Epoch()) {
			w.fail("poisoned", "node %d is reserved far beyond the database's time", node)
		}
		if strings.Contains(statement, "holder =") {
			w.claims++
		}
	}
	return result, nil
}

func (d *database) query(statement string) (*answer, error) {
	rows, err := d.conn.(driver.QueryerContext).QueryContext(context.Background(), statement, nil)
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
