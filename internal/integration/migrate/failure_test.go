package migrate_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/snowkey-go/snowkey/migrate"
)

// No plan can be sure of every object, so the test alters a sound one: a twin's definition is made to
// fail on the rows, as a wrong one would.
func TestAFailedStartStopsNoWrite(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ object, from, to, says string }{
		"check": {
			"ALTER TABLE books ADD CONSTRAINT has_id CHECK (id IS NOT NULL)",
			"new1 IS NOT NULL",
			"new1 IS NULL",
			"check has_id on public.books would refuse rows",
		},
		"NOT VALID check": {
			"ALTER TABLE books ADD CONSTRAINT has_id CHECK (id IS NOT NULL) NOT VALID",
			"new1 IS NOT NULL",
			"new1 IS NULL",
			"check has_id on public.books would refuse rows",
		},
		"index": {"CREATE UNIQUE INDEX ON books (id, n)", "(id_snowkey_new1, n)", "(n)", "could not create unique index"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			db := newDatabase(t, `CREATE TABLE books (id uuid PRIMARY KEY DEFAULT gen_random_uuid(), n int DEFAULT 1);
				INSERT INTO books SELECT FROM generate_series(1, 2)`, c.object)
			schema := db.schema()
			db.killAt(start, func(title string) bool { return strings.Contains(title, "give the old rows IDs") })
			db.exec("UPDATE snowkey.migration SET plan = replace(plan::text, $1, $2)::jsonb", c.from, c.to)
			contains(t, fmt.Sprint(start(db.migrator(none), t.Context())), c.says, "roll back")
			db.want("SELECT count(*) FROM pg_index WHERE NOT indisvalid", "0")
			db.app(oldPath).exec("INSERT INTO books DEFAULT VALUES; UPDATE books SET n = 2")
			db.do(rollback)
			sameLines(t, "the schema after rollback", db.schema(), schema)
		})
	}
}

func TestAFailedStartLeavesAConstraintDeferrable(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, `CREATE TABLE lists (id uuid PRIMARY KEY); INSERT INTO lists VALUES (md5('l')::uuid);
		CREATE TABLE items (list uuid REFERENCES lists, place int, UNIQUE (list, place) DEFERRABLE);
		INSERT INTO items SELECT id, generate_series(1, 2) FROM lists;
		CREATE FUNCTION refuse() RETURNS event_trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'not now'; END $$`)
	was := db.remember()
	err := start(db.migrator(migrate.Options{Progress: func(p migrate.Progress) {
		if p.Title == "finish public.items" {
			db.admin.exec(`CREATE EVENT TRIGGER refuse ON ddl_command_start WHEN TAG IN ('ALTER TABLE')
				EXECUTE FUNCTION refuse()`)
		}
	}}), t.Context())
	contains(t, fmt.Sprint(err), "not now")
	db.app(oldPath).exec("UPDATE items SET place = 3 - place")
	db.admin.exec("DROP EVENT TRIGGER refuse")
	db.do(run)
	was.carriedOver()
}

func TestStatusAfterATableThatAwaitsItsBackfillIsDropped(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, twoTables)
	db.killAt(start, func(title string) bool { return strings.Contains(title, "fill public.labels") })
	db.exec("DROP TABLE labels CASCADE")
	if status := db.status(); status.Phase != migrate.Starting {
		t.Errorf("status: %+v", status)
	}
	db.do(run)
}
