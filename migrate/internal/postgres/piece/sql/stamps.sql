-- Hashes some columns, foreign keys, views and policies, with all that depends on those columns and views.
-- Views and policies are hashed as they are stored, since they print otherwise once a table is swapped.
WITH wanted AS MATERIALIZED (
    SELECT kind, to_regclass(relation)::oid AS relation, name::name
    FROM unnest($1::text[], $2::text[], $3::text[]) given (kind, relation, name)
), columns AS MATERIALIZED (
    SELECT attrelid, attnum FROM wanted JOIN pg_attribute ON attrelid = relation AND attname = name
    WHERE kind = 'column'
), objects (classid, objid, objsubid) AS (
    SELECT 'pg_class'::regclass::oid, attrelid, attnum::int FROM columns
    UNION
    SELECT classid, objid, 0 FROM columns
    JOIN pg_depend ON refclassid = 'pg_class'::regclass AND refobjid = attrelid AND refobjsubid = attnum
    UNION
    SELECT g.tableoid, g.oid, 0 FROM columns JOIN pg_trigger g ON tgrelid = attrelid WHERE NOT tgisinternal
    UNION
    SELECT classid, objid, 0 FROM wanted JOIN pg_depend ON refclassid = 'pg_class'::regclass AND refobjid = relation
    WHERE kind = 'view' AND (deptype <> 'i' OR classid = 'pg_rewrite'::regclass)
    UNION
    SELECT k.tableoid, k.oid, 0 FROM wanted JOIN pg_constraint k ON conrelid = relation AND conname = name
    WHERE kind = 'foreign key'
    UNION
    SELECT p.tableoid, p.oid, 0 FROM wanted JOIN pg_policy p ON polrelid = relation AND polname = name
    WHERE kind = 'policy'
)
SELECT coalesce(json_object_agg(
    replace(type || ' ' || identity, 'rule "_RETURN" on', 'view'),
    -- A stored query also says where each word stood in its text.
    left(md5(concat(regexp_replace(definition, ':(location|stmt_location|stmt_len) -?\d+', '', 'g'), description)), 16)
), '{}')
FROM objects
CROSS JOIN pg_identify_object(classid, objid, objsubid)
CROSS JOIN LATERAL (SELECT (
    SELECT description FROM pg_description d
    WHERE (d.classoid, d.objoid, d.objsubid) = (classid, objid, objects.objsubid)
), CASE
    WHEN objsubid > 0 THEN (
        SELECT concat(atttypid, ' ', attnotnull, atthasdef, attacl,
            ARRAY(SELECT indexrelid FROM pg_index WHERE indrelid = objid AND indisreplident))
        FROM pg_attribute WHERE attrelid = objid AND attnum = objsubid)
    WHEN classid = 'pg_class'::regclass THEN pg_get_indexdef(objid)
    WHEN classid = 'pg_constraint'::regclass THEN pg_get_constraintdef(objid)
    WHEN classid = 'pg_statistic_ext'::regclass THEN pg_get_statisticsobjdef(objid)
    WHEN classid = 'pg_attrdef'::regclass THEN (
        SELECT pg_get_expr(adbin, adrelid) FROM pg_attrdef WHERE oid = objid)
    WHEN classid = 'pg_trigger'::regclass THEN (
        SELECT concat(pg_get_triggerdef(oid), tgenabled) FROM pg_trigger WHERE oid = objid)
    WHEN classid = 'pg_rewrite'::regclass THEN (
        SELECT concat(ev_action, ARRAY(SELECT attname FROM pg_attribute WHERE attrelid = ev_class ORDER BY attnum))
        FROM pg_rewrite WHERE oid = objid)
    WHEN classid = 'pg_policy'::regclass THEN (
        SELECT concat(polcmd, polpermissive, polroles, polqual, ' ', polwithcheck) FROM pg_policy WHERE oid = objid)
END) facts (description, definition)
WHERE (classid, objid) NOT IN (
    SELECT r.tableoid, r.oid FROM wanted JOIN pg_rewrite r ON ev_class = relation AND rulename = '_RETURN'
    WHERE kind = 'own view'
)
-- Partitions come and go with their copies of foreign keys. $4 matches early keys, and $5 lists detached tables.
AND NOT EXISTS (
    SELECT FROM pg_constraint WHERE classid = tableoid AND oid = objid AND contype = 'f'
        AND (conparentid <> 0 OR conname ~ $4 OR conrelid IN (SELECT to_regclass(unnest($5::text[])))))
AND identity IS NOT NULL
