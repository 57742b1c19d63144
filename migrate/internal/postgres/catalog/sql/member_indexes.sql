-- The indexes of the given tables, in the order of those and then oldest first.
-- The catalogs' statistics may know nothing of a thousand new partitions, so OFFSET fixes the joins' order.
SELECT c.oid, table_oid, relname AS name, indisvalid AS valid,
    coalesce((SELECT inhparent FROM pg_inherits WHERE inhrelid = c.oid), 0) AS parent_oid,
    coalesce(CASE WHEN NOT relispartition THEN pg_get_indexdef(c.oid) END, '') AS def,
    indisunique AS unique,
    indisprimary AS primary,
    constraint_oid IS NOT NULL AS constraint,
    ARRAY(
        SELECT attname FROM pg_attribute
        WHERE NOT relispartition AND attrelid = indrelid AND (attnum = ANY (indkey) OR attnum IN (
            SELECT refobjsubid FROM pg_depend
            WHERE classid = 'pg_class'::regclass AND objid = c.oid
                AND refclassid = 'pg_class'::regclass AND refobjid = indrelid))
    ) AS uses,
    ARRAY(SELECT attname FROM pg_attribute WHERE attrelid = c.oid) AS labels,
    coalesce(obj_description(c.oid, 'pg_class'), '') AS comment,
    coalesce(obj_description(constraint_oid, 'pg_constraint'), '') AS constraint_comment,
    coalesce((SELECT spcname FROM pg_tablespace WHERE oid = reltablespace), '') AS tablespace,
    indisclustered AS clustered,
    indisreplident AS replica_identity
FROM unnest(@oids::oid[]) WITH ORDINALITY given (table_oid, place)
CROSS JOIN LATERAL (SELECT * FROM pg_index WHERE indrelid = table_oid OFFSET 0) i
CROSS JOIN LATERAL (SELECT * FROM pg_class WHERE oid = indexrelid OFFSET 0) c
LEFT JOIN LATERAL (
    SELECT oid FROM pg_constraint WHERE conrelid = table_oid AND conindid = c.oid AND contype IN ('p', 'u') OFFSET 0
) k (constraint_oid) ON true
ORDER BY place, c.oid
