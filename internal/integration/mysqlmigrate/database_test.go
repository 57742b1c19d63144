// Package mysqlmigrate_test takes real MySQL and MariaDB databases through the migration. What both
// backends promise alike is in internal/integration/conformance.
package mysqlmigrate_test

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-sql-driver/mysql"
	"github.com/google/uuid"

	"github.com/snowkey-go/snowkey/internal/testdb"
	"github.com/snowkey-go/snowkey/migrate"
	"github.com/snowkey-go/snowkey/migrate/mysqlmigrate"
)

func TestMain(m *testing.M) { testdb.Main(m) }

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// client is one connection, whose failures fail the test.
type client struct {
	t    testing.TB
	conn *sql.Conn
}

func openPool(t testing.TB, dsn string) *sql.DB {
	t.Helper()
	pool, err := sql.Open("mysql", dsn)
	check(t, err)
	t.Cleanup(func() { _ = pool.Close() })
	return pool
}

func connect(t testing.TB, dsn string) *client {
	t.Helper()
	dsn = with(t, dsn, func(c *mysql.Config) { c.MultiStatements, c.ParseTime = true, false })
	conn, err := openPool(t, dsn).Conn(context.Background())
	check(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	return &client{t, conn}
}

func with(t testing.TB, dsn string, change func(*mysql.Config)) string {
	t.Helper()
	config, err := mysql.ParseDSN(dsn)
	check(t, err)
	change(config)
	return config.FormatDSN()
}

func (c *client) try(statement string, args ...any) error {
	_, err := c.conn.ExecContext(context.Background(), statement, args...)
	return err
}

func (c *client) exec(statement string, args ...any) {
	c.t.Helper()
	if err := c.try(statement, args...); err != nil {
		c.t.Fatalf("%.300s: %v", statement, err)
	}
}

// refused fails the test unless a statement fails with a message that holds the given text.
func (c *client) refused(statement, message string) {
	c.t.Helper()
	if err := c.try(statement); err == nil || !strings.Contains(err.Error(), message) {
		c.t.Errorf("%.300s: got %v, want an error with %q", statement, err, message)
	}
}

// lines returns a query's rows, each with its columns joined by spaces.
func (c *client) lines(query string, args ...any) []string {
	c.t.Helper()
	rows, err := c.conn.QueryContext(context.Background(), query, args...)
	if err != nil {
		c.t.Fatalf("%s: %v", query, err)
	}
	defer rows.Close()
	names, err := rows.Columns()
	check(c.t, err)
	values, dest := make([]sql.NullString, len(names)), make([]any, len(names))
	for i := range dest {
		dest[i] = &values[i]
	}
	var lines []string
	for rows.Next() {
		check(c.t, rows.Scan(dest...))
		words := make([]string, len(values))
		for i, value := range values {
			if words[i] = value.String; !value.Valid {
				words[i] = "NULL"
			}
		}
		lines = append(lines, strings.Join(words, " "))
	}
	check(c.t, rows.Err())
	return lines
}

// text returns a query's rows, joined by commas.
func (c *client) text(query string, args ...any) string {
	c.t.Helper()
	return strings.Join(c.lines(query, args...), ", ")
}

func (c *client) want(query, want string) {
	c.t.Helper()
	if got := c.text(query); got != want {
		c.t.Errorf("%s:\n got %s\nwant %s", query, got, want)
	}
}

// database is a test's own database. Its client is a superuser's, and its DSN that of an account with
// only the rights that the manual asks for.
type database struct {
	*client
	name, account string
	dsn, adminDSN string
	isMariaDB     bool
}

// These are the rights that the manual asks for on both databases.
const migratorRights = "SELECT, INSERT, UPDATE, DELETE, CREATE, DROP, ALTER, INDEX, REFERENCES, TRIGGER, " +
	"LOCK TABLES, CREATE TEMPORARY TABLES, CREATE VIEW, SHOW VIEW, CREATE ROUTINE, ALTER ROUTINE, EXECUTE, EVENT"

func newDatabase(t testing.TB, setup ...string) *database {
	t.Helper()
	return openDatabase(t, testdb.MySQL(t), setup...)
}

// onServer returns a new database on a server that the test has started.
func onServer(t testing.TB, server *testdb.Server, setup ...string) *database {
	t.Helper()
	name := "app_" + strings.ToLower(rand.Text()[:8])
	connect(t, server.DSN()).exec("CREATE DATABASE " + name)
	return openDatabase(t, with(t, server.DSN(), func(c *mysql.Config) { c.DBName, c.ParseTime = name, true }), setup...)
}

func openDatabase(t testing.TB, adminDSN string, setup ...string) *database {
	t.Helper()
	db := &database{client: connect(t, adminDSN), adminDSN: adminDSN}
	db.name, db.isMariaDB = db.text("SELECT DATABASE()"), strings.Contains(db.text("SELECT VERSION()"), "MariaDB")
	db.account, db.dsn = db.newAccount(migratorRights)
	db.exec("GRANT PROCESS, REPLICATION CLIENT ON *.* TO " + db.account)
	// The twins' foreign keys would keep the database itself from being dropped.
	t.Cleanup(func() { _ = db.try("SET foreign_key_checks = 0; DROP DATABASE IF EXISTS " + quote(db.name+"_bigint")) })
	for _, statements := range setup {
		db.exec(statements)
	}
	return db
}

func quote(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }

// newAccount makes an account with some rights on both databases, for the length of the test.
func (db *database) newAccount(rights string) (account, dsn string) {
	db.t.Helper()
	user := "user_" + strings.ToLower(rand.Text()[:12])
	// MariaDB's anonymous account at localhost would go before one at %.
	account = fmt.Sprintf("%s@'%s'", user, db.text("SELECT SUBSTRING_INDEX(USER(), '@', -1)"))
	db.exec("CREATE USER " + account)
	db.t.Cleanup(func() { _ = db.try("DROP USER IF EXISTS " + account) })
	for _, name := range []string{db.name, db.name + "_bigint"} {
		db.exec("GRANT " + rights + " ON " + quote(name) + ".* TO " + account)
	}
	return account, with(db.t, db.adminDSN, func(c *mysql.Config) { c.User, c.Passwd = user, "" })
}

// oldDSN and newDSN are the two applications', whose account can only read and write rows.
func (db *database) oldDSN() string {
	_, dsn := db.newAccount("SELECT, INSERT, UPDATE, DELETE")
	return dsn
}

func (db *database) newDSN() string {
	return with(db.t, db.oldDSN(), func(c *mysql.Config) { c.DBName = db.name + "_bigint" })
}

func (db *database) oldApp() *client { return connect(db.t, db.oldDSN()) }
func (db *database) newApp() *client { return connect(db.t, db.newDSN()) }

type step = func(*migrate.Migrator, context.Context) error

var (
	prepare  = (*migrate.Migrator).Prepare
	start    = (*migrate.Migrator).Start
	cutover  = (*migrate.Migrator).Cutover
	finalize = (*migrate.Migrator).Finalize
	runAll   = (*migrate.Migrator).Run
	rollback = (*migrate.Migrator).Rollback
	purge    = (*migrate.Migrator).Purge
)

func verify(m *migrate.Migrator, ctx context.Context) error { //nolint:revive // It has the form of a method.
	_, err := m.Verify(ctx)
	return err
}

func retire(opts migrate.RetireOptions) step {
	return func(m *migrate.Migrator, ctx context.Context) error { return m.Retire(ctx, opts) }
}

// migrator fails the test on a warning, unless the options watch the progress. A repair would hide a fault.
func (db *database) migrator(opts migrate.Options) *migrate.Migrator {
	db.t.Helper()
	if opts.Progress == nil {
		opts.Progress = func(p migrate.Progress) {
			if p.Warning != "" {
				db.t.Errorf("warning: %s", p.Warning)
			}
		}
	}
	m, err := mysqlmigrate.New(db.dsn, opts)
	check(db.t, err)
	return m
}

func (db *database) do(steps ...step) {
	db.t.Helper()
	db.doWith(migrate.Options{}, steps...)
}

func (db *database) doWith(opts migrate.Options, steps ...step) {
	db.t.Helper()
	for _, s := range steps {
		check(db.t, s(db.migrator(opts), context.Background()))
	}
}

func (db *database) fails(opts migrate.Options, s step, message string) {
	db.t.Helper()
	_ = db.failure(opts, s, message)
}

// failure returns the error of a step that must fail with a message that holds the given text.
func (db *database) failure(opts migrate.Options, s step, message string) error {
	db.t.Helper()
	err := s(db.migrator(opts), context.Background())
	if err == nil || !strings.Contains(err.Error(), message) {
		db.t.Fatalf("got %v, want an error with %q", err, message)
	}
	return err
}

func (db *database) plan(opts migrate.Options) *migrate.Plan {
	db.t.Helper()
	plan, err := db.migrator(opts).Plan(context.Background())
	check(db.t, err)
	return plan
}

func (db *database) status() *migrate.Status {
	db.t.Helper()
	status, err := db.migrator(migrate.Options{}).Status(context.Background())
	check(db.t, err)
	return status
}

var counter = regexp.MustCompile(` AUTO_INCREMENT=\d+`)

// schema returns the lines that define the application's tables, and the names of their triggers.
func (db *database) schema() []string {
	db.t.Helper()
	var lines []string
	for _, table := range db.lines("SELECT table_name FROM information_schema.tables WHERE table_schema = DATABASE() " +
		"AND table_type = 'BASE TABLE' AND table_name NOT REGEXP '^snowkey_(lease|map|migration)'") {
		for line := range strings.Lines(counter.ReplaceAllString(db.text("SHOW CREATE TABLE "+quote(table)), "")) {
			lines = append(lines, table+": "+strings.Trim(line, " ,\n"))
		}
	}
	triggers := db.lines("SELECT trigger_name FROM information_schema.triggers WHERE trigger_schema = DATABASE()")
	return append(lines, triggers...)
}

func sameLines(t testing.TB, what string, got, want []string) {
	t.Helper()
	extra, missing := slices.Clone(got), []string(nil)
	for _, line := range want {
		if i := slices.Index(extra, line); i >= 0 {
			extra = slices.Delete(extra, i, i+1)
		} else {
			missing = append(missing, line)
		}
	}
	if len(extra)+len(missing) > 0 {
		t.Errorf("%s\nhas too many:\n  %s\nand lacks:\n  %s",
			what, strings.Join(extra, "\n  "), strings.Join(missing, "\n  "))
	}
}

func codes(findings []migrate.Finding) string {
	var all []string
	for _, f := range findings {
		all = append(all, f.Code)
	}
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(all))), " ")
}

