package migrate_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/snowkey-go/snowkey/migrate"
)

func TestConcurrentUpserts(t *testing.T) {
	const clients, keys = 8, 60
	inBothShapes(t, "", migrate.Options{}, func(db *database, app, other shape) {
		var running sync.WaitGroup
		for i := range clients {
			c := db.app([]string{app.path, other.path}[i%2])
			running.Go(func() {
				for n := 1; n <= keys; n++ {
					sql := fmt.Sprintf(`INSERT INTO tallies (user_id, day) VALUES (%s, %d)
						ON CONFLICT (user_id, day) DO UPDATE SET n = tallies.n + 1`, idOf("u1"), n)
					if i%2 == 0 {
						sql += fmt.Sprintf("; INSERT INTO users (id, name) VALUES (%s, 'n%d') ON CONFLICT DO NOTHING", app.key(n), n)
					}
					if _, err := c.conn.Exec(db.t.Context(), sql); err != nil {
						db.t.Error(err)
						return
					}
				}
			})
		}
		running.Wait()
		other.want("SELECT count(*) || ' ' || sum(n) FROM tallies WHERE day > 0", fmt.Sprint(keys, clients*keys))
	})
}

const (
	pauseFunction = `CREATE FUNCTION pause() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RETURN NEW; END $$`
	resume        = "SELECT pg_advisory_unlock(7)"
)

// pauseTallies holds an insert of a tally of 10 after the migration's triggers, and before any index, until resume.
func (db *database) pauseTallies() {
	db.exec(`CREATE OR REPLACE FUNCTION pause() RETURNS trigger LANGUAGE plpgsql
		AS $$ BEGIN PERFORM pg_advisory_xact_lock_shared(7) WHERE NEW.n = 10; RETURN NEW; END $$;
		CREATE TRIGGER "~~pause" BEFORE INSERT ON tallies FOR EACH ROW EXECUTE FUNCTION pause(); SELECT pg_advisory_lock(7)`)
}

func (db *database) awaitWaiters(n int, condition string) {
	db.await(fmt.Sprintf("SELECT count(*) = %d FROM pg_stat_activity WHERE datname = current_database() AND %s", n,
		condition))
}

func addTally(n int) string {
	return fmt.Sprintf(`INSERT INTO tallies (user_id, day, n) VALUES (%s, 1, %d)
		ON CONFLICT (user_id, day) DO UPDATE SET n = tallies.n + excluded.n`, idOf("u1"), n)
}

// The race of two upserts is narrow, so this holds one of them inside it.
func TestAnUpsertWaitsForOneInFlight(t *testing.T) {
	inBothShapes(t, pauseFunction, migrate.Options{}, func(db *database, app, other shape) {
		db.pauseTallies()
		var running sync.WaitGroup
		for i, c := range []shape{app, other} {
			running.Go(func() {
				if _, err := c.conn.Exec(db.t.Context(), addTally(10+i)); err != nil {
					db.t.Error(err)
				}
			})
			db.awaitWaiters(i+1, "wait_event_type = 'Lock'")
		}
		db.exec(resume)
		running.Wait()
		db.want("SELECT n FROM tallies WHERE day = 1", "21")
	})
}

// ON CONFLICT can overlook a row that is being updated, and would then fail on the twin index.
func TestAnUpsertLocksTheRowThatItWaitedFor(t *testing.T) {
	inBothShapes(t, pauseFunction, migrate.Options{}, func(db *database, app, other shape) {
		db.pauseTallies()
		const remove = "DELETE FROM tallies WHERE day = 1"
		for _, upsert := range []string{addTally(10), "DO $$ BEGIN EXECUTE (SELECT sql FROM hidden); END $$"} {
			// The first writer adds the row, and the second replaces it.
			for _, rival := range []string{addTally(1), remove + "; " + addTally(1)} {
				app.exec("CREATE TEMP TABLE hidden AS SELECT $sql$" + addTally(10) + "$sql$ AS sql")
				other.exec("BEGIN; " + rival)
				var running sync.WaitGroup
				running.Go(func() {
					if _, err := app.conn.Exec(db.t.Context(), upsert); err != nil {
						db.t.Error(err)
					}
				})
				db.awaitWaiters(1, "wait_event_type = 'Lock'")
				other.exec("COMMIT")
				db.awaitWaiters(1, "pid IN (SELECT pid FROM pg_locks WHERE (classid, objid) = (0, 7) AND NOT granted)")
				other.want("SELECT count(*) FROM (SELECT FROM tallies WHERE day = 1 FOR SHARE SKIP LOCKED) free", "0")
				db.exec(resume)
				running.Wait()
				db.want("SELECT n FROM tallies WHERE day = 1", "11")
				app.exec("DROP TABLE hidden")
				db.exec("SELECT pg_advisory_lock(7)")
			}
			other.exec(remove)
		}
	})
}

