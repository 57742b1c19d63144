-- What depends on the given functions, with the relation that it belongs to, if any.
SELECT refobjid AS function_oid, coalesce(kind, 'other') AS kind,
    coalesce(nspname, '') AS schema, coalesce(relname, '') AS rel, coalesce(object, '') AS object,
    pg_describe_object(classid, objid, 0) AS description
FROM pg_depend
LEFT JOIN LATERAL (
    SELECT 'trigger', tgrelid, tgname FROM pg_trigger WHERE (tableoid, oid) = (classid, objid)
    UNION ALL SELECT 'policy', polrelid, polname FROM pg_policy WHERE (tableoid, oid) = (classid, objid)
    UNION ALL SELECT 'view', ev_class, NULL FROM pg_rewrite WHERE (tableoid, oid) = (classid, objid)
    UNION ALL SELECT 'other', conrelid, conname FROM pg_constraint WHERE (tableoid, oid) = (classid, objid)
    UNION ALL SELECT 'other', NULL, relname FROM pg_class WHERE (tableoid, oid) = (classid, objid)
    UNION ALL SELECT 'other', NULL, proname FROM pg_proc WHERE (tableoid, oid) = (classid, objid)
    UNION ALL SELECT 'other', adrelid, attname FROM pg_attrdef d JOIN pg_attribute ON (attrelid, attnum) = (adrelid, adnum)
        WHERE (d.tableoid, oid) = (classid, objid)
) found (kind, relation, object) ON true
LEFT JOIN pg_class c ON c.oid = relation
LEFT JOIN pg_namespace n ON n.oid = relnamespace
WHERE refclassid = 'pg_proc'::regclass AND refobjid = ANY (@oids::oid[]) AND deptype = 'n'
ORDER BY description
