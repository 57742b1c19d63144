package migrate_test

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/core"
	"github.com/snowkey-go/snowkey/lease"
	"github.com/snowkey-go/snowkey/migrate"
	"github.com/snowkey-go/snowkey/sqltype"
)

func (db *database) open(path string) *sql.DB {
	db.t.Helper()
	pool, err := sql.Open("pgx", withPath(db.dsn, path))
	check(db.t, err)
	db.t.Cleanup(func() { _ = pool.Close() })
	return pool
}

func (db *database) lease(opts ...lease.Option) *core.Generator {
	db.t.Helper()
	gen, err := lease.Open(db.t.Context(), db.open(newPath), opts...)
	check(db.t, err)
	db.t.Cleanup(func() { _ = gen.Close(context.Background()) })
	return gen
}

func parseLayout(t *testing.T, text string) core.Layout {
	t.Helper()
	layout, err := core.ParseLayout(text)
	check(t, err)
	return layout
}

func (c *client) decode(layout core.Layout, sql string) core.Parts {
	c.t.Helper()
	id, err := sqltype.Parse(c.text(sql))
	check(c.t, err)
	return layout.Decode(id)
}

func TestOldRowsKeepTheirTimes(t *testing.T) {
	t.Parallel()
	at := time.Date(2025, 3, 4, 5, 6, 7, 120e6, time.UTC)
	tables := map[string]string{
		"zoned":   `created_at timestamptz DEFAULT '2025-03-04 14:06:07.1209+09'`,
		"naive":   `"createdAt" timestamp(3) DEFAULT '2025-03-04 05:06:07.12'`,
		"seconds": fmt.Sprintf("inserted_at numeric DEFAULT %d.12", at.Unix()),
		"millis":  fmt.Sprint("created_timestamp bigint DEFAULT ", at.UnixMilli()),
		"micros":  fmt.Sprint("created_date bigint DEFAULT ", at.UnixMicro()),
		"nanos":   fmt.Sprint("created bigint DEFAULT ", at.UnixNano()),
		"flagged": `created_at date DEFAULT '2024-05-05', born timestamptz DEFAULT '2025-03-04 05:06:07.12Z'`,
	}
	for _, text := range []string{"default", "sonyflake", "epoch=1577808548000,time=41,datacenter=5,worker=5,seq=12"} {
		t.Run(text, func(t *testing.T) {
			t.Parallel()
			layout := parseLayout(t, text)
			db := newDatabase(t, fmt.Sprintf(`CREATE TABLE v7 (id uuid PRIMARY KEY);
				INSERT INTO v7 VALUES ('%012x70008000000000000000');
				CREATE TABLE odd (id uuid PRIMARY KEY DEFAULT gen_random_uuid(), created_at timestamptz, n serial);
				INSERT INTO odd (created_at) VALUES (NULL), ('-infinity'), ('0001-01-01Z'), ('1999-01-01Z'), ('2999-01-01Z'),
					('infinity')`, at.UnixMilli()))
			db.exec("ALTER ROLE CURRENT_USER SET TimeZone = 'Asia/Seoul'")
			for name, column := range tables {
				db.exec(fmt.Sprintf(`CREATE TABLE %[1]s (id uuid PRIMARY KEY DEFAULT gen_random_uuid(), %[2]s);
					INSERT INTO %[1]s DEFAULT VALUES`, name, column))
			}
			began := time.Now().Add(-time.Second)
			db.doWith(migrate.Options{Layout: layout, CreatedAt: names("born")}, run)
			for _, name := range []string{"v7", "zoned", "naive", "seconds", "millis", "micros", "nanos", "flagged"} {
				if got := db.decode(layout, "SELECT id FROM "+name); !got.Time.Equal(at) || got.Node != layout.MaxNode() {
					t.Errorf("%s: %+v, want the time %v", name, got, at)
				}
			}
			db.want("SELECT n FROM odd ORDER BY id", "1,2,3,4,5,6")
			for query, node := range map[string]int{
				"SELECT max(id) FROM odd":  layout.MaxNode(),
				"SELECT snowkey.next_id()": layout.MaxNode() - 1,
			} {
				if got := db.decode(layout, query); got.Time.Before(began) || got.Time.After(time.Now().Add(time.Second)) ||
					got.Node != node {
					t.Errorf("%s: %+v, want the present and node %d", query, got, node)
				}
			}
		})
	}
}

