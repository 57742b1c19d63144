    -- These definitions were rehearsed on bigints. Where one had to be rewritten, new_def has the result.
    CREATE UNLOGGED TABLE snowkey.export_rehearsed (kind text, rel text, name text, def text, new_def text);
    {{- range .Definitions}}
    INSERT INTO snowkey.export_rehearsed VALUES ({{literal .Kind}}, {{literal .On}}, {{literal .Name}},
        {{.Def}}, {{or .NewDef "NULL"}});
    {{- end}}

    -- Find all that is bound to the columns here. A partition's copy of an object names that as its parent.
    CREATE UNLOGGED TABLE snowkey.export_objects AS
    WITH RECURSIVE direct AS MATERIALIZED (
        SELECT DISTINCT classid, objid FROM snowkey.export_columns
        JOIN pg_depend ON refclassid = 'pg_class'::regclass AND refobjid = rel AND refobjsubid = num
    ), reached (oid, depth) AS (
        SELECT ev_class, 0 FROM direct JOIN pg_rewrite r ON classid = 'pg_rewrite'::regclass AND r.oid = objid
        WHERE rulename = '_RETURN'
        UNION
        SELECT ev_class, depth + 1 FROM reached
        JOIN pg_depend ON refclassid = 'pg_class'::regclass AND refobjid = reached.oid
            AND classid = 'pg_rewrite'::regclass
        JOIN pg_rewrite r ON r.oid = objid AND ev_class <> reached.oid AND rulename = '_RETURN'
        WHERE depth < 200 -- Views can be made to read each other in a circle.
    ), views AS MATERIALIZED (
        SELECT oid, max(depth) AS depth FROM reached GROUP BY 1
    ), bound AS MATERIALIZED (
        SELECT classid, objid FROM direct
        UNION
        SELECT classid, objid FROM views JOIN pg_depend ON refclassid = 'pg_class'::regclass AND refobjid = views.oid
        WHERE deptype <> 'i'
    ), found (kind, classid, objid, rel, name, parent, def, needs_rehearsal) AS (
        SELECT 'view', c.tableoid, c.oid, c.oid, relname, 0::oid, rtrim(pg_get_viewdef(c.oid), ';'), true
        FROM views JOIN pg_class c USING (oid)
        UNION ALL
        SELECT 'index', c.tableoid, c.oid, indrelid, relname,
            coalesce((SELECT inhparent FROM pg_inherits WHERE inhrelid = c.oid), 0),
            substr(pg_get_indexdef(c.oid), 1 + length(format('CREATE %sINDEX %I ON %s%s USING',
                CASE WHEN indisunique THEN 'UNIQUE ' END, relname, CASE relkind WHEN 'I' THEN 'ONLY ' END,
                    indrelid::regclass))),
            false
        FROM pg_index JOIN pg_class c ON c.oid = indexrelid
        WHERE c.oid IN (
            SELECT objid FROM bound WHERE classid = 'pg_class'::regclass
            UNION
            SELECT conindid FROM bound JOIN pg_constraint k ON (k.tableoid, k.oid) = (classid, objid)
            WHERE contype IN ('p', 'u'))
        UNION ALL
        SELECT CASE contype WHEN 'c' THEN 'check' WHEN 'f' THEN 'foreign key' WHEN 'n' THEN 'not null'
            ELSE 'unique' END,
            classid, objid, conrelid, conname,
            CASE WHEN contype = 'c' AND coninhcount > 0 THEN conrelid ELSE conparentid END,
            regexp_replace(pg_get_constraintdef(k.oid), ' NOT VALID$', ''), contype = 'c'
        FROM bound JOIN pg_constraint k ON (k.tableoid, k.oid) = (classid, objid)
        WHERE contype IN ('c', 'f', 'n')
            OR contype IN ('p', 'u') AND NOT (SELECT indisexclusion FROM pg_index WHERE indexrelid = conindid)
        UNION ALL
        -- A trigger that any update fires must not see the fill. The bit 16 of tgtype is for UPDATE.
        SELECT 'trigger', g.tableoid, g.oid, tgrelid, tgname, tgparentid, pg_get_triggerdef(g.oid),
            tgqual IS NOT NULL AND (g.tableoid, g.oid) IN (SELECT * FROM direct)
        FROM pg_trigger g
        WHERE NOT tgisinternal AND ((g.tableoid, g.oid) IN (SELECT * FROM bound)
            OR tgrelid IN (SELECT rel FROM snowkey.export_columns) AND tgtype & 16 <> 0
                AND cardinality(tgattr::int2[]) = 0)
        UNION ALL
        SELECT 'policy', classid, objid, polrelid, polname, 0, concat(
            ' USING (' || pg_get_expr(polqual, polrelid) || ')',
            ' WITH CHECK (' || pg_get_expr(polwithcheck, polrelid) || ')'), true
        FROM bound JOIN pg_policy p ON (p.tableoid, p.oid) = (classid, objid)
        UNION ALL
        SELECT 'statistics', classid, objid, stxrelid, stxname, 0, pg_get_statisticsobjdef(x.oid), false
        FROM bound JOIN pg_statistic_ext x ON (x.tableoid, x.oid) = (classid, objid)
    )
    SELECT kind, classid, objid, rel::regclass, name, parent, def, needs_rehearsal,
        (SELECT depth FROM views WHERE views.oid = rel) AS view_depth, false AS rehearsed
    FROM found
    UNION ALL
    SELECT CASE classid WHEN 'pg_proc'::regclass THEN 'function' ELSE 'other' END, classid, objid,
        NULL, NULL, 0, NULL, false, NULL, false
    FROM (
        SELECT classid, objid FROM bound
        EXCEPT SELECT classid, objid FROM found
        EXCEPT SELECT r.tableoid, r.oid FROM views JOIN pg_rewrite r ON ev_class = views.oid AND rulename = '_RETURN'
        EXCEPT SELECT d.tableoid, d.oid FROM pg_attrdef d
            WHERE adrelid IN (SELECT oid FROM views)
                OR (adrelid, adnum) IN (SELECT rel::oid, num FROM snowkey.export_columns)
    ) others;
    ANALYZE snowkey.export_objects;

    -- Versions of PostgreSQL print casts, parentheses and qualifiers differently, so those are not compared.
    UPDATE snowkey.export_objects o SET (def, rehearsed) = (coalesce(best.new_def, o.def), true)
    FROM (
        SELECT DISTINCT ON (classid, objid) classid, objid, new_def
        FROM snowkey.export_objects here
        JOIN snowkey.export_rehearsed there ON there.kind = here.kind
            AND to_regclass(there.rel) = coalesce(pg_partition_root(here.rel), here.rel)
        CROSS JOIN (SELECT
            '::(?:character varying|\w+)(?:\[\])?|(?:(?:"[^"]*")+|\w+)\.|[()\s]' AS ignored,
            '((?:(?:"[^"]*")+|[[:alpha:]_]\w*)\.)?(''[^'']*''|(?:"[^"]*")+|\w+|\S)' AS qualified_token,
            -- Restoring a dump moves an IN list's cast to its items, and takes the parentheses off a BETWEEN.
            concat_ws('|',
                '\((ARRAY\[(?:''[^'']*''|[^]''])*\])\)::text\[\]',
                '\(((?:''[^'']*'')+::character varying)\)::text',
                format('\((\(%1$s >= %1$s\) AND \(%1$s <= %1$s\))\)(?= AND )', '(?:[^()]|\([^()]*\))*')
            ) AS unstable
        ) patterns
        WHERE regexp_replace(there.def, ignored, '', 'g') = regexp_replace(here.def, ignored, '', 'g')
            -- A new_def replaces this database's definition, so then every token counts. A qualifier may be missing.
            AND (new_def IS NULL OR NOT EXISTS (
                SELECT FROM ROWS FROM (
                    regexp_matches(regexp_replace(there.def, unstable, '\1\2\3', 'g'), qualified_token, 'g'),
                    regexp_matches(regexp_replace(here.def, unstable, '\1\2\3', 'g'), qualified_token, 'g')
                ) tokens (theirs, ours)
                WHERE theirs[1] <> ours[1] OR theirs[2] IS DISTINCT FROM ours[2]))
        ORDER BY classid, objid, there.def = here.def DESC, there.name = here.name DESC
    ) best
    WHERE (best.classid, best.objid) = (o.classid, o.objid);

    SELECT string_agg(problem, '; ' ORDER BY problem) INTO problems FROM (
        SELECT format('the %s %I of %s uses a key, and is new or different', kind, name, rel)
        FROM snowkey.export_objects WHERE needs_rehearsal AND NOT rehearsed AND parent = 0
        UNION ALL
        SELECT pg_describe_object(classid, objid, 0) || ' uses a key, and cannot be carried over'
        FROM snowkey.export_objects WHERE kind = 'other'
        UNION ALL
        SELECT DISTINCT format('the foreign key %I of %s ties a column that migrates to one that does not', conname,
            o.rel)
        FROM snowkey.export_objects o JOIN pg_constraint k ON kind = 'foreign key' AND k.oid = objid AND parent = 0,
        unnest(conkey, confkey) pair (referring, referred)
        WHERE ((conrelid, referring) IN (SELECT rel::oid, num FROM snowkey.export_columns))
            <> ((confrelid, referred) IN (SELECT rel::oid, num FROM snowkey.export_columns))
    ) found (problem);
    {{- template "refuse differences"}}
