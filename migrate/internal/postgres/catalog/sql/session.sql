-- What the connected role may do.
SELECT pg_backend_pid() AS pid,
    current_setting('server_version_num')::int / 10000 AS version,
    has_database_privilege(current_database(), 'CREATE') AS may_create_schemas,
    n.oid IS NULL OR has_schema_privilege(n.oid, 'CREATE') AND has_schema_privilege(n.oid, 'USAGE') AS may_use_snowkey,
    c.oid IS NOT NULL AS has_leases,
    (has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'SELECT')) IS TRUE AS may_read_leases
FROM (SELECT) one_row
LEFT JOIN pg_namespace n ON nspname = 'snowkey'
LEFT JOIN pg_class c ON relnamespace = n.oid AND relname = 'lease_namespaces'
