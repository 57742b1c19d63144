-- The columns of the given tables.
WITH RECURSIVE layers (oid, depth, base, typmod, arrays, domain, checks) AS (
    SELECT DISTINCT atttypid, 0, atttypid, -1, 0, false, false FROM pg_attribute WHERE attrelid = ANY (@oids::oid[])
    UNION ALL
    -- Each step takes a domain or an array off the type.
    SELECT l.oid, l.depth + 1,
        CASE y.typtype WHEN 'd' THEN y.typbasetype ELSE y.typelem END,
        greatest(l.typmod, y.typtypmod),
        l.arrays + (y.typtype <> 'd')::int,
        l.domain OR y.typtype = 'd',
        l.checks OR EXISTS (SELECT FROM pg_constraint WHERE contypid = y.oid)
    FROM layers l JOIN pg_type y ON y.oid = l.base AND (y.typtype = 'd' OR y.typinput = 'array_in'::regproc)
), types AS (
    SELECT DISTINCT ON (oid) * FROM layers ORDER BY oid, depth DESC
)
SELECT a.attrelid AS table_oid, a.attname AS name, a.attnum AS num,
    format_type(a.atttypid, a.atttypmod) AS type,
    format_type(d.base, NULL) || repeat('[]', d.arrays) AS base,
    d.domain,
    d.checks AS domain_checks,
    greatest(a.atttypmod - 4, d.typmod - 4, 0) AS length,
    a.attgenerated <> '' AS generated,
    coalesce(pg_get_expr(adbin, adrelid), pg_get_expr(y.typdefaultbin, 0), '') AS default,
    a.atthasdef AND a.attgenerated = '' AND y.typdefaultbin IS NOT NULL AS overrides_domain,
    a.attnotnull AS not_null,
    coalesce(k.conname, '') AS not_null_name,
    k.connoinherit IS TRUE AS not_null_no_inherit,
    coalesce(obj_description(k.oid, 'pg_constraint'), '') AS not_null_comment,
    coalesce(col_description(a.attrelid, a.attnum), '') AS comment,
    array_remove(ARRAY[
        'SET STATISTICS ' || nullif(a.attstattarget, -1),
        'SET (' || array_to_string(a.attoptions, ', ') || ')'
    ], NULL) AS settings
FROM pg_attribute a
JOIN pg_type y ON y.oid = a.atttypid
JOIN types d ON d.oid = a.atttypid
LEFT JOIN pg_attrdef ON adrelid = a.attrelid AND adnum = a.attnum
LEFT JOIN pg_constraint k ON k.conrelid = a.attrelid AND k.contype = 'n' AND k.conkey[1] = a.attnum
WHERE a.attrelid = ANY (@oids::oid[]) AND a.attnum > 0 AND NOT a.attisdropped
ORDER BY a.attrelid, a.attnum
