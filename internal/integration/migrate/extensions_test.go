package migrate_test

import (
	"testing"

	"github.com/snowkey-go/snowkey/migrate"
)

// The test servers have neither extension, so these are the catalogs in which they list their tables,
// with the columns that the plan reads.
const extensionCatalogs = `
SET allow_system_table_mods = on;
CREATE TABLE pg_catalog.pg_dist_partition AS SELECT 'log'::regclass AS logicalrelid;
CREATE SCHEMA _timescaledb_catalog;
CREATE SCHEMA _timescaledb_internal;
CREATE TABLE _timescaledb_catalog.hypertable AS SELECT name 'public' AS schema_name, name 'metrics' AS table_name;
CREATE TABLE _timescaledb_internal._hyper_1_1_chunk () INHERITS (metrics);
INSERT INTO _timescaledb_internal._hyper_1_1_chunk TABLE log;
GRANT USAGE ON SCHEMA _timescaledb_catalog TO PUBLIC;
GRANT SELECT ON pg_dist_partition, _timescaledb_catalog.hypertable TO PUBLIC`

func TestTablesOfCitusAndTimescaleDBAreRefused(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, twoTables, refs(10, 0, 0), "CREATE TABLE metrics (subject uuid)")
	db.admin.exec(extensionCatalogs)
	_ = db.fails(none, start, "public.log is a Citus table", "--keep public.log.subject",
		"public.metrics is a TimescaleDB hypertable", "--keep public.metrics.subject")
	if blockers := db.plan(migrate.Options{Keep: names("log.subject", "metrics.subject")}).Blockers; len(blockers) > 0 {
		t.Errorf("the way out leaves %v", blockers)
	}
}
