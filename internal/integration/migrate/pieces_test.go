package migrate_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/snowkey-go/snowkey/migrate"
)

// inPieces returns options under which a swap's single transaction never gets its last lock.
func (db *database) inPieces(opts migrate.Options) migrate.Options {
	holder, held := connect(db.t, db.dsn), false
	report := opts.Progress
	opts.Progress = func(p migrate.Progress) {
		switch {
		case p.Waiting != "":
		case held:
			holder.exec("COMMIT")
			held = false
		case strings.HasPrefix(p.Title, "swap the columns"):
			holder.exec("BEGIN; LOCK snowkey.migration_steps IN SHARE MODE")
			held = true
		}
		if report != nil && !held {
			report(p)
		}
	}
	if opts.LockTimeout == 0 {
		opts.LockTimeout = 20 * time.Millisecond
	}
	return opts
}

// atEachPiece returns options under which a swap goes in pieces, and calls before ahead of each.
func (db *database) atEachPiece(opts migrate.Options, before func(title string)) migrate.Options {
	opts.Progress = func(p migrate.Progress) {
		if strings.HasPrefix(p.Title, "swap ") && p.Waiting == "" {
			before(p.Title)
		}
	}
	return db.inPieces(opts)
}

// stopAfter runs so many pieces of a swap, and then kills it. It reports whether any were left.
func (db *database) stopAfter(pieces int, opts migrate.Options, s step) (stopped bool) {
	db.t.Helper()
	opts = db.atEachPiece(opts, func(string) {
		if pieces--; pieces == -1 {
			stopped = true
			db.kill()
		}
	})
	if err := s(db.migrator(opts), db.t.Context()); (err != nil) != stopped {
		db.t.Fatalf("stopped: %v; error: %v", stopped, err)
	}
	return stopped
}

// seenBy returns every row of every table and view, as the application of a shape finds it.
func (db *database) seenBy(shape string) []string {
	db.t.Helper()
	var rows []string
	for _, query := range db.admin.texts(`SELECT format('SELECT %L || whole::text FROM %s whole', c.relname,
		coalesce(ours, c.oid::regclass))
		FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace,
			to_regclass(format('%I.%I', nspname || '_` + shape + `', relname)) ours
		WHERE relkind IN ('r', 'v', 'm') AND relispopulated
			AND nspname !~ '^pg_|_uuid$|_bigint$|^information_schema$|^snowkey$'`) {
		rows = append(rows, db.admin.texts(query)...)
	}
	return rows
}

func TestBothApplicationsSeeTheSameBetweenPieces(t *testing.T) {
	t.Parallel()
	db := newDatabase(t)
	reader, _ := db.newRole()
	narrow, _ := db.newRole()
	db.exec(strings.NewReplacer("{reader}", reader, "{narrow}", narrow).Replace(file(t, "dependents.sql")))
	was := db.remember()
	db.do(start)
	uuids, bigints := db.seenBy("uuid"), db.seenBy("bigint")
	const guards = "SELECT conname::text FROM pg_constraint WHERE contype = 'f' UNION ALL SELECT polname FROM pg_policy"
	guarded := db.texts(guards)
	pieces := 0
	oldWorks := func(title string) {
		pieces++
		sameLines(t, "the UUID shape before "+title, db.seenBy("uuid"), uuids)
		sameLines(t, "the foreign keys and policies before "+title, db.texts(guards), guarded)
	}
	bothWork := func(title string) {
		oldWorks(title)
		sameLines(t, "the bigint shape before "+title, db.seenBy("bigint"), bigints)
	}
	db.doWith(db.atEachPiece(none, bothWork), cutover)
	db.doWith(db.atEachPiece(none, oldWorks), rollback)
	was.restored()
	db.doWith(db.inPieces(none), run)
	was.carriedOver()
	if pieces < 10 {
		t.Errorf("only %d pieces", pieces)
	}
}

