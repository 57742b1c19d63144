package migrate_test

import (
	"fmt"
	"testing"

	"github.com/snowkey-go/snowkey/migrate"
)

func TestAViewThatIsWrittenThroughATrigger(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, `CREATE TABLE cards (id uuid PRIMARY KEY DEFAULT gen_random_uuid(), title text);
		CREATE VIEW card_list AS SELECT id, title FROM cards;
		CREATE FUNCTION add_card() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
			INSERT INTO public.cards (title) VALUES (NEW.title) RETURNING id INTO NEW.id; RETURN NEW; END $$;
		CREATE TRIGGER add_card INSTEAD OF INSERT ON card_list FOR EACH ROW EXECUTE FUNCTION add_card()`)
	opts := migrate.Options{AcceptFunctions: names("add_card")}
	contains(t, fmt.Sprint(db.plan(opts).Warnings),
		"view public.card_list is written through the INSTEAD OF trigger add_card")

	const insert = "INSERT INTO card_list (title) VALUES ('new') RETURNING pg_typeof(id)"
	db.doWith(opts, start)
	db.app(oldPath).want(insert, "uuid")
	db.app(newPath).refuses(insert, "55000")
	db.do(cutover)
	db.app(newPath).want(insert, "bigint")
	db.app(oldPath).refuses(insert, "55000")
	db.app(oldPath).want("SELECT count(id) FROM card_list", "2")
}
