package migrate_test

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/snowkey-go/snowkey/bridge"
	"github.com/snowkey-go/snowkey/migrate"
	"github.com/snowkey-go/snowkey/sqltype"
)

func retiring(opts migrate.RetireOptions) step {
	return func(m *migrate.Migrator, ctx context.Context) error { return m.Retire(ctx, opts) }
}

var (
	retire           = retiring(migrate.RetireOptions{})
	forget           = retiring(migrate.RetireOptions{Forget: true})
	rewrite          = retiring(migrate.RetireOptions{Rewrite: true})
	forgetAndRewrite = retiring(migrate.RetireOptions{Forget: true, Rewrite: true})
)

const (
	legacyTables = `SELECT relname FROM pg_attribute JOIN pg_class ON oid = attrelid
		WHERE attname = 'legacy_uuid' AND relkind IN ('r', 'p') ORDER BY 1`
	allPairs = "SELECT uuid || ' ' || id FROM snowkey.map"
)

// rowsLessLegacy returns the rows of every table, without legacy_uuid.
func (db *database) rowsLessLegacy() (rows []string) {
	for _, table := range db.texts(`SELECT oid::regclass FROM pg_class WHERE relkind = 'r' AND relnamespace NOT IN (
		'snowkey'::regnamespace, 'pg_catalog'::regnamespace, 'information_schema'::regnamespace)`) {
		rows = append(rows, db.texts("SELECT tableoid::regclass::text || (to_jsonb(t) - 'legacy_uuid') FROM "+table+" t")...)
	}
	return rows
}

var columnPlace = regexp.MustCompile(`^(type .*?) \d+ `)

// unnumbered returns the schema without the places of its columns, which move up when one is dropped.
func (db *database) unnumbered() (schema []string) {
	for _, line := range db.schema() {
		schema = append(schema, columnPlace.ReplaceAllString(line, "$1 "))
	}
	return schema
}

// schemaLessLegacy returns the schema that a retire must leave.
func (db *database) schemaLessLegacy() []string {
	return slices.DeleteFunc(db.unnumbered(), func(line string) bool { return strings.Contains(line, "legacy_uuid") })
}

// heard collects a command's reports.
func heard(reports *[]migrate.Progress) migrate.Options {
	return migrate.Options{Progress: func(p migrate.Progress) { *reports = append(*reports, p) }}
}

func warningsIn(reports []migrate.Progress) (text string) {
	for _, p := range reports {
		text += p.Warning + "\n"
	}
	return text
}

func TestRetireTakesOnlyTheLegacyColumns(t *testing.T) {
	t.Parallel()
	for name, schema := range map[string]string{
		"awkward": file(t, "awkward.sql"),
		"events":  file(t, "events.sql"),
		"text and partitioned keys": `CREATE TABLE a (id text PRIMARY KEY);
			INSERT INTO a VALUES (upper(gen_random_uuid()::text)), (gen_random_uuid()::text);
			CREATE TABLE b (id uuid, month int, note text, PRIMARY KEY (id, month)) PARTITION BY LIST (month);
			CREATE INDEX ON b (note);
			CREATE TABLE b1 PARTITION OF b FOR VALUES IN (1); CREATE TABLE b2 PARTITION OF b DEFAULT;
			INSERT INTO b SELECT gen_random_uuid(), n FROM generate_series(1, 3) n`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			db := newDatabase(t, schema)
			db.do(run)
			rows, schema, pairs := db.rowsLessLegacy(), db.schemaLessLegacy(), db.texts(allPairs)
			for _, s := range []step{retire, rewrite} {
				db.do(s)
				db.want(legacyTables, "")
				sameLines(t, "the rows", db.rowsLessLegacy(), rows)
				sameLines(t, "the schema", db.unnumbered(), schema)
				sameLines(t, "the map", db.texts(allPairs), pairs)
			}
		})
	}
}

