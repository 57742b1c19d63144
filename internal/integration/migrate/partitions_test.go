package migrate_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/snowkey-go/snowkey/migrate"
)

// noScanUnderLock makes a statement fail if it reads a table's rows while that is closed to writers.
const noScanUnderLock = `CREATE FUNCTION pg_catalog.watch_scans() RETURNS event_trigger LANGUAGE plpgsql AS $$
	DECLARE
		tables oid[] := '%s';
		rows_read text := (SELECT sum(pg_stat_get_xact_tuples_returned(t)) FROM unnest(tables) t);
	BEGIN
		IF TG_EVENT = 'ddl_command_end' AND rows_read::int > current_setting('test.rows_read')::int THEN
			ASSERT NOT EXISTS (SELECT FROM pg_locks WHERE pid = pg_backend_pid() AND relation = ANY (tables)
				AND mode IN ('ShareLock', 'ShareRowExclusiveLock', 'AccessExclusiveLock')), 'a scan under lock';
		END IF;
		PERFORM set_config('test.rows_read', rows_read, false);
	END $$;
	CREATE EVENT TRIGGER a ON ddl_command_start EXECUTE FUNCTION watch_scans();
	CREATE EVENT TRIGGER b ON ddl_command_end EXECUTE FUNCTION watch_scans()`

func TestPartitionsGoThereAndBackWithNoScanUnderLock(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, file(t, "partitions.sql"))
	tables := db.text("SELECT array_agg(relid) FROM pg_stat_user_tables")
	db.admin.exec(fmt.Sprintf(noScanUnderLock, tables))
	db.refuses("CREATE INDEX ON logs (note)", "P0004")
	was := db.remember()
	db.doWith(db.inPieces(none), start, cutover, rollback)
	was.restored()

	db.do(start)
	old, next := db.app(oldPath), db.app(newPath)
	const upsertAndMove = `INSERT INTO orders (id, month, shop_id, name)
			SELECT id, month, shop_id, 'twice' FROM orders WHERE name = 'o1'
			ON CONFLICT (id, month) DO UPDATE SET name = excluded.name;
		UPDATE orders SET month = 1 WHERE name = 'twice';
		SELECT count(*) FROM orders o JOIN items i ON (order_id, i.month) = (id, 1) WHERE name = 'twice'`
	for _, s := range []step{verify, cutover} {
		db.do(s)
		for _, app := range []*client{old, next} {
			app.want("BEGIN; "+upsertAndMove, "1")
			app.refuses("INSERT INTO items SELECT id, 9 FROM orders", "23503")
			app.exec("ROLLBACK")
		}
	}
	db.do(finalize)
	was.carriedOver()
	db.want("CREATE TABLE orders_4 PARTITION OF orders FOR VALUES IN (4); "+leftovers, "")
}

// leftovers finds the names that only a migration under way should have.
const leftovers = `SELECT name FROM (
		SELECT relname FROM pg_class UNION ALL SELECT conname FROM pg_constraint UNION ALL
		SELECT attname FROM pg_attribute JOIN pg_class c ON c.oid = attrelid WHERE relkind IN ('r', 'p')
	) names (name) WHERE name ~ '_snowkey_'`

const visits = `CREATE TABLE shops (id uuid PRIMARY KEY DEFAULT gen_random_uuid(), name text);
	INSERT INTO shops (name) VALUES ('a'), ('b');
	CREATE TABLE visits (
		id uuid DEFAULT gen_random_uuid(), day int, shop_id uuid NOT NULL REFERENCES shops, shop text,
		PRIMARY KEY (id, day), CHECK (id <> shop_id)
	) PARTITION BY LIST (day);
	CREATE INDEX ON visits (shop_id);
	CREATE TABLE visits_0 PARTITION OF visits FOR VALUES IN (0);
	INSERT INTO visits (day, shop_id, shop) SELECT 0, id, name FROM shops`

// rotation is an application's partition code. Each turn adds a partition and detaches the last one.
type rotation struct {
	db  *database
	day int
	// kept lists the detached tables that it has not dropped.
	kept []string
}

