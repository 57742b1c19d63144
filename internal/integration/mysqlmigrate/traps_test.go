package mysqlmigrate_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/snowkey-go/snowkey/migrate"
)

// Each test here is for a way in which mirroring by triggers is known to lose a row or fail a write.

// at returns options that call work just before the step with the given title.
func (db *database) at(title string, work func()) migrate.Options {
	called := false
	db.t.Cleanup(func() {
		if !called {
			db.t.Errorf("no step was called %q", title)
		}
	})
	return migrate.Options{Progress: func(p migrate.Progress) {
		if p.Warning != "" {
			db.t.Errorf("warning: %s", p.Warning)
		}
		if p.Title == title && !called {
			called = true
			work()
		}
	}}
}

// impatient makes a client fail, and not wait, where it meets another's row lock.
func (c *client) impatient() *client {
	c.exec("SET innodb_lock_wait_timeout = 1")
	return c
}

func (db *database) bothShapesAgree() {
	db.t.Helper()
	db.do(verify)
	sameLines(db.t, "the twins", db.newApp().lines(shopRows), db.lines(shopRows))
}

func TestWritesToRowsThatAreNotCopiedYet(t *testing.T) {
	t.Parallel()
	for _, title := range []string{"add the triggers of users", "copy users", "copy orders", "copy watchers"} {
		t.Run(title, func(t *testing.T) {
			t.Parallel()
			db := newShop(t)
			old := db.oldApp()
			db.doWith(db.at(title, func() {
				old.exec(sqlText(`INSERT INTO users (id, manager_id, name) VALUES ({key of 'di'}, {key of 'bob'}, 'di');
					INSERT INTO orders (id, user_id, name) VALUES ({key of 'pie'}, {key of 'di'}, 'pie');
					INSERT INTO watchers VALUES ({key of 'di'}, {key of 'tea'}, 3);
					UPDATE users SET balance = 5 WHERE name = 'cy';
					UPDATE orders SET id = {key of 'tea2'} WHERE name = 'tea';
					DELETE FROM users WHERE name = 'bob'`))
			}), start)
			db.bothShapesAgree()
			db.newApp().want("SELECT name, manager_id FROM users ORDER BY id", "cy NULL, ada NULL, di NULL")
		})
	}
}

func TestCascadesThatATreeMissesWhileItIsCopied(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, sqlText(`CREATE TABLE nodes (id {key} PRIMARY KEY, parent {key}, name varchar(9) UNIQUE,
			FOREIGN KEY (parent) REFERENCES nodes (id) ON DELETE CASCADE);
		INSERT INTO nodes VALUES ({key of 'a'}, NULL, 'a'), ({key of 'b'}, {key of 'a'}, 'b'),
			({key of 'c'}, {key of 'b'}, 'c'), ({key of 'd'}, {key of 'c'}, 'd'), ({key of 'e'}, NULL, 'e')`))
	old := db.oldApp()
	db.doWith(db.at("add the foreign keys of the cycle through nodes", func() {
		// The twin still has b, c and d. New rows take the name of one and the key of another.
		old.exec(sqlText(`DELETE FROM nodes WHERE name = 'a';
			INSERT INTO nodes VALUES ({key of 'f'}, {key of 'e'}, 'b'), ({key of 'c'}, {key of 'f'}, 'g')`))
	}), start)
	db.newApp().want("SELECT n.name, p.name FROM nodes n LEFT JOIN nodes p ON p.id = n.parent ORDER BY n.name",
		"b e, e NULL, g b")
}

func TestAStatementThatFailsInATriggerSilencesNoLaterWrite(t *testing.T) {
	t.Parallel()
	db := newShop(t)
	db.do(start)
	holder, writer := db.newApp(), db.oldApp().impatient()
	holder.exec("BEGIN; SELECT * FROM users WHERE name = 'cy' FOR UPDATE")
	writer.refused("UPDATE users SET balance = 1 WHERE name = 'cy'", "Lock wait timeout")
	holder.exec("ROLLBACK")
	writer.want("SELECT @snowkey_to_twin_2 IS NOT NULL", "1")
	writer.exec("UPDATE " + db.name + "_bigint.users SET balance = 2 WHERE name = 'cy'")
	db.want("SELECT balance FROM users WHERE name = 'cy'", "2")
}

