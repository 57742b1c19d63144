package neighbours

import (
	"context"
	"crypto/rand"
	"database/sql"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"testing"

	migratepgx "github.com/golang-migrate/migrate/v4/database/pgx/v5"
	"github.com/pressly/goose/v3"

	. "github.com/snowkey-go/snowkey/internal/neighbours/fixture"
	"github.com/snowkey-go/snowkey/internal/testdb"
	"github.com/snowkey-go/snowkey/migrate"
)

// These tests run golang-migrate and goose as a service does at start-up, beside a Snowkey migration.

const (
	uuidPath   = "public_uuid,public"
	bigintPath = "public_bigint,public"
)

// A startUp runs a tool on its folder, which has one file for each statement.
type startUp func(t *testing.T, dsn string, statements ...string) error

func golangMigrateOn(table string) startUp {
	return func(_ *testing.T, dsn string, statements ...string) error {
		return golangMigrateUp(dsn, migratepgx.Config{MigrationsTable: table}, filesOf("%d_a.up.sql", "", statements))
	}
}

func gooseOn(table string) startUp {
	return func(t *testing.T, dsn string, statements ...string) error {
		return gooseUp(t, dsn, filesOf("%d_a.sql", "-- +goose Up\n", statements), goose.WithTableName(table))
	}
}

// olderGoose uses the functions that came before goose's Provider.
func olderGoose(t *testing.T, dsn string, statements ...string) error {
	db := Must(sql.Open("pgx", dsn))
	defer db.Close()
	goose.SetLogger(goose.NopLogger())
	goose.SetBaseFS(folderOf(filesOf("%d_a.sql", "-- +goose Up\n", statements)))
	defer goose.SetBaseFS(nil)
	return goose.UpContext(t.Context(), db, ".")
}

func filesOf(pattern, header string, statements []string) map[string]string {
	files := map[string]string{}
	for i, statement := range statements {
		files[fmt.Sprintf(pattern, i+1)] = header + statement + ";\n"
	}
	return files
}

var (
	usualGolangMigrate = golangMigrateOn("schema_migrations")
	usualGoose         = gooseOn("goose_db_version")
)

// countRun is every folder's first migration, so that a replay shows.
const countRun = "INSERT INTO public.runs DEFAULT VALUES"

// toolDatabase has two tables with UUID keys. Their owner runs Snowkey, and another role can run the tools.
type toolDatabase struct {
	t                 *testing.T
	admin, owner      *sql.DB
	ownerDSN, toolDSN string
	ownerRole         string
	// warnings holds those of the last command.
	warnings string
	// atEachStep, if set, is called before each step of a command.
	atEachStep func()
}

func newToolDatabase(t *testing.T) *toolDatabase {
	adminDSN := testdb.Postgres(t)
	db := &toolDatabase{t: t, admin: Must(sql.Open("pgx", adminDSN))}
	t.Cleanup(func() { db.admin.Close() })
	var toolRole string
	db.ownerRole, db.ownerDSN = db.newRole(adminDSN)
	toolRole, db.toolDSN = db.newRole(adminDSN)
	db.owner = Must(sql.Open("pgx", db.ownerDSN))
	t.Cleanup(func() { db.owner.Close() })

	name := db.text("SELECT quote_ident(current_database())")
	db.exec(db.admin, "ALTER DATABASE "+name+" OWNER TO "+db.ownerRole)
	db.exec(db.owner, `CREATE TABLE users (id uuid PRIMARY KEY DEFAULT gen_random_uuid());
		CREATE TABLE orders (id uuid PRIMARY KEY, user_id uuid REFERENCES users);
		INSERT INTO users DEFAULT VALUES;
		CREATE TABLE runs ();
		GRANT INSERT ON runs TO `+toolRole+`; GRANT CREATE ON SCHEMA public TO `+toolRole)
	return db
}

func (db *toolDatabase) newRole(adminDSN string) (name, dsn string) {
	name, password := "role_"+strings.ToLower(rand.Text()), rand.Text()
	db.exec(db.admin, "CREATE ROLE "+name+" LOGIN PASSWORD '"+password+"'")
	db.t.Cleanup(func() {
		drop := fmt.Sprintf("REASSIGN OWNED BY %[1]s TO CURRENT_USER; DROP OWNED BY %[1]s; DROP ROLE %[1]s", name)
		if _, err := db.admin.ExecContext(context.Background(), drop); err != nil {
			db.t.Logf("drop the role %s: %v", name, err)
		}
	})
	address := Must(url.Parse(adminDSN))
	address.User = url.UserPassword(name, password)
	return name, address.String()
}

