-- Makes the session independent of its role's defaults. The join passes over settings that the server lacks.
SELECT count(set_config(name, value, false))
FROM pg_settings JOIN (VALUES
    ('statement_timeout', '0'),
    ('transaction_timeout', '0'),
    ('idle_session_timeout', '0'),
    ('lock_timeout', $1),

    -- The server ends the session soon if this process dies or freezes while it holds locks.
    ('idle_in_transaction_session_timeout', '30s'),
    ('tcp_keepalives_idle', '10'),
    ('tcp_keepalives_interval', '5'),
    ('tcp_keepalives_count', '3'),

    -- Definitions are printed and read back, and their hashes are stored.
    ('quote_all_identifiers', 'off'),
    ('standard_conforming_strings', 'on'),
    ('DateStyle', 'ISO, MDY'),
    ('IntervalStyle', 'postgres'),
    ('TimeZone', 'UTC'),
    ('extra_float_digits', '3'),

    ('default_transaction_isolation', 'read committed'),
    ('default_tablespace', ''),
    ('row_security', 'off'),
    ('jit', 'off'),

    -- A parallel hash would keep work_mem for each worker in shared memory, of which Docker gives 64 MB.
    ('enable_parallel_hash', 'off'),

    -- These two are only ever raised.
    ('work_mem', '65536'),
    ('maintenance_work_mem', '262144')
) wanted (name, value) USING (name)
WHERE CASE WHEN name LIKE '%work_mem' THEN setting::bigint < value::bigint ELSE true END
