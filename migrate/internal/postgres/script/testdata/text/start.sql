-- ==== give the old rows IDs
-- A seed step, stored as: seed
SET LOCAL enable_nestloop = off;
CREATE TABLE snowkey.map AS
WITH wanted AS (
    SELECT uuid, spelling, t, ((((greatest(CASE WHEN t IS NOT NULL THEN least(t, date_part('epoch', now()) * 1e6) END, 1409529600000000))::bigint - (1409529600000000)) / 10000) << 8) AS slot FROM (
        SELECT uuid, spelling, t FROM (
            SELECT nullif("id", '')::uuid, nullif("id"::text COLLATE "C", "id"::uuid::text), coalesce("created_at"::float8 * CASE WHEN "created_at" < 1e11 THEN 1e6::float8 WHEN "created_at" < 1e14 THEN 1e3 WHEN "created_at" < 1e17 THEN 1 ELSE 1e-3 END, CASE WHEN "id"::text COLLATE "C" ~ '^[[:xdigit:]]{8}-[[:xdigit:]]{4}-7...-[89abAB]' THEN ('x' || substr("id"::text, 1, 8) || substr("id"::text, 10, 4))::bit(48)::bigint * 1e3::float8 END), true FROM "public"."tags" WHERE "id" IS NOT NULL
        ) keys (uuid, spelling, t)
        UNION ALL SELECT uuid, NULL, min(t) FROM (
            SELECT nullif("parent", '')::uuid, nullif("parent"::text COLLATE "C", "parent"::uuid::text), "created_at"::float8 * CASE WHEN "created_at" < 1e11 THEN 1e6::float8 WHEN "created_at" < 1e14 THEN 1e3 WHEN "created_at" < 1e17 THEN 1 ELSE 1e-3 END, false FROM "public"."tags" WHERE NOT "parent" IN ('', '00000000-0000-0000-0000-000000000000')
        ) loose (uuid, spelling, t) WHERE NOT EXISTS (SELECT FROM (
            SELECT nullif("id", '')::uuid, nullif("id"::text COLLATE "C", "id"::uuid::text), coalesce("created_at"::float8 * CASE WHEN "created_at" < 1e11 THEN 1e6::float8 WHEN "created_at" < 1e14 THEN 1e3 WHEN "created_at" < 1e17 THEN 1 ELSE 1e-3 END, CASE WHEN "id"::text COLLATE "C" ~ '^[[:xdigit:]]{8}-[[:xdigit:]]{4}-7...-[89abAB]' THEN ('x' || substr("id"::text, 1, 8) || substr("id"::text, 10, 4))::bit(48)::bigint * 1e3::float8 END), true FROM "public"."tags" WHERE "id" IS NOT NULL
        ) keys (uuid) WHERE keys.uuid = loose.uuid) GROUP BY uuid
    ) born
), spaced AS (
    -- Each row takes its own slot, or the one after the previous row's if that is later.
    SELECT uuid, spelling, n, n + max(slot - n) OVER (ORDER BY t NULLS FIRST, uuid ROWS UNBOUNDED PRECEDING) AS slot
    FROM (SELECT *, row_number() OVER (ORDER BY t NULLS FIRST, uuid ROWS UNBOUNDED PRECEDING) AS n
        FROM wanted) numbered
)
SELECT uuid, (((slot >> 8) << 24) | 65535 | ((slot & 255) << 16)) AS id, spelling FROM spaced
-- Always true: the locks show others the progress.
WHERE n % 1 > 0 OR pg_try_advisory_xact_lock_shared(1936617335, 100 + least(n / 1, 32)::int) IS NOT NULL;
ALTER TABLE snowkey.map ALTER id SET NOT NULL, ADD PRIMARY KEY (uuid) INCLUDE (id), ADD UNIQUE (id);
COMMENT ON TABLE snowkey.map IS 'The ID of each UUID that snowkey migrate has seen.';

-- ==== create the functions
-- A brief step, stored as: functions
CREATE SEQUENCE IF NOT EXISTS snowkey.slots;
CREATE SEQUENCE IF NOT EXISTS snowkey.slots_version START 2;
SELECT nextval('snowkey.slots_version') WHERE pg_sequence_last_value('snowkey.slots_version') IS NULL;
CREATE UNLOGGED TABLE IF NOT EXISTS snowkey.claims (hash bigint PRIMARY KEY);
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
        AND pg_catalog.to_timestamp(1409529600020000e-6)
            OPERATOR(pg_catalog.+) (slot OPERATOR(pg_catalog.>>) 8
                OPERATOR(pg_catalog.*) interval '10000 microseconds')
            OPERATOR(pg_catalog.>) pg_catalog.clock_timestamp()
    THEN
        NULL; -- the slot is good
    ELSE
        clock_slot := (pg_catalog.date_part('epoch', pg_catalog.clock_timestamp()) OPERATOR(pg_catalog.*) 1e6)::bigint
            OPERATOR(pg_catalog.-) (1409529600000000)
            OPERATOR(pg_catalog./) 10000
            OPERATOR(pg_catalog.<<) 8;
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
    IF slot OPERATOR(pg_catalog.>) 140737488355327 THEN
        RAISE 'snowkey: the time field of the ID layout has run out';
    END IF;
    -- The time, the node and the sequence number.
    RETURN (slot OPERATOR(pg_catalog.>>) 8 OPERATOR(pg_catalog.<<) 24)
        OPERATOR(pg_catalog.|) (65534::bigint OPERATOR(pg_catalog.<<) 0)
        OPERATOR(pg_catalog.|) (slot OPERATOR(pg_catalog.&) 255 OPERATOR(pg_catalog.<<) 16);
END
$snowkey$;
CREATE OR REPLACE FUNCTION snowkey.pair(INOUT old_key text, INOUT new_key bigint, defaulted boolean)
LANGUAGE plpgsql AS $snowkey$
-- Completes a pair from the map, or adds it. "defaulted" says that the UUID may be a column default.
DECLARE
    known snowkey.map;
BEGIN
    FOR attempt IN 1..100 LOOP
        SELECT * INTO known FROM snowkey.map WHERE id = new_key;
        IF FOUND THEN
            EXIT WHEN known.uuid = old_key::uuid;
            IF old_key IS NULL OR defaulted THEN
                old_key := coalesce(known.spelling, known.uuid::text);
                EXIT;
            END IF;
        ELSE
            SELECT * INTO known FROM snowkey.map WHERE uuid = old_key::uuid;
            -- An ID of next_id() that is not in the map is a column default.
            IF FOUND AND (new_key IS NULL OR ((new_key >> 0) & 65535) = 65534) THEN
                new_key := known.id;
                EXIT;
            END IF;
            -- The pair itself may have been committed between the two reads.
            EXIT WHEN FOUND AND known.id = new_key;
        END IF;
        IF FOUND THEN
            RAISE unique_violation USING
                MESSAGE = format('snowkey: a write pairs the UUID %s with the ID %s, but %s belongs with %s',
                    old_key, new_key, known.uuid, known.id),
                HINT = 'Write one of the two columns, and leave the other out.';
        END IF;

        INSERT INTO snowkey.map VALUES (
            coalesce(old_key::uuid, gen_random_uuid()),
            coalesce(new_key, snowkey.next_id()),
            nullif(old_key COLLATE "C", old_key::uuid::text))
        ON CONFLICT DO NOTHING RETURNING * INTO known;
        IF FOUND THEN
            old_key := coalesce(old_key, known.uuid::text);
            new_key := known.id;
            EXIT;
        END IF;
        IF attempt = 100 THEN
            RAISE serialization_failure USING MESSAGE = 'snowkey: the map kept changing; try the transaction again';
        END IF;
    END LOOP;
END
$snowkey$;
CREATE OR REPLACE FUNCTION snowkey.claim(key bigint) RETURNS void LANGUAGE plpgsql AS $snowkey$
-- A row that is inserted and deleted makes the next inserter of its key wait for this transaction.
-- Unlike advisory locks, any number of them fit.
DECLARE
    place tid;
BEGIN
    INSERT INTO snowkey.claims VALUES (key) RETURNING ctid INTO place;
    DELETE FROM snowkey.claims WHERE ctid = place;
END
$snowkey$;
GRANT USAGE ON SCHEMA snowkey TO PUBLIC;
GRANT EXECUTE ON FUNCTION snowkey.next_id() TO PUBLIC;
DO $snowkey$
-- Only their owner may call these, whatever PUBLIC or default privileges were given.
DECLARE
    granted record;
