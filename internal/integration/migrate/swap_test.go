package migrate_test

import (
	"testing"

	"github.com/snowkey-go/snowkey/migrate"
)

const twoUsers = `CREATE TABLE users (id uuid PRIMARY KEY DEFAULT gen_random_uuid(), name text);
	INSERT INTO users VALUES (md5('1')::uuid, 'one'), (md5('2')::uuid, 'two')`

// PL/pgSQL keeps the type of NEW.id in its plans for as long as the connection lasts.
func TestATriggerWorksOnConnectionsThatFiredItBeforeASwap(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, twoUsers, `CREATE FUNCTION tell() RETURNS trigger LANGUAGE plpgsql
			AS $$ BEGIN PERFORM pg_notify('users', NEW.id::text); RETURN NEW; END $$;
		CREATE TRIGGER tell AFTER INSERT ON users FOR EACH ROW EXECUTE FUNCTION tell()`)
	old := db.app(oldPath)
	for _, s := range []step{start, cutover, rollback} {
		db.doWith(migrate.Options{AcceptFunctions: names("tell")}, s)
		old.exec("INSERT INTO users (name) VALUES ('x')")
	}
	db.want("SELECT count(*) FROM users", "5")
}

// The keys' names sort against the order in which they were made.
func TestForeignKeysFireInTheirOldOrder(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, twoUsers, `
		CREATE TABLE invoices (payer uuid REFERENCES users ON DELETE RESTRICT,
			author uuid REFERENCES users ON DELETE CASCADE);
		CREATE TABLE orders (id uuid PRIMARY KEY REFERENCES users ON DELETE CASCADE);
		CREATE TABLE goods (id uuid PRIMARY KEY REFERENCES users ON DELETE CASCADE);
		CREATE TABLE lines (order_id uuid REFERENCES orders ON DELETE CASCADE, good uuid REFERENCES goods);
		INSERT INTO invoices SELECT id, id FROM users WHERE name = 'one';
		INSERT INTO orders SELECT id FROM users; INSERT INTO goods SELECT id FROM users;
		INSERT INTO lines SELECT id, id FROM users`)
	for _, s := range []step{prepare, start, cutover, rollback, run} {
		db.doWith(db.inPieces(none), s)
		db.refuses("DELETE FROM users WHERE name = 'one'", restrictViolation(db))
		db.exec("BEGIN; DELETE FROM users WHERE name = 'two'; ROLLBACK")
	}
}

// restrictViolation returns the SQLSTATE of ON DELETE RESTRICT, which PostgreSQL 18 changed.
func restrictViolation(db *database) string {
	return db.text("SELECT CASE WHEN current_setting('server_version_num')::int < 180000 THEN 23503 ELSE 23001 END")
}

func TestSuppliedSQLChangesATableTogetherWithTheTriggersThatWriteIt(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, twoUsers, `CREATE TABLE other (id uuid PRIMARY KEY); CREATE TABLE outbox (row_id uuid);
		CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql
			AS $$ BEGIN INSERT INTO public.outbox VALUES (NEW.id); RETURN NEW; END $$;
		CREATE TRIGGER note AFTER INSERT ON users FOR EACH ROW EXECUTE FUNCTION note()`)
	db.doWith(migrate.Options{
		AcceptFunctions: names("note"),
		Keep:            names("outbox.row_id"),
		CutoverSQL:      "ALTER TABLE outbox ALTER row_id TYPE bigint USING NULL",
		RollbackSQL:     "ALTER TABLE outbox ALTER row_id TYPE uuid USING NULL",
	}, start)
	old := db.app(oldPath)
	write := func(string) { old.exec("INSERT INTO users (name) VALUES ('x')") }
	for _, s := range []step{cutover, rollback} {
		db.doWith(db.atEachPiece(none, write), s)
		write("")
	}
}

const guardedPosts = `CREATE TABLE posts (id uuid PRIMARY KEY, author uuid REFERENCES users,
		CONSTRAINT differ CHECK (author <> id));
	CREATE TRIGGER idle BEFORE UPDATE ON posts FOR EACH ROW EXECUTE FUNCTION suppress_redundant_updates_trigger();
	CREATE POLICY own ON posts USING (author IS NOT NULL);
	CREATE POLICY last ON users USING (id IS NOT NULL)`

func TestADroppedTriggerOrCheckDoesNotStopARollback(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, twoUsers, guardedPosts)
	db.do(start, cutover)
	db.stopAfter(1, none, rollback)
	db.exec("DROP TRIGGER idle ON posts; ALTER TABLE posts DROP CONSTRAINT differ")
	db.doWith(migrate.Options{Force: true}, rollback)
	db.want("SELECT count(*) FROM pg_trigger WHERE NOT tgisinternal", "0")
	db.want("SELECT conname FROM pg_constraint WHERE conrelid = 'posts'::regclass AND contype = 'c'", "differ")
}

func TestARollbackDoesNotSilentlyUndoAChangeBetweenPieces(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, twoUsers, guardedPosts)
	db.do(start)
	db.stopAfter(4, none, cutover)
	db.exec("ALTER POLICY own ON posts USING (author IS NOT NULL AND current_user = 'admin')")
	is(t, db.fails(none, rollback, "policy own on public.posts has changed"), migrate.ErrSchemaChanged)
	db.do(cutover)
	is(t, db.fails(none, rollback, "policy own on public.posts has changed"), migrate.ErrSchemaChanged)
	db.doWith(migrate.Options{Force: true}, rollback)
	db.want("SELECT qual FROM pg_policies WHERE policyname = 'own'", "(author IS NOT NULL)")
}
