-- Describes what users have built on the columns, views and indexes that are about to be dropped.
WITH views AS (
    SELECT to_regclass(name)::oid AS oid FROM unnest(@views::text[]) name
), indexes AS (
    SELECT to_regclass(name)::oid AS oid FROM unnest(@indexes::text[]) name
), columns AS (
    SELECT attrelid, attnum FROM unnest(@tables::text[], @columns::text[]) wanted (table_name, column_name)
    JOIN pg_attribute ON attrelid = to_regclass(table_name) AND attname = column_name::name
)
SELECT ARRAY(
    SELECT DISTINCT pg_describe_object(classid, objid, 0) FROM pg_depend
    WHERE refclassid = 'pg_class'::regclass
        AND (deptype = 'n' AND refobjid IN (TABLE views UNION ALL TABLE indexes)
            OR (refobjid, refobjsubid) IN (TABLE columns))
        -- What the migration itself made, or will replace, does not count.
        AND NOT CASE classid
            WHEN 'pg_class'::regclass THEN (
                SELECT relname ~ @ours OR relname = ANY (@replaced::name[]) FROM pg_class WHERE oid = objid)
            WHEN 'pg_constraint'::regclass THEN (
                SELECT conname ~ @ours OR conname = ANY (@replaced::name[]) OR contype = 'n'
                FROM pg_constraint WHERE oid = objid)
            WHEN 'pg_trigger'::regclass THEN (
                SELECT tgname ~ @ours OR strpos(pg_get_triggerdef(oid), @guard) > 0 FROM pg_trigger WHERE oid = objid)
            WHEN 'pg_rewrite'::regclass THEN EXISTS (
                SELECT FROM pg_rewrite r JOIN views ON views.oid = ev_class WHERE r.oid = objid)
            WHEN 'pg_attrdef'::regclass THEN (
                SELECT adnum = refobjsubid FROM pg_attrdef WHERE oid = objid)
            ELSE false
        END
    ORDER BY 1)
