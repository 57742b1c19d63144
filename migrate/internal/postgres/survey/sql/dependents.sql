-- What hangs on the columns $2 of the tables $1, as JSON, leaving out our views $3 and names that match $4.
WITH RECURSIVE cols AS (
    SELECT attrelid, attnum, attname FROM unnest($1::text[], $2::text[]) u (t, c)
    JOIN pg_attribute ON attrelid = to_regclass(u.t) AND attname = u.c::name
), ours AS (
    SELECT oid FROM (SELECT to_regclass(v)::oid AS oid FROM unnest($3::text[]) v) v WHERE oid IS NOT NULL
), uses AS MATERIALIZED (
    SELECT classid, objid, array_agg(DISTINCT attname) AS uses FROM pg_depend
    JOIN cols ON refclassid = 'pg_class'::regclass AND refobjid = attrelid AND refobjsubid = attnum
    GROUP BY 1, 2
), reach (oid, depth) AS (
    SELECT r.ev_class, 0 FROM uses JOIN pg_rewrite r ON classid = 'pg_rewrite'::regclass AND r.oid = objid
    WHERE r.rulename = '_RETURN' AND r.ev_class NOT IN (SELECT oid FROM ours)
    UNION
    SELECT r.ev_class, depth + 1 FROM reach
    JOIN pg_depend ON refclassid = 'pg_class'::regclass AND refobjid = reach.oid AND classid = 'pg_rewrite'::regclass
    JOIN pg_rewrite r ON r.oid = objid AND r.ev_class <> reach.oid AND r.rulename = '_RETURN'
    WHERE depth < 200 AND r.ev_class NOT IN (SELECT oid FROM ours)
), views AS MATERIALIZED (
    SELECT oid, max(depth) AS depth FROM reach GROUP BY 1
), hung AS MATERIALIZED (
    SELECT classid, objid FROM uses
    UNION SELECT classid, objid FROM views JOIN pg_class c USING (oid) JOIN pg_depend d
        ON refclassid = 'pg_class'::regclass AND refobjid = c.oid
        AND (deptype = 'n' OR classid IN ('pg_rewrite'::regclass, 'pg_statistic_ext'::regclass))
    UNION SELECT classid, objid FROM views JOIN pg_class c USING (oid) JOIN pg_type y ON y.oid = c.reltype
        JOIN pg_depend ON refclassid = 'pg_type'::regclass AND refobjid IN (y.oid, y.typarray) AND deptype = 'n'
), rels AS NOT MATERIALIZED (
    SELECT c.oid, json_build_object('schema', n.nspname, 'rel', c.relname) AS name
    FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
)
SELECT json_build_object(
'indexes', (SELECT json_agg(x ORDER BY x.name) FROM (
    SELECT rels.name AS on, c.relname AS name, pg_get_indexdef(c.oid) AS def, u.uses, obj_description(c.oid, 'pg_class') AS comment,
        i.indisunique AS unique, i.indisprimary AS primary, k.oid IS NOT NULL AS constraint,
        CASE WHEN k.condeferred THEN ' DEFERRABLE INITIALLY DEFERRED' WHEN k.condeferrable THEN ' DEFERRABLE' END AS deferral,
        ARRAY(SELECT pg_get_indexdef(c.oid, n, false) FROM generate_series(1, i.indnkeyatts) n) AS keys,
        ARRAY(SELECT concat((SELECT format('COLLATE %s.%I ', collnamespace::regnamespace, collname)
                FROM pg_collation l JOIN pg_attribute ON attrelid = i.indrelid AND attnum = i.indkey[n] AND attcollation <> l.oid WHERE l.oid = i.indcollation[n]),
            coalesce((SELECT format('OPERATOR(%s.%s)', oprnamespace::regnamespace, oprname) FROM pg_opclass o
                JOIN pg_amop ON (amopfamily, amoplefttype, amoprighttype, amopstrategy) = (opcfamily, opcintype, opcintype, 3)
                JOIN pg_operator p ON p.oid = amopopr WHERE o.oid = i.indclass[n]), '='))
            FROM generate_series(0, i.indnkeyatts - 1) n) AS equals,
        {{names i.indrelid (i.indkey::int2[])[0:i.indnkeyatts-1]}} AS columns,
        pg_get_expr(i.indpred, i.indrelid) AS predicate, i.indnullsnotdistinct AS nulls_equal,
        i.indisunique AND i.indimmediate AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass
            AND objid = c.oid AND refclassid = 'pg_proc'::regclass)
            AND NOT EXISTS (SELECT FROM pg_attribute WHERE attrelid = i.indrelid AND attnum = ANY (i.indkey) AND attgenerated <> '') AS claim,
        (SELECT spcname FROM pg_tablespace WHERE oid = c.reltablespace) AS tablespace,
        i.indisclustered AS clustered, i.indisreplident AS replica_identity,
        obj_description(k.oid, 'pg_constraint') AS constraint_comment
    FROM pg_index i JOIN pg_class c ON c.oid = i.indexrelid JOIN rels ON rels.oid = i.indrelid
    LEFT JOIN pg_constraint k ON k.conrelid = i.indrelid AND k.conindid = c.oid AND k.contype IN ('p', 'u')
    LEFT JOIN uses u ON u.objid = coalesce(k.oid, c.oid)
        AND u.classid = CASE WHEN k.oid IS NULL THEN 'pg_class'::regclass ELSE 'pg_constraint'::regclass END
    WHERE c.relname !~ $4 AND (u.uses IS NOT NULL OR i.indisunique AND i.indrelid IN (SELECT attrelid FROM cols))) x),
