-- What snowkey install --sql --layout twitter printed in format 1. Never to be remade.
-- Adds snowkey.next_id() and Snowkey's lease tables. Running it again does nothing.
-- Layout: epoch=2010-11-04T01:42:54.657Z,tick=1ms,time=41,datacenter=5,worker=5,seq=12
DO $snowkey__$
DECLARE
    wanted constant text := 'epoch=2010-11-04T01:42:54.657Z,tick=1ms,time=41,datacenter=5,worker=5,seq=12';
    usual_timeout constant text := current_setting('lock_timeout');
    other text;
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
        PERFORM pg_advisory_xact_lock(1936617335, 1);
    EXCEPTION WHEN lock_not_available THEN
        RAISE lock_not_available USING MESSAGE =
            'a migration command or another install is running; try again when it has ended';
    END;

    -- A generator may be making the tables too. The loser of that race fails, and then finds them.
    FOR attempt IN 1..3 LOOP
        EXIT WHEN EXISTS (SELECT FROM pg_tables WHERE schemaname = 'snowkey' AND tablename = 'lease_format');
        BEGIN
            EXECUTE $snowkey$
-- Snowkey's lease tables, format 1.
DO $$ BEGIN
  -- CREATE SCHEMA IF NOT EXISTS would need the privilege even when it does nothing.
  IF pg_catalog.to_regnamespace('snowkey') IS NULL THEN CREATE SCHEMA snowkey; END IF;
END $$;

CREATE TABLE IF NOT EXISTS snowkey.lease_namespaces (
  name       text PRIMARY KEY,
  layout     text NOT NULL,
  first_node integer NOT NULL,
  last_node  integer NOT NULL
);

CREATE TABLE IF NOT EXISTS snowkey.lease_nodes (
  namespace  text NOT NULL,
  node       integer NOT NULL,
  holder     text NOT NULL,
  token      text NOT NULL,
  version    bigint NOT NULL,
  expires_ms bigint NOT NULL,
  mark       bigint NOT NULL,
  PRIMARY KEY (namespace, node)
);

CREATE TABLE IF NOT EXISTS snowkey.lease_format (version integer PRIMARY KEY);

INSERT INTO snowkey.lease_format (version) VALUES (1) ON CONFLICT DO NOTHING;
$snowkey$;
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
    IF to_regclass('snowkey.migration') IS NOT NULL THEN
        SELECT plan -> 'bits' ->> 'layout' INTO other FROM snowkey.migration;
        IF other IS DISTINCT FROM wanted THEN
            RAISE 'this database''s migration has layout %, not %; use that layout, as mixing two can repeat IDs',
                other, wanted;
        END IF;
    END IF;

    -- A migration's next_id stays as it is. Of any other, only the body shows the layout.
    SELECT prosrc INTO earlier_body FROM pg_proc WHERE oid = to_regprocedure('snowkey.next_id()');
    IF earlier_body IS NULL OR to_regclass('snowkey.migration') IS NULL THEN
        EXECUTE $snowkey_$
CREATE SEQUENCE IF NOT EXISTS snowkey.slots;

CREATE SEQUENCE IF NOT EXISTS snowkey.slots_version START 2;

SELECT nextval('snowkey.slots_version') WHERE pg_sequence_last_value('snowkey.slots_version') IS NULL;

CREATE OR REPLACE FUNCTION snowkey.next_id() RETURNS bigint LANGUAGE plpgsql SECURITY DEFINER AS $snowkey$
-- A slot is a tick and a sequence number. Only setval could make the sequence repeat one, so
-- slots_version is odd while a setval is under way, and a slot drawn across a change is thrown away.
-- A SET clause would slow every insert that takes this default. So this runs on the caller's search
-- path, and every name in it is qualified.
DECLARE
    version bigint := pg_catalog.pg_sequence_last_value('snowkey.slots_version');
    slot bigint := pg_catalog.nextval('snowkey.slots');
    clock_slot bigint;
