package migrate_test

import (
	"strings"
	"testing"
)

func TestExportStopsOnDifferences(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, library, libraryRows)
	sql := db.export(libraryOpts)
	for _, c := range []struct{ change, says string }{
		{"DROP TABLE authors, books, likes, readers CASCADE", "has none of the tables"},
		{"DROP TABLE likes", "lacks public.likes"},
		{"ALTER TABLE likes DROP author_id", "public.likes has no column author_id"},
		{"ALTER TABLE likes ALTER author_id TYPE bigint USING NULL", "has the type bigint and not uuid"},
		{"CREATE TABLE heir () INHERITS (likes)", "public.heir inherits"},
		{"DROP TABLE likes; CREATE TABLE likes (author_id uuid) PARTITION BY HASH (author_id)", "partitioned by author_id"},
		{"CREATE TABLE notes (author_id uuid REFERENCES authors)", "notes_author_id_fkey of public.notes ties"},
		{"CREATE TABLE notes AS SELECT ARRAY[id] AS about FROM authors", "public.notes.about (such as"},
		{"ALTER TABLE readers ADD book text DEFAULT md5('ba1')::uuid", "public.readers.book (such as"},
		{"CREATE POLICY mine ON authors USING (id::text = current_user)", "policy mine of public.authors"},
		{"ALTER TABLE authors ADD CONSTRAINT long CHECK (length(id::text) > 0)", "check long"},
		{"CREATE OR REPLACE VIEW credits AS SELECT id, 'x/' || id AS name FROM books", "view credits"},
		{"ALTER TABLE authors ADD slug text GENERATED ALWAYS AS (id::text) STORED", "column slug"},
		{"ALTER TABLE authors ADD EXCLUDE (id WITH =)", "authors_id_excl"},
		{"CREATE RULE quiet AS ON DELETE TO credits DO INSTEAD NOTHING", "rule quiet"},
		{"CREATE FUNCTION any_id() RETURNS uuid RETURN (SELECT id FROM authors LIMIT 1)", "function any_id()"},
		{"INSERT INTO books SELECT 'fixture', id FROM authors LIMIT 1", `"fixture"). Give its row a UUID`},
		{"INSERT INTO books SELECT lower(id), author_id FROM books", `could not create unique index "books_pkey"`},
		{"INSERT INTO authors VALUES ('00000000-0000-0000-0000-000000000000')", "all-zero UUID"},
		{"SET TRANSACTION ISOLATION LEVEL REPEATABLE READ", "Run it at READ COMMITTED"},
	} {
		db.exec("BEGIN;" + c.change)
		_, err := db.conn.Exec(t.Context(), sql)
		if err == nil || !strings.Contains(err.Error(), c.says) {
			t.Errorf("after %s\n got: %v\nwant: %s", c.change, err, c.says)
		}
		db.exec("ROLLBACK")
	}

	db.admin.exec("SELECT pg_advisory_lock(1936617335, 1)")
	db.stops(sql, "another migration command is running")
	db.admin.exec("SELECT pg_advisory_unlock_all()")

	// With no transaction around it, a failure in its last statements still undoes it all.
	db.exec("CREATE FUNCTION any_id() RETURNS uuid RETURN (SELECT id FROM authors LIMIT 1)")
	db.stops(sql, "any_id")

	// The two lists at the top of the file let differences through.
	db.exec("DROP FUNCTION any_id; DROP TABLE likes, books CASCADE; CREATE TABLE notes AS SELECT id AS about FROM authors")
	db.exec(strings.NewReplacer(
		"optional_tables text[] := ARRAY[", "optional_tables text[] := ARRAY['public.likes', 'public.books'",
		"kept_columns text[] := ARRAY[", "kept_columns text[] := ARRAY['public.notes.about'").Replace(sql))
	db.want("SELECT tablename FROM pg_tables WHERE schemaname = 'public' ORDER BY 1", "authors,notes,readers")
	db.want("SELECT count(*) FROM notes JOIN authors ON about = legacy_uuid", "5")
}

// Another database has other roles and partitions, and objects that mean the same on any key.
func TestExportCarriesOverWhatDiffersHarmlessly(t *testing.T) {
	t.Parallel()
	const policy = `CREATE POLICY own ON books TO {role} USING (author_id IS NOT NULL);
		GRANT SELECT ON credits TO {role}; GRANT UPDATE (author_id) ON books TO {role}`
	withRole := func(db *database) {
		role, _ := db.newRole()
		db.exec(strings.ReplaceAll(policy, "{role}", role))
	}
	production := newDatabase(t, library, libraryRows, file(t, "partitions.sql"),
		"CREATE INDEX by_hand ON books (author_id)")
	withRole(production)

	db := newDatabase(t, library, libraryRows, file(t, "partitions.sql"), `
		DROP TABLE logs_1;
		CREATE TABLE orders_of_a_month_with_a_name_so_long_that_it_must_be_cut PARTITION OF orders FOR VALUES IN (4);
		INSERT INTO orders SELECT md5('late')::uuid, 4, id, 'late' FROM shops LIMIT 1;
		ALTER TABLE books RENAME CONSTRAINT books_author_id_fkey TO by_author;
		CREATE INDEX newest ON books (author_id, created_at);
		ALTER TABLE readers DROP CONSTRAINT readers_favourite_fkey;
		INSERT INTO readers VALUES (md5('lost')::uuid, md5('gone')::uuid);
		ALTER TABLE books ALTER author_id DROP NOT NULL;
		INSERT INTO books VALUES (md5('anonymous')::uuid);
		CREATE RULE frozen AS ON UPDATE TO authors DO INSTEAD NOTHING;
		CREATE TRIGGER frozen BEFORE UPDATE ON books FOR EACH ROW EXECUTE FUNCTION count_change();
		ALTER TABLE orders_1 DISABLE TRIGGER count_change;
		ALTER TABLE books ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
		CREATE PUBLICATION changes FOR TABLE authors, orders`)
	withRole(db)
	was := db.remember()
	db.exec(production.export(libraryOpts))
	was.carriedOver()
	db.want("SELECT relforcerowsecurity FROM pg_class WHERE relname = 'books'", "t")
	db.want("SELECT ev_enabled FROM pg_rewrite WHERE rulename = 'frozen'", "O")

	// What a superuser's run makes belongs to the tables' owner.
	bySuperuser := production.twin(library, file(t, "partitions.sql"))
	bySuperuser.admin.exec(production.export(libraryOpts))
	bySuperuser.want("SELECT phase FROM snowkey.migration", "finalized")
	bySuperuser.want(`SELECT DISTINCT pg_has_role(relowner, 'USAGE') FROM pg_class
		WHERE relnamespace = 'snowkey'::regnamespace`, "t")
}