BEGIN
    FOR granted IN
        SELECT DISTINCT p.oid::regprocedure AS signature,
            CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END AS role
        FROM pg_proc p, aclexplode(coalesce(proacl, acldefault('f', proowner)))
        WHERE grantee <> proowner AND p.oid = ANY (ARRAY(
            SELECT to_regprocedure(unnest(ARRAY['snowkey.pair(text, bigint, boolean)', 'snowkey.claim(bigint)']))::oid))
    LOOP
        EXECUTE format('REVOKE ALL ON FUNCTION %s FROM %s CASCADE', granted.signature, granted.role);
    END LOOP;
END
$snowkey$;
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
            AND relname IN ('map', 'claims', 'slots', 'slots_version', 'migration', 'migration_steps')
    LOOP
        EXECUTE format('REVOKE %s ON %s FROM %s', granted.privilege_type, granted.relation, granted.role);
    END LOOP;
END
$snowkey$;

-- ==== add columns and triggers to public.tags
-- A brief step, stored as: sync 1
-- Locks the tables [public.tags]
ALTER TABLE "public"."tags" ADD "id_snowkey_new1" bigint;
ALTER TABLE "public"."tags" ADD CONSTRAINT "id_snowkey_filled1" CHECK ("id_snowkey_new1" IS NOT NULL) NOT VALID;
ALTER TABLE "public"."tags" ADD "parent_snowkey_new2" bigint;
CREATE OR REPLACE FUNCTION snowkey.sync_1() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER
SET search_path = pg_catalog, pg_temp SET enable_seqscan = off SET jit = off
AS $snowkey$
#variable_conflict use_column
DECLARE
    snowkey_updating boolean := TG_OP OPERATOR(pg_catalog.=) 'UPDATE';
    snowkey_new_key boolean; -- true once this write has added its key to the map
BEGIN
    <<snowkey_column>>
    BEGIN
        IF snowkey_updating THEN
            EXIT snowkey_column WHEN NEW."id_snowkey_new1" = OLD."id_snowkey_new1"
                AND NEW."id" IS NOT DISTINCT FROM OLD."id";
        END IF;
        NEW."id_snowkey_new1" := NULL;
        -- A key is usually new to the map.
        IF NEW."id_snowkey_new1" IS NULL THEN
            EXIT snowkey_column WHEN NEW."id" IS NULL;
            INSERT INTO snowkey.map VALUES (NEW."id"::uuid, snowkey.next_id(), nullif(NEW."id"::text COLLATE "C", NEW."id"::uuid::text))
            ON CONFLICT DO NOTHING RETURNING id INTO NEW."id_snowkey_new1";
        ELSIF NEW."id" IS NULL THEN
            INSERT INTO snowkey.map VALUES (gen_random_uuid(), NEW."id_snowkey_new1", NULL)
            ON CONFLICT DO NOTHING RETURNING uuid INTO NEW."id";
        ELSE
            INSERT INTO snowkey.map VALUES (NEW."id"::uuid, NEW."id_snowkey_new1", nullif(NEW."id"::text COLLATE "C", NEW."id"::uuid::text))
            ON CONFLICT DO NOTHING;
        END IF;
        snowkey_new_key := FOUND;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."id", NEW."id_snowkey_new1"
            FROM snowkey.pair(NEW."id"::text, NEW."id_snowkey_new1", false);
        END IF;
    END;

    <<snowkey_column>>
    BEGIN
        IF snowkey_updating THEN
            EXIT snowkey_column WHEN NEW."parent_snowkey_new2" = OLD."parent_snowkey_new2"
                AND NEW."parent" IS NOT DISTINCT FROM OLD."parent";
        END IF;
        NEW."parent_snowkey_new2" := NULL;
        IF NEW."parent" IN ('', '00000000-0000-0000-0000-000000000000') THEN
            NEW."parent_snowkey_new2" := 0;
            EXIT snowkey_column;
        ELSIF NEW."parent_snowkey_new2" = 0 THEN
            NEW."parent" := '';
            EXIT snowkey_column;
        END IF;
        -- The value is usually in the map already.
        IF NEW."parent_snowkey_new2" IS NULL THEN
            EXIT snowkey_column WHEN NEW."parent" IS NULL;
            SELECT m.id INTO NEW."parent_snowkey_new2" FROM snowkey.map m WHERE m.uuid = NEW."parent"::uuid;
        ELSIF NEW."parent" IS NULL THEN
            SELECT coalesce(m.spelling, m.uuid::text) INTO NEW."parent" FROM snowkey.map m WHERE m.id = NEW."parent_snowkey_new2";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."parent", NEW."parent_snowkey_new2"
            FROM snowkey.pair(NEW."parent"::text, NEW."parent_snowkey_new2", false);
        END IF;
    END;

    RETURN NEW;
END
$snowkey$;
CREATE OR REPLACE FUNCTION snowkey.resync_1() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER
SET search_path = pg_catalog, pg_temp SET enable_seqscan = off SET jit = off
AS $snowkey$
#variable_conflict use_column
DECLARE
    snowkey_updating boolean := TG_OP OPERATOR(pg_catalog.=) 'UPDATE';
    snowkey_new_key boolean; -- true once this write has added its key to the map