func TestTriggersSeeNewerPairsAndTakeNoSnapshot(t *testing.T) {
	t.Parallel()
	db := newShop(t)
	db.do(start)
	early, other := db.oldApp(), db.oldApp()
	early.exec(sqlText("BEGIN; INSERT INTO orders (id, user_id, name) VALUES ({key of 'pie'}, {key of 'cy'}, 'pie')"))
	other.exec(sqlText("INSERT INTO users (id, name) VALUES ({key of 'di'}, 'di')"))
	early.want("SELECT COUNT(*) FROM users", "4")
	other.exec(sqlText("INSERT INTO users (id, name) VALUES ({key of 'ed'}, 'ed')"))
	early.want("SELECT COUNT(*) FROM users", "4")
	early.exec(sqlText("INSERT INTO events (subject, name) VALUES ({key of 'ed'}, 'late'); COMMIT"))
	db.bothShapesAgree()
}

func TestNewKeysLockNoGap(t *testing.T) {
	t.Parallel()
	db := newShop(t)
	db.do(start)
	clients := []*client{db.oldApp(), db.oldApp(), db.newApp(), db.newApp()}
	for _, c := range clients {
		c.impatient().exec("BEGIN")
	}
	for n := range 12 {
		key := fmt.Sprintf("'ffffffff-0000-7000-8000-%012d'", n)
		if n%4 >= 2 {
			key = fmt.Sprint(1<<62 + n)
		}
		clients[n%4].exec(fmt.Sprintf("INSERT INTO users (id, name) VALUES (%s, 'n%d')", key, n))
	}
	for _, c := range clients {
		c.exec("COMMIT")
	}
	db.bothShapesAgree()
}

func TestChangingARowThatIsNotCopiedYetLocksNoGap(t *testing.T) {
	t.Parallel()
	db := newShop(t)
	first, second := db.oldApp().impatient(), db.oldApp().impatient()
	db.doWith(db.at("copy orders", func() {
		first.exec(sqlText("BEGIN; UPDATE orders SET details = '1' WHERE id = {key of 'tea'}"))
		second.exec(sqlText("BEGIN; DELETE FROM orders WHERE id = {key of 'jam'}"))
		first.exec(sqlText("INSERT INTO orders (id, user_id, name) VALUES ({key of 'pie'}, {key of 'cy'}, 'pie')"))
		second.exec(sqlText("INSERT INTO orders (id, user_id, name) VALUES ({key of 'bun'}, {key of 'cy'}, 'bun')"))
		first.exec("COMMIT")
		second.exec("COMMIT")
	}), start)
	db.bothShapesAgree()
}

func TestAnOnUpdateTimestampMovesInBothShapesOrInNeither(t *testing.T) {
	t.Parallel()
	db := newShop(t)
	db.do(start)
	old, app := db.oldApp(), db.newApp()
	old.exec("UPDATE users SET balance = 7, updated_at = updated_at WHERE name = 'ada'")
	app.exec("UPDATE users SET balance = 7, updated_at = updated_at WHERE name = 'bob'")
	app.exec("UPDATE users SET balance = 7 WHERE name = 'cy'")
	db.bothShapesAgree()
	db.want("SELECT name FROM users WHERE updated_at > '2025-12-01'", "cy")
}

func TestAnUpdateThatWasNotWrittenIsNotMirrored(t *testing.T) {
	t.Parallel()
	db := newShop(t)
	db.do(start)
	before := db.lines(shopRows)
	for _, c := range []*client{db.oldApp(), db.newApp()} {
		c.exec(`UPDATE IGNORE users SET name = 'ada', balance = 9 WHERE name = 'bob';
			UPDATE users SET name = 'cy' WHERE name = 'cy';
			UPDATE IGNORE orders o JOIN orders other ON other.name = 'tea' SET o.id = other.id WHERE o.name = 'jam';
			INSERT INTO users (id, name) SELECT id, 'cy' FROM users u WHERE u.name = 'cy' ON DUPLICATE KEY UPDATE name = 'cy';
			INSERT IGNORE INTO users (id, name) SELECT id, 'x' FROM users u WHERE u.name = 'cy'
				ON DUPLICATE KEY UPDATE name = 'ada'`)
	}
	db.bothShapesAgree()
	sameLines(t, "the rows", db.lines(shopRows), before)
}

