package migrate_test

import (
	"testing"

	"github.com/snowkey-go/snowkey/migrate"
)

func TestTextIsKeptAsWrittenPastUsersTriggers(t *testing.T) {
	const setup = `CREATE TABLE tags (id text PRIMARY KEY); INSERT INTO tags VALUES (md5('t')::uuid), (md5('s')::uuid);
		CREATE TABLE marks (tag_id text, name text); INSERT INTO marks SELECT id, 'first' FROM tags;
		INSERT INTO marks VALUES ('', 'blank');
		CREATE FUNCTION retag() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
			IF NEW.name = 'retagged' THEN NEW.tag_id := (SELECT min(tag_id) FROM public.marks WHERE name = 'upper'); END IF;
			RETURN NEW; END $$;
		CREATE TRIGGER retag BEFORE INSERT OR UPDATE ON marks FOR EACH ROW EXECUTE FUNCTION retag();
		CREATE TRIGGER idle BEFORE UPDATE ON tags FOR EACH ROW EXECUTE FUNCTION suppress_redundant_updates_trigger()`
	inBothShapes(t, setup, migrate.Options{AcceptFunctions: names("retag")}, func(db *database, _, _ shape) {
		app := db.app(oldPath)
		app.exec("INSERT INTO marks VALUES (upper(md5('t')::uuid::text), 'upper'), ('" + zeroUUID +
			"', 'zero'), ('', 'empty')")
		app.want("SELECT tag_id = upper(md5('t')::uuid::text) FROM marks WHERE name = 'upper'", "t")
		app.want("SELECT tag_id FROM marks WHERE name = 'zero'", zeroUUID)
		app.want("SELECT tag_id FROM marks WHERE name = 'empty'", "")
		app.exec("INSERT INTO marks VALUES (md5('s')::uuid, 'retagged'), ('', 'retagged'), (NULL, 'retagged')")
		app.want("SELECT count(*) FROM marks WHERE name = 'retagged' AND tag_id::uuid = md5('t')::uuid", "3")
		app.exec(`INSERT INTO tags VALUES (md5('x')::uuid); DELETE FROM tags WHERE id = md5('x')::uuid::text;
			INSERT INTO tags VALUES (upper(md5('x')::uuid::text))`)
		app.want("SELECT count(*) FROM tags WHERE id = upper(md5('x')::uuid::text)", "1")
	})
}

func TestReferencesAreSpeltAsTheirKeyIsNow(t *testing.T) {
	const setup = `CREATE TABLE tags (id varchar(36) PRIMARY KEY, name text);
		CREATE TABLE marks (tag_id text REFERENCES tags);
		INSERT INTO tags SELECT upper(md5(name)::uuid::text), name FROM unnest('{kept, replaced, updated}'::text[]) name;
		CREATE TABLE logs (tag_id uuid); INSERT INTO logs VALUES (md5('kept')::uuid)`
	for name, trigger := range map[string]string{
		"plain": "",
		"trigger": `CREATE TRIGGER idle BEFORE UPDATE ON tags FOR EACH ROW
			EXECUTE FUNCTION suppress_redundant_updates_trigger()`,
	} {
		t.Run(name, func(t *testing.T) {
			inBothShapes(t, setup+"; "+trigger, none, func(db *database, _, _ shape) {
				old := db.app(oldPath)
				old.exec(`INSERT INTO logs VALUES (md5('late')::uuid);
					INSERT INTO tags VALUES (upper(md5('late')::uuid::text), 'late');
					DELETE FROM tags WHERE name = 'replaced'; INSERT INTO tags VALUES (md5('replaced')::uuid, 'replaced');
					UPDATE tags SET id = lower(id) WHERE name = 'updated';
					INSERT INTO tags VALUES (md5('kept')::uuid, 'ignored') ON CONFLICT DO NOTHING`)
				db.app(newPath).exec("INSERT INTO marks (tag_id) SELECT id FROM tags")
				old.want("SELECT string_agg(name, ' ' ORDER BY name) FROM marks JOIN tags ON id = tag_id",
					"kept late replaced updated")
			})
		})
	}
}

const (
	upperTag = "upper(md5('t')::uuid::text)"
	lowerTag = "md5('t')::uuid::text"
	// The key's collation is not the map's, and one reference has no foreign key to object for it.
	upperTags = `CREATE TABLE tags (id text COLLATE ucs_basic PRIMARY KEY); INSERT INTO tags VALUES (` + upperTag + `);
		CREATE TABLE marks (tag_id text COLLATE ucs_basic REFERENCES tags); CREATE TABLE hints (tag_id text);
		INSERT INTO hints SELECT id FROM tags;
		CREATE TABLE seen (id text PRIMARY KEY, name text UNIQUE); INSERT INTO seen VALUES (md5('s')::uuid, 'taken')`
)

// refersAsSpelt checks that references written as IDs get the text that the key has now.
func (db *database) refersAsSpelt(tag string) {
	db.t.Helper()
	db.app(newPath).exec(`DELETE FROM hints; INSERT INTO marks (tag_id) SELECT id FROM tags;
		INSERT INTO hints (tag_id) SELECT id FROM tags`)
	db.app(oldPath).want(`SELECT DISTINCT id FROM (SELECT id FROM tags UNION ALL SELECT tag_id FROM marks UNION ALL
		SELECT tag_id FROM hints) ids`, db.text("SELECT "+tag))
}

func TestOnlyAStoredRowChangesTheSpelling(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		lines []string
		want  string
	}{
		"replaced": {[]string{"a: DELETE FROM tags", "a: INSERT INTO tags VALUES (" + lowerTag + ")"}, lowerTag},
		"open delete": {
			[]string{"a: BEGIN; DELETE FROM tags", "b: INSERT INTO tags VALUES (" + lowerTag + ")", "a: COMMIT"},
			lowerTag,
		},
		"another table": {[]string{"a: INSERT INTO seen VALUES (" + lowerTag + ", 'taken')" + doNothing}, upperTag},
		"lost race": {[]string{
			"a: DELETE FROM tags", "a: BEGIN; INSERT INTO tags VALUES (" + upperTag + ")",
			"b: INSERT INTO tags VALUES (" + lowerTag + ")" + doNothing, "a: COMMIT",
		}, upperTag},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for _, steps := range [][]step{{start}, {start, cutover}} {
				db := newDatabase(t, upperTags)
				db.do(steps...)
				db.succeeds(oldPath, c.lines...)
				db.refersAsSpelt(c.want)
				db.do(verify)
			}
		})
	}
}

func TestKeysThatAreSpeltAnewWithNoTriggers(t *testing.T) {
	t.Parallel()
	const respell = "UPDATE tags SET id = lower(id)"
	t.Run("between attempts", func(t *testing.T) {
		db := newDatabase(t, upperTags)
		was := db.schema()
		db.do(start, cutover, rollback)
		sameLines(t, "schema", db.schema(), was)
		db.exec(respell)
		db.do(start)
		db.refersAsSpelt(lowerTag)
	})
	t.Run("after the seeding", func(t *testing.T) {
		db := newDatabase(t, upperTags)
		db.doWith(migrate.Options{Progress: func(p migrate.Progress) {
			if p.Title == "create the functions" {
				db.exec(respell)
			}
		}}, start)
		db.refersAsSpelt(lowerTag)
		db.do(cutover, finalize)
		db.want("SELECT proname FROM pg_proc WHERE pronamespace = 'snowkey'::regnamespace", "next_id")
	})
}
