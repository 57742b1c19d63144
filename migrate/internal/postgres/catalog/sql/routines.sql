-- Every function and operator.
SELECT is_operator, routine.oid, nspname AS schema, name AS rel, takes_any_type
FROM (
    SELECT false, oid, pronamespace, proname,
        proargtypes::oid[] && ARRAY(SELECT oid FROM pg_type WHERE typtype = 'p')
    FROM pg_proc
    UNION ALL
    SELECT true, oid, oprnamespace, oprname, false FROM pg_operator
) routine (is_operator, oid, namespace, name, takes_any_type)
JOIN pg_namespace n ON n.oid = namespace
