package migrate_test

import (
	"errors"
	"testing"

	"github.com/snowkey-go/snowkey/migrate"
)

var none migrate.Options

func is(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("got %v, want %v", err, want)
	}
}

func TestStepsOutOfOrder(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, file(t, "shop.sql"))
	db.do(rollback, purge)
	is(t, db.fails(none, cutover, "not_started", "snowkey migrate plan"), migrate.ErrWrongPhase)
	db.killAt(start, func(title string) bool { return title[:2] == "9/" })
	for _, s := range []step{verify, cutover, finalize} {
		is(t, db.fails(none, s, "snowkey migrate start"), migrate.ErrWrongPhase)
	}
	is(t, db.fails(migrate.Options{Keep: names("notes.subject")}, start, "other options"), migrate.ErrWrongPhase)
	db.do(start)
	is(t, db.fails(none, finalize, "snowkey migrate cutover"), migrate.ErrWrongPhase)
	db.do(cutover, finalize)
	is(t, db.fails(none, rollback, "finalized"), migrate.ErrWrongPhase)
	is(t, db.fails(none, purge, "finalized"), migrate.ErrWrongPhase)
	db.exec("UPDATE snowkey.migration SET format = 99")
	is(t, db.fails(none, start, "format 99", "upgrade"), migrate.ErrNewerFormat)
}

func TestVerifyFindsWhatTriggersMissed(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ table, damage, says string }{
		"key": {
			"users",
			"INSERT INTO users (name, id_snowkey_new1) VALUES ('x', 5)",
			"public.users.id has 1 rows",
		},
		"reference": {
			"orders",
			"UPDATE orders SET user_id = md5('u9')::uuid WHERE name = 'o1'",
			"orders_user_id_fkey on public.orders has 1 rows",
		},
		"nullable": {
			"users",
			"UPDATE users SET best_order = md5('o1')::uuid",
			"users_best_order_fkey on public.users has 20 rows",
		},
		"loose reference": {"notes", "INSERT INTO notes VALUES (gen_random_uuid())", "public.notes.subject has 1 rows"},
		"deleted parent": {
			"users",
			"DELETE FROM users WHERE name = 'u1'",
			"orders_user_id_fkey on public.orders has 3 rows",
		},
		"trigger left away": {"notes", `DROP TRIGGER "!snowkey" ON notes`, "is off or gone"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			db := newDatabase(t, file(t, "shop.sql"))
			db.do(start)
			db.admin.exec("ALTER TABLE " + c.table + " DISABLE TRIGGER ALL; " + c.damage + "; " +
				"ALTER TABLE " + c.table + " ENABLE TRIGGER ALL")
			for _, s := range []step{verify, cutover, run} {
				if _, ok := errors.AsType[*migrate.VerifyError](db.fails(none, s, c.says)); !ok {
					t.Error("not a VerifyError")
				}
			}
			db.do(rollback)
		})
	}
}

func TestVerifyNamesEachFaultyKey(t *testing.T) {
	t.Parallel()
	const key = "AAAAAAAA-0000-4000-8000-000000000000"
	db := newDatabase(t, `CREATE TABLE a (id uuid PRIMARY KEY); CREATE TABLE b (id uuid PRIMARY KEY);
		CREATE TABLE c (id varchar(36) COLLATE "POSIX" PRIMARY KEY);
		INSERT INTO a VALUES (md5('a')::uuid); INSERT INTO b VALUES (md5('b1')::uuid), (md5('b2')::uuid);
		INSERT INTO c VALUES ('`+key+`')`)
	db.do(start)
	db.admin.exec("ALTER TABLE b DISABLE TRIGGER ALL; UPDATE b SET id_snowkey_new1 = id_snowkey_new1 + 9; " +
		"ALTER TABLE b ENABLE TRIGGER ALL;" +
		"ALTER TABLE c DISABLE TRIGGER ALL; UPDATE c SET id_snowkey_new1 = 7; ALTER TABLE c ENABLE TRIGGER ALL")
	v, err := db.migrator(none).Verify(t.Context())
	if err == nil || v == nil || len(v.Faults) != 2 {
		t.Fatalf("got %+v, %v; want two faults", v, err)
	}
	contains(t, err.Error(), "public.b.id has 2 rows", "public.c.id has 1 rows", key+" and 7")
}

func TestOnlyItsOwnObjectsAreDropped(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, file(t, "shop.sql"))
	gen := db.lease()
	db.do(start)
	db.app(newPath).exec("CREATE TABLE made_by_app AS SELECT 1 AS n")
	db.do(purge)
	db.want("SELECT n FROM public_bigint.made_by_app", "1")
	db.want("SELECT count(*) FROM snowkey.lease_namespaces", "1")
	db.do(run)
	db.want("SELECT n FROM public_bigint.made_by_app", "1")
	db.want("SELECT nspname FROM pg_namespace WHERE nspname ~ '^public_'", "public_bigint")
	check(t, gen.Close(t.Context()))
}

func TestPrepareCanBeRevised(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, twoTables)
	db.doWith(migrate.Options{Tables: names("labels")}, prepare)
	db.exec("ALTER TABLE accounts ADD added int")
	db.doWith(migrate.Options{Tables: names("accounts")}, prepare)
	db.exec("ALTER TABLE accounts ADD added_later int")
	was := db.schema()
	db.do(start)
	db.want("SELECT viewname FROM pg_views WHERE schemaname = 'public_uuid'", "accounts")
	db.app(oldPath).want("SELECT count(added_later) FROM accounts", "0")
	db.do(rollback)
	if got := len(db.schema()); got >= len(was) {
		t.Errorf("%d facts after rollback, and %d with the views", got, len(was))
	}
}
