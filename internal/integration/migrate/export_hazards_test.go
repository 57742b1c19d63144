package migrate_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/snowkey-go/snowkey/bridge"
	"github.com/snowkey-go/snowkey/migrate"
	"github.com/snowkey-go/snowkey/sqltype"
)

// The casts of varchar keys make the plan rewrite these, so the file holds a text that replaces theirs.
const staff = `
CREATE TABLE staff (id varchar(36) PRIMARY KEY, boss varchar(36) REFERENCES staff, rank varchar(9), pay int, live bool);
CREATE VIEW lone AS SELECT id FROM staff WHERE pay BETWEEN 1 AND abs(5) AND boss = id AND rank IN ('a', 'b]');
CREATE POLICY seen ON staff USING ((boss = id OR pay > 0) AND live);
` + chain

const chain = `CREATE OR REPLACE VIEW chain AS
SELECT a.id, 'https://example.com/a b' AS url, a.pay, a.pay::int8 + 0.5 AS cost
FROM staff a JOIN staff b ON a.boss = b.id`

func TestExportReplacesNoDefinitionThatDiffers(t *testing.T) {
	t.Parallel()
	online := newDatabase(t, staff)
	online.do(run)
	sql := online.export(none)

	db := online.twin(staff)
	for _, change := range [][2]string{
		{"example.com", "staging.com"}, {"a b", "ab"}, {"a.pay,", "b.pay,"}, {"int8", "int2"},
	} {
		db.exec(strings.Replace(chain, change[0], change[1], 1))
		db.stops(sql, "the view chain")
	}
	db.exec(chain + "; ALTER POLICY seen ON staff USING (boss = id OR (pay > 0 AND live))")
	db.stops(sql, "the policy seen")

	// A restored dump prints IN and BETWEEN in another way, and other versions qualify other columns.
	restored := online.twin(staff)
	restored.exec("CREATE OR REPLACE VIEW lone AS " + restored.text("SELECT pg_get_viewdef('lone')"))
	const printed = "SELECT pg_get_viewdef('chain')"
	contains(t, sql, "SELECT a.id,")
	restored.exec(strings.Replace(sql, "SELECT a.id,", "SELECT id,", 1))
	sameLines(t, "the view", restored.texts(printed), online.texts(printed))
}

func TestExportStopsOnKeysInAColumnThatWasEmpty(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, library, libraryRows, "CREATE TABLE events (actor uuid, target text, kept uuid)")
	opts := libraryOpts
	opts.Keep = names("events.kept")
	sql := db.export(opts)
	db.exec("INSERT INTO events SELECT id, id, id FROM authors")
	db.stops(sql, "public.events.actor (such as", "public.events.target (such as")
	db.exec("UPDATE events SET actor = NULL, target = 'none'")
	db.exec(sql)
	db.want("SELECT count(*) FROM events JOIN authors ON kept = legacy_uuid", "5")
}

func TestExportRetiresTheTablesOfEarlierMigrations(t *testing.T) {
	t.Parallel()
	online := newDatabase(t, library, libraryRows)
	online.doWith(libraryOpts, run)
	first := online.export(none)
	online.doWith(migrate.Options{Tables: names("readers")}, run)
	sameLines(t, "the schema", online.twin(library, first, online.export(none)).schema(), online.schema())
	online.do(retire)
	sameLines(t, "the retired schema", online.twin(library, first, online.export(none)).schema(), online.schema())
}

func TestExportBesideAPublicationOfAllTables(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, library, libraryRows)
	sql := db.export(libraryOpts)
	db.admin.exec("CREATE PUBLICATION everything FOR ALL TABLES")
	was := db.remember()
	db.exec(sql)
	was.carriedOver()
}

func TestExportAfterWritesWithDeferredChecks(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, library, `CREATE TABLE shelves (n int PRIMARY KEY);
		ALTER TABLE books ADD shelf int REFERENCES shelves INITIALLY DEFERRED;
		ALTER TABLE books ALTER CONSTRAINT books_author_id_fkey INITIALLY DEFERRED`)
	opts := libraryOpts
	opts.Refs = names("likes.author_id", "books.id")
	sql := db.export(opts)
	db.exec("BEGIN;" + libraryRows + "; UPDATE books SET shelf = 1; INSERT INTO shelves VALUES (1)")
	db.exec(sql)
	// Both checks are still deferred.
	db.exec("INSERT INTO books (id, author_id, shelf) VALUES (1, 2, 3)")
	db.exec("INSERT INTO authors (id) VALUES (2); INSERT INTO shelves VALUES (3); COMMIT")
	db.want("SELECT count(*) FROM books JOIN authors a ON a.id = author_id", "6")
}

func TestExportLeavesOldLinksToTheBridge(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, library, libraryRows)
	key, err := sqltype.ParseKey(db.text("SELECT id FROM authors WHERE name = 'a3'"))
	check(t, err)
	db.exec(db.export(libraryOpts))
	db.do(retire)
	b, err := bridge.Open(t.Context(), db.open("public"))
	check(t, err)
	id, err := b.Resolve(t.Context(), key)
	check(t, err)
	db.want(fmt.Sprint("SELECT name FROM authors WHERE id = ", int64(id)), "a3")
}
