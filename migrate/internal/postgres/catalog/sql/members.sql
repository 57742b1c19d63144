-- The named tables and their partitions, each after its parent, with those of the given columns that they have.
WITH RECURSIVE tree (oid, parent_oid, depth, detaching) AS (
    SELECT c.oid, 0::oid, 0, false
    FROM unnest(@schemas::name[], @rels::name[]) named (schema, rel)
    JOIN pg_namespace n ON nspname = schema
    JOIN pg_class c ON relnamespace = n.oid AND relname = rel
    UNION ALL
    SELECT inhrelid, inhparent, depth + 1, inhdetachpending FROM tree JOIN pg_inherits ON inhparent = tree.oid
)
SELECT oid, parent_oid, detaching, (SELECT nspname FROM pg_namespace WHERE oid = relnamespace) AS schema,
    relname AS rel, relkind <> 'p' AS leaf, coalesce(pg_relation_size(oid), 0) AS bytes,
    -- A partition gets a new copy of the trigger each time that it is attached.
    coalesce((SELECT g.oid FROM pg_trigger g WHERE tgrelid = tree.oid AND tgname = @trigger), 0) AS attachment,
    (
        SELECT coalesce(json_object_agg(attname, json_build_object(
            'NotNull', attnotnull,
            'NotNullName', (
                SELECT conname FROM pg_constraint WHERE conrelid = attrelid AND contype = 'n' AND conkey[1] = attnum),
            'Comment', col_description(attrelid, attnum))), '{}')
        FROM pg_attribute WHERE attrelid = tree.oid AND attname = ANY (@columns::name[])
    ) AS columns
FROM tree JOIN pg_class USING (oid)
ORDER BY depth, oid