'checks', (SELECT json_agg(x ORDER BY x.name) FROM (
    SELECT rels.name AS on, conname AS name, regexp_replace(pg_get_constraintdef(k.oid), ' NOT VALID$', '') AS def,
        uses, obj_description(k.oid, 'pg_constraint') AS comment, convalidated AS valid
    FROM uses JOIN pg_constraint k ON classid = 'pg_constraint'::regclass AND k.oid = objid JOIN rels ON rels.oid = conrelid
    WHERE contype = 'c' AND conname !~ $4) x),
'triggers', (SELECT json_agg(x ORDER BY x.name) FROM (
    SELECT rels.name AS on, tgname AS name, pg_get_triggerdef(g.oid) AS def, uses,
        obj_description(g.oid, 'pg_trigger') AS comment, tgenabled AS enabled, {{names tgrelid tgattr::int2[]}} AS update_of
    FROM pg_trigger g JOIN rels ON rels.oid = tgrelid LEFT JOIN uses ON classid = 'pg_trigger'::regclass AND objid = g.oid
    WHERE tgrelid IN (SELECT attrelid FROM cols) AND NOT tgisinternal AND tgname !~ $4
        AND (uses IS NOT NULL OR tgtype & 16 <> 0 AND cardinality(tgattr::int2[]) = 0)) x),
'foreign_keys', (SELECT json_agg(x ORDER BY x.on::text, x.name) FROM (
    SELECT rels.name AS on, conname AS name, regexp_replace(pg_get_constraintdef(k.oid), ' NOT VALID$', '') AS def,
        obj_description(k.oid, 'pg_constraint') AS comment, convalidated AS valid, parent.name AS parent,
        {{names conrelid conkey}} AS columns, {{names confrelid confkey}} AS parent_columns
    FROM uses JOIN pg_constraint k ON classid = 'pg_constraint'::regclass AND k.oid = objid
    JOIN rels ON rels.oid = conrelid JOIN rels parent ON parent.oid = confrelid
    WHERE contype = 'f' AND conparentid = 0) x),
'views', (SELECT json_agg(x ORDER BY x.depth, x.on::text) FROM (
    SELECT depth, rels.name AS on, c.relname AS name, rtrim(pg_get_viewdef(c.oid), ';') AS def,
        (SELECT uses FROM uses JOIN pg_rewrite r ON classid = 'pg_rewrite'::regclass AND r.oid = objid
            WHERE ev_class = c.oid AND rulename = '_RETURN') AS uses,
        c.relkind = 'm' AS materialized, c.relispopulated AS populated, pg_get_userbyid(c.relowner) AS owner,
        (SELECT json_agg(json_build_object('name', attname, 'type', format_type(atttypid, atttypmod)) ORDER BY attnum)
            FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0) AS columns,
        concat(' WITH (' || (SELECT string_agg(format('%I = %L', option_name, option_value), ', ') FROM pg_options_to_table(c.reloptions)) || ')',
            ' TABLESPACE ' || (SELECT quote_ident(spcname) FROM pg_tablespace WHERE oid = c.reltablespace)) AS storage,
        {{grants}} AS grants,
        ARRAY(SELECT pg_get_indexdef(indexrelid) FROM pg_index WHERE indrelid = c.oid
            UNION ALL SELECT pg_get_triggerdef(oid) FROM pg_trigger WHERE tgrelid = c.oid
            UNION ALL SELECT format('ALTER VIEW %s ALTER %I SET DEFAULT %s', adrelid::regclass, attname, pg_get_expr(adbin, adrelid))
                FROM pg_attrdef JOIN pg_attribute ON attrelid = adrelid AND attnum = adnum WHERE adrelid = c.oid
            ORDER BY 1) AS parts,
        ARRAY(SELECT format('COMMENT ON %s %s IS %L', CASE WHEN objsubid > 0 THEN 'COLUMN' ELSE o.type END, o.identity, description)
            FROM (SELECT 'pg_class'::regclass, c.oid UNION ALL SELECT 'pg_class'::regclass, indexrelid FROM pg_index WHERE indrelid = c.oid
                UNION ALL SELECT 'pg_trigger'::regclass, oid FROM pg_trigger WHERE tgrelid = c.oid) part (classoid, objoid)
            JOIN pg_description USING (classoid, objoid), pg_identify_object(classoid, objoid, objsubid) o) AS notes
    FROM views JOIN pg_class c USING (oid) JOIN rels USING (oid)) x),
