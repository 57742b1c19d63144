package mysqlmigrate_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/go-sql-driver/mysql"

	"github.com/snowkey-go/snowkey/core"
	"github.com/snowkey-go/snowkey/lease"
	"github.com/snowkey-go/snowkey/migrate"
	"github.com/snowkey-go/snowkey/migrate/mysqlmigrate"
)

const justUsers = `CREATE TABLE users (id {key} PRIMARY KEY, name varchar(9));
	INSERT INTO users VALUES ({key of 'ada'}, 'ada'), ({key of 'bob'}, 'bob');`

func names(all ...string) []string { return all }

func TestWhatThePlanFinds(t *testing.T) {
	t.Parallel()
	const child = "CREATE TABLE t (n int PRIMARY KEY, u {key}, FOREIGN KEY (u) REFERENCES users (id)"
	const loose = "CREATE TABLE t (n int PRIMARY KEY, u {key}); INSERT INTO t VALUES (1, {key of 'ada'})"
	for _, c := range []struct {
		name, sql          string
		opts               migrate.Options
		blockers, warnings string
		// flags is the plan's last line.
		flags string
	}{
		{name: "nothing", opts: migrate.Options{Skip: names("USERS")}, blockers: "nothing_to_migrate"},
		{name: "no key", sql: "CREATE TABLE t (n int PRIMARY KEY)", opts: migrate.Options{Tables: names("t", "users")},
			blockers: "table_without_key"},
		{name: "trigger", sql: "CREATE TRIGGER g BEFORE INSERT ON users FOR EACH ROW SET NEW.name = 'x'",
			blockers: "user_trigger"},
		{name: "trigger elsewhere", blockers: "function_unclear", flags: "--accept-function g",
			sql: "CREATE TABLE t (n int PRIMARY KEY); CREATE TRIGGER g AFTER INSERT ON t FOR EACH ROW DELETE FROM users"},
		{name: "view", sql: "CREATE VIEW v AS SELECT name FROM users", blockers: "view_on_table"},
		{name: "harmless view", sql: "CREATE VIEW v AS SELECT 1 AS users"},
		{name: "procedure", sql: "CREATE PROCEDURE p() DELETE FROM `Users`",
			blockers: "function_unclear", warnings: "routines_stay", flags: "--accept-function p"},
		{name: "accepted procedure", sql: "CREATE PROCEDURE p() SELECT name FROM users",
			opts: migrate.Options{AcceptFunctions: names("p")}, warnings: "routines_stay"},
		{name: "event", sql: "CREATE EVENT e ON SCHEDULE EVERY 1 DAY DISABLE DO DELETE FROM users",
			blockers: "function_unclear", flags: "--accept-function e"},
		{name: "not UUIDs", sql: "INSERT INTO users VALUES ('admin', '')", blockers: "not_uuids", flags: "--skip users"},
		{name: "empty key", sql: "INSERT INTO users VALUES ('', '')", blockers: "not_uuids", flags: "--skip users"},
		{name: "two cases", blockers: "mixed_case", flags: "--skip users",
			sql: "ALTER TABLE users MODIFY id char(36) COLLATE utf8mb4_bin; " +
				"INSERT INTO users VALUES (UPPER({key of 'cy'}), '')"},
		{name: "no hyphens", blockers: "column_type", flags: "--keep t.u",
			sql: "CREATE TABLE t (n int PRIMARY KEY, u char(32)); INSERT INTO t SELECT 1, REPLACE({key of 'ada'}, '-', '')"},
		{name: "byte order", sql: "CREATE TABLE t (id binary(16) PRIMARY KEY)",
			blockers: "byte_order", warnings: "no_saving", flags: "--byte-order standard"},
		{name: "MyISAM", sql: "ALTER TABLE users ENGINE=MyISAM", blockers: "table_engine"},
		{name: "no primary key", sql: "CREATE TABLE t (u {key}, FOREIGN KEY (u) REFERENCES users (id))",
			blockers: "no_primary_key"},
		{name: "partitions", sql: "ALTER TABLE users PARTITION BY KEY (id) PARTITIONS 2", blockers: "table_feature"},
		{name: "harmless comment", sql: "ALTER TABLE users COMMENT 'PARTITION BY', MODIFY name varchar(9) COMMENT '`id`'"},
		{name: "generated from a key", sql: "ALTER TABLE users MODIFY id varchar(36), ADD s char(4) AS (LEFT(id, 4))",
			blockers: "generated_column"},
		{name: "stored local time", sql: "ALTER TABLE users ADD at timestamp NULL, ADD day date AS (DATE(at)) STORED",
			blockers: "local_time"},
		{name: "indexed local time", blockers: "local_time",
			sql: "ALTER TABLE users ADD at timestamp NULL, ADD day date AS (DATE(at)), ADD KEY (name, day)"},
		{name: "checked local time", blockers: "local_time",
			sql: "ALTER TABLE users ADD at timestamp NULL, ADD day date, ADD CHECK (at >= day)"},
		{name: "harmless timestamps", sql: "ALTER TABLE users ADD a timestamp NULL, ADD b timestamp NULL, " +
			"ADD day date AS (DATE(a)), ADD KEY (a), ADD CHECK (b IS NULL OR a < b)"},
		{name: "prefix index", sql: "ALTER TABLE users ADD KEY part (name, id(8))", blockers: "fails_on_bigint"},
		{name: "harmless index", sql: "ALTER TABLE users ADD KEY id (name(3), id DESC) COMMENT '`id`(8)'"},
		{name: "check on the text", sql: "ALTER TABLE users ADD CHECK (LENGTH(id) = 36)", blockers: "fails_on_bigint"},
		{name: "check on the order", sql: child + ", v {key}, FOREIGN KEY (v) REFERENCES users (id), CHECK (u < v))",
			blockers: "fails_on_bigint"},
		{name: "harmless check",
			sql: child + ", v {key}, FOREIGN KEY (v) REFERENCES users (id), CHECK (u <> v), CHECK (u IS NOT NULL OR n > 0))"},
		{name: "fixed default", sql: child + "); ALTER TABLE t ALTER u SET DEFAULT {key of 'ada'}",
			blockers: "column_default"},
		{name: "random default", sql: "ALTER TABLE users MODIFY id char(36) NOT NULL DEFAULT (UUID())",
			warnings: "key_default"},
		{name: "legacy_uuid", sql: "ALTER TABLE users ADD legacy_uuid int", blockers: "name_taken"},
		{name: "orphans", sql: child + "); SET foreign_key_checks = 0; INSERT INTO t VALUES (1, {key of 'gone'})",
			blockers: "broken_constraint"},
		{name: "kept", sql: child + ")", opts: migrate.Options{Keep: names("t.u")}, blockers: "kept_reference"},
		{name: "forced", sql: child + "); CREATE TABLE tags (id {key} PRIMARY KEY)",
			opts: migrate.Options{Skip: names("users"), Refs: names("t.u")}, blockers: "forced_reference"},
		{name: "two parents", opts: migrate.Options{Skip: names("tags")}, blockers: "mixed_parents",
			sql: "CREATE TABLE tags (id {key} PRIMARY KEY); " + child + ", FOREIGN KEY (u) REFERENCES tags (id))"},
		{name: "loose", sql: loose, warnings: "text_reference"},
		{name: "blank", sql: loose + ", (2, '')", warnings: "blank_references"},
		{name: "unclear", sql: loose + ", (2, {key of 'gone'})", blockers: "unclear_reference", flags: "--ref t.u"},
		{name: "mostly other text", sql: loose + ", (2, 'none')", blockers: "unclear_reference", flags: "--keep t.u"},
		{name: "empty", sql: "CREATE TABLE t (n int PRIMARY KEY, user_id varchar(191), token {key})",
			blockers: "empty_reference", warnings: "empty_column", flags: "--ref t.user_id"},
		{name: "empty text key", sql: "CREATE TABLE t (id varchar(191) PRIMARY KEY)", warnings: "empty_text_key"},
		{name: "JSON", warnings: "keys_in_json",
			sql: "CREATE TABLE t (n int PRIMARY KEY, j json); INSERT INTO t SELECT 1, JSON_OBJECT('by', {key of 'ada'})"},
		{name: "Prisma", sql: "CREATE TABLE _prisma_migrations (id varchar(36) PRIMARY KEY)", warnings: "prisma_table"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			db := newDatabase(t, sqlText(justUsers+c.sql))
			plan, before := db.plan(c.opts), db.schema()
			blockers, warnings, flags := codes(plan.Blockers), codes(plan.Warnings), strings.Join(plan.Flags, " ")
			if blockers != c.blockers || warnings != c.warnings || flags != c.flags {
				t.Fatalf("blockers: %v\nwarnings: %v\nflags: %s", plan.Blockers, plan.Warnings, flags)
			}
			if c.blockers == "" {
				db.doWith(c.opts, runAll)
				return
			}
			db.isBlocked(c.opts, c.blockers)
			sameLines(t, "the schema", db.schema(), before)
			db.want("SHOW TABLES LIKE 'snowkey%'", "")
		})
	}
}

