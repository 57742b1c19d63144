package migrate_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/snowkey-go/snowkey/core"
	"github.com/snowkey-go/snowkey/internal/testdb"
	"github.com/snowkey-go/snowkey/migrate"
)

const (
	zeroUUID = "00000000-0000-0000-0000-000000000000"

	twoTables = `CREATE TABLE accounts (id uuid PRIMARY KEY, parent_id uuid REFERENCES accounts, name text);
		CREATE TABLE labels (id text PRIMARY KEY);
		INSERT INTO accounts SELECT md5('a' || n)::uuid FROM generate_series(1, 100) n;
		INSERT INTO labels SELECT md5('l' || n)::uuid FROM generate_series(1, 100) n`

	nameOf = `CREATE OR REPLACE FUNCTION name_of(a %s) RETURNS text LANGUAGE plpgsql
		AS $$ BEGIN RETURN (SELECT name FROM accounts WHERE id = a); END $$`
)

func names(list ...string) []string { return list }

// refs makes a table whose column holds that many keys of accounts, of labels, and of no table.
func refs(accounts, labels, others int) string {
	return fmt.Sprintf(`CREATE TABLE log AS SELECT md5(prefix || n)::uuid AS subject
		FROM (VALUES ('a', %d), ('l', %d), ('x', %d)) v (prefix, count), generate_series(1, count) n`,
		accounts, labels, others)
}

