package migrate_test

import (
	"fmt"
	"testing"

	"github.com/snowkey-go/snowkey/migrate"
)

const teams = `
CREATE TABLE users (id uuid PRIMARY KEY, name text);
INSERT INTO users SELECT md5('u' || n)::uuid, 'u' || n FROM generate_series(1, 20) n;
CREATE TABLE teams (
    name    text PRIMARY KEY,
    members uuid[] DEFAULT '{}' CHECK (cardinality(members) < 9),
    guests  varchar(36)[] NOT NULL DEFAULT ARRAY[]::text[],
    leads   uuid[] UNIQUE
);
CREATE INDEX ON teams USING gin (members);
CREATE INDEX ON teams ((leads[1])) WHERE leads <> '{}' AND guests <> '{}';
CREATE POLICY led ON teams USING (coalesce(leads, '{}') && members);
CREATE VIEW memberships AS
SELECT t.name AS team, t.members, u.name FROM teams t JOIN users u ON u.id = ANY (t.members);
CREATE TABLE visitors (id varchar(36) PRIMARY KEY, name text);
CREATE VIEW invitations AS SELECT t.name AS team, v.name FROM teams t JOIN visitors v ON v.id = ANY (t.guests);
INSERT INTO visitors VALUES (md5('g')::uuid, 'g');
INSERT INTO teams
SELECT 't' || n, ARRAY[md5('u' || n + 1)::uuid, NULL, md5('u' || n)::uuid],
    ARRAY[upper(md5('u' || n)::uuid::text)], ARRAY[md5('u' || n)::uuid]
FROM generate_series(1, 19) n;
INSERT INTO teams VALUES ('none', NULL, '{}', NULL), ('empty', '{}', '{}', '{}'),
    ('deleted', ARRAY[md5('gone')::uuid], '{}', NULL),
    ('grid', format('[0:1][5:6]={{%s,NULL},{%s,%1$s}}', md5('u1'), md5('u2'))::uuid[], '{}', NULL);
UPDATE teams SET guests = guests || md5('g')::uuid::varchar WHERE name = 't2'`

// namesIn shows a team's array as its bounds and its users' names, with - for NULL and ? for a key of no user.
func namesIn(column, team string) string {
	return fmt.Sprintf(`SELECT CASE WHEN %[1]s IS NULL THEN 'NULL' ELSE concat(array_dims(%[1]s), (
		SELECT string_agg(CASE WHEN key IS NULL THEN '-' ELSE coalesce(u.name, '?') END, ' ' ORDER BY n)
		FROM unnest(%[1]s) WITH ORDINALITY e (key, n) LEFT JOIN users u ON u.id::text = lower(key::text))) END
		FROM teams WHERE name = '%[2]s'`, column, team)
}

// crews has a BEFORE trigger, which gives a table a second sync trigger.
const crews = `
CREATE TABLE crews AS SELECT name, members FROM teams;
CREATE FUNCTION recruit() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    NEW.members := NEW.members || (SELECT id FROM public.users WHERE name = 'u9'); RETURN NEW; END $$;
CREATE TRIGGER recruit BEFORE INSERT ON crews FOR EACH ROW EXECUTE FUNCTION recruit()`

