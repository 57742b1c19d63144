-- The application's tables: all, or the named ones. Triggers whose names match "ours" are left out.
SELECT c.oid, n.nspname AS schema, c.relname AS rel,
    c.relkind = 'p' AS partitioned,
    c.relispartition AS partition,
    EXISTS (SELECT FROM pg_inherits WHERE inhrelid = c.oid)
        OR EXISTS (SELECT FROM pg_inherits WHERE inhparent = c.oid) AS inherits,
    c.reloftype <> 0 AS typed,
    pg_get_userbyid(c.relowner) AS owner,
    pg_has_role(c.relowner, 'USAGE') AS owned,
    has_schema_privilege(n.oid, 'CREATE') AS may_create,
    has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'SELECT') IS TRUE
        AND NOT row_security_active(c.oid) AS readable,
    c.relrowsecurity AS row_security,
    c.reltuples::bigint AS rows,
    coalesce(pg_relation_size(c.oid), 0) AS bytes,
    ARRAY(
        SELECT attname FROM pg_constraint JOIN pg_attribute ON attrelid = conrelid AND attnum = ANY (conkey)
        WHERE conrelid = c.oid AND contype = 'p' ORDER BY array_position(conkey, attnum)
    ) AS primary_key,
    -- The bits of tgtype are 1 for ROW, 2 for BEFORE, 4 for INSERT and 16 for UPDATE.
    ARRAY(
        SELECT tgname FROM pg_trigger
        WHERE tgrelid = c.oid AND tgtype & 3 = 3 AND tgtype & 20 <> 0 AND tgname !~ @ours ORDER BY 1
    ) AS before_triggers,
    ARRAY(SELECT rulename FROM pg_rewrite WHERE ev_class = c.oid ORDER BY 1) AS rules,
    c.relreplident = 'f' OR EXISTS (
        SELECT FROM pg_index
        WHERE indrelid = c.oid AND indimmediate AND (indisreplident OR indisprimary AND c.relreplident = 'd')
    ) AS has_replica_identity,
    EXISTS (SELECT FROM pg_subscription_rel WHERE srrelid = c.oid) AS subscribed
FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE c.relkind IN ('r', 'p') AND n.nspname !~ '^pg_' AND n.nspname NOT IN ('information_schema', 'snowkey')
    AND (@all OR (n.nspname, c.relname) IN (SELECT * FROM ROWS FROM (unnest(@schemas::name[]), unnest(@rels::name[]))))
    -- A hypertable stands for its chunks.
    AND n.nspname <> '_timescaledb_internal'
    -- An extension's tables are not the application's.
    AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = c.oid AND deptype = 'e')
ORDER BY c.oid