func TestRetireIsOnlineAndKeepsOldLinks(t *testing.T) {
	db := newDatabase(t, file(t, "shop.sql"),
		"INSERT INTO orders (user_id, name) SELECT md5('u1')::uuid, 'bulk' || n FROM generate_series(1, 5000) n")
	link := db.text("SELECT id FROM users WHERE name = 'u3'")
	db.do(run)
	const indexBytes = "SELECT pg_relation_size('orders_name_key')"
	swollen := db.text(indexBytes)
	b, err := bridge.Open(t.Context(), db.open("public"))
	check(t, err)

	want, l := db.orderOwners(), &ledger{owners: map[string]string{}}
	// A prepared SELECT * fails once when any column is dropped, so this application prepares nothing.
	w := startWriter(connect(t, withPath(db.dsn, "public")+"&default_query_exec_mode=exec"), "new", l, newIDs(t))
	w.works()
	var reports []migrate.Progress
	opts := heard(&reports)
	opts.LockTimeout = 250 * time.Millisecond
	db.doWith(opts, retire)
	w.works()
	w.stop()

	sameLines(t, "the orders with their users", db.orderOwners(), append(want, l.lines()...))
	contains(t, warningsIn(reports), "Legacy and ByKey")
	db.want(indexBytes+" < "+swollen, "t")
	key, err := sqltype.ParseKey(link)
	check(t, err)
	id, err := b.Resolve(t.Context(), key)
	check(t, err)
	db.want(fmt.Sprint("SELECT name FROM users WHERE id = ", int64(id)), "u3")
	contains(t, db.status().Next, "retired")
}

func TestRetireRefusesToLoseAnything(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, file(t, "shop.sql"))
	_ = db.fails(migrate.Options{}, retire, "not_started")
	db.do(start, cutover)
	_ = db.fails(migrate.Options{}, forget, "cut_over")
	db.do(finalize)

	for _, c := range []struct{ make, says, undo string }{
		{"CREATE VIEW v AS TABLE users", "view public.v", "DROP VIEW v"},
		{"CREATE UNIQUE INDEX i ON users (name, legacy_uuid)", "index public.i", "DROP INDEX i"},
		{"ALTER TABLE users ADD CONSTRAINT c CHECK (legacy_uuid IS NOT NULL OR name <> '')", "constraint c",
			"ALTER TABLE users DROP CONSTRAINT c"},
		{"CREATE TABLE r (u uuid REFERENCES users (legacy_uuid))", "constraint r_u_fkey", "DROP TABLE r"},
	} {
		db.exec(c.make)
		if err := db.fails(migrate.Options{}, forget, c.says); !errors.Is(err, migrate.ErrSchemaChanged) {
			t.Errorf("%s: got %v", c.make, err)
		}
		db.exec(c.undo)
	}
	_ = db.fails(migrate.Options{Tables: names("ordres")}, forget, "no such table")
	_ = db.fails(migrate.Options{Skip: names("tallies")}, forget, "public.tallies has no migrated key")

	db.exec("INSERT INTO users (name, legacy_uuid) VALUES ('imported', gen_random_uuid())")
	db.exec("UPDATE users SET id = 5 WHERE name = 'u1'")
	db.exec("UPDATE orders SET legacy_uuid = gen_random_uuid() WHERE name = 'o1'")
	db.exec("CREATE FUNCTION f() RETURNS uuid LANGUAGE sql AS 'SELECT legacy_uuid FROM users'")
	err := db.fails(migrate.Options{}, forget, "public.users.legacy_uuid has 2 UUIDs")
	// Whoever passes --force for one of these must have seen the others.
	contains(t, err.Error(), "public.orders.legacy_uuid has 1 UUIDs", "function public.f() names legacy_uuid")
	if _, ok := errors.AsType[*migrate.VerifyError](err); !ok {
		t.Errorf("got %T", err)
	}
	db.want("SELECT count(*) FROM snowkey.map", "80")

	db.exec("CREATE TABLE own_record (LIKE users INCLUDING ALL); INSERT INTO own_record TABLE users")
	var reports []migrate.Progress
	opts := heard(&reports)
	opts.Force = true
	db.doWith(opts, forget)
	db.want(legacyTables, "own_record")
	contains(t, warningsIn(reports), "public.own_record.legacy_uuid stays")
}

