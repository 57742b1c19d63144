-- Each schema, with the roles that may use it.
SELECT nspname AS name,
    ARRAY(
        SELECT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM aclexplode(coalesce(nspacl, acldefault('n', nspowner))) WHERE privilege_type = 'USAGE'
    ) AS users
FROM pg_namespace
WHERE nspname !~ '^pg_'
