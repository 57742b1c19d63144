package migrate_test

import (
	"testing"

	"github.com/snowkey-go/snowkey/migrate"
)

func TestSchemaChangesAreNeverLost(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, file(t, "shop.sql"))
	changes := []struct{ make, undo, says string }{
		{"CREATE INDEX extra ON orders (user_id, name)", "DROP INDEX extra", "extra"},
		{
			"CREATE TABLE extra AS SELECT id FROM users; ALTER TABLE extra ADD FOREIGN KEY (id) REFERENCES users",
			"DROP TABLE extra",
			"extra_id_fkey",
		},
		{"CREATE VIEW extra AS SELECT name FROM order_counts", "DROP VIEW extra", "public.extra"},
		{
			"ALTER TABLE tallies ADD CONSTRAINT extra CHECK (user_id IS NOT NULL)",
			"ALTER TABLE tallies DROP CONSTRAINT extra",
			"extra",
		},
		{
			"ALTER TABLE notes ALTER subject SET NOT NULL",
			"ALTER TABLE notes ALTER subject DROP NOT NULL",
			"public.notes.subject",
		},
		{"ALTER TABLE users DISABLE TRIGGER touch", "ALTER TABLE users ENABLE TRIGGER touch", "touch"},
	}
	for _, s := range [][2]step{{start, cutover}, {cutover, rollback}} {
		db.do(s[0])
		for _, c := range changes {
			db.exec(c.make)
			is(t, db.fails(none, s[1], c.says), migrate.ErrSchemaChanged)
			db.exec(c.undo)
		}
	}
	db.exec("CREATE INDEX extra ON orders (user_id_snowkey_old2)")
	is(t, db.fails(none, finalize, "index extra"), migrate.ErrSchemaChanged)
	db.exec("DROP INDEX extra; CREATE VIEW extra AS SELECT * FROM public_bigint.users")
	is(t, db.fails(none, finalize, "view extra"), migrate.ErrSchemaChanged)
	db.exec("DROP VIEW extra")

	// Changes that the swap cannot harm go through.
	db.exec(`GRANT SELECT ON order_counts TO PUBLIC; CREATE INDEX extra ON orders (created_at);
		ALTER TABLE orders ADD extra int`)
	db.do(rollback)
	db.want("SELECT has_table_privilege('public', 'order_counts', 'SELECT') AND to_regclass('extra') IS NOT NULL", "t")
}

func TestWhatTheUserDropsStaysDropped(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ before, after []step }{
		"start, rollback":   {[]step{start}, []step{verify, rollback}},
		"start, finalize":   {[]step{start}, []step{run}},
		"cutover, rollback": {[]step{start, cutover}, []step{rollback}},
		"cutover, finalize": {[]step{start, cutover}, []step{finalize}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			const drop = `DROP TABLE orders CASCADE; DROP TABLE notes CASCADE; CREATE TABLE notes ();
				ALTER TABLE tallies DROP CONSTRAINT tallies_user_id_fkey`
			db := newDatabase(t, file(t, "shop.sql"))
			db.do(c.before...)
			db.exec(drop)
			db.do(c.after...)
			db.want("SELECT count(*) FROM pg_proc WHERE pronamespace = 'snowkey'::regnamespace", "1")
			db.want("SELECT count(*) FROM tallies JOIN users ON id = user_id", "20")
			db.want("SELECT count(*) FROM pg_class WHERE relname ~ 'order_counts|_snowkey_'", "0")
			db.want("SELECT count(*) FROM pg_constraint WHERE contype = 'f'", "0")
		})
	}
}

func TestATableMadeAgainIsNotTheOldOne(t *testing.T) {
	t.Parallel()
	for name, remake := range map[string]string{
		"parent": `DROP TABLE a CASCADE; CREATE TABLE a (id uuid PRIMARY KEY); INSERT INTO a VALUES (md5('a')::uuid);
			ALTER TABLE b ADD FOREIGN KEY (a) REFERENCES a`,
		"child": "DROP TABLE b CASCADE; CREATE TABLE b (a uuid REFERENCES a); INSERT INTO b SELECT id FROM a",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			db := newDatabase(t, `CREATE TABLE a (id uuid PRIMARY KEY);
				CREATE TABLE b (id uuid PRIMARY KEY, a uuid REFERENCES a);
				INSERT INTO a VALUES (md5('a')::uuid); INSERT INTO b VALUES (md5('b')::uuid, md5('a')::uuid)`)
			db.do(start)
			db.exec(remake)
			db.do(verify)
			is(t, db.fails(none, cutover, map[string]string{
				"parent": "public.a.id has come to hold",
				"child":  "b_a_fkey on public.b is new",
			}[name]), migrate.ErrSchemaChanged)
			db.do(rollback)
			db.want("SELECT count(*) FROM b JOIN a ON a.id = b.a", "1")
			db.want("SELECT conname FROM pg_constraint WHERE contype = 'f'", "b_a_fkey")
		})
	}
}

