-- Whatever a search path could find under the given names, and where there are operators. A name that
-- PostgreSQL has too is left out, since pg_catalog comes first on any path.
WITH found (kind, namespace, name) AS (
    SELECT 'relation', relnamespace, relname FROM pg_class WHERE relname = ANY (@names::name[])
    UNION
    SELECT 'function', pronamespace, proname FROM pg_proc WHERE proname = ANY (@names::name[])
    UNION
    SELECT 'type', typnamespace, typname FROM pg_type WHERE typname = ANY (@names::name[]) AND typrelid = 0
    UNION
    SELECT 'operator', oprnamespace, '' FROM pg_operator
)
SELECT DISTINCT nspname AS schema, name AS rel, rolsuper OR pg_has_role(nspowner, 'USAGE') AS trusted
FROM found JOIN pg_namespace n ON n.oid = namespace JOIN pg_roles r ON r.oid = nspowner
WHERE nspname !~ '^pg_' AND nspname NOT IN ('information_schema', 'snowkey')
    AND (kind, name) NOT IN (SELECT kind, name FROM found WHERE namespace = 'pg_catalog'::regnamespace AND name <> '')
ORDER BY 1, 2
