-- The given foreign keys, less the copies that partitions get, and those whose names match "ours".
-- They fire in this order, which decides whether a cascade comes before a refusal.
SELECT k.oid, n.nspname AS schema, c.relname AS rel, conname AS name,
    -- A table that is dropped meanwhile leaves no definition.
    regexp_replace(coalesce(pg_get_constraintdef(k.oid), ''), ' NOT VALID$', '') AS def,
    coalesce(obj_description(k.oid, 'pg_constraint'), '') AS comment,
    convalidated AS valid,
    pn.nspname AS parent_schema,
    p.relname AS parent_rel,
    ARRAY(
        SELECT attname FROM unnest(conkey) WITH ORDINALITY key (num, n)
        JOIN pg_attribute ON attrelid = conrelid AND attnum = key.num ORDER BY key.n
    ) AS columns,
    ARRAY(
        SELECT attname FROM unnest(confkey) WITH ORDINALITY key (num, n)
        JOIN pg_attribute ON attrelid = confrelid AND attnum = key.num ORDER BY key.n
    ) AS parent_columns
FROM pg_constraint k
JOIN pg_class c ON c.oid = conrelid JOIN pg_namespace n ON n.oid = c.relnamespace
JOIN pg_class p ON p.oid = confrelid JOIN pg_namespace pn ON pn.oid = p.relnamespace
WHERE k.oid = ANY (@oids::oid[]) AND conparentid = 0 AND conname !~ @ours
ORDER BY k.oid
