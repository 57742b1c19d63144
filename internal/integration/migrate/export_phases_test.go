package migrate_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/snowkey-go/snowkey/core"
	"github.com/snowkey-go/snowkey/migrate"
)

// library needs --ref for its empty table, and has a table that a later migration can take.
const library = `
CREATE TABLE authors (id uuid PRIMARY KEY DEFAULT gen_random_uuid(), name text,
    created_at timestamptz DEFAULT '2025-01-01Z');
CREATE TABLE books (id text PRIMARY KEY, author_id uuid NOT NULL REFERENCES authors, created_at timestamptz);
CREATE TABLE likes (author_id uuid);
CREATE TABLE readers (id uuid PRIMARY KEY, favourite uuid REFERENCES authors,
    created_at timestamptz DEFAULT '2025-01-01Z');
CREATE VIEW credits AS SELECT b.id, name FROM books b JOIN authors a ON a.id = author_id`

const libraryRows = `
INSERT INTO authors SELECT md5('a' || n)::uuid, 'a' || n FROM generate_series(1, 5) n;
INSERT INTO books SELECT upper(md5('b' || name)::uuid::text), id, '2025-02-01Z' FROM authors;
INSERT INTO readers SELECT md5('r' || name)::uuid, id FROM authors`

var libraryOpts = migrate.Options{Skip: names("readers"), Refs: names("likes.author_id")}

// stops expects an exported file to fail with an error that says all the given things, and to change nothing.
func (db *database) stops(sql string, says ...string) {
	db.t.Helper()
	const snowkey = "SELECT count(*) FROM pg_class WHERE relnamespace = to_regnamespace('snowkey')"
	schema, relations := db.schema(), db.admin.text(snowkey)
	_, err := db.conn.Exec(db.t.Context(), sql)
	if err == nil {
		db.t.Fatalf("no error; want one that says %q", says)
	}
	contains(db.t, err.Error(), says...)
	sameLines(db.t, "the schema after a refusal", db.schema(), schema)
	db.admin.want(snowkey, relations)
}

// ignores expects an exported file to write nothing at all.
func (db *database) ignores(sql string) {
	db.t.Helper()
	db.exec("BEGIN READ ONLY;\n" + sql + "COMMIT")
}

func TestExportInEveryPhase(t *testing.T) {
	t.Parallel()
	online := newDatabase(t, library, libraryRows)
	_, err := online.migrator(none).Export(t.Context())
	if _, blocked := errors.AsType[*migrate.BlockedError](err); !blocked {
		t.Errorf("a plan with blockers gave %v", err)
	}
	first := online.export(libraryOpts)
	files := map[migrate.Phase]string{}
	note := func() {
		phase := online.status().Phase
		files[phase] = online.export(none)
		if phase != migrate.RolledBack && phase != migrate.Finalized {
			online.stops(first, "in the middle of an online migration", string(phase))
		}
	}
	// interrupt stops a command as its second step begins.
	interrupt := func(s step) {
		opts := online.inPieces(none)
		opts.Progress = func(p migrate.Progress) {
			if p.Step == 2 {
				online.kill()
			}
		}
		if s(online.migrator(opts), t.Context()) == nil {
			t.Fatal("the command was not interrupted")
		}
		note()
	}
	online.doWith(libraryOpts, prepare)
	note()
	interrupt(start)
	interrupt(rollback)
	online.do(rollback)
	note()
	online.doWith(libraryOpts, start)
	note()
	online.stopAfter(1, none, cutover)
	note()
	online.do(cutover)
	note()
	interrupt(finalize)
	online.do(finalize)
	note()
	if len(files) != 9 {
		t.Errorf("only %d phases were reached", len(files))
	}
	online.ignores(first)

	for phase, sql := range files {
		if sql != first {
			t.Errorf("the phase %s gives another file", phase)
		}
	}
	filled := online.twin(library, libraryRows, first)
	filled.sameAs(online)
	filled.ignores(first)
	if status := filled.status(); status.Phase != migrate.Finalized || len(status.Tables) != 4 {
		t.Errorf("the status is %+v", status)
	}
	empty := online.twin(library, first)
	sameLines(t, "the empty schema", empty.schema(), online.schema())
	empty.want("INSERT INTO authors (name) VALUES ('new') RETURNING id > 0 AND legacy_uuid IS NULL", "t")

	// A reset of the application's schema leaves the state behind, and a dump of the schema alone leaves it empty.
	for _, reset := range []string{"", "TRUNCATE snowkey.migration, snowkey.migration_steps, snowkey.map;"} {
		empty.exec(reset + "DROP TABLE authors, books, likes, readers CASCADE;" + library + ";" + libraryRows + ";" + first)
		sameLines(t, "the content after a reset", empty.content().lines(), online.content().lines())
		empty.want("SELECT phase FROM snowkey.migration", "finalized")
	}
}

