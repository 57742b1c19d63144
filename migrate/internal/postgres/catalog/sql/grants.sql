-- The grants on the given relations, followed by those on their columns.
SELECT acl.oid,
    CASE g.grantee WHEN 0 THEN 'PUBLIC' ELSE g.grantee::regrole::text END AS role,
    g.privilege_type AS privilege,
    acl.attname AS column,
    g.is_grantable AS grantable
FROM (
    SELECT oid, 0 AS attnum, ''::name AS attname, coalesce(relacl, acldefault('r', relowner)) AS items
    FROM pg_class WHERE oid = ANY (@oids::oid[])
    UNION ALL
    SELECT attrelid, attnum, attname, attacl
    FROM pg_attribute WHERE attrelid = ANY (@oids::oid[]) AND attacl IS NOT NULL AND attnum > 0 AND NOT attisdropped
) acl, aclexplode(acl.items) WITH ORDINALITY g (grantor, grantee, privilege_type, is_grantable, n)
ORDER BY acl.oid, acl.attnum, g.n