func TestKilledBetweenPiecesUnderWriters(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, file(t, "shop.sql"))
	schema := db.schema()
	l := &ledger{owners: map[string]string{}}
	want := db.orderOwners()
	db.do(start)
	old, next := startWriter(db.app(oldPath), "old", l, uuid.New), startWriter(db.app(newPath), "new", l, newIDs(t))
	opts := migrate.Options{LockTimeout: 100 * time.Millisecond}

	for done := 1; db.stopAfter(1, opts, cutover); done++ {
		old.works()
		next.works()
		status := db.status()
		if status.Phase != migrate.CuttingOver || status.StepsDone != done || !strings.HasPrefix(status.Step, "swap ") {
			t.Errorf("after %d pieces: %+v", done, status)
		}
		db.do(verify)
	}
	next.works()
	next.stop()
	for done := 1; db.stopAfter(1, opts, rollback); done++ {
		old.works()
		if status := db.status(); status.Phase != migrate.RollingBack || status.StepsDone != done {
			t.Errorf("after %d pieces back: %+v", done, status)
		}
	}
	old.works()
	old.stop()

	sameLines(t, "the schema after rollback", db.schema(), schema)
	sameLines(t, "the orders with their users", db.orderOwners(), append(want, l.lines()...))
}

func TestRolledBackFromEachPiece(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, file(t, "shop.sql"), `CREATE MATERIALIZED VIEW busiest AS SELECT user_id FROM tallies;
		CREATE POLICY own ON notes USING (subject IN (SELECT user_id FROM orders));
		CREATE TABLE days (tenant int, id uuid, PRIMARY KEY (tenant, id));
		CREATE TABLE hours (tenant int, "the day" uuid, FOREIGN KEY ("the day", tenant) REFERENCES days (id, tenant)
			ON DELETE SET NULL ("the day"))`)
	was := db.remember()
	for pieces, stopped := 1, true; stopped; pieces++ {
		db.do(start)
		stopped = db.stopAfter(pieces, none, cutover)
		// Every other rollback begins in pieces too.
		if pieces%2 == 0 {
			db.stopAfter(pieces/2, none, rollback)
		}
		db.do(rollback)
		was.restored()
	}
}

func TestWhatCodeTiesTogetherIsOnePiece(t *testing.T) {
	t.Parallel()
	const find = `CREATE OR REPLACE FUNCTION find_e(key %s) RETURNS bigint LANGUAGE plpgsql AS
		$$ BEGIN RETURN (SELECT count(*) FROM public.e WHERE id = key); END $$`
	db := newDatabase(t, `DO $$ DECLARE name text; BEGIN FOREACH name IN ARRAY '{a,b,c,d,e,f,g,h}'::text[] LOOP
			EXECUTE format('CREATE TABLE %s (id uuid PRIMARY KEY, n int); INSERT INTO %1$s VALUES (md5(''1'')::uuid)', name);
		END LOOP; END $$;
		CREATE FUNCTION count_joined() RETURNS bigint LANGUAGE sql
			AS 'SELECT count(1) FROM public.a JOIN public.b USING (id)';
		CREATE FUNCTION touch() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.n = 1; RETURN NEW; END';
		CREATE TRIGGER touch BEFORE UPDATE ON a FOR EACH ROW EXECUTE FUNCTION touch();
		CREATE TRIGGER touch BEFORE UPDATE ON h FOR EACH ROW EXECUTE FUNCTION touch();
		CREATE VIEW by_c AS SELECT c.id, c.n FROM c JOIN d USING (id) GROUP BY c.id;
		CREATE VIEW by_d AS SELECT d.id, d.n FROM c JOIN d USING (id) GROUP BY d.id;
		CREATE VIEW of_g AS SELECT id FROM g;
		CREATE VIEW of_of_g AS SELECT id FROM of_g;
		CREATE FUNCTION count_found() RETURNS numeric LANGUAGE plpgsql
			AS 'BEGIN RETURN (SELECT sum(find_e(id)) FROM public.f); END'`,
		fmt.Sprintf(find, "uuid"))
	opts := migrate.Options{
		AcceptFunctions: names("count_joined", "count_found"),
		CutoverSQL:      "DROP FUNCTION find_e; " + fmt.Sprintf(find, "bigint"),
		RollbackSQL:     "DROP FUNCTION find_e; " + fmt.Sprintf(find, "uuid"),
	}
	was := db.remember()
	db.doWith(opts, start)
	var titles []string
	db.doWith(db.atEachPiece(none, func(title string) {
		titles = append(titles, title)
		db.want("SELECT count_joined() + count_found()", "2")
	}), cutover, rollback)
	was.restored()
	want := []string{
		"swap table public.a and 1 more", "swap table public.g", "swap table public.h",
		"swap table public.c and 3 more", "swap table public.e and 1 more", "swap view public.of_g and 1 more",
	}
	if len(titles) != 2*len(want) || !slices.Equal(titles[:len(want)], want) {
		t.Errorf("the pieces were %q, want %q and back", titles, want)
	}
}

