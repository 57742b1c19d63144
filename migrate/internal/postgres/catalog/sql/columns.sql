-- The columns of the given tables.
WITH RECURSIVE domains (oid, base, typmod) AS (
    SELECT oid, typbasetype, typtypmod FROM pg_type WHERE typtype = 'd'
    UNION ALL
    SELECT d.oid, y.typbasetype, greatest(d.typmod, y.typtypmod)
    FROM domains d JOIN pg_type y ON y.oid = d.base AND y.typtype = 'd'
)
SELECT a.attrelid AS table_oid, a.attname AS name, a.attnum AS num,
    format_type(a.atttypid, a.atttypmod) AS type,
    format_type(coalesce(d.base, a.atttypid), NULL) AS base,
    d.oid IS NOT NULL AS domain,
    greatest(a.atttypmod - 4, d.typmod - 4, 0) AS length,
    a.attgenerated <> '' AS generated,
    coalesce(pg_get_expr(adbin, adrelid), '') AS default,
    a.attnotnull AS not_null,
    coalesce(k.conname, '') AS not_null_name,
    coalesce(col_description(a.attrelid, a.attnum), '') AS comment,
    array_remove(ARRAY[
        'SET STATISTICS ' || nullif(a.attstattarget, -1),
        'SET (' || array_to_string(a.attoptions, ', ') || ')'
    ], NULL) AS settings
FROM pg_attribute a
LEFT JOIN domains d ON d.oid = a.atttypid AND d.base NOT IN (SELECT oid FROM domains)
LEFT JOIN pg_attrdef ON adrelid = a.attrelid AND adnum = a.attnum
LEFT JOIN pg_constraint k ON k.conrelid = a.attrelid AND k.contype = 'n' AND k.conkey[1] = a.attnum
WHERE a.attrelid = ANY (@oids::oid[]) AND a.attnum > 0 AND NOT a.attisdropped
ORDER BY a.attrelid, a.attnum
