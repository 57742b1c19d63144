-- Lists each view and policy with each relation that it depends on, and says whether it depends on that
-- relation's primary key, as a query that groups by the key does.
WITH readers (classid, objid, kind, relation, name) AS (
    SELECT tableoid, oid, 'view', ev_class, '' FROM pg_rewrite WHERE rulename = '_RETURN'
    UNION ALL
    SELECT tableoid, oid, 'policy', polrelid, polname::text FROM pg_policy
), names AS NOT MATERIALIZED (
    SELECT c.oid, nspname::text AS schema, relname::text AS rel
    FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
)
SELECT DISTINCT kind, reader.schema, reader.rel, name, read.schema, read.rel, primary_key.oid IS NOT NULL
FROM readers
JOIN pg_depend USING (classid, objid)
LEFT JOIN pg_constraint primary_key ON refclassid = 'pg_constraint'::regclass AND primary_key.oid = refobjid
JOIN names reader ON reader.oid = relation
JOIN names read ON read.oid = CASE refclassid WHEN 'pg_class'::regclass THEN refobjid ELSE primary_key.conrelid END