func TestExportFollowsRetireAndLaterMigrations(t *testing.T) {
	t.Parallel()
	retire := func(db *database) {
		check(t, db.migrator(none).Retire(t.Context(), migrate.RetireOptions{Forget: true}))
	}
	online := newDatabase(t, library, libraryRows)
	online.doWith(libraryOpts, run)
	first := online.export(none)
	offline := online.twin(library, libraryRows, first)
	retire(online)
	retire(offline)
	offline.sameAs(online)
	online.ignores(first)

	retired := online.twin(library, libraryRows, online.export(none))
	sameLines(t, "the retired schema", retired.schema(), online.schema())
	sameLines(t, "the retired content", retired.content().lines(), online.content().lines())

	// The readers were made in the same instant as the authors, whose IDs have been forgotten.
	rest := migrate.Options{Tables: names("readers")}
	second := online.export(rest)
	online.doWith(rest, run)
	offline.exec(second)
	offline.sameAs(online)
	offline.want("SELECT count(*) FROM readers JOIN authors USING (id)", "0")
	offline.ignores(first)
	online.twin(library).stops(second, "public.authors has not had the migration that came before this one")
}

func TestExportKeepsTheIDsOfAnEarlierAttempt(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, library, libraryRows)
	layout, err := core.ParseLayout("epoch=2020-01-01,tick=1ms,time=41,node=10,seq=12")
	check(t, err)
	otherLayout := libraryOpts
	otherLayout.Layout = layout
	other := db.export(otherLayout)
	db.doWith(libraryOpts, start, rollback)
	pairs := db.texts("SELECT map::text FROM snowkey.map")
	db.exec("INSERT INTO authors VALUES (md5('late')::uuid, 'late')")
	was := db.remember()
	db.stops(other, "has IDs in the layout epoch=2024-01-01")
	db.exec(db.export(none))
	was.carriedOver()
	now := db.texts("SELECT map::text FROM snowkey.map")
	if slices.ContainsFunc(pairs, func(pair string) bool { return !slices.Contains(now, pair) }) {
		t.Errorf("the map had %v, and has %v", pairs, now)
	}

	install, err := migrate.InstallSQL(core.Layout{})
	check(t, err)
	installed := db.twin(library, libraryRows, install)
	drawn := installed.text("SELECT snowkey.next_id()")
	installed.stops(other, "has IDs in the layout epoch=2024-01-01")
	installed.exec(db.export(none))
	installed.want("INSERT INTO authors DEFAULT VALUES RETURNING id > "+drawn, "t")

	leased := db.twin(library, "CREATE SCHEMA snowkey; CREATE TABLE snowkey.lease_namespaces AS SELECT 'other' AS layout")
	leased.stops(db.export(none), "has IDs in the layout other")
}

func TestExportRunsSuppliedSQLAndKeepsSettings(t *testing.T) {
	t.Parallel()
	schema := []string{
		`CREATE TABLE cards (id uuid PRIMARY KEY DEFAULT gen_random_uuid(), title text);
		INSERT INTO cards VALUES (md5('c')::uuid, 'old'); CREATE VIEW card_list AS SELECT id, title FROM cards;
		CREATE FUNCTION first_card() RETURNS text LANGUAGE plpgsql
		AS 'DECLARE found cards.id%TYPE; BEGIN SELECT id INTO found FROM cards LIMIT 1; RETURN found IS NOT NULL; END'`,
		cardFunctions("uuid") + `
		CREATE TRIGGER add_card INSTEAD OF INSERT ON card_list FOR EACH ROW EXECUTE FUNCTION add_card();
		CREATE TRIGGER check_card AFTER INSERT ON cards FOR EACH ROW EXECUTE FUNCTION check_card()`,
	}
	online := newDatabase(t, schema...)
	const odd = "-- +goose Down\r\nSET search_path = public; RESET work_mem; SET SESSION TIME ZONE 'UTC';\n"
	online.doWith(migrate.Options{CutoverSQL: odd + cardFunctions("bigint"), RollbackSQL: cardFunctions("uuid")}, run)
	sql := online.export(none)
	if strings.Contains(sql, "\n-- +goose Down") {
		t.Error("goose would take a line of the supplied SQL for its own")
	}

	offline := online.twin(schema...)
	offline.exec("CREATE SCHEMA public_uuid; SET search_path = public_uuid, public")
	offline.exec("SET work_mem = '5MB'; SET TIME ZONE 'Asia/Seoul'")
	offline.want("SELECT first_card()", "true")
	const settings = "SELECT name || '=' || setting FROM pg_settings"
	outside := offline.texts(settings)
	offline.exec("BEGIN; SET LOCAL maintenance_work_mem = '7MB'")
	inside := offline.texts(settings)
	offline.exec(sql)
	sameLines(t, "the settings in the transaction", offline.texts(settings), inside)
	offline.exec("COMMIT; DROP SCHEMA public_uuid")
	sameLines(t, "the settings after it", offline.texts(settings), outside)
	offline.sameAs(online)
	offline.want("SELECT first_card()", "true")
	offline.want("INSERT INTO card_list (title) VALUES ('new') RETURNING title", "new")
}