// isBlocked checks that start refuses for these codes, and returns what it says.
func (db *database) isBlocked(opts migrate.Options, want string) string {
	db.t.Helper()
	err := db.migrator(opts).Start(context.Background())
	if blocked, ok := errors.AsType[*migrate.BlockedError](err); !ok || codes(blocked.Blockers) != want {
		db.t.Fatalf("got %v, want the blockers %s", err, want)
	}
	return err.Error()
}

func TestAForeignKeyFromADatabaseThatTheAccountCannotSee(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, sqlText("CREATE TABLE `all-users` (id {key} PRIMARY KEY)"))
	other := newDatabase(t, sqlText("CREATE TABLE notes (u {key} PRIMARY KEY, "+
		"FOREIGN KEY (u) REFERENCES "+db.name+".`all-users` (id))"))
	if said := db.isBlocked(migrate.Options{}, "outside_reference"); !strings.Contains(said, other.name+".notes") {
		t.Error(said)
	}
}

func TestEachMissingPrivilegeIsNamed(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, sqlText(justUsers))
	for _, c := range []struct{ privilege, on string }{
		{"TRIGGER", quote(db.name) + ".*"},
		{"CREATE ROUTINE", quote(db.name+"_bigint") + ".*"},
		{"PROCESS", "*.*"},
	} {
		db.exec("REVOKE " + c.privilege + " ON " + c.on + " FROM " + db.account)
		if said := db.isBlocked(migrate.Options{}, "missing_privilege"); !strings.Contains(said, c.privilege+" on "+c.on) {
			t.Error(said)
		}
		db.exec("GRANT " + c.privilege + " ON " + c.on + " TO " + db.account)
	}
}

