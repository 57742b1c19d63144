-- The role's tables that are no partitions, and have one of the given columns, are named, or, if asked
-- for, are newer than the migration. A finalized table's legacy_uuid, which is nullable, does not count.
-- That of a copy is nullable too, but a copy is newer than the migration's functions and has no constraint on it.
WITH columns AS NOT MATERIALIZED (
    SELECT attrelid, attname FROM pg_attribute
    WHERE attnum > 0 AND NOT attisdropped AND (attname <> @legacy OR attnotnull OR (
        attrelid > (
            SELECT min(p.oid) FROM pg_proc p JOIN pg_namespace ours ON ours.oid = pronamespace
            WHERE ours.nspname = 'snowkey' AND proname = 'pair')
        AND NOT EXISTS (
            SELECT FROM pg_constraint WHERE conrelid = attrelid AND contype = 'u' AND attnum = ANY (conkey))))
)
SELECT nspname AS schema, relname AS rel, is_new, ARRAY(SELECT attname FROM columns WHERE attrelid = c.oid) AS columns
FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace,
LATERAL (SELECT @new AND EXISTS (
    SELECT FROM pg_class state JOIN pg_namespace ours ON ours.oid = state.relnamespace
    WHERE ours.nspname = 'snowkey' AND state.relname = 'migration' AND state.oid < c.oid)) age (is_new)
WHERE relkind IN ('r', 'p') AND NOT relispartition AND relpersistence <> 't' AND pg_has_role(relowner, 'USAGE')
    AND (is_new OR c.oid IN (SELECT attrelid FROM columns WHERE attname = ANY (@twins::name[]))
        OR (nspname, relname) IN (SELECT * FROM unnest(@schemas::name[], @rels::name[])))
ORDER BY c.oid
