-- The definitions of one table's indexes and checks.
SELECT true AS is_index, relname AS name, pg_get_indexdef(indexrelid) AS def
FROM pg_index JOIN pg_class c ON c.oid = indexrelid
WHERE indrelid = to_regclass(@table)
UNION ALL
SELECT false, conname, pg_get_constraintdef(oid)
FROM pg_constraint
WHERE conrelid = to_regclass(@table) AND contype = 'c'