func TestTheMirrorFindsItsRowInEveryCollationAndCase(t *testing.T) {
	t.Parallel()
	upper := func(u uuid.UUID) string { return strings.ToUpper(asText(u)) }
	mixed := func(u uuid.UUID) string { return upper(u)[:9] + asText(u)[9:] }
	for _, k := range []keyType{
		{name: "sensitive", sql: "varchar(40) CHARACTER SET latin1 COLLATE latin1_general_cs", literal: upper},
		{name: "mixed", sql: "char(36) CHARACTER SET utf8mb4 COLLATE utf8mb4_unicode_ci", literal: mixed},
		{name: "wide", sql: "char(36) CHARACTER SET utf16 COLLATE utf16_bin", literal: asText},
		{name: "bytes", sql: "varbinary(36)", literal: upper},
	} {
		t.Run(k.name, func(t *testing.T) {
			t.Parallel()
			db := newDatabase(t, k.fill(`CREATE TABLE tags (id {key} PRIMARY KEY, n int);
				CREATE TABLE links (tag {key}, other {key}, n int, PRIMARY KEY (tag, other),
					FOREIGN KEY (tag) REFERENCES tags (id));
				INSERT INTO tags VALUES ({key of 'a'}, 1), ({key of 'b'}, 2);
				INSERT INTO links VALUES ({key of 'a'}, {key of 'b'}, 1), ({key of 'b'}, {key of 'a'}, 2)`))
			db.do(start)
			db.newApp().exec(`UPDATE tags SET n = n + 10; UPDATE links SET n = n + 10; DELETE FROM links WHERE n = 12;
				INSERT INTO tags (id, n) VALUES (5, 5); INSERT INTO links SELECT id, 5, 3 FROM tags WHERE n = 12;
				UPDATE links SET n = 4 WHERE other = 5`)
			db.want("SELECT SUM(n) FROM tags UNION ALL SELECT SUM(n) FROM links", "28, 15")
			// The old application compares keys as strings.
			db.want("SELECT CAST(tag AS char) FROM links WHERE n = 4", strings.Trim(k.literal(keyOf("b")), "'"))
			db.do(verify)
		})
	}
}

func TestAKeyThatCannotBeMirroredIsRefused(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, capitals.fill(`CREATE TABLE tags (id {key} PRIMARY KEY); INSERT INTO tags VALUES ({key of 'a'})`))
	db.do(start)
	old, key := db.oldApp(), strings.ToUpper(keyOf("b").String())
	for _, bad := range []string{"ABCD", "", strings.ReplaceAll(key, "-", ""), key[:35] + "G", "-" + key[:8] + key[9:]} {
		old.refused("INSERT INTO tags VALUES ('"+bad+"')", "tags.id must be a UUID")
		old.refused("UPDATE tags SET id = '"+bad+"'", "tags.id must be a UUID")
	}
	old.refused(sqlText("INSERT INTO tags VALUES ({key of 'a'})"), "tags.id must keep its letter case")
	app := db.newApp()
	app.refused("INSERT INTO tags (id) VALUES (0)", "tags.id must be an ID")
	app.refused("UPDATE tags SET id = -1", "tags.id must be an ID")
	db.do(verify)
	db.want("SELECT COUNT(*) FROM snowkey_map_by_id", "1")
}

func TestATransactionThatReadsAndThenWritesWhileItsTableIsWanted(t *testing.T) {
	t.Parallel()
	db := newShop(t)
	old, done := db.oldApp(), make(chan error, 1)
	var took time.Duration
	db.doWith(db.at("add the triggers of users", func() {
		old.exec("BEGIN; SELECT * FROM users")
		began := time.Now()
		go func() {
			time.Sleep(30 * time.Millisecond)
			err := old.try("UPDATE users SET balance = 7 WHERE name = 'cy'; COMMIT")
			took = time.Since(began)
			done <- err
		}()
	}), start)
	// MariaDB is asked for its lock without queueing, for a second. MySQL cannot be, and may end the transaction.
	err, want := <-done, "7"
	if mayFail := !db.isMariaDB || took > time.Second; err != nil && mayFail && strings.Contains(err.Error(), "Deadlock") {
		want = "0"
	} else {
		check(t, err)
	}
	db.want("SELECT balance FROM users WHERE name = 'cy'", want)
	db.bothShapesAgree()
}