func TestRetireRefusesToBreakACopyByPosition(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, sameTimes("a")...)
	db.do(run)
	db.exec(`CREATE TABLE a_history (LIKE a);
		CREATE FUNCTION archive() RETURNS void LANGUAGE sql AS 'INSERT INTO a_history SELECT * FROM a';
		CREATE FUNCTION log() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
			EXECUTE format('INSERT INTO %I SELECT ($1).*', TG_TABLE_NAME || '_history') USING NEW; RETURN NULL; END $$;
		CREATE TRIGGER log AFTER INSERT ON a FOR EACH ROW EXECUTE FUNCTION log()`)
	err := db.fails(migrate.Options{}, retire, "function public.log() may copy whole rows")
	contains(t, err.Error(), "function public.archive() may copy whole rows")

	db.exec(`DROP FUNCTION archive; CREATE OR REPLACE FUNCTION log() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
		INSERT INTO a_history (id, n) SELECT NEW.id, count(*) FROM a; RETURN NULL; END $$`)
	db.do(retire)
	db.exec("INSERT INTO a DEFAULT VALUES")
	db.want("SELECT n FROM a_history", "11")
}

func TestForgettingSomeTables(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, file(t, "shop.sql"), `CREATE TABLE receipts (id uuid PRIMARY KEY REFERENCES orders);
		INSERT INTO receipts SELECT id FROM orders WHERE name IN ('o1', 'o2')`)
	db.do(run)
	const mapped = `SELECT count(*) FILTER (WHERE id IN (SELECT id FROM users)) || ' users, ' ||
		count(*) FILTER (WHERE id IN (SELECT id FROM orders)) || ' orders' FROM snowkey.map`
	db.doWith(migrate.Options{Tables: names("Orders")}, forget)
	db.want(mapped, "20 users, 2 orders") // Clients may have seen the receipts, which share those keys.
	db.doWith(migrate.Options{Skip: names("users")}, forget)
	db.want(mapped, "20 users, 0 orders")
	db.do(rewrite)
	db.want("SELECT max((ctid::text::point)[1]) FROM snowkey.map", "20")
	db.do(forget)
	db.want("SELECT count(*) FROM snowkey.map", "0")
}

func TestPlanWarnsOfAReferenceToForgottenRows(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, append(sameTimes("a"), "CREATE TABLE audit AS SELECT id AS a_id FROM a")...)
	db.doWith(migrate.Options{Keep: names("audit.a_id")}, run)
	db.do(forget)
	plan := db.plan(migrate.Options{Refs: names("audit.a_id")})
	contains(t, fmt.Sprint(plan.Warnings), "audit.a_id", "not that of its row")
}

func TestStatusLeadsToRetireAfterSomeTables(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, sameTimes("a", "b")...)
	db.doWith(migrate.Options{Skip: names("b")}, run)
	contains(t, db.status().Next, "snowkey migrate retire", "--tables")
	db.do(retire)
	contains(t, db.status().Next, "migrated and retired", "--tables")
}

// sameTimes makes tables whose rows all ask for the same IDs.
func sameTimes(tables ...string) (setup []string) {
	for _, name := range tables {
		setup = append(setup, fmt.Sprintf(`CREATE TABLE %[1]s (
				id uuid PRIMARY KEY DEFAULT gen_random_uuid(), n int, created_at timestamptz);
			INSERT INTO %[1]s SELECT md5('%[1]s' || n)::uuid, n, timestamptz '2025-01-01Z' + n * interval '1 hour'
			FROM generate_series(1, 10) n`, name))
	}
	return setup
}