func faults(err error) string {
	if failed, ok := errors.AsType[*migrate.VerifyError](err); ok {
		return codes(failed.Faults)
	}
	return fmt.Sprint(err)
}

// keyOf returns a UUID of version 4 that is always the same for a name.
func keyOf(name string) uuid.UUID { return uuid.NewHash(sha256.New(), uuid.Nil, []byte(name), 4) }

// keyType is one way to store a UUID.
type keyType struct {
	name, sql string
	literal   func(uuid.UUID) string
	byteOrder []string
}

func asText(u uuid.UUID) string { return "'" + u.String() + "'" }

var (
	char36     = keyType{name: "char36", sql: "char(36)", literal: asText}
	varchar191 = keyType{name: "varchar191", sql: "varchar(191)", literal: asText}
	native     = keyType{name: "uuid", sql: "uuid", literal: asText}
	capitals   = keyType{name: "capitals", sql: "char(36) CHARACTER SET ascii COLLATE ascii_bin",
		literal: func(u uuid.UUID) string { return strings.ToUpper(asText(u)) }}
	standard = keyType{name: "standard", sql: "binary(16)", byteOrder: []string{"standard"},
		literal: func(u uuid.UUID) string { return fmt.Sprintf("X'%x'", u[:]) }}
	swapped = keyType{name: "swapped", sql: "binary(16)", byteOrder: []string{"swapped"},
		literal: func(u uuid.UUID) string { return fmt.Sprintf("X'%x%x%x%x'", u[6:8], u[4:6], u[:4], u[8:]) }}
)

var keyOfName = regexp.MustCompile(`\{key of '(\w+)'\}`)

// fill puts the type in place of {key}, and a name's key in place of {key of 'name'}.
func (k keyType) fill(text string) string {
	return keyOfName.ReplaceAllStringFunc(strings.ReplaceAll(text, "{key}", k.sql), func(match string) string {
		return k.literal(keyOf(keyOfName.FindStringSubmatch(match)[1]))
	})
}

// sqlText is fill for the usual type.
func sqlText(text string) string { return char36.fill(text) }

func file(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile("testdata/" + name)
	check(t, err)
	return string(text)
}

// newShop returns a database with testdata/shop.sql.
func newShop(t testing.TB, setup ...string) *database {
	t.Helper()
	db := newDatabase(t, sqlText(file(t, "shop.sql")))
	for _, statements := range setup {
		db.exec(sqlText(statements))
	}
	return db
}