func TestAnotherAccountCanRollBackOnceTheDefinerIsGone(t *testing.T) {
	t.Parallel()
	db := newShop(t)
	before := db.schema()
	db.do(start)
	db.exec("DROP USER " + db.account)
	old := db.oldApp()
	old.refused("UPDATE users SET balance = 1", "definer")
	db.dsn = db.adminDSN
	db.do(rollback)
	old.exec("UPDATE users SET balance = 1")
	sameLines(t, "the schema", db.schema(), before)
}

func TestATruncateIsFoundBeforeEitherShapeIsGivenUp(t *testing.T) {
	t.Parallel()
	db := newShop(t)
	db.do(start)
	db.exec("TRUNCATE watchers")
	for _, s := range []step{verify, cutover, rollback} {
		if err := db.failure(migrate.Options{}, s, "watchers has 0 rows and its twin 2"); faults(err) != "rows_out_of_step" {
			t.Error(err)
		}
	}
	db.doWith(migrate.Options{Force: true}, rollback)
	db.do(start, cutover)
	db.exec("TRUNCATE " + db.name + "_bigint.events")
	db.fails(migrate.Options{}, finalize, "events has 3 rows and its twin 0, of which 0 are the same; the row (1) is not")
}

func TestStartRepairsATwinAfterATruncate(t *testing.T) {
	t.Parallel()
	db := newShop(t)
	var warning string
	db.doWith(migrate.Options{Progress: func(p migrate.Progress) {
		if warning += p.Warning; p.Title == "copy watchers" && p.Done == 0 {
			db.exec("TRUNCATE events")
		}
	}}, start)
	if !strings.Contains(warning, "events has 0 rows and its twin 3") {
		t.Errorf("the warning is %q", warning)
	}
	db.bothShapesAgree()
}

func TestAWriteUnderLockTablesIsMirroredOrRefused(t *testing.T) {
	t.Parallel()
	db := newShop(t)
	db.do(start)
	want := "7"
	db.exec("LOCK TABLES users WRITE")
	if err := db.try("UPDATE users SET balance = 7 WHERE name = 'cy'"); err != nil && db.isMariaDB {
		want = "0"
	}
	db.exec("UNLOCK TABLES")
	db.newApp().want("SELECT balance FROM users WHERE name = 'cy'", want)
	db.bothShapesAgree()
}

func TestEachShapeIsClosedInItsPhases(t *testing.T) {
	t.Parallel()
	db := newShop(t)
	const write = "UPDATE users SET balance = balance + 1 WHERE name = 'cy'"
	db.doWith(db.at("verify", func() {
		db.newApp().refused(write, "closed to writes")
		db.newApp().refused("INSERT INTO users (id, name) VALUES (5, 'early')", "closed to writes")
	}), start)
	old, app := db.oldApp(), db.newApp()
	db.do(cutover)
	old.refused(write, "closed to writes")
	app.exec(write)
	db.doWith(db.at("drop the triggers of users", func() {
		app.refused(write, "closed to writes")
		old.exec(write)
	}), rollback)
	db.want("SELECT balance FROM users WHERE name = 'cy'", "2")
}

func TestACopyUnderAnotherNameDoesNotWriteToTheTwins(t *testing.T) {
	t.Parallel()
	db := newShop(t)
	db.do(start)
	staging := newShop(t)
	body := db.text("SELECT action_statement FROM information_schema.triggers " +
		"WHERE trigger_schema = DATABASE() AND trigger_name = 'snowkey_2_delete'")
	staging.exec("CREATE TRIGGER copied AFTER DELETE ON users FOR EACH ROW " + body)
	staging.exec("DELETE FROM users")
	db.newApp().want("SELECT COUNT(*) FROM users", "3")
}