// Each case blocks start before any change. Where it has a way out, that must then migrate.
func TestRefusals(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		setup, admin string
		opts         migrate.Options
		says         []string
		wayOut       *migrate.Options
	}{
		"index with a UUID constant": {
			setup: "CREATE INDEX rooted ON accounts (coalesce(parent_id, '" + zeroUUID + "'))",
			says:  names("index rooted on public.accounts", "bigint", "Rewrite"),
		},
		"index that fails on a number": {
			setup: "CREATE INDEX decoded ON accounts (decode(replace(id::text, '-', ''), 'hex'))",
			says:  names("index decoded on public.accounts", "odd number of digits"),
		},
		"function": {
			setup:  fmt.Sprintf(nameOf, "uuid"),
			says:   names("function public.name_of(uuid)", "--cutover-sql"),
			wayOut: &migrate.Options{AcceptFunctions: names("public.name_of")},
		},
		"accepted function that would fail in a policy": {
			setup: `CREATE FUNCTION is_admin() RETURNS boolean LANGUAGE sql
					AS $$ SELECT name = 'admin' FROM accounts WHERE id = current_setting('app.id')::uuid $$;
				CREATE POLICY admins ON labels USING (is_admin())`,
			opts: migrate.Options{AcceptFunctions: names("is_admin")},
			says: names("function public.is_admin()", "fails once the keys are bigints"),
		},
		"function bound to a column": {
			setup: "CREATE FUNCTION ids() RETURNS bigint RETURN (SELECT count(id) FROM accounts)",
			opts:  migrate.Options{AcceptFunctions: names("ids")}, says: names("function public.ids()", "--cutover-sql"),
		},
		"trigger that copies whole rows": {
			setup: `CREATE FUNCTION copy() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN INSERT INTO history SELECT NEW.*;
				RETURN NULL; END $$;
				CREATE TRIGGER copy AFTER INSERT ON labels FOR EACH ROW EXECUTE FUNCTION copy()`,
			says: names("function public.copy()", "by position"),
		},
		"key in a partition key": {
			setup: `CREATE TABLE events (account_id uuid REFERENCES accounts, at date) PARTITION BY LIST (account_id);
				CREATE TABLE events_all PARTITION OF events DEFAULT`,
			says:   names("public.events", "partitioned by account_id", "--skip public.accounts"),
			wayOut: &migrate.Options{Skip: names("accounts")},
		},
		"inherited table": {
			setup: "CREATE TABLE special () INHERITS (labels)",
			says:  names("public.labels", "inherited"),
		},
		"typed table": {
			setup: "CREATE TYPE label AS (id text); ALTER TABLE labels OF label",
			says:  names("public.labels", "NOT OF"),
		},
		"key that is no UUID": {
			setup:  "INSERT INTO labels VALUES ('default')",
			says:   names("public.labels.id", "'default'"),
			wayOut: &migrate.Options{Keep: names("labels.id")},
		},
		"keys in two cases": {
			setup: "INSERT INTO labels VALUES (upper(md5('l1')::uuid::text))",
			says:  names("public.labels.id", "letter case"),
		},
		"under 90% are keys": {
			setup:  refs(89, 0, 11),
			says:   names("89 of 100", "--ref public.log.subject or --keep public.log.subject"),
			wayOut: &migrate.Options{Refs: names("log.subject")},
		},
		"one is a key that stays": {
			setup: refs(99, 1, 0),
			opts:  migrate.Options{Skip: names("labels")},
			says:  names("public.log.subject", "1 are keys that stay"),
		},
		"empty and named after a table": {
			setup:  `CREATE TABLE "Log" ("lastAccountId" uuid)`,
			says:   names("points at public.accounts", `--ref 'public."Log"."lastAccountId"'`),
			wayOut: &migrate.Options{Refs: names(`public."Log"."lastAccountId"`)},
		},
		"text reference with other values": {
			setup: "CREATE TABLE log AS SELECT id::text AS subject FROM accounts UNION ALL SELECT '42'",
			says:  names("public.log.subject", "'42'"),
		},
		"keeping a foreign key's column": {
			opts: migrate.Options{Keep: names("accounts.parent_id")},
			says: names("public.accounts.parent_id", "cannot be kept"),
		},
		"one column, two parents": {
			setup: "CREATE TABLE other (id uuid PRIMARY KEY); ALTER TABLE accounts ADD FOREIGN KEY (parent_id) REFERENCES other",
			opts:  migrate.Options{Skip: names("other")},
			says:  names("public.accounts.parent_id", "public.other.id, which stays"),
		},
		"ordered check": {
			setup: "ALTER TABLE accounts ADD CONSTRAINT sorted CHECK (parent_id < id)",
			says:  names("check sorted", "by order"),
		},
		"check on text": {
			setup: "ALTER TABLE accounts ADD CONSTRAINT long CHECK (length(id::text) = 36)",
			says:  names("check long", "as text"),
		},
		"broken check": {
			setup: "ALTER TABLE accounts ADD CONSTRAINT named CHECK (name IS NOT NULL) NOT VALID",
			says:  names("check named", "100 rows"),
		},
		"view": {
			setup: "CREATE VIEW root AS SELECT name FROM accounts WHERE id = '" + zeroUUID + "'",
			says:  names("view public.root", "bigint = uuid"),
		},
		"view, as text": {
			setup: "CREATE VIEW root AS SELECT name FROM accounts WHERE id::text = name",
			says:  names("view public.root", "bigint = text"),
		},
		"policy": {
			setup: "CREATE POLICY mine ON accounts USING (id = current_setting('app.id')::uuid)",
			says:  names("policy mine on public.accounts"),
		},
		"exclusion": {
			setup: "ALTER TABLE accounts ADD CONSTRAINT alone EXCLUDE (parent_id WITH =)",
			says:  names("constraint alone"),
		},
		"generated": {
			setup: "ALTER TABLE accounts ADD root bool GENERATED ALWAYS AS (parent_id IS NULL) STORED",
			says:  names("column root"),
		},
		"rule": {setup: "CREATE RULE frozen AS ON UPDATE TO labels DO INSTEAD NOTHING", says: names("rule frozen")},
		"fixed default": {
			setup: "ALTER TABLE accounts ALTER parent_id SET DEFAULT md5('a1')::uuid",
			says:  names("public.accounts.parent_id", "default"),
		},
		"random default": {
			setup: "ALTER TABLE accounts ALTER parent_id SET DEFAULT gen_random_uuid()",
			says:  names("public.accounts.parent_id", "DROP DEFAULT"),
		},
		"foreign key on a covering index": {
			setup: `CREATE TABLE sku (code int, account uuid REFERENCES accounts, UNIQUE (code) INCLUDE (account));
				CREATE TABLE line (code int REFERENCES sku (code))`,
			says: names("line_code_fkey", "INCLUDE"),
		},
		"function of a row": {
			setup: "CREATE FUNCTION label(accounts) RETURNS text LANGUAGE sql AS 'SELECT $1.name'",
			says:  names("public.label", "takes a row"),
		},
		"padded text": {
			setup: "CREATE TABLE log (label char(40) REFERENCES labels)",
			says:  names("public.log.label", "character(40)", "char(36)"),
		},
		"two keys": {
			setup: `CREATE TABLE pair (id uuid, "ID" uuid, PRIMARY KEY (id, "ID"))`,
			says:  names("public.pair.id", "two keys"), wayOut: &migrate.Options{Keep: names("pair.id")},
		},
		"deferrable key": {
			setup: "CREATE TABLE other (id uuid PRIMARY KEY DEFERRABLE)",
			says:  names("other_pkey", "deferrable"),
		},
		"legacy_uuid": {
			setup: "ALTER TABLE labels ADD legacy_uuid int",
			says:  names("public.labels.legacy_uuid", "Rename"),
		},
		"view's name": {
			setup: "CREATE SCHEMA public_bigint; CREATE TABLE public_bigint.labels ()",
			says:  names("public_bigint.labels", "exists"),
		},
		"forced security": {
			setup: "ALTER TABLE labels ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY",
			opts:  migrate.Options{Refs: names("labels.id")},
			says:  names("public.labels", "NO FORCE"),
		},
		"another's table": {
			admin:  "CREATE SCHEMA auth; CREATE TABLE auth.users (id uuid PRIMARY KEY)",
			says:   names("auth.users", "belongs to"),
			wayOut: &migrate.Options{Skip: names("auth.*")},
		},
		"another's view": {admin: "CREATE VIEW theirs AS SELECT id FROM accounts", says: names("public.theirs", "owner")},
		"column list": {
			setup: "CREATE PUBLICATION feed FOR TABLE accounts (id, name)",
			says:  names("publication feed", "column list"),
		},
		"row filter": {
			setup: "CREATE PUBLICATION feed FOR TABLE accounts WHERE (id IS NOT NULL)",
			says:  names("publication feed"),
		},
		"no identity": {
			setup: refs(10, 0, 0) + "; CREATE PUBLICATION feed FOR TABLE log",
			says:  names("publication feed", "REPLICA IDENTITY FULL"),
		},
		"nothing to do": {
			opts: migrate.Options{Skip: names("accounts", "labels")},
			says: names("no table with a UUID primary key"),
		},
		"no UUID key": {
			setup: "CREATE TABLE other (id int PRIMARY KEY)",
			opts:  migrate.Options{Tables: names("accounts", "other")},
			says:  names("public.other", "no UUID key"),
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			db := newDatabase(t, twoTables, c.setup)
			db.admin.exec(c.admin)
			err := db.fails(c.opts, start, c.says...)
			if blocked, ok := errors.AsType[*migrate.BlockedError](err); !ok ||
				len(db.plan(c.opts).Blockers) != len(blocked.Blockers) {
				t.Errorf("plan and start disagree: %v", err)
			}
			db.want("SELECT count(*) FROM pg_namespace WHERE nspname ~ 'snowkey'", "0")
			if c.wayOut != nil {
				was := db.remember()
				db.doWith(*c.wayOut, run)
				was.carriedOver()
			}
		})
	}
}

