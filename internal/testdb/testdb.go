// Package testdb gives each test an empty database of its own on a real
// server. It takes the server from the first of these that is at hand:
//
//  1. a superuser's DSN in SNOWKEY_TEST_POSTGRES (a URL) or SNOWKEY_TEST_MYSQL;
//  2. the binaries in SNOWKEY_TEST_POSTGRES_BIN or SNOWKEY_TEST_MYSQL_BIN;
//  3. a container, when Docker answers and can start one;
//  4. the binaries installed on this machine.
//
// With none of them the test fails; it is never skipped. Servers started here
// listen on loopback only, and end with the test binary however that ends.
//
// Importing the package registers the "pgx" and "mysql" drivers, but no SQLite
// driver, because two of those cannot be linked together.
package testdb

import (
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

var (
	sharedPostgres = shared{engine: postgresEngine}
	sharedMySQL    = shared{engine: mysqlEngine}
)

// Main runs the tests, stops the servers that they shared, and exits. Call it
// from TestMain.
func Main(m interface{ Run() int }) {
	code := m.Run()
	for _, s := range []*shared{&sharedPostgres, &sharedMySQL} {
		if err := s.close(); err != nil {
			fmt.Fprintln(os.Stderr, "testdb:", err)
			code = 1
		}
	}
	os.Exit(code)
}

// Postgres returns the URL of a new PostgreSQL database, as a superuser. The
// database is dropped when the test ends.
func Postgres(tb testing.TB) string {
	tb.Helper()
	return sharedPostgres.database(tb)
}

// MySQL returns the DSN of a new MySQL or MariaDB database, with parseTime on.
// The database is dropped when the test ends.
func MySQL(tb testing.TB) string {
	tb.Helper()
	return sharedMySQL.database(tb)
}

// SQLite returns the DSN of a new SQLite file in the form that
// modernc.org/sqlite reads, with foreign keys on and a busy timeout.
func SQLite(tb testing.TB) string {
	tb.Helper()
	path := url.URL{Path: filepath.ToSlash(filepath.Join(tb.TempDir(), "test.db"))}
	return "file:" + path.EscapedPath() + "?_pragma=busy_timeout(30000)&_pragma=foreign_keys(1)&_pragma=synchronous(0)"
}

// shared is the one server of its kind that a test binary uses.
type shared struct {
	engine engine

	once   sync.Once
	dsn    string
	server *Server // nil when the DSN came from the environment
	err    error
}

func (s *shared) open() {
	if s.dsn = os.Getenv(s.engine.env); s.dsn != "" {
		return
	}
	if s.server, s.err = startServer(s.engine, order{}); s.err == nil {
		s.dsn = s.server.dsn
	}
}

func (s *shared) close() error {
	if s.server == nil {
		return nil
	}
	return s.server.host.remove()
}

func (s *shared) database(tb testing.TB) string {
	tb.Helper()
	dsn, drop, err := s.create()
	if err != nil {
		tb.Fatalf("testdb: %v", err)
	}
	tb.Cleanup(func() {
		if err := drop(); err != nil {
			tb.Logf("testdb: %v", err)
		}
	})
	return dsn
}

func (s *shared) create() (dsn string, drop func() error, err error) {
	if s.once.Do(s.open); s.err != nil {
		return "", nil, s.err
	}
	name := "snowkey_test_" + strings.ToLower(rand.Text()[:12])
	if dsn, err = s.engine.withDatabase(s.dsn, name); err != nil {
		return "", nil, fmt.Errorf("%s: %w", s.engine.env, err)
	}
	if err := s.engine.exec(s.dsn, "CREATE DATABASE "+name); err != nil {
		return "", nil, fmt.Errorf("create a %s database: %w", s.engine.name, err)
	}
	return dsn, func() error {
		if err := s.engine.exec(s.dsn, fmt.Sprintf(s.engine.drop, name)); err != nil {
			return fmt.Errorf("database %s is left behind: %w", name, err)
		}
		return nil
	}, nil
}

// ScratchPostgres is Postgres for a program that is no test. It looks for the
// server's URL in the environment variable env.
func ScratchPostgres(env string) (dsn string, remove func() error, err error) {
	s := &shared{engine: postgresEngine}
	s.engine.env = env
	dsn, drop, err := s.create()
	if err != nil {
		return "", nil, errors.Join(err, s.close())
	}
	return dsn, func() error { return errors.Join(drop(), s.close()) }, nil
}
