-- Every partitioned table and every partition. Triggers whose names match "ours" are left out.
SELECT c.oid, nspname AS schema, relname AS rel, coalesce(pg_partition_root(c.oid)::oid, 0) AS root_oid,
    relkind = 'f' AS foreign,
    ARRAY(
        SELECT attname FROM pg_depend JOIN pg_attribute ON attrelid = objid AND attnum = objsubid
        WHERE classid = 'pg_class'::regclass AND objid = c.oid AND refobjid = c.oid AND deptype = 'i'
    ) AS key,
    ARRAY(
        SELECT g.tgname FROM pg_trigger g LEFT JOIN pg_trigger above ON above.oid = g.tgparentid
        WHERE g.tgrelid = c.oid AND relispartition AND NOT g.tgisinternal AND g.tgname !~ @ours
            AND g.tgenabled IS DISTINCT FROM above.tgenabled
        ORDER BY 1
    ) AS own_triggers
FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
WHERE relkind = 'p' OR relispartition AND relkind IN ('r', 'f')
ORDER BY c.oid