func TestLargeAndIdleUpsertsTakeNoLocks(t *testing.T) {
	inBothShapes(t, "", migrate.Options{}, func(_ *database, app, other shape) {
		app.exec("BEGIN; INSERT INTO tallies (user_id, day) SELECT " + idOf("u1") + ", n FROM generate_series(1, 500) n")
		app.want("SELECT count(*) < 100 FROM pg_locks WHERE pid = pg_backend_pid()", "t")
		const idle = "INSERT INTO tallies (user_id, day) SELECT id, 0 FROM users ON CONFLICT DO NOTHING"
		app.exec(idle)
		other.exec("SET lock_timeout = '5s'; " + idle)
		app.exec("COMMIT")
	})
}

func TestUpsertsOfARowThatKeepsBeingDeleted(t *testing.T) {
	inBothShapes(t, "", migrate.Options{}, func(db *database, app, other shape) {
		var running sync.WaitGroup
		for i := range 8 {
			c := db.app([]string{app.path, other.path}[i%2])
			running.Go(func() {
				for n := range 100 {
					sql := "INSERT INTO tallies (user_id, day) VALUES (" + idOf("u1") + ", 1) " +
						"ON CONFLICT (user_id, day) DO UPDATE SET n = tallies.n + 1"
					if (n+i)%5 == 0 {
						sql = "DELETE FROM tallies WHERE day = 1"
					}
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

// A claim that compared with the wrong operator would scan every row of the account on each insert.
func TestClaimsUseTheIndex(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, twoTables, `CREATE EXTENSION citext;
		CREATE TABLE emails (account uuid REFERENCES accounts, email citext, code text, UNIQUE (account, email));
		CREATE UNIQUE INDEX ON emails (account, code COLLATE "POSIX");
		INSERT INTO emails SELECT md5('a1')::uuid, n, n FROM generate_series(1, 2000) n; ANALYZE emails`)
	db.do(start)
	app := db.app(oldPath)
	app.want(`BEGIN; INSERT INTO emails VALUES (md5('a1')::uuid, 'new', 'new');
		SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_xact_user_tables WHERE relname = 'emails'`, "0")
}

func TestARowThatIsNotInsertedClaimsNothing(t *testing.T) {
	const setup = "CREATE UNIQUE INDEX ON orders (user_id, created_at)"
	inBothShapes(t, setup, migrate.Options{}, func(_ *database, app, other shape) {
		idle := "INSERT INTO orders (user_id, name, created_at) VALUES (" + idOf("u1") + ", 'o1', '2000-01-01Z') " +
			"ON CONFLICT (name) DO NOTHING"
		app.exec("BEGIN; " + idle)
		other.exec("SET lock_timeout = '5s'; " + idle)
		app.exec("COMMIT")
	})
}

func TestAPartialIndexGuardsItsExpression(t *testing.T) {
	const setup = `CREATE TABLE attrs (user_id uuid REFERENCES users, n int, kind text, val text CHECK (val <> 'bad'),
		UNIQUE (user_id, n));
		CREATE UNIQUE INDEX ON attrs (user_id, (val::int)) WHERE kind = 'number';
		CREATE UNIQUE INDEX ON attrs ((val::numeric)) WHERE kind = 'price'`
	besideNoMigration(t, setup, func(db *database, path string) {
		app := db.app(path)
		add := func(values string) string {
			return "INSERT INTO attrs (user_id, n, kind, val) VALUES (" + idOf("u1") + ", " + values + ")"
		}
		app.exec(add("1, 'word', 'abc'") + "; " + add("2, 'number', '5'") + "; " + add("3, 'number', '05'") + doNothing +
			"; " + add("4, 'price', '1.5'"))
		app.want("SELECT sum(n) FROM attrs", "7")
		_, err := app.conn.Exec(db.t.Context(), add("5, 'number', 'bad'"))
		contains(db.t, fmt.Sprint(err), "attrs_val_check")
	})
}

func TestAnUpsertWaitsForARowOfAPartialIndex(t *testing.T) {
	const setup = `CREATE TABLE attrs (user_id uuid REFERENCES users, kind text, val text, n int DEFAULT 1);
		CREATE UNIQUE INDEX ON attrs (user_id, (val::int)) WHERE kind = 'number'`
	besideNoMigration(t, setup, func(db *database, path string) {
		upsert := "INSERT INTO attrs (user_id, kind, val) VALUES (" + idOf("u1") + ", 'number', '5') " +
			"ON CONFLICT (user_id, (val::int)) WHERE kind = 'number' DO UPDATE SET n = attrs.n + 1"
		db.succeeds(path, "a: "+upsert,
			"a: BEGIN; UPDATE attrs SET n = 10", "b: "+upsert, "a: COMMIT",
			"a: BEGIN; UPDATE attrs SET kind = 'word', val = 'abc'", "b: "+upsert, "a: COMMIT")
		db.want("SELECT val || n FROM attrs ORDER BY 1", "51,abc11")
	})
}

// An upsert of a stored row locks it before any index sees it. DO NOTHING must not.
func TestDoUpdateIsToldFromDoNothing(t *testing.T) {
	inBothShapes(t, pauseFunction, none, func(db *database, app, _ shape) {
		app.exec(addTally(1))
		db.pauseTallies()
		update, nothing := addTally(10), "INSERT INTO tallies (user_id, day, n) VALUES ("+idOf("u1")+", 1, 10)"+doNothing
		app.exec("PREPARE up AS " + update)
		app.exec("PREPARE up_new AS " + nothing)
		app.exec(`PREPARE "Up" AS ` + nothing)
		// Each statement follows one of the other kind, whose answer it must not inherit.
		for _, c := range []struct{ before, sql, free string }{
			{"SELECT", "EXECUTE up", "0"},
			{"SELECT", "EXECUTE up_new", "1"},
			{"SELECT", `EXECUTE "Up"`, "1"},
			{"SELECT", "execute\nUP;", "0"},
			{newTally("u2", 0) + doNothing, update + " /* " + strings.Repeat("é", 10_000) + " */", "0"},
			{"SELECT", strings.Replace(update, "DO UPDATE SET", "do\nupdate -- add\nset", 1), "0"},
			{
				newTally("u2", 0) + " ON CONFLICT (user_id, day) DO UPDATE SET n = 1",
				nothing + " RETURNING 'please do update me'",
				"1",
			},
			{"SELECT", "DO $$ BEGIN " + newTally("u2", 0) + doNothing + "; " + update + "; END $$", "0"},
			{
				"SELECT",
				"DO $$ BEGIN " + newTally("u2", 0) + " ON CONFLICT (user_id, day) DO UPDATE SET n = 1; " + nothing + "; END $$",
				"1",
			},
		} {
			app.exec("BEGIN; " + c.before)
			var running sync.WaitGroup
			running.Go(func() {
				if _, err := app.conn.Exec(db.t.Context(), c.sql); err != nil {
					db.t.Error(err)
				}
			})
			db.awaitWaiters(1, "wait_event_type = 'Lock'")
			if got := db.text(`SELECT count(*)
				FROM (SELECT FROM tallies WHERE day = 1 FOR SHARE SKIP LOCKED) free`); got != c.free {
				db.t.Errorf("%.300s\nleaves %s rows unlocked, want %s", c.sql, got, c.free)
			}
			db.exec(resume)
			running.Wait()
			app.exec("ROLLBACK")
			db.exec("SELECT pg_advisory_lock(7)")
		}
	})
}