func onPath(dsn, path string) string {
	address := Must(url.Parse(dsn))
	query := address.Query()
	query.Set("search_path", path)
	address.RawQuery = query.Encode()
	return address.String()
}

func (db *toolDatabase) exec(as *sql.DB, statement string) {
	db.t.Helper()
	_, err := as.ExecContext(db.t.Context(), statement)
	Check(db.t, err)
}

func (db *toolDatabase) text(query string) (text string) {
	db.t.Helper()
	Check(db.t, db.admin.QueryRowContext(db.t.Context(), query).Scan(&text))
	return text
}

func (db *toolDatabase) migrator() *migrate.Migrator {
	return Must(migrate.New(db.ownerDSN, migrate.Options{Progress: func(p migrate.Progress) {
		db.warnings += p.Warning
		if db.atEachStep != nil && p == (migrate.Progress{Step: p.Step, Steps: p.Steps, Title: p.Title}) {
			db.atEachStep()
		}
	}}))
}

type snowkeyCommand = func(*migrate.Migrator, context.Context) error

var (
	snowkeyPrepare  snowkeyCommand = (*migrate.Migrator).Prepare
	snowkeyStart    snowkeyCommand = (*migrate.Migrator).Start
	snowkeyCutover  snowkeyCommand = (*migrate.Migrator).Cutover
	snowkeyRollback snowkeyCommand = (*migrate.Migrator).Rollback
	snowkeyFinalize snowkeyCommand = (*migrate.Migrator).Finalize
)

func (db *toolDatabase) do(commands ...snowkeyCommand) {
	db.t.Helper()
	for _, command := range commands {
		db.warnings = ""
		Check(db.t, command(db.migrator(), db.t.Context()))
	}
}

// planSays returns the plan's warnings of migration tools, a line for each.
func (db *toolDatabase) planSays() (lines string) {
	for _, w := range Must(db.migrator().Plan(db.t.Context())).Warnings {
		if strings.HasPrefix(w.Code, "migration_tool") {
			lines += w.Code + ": " + w.Object + " " + w.Problem + "\n"
		}
	}
	return lines
}

// upToDate runs tools that have nothing pending on each path, and expects no error and no change.
func (db *toolDatabase) upToDate(dsn string, paths []string, tools ...startUp) {
	db.t.Helper()
	const snapshot = "SELECT (SELECT count(*) FROM public.runs) || ' runs, relations: ' || count(*) FROM pg_class"
	before := db.text(snapshot)
	for _, path := range paths {
		for _, up := range tools {
			Check(db.t, up(db.t, onPath(dsn, path), countRun))
		}
	}
	Equal(db.t, "the database", db.text(snapshot), before)
}

func (db *toolDatabase) wantNothingLeft() {
	db.t.Helper()
	Equal(db.t, "warnings", db.warnings, "")
	Equal(db.t, "what is left", db.text(`SELECT coalesce(string_agg(name, ', '), '') FROM (
		SELECT nspname FROM pg_namespace WHERE nspname ~ '_(uuid|bigint)$'
		UNION ALL SELECT tgname FROM pg_trigger WHERE NOT tgisinternal) found (name)`), "")
}

var bothPaths = []string{uuidPath, bigintPath}

func TestToolsWithNothingPendingInEveryPhase(t *testing.T) {
	db := newToolDatabase(t)
	Check(t, usualGolangMigrate(t, db.ownerDSN, countRun))
	Check(t, usualGoose(t, db.ownerDSN, countRun))
	said := db.planSays()
	Contains(t, said, "migration_tool: public.schema_migrations belongs to golang-migrate")
	Contains(t, said, "migration_tool: public.goose_db_version belongs to goose")

	// The tools run after each command, and before its first step and its last, which may make or drop a view schema.
	phases := map[string]bool{}
	runTools := func() {
		phases[string(Must(db.migrator().Status(t.Context())).Phase)] = true
		db.upToDate(db.ownerDSN, bothPaths, usualGolangMigrate, usualGoose, olderGoose)
	}
	db.atEachStep = func() {
		status := Must(db.migrator().Status(t.Context()))
		if !phases[string(status.Phase)] || status.StepsDone == status.Steps-1 {
			runTools()
		}
	}
	for _, attempt := range [][]snowkeyCommand{
		{snowkeyPrepare, snowkeyStart, snowkeyCutover, snowkeyRollback},
		{snowkeyStart, snowkeyCutover, snowkeyFinalize},
	} {
		for _, command := range attempt {
			db.do(command)
			runTools()
		}
		db.wantNothingLeft()
	}
	Equal(t, "phases", strings.Join(slices.Sorted(maps.Keys(phases)), " "),
		"cut_over cutting_over finalized finalizing not_started prepared rolled_back rolling_back started starting")
}

