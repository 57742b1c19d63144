-- The tables that have one of the names or one of the columns, but for stand-ins.
SELECT c.oid, nspname AS schema, relname AS rel,
    ARRAY(SELECT attname FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped) AS columns,
    ARRAY(
        SELECT other.nspname FROM pg_class namesake JOIN pg_namespace other ON other.oid = namesake.relnamespace
        WHERE namesake.relname = c.relname AND namesake.oid <> c.oid AND other.nspname !~ '^pg_'
    ) AS namesakes,
    has_schema_privilege(n.oid, 'USAGE') AS may_name,
    (has_table_privilege(c.oid, 'SELECT') AND has_table_privilege(c.oid, 'TRIGGER')) IS TRUE
        AND NOT relrowsecurity AS may_copy
FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
WHERE relkind = 'r' AND NOT relispartition AND nspname !~ '^pg_'
    AND (relname = ANY (@names::name[])
        OR c.oid IN (SELECT attrelid FROM pg_attribute WHERE attname = ANY (@columns::name[])))
    AND NOT EXISTS (SELECT FROM pg_trigger WHERE tgrelid = c.oid AND tgname = @mark)
ORDER BY nspname, relname
