-- Of the given tables' triggers, the given ones and those that any update fires. Those whose names
-- match "ours" are left out.
SELECT g.oid, nspname AS schema, relname AS rel, tgname AS name,
    pg_get_triggerdef(g.oid) AS def,
    coalesce(obj_description(g.oid, 'pg_trigger'), '') AS comment,
    tgenabled::text AS enabled,
    ARRAY(
        SELECT attname FROM unnest(tgattr::int2[]) WITH ORDINALITY listed (num, n)
        JOIN pg_attribute ON attrelid = tgrelid AND attnum = listed.num ORDER BY listed.n
    ) AS update_of
FROM pg_trigger g JOIN pg_class c ON c.oid = tgrelid JOIN pg_namespace n ON n.oid = relnamespace
WHERE tgrelid = ANY (@tables::oid[]) AND NOT tgisinternal AND tgname !~ @ours
    -- The bit 16 of tgtype is for UPDATE.
    AND (g.oid = ANY (@oids::oid[]) OR tgtype & 16 <> 0 AND cardinality(tgattr::int2[]) = 0)
ORDER BY tgname, g.oid
