-- The kind and OID of each object that depends on the given columns, or on a view that does. The
-- migration's own views are left out. Each view comes after the views that it reads.
WITH RECURSIVE given AS MATERIALIZED (
    SELECT attrelid, attnum, attname
    FROM unnest(@schemas::name[], @rels::name[], @columns::name[]) named (schema, rel, col)
    JOIN pg_namespace n ON nspname = schema
    JOIN pg_class c ON relnamespace = n.oid AND relname = rel
    JOIN pg_attribute ON attrelid = c.oid AND attname = col
), our_views AS MATERIALIZED (
    SELECT c.oid
    FROM unnest(@our_schemas::name[], @our_rels::name[]) named (schema, rel)
    JOIN pg_namespace n ON nspname = schema
    JOIN pg_class c ON relnamespace = n.oid AND relname = rel
), direct AS MATERIALIZED (
    SELECT classid, objid, array_agg(DISTINCT attname) AS uses
    FROM given JOIN pg_depend ON refclassid = 'pg_class'::regclass AND refobjid = attrelid AND refobjsubid = attnum
    GROUP BY 1, 2
), reached (oid, depth) AS (
    SELECT r.ev_class, 0
    FROM direct JOIN pg_rewrite r ON classid = 'pg_rewrite'::regclass AND r.oid = objid
    WHERE r.rulename = '_RETURN' AND r.ev_class NOT IN (SELECT oid FROM our_views)
    UNION
    SELECT r.ev_class, depth + 1
    FROM reached
    JOIN pg_depend ON refclassid = 'pg_class'::regclass AND refobjid = reached.oid AND classid = 'pg_rewrite'::regclass
    JOIN pg_rewrite r ON r.oid = objid AND r.ev_class <> reached.oid AND r.rulename = '_RETURN'
    -- Views can be made to read each other in a circle.
    WHERE depth < 200 AND r.ev_class NOT IN (SELECT oid FROM our_views)
), views AS MATERIALIZED (
    SELECT oid, max(depth) AS depth FROM reached GROUP BY 1
), dependents AS MATERIALIZED (
    SELECT classid, objid FROM direct
    UNION
    SELECT classid, objid
    FROM views JOIN pg_depend ON refclassid = 'pg_class'::regclass AND refobjid = views.oid
    WHERE deptype = 'n' OR classid IN ('pg_rewrite'::regclass, 'pg_statistic_ext'::regclass)
    UNION
    -- These use a view's row type.
    SELECT classid, objid
    FROM views JOIN pg_class c USING (oid) JOIN pg_type y ON y.oid = c.reltype
    JOIN pg_depend ON refclassid = 'pg_type'::regclass AND refobjid IN (y.oid, y.typarray) AND deptype = 'n'
), classified AS (
    SELECT classid, objid, uses, views.depth,
        coalesce(views.oid, CASE WHEN k.contype IN ('p', 'u') THEN k.conindid END, objid) AS oid,
        CASE classid::regclass::text
            WHEN 'pg_class' THEN
                CASE WHEN EXISTS (SELECT FROM pg_index WHERE indexrelid = objid) THEN 'index' ELSE 'other' END
            WHEN 'pg_constraint' THEN CASE
                WHEN EXISTS (SELECT FROM pg_index WHERE indexrelid = k.conindid AND indisexclusion)
                    AND k.contype IN ('p', 'u') THEN 'other'
                WHEN k.contype IN ('p', 'u') THEN 'index'
                WHEN k.contype = 'c' THEN 'check'
                WHEN k.contype = 'f' THEN 'foreign key'
                WHEN k.contype <> 'n' THEN 'other'
            END
            WHEN 'pg_rewrite' THEN CASE
                WHEN views.oid IS NOT NULL THEN 'view'
                WHEN r.ev_class IS NULL OR r.ev_class NOT IN (SELECT oid FROM our_views) THEN 'other'
            END
            -- A column's own default is part of the column.
            WHEN 'pg_attrdef' THEN CASE WHEN EXISTS (
                SELECT FROM pg_attrdef
                WHERE oid = objid AND (adrelid, adnum) NOT IN (SELECT attrelid, attnum FROM given)
            ) THEN 'other' END
            WHEN 'pg_statistic_ext' THEN CASE WHEN uses IS NULL THEN 'other' ELSE 'statistics' END
            WHEN 'pg_trigger' THEN 'trigger'
            WHEN 'pg_policy' THEN 'policy'
            WHEN 'pg_proc' THEN 'function'
            ELSE 'other'
        END AS kind
    FROM dependents LEFT JOIN direct USING (classid, objid)
    LEFT JOIN pg_constraint k ON classid = 'pg_constraint'::regclass AND k.oid = objid
    LEFT JOIN pg_rewrite r ON classid = 'pg_rewrite'::regclass AND r.oid = objid AND r.rulename = '_RETURN'
    LEFT JOIN views ON views.oid = r.ev_class
)
SELECT kind, oid, uses, description FROM (
    SELECT kind, oid, uses, depth, CASE kind
        WHEN 'view' THEN oid::regclass::text
        WHEN 'function' THEN oid::regprocedure::text
        WHEN 'other' THEN pg_describe_object(classid, objid, 0)
        ELSE ''
    END AS description
    FROM classified
    WHERE kind IN ('view', 'policy', 'function', 'other') OR kind IS NOT NULL AND uses IS NOT NULL
    UNION ALL
    SELECT DISTINCT 'table', attrelid, NULL::name[], 0, '' FROM given
) found
ORDER BY depth, description COLLATE "C", oid
