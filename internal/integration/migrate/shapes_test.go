package migrate_test

import (
	"fmt"
	"testing"

	"github.com/snowkey-go/snowkey/migrate"
)

// shape is an application of one kind.
type shape struct {
	*client
	path string
	key  func(n int) string // a new key, as SQL
}

// inBothShapes runs a test for the old and the new application, before and after the cutover.
func inBothShapes(t *testing.T, setup string, opts migrate.Options, test func(db *database, app, other shape)) {
	t.Parallel()
	for _, cut := range []bool{false, true} {
		for _, path := range []string{oldPath, newPath} {
			t.Run(fmt.Sprintf("%s cut=%v", path, cut), func(t *testing.T) {
				t.Parallel()
				db := newDatabase(t, file(t, "shop.sql"), setup)
				if db.doWith(opts, start); cut {
					db.do(cutover)
				}
				app := shape{db.app(oldPath), oldPath, func(n int) string { return fmt.Sprintf("md5('%d')::uuid", n) }}
				other := shape{db.app(newPath), newPath, func(n int) string { return fmt.Sprint(1<<50 + n<<22) }}
				if path == newPath {
					app, other = other, app
				}
				test(db, app, other)
				db.do(verify)
			})
		}
	}
}

func ownerOf(order string) string {
	return "SELECT u.name FROM orders o JOIN users u ON u.id = o.user_id WHERE o.name = '" + order + "'"
}

func idOf(user string) string { return "(SELECT id FROM users WHERE name = '" + user + "')" }

func TestWritesReachBothShapes(t *testing.T) {
	const setup = "CREATE UNIQUE INDEX one_each ON orders (user_id, lower(name))"
	inBothShapes(t, setup, migrate.Options{}, func(_ *database, app, other shape) {
		app.exec("BEGIN; SET CONSTRAINTS ALL DEFERRED; " +
			"INSERT INTO orders (user_id, name) VALUES (" + app.key(1) + ", 'early'); " +
			"INSERT INTO users (id, name) VALUES (" + app.key(1) + ", 'late'); COMMIT")
		other.want(ownerOf("early"), "late")
		app.want("SELECT id = "+app.key(1)+" FROM users WHERE name = 'late'", "t")

		app.exec("WITH u AS (INSERT INTO users (id, name) VALUES (" + app.key(2) + ", 'cte')) " +
			"INSERT INTO orders (user_id, name) VALUES (" + app.key(2) + ", 'of cte')")
		other.want(ownerOf("of cte"), "cte")
		app.exec(`WITH u AS (INSERT INTO users (name) VALUES ('default') RETURNING id) INSERT INTO orders (user_id, name)
				SELECT id, 'of default' FROM u`)
		other.want(ownerOf("of default"), "default")

		app.exec("UPDATE orders SET user_id = " + idOf("u9") + " WHERE name = 'o1'")
		other.want(ownerOf("o1"), "u9")
		app.exec("UPDATE users SET id = " + app.key(3) + " WHERE name = 'u9'")
		other.want(ownerOf("o1"), "u9")

		const best = "SELECT o.name FROM users u LEFT JOIN orders o ON o.id = best_order WHERE best_order IS NOT NULL"
		app.exec("UPDATE users SET best_order = (SELECT id FROM orders WHERE name = 'o1') WHERE name IN ('u3', 'u4')")
		other.want(best, "o1,o1")
		app.exec("UPDATE users SET best_order = NULL WHERE name = 'u3'")
		other.want(best, "o1")
		app.exec("DELETE FROM users WHERE name = 'u9'")
		other.want(best, "")
		other.want("SELECT count(*) FROM orders WHERE name = 'o1'", "0")

		app.exec("INSERT INTO users (id, name) VALUES (" + idOf("u5") + ", 'upserted') " +
			"ON CONFLICT (id) DO UPDATE SET name = excluded.name")
		other.want(ownerOf("o4"), "upserted")
		app.exec("INSERT INTO orders (user_id, name) VALUES (" + idOf("u7") + ", 'o4') " +
			"ON CONFLICT (name) DO UPDATE SET user_id = excluded.user_id")
		other.want(ownerOf("o4"), "u7")
		other.want("SELECT n FROM order_counts WHERE id = "+idOf("u7"), "4")

		app.refuses("INSERT INTO orders (user_id, name) VALUES ("+app.key(4)+", 'orphan')", "23503")
		_, err := app.conn.Exec(app.t.Context(),
			"INSERT INTO orders (user_id, name) SELECT user_id, 'O4' FROM orders WHERE name = 'o4'")
		contains(app.t, fmt.Sprint(err), `unique constraint "one_each"`)
		app.refuses("INSERT INTO orders (name) VALUES ('nobody''s')", "23502")
		app.refuses("INSERT INTO users (id, name) VALUES ("+idOf("u1")+", 'twin')", "23505")
	})
}

