-- The application's functions and procedures. A search path that holds "pin" is the migration's.
SELECT p.oid, nspname AS schema, proname AS rel,
    p.oid::regprocedure::text AS signature,
    lanname AS language,
    ARRAY(SELECT coalesce(proargnames[n], '') FROM generate_series(1, cardinality(types)) n) AS argument_names,
    ARRAY(SELECT format_type(type, NULL) FROM unnest(types) type) AS argument_types,
    coalesce(proargmodes::text[], ARRAY(SELECT 'i' FROM unnest(types))) AS argument_modes,
    format_type(prorettype, NULL) AS result,
    coalesce(pg_get_function_sqlbody(p.oid), prosrc) AS body,
    own_path IS NOT NULL AS has_search_path,
    coalesce(own_path, '') AS search_path,
    ARRAY(
        SELECT indrelid FROM pg_depend JOIN pg_index ON classid = 'pg_class'::regclass AND indexrelid = objid
        WHERE refclassid = 'pg_proc'::regclass AND refobjid = p.oid
    ) AS indexed_tables,
    EXISTS (
        SELECT FROM pg_depend
        WHERE classid = 'pg_policy'::regclass AND refclassid = 'pg_proc'::regclass AND refobjid = p.oid
    ) AS in_policy,
    pg_has_role(proowner, 'USAGE') AS owned
FROM pg_proc p
JOIN pg_namespace n ON n.oid = pronamespace
JOIN pg_language l ON l.oid = prolang,
coalesce(proallargtypes, proargtypes::oid[]) types,
LATERAL (
    SELECT min(substring(setting FROM '^search_path=(.*)')) FROM unnest(proconfig) setting WHERE strpos(setting, @pin) = 0
) settings (own_path)
WHERE prokind IN ('f', 'p') AND nspname !~ '^pg_' AND nspname NOT IN ('information_schema', 'snowkey')
    -- A stand-in's function is the migration's own.
    AND proname !~ '^~snowkey'
    -- An extension's functions are not the application's, but for those that its triggers call and that can be read.
    AND (NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_proc'::regclass AND objid = p.oid AND deptype = 'e')
        OR lanname = 'plpgsql' AND p.oid IN (SELECT tgfoid FROM pg_trigger))
ORDER BY signature
