-- The tables of finalized migrations that still exist, each with its partitions.
SELECT
    n.nspname AS schema,
    c.relname AS rel,
    coalesce((SELECT attname FROM pg_attribute WHERE attrelid = c.oid AND attname = wanted.key::name), '') AS key,
    EXISTS (SELECT FROM pg_attribute WHERE attrelid = c.oid AND attname = @legacy::name) AS has_legacy,
    members.list AS members,
    members.owned
FROM unnest(@tables::text[], @keys::text[]) WITH ORDINALITY wanted (name, key, place)
JOIN pg_class c ON c.oid = to_regclass(wanted.name) AND c.relkind IN ('r', 'p')
JOIN pg_namespace n ON n.oid = c.relnamespace,
LATERAL (
    -- pg_partition_tree would lock every partition.
    WITH RECURSIVE tree (oid, depth) AS (
        SELECT c.oid, 0
        UNION ALL
        SELECT inhrelid, depth + 1 FROM pg_inherits JOIN tree ON inhparent = tree.oid
    )
    SELECT
        bool_and(pg_has_role(m.relowner, 'USAGE')) AS owned,
        json_agg(json_build_object(
            'Schema', mn.nspname,
            'Rel', m.relname,
            'HasRows', m.relkind = 'r',
            -- The index of an exclusion constraint cannot be rebuilt concurrently. Nor can that of a deferrable
            -- one, whose copy would refuse duplicates at once.
            'Indexes', ARRAY(
                SELECT i.relname FROM pg_index JOIN pg_class i ON i.oid = indexrelid
                WHERE indrelid = m.oid AND i.relkind = 'i' AND indisvalid AND NOT indisexclusion AND indimmediate
                    AND NOT EXISTS (
                        SELECT FROM pg_attribute
                        WHERE attrelid = m.oid AND attname = @legacy::name AND attnum = ANY (indkey))
                ORDER BY 1)
        ) ORDER BY depth, mn.nspname, m.relname) AS list
    FROM tree JOIN pg_class m USING (oid) JOIN pg_namespace mn ON mn.oid = m.relnamespace
) members
ORDER BY wanted.place