'policies', (SELECT json_agg(x ORDER BY x.on::text, x.name) FROM (
    SELECT rels.name AS on, polname AS name, uses, obj_description(p.oid, 'pg_policy') AS comment,
        concat('AS ', CASE WHEN polpermissive THEN 'PERMISSIVE' ELSE 'RESTRICTIVE' END,
            ' FOR ', CASE polcmd WHEN 'r' THEN 'SELECT' WHEN 'a' THEN 'INSERT' WHEN 'w' THEN 'UPDATE' WHEN 'd' THEN 'DELETE' ELSE 'ALL' END,
            ' TO ', (SELECT string_agg(CASE r WHEN 0 THEN 'PUBLIC' ELSE r::regrole::text END, ', ') FROM unnest(polroles) r),
            ' USING (' || pg_get_expr(polqual, polrelid) || ')', ' WITH CHECK (' || pg_get_expr(polwithcheck, polrelid) || ')') AS def
    FROM hung JOIN pg_policy p ON classid = 'pg_policy'::regclass AND p.oid = objid
    JOIN rels ON rels.oid = polrelid LEFT JOIN uses USING (classid, objid)) x),
'statistics', (SELECT json_agg(x ORDER BY x.schema, x.name) FROM (
    SELECT rels.name AS on, stxname AS name, pg_get_statisticsobjdef(s.oid) AS def, uses,
        obj_description(s.oid, 'pg_statistic_ext') AS comment, pg_get_userbyid(stxowner) AS owner, coalesce(stxstattarget, -1) AS target,
        (SELECT nspname FROM pg_namespace WHERE oid = stxnamespace) AS schema
    FROM uses JOIN pg_statistic_ext s ON classid = 'pg_statistic_ext'::regclass AND s.oid = objid JOIN rels ON rels.oid = stxrelid) x),
'leaning', (SELECT json_agg(pg_describe_object('pg_constraint'::regclass, f.oid, 0)) FROM pg_constraint f
    WHERE contype = 'f' AND ('pg_constraint'::regclass, f.oid) NOT IN (SELECT classid, objid FROM uses)
        AND conindid IN (SELECT objid FROM uses WHERE classid = 'pg_class'::regclass UNION ALL SELECT k.conindid FROM uses
            JOIN pg_constraint k ON classid = 'pg_constraint'::regclass AND k.oid = objid AND k.contype IN ('p', 'u'))),
'functions', (SELECT json_agg(objid::regprocedure::text) FROM hung WHERE classid = 'pg_proc'::regclass),
'others', (SELECT json_agg(pg_describe_object(classid, objid, 0)) FROM hung WHERE CASE classid
    WHEN 'pg_class'::regclass THEN NOT EXISTS (SELECT FROM pg_index WHERE indexrelid = objid)
    WHEN 'pg_constraint'::regclass THEN EXISTS (SELECT FROM pg_constraint k WHERE k.oid = objid AND (contype NOT IN ('p', 'u', 'c', 'f', 'n')
        OR contype IN ('p', 'u') AND EXISTS (SELECT FROM pg_index WHERE indexrelid = conindid AND indisexclusion)))
    WHEN 'pg_rewrite'::regclass THEN NOT EXISTS (SELECT FROM pg_rewrite WHERE oid = objid AND rulename = '_RETURN'
        AND ev_class IN (SELECT oid FROM views UNION ALL SELECT oid FROM ours))
    WHEN 'pg_attrdef'::regclass THEN EXISTS (SELECT FROM pg_attrdef WHERE oid = objid AND (adrelid, adnum) NOT IN (SELECT attrelid, attnum FROM cols))
    WHEN 'pg_statistic_ext'::regclass THEN (classid, objid) NOT IN (SELECT classid, objid FROM uses)
    ELSE classid NOT IN ('pg_trigger'::regclass, 'pg_policy'::regclass, 'pg_proc'::regclass) END))
