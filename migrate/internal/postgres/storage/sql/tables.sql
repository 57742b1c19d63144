-- The named tables that hold rows, and the partitions of the others, with their sizes and statistics.
-- Asking for a relation's size locks it for an instant, so for a busy one this gives the size that
-- its last VACUUM or ANALYZE noted. Nothing else here locks a table.
WITH RECURSIVE tree (place, oid) AS (
    SELECT place, c.oid
    FROM unnest(@schemas::name[], @rels::name[]) WITH ORDINALITY named (schema, rel, place)
    JOIN pg_namespace n ON nspname = schema
    JOIN pg_class c ON relnamespace = n.oid AND relname = rel AND relkind IN ('r', 'p')
    UNION ALL
    SELECT place, inhrelid FROM tree JOIN pg_inherits ON inhparent = tree.oid
), locked AS MATERIALIZED (
    -- A lock that is only waited for would hold this query up too.
    SELECT relation FROM pg_locks
    WHERE locktype = 'relation' AND mode = 'AccessExclusiveLock'
        AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
), page AS (
    SELECT current_setting('block_size')::bigint AS bytes
)
SELECT place - 1 AS place, nspname AS schema, c.relname AS rel, c.relkind = 'r' AS holds_rows, busy,
    has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'SELECT') IS TRUE
        AND NOT row_security_active(c.oid) AS readable,
    c.reltuples::float8 AS noted_rows,
    c.relpages::bigint AS noted_pages,
    page.bytes AS page_bytes,
    coalesce(CASE WHEN busy THEN c.relpages * page.bytes ELSE pg_relation_size(c.oid) END, 0) AS heap_bytes,
    coalesce(CASE
        WHEN busy THEN (SELECT relpages FROM pg_class WHERE oid = c.reltoastrelid) * page.bytes
        ELSE greatest(pg_table_size(c.oid) - pg_relation_size(c.oid), 0)
    END, 0) AS other_bytes,
    coalesce((SELECT option_value::float8 / 100 FROM pg_options_to_table(c.reloptions)
        WHERE option_name = 'fillfactor'), 1) AS fill,
    (
        SELECT json_agg(json_build_object(
            'Name', attname,
            'Absent', attisdropped OR attgenerated = 'v',
            'Length', attlen,
            'Align', CASE attalign WHEN 'd' THEN 8 WHEN 'i' THEN 4 WHEN 's' THEN 2 ELSE 1 END,
            'Analyzed', null_frac IS NOT NULL,
            'Width', avg_width,
            'NullShare', null_frac,
            'Distinct', n_distinct) ORDER BY attnum)
        FROM pg_attribute a LEFT JOIN LATERAL (
            SELECT avg_width, null_frac, n_distinct FROM pg_stats s
            WHERE schemaname = nspname AND tablename = c.relname AND s.attname = a.attname AND NOT inherited
            LIMIT 1
        ) statistics ON true
        WHERE @columns AND attrelid = c.oid AND attnum > 0
    ) AS columns,
    (
        SELECT json_agg(json_build_object(
            'Bytes', CASE WHEN busy THEN x.relpages * page.bytes ELSE pg_table_size(x.oid) END,
            'Fill', coalesce((SELECT option_value::float8 / 100 FROM pg_options_to_table(x.reloptions)
                WHERE option_name = 'fillfactor'), 0.9),
            'Primary', indisprimary,
            'Deduplicates', NOT indisunique AND indnatts = indnkeyatts,
            'Columns', ARRAY(
                SELECT attname FROM unnest(indkey::int2[]) WITH ORDINALITY held (number, position)
                JOIN pg_attribute ON attrelid = indrelid AND attnum = number
                WHERE @columns AND indexprs IS NULL AND x.relam = (SELECT oid FROM pg_am WHERE amname = 'btree')
                ORDER BY position),
            'Uses', ARRAY(
                SELECT attname FROM pg_attribute
                WHERE @columns AND attrelid = indrelid AND (attnum = ANY (indkey) OR attnum IN (
                    SELECT refobjsubid FROM pg_depend
                    WHERE classid = 'pg_class'::regclass AND objid = x.oid AND refobjid = indrelid)))))
        FROM pg_index JOIN pg_class x ON x.oid = indexrelid
        WHERE indrelid = c.oid
    ) AS indexes
FROM tree JOIN pg_class c USING (oid) JOIN pg_namespace n ON n.oid = c.relnamespace, page, LATERAL (
    SELECT @no_locks OR c.oid IN (SELECT relation FROM locked) OR EXISTS (
        SELECT FROM pg_index WHERE indrelid = c.oid AND indexrelid IN (SELECT relation FROM locked))
    OFFSET 0
) locks (busy)