func (r *rotation) turn() {
	r.day++
	r.db.exec(fmt.Sprintf([]string{
		"CREATE TABLE visits_%d PARTITION OF visits FOR VALUES IN (%[1]d)",
		"CREATE TABLE visits_%d (LIKE visits INCLUDING ALL); " +
			"ALTER TABLE visits ATTACH PARTITION visits_%[1]d FOR VALUES IN (%[1]d)",
		"CREATE TABLE visits_%d (LIKE visits INCLUDING CONSTRAINTS); " +
			"ALTER TABLE visits ATTACH PARTITION visits_%[1]d FOR VALUES IN (%[1]d); " +
			"CREATE UNIQUE INDEX ON visits_%[1]d (shop_id, shop)",
	}[r.day%3], r.day))
	// Halfway through a swap, the views alone agree on a shape.
	from := r.db.text(`SELECT CASE WHEN count(*) = 2 THEN 'public_uuid' ELSE 'public' END
		FROM pg_views WHERE schemaname = 'public_uuid'`)
	r.db.exec(fmt.Sprintf("INSERT INTO %s.visits (day, shop_id, shop) SELECT %d, id, name FROM %[1]s.shops", from, r.day))
	last := fmt.Sprint("visits_", r.day-1)
	r.db.exec("ALTER TABLE visits DETACH PARTITION " + last)
	if r.day%4 == 1 {
		r.kept = append(r.kept, last)
	} else {
		r.db.exec("DROP TABLE " + last)
	}
}

// check expects each table to have its rows, its keys in the given type, and its foreign key.
func (r *rotation) check(keyType string) {
	r.db.t.Helper()
	r.db.want(leftovers, "")
	for _, table := range append([]string{"visits"}, r.kept...) {
		r.db.want("SELECT pg_typeof(v.id) FROM "+table+" v JOIN shops s ON s.id = shop_id AND name = shop",
			keyType+","+keyType)
		r.db.want("SELECT contype::text FROM pg_constraint WHERE conrelid = '"+table+"'::regclass "+
			"AND convalidated AND contype IN ('c', 'f', 'p') ORDER BY 1", "c,f,p")
	}
}

func TestPartitionsComeAndGoAtEveryStep(t *testing.T) {
	t.Parallel()
	r := &rotation{db: newDatabase(t, visits)}
	opts := migrate.Options{Progress: func(p migrate.Progress) {
		if p.Done == 0 && p.Fraction == 0 && p.Waiting == "" {
			r.turn()
		}
	}}
	r.db.do(prepare)
	r.db.doWith(r.db.inPieces(opts), start, cutover, rollback)
	r.check("uuid")
	r.db.exec("DROP TABLE " + strings.Join(r.kept, ", "))
	r.kept = nil
	r.db.do(prepare)
	r.db.doWith(opts, start, cutover, finalize)
	r.check("bigint")
	// A table that was detached with UUIDs fits its table again.
	day := strings.TrimPrefix(r.kept[0], "visits_")
	r.db.exec("ALTER TABLE visits ATTACH PARTITION " + r.kept[0] + " FOR VALUES IN (" + day + ")")
}

const shopLog = `CREATE TABLE shops (id uuid PRIMARY KEY DEFAULT gen_random_uuid(), name text);
	INSERT INTO shops (name) VALUES ('a'), ('b');
	CREATE TABLE log (day int, shop_id uuid REFERENCES shops, other_id text, shop text) PARTITION BY LIST (day);
	CREATE TABLE log_0 PARTITION OF log FOR VALUES IN (0);
	INSERT INTO log SELECT 0, id, id, name FROM shops`

