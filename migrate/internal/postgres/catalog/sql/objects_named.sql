-- Whatever a search path could find under the given names, and where there are operators.
SELECT DISTINCT kind, nspname AS schema, name AS rel
FROM (
    SELECT 'relation', relnamespace, relname FROM pg_class WHERE relname = ANY (@names::name[])
    UNION ALL
    SELECT 'function', pronamespace, proname FROM pg_proc WHERE proname = ANY (@names::name[])
    UNION ALL
    SELECT 'type', typnamespace, typname FROM pg_type WHERE typname = ANY (@names::name[]) AND typrelid = 0
    UNION ALL
    SELECT 'operator', oprnamespace, '' FROM pg_operator
) found (kind, namespace, name)
JOIN pg_namespace n ON n.oid = namespace
WHERE nspname !~ '^pg_' AND nspname <> 'information_schema'
ORDER BY 2, 3, 1