func TestArraysMigrate(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, teams, crews)
	opts := migrate.Options{AcceptFunctions: names("recruit")}
	was := db.remember()
	db.doWith(db.writingMeanwhile(opts), start)
	db.app(newPath).want("SELECT DISTINCT cardinality(members) FROM teams WHERE name ~ '^meanwhile' ORDER BY 1", "1,2")
	db.exec("DELETE FROM teams WHERE name ~ '^meanwhile'")
	findsArraysThatDiffer(db)
	db.refuses("INSERT INTO teams (name, leads, leads_snowkey_new4) VALUES ('x', ARRAY["+idOf("u20")+"], '{7}')", "23505")
	const tidy = `DELETE FROM teams WHERE name ~ '^(a|b|default|null)$';
		DELETE FROM crews WHERE name = 'new'; DELETE FROM users WHERE name = 'late'`
	db.takeTurns(tidy, func(app, other shape) {
		writeArrays(app, other)
		app.exec("INSERT INTO crews (name, members) VALUES ('new', ARRAY[" + idOf("u3") + "])")
		other.want("SELECT members = ARRAY["+idOf("u3")+", "+idOf("u9")+"] FROM crews WHERE name = 'new'", "t")
	})
	db.do(rollback)
	was.restored()

	db.doWith(opts, run)
	was.carriedOver()
	db.want(namesIn("members", "grid"), "[0:1][5:6]u1 - u2 u1")
	db.want("INSERT INTO teams (name) VALUES ('new') RETURNING concat(pg_typeof(guests), members, guests)", "bigint[]{}{}")
	db.want("SELECT proname FROM pg_proc WHERE pronamespace = 'snowkey'::regnamespace", "next_id")
}

func writeArrays(app, other shape) {
	bothSee := func(column, team, want string) {
		app.t.Helper()
		app.want(namesIn(column, team), want)
		other.want(namesIn(column, team), want)
	}
	bothSee("members", "t1", "[1:3]u2 - u1")
	bothSee("members", "grid", "[0:1][5:6]u1 - u2 u1")
	bothSee("members", "deleted", "[1:1]?")
	bothSee("members", "none", "NULL")
	bothSee("guests", "t1", "[1:1]u1")
	app.want("SELECT name || ' ' || cardinality(members) FROM memberships WHERE team = 't1' ORDER BY 1", "u1 3,u2 3")
	app.want("SELECT members[1][5] = "+idOf("u2")+" FROM memberships WHERE team = 'grid'", "t,t")
	app.want("SELECT name FROM invitations WHERE team = 't2'", "g")

	u3, u4 := idOf("u3"), idOf("u4")
	app.exec("INSERT INTO teams (name, members, guests) " +
		"VALUES ('a', ARRAY[" + u4 + ", NULL, " + u3 + "], ARRAY[" + u4 + "])")
	bothSee("members", "a", "[1:3]u4 - u3")
	bothSee("guests", "a", "[1:1]u4")
	bothSee("leads", "a", "NULL")
	app.exec("INSERT INTO teams (name) VALUES ('default'); INSERT INTO teams (name, members) VALUES ('null', NULL)")
	bothSee("members", "default", "")
	bothSee("members", "null", "NULL")
	app.refuses("INSERT INTO teams (name, guests) VALUES ('no guests', NULL)", "23502")
	app.refuses("UPDATE teams SET members = array_fill("+u3+", '{9}') WHERE name = 'a'", "23514")

	for _, c := range []struct{ set, want string }{
		{"members = members || " + u3, "[1:4]u4 - u3 u3"},
		{"members = array_remove(members, " + u3 + ")", "[1:2]u4 -"},
		{"members[0] = " + u3, "[0:2]u3 u4 -"},
		{"members = (SELECT members FROM teams WHERE name = 'grid')", "[0:1][5:6]u1 - u2 u1"},
		{"members[0][6] = " + u4, "[0:1][5:6]u1 u4 u2 u1"},
		{"members = NULL", "NULL"},
		{"members = DEFAULT", ""},
		{"members = ARRAY[" + app.key(1) + ", " + app.key(1) + "]", "[1:2]? ?"},
	} {
		app.exec("UPDATE teams SET " + c.set + " WHERE name = 'a'")
		bothSee("members", "a", c.want)
	}
	app.exec("INSERT INTO users (id, name) VALUES (" + app.key(1) + ", 'late')")
	bothSee("members", "a", "[1:2]late late")

	for _, member := range names(u3, u4) {
		app.exec("INSERT INTO teams (name, members, leads) VALUES ('b', ARRAY[" + member + "], ARRAY[" + u3 + ", NULL]) " +
			"ON CONFLICT (leads) DO UPDATE SET members = excluded.members")
	}
	bothSee("members", "b", "[1:1]u4")

	blank := map[string]string{oldPath: zeroUUID, newPath: "0"}
	app.exec("UPDATE teams SET members = '{" + blank[app.path] + "}' WHERE name = 'a'")
	other.want("SELECT members[1] FROM teams WHERE name = 'a'", blank[other.path])
}