func TestToolsWithAMigrationPending(t *testing.T) {
	const pending = "CREATE TABLE notes ()"
	for name, c := range map[string]struct {
		up   startUp
		says string
	}{
		"golang-migrate": {usualGolangMigrate, `"schema_migrations" is not a table`},
		"goose":          {usualGoose, "a migration cannot run with public_uuid in the search path"},
		"older goose":    {olderGoose, "a migration cannot run with public_uuid in the search path"},
	} {
		t.Run(name, func(t *testing.T) {
			db := newToolDatabase(t)
			Check(t, c.up(t, db.ownerDSN, countRun))
			db.do(snowkeyPrepare)
			ErrorSays(t, c.up(t, onPath(db.ownerDSN, uuidPath), countRun, pending), c.says)
			db.upToDate(db.ownerDSN, bothPaths, c.up)

			// It runs on the plain path, and then counts as done on the views too.
			Check(t, c.up(t, db.ownerDSN, countRun, pending))
			Check(t, c.up(t, onPath(db.ownerDSN, uuidPath), countRun, pending))
			const whereNotes = "SELECT string_agg(schemaname, ',') FROM pg_tables WHERE tablename = 'notes'"
			Equal(t, "the schemas with notes", db.text(whereNotes), "public")
			db.do(snowkeyRollback)
			db.wantNothingLeft()
		})
	}
}

func TestGoosesCopyFollowsItsTable(t *testing.T) {
	db := newToolDatabase(t)
	Check(t, usualGoose(t, db.ownerDSN, countRun, "SELECT"))
	db.exec(db.admin, "CREATE PUBLICATION everything FOR ALL TABLES")
	db.do(snowkeyPrepare)
	const rows = "SELECT coalesce(string_agg(v::text, ' ' ORDER BY id), '') FROM %s.goose_db_version v"
	for _, change := range []string{
		"UPDATE goose_db_version SET is_applied = false WHERE version_id = 1",
		"DELETE FROM goose_db_version WHERE version_id = 2",
		"TRUNCATE goose_db_version",
	} {
		db.exec(db.owner, change)
		Equal(t, change, db.text(fmt.Sprintf(rows, "public_uuid")), db.text(fmt.Sprintf(rows, "public")))
	}
}

func TestToolsOfAnotherRole(t *testing.T) {
	db := newToolDatabase(t)
	Check(t, usualGolangMigrate(t, db.toolDSN, countRun))
	Check(t, usualGoose(t, db.toolDSN, countRun))

	// With no right on the tools' tables, Snowkey can only make views, which goose's Provider does not accept.
	Contains(t, db.planSays(), "migration_tool_on_views: public.goose_db_version belongs to goose, whose Provider fails")
	db.do(snowkeyStart)
	Contains(t, db.warnings, "grant this role SELECT and TRIGGER")
	db.upToDate(db.toolDSN, bothPaths, usualGolangMigrate, olderGoose)

	db.exec(db.admin, "GRANT SELECT, TRIGGER ON goose_db_version TO "+db.ownerRole)
	db.do(snowkeyPrepare)
	db.upToDate(db.toolDSN, bothPaths, usualGolangMigrate, usualGoose)
	Check(t, usualGoose(t, db.toolDSN, countRun, "SELECT"))
	Check(t, usualGoose(t, onPath(db.toolDSN, bigintPath), countRun, "SELECT"))
	db.do(snowkeyCutover, snowkeyFinalize)
	db.wantNothingLeft()
}

func TestToolsWhenASuperuserMigrates(t *testing.T) {
	db := newToolDatabase(t)
	Check(t, usualGoose(t, db.toolDSN, countRun))
	db.exec(db.admin, "ALTER ROLE "+db.ownerRole+" SUPERUSER")
	other, _ := db.newRole(db.ownerDSN)
	db.exec(db.admin, "ALTER TABLE users OWNER TO "+other+"; ALTER TABLE orders OWNER TO "+other)
	db.do(snowkeyPrepare)
	Equal(t, "the copy's owner", db.text("SELECT tableowner FROM pg_tables WHERE schemaname = 'public_uuid'"), other)

	// The tables' owner now runs the trigger, with no right on goose's table.
	Check(t, usualGoose(t, db.toolDSN, countRun, "SELECT"))
	Check(t, usualGoose(t, onPath(db.toolDSN, uuidPath), countRun, "SELECT"))
}

