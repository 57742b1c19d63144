-- Every table of the application, as JSON.
SELECT coalesce(json_agg(t ORDER BY t.oid), '[]') FROM (
SELECT c.oid::bigint AS oid, n.nspname AS schema, c.relname AS rel,
    c.relkind = 'p' AS partitioned, c.relispartition AS partition, c.reloftype <> 0 AS typed,
    EXISTS (SELECT FROM pg_inherits WHERE c.oid IN (inhrelid, inhparent)) AS inherits,
    pg_get_userbyid(c.relowner) AS owner,
    pg_has_role(c.relowner, 'USAGE') AS owned,
    has_schema_privilege(n.oid, 'CREATE') AS may_create,
    has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'SELECT')
        AND NOT row_security_active(c.oid) AS readable,
    c.relrowsecurity AS row_security,
    c.reltuples::bigint AS rows,
    pg_relation_size(c.oid) AS bytes,
    (SELECT json_agg(a.attname) FROM pg_constraint k
        JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum = ANY (k.conkey)
        WHERE k.conrelid = c.oid AND k.contype = 'p') AS primary_key,
    (SELECT json_agg(json_build_object(
            'name', a.attname, 'num', a.attnum, 'type', format_type(a.atttypid, a.atttypmod),
            'base', format_type(coalesce(nullif(y.typbasetype, 0), y.oid), NULL),
            'domain', y.typtype = 'd', 'length', greatest(a.atttypmod - 4, y.typtypmod - 4, 0),
            'not_null', a.attnotnull, 'generated', a.attgenerated <> '',
            'not_null_name', (SELECT conname FROM pg_constraint
                WHERE conrelid = c.oid AND contype = 'n' AND conkey = ARRAY[a.attnum]),
            'default', (SELECT pg_get_expr(adbin, adrelid) FROM pg_attrdef WHERE adrelid = c.oid AND adnum = a.attnum),
            'comment', col_description(c.oid, a.attnum),
            'settings', array_remove(ARRAY[
                'SET STATISTICS ' || nullif(a.attstattarget, -1),
                'SET (' || array_to_string(a.attoptions, ', ') || ')'], NULL)) ORDER BY a.attnum)
        FROM pg_attribute a JOIN pg_type y ON y.oid = a.atttypid
        WHERE a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped) AS columns,
    {{grants}} AS grants,
    (SELECT json_agg(json_build_object('columns', {{names k.conrelid k.conkey}},
            'parent', k.confrelid::bigint, 'parent_columns', {{names k.confrelid k.confkey}}, 'valid', k.convalidated))
        FROM pg_constraint k WHERE k.conrelid = c.oid AND k.contype = 'f' AND k.conparentid = 0) AS foreign_keys,
    (SELECT json_agg(tgname ORDER BY tgname) FROM pg_trigger
        WHERE tgrelid = c.oid AND tgtype & 3 = 3 AND tgtype & 20 <> 0 AND tgname !~ $1) AS before_triggers,
    (SELECT json_agg(rulename ORDER BY rulename) FROM pg_rewrite WHERE ev_class = c.oid) AS rules,
    (SELECT json_agg(json_build_object('name', conname, 'expr', pg_get_expr(conbin, conrelid)))
        FROM pg_constraint WHERE conrelid = c.oid AND contype = 'c' AND NOT convalidated) AS unchecked,
    c.relreplident = 'f' OR EXISTS (SELECT FROM pg_index WHERE indrelid = c.oid AND indimmediate
        AND (indisreplident OR indisprimary AND c.relreplident = 'd')) AS has_identity,
    EXISTS (SELECT FROM pg_subscription_rel WHERE srrelid = c.oid) AS subscribed
FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE c.relkind IN ('r', 'p') AND n.nspname !~ '^pg_' AND n.nspname NOT IN ('information_schema', 'snowkey')
    AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = c.oid AND deptype = 'e')
) t
