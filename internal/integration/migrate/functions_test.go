package migrate_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/snowkey-go/snowkey/migrate"
)

// wantFindings expects one finding for each key, which is its code and its object, and no other of those
// codes. Each must say what the key's value lists, and offer no flag that it does not list.
func wantFindings(t *testing.T, findings []migrate.Finding, codePrefix string, want map[string][]string) {
	t.Helper()
	seen := 0
	for _, f := range findings {
		if !strings.HasPrefix(f.Code, codePrefix) {
			continue
		}
		says, wanted := want[f.Code+" "+f.Object]
		if !wanted || slices.ContainsFunc(f.Flags, func(flag string) bool { return !slices.Contains(says, flag) }) {
			t.Errorf("unexpected %s: %s", f.Code, f)
			continue
		}
		contains(t, f.String(), says...)
		seen++
	}
	if seen != len(want) {
		t.Errorf("got %d of the %d findings: %v", seen, len(want), findings)
	}
}

// The applications keep their connections, and so whatever those have compiled.
func TestHarmlessFunctionsServeBothApplicationsInEveryPhase(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, file(t, "functions.sql"))
	was := db.remember()
	oldApp, newApp := db.app(oldPath+",util"), db.app(newPath+",util")
	written := 0
	write := func(apps ...*client) {
		t.Helper()
		for _, app := range apps {
			app.exec("INSERT INTO cards (board_id) SELECT id FROM boards")
			written++
			app.want("SELECT t.cards FROM cards c JOIN teams t ON t.id = c.team_id", fmt.Sprint(written))
			app.want("SELECT placed() + count(*) FROM titles", fmt.Sprint(1+written))
			app.exec("SELECT clear(), purge(), busy()")
		}
	}
	for _, s := range []step{prepare, start} {
		write(oldApp)
		db.do(s)
	}
	write(oldApp, newApp)
	db.doWith(db.atEachPiece(none, func(string) { write(oldApp, newApp) }), cutover)
	write(oldApp, newApp)
	db.doWith(db.atEachPiece(none, func(string) { write(oldApp) }), rollback)
	write(oldApp)
	sameLines(t, "the schema after rollback", db.schema(), was.schema)

	db.do(start)
	write(oldApp, newApp)
	db.do(cutover)
	write(oldApp, newApp)
	db.do(finalize)
	write(newApp)
	sameLines(t, "the schema after finalize", structure(db.schema()), structure(was.schema))
}

func TestFunctionsAreToldApart(t *testing.T) {
	t.Parallel()
	trigger := func(name, on, body string) string {
		return fmt.Sprintf(`CREATE FUNCTION %s() RETURNS trigger LANGUAGE plpgsql AS $$ %s; RETURN NULL; END $$;
			CREATE TRIGGER %[1]s AFTER UPDATE ON %[3]s FOR EACH ROW EXECUTE FUNCTION %[1]s()`, name, body, on)
	}
	db := newDatabase(t, twoTables, fmt.Sprintf(nameOf, "uuid"),
		`CREATE DOMAIN ref AS uuid; CREATE TABLE outbox (payload jsonb, subject uuid, account ref REFERENCES accounts);
		CREATE VIEW listed AS SELECT id FROM accounts;
		CREATE FUNCTION list() RETURNS SETOF listed LANGUAGE sql AS 'TABLE listed'`,
		trigger("idle", "accounts", "DECLARE who uuid; BEGIN SELECT id INTO who FROM accounts"),
		"DROP TRIGGER idle ON accounts",
		trigger("typed", "outbox", "DECLARE who ref := NEW.account; BEGIN NULL"),
		trigger("doomed", "accounts", "DECLARE who uuid; BEGIN\n\nSELECT parent_id INTO who\nFROM accounts"),
		trigger("publish", "accounts", "BEGIN INSERT INTO outbox (payload) VALUES (to_jsonb(NEW))"),
		trigger("announce", "accounts", "BEGIN PERFORM pg_notify('a', NEW.id::text)"),
		trigger("remember", "accounts", "BEGIN INSERT INTO outbox (subject) VALUES (NEW.id)"),
		trigger("theirs", "accounts", "BEGIN PERFORM FROM accounts WHERE id = NEW.id"),
		`CREATE SCHEMA one CREATE TABLE things (id uuid PRIMARY KEY, n int);
		CREATE SCHEMA two CREATE TABLE things (id uuid PRIMARY KEY, n int)`,
		trigger("shared", "one.things", "BEGIN UPDATE things SET n = 1 WHERE id = NEW.id"),
		"CREATE TRIGGER shared AFTER INSERT ON two.things FOR EACH ROW EXECUTE FUNCTION shared()")
	db.admin.exec("ALTER FUNCTION theirs OWNER TO CURRENT_USER")
	want := map[string][]string{
		"function_fails function public.doomed()":       {"into who", "(line 3: SELECT parent_id INTO who)"},
		"function_fails function public.name_of(uuid)":  {"compares id with a"},
		"function_fails function public.typed()":        {"NEW.account"},
		"function_bound function public.list()":         {"the view public.listed"},
		"function_fails function public.remember()":     {"--ref public.outbox.subject"},
		"function_whole_row function public.publish()":  {"NEW whole", "gain columns", "--accept-function public.publish"},
		"function_unclear function public.announce()":   {"NEW.id", "--accept-function public.announce"},
		"function_owner function public.theirs()":       {"another role"},
		"function_search_path function public.shared()": {"things is in one or two"},
	}
	wantFindings(t, db.plan(none).Blockers, "", want)

	plan := db.plan(migrate.Options{
		CutoverSQL:      "ALTER FUNCTION list STABLE",
		RollbackSQL:     "ALTER FUNCTION list VOLATILE",
		AcceptFunctions: names("doomed", "name_of", "publish", "announce", "theirs", "shared"),
		Refs:            names("outbox.subject"),
	})
	wantFindings(t, plan.Blockers, "", map[string][]string{
		"function_fails function public.doomed()":       nil,
		"function_fails function public.typed()":        nil,
		"function_bound function public.list()":         nil,
		"function_owner function public.theirs()":       nil,
		"function_search_path function public.shared()": nil,
	})
	wantFindings(t, plan.Warnings, "accepted", map[string][]string{
		"accepted_function_fails function public.name_of(uuid)": nil,
	})
}

