-- The given checks, less those whose names match "ours".
SELECT k.oid, nspname AS schema, relname AS rel, conname AS name,
    regexp_replace(pg_get_constraintdef(k.oid), ' NOT VALID$', '') AS def,
    coalesce(obj_description(k.oid, 'pg_constraint'), '') AS comment,
    convalidated AS valid
FROM pg_constraint k JOIN pg_class c ON c.oid = conrelid JOIN pg_namespace n ON n.oid = relnamespace
WHERE k.oid = ANY (@oids::oid[]) AND conname !~ @ours
ORDER BY conname, k.oid
