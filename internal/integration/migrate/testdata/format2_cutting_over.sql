-- shop.sql, less its view, between two pieces of its cutover, as format 2 stored it.
-- Made by pg_dump; never to be remade.
SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA public_bigint;
CREATE SCHEMA public_uuid;
CREATE SCHEMA snowkey;
CREATE FUNCTION public.touch() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN NEW.updated_at = now(); RETURN NEW; END $$;
CREATE FUNCTION snowkey.claim(key bigint) RETURNS void
    LANGUAGE plpgsql
    AS $$
-- A row that is inserted and deleted makes the next inserter of its key wait for this transaction.
-- Unlike advisory locks, any number of them fit.
DECLARE
    place tid;
BEGIN
    INSERT INTO snowkey.claims VALUES (key) RETURNING ctid INTO place;
    DELETE FROM snowkey.claims WHERE ctid = place;
END
$$;
CREATE FUNCTION snowkey.next_id() RETURNS bigint
    LANGUAGE plpgsql SECURITY DEFINER
    AS $$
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
        AND pg_catalog.to_timestamp(1704067200011000e-6)
            OPERATOR(pg_catalog.+) (slot OPERATOR(pg_catalog.>>) 12
                OPERATOR(pg_catalog.*) interval '1000 microseconds')
            OPERATOR(pg_catalog.>) pg_catalog.clock_timestamp()
    THEN
        NULL; -- the slot is good
    ELSE
        clock_slot := (pg_catalog.date_part('epoch', pg_catalog.clock_timestamp()) OPERATOR(pg_catalog.*) 1e6)::bigint
            OPERATOR(pg_catalog.-) (1704067200000000)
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
$$;
CREATE FUNCTION snowkey.pair(INOUT old_key text, INOUT new_key bigint, defaulted boolean) RETURNS record
    LANGUAGE plpgsql
    AS $$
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
            IF FOUND AND (new_key IS NULL OR ((new_key >> 12) & 1023) = 1022) THEN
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
$$;
CREATE FUNCTION snowkey.resync_1() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
#variable_conflict use_column
DECLARE
    snowkey_updating boolean := TG_OP OPERATOR(pg_catalog.=) 'UPDATE';
    snowkey_new_key boolean; -- true once this write has added its key to the map