func TestTheTwinsDatabaseMustBeEmpty(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, sqlText(justUsers))
	db.exec("CREATE DATABASE " + db.name + "_bigint; CREATE TABLE " + db.name + "_bigint.mine (n int)")
	db.isBlocked(migrate.Options{}, "name_taken")
	db.exec("DROP TABLE " + db.name + "_bigint.mine")
	db.do(start)

	db.dsn = with(t, db.dsn, func(c *mysql.Config) { c.DBName += "_bigint" })
	db.fails(migrate.Options{}, rollback, "is the new application's database")
}

func TestTheLayoutMustBeThatOfTheLeasesAndOfTheMap(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, sqlText(justUsers))
	twitter, err := core.ParseLayout("twitter")
	check(t, err)
	db.do(start, rollback)
	db.isBlocked(migrate.Options{Layout: twitter}, "layout_differs")
	db.do(start)
	gen, err := lease.Open(t.Context(), openPool(t, db.newDSN()), lease.WithGenerator(core.WithLayout(twitter)))
	check(t, err)
	check(t, gen.Close(t.Context()))
	if err := db.failure(migrate.Options{}, cutover, "layout"); faults(err) != "late_layout" {
		t.Error(err)
	}
	db.do(purge)
	db.isBlocked(migrate.Options{}, "layout_not_leased")
	db.doWith(migrate.Options{Layout: twitter}, start)
}

func TestMistakesInTheOptions(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, sqlText(justUsers))
	for message, opts := range map[string]migrate.Options{
		"--skip nobody: no such table":   {Skip: names("nobody")},
		"leave the database's name out":  {Tables: names("shop.users")},
		".nothing: no such column":       {Refs: names("`users`.nothing")},
		"write it as table.column":       {Keep: names("name")},
		"named by both --ref and --keep": {Keep: names("users.id"), Refs: names(`"users".id`)},
		"name a timestamp":               {CreatedAt: names("name")},
		"write standard or swapped":      {ByteOrder: names("users=backwards")},
	} {
		db.fails(opts, start, message)
	}
	for message, opts := range map[string]migrate.Options{
		"no SQL can run inside the cutover": {CutoverSQL: "SELECT 1"},
		"does not know its replicas' lag":   {MaxReplicaLag: 1},
		"cannot be negative":                {RowsPerSecond: -1},
	} {
		if _, err := mysqlmigrate.New(db.dsn, opts); err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("got %v, want %q", err, message)
		}
	}
	for _, dsn := range []string{"", "mysql://app:se/cret@host/shop", "mysql://app:secret@host", "app:secret@tcp(host"} {
		if _, err := mysqlmigrate.New(dsn, migrate.Options{}); err == nil || strings.Contains(err.Error(), "cret") {
			t.Errorf("%s: got %v", dsn, err)
		}
	}
}
