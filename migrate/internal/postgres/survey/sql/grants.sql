(SELECT json_agg(json_build_object(
        'role', CASE g.grantee WHEN 0 THEN 'PUBLIC' ELSE g.grantee::regrole::text END,
        'privilege', g.privilege_type, 'column', acl.attname, 'grantable', g.is_grantable) ORDER BY acl.attnum, g.n)
    FROM (SELECT 0 AS attnum, NULL::name AS attname, coalesce(c.relacl, acldefault('r', c.relowner)) AS items
        UNION ALL SELECT attnum, attname, attacl FROM pg_attribute
        WHERE attrelid = c.oid AND attacl IS NOT NULL AND attnum > 0 AND NOT attisdropped) acl,
    aclexplode(acl.items) WITH ORDINALITY g (grantor, grantee, privilege_type, is_grantable, n))