// An ORM that saves a whole struct may write legacy_uuid too. That must never change a row's ID.
func TestWritingLegacyUUID(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, file(t, "shop.sql"))
	for _, s := range []step{start, cutover} {
		db.do(s)
		app := db.app(newPath)
		const row = "SELECT id || ' ' || legacy_uuid FROM orders WHERE name = 'o1'"
		before := app.text(row)
		app.exec("UPDATE orders SET legacy_uuid = NULL WHERE name = 'o1'")
		app.want(row, before)
		app.refuses("INSERT INTO orders (id, user_id, name) SELECT 76, user_id, name FROM orders WHERE name = 'o1' "+
			"ON CONFLICT (name) DO UPDATE SET LEGACY_UUID = excluded.LEGACY_UUID", "428C9")
		app.refuses(`INSERT INTO orders (id, legacy_uuid, user_id, name) SELECT 77, legacy_uuid, user_id, 'copy'
			FROM orders WHERE name = 'o1'`, "23505")
	}
}

func TestUsersTriggersSeeBothShapes(t *testing.T) {
	const setup = `CREATE TABLE fired (what text);
		CREATE FUNCTION reassign() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
			IF NEW.name = 'house' THEN SELECT id INTO NEW.user_id FROM public.users WHERE name = 'u1'; END IF;
			RETURN NEW; END $$;
		CREATE TRIGGER reassign BEFORE INSERT OR UPDATE ON orders FOR EACH ROW EXECUTE FUNCTION reassign();
		CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN INSERT INTO public.fired (what)
			VALUES (NEW.name); RETURN NULL; END $$;
		CREATE TRIGGER moved AFTER UPDATE OF user_id ON orders FOR EACH ROW WHEN (OLD.user_id <> NEW.user_id)
			EXECUTE FUNCTION note()`
	inBothShapes(t, setup, migrate.Options{AcceptFunctions: names("reassign")}, func(db *database, app, other shape) {
		app.exec("INSERT INTO orders (user_id, name) VALUES (" + idOf("u2") + ", 'house')")
		app.want(ownerOf("house"), "u1")
		other.want(ownerOf("house"), "u1")
		app.exec("UPDATE orders SET user_id = " + idOf("u3") + " WHERE name IN ('house', 'o1')")
		other.want(ownerOf("house"), "u1")
		db.want("SELECT what FROM fired", "o1")

		// Only the owner can use the backfill's setting to silence a trigger.
		role, dsn := db.newRole()
		db.exec("GRANT ALL ON public.users TO " + role)
		connect(db.t, dsn).want(`SET snowkey.backfill = on;
			UPDATE users SET name = name WHERE name = 'u8' RETURNING updated_at > '2021-01-01'`, "t")
	})
}

func TestAnUpdateToDefaultNeverWritesNull(t *testing.T) {
	const setup = "ALTER TABLE users ADD level int DEFAULT 3, ADD twice int GENERATED ALWAYS AS (level * 2) STORED"
	inBothShapes(t, setup, migrate.Options{}, func(_ *database, app, other shape) {
		app.exec("UPDATE users SET level = 9 WHERE name = 'u1'; UPDATE users SET level = DEFAULT WHERE name = 'u1'")
		other.want("SELECT twice FROM users WHERE name = 'u1'", "6")
		app.refuses("UPDATE users SET created_at = DEFAULT", "23502")
	})
}
