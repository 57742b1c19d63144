-- Finds an owner of the relations $1 that can own what the migration makes in the schemas $2. It gives
-- whether there is one, and its name unless that is the connected role.
WITH relations AS (
    SELECT relowner, relnamespace, relrowsecurity AND relforcerowsecurity AS hides_rows
    FROM unnest($1::text[]) name JOIN pg_class ON oid = to_regclass(name)
), candidates AS (
    SELECT rolname FROM pg_roles role
    WHERE oid IN (SELECT relowner FROM relations)
        AND pg_has_role(oid, CASE WHEN current_setting('server_version_num')::int < 160000 THEN 'MEMBER' ELSE 'SET' END)
        AND NOT EXISTS (
            SELECT FROM relations
            WHERE NOT pg_has_role(role.oid, relowner, 'USAGE')
                OR NOT has_schema_privilege(role.oid, relnamespace, 'USAGE')
                OR hides_rows AND NOT (rolbypassrls OR rolsuper))
        AND NOT EXISTS (
            SELECT FROM pg_namespace schema WHERE nspname = ANY ($2::text[]::name[])
                AND NOT has_schema_privilege(role.oid, schema.oid, 'CREATE') AND NOT pg_has_role(nspowner, 'USAGE'))
)
SELECT count(*) > 0, CASE WHEN bool_or(rolname = current_user) THEN '' ELSE coalesce(min(rolname::text), '') END
FROM candidates
