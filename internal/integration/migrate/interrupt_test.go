package migrate_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/snowkey-go/snowkey/migrate"
)

const killMigration = `SELECT count(pg_terminate_backend(pid)) FROM pg_stat_activity
	WHERE datname = current_database() AND application_name = 'snowkey migrate'`

// await polls until a query gives true.
func (db *database) await(sql string) {
	db.t.Helper()
	for deadline := time.Now().Add(time.Minute); db.admin.text(sql) != "t"; time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			db.t.Fatalf("never true: %s", sql)
		}
	}
}

// kill ends the migration's backends.
func (db *database) kill() {
	db.admin.exec(killMigration)
	db.await(strings.Replace(killMigration, "count(pg_terminate_backend(pid))", "count(*) = 0", 1))
}

// killAt runs a step and ends its backend when it first reports a title that stop accepts. It
// reports whether that happened.
func (db *database) killAt(s step, stop func(title string) bool) (killed bool) {
	db.t.Helper()
	err := s(db.migrator(migrate.Options{Progress: func(p migrate.Progress) {
		if !killed && stop(fmt.Sprint(p.Step, "/", p.Steps, " ", p.Title)) {
			killed = true
			db.kill()
		}
	}}), db.t.Context())
	if (err != nil) != killed {
		db.t.Fatalf("killed: %v; error: %v", killed, err)
	}
	return killed
}

// unseen accepts each title once.
func unseen() func(string) bool {
	seen := map[string]bool{}
	return func(title string) bool {
		defer func() { seen[title] = true }()
		return !seen[title]
	}
}

func TestKilledAtEachStepAndResumed(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, file(t, "shop.sql"))
	was := db.remember()
	kills := 0
	stumble := func(steps ...step) {
		for _, s := range steps {
			for stop := unseen(); db.killAt(s, stop); {
				kills++
			}
			before := db.schema()
			db.do(s)
			sameLines(t, "the schema after a repeated step", db.schema(), before)
		}
	}
	stumble(prepare, start, cutover, rollback)
	was.restored()
	stumble(start, cutover, finalize)
	db.do(prepare, start, cutover, finalize, run)
	was.carriedOver()
	if kills < 80 {
		t.Errorf("only %d kills", kills)
	}
}

func TestRolledBackFromEachStep(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, file(t, "shop.sql"))
	was := db.remember()
	for i, stop := 0, unseen(); db.killAt(start, stop) || db.killAt(cutover, stop); i++ {
		db.do([]step{rollback, purge}[i%2])
		was.restored()
	}
	db.do(purge)
	was.restored()
	db.want("SELECT count(*) FROM pg_namespace WHERE nspname = 'snowkey'", "0")
}

// Here the connection is lost in the middle of statements, and even of commits.
func TestKilledAtRandomMoments(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, file(t, "shop.sql"))
	was := db.remember()
	random := rand.New(rand.NewPCG(3, 4))
	stumble := func(steps ...step) {
		for _, s := range steps {
			for tries := 0; ; tries++ {
				ctx, cancel := context.WithCancel(t.Context())
				// The fuse is lit by the first step, and grows so that a slow machine gets through too.
				fuse := time.Duration(random.Int64N(int64(4+4*tries) * int64(time.Millisecond)))
				err := s(db.migrator(migrate.Options{Progress: func(migrate.Progress) { time.AfterFunc(fuse, cancel) }}), ctx)
				if err == nil {
					break
				}
				if ctx.Err() == nil && !errors.Is(err, migrate.ErrBusy) {
					t.Fatal(err)
				}
			}
		}
	}
	stumble(start, cutover, rollback)
	was.restored()
	stumble(run)
	was.carriedOver()
}

func TestHalfBuiltIndexIsRepaired(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, file(t, "shop.sql"))
	was := db.remember()
	db.killAt(start, func(title string) bool { return strings.Contains(title, "index") })
	db.exec("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1")
	err := start(db.migrator(migrate.Options{LockWait: 3 * time.Second}), t.Context())
	db.namesItself(err)
	db.want("COMMIT; SELECT count(*) FROM pg_index WHERE NOT indisvalid", "1")
	if status := db.status(); status.Phase != migrate.Starting || !strings.HasPrefix(status.Step, "index public.users") {
		t.Errorf("status: %+v", status)
	}
	db.do(run)
	was.carriedOver()
}

