package gorm_test

import (
	"context"
	"database/sql"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/libtnb/sqlite"
	"gorm.io/driver/mysql"
	"gorm.io/driver/postgres"
	"gorm.io/gorm"
	"gorm.io/gorm/logger"

	"github.com/snowkey-go/snowkey/gormplugin"
	"github.com/snowkey-go/snowkey/internal/testdb"
	"github.com/snowkey-go/snowkey/sqltype"
)

func TestMain(m *testing.M) { testdb.Main(m) }

// base is above every key that a sequence would give, and high enough that
// neighbouring IDs are one float64.
const base sqltype.ID = 1 << 61

var errGenerator = errors.New("the generator is out of order")

// counter makes consecutive IDs, and fails from the failAt-th on.
type counter struct{ calls, failAt atomic.Int64 }

func (c *counter) Next(ctx context.Context) (sqltype.ID, error) {
	n := c.calls.Add(1)
	if at := c.failAt.Load(); at > 0 && n >= at {
		return 0, errGenerator
	}
	return base + sqltype.ID(n), ctx.Err()
}

// recorder keeps the statements that GORM and the plugin log.
type recorder struct {
	logger.Interface
	mu         sync.Mutex
	statements []string
}

func (r *recorder) Trace(_ context.Context, _ time.Time, statement func() (string, int64), _ error) {
	text, _ := statement()
	r.mu.Lock()
	defer r.mu.Unlock()
	r.statements = append(r.statements, text)
}

// dialectors open an empty database. Each name starts with that of GORM's driver.
var dialectors = map[string]func(testing.TB) gorm.Dialector{
	"postgres":       func(tb testing.TB) gorm.Dialector { return postgres.Open(testdb.Postgres(tb)) },
	"mysql":          func(tb testing.TB) gorm.Dialector { return mysql.Open(mysqlDSN(tb, "OFF")) },
	"mysql-snapshot": func(tb testing.TB) gorm.Dialector { return mysql.Open(mysqlDSN(tb, "ON")) },
	"sqlite":         func(tb testing.TB) gorm.Dialector { return sqlite.Open(testdb.SQLite(tb)) },
}

// mysqlDSN returns the DSN of a new database, with MariaDB's innodb_snapshot_isolation
// at the setting given. MySQL lacks the variable, and gets a plain DSN.
func mysqlDSN(tb testing.TB, setting string) string {
	dsn := testdb.MySQL(tb)
	db, err := sql.Open("mysql", dsn)
	if err != nil {
		tb.Fatal(err)
	}
	defer db.Close()
	if snapshotIsolation(tb, db) == "" {
		return dsn
	}
	return dsn + "&innodb_snapshot_isolation=" + setting
}

// snapshotIsolation returns "ON", "OFF", or "" if the server lacks the variable.
func snapshotIsolation(tb testing.TB, db gorm.ConnPool) string {
	var name, value string
	err := db.QueryRowContext(tb.Context(), "SHOW VARIABLES LIKE 'innodb_snapshot_isolation'").Scan(&name, &value)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		tb.Fatal(err)
	}
	return value
}

// env is one test on one database that has the plugin.
type env struct {
	*testing.T
	db  *gorm.DB
	gen *counter
	log *recorder
}

func open(t *testing.T, dialector gorm.Dialector, config gorm.Config) env {
	t.Helper()
	e := env{T: t, gen: new(counter), log: &recorder{Interface: logger.Discard}}
	config.Logger = e.log
	db, err := gorm.Open(dialector, &config)
	e.check(err)
	pool, err := db.DB()
	e.check(err)
	t.Cleanup(func() { _ = pool.Close() })
	e.check(db.Use(gormplugin.New(e.gen)))
	e.db = db
	return e
}

// on runs test on each of the databases named, and on MariaDB with both settings.
func on(t *testing.T, names string, test func(env)) {
	t.Parallel()
	for _, name := range slices.Sorted(maps.Keys(dialectors)) {
		if driver, _, _ := strings.Cut(name, "-"); strings.Contains(names, driver) {
			t.Run(name, func(t *testing.T) { test(open(t, dialectors[name](t), gorm.Config{})) })
		}
	}
}

const all = "postgres mysql sqlite"

func (e env) run(name string, test func(env)) {
	e.Run(name, func(t *testing.T) { test(env{t, e.db, e.gen, e.log}) })
}

func (e env) check(err error) {
	e.Helper()
	if err != nil {
		e.Fatal(err)
	}
}

func (e env) ok(result *gorm.DB) {
	e.Helper()
	e.check(result.Error)
}

func (e env) fails(result *gorm.DB, target error, says string) {
	e.Helper()
	err := result.Error
	if err == nil || target != nil && !errors.Is(err, target) || !strings.Contains(err.Error(), says) {
		e.Fatalf("got error %v, want %v saying %q", err, target, says)
	}
}

func (e env) migrate(models ...any) {
	e.Helper()
	e.check(e.db.AutoMigrate(models...))
}

func (e env) exec(statements ...string) {
	e.Helper()
	for _, statement := range statements {
		e.ok(e.db.Exec(statement))
	}
}

// stored checks that the query finds exactly the generated IDs in want.
func (e env) stored(query string, want ...sqltype.ID) {
	e.Helper()
	var got []sqltype.ID
	e.ok(e.db.Raw(query).Scan(&got))
	if !slices.Equal(got, want) || slices.ContainsFunc(want, func(id sqltype.ID) bool { return id <= base }) {
		e.Fatalf("%s\nthe table has %v\nwant the generated IDs %v", query, got, want)
	}
}

func (e env) same(got, want any) {
	e.Helper()
	if got != want {
		e.Fatalf("got %v (%[1]T), want %v (%[2]T)", got, want)
	}
}

// during returns the statements of action that start with one of the words.
func (e env) during(action func(), words ...string) []string {
	e.log.statements = nil
	action()
	return slices.DeleteFunc(e.log.statements, func(statement string) bool {
		word, _, _ := strings.Cut(strings.TrimSpace(statement), " ")
		return !slices.Contains(words, word)
	})
}

func (e env) lookups(action func()) int {
	return len(e.during(action, "SELECT", "WITH", "SHOW", "SET"))
}

func (e env) migratesNothing(models ...any) {
	e.Helper()
	if ddl := e.during(func() { e.migrate(models...) }, "CREATE", "ALTER", "DROP", "COMMENT"); len(ddl) > 0 {
		e.Errorf("AutoMigrate ran %q", ddl)
	}
}

func idOf(columns map[string]any) sqltype.ID {
	var id sqltype.ID
	_ = id.Scan(columns["id"])
	return id
}
