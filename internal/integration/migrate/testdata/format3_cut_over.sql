-- events.sql after its cutover, as format 3 stored it. Made by pg_dump; never to be remade.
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
CREATE DOMAIN public.uuid_key AS uuid;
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
CREATE FUNCTION snowkey.ids_of(uuids text[], blanks boolean) RETURNS bigint[]
    LANGUAGE plpgsql STRICT
    AS $$
-- Gives the ID of each UUID, and adds the pairs that the map lacks. With "blanks", a blank becomes 0.
DECLARE
    element text;
    element_id bigint;
    ids bigint[] := '{}';
BEGIN
    FOREACH element IN ARRAY uuids LOOP
        IF element IS NULL THEN
            element_id := NULL;
        ELSIF blanks AND element IN ('', '00000000-0000-0000-0000-000000000000') THEN
            element_id := 0;
        ELSE
            SELECT id INTO element_id FROM snowkey.map WHERE uuid = element::uuid;
            IF NOT FOUND THEN
                SELECT new_key INTO element_id FROM snowkey.pair(element, NULL, false);
            END IF;
        END IF;
        ids := array_append(ids, element_id);
    END LOOP;
    RETURN snowkey.shaped_like(uuids, ids::text[])::bigint[];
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
CREATE FUNCTION snowkey.shaped_like(original text[], elements text[]) RETURNS text[]
    LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE
    AS $$
-- Gives a list of UUIDs or IDs the dimensions and bounds of an array with as many elements.
DECLARE
    lengths int[];
    bounds int[];
    pattern text;
BEGIN
    IF array_dims(original) IS NOT DISTINCT FROM array_dims(elements) THEN
        RETURN elements;
    END IF;
    FOR dimension IN 1..array_ndims(original) LOOP
        lengths[dimension] := array_length(original, dimension);
        bounds[dimension] := array_lower(original, dimension);
    END LOOP;
    -- No function reshapes an array, so this fills in its text, such as [0:1]={%s,%s}.
    pattern := array_fill('%s'::text, lengths, bounds)::text;
    RETURN format(pattern, VARIADIC ARRAY(SELECT coalesce('"' || e || '"', 'NULL') FROM unnest(elements) e))::text[];