// namesItself expects an error that names this client's backend as the blocker.
func (c *client) namesItself(err error) {
	c.t.Helper()
	pid := int(c.conn.PgConn().PID())
	if lock, ok := errors.AsType[*migrate.LockError](err); !ok || lock.PID != pid {
		c.t.Fatalf("got %v, want a LockError that names backend %d", err, pid)
	}
	contains(c.t, err.Error(), fmt.Sprintf("pg_terminate_backend(%d)", pid), "idle in transaction")
}

func TestGivingUpNamesTheBlocker(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, file(t, "shop.sql"))
	was := db.remember()
	impatient := migrate.Options{LockWait: 2 * time.Second}
	blocker := db.app("public")

	blocker.exec("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1")
	blocker.namesItself(start(db.migrator(impatient), t.Context()))
	blocker.exec("INSERT INTO notes SELECT id FROM users; ROLLBACK")

	db.killAt(start, func(title string) bool { return strings.Contains(title, "fill public.orders") })
	blocker.exec("BEGIN; SELECT FROM orders WHERE name = 'o1' FOR UPDATE")
	blocker.namesItself(start(db.migrator(impatient), t.Context()))
	blocker.exec("COMMIT")

	db.do(start)
	blocker.exec("BEGIN; SELECT FROM tallies")
	blocker.namesItself(db.fails(impatient, cutover))
	blocker.exec("COMMIT")
	db.do(cutover, finalize)
	was.carriedOver()
}

func TestOneCommandAtATime(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, file(t, "shop.sql"))
	var second error
	db.doWith(migrate.Options{Progress: func(p migrate.Progress) {
		if p.Title == "verify" {
			second = rollback(db.migrator(migrate.Options{}), t.Context())
			if status := db.status(); status.RunningPID == 0 || status.Step != "verify" {
				t.Errorf("status: %+v", status)
			}
		}
	}}, start)
	if !errors.Is(second, migrate.ErrBusy) {
		t.Errorf("the second command gave %v", second)
	}
}

func TestBackfillSurvivesARewriteAndIsThrottled(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, `CREATE TABLE wide (id uuid PRIMARY KEY DEFAULT gen_random_uuid(), pad char(1000) DEFAULT '');
		INSERT INTO wide SELECT FROM generate_series(1, 1000)`)
	was := db.remember()
	var last migrate.Progress
	began := time.Now()
	db.doWith(migrate.Options{RowsPerSecond: 2000, Progress: func(p migrate.Progress) {
		if p.Done > 0 && last.Done == 0 {
			db.exec("CLUSTER wide USING wide_pkey; ALTER TABLE wide SET WITHOUT CLUSTER")
		}
		if p.Done > 0 {
			last = p
		}
	}}, run)
	was.carriedOver()
	if took := time.Since(began); last.Done != 1000 || last.Total != 1000 || took < 500*time.Millisecond {
		t.Errorf("filled %d of %d rows in %v", last.Done, last.Total, took)
	}
}

// The backfill of a large table has a second connection, which can be lost on its own.
func TestEitherFillerCanFail(t *testing.T) {
	t.Parallel()
	for name, which := range map[string]string{"first": "granted", "second": "granted IS NULL"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			db := newDatabase(t, `CREATE TABLE wide (id uuid PRIMARY KEY DEFAULT gen_random_uuid(), pad char(1000) DEFAULT '');
				INSERT INTO wide SELECT FROM generate_series(1, 4200)`)
			was, holder, killed := db.remember(), connect(t, db.dsn), false
			err := db.migrator(migrate.Options{Progress: func(p migrate.Progress) {
				switch {
				case p.Title != "fill public.wide" || killed:
				case p.Done == 0: // whichever filler comes to this row cannot finish before the kill
					holder.exec("BEGIN; SELECT FROM wide WHERE ctid = '(590,1)' FOR UPDATE")
				default:
					killed = true
					db.admin.exec(`SELECT pg_terminate_backend(a.pid, 60000) FROM pg_stat_activity a
						LEFT JOIN pg_locks l ON l.pid = a.pid AND locktype = 'advisory'
						WHERE datname = current_database() AND application_name = 'snowkey migrate' AND ` + which)
					holder.exec("COMMIT")
				}
			}}).Start(t.Context())
			if err == nil || !strings.Contains(err.Error(), "run the command again") {
				t.Fatalf("got %v, want an error that says how to carry on", err)
			}
			db.do(run)
			was.carriedOver()
		})
	}
}
