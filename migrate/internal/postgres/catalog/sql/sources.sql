-- The tables and views that each of the given views and policies reads. A policy's own table counts.
SELECT DISTINCT reader.kind, reader.oid, nspname AS schema, relname AS rel
FROM (
    SELECT 'view', ev_class, 'pg_rewrite'::regclass, oid
    FROM pg_rewrite WHERE ev_class = ANY (@views::oid[]) AND rulename = '_RETURN'
    UNION ALL
    SELECT 'policy', oid, 'pg_policy'::regclass, oid FROM unnest(@policies::oid[]) oid
) reader (kind, oid, classid, objid)
JOIN pg_depend USING (classid, objid)
JOIN pg_class c ON refclassid = 'pg_class'::regclass AND c.oid = refobjid
JOIN pg_namespace n ON n.oid = relnamespace
WHERE relkind IN ('r', 'p', 'f', 'v', 'm') AND (reader.kind, reader.oid) <> ('view', c.oid)
ORDER BY 3, 4