func TestASubscribedTableIsRefused(t *testing.T) {
	t.Parallel()
	db := openDatabase(t, testdb.StartPostgres(t).DSN(), twoTables, "CREATE PUBLICATION feed FOR TABLE labels")
	// The database subscribes to itself, with no slot, so that nothing flows.
	self := db.admin.text(`SELECT quote_literal(format('host=127.0.0.1 port=%s dbname=%s user=%s password=%s',
		current_setting('port'), current_database(), current_user, '` + db.admin.conn.Config().Password + `'))`)
	db.admin.exec("CREATE SUBSCRIPTION copy CONNECTION " + self +
		" PUBLICATION feed WITH (create_slot = false, enabled = false, slot_name = NONE)")
	_ = db.fails(none, start, "public.labels", "fed by a subscription")
}

func TestBadOptions(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, twoTables, "CREATE SCHEMA other; CREATE TABLE other.labels ()")
	ended, err := core.ParseLayout("epoch=1577808548000,time=36,datacenter=5,worker=10,seq=12")
	check(t, err)
	for says, opts := range map[string]migrate.Options{
		"--tables acounts: no such table":     {Tables: names("acounts")},
		"public.labels or other.labels":       {Skip: names("labels")},
		"--ref accounts.x: no such column":    {Refs: names("accounts.x")},
		"write it as table.column":            {Keep: names("name")},
		"both --ref and --keep":               {Refs: names("accounts.name"), Keep: names("accounts.name")},
		"name a timestamp":                    {CreatedAt: names("accounts.name")},
		"--accept-function f: no such":        {AcceptFunctions: names("f")},
		"--cutover-sql and --rollback-sql to": {CutoverSQL: "SELECT 1"},
		"ran out on 2022-03":                  {Layout: ended},
	} {
		_ = db.fails(opts, start, says)
	}
	if _, err := migrate.New("postgres://u:se%zzcret@localhost/db", migrate.Options{}); err == nil ||
		strings.Contains(err.Error(), "cret") {
		t.Errorf("a bad DSN gave %v", err)
	}
}

