package migrate_test

import "testing"

const books = `
CREATE TABLE authors (id uuid PRIMARY KEY DEFAULT gen_random_uuid(), name text);
CREATE TABLE books (author_id uuid REFERENCES authors, editor_id uuid, title text);
INSERT INTO authors (name) VALUES ('a'), ('b');
INSERT INTO books SELECT id, id, name FROM authors`

// since18 returns the first text on PostgreSQL 18 or later, and otherwise the nearest that earlier ones have.
func (db *database) since18(text, earlier string) string {
	if db.text("SELECT current_setting('server_version_num')::int >= 180000") == "t" {
		return text
	}
	return earlier
}

func TestRowsThatBreakAnUnvalidatedNotNullBlock(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, books, "INSERT INTO books DEFAULT VALUES")
	for _, column := range names("author_id", "title") {
		rule := db.since18("NOT NULL "+column, "CHECK ("+column+" IS NOT NULL)")
		db.exec("ALTER TABLE books ADD CONSTRAINT has_" + column + " " + rule + " NOT VALID")
	}
	_ = db.fails(none, start,
		"has_author_id on public.books is NOT VALID and 1 rows", "has_title on public.books is NOT VALID and 1 rows")
}

func TestConstraintsKeepTheirAttributes(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, books)
	db.exec(db.since18(`ALTER TABLE books
		ADD CONSTRAINT has_author NOT NULL author_id NO INHERIT,
		ADD CONSTRAINT untitled CHECK (title IS NULL) NOT ENFORCED,
		ADD CONSTRAINT not_own CHECK (editor_id <> author_id) NO INHERIT NOT ENFORCED,
		ADD FOREIGN KEY (editor_id) REFERENCES authors NOT ENFORCED`,
		"ALTER TABLE books ADD CONSTRAINT has_author CHECK (author_id IS NOT NULL) NO INHERIT"))
	db.exec("COMMENT ON CONSTRAINT has_author ON books IS 'No book writes itself.'")
	was := db.remember()
	db.do(start, cutover, finalize)
	was.carriedOver()
	db.want("SELECT pg_typeof(editor_id) FROM books LIMIT 1", "bigint")
}

func TestAKeyWithoutOverlapsIsRefused(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, books, "CREATE EXTENSION btree_gist")
	rule := db.since18("PRIMARY KEY (author_id, during WITHOUT OVERLAPS)",
		"EXCLUDE USING gist (author_id WITH =, during WITH &&)")
	db.exec("CREATE TABLE terms (author_id uuid REFERENCES authors, during daterange, CONSTRAINT alone " + rule + ")")
	_ = db.fails(none, start, "constraint alone on table public.terms", "cannot be carried over")
}