END
$$;
CREATE FUNCTION snowkey.sync_1() RETURNS trigger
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
            FROM snowkey.pair(NEW."legacy_uuid"::text, NEW."id", false);
        END IF;
    END;
    <<snowkey_column>>
    BEGIN
        IF snowkey_updating THEN
            EXIT snowkey_column WHEN NEW."friends" = OLD."friends"
                AND NEW."friends_snowkey_old3" IS NOT DISTINCT FROM OLD."friends_snowkey_old3";
            -- The column that changed leads, and the other is cleared to be looked up.
            IF NEW."friends" IS NOT DISTINCT FROM OLD."friends" THEN
                NEW."friends" := NULL;
            ELSIF NEW."friends_snowkey_old3" IS NOT DISTINCT FROM OLD."friends_snowkey_old3" THEN
                NEW."friends_snowkey_old3" := NULL;
            END IF;
        -- Both columns default to an empty array, so one that holds anything else was written.
        ELSIF NEW."friends" = '{}' THEN
            NEW."friends" := NULL;
        ELSIF cardinality(NEW."friends_snowkey_old3") = 0 THEN
            NEW."friends_snowkey_old3" := NULL;
        END IF;
        IF NEW."friends" IS NULL THEN
            NEW."friends" := snowkey.ids_of(NEW."friends_snowkey_old3"::text[], true);
        ELSIF NEW."friends_snowkey_old3" IS NULL THEN
            NEW."friends_snowkey_old3" := snowkey.uuids_of(NEW."friends", '00000000-0000-0000-0000-000000000000')::uuid[];
        ELSIF NEW."friends" <> snowkey.ids_of(NEW."friends_snowkey_old3"::text[], true) THEN
            RAISE unique_violation USING
                MESSAGE = format('snowkey: a write pairs the UUIDs %s with the IDs %s, which are not theirs',
                    NEW."friends_snowkey_old3", NEW."friends"),
                HINT = 'Write one of the two columns, and leave the other out.';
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
            SELECT hash_record_extended(ROW(snowkey_k0::text), 2),
                EXISTS (SELECT FROM "public"."users" stored WHERE (id) OPERATOR(pg_catalog.=) snowkey_k0)
            INTO snowkey_hash, snowkey_stored
            FROM (SELECT * FROM (SELECT (id) AS snowkey_k0 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL) k;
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
                EXIT WHEN current_setting('snowkey.updates_2') <> snowkey_statement || 't';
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
CREATE FUNCTION snowkey.sync_2() RETURNS trigger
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
            EXIT snowkey_column WHEN NEW."user_id" = OLD."user_id"
                AND NEW."user_id_snowkey_old2" IS NOT DISTINCT FROM OLD."user_id_snowkey_old2";
            -- The column that changed leads, and the other is cleared to be looked up.
            IF NEW."user_id" IS NOT DISTINCT FROM OLD."user_id" THEN
                NEW."user_id" := NULL;
            ELSIF NEW."user_id_snowkey_old2" IS NOT DISTINCT FROM OLD."user_id_snowkey_old2" THEN
                NEW."user_id_snowkey_old2" := NULL;
            END IF;
        END IF;
        -- The value is usually in the map already.
        IF NEW."user_id" IS NULL THEN
            EXIT snowkey_column WHEN NEW."user_id_snowkey_old2" IS NULL;
            SELECT m.id INTO NEW."user_id" FROM snowkey.map m WHERE m.uuid = NEW."user_id_snowkey_old2";
        ELSIF NEW."user_id_snowkey_old2" IS NULL THEN
            SELECT m.uuid INTO NEW."user_id_snowkey_old2" FROM snowkey.map m WHERE m.id = NEW."user_id";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."user_id_snowkey_old2", NEW."user_id"
            FROM snowkey.pair(NEW."user_id_snowkey_old2"::text, NEW."user_id", false);
        END IF;
    END;
    RETURN NEW;
END
$$;
CREATE FUNCTION snowkey.uuids_of(ids bigint[], blank text) RETURNS text[]
    LANGUAGE plpgsql
    AS $$
-- Gives the UUID of each ID, and adds the pairs that the map lacks. If "blank" is given, 0 becomes that.
DECLARE
    element bigint;
    element_uuid text;
    uuids text[] := '{}';
BEGIN
    IF ids IS NULL THEN
        RETURN NULL;
    END IF;
    FOREACH element IN ARRAY ids LOOP
        IF element IS NULL THEN
            element_uuid := NULL;
        ELSIF element = 0 AND blank IS NOT NULL THEN
            element_uuid := blank;
        ELSE
            SELECT coalesce(spelling, uuid::text) INTO element_uuid FROM snowkey.map WHERE id = element;
            IF NOT FOUND THEN
                SELECT old_key INTO element_uuid FROM snowkey.pair(NULL, element, false);
            END IF;
        END IF;
        uuids := array_append(uuids, element_uuid);
    END LOOP;
    RETURN snowkey.shaped_like(ids::text[], uuids);
END
$$;
SET default_tablespace = '';
CREATE TABLE public.events (
    month integer,
    user_id_snowkey_old2 public.uuid_key,
    user_id bigint
)
PARTITION BY LIST (month);
SET default_table_access_method = heap;
CREATE TABLE public.events_1 (
    month integer,
    user_id_snowkey_old2 public.uuid_key,
    user_id bigint
);
CREATE TABLE public.events_rest (
    month integer,
    user_id_snowkey_old2 public.uuid_key,
    user_id bigint
);
CREATE TABLE public.users (
    legacy_uuid public.uuid_key NOT NULL,
    name text DEFAULT 'nobody'::text,
    friends_snowkey_old3 uuid[] DEFAULT '{}'::uuid[] NOT NULL,
    id bigint NOT NULL,
    friends bigint[] DEFAULT '{}'::bigint[] NOT NULL
);
CREATE VIEW public_bigint.events WITH (security_invoker='true') AS
 SELECT events.month,
    events.user_id
   FROM public.events;
CREATE VIEW public_bigint.users WITH (security_invoker='true') AS
 SELECT users.legacy_uuid,
    users.name,
    users.id,
    users.friends
   FROM public.users;
CREATE VIEW public_uuid.events WITH (security_invoker='true') AS
 SELECT events.month,
    events.user_id_snowkey_old2 AS user_id
   FROM public.events;
CREATE VIEW public_uuid.users WITH (security_invoker='true') AS
 SELECT users.legacy_uuid AS id,
    users.name,
    users.friends_snowkey_old3 AS friends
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
ALTER TABLE ONLY public.events ATTACH PARTITION public.events_1 FOR VALUES IN (1);
ALTER TABLE ONLY public.events ATTACH PARTITION public.events_rest DEFAULT;
ALTER TABLE ONLY public_bigint.users ALTER COLUMN name SET DEFAULT 'nobody'::text;
ALTER TABLE ONLY public_bigint.users ALTER COLUMN friends SET DEFAULT '{}'::bigint[];
ALTER TABLE ONLY public_uuid.users ALTER COLUMN name SET DEFAULT 'nobody'::text;
ALTER TABLE ONLY public_uuid.users ALTER COLUMN friends SET DEFAULT '{}'::uuid[];
INSERT INTO public.events_1 VALUES
	(1, 'e4774cdd-a079-3f86-414e-8b9140bb6db4', 4190212),
	(1, '532a7b8e-0328-a8d0-5a8e-6258b28b9a36', 4190210),
	(1, '4d0a87b6-3b72-90cd-6440-4e2d8098dee1', 4190209);
INSERT INTO public.events_rest VALUES
	(0, '270c1b08-4f3f-146e-b578-7075158d9c53', 4190208),
	(0, '7b8d62fd-2f0f-5b2e-3ba5-437e5b983128', 4190211);
INSERT INTO public.users VALUES
	('e4774cdd-a079-3f86-414e-8b9140bb6db4', 'u1', '{e4774cdd-a079-3f86-414e-8b9140bb6db4,NULL}', 4190212, '{4190212,NULL}'),
	('270c1b08-4f3f-146e-b578-7075158d9c53', 'u2', '{e4774cdd-a079-3f86-414e-8b9140bb6db4,NULL}', 4190208, '{4190212,NULL}'),
	('532a7b8e-0328-a8d0-5a8e-6258b28b9a36', 'u3', '{e4774cdd-a079-3f86-414e-8b9140bb6db4,NULL}', 4190210, '{4190212,NULL}'),
	('7b8d62fd-2f0f-5b2e-3ba5-437e5b983128', 'u4', '{e4774cdd-a079-3f86-414e-8b9140bb6db4,NULL}', 4190211, '{4190212,NULL}'),
	('4d0a87b6-3b72-90cd-6440-4e2d8098dee1', 'u5', '{e4774cdd-a079-3f86-414e-8b9140bb6db4,NULL}', 4190209, '{4190212,NULL}');
INSERT INTO snowkey.map VALUES
	('270c1b08-4f3f-146e-b578-7075158d9c53', 4190208, NULL),
	('4d0a87b6-3b72-90cd-6440-4e2d8098dee1', 4190209, NULL),
	('532a7b8e-0328-a8d0-5a8e-6258b28b9a36', 4190210, NULL),
	('7b8d62fd-2f0f-5b2e-3ba5-437e5b983128', 4190211, NULL),
	('e4774cdd-a079-3f86-414e-8b9140bb6db4', 4190212, NULL);
INSERT INTO snowkey.migration VALUES
	(true, 3, 'cut_over', '{"bits": {"seq": {"shift": 0, "width": 12}, "node": {"shift": 12, "width": 10}, "time": {"shift": 22, "width": 41}, "layout": "epoch=2024-01-01,tick=1ms,time=41,node=10,seq=12", "tick_nanos": 1000000, "epoch_micros": 1704067200000000}, "views": null, "tables": [{"rel": "users", "rows": 5, "owner": "dump_owner", "checks": null, "grants": [{"role": "dump_owner", "grantable": false, "privilege": "INSERT"}, {"role": "dump_owner", "grantable": false, "privilege": "SELECT"}, {"role": "dump_owner", "grantable": false, "privilege": "UPDATE"}, {"role": "dump_owner", "grantable": false, "privilege": "DELETE"}, {"role": "dump_owner", "grantable": false, "privilege": "TRUNCATE"}, {"role": "dump_owner", "grantable": false, "privilege": "REFERENCES"}, {"role": "dump_owner", "grantable": false, "privilege": "TRIGGER"}], "schema": "public", "serial": 1, "columns": [{"num": 1, "name": "id", "owns": true, "type": "public.uuid_key", "blank": false, "loose": false, "grants": null, "legacy": true, "comment": "", "not_null": true, "settings": [], "has_default": false, "not_null_name": ""}, {"num": 3, "name": "friends", "owns": false, "type": "uuid[]", "blank": true, "loose": true, "grants": null, "legacy": false, "comment": "", "not_null": true, "settings": [], "has_default": true, "not_null_name": ""}], "indexes": [{"on": {"rel": "users", "schema": "public"}, "def": " btree (id)", "keys": ["id"], "name": "users_pkey", "uses": ["id"], "claim": true, "equals": ["OPERATOR(pg_catalog.=)"], "serial": 2, "unique": true, "columns": ["id"], "comment": "", "new_def": " btree (id)", "primary": true, "deferral": "", "twin_def": " btree (id_snowkey_new1)", "clustered": false, "predicate": "", "constraint": true, "tablespace": "", "nulls_equal": false, "replica_identity": false, "constraint_comment": ""}], "triggers": null, "legacy_key": "users_legacy_uuid_key", "all_columns": ["id", "name", "friends"], "time_column": "", "owner_rights": false, "other_uniques": null, "time_is_number": false, "before_triggers": false}, {"rel": "events", "rows": 5, "owner": "dump_owner", "checks": null, "grants": [{"role": "dump_owner", "grantable": false, "privilege": "INSERT"}, {"role": "dump_owner", "grantable": false, "privilege": "SELECT"}, {"role": "dump_owner", "grantable": false, "privilege": "UPDATE"}, {"role": "dump_owner", "grantable": false, "privilege": "DELETE"}, {"role": "dump_owner", "grantable": false, "privilege": "TRUNCATE"}, {"role": "dump_owner", "grantable": false, "privilege": "REFERENCES"}, {"role": "dump_owner", "grantable": false, "privilege": "TRIGGER"}], "schema": "public", "serial": 2, "columns": [{"num": 2, "name": "user_id", "owns": false, "type": "public.uuid_key", "blank": false, "loose": false, "grants": null, "legacy": false, "comment": "", "not_null": false, "settings": [], "has_default": false, "not_null_name": ""}], "indexes": [{"on": {"rel": "events", "schema": "public"}, "def": " btree (user_id)", "keys": ["user_id"], "name": "events_user_id_idx", "uses": ["user_id"], "claim": false, "equals": ["OPERATOR(pg_catalog.=)"], "serial": 1, "unique": false, "columns": ["user_id"], "comment": "", "new_def": " btree (user_id)", "primary": false, "deferral": "", "twin_def": " btree (user_id_snowkey_new2)", "clustered": false, "predicate": "", "constraint": false, "tablespace": "", "nulls_equal": false, "replica_identity": false, "constraint_comment": ""}], "triggers": null, "legacy_key": "", "all_columns": ["month", "user_id"], "time_column": "", "owner_rights": false, "other_uniques": null, "time_is_number": false, "before_triggers": false}], "choices": {}, "domains": {"public.uuid_key": "uuid"}, "settled": ["public.users.name"], "policies": null, "partitions": {"2": [{"rel": "events_1", "schema": "public"}, {"rel": "events_rest", "schema": "public"}]}, "statistics": null, "fingerprint": {"column public.users.id": "789117071b75974e", "column public.users.friends": "18e1dc349aad6ff9", "column public.events.user_id": "c3df4cf2e269e1f7", "index users_pkey on public.users": "a654b9ec7b65945c", "foreign key events_user_id_fkey on public.events": "86a5a5cccf9d7fed", "the list of BEFORE triggers and rules on public.users": "4f53cda18c2baa0c", "the list of BEFORE triggers and rules on public.events": "4f53cda18c2baa0c"}, "own_schemas": ["public_bigint", "public_uuid"], "foreign_keys": [{"on": {"rel": "events", "schema": "public"}, "def": "FOREIGN KEY (user_id) REFERENCES public.users(id)", "name": "events_user_id_fkey", "uses": null, "valid": true, "parent": {"rel": "users", "schema": "public"}, "columns": ["user_id"], "comment": "", "new_def": "", "parent_columns": ["id"]}], "schema_users": {"public": [{"role": "pg_database_owner", "grantable": false, "privilege": "USAGE"}, {"role": "PUBLIC", "grantable": false, "privilege": "USAGE"}], "information_schema": [{"role": "postgres", "grantable": false, "privilege": "USAGE"}, {"role": "PUBLIC", "grantable": false, "privilege": "USAGE"}]}, "view_defaults": {"1": {"name": "''nobody''::text", "friends": "''{}''::uuid[]"}}}', true, false);
INSERT INTO snowkey.migration_steps VALUES
	('seed', '2026-12-29 06:56:22.374617+00', 0),
	('functions', '2026-12-29 06:56:22.375941+00', 0),
	('sync 1', '2026-12-29 06:56:22.401108+00', 0),
	('sync 2', '2026-12-29 06:56:22.470585+00', 0),
	('catch up', '2026-12-29 06:56:22.512047+00', 0),
	('fill 1', '2026-12-29 06:56:22.550539+00', 0),
	('fill 2', '2026-12-29 06:56:22.67534+00', 0),
	('validate 1', '2026-12-29 06:56:22.682556+00', 0),
	('index "public"."users_pkey_snowkey_new2"', '2026-12-29 06:56:22.69047+00', 0),
	('index "public"."users_pkey_snowkey_spare2"', '2026-12-29 06:56:22.70305+00', 0),
	('tighten 1', '2026-12-29 06:56:22.710649+00', 0),
	('analyze 1', '2026-12-29 06:56:22.728042+00', 0),
	('tighten 2', '2026-12-29 06:56:22.769073+00', 0),
	('analyze 2', '2026-12-29 06:56:22.792653+00', 0),
	('verify', '2026-12-29 06:56:22.813564+00', 0),
	('publish', '2026-12-29 06:56:22.814052+00', 0),
	('swap foreign key events_user_id_fkey on public.events', '2026-12-29 06:56:23.282031+00', 0),
	('swap table public.users', '2026-12-29 06:56:23.282031+00', 0),
	('swap table public.events', '2026-12-29 06:56:23.282031+00', 0),
	('swap supplied SQL', '2026-12-29 06:56:23.282031+00', 0),
	('record', '2026-12-29 06:56:23.550924+00', 0),
	('keys 2', '2026-12-29 06:56:23.551365+00', 0);
SELECT pg_catalog.setval('snowkey.slots', 1, false);
SELECT pg_catalog.setval('snowkey.slots_version', 2, true);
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
CREATE INDEX events_user_id_idx_snowkey_new1 ON ONLY public.events USING btree (user_id);
CREATE INDEX events_1_snowkey_new2104897549 ON public.events_1 USING btree (user_id);
CREATE INDEX events_user_id_idx ON ONLY public.events USING btree (user_id_snowkey_old2);
CREATE INDEX events_1_user_id_idx ON public.events_1 USING btree (user_id_snowkey_old2);
CREATE INDEX events_rest_snowkey_new587703568 ON public.events_rest USING btree (user_id);
CREATE INDEX events_rest_user_id_idx ON public.events_rest USING btree (user_id_snowkey_old2);
CREATE UNIQUE INDEX users_pkey_snowkey_spare2 ON public.users USING btree (legacy_uuid);
ALTER INDEX public.events_user_id_idx_snowkey_new1 ATTACH PARTITION public.events_1_snowkey_new2104897549;
ALTER INDEX public.events_user_id_idx ATTACH PARTITION public.events_1_user_id_idx;
ALTER INDEX public.events_user_id_idx_snowkey_new1 ATTACH PARTITION public.events_rest_snowkey_new587703568;
ALTER INDEX public.events_user_id_idx ATTACH PARTITION public.events_rest_user_id_idx;
CREATE TRIGGER "!snowkey" BEFORE INSERT OR UPDATE OF user_id_snowkey_old2, user_id ON public.events FOR EACH ROW WHEN (((current_setting('snowkey.backfill'::text, true) IS DISTINCT FROM 'on'::text) OR (NOT pg_has_role('dump_owner'::name, 'USAGE'::text)))) EXECUTE FUNCTION snowkey.sync_2();
ALTER TABLE public.events ENABLE ALWAYS TRIGGER "!snowkey";
CREATE TRIGGER "!snowkey" BEFORE INSERT OR UPDATE OF legacy_uuid, id, friends_snowkey_old3, friends ON public.users FOR EACH ROW EXECUTE FUNCTION snowkey.sync_1();
ALTER TABLE public.users ENABLE ALWAYS TRIGGER "!snowkey";
ALTER TABLE public.events
    ADD CONSTRAINT events_user_id_fkey FOREIGN KEY (user_id) REFERENCES public.users(id);
GRANT USAGE ON SCHEMA public_bigint TO pg_database_owner;
GRANT USAGE ON SCHEMA public_bigint TO PUBLIC;
GRANT USAGE ON SCHEMA public_uuid TO pg_database_owner;
GRANT USAGE ON SCHEMA public_uuid TO PUBLIC;
GRANT USAGE ON SCHEMA snowkey TO PUBLIC;
REVOKE ALL ON FUNCTION snowkey.claim(key bigint) FROM PUBLIC;
REVOKE ALL ON FUNCTION snowkey.ids_of(uuids text[], blanks boolean) FROM PUBLIC;
REVOKE ALL ON FUNCTION snowkey.pair(INOUT old_key text, INOUT new_key bigint, defaulted boolean) FROM PUBLIC;
REVOKE ALL ON FUNCTION snowkey.sync_1() FROM PUBLIC;
REVOKE ALL ON FUNCTION snowkey.sync_2() FROM PUBLIC;
REVOKE ALL ON FUNCTION snowkey.uuids_of(ids bigint[], blank text) FROM PUBLIC;
