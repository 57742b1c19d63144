-- The tables, other than partitions, that have a column named legacy_uuid.
SELECT nspname AS schema, relname AS rel
FROM pg_attribute JOIN pg_class c ON c.oid = attrelid JOIN pg_namespace n ON n.oid = relnamespace
WHERE attname = @legacy::name AND relkind IN ('r', 'p') AND NOT relispartition AND relpersistence <> 't'
ORDER BY 1, 2
