-- What is bound to the given columns of a partitioned table in a way that cannot be carried over.
-- The catalogs' statistics may know nothing of a thousand new partitions, so OFFSET fixes the joins' order.
WITH RECURSIVE tree (oid, is_partition) AS (
    SELECT to_regclass(@table)::oid, false
    UNION ALL
    SELECT inhrelid, true FROM tree, LATERAL (
        SELECT inhrelid FROM pg_inherits WHERE inhparent = tree.oid OFFSET 0) below
), bound AS (
    SELECT classid, objid, is_partition FROM tree, LATERAL (
        SELECT classid, objid FROM pg_depend
        WHERE refclassid = 'pg_class'::regclass AND refobjid = tree.oid AND refobjsubid = ANY (ARRAY(
            SELECT attnum FROM pg_attribute WHERE attrelid = tree.oid AND attname = ANY (@columns::name[])))
        OFFSET 0
    ) dependents
), found AS (
    -- These belong to one partition alone, or to a table that has been detached.
    SELECT classid, objid FROM bound
    WHERE (is_partition OR @detached) AND CASE classid
        WHEN 'pg_class'::regclass THEN (SELECT relkind NOT IN ('i', 'I') FROM pg_class WHERE oid = objid)
        WHEN 'pg_constraint'::regclass THEN (
            SELECT conparentid = 0 AND coninhcount = 0 AND conname !~ @ours
                AND (contype NOT IN ('n', 'p', 'u') OR condeferrable)
            FROM pg_constraint WHERE oid = objid)
        WHEN 'pg_trigger'::regclass THEN (SELECT tgparentid = 0 FROM pg_trigger WHERE oid = objid)
        ELSE classid <> 'pg_attrdef'::regclass
    END
    UNION
    -- These group by the primary key.
    SELECT readers.* FROM bound, LATERAL (
        SELECT classid, objid FROM pg_depend
        WHERE refclassid = bound.classid AND refobjid = bound.objid AND deptype = 'n' OFFSET 0
    ) readers
    WHERE bound.classid = 'pg_constraint'::regclass AND NOT is_partition
)
SELECT replace(pg_describe_object(classid, objid, 0), 'rule _RETURN on ', '') AS text FROM found
WHERE pg_describe_object(classid, objid, 0) IS NOT NULL
ORDER BY 1