func TestWhatTheDataDecides(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, twoTables, refs(45, 45, 10), `
		CREATE TABLE blanks (n int, account uuid, label text, extra jsonb, token uuid, later uuid, stripe_account_id text);
		INSERT INTO blanks VALUES (1, md5('a1')::uuid, upper(md5('l1')::uuid::text),
			jsonb_build_object('by', md5('a2')::uuid), gen_random_uuid()),
			(2, '`+zeroUUID+`', '', NULL, NULL);
		CREATE TABLE codes (code text PRIMARY KEY);
		CREATE TABLE _prisma_migrations (id varchar(36) PRIMARY KEY);
		INSERT INTO _prisma_migrations VALUES (gen_random_uuid())`)
	var warnings []string
	for _, w := range db.plan(migrate.Options{}).Warnings {
		warnings = append(warnings, w.String())
	}
	contains(t, strings.Join(warnings, "\n"), "blanks.account holds an empty string or the all-zero UUID in 1 rows",
		"blanks.label holds an empty",
		"blanks.extra is JSON", "blanks.later is empty", "codes.code is a text key with no rows")

	db.do(start)
	db.app(oldPath).exec("INSERT INTO blanks VALUES (3, '" + zeroUUID + "', '')")
	db.app(newPath).exec("INSERT INTO blanks (n, account, label) VALUES (4, 0, 0)")
	db.want("SELECT DISTINCT account || '/' || label FROM blanks WHERE n > 1", zeroUUID+"/")
	db.do(cutover, finalize)
	want := "accounts.id,accounts.parent_id,blanks.account,blanks.label,labels.id,log.subject"
	if got := db.bigints(); got != want {
		t.Errorf("bigint columns: got %s, want %s", got, want)
	}
	db.want("SELECT DISTINCT account || '/' || label FROM blanks WHERE n > 1", "0/0")
	db.want("SELECT n FROM blanks JOIN labels ON id = label", "1")
	db.want("SELECT count(*) FROM snowkey.map WHERE uuid = '"+zeroUUID+"'", "0")
}

func TestSuppliedSQL(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, twoTables, fmt.Sprintf(nameOf, "uuid"), "UPDATE accounts SET name = 'ada'")
	was := db.remember()
	db.doWith(migrate.Options{
		CutoverSQL:  "DROP FUNCTION name_of; " + fmt.Sprintf(nameOf, "bigint"),
		RollbackSQL: "DROP FUNCTION name_of; " + fmt.Sprintf(nameOf, "uuid"),
	}, prepare)
	db.do(start)
	_ = db.fails(migrate.Options{CutoverSQL: "DROP FUNCTION name_of; COMMIT"}, cutover, "transaction")
	db.dsn = withPath(db.dsn, oldPath)
	db.do(cutover)
	db.want("SELECT DISTINCT public.name_of(id) FROM accounts", "ada")
	db.do(rollback)
	was.restored()
}
