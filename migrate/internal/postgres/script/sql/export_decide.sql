    -- Decide whether there is anything to do. This part changes nothing.
    has_turn := pg_try_advisory_xact_lock({{.LockClass}}, 1); -- It admits one migration command at a time.
    SELECT count(*) FILTER (WHERE atttypid IN ('bigint'::regtype, 'bigint[]'::regtype)) AS bigints, count(*) AS present
    INTO item
    FROM jsonb_to_recordset(planned_columns) planned ("schema" name, "table" name, "column" name)
    JOIN pg_namespace n ON nspname = planned."schema"
    JOIN pg_class c ON relnamespace = n.oid AND relname = planned."table"
    JOIN pg_attribute ON attrelid = c.oid AND attname = planned."column";
    IF item.present = 0 THEN
        RAISE 'snowkey: this database has none of the tables that this file changes. '
            'Run the migrations that make them first.';
    END IF;

    -- A role that may not read the state can still tell from the catalog that no migration is under way.
    SELECT CASE WHEN has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'SELECT') THEN 'readable'
        WHEN EXISTS (SELECT FROM pg_proc WHERE pronamespace = n.oid AND proname = 'pair')
            THEN 'unknown to this role' END
    INTO stored_phase
    FROM pg_namespace n JOIN pg_class c ON relnamespace = n.oid WHERE nspname = 'snowkey' AND relname = 'migration';
    IF stored_phase = 'readable' THEN
        SELECT phase INTO stored_phase FROM snowkey.migration;
    END IF;
    IF stored_phase NOT IN ('finalized', 'rolled_back') THEN
        RAISE 'snowkey: this database is in the middle of an online migration, whose phase is %. '
            'Finish that with "snowkey migrate finalize", or undo it with "snowkey migrate rollback", '
            'and run this file again.',
            stored_phase;
    END IF;
    IF item.bigints = item.present THEN
        RETURN;
    END IF;

    IF NOT has_turn THEN
        RAISE 'snowkey: another migration command is running. Wait for it, and run this file again.';
    END IF;
    IF current_setting('server_version_num')::int < 150000 THEN
        RAISE 'snowkey: this file needs PostgreSQL 15 or later, and the server has %.',
            current_setting('server_version');
    END IF;
    IF current_setting('transaction_isolation') <> 'read committed' THEN
        RAISE 'snowkey: at the isolation level % this file could miss rows. Run it at READ COMMITTED.',
            current_setting('transaction_isolation');
    END IF;
