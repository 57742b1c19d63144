-- The given indexes and every unique index of the given tables, less those whose names match "ours".
SELECT c.oid, n.nspname AS schema, t.relname AS rel, c.relname AS name,
    pg_get_indexdef(c.oid) AS def,
    coalesce(obj_description(c.oid, 'pg_class'), '') AS comment,
    i.indisunique AS unique,
    i.indisprimary AS primary,
    k.oid IS NOT NULL AS constraint,
    coalesce(obj_description(k.oid, 'pg_constraint'), '') AS constraint_comment,
    CASE
        WHEN k.condeferred THEN ' DEFERRABLE INITIALLY DEFERRED'
        WHEN k.condeferrable THEN ' DEFERRABLE'
        ELSE ''
    END AS deferral,
    ARRAY(SELECT pg_get_indexdef(c.oid, n, false) FROM generate_series(1, i.indnkeyatts) n) AS keys,
    -- A key is compared under the index's collation, with its operator class's equality (strategy 3).
    ARRAY(
        SELECT concat(
            (SELECT format('COLLATE %s.%I ', collnamespace::regnamespace, collname)
                FROM pg_collation l
                JOIN pg_attribute ON attrelid = i.indrelid AND attnum = i.indkey[n] AND attcollation <> l.oid
                WHERE l.oid = i.indcollation[n]),
            coalesce((SELECT format('OPERATOR(%s.%s)', oprnamespace::regnamespace, oprname)
                FROM pg_opclass o
                JOIN pg_amop ON amopfamily = opcfamily AND amopstrategy = 3
                    AND amoplefttype = opcintype AND amoprighttype = opcintype
                JOIN pg_operator p ON p.oid = amopopr
                WHERE o.oid = i.indclass[n]), '='))
        FROM generate_series(0, i.indnkeyatts - 1) n
    ) AS equals,
    ARRAY(
        SELECT attname FROM generate_series(0, i.indnkeyatts - 1) n
        JOIN pg_attribute ON attrelid = i.indrelid AND attnum = i.indkey[n] ORDER BY n
    ) AS columns,
    coalesce(pg_get_expr(i.indpred, i.indrelid), '') AS predicate,
    i.indnullsnotdistinct AS nulls_equal,
    -- A trigger can work a key out only if it needs no function of the user's and no generated column.
    i.indisunique AND i.indimmediate
        AND NOT EXISTS (
            SELECT FROM pg_depend
            WHERE classid = 'pg_class'::regclass AND objid = c.oid AND refclassid = 'pg_proc'::regclass
        )
        AND NOT EXISTS (
            SELECT FROM pg_attribute WHERE attrelid = i.indrelid AND attnum = ANY (i.indkey) AND attgenerated <> ''
        ) AS claim,
    coalesce((SELECT spcname FROM pg_tablespace WHERE oid = c.reltablespace), '') AS tablespace,
    i.indisclustered AS clustered,
    i.indisreplident AS replica_identity
FROM pg_index i
JOIN pg_class c ON c.oid = i.indexrelid
JOIN pg_class t ON t.oid = i.indrelid
JOIN pg_namespace n ON n.oid = t.relnamespace
LEFT JOIN pg_constraint k ON k.conrelid = i.indrelid AND k.conindid = c.oid AND k.contype IN ('p', 'u')
WHERE (i.indexrelid = ANY (@oids::oid[]) OR i.indisunique AND i.indrelid = ANY (@tables::oid[]))
    AND c.relname !~ @ours
ORDER BY c.relname, c.oid
