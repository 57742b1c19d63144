-- The checks and foreign keys of the given tables, in the order of those. A foreign key to a
-- partitioned table has a copy for each partition of that, which is left out. OFFSET fixes the joins' order.
SELECT k.oid, table_oid, conparentid AS parent_oid, conname AS name, convalidated AS valid,
    coalesce(nspname, '') AS schema, coalesce(relname, '') AS rel,
    ARRAY(
        SELECT attname FROM unnest(conkey) WITH ORDINALITY key (num, n)
        JOIN pg_attribute ON attrelid = conrelid AND attnum = key.num
        WHERE contype = 'f' ORDER BY key.n
    ) AS columns
FROM unnest(@oids::oid[]) WITH ORDINALITY given (table_oid, place)
CROSS JOIN LATERAL (SELECT * FROM pg_constraint WHERE conrelid = table_oid AND contype IN ('c', 'f') OFFSET 0) k
LEFT JOIN LATERAL (
    SELECT nspname, relname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE c.oid = confrelid OFFSET 0
) parent ON true
WHERE table_oid IS DISTINCT FROM (SELECT conrelid FROM pg_constraint WHERE oid = k.conparentid)
ORDER BY place, k.oid