// With four slots a tick, the rows of a later migration must be fitted between the earlier ones.
func TestALaterMigrationStepsOverEarlierIDs(t *testing.T) {
	t.Parallel()
	var setup []string
	for i, name := range []string{"a", "b", "c"} {
		setup = append(setup, fmt.Sprintf(`CREATE TABLE %[1]s (id uuid PRIMARY KEY, created_at timestamptz);
			INSERT INTO %[1]s SELECT md5('%[1]s' || n)::uuid,
				timestamptz '2024-01-01Z' + (n * n * %d %% 301 - 20) * interval '1 ms' FROM generate_series(1, 300) n`, name, i+2))
	}
	db := newDatabase(t, setup...)
	was := db.remember()
	layout := parseLayout(t, "epoch=2024-01-01,time=41,node=10,seq=2")
	db.doWith(migrate.Options{Layout: layout, Tables: names("a")}, run)
	db.do(run) // with no decisions, a finished migration stays finished
	if got := db.bigints(); got != "a.id" {
		t.Fatalf("bigint columns: %s", got)
	}
	_ = db.fails(migrate.Options{Layout: parseLayout(t, "twitter"), Tables: names("b")}, start, "earlier attempt",
		"--layout "+layout.String())
	db.doWith(migrate.Options{Tables: names("b")}, start, rollback, run)
	db.doWith(migrate.Options{Tables: names("c")}, run)
	was.carriedOver()
	db.want(`SELECT count(DISTINCT id) FROM (TABLE a UNION ALL TABLE b UNION ALL TABLE c) t
		WHERE id >> 2 & 1023 = 1023`, "900")
	for _, name := range []string{"a", "b", "c"} {
		db.want("SELECT array_agg(id ORDER BY id) = array_agg(id ORDER BY created_at, legacy_uuid) "+
			"AND bool_and(timestamptz '2024-01-01Z' + (id >> 12) * interval '1 ms' >= created_at) FROM "+name, "t")
	}
}

func TestRowsWrittenDuringTheSeedingKeepTheirOrder(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, file(t, "shop.sql"))
	slow := connect(t, db.dsn)
	slow.exec("BEGIN; SAVEPOINT s; INSERT INTO users (name, created_at) VALUES ('in flight', '2025-01-01 01:20Z')")
	db.doWith(migrate.Options{Progress: func(p migrate.Progress) {
		switch p.Title {
		case "create the functions":
			slow.exec("COMMIT")
		case "add columns and triggers to public.users":
			db.exec("INSERT INTO users (name, created_at) VALUES ('between', '2025-01-01 01:30Z')")
		}
	}}, run)
	db.want("SELECT name FROM users ORDER BY id LIMIT 4", "u1,in flight,between,u2")
}

// The seeding takes another way when tables share a key, which must not change any ID.
func TestSharedKeysAndDanglingReferences(t *testing.T) {
	t.Parallel()
	const pairs = "SELECT uuid || ' ' || id FROM snowkey.map ORDER BY id"
	migrated := func(archive string) *database {
		db := newDatabase(t, file(t, "shop.sql"), `ALTER TABLE notes ADD created_at timestamptz DEFAULT '2024-06-01Z';
			INSERT INTO notes VALUES (md5('gone')::uuid, 'late', '2025-03-01Z'),
				(md5('gone')::uuid, 'early', '2025-01-01 01:30Z');
			CREATE TABLE archive (id uuid PRIMARY KEY, created_at timestamptz)`, archive)
		was := db.remember()
		db.do(run)
		was.carriedOver()
		db.want("SELECT uuid FROM snowkey.map ORDER BY id LIMIT 3",
			db.text("SELECT md5(unnest('{u1,gone,u2}'::text[]))::uuid"))
		return db
	}
	apart, shared := migrated(""), migrated("INSERT INTO archive SELECT id, created_at + interval '1 year' FROM orders")
	sameLines(t, "the map", shared.texts(pairs), apart.texts(pairs))
	shared.want("SELECT count(*) FROM archive JOIN orders USING (id, legacy_uuid)", "60")
}

