package migrate_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/snowkey-go/snowkey/migrate"
)

const (
	addCard = `CREATE OR REPLACE FUNCTION add_card() RETURNS trigger LANGUAGE plpgsql AS $$
		DECLARE made %s; result card_list%%ROWTYPE;
		BEGIN
			INSERT INTO cards (title) VALUES (NEW.title) RETURNING id INTO made;
			SELECT * INTO result FROM card_list WHERE id = made;
			RETURN result;
		END $$;`
	checkCard = `CREATE OR REPLACE FUNCTION check_card() RETURNS trigger LANGUAGE plpgsql AS $$
		DECLARE found %s; BEGIN SELECT id INTO found FROM cards WHERE id = NEW.id; RETURN NULL; END $$;`
	titleOf = `DROP FUNCTION IF EXISTS title_of; CREATE FUNCTION title_of(a %s) RETURNS text LANGUAGE sql
		SET search_path = public AS 'SELECT title FROM cards WHERE id = a';`
	unchecked = "SET LOCAL check_function_bodies = off;\n"
)

func cardFunctions(key string) string {
	return fmt.Sprintf(titleOf, key) + unchecked + fmt.Sprintf(checkCard, key) + fmt.Sprintf(addCard, key)
}

func TestSuppliedSQLIsRehearsed(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, `CREATE TABLE cards (id uuid PRIMARY KEY DEFAULT gen_random_uuid(), title text);
		CREATE INDEX by_title ON cards (title); CREATE TABLE log (n serial, card text);
		CREATE VIEW card_list AS SELECT id, title FROM cards`, cardFunctions("uuid")+`
		CREATE TRIGGER add_card INSTEAD OF INSERT ON card_list FOR EACH ROW EXECUTE FUNCTION add_card();
		CREATE TRIGGER check_card AFTER INSERT ON cards FOR EACH ROW EXECUTE FUNCTION check_card()`)
	was := db.remember()
	// The plan would time out on any lock that stops this writer.
	writer := db.app("public")
	writer.exec("BEGIN; LOCK cards, log, card_list IN ROW EXCLUSIVE MODE")
	good := migrate.Options{CutoverSQL: cardFunctions("bigint"), RollbackSQL: cardFunctions("uuid")}
	good.LockWait = 2 * time.Second

	const cutoverFails, warned = "supplied_sql_fails --cutover-sql", "supplied_sql_unrehearsed --cutover-sql"
	for _, c := range []struct{ before, after, back, finding, says string }{
		{before: fmt.Sprintf(addCard, "bigint"), finding: cutoverFails, says: `line 1: relation "card_list" does not exist`},
		{before: "\nCOMMIT;", finding: cutoverFails, says: "line 2: EXECUTE of transaction commands"},
		{before: "CREATE TYPE AS;", finding: cutoverFails, says: "syntax error"},
		{before: "UPDATE public.cards SET id = gen_random_uuid();", finding: cutoverFails, says: "is of type bigint"},
		{before: "DROP FUNCTION check_card;", finding: cutoverFails, says: "cannot drop function"},
		{after: "DROP FUNCTION add_card", finding: cutoverFails, says: "trigger add_card on view public.card_list needs it"},
		{after: fmt.Sprintf(checkCard, "uuid"), finding: "supplied_sql_fails function public.check_card()", says: "line 2"},
		{back: "DROP FUNCTION title_of(bigint)", finding: "supplied_sql_fails --rollback-sql", says: "does not exist"},
		{
			before: `DROP INDEX by_title;
				DO $$ BEGIN TRUNCATE cards; END $$;
				SELECT nextval('public.log_n_seq');
				DROP TABLE log; DROP TABLE IF EXISTS log;
				RESET search_path; ALTER TABLE cards ADD x int; SET search_path = public;`,
			finding: warned, says: "line 1, 2, 3, 4, 5",
		},
		{after: `ALTER TABLE log ALTER card TYPE bigint USING NULL; CREATE INDEX ON public.cards (legacy_uuid);
			DROP TRIGGER check_card ON cards; INSERT INTO log (card) SELECT id FROM snowkey.map`},
	} {
		opts := good
		opts.CutoverSQL = c.before + opts.CutoverSQL + c.after
		opts.RollbackSQL += c.back
		want := map[string][]string{c.finding: {c.says}}
		delete(want, "")
		plan := db.plan(opts)
		wantFindings(t, append(plan.Blockers, plan.Warnings...), "supplied", want)
	}
	writer.exec("ROLLBACK")
	db.want("SELECT is_called FROM log_n_seq", "f")
	was.restored()

	db.doWith(good, start)
	corrected := db.plan(migrate.Options{CutoverSQL: fmt.Sprintf(addCard, "bigint")})
	wantFindings(t, corrected.Blockers, "", map[string][]string{cutoverFails: {"card_list"}})
	unchanged := db.plan(good)
	wantFindings(t, append(unchanged.Blockers, unchanged.Warnings...), "", nil)

	// The supplied SQL takes the pins away, and the swap puts them back.
	db.do(cutover)
	db.app(oldPath).exec("INSERT INTO cards (title) VALUES ('old')")
	db.app("public").exec("INSERT INTO card_list (title) VALUES ('new'); DELETE FROM cards")
	db.do(rollback)
	was.restored()
}
