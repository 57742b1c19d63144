-- Those of the named relations and statistics that this role could not make again for their owners.
SELECT DISTINCT format('%I.%I', schema, rel) AS text
FROM unnest(@schemas::name[], @rels::name[]) named (schema, rel)
JOIN pg_namespace n ON nspname = schema
JOIN (
    SELECT relnamespace, relname, relowner FROM pg_class
    UNION ALL
    SELECT stxnamespace, stxname, stxowner FROM pg_statistic_ext
) owned ON relnamespace = n.oid AND relname = rel
WHERE NOT pg_has_role(relowner, 'USAGE')
    OR NOT has_schema_privilege(n.oid, 'CREATE')
    -- Only a superuser can give an object to a role that could not have created it.
    OR NOT (has_schema_privilege(relowner, n.oid, 'CREATE') OR current_setting('is_superuser')::bool)
ORDER BY 1
