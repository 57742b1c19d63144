package lease_test

import (
	"context"
	"database/sql"
	"errors"
	"flag"
	"log/slog"
	"net/url"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-sql-driver/mysql"
	_ "github.com/lib/pq"
	_ "modernc.org/sqlite"

	"github.com/snowkey-go/snowkey/core"
	"github.com/snowkey-go/snowkey/internal/testdb"
	"github.com/snowkey-go/snowkey/lease"
	"github.com/snowkey-go/snowkey/sqltype"
)

func TestMain(m *testing.M) {
	if dsn := os.Getenv(workerEnv); dsn != "" {
		os.Exit(runWorker(dsn))
	}
	// These tests mostly wait, so more may run at once than there are cores.
	_ = flag.Set("test.parallel", "6") // the command line still overrides it
	testdb.Main(m)
}

// database is a fresh database, and the driver to reach it with.
type database struct{ driver, dsn string }

var (
	postgresDrivers = []string{"pgx", "postgres"}
	serverDrivers   = []string{"pgx", "postgres", "mysql"}
	allDrivers      = []string{"pgx", "postgres", "mysql", "sqlite"}
)

func each(t *testing.T, drivers []string, test func(*testing.T, database)) {
	for _, driver := range drivers {
		t.Run(driver, func(t *testing.T) {
			t.Parallel()
			switch driver {
			case "mysql":
				test(t, database{driver, testdb.MySQL(t)})
			case "sqlite": // with no busy timeout, which is the driver's default
				file, _, _ := strings.Cut(testdb.SQLite(t), "?")
				test(t, database{driver, file})
			default:
				test(t, database{driver, testdb.Postgres(t)})
			}
		})
	}
}

func (d database) dialect() string { return strings.Replace(d.driver, "pgx", "postgres", 1) }

func (d database) pool(t *testing.T) *sql.DB {
	t.Helper()
	db, err := sql.Open(d.driver, d.dsn)
	must(t, err)
	t.Cleanup(func() { _ = db.Close() })
	return db
}

// exec runs statements, in which {lease} stands for the tables' prefix.
func (d database) exec(t *testing.T, statements ...string) {
	t.Helper()
	prefix := "snowkey_lease"
	switch d.dialect() {
	case "postgres":
		prefix = "snowkey.lease"
	case "sqlite":
		d.dsn += "?_pragma=busy_timeout(30000)"
	}
	db, err := sql.Open(d.driver, d.dsn)
	must(t, err)
	defer db.Close()
	for _, statement := range statements {
		_, err := db.Exec(strings.ReplaceAll(statement, "{lease}", prefix))
		must(t, err)
	}
}

// edited returns the same database with other parts in its DSN.
func (d database) edited(t *testing.T, edit func(address, user, password, name *string)) database {
	t.Helper()
	if d.driver == "mysql" {
		cfg, err := mysql.ParseDSN(d.dsn)
		must(t, err)
		edit(&cfg.Addr, &cfg.User, &cfg.Passwd, &cfg.DBName)
		return database{d.driver, cfg.FormatDSN()}
	}
	u, err := url.Parse(d.dsn)
	must(t, err)
	user, name := u.User.Username(), u.Path[1:]
	password, _ := u.User.Password()
	edit(&u.Host, &user, &password, &name)
	u.User, u.Path = url.UserPassword(user, password), "/"+name
	return database{d.driver, u.String()}
}

func (d database) name(t *testing.T) (name string) {
	d.edited(t, func(_, _, _, n *string) { name = *n })
	return name
}

func (d database) address(t *testing.T) (address string) {
	d.edited(t, func(a, _, _, _ *string) { address = *a })
	return address
}

// A logBuffer can be read while a generator writes to it.
type logBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func newLog() (*logBuffer, lease.Option) {
	log := new(logBuffer)
	return log, lease.WithLogger(slog.New(slog.NewTextHandler(log, &slog.HandlerOptions{Level: slog.LevelDebug})))
}

func (l *logBuffer) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(p)
}

func (l *logBuffer) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

func open(t *testing.T, db *sql.DB, opts ...lease.Option) *core.Generator {
	t.Helper()
	gen, err := lease.Open(t.Context(), db, opts...)
	must(t, err)
	t.Cleanup(func() { _ = gen.Close(context.Background()) })
	return gen
}

func refused(t *testing.T, db *sql.DB, target error, text string, opts ...lease.Option) {
	t.Helper()
	gen, err := lease.Open(t.Context(), db, opts...)
	if gen != nil {
		_ = gen.Close(t.Context())
	}
	wantError(t, err, target, text)
}

// wantError wants an error that contains text, and matches target unless that is nil.
func wantError(t *testing.T, err, target error, text string) {
	t.Helper()
	if err == nil || target != nil && !errors.Is(err, target) || !strings.Contains(err.Error(), text) {
		t.Fatalf("got error %v; want one that matches %v and contains %q", err, target, text)
	}
}

func next(t *testing.T, gen *core.Generator) sqltype.ID {
	t.Helper()
	id, err := gen.Next(t.Context())
	must(t, err)
	return id
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// offsetClock is the system's clock, set wrong.
type offsetClock struct{ offset time.Duration }

var began = time.Now()

func (c offsetClock) Now() time.Time         { return time.Now().Add(c.offset) }
func (offsetClock) Monotonic() time.Duration { return time.Since(began) }

func (offsetClock) Sleep(ctx context.Context, d time.Duration) error {
	time.Sleep(d)
	return ctx.Err()
}

func clockOffBy(d time.Duration) lease.Option {
	return lease.WithGenerator(core.WithClock(offsetClock{d}))
}
