-- One line for each fact about the schema, outside the schema snowkey.
WITH spaces AS (
    SELECT oid, nspname, nspacl FROM pg_namespace WHERE nspname !~ '^pg_' AND nspname NOT IN ('information_schema', 'snowkey')
), rels AS (
    SELECT c.*, c.oid::regclass AS name FROM pg_class c JOIN spaces s ON s.oid = relnamespace
), columns AS (
    SELECT name, relkind, a.*, rank() OVER (PARTITION BY attrelid ORDER BY attnum) AS place
    FROM rels JOIN pg_attribute a ON attrelid = oid WHERE attnum > 0 AND NOT attisdropped AND relkind IN ('r', 'p', 'v', 'm')
)
SELECT concat_ws(' ', 'schema', nspname, nspacl) FROM spaces
UNION ALL SELECT concat_ws(' ', 'relation', name, relkind, relowner::regrole, reloptions, relrowsecurity, relreplident, relispopulated,
    coalesce(relacl, acldefault('r', relowner)), obj_description(oid, 'pg_class')) FROM rels
UNION ALL SELECT concat_ws(' ', 'type', name, attname, place, format_type(atttypid, atttypmod),
    (SELECT pg_get_expr(adbin, adrelid) FROM pg_attrdef WHERE adrelid = attrelid AND adnum = attnum)) FROM columns
UNION ALL SELECT concat_ws(' ', 'column', name, attname, attnotnull, attacl, nullif(attstattarget, -1), attoptions, col_description(attrelid, attnum)) FROM columns
UNION ALL SELECT concat_ws(' ', 'constraint', name, conname, obj_description(k.oid, 'pg_constraint'),
    -- Before 18, validating a foreign key leaves its copies for its parent's partitions marked NOT VALID.
    CASE conparentid WHEN 0 THEN pg_get_constraintdef(k.oid) ELSE replace(pg_get_constraintdef(k.oid), ' NOT VALID', '') END)
    FROM rels JOIN pg_constraint k ON conrelid = rels.oid
UNION ALL SELECT concat_ws(' ', 'index', pg_get_indexdef(indexrelid), indisvalid, indisclustered, indisreplident) FROM rels JOIN pg_index ON indrelid = oid
UNION ALL SELECT concat_ws(' ', 'trigger', pg_get_triggerdef(g.oid), tgenabled, obj_description(g.oid, 'pg_trigger'))
    FROM rels JOIN pg_trigger g ON tgrelid = rels.oid WHERE NOT tgisinternal
UNION ALL SELECT concat_ws(' ', 'view', name, pg_get_viewdef(oid)) FROM rels WHERE relkind IN ('v', 'm')
UNION ALL SELECT concat_ws(' ', 'policy', name, polname, polcmd, polpermissive, polroles, pg_get_expr(polqual, polrelid),
    pg_get_expr(polwithcheck, polrelid), obj_description(p.oid, 'pg_policy')) FROM rels JOIN pg_policy p ON polrelid = rels.oid
UNION ALL SELECT concat_ws(' ', 'statistics', pg_get_statisticsobjdef(x.oid), nullif(stxstattarget, -1), obj_description(x.oid, 'pg_statistic_ext'))
    FROM rels JOIN pg_statistic_ext x ON stxrelid = rels.oid
UNION ALL SELECT concat_ws(' ', 'function', p.oid::regprocedure, prosrc, proconfig, prosecdef) FROM spaces s JOIN pg_proc p ON pronamespace = s.oid
