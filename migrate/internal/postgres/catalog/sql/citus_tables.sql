-- The tables that Citus distributes or copies to other nodes.
SELECT nspname AS schema, relname AS rel, 'Citus table' AS what
FROM pg_catalog.pg_dist_partition
JOIN pg_class c ON c.oid = logicalrelid JOIN pg_namespace n ON n.oid = relnamespace