func TestToolsWithOtherNamesAndSchemas(t *testing.T) {
	db := newToolDatabase(t)
	db.exec(db.owner, `CREATE SCHEMA "Shop"; CREATE TABLE "Shop".items (id uuid PRIMARY KEY);
		CREATE SCHEMA meta; CREATE TABLE meta.runs (version bigint, dirty boolean);
		CREATE TABLE drafts (version bigint, dirty boolean, body text);
		CREATE TABLE flyway_schema_history ()`)
	tools := []startUp{golangMigrateOn("It's applied"), gooseOn("versions")}
	for _, up := range tools {
		Check(t, up(t, onPath(db.ownerDSN, `"Shop",public`), countRun))
	}
	inFull := gooseOn("meta.applied")
	Check(t, inFull(t, db.ownerDSN, countRun))

	said := db.planSays()
	Contains(t, said, `migration_tool: "Shop"."It's applied" belongs to golang-migrate`)
	Contains(t, said, "migration_tool_on_views: public.flyway_schema_history belongs to Flyway")
	Equal(t, "the plan names drafts", strings.Contains(said, "drafts"), false)

	db.do(snowkeyPrepare, snowkeyStart)
	printed := Must(db.migrator().Status(t.Context()))
	paths := []string{printed.UUIDPath, printed.BigintPath, `"Shop_uuid","Shop",public_uuid,public`}
	db.upToDate(db.ownerDSN, paths, append(tools, inFull)...)
	Equal(t, "a stand-in hides public.runs", db.text("SELECT to_regclass('public_uuid.runs') IS NOT NULL"), "false")
	db.do(snowkeyRollback)
	db.wantNothingLeft()
}

func TestToolsWhenAPlanMovesToAnotherSchema(t *testing.T) {
	db := newToolDatabase(t)
	db.exec(db.owner, "CREATE SCHEMA shop; CREATE TABLE shop.items (id uuid PRIMARY KEY)")
	Check(t, usualGolangMigrate(t, db.ownerDSN, countRun))
	Check(t, usualGoose(t, db.ownerDSN, countRun))
	for _, tables := range []string{"public.*", "shop.*"} {
		Check(t, Must(migrate.New(db.ownerDSN, migrate.Options{Tables: []string{tables}})).Prepare(t.Context()))
	}
	db.upToDate(db.ownerDSN, []string{"shop_uuid,shop,public"}, usualGolangMigrate, usualGoose)
	db.do(snowkeyRollback)
	db.wantNothingLeft()
}

func TestToolsOnAMigrationFromBeforeStandIns(t *testing.T) {
	db := newToolDatabase(t)
	// The tools' tables come late, so the view schemas are as an earlier release made them.
	db.do(snowkeyStart, snowkeyCutover)
	Check(t, usualGolangMigrate(t, db.ownerDSN, countRun))
	Check(t, usualGoose(t, db.ownerDSN, countRun))
	if usualGolangMigrate(t, onPath(db.ownerDSN, uuidPath), "SELECT 1/0") == nil {
		t.Fatal("golang-migrate did not replay its first migration without a stand-in")
	}

	db.do(snowkeyPrepare)
	Contains(t, db.warnings, "finds public_uuid.schema_migrations in its place")
	db.exec(db.owner, "DROP TABLE public_uuid.schema_migrations")
	db.do(snowkeyPrepare)
	db.upToDate(db.ownerDSN, bothPaths, usualGolangMigrate, usualGoose)
	db.do(snowkeyFinalize)
	db.wantNothingLeft()
}

func TestAViewSchemaThatIsLeftBehind(t *testing.T) {
	for name, commands := range map[string][]snowkeyCommand{
		"finalize": {snowkeyCutover, snowkeyFinalize},
		"rollback": {snowkeyRollback},
	} {
		t.Run(name, func(t *testing.T) {
			db := newToolDatabase(t)
			Check(t, usualGolangMigrate(t, db.ownerDSN, countRun))
			Check(t, usualGoose(t, db.ownerDSN, countRun))
			db.do(snowkeyStart)
			db.exec(db.owner, "CREATE TABLE public_bigint.notes (id serial)")
			db.do(commands...)
			Contains(t, db.warnings, "the schema public_bigint is left behind; "+
				"it holds table public_bigint.notes, sequence public_bigint.notes_id_seq.")
			Equal(t, "the warnings name public_uuid", strings.Contains(db.warnings, "public_uuid"), false)
			db.upToDate(db.ownerDSN, bothPaths, usualGolangMigrate, usualGoose)

			db.exec(db.owner, "ALTER TABLE public_bigint.notes SET SCHEMA public; DROP SCHEMA public_bigint CASCADE")
			db.upToDate(db.ownerDSN, bothPaths, usualGolangMigrate, usualGoose)
			db.do(commands[len(commands)-1])
			db.wantNothingLeft()
		})
	}
}
