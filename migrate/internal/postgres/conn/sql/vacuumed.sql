-- Has PostgreSQL cancel the autovacuums of some tables and their partitions, and keeps no lock.
DECLARE
    tables oid[] := ARRAY(SELECT to_regclass(name)::oid FROM unnest(ARRAY[{{literals .}}]::text[]) name);
    vacuumed regclass;
BEGIN
    FOR vacuumed IN
        SELECT relation FROM pg_locks JOIN pg_stat_activity USING (pid)
        WHERE mode = 'ShareUpdateExclusiveLock' AND granted AND datname = current_database() AND usesysid IS NULL
            AND (relation = ANY (tables) OR pg_partition_root(relation) = ANY (tables))
    LOOP
        BEGIN
            EXECUTE format('LOCK TABLE ONLY %s IN SHARE UPDATE EXCLUSIVE MODE', vacuumed);
            RAISE SQLSTATE 'SK000'; -- frees the lock
        EXCEPTION WHEN SQLSTATE 'SK000' OR undefined_table THEN
            NULL;
        END;
    END LOOP;
END
