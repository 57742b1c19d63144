package migrate_test

import (
	"testing"

	"github.com/snowkey-go/snowkey/migrate"
)

// The test servers have neither extension, so each case makes the catalog in which its extension lists
// its tables, with the columns that the plan reads.
func TestTablesOfCitusAndTimescaleDBAreRefused(t *testing.T) {
	t.Parallel()
	for what, catalog := range map[string]string{
		"Citus table": `SET allow_system_table_mods = on;
			CREATE TABLE pg_catalog.pg_dist_partition AS SELECT 'log'::regclass AS logicalrelid;
			GRANT SELECT ON pg_dist_partition TO PUBLIC`,
		"TimescaleDB hypertable": `CREATE SCHEMA _timescaledb_catalog; CREATE SCHEMA _timescaledb_internal;
			CREATE TABLE _timescaledb_catalog.hypertable AS SELECT name 'public' AS schema_name, name 'log' AS table_name;
			CREATE TABLE _timescaledb_internal._hyper_1_1_chunk () INHERITS (log);
			GRANT USAGE ON SCHEMA _timescaledb_catalog TO PUBLIC;
			GRANT SELECT ON _timescaledb_catalog.hypertable TO PUBLIC`,
	} {
		t.Run(what, func(t *testing.T) {
			t.Parallel()
			db := newDatabase(t, twoTables, refs(10, 0, 0))
			db.admin.exec(catalog)
			_ = db.fails(none, start, "public.log is a "+what, "--keep public.log.subject")
			if blockers := db.plan(migrate.Options{Keep: names("log.subject")}).Blockers; len(blockers) > 0 {
				t.Errorf("the way out leaves %v", blockers)
			}
		})
	}
}
