-- Gives the server's major version, this backend, the number of lock slots and the deadlock timeout.
SELECT current_setting('server_version_num')::int / 10000,
    pg_backend_pid(),
    current_setting('max_locks_per_transaction')::int * (
        SELECT sum(setting::int) FROM pg_settings WHERE name IN ('max_connections', 'autovacuum_max_workers',
            'max_worker_processes', 'max_wal_senders', 'max_prepared_transactions')),
    current_setting('deadlock_timeout')::interval
