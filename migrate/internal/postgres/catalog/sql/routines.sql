-- Every function and operator.
SELECT is_operator, routine.oid, nspname AS schema, name AS rel, result = 'boolean'::regtype AS returns_boolean
FROM (
    SELECT false, oid, pronamespace, proname, prorettype FROM pg_proc
    UNION ALL
    SELECT true, oid, oprnamespace, oprname, oprresult FROM pg_operator
) routine (is_operator, oid, namespace, name, result)
JOIN pg_namespace n ON n.oid = namespace
