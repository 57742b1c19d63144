package mysqlmigrate_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/go-sql-driver/mysql"

	"github.com/snowkey-go/snowkey/migrate"
)

func TestWhatChangesAfterStartStopsTheCutover(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, sqlText(justUsers+"CREATE TABLE notes (n int PRIMARY KEY, about varchar(40))"))
	db.do(start)
	twins := db.name + "_bigint."
	for _, c := range []struct{ change, undo, want string }{
		{"ALTER TABLE users ADD extra int", "ALTER TABLE users DROP extra", migrate.ErrSchemaChanged.Error()},
		{"ALTER TABLE " + twins + "users ADD extra int", "ALTER TABLE " + twins + "users DROP extra",
			migrate.ErrSchemaChanged.Error()},
		{"CREATE TABLE t (u {key} PRIMARY KEY, FOREIGN KEY (u) REFERENCES users (id))", "DROP TABLE t", "late_reference"},
		{"CREATE VIEW v AS SELECT * FROM users", "DROP VIEW v", "view_on_table"},
		{"CREATE TRIGGER g BEFORE INSERT ON users FOR EACH ROW SET @a = 1", "DROP TRIGGER g", "user_trigger"},
		{"INSERT INTO snowkey_map_by_id VALUES (5, '', NULL)", "DELETE FROM snowkey_map_by_id WHERE id = 5",
			"map_out_of_step"},
		{"INSERT INTO notes VALUES (1, {key of 'ada'})", "DO 0", "late_reference"},
	} {
		db.exec(sqlText(c.change))
		if got := faults(db.failure(migrate.Options{}, cutover, "")); !strings.HasPrefix(got, c.want) {
			t.Errorf("%s: got %s, want %s", c.change, got, c.want)
		}
		db.exec(c.undo)
	}
	keep := migrate.Options{Keep: names("notes.about")}
	db.doWith(keep, cutover)
	db.exec("DROP TRIGGER " + twins + "snowkey_1_update")
	if got := faults(db.failure(keep, finalize, "")); got != "sync_trigger_off" {
		t.Error(got)
	}
	db.doWith(migrate.Options{Force: true}, finalize)
}

func TestRollbackKeepsWhatOnlyTheTwinsDatabaseHas(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, sqlText(justUsers))
	db.do(start)
	twins := db.name + "_bigint."
	db.exec("ALTER TABLE " + twins + "users ADD extra int")
	if err := db.failure(migrate.Options{}, rollback, "_bigint.users"); !errors.Is(err, migrate.ErrSchemaChanged) {
		t.Error(err)
	}
	db.exec("ALTER TABLE " + twins + "users DROP extra; CREATE TABLE " + twins + "mine SELECT 7 AS n")
	var warning string
	db.doWith(migrate.Options{Progress: func(p migrate.Progress) { warning += p.Warning }}, rollback)
	if !strings.Contains(warning, "stays, because it holds mine") {
		t.Errorf("the warning is %q", warning)
	}
	db.want("SELECT n FROM "+twins+"mine", "7")
}

func TestFinalizeDropsNoTableThatItDoesNotKnow(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, sqlText(justUsers))
	db.do(start, cutover)
	twin := db.name + "_bigint.users"
	db.exec("RENAME TABLE " + twin + " TO " + twin + "2")
	db.fails(migrate.Options{Force: true}, finalize, "is gone, so its original is not dropped")
	db.exec("RENAME TABLE " + twin + "2 TO " + twin)

	// An old application starts, and makes its table again.
	remake := db.at("move the twin of users", func() { db.exec("CREATE TABLE users SELECT 7 AS n") })
	db.fails(remake, finalize, "a new table has taken the name users")
	db.exec("RENAME TABLE users TO theirs")
	db.do(finalize)
	db.want("SELECT n FROM theirs UNION ALL SELECT COUNT(*) FROM users", "7, 2")
}

func TestAStepGivesUpAndNamesTheTransactionInItsWay(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, sqlText(justUsers))
	db.do(start)
	holder, other := db.oldApp(), db.oldApp()
	holder.exec(sqlText("BEGIN; UPDATE users SET name = 'x' WHERE id = {key of 'ada'}"))
	id := holder.text("SELECT CONNECTION_ID()")
	// The other writers get their turns meanwhile.
	other.exec("SET innodb_lock_wait_timeout = 20")
	opts := migrate.Options{LockWait: 2500 * time.Millisecond, Progress: func(p migrate.Progress) {
		if p.Waiting != "" {
			other.exec(sqlText("UPDATE users SET name = 'y' WHERE id = {key of 'bob'}"))
		}
	}}
	err := db.failure(opts, cutover, "end it with KILL "+id)
	if lock, ok := errors.AsType[*migrate.LockError](err); !ok || fmt.Sprint(lock.PID) != id {
		t.Error(err)
	}
	holder.exec("COMMIT")
	db.do(cutover)
}

func TestDecisionsAreStored(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, sqlText(justUsers+"CREATE TABLE tags (id {key} PRIMARY KEY)"))
	db.doWith(migrate.Options{Skip: names("tags")}, prepare)
	db.do(start)
	if tables := db.status().Tables; len(tables) != 1 {
		t.Errorf("the tables are %v", tables)
	}
	db.newApp().exec(sqlText("INSERT INTO tags VALUES ({key of 'go'})"))
	db.fails(migrate.Options{Skip: names("users")}, start, "under way with other options")
	db.do(cutover, finalize, start)
	db.fails(migrate.Options{Tables: names("tags")}, start, "can be migrated only once")
	db.want("SELECT id FROM tags", keyOf("go").String())
}

func TestADumpWithoutTheTwinsCanBeRolledBack(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, sqlText(justUsers))
	before := db.schema()
	db.do(start)
	db.exec("DROP DATABASE " + db.name + "_bigint")
	db.refused("DELETE FROM users", "_bigint")
	db.fails(migrate.Options{}, rollback, "rollback --force")
	db.doWith(migrate.Options{Force: true}, rollback)
	sameLines(t, "the schema", db.schema(), before)
	db.do(start)
}

func TestStartWaitsForAPreparedTransactionThatHasNoSession(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, sqlText(justUsers))
	name := "'" + db.name + "'"
	pool := openPool(t, with(t, db.oldDSN(), func(c *mysql.Config) { c.MultiStatements = true }))
	_, err := pool.Exec(sqlText("XA START " + name + "; INSERT INTO users VALUES ({key of 'cy'}, 'cy'); " +
		"XA END " + name + "; XA PREPARE " + name))
	check(t, errors.Join(err, pool.Close()))
	t.Cleanup(func() { _ = db.try("XA ROLLBACK " + name) })
	db.fails(migrate.Options{LockWait: time.Second}, start, "add the triggers of users: gave up")
	db.exec("XA COMMIT " + name)
	db.do(runAll)
	db.want("SELECT COUNT(*) FROM users", "3")
}

func TestAMapThatIsMadeAgainHasANewVersion(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, sqlText(justUsers))
	db.do(start, rollback)
	const version = "SELECT value FROM snowkey_migration WHERE name = 'map'"
	before := db.text(version)
	// This is how far a purge gets that is stopped half way.
	db.exec("DROP TABLE snowkey_map_by_id, snowkey_map_by_uuid")
	db.do(start)
	if db.text(version) == before {
		t.Error("a bridge would keep the pairs that it has cached")
	}
}
