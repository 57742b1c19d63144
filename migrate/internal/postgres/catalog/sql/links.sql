-- The columns of every foreign key, less the copies that partitions get.
SELECT conrelid AS table_oid, confrelid AS parent_oid, convalidated AS valid,
    ARRAY(
        SELECT attname FROM unnest(conkey) WITH ORDINALITY key (num, n)
        JOIN pg_attribute ON attrelid = conrelid AND attnum = key.num ORDER BY key.n
    ) AS columns,
    ARRAY(
        SELECT attname FROM unnest(confkey) WITH ORDINALITY key (num, n)
        JOIN pg_attribute ON attrelid = confrelid AND attnum = key.num ORDER BY key.n
    ) AS parent_columns
FROM pg_constraint
WHERE contype = 'f' AND conparentid = 0
ORDER BY oid
