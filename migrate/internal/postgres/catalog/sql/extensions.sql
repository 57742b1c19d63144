-- Which of the extensions that manage tables have their catalogs in this database.
SELECT text
FROM (VALUES
    ('citus', 'pg_catalog', 'pg_dist_partition'),
    ('timescaledb', '_timescaledb_catalog', 'hypertable')
) known (text, schema, rel)
JOIN pg_namespace n ON nspname = schema
JOIN pg_class ON relnamespace = n.oid AND relname = rel
