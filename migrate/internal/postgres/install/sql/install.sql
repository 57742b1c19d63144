DECLARE
    wanted constant text := {{literal .Layout}};
    usual_timeout constant text := current_setting('lock_timeout');
    other text;
    migrated text;
    earlier_body text;
BEGIN
    -- A repeated run takes no lock, and needs no rights.
    IF 2 = (
        SELECT count(*) FROM pg_proc JOIN pg_namespace n ON n.oid = pronamespace
        WHERE nspname = 'snowkey' AND proname IN ('installed_layout', 'next_id')
    ) THEN
        IF snowkey.installed_layout() = wanted THEN
            RETURN;
        END IF;
    END IF;

    -- This is the lock that admits one migration command, or one install, at a time.
    IF usual_timeout = '0' THEN
        SET LOCAL lock_timeout = '30s';
    END IF;
    BEGIN
        PERFORM pg_advisory_xact_lock({{.LockClass}}, 1);
    EXCEPTION WHEN lock_not_available THEN
        RAISE lock_not_available USING MESSAGE =
            'a migration command or another install is running; try again when it has ended';
    END;

    -- A generator may be making the tables too. The loser of that race fails, and then finds them.
    FOR attempt IN 1..3 LOOP
        EXIT WHEN EXISTS (SELECT FROM pg_tables WHERE schemaname = 'snowkey' AND tablename = 'lease_format');
        BEGIN
            EXECUTE {{dollar .LeaseTables}};
        EXCEPTION WHEN unique_violation OR duplicate_schema OR duplicate_table OR duplicate_object THEN
            IF attempt = 3 THEN
                RAISE;
            END IF;
        END;
    END LOOP;

    -- Within one layout, next_id has a node to itself. An ID of another layout could equal one of its own.
    LOCK TABLE snowkey.lease_namespaces IN SHARE MODE;
    IF to_regprocedure('snowkey.installed_layout()') IS NOT NULL THEN
        other := snowkey.installed_layout();
        IF other <> wanted THEN
            RAISE 'Snowkey is installed with layout %, not %; use that layout, as mixing two can repeat IDs',
                other, wanted;
        END IF;
    END IF;
    SELECT format('lease namespace "%s" has layout %s', name, layout) INTO other
    FROM snowkey.lease_namespaces WHERE layout <> wanted ORDER BY name LIMIT 1;
    IF FOUND THEN
        RAISE '%, not %; use that layout, as mixing two can repeat IDs', other, wanted;
    END IF;
    -- A dump of the schema alone has this table, but not its row.
    IF to_regclass('snowkey.migration') IS NOT NULL THEN
        SELECT coalesce(plan -> 'bits' ->> 'layout', 'unknown') INTO migrated FROM snowkey.migration;
        IF migrated <> wanted THEN
            RAISE 'this database''s migration has layout %, not %; use that layout, as mixing two can repeat IDs',
                migrated, wanted;
        END IF;
    END IF;

    -- A migration's next_id stays as it is. Of any other, only the body shows the layout.
    SELECT prosrc INTO earlier_body FROM pg_proc WHERE oid = to_regprocedure('snowkey.next_id()');
    IF earlier_body IS NULL OR migrated IS NULL THEN
        EXECUTE {{dollar .NextID}};
        IF earlier_body <> (SELECT prosrc FROM pg_proc WHERE oid = to_regprocedure('snowkey.next_id()')) THEN
            RAISE 'snowkey.next_id() exists already, and is not the one of layout %; use the layout that it was made with',
                wanted;
        END IF;
    END IF;

    IF to_regprocedure('snowkey.installed_layout()') IS NULL THEN
        CREATE FUNCTION snowkey.installed_layout() RETURNS text LANGUAGE sql STABLE RETURN {{literal .Layout}};
        GRANT EXECUTE ON FUNCTION snowkey.installed_layout() TO PUBLIC;
    END IF;
    PERFORM set_config('lock_timeout', usual_timeout, true);
END