func TestPartitionCodeOnAnApplicationsPath(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, shopLog, `CREATE FUNCTION add_day(day int) RETURNS void LANGUAGE plpgsql AS $$ BEGIN
			EXECUTE format('CREATE TABLE %I PARTITION OF log FOR VALUES IN (%s)', 'log_' || day, day);
		END $$;
		CREATE FUNCTION add_day_to(parent text, day int) RETURNS void LANGUAGE plpgsql AS $$ BEGIN
			EXECUTE format('CREATE TABLE %s_%s (LIKE %1$s INCLUDING INDEXES)', parent, day);
			EXECUTE format('ALTER TABLE %s ATTACH PARTITION %1$s_%s FOR VALUES IN (%2$s)', parent, day);
		END $$`)
	contains(t, fmt.Sprint(db.plan(none).Warnings), "lists the partitions of public.log", "Write the schema")
	db.do(prepare)
	old, next := db.app(oldPath), db.app(newPath)
	old.exec("SELECT add_day(1), add_day_to('log', 2)")
	db.do(start, cutover)
	next.exec("SELECT add_day(3), add_day_to('log', 4)")
	old.refuses("CREATE TABLE log_5 PARTITION OF log FOR VALUES IN (5)", "42809")
	old.exec("CREATE TABLE log_5 PARTITION OF public.log FOR VALUES IN (5)")
	old.exec("INSERT INTO log SELECT day, id, id, name FROM shops, generate_series(1, 5) day")
	db.do(finalize)
	db.want("SELECT DISTINCT log.tableoid::regclass::text FROM log JOIN shops ON id = shop_id ORDER BY 1",
		"log_0,log_1,log_2,log_3,log_4,log_5")
	db.want("SELECT count(*) FROM pg_namespace WHERE nspname ~ '^public_'", "0")
}

func TestAPartitionThatWasLoadedBeforeItWasAttached(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, shopLog)
	const load = `CREATE TABLE log_%d (LIKE log);
		INSERT INTO log_%[1]d (day, shop_id, other_id, shop) SELECT %[1]d, id, %s, name FROM shops;
		ALTER TABLE log ATTACH PARTITION log_%[1]d FOR VALUES IN (%[1]d)`
	db.do(start)
	db.exec(fmt.Sprintf(load, 1, "upper(id::text)"))
	db.do(cutover)
	db.exec(fmt.Sprintf(load, 2, "id"))
	db.do(rollback)
	db.want("SELECT day FROM log JOIN shops ON id = shop_id AND name = shop "+
		"AND other_id = CASE day WHEN 1 THEN upper(id::text) ELSE id::text END ORDER BY 1", "0,0,1,1,2,2")
}

func TestACutoverThatGaveUpLeavesNothingInTheWay(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, shopLog)
	was := db.remember()
	opts := migrate.Options{CutoverSQL: "SELECT 1 / (2 - count(*)) FROM log", RollbackSQL: "SELECT 1"}
	db.do(start)
	contains(t, fmt.Sprint(cutover(db.migrator(opts), t.Context())), "division by zero")
	db.exec("CREATE VIEW one_day AS SELECT shop_id FROM log_0")
	_ = db.fails(none, cutover, "view public.one_day", "single partition")
	db.exec("DROP VIEW one_day")
	db.do(rollback)
	was.restored()
}

func TestIndexBuildsGiveWayToPartitionCode(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, visits, "CREATE TABLE visits_1 PARTITION OF visits FOR VALUES IN (1)")
	reader := db.app("public")
	for _, c := range []struct{ step, before, statement string }{
		{"index public.shops", "ALTER TABLE visits DETACH PARTITION visits_1", "DROP TABLE visits_1"},
		{"finish the partitions", "", "DROP TABLE visits_0"},
	} {
		db.killAt(start, func(title string) bool { return strings.Contains(title, c.step) })
		db.exec(c.before)
		// The build waits for this snapshot, and so keeps its lock.
		reader.exec("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1")
		ctx, cancel := context.WithCancel(t.Context())
		ended := make(chan error)
		go func() { ended <- start(db.migrator(migrate.Options{LockWait: time.Hour}), ctx) }()
		db.await("SELECT count(*) > 0 FROM pg_stat_progress_create_index " +
			"WHERE datname = current_database() AND phase = 'waiting for old snapshots'")
		db.exec("SET lock_timeout = '30s'; " + c.statement)
		cancel()
		if err := <-ended; !errors.Is(err, context.Canceled) {
			t.Errorf("start ended with %v, and did not begin the build again", err)
		}
		db.kill()
		reader.exec("COMMIT")
	}
	db.do(start)
}