BEGIN
    -- The version only grows, so an odd one, rounded down, cannot equal a later reading.
    IF version OPERATOR(pg_catalog.&) (-2)
            OPERATOR(pg_catalog.=) pg_catalog.pg_sequence_last_value('snowkey.slots_version')
        -- The slot's tick must not be too far behind the clock.
        AND pg_catalog.to_timestamp(1288834974668000e-6)
            OPERATOR(pg_catalog.+) (slot OPERATOR(pg_catalog.>>) 12
                OPERATOR(pg_catalog.*) interval '1000 microseconds')
            OPERATOR(pg_catalog.>) pg_catalog.clock_timestamp()
    THEN
        NULL; -- the slot is good
    ELSE
        clock_slot := (pg_catalog.date_part('epoch', pg_catalog.clock_timestamp()) OPERATOR(pg_catalog.*) 1e6)::bigint
            OPERATOR(pg_catalog.-) (1288834974657000)
            OPERATOR(pg_catalog./) 1000
            OPERATOR(pg_catalog.<<) 12;
        BEGIN
            PERFORM pg_catalog.pg_advisory_xact_lock(1936617335, 2);
            version := pg_catalog.pg_sequence_last_value('snowkey.slots_version') OPERATOR(pg_catalog.|) 1;
            version := pg_catalog.setval('snowkey.slots_version', version);
            slot := pg_catalog.nextval('snowkey.slots');
            IF slot OPERATOR(pg_catalog.<) clock_slot THEN
                slot := pg_catalog.setval('snowkey.slots', clock_slot);
            END IF;
            version := pg_catalog.setval('snowkey.slots_version', version OPERATOR(pg_catalog.+) 1);
            RAISE SQLSTATE 'SK000'; -- frees the lock now, and not at commit
        EXCEPTION WHEN SQLSTATE 'SK000' THEN
            NULL;
        END;
    END IF;
    IF slot OPERATOR(pg_catalog.>) 9007199254740991 THEN
        RAISE 'snowkey: the time field of the ID layout has run out';
    END IF;
    -- The time, the node and the sequence number.
    RETURN (slot OPERATOR(pg_catalog.>>) 12 OPERATOR(pg_catalog.<<) 22)
        OPERATOR(pg_catalog.|) (1022::bigint OPERATOR(pg_catalog.<<) 12)
        OPERATOR(pg_catalog.|) (slot OPERATOR(pg_catalog.&) 4095);
END
$snowkey$;

GRANT USAGE ON SCHEMA snowkey TO PUBLIC;

GRANT EXECUTE ON FUNCTION snowkey.next_id() TO PUBLIC;

DO $snowkey$
-- Default privileges may have let other roles write these. Reading stays, for backups.
DECLARE
    granted record;
BEGIN
    FOR granted IN
        SELECT DISTINCT c.oid::regclass AS relation, privilege_type,
            CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END AS role
        FROM pg_class c, aclexplode(relacl)
        WHERE relnamespace = 'snowkey'::regnamespace AND grantee <> relowner AND privilege_type <> 'SELECT'
            AND relname IN ('slots', 'slots_version')
    LOOP
        EXECUTE format('REVOKE %s ON %s FROM %s', granted.privilege_type, granted.relation, granted.role);
    END LOOP;
END
$snowkey$;
$snowkey_$;
        IF earlier_body <> (SELECT prosrc FROM pg_proc WHERE oid = to_regprocedure('snowkey.next_id()')) THEN
            RAISE 'snowkey.next_id() exists already, and is not the one of layout %; use the layout that it was made with',
                wanted;
        END IF;
    END IF;

    IF to_regprocedure('snowkey.installed_layout()') IS NULL THEN
        CREATE FUNCTION snowkey.installed_layout() RETURNS text LANGUAGE sql STABLE RETURN 'epoch=2010-11-04T01:42:54.657Z,tick=1ms,time=41,datacenter=5,worker=5,seq=12';
        GRANT EXECUTE ON FUNCTION snowkey.installed_layout() TO PUBLIC;
    END IF;
    PERFORM set_config('lock_timeout', usual_timeout, true);
END
$snowkey__$;
