-- The NOT VALID checks and NOT NULL constraints of the named tables.
SELECT schema, rel, conname AS constraint,
    CASE contype WHEN 'c' THEN 'check' ELSE 'constraint' END AS kind,
    CASE contype
        WHEN 'c' THEN pg_get_expr(conbin, conrelid)
        ELSE (SELECT format('num_nulls(%I) = 0', attname) FROM pg_attribute
            WHERE attrelid = conrelid AND attnum = conkey[1])
    END AS condition
FROM unnest(@schemas::name[], @rels::name[]) named (schema, rel)
JOIN pg_namespace n ON nspname = schema
JOIN pg_class c ON relnamespace = n.oid AND relname = rel
JOIN pg_constraint k ON conrelid = c.oid
WHERE contype IN ('c', 'n') AND NOT convalidated AND NOT (relispartition AND coninhcount > 0)
    -- Only PostgreSQL 18 has this column.
    AND to_jsonb(k) ->> 'conenforced' IS DISTINCT FROM 'false'
ORDER BY 1, 2, 3