func TestAcceptedFunctionsThatGetTheTablesKeysArePinned(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, twoTables, `UPDATE accounts SET parent_id = id; CREATE TABLE outbox (payload jsonb);
		ALTER TABLE accounts ALTER id SET DEFAULT gen_random_uuid();
		CREATE FUNCTION has_parent(a accounts) RETURNS boolean LANGUAGE plpgsql
			AS 'BEGIN RETURN EXISTS (SELECT FROM accounts WHERE id = a.parent_id); END';
		CREATE FUNCTION publish() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
			INSERT INTO outbox SELECT to_jsonb(NEW) FROM accounts WHERE id = NEW.parent_id; RETURN NULL; END $$;
		CREATE TRIGGER publish AFTER INSERT ON accounts FOR EACH ROW EXECUTE FUNCTION publish();
		CREATE FUNCTION is_known(a uuid) RETURNS boolean LANGUAGE plpgsql
			AS 'BEGIN RETURN EXISTS (SELECT FROM accounts WHERE id = a); END';
		CREATE FUNCTION is_known(a bigint) RETURNS boolean LANGUAGE plpgsql
			AS 'BEGIN RETURN EXISTS (SELECT FROM accounts WHERE id = a); END';
		CREATE TABLE notes (account uuid REFERENCES accounts); INSERT INTO notes VALUES (md5('a1')::uuid);
		ALTER TABLE notes ENABLE ROW LEVEL SECURITY; CREATE POLICY known ON notes USING (is_known(account));
		GRANT ALL ON ALL TABLES IN SCHEMA public TO PUBLIC;
		CREATE FUNCTION first_id() RETURNS text LANGUAGE sql AS 'SELECT min(id::text) FROM accounts'`)
	opts := migrate.Options{AcceptFunctions: names("has_parent", "publish", "is_known", "first_id")}
	_, dsn := db.newRole()
	apps := map[*client]string{connect(t, withPath(dsn, oldPath)): "t", connect(t, withPath(dsn, newPath)): "f"}
	for _, s := range []step{start, cutover} {
		db.doWith(opts, s)
		for app, seesUUIDs := range apps {
			app.exec("INSERT INTO accounts (parent_id) SELECT id FROM accounts LIMIT 1")
			app.want("SELECT bool_and(has_parent(a)) FROM public.accounts a", "t")
			app.want("SELECT count(*) FROM notes", "1")
			app.want("SELECT length(first_id()) = 36", seesUUIDs)
		}
	}
	db.want("SELECT count(*) FROM outbox", "4")
}

