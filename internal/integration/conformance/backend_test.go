package conformance_test

import (
	"context"
	"database/sql"
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/snowkey-go/snowkey/migrate"
)

// backend is a test's own database, and all that differs between the servers.
type backend interface {
	// create makes a schema's tables.
	create(s *schema)
	// describe returns a line for each fact about the schema, without the tables that hold the migration's state.
	describe() []string
	// migrator and connect use accounts with no more rights than the manual asks for.
	migrator(opts migrate.Options) *migrate.Migrator
	connect(s shape) *sql.DB
	// kill runs a command, and cuts its connections at the first point that stop accepts.
	kill(c command, opts migrate.Options, stop func(point) bool) (killed bool, err error)

	// encode returns a UUID as the old application stores it.
	encode(u uuid.UUID) any
	// bind puts the server's own placeholders in place of question marks.
	bind(query string) string
	// upsert, ignore and replace each take an INSERT, which may collide on the given columns or with the given row.
	upsert(insert statement, on []string) statement
	ignore(insert statement) statement
	replace(remove, insert statement) []statement
	classify(err error) failure
	// cutoverStopsOld reports whether the old application's writes are refused from the cutover on.
	cutoverStopsOld() bool
}

// shape is the kind of key that an application uses.
type shape string

const (
	oldShape shape = "old"
	newShape shape = "new"
)

// failure is a kind of error that a writer can expect.
type failure int

const (
	unexpected failure = iota
	deadlock
	stillReferredTo
	closedByCutover
	preparedTooOften
)

// point is a moment in a command: in a step, and on MySQL just after one of its statements.
type point struct{ step, statement string }

type command = func(*migrate.Migrator, context.Context) error

var (
	prepare  = (*migrate.Migrator).Prepare
	start    = (*migrate.Migrator).Start
	cutover  = (*migrate.Migrator).Cutover
	finalize = (*migrate.Migrator).Finalize
	rollback = (*migrate.Migrator).Rollback
	purge    = (*migrate.Migrator).Purge
)

func verify(m *migrate.Migrator, ctx context.Context) error { //nolint:revive // It has the form of a method.
	_, err := m.Verify(ctx)
	return err
}

// alsoReport adds a function to those that are told of the progress.
func alsoReport(opts migrate.Options, report func(migrate.Progress)) migrate.Options {
	earlier := opts.Progress
	opts.Progress = func(p migrate.Progress) {
		if earlier != nil {
			earlier(p)
		}
		report(p)
	}
	return opts
}

func openPool(t *testing.T, driver, dsn string) *sql.DB {
	t.Helper()
	pool, err := sql.Open(driver, dsn)
	check(t, err)
	t.Cleanup(func() { _ = pool.Close() })
	return pool
}

// admin runs a test's own statements, whose failures fail the test.
type admin struct {
	t    *testing.T
	pool *sql.DB
}

func (a admin) exec(statements ...string) {
	a.t.Helper()
	for _, statement := range statements {
		if _, err := a.pool.Exec(statement); err != nil {
			a.t.Fatalf("%s: %v", statement, err)
		}
	}
}

// lines returns a query's rows, each with its columns joined by spaces.
func (a admin) lines(query string, args ...any) []string {
	a.t.Helper()
	rows, err := scanAll(a.pool.Query(query, args...))
	if err != nil {
		a.t.Fatalf("%s: %v", query, err)
	}
	return each(rows, func(row []string) string { return strings.Join(row, " ") })
}

const null = "NULL"

func scanAll(rows *sql.Rows, err error) ([][]string, error) {
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	names, err := rows.Columns()
	if err != nil {
		return nil, err
	}
	dest := each(names, func(string) any { return new(sql.NullString) })
	var all [][]string
	for rows.Next() {
		if err := rows.Scan(dest...); err != nil {
			return nil, err
		}
		all = append(all, each(dest, func(d any) string {
			if value := d.(*sql.NullString); value.Valid {
				return value.String
			}
			return null
		}))
	}
	return all, rows.Err()
}
