package migrate_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/snowkey-go/snowkey/internal/testdb"
	"github.com/snowkey-go/snowkey/migrate"
)

// addTables makes tables in a tree, each with a key, a foreign key and a row. The test commits often,
// since it has no more lock slots than the migration.
func (db *database) addTables(count int) {
	db.exec(fmt.Sprintf(`DO $$ BEGIN FOR i IN 1..%d LOOP
		EXECUTE format('CREATE TABLE t%%1$s (id uuid PRIMARY KEY, parent_id uuid REFERENCES t%%2$s);
			CREATE INDEX ON t%%1$s (parent_id);
			INSERT INTO t%%1$s VALUES (md5(''%%1$s'')::uuid, md5(''%%2$s'')::uuid)', i, greatest(1, i / 2));
		COMMIT;
	END LOOP; END $$`, count))
}

// skipIfShort leaves the longest tests out of the run on a second PostgreSQL release.
func skipIfShort(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("it takes a minute or more, and runs without -short")
	}
}

func TestAThousandTablesOnASmallServer(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	db := openDatabase(t, testdb.StartPostgres(t, "max_connections=25").DSN())
	db.addTables(1000)
	db.do(start, cutover)
	db.want("SELECT count(*) FROM pg_constraint WHERE contype = 'f' AND convalidated", "1000")
	db.want("SELECT count(*) FROM pg_attribute JOIN pg_class c ON c.oid = attrelid "+
		"WHERE relkind = 'r' AND relname ~ '^t' AND attname IN ('id', 'parent_id') AND atttypid = 'int8'::regtype", "2000")
	db.want("SELECT p.legacy_uuid = md5('500')::uuid FROM t1000 c JOIN t500 p ON p.id = c.parent_id", "t")
}

func TestAStepThatCannotFitBlocksThePlan(t *testing.T) {
	t.Parallel()
	db := openDatabase(t, testdb.StartPostgres(t, "max_connections=10", "max_locks_per_transaction=10").DSN())
	db.addTables(50)
	_ = db.fails(migrate.Options{SingleTransaction: true}, run, `"swap the columns" needs at least`,
		"max_locks_per_transaction")
	if plan := db.plan(none); len(plan.Blockers) > 0 || strings.Contains(plan.SQL(), "swap the columns") {
		t.Errorf("the plan has the single transaction, or the blockers %v", plan.Blockers)
	}
}

// Docker gives a container 64 MB of shared memory, which a parallel hash fills at the migration's work_mem.
func TestNoStatementHashesInSharedMemory(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, `CREATE TABLE a (id uuid PRIMARY KEY);
		INSERT INTO a SELECT gen_random_uuid() FROM generate_series(1, 3000);
		CREATE TABLE b AS SELECT id AS a FROM a; ALTER TABLE b ADD FOREIGN KEY (a) REFERENCES a;
		CREATE TABLE plans (line text);
		CREATE FUNCTION explain() RETURNS event_trigger LANGUAGE plpgsql AS $$ DECLARE line text; BEGIN
			FOR line IN EXPLAIN SELECT count(*) FROM public.a x JOIN public.a y ON x::text = y::text LOOP
				INSERT INTO public.plans VALUES (line);
			END LOOP; END $$`)
	db.admin.exec(`CREATE EVENT TRIGGER explain ON ddl_command_end WHEN TAG IN ('CREATE TABLE AS')
		EXECUTE FUNCTION explain()`)
	db.dsn += "&parallel_setup_cost=0&parallel_tuple_cost=0&min_parallel_table_scan_size=0&enable_mergejoin=off"
	db.doWith(migrate.Options{AcceptFunctions: names("explain")}, start)
	db.want("SELECT bool_or(line ~ 'Parallel Seq Scan') AND NOT bool_or(line ~ 'Parallel Hash') FROM plans", "t")
}

func TestTheBackfillWaitsForAReplica(t *testing.T) {
	t.Parallel()
	pair := testdb.StartPostgresPair(t)
	db := openDatabase(t, pair.Primary.DSN(),
		`CREATE TABLE wide (id uuid PRIMARY KEY DEFAULT gen_random_uuid(), pad char(1000) DEFAULT '');
		INSERT INTO wide SELECT FROM generate_series(1, 1000)`)
	standby := connect(t, pair.Standby.DSN())
	opts := migrate.Options{MaxReplicaLag: 10 * time.Millisecond, LockWait: 2 * time.Second, RowsPerSecond: 4000}
	_ = db.fails(opts, start, "grant pg_read_all_stats")
	db.admin.exec("GRANT pg_read_all_stats TO " + db.text("SELECT current_user"))
	db.await("SELECT count(replay_lsn) = 1 FROM pg_stat_replication")

	standby.exec("SELECT pg_wal_replay_pause()")
	contains(t, fmt.Sprint(start(db.migrator(opts), t.Context())), "fill public.wide", "replica", "too far behind")
	db.want("SELECT count(id_snowkey_new1) < 500 FROM wide", "t")

	opts.LockWait = 0
	waited := false
	opts.Progress = func(p migrate.Progress) {
		if strings.HasPrefix(p.Waiting, "replica") && !waited {
			waited = true
			standby.exec("SELECT pg_wal_replay_resume()")
		}
	}
	db.doWith(opts, start)
	if !waited {
		t.Error("the backfill did not say that it waited")
	}
}