func TestRenamesStopNoWrite(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, file(t, "shop.sql"))
	db.do(start)
	db.exec("ALTER TABLE tallies RENAME day TO date; INSERT INTO tallies SELECT id, 5 FROM users")
	is(t, db.fails(none, cutover, "tallies_pkey on public.tallies has changed"), migrate.ErrSchemaChanged)
	db.exec("ALTER TABLE tallies RENAME TO counts; INSERT INTO counts SELECT id, 6 FROM users")
	is(t, db.fails(none, rollback, "public.tallies is now public.counts"), migrate.ErrSchemaChanged)
	db.exec("ALTER TABLE counts RENAME TO tallies; ALTER TABLE notes DROP name CASCADE")
	_ = db.fails(none, verify, "public.notes has lost its views")
	db.do(rollback)
	db.want("SELECT count(*) FROM tallies", "60")
}

func TestForce(t *testing.T) {
	t.Parallel()
	for _, s := range []step{rollback, finalize} {
		db := newDatabase(t, file(t, "shop.sql"))
		db.do(start, cutover)
		db.exec(`DROP TRIGGER "!snowkey" ON notes; COMMENT ON COLUMN notes.subject IS 'late'`)
		_ = db.fails(none, s, "--force")
		db.doWith(migrate.Options{Force: true}, s)
		db.want("SELECT count(*) FROM notes JOIN users ON id = subject", "20")
	}
}

func TestLateReferencesAreNotOrphaned(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, file(t, "shop.sql"), "CREATE TABLE events (actor uuid, seen uuid[], number bigint, target text)")
	db.do(start)
	db.exec("INSERT INTO events SELECT id, ARRAY[id] FROM users; CREATE TABLE tokens AS SELECT gen_random_uuid()")
	db.exec("CREATE FUNCTION late(a uuid) RETURNS text LANGUAGE sql AS 'SELECT name FROM users WHERE id = a'")
	is(t, db.fails(none, cutover, "--keep public.events.actor", "--keep public.events.seen",
		"function public.late(uuid)"), migrate.ErrSchemaChanged)
	db.doWith(migrate.Options{Keep: names("events.actor", "events.seen"), AcceptFunctions: names("late")}, cutover)

	db.exec(`CREATE TABLE fresh AS SELECT id AS user_id FROM users;
		INSERT INTO events (number, target) SELECT id, id FROM users`)
	is(t, db.fails(none, rollback, "--keep public.fresh.user_id", "events.number", "events.target"),
		migrate.ErrSchemaChanged)
	db.exec("CREATE TABLE stale AS SELECT legacy_uuid::text AS user_id FROM users")
	is(t, db.fails(none, finalize, "--keep public.stale.user_id"), migrate.ErrSchemaChanged)
	db.doWith(migrate.Options{Keep: names("stale.user_id")}, run)
}

func TestARefreshThatFails(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, file(t, "shop.sql"),
		"CREATE MATERIALIZED VIEW shares AS SELECT user_id, 100 / n AS share FROM tallies WITH NO DATA")
	db.do(start)
	db.exec("REFRESH MATERIALIZED VIEW shares; UPDATE tallies SET n = 0")
	for _, s := range []step{cutover, rollback} {
		err := s(db.migrator(none), t.Context())
		if err == nil {
			t.Fatal("the refresh did not fail")
		}
		contains(t, err.Error(), "division by zero", "drop it with CASCADE")
	}
	db.exec("UPDATE tallies SET n = 1")
	db.do(rollback)
	db.want("SELECT count(*) FROM shares", "20")

	db.exec("UPDATE tallies SET n = 0")
	if err := run(db.migrator(none), t.Context()); err == nil {
		t.Fatal("the refresh did not fail")
	}
	db.exec("DROP MATERIALIZED VIEW shares CASCADE")
	db.do(run)
	db.want("SELECT count(*) FROM pg_constraint WHERE NOT convalidated", "0")
}

func TestChangesAfterTheCutover(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, twoTables, `CREATE TABLE sku (code int, account uuid REFERENCES accounts,
		CONSTRAINT covering UNIQUE (code) INCLUDE (account), CONSTRAINT unwanted UNIQUE (account))`)
	db.do(start, cutover)
	db.exec("CREATE INDEX late ON accounts (id, name); CREATE TABLE line (code int REFERENCES sku (code))")
	is(t, db.fails(migrate.Options{Force: true}, rollback, "index late on public.accounts is new"),
		migrate.ErrSchemaChanged)
	is(t, db.fails(none, finalize, "line_code_fkey"), migrate.ErrSchemaChanged)
	db.exec("DROP TABLE line; ALTER TABLE sku DROP CONSTRAINT unwanted")
	db.do(finalize)
	db.want("SELECT indexname FROM pg_indexes WHERE tablename = 'sku' OR indexname = 'late' ORDER BY 1", "covering,late")
}