BEGIN
    <<snowkey_column>>
    BEGIN
        IF snowkey_updating THEN
            EXIT snowkey_column WHEN NEW."id_snowkey_new1" = OLD."id_snowkey_new1"
                AND NEW."id" IS NOT DISTINCT FROM OLD."id";
        END IF;
        NEW."id_snowkey_new1" := NULL;
        -- The value is usually in the map already.
        IF NEW."id_snowkey_new1" IS NULL THEN
            EXIT snowkey_column WHEN NEW."id" IS NULL;
            SELECT m.id INTO NEW."id_snowkey_new1" FROM snowkey.map m WHERE m.uuid = NEW."id"::uuid;
        ELSIF NEW."id" IS NULL THEN
            SELECT coalesce(m.spelling, m.uuid::text) INTO NEW."id" FROM snowkey.map m WHERE m.id = NEW."id_snowkey_new1";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."id", NEW."id_snowkey_new1"
            FROM snowkey.pair(NEW."id"::text, NEW."id_snowkey_new1", false);
        END IF;
        -- If the map spells this key otherwise, wake the spelling trigger.
        IF snowkey_new_key IS NOT TRUE THEN
            PERFORM set_config('snowkey.respell', 'on', true) FROM snowkey.map m
            WHERE m.id = NEW."id_snowkey_new1" AND m.spelling IS DISTINCT FROM nullif(NEW."id"::text COLLATE "C", NEW."id"::uuid::text);
        END IF;
    END;

    <<snowkey_column>>
    BEGIN
        IF snowkey_updating THEN
            EXIT snowkey_column WHEN NEW."parent_snowkey_new2" = OLD."parent_snowkey_new2"
                AND NEW."parent" IS NOT DISTINCT FROM OLD."parent";
        END IF;
        NEW."parent_snowkey_new2" := NULL;
        IF NEW."parent" IN ('', '00000000-0000-0000-0000-000000000000') THEN
            NEW."parent_snowkey_new2" := 0;
            EXIT snowkey_column;
        ELSIF NEW."parent_snowkey_new2" = 0 THEN
            NEW."parent" := '';
            EXIT snowkey_column;
        END IF;
        -- The value is usually in the map already.
        IF NEW."parent_snowkey_new2" IS NULL THEN
            EXIT snowkey_column WHEN NEW."parent" IS NULL;
            SELECT m.id INTO NEW."parent_snowkey_new2" FROM snowkey.map m WHERE m.uuid = NEW."parent"::uuid;
        ELSIF NEW."parent" IS NULL THEN
            SELECT coalesce(m.spelling, m.uuid::text) INTO NEW."parent" FROM snowkey.map m WHERE m.id = NEW."parent_snowkey_new2";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."parent", NEW."parent_snowkey_new2"
            FROM snowkey.pair(NEW."parent"::text, NEW."parent_snowkey_new2", false);
        END IF;
    END;

    IF NOT snowkey_updating THEN
    DECLARE
        snowkey_hash bigint;
        snowkey_stored boolean; -- whether a row has the proposed key; NULL if there is nothing to claim
        snowkey_callers pg_catalog.text;
        snowkey_statement pg_catalog.text;
    BEGIN
        BEGIN
            SELECT hash_record_extended(ROW(snowkey_k0, snowkey_k1), 1),
                EXISTS (SELECT FROM "public"."tags" stored WHERE ((name <> ''::text)) AND (parent) OPERATOR(pg_catalog.=) snowkey_k0 AND (lower(name)) OPERATOR(pg_catalog.=) snowkey_k1)
            INTO snowkey_hash, snowkey_stored
            FROM (SELECT * FROM (SELECT CASE WHEN ((name <> ''::text)) THEN (parent) END AS snowkey_k0, CASE WHEN ((name <> ''::text)) THEN (lower(name)) END AS snowkey_k1 FROM (SELECT NEW.*) proposed WHERE (name <> ''::text)) k WHERE snowkey_k0 IS NOT NULL AND snowkey_k1 IS NOT NULL) k;
            -- Another unique index may turn the row away, and then nobody should wait for it.
            IF NOT snowkey_stored AND snowkey_new_key IS NOT TRUE AND EXISTS (
                SELECT FROM (SELECT * FROM (SELECT (id) AS snowkey_k0 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL) k,
                "public"."tags" stored WHERE (id) OPERATOR(pg_catalog.=) snowkey_k0
            ) THEN
                snowkey_stored := NULL;
            END IF;
            -- Another unique index may turn the row away, and then nobody should wait for it.
            IF NOT snowkey_stored AND EXISTS (
                SELECT FROM (SELECT * FROM (SELECT (name) AS snowkey_k0 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL) k,
                "public"."tags" stored WHERE (name) OPERATOR(pg_catalog.=) snowkey_k0
            ) THEN
                snowkey_stored := NULL;
            END IF;
        EXCEPTION WHEN undefined_column OR undefined_table OR data_exception THEN
            -- A rename must not stop the write, and a bad value is the table's to refuse.
            snowkey_stored := NULL;
        END;

        FOR snowkey_attempt IN 1..100 LOOP
            EXIT WHEN snowkey_stored IS NULL;
            IF snowkey_stored THEN
                -- Only DO UPDATE may lock the row, and only the statement's text tells it from DO NOTHING.
                -- That text can be long, so a setting keeps the answer for the statement's other rows.
                GET DIAGNOSTICS snowkey_callers = PG_CONTEXT;
                snowkey_statement := concat(
                    date_part('epoch', statement_timestamp()), ' ', hashtextextended(snowkey_callers, 0), ' ');
                IF starts_with(current_setting('snowkey.updates_1', true), snowkey_statement) IS NOT TRUE THEN
                    PERFORM set_config('snowkey.updates_1', concat(snowkey_statement, (
                        SELECT CASE
                            WHEN sql !~* 'do[[:space:]]+update[[:space:]]*(set|--|/[*])' THEN false
                            WHEN sql !~* 'do[[:space:]]+nothing' THEN true
                            WHEN sql !~* 'into[[:space:]]+([^[:space:]]+[.])?"?tags"?[[:space:](]' THEN true
                            -- Of both kinds of clause, the first after the table's name decides.
                            ELSE regexp_replace(sql, 'do[[:space:]]+nothing', chr(1), 'gi')
                                ~* ('into[[:space:]]+([^[:space:]]+[.])?"?tags"?[[:space:](]'
                                    || '[^' || chr(1) || ']*' || 'do[[:space:]]+update[[:space:]]*(set|--|/[*])')
                            END
                        -- The innermost text with a conflict clause is the statement.
                        FROM (VALUES (snowkey_callers), (current_query()), ((
                            SELECT string_agg(statement, ' ') FROM pg_prepared_statements
                            WHERE from_sql AND name IN (
                                SELECT coalesce(word[1], lower(word[2])) FROM regexp_matches(
                                    current_query(), 'execute[[:space:]]+(?:"([^"]+)"|([^[:space:];(]+))', 'gi') word)
                        ))) texts (sql)
                        WHERE sql ~* 'do[[:space:]]+update[[:space:]]*(set|--|/[*])' OR sql ~* 'do[[:space:]]+nothing'
                        LIMIT 1)), true);
                END IF;
                EXIT WHEN current_setting('snowkey.updates_1') <> snowkey_statement || 't';
                -- After a wait, PostgreSQL tests the row's new version, which may have left the index.
                PERFORM FROM "public"."tags" stored WHERE stored.ctid = (
                    SELECT stored.ctid FROM (SELECT * FROM (SELECT CASE WHEN ((name <> ''::text)) THEN (parent) END AS snowkey_k0, CASE WHEN ((name <> ''::text)) THEN (lower(name)) END AS snowkey_k1 FROM (SELECT NEW.*) proposed WHERE (name <> ''::text)) k WHERE snowkey_k0 IS NOT NULL AND snowkey_k1 IS NOT NULL) k,
                    "public"."tags" stored WHERE ((name <> ''::text)) AND (parent) OPERATOR(pg_catalog.=) snowkey_k0 AND (lower(name)) OPERATOR(pg_catalog.=) snowkey_k1 LIMIT 1)
                FOR NO KEY UPDATE OF stored;
                EXIT WHEN FOUND;
            END IF;

            -- A claim lasts until the transaction ends. So first queue at a gate, an advisory lock that
            -- the loser of a race can give up. The server's table of locks is small, so a transaction
            -- passes only 16 gates, and counts them as dots.
            IF length(concat(current_setting('snowkey.gates', true))) < 16 THEN
                BEGIN
                    PERFORM pg_advisory_xact_lock(snowkey_hash),
                        set_config('snowkey.gates', concat(current_setting('snowkey.gates', true), '.'), true);
                    IF EXISTS (
                        SELECT FROM (SELECT * FROM (SELECT CASE WHEN ((name <> ''::text)) THEN (parent) END AS snowkey_k0, CASE WHEN ((name <> ''::text)) THEN (lower(name)) END AS snowkey_k1 FROM (SELECT NEW.*) proposed WHERE (name <> ''::text)) k WHERE snowkey_k0 IS NOT NULL AND snowkey_k1 IS NOT NULL) k,
                        "public"."tags" stored WHERE ((name <> ''::text)) AND (parent) OPERATOR(pg_catalog.=) snowkey_k0 AND (lower(name)) OPERATOR(pg_catalog.=) snowkey_k1
                    ) THEN
                        RAISE SQLSTATE 'SK000'; -- gives the gate up
                    END IF;
                EXCEPTION WHEN SQLSTATE 'SK000' THEN
                    snowkey_stored := true;
                    CONTINUE;
                END;
            END IF;

            PERFORM snowkey.claim(snowkey_hash);
            -- The claim's last holder may have stored the row.
            snowkey_stored := EXISTS (
                SELECT FROM (SELECT * FROM (SELECT CASE WHEN ((name <> ''::text)) THEN (parent) END AS snowkey_k0, CASE WHEN ((name <> ''::text)) THEN (lower(name)) END AS snowkey_k1 FROM (SELECT NEW.*) proposed WHERE (name <> ''::text)) k WHERE snowkey_k0 IS NOT NULL AND snowkey_k1 IS NOT NULL) k,
                "public"."tags" stored WHERE ((name <> ''::text)) AND (parent) OPERATOR(pg_catalog.=) snowkey_k0 AND (lower(name)) OPERATOR(pg_catalog.=) snowkey_k1);
            EXIT WHEN NOT snowkey_stored;
        END LOOP;
    END;
    END IF;

    IF NOT snowkey_updating AND snowkey_new_key IS NOT TRUE THEN
    DECLARE
        snowkey_hash bigint;
        snowkey_stored boolean; -- whether a row has the proposed key; NULL if there is nothing to claim
        snowkey_callers pg_catalog.text;
        snowkey_statement pg_catalog.text;
    BEGIN
        BEGIN
            SELECT hash_record_extended(ROW(snowkey_k0), 2),
                EXISTS (SELECT FROM "public"."tags" stored WHERE (id) OPERATOR(pg_catalog.=) snowkey_k0)
            INTO snowkey_hash, snowkey_stored
            FROM (SELECT * FROM (SELECT (id) AS snowkey_k0 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL) k;
            -- Another unique index may turn the row away, and then nobody should wait for it.
            IF NOT snowkey_stored AND EXISTS (
                SELECT FROM (SELECT * FROM (SELECT CASE WHEN ((name <> ''::text)) THEN (parent) END AS snowkey_k0, CASE WHEN ((name <> ''::text)) THEN (lower(name)) END AS snowkey_k1 FROM (SELECT NEW.*) proposed WHERE (name <> ''::text)) k WHERE snowkey_k0 IS NOT NULL AND snowkey_k1 IS NOT NULL) k,
                "public"."tags" stored WHERE ((name <> ''::text)) AND (parent) OPERATOR(pg_catalog.=) snowkey_k0 AND (lower(name)) OPERATOR(pg_catalog.=) snowkey_k1
            ) THEN
                snowkey_stored := NULL;
            END IF;
            -- Another unique index may turn the row away, and then nobody should wait for it.
            IF NOT snowkey_stored AND EXISTS (
                SELECT FROM (SELECT * FROM (SELECT (name) AS snowkey_k0 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL) k,
                "public"."tags" stored WHERE (name) OPERATOR(pg_catalog.=) snowkey_k0
            ) THEN
                snowkey_stored := NULL;
            END IF;
        EXCEPTION WHEN undefined_column OR undefined_table OR data_exception THEN
            -- A rename must not stop the write, and a bad value is the table's to refuse.
            snowkey_stored := NULL;
        END;

        FOR snowkey_attempt IN 1..100 LOOP
            EXIT WHEN snowkey_stored IS NULL;
            IF snowkey_stored THEN
                -- Only DO UPDATE may lock the row, and only the statement's text tells it from DO NOTHING.
                -- That text can be long, so a setting keeps the answer for the statement's other rows.
                GET DIAGNOSTICS snowkey_callers = PG_CONTEXT;
                snowkey_statement := concat(
                    date_part('epoch', statement_timestamp()), ' ', hashtextextended(snowkey_callers, 0), ' ');
                IF starts_with(current_setting('snowkey.updates_2', true), snowkey_statement) IS NOT TRUE THEN
                    PERFORM set_config('snowkey.updates_2', concat(snowkey_statement, (
                        SELECT CASE
                            WHEN sql !~* 'do[[:space:]]+update[[:space:]]*(set|--|/[*])' THEN false
                            WHEN sql !~* 'do[[:space:]]+nothing' THEN true
                            WHEN sql !~* 'into[[:space:]]+([^[:space:]]+[.])?"?tags"?[[:space:](]' THEN true
                            -- Of both kinds of clause, the first after the table's name decides.
                            ELSE regexp_replace(sql, 'do[[:space:]]+nothing', chr(1), 'gi')
                                ~* ('into[[:space:]]+([^[:space:]]+[.])?"?tags"?[[:space:](]'
                                    || '[^' || chr(1) || ']*' || 'do[[:space:]]+update[[:space:]]*(set|--|/[*])')
                            END
                        -- The innermost text with a conflict clause is the statement.
                        FROM (VALUES (snowkey_callers), (current_query()), ((
                            SELECT string_agg(statement, ' ') FROM pg_prepared_statements
                            WHERE from_sql AND name IN (
                                SELECT coalesce(word[1], lower(word[2])) FROM regexp_matches(
                                    current_query(), 'execute[[:space:]]+(?:"([^"]+)"|([^[:space:];(]+))', 'gi') word)
                        ))) texts (sql)
                        WHERE sql ~* 'do[[:space:]]+update[[:space:]]*(set|--|/[*])' OR sql ~* 'do[[:space:]]+nothing'
                        LIMIT 1)), true);
                END IF;
                EXIT WHEN current_setting('snowkey.updates_2') <> snowkey_statement || 't';
                PERFORM FROM (SELECT * FROM (SELECT (id) AS snowkey_k0 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL) k,
                    "public"."tags" stored WHERE (id) OPERATOR(pg_catalog.=) snowkey_k0
                FOR NO KEY UPDATE OF stored;
                EXIT WHEN FOUND;
            END IF;

            -- A claim lasts until the transaction ends. So first queue at a gate, an advisory lock that
            -- the loser of a race can give up. The server's table of locks is small, so a transaction
            -- passes only 16 gates, and counts them as dots.
            IF length(concat(current_setting('snowkey.gates', true))) < 16 THEN
                BEGIN
                    PERFORM pg_advisory_xact_lock(snowkey_hash),
                        set_config('snowkey.gates', concat(current_setting('snowkey.gates', true), '.'), true);
                    IF EXISTS (
                        SELECT FROM (SELECT * FROM (SELECT (id) AS snowkey_k0 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL) k,
                        "public"."tags" stored WHERE (id) OPERATOR(pg_catalog.=) snowkey_k0
                    ) THEN
                        RAISE SQLSTATE 'SK000'; -- gives the gate up
                    END IF;
                EXCEPTION WHEN SQLSTATE 'SK000' THEN
                    snowkey_stored := true;
                    CONTINUE;
                END;
            END IF;

            PERFORM snowkey.claim(snowkey_hash);
            -- The claim's last holder may have stored the row.
            snowkey_stored := EXISTS (
                SELECT FROM (SELECT * FROM (SELECT (id) AS snowkey_k0 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL) k,
                "public"."tags" stored WHERE (id) OPERATOR(pg_catalog.=) snowkey_k0);
            EXIT WHEN NOT snowkey_stored;
        END LOOP;
    END;
    END IF;

    RETURN NEW;
END
$snowkey$;
CREATE OR REPLACE FUNCTION snowkey.sync_spelling_1() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER
SET search_path = pg_catalog, pg_temp SET enable_seqscan = off SET jit = off
AS $snowkey$
BEGIN
    UPDATE snowkey.map m SET spelling = nullif(NEW."id"::text COLLATE "C", NEW."id"::uuid::text)
    WHERE m.id = NEW."id_snowkey_new1" AND m.spelling IS DISTINCT FROM nullif(NEW."id"::text COLLATE "C", NEW."id"::uuid::text);
    RETURN NULL;
END
$snowkey$;
CREATE OR REPLACE TRIGGER "!snowkey spelling" AFTER INSERT OR UPDATE ON "public"."tags" FOR EACH ROW
WHEN (current_setting('snowkey.respell', true) = 'on')
EXECUTE FUNCTION snowkey.sync_spelling_1();
ALTER TABLE "public"."tags" ENABLE ALWAYS TRIGGER "!snowkey spelling";
DO $snowkey$
-- Only their owner may call these, whatever PUBLIC or default privileges were given.
DECLARE
    granted record;
BEGIN
    FOR granted IN
        SELECT DISTINCT p.oid::regprocedure AS signature,
            CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END AS role
        FROM pg_proc p, aclexplode(coalesce(proacl, acldefault('f', proowner)))
        WHERE grantee <> proowner AND p.oid = ANY (ARRAY(
            SELECT to_regprocedure(unnest(ARRAY['snowkey.sync_1()', 'snowkey.resync_1()', 'snowkey.sync_spelling_1()']))::oid))
    LOOP
        EXECUTE format('REVOKE ALL ON FUNCTION %s FROM %s CASCADE', granted.signature, granted.role);
    END LOOP;
END
$snowkey$;
CREATE OR REPLACE TRIGGER "!snowkey" BEFORE INSERT OR UPDATE ON "public"."tags" FOR EACH ROW
WHEN (current_setting('snowkey.backfill', true) IS DISTINCT FROM 'on' OR NOT pg_has_role('app', 'USAGE'))
EXECUTE FUNCTION snowkey.sync_1();
ALTER TABLE "public"."tags" ENABLE ALWAYS TRIGGER "!snowkey";
CREATE OR REPLACE TRIGGER "~snowkey" BEFORE INSERT OR UPDATE ON "public"."tags" FOR EACH ROW
WHEN (current_setting('snowkey.backfill', true) IS DISTINCT FROM 'on' OR NOT pg_has_role('app', 'USAGE'))
EXECUTE FUNCTION snowkey.resync_1();
ALTER TABLE "public"."tags" ENABLE ALWAYS TRIGGER "~snowkey";
DROP TRIGGER "trim_name" ON "public"."tags";
CREATE TRIGGER trim_name BEFORE INSERT OR UPDATE ON public.tags FOR EACH ROW WHEN ((current_setting('snowkey.backfill', true) IS DISTINCT FROM 'on' OR NOT pg_has_role('app', 'USAGE'))) EXECUTE FUNCTION public.trim_name();

-- ==== give IDs to rows written meanwhile
-- A catch-up step, stored as: catch up
UPDATE snowkey.map SET spelling = stale.spelling FROM (
    SELECT m.id, nullif(stored."id"::text COLLATE "C", stored."id"::uuid::text)
    FROM "public"."tags" stored JOIN snowkey.map m ON m.uuid = nullif(stored."id", '')::uuid
    WHERE m.spelling IS DISTINCT FROM nullif(stored."id"::text COLLATE "C", stored."id"::uuid::text)
    FOR KEY SHARE OF stored
) stale (id, spelling) WHERE map.id = stale.id;
INSERT INTO snowkey.map
WITH wanted AS MATERIALIZED (
    -- Any slot up to the forgotten ID's may have been given out.
    SELECT uuid, spelling, t, greatest(((((greatest(CASE WHEN t IS NOT NULL THEN least(t, date_part('epoch', now()) * 1e6) END, 1409529600000000))::bigint - (1409529600000000)) / 10000) << 8),
        (SELECT (((id >> 24) << 8) | ((id >> 16) & 255)) + 1 FROM (SELECT page FROM snowkey.migration_steps WHERE name = 'forgotten id') forgotten (id))
    ) AS slot FROM (
        SELECT DISTINCT ON (uuid) uuid, CASE WHEN own THEN spelling END AS spelling, t FROM (
            SELECT nullif("id", '')::uuid, nullif("id"::text COLLATE "C", "id"::uuid::text), coalesce("created_at"::float8 * CASE WHEN "created_at" < 1e11 THEN 1e6::float8 WHEN "created_at" < 1e14 THEN 1e3 WHEN "created_at" < 1e17 THEN 1 ELSE 1e-3 END, CASE WHEN "id"::text COLLATE "C" ~ '^[[:xdigit:]]{8}-[[:xdigit:]]{4}-7...-[89abAB]' THEN ('x' || substr("id"::text, 1, 8) || substr("id"::text, 10, 4))::bit(48)::bigint * 1e3::float8 END), true FROM "public"."tags" WHERE "id" IS NOT NULL
            UNION ALL SELECT nullif("parent", '')::uuid, nullif("parent"::text COLLATE "C", "parent"::uuid::text), "created_at"::float8 * CASE WHEN "created_at" < 1e11 THEN 1e6::float8 WHEN "created_at" < 1e14 THEN 1e3 WHEN "created_at" < 1e17 THEN 1 ELSE 1e-3 END, false FROM "public"."tags" WHERE NOT "parent" IN ('', '00000000-0000-0000-0000-000000000000')
        ) found (uuid, spelling, t, own)
        WHERE NOT EXISTS (SELECT FROM snowkey.map m WHERE m.uuid = found.uuid)
        ORDER BY uuid, own DESC, found.spelling, t
    ) born
), taken AS MATERIALIZED (
    SELECT (((id >> 24) << 8) | ((id >> 16) & 255)) AS slot FROM snowkey.map
    WHERE id >= (SELECT min((((slot >> 8) << 24) | 65535 | ((slot & 255) << 16))) FROM wanted) AND ((id >> 0) & 65535) = 65535
), free AS (
    -- Count in free slots only, so that new IDs fall between those that the map already has.
    SELECT uuid, spelling, t, slot - count(*) FILTER (WHERE uuid IS NULL) OVER (ORDER BY slot, uuid ROWS UNBOUNDED PRECEDING) AS slot
    FROM (SELECT * FROM wanted UNION ALL SELECT NULL, NULL, NULL, slot FROM taken) merged
), spaced AS (
    -- Each row takes its own slot, or the one after the previous row's if that is later.
    SELECT uuid, spelling, n + max(slot - n) OVER (ORDER BY t NULLS FIRST, uuid ROWS UNBOUNDED PRECEDING) AS slot
    FROM (SELECT *, row_number() OVER (ORDER BY t NULLS FIRST, uuid ROWS UNBOUNDED PRECEDING) AS n
        FROM free WHERE uuid IS NOT NULL) numbered
)
SELECT uuid, (((slot >> 8) << 24) | 65535 | ((slot & 255) << 16)), spelling FROM (
    SELECT uuid, spelling, slot + count(*) FILTER (WHERE uuid IS NULL) OVER (ORDER BY slot, uuid NULLS FIRST ROWS UNBOUNDED PRECEDING) AS slot
    FROM (SELECT * FROM spaced UNION ALL SELECT NULL, NULL, slot + 1 - row_number() OVER (ORDER BY slot) FROM taken) merged
) placed WHERE uuid IS NOT NULL
ON CONFLICT DO NOTHING;

-- ==== fill public.tags
-- A backfill step, stored as: fill 1
UPDATE "public"."tags" t SET
    "id_snowkey_new1" = CASE WHEN t."id" IS NULL THEN NULL ELSE coalesce(
        (SELECT m.id FROM snowkey.map m WHERE m.uuid = t."id"::uuid), (snowkey.pair(t."id"::text, NULL, false)).new_key) END,
    "parent_snowkey_new2" = CASE WHEN t."parent" IS NULL THEN NULL WHEN t."parent" IN ('', '00000000-0000-0000-0000-000000000000') THEN 0 ELSE coalesce(
        (SELECT m.id FROM snowkey.map m WHERE m.uuid = t."parent"::uuid), (snowkey.pair(t."parent"::text, NULL, false)).new_key) END
WHERE (t."id_snowkey_new1" IS NULL AND t."id" IS NOT NULL OR t."parent_snowkey_new2" IS NULL AND t."parent" IS NOT NULL) AND true;

-- ==== validate public.tags
-- A slow step, stored as: validate 1
ALTER TABLE "public"."tags" VALIDATE CONSTRAINT "id_snowkey_filled1";

-- ==== index public.tags for siblings
-- A build step, stored as: index "public"."siblings_snowkey_new1"
CREATE UNIQUE INDEX CONCURRENTLY "siblings_snowkey_new1" ON "public"."tags" USING btree (parent_snowkey_new2, lower(name)) WHERE (name <> ''::text);

-- ==== index public.tags for tags_pkey
-- A build step, stored as: index "public"."tags_pkey_snowkey_new2"
CREATE UNIQUE INDEX CONCURRENTLY "tags_pkey_snowkey_new2" ON "public"."tags" USING btree (id_snowkey_new1);

-- ==== index public.tags for tags_pkey
-- A build step, stored as: index "public"."tags_pkey_snowkey_spare2"
CREATE UNIQUE INDEX CONCURRENTLY "tags_pkey_snowkey_spare2" ON "public"."tags" USING btree (id);

-- ==== finish public.tags
-- A brief step, stored as: tighten 1
-- Locks the tables [public.tags]
ALTER TABLE "public"."tags" ALTER "id_snowkey_new1" SET NOT NULL;
ALTER TABLE "public"."tags" DROP CONSTRAINT "id_snowkey_filled1";
CREATE OR REPLACE FUNCTION snowkey.sync_1() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER
AS $snowkey$
#variable_conflict use_column
DECLARE
    snowkey_updating boolean := TG_OP OPERATOR(pg_catalog.=) 'UPDATE';
    snowkey_new_key boolean; -- true once this write has added its key to the map
    snowkey_settings pg_catalog.text[];
BEGIN
    -- The usual insert has known references and a new key. Any other write leaves this block.
    <<snowkey_shortcut>>
    BEGIN
        EXIT snowkey_shortcut WHEN snowkey_updating;
        IF NEW."parent" IS NOT NULL THEN
            EXIT snowkey_shortcut WHEN NEW."parent_snowkey_new2" IS NOT NULL;
            EXIT snowkey_shortcut WHEN NEW."parent"::pg_catalog.text
                OPERATOR(pg_catalog.=) ANY ('{"",00000000-0000-0000-0000-000000000000}');
            SELECT m.id INTO NEW."parent_snowkey_new2" FROM snowkey.map m
            WHERE m.uuid OPERATOR(pg_catalog.=) NEW."parent"::pg_catalog.uuid;
            EXIT snowkey_shortcut WHEN NOT FOUND;
        ELSIF NEW."parent_snowkey_new2" IS NOT NULL THEN
            EXIT snowkey_shortcut WHEN NEW."parent_snowkey_new2" OPERATOR(pg_catalog.=) 0;
            SELECT coalesce(m.spelling, m.uuid::pg_catalog.text)
            INTO NEW."parent" FROM snowkey.map m WHERE m.id OPERATOR(pg_catalog.=) NEW."parent_snowkey_new2";
            EXIT snowkey_shortcut WHEN NOT FOUND;
        END IF;
        EXIT snowkey_shortcut WHEN NEW."id"::pg_catalog.text COLLATE pg_catalog."C"
            OPERATOR(pg_catalog.<>) NEW."id"::pg_catalog.uuid::pg_catalog.text;
        IF NEW."id_snowkey_new1" IS NULL THEN
            EXIT snowkey_shortcut WHEN NEW."id" IS NULL;
            INSERT INTO snowkey.map VALUES (NEW."id"::pg_catalog.uuid, snowkey.next_id())
            ON CONFLICT DO NOTHING RETURNING id INTO NEW."id_snowkey_new1";
        ELSIF NEW."id" IS NULL THEN
            INSERT INTO snowkey.map VALUES (pg_catalog.gen_random_uuid(), NEW."id_snowkey_new1")
            ON CONFLICT DO NOTHING RETURNING uuid INTO NEW."id";
        ELSE
            INSERT INTO snowkey.map VALUES (NEW."id"::pg_catalog.uuid, NEW."id_snowkey_new1")
            ON CONFLICT DO NOTHING;
        END IF;
        EXIT snowkey_shortcut WHEN NOT FOUND;
        RETURN NEW;
    END;

    -- The writer's settings end here. They come back below, or with an error.
    snowkey_settings := ARRAY[
        pg_catalog.current_setting('search_path'),
        pg_catalog.current_setting('enable_seqscan'),
        pg_catalog.current_setting('jit')];
    PERFORM pg_catalog.set_config('search_path', 'pg_catalog, pg_temp', true),
        pg_catalog.set_config('enable_seqscan', 'off', true),
        pg_catalog.set_config('jit', 'off', true);

    <<snowkey_column>>
    BEGIN
        IF snowkey_updating THEN
            EXIT snowkey_column WHEN NEW."id_snowkey_new1" = OLD."id_snowkey_new1"
                AND NEW."id" IS NOT DISTINCT FROM OLD."id";
            -- The column that changed leads, and the other is cleared to be looked up.
            IF NEW."id_snowkey_new1" IS NOT DISTINCT FROM OLD."id_snowkey_new1" THEN
                NEW."id_snowkey_new1" := NULL;
                NEW."id" := coalesce(NEW."id", OLD."id");
                IF NEW."id" <> OLD."id" AND strpos(lower(current_query()), 'legacy_uuid') > 0 THEN
                    RAISE generated_always USING
                        MESSAGE = 'snowkey: changing legacy_uuid would give the row another ID',
                        HINT = 'Make legacy_uuid read-only in the application.';
                END IF;
            ELSIF NEW."id" IS NOT DISTINCT FROM OLD."id" THEN
                NEW."id" := NULL;
            END IF;
        END IF;
        -- A key is usually new to the map.
        IF NEW."id_snowkey_new1" IS NULL THEN
            EXIT snowkey_column WHEN NEW."id" IS NULL;
            INSERT INTO snowkey.map VALUES (NEW."id"::uuid, snowkey.next_id(), nullif(NEW."id"::text COLLATE "C", NEW."id"::uuid::text))
            ON CONFLICT DO NOTHING RETURNING id INTO NEW."id_snowkey_new1";
        ELSIF NEW."id" IS NULL THEN
            INSERT INTO snowkey.map VALUES (gen_random_uuid(), NEW."id_snowkey_new1", NULL)
            ON CONFLICT DO NOTHING RETURNING uuid INTO NEW."id";
        ELSE
            INSERT INTO snowkey.map VALUES (NEW."id"::uuid, NEW."id_snowkey_new1", nullif(NEW."id"::text COLLATE "C", NEW."id"::uuid::text))
            ON CONFLICT DO NOTHING;
        END IF;
        snowkey_new_key := FOUND;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."id", NEW."id_snowkey_new1"
            FROM snowkey.pair(NEW."id"::text, NEW."id_snowkey_new1", false);
        END IF;
    END;

    <<snowkey_column>>
    BEGIN
        IF snowkey_updating THEN
            EXIT snowkey_column WHEN NEW."parent_snowkey_new2" = OLD."parent_snowkey_new2"
                AND NEW."parent" IS NOT DISTINCT FROM OLD."parent";
            -- The column that changed leads, and the other is cleared to be looked up.
            IF NEW."parent_snowkey_new2" IS NOT DISTINCT FROM OLD."parent_snowkey_new2" THEN
                NEW."parent_snowkey_new2" := NULL;
            ELSIF NEW."parent" IS NOT DISTINCT FROM OLD."parent" THEN
                NEW."parent" := NULL;
            END IF;
        END IF;
        IF NEW."parent" IN ('', '00000000-0000-0000-0000-000000000000') THEN
            NEW."parent_snowkey_new2" := 0;
            EXIT snowkey_column;
        ELSIF NEW."parent_snowkey_new2" = 0 THEN
            NEW."parent" := '';
            EXIT snowkey_column;
        END IF;
        -- The value is usually in the map already.
        IF NEW."parent_snowkey_new2" IS NULL THEN
            EXIT snowkey_column WHEN NEW."parent" IS NULL;
            SELECT m.id INTO NEW."parent_snowkey_new2" FROM snowkey.map m WHERE m.uuid = NEW."parent"::uuid;
        ELSIF NEW."parent" IS NULL THEN
            SELECT coalesce(m.spelling, m.uuid::text) INTO NEW."parent" FROM snowkey.map m WHERE m.id = NEW."parent_snowkey_new2";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."parent", NEW."parent_snowkey_new2"
            FROM snowkey.pair(NEW."parent"::text, NEW."parent_snowkey_new2", false);
        END IF;
    END;

    PERFORM set_config('search_path', snowkey_settings[1], true),
        set_config('enable_seqscan', snowkey_settings[2], true),
        set_config('jit', snowkey_settings[3], true);
    RETURN NEW;
END
$snowkey$;
DO $snowkey$
-- The shortcut plans its lookups with the writer's settings, and could then scan a small map.
-- From a megabyte on the planner prefers the indexes unasked, and the map never shrinks.
BEGIN
    IF pg_relation_size('snowkey.map') < 1024 * 1024 THEN
        ALTER FUNCTION snowkey.sync_1() SET enable_seqscan = off SET jit = off;
    END IF;
END
$snowkey$;
CREATE OR REPLACE FUNCTION snowkey.resync_1() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER
SET search_path = pg_catalog, pg_temp SET enable_seqscan = off SET jit = off
AS $snowkey$
#variable_conflict use_column
DECLARE
    snowkey_updating boolean := TG_OP OPERATOR(pg_catalog.=) 'UPDATE';
    snowkey_new_key boolean; -- true once this write has added its key to the map
BEGIN
    <<snowkey_column>>
    BEGIN
        IF snowkey_updating THEN
            EXIT snowkey_column WHEN NEW."id_snowkey_new1" = OLD."id_snowkey_new1"
                AND NEW."id" IS NOT DISTINCT FROM OLD."id";
        END IF;
        NEW."id_snowkey_new1" := NULL;
        -- The value is usually in the map already.
        IF NEW."id_snowkey_new1" IS NULL THEN
            EXIT snowkey_column WHEN NEW."id" IS NULL;
            SELECT m.id INTO NEW."id_snowkey_new1" FROM snowkey.map m WHERE m.uuid = NEW."id"::uuid;
        ELSIF NEW."id" IS NULL THEN
            SELECT coalesce(m.spelling, m.uuid::text) INTO NEW."id" FROM snowkey.map m WHERE m.id = NEW."id_snowkey_new1";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."id", NEW."id_snowkey_new1"
            FROM snowkey.pair(NEW."id"::text, NEW."id_snowkey_new1", false);
        END IF;
        -- If the map spells this key otherwise, wake the spelling trigger.
        IF snowkey_new_key IS NOT TRUE THEN
            PERFORM set_config('snowkey.respell', 'on', true) FROM snowkey.map m
            WHERE m.id = NEW."id_snowkey_new1" AND m.spelling IS DISTINCT FROM nullif(NEW."id"::text COLLATE "C", NEW."id"::uuid::text);
        END IF;
    END;

    <<snowkey_column>>
    BEGIN
        IF snowkey_updating THEN
            EXIT snowkey_column WHEN NEW."parent_snowkey_new2" = OLD."parent_snowkey_new2"
                AND NEW."parent" IS NOT DISTINCT FROM OLD."parent";
        END IF;
        NEW."parent_snowkey_new2" := NULL;
        IF NEW."parent" IN ('', '00000000-0000-0000-0000-000000000000') THEN
            NEW."parent_snowkey_new2" := 0;
            EXIT snowkey_column;
        ELSIF NEW."parent_snowkey_new2" = 0 THEN
            NEW."parent" := '';
            EXIT snowkey_column;
        END IF;
        -- The value is usually in the map already.
        IF NEW."parent_snowkey_new2" IS NULL THEN
            EXIT snowkey_column WHEN NEW."parent" IS NULL;
            SELECT m.id INTO NEW."parent_snowkey_new2" FROM snowkey.map m WHERE m.uuid = NEW."parent"::uuid;
        ELSIF NEW."parent" IS NULL THEN
            SELECT coalesce(m.spelling, m.uuid::text) INTO NEW."parent" FROM snowkey.map m WHERE m.id = NEW."parent_snowkey_new2";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."parent", NEW."parent_snowkey_new2"
            FROM snowkey.pair(NEW."parent"::text, NEW."parent_snowkey_new2", false);
        END IF;
    END;

    IF NOT snowkey_updating THEN
    DECLARE
        snowkey_hash bigint;
        snowkey_stored boolean; -- whether a row has the proposed key; NULL if there is nothing to claim
        snowkey_callers pg_catalog.text;
        snowkey_statement pg_catalog.text;
    BEGIN
        BEGIN
            SELECT hash_record_extended(ROW(snowkey_k0, snowkey_k1), 1),
                EXISTS (SELECT FROM "public"."tags" stored WHERE ((name <> ''::text)) AND (parent) OPERATOR(pg_catalog.=) snowkey_k0 AND (lower(name)) OPERATOR(pg_catalog.=) snowkey_k1)
            INTO snowkey_hash, snowkey_stored
            FROM (SELECT * FROM (SELECT CASE WHEN ((name <> ''::text)) THEN (parent) END AS snowkey_k0, CASE WHEN ((name <> ''::text)) THEN (lower(name)) END AS snowkey_k1 FROM (SELECT NEW.*) proposed WHERE (name <> ''::text)) k WHERE snowkey_k0 IS NOT NULL AND snowkey_k1 IS NOT NULL) k;
            -- Another unique index may turn the row away, and then nobody should wait for it.
            IF NOT snowkey_stored AND snowkey_new_key IS NOT TRUE AND EXISTS (
                SELECT FROM (SELECT * FROM (SELECT (id) AS snowkey_k0 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL) k,
                "public"."tags" stored WHERE (id) OPERATOR(pg_catalog.=) snowkey_k0
            ) THEN
                snowkey_stored := NULL;
            END IF;
            -- Another unique index may turn the row away, and then nobody should wait for it.
            IF NOT snowkey_stored AND EXISTS (
                SELECT FROM (SELECT * FROM (SELECT (name) AS snowkey_k0 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL) k,
                "public"."tags" stored WHERE (name) OPERATOR(pg_catalog.=) snowkey_k0
            ) THEN
                snowkey_stored := NULL;
            END IF;
        EXCEPTION WHEN undefined_column OR undefined_table OR data_exception THEN
            -- A rename must not stop the write, and a bad value is the table's to refuse.
            snowkey_stored := NULL;
        END;

        FOR snowkey_attempt IN 1..100 LOOP
            EXIT WHEN snowkey_stored IS NULL;
            IF snowkey_stored THEN
                -- Only DO UPDATE may lock the row, and only the statement's text tells it from DO NOTHING.
                -- That text can be long, so a setting keeps the answer for the statement's other rows.
                GET DIAGNOSTICS snowkey_callers = PG_CONTEXT;
                snowkey_statement := concat(
                    date_part('epoch', statement_timestamp()), ' ', hashtextextended(snowkey_callers, 0), ' ');
                IF starts_with(current_setting('snowkey.updates_1', true), snowkey_statement) IS NOT TRUE THEN
                    PERFORM set_config('snowkey.updates_1', concat(snowkey_statement, (
                        SELECT CASE
                            WHEN sql !~* 'do[[:space:]]+update[[:space:]]*(set|--|/[*])' THEN false
                            WHEN sql !~* 'do[[:space:]]+nothing' THEN true
                            WHEN sql !~* 'into[[:space:]]+([^[:space:]]+[.])?"?tags"?[[:space:](]' THEN true
                            -- Of both kinds of clause, the first after the table's name decides.
                            ELSE regexp_replace(sql, 'do[[:space:]]+nothing', chr(1), 'gi')
                                ~* ('into[[:space:]]+([^[:space:]]+[.])?"?tags"?[[:space:](]'
                                    || '[^' || chr(1) || ']*' || 'do[[:space:]]+update[[:space:]]*(set|--|/[*])')
                            END
                        -- The innermost text with a conflict clause is the statement.
                        FROM (VALUES (snowkey_callers), (current_query()), ((
                            SELECT string_agg(statement, ' ') FROM pg_prepared_statements
                            WHERE from_sql AND name IN (
                                SELECT coalesce(word[1], lower(word[2])) FROM regexp_matches(
                                    current_query(), 'execute[[:space:]]+(?:"([^"]+)"|([^[:space:];(]+))', 'gi') word)
                        ))) texts (sql)
                        WHERE sql ~* 'do[[:space:]]+update[[:space:]]*(set|--|/[*])' OR sql ~* 'do[[:space:]]+nothing'
                        LIMIT 1)), true);
                END IF;
                EXIT WHEN current_setting('snowkey.updates_1') <> snowkey_statement || 't';
                -- After a wait, PostgreSQL tests the row's new version, which may have left the index.
                PERFORM FROM "public"."tags" stored WHERE stored.ctid = (
                    SELECT stored.ctid FROM (SELECT * FROM (SELECT CASE WHEN ((name <> ''::text)) THEN (parent) END AS snowkey_k0, CASE WHEN ((name <> ''::text)) THEN (lower(name)) END AS snowkey_k1 FROM (SELECT NEW.*) proposed WHERE (name <> ''::text)) k WHERE snowkey_k0 IS NOT NULL AND snowkey_k1 IS NOT NULL) k,
                    "public"."tags" stored WHERE ((name <> ''::text)) AND (parent) OPERATOR(pg_catalog.=) snowkey_k0 AND (lower(name)) OPERATOR(pg_catalog.=) snowkey_k1 LIMIT 1)
                FOR NO KEY UPDATE OF stored;
                EXIT WHEN FOUND;
            END IF;

            -- A claim lasts until the transaction ends. So first queue at a gate, an advisory lock that
            -- the loser of a race can give up. The server's table of locks is small, so a transaction
            -- passes only 16 gates, and counts them as dots.
            IF length(concat(current_setting('snowkey.gates', true))) < 16 THEN
                BEGIN
                    PERFORM pg_advisory_xact_lock(snowkey_hash),
                        set_config('snowkey.gates', concat(current_setting('snowkey.gates', true), '.'), true);
                    IF EXISTS (
                        SELECT FROM (SELECT * FROM (SELECT CASE WHEN ((name <> ''::text)) THEN (parent) END AS snowkey_k0, CASE WHEN ((name <> ''::text)) THEN (lower(name)) END AS snowkey_k1 FROM (SELECT NEW.*) proposed WHERE (name <> ''::text)) k WHERE snowkey_k0 IS NOT NULL AND snowkey_k1 IS NOT NULL) k,
                        "public"."tags" stored WHERE ((name <> ''::text)) AND (parent) OPERATOR(pg_catalog.=) snowkey_k0 AND (lower(name)) OPERATOR(pg_catalog.=) snowkey_k1
                    ) THEN
                        RAISE SQLSTATE 'SK000'; -- gives the gate up
                    END IF;
                EXCEPTION WHEN SQLSTATE 'SK000' THEN
                    snowkey_stored := true;
                    CONTINUE;
                END;
            END IF;

            PERFORM snowkey.claim(snowkey_hash);
            -- The claim's last holder may have stored the row.
            snowkey_stored := EXISTS (
                SELECT FROM (SELECT * FROM (SELECT CASE WHEN ((name <> ''::text)) THEN (parent) END AS snowkey_k0, CASE WHEN ((name <> ''::text)) THEN (lower(name)) END AS snowkey_k1 FROM (SELECT NEW.*) proposed WHERE (name <> ''::text)) k WHERE snowkey_k0 IS NOT NULL AND snowkey_k1 IS NOT NULL) k,
                "public"."tags" stored WHERE ((name <> ''::text)) AND (parent) OPERATOR(pg_catalog.=) snowkey_k0 AND (lower(name)) OPERATOR(pg_catalog.=) snowkey_k1);
            EXIT WHEN NOT snowkey_stored;
        END LOOP;
    END;
    END IF;

    IF NOT snowkey_updating AND snowkey_new_key IS NOT TRUE THEN
    DECLARE
        snowkey_hash bigint;
        snowkey_stored boolean; -- whether a row has the proposed key; NULL if there is nothing to claim
        snowkey_callers pg_catalog.text;
        snowkey_statement pg_catalog.text;
    BEGIN
        BEGIN
            SELECT hash_record_extended(ROW(snowkey_k0), 2),
                EXISTS (SELECT FROM "public"."tags" stored WHERE (id) OPERATOR(pg_catalog.=) snowkey_k0)
            INTO snowkey_hash, snowkey_stored
            FROM (SELECT * FROM (SELECT (id) AS snowkey_k0 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL) k;
            -- Another unique index may turn the row away, and then nobody should wait for it.
            IF NOT snowkey_stored AND EXISTS (
                SELECT FROM (SELECT * FROM (SELECT CASE WHEN ((name <> ''::text)) THEN (parent) END AS snowkey_k0, CASE WHEN ((name <> ''::text)) THEN (lower(name)) END AS snowkey_k1 FROM (SELECT NEW.*) proposed WHERE (name <> ''::text)) k WHERE snowkey_k0 IS NOT NULL AND snowkey_k1 IS NOT NULL) k,
                "public"."tags" stored WHERE ((name <> ''::text)) AND (parent) OPERATOR(pg_catalog.=) snowkey_k0 AND (lower(name)) OPERATOR(pg_catalog.=) snowkey_k1
            ) THEN
                snowkey_stored := NULL;
            END IF;
            -- Another unique index may turn the row away, and then nobody should wait for it.
            IF NOT snowkey_stored AND EXISTS (
                SELECT FROM (SELECT * FROM (SELECT (name) AS snowkey_k0 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL) k,
                "public"."tags" stored WHERE (name) OPERATOR(pg_catalog.=) snowkey_k0
            ) THEN
                snowkey_stored := NULL;
            END IF;
        EXCEPTION WHEN undefined_column OR undefined_table OR data_exception THEN
            -- A rename must not stop the write, and a bad value is the table's to refuse.
            snowkey_stored := NULL;
        END;

        FOR snowkey_attempt IN 1..100 LOOP
            EXIT WHEN snowkey_stored IS NULL;
            IF snowkey_stored THEN
                -- Only DO UPDATE may lock the row, and only the statement's text tells it from DO NOTHING.
                -- That text can be long, so a setting keeps the answer for the statement's other rows.
                GET DIAGNOSTICS snowkey_callers = PG_CONTEXT;
                snowkey_statement := concat(
                    date_part('epoch', statement_timestamp()), ' ', hashtextextended(snowkey_callers, 0), ' ');
                IF starts_with(current_setting('snowkey.updates_2', true), snowkey_statement) IS NOT TRUE THEN
                    PERFORM set_config('snowkey.updates_2', concat(snowkey_statement, (
                        SELECT CASE
                            WHEN sql !~* 'do[[:space:]]+update[[:space:]]*(set|--|/[*])' THEN false
                            WHEN sql !~* 'do[[:space:]]+nothing' THEN true
                            WHEN sql !~* 'into[[:space:]]+([^[:space:]]+[.])?"?tags"?[[:space:](]' THEN true
                            -- Of both kinds of clause, the first after the table's name decides.
                            ELSE regexp_replace(sql, 'do[[:space:]]+nothing', chr(1), 'gi')
                                ~* ('into[[:space:]]+([^[:space:]]+[.])?"?tags"?[[:space:](]'
                                    || '[^' || chr(1) || ']*' || 'do[[:space:]]+update[[:space:]]*(set|--|/[*])')
                            END
                        -- The innermost text with a conflict clause is the statement.
                        FROM (VALUES (snowkey_callers), (current_query()), ((
                            SELECT string_agg(statement, ' ') FROM pg_prepared_statements
                            WHERE from_sql AND name IN (
                                SELECT coalesce(word[1], lower(word[2])) FROM regexp_matches(
                                    current_query(), 'execute[[:space:]]+(?:"([^"]+)"|([^[:space:];(]+))', 'gi') word)
                        ))) texts (sql)
                        WHERE sql ~* 'do[[:space:]]+update[[:space:]]*(set|--|/[*])' OR sql ~* 'do[[:space:]]+nothing'
                        LIMIT 1)), true);
                END IF;
                EXIT WHEN current_setting('snowkey.updates_2') <> snowkey_statement || 't';
                PERFORM FROM (SELECT * FROM (SELECT (id) AS snowkey_k0 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL) k,
                    "public"."tags" stored WHERE (id) OPERATOR(pg_catalog.=) snowkey_k0
                FOR NO KEY UPDATE OF stored;
                EXIT WHEN FOUND;
            END IF;

            -- A claim lasts until the transaction ends. So first queue at a gate, an advisory lock that
            -- the loser of a race can give up. The server's table of locks is small, so a transaction
            -- passes only 16 gates, and counts them as dots.
            IF length(concat(current_setting('snowkey.gates', true))) < 16 THEN
                BEGIN
                    PERFORM pg_advisory_xact_lock(snowkey_hash),
                        set_config('snowkey.gates', concat(current_setting('snowkey.gates', true), '.'), true);
                    IF EXISTS (
                        SELECT FROM (SELECT * FROM (SELECT (id) AS snowkey_k0 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL) k,
                        "public"."tags" stored WHERE (id) OPERATOR(pg_catalog.=) snowkey_k0
                    ) THEN
                        RAISE SQLSTATE 'SK000'; -- gives the gate up
                    END IF;
                EXCEPTION WHEN SQLSTATE 'SK000' THEN
                    snowkey_stored := true;
                    CONTINUE;
                END;
            END IF;

            PERFORM snowkey.claim(snowkey_hash);
            -- The claim's last holder may have stored the row.
            snowkey_stored := EXISTS (
                SELECT FROM (SELECT * FROM (SELECT (id) AS snowkey_k0 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL) k,
                "public"."tags" stored WHERE (id) OPERATOR(pg_catalog.=) snowkey_k0);
            EXIT WHEN NOT snowkey_stored;
        END LOOP;
    END;
    END IF;

    RETURN NEW;
END
$snowkey$;
CREATE OR REPLACE FUNCTION snowkey.sync_spelling_1() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER
SET search_path = pg_catalog, pg_temp SET enable_seqscan = off SET jit = off
AS $snowkey$
BEGIN
    UPDATE snowkey.map m SET spelling = nullif(NEW."id"::text COLLATE "C", NEW."id"::uuid::text)
    WHERE m.id = NEW."id_snowkey_new1" AND m.spelling IS DISTINCT FROM nullif(NEW."id"::text COLLATE "C", NEW."id"::uuid::text);
    RETURN NULL;
END
$snowkey$;
CREATE OR REPLACE TRIGGER "!snowkey spelling" AFTER INSERT OR UPDATE ON "public"."tags" FOR EACH ROW
WHEN (current_setting('snowkey.respell', true) = 'on')
EXECUTE FUNCTION snowkey.sync_spelling_1();
ALTER TABLE "public"."tags" ENABLE ALWAYS TRIGGER "!snowkey spelling";
CREATE OR REPLACE TRIGGER "!snowkey" BEFORE INSERT OR UPDATE OF "id", "id_snowkey_new1", "parent", "parent_snowkey_new2" ON "public"."tags" FOR EACH ROW
EXECUTE FUNCTION snowkey.sync_1();
ALTER TABLE "public"."tags" ENABLE ALWAYS TRIGGER "!snowkey";

-- ==== analyze public.tags
-- A slow step, stored as: analyze 1
ANALYZE "public"."tags";

-- ==== verify
-- A verify step, stored as: verify

-- ==== publish the bigint views
-- A brief step, stored as: publish
CREATE SCHEMA IF NOT EXISTS "public_bigint";
GRANT USAGE ON SCHEMA "public_bigint" TO pg_database_owner;
GRANT USAGE ON SCHEMA "public_bigint" TO PUBLIC;
CREATE VIEW "public_bigint"."tags" WITH (security_invoker = true) AS SELECT "id" AS legacy_uuid, "name", "created_at", "id_snowkey_new1" AS "id", "parent_snowkey_new2" AS "parent" FROM "public"."tags";
DO $snowkey$
DECLARE
    role text;
BEGIN
    FOR role IN
        SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class, aclexplode(relacl) WHERE oid = '"public_bigint"."tags"'::regclass AND grantee <> relowner
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s', '"public_bigint"."tags"', role);
    END LOOP;
END
$snowkey$;
GRANT INSERT, SELECT, UPDATE, DELETE ON "public_bigint"."tags" TO app;

