// Package migrate_test takes real PostgreSQL databases through the migration.
package migrate_test

import (
	"context"
	"crypto/rand"
	"errors"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/snowkey-go/snowkey/internal/testdb"
	"github.com/snowkey-go/snowkey/migrate"
)

func TestMain(m *testing.M) { testdb.Main(m) }

const (
	oldPath = "public_uuid,public"
	newPath = "public_bigint,public"
)

// client is one connection, whose failures fail the test.
type client struct {
	t    testing.TB
	conn *pgx.Conn
}

// database is a test's own database. Its client and its DSN are those of an owner who is no superuser.
type database struct {
	*client
	dsn   string
	admin *client
}

func newDatabase(t testing.TB, setup ...string) *database {
	t.Helper()
	return openDatabase(t, testdb.Postgres(t), setup...)
}

func openDatabase(t testing.TB, adminDSN string, setup ...string) *database {
	t.Helper()
	db := &database{dsn: adminDSN, admin: connect(t, adminDSN)}
	var owner string
	owner, db.dsn = db.newRole()
	db.admin.exec("ALTER DATABASE " + db.admin.text("SELECT quote_ident(current_database())") + " OWNER TO " + owner)
	db.client = connect(t, db.dsn)
	db.exec(strings.Join(setup, ";\n"))
	return db
}

// newRole makes a role that can log in, for the length of the test.
func (db *database) newRole() (name, dsn string) {
	name, password := "role_"+strings.ToLower(rand.Text()), rand.Text()
	db.admin.exec("CREATE ROLE " + name + " LOGIN PASSWORD '" + password + "'")
	db.admin.t.Cleanup(func() {
		_, err := db.admin.conn.Exec(context.Background(),
			"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = '"+name+"'; "+
				"REASSIGN OWNED BY "+name+" TO CURRENT_USER; DROP OWNED BY "+name+"; DROP ROLE "+name)
		if err != nil {
			db.admin.t.Logf("drop the role %s: %v", name, err)
		}
	})
	u, err := url.Parse(db.dsn)
	check(db.admin.t, err)
	u.User = url.UserPassword(name, password)
	return name, u.String()
}

func connect(t testing.TB, dsn string) *client {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), dsn)
	check(t, err)
	t.Cleanup(func() { _ = conn.Close(context.Background()) })
	return &client{t, conn}
}

func withPath(dsn, path string) string {
	if strings.Contains(dsn, "?") {
		return dsn + "&search_path=" + url.QueryEscape(path)
	}
	return dsn + "?search_path=" + url.QueryEscape(path)
}

// app connects as an application with the given search path.
func (db *database) app(path string) *client { return connect(db.t, withPath(db.dsn, path)) }

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func file(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile("testdata/" + name)
	check(t, err)
	return string(text)
}

func (c *client) exec(sql string, args ...any) {
	c.t.Helper()
	if _, err := c.conn.Exec(c.t.Context(), sql, args...); err != nil {
		c.t.Fatalf("%v\n%s", err, sql)
	}
}

// texts returns a query's one column as PostgreSQL prints it.
func (c *client) texts(sql string) []string {
	c.t.Helper()
	results, err := c.conn.PgConn().Exec(c.t.Context(), sql).ReadAll()
	if err != nil {
		c.t.Fatalf("%v\n%s", err, sql)
	}
	var texts []string
	for _, row := range results[len(results)-1].Rows {
		texts = append(texts, string(row[0]))
	}
	return texts
}

func (c *client) text(sql string) string {
	c.t.Helper()
	return strings.Join(c.texts(sql), ",")
}

func (c *client) want(sql, want string) {
	c.t.Helper()
	if got := c.text(sql); got != want {
		c.t.Errorf("%s\n got: %s\nwant: %s", sql, got, want)
	}
}

// refuses expects a statement to fail with an SQLSTATE.
func (c *client) refuses(sql, code string) {
	c.t.Helper()
	_, err := c.conn.Exec(c.t.Context(), sql)
	if pgErr, ok := errors.AsType[*pgconn.PgError](err); !ok || pgErr.Code != code {
		c.t.Errorf("%s\n got: %v\nwant: SQLSTATE %s", sql, err, code)
	}
}

type step = func(*migrate.Migrator, context.Context) error

var (
	prepare  step = (*migrate.Migrator).Prepare
	start    step = (*migrate.Migrator).Start
	cutover  step = (*migrate.Migrator).Cutover
	rollback step = (*migrate.Migrator).Rollback
	purge    step = (*migrate.Migrator).Purge
	finalize step = (*migrate.Migrator).Finalize
	run      step = (*migrate.Migrator).Run
)

func verify(m *migrate.Migrator, ctx context.Context) error { //nolint:revive // the shape of a step
	_, err := m.Verify(ctx)
	return err
}

func (db *database) migrator(opts migrate.Options) *migrate.Migrator {
	db.t.Helper()
	m, err := migrate.New(db.dsn, opts)
	check(db.t, err)
	return m
}

// do runs steps with no options.
func (db *database) do(steps ...step) {
	db.t.Helper()
	db.doWith(migrate.Options{}, steps...)
}

func (db *database) doWith(opts migrate.Options, steps ...step) {
	db.t.Helper()
	for _, s := range steps {
		check(db.t, s(db.migrator(opts), db.t.Context()))
	}
}

// fails expects a step to fail with an error that says all the given things, and to leave the schema as it was.
func (db *database) fails(opts migrate.Options, s step, says ...string) error {
	db.t.Helper()
	before := db.schema()
	err := s(db.migrator(opts), db.t.Context())
	if err == nil {
		db.t.Fatalf("no error; want one that says %q", says)
	}
	contains(db.t, err.Error(), says...)
	sameLines(db.t, "the schema after a refusal", db.schema(), before)
	return err
}

func contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func (db *database) plan(opts migrate.Options) *migrate.Plan {
	db.t.Helper()
	plan, err := db.migrator(opts).Plan(db.t.Context())
	check(db.t, err)
	return plan
}

func (db *database) status() *migrate.Status {
	db.t.Helper()
	status, err := db.migrator(migrate.Options{}).Status(db.t.Context())
	check(db.t, err)
	return status
}
