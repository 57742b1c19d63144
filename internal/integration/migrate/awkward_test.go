package migrate_test

import (
	"strings"
	"testing"

	"github.com/snowkey-go/snowkey/internal/testdb"
	"github.com/snowkey-go/snowkey/migrate"
	"github.com/snowkey-go/snowkey/sqltype"
)

func TestAwkwardSchema(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, file(t, "awkward.sql"))
	was := db.remember()

	plan := db.plan(migrate.Options{})
	if len(plan.Blockers) > 0 || plan.RowsBeforeEpoch != 358 ||
		!strings.HasPrefix(plan.SuggestedLayout, "epoch=2019-01-01,") || plan.ExtraBytes < 1e6 {
		t.Errorf("plan: %+v", plan)
	}
	contains(t, plan.SQL(), "CREATE UNIQUE INDEX CONCURRENTLY", `RENAME "id" TO "legacy_uuid"`)
	was.restored()
	db.want("SELECT count(*) FROM pg_namespace WHERE nspname ~ 'snowkey'", "0")

	db.do(start, verify, cutover, verify, rollback)
	was.restored()
	db.do(run)
	was.carriedOver()

	const lines = "invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x."
	want := "Order.accountId,Order.orderId,account_labels.account_id,account_labels.label_id," +
		"accounts.id,accounts.parent_id,audit_log.id,audit_log.subject_id," +
		lines + "account_id," + lines + "id," + lines +
		"order_reference_with_a_name_that_takes_up_every_one_of_63_bytes,labels.created_at,labels.id,visits.account_id"
	if got := db.bigints(); got != want {
		t.Errorf("bigint columns:\n got %s\nwant %s", got, want)
	}
	db.want(`SELECT array_agg(name ORDER BY id) = array_agg(name ORDER BY created_at NULLS FIRST, legacy_uuid)
		FROM accounts`, "t")
	db.want("SELECT bool_and((id >> 22) + 1704067200000 = created_at) FROM labels", "t")
	db.want(`SELECT count(DISTINCT "orderId" >> 22) || ' ' ||
		min("orderId" >> 12 & 1023) || ' ' || max("orderId" >> 12 & 1023) FROM "Order"`, "2 1023 1023")
	db.want("SELECT count(*) FROM audit_log JOIN snowkey.map m ON m.id = subject_id AND m.uuid = md5('a405')::uuid", "1")
	db.want("SELECT pg_typeof(id) FROM busy_accounts LIMIT 1", "bigint")
	db.refuses("UPDATE accounts SET parent_id = id", "23514")
	db.want("UPDATE accounts SET name = 'renamed' WHERE name = 'child 1' RETURNING updated_at > '2021-01-01'", "t")
	db.want("INSERT INTO accounts (name) VALUES ('plain') RETURNING concat_ws(' ', id >> 12 & 1023, legacy_uuid)", "1022")

	var pairs int
	var last sqltype.ID
	check(t, db.migrator(migrate.Options{}).Map(t.Context(), func(uuid string, id sqltype.ID) error {
		if pairs++; id <= last || len(uuid) != 36 {
			t.Errorf("the map gave %s, %d after %d", uuid, id, last)
		}
		last = id
		return nil
	}))
	if want := 500 + 5000 + 5000 + 20 + 10; pairs != want {
		t.Errorf("the map has %d pairs, want %d", pairs, want)
	}
}

func TestEverythingOnAKeyFollowsIt(t *testing.T) {
	t.Parallel()
	db := newDatabase(t)
	reader, readerDSN := db.newRole()
	narrow, narrowDSN := db.newRole()
	db.exec(strings.NewReplacer("{reader}", reader, "{narrow}", narrow).Replace(file(t, "dependents.sql")))
	was := db.remember()

	// Each role sees through the views exactly what it saw in the tables.
	rights := func(path, idType string) {
		t.Helper()
		r, n := connect(t, withPath(readerDSN, path)), connect(t, withPath(narrowDSN, path))
		r.want("SELECT name FROM members ORDER BY 1", "m1,m3")
		r.want("SELECT DISTINCT pg_typeof(id) FROM rosters", idType)
		r.want("SELECT count(*) FROM rosters r JOIN teams t USING (id) JOIN members m ON m.id = ANY (r.members)", "2")
		r.refuses("DELETE FROM members", "42501")
		r.refuses("SELECT * FROM secret", "42501")
		r.refuses("SELECT * FROM snowkey.map", "42501")
		r.refuses("DELETE FROM snowkey.map", "42501")
		n.want("SELECT count(id) FROM teams", "2")
		n.refuses("SELECT name FROM teams", "42501")
		n.refuses("SELECT * FROM members", "42501")
	}
	db.do(start)
	rights(oldPath, "uuid")
	rights(newPath, "bigint")
	db.do(cutover)
	rights(oldPath, "uuid")
	rights(newPath, "bigint")
	db.do(rollback)
	was.restored()
	db.do(run)
	was.carriedOver()
	rights("public", "bigint")
	db.want("SELECT count(*) FROM fired", "0")
	db.want("SELECT pg_get_viewdef('tagged') ~ '::text'", "f")
}

func TestWideSchema(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, wideSchema)
	was := db.remember()
	db.do(run)
	was.carriedOver()
}

// wideSchema has 150 tables, and 120 foreign keys to one of them.
const wideSchema = `CREATE TABLE hub (id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
	created_at timestamptz DEFAULT now());
INSERT INTO hub SELECT FROM generate_series(1, 10);
DO $$ BEGIN FOR i IN 1..149 LOOP
	EXECUTE format('CREATE TABLE t%1$s (id uuid PRIMARY KEY DEFAULT gen_random_uuid(), hub_id uuid NOT NULL %2$s,
		name varchar(50), created_at timestamptz DEFAULT now());
		CREATE INDEX ON t%1$s (hub_id); INSERT INTO t%1$s (hub_id) SELECT id FROM hub',
		i, CASE WHEN i <= 120 THEN 'REFERENCES hub' END);
END LOOP; END $$`

func TestIndexesKeepTheirTablespace(t *testing.T) {
	t.Parallel()
	db := openDatabase(t, testdb.StartPostgres(t, "allow_in_place_tablespaces=on").DSN(), twoTables)
	db.admin.exec(`CREATE TABLESPACE "Fast" LOCATION ''`)
	db.admin.exec(`GRANT CREATE ON TABLESPACE "Fast" TO PUBLIC`)
	db.exec(`ALTER INDEX accounts_pkey SET TABLESPACE "Fast";
		CREATE INDEX named ON accounts (parent_id) TABLESPACE "Fast" WHERE name IS NOT NULL`)
	const placed = "SELECT indexname FROM pg_indexes WHERE tablespace = 'Fast' AND indexdef !~ 'legacy_uuid' ORDER BY 1"
	db.do(start, cutover, rollback)
	db.want(placed, "accounts_pkey,named")
	db.do(run)
	db.want(placed, "accounts_pkey,named")
}