// knownAccounts has a version for each kind of key of a function, and of one that only calls it.
const knownAccounts = `
	CREATE FUNCTION finds(a uuid) RETURNS boolean LANGUAGE plpgsql
		AS 'BEGIN RETURN EXISTS (SELECT FROM accounts WHERE id = a); END';
	CREATE FUNCTION finds(a bigint) RETURNS boolean LANGUAGE plpgsql
		AS 'BEGIN RETURN EXISTS (SELECT FROM accounts WHERE id = a); END';
	CREATE FUNCTION is_known(a uuid) RETURNS boolean LANGUAGE plpgsql AS 'BEGIN RETURN finds(a); END';
	CREATE FUNCTION is_known(a bigint) RETURNS boolean LANGUAGE plpgsql AS 'BEGIN RETURN finds(a); END'`

func TestFunctionsBehindOthersAndSuppliedOnesArePinned(t *testing.T) {
	t.Parallel()
	version := func(key string) string {
		return "CREATE OR REPLACE FUNCTION has_others() RETURNS boolean LANGUAGE sql " +
			"AS $$ SELECT EXISTS (SELECT FROM accounts WHERE id <> " + key + ") $$"
	}
	present := version("md5('nobody')::uuid")
	db := newDatabase(t, twoTables, knownAccounts, present,
		"CREATE VIEW known AS SELECT name FROM accounts WHERE is_known(id) AND has_others()")
	was, all := db.schema(), db.text("SELECT count(*) FROM accounts")
	opts := migrate.Options{AcceptFunctions: names("is_known", "finds"), CutoverSQL: version("1"), RollbackSQL: present}
	for _, s := range []step{start, cutover} {
		db.doWith(opts, s)
		db.app(oldPath).want("SELECT count(*) FROM known", all)
		db.app(newPath).want("SELECT count(*) FROM known", all)
	}
	db.do(rollback)
	sameLines(t, "the schema after rollback", db.schema(), was)
}

func TestWhatAcceptingAFunctionDoesNotSettle(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, twoTables, knownAccounts, `
		CREATE TABLE notes (account uuid REFERENCES accounts CONSTRAINT known CHECK (is_known(account)));
		CREATE FUNCTION refill() RETURNS void LANGUAGE sql
			AS 'TRUNCATE notes; INSERT INTO notes (account) SELECT id FROM accounts ORDER BY id'`)
	plan := db.plan(migrate.Options{AcceptFunctions: names("is_known", "finds", "refill")})
	contains(t, fmt.Sprint(plan.Blockers), "known", "hands a key to public.is_known, which reads the tables' keys")
	wantFindings(t, plan.Warnings, "accepted_function", map[string][]string{
		"accepted_function_on_views function public.refill()": {"may need the tables"},
	})
}

func TestUsersCodeRunsOnItsUsualSearchPath(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, twoTables, `UPDATE accounts SET name = 'ada';
		CREATE FUNCTION norm(text) RETURNS text LANGUAGE sql IMMUTABLE AS 'SELECT lower($1)';
		CREATE FUNCTION tidy(text) RETURNS text LANGUAGE plpgsql IMMUTABLE SET search_path = public
			AS 'BEGIN RETURN norm($1); END';
		CREATE INDEX tidied ON accounts (parent_id, tidy(name));
		ALTER FUNCTION tidy RESET search_path;
		ALTER TABLE accounts ADD CHECK (tidy(name) = name) NOT VALID, ADD CHECK (tidy(name) = name OR id = parent_id);
		CREATE SCHEMA logs CREATE TABLE tags (tag text);
		CREATE FUNCTION log_ddl() RETURNS event_trigger LANGUAGE plpgsql AS $$ BEGIN
			ASSERT current_schemas(false) @> '{public}' AND NOT current_schemas(false) && '{public_uuid,pg_catalog}';
			INSERT INTO logs.tags VALUES (norm(TG_TAG));
		END $$`)
	db.admin.exec("CREATE EVENT TRIGGER log_ddl ON ddl_command_end EXECUTE FUNCTION log_ddl()")
	before := db.schema()
	db.dsn = withPath(db.dsn, oldPath)
	db.do(start, cutover, finalize)
	db.want("SELECT count(*) > 0 FROM logs.tags WHERE tag = 'alter table'", "t")
	sameLines(t, "the schema after finalize", structure(db.schema()), structure(before))
}
