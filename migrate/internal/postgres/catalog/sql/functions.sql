-- The application's functions and procedures.
SELECT p.oid, nspname AS schema, proname AS rel,
    p.oid::regprocedure::text AS signature,
    lanname AS language,
    ARRAY(SELECT coalesce(proargnames[n], '') FROM generate_series(1, cardinality(types)) n) AS argument_names,
    ARRAY(SELECT format_type(type, NULL) FROM unnest(types) type) AS argument_types,
    format_type(prorettype, NULL) AS result,
    coalesce(pg_get_function_sqlbody(p.oid), prosrc) AS body,
    EXISTS (SELECT FROM unnest(proconfig) setting WHERE setting LIKE 'search\_path=%') AS has_search_path,
    pg_has_role(proowner, 'USAGE') AS owned
FROM pg_proc p
JOIN pg_namespace n ON n.oid = pronamespace
JOIN pg_language l ON l.oid = prolang,
coalesce(proallargtypes, proargtypes::oid[]) types
WHERE prokind IN ('f', 'p') AND nspname !~ '^pg_' AND nspname NOT IN ('information_schema', 'snowkey')
    -- An extension's functions are not the application's.
    AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_proc'::regclass AND objid = p.oid AND deptype = 'e')
ORDER BY signature
