-- The role's tables that are no partitions, and either are named or have one of the given columns.
-- A finalized table's legacy_uuid, which is nullable, does not count as a column.
WITH columns AS NOT MATERIALIZED (
    SELECT attrelid, attname FROM pg_attribute
    WHERE attnum > 0 AND NOT attisdropped AND (attname <> @legacy OR attnotnull)
)
SELECT nspname AS schema, relname AS rel, ARRAY(SELECT attname FROM columns WHERE attrelid = c.oid) AS columns
FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
WHERE relkind IN ('r', 'p') AND NOT relispartition AND relpersistence <> 't' AND pg_has_role(relowner, 'USAGE')
    AND (c.oid IN (SELECT attrelid FROM columns WHERE attname = ANY (@twins::name[]))
        OR (nspname, relname) IN (SELECT * FROM unnest(@schemas::name[], @rels::name[])))
ORDER BY c.oid
