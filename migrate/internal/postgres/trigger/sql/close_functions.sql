-- Only their owner may call these, whatever PUBLIC or default privileges were given.
DECLARE
    granted record;
BEGIN
    FOR granted IN
        SELECT DISTINCT p.oid::regprocedure AS signature,
            CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END AS role
        FROM pg_proc p, aclexplode(coalesce(proacl, acldefault('f', proowner)))
        WHERE grantee <> proowner AND p.oid = ANY (ARRAY(
            SELECT to_regprocedure(unnest(ARRAY[{{literals .}}]))::oid))
    LOOP
        EXECUTE format('REVOKE ALL ON FUNCTION %s FROM %s CASCADE', granted.signature, granted.role);
    END LOOP;
END
