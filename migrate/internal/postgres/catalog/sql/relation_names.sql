-- The name of every relation outside PostgreSQL's own schemas.
SELECT nspname AS schema, relname AS rel
FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace
WHERE nspname !~ '^pg_'
