package migrate_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"
)

func newTally(user string, day int) string {
	return fmt.Sprintf("INSERT INTO tallies (user_id, day) VALUES (%s, %d)", idOf(user), day)
}

const (
	removeTally = "DELETE FROM tallies WHERE day = 1"
	doNothing   = " ON CONFLICT DO NOTHING"
	// mustNotWait ends a wait that the schedule would otherwise leave to the next line.
	mustNotWait = "SET lock_timeout = '5s'; "
)

func TestTheLoserOfARaceHoldsNothing(t *testing.T) {
	besideNoMigration(t, "", func(db *database, path string) {
		add := newTally("u1", 1)
		db.succeeds(path, "winner: BEGIN; "+add, "loser: BEGIN; "+add+doNothing, "winner: COMMIT",
			"third: BEGIN; "+removeTally, "third: "+add, "loser: UPDATE tallies SET n = 2 WHERE day = 1",
			"third: COMMIT", "loser: COMMIT")
	})
}

func TestUpsertsOfARowThatKeepsBeingReplaced(t *testing.T) {
	besideNoMigration(t, "", func(db *database, path string) {
		var running sync.WaitGroup
		for i := range 6 {
			c, sql := db.app(path), addTally(1)
			if i%2 == 0 {
				sql = removeTally + "; " + sql
			}
			running.Go(func() {
				for range 100 {
					if _, err := c.conn.Exec(db.t.Context(), sql); err != nil {
						db.t.Error(err)
						return
					}
				}
			})
		}
		running.Wait()
	})
}

func TestDoNothingBesideAnUpsertLocksNothing(t *testing.T) {
	const setup = `CREATE TABLE old_tallies (n int PRIMARY KEY);
		CREATE FUNCTION run(sql text) RETURNS void LANGUAGE plpgsql AS $$ BEGIN EXECUTE sql; END $$;
		CREATE FUNCTION run_after() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN EXECUTE TG_ARGV[0]; RETURN NULL; END $$`
	besideNoMigration(t, setup, func(db *database, path string) {
		app := db.app(path)
		const upsert = "INSERT INTO old_tallies VALUES (1) ON CONFLICT (n) DO UPDATE SET n = 1"
		const free = "SELECT count(*) FROM (SELECT FROM tallies FOR SHARE SKIP LOCKED) free"
		ensure := newTally("u1", 0) + doNothing
		locking := `INSERT INTO "tallies"(user_id, day) VALUES (` + idOf("u2") + ", 0) " +
			"ON CONFLICT (user_id, day) DO UPDATE SET n = 2"
		for _, c := range []struct{ sql, free string }{
			{"WITH e AS (" + ensure + ") " + upsert, "20"},
			{"WITH u AS (" + upsert + ") " + ensure, "20"},
			{"WITH e AS (" + ensure + ") SELECT; " + upsert, "20"},
			{
				"CREATE TRIGGER ensure AFTER INSERT ON old_tallies FOR EACH ROW EXECUTE FUNCTION run_after($$" + ensure +
					"$$); SELECT run('" + upsert + "')",
				"20",
			},
			{locking, "19"},
		} {
			app.exec("BEGIN; " + c.sql)
			if got := db.text(free); got != c.free {
				db.t.Errorf("%s\nleaves %s rows unlocked, want %s", c.sql, got, c.free)
			}
			app.exec("ROLLBACK")
		}
	})
}

// PostgreSQL folds a bigint to 32 bits before it hashes it, and these two IDs fold to the same.
func TestDifferentKeysDoNotQueue(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, file(t, "shop.sql"))
	db.do(start, cutover)
	const first = 1<<58 | 5<<12
	db.exec(fmt.Sprintf("INSERT INTO users (id, name) VALUES (%d, 'a'), (%d, 'b')", first, first+1024<<22+1))
	db.exec("BEGIN; " + newTally("a", 1))
	db.app(newPath).exec(mustNotWait + newTally("b", 1))
	db.exec("COMMIT")
}

func TestSavingAParentAfterAddingAChild(t *testing.T) {
	t.Parallel()
	// Of the parents, users has a BEFORE UPDATE trigger already, and tallies no other unique column.
	db := newDatabase(t, file(t, "shop.sql"), `CREATE TABLE lines (order_id uuid REFERENCES orders, code int UNIQUE);
		CREATE TABLE remarks (user_id uuid, day int, FOREIGN KEY (user_id, day) REFERENCES tallies)`)
	contains(t, fmt.Sprint(db.plan(none).Warnings), "a row of public.orders is locked more strongly")

	const (
		add    = "INSERT INTO lines (order_id) SELECT id FROM orders WHERE name = 'o1'"
		lock   = "SELECT FROM orders WHERE name = 'o1' FOR NO KEY UPDATE; "
		save   = "UPDATE orders SET name = 'o1', created_at = now() WHERE name = 'o1'"
		update = "UPDATE orders SET created_at = now() WHERE name = 'o1'"
	)
	twice := func(first, second string) []string {
		return []string{"a: BEGIN; " + first, "b: BEGIN; " + first, "a: " + second, "b: " + second, "a: COMMIT", "b: COMMIT"}
	}
	db.succeeds("public", twice(add, save)...)
	db.do(start)
	contains(t, strings.Join(db.play(oldPath, twice(add, save)...), "\n"), "deadlock detected")
	db.succeeds(oldPath, twice(add, update)...)
	db.succeeds(oldPath, twice(lock+add, save)...)
	db.do(cutover, finalize)
	db.succeeds("public", twice(add, save)...)
}
