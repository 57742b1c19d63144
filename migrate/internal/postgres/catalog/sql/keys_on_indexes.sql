-- The foreign keys that rest on the given indexes, other than the given ones.
SELECT pg_describe_object('pg_constraint'::regclass, oid, 0) AS text
FROM pg_constraint
WHERE contype = 'f' AND conparentid = 0
    AND conindid = ANY (@indexes::oid[]) AND oid NOT IN (SELECT unnest(@oids::oid[]))
ORDER BY 1