func TestNoForgottenIDIsGivenOutAgain(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, sameTimes("a", "b", "c", "d")...)
	db.doWith(migrate.Options{Tables: names("a")}, run)
	db.doWith(migrate.Options{Tables: names("b")}, run)
	db.doWith(migrate.Options{Tables: names("c")}, start, rollback)
	db.exec("CREATE TABLE given AS SELECT id FROM snowkey.map; DELETE FROM b WHERE n > 5")

	db.do(forget)
	db.want(legacyTables, "")
	contains(t, fmt.Sprint(db.plan(migrate.Options{Tables: names("d")}).Warnings), "has forgotten")
	db.doWith(migrate.Options{Tables: names("d")}, run, forget)
	db.doWith(migrate.Options{Tables: names("c")}, run)
	db.exec("INSERT INTO a DEFAULT VALUES")
	leased, err := db.lease().Next(t.Context())
	check(t, err)
	db.exec("INSERT INTO given SELECT id FROM a WHERE n IS NULL UNION ALL VALUES ($1::bigint)", int64(leased))
	db.exec("INSERT INTO given SELECT id FROM c UNION ALL SELECT id FROM d")
	db.want("SELECT count(DISTINCT id) FROM given", "52")
	db.want("SELECT array_agg(n ORDER BY id) FROM c", "{1,2,3,4,5,6,7,8,9,10}")
}

func TestRetireIsKilledAtEachStepAndResumed(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, file(t, "shop.sql"))
	db.do(run)
	rows, schema := db.rowsLessLegacy(), db.schemaLessLegacy()
	kills := 0
	for _, s := range []step{retire, forgetAndRewrite} {
		for stop := unseenTitle(); db.killAt(s, stop); {
			kills++
		}
	}
	if kills < 9 {
		t.Errorf("only %d kills", kills)
	}
	sameLines(t, "the rows", db.rowsLessLegacy(), rows)
	sameLines(t, "the schema", db.unnumbered(), schema)

	var reports []migrate.Progress
	db.doWith(heard(&reports), retire, rewrite)
	if len(reports) > 0 {
		t.Errorf("work was repeated: %v", reports)
	}
}

// unseenTitle accepts each title once, whatever its number.
func unseenTitle() func(string) bool {
	isNew := unseen()
	return func(report string) bool {
		_, title, _ := strings.Cut(report, " ")
		return isNew(title)
	}
}

func TestRetireClearsUpAfterAHalfRebuiltIndex(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, file(t, "shop.sql"))
	db.do(run)
	schema := db.schemaLessLegacy()
	reader := db.app("public")
	reader.exec("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1")
	err := retire(db.migrator(migrate.Options{LockWait: time.Second}), t.Context())
	if _, ok := errors.AsType[*migrate.LockError](err); !ok {
		t.Fatalf("got %v", err)
	}
	db.want("SELECT count(*) FROM pg_index WHERE NOT indisvalid", "1")
	reader.exec("COMMIT")
	db.do(retire)
	sameLines(t, "the schema", db.unnumbered(), schema)
}

func TestRetireLeavesADeferredConstraintDeferred(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, append(sameTimes("a"), "ALTER TABLE a ADD UNIQUE (n) DEFERRABLE INITIALLY DEFERRED")...)
	db.do(run)
	// This would hold a rebuild at the point where writers keep up both indexes.
	db.app("public").exec("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1")
	err := retire(db.migrator(migrate.Options{LockWait: time.Second}), t.Context())
	db.exec("UPDATE a SET n = 11 - n")
	check(t, err)
}

func TestRewriteSaysHowLongItLocksAndGivesUpOnABusyTable(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, sameTimes("a", "b")...)
	db.do(run, retire)
	reader := db.app("public")
	reader.exec("BEGIN; TABLE b")
	var reports []migrate.Progress
	opts := heard(&reports)
	opts.LockWait = time.Second
	if _, ok := errors.AsType[*migrate.LockError](db.fails(opts, rewrite, "rewrite public.b")); !ok {
		t.Error("not a LockError")
	}
	reader.exec("COMMIT")
	db.doWith(opts, rewrite)
	var locked []string
	for _, p := range reports {
		if p.Locked > 0 {
			locked = append(locked, p.Title)
		}
	}
	sameLines(t, "the locks", locked, []string{"rewrite public.a", "rewrite public.b"})
}