func TestSeedingReadsTheKeysTwiceWhateverTheStatistics(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, `CREATE TABLE users (id uuid PRIMARY KEY);
		CREATE TABLE orders (id uuid PRIMARY KEY, approved_by uuid) WITH (autovacuum_enabled = off);
		INSERT INTO users SELECT md5('u' || n)::uuid FROM generate_series(1, 5000) n;
		INSERT INTO orders SELECT md5('o' || n)::uuid FROM generate_series(1, 5000) n;
		ANALYZE users, orders; UPDATE orders SET approved_by = md5('u' || (hashtext(id::text) & 4095 | 1))::uuid
			WHERE id < '1fffffff-0000-0000-0000-000000000000'`)
	_, seed, _ := strings.Cut(db.plan(migrate.Options{Refs: names("orders.approved_by")}).SQL(), "give the old rows IDs\n")
	seed, _, _ = strings.Cut(seed, "ALTER TABLE")
	connect(t, db.dsn).want("CREATE SCHEMA snowkey; SET max_parallel_workers_per_gather = 0; "+seed+
		"SELECT seq_scan + idx_scan FROM pg_stat_xact_user_tables WHERE relname = 'users'", "2")
}

func TestLayoutMustBeTheLeasedOne(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, twoTables)
	twitter := parseLayout(t, "twitter")
	db.lease(lease.WithGenerator(core.WithLayout(twitter)))
	_ = db.fails(none, start, "no lease namespace", "--layout "+twitter.String())
	db.doWith(migrate.Options{Layout: twitter}, run)

	db = newDatabase(t, twoTables)
	db.do(start)
	db.lease(lease.WithLayout(twitter))
	_ = db.fails(none, cutover, "no lease namespace", "rollback --purge")
}

func TestNextIDNeverRepeats(t *testing.T) {
	t.Parallel()
	// Few slots a tick make the callers overtake the clock's jumps, which is where a repeat would come from.
	for _, text := range []string{"default", "epoch=2024-01-01,tick=20ms,time=41,node=10,seq=11"} {
		db := newDatabase(t, twoTables)
		db.doWith(migrate.Options{Layout: parseLayout(t, text)}, start)
		_, dsn := db.newRole()
		ids := make([][]int64, 8)
		var running sync.WaitGroup
		for i := range ids {
			c := connect(t, dsn)
			running.Go(func() {
				rows, _ := c.conn.Query(t.Context(), "SELECT snowkey.next_id() FROM generate_series(1, 10000)")
				var err error
				if ids[i], err = pgx.CollectRows(rows, pgx.RowTo[int64]); err != nil || !slices.IsSorted(ids[i]) {
					t.Errorf("sorted: %v; error: %v", slices.IsSorted(ids[i]), err)
				}
			})
		}
		running.Wait()
		all := slices.Concat(ids...)
		if slices.Sort(all); len(slices.Compact(all)) != 80000 {
			t.Errorf("%s: repeated IDs", text)
		}
		// A caller that died while moving the sequence, or that stays in its transaction, stops nobody.
		db.exec("SELECT setval('snowkey.slots_version', 1000001); BEGIN; SELECT snowkey.next_id()")
		db.admin.want("SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' "+
			"AND pid = "+fmt.Sprint(db.conn.PgConn().PID()), "0")
		db.admin.want("SELECT last_value FROM snowkey.slots_version", "1000002")
	}
}