func TestChangesBetweenPiecesAreNeverLost(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, file(t, "shop.sql"), `CREATE VIEW subjects AS SELECT subject FROM notes;
		CREATE POLICY own ON notes USING (subject IS NOT NULL); CREATE POLICY unwanted ON notes USING (subject IS NULL)`)
	db.do(start)
	db.stopAfter(1, none, cutover)
	for _, c := range []struct{ make, undo, says string }{
		{"CREATE INDEX extra ON orders (id, name)", "DROP INDEX extra", "index public.extra is new"},
		{"CREATE VIEW extra AS SELECT id FROM orders", "DROP VIEW extra", "view public.extra is new"},
		{
			"CREATE POLICY extra ON tallies USING (user_id IS NULL)",
			"DROP POLICY extra ON tallies",
			"policy extra on public.tallies is new",
		},
		{
			"ALTER POLICY own ON notes TO CURRENT_USER",
			"ALTER POLICY own ON notes TO PUBLIC",
			"policy own on public.notes has changed",
		},
		{
			"ALTER TABLE users DISABLE TRIGGER touch",
			"ALTER TABLE users ENABLE TRIGGER touch",
			"touch on public.users has changed",
		},
		{
			"ALTER POLICY own ON notes USING (subject IS NULL)",
			"ALTER POLICY own ON notes USING (subject IS NOT NULL)",
			"policy own on public.notes has changed",
		},
		{
			"CREATE OR REPLACE VIEW subjects AS SELECT subject FROM notes WHERE false",
			"DROP VIEW subjects CASCADE",
			"view public.subjects has changed",
		},
	} {
		db.exec(c.make)
		is(t, db.fails(none, cutover, c.says), migrate.ErrSchemaChanged)
		db.exec(c.undo)
	}
	db.exec("DROP POLICY unwanted ON notes")
	db.stopAfter(4, none, cutover)
	db.want("SELECT pg_typeof(id) FROM orders LIMIT 1", "bigint")

	// What was built on the bigint columns meanwhile would go with them.
	db.exec("CREATE INDEX extra ON orders (user_id, name)")
	err := rollback(db.migrator(none), t.Context())
	is(t, err, migrate.ErrSchemaChanged)
	contains(t, fmt.Sprint(err), "index extra")
	db.exec("DROP INDEX extra")
	db.do(rollback)
	db.want("SELECT polname FROM pg_policy", "own")
	db.want("SELECT count(*) FROM pg_constraint WHERE contype = 'f' AND convalidated", "3")
}

// overlap keeps a table in use by two connections whose short transactions overlap, until the test ends.
func (db *database) overlap(table string) {
	conns := []*client{connect(db.t, db.dsn), connect(db.t, db.dsn)}
	conns[0].exec("BEGIN; SELECT FROM " + table)
	stopped := make(chan struct{})
	db.t.Cleanup(func() { <-stopped })
	go func() {
		defer close(stopped)
		for i := 0; db.t.Context().Err() == nil; i++ {
			// The newcomer may have to wait for the migration to give up, and only then does the other end.
			_, err := conns[(i+1)%2].conn.Exec(context.Background(), "BEGIN; SELECT pg_sleep(0.05) FROM "+table+" LIMIT 1")
			if err == nil {
				_, err = conns[i%2].conn.Exec(context.Background(), "COMMIT")
			}
			if err != nil {
				db.t.Error(err)
				return
			}
		}
	}()
}

func TestSingleTransactionInsistsAndBlamesNoYoungBlocker(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, file(t, "shop.sql"))
	db.do(start)
	db.overlap("notes")
	err := db.fails(migrate.Options{SingleTransaction: true, LockWait: 4 * time.Second}, cutover,
		"a stream of short transactions")
	if lock, ok := errors.AsType[*migrate.LockError](err); !ok || lock.PID != 0 ||
		strings.Contains(err.Error(), "terminate") {
		t.Errorf("got %v, want a LockError that blames no backend", err)
	}
}

func TestALockTimeoutThatAllowsDeadlocksIsWarnedOf(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, twoTables)
	for timeout, want := range map[time.Duration]bool{999 * time.Millisecond: false, time.Second: true} {
		var warned bool
		db.doWith(migrate.Options{LockTimeout: timeout, Progress: func(p migrate.Progress) {
			warned = warned || strings.Contains(p.Warning, "deadlock_timeout (1s)")
		}}, prepare)
		if warned != want {
			t.Errorf("at %v, warned is %v", timeout, warned)
		}
	}
}
