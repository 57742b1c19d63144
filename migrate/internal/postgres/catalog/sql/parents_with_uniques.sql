-- Those of the named tables that are parents of foreign keys, have a unique column outside the
-- primary key, and have no BEFORE UPDATE row trigger but those whose names match "ours".
SELECT c.oid::regclass::text AS text
FROM unnest(@schemas::name[], @rels::name[]) named (schema, rel)
JOIN pg_namespace n ON nspname = schema
JOIN pg_class c ON relnamespace = n.oid AND relname = rel
WHERE c.oid IN (SELECT confrelid FROM pg_constraint)
    AND EXISTS (
        SELECT FROM pg_index
        WHERE indrelid = c.oid AND indisunique AND NOT indisprimary AND indpred IS NULL AND indexprs IS NULL
    )
    -- The bits of tgtype are 1 for ROW, 2 for BEFORE and 16 for UPDATE.
    AND NOT EXISTS (SELECT FROM pg_trigger WHERE tgrelid = c.oid AND tgtype & 19 = 19 AND tgname !~ @ours)
ORDER BY 1