// writingMeanwhile returns options under which the old application writes arrays ahead of each step.
func (db *database) writingMeanwhile(opts migrate.Options) migrate.Options {
	app, last := connect(db.t, db.dsn), 0
	opts.Progress = func(p migrate.Progress) {
		if p.Step == last {
			return
		}
		last = p.Step
		app.exec(fmt.Sprintf(`INSERT INTO teams (name) VALUES ('meanwhile %d');
			UPDATE teams SET members = members || gen_random_uuid() WHERE name ~ '^meanwhile' AND members[2] IS NULL`,
			p.Step))
	}
	return opts
}

func findsArraysThatDiffer(db *database) {
	db.admin.exec(`INSERT INTO teams (name, members) SELECT 'bad ' || name, members FROM teams;
		ALTER TABLE teams DISABLE TRIGGER ALL;
		UPDATE teams SET members = ARRAY[members[3], NULL, members[1]] WHERE name = 'bad t1';
		UPDATE teams SET members = members[1:2] WHERE name = 'bad t2';
		UPDATE teams SET members[2] = gen_random_uuid() WHERE name = 'bad t3';
		UPDATE teams SET members = NULL WHERE name = 'bad empty';
		ALTER TABLE teams ENABLE TRIGGER ALL`)
	_ = db.fails(none, cutover, "verification failed", "public.teams.members has 4 rows")
	db.exec("DELETE FROM teams WHERE name ~ '^bad'")
}

func TestArraysThatAreRefused(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, twoTables, `CREATE DOMAIN list AS uuid[];
		CREATE TABLE lists AS SELECT ARRAY[id] AS pair, ARRAY[id::text, 'nobody'] AS mixed, ARRAY[id] AS filled,
			ARRAY[ARRAY[id]::list] AS grid FROM accounts;
		ALTER TABLE lists ADD PRIMARY KEY (pair), ALTER filled SET DEFAULT ARRAY[]::uuid[] || gen_random_uuid()`)
	_ = db.fails(migrate.Options{Refs: names("lists.mixed")}, start,
		"public.lists.pair is an array that is a primary or a foreign key",
		"public.lists.mixed holds values that are not UUIDs, such as 'nobody'",
		"public.lists.filled has the default",
		"public.lists.grid has the type public.list[], whose elements are arrays too")
}

func TestWhatTheElementsDecide(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, twoTables, `
		CREATE TABLE lists (rare uuid[], label_ids text[], account_ids uuid[], tokens uuid[]);
		INSERT INTO lists SELECT '{}', '{red,green}', '{NULL}', ARRAY[gen_random_uuid()] FROM generate_series(1, 5000);
		INSERT INTO lists (rare) VALUES (ARRAY[md5('a1')::uuid, '`+zeroUUID+`'])`)
	blockers := db.plan(none).Blockers
	if len(blockers) != 1 {
		t.Fatalf("want one blocker, got %v", blockers)
	}
	contains(t, blockers[0].String(), "public.lists.account_ids is empty")

	db.doWith(migrate.Options{Keep: names("lists.account_ids")}, start)
	db.app(newPath).want("SELECT rare = ARRAY[id, 0] FROM lists JOIN accounts ON id = rare[1]", "t")
	db.app(newPath).exec("CREATE TABLE public.late AS SELECT ARRAY[id] AS ids FROM accounts")
	_ = db.fails(none, rollback, "public.late.ids has come to hold bigint keys")
}

func TestAPartitionedTablesArrayWithADefaultIsNamed(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, twoTables, "CREATE TABLE log (day int, ids uuid[] DEFAULT '{}') PARTITION BY LIST (day)")
	warnings := db.plan(migrate.Options{Refs: names("log.ids")}).Warnings
	contains(t, fmt.Sprint(warnings), "public.log.ids takes an empty array for NULL")
}
