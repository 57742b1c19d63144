-- The invalid indexes that an interrupted REINDEX CONCURRENTLY left on a table.
SELECT oid::regclass::text AS text FROM pg_index JOIN pg_class ON oid = indexrelid
WHERE indrelid = to_regclass(@table) AND NOT indisvalid AND relname ~ '_cc(new|old)[0-9]*$'
ORDER BY 1