BEGIN
    <<snowkey_column>>
    BEGIN
        IF snowkey_updating THEN
            EXIT snowkey_column WHEN NEW."id" = OLD."id"
                AND NEW."legacy_uuid" IS NOT DISTINCT FROM OLD."legacy_uuid";
        END IF;
        NEW."legacy_uuid" := NULL;
        -- The value is usually in the map already.
        IF NEW."id" IS NULL THEN
            EXIT snowkey_column WHEN NEW."legacy_uuid" IS NULL;
            SELECT m.id INTO NEW."id" FROM snowkey.map m WHERE m.uuid = NEW."legacy_uuid";
        ELSIF NEW."legacy_uuid" IS NULL THEN
            SELECT m.uuid INTO NEW."legacy_uuid" FROM snowkey.map m WHERE m.id = NEW."id";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."legacy_uuid", NEW."id"
            FROM snowkey.pair(NEW."legacy_uuid"::text, NEW."id", NOT snowkey_updating);
        END IF;
    END;
    <<snowkey_column>>
    BEGIN
        IF snowkey_updating THEN
            EXIT snowkey_column WHEN NEW."best_order" = OLD."best_order"
                AND NEW."best_order_snowkey_old3" IS NOT DISTINCT FROM OLD."best_order_snowkey_old3";
        END IF;
        NEW."best_order_snowkey_old3" := NULL;
        -- The value is usually in the map already.
        IF NEW."best_order" IS NULL THEN
            EXIT snowkey_column WHEN NEW."best_order_snowkey_old3" IS NULL;
            SELECT m.id INTO NEW."best_order" FROM snowkey.map m WHERE m.uuid = NEW."best_order_snowkey_old3";
        ELSIF NEW."best_order_snowkey_old3" IS NULL THEN
            SELECT m.uuid INTO NEW."best_order_snowkey_old3" FROM snowkey.map m WHERE m.id = NEW."best_order";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."best_order_snowkey_old3", NEW."best_order"
            FROM snowkey.pair(NEW."best_order_snowkey_old3"::text, NEW."best_order", false);
        END IF;
    END;
    IF NOT snowkey_updating AND snowkey_new_key IS NOT TRUE THEN
    DECLARE
        snowkey_hash bigint;
        snowkey_stored boolean; -- whether a row has the proposed key; NULL if there is nothing to claim
        snowkey_callers pg_catalog.text;
        snowkey_statement pg_catalog.text;
    BEGIN
        BEGIN
            SELECT hash_record_extended(ROW(snowkey_k0::text), 4),
                EXISTS (SELECT FROM "public"."users" stored WHERE (id) OPERATOR(pg_catalog.=) snowkey_k0)
            INTO snowkey_hash, snowkey_stored
            FROM (SELECT * FROM (SELECT (id) AS snowkey_k0 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL) k;
            -- Another unique index may turn the row away, and then nobody should wait for it.
            IF NOT snowkey_stored AND EXISTS (
                SELECT FROM (SELECT * FROM (SELECT (name) AS snowkey_k0 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL) k,
                "public"."users" stored WHERE (name) OPERATOR(pg_catalog.=) snowkey_k0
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
                IF starts_with(current_setting('snowkey.updates_4', true), snowkey_statement) IS NOT TRUE THEN
                    PERFORM set_config('snowkey.updates_4', concat(snowkey_statement, (
                        SELECT CASE
                            WHEN sql !~* 'do[[:space:]]+update[[:space:]]*(set|--|/[*])' THEN false
                            WHEN sql !~* 'do[[:space:]]+nothing' THEN true
                            WHEN sql !~* 'into[[:space:]]+([^[:space:]]+[.])?"?users"?[[:space:](]' THEN true
                            -- Of both kinds of clause, the first after the table's name decides.
                            ELSE regexp_replace(sql, 'do[[:space:]]+nothing', chr(1), 'gi')
                                ~* ('into[[:space:]]+([^[:space:]]+[.])?"?users"?[[:space:](]'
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
                EXIT WHEN current_setting('snowkey.updates_4') <> snowkey_statement || 't';
                PERFORM FROM (SELECT * FROM (SELECT (id) AS snowkey_k0 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL) k,
                    "public"."users" stored WHERE (id) OPERATOR(pg_catalog.=) snowkey_k0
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
                        "public"."users" stored WHERE (id) OPERATOR(pg_catalog.=) snowkey_k0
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
                "public"."users" stored WHERE (id) OPERATOR(pg_catalog.=) snowkey_k0);
            EXIT WHEN NOT snowkey_stored;
        END LOOP;
    END;
    END IF;
    RETURN NEW;
END
$$;
CREATE FUNCTION snowkey.sync_1() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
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
        IF NEW."best_order_snowkey_old3" IS NOT NULL THEN
            EXIT snowkey_shortcut WHEN NEW."best_order" IS NOT NULL;
            SELECT m.id INTO NEW."best_order" FROM snowkey.map m
            WHERE m.uuid OPERATOR(pg_catalog.=) NEW."best_order_snowkey_old3"::pg_catalog.uuid;
            EXIT snowkey_shortcut WHEN NOT FOUND;
        ELSIF NEW."best_order" IS NOT NULL THEN
            SELECT m.uuid
            INTO NEW."best_order_snowkey_old3" FROM snowkey.map m WHERE m.id OPERATOR(pg_catalog.=) NEW."best_order";
            EXIT snowkey_shortcut WHEN NOT FOUND;
        END IF;
        IF NEW."id" IS NULL THEN
            EXIT snowkey_shortcut WHEN NEW."legacy_uuid" IS NULL;
            INSERT INTO snowkey.map VALUES (NEW."legacy_uuid"::pg_catalog.uuid, snowkey.next_id())
            ON CONFLICT DO NOTHING RETURNING id INTO NEW."id";
        ELSIF NEW."legacy_uuid" IS NULL THEN
            INSERT INTO snowkey.map VALUES (pg_catalog.gen_random_uuid(), NEW."id")
            ON CONFLICT DO NOTHING RETURNING uuid INTO NEW."legacy_uuid";
        ELSE
            INSERT INTO snowkey.map VALUES (NEW."legacy_uuid"::pg_catalog.uuid, NEW."id")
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
            EXIT snowkey_column WHEN NEW."id" = OLD."id"
                AND NEW."legacy_uuid" IS NOT DISTINCT FROM OLD."legacy_uuid";
            -- The column that changed leads, and the other is cleared to be looked up.
            IF NEW."id" IS NOT DISTINCT FROM OLD."id" THEN
                NEW."id" := NULL;
                NEW."legacy_uuid" := coalesce(NEW."legacy_uuid", OLD."legacy_uuid");
                IF NEW."legacy_uuid" <> OLD."legacy_uuid" AND strpos(lower(current_query()), 'legacy_uuid') > 0 THEN
                    RAISE generated_always USING
                        MESSAGE = 'snowkey: changing legacy_uuid would give the row another ID',
                        HINT = 'Make legacy_uuid read-only in the application.';
                END IF;
            ELSIF NEW."legacy_uuid" IS NOT DISTINCT FROM OLD."legacy_uuid" THEN
                NEW."legacy_uuid" := NULL;
            END IF;
        END IF;
        -- A key is usually new to the map.
        IF NEW."id" IS NULL THEN
            EXIT snowkey_column WHEN NEW."legacy_uuid" IS NULL;
            INSERT INTO snowkey.map VALUES (NEW."legacy_uuid", snowkey.next_id(), NULL::text COLLATE "C")
            ON CONFLICT DO NOTHING RETURNING id INTO NEW."id";
        ELSIF NEW."legacy_uuid" IS NULL THEN
            INSERT INTO snowkey.map VALUES (gen_random_uuid(), NEW."id", NULL)
            ON CONFLICT DO NOTHING RETURNING uuid INTO NEW."legacy_uuid";
        ELSE
            INSERT INTO snowkey.map VALUES (NEW."legacy_uuid", NEW."id", NULL::text COLLATE "C")
            ON CONFLICT DO NOTHING;
        END IF;
        snowkey_new_key := FOUND;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."legacy_uuid", NEW."id"
            FROM snowkey.pair(NEW."legacy_uuid"::text, NEW."id", NOT snowkey_updating);
        END IF;
    END;
    <<snowkey_column>>
    BEGIN
        IF snowkey_updating THEN
            EXIT snowkey_column WHEN NEW."best_order" = OLD."best_order"
                AND NEW."best_order_snowkey_old3" IS NOT DISTINCT FROM OLD."best_order_snowkey_old3";
            -- The column that changed leads, and the other is cleared to be looked up.
            IF NEW."best_order" IS NOT DISTINCT FROM OLD."best_order" THEN
                NEW."best_order" := NULL;
            ELSIF NEW."best_order_snowkey_old3" IS NOT DISTINCT FROM OLD."best_order_snowkey_old3" THEN
                NEW."best_order_snowkey_old3" := NULL;
            END IF;
        END IF;
        -- The value is usually in the map already.
        IF NEW."best_order" IS NULL THEN
            EXIT snowkey_column WHEN NEW."best_order_snowkey_old3" IS NULL;
            SELECT m.id INTO NEW."best_order" FROM snowkey.map m WHERE m.uuid = NEW."best_order_snowkey_old3";
        ELSIF NEW."best_order_snowkey_old3" IS NULL THEN
            SELECT m.uuid INTO NEW."best_order_snowkey_old3" FROM snowkey.map m WHERE m.id = NEW."best_order";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."best_order_snowkey_old3", NEW."best_order"
            FROM snowkey.pair(NEW."best_order_snowkey_old3"::text, NEW."best_order", false);
        END IF;
    END;
    PERFORM set_config('search_path', snowkey_settings[1], true),
        set_config('enable_seqscan', snowkey_settings[2], true),
        set_config('jit', snowkey_settings[3], true);
    RETURN NEW;
END
$$;
CREATE FUNCTION snowkey.sync_2() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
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
        IF NEW."user_id" IS NOT NULL THEN
            EXIT snowkey_shortcut WHEN NEW."user_id_snowkey_new2" IS NOT NULL;
            SELECT m.id INTO NEW."user_id_snowkey_new2" FROM snowkey.map m
            WHERE m.uuid OPERATOR(pg_catalog.=) NEW."user_id"::pg_catalog.uuid;
            EXIT snowkey_shortcut WHEN NOT FOUND;
        ELSIF NEW."user_id_snowkey_new2" IS NOT NULL THEN
            SELECT m.uuid
            INTO NEW."user_id" FROM snowkey.map m WHERE m.id OPERATOR(pg_catalog.=) NEW."user_id_snowkey_new2";
            EXIT snowkey_shortcut WHEN NOT FOUND;
        END IF;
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
            INSERT INTO snowkey.map VALUES (NEW."id", snowkey.next_id(), NULL::text COLLATE "C")
            ON CONFLICT DO NOTHING RETURNING id INTO NEW."id_snowkey_new1";
        ELSIF NEW."id" IS NULL THEN
            INSERT INTO snowkey.map VALUES (gen_random_uuid(), NEW."id_snowkey_new1", NULL)
            ON CONFLICT DO NOTHING RETURNING uuid INTO NEW."id";
        ELSE
            INSERT INTO snowkey.map VALUES (NEW."id", NEW."id_snowkey_new1", NULL::text COLLATE "C")
            ON CONFLICT DO NOTHING;
        END IF;
        snowkey_new_key := FOUND;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."id", NEW."id_snowkey_new1"
            FROM snowkey.pair(NEW."id"::text, NEW."id_snowkey_new1", NOT snowkey_updating);
        END IF;
    END;
    <<snowkey_column>>
    BEGIN
        IF snowkey_updating THEN
            EXIT snowkey_column WHEN NEW."user_id_snowkey_new2" = OLD."user_id_snowkey_new2"
                AND NEW."user_id" IS NOT DISTINCT FROM OLD."user_id";
            -- The column that changed leads, and the other is cleared to be looked up.
            IF NEW."user_id_snowkey_new2" IS NOT DISTINCT FROM OLD."user_id_snowkey_new2" THEN
                NEW."user_id_snowkey_new2" := NULL;
            ELSIF NEW."user_id" IS NOT DISTINCT FROM OLD."user_id" THEN
                NEW."user_id" := NULL;
            END IF;
        END IF;
        -- The value is usually in the map already.
        IF NEW."user_id_snowkey_new2" IS NULL THEN
            EXIT snowkey_column WHEN NEW."user_id" IS NULL;
            SELECT m.id INTO NEW."user_id_snowkey_new2" FROM snowkey.map m WHERE m.uuid = NEW."user_id";
        ELSIF NEW."user_id" IS NULL THEN
            SELECT m.uuid INTO NEW."user_id" FROM snowkey.map m WHERE m.id = NEW."user_id_snowkey_new2";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."user_id", NEW."user_id_snowkey_new2"
            FROM snowkey.pair(NEW."user_id"::text, NEW."user_id_snowkey_new2", false);
        END IF;
    END;
    IF NOT snowkey_updating AND snowkey_new_key IS NOT TRUE THEN
    DECLARE
        snowkey_hash bigint;
        snowkey_stored boolean; -- whether a row has the proposed key; NULL if there is nothing to claim
        snowkey_callers pg_catalog.text;
        snowkey_statement pg_catalog.text;
    BEGIN
        BEGIN
            SELECT hash_record_extended(ROW(snowkey_k0), 1),
                EXISTS (SELECT FROM "public"."orders" stored WHERE (id) OPERATOR(pg_catalog.=) snowkey_k0)
            INTO snowkey_hash, snowkey_stored
            FROM (SELECT * FROM (SELECT (id) AS snowkey_k0 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL) k;
            -- Another unique index may turn the row away, and then nobody should wait for it.
            IF NOT snowkey_stored AND EXISTS (
                SELECT FROM (SELECT * FROM (SELECT (name) AS snowkey_k0 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL) k,
                "public"."orders" stored WHERE (name) OPERATOR(pg_catalog.=) snowkey_k0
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
                            WHEN sql !~* 'into[[:space:]]+([^[:space:]]+[.])?"?orders"?[[:space:](]' THEN true
                            -- Of both kinds of clause, the first after the table's name decides.
                            ELSE regexp_replace(sql, 'do[[:space:]]+nothing', chr(1), 'gi')
                                ~* ('into[[:space:]]+([^[:space:]]+[.])?"?orders"?[[:space:](]'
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
                PERFORM FROM (SELECT * FROM (SELECT (id) AS snowkey_k0 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL) k,
                    "public"."orders" stored WHERE (id) OPERATOR(pg_catalog.=) snowkey_k0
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
                        "public"."orders" stored WHERE (id) OPERATOR(pg_catalog.=) snowkey_k0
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
                "public"."orders" stored WHERE (id) OPERATOR(pg_catalog.=) snowkey_k0);
            EXIT WHEN NOT snowkey_stored;
        END LOOP;
    END;
    END IF;
    PERFORM set_config('search_path', snowkey_settings[1], true),
        set_config('enable_seqscan', snowkey_settings[2], true),
        set_config('jit', snowkey_settings[3], true);
    RETURN NEW;
END
$$;
CREATE FUNCTION snowkey.sync_3() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
#variable_conflict use_column
DECLARE
    snowkey_updating boolean := TG_OP OPERATOR(pg_catalog.=) 'UPDATE';
    snowkey_new_key boolean; -- true once this write has added its key to the map
BEGIN
    <<snowkey_column>>
    BEGIN
        IF snowkey_updating THEN
            EXIT snowkey_column WHEN NEW."user_id_snowkey_new1" = OLD."user_id_snowkey_new1"
                AND NEW."user_id" IS NOT DISTINCT FROM OLD."user_id";
            -- The column that changed leads, and the other is cleared to be looked up.
            IF NEW."user_id_snowkey_new1" IS NOT DISTINCT FROM OLD."user_id_snowkey_new1" THEN
                NEW."user_id_snowkey_new1" := NULL;
            ELSIF NEW."user_id" IS NOT DISTINCT FROM OLD."user_id" THEN
                NEW."user_id" := NULL;
            END IF;
        END IF;
        -- The value is usually in the map already.
        IF NEW."user_id_snowkey_new1" IS NULL THEN
            EXIT snowkey_column WHEN NEW."user_id" IS NULL;
            SELECT m.id INTO NEW."user_id_snowkey_new1" FROM snowkey.map m WHERE m.uuid = NEW."user_id";
        ELSIF NEW."user_id" IS NULL THEN
            SELECT m.uuid INTO NEW."user_id" FROM snowkey.map m WHERE m.id = NEW."user_id_snowkey_new1";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."user_id", NEW."user_id_snowkey_new1"
            FROM snowkey.pair(NEW."user_id"::text, NEW."user_id_snowkey_new1", false);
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
            SELECT hash_record_extended(ROW(snowkey_k0, snowkey_k1), 3),
                EXISTS (SELECT FROM "public"."tallies" stored WHERE (user_id) OPERATOR(pg_catalog.=) snowkey_k0 AND (day) OPERATOR(pg_catalog.=) snowkey_k1)
            INTO snowkey_hash, snowkey_stored
            FROM (SELECT * FROM (SELECT (user_id) AS snowkey_k0, (day) AS snowkey_k1 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL AND snowkey_k1 IS NOT NULL) k;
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
                IF starts_with(current_setting('snowkey.updates_3', true), snowkey_statement) IS NOT TRUE THEN
                    PERFORM set_config('snowkey.updates_3', concat(snowkey_statement, (
                        SELECT CASE
                            WHEN sql !~* 'do[[:space:]]+update[[:space:]]*(set|--|/[*])' THEN false
                            WHEN sql !~* 'do[[:space:]]+nothing' THEN true
                            WHEN sql !~* 'into[[:space:]]+([^[:space:]]+[.])?"?tallies"?[[:space:](]' THEN true
                            -- Of both kinds of clause, the first after the table's name decides.
                            ELSE regexp_replace(sql, 'do[[:space:]]+nothing', chr(1), 'gi')
                                ~* ('into[[:space:]]+([^[:space:]]+[.])?"?tallies"?[[:space:](]'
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
                EXIT WHEN current_setting('snowkey.updates_3') <> snowkey_statement || 't';
                PERFORM FROM (SELECT * FROM (SELECT (user_id) AS snowkey_k0, (day) AS snowkey_k1 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL AND snowkey_k1 IS NOT NULL) k,
                    "public"."tallies" stored WHERE (user_id) OPERATOR(pg_catalog.=) snowkey_k0 AND (day) OPERATOR(pg_catalog.=) snowkey_k1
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
                        SELECT FROM (SELECT * FROM (SELECT (user_id) AS snowkey_k0, (day) AS snowkey_k1 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL AND snowkey_k1 IS NOT NULL) k,
                        "public"."tallies" stored WHERE (user_id) OPERATOR(pg_catalog.=) snowkey_k0 AND (day) OPERATOR(pg_catalog.=) snowkey_k1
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
                SELECT FROM (SELECT * FROM (SELECT (user_id) AS snowkey_k0, (day) AS snowkey_k1 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL AND snowkey_k1 IS NOT NULL) k,
                "public"."tallies" stored WHERE (user_id) OPERATOR(pg_catalog.=) snowkey_k0 AND (day) OPERATOR(pg_catalog.=) snowkey_k1);
            EXIT WHEN NOT snowkey_stored;
        END LOOP;
    END;
    END IF;
    RETURN NEW;
END
$$;
CREATE FUNCTION snowkey.sync_4() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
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
        IF NEW."subject" IS NOT NULL THEN
            EXIT snowkey_shortcut WHEN NEW."subject_snowkey_new1" IS NOT NULL;
            EXIT snowkey_shortcut WHEN NEW."subject"
                OPERATOR(pg_catalog.=) ANY ('{00000000-0000-0000-0000-000000000000}');
            SELECT m.id INTO NEW."subject_snowkey_new1" FROM snowkey.map m
            WHERE m.uuid OPERATOR(pg_catalog.=) NEW."subject"::pg_catalog.uuid;
            EXIT snowkey_shortcut WHEN NOT FOUND;
        ELSIF NEW."subject_snowkey_new1" IS NOT NULL THEN
            EXIT snowkey_shortcut WHEN NEW."subject_snowkey_new1" OPERATOR(pg_catalog.=) 0;
            SELECT m.uuid
            INTO NEW."subject" FROM snowkey.map m WHERE m.id OPERATOR(pg_catalog.=) NEW."subject_snowkey_new1";
            EXIT snowkey_shortcut WHEN NOT FOUND;
        END IF;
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
            EXIT snowkey_column WHEN NEW."subject_snowkey_new1" = OLD."subject_snowkey_new1"
                AND NEW."subject" IS NOT DISTINCT FROM OLD."subject";
            -- The column that changed leads, and the other is cleared to be looked up.
            IF NEW."subject_snowkey_new1" IS NOT DISTINCT FROM OLD."subject_snowkey_new1" THEN
                NEW."subject_snowkey_new1" := NULL;
            ELSIF NEW."subject" IS NOT DISTINCT FROM OLD."subject" THEN
                NEW."subject" := NULL;
            END IF;
        END IF;
        IF NEW."subject" = '00000000-0000-0000-0000-000000000000' THEN
            NEW."subject_snowkey_new1" := 0;
            EXIT snowkey_column;
        ELSIF NEW."subject_snowkey_new1" = 0 THEN
            NEW."subject" := '00000000-0000-0000-0000-000000000000';
            EXIT snowkey_column;
        END IF;
        -- The value is usually in the map already.
        IF NEW."subject_snowkey_new1" IS NULL THEN
            EXIT snowkey_column WHEN NEW."subject" IS NULL;
            SELECT m.id INTO NEW."subject_snowkey_new1" FROM snowkey.map m WHERE m.uuid = NEW."subject";
        ELSIF NEW."subject" IS NULL THEN
            SELECT m.uuid INTO NEW."subject" FROM snowkey.map m WHERE m.id = NEW."subject_snowkey_new1";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."subject", NEW."subject_snowkey_new1"
            FROM snowkey.pair(NEW."subject"::text, NEW."subject_snowkey_new1", false);
        END IF;
    END;
    PERFORM set_config('search_path', snowkey_settings[1], true),
        set_config('enable_seqscan', snowkey_settings[2], true),
        set_config('jit', snowkey_settings[3], true);
    RETURN NEW;
END
$$;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public.notes (
    subject uuid,
    name text,
    subject_snowkey_new1 bigint
);
CREATE TABLE public.orders (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    user_id uuid NOT NULL,
    name text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    id_snowkey_new1 bigint NOT NULL,
    user_id_snowkey_new2 bigint NOT NULL
);
CREATE TABLE public.tallies (
    user_id uuid NOT NULL,
    day integer NOT NULL,
    n integer DEFAULT 1 NOT NULL,
    user_id_snowkey_new1 bigint NOT NULL
);
CREATE TABLE public.users (
    legacy_uuid uuid DEFAULT gen_random_uuid() NOT NULL,
    name text NOT NULL,
    best_order_snowkey_old3 uuid,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT '2020-01-01 00:00:00+00'::timestamp with time zone NOT NULL,
    id bigint DEFAULT snowkey.next_id() NOT NULL,
    best_order bigint
);
CREATE VIEW public_bigint.notes WITH (security_invoker='true') AS
 SELECT notes.name,
    notes.subject_snowkey_new1 AS subject
   FROM public.notes;
CREATE VIEW public_bigint.orders WITH (security_invoker='true') AS
 SELECT orders.id AS legacy_uuid,
    orders.name,
    orders.created_at,
    orders.id_snowkey_new1 AS id,
    orders.user_id_snowkey_new2 AS user_id
   FROM public.orders;
CREATE VIEW public_bigint.tallies WITH (security_invoker='true') AS
 SELECT tallies.day,
    tallies.n,
    tallies.user_id_snowkey_new1 AS user_id
   FROM public.tallies;
CREATE VIEW public_bigint.users WITH (security_invoker='true') AS
 SELECT users.legacy_uuid,
    users.name,
    users.created_at,
    users.updated_at,
    users.id,
    users.best_order
   FROM public.users;
CREATE VIEW public_uuid.notes WITH (security_invoker='true') AS
 SELECT notes.subject,
    notes.name
   FROM public.notes;
CREATE VIEW public_uuid.orders WITH (security_invoker='true') AS
 SELECT orders.id,
    orders.user_id,
    orders.name,
    orders.created_at
   FROM public.orders;
CREATE VIEW public_uuid.tallies WITH (security_invoker='true') AS
 SELECT tallies.user_id,
    tallies.day,
    tallies.n
   FROM public.tallies;
CREATE VIEW public_uuid.users WITH (security_invoker='true') AS
 SELECT users.legacy_uuid AS id,
    users.name,
    users.best_order_snowkey_old3 AS best_order,
    users.created_at,
    users.updated_at
   FROM public.users;
CREATE UNLOGGED TABLE snowkey.claims (
    hash bigint NOT NULL
);
CREATE TABLE snowkey.map (
    uuid uuid NOT NULL,
    id bigint NOT NULL,
    spelling text COLLATE pg_catalog."C"
);
COMMENT ON TABLE snowkey.map IS 'The ID of each UUID that snowkey migrate has seen.';
CREATE TABLE snowkey.migration (
    only_row boolean DEFAULT true NOT NULL,
    format integer NOT NULL,
    phase text NOT NULL,
    plan jsonb NOT NULL,
    made_schema boolean NOT NULL,
    ever_finalized boolean DEFAULT false NOT NULL,
    CONSTRAINT migration_only_row_check CHECK (only_row)
);
COMMENT ON TABLE snowkey.migration IS 'The state of snowkey migrate. Do not edit.';
CREATE TABLE snowkey.migration_steps (
    name text NOT NULL,
    finished_at timestamp with time zone,
    page bigint DEFAULT 0 NOT NULL
);
CREATE SEQUENCE snowkey.slots
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE SEQUENCE snowkey.slots_version
    START WITH 2
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
INSERT INTO public.notes VALUES
	('e4774cdd-a079-3f86-414e-8b9140bb6db4', 'about u1', 132649058308190208),
	('270c1b08-4f3f-146e-b578-7075158d9c53', 'about u2', 132664157802590208),
	('de59a481-c9d8-ace2-6267-0bda2b39cb1f', 'about u16', 132875550724190208),
	('14cf27f1-5fc5-5295-6999-e1b4dadf859b', 'about u17', 132890650218590208),
	('32ae1a36-bf78-75c6-7ef4-de3a137c2443', 'about u18', 132905749712990208),
	('532a7b8e-0328-a8d0-5a8e-6258b28b9a36', 'about u3', 132679257296990208),
	('7b8d62fd-2f0f-5b2e-3ba5-437e5b983128', 'about u4', 132694356791390208),
	('4d0a87b6-3b72-90cd-6440-4e2d8098dee1', 'about u5', 132709456285790208),
	('0d716c72-20ab-3b52-1fb5-6b6a4c8afa2b', 'about u19', 132920849207390208),
	('e4c3b5ea-b4f5-9220-7716-5406162bd630', 'about u20', 132935948701790208),
	('a6a03a32-1dfc-9ab8-5c18-6fe4b38338a2', 'about u6', 132724555780190208),
	('6bce05df-9831-da77-99a5-edc4f7abfbec', 'about u7', 132739655274590208),
	('07739385-2be2-0e37-026d-6281827662f2', 'about u8', 132754754768990208),
	('5486259f-9c01-e219-9ac7-cddcae3b383d', 'about u9', 132769854263390208),
	('cb8232dd-ad50-acab-196b-20a2c9366463', 'about u10', 132784953757790208),
	('a4cb5cf0-c26c-1301-89bc-9536bd787515', 'about u11', 132800053252190208),
	('e2dba064-904f-7c6d-8d29-84bc722ebc9b', 'about u12', 132815152746590208),
	('e20d515f-d07b-51a1-e9b8-47b2faaf8c14', 'about u13', 132830252240990208),
	('6d90e8ba-946f-c03a-5c43-e1e45b778763', 'about u14', 132845351735390208),
	('80b44257-1916-1816-e401-b4ec804e14a6', 'about u15', 132860451229790208);
INSERT INTO public.orders VALUES
	('f1584b99-5a47-7098-6ad7-5bb8d29e9734', '270c1b08-4f3f-146e-b578-7075158d9c53', 'o1', '2025-02-01 01:00:00+00', 143883082141790208, 132664157802590208),
	('2d387ab9-8437-e5f5-28a8-7b031a086256', '532a7b8e-0328-a8d0-5a8e-6258b28b9a36', 'o2', '2025-02-01 02:00:00+00', 143898181636190208, 132679257296990208),
	('4203f3f6-e698-3e0d-8865-c2ef91fc97a4', '14cf27f1-5fc5-5295-6999-e1b4dadf859b', 'o16', '2025-02-01 16:00:00+00', 144109574557790208, 132890650218590208),
	('c840d1e5-f006-3361-13ea-29e5ea26d37d', '32ae1a36-bf78-75c6-7ef4-de3a137c2443', 'o17', '2025-02-01 17:00:00+00', 144124674052190208, 132905749712990208),
	('f9eccae5-d96c-8a77-76a0-08d1a51b1934', '0d716c72-20ab-3b52-1fb5-6b6a4c8afa2b', 'o18', '2025-02-01 18:00:00+00', 144139773546590208, 132920849207390208),
	('9ba79922-935e-6775-3794-b685188490d3', 'e20d515f-d07b-51a1-e9b8-47b2faaf8c14', 'o32', '2025-02-02 08:00:00+00', 144351166468190208, 132830252240990208),
	('53aa36b6-c81c-d429-a32b-a4d48cb15fc4', '6d90e8ba-946f-c03a-5c43-e1e45b778763', 'o33', '2025-02-02 09:00:00+00', 144366265962590208, 132845351735390208),
	('f847080f-341a-c872-5948-9f4eb78d421c', '80b44257-1916-1816-e401-b4ec804e14a6', 'o34', '2025-02-02 10:00:00+00', 144381365456990208, 132860451229790208),
	('e71d7259-df6a-7bfb-8d9d-47af1e864eba', '5486259f-9c01-e219-9ac7-cddcae3b383d', 'o48', '2025-02-03 00:00:00+00', 144592758378590208, 132769854263390208),
	('ebb0f9a7-0767-c461-857c-e50dbafdf5f3', 'cb8232dd-ad50-acab-196b-20a2c9366463', 'o49', '2025-02-03 01:00:00+00', 144607857872990208, 132784953757790208),
	('75a554ed-5f45-1a25-3bf4-0258965d5f06', 'a4cb5cf0-c26c-1301-89bc-9536bd787515', 'o50', '2025-02-03 02:00:00+00', 144622957367390208, 132800053252190208),
	('417c4fa3-b413-5a6c-64e0-5f8d35f71648', '7b8d62fd-2f0f-5b2e-3ba5-437e5b983128', 'o3', '2025-02-01 03:00:00+00', 143913281130590208, 132694356791390208),
	('500dbb50-1d35-77b1-d6d1-87f6e454de37', '4d0a87b6-3b72-90cd-6440-4e2d8098dee1', 'o4', '2025-02-01 04:00:00+00', 143928380624990208, 132709456285790208),
	('46fa5a23-4958-dba5-5bd0-b3726d0b405e', 'a6a03a32-1dfc-9ab8-5c18-6fe4b38338a2', 'o5', '2025-02-01 05:00:00+00', 143943480119390208, 132724555780190208),
	('e34eb88b-e411-b0f9-a173-ea6a0f53959a', 'e4c3b5ea-b4f5-9220-7716-5406162bd630', 'o19', '2025-02-01 19:00:00+00', 144154873040990208, 132935948701790208),
	('4e77032f-d680-4bba-0fea-c5cb0daa4e68', 'e4774cdd-a079-3f86-414e-8b9140bb6db4', 'o20', '2025-02-01 20:00:00+00', 144169972535390208, 132649058308190208),
	('21fc81af-340b-9551-550a-316a4e63e160', '270c1b08-4f3f-146e-b578-7075158d9c53', 'o21', '2025-02-01 21:00:00+00', 144185072029790208, 132664157802590208),
	('8482eb6a-8903-bacb-f6e0-5786c406f588', 'de59a481-c9d8-ace2-6267-0bda2b39cb1f', 'o35', '2025-02-02 11:00:00+00', 144396464951390208, 132875550724190208),
	('a6385701-6156-d264-54c4-866cb2f7f356', '14cf27f1-5fc5-5295-6999-e1b4dadf859b', 'o36', '2025-02-02 12:00:00+00', 144411564445790208, 132890650218590208),
	('d048558b-abd7-6b55-382e-f057e50c18fe', '32ae1a36-bf78-75c6-7ef4-de3a137c2443', 'o37', '2025-02-02 13:00:00+00', 144426663940190208, 132905749712990208),
	('84b7bb1c-3c8b-db40-3ee0-d501cd4f0691', 'e2dba064-904f-7c6d-8d29-84bc722ebc9b', 'o51', '2025-02-03 03:00:00+00', 144638056861790208, 132815152746590208),
	('4887a6ff-9532-6370-5699-d8a214ca25e7', 'e20d515f-d07b-51a1-e9b8-47b2faaf8c14', 'o52', '2025-02-03 04:00:00+00', 144653156356190208, 132830252240990208),
	('8d04bd8a-e340-4606-f1cd-f77044bb7690', '6d90e8ba-946f-c03a-5c43-e1e45b778763', 'o53', '2025-02-03 05:00:00+00', 144668255850590208, 132845351735390208),
	('39d987fd-8304-752b-bbec-0bd1afd4b7f3', '6bce05df-9831-da77-99a5-edc4f7abfbec', 'o6', '2025-02-01 06:00:00+00', 143958579613790208, 132739655274590208),
	('5e749466-2ea0-4ad8-e731-cc25c6140eb6', '07739385-2be2-0e37-026d-6281827662f2', 'o7', '2025-02-01 07:00:00+00', 143973679108190208, 132754754768990208),
	('6a465704-5b01-3f0d-50a8-0b71b61a5bfe', '5486259f-9c01-e219-9ac7-cddcae3b383d', 'o8', '2025-02-01 08:00:00+00', 143988778602590208, 132769854263390208),
	('91a0f20d-6a71-793d-1a55-4907cdb4a9ce', '532a7b8e-0328-a8d0-5a8e-6258b28b9a36', 'o22', '2025-02-01 22:00:00+00', 144200171524190208, 132679257296990208),
	('3728bc7f-0eb5-28cd-759b-1608f6dd8a6c', '7b8d62fd-2f0f-5b2e-3ba5-437e5b983128', 'o23', '2025-02-01 23:00:00+00', 144215271018590208, 132694356791390208),
	('8015a26a-760a-986b-33f2-3894b34d2fe7', '4d0a87b6-3b72-90cd-6440-4e2d8098dee1', 'o24', '2025-02-02 00:00:00+00', 144230370512990208, 132709456285790208),
	('b2e3e430-de61-fa42-c3fa-6a21459ace6d', '0d716c72-20ab-3b52-1fb5-6b6a4c8afa2b', 'o38', '2025-02-02 14:00:00+00', 144441763434590208, 132920849207390208),
	('eceef6e2-2468-e228-39fb-1ece5250fe5a', 'e4c3b5ea-b4f5-9220-7716-5406162bd630', 'o39', '2025-02-02 15:00:00+00', 144456862928990208, 132935948701790208),
	('ba4c3cf1-c1ae-4ced-e4af-5cef0ac9e5cf', 'e4774cdd-a079-3f86-414e-8b9140bb6db4', 'o40', '2025-02-02 16:00:00+00', 144471962423390208, 132649058308190208),
	('79d7ffa8-9ff2-5942-adcc-718f6cc5919c', '80b44257-1916-1816-e401-b4ec804e14a6', 'o54', '2025-02-03 06:00:00+00', 144683355344990208, 132860451229790208),
	('a3a58f1b-5030-a19d-6a75-496171240542', 'de59a481-c9d8-ace2-6267-0bda2b39cb1f', 'o55', '2025-02-03 07:00:00+00', 144698454839390208, 132875550724190208),
	('6abc3441-fa56-04f2-2abc-49ac22b3b39e', '14cf27f1-5fc5-5295-6999-e1b4dadf859b', 'o56', '2025-02-03 08:00:00+00', 144713554333790208, 132890650218590208),
	('ab0fd361-fde5-c362-5fe7-6007f204cc04', 'cb8232dd-ad50-acab-196b-20a2c9366463', 'o9', '2025-02-01 09:00:00+00', 144003878096990208, 132784953757790208),
	('d9880148-6a65-c815-bf38-0c9f877c3937', 'a4cb5cf0-c26c-1301-89bc-9536bd787515', 'o10', '2025-02-01 10:00:00+00', 144018977591390208, 132800053252190208),
	('301bc20d-cd03-c32b-a24e-a12835c29a49', 'a6a03a32-1dfc-9ab8-5c18-6fe4b38338a2', 'o25', '2025-02-02 01:00:00+00', 144245470007390208, 132724555780190208),
	('240a98d9-207a-346b-1ef5-f68a29f44cd5', '6bce05df-9831-da77-99a5-edc4f7abfbec', 'o26', '2025-02-02 02:00:00+00', 144260569501790208, 132739655274590208),
	('c1b03f24-1a2d-5a28-84c2-b1bfe326626d', '270c1b08-4f3f-146e-b578-7075158d9c53', 'o41', '2025-02-02 17:00:00+00', 144487061917790208, 132664157802590208),
	('ad11498f-d3f0-4bb9-df91-f5761cad6955', '532a7b8e-0328-a8d0-5a8e-6258b28b9a36', 'o42', '2025-02-02 18:00:00+00', 144502161412190208, 132679257296990208),
	('bf680fe5-b0ec-8c5a-1a81-abac18f7b007', '32ae1a36-bf78-75c6-7ef4-de3a137c2443', 'o57', '2025-02-03 09:00:00+00', 144728653828190208, 132905749712990208),
	('3dcbb155-4975-936d-16a0-eeaae2a1143f', '0d716c72-20ab-3b52-1fb5-6b6a4c8afa2b', 'o58', '2025-02-03 10:00:00+00', 144743753322590208, 132920849207390208),
	('fd8004ec-2f65-cb08-9a6c-384133d405d2', 'e2dba064-904f-7c6d-8d29-84bc722ebc9b', 'o11', '2025-02-01 11:00:00+00', 144034077085790208, 132815152746590208),
	('5143dfd7-7b3a-79d1-9659-67e70ef045c7', 'e20d515f-d07b-51a1-e9b8-47b2faaf8c14', 'o12', '2025-02-01 12:00:00+00', 144049176580190208, 132830252240990208),
	('1a9c3df8-2bac-db64-77ae-6d0dcbf3f556', '07739385-2be2-0e37-026d-6281827662f2', 'o27', '2025-02-02 03:00:00+00', 144275668996190208, 132754754768990208),
	('0d519f6a-a9f7-9b0c-d56d-0f4eebab7196', '5486259f-9c01-e219-9ac7-cddcae3b383d', 'o28', '2025-02-02 04:00:00+00', 144290768490590208, 132769854263390208),
	('c9a87620-cd78-d8ee-025c-a467f34be2b1', '7b8d62fd-2f0f-5b2e-3ba5-437e5b983128', 'o43', '2025-02-02 19:00:00+00', 144517260906590208, 132694356791390208),
	('caaabd5c-2234-51cd-38a7-eb94d4704dfb', '4d0a87b6-3b72-90cd-6440-4e2d8098dee1', 'o44', '2025-02-02 20:00:00+00', 144532360400990208, 132709456285790208),
	('91b7fe0e-06ec-9ce6-f5e9-dd498b30e334', 'e4c3b5ea-b4f5-9220-7716-5406162bd630', 'o59', '2025-02-03 11:00:00+00', 144758852816990208, 132935948701790208),
	('a96f1154-2a12-461e-e3bf-55a45afaffb0', 'e4774cdd-a079-3f86-414e-8b9140bb6db4', 'o60', '2025-02-03 12:00:00+00', 144773952311390208, 132649058308190208),
	('6377db57-3729-f375-be3f-27ede6054a44', '6d90e8ba-946f-c03a-5c43-e1e45b778763', 'o13', '2025-02-01 13:00:00+00', 144064276074590208, 132845351735390208),
	('21633afe-1718-b142-ec3a-dd4114e36801', 'cb8232dd-ad50-acab-196b-20a2c9366463', 'o29', '2025-02-02 05:00:00+00', 144305867984990208, 132784953757790208),
	('c3dd5033-dc85-dc2f-6346-425c9a80e5db', 'a6a03a32-1dfc-9ab8-5c18-6fe4b38338a2', 'o45', '2025-02-02 21:00:00+00', 144547459895390208, 132724555780190208),
	('5337eaaa-be97-ff33-6a80-ef939f6201a7', '80b44257-1916-1816-e401-b4ec804e14a6', 'o14', '2025-02-01 14:00:00+00', 144079375568990208, 132860451229790208),
	('b3797f56-c29e-6cbe-7b42-bd57296461f8', 'a4cb5cf0-c26c-1301-89bc-9536bd787515', 'o30', '2025-02-02 06:00:00+00', 144320967479390208, 132800053252190208),
	('110e6a01-3a66-0aad-466d-09f89bffe0d6', '6bce05df-9831-da77-99a5-edc4f7abfbec', 'o46', '2025-02-02 22:00:00+00', 144562559389790208, 132739655274590208),
	('81b347cf-b7c8-9fe6-da58-7aa6b3474d9e', 'de59a481-c9d8-ace2-6267-0bda2b39cb1f', 'o15', '2025-02-01 15:00:00+00', 144094475063390208, 132875550724190208),
	('efabeda3-98ca-a3b7-6724-6882abc95a12', 'e2dba064-904f-7c6d-8d29-84bc722ebc9b', 'o31', '2025-02-02 07:00:00+00', 144336066973790208, 132815152746590208),
	('4ae41a3f-3b7b-a34a-ba2e-a9755327f00f', '07739385-2be2-0e37-026d-6281827662f2', 'o47', '2025-02-02 23:00:00+00', 144577658884190208, 132754754768990208);
INSERT INTO public.tallies VALUES
	('e4774cdd-a079-3f86-414e-8b9140bb6db4', 0, 1, 132649058308190208),
	('270c1b08-4f3f-146e-b578-7075158d9c53', 0, 1, 132664157802590208),
	('de59a481-c9d8-ace2-6267-0bda2b39cb1f', 0, 1, 132875550724190208),
	('14cf27f1-5fc5-5295-6999-e1b4dadf859b', 0, 1, 132890650218590208),
	('32ae1a36-bf78-75c6-7ef4-de3a137c2443', 0, 1, 132905749712990208),
	('532a7b8e-0328-a8d0-5a8e-6258b28b9a36', 0, 1, 132679257296990208),
	('7b8d62fd-2f0f-5b2e-3ba5-437e5b983128', 0, 1, 132694356791390208),
	('4d0a87b6-3b72-90cd-6440-4e2d8098dee1', 0, 1, 132709456285790208),
	('0d716c72-20ab-3b52-1fb5-6b6a4c8afa2b', 0, 1, 132920849207390208),
	('e4c3b5ea-b4f5-9220-7716-5406162bd630', 0, 1, 132935948701790208),
	('a6a03a32-1dfc-9ab8-5c18-6fe4b38338a2', 0, 1, 132724555780190208),
	('6bce05df-9831-da77-99a5-edc4f7abfbec', 0, 1, 132739655274590208),
	('07739385-2be2-0e37-026d-6281827662f2', 0, 1, 132754754768990208),
	('5486259f-9c01-e219-9ac7-cddcae3b383d', 0, 1, 132769854263390208),
	('cb8232dd-ad50-acab-196b-20a2c9366463', 0, 1, 132784953757790208),
	('a4cb5cf0-c26c-1301-89bc-9536bd787515', 0, 1, 132800053252190208),
	('e2dba064-904f-7c6d-8d29-84bc722ebc9b', 0, 1, 132815152746590208),
	('e20d515f-d07b-51a1-e9b8-47b2faaf8c14', 0, 1, 132830252240990208),
	('6d90e8ba-946f-c03a-5c43-e1e45b778763', 0, 1, 132845351735390208),
	('80b44257-1916-1816-e401-b4ec804e14a6', 0, 1, 132860451229790208);
INSERT INTO public.users VALUES
	('e4774cdd-a079-3f86-414e-8b9140bb6db4', 'u1', NULL, '2025-01-01 01:00:00+00', '2020-01-01 00:00:00+00', 132649058308190208, NULL),
	('270c1b08-4f3f-146e-b578-7075158d9c53', 'u2', NULL, '2025-01-01 02:00:00+00', '2020-01-01 00:00:00+00', 132664157802590208, NULL),
	('de59a481-c9d8-ace2-6267-0bda2b39cb1f', 'u16', NULL, '2025-01-01 16:00:00+00', '2020-01-01 00:00:00+00', 132875550724190208, NULL),
	('14cf27f1-5fc5-5295-6999-e1b4dadf859b', 'u17', NULL, '2025-01-01 17:00:00+00', '2020-01-01 00:00:00+00', 132890650218590208, NULL),
	('32ae1a36-bf78-75c6-7ef4-de3a137c2443', 'u18', NULL, '2025-01-01 18:00:00+00', '2020-01-01 00:00:00+00', 132905749712990208, NULL),
	('532a7b8e-0328-a8d0-5a8e-6258b28b9a36', 'u3', NULL, '2025-01-01 03:00:00+00', '2020-01-01 00:00:00+00', 132679257296990208, NULL),
	('7b8d62fd-2f0f-5b2e-3ba5-437e5b983128', 'u4', NULL, '2025-01-01 04:00:00+00', '2020-01-01 00:00:00+00', 132694356791390208, NULL),
	('4d0a87b6-3b72-90cd-6440-4e2d8098dee1', 'u5', NULL, '2025-01-01 05:00:00+00', '2020-01-01 00:00:00+00', 132709456285790208, NULL),
	('0d716c72-20ab-3b52-1fb5-6b6a4c8afa2b', 'u19', NULL, '2025-01-01 19:00:00+00', '2020-01-01 00:00:00+00', 132920849207390208, NULL),
	('e4c3b5ea-b4f5-9220-7716-5406162bd630', 'u20', NULL, '2025-01-01 20:00:00+00', '2020-01-01 00:00:00+00', 132935948701790208, NULL),
	('a6a03a32-1dfc-9ab8-5c18-6fe4b38338a2', 'u6', NULL, '2025-01-01 06:00:00+00', '2020-01-01 00:00:00+00', 132724555780190208, NULL),
	('6bce05df-9831-da77-99a5-edc4f7abfbec', 'u7', NULL, '2025-01-01 07:00:00+00', '2020-01-01 00:00:00+00', 132739655274590208, NULL),
	('07739385-2be2-0e37-026d-6281827662f2', 'u8', NULL, '2025-01-01 08:00:00+00', '2020-01-01 00:00:00+00', 132754754768990208, NULL),
	('5486259f-9c01-e219-9ac7-cddcae3b383d', 'u9', NULL, '2025-01-01 09:00:00+00', '2020-01-01 00:00:00+00', 132769854263390208, NULL),
	('cb8232dd-ad50-acab-196b-20a2c9366463', 'u10', NULL, '2025-01-01 10:00:00+00', '2020-01-01 00:00:00+00', 132784953757790208, NULL),
	('a4cb5cf0-c26c-1301-89bc-9536bd787515', 'u11', NULL, '2025-01-01 11:00:00+00', '2020-01-01 00:00:00+00', 132800053252190208, NULL),
	('e2dba064-904f-7c6d-8d29-84bc722ebc9b', 'u12', NULL, '2025-01-01 12:00:00+00', '2020-01-01 00:00:00+00', 132815152746590208, NULL),
	('e20d515f-d07b-51a1-e9b8-47b2faaf8c14', 'u13', NULL, '2025-01-01 13:00:00+00', '2020-01-01 00:00:00+00', 132830252240990208, NULL),
	('6d90e8ba-946f-c03a-5c43-e1e45b778763', 'u14', NULL, '2025-01-01 14:00:00+00', '2020-01-01 00:00:00+00', 132845351735390208, NULL),
	('80b44257-1916-1816-e401-b4ec804e14a6', 'u15', NULL, '2025-01-01 15:00:00+00', '2020-01-01 00:00:00+00', 132860451229790208, NULL);
INSERT INTO snowkey.map VALUES
	('e4774cdd-a079-3f86-414e-8b9140bb6db4', 132649058308190208, NULL),
	('270c1b08-4f3f-146e-b578-7075158d9c53', 132664157802590208, NULL),
	('532a7b8e-0328-a8d0-5a8e-6258b28b9a36', 132679257296990208, NULL),
	('7b8d62fd-2f0f-5b2e-3ba5-437e5b983128', 132694356791390208, NULL),
	('4d0a87b6-3b72-90cd-6440-4e2d8098dee1', 132709456285790208, NULL),
	('a6a03a32-1dfc-9ab8-5c18-6fe4b38338a2', 132724555780190208, NULL),
	('6bce05df-9831-da77-99a5-edc4f7abfbec', 132739655274590208, NULL),
	('07739385-2be2-0e37-026d-6281827662f2', 132754754768990208, NULL),
	('5486259f-9c01-e219-9ac7-cddcae3b383d', 132769854263390208, NULL),
	('cb8232dd-ad50-acab-196b-20a2c9366463', 132784953757790208, NULL),
	('a4cb5cf0-c26c-1301-89bc-9536bd787515', 132800053252190208, NULL),
	('e2dba064-904f-7c6d-8d29-84bc722ebc9b', 132815152746590208, NULL),
	('e20d515f-d07b-51a1-e9b8-47b2faaf8c14', 132830252240990208, NULL),
	('6d90e8ba-946f-c03a-5c43-e1e45b778763', 132845351735390208, NULL),
	('80b44257-1916-1816-e401-b4ec804e14a6', 132860451229790208, NULL),
	('de59a481-c9d8-ace2-6267-0bda2b39cb1f', 132875550724190208, NULL),
	('14cf27f1-5fc5-5295-6999-e1b4dadf859b', 132890650218590208, NULL),
	('32ae1a36-bf78-75c6-7ef4-de3a137c2443', 132905749712990208, NULL),
	('0d716c72-20ab-3b52-1fb5-6b6a4c8afa2b', 132920849207390208, NULL),
	('e4c3b5ea-b4f5-9220-7716-5406162bd630', 132935948701790208, NULL),
	('f1584b99-5a47-7098-6ad7-5bb8d29e9734', 143883082141790208, NULL),
	('2d387ab9-8437-e5f5-28a8-7b031a086256', 143898181636190208, NULL),
	('417c4fa3-b413-5a6c-64e0-5f8d35f71648', 143913281130590208, NULL),
	('500dbb50-1d35-77b1-d6d1-87f6e454de37', 143928380624990208, NULL),
	('46fa5a23-4958-dba5-5bd0-b3726d0b405e', 143943480119390208, NULL),
	('39d987fd-8304-752b-bbec-0bd1afd4b7f3', 143958579613790208, NULL),
	('5e749466-2ea0-4ad8-e731-cc25c6140eb6', 143973679108190208, NULL),
	('6a465704-5b01-3f0d-50a8-0b71b61a5bfe', 143988778602590208, NULL),
	('ab0fd361-fde5-c362-5fe7-6007f204cc04', 144003878096990208, NULL),
	('d9880148-6a65-c815-bf38-0c9f877c3937', 144018977591390208, NULL),
	('fd8004ec-2f65-cb08-9a6c-384133d405d2', 144034077085790208, NULL),
	('5143dfd7-7b3a-79d1-9659-67e70ef045c7', 144049176580190208, NULL),
	('6377db57-3729-f375-be3f-27ede6054a44', 144064276074590208, NULL),
	('5337eaaa-be97-ff33-6a80-ef939f6201a7', 144079375568990208, NULL),
	('81b347cf-b7c8-9fe6-da58-7aa6b3474d9e', 144094475063390208, NULL),
	('4203f3f6-e698-3e0d-8865-c2ef91fc97a4', 144109574557790208, NULL),
	('c840d1e5-f006-3361-13ea-29e5ea26d37d', 144124674052190208, NULL),
	('f9eccae5-d96c-8a77-76a0-08d1a51b1934', 144139773546590208, NULL),
	('e34eb88b-e411-b0f9-a173-ea6a0f53959a', 144154873040990208, NULL),
	('4e77032f-d680-4bba-0fea-c5cb0daa4e68', 144169972535390208, NULL),
	('21fc81af-340b-9551-550a-316a4e63e160', 144185072029790208, NULL),
	('91a0f20d-6a71-793d-1a55-4907cdb4a9ce', 144200171524190208, NULL),
	('3728bc7f-0eb5-28cd-759b-1608f6dd8a6c', 144215271018590208, NULL),
	('8015a26a-760a-986b-33f2-3894b34d2fe7', 144230370512990208, NULL),
	('301bc20d-cd03-c32b-a24e-a12835c29a49', 144245470007390208, NULL),
	('240a98d9-207a-346b-1ef5-f68a29f44cd5', 144260569501790208, NULL),
	('1a9c3df8-2bac-db64-77ae-6d0dcbf3f556', 144275668996190208, NULL),
	('0d519f6a-a9f7-9b0c-d56d-0f4eebab7196', 144290768490590208, NULL),
	('21633afe-1718-b142-ec3a-dd4114e36801', 144305867984990208, NULL),
	('b3797f56-c29e-6cbe-7b42-bd57296461f8', 144320967479390208, NULL),
	('efabeda3-98ca-a3b7-6724-6882abc95a12', 144336066973790208, NULL),
	('9ba79922-935e-6775-3794-b685188490d3', 144351166468190208, NULL),
	('53aa36b6-c81c-d429-a32b-a4d48cb15fc4', 144366265962590208, NULL),
	('f847080f-341a-c872-5948-9f4eb78d421c', 144381365456990208, NULL),
	('8482eb6a-8903-bacb-f6e0-5786c406f588', 144396464951390208, NULL),
	('a6385701-6156-d264-54c4-866cb2f7f356', 144411564445790208, NULL),
	('d048558b-abd7-6b55-382e-f057e50c18fe', 144426663940190208, NULL),
	('b2e3e430-de61-fa42-c3fa-6a21459ace6d', 144441763434590208, NULL),
	('eceef6e2-2468-e228-39fb-1ece5250fe5a', 144456862928990208, NULL),
	('ba4c3cf1-c1ae-4ced-e4af-5cef0ac9e5cf', 144471962423390208, NULL),
	('c1b03f24-1a2d-5a28-84c2-b1bfe326626d', 144487061917790208, NULL),
	('ad11498f-d3f0-4bb9-df91-f5761cad6955', 144502161412190208, NULL),
	('c9a87620-cd78-d8ee-025c-a467f34be2b1', 144517260906590208, NULL),
	('caaabd5c-2234-51cd-38a7-eb94d4704dfb', 144532360400990208, NULL),
	('c3dd5033-dc85-dc2f-6346-425c9a80e5db', 144547459895390208, NULL),
	('110e6a01-3a66-0aad-466d-09f89bffe0d6', 144562559389790208, NULL),
	('4ae41a3f-3b7b-a34a-ba2e-a9755327f00f', 144577658884190208, NULL),
	('e71d7259-df6a-7bfb-8d9d-47af1e864eba', 144592758378590208, NULL),
	('ebb0f9a7-0767-c461-857c-e50dbafdf5f3', 144607857872990208, NULL),
	('75a554ed-5f45-1a25-3bf4-0258965d5f06', 144622957367390208, NULL),
	('84b7bb1c-3c8b-db40-3ee0-d501cd4f0691', 144638056861790208, NULL),
	('4887a6ff-9532-6370-5699-d8a214ca25e7', 144653156356190208, NULL),
	('8d04bd8a-e340-4606-f1cd-f77044bb7690', 144668255850590208, NULL),
	('79d7ffa8-9ff2-5942-adcc-718f6cc5919c', 144683355344990208, NULL),
	('a3a58f1b-5030-a19d-6a75-496171240542', 144698454839390208, NULL),
	('6abc3441-fa56-04f2-2abc-49ac22b3b39e', 144713554333790208, NULL),
	('bf680fe5-b0ec-8c5a-1a81-abac18f7b007', 144728653828190208, NULL),
	('3dcbb155-4975-936d-16a0-eeaae2a1143f', 144743753322590208, NULL),
	('91b7fe0e-06ec-9ce6-f5e9-dd498b30e334', 144758852816990208, NULL),
	('a96f1154-2a12-461e-e3bf-55a45afaffb0', 144773952311390208, NULL);
INSERT INTO snowkey.migration VALUES
	(true, 2, 'cutting_over', '{"bits": {"seq": {"shift": 0, "width": 12}, "node": {"shift": 12, "width": 10}, "time": {"shift": 22, "width": 41}, "layout": "epoch=2024-01-01,tick=1ms,time=41,node=10,seq=12", "tick_nanos": 1000000, "epoch_micros": 1704067200000000}, "views": null, "stamps": {"view public_uuid.notes": "1ea206687126eb5f", "view public_uuid.users": "bbd79936fc2a1b4d", "view public_uuid.orders": "5a1199ed7bfc7511", "view public_bigint.users": "ee0a5d542e51f59d", "view public_uuid.tallies": "8756740a80f52cbd", "view public_bigint.orders": "8dfbbb622ae6b320", "table column public.users.id": "bf10d06bf03231f9", "table column public.orders.id": "bf10d06bf03231f9", "trigger touch on public.users": "bf9de25b8f5e8896", "index public.orders_user_id_idx": "20b845891ce4719e", "default value for public.users.id": "f3b72bb359a50b64", "table column public.notes.subject": "555f401881681e41", "default value for public.orders.id": "f3b72bb359a50b64", "table column public.orders.user_id": "604f1767a8a33d5d", "trigger \"!snowkey\" on public.notes": "c49494b30f40488a", "trigger \"!snowkey\" on public.users": "cf76486c26e7e559", "trigger \"~snowkey\" on public.users": "5606bd8fd1b4b34f", "table column public.tallies.user_id": "604f1767a8a33d5d", "trigger \"!snowkey\" on public.orders": "856b8e7c126f6b33", "table column public.users.best_order": "555f401881681e41", "trigger \"!snowkey\" on public.tallies": "73b6267a92a35bb9", "index public.users_pkey_snowkey_spare4": "9fa0d15687b1fe20", "index public.orders_pkey_snowkey_spare1": "974a71fd0f4b09ae", "index public.tallies_pkey_snowkey_spare3": "65f3644a37b7ffe4", "table constraint users_pkey on public.users": "4c6419b3704337bb", "table constraint orders_pkey on public.orders": "4c6419b3704337bb", "table constraint tallies_pkey on public.tallies": "a1466ee98ddbf3ba", "table constraint orders_user_id_fkey on public.orders": "30c80edfbb4fcbb8", "table constraint users_best_order_fkey on public.users": "fcbc88edca261d66", "table constraint tallies_user_id_fkey on public.tallies": "1a9c5441624ff632"}, "tables": [{"rel": "users", "rows": 20, "owner": "dump_owner", "checks": null, "grants": [{"role": "dump_owner", "grantable": false, "privilege": "INSERT"}, {"role": "dump_owner", "grantable": false, "privilege": "SELECT"}, {"role": "dump_owner", "grantable": false, "privilege": "UPDATE"}, {"role": "dump_owner", "grantable": false, "privilege": "DELETE"}, {"role": "dump_owner", "grantable": false, "privilege": "TRUNCATE"}, {"role": "dump_owner", "grantable": false, "privilege": "REFERENCES"}, {"role": "dump_owner", "grantable": false, "privilege": "TRIGGER"}], "schema": "public", "serial": 1, "columns": [{"num": 1, "name": "id", "owns": true, "type": "uuid", "blank": false, "loose": false, "grants": null, "legacy": true, "comment": "", "not_null": true, "settings": [], "has_default": true, "not_null_name": ""}, {"num": 3, "name": "best_order", "owns": false, "type": "uuid", "blank": false, "loose": false, "grants": null, "legacy": false, "comment": "", "not_null": false, "settings": [], "has_default": false, "not_null_name": ""}], "indexes": [{"on": {"rel": "users", "schema": "public"}, "def": " btree (id)", "keys": ["id"], "name": "users_pkey", "uses": ["id"], "claim": true, "equals": ["OPERATOR(pg_catalog.=)"], "serial": 4, "unique": true, "columns": ["id"], "comment": "", "new_def": " btree (id)", "primary": true, "deferral": "", "twin_def": " btree (id_snowkey_new1)", "clustered": false, "predicate": "", "constraint": true, "tablespace": "", "nulls_equal": false, "replica_identity": false, "constraint_comment": ""}], "triggers": [{"on": {"rel": "users", "schema": "public"}, "def": "CREATE TRIGGER touch BEFORE UPDATE ON public.users FOR EACH ROW EXECUTE FUNCTION public.touch()", "name": "touch", "uses": null, "comment": "", "enabled": "O", "new_def": "CREATE TRIGGER touch BEFORE UPDATE ON public.users FOR EACH ROW EXECUTE FUNCTION public.touch()", "update_of": []}], "legacy_key": "users_legacy_uuid_key", "all_columns": ["id", "name", "best_order", "created_at", "updated_at"], "time_column": "created_at", "owner_rights": false, "other_uniques": [{"on": {"rel": "users", "schema": "public"}, "def": " btree (name)", "keys": ["name"], "name": "users_name_key", "uses": null, "claim": true, "equals": ["OPERATOR(pg_catalog.=)"], "serial": 0, "unique": true, "columns": ["name"], "comment": "", "new_def": "", "primary": false, "deferral": "", "twin_def": "", "clustered": false, "predicate": "", "constraint": true, "tablespace": "", "nulls_equal": false, "replica_identity": false, "constraint_comment": ""}], "time_is_number": false, "before_triggers": true}, {"rel": "orders", "rows": 60, "owner": "dump_owner", "checks": null, "grants": [{"role": "dump_owner", "grantable": false, "privilege": "INSERT"}, {"role": "dump_owner", "grantable": false, "privilege": "SELECT"}, {"role": "dump_owner", "grantable": false, "privilege": "UPDATE"}, {"role": "dump_owner", "grantable": false, "privilege": "DELETE"}, {"role": "dump_owner", "grantable": false, "privilege": "TRUNCATE"}, {"role": "dump_owner", "grantable": false, "privilege": "REFERENCES"}, {"role": "dump_owner", "grantable": false, "privilege": "TRIGGER"}], "schema": "public", "serial": 2, "columns": [{"num": 1, "name": "id", "owns": true, "type": "uuid", "blank": false, "loose": false, "grants": null, "legacy": true, "comment": "", "not_null": true, "settings": [], "has_default": true, "not_null_name": ""}, {"num": 2, "name": "user_id", "owns": false, "type": "uuid", "blank": false, "loose": false, "grants": null, "legacy": false, "comment": "", "not_null": true, "settings": [], "has_default": false, "not_null_name": ""}], "indexes": [{"on": {"rel": "orders", "schema": "public"}, "def": " btree (id)", "keys": ["id"], "name": "orders_pkey", "uses": ["id"], "claim": true, "equals": ["OPERATOR(pg_catalog.=)"], "serial": 1, "unique": true, "columns": ["id"], "comment": "", "new_def": " btree (id)", "primary": true, "deferral": "", "twin_def": " btree (id_snowkey_new1)", "clustered": false, "predicate": "", "constraint": true, "tablespace": "", "nulls_equal": false, "replica_identity": false, "constraint_comment": ""}, {"on": {"rel": "orders", "schema": "public"}, "def": " btree (user_id)", "keys": ["user_id"], "name": "orders_user_id_idx", "uses": ["user_id"], "claim": false, "equals": ["OPERATOR(pg_catalog.=)"], "serial": 2, "unique": false, "columns": ["user_id"], "comment": "", "new_def": " btree (user_id)", "primary": false, "deferral": "", "twin_def": " btree (user_id_snowkey_new2)", "clustered": false, "predicate": "", "constraint": false, "tablespace": "", "nulls_equal": false, "replica_identity": false, "constraint_comment": ""}], "triggers": null, "legacy_key": "orders_legacy_uuid_key", "all_columns": ["id", "user_id", "name", "created_at"], "time_column": "created_at", "owner_rights": false, "other_uniques": [{"on": {"rel": "orders", "schema": "public"}, "def": " btree (name)", "keys": ["name"], "name": "orders_name_key", "uses": null, "claim": true, "equals": ["OPERATOR(pg_catalog.=)"], "serial": 0, "unique": true, "columns": ["name"], "comment": "", "new_def": "", "primary": false, "deferral": "", "twin_def": "", "clustered": false, "predicate": "", "constraint": true, "tablespace": "", "nulls_equal": false, "replica_identity": false, "constraint_comment": ""}], "time_is_number": false, "before_triggers": false}, {"rel": "tallies", "rows": 20, "owner": "dump_owner", "checks": null, "grants": [{"role": "dump_owner", "grantable": false, "privilege": "INSERT"}, {"role": "dump_owner", "grantable": false, "privilege": "SELECT"}, {"role": "dump_owner", "grantable": false, "privilege": "UPDATE"}, {"role": "dump_owner", "grantable": false, "privilege": "DELETE"}, {"role": "dump_owner", "grantable": false, "privilege": "TRUNCATE"}, {"role": "dump_owner", "grantable": false, "privilege": "REFERENCES"}, {"role": "dump_owner", "grantable": false, "privilege": "TRIGGER"}], "schema": "public", "serial": 3, "columns": [{"num": 1, "name": "user_id", "owns": false, "type": "uuid", "blank": false, "loose": false, "grants": null, "legacy": false, "comment": "", "not_null": true, "settings": [], "has_default": false, "not_null_name": ""}], "indexes": [{"on": {"rel": "tallies", "schema": "public"}, "def": " btree (user_id, day)", "keys": ["user_id", "day"], "name": "tallies_pkey", "uses": ["user_id"], "claim": true, "equals": ["OPERATOR(pg_catalog.=)", "OPERATOR(pg_catalog.=)"], "serial": 3, "unique": true, "columns": ["user_id", "day"], "comment": "", "new_def": " btree (user_id, day)", "primary": true, "deferral": "", "twin_def": " btree (user_id_snowkey_new1, day)", "clustered": false, "predicate": "", "constraint": true, "tablespace": "", "nulls_equal": false, "replica_identity": false, "constraint_comment": ""}], "triggers": null, "legacy_key": "", "all_columns": ["user_id", "day", "n"], "time_column": "", "owner_rights": false, "other_uniques": null, "time_is_number": false, "before_triggers": false}, {"rel": "notes", "rows": 20, "owner": "dump_owner", "checks": null, "grants": [{"role": "dump_owner", "grantable": false, "privilege": "INSERT"}, {"role": "dump_owner", "grantable": false, "privilege": "SELECT"}, {"role": "dump_owner", "grantable": false, "privilege": "UPDATE"}, {"role": "dump_owner", "grantable": false, "privilege": "DELETE"}, {"role": "dump_owner", "grantable": false, "privilege": "TRUNCATE"}, {"role": "dump_owner", "grantable": false, "privilege": "REFERENCES"}, {"role": "dump_owner", "grantable": false, "privilege": "TRIGGER"}], "schema": "public", "serial": 4, "columns": [{"num": 1, "name": "subject", "owns": false, "type": "uuid", "blank": true, "loose": true, "grants": null, "legacy": false, "comment": "", "not_null": false, "settings": [], "has_default": false, "not_null_name": ""}], "indexes": null, "triggers": null, "legacy_key": "", "all_columns": ["subject", "name"], "time_column": "", "owner_rights": false, "other_uniques": null, "time_is_number": false, "before_triggers": false}], "choices": {}, "settled": ["public.users.name", "public.orders.name", "public.notes.name"], "policies": null, "statistics": null, "fingerprint": {"column public.users.id": "64c02aedc0a16741", "column public.orders.id": "64c02aedc0a16741", "column public.notes.subject": "76f3d68b0ea64896", "column public.orders.user_id": "404f13d3185acb8e", "column public.tallies.user_id": "404f13d3185acb8e", "trigger touch on public.users": "c894f9a47230b2de", "column public.users.best_order": "76f3d68b0ea64896", "index users_pkey on public.users": "a654b9ec7b65945c", "index orders_pkey on public.orders": "a654b9ec7b65945c", "index tallies_pkey on public.tallies": "525a773224741d6f", "index orders_user_id_idx on public.orders": "bb0aadfcd19b4b58", "foreign key orders_user_id_fkey on public.orders": "bc0d412be5b4d0fe", "foreign key users_best_order_fkey on public.users": "a3518c5a8ee94ac2", "foreign key tallies_user_id_fkey on public.tallies": "efb8086a40016b87", "the list of BEFORE triggers and rules on public.notes": "4f53cda18c2baa0c", "the list of BEFORE triggers and rules on public.users": "7d3b1230bbde720d", "the list of BEFORE triggers and rules on public.orders": "4f53cda18c2baa0c", "the list of BEFORE triggers and rules on public.tallies": "4f53cda18c2baa0c"}, "own_schemas": ["public_bigint", "public_uuid"], "foreign_keys": [{"on": {"rel": "orders", "schema": "public"}, "def": "FOREIGN KEY (user_id) REFERENCES public.users(id) ON UPDATE CASCADE ON DELETE CASCADE DEFERRABLE", "name": "orders_user_id_fkey", "uses": null, "valid": true, "parent": {"rel": "users", "schema": "public"}, "columns": ["user_id"], "comment": "", "new_def": "", "parent_columns": ["id"]}, {"on": {"rel": "tallies", "schema": "public"}, "def": "FOREIGN KEY (user_id) REFERENCES public.users(id) ON UPDATE CASCADE ON DELETE CASCADE", "name": "tallies_user_id_fkey", "uses": null, "valid": true, "parent": {"rel": "users", "schema": "public"}, "columns": ["user_id"], "comment": "", "new_def": "", "parent_columns": ["id"]}, {"on": {"rel": "users", "schema": "public"}, "def": "FOREIGN KEY (best_order) REFERENCES public.orders(id) ON DELETE SET NULL", "name": "users_best_order_fkey", "uses": null, "valid": true, "parent": {"rel": "orders", "schema": "public"}, "columns": ["best_order"], "comment": "", "new_def": "", "parent_columns": ["id"]}], "schema_users": {"public": [{"role": "pg_database_owner", "grantable": false, "privilege": "USAGE"}, {"role": "PUBLIC", "grantable": false, "privilege": "USAGE"}], "information_schema": [{"role": "postgres", "grantable": false, "privilege": "USAGE"}, {"role": "PUBLIC", "grantable": false, "privilege": "USAGE"}]}}', true, false);
INSERT INTO snowkey.migration_steps VALUES
	('seed', '2026-12-29 05:24:53.709317+00', 0),
	('functions', '2026-12-29 05:24:53.710121+00', 0),
	('sync 1', '2026-12-29 05:24:53.716762+00', 0),
	('sync 2', '2026-12-29 05:24:53.723332+00', 0),
	('sync 3', '2026-12-29 05:24:53.728954+00', 0),
	('sync 4', '2026-12-29 05:24:53.734237+00', 0),
	('catch up', '2026-12-29 05:24:53.741316+00', 0),
	('fill 1', '2026-12-29 05:24:53.750081+00', 0),
	('fill 2', '2026-12-29 05:24:53.758408+00', 0),
	('fill 3', '2026-12-29 05:24:53.764735+00', 0),
	('fill 4', '2026-12-29 05:24:53.774926+00', 0),
	('validate 1', '2026-12-29 05:24:53.775966+00', 0),
	('index "public"."users_pkey_snowkey_new4"', '2026-12-29 05:24:53.784279+00', 0),
	('index "public"."users_pkey_snowkey_spare4"', '2026-12-29 05:24:53.789356+00', 0),
	('tighten 1', '2026-12-29 05:24:53.790415+00', 0),
	('analyze 1', '2026-12-29 05:24:53.796841+00', 0),
	('validate 2', '2026-12-29 05:24:53.799078+00', 0),
	('index "public"."orders_pkey_snowkey_new1"', '2026-12-29 05:24:53.80491+00', 0),
	('index "public"."orders_user_id_idx_snowkey_new2"', '2026-12-29 05:24:53.81151+00', 0),
	('index "public"."orders_pkey_snowkey_spare1"', '2026-12-29 05:24:53.816039+00', 0),
	('tighten 2', '2026-12-29 05:24:53.816781+00', 0),
	('analyze 2', '2026-12-29 05:24:53.823686+00', 0),
	('validate 3', '2026-12-29 05:24:53.825613+00', 0),
	('index "public"."tallies_pkey_snowkey_new3"', '2026-12-29 05:24:53.830197+00', 0),
	('index "public"."tallies_pkey_snowkey_spare3"', '2026-12-29 05:24:53.833982+00', 0),
	('tighten 3', '2026-12-29 05:24:53.834711+00', 0),
	('analyze 3', '2026-12-29 05:24:53.839826+00', 0),
	('validate 4', '2026-12-29 05:24:53.841462+00', 0),
	('tighten 4', '2026-12-29 05:24:53.84197+00', 0),
	('analyze 4', '2026-12-29 05:24:53.845118+00', 0),
	('verify', '2026-12-29 05:24:53.854651+00', 0),
	('publish', '2026-12-29 05:24:53.855249+00', 0),
	('swap foreign key orders_user_id_fkey on public.orders', '2026-12-29 05:24:54.273945+00', 0),
	('swap foreign key tallies_user_id_fkey on public.tallies', '2026-12-29 05:24:54.285351+00', 0),
	('swap foreign key users_best_order_fkey on public.users', '2026-12-29 05:24:54.293839+00', 0),
	('swap table public.users', '2026-12-29 05:24:54.302854+00', 0);
SELECT pg_catalog.setval('snowkey.slots', 1, false);
SELECT pg_catalog.setval('snowkey.slots_version', 2, true);
ALTER TABLE ONLY public.orders
    ADD CONSTRAINT orders_name_key UNIQUE (name);
ALTER TABLE ONLY public.orders
    ADD CONSTRAINT orders_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.tallies
    ADD CONSTRAINT tallies_pkey PRIMARY KEY (user_id, day);
ALTER TABLE ONLY public.users
    ADD CONSTRAINT users_name_key UNIQUE (name);
ALTER TABLE ONLY public.users
    ADD CONSTRAINT users_pkey PRIMARY KEY (id);
ALTER TABLE ONLY snowkey.claims
    ADD CONSTRAINT claims_pkey PRIMARY KEY (hash);
ALTER TABLE ONLY snowkey.map
    ADD CONSTRAINT map_id_key UNIQUE (id);
ALTER TABLE ONLY snowkey.map
    ADD CONSTRAINT map_pkey PRIMARY KEY (uuid) INCLUDE (id);
ALTER TABLE ONLY snowkey.migration
    ADD CONSTRAINT migration_pkey PRIMARY KEY (only_row);
ALTER TABLE ONLY snowkey.migration_steps
    ADD CONSTRAINT migration_steps_pkey PRIMARY KEY (name);
CREATE UNIQUE INDEX orders_pkey_snowkey_new1 ON public.orders USING btree (id_snowkey_new1);
CREATE UNIQUE INDEX orders_pkey_snowkey_spare1 ON public.orders USING btree (id);
CREATE INDEX orders_user_id_idx ON public.orders USING btree (user_id);
CREATE INDEX orders_user_id_idx_snowkey_new2 ON public.orders USING btree (user_id_snowkey_new2);
CREATE UNIQUE INDEX tallies_pkey_snowkey_new3 ON public.tallies USING btree (user_id_snowkey_new1, day);
CREATE UNIQUE INDEX tallies_pkey_snowkey_spare3 ON public.tallies USING btree (user_id, day);
CREATE UNIQUE INDEX users_pkey_snowkey_spare4 ON public.users USING btree (legacy_uuid);
CREATE TRIGGER "!snowkey" BEFORE INSERT OR UPDATE OF subject, subject_snowkey_new1 ON public.notes FOR EACH ROW EXECUTE FUNCTION snowkey.sync_4();
ALTER TABLE public.notes ENABLE ALWAYS TRIGGER "!snowkey";
CREATE TRIGGER "!snowkey" BEFORE INSERT OR UPDATE OF id, id_snowkey_new1, user_id, user_id_snowkey_new2 ON public.orders FOR EACH ROW EXECUTE FUNCTION snowkey.sync_2();
ALTER TABLE public.orders ENABLE ALWAYS TRIGGER "!snowkey";
CREATE TRIGGER "!snowkey" BEFORE INSERT OR UPDATE OF user_id, user_id_snowkey_new1 ON public.tallies FOR EACH ROW EXECUTE FUNCTION snowkey.sync_3();
ALTER TABLE public.tallies ENABLE ALWAYS TRIGGER "!snowkey";
CREATE TRIGGER "!snowkey" BEFORE INSERT OR UPDATE OF legacy_uuid, id, best_order_snowkey_old3, best_order ON public.users FOR EACH ROW EXECUTE FUNCTION snowkey.sync_1();
ALTER TABLE public.users ENABLE ALWAYS TRIGGER "!snowkey";
CREATE TRIGGER touch BEFORE UPDATE ON public.users FOR EACH ROW WHEN (((current_setting('snowkey.backfill'::text, true) IS DISTINCT FROM 'on'::text) OR (NOT pg_has_role('dump_owner'::name, 'USAGE'::text)))) EXECUTE FUNCTION public.touch();
CREATE TRIGGER "~snowkey" BEFORE INSERT OR UPDATE ON public.users FOR EACH ROW WHEN (((current_setting('snowkey.backfill'::text, true) IS DISTINCT FROM 'on'::text) OR (NOT pg_has_role('dump_owner'::name, 'USAGE'::text)))) EXECUTE FUNCTION snowkey.resync_1();
ALTER TABLE public.users ENABLE ALWAYS TRIGGER "~snowkey";
ALTER TABLE ONLY public.orders
    ADD CONSTRAINT orders_user_id_fkey FOREIGN KEY (user_id_snowkey_new2) REFERENCES public.users(id) ON UPDATE CASCADE ON DELETE CASCADE DEFERRABLE NOT VALID;
ALTER TABLE ONLY public.tallies
    ADD CONSTRAINT tallies_user_id_fkey FOREIGN KEY (user_id_snowkey_new1) REFERENCES public.users(id) ON UPDATE CASCADE ON DELETE CASCADE NOT VALID;
ALTER TABLE ONLY public.users
    ADD CONSTRAINT users_best_order_fkey FOREIGN KEY (best_order) REFERENCES public.orders(id_snowkey_new1) ON DELETE SET NULL NOT VALID;
GRANT USAGE ON SCHEMA public_bigint TO pg_database_owner;
GRANT USAGE ON SCHEMA public_bigint TO PUBLIC;
GRANT USAGE ON SCHEMA public_uuid TO pg_database_owner;
GRANT USAGE ON SCHEMA public_uuid TO PUBLIC;
GRANT USAGE ON SCHEMA snowkey TO PUBLIC;
REVOKE ALL ON FUNCTION snowkey.claim(key bigint) FROM PUBLIC;
REVOKE ALL ON FUNCTION snowkey.pair(INOUT old_key text, INOUT new_key bigint, defaulted boolean) FROM PUBLIC;
REVOKE ALL ON FUNCTION snowkey.resync_1() FROM PUBLIC;
REVOKE ALL ON FUNCTION snowkey.sync_1() FROM PUBLIC;
REVOKE ALL ON FUNCTION snowkey.sync_2() FROM PUBLIC;
REVOKE ALL ON FUNCTION snowkey.sync_3() FROM PUBLIC;
REVOKE ALL ON FUNCTION snowkey.sync_4() FROM PUBLIC;
