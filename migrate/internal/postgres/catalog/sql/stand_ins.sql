-- The relations that have a stand-in's trigger.
SELECT nspname AS schema, relname AS rel, relkind = 'r' AS is_copy
FROM pg_trigger
JOIN pg_class c ON c.oid = tgrelid
JOIN pg_namespace n ON n.oid = relnamespace
WHERE tgname = @mark
ORDER BY nspname, relname
