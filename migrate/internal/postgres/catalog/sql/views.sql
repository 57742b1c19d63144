-- The given views and materialised views, in the order given.
SELECT c.oid, nspname AS schema, relname AS rel, relname AS name,
    rtrim(pg_get_viewdef(c.oid), ';') AS def,
    '' AS comment, -- It is among the notes.
    relkind = 'm' AS materialized,
    relispopulated AS populated,
    pg_get_userbyid(relowner) AS owner,
    ARRAY(SELECT attname FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 ORDER BY attnum) AS columns,
    ARRAY(
        SELECT format_type(atttypid, atttypmod) FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 ORDER BY attnum
    ) AS types,
    concat(
        ' WITH (' || (
            SELECT string_agg(format('%I = %L', option_name, option_value), ', ') FROM pg_options_to_table(reloptions)
        ) || ')',
        ' TABLESPACE ' || (SELECT quote_ident(spcname) FROM pg_tablespace WHERE oid = reltablespace)
    ) AS storage,
    ARRAY(
        SELECT pg_get_indexdef(indexrelid) FROM pg_index WHERE indrelid = c.oid
        UNION ALL
        SELECT pg_get_triggerdef(oid) FROM pg_trigger WHERE tgrelid = c.oid
        UNION ALL
        SELECT format('ALTER VIEW %s ALTER %I SET DEFAULT %s', adrelid::regclass, attname, pg_get_expr(adbin, adrelid))
        FROM pg_attrdef JOIN pg_attribute ON attrelid = adrelid AND attnum = adnum WHERE adrelid = c.oid
        ORDER BY 1
    ) AS parts,
    ARRAY(
        SELECT format('COMMENT ON %s %s IS %L',
            CASE WHEN objsubid > 0 THEN 'COLUMN' ELSE o.type END, o.identity, description)
        FROM (
            SELECT 'pg_class'::regclass, c.oid
            UNION ALL SELECT 'pg_class'::regclass, indexrelid FROM pg_index WHERE indrelid = c.oid
            UNION ALL SELECT 'pg_trigger'::regclass, oid FROM pg_trigger WHERE tgrelid = c.oid
        ) part (classoid, objoid)
        JOIN pg_description USING (classoid, objoid), pg_identify_object(classoid, objoid, objsubid) o
    ) AS notes
FROM unnest(@oids::oid[]) WITH ORDINALITY given (oid, place)
JOIN pg_class c USING (oid) JOIN pg_namespace n ON n.oid = relnamespace
ORDER BY place
