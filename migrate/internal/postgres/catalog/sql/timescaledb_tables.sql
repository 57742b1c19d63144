-- The tables that TimescaleDB keeps in chunks.
SELECT schema_name AS schema, table_name AS rel, 'TimescaleDB hypertable' AS what
FROM _timescaledb_catalog.hypertable
