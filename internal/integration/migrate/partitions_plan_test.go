package migrate_test

import (
	"fmt"
	"testing"

	"github.com/snowkey-go/snowkey/migrate"
)

func TestWhatPartitionsCannotCarryIsRefusedByName(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, visits, `CREATE FUNCTION pass() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NEW; END'`)
	for _, c := range []struct{ setup, undo, code, says string }{
		{
			"CREATE TABLE v (day int, shop_id uuid REFERENCES shops) PARTITION BY LIST (day); " +
				"CREATE TABLE w PARTITION OF v DEFAULT PARTITION BY HASH ((shop_id::text))", "DROP TABLE v",
			"partitioned_table", "public.v is partitioned by shop_id",
		},
		{
			"ALTER TABLE visits_0 ADD CONSTRAINT own FOREIGN KEY (shop_id) REFERENCES shops",
			"ALTER TABLE visits_0 DROP CONSTRAINT own", "partition_dependent", "constraint own on table public.visits_0",
		},
		{
			"CREATE TABLE v (id uuid, day int, FOREIGN KEY (id, day) REFERENCES visits_0)", "DROP TABLE v",
			"partition_dependent", "constraint v_id_day_fkey",
		},
		{
			"CREATE VIEW v AS SELECT shop FROM visits GROUP BY id, day", "DROP VIEW v",
			"partition_dependent", "view public.v",
		},
		{"CREATE INDEX v ON visits_0 (md5(id::text))", "DROP INDEX v", "partition_dependent", "index v on public.visits_0"},
		{
			"CREATE TRIGGER v BEFORE UPDATE ON visits_0 FOR EACH ROW EXECUTE FUNCTION pass()", "DROP TRIGGER v ON visits_0",
			"partition_differs", "partition public.visits_0 has the trigger v",
		},
		{
			"ALTER TABLE visits ADD CONSTRAINT v UNIQUE (shop_id, day) DEFERRABLE", "ALTER TABLE visits DROP CONSTRAINT v",
			"partitioned_constraint", "constraint v on public.visits",
		},
		{
			"ALTER TABLE visits_0 ADD CONSTRAINT own UNIQUE (shop_id, day); CREATE UNIQUE INDEX v ON visits (shop_id, day)",
			"DROP INDEX v CASCADE", "partition_index", "is a unique constraint, but is attached to v",
		},
		{
			"CREATE TABLE v (day int, shop_id uuid REFERENCES shops) PARTITION BY LIST (day); " +
				"CREATE TABLE w PARTITION OF v (PRIMARY KEY (shop_id, day)) DEFAULT; ALTER TABLE v ADD UNIQUE (shop_id, day)",
			"DROP TABLE v", "partition_index", "w_pkey on public.w is a primary key",
		},
		{"CREATE INDEX v ON ONLY visits (day, id)", "DROP INDEX v", "partition_index", "v on public.visits is not valid"},
		{"CREATE PUBLICATION v FOR TABLE visits_0 (id, day)", "DROP PUBLICATION v", "published_columns", "public.visits_0"},
	} {
		db.exec(c.setup)
		var said []string
		for _, blocker := range db.plan(none).Blockers {
			said = append(said, blocker.Code+": "+blocker.Object+" "+blocker.Problem)
		}
		contains(t, fmt.Sprint(said), c.code+": ", c.says)
		db.exec(c.undo)
	}
	_ = db.fails(migrate.Options{Skip: names("visits_0")}, start, "is a partition", "name public.visits")
}

func TestAllReferencesOfAPartitionedTableMigrateUnasked(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, twoTables,
		`CREATE TABLE sales (at date, a uuid, b uuid, c text) PARTITION BY RANGE (at);
		CREATE TABLE sales_rest PARTITION OF sales DEFAULT;
		INSERT INTO sales SELECT current_date, a.id, a.id, l.id FROM accounts a, labels l LIMIT 1`)
	db.do(run)
	db.want("SELECT count(*) FROM sales JOIN accounts x ON x.id = a AND x.id = b JOIN labels l ON l.id = c", "1")
	contains(t, db.bigints(), "sales_rest.a,sales_rest.b,sales_rest.c")
}
