package migrate_test

import (
	"fmt"
	"testing"
)

const domains = `
CREATE DOMAIN uuid_any AS uuid CHECK (VALUE <> 'ffffffff-ffff-ffff-ffff-ffffffffffff');
CREATE DOMAIN uuid_ref AS uuid_any;
CREATE DOMAIN uuid_key AS uuid_ref DEFAULT gen_random_uuid();
CREATE DOMAIN uuid_list AS uuid_ref[] DEFAULT '{}';
CREATE DOMAIN text_ref AS varchar(36);
CREATE TABLE authors (id uuid_key PRIMARY KEY, name text, mentor uuid_key DEFAULT NULL REFERENCES authors);
CREATE TABLE prizes (name text, winner uuid_ref, judge text_ref, shortlist uuid_list, UNIQUE (name, winner));
CREATE VIEW winners AS SELECT p.name, a.id, p.judge, p.shortlist FROM prizes p JOIN authors a ON a.id = p.winner;
CREATE VIEW losers AS SELECT a.id, coalesce(a.mentor, p.winner) AS blames
FROM prizes p JOIN authors a ON a.id = ANY (p.shortlist) AND NOT p.shortlist @> ARRAY[p.winner];
CREATE INDEX ON prizes USING gin (shortlist) WHERE cardinality(shortlist) > 0;
ALTER TABLE authors ADD CHECK (mentor <> id);
CREATE DOMAIN rank AS text DEFAULT 'the domain''s';
ALTER TABLE authors ADD rank rank DEFAULT 'the column''s';
INSERT INTO authors (name) VALUES ('a'), ('b');
INSERT INTO prizes SELECT 'for ' || name, id, id, ARRAY[id] FROM authors`

func writeDomains(app, other shape) {
	app.exec("INSERT INTO authors (name, mentor) SELECT 'default', id FROM authors WHERE name = 'a'")
	app.exec("INSERT INTO authors (id, name) VALUES (" + app.key(1) + ", 'keyed')")
	other.want("SELECT a.name || ' ' || m.name FROM authors a JOIN authors m ON m.id = a.mentor", "default a")
	other.want("SELECT rank FROM authors WHERE name = 'keyed' AND mentor IS NULL", "the column's")

	app.exec("INSERT INTO prizes (name, winner, judge, shortlist) " +
		"SELECT 'new', id, id, ARRAY[id] FROM authors WHERE name = 'keyed' ON CONFLICT DO NOTHING")
	app.exec("UPDATE prizes SET winner = (SELECT id FROM authors WHERE name = 'default') WHERE name = 'new'")
	const shown = `SELECT concat_ws(' ', a.name, j.name, s.name) FROM winners w JOIN authors a USING (id)
			JOIN authors j ON j.id::text = w.judge::text JOIN authors s ON s.id = w.shortlist[1] WHERE w.name = 'new'`
	app.want(shown, "default keyed keyed")
	other.want(shown, "default keyed keyed")
}

func TestDomainsMigrate(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, domains)
	contains(t, fmt.Sprint(db.plan(none).Warnings), "public.prizes.winner loses the checks of its type public.uuid_ref")
	was := db.remember()
	db.do(start)
	db.takeTurns("DELETE FROM prizes WHERE name = 'new'; DELETE FROM authors WHERE name > 'b'", writeDomains)
	db.do(rollback)
	was.restored()
	db.do(run)
	was.carriedOver()
	db.want("SELECT DISTINCT concat_ws(' ', pg_typeof(winner), pg_typeof(judge), pg_typeof(shortlist)) FROM prizes",
		"bigint bigint bigint[]")
	db.want("SELECT pg_typeof(uuid) FROM snowkey.map LIMIT 1", "uuid")
	db.want("INSERT INTO authors (name) VALUES ('c') RETURNING id > 0 AND legacy_uuid IS NULL AND mentor IS NULL", "t")
}

func TestDomainsThatAreRefused(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, `CREATE DOMAIN required AS uuid NOT NULL; CREATE DOMAIN key AS required;
		CREATE DOMAIN v7 AS uuid CHECK (substr(VALUE::text, 15, 1) = '7');
		CREATE TABLE a (id key PRIMARY KEY); CREATE TABLE b (id v7 PRIMARY KEY)`)
	_ = db.fails(none, start,
		"public.a.id has the type public.key, which must take NULL",
		"public.b.id has the type public.v7, which must take a random UUID")
}
