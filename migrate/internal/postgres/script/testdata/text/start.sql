-- ==== give the old rows IDs
-- A seed step, stored as: seed
SET LOCAL enable_nestloop = off;
CREATE TABLE snowkey.map AS
WITH wanted AS (
    SELECT uuid, spelling, t, ((((greatest(CASE WHEN t IS NOT NULL THEN least(t, date_part('epoch', now()) * 1e6) END, 1409529600000000))::bigint OPERATOR(pg_catalog.-) (1409529600000000)) OPERATOR(pg_catalog./) 10000) OPERATOR(pg_catalog.<<) 8) AS slot FROM (
        SELECT uuid, spelling, t FROM (
            SELECT nullif("id", '')::uuid, CASE WHEN ("id"::pg_catalog.text COLLATE pg_catalog."C" OPERATOR(pg_catalog.<>) "id"::pg_catalog.uuid::pg_catalog.text) THEN "id"::pg_catalog.text COLLATE pg_catalog."C" END, coalesce("created_at"::float8 * CASE WHEN "created_at" < 1e11 THEN 1e6::float8 WHEN "created_at" < 1e14 THEN 1e3 WHEN "created_at" < 1e17 THEN 1 ELSE 1e-3 END, CASE WHEN "id"::text COLLATE "C" ~ '^[[:xdigit:]]{8}-[[:xdigit:]]{4}-7...-[89abAB]' THEN ('x' || substr("id"::text, 1, 8) || substr("id"::text, 10, 4))::bit(48)::bigint * 1e3::float8 END), true FROM "public"."tags" WHERE "id" IS NOT NULL
        ) keys (uuid, spelling, t)
        UNION ALL SELECT uuid, NULL, min(t) FROM (
            SELECT nullif("parent", '')::uuid, CASE WHEN ("parent"::pg_catalog.text COLLATE pg_catalog."C" OPERATOR(pg_catalog.<>) "parent"::pg_catalog.uuid::pg_catalog.text) THEN "parent"::pg_catalog.text COLLATE pg_catalog."C" END, "created_at"::float8 * CASE WHEN "created_at" < 1e11 THEN 1e6::float8 WHEN "created_at" < 1e14 THEN 1e3 WHEN "created_at" < 1e17 THEN 1 ELSE 1e-3 END, false FROM "public"."tags" WHERE NOT "parent" IN ('', '00000000-0000-0000-0000-000000000000')
        ) loose (uuid, spelling, t) WHERE NOT EXISTS (SELECT FROM (
            SELECT nullif("id", '')::uuid, CASE WHEN ("id"::pg_catalog.text COLLATE pg_catalog."C" OPERATOR(pg_catalog.<>) "id"::pg_catalog.uuid::pg_catalog.text) THEN "id"::pg_catalog.text COLLATE pg_catalog."C" END, coalesce("created_at"::float8 * CASE WHEN "created_at" < 1e11 THEN 1e6::float8 WHEN "created_at" < 1e14 THEN 1e3 WHEN "created_at" < 1e17 THEN 1 ELSE 1e-3 END, CASE WHEN "id"::text COLLATE "C" ~ '^[[:xdigit:]]{8}-[[:xdigit:]]{4}-7...-[89abAB]' THEN ('x' || substr("id"::text, 1, 8) || substr("id"::text, 10, 4))::bit(48)::bigint * 1e3::float8 END), true FROM "public"."tags" WHERE "id" IS NOT NULL
        ) keys (uuid) WHERE keys.uuid = loose.uuid) GROUP BY uuid
    ) born
), spaced AS (
    -- Each row takes its own slot, or the one after the previous row's if that is later.
    SELECT uuid, spelling, n, n + max(slot - n) OVER (ORDER BY t NULLS FIRST, uuid ROWS UNBOUNDED PRECEDING) AS slot
    FROM (SELECT *, row_number() OVER (ORDER BY t NULLS FIRST, uuid ROWS UNBOUNDED PRECEDING) AS n
        FROM wanted) numbered
)
SELECT uuid, ((((slot OPERATOR(pg_catalog.>>) 8) OPERATOR(pg_catalog.<<) 24) OPERATOR(pg_catalog.|) 65535) OPERATOR(pg_catalog.|) ((slot OPERATOR(pg_catalog.&) 255) OPERATOR(pg_catalog.<<) 16)) AS id, spelling FROM spaced
-- Always true: the locks show others the progress.
WHERE n % 1 > 0 OR pg_try_advisory_xact_lock_shared(1936617335, 100 + least(n / 1, 32)::int) IS NOT NULL;
ALTER TABLE snowkey.map ALTER id SET NOT NULL, ADD PRIMARY KEY (uuid) INCLUDE (id), ADD UNIQUE (id);
COMMENT ON TABLE snowkey.map IS 'The ID of each UUID that snowkey migrate has seen.';

-- ==== create the functions
-- A brief step, stored as: functions
CREATE SEQUENCE IF NOT EXISTS snowkey.slots;
CREATE SEQUENCE IF NOT EXISTS snowkey.slots_version START 2;
SELECT nextval('snowkey.slots_version') WHERE pg_sequence_last_value('snowkey.slots_version') IS NULL;
CREATE OR REPLACE FUNCTION snowkey.next_id() RETURNS bigint LANGUAGE plpgsql SECURITY DEFINER AS $snowkey$
-- A slot is a tick and a sequence number. Only setval could make the sequence repeat one, so
-- slots_version is odd while a setval is under way, and a slot drawn across a change is thrown away.
-- This runs on the caller's search path, so every name in it is qualified.
DECLARE
    snowkey_version bigint;
    snowkey_slot bigint;
    clock bigint;
BEGIN
    snowkey_version := pg_catalog.pg_sequence_last_value('snowkey.slots_version');
        snowkey_slot := pg_catalog.nextval('snowkey.slots');
        IF ((snowkey_version OPERATOR(pg_catalog.&) (-2)) OPERATOR(pg_catalog.=) pg_catalog.pg_sequence_last_value('snowkey.slots_version'))
            AND (pg_catalog.clock_timestamp() OPERATOR(pg_catalog.<) (pg_catalog.to_timestamp(1409529600020000e-6) OPERATOR(pg_catalog.+) (interval '10000 microseconds' OPERATOR(pg_catalog.*) (snowkey_slot OPERATOR(pg_catalog.>>) 8))))
            AND (snowkey_slot OPERATOR(pg_catalog.<=) 140737488355327) THEN
        RETURN ((((snowkey_slot OPERATOR(pg_catalog.>>) 8) OPERATOR(pg_catalog.<<) 24) OPERATOR(pg_catalog.|) 65534) OPERATOR(pg_catalog.|) ((snowkey_slot OPERATOR(pg_catalog.&) 255) OPERATOR(pg_catalog.<<) 16));
    END IF;
    clock := (((((pg_catalog.date_part('epoch', pg_catalog.clock_timestamp()) OPERATOR(pg_catalog.*) 1e6))::bigint OPERATOR(pg_catalog.-) (1409529600000000)) OPERATOR(pg_catalog./) 10000) OPERATOR(pg_catalog.<<) 8);
    BEGIN
        PERFORM pg_catalog.pg_advisory_xact_lock(1936617335, 2);
        snowkey_version := pg_catalog.setval('snowkey.slots_version', pg_catalog.pg_sequence_last_value('snowkey.slots_version') OPERATOR(pg_catalog.|) 1);
        snowkey_slot := pg_catalog.nextval('snowkey.slots');
        IF snowkey_slot OPERATOR(pg_catalog.<) clock THEN
            snowkey_slot := pg_catalog.setval('snowkey.slots', clock);
        END IF;
        snowkey_version := pg_catalog.setval('snowkey.slots_version', snowkey_version OPERATOR(pg_catalog.+) 1);
        RAISE SQLSTATE 'SK000'; -- frees the lock now, and not at commit
    EXCEPTION WHEN SQLSTATE 'SK000' THEN NULL;
    END;
    IF snowkey_slot OPERATOR(pg_catalog.>) 140737488355327 THEN
        RAISE 'snowkey: the time field of the ID layout has run out';
    END IF;
    RETURN ((((snowkey_slot OPERATOR(pg_catalog.>>) 8) OPERATOR(pg_catalog.<<) 24) OPERATOR(pg_catalog.|) 65534) OPERATOR(pg_catalog.|) ((snowkey_slot OPERATOR(pg_catalog.&) 255) OPERATOR(pg_catalog.<<) 16));
END
$snowkey$;
CREATE OR REPLACE FUNCTION snowkey.draw_id() RETURNS bigint LANGUAGE plpgsql  AS $snowkey$
-- A slot is a tick and a sequence number. Only setval could make the sequence repeat one, so
-- slots_version is odd while a setval is under way, and a slot drawn across a change is thrown away.
-- This runs on the caller's search path, so every name in it is qualified.
DECLARE
    snowkey_version bigint;
    snowkey_slot bigint;
    clock bigint;
BEGIN
    snowkey_version := pg_catalog.pg_sequence_last_value('snowkey.slots_version');
        snowkey_slot := pg_catalog.nextval('snowkey.slots');
        IF ((snowkey_version OPERATOR(pg_catalog.&) (-2)) OPERATOR(pg_catalog.=) pg_catalog.pg_sequence_last_value('snowkey.slots_version'))
            AND (pg_catalog.clock_timestamp() OPERATOR(pg_catalog.<) (pg_catalog.to_timestamp(1409529600020000e-6) OPERATOR(pg_catalog.+) (interval '10000 microseconds' OPERATOR(pg_catalog.*) (snowkey_slot OPERATOR(pg_catalog.>>) 8))))
            AND (snowkey_slot OPERATOR(pg_catalog.<=) 140737488355327) THEN
        RETURN ((((snowkey_slot OPERATOR(pg_catalog.>>) 8) OPERATOR(pg_catalog.<<) 24) OPERATOR(pg_catalog.|) 65534) OPERATOR(pg_catalog.|) ((snowkey_slot OPERATOR(pg_catalog.&) 255) OPERATOR(pg_catalog.<<) 16));
    END IF;
    clock := (((((pg_catalog.date_part('epoch', pg_catalog.clock_timestamp()) OPERATOR(pg_catalog.*) 1e6))::bigint OPERATOR(pg_catalog.-) (1409529600000000)) OPERATOR(pg_catalog./) 10000) OPERATOR(pg_catalog.<<) 8);
    BEGIN
        PERFORM pg_catalog.pg_advisory_xact_lock(1936617335, 2);
        snowkey_version := pg_catalog.setval('snowkey.slots_version', pg_catalog.pg_sequence_last_value('snowkey.slots_version') OPERATOR(pg_catalog.|) 1);
        snowkey_slot := pg_catalog.nextval('snowkey.slots');
        IF snowkey_slot OPERATOR(pg_catalog.<) clock THEN
            snowkey_slot := pg_catalog.setval('snowkey.slots', clock);
        END IF;
        snowkey_version := pg_catalog.setval('snowkey.slots_version', snowkey_version OPERATOR(pg_catalog.+) 1);
        RAISE SQLSTATE 'SK000'; -- frees the lock now, and not at commit
    EXCEPTION WHEN SQLSTATE 'SK000' THEN NULL;
    END;
    IF snowkey_slot OPERATOR(pg_catalog.>) 140737488355327 THEN
        RAISE 'snowkey: the time field of the ID layout has run out';
    END IF;
    RETURN ((((snowkey_slot OPERATOR(pg_catalog.>>) 8) OPERATOR(pg_catalog.<<) 24) OPERATOR(pg_catalog.|) 65534) OPERATOR(pg_catalog.|) ((snowkey_slot OPERATOR(pg_catalog.&) 255) OPERATOR(pg_catalog.<<) 16));
END
$snowkey$;
GRANT EXECUTE ON FUNCTION snowkey.next_id() TO PUBLIC;
GRANT USAGE ON SCHEMA snowkey TO PUBLIC;
CREATE OR REPLACE FUNCTION snowkey.pair(INOUT old_key text, INOUT new_key bigint, defaulted boolean) LANGUAGE plpgsql  AS $snowkey$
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
                MESSAGE = format('snowkey: a write pairs the UUID %s with the ID %s, but %s belongs with %s', old_key, new_key, known.uuid, known.id),
                HINT = 'Write one of the two columns, and leave the other out.';
        END IF;
        INSERT INTO snowkey.map
        VALUES (coalesce(old_key::uuid, gen_random_uuid()), coalesce(new_key, snowkey.next_id()), nullif(old_key COLLATE "C", old_key::uuid::text))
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
CREATE UNLOGGED TABLE IF NOT EXISTS snowkey.claims (hash bigint PRIMARY KEY);
CREATE OR REPLACE FUNCTION snowkey.claim(key bigint) RETURNS void LANGUAGE plpgsql  AS $snowkey$
DECLARE place tid;
BEGIN
    INSERT INTO snowkey.claims VALUES (key) RETURNING ctid INTO place;
    DELETE FROM snowkey.claims WHERE ctid = place;
END
$snowkey$;
REVOKE ALL ON FUNCTION snowkey.pair(text, bigint, boolean), snowkey.claim(bigint), snowkey.draw_id() FROM PUBLIC;
DO $snowkey$ DECLARE r record; BEGIN FOR r IN SELECT DISTINCT c.oid::regclass AS rel, privilege_type, CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END AS role FROM pg_class c, aclexplode(relacl) WHERE relnamespace = 'snowkey'::regnamespace AND grantee <> relowner AND privilege_type <> 'SELECT' AND relname IN ('map', 'claims', 'slots', 'slots_version', 'migration', 'migration_steps') LOOP EXECUTE format('REVOKE %s ON %s FROM %s', r.privilege_type, r.rel, r.role); END LOOP; END $snowkey$;

-- ==== add columns and triggers to public.tags
-- A brief step, stored as: sync 1
-- Locks the tables [public.tags]
ALTER TABLE "public"."tags" ADD "id_snowkey_new1" bigint;
ALTER TABLE "public"."tags" ADD CONSTRAINT "id_snowkey_filled1" CHECK ("id_snowkey_new1" IS NOT NULL) NOT VALID;
ALTER TABLE "public"."tags" ADD "parent_snowkey_new2" bigint;
CREATE OR REPLACE FUNCTION snowkey.sync_1() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER AS $snowkey$
#variable_conflict use_column
DECLARE
    snowkey_row ALIAS FOR NEW;
    snowkey_fresh boolean;
    snowkey_stored boolean;
    snowkey_id bigint;
    snowkey_version bigint;
    snowkey_slot bigint;
    snowkey_uuid pg_catalog.uuid;
    snowkey_saved pg_catalog.text[];
BEGIN
<<pairs>>
BEGIN
    IF snowkey_row."id" IS NOT NULL AND snowkey_row."id_snowkey_new1" IS NULL AND snowkey_row."parent_snowkey_new2" IS NULL AND TG_OP OPERATOR(pg_catalog.=) 'INSERT' THEN
        snowkey_version := pg_catalog.pg_sequence_last_value('snowkey.slots_version');
        snowkey_slot := pg_catalog.nextval('snowkey.slots');
        INSERT INTO snowkey.map VALUES (snowkey_row."id"::pg_catalog.uuid, CASE WHEN ((snowkey_version OPERATOR(pg_catalog.&) (-2)) OPERATOR(pg_catalog.=) pg_catalog.pg_sequence_last_value('snowkey.slots_version'))
            AND (pg_catalog.clock_timestamp() OPERATOR(pg_catalog.<) (pg_catalog.to_timestamp(1409529600020000e-6) OPERATOR(pg_catalog.+) (interval '10000 microseconds' OPERATOR(pg_catalog.*) (snowkey_slot OPERATOR(pg_catalog.>>) 8))))
            AND (snowkey_slot OPERATOR(pg_catalog.<=) 140737488355327)
            THEN ((((snowkey_slot OPERATOR(pg_catalog.>>) 8) OPERATOR(pg_catalog.<<) 24) OPERATOR(pg_catalog.|) 65534) OPERATOR(pg_catalog.|) ((snowkey_slot OPERATOR(pg_catalog.&) 255) OPERATOR(pg_catalog.<<) 16))
            ELSE snowkey.next_id() END, CASE WHEN (snowkey_row."id"::pg_catalog.text COLLATE pg_catalog."C" OPERATOR(pg_catalog.<>) snowkey_row."id"::pg_catalog.uuid::pg_catalog.text) THEN snowkey_row."id"::pg_catalog.text COLLATE pg_catalog."C" END)
        ON CONFLICT (uuid) DO NOTHING RETURNING true, id, CASE WHEN (snowkey_row."parent"::pg_catalog.text OPERATOR(pg_catalog.<>) '') AND (snowkey_row."parent"::pg_catalog.text OPERATOR(pg_catalog.<>) '00000000-0000-0000-0000-000000000000') THEN (SELECT m.id FROM snowkey.map m WHERE (m.uuid OPERATOR(pg_catalog.=) snowkey_row."parent"::pg_catalog.text::pg_catalog.uuid)) END
        INTO snowkey_fresh, snowkey_row."id_snowkey_new1", snowkey_row."parent_snowkey_new2";
        IF snowkey_fresh AND (snowkey_row."parent_snowkey_new2" IS NOT NULL OR snowkey_row."parent" IS NULL) THEN
            RETURN NEW;
        END IF;
    END IF;
    -- The writer's search path ends here. An error would restore the settings too.
    snowkey_saved := ARRAY[pg_catalog.current_setting('search_path'), pg_catalog.current_setting('enable_seqscan'), pg_catalog.current_setting('jit'), pg_catalog.set_config('search_path', 'pg_catalog, pg_temp', true), pg_catalog.set_config('enable_seqscan', 'off', true), pg_catalog.set_config('jit', 'off', true)];
    IF NEW."id_snowkey_new1" IS NULL OR NEW."id" IS DISTINCT FROM OLD."id" OR NEW."id_snowkey_new1" IS DISTINCT FROM OLD."id_snowkey_new1" THEN
        NEW."id_snowkey_new1" := NULL;
        IF NEW."id" IS NULL AND NEW."id_snowkey_new1" IS NULL THEN
            FOUND := true;
        ELSE
            INSERT INTO snowkey.map
            VALUES (coalesce(NEW."id"::uuid, gen_random_uuid()), coalesce(NEW."id_snowkey_new1", snowkey.draw_id()), CASE WHEN (NEW."id"::pg_catalog.text COLLATE pg_catalog."C" OPERATOR(pg_catalog.<>) NEW."id"::pg_catalog.uuid::pg_catalog.text) THEN NEW."id"::pg_catalog.text COLLATE pg_catalog."C" END)
            ON CONFLICT DO NOTHING RETURNING uuid, id INTO snowkey_uuid, snowkey_id;
            snowkey_fresh := snowkey_fresh OR FOUND;
            NEW."id" := coalesce(NEW."id", snowkey_uuid::text);
            NEW."id_snowkey_new1" := coalesce(snowkey_id, NEW."id_snowkey_new1");
        END IF;
        IF NOT FOUND THEN
            SELECT * INTO NEW."id", NEW."id_snowkey_new1" FROM snowkey.pair(NEW."id"::text, NEW."id_snowkey_new1", false AND TG_OP = 'INSERT');
        END IF;
    END IF;
    IF NEW."parent_snowkey_new2" IS NULL OR NEW."parent" IS DISTINCT FROM OLD."parent" OR NEW."parent_snowkey_new2" IS DISTINCT FROM OLD."parent_snowkey_new2" THEN
        NEW."parent_snowkey_new2" := NULL;
        IF NEW."parent" IS NULL AND NEW."parent_snowkey_new2" IS NULL THEN
            FOUND := true;
        ELSIF NEW."parent" IN ('', '00000000-0000-0000-0000-000000000000') THEN
            NEW."parent_snowkey_new2" := 0;
            FOUND := true;
        ELSIF NEW."parent_snowkey_new2" = 0 THEN
            NEW."parent" := '';
            FOUND := true;
        ELSIF NEW."parent_snowkey_new2" IS NULL THEN
            SELECT m.id INTO NEW."parent_snowkey_new2" FROM snowkey.map m WHERE m.uuid = NEW."parent"::uuid;
        ELSIF NEW."parent" IS NULL THEN
            SELECT coalesce(m.spelling, m.uuid::pg_catalog.text) INTO NEW."parent" FROM snowkey.map m WHERE m.id = NEW."parent_snowkey_new2";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT * INTO NEW."parent", NEW."parent_snowkey_new2" FROM snowkey.pair(NEW."parent"::text, NEW."parent_snowkey_new2", false AND TG_OP = 'INSERT');
        END IF;
    END IF;
END;
    snowkey_saved := ARRAY[set_config('search_path', snowkey_saved[1], true), set_config('enable_seqscan', snowkey_saved[2], true), set_config('jit', snowkey_saved[3], true)];
    RETURN NEW;
END
$snowkey$;
DO $snowkey$ BEGIN IF pg_relation_size('snowkey.map') < 1048576 THEN ALTER FUNCTION snowkey.sync_1() SET enable_seqscan = off SET jit = off; END IF; END $snowkey$;
CREATE OR REPLACE FUNCTION snowkey.resync_1() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET enable_seqscan = off SET jit = off AS $snowkey$
#variable_conflict use_column
DECLARE
    snowkey_row ALIAS FOR NEW;
    snowkey_fresh boolean;
    snowkey_stored boolean;
    snowkey_id bigint;
    snowkey_version bigint;
    snowkey_slot bigint;
    snowkey_uuid pg_catalog.uuid;
    snowkey_saved pg_catalog.text[];
    snowkey_callers pg_catalog.text;
    snowkey_statement pg_catalog.text;
BEGIN
<<pairs>>
BEGIN
    IF NEW."id_snowkey_new1" IS NULL OR NEW."id" IS DISTINCT FROM OLD."id" OR NEW."id_snowkey_new1" IS DISTINCT FROM OLD."id_snowkey_new1" THEN
        NEW."id_snowkey_new1" := NULL;
        IF NEW."id" IS NULL AND NEW."id_snowkey_new1" IS NULL THEN
            FOUND := true;
        ELSIF NEW."id_snowkey_new1" IS NULL THEN
            SELECT m.id INTO NEW."id_snowkey_new1" FROM snowkey.map m WHERE m.uuid = NEW."id"::uuid;
        ELSIF NEW."id" IS NULL THEN
            SELECT coalesce(m.spelling, m.uuid::pg_catalog.text) INTO NEW."id" FROM snowkey.map m WHERE m.id = NEW."id_snowkey_new1";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT * INTO NEW."id", NEW."id_snowkey_new1" FROM snowkey.pair(NEW."id"::text, NEW."id_snowkey_new1", false AND TG_OP = 'INSERT');
        END IF;
        IF snowkey_fresh IS NOT TRUE AND EXISTS (SELECT FROM snowkey.map m WHERE m.id = NEW."id_snowkey_new1" AND m.spelling IS DISTINCT FROM CASE WHEN (NEW."id"::pg_catalog.text COLLATE pg_catalog."C" OPERATOR(pg_catalog.<>) NEW."id"::pg_catalog.uuid::pg_catalog.text) THEN NEW."id"::pg_catalog.text COLLATE pg_catalog."C" END) THEN
            PERFORM set_config('snowkey.respell', 'on', true);
        END IF;
    END IF;
    IF NEW."parent_snowkey_new2" IS NULL OR NEW."parent" IS DISTINCT FROM OLD."parent" OR NEW."parent_snowkey_new2" IS DISTINCT FROM OLD."parent_snowkey_new2" THEN
        NEW."parent_snowkey_new2" := NULL;
        IF NEW."parent" IS NULL AND NEW."parent_snowkey_new2" IS NULL THEN
            FOUND := true;
        ELSIF NEW."parent" IN ('', '00000000-0000-0000-0000-000000000000') THEN
            NEW."parent_snowkey_new2" := 0;
            FOUND := true;
        ELSIF NEW."parent_snowkey_new2" = 0 THEN
            NEW."parent" := '';
            FOUND := true;
        ELSIF NEW."parent_snowkey_new2" IS NULL THEN
            SELECT m.id INTO NEW."parent_snowkey_new2" FROM snowkey.map m WHERE m.uuid = NEW."parent"::uuid;
        ELSIF NEW."parent" IS NULL THEN
            SELECT coalesce(m.spelling, m.uuid::pg_catalog.text) INTO NEW."parent" FROM snowkey.map m WHERE m.id = NEW."parent_snowkey_new2";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT * INTO NEW."parent", NEW."parent_snowkey_new2" FROM snowkey.pair(NEW."parent"::text, NEW."parent_snowkey_new2", false AND TG_OP = 'INSERT');
        END IF;
    END IF;
END;
    IF TG_OP = 'INSERT' THEN
        BEGIN
            SELECT hash_record_extended(ROW(snowkey_k0, snowkey_k1), 1), EXISTS (SELECT FROM "public"."tags" stored WHERE ((name <> ''::text)) AND (parent) OPERATOR(pg_catalog.=) snowkey_k0 AND (lower(name)) OPERATOR(pg_catalog.=) snowkey_k1) INTO snowkey_id, snowkey_stored
            FROM (SELECT CASE WHEN ((name <> ''::text)) THEN (parent) END AS snowkey_k0, CASE WHEN ((name <> ''::text)) THEN (lower(name)) END AS snowkey_k1 FROM (SELECT NEW.*) proposed WHERE ((name <> ''::text)) AND CASE WHEN ((name <> ''::text)) THEN (parent) END IS NOT NULL AND CASE WHEN ((name <> ''::text)) THEN (lower(name)) END IS NOT NULL) k;
            IF NOT snowkey_stored AND (snowkey_fresh IS NOT TRUE AND EXISTS (SELECT FROM (SELECT (id) AS snowkey_k0 FROM (SELECT NEW.*) proposed WHERE true AND (id) IS NOT NULL) k, "public"."tags" stored WHERE true AND (id) OPERATOR(pg_catalog.=) snowkey_k0) OR EXISTS (SELECT FROM (SELECT (name) AS snowkey_k0 FROM (SELECT NEW.*) proposed WHERE true AND (name) IS NOT NULL) k, "public"."tags" stored WHERE true AND (name) OPERATOR(pg_catalog.=) snowkey_k0)) THEN
                snowkey_stored := NULL;
            END IF;
        EXCEPTION WHEN undefined_column OR undefined_table OR data_exception THEN
            snowkey_stored := NULL; -- a rename must not stop the write, and a bad value is the table's to refuse
        END;
        FOR snowkey_attempt IN 1..100 LOOP
            EXIT WHEN snowkey_stored IS NULL;
            IF snowkey_stored THEN
                GET DIAGNOSTICS snowkey_callers = PG_CONTEXT;
                snowkey_statement := concat(date_part('epoch', statement_timestamp()), ' ', hashtextextended(snowkey_callers, 0), ' ');
                IF starts_with(current_setting('snowkey.updates_1', true), snowkey_statement) IS NOT TRUE THEN
                    PERFORM set_config('snowkey.updates_1', concat(snowkey_statement, (
                        SELECT CASE WHEN sql !~* 'do[[:space:]]+update[[:space:]]*(set|--|/[*])' THEN false WHEN sql !~* 'do[[:space:]]+nothing' OR sql !~* 'into[[:space:]]+([^[:space:]]+[.])?"?tags"?[[:space:](]' THEN true
                            ELSE regexp_replace(sql, 'do[[:space:]]+nothing', chr(1), 'gi') ~* ('into[[:space:]]+([^[:space:]]+[.])?"?tags"?[[:space:](]' || '[^' || chr(1) || ']*' || 'do[[:space:]]+update[[:space:]]*(set|--|/[*])') END
                        FROM (VALUES (snowkey_callers), (current_query()), ((SELECT string_agg(statement, ' ') FROM pg_prepared_statements
                            WHERE from_sql AND name IN (SELECT coalesce(word[1], lower(word[2]))
                                FROM regexp_matches(current_query(), 'execute[[:space:]]+(?:"([^"]+)"|([^[:space:];(]+))', 'gi') word)))) texts (sql)
                        WHERE sql ~* ('do[[:space:]]+update[[:space:]]*(set|--|/[*])' || '|' || 'do[[:space:]]+nothing') LIMIT 1)), true);
                END IF;
                EXIT WHEN current_setting('snowkey.updates_1') <> snowkey_statement || 't';
                PERFORM FROM "public"."tags" stored WHERE stored.ctid = (SELECT stored.ctid FROM (SELECT CASE WHEN ((name <> ''::text)) THEN (parent) END AS snowkey_k0, CASE WHEN ((name <> ''::text)) THEN (lower(name)) END AS snowkey_k1 FROM (SELECT NEW.*) proposed WHERE ((name <> ''::text)) AND CASE WHEN ((name <> ''::text)) THEN (parent) END IS NOT NULL AND CASE WHEN ((name <> ''::text)) THEN (lower(name)) END IS NOT NULL) k, "public"."tags" stored WHERE ((name <> ''::text)) AND (parent) OPERATOR(pg_catalog.=) snowkey_k0 AND (lower(name)) OPERATOR(pg_catalog.=) snowkey_k1 LIMIT 1) FOR NO KEY UPDATE OF stored;
                EXIT WHEN FOUND;
            END IF;
            IF length(concat(current_setting('snowkey.gates', true))) < 16 THEN
                BEGIN
                    PERFORM pg_advisory_xact_lock(snowkey_id), set_config('snowkey.gates', concat(current_setting('snowkey.gates', true), '.'), true);
                    IF EXISTS (SELECT FROM (SELECT CASE WHEN ((name <> ''::text)) THEN (parent) END AS snowkey_k0, CASE WHEN ((name <> ''::text)) THEN (lower(name)) END AS snowkey_k1 FROM (SELECT NEW.*) proposed WHERE ((name <> ''::text)) AND CASE WHEN ((name <> ''::text)) THEN (parent) END IS NOT NULL AND CASE WHEN ((name <> ''::text)) THEN (lower(name)) END IS NOT NULL) k, "public"."tags" stored WHERE ((name <> ''::text)) AND (parent) OPERATOR(pg_catalog.=) snowkey_k0 AND (lower(name)) OPERATOR(pg_catalog.=) snowkey_k1) THEN
                        RAISE SQLSTATE 'SK000'; -- lets go of the gate
                    END IF;
                EXCEPTION WHEN SQLSTATE 'SK000' THEN
                    snowkey_stored := true;
                    CONTINUE;
                END;
            END IF;
            PERFORM snowkey.claim(snowkey_id);
            -- The claim's last holder may have stored the row.
            snowkey_stored := EXISTS (SELECT FROM (SELECT CASE WHEN ((name <> ''::text)) THEN (parent) END AS snowkey_k0, CASE WHEN ((name <> ''::text)) THEN (lower(name)) END AS snowkey_k1 FROM (SELECT NEW.*) proposed WHERE ((name <> ''::text)) AND CASE WHEN ((name <> ''::text)) THEN (parent) END IS NOT NULL AND CASE WHEN ((name <> ''::text)) THEN (lower(name)) END IS NOT NULL) k, "public"."tags" stored WHERE ((name <> ''::text)) AND (parent) OPERATOR(pg_catalog.=) snowkey_k0 AND (lower(name)) OPERATOR(pg_catalog.=) snowkey_k1);
            EXIT WHEN NOT snowkey_stored;
        END LOOP;
    END IF;
    IF TG_OP = 'INSERT' AND snowkey_fresh IS NOT TRUE THEN
        BEGIN
            SELECT hash_record_extended(ROW(snowkey_k0), 2), EXISTS (SELECT FROM "public"."tags" stored WHERE true AND (id) OPERATOR(pg_catalog.=) snowkey_k0) INTO snowkey_id, snowkey_stored
            FROM (SELECT (id) AS snowkey_k0 FROM (SELECT NEW.*) proposed WHERE true AND (id) IS NOT NULL) k;
            IF NOT snowkey_stored AND (EXISTS (SELECT FROM (SELECT CASE WHEN ((name <> ''::text)) THEN (parent) END AS snowkey_k0, CASE WHEN ((name <> ''::text)) THEN (lower(name)) END AS snowkey_k1 FROM (SELECT NEW.*) proposed WHERE ((name <> ''::text)) AND CASE WHEN ((name <> ''::text)) THEN (parent) END IS NOT NULL AND CASE WHEN ((name <> ''::text)) THEN (lower(name)) END IS NOT NULL) k, "public"."tags" stored WHERE ((name <> ''::text)) AND (parent) OPERATOR(pg_catalog.=) snowkey_k0 AND (lower(name)) OPERATOR(pg_catalog.=) snowkey_k1) OR EXISTS (SELECT FROM (SELECT (name) AS snowkey_k0 FROM (SELECT NEW.*) proposed WHERE true AND (name) IS NOT NULL) k, "public"."tags" stored WHERE true AND (name) OPERATOR(pg_catalog.=) snowkey_k0)) THEN
                snowkey_stored := NULL;
            END IF;
        EXCEPTION WHEN undefined_column OR undefined_table OR data_exception THEN
            snowkey_stored := NULL; -- a rename must not stop the write, and a bad value is the table's to refuse
        END;
        FOR snowkey_attempt IN 1..100 LOOP
            EXIT WHEN snowkey_stored IS NULL;
            IF snowkey_stored THEN
                GET DIAGNOSTICS snowkey_callers = PG_CONTEXT;
                snowkey_statement := concat(date_part('epoch', statement_timestamp()), ' ', hashtextextended(snowkey_callers, 0), ' ');
                IF starts_with(current_setting('snowkey.updates_2', true), snowkey_statement) IS NOT TRUE THEN
                    PERFORM set_config('snowkey.updates_2', concat(snowkey_statement, (
                        SELECT CASE WHEN sql !~* 'do[[:space:]]+update[[:space:]]*(set|--|/[*])' THEN false WHEN sql !~* 'do[[:space:]]+nothing' OR sql !~* 'into[[:space:]]+([^[:space:]]+[.])?"?tags"?[[:space:](]' THEN true
                            ELSE regexp_replace(sql, 'do[[:space:]]+nothing', chr(1), 'gi') ~* ('into[[:space:]]+([^[:space:]]+[.])?"?tags"?[[:space:](]' || '[^' || chr(1) || ']*' || 'do[[:space:]]+update[[:space:]]*(set|--|/[*])') END
                        FROM (VALUES (snowkey_callers), (current_query()), ((SELECT string_agg(statement, ' ') FROM pg_prepared_statements
                            WHERE from_sql AND name IN (SELECT coalesce(word[1], lower(word[2]))
                                FROM regexp_matches(current_query(), 'execute[[:space:]]+(?:"([^"]+)"|([^[:space:];(]+))', 'gi') word)))) texts (sql)
                        WHERE sql ~* ('do[[:space:]]+update[[:space:]]*(set|--|/[*])' || '|' || 'do[[:space:]]+nothing') LIMIT 1)), true);
                END IF;
                EXIT WHEN current_setting('snowkey.updates_2') <> snowkey_statement || 't';
                PERFORM FROM (SELECT (id) AS snowkey_k0 FROM (SELECT NEW.*) proposed WHERE true AND (id) IS NOT NULL) k, "public"."tags" stored WHERE true AND (id) OPERATOR(pg_catalog.=) snowkey_k0 FOR NO KEY UPDATE OF stored;
                EXIT WHEN FOUND;
            END IF;
            IF length(concat(current_setting('snowkey.gates', true))) < 16 THEN
                BEGIN
                    PERFORM pg_advisory_xact_lock(snowkey_id), set_config('snowkey.gates', concat(current_setting('snowkey.gates', true), '.'), true);
                    IF EXISTS (SELECT FROM (SELECT (id) AS snowkey_k0 FROM (SELECT NEW.*) proposed WHERE true AND (id) IS NOT NULL) k, "public"."tags" stored WHERE true AND (id) OPERATOR(pg_catalog.=) snowkey_k0) THEN
                        RAISE SQLSTATE 'SK000'; -- lets go of the gate
                    END IF;
                EXCEPTION WHEN SQLSTATE 'SK000' THEN
                    snowkey_stored := true;
                    CONTINUE;
                END;
            END IF;
            PERFORM snowkey.claim(snowkey_id);
            -- The claim's last holder may have stored the row.
            snowkey_stored := EXISTS (SELECT FROM (SELECT (id) AS snowkey_k0 FROM (SELECT NEW.*) proposed WHERE true AND (id) IS NOT NULL) k, "public"."tags" stored WHERE true AND (id) OPERATOR(pg_catalog.=) snowkey_k0);
            EXIT WHEN NOT snowkey_stored;
        END LOOP;
    END IF;
    RETURN NEW;
END
$snowkey$;
CREATE OR REPLACE FUNCTION snowkey.sync_spelling_1() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET enable_seqscan = off SET jit = off AS $snowkey$
BEGIN
    UPDATE snowkey.map m SET spelling = CASE WHEN (NEW."id"::pg_catalog.text COLLATE pg_catalog."C" OPERATOR(pg_catalog.<>) NEW."id"::pg_catalog.uuid::pg_catalog.text) THEN NEW."id"::pg_catalog.text COLLATE pg_catalog."C" END
    WHERE m.id = NEW."id_snowkey_new1" AND m.spelling IS DISTINCT FROM CASE WHEN (NEW."id"::pg_catalog.text COLLATE pg_catalog."C" OPERATOR(pg_catalog.<>) NEW."id"::pg_catalog.uuid::pg_catalog.text) THEN NEW."id"::pg_catalog.text COLLATE pg_catalog."C" END;
    RETURN NULL;
END
$snowkey$;
REVOKE ALL ON FUNCTION snowkey.sync_spelling_1() FROM PUBLIC;
CREATE OR REPLACE TRIGGER "!snowkey spelling" AFTER INSERT OR UPDATE ON "public"."tags" FOR EACH ROW WHEN (current_setting('snowkey.respell', true) = 'on') EXECUTE FUNCTION snowkey.sync_spelling_1();
ALTER TABLE "public"."tags" ENABLE ALWAYS TRIGGER "!snowkey spelling";
CREATE OR REPLACE TRIGGER "!snowkey" BEFORE INSERT OR UPDATE ON "public"."tags" FOR EACH ROW WHEN (current_setting('snowkey.backfill', true) IS DISTINCT FROM 'on' OR NOT pg_has_role('app', 'USAGE')) EXECUTE FUNCTION snowkey.sync_1();
ALTER TABLE "public"."tags" ENABLE ALWAYS TRIGGER "!snowkey";
REVOKE ALL ON FUNCTION snowkey.sync_1() FROM PUBLIC;
CREATE OR REPLACE TRIGGER "~snowkey" BEFORE INSERT OR UPDATE ON "public"."tags" FOR EACH ROW WHEN (current_setting('snowkey.backfill', true) IS DISTINCT FROM 'on' OR NOT pg_has_role('app', 'USAGE')) EXECUTE FUNCTION snowkey.resync_1();
ALTER TABLE "public"."tags" ENABLE ALWAYS TRIGGER "~snowkey";
REVOKE ALL ON FUNCTION snowkey.resync_1() FROM PUBLIC;
DROP TRIGGER "trim_name" ON "public"."tags";
CREATE TRIGGER trim_name BEFORE INSERT OR UPDATE ON public.tags FOR EACH ROW WHEN ((current_setting('snowkey.backfill', true) IS DISTINCT FROM 'on' OR NOT pg_has_role('app', 'USAGE'))) EXECUTE FUNCTION public.trim_name();

-- ==== give IDs to rows written meanwhile
-- A catch-up step, stored as: catch up
UPDATE snowkey.map SET spelling = stale.spelling FROM (SELECT m.id, CASE WHEN (stored."id"::pg_catalog.text COLLATE pg_catalog."C" OPERATOR(pg_catalog.<>) stored."id"::pg_catalog.uuid::pg_catalog.text) THEN stored."id"::pg_catalog.text COLLATE pg_catalog."C" END FROM "public"."tags" stored JOIN snowkey.map m ON m.uuid = nullif(stored."id", '')::uuid WHERE m.spelling IS DISTINCT FROM CASE WHEN (stored."id"::pg_catalog.text COLLATE pg_catalog."C" OPERATOR(pg_catalog.<>) stored."id"::pg_catalog.uuid::pg_catalog.text) THEN stored."id"::pg_catalog.text COLLATE pg_catalog."C" END FOR KEY SHARE OF stored) stale (id, spelling) WHERE map.id = stale.id;
INSERT INTO snowkey.map
WITH wanted AS MATERIALIZED (
    SELECT uuid, spelling, t, ((((greatest(CASE WHEN t IS NOT NULL THEN least(t, date_part('epoch', now()) * 1e6) END, 1409529600000000))::bigint OPERATOR(pg_catalog.-) (1409529600000000)) OPERATOR(pg_catalog./) 10000) OPERATOR(pg_catalog.<<) 8) AS slot FROM (
        SELECT DISTINCT ON (uuid) uuid, CASE WHEN own THEN spelling END AS spelling, t FROM (
            SELECT nullif("id", '')::uuid, CASE WHEN ("id"::pg_catalog.text COLLATE pg_catalog."C" OPERATOR(pg_catalog.<>) "id"::pg_catalog.uuid::pg_catalog.text) THEN "id"::pg_catalog.text COLLATE pg_catalog."C" END, coalesce("created_at"::float8 * CASE WHEN "created_at" < 1e11 THEN 1e6::float8 WHEN "created_at" < 1e14 THEN 1e3 WHEN "created_at" < 1e17 THEN 1 ELSE 1e-3 END, CASE WHEN "id"::text COLLATE "C" ~ '^[[:xdigit:]]{8}-[[:xdigit:]]{4}-7...-[89abAB]' THEN ('x' || substr("id"::text, 1, 8) || substr("id"::text, 10, 4))::bit(48)::bigint * 1e3::float8 END), true FROM "public"."tags" WHERE "id" IS NOT NULL
            UNION ALL SELECT nullif("parent", '')::uuid, CASE WHEN ("parent"::pg_catalog.text COLLATE pg_catalog."C" OPERATOR(pg_catalog.<>) "parent"::pg_catalog.uuid::pg_catalog.text) THEN "parent"::pg_catalog.text COLLATE pg_catalog."C" END, "created_at"::float8 * CASE WHEN "created_at" < 1e11 THEN 1e6::float8 WHEN "created_at" < 1e14 THEN 1e3 WHEN "created_at" < 1e17 THEN 1 ELSE 1e-3 END, false FROM "public"."tags" WHERE NOT "parent" IN ('', '00000000-0000-0000-0000-000000000000')
        ) found (uuid, spelling, t, own)
        WHERE NOT EXISTS (SELECT FROM snowkey.map m WHERE m.uuid = found.uuid)
        ORDER BY uuid, own DESC, found.spelling, t
    ) born
), taken AS MATERIALIZED (
    SELECT (((id >> 24) << 8) | ((id >> 16) & 255)) AS slot FROM snowkey.map
    WHERE id >= (SELECT min(((((slot OPERATOR(pg_catalog.>>) 8) OPERATOR(pg_catalog.<<) 24) OPERATOR(pg_catalog.|) 65535) OPERATOR(pg_catalog.|) ((slot OPERATOR(pg_catalog.&) 255) OPERATOR(pg_catalog.<<) 16))) FROM wanted) AND ((id >> 0) & 65535) = 65535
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
SELECT uuid, ((((slot OPERATOR(pg_catalog.>>) 8) OPERATOR(pg_catalog.<<) 24) OPERATOR(pg_catalog.|) 65535) OPERATOR(pg_catalog.|) ((slot OPERATOR(pg_catalog.&) 255) OPERATOR(pg_catalog.<<) 16)), spelling FROM (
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
CREATE OR REPLACE FUNCTION snowkey.sync_1() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER AS $snowkey$
#variable_conflict use_column
DECLARE
    snowkey_row ALIAS FOR NEW;
    snowkey_fresh boolean;
    snowkey_stored boolean;
    snowkey_id bigint;
    snowkey_version bigint;
    snowkey_slot bigint;
    snowkey_uuid pg_catalog.uuid;
    snowkey_saved pg_catalog.text[];
BEGIN
<<pairs>>
BEGIN
    IF snowkey_row."id" IS NOT NULL AND snowkey_row."id_snowkey_new1" IS NULL AND snowkey_row."parent_snowkey_new2" IS NULL AND TG_OP OPERATOR(pg_catalog.=) 'INSERT' THEN
        snowkey_version := pg_catalog.pg_sequence_last_value('snowkey.slots_version');
        snowkey_slot := pg_catalog.nextval('snowkey.slots');
        INSERT INTO snowkey.map VALUES (snowkey_row."id"::pg_catalog.uuid, CASE WHEN ((snowkey_version OPERATOR(pg_catalog.&) (-2)) OPERATOR(pg_catalog.=) pg_catalog.pg_sequence_last_value('snowkey.slots_version'))
            AND (pg_catalog.clock_timestamp() OPERATOR(pg_catalog.<) (pg_catalog.to_timestamp(1409529600020000e-6) OPERATOR(pg_catalog.+) (interval '10000 microseconds' OPERATOR(pg_catalog.*) (snowkey_slot OPERATOR(pg_catalog.>>) 8))))
            AND (snowkey_slot OPERATOR(pg_catalog.<=) 140737488355327)
            THEN ((((snowkey_slot OPERATOR(pg_catalog.>>) 8) OPERATOR(pg_catalog.<<) 24) OPERATOR(pg_catalog.|) 65534) OPERATOR(pg_catalog.|) ((snowkey_slot OPERATOR(pg_catalog.&) 255) OPERATOR(pg_catalog.<<) 16))
            ELSE snowkey.next_id() END, CASE WHEN (snowkey_row."id"::pg_catalog.text COLLATE pg_catalog."C" OPERATOR(pg_catalog.<>) snowkey_row."id"::pg_catalog.uuid::pg_catalog.text) THEN snowkey_row."id"::pg_catalog.text COLLATE pg_catalog."C" END)
        ON CONFLICT (uuid) DO NOTHING RETURNING true, id, CASE WHEN (snowkey_row."parent"::pg_catalog.text OPERATOR(pg_catalog.<>) '') AND (snowkey_row."parent"::pg_catalog.text OPERATOR(pg_catalog.<>) '00000000-0000-0000-0000-000000000000') THEN (SELECT m.id FROM snowkey.map m WHERE (m.uuid OPERATOR(pg_catalog.=) snowkey_row."parent"::pg_catalog.text::pg_catalog.uuid)) END
        INTO snowkey_fresh, snowkey_row."id_snowkey_new1", snowkey_row."parent_snowkey_new2";
        IF snowkey_fresh AND (snowkey_row."parent_snowkey_new2" IS NOT NULL OR snowkey_row."parent" IS NULL) THEN
            RETURN NEW;
        END IF;
    ELSIF snowkey_row."id" IS NULL AND snowkey_row."id_snowkey_new1" IS NOT NULL AND snowkey_row."parent" IS NULL AND TG_OP OPERATOR(pg_catalog.=) 'INSERT' THEN
        INSERT INTO snowkey.map VALUES (pg_catalog.gen_random_uuid(), snowkey_row."id_snowkey_new1", NULL)
        ON CONFLICT DO NOTHING RETURNING true, uuid, CASE WHEN (snowkey_row."parent_snowkey_new2" OPERATOR(pg_catalog.<>) 0) THEN (SELECT coalesce(m.spelling, m.uuid::pg_catalog.text) FROM snowkey.map m WHERE (m.id OPERATOR(pg_catalog.=) snowkey_row."parent_snowkey_new2")) END
        INTO snowkey_fresh, snowkey_row."id", snowkey_row."parent";
        IF snowkey_fresh AND (snowkey_row."parent" IS NOT NULL OR snowkey_row."parent_snowkey_new2" IS NULL) THEN
            RETURN NEW;
        END IF;
    ELSIF snowkey_row."id" IS NOT NULL AND snowkey_row."id_snowkey_new1" IS NOT NULL AND snowkey_row."parent" IS NULL AND TG_OP OPERATOR(pg_catalog.=) 'INSERT' THEN
        INSERT INTO snowkey.map VALUES (snowkey_row."id"::pg_catalog.uuid, snowkey_row."id_snowkey_new1", CASE WHEN (snowkey_row."id"::pg_catalog.text COLLATE pg_catalog."C" OPERATOR(pg_catalog.<>) snowkey_row."id"::pg_catalog.uuid::pg_catalog.text) THEN snowkey_row."id"::pg_catalog.text COLLATE pg_catalog."C" END)
        ON CONFLICT DO NOTHING RETURNING true, CASE WHEN (snowkey_row."parent_snowkey_new2" OPERATOR(pg_catalog.<>) 0) THEN (SELECT coalesce(m.spelling, m.uuid::pg_catalog.text) FROM snowkey.map m WHERE (m.id OPERATOR(pg_catalog.=) snowkey_row."parent_snowkey_new2")) END
        INTO snowkey_fresh, snowkey_row."parent";
        IF snowkey_fresh AND (snowkey_row."parent" IS NOT NULL OR snowkey_row."parent_snowkey_new2" IS NULL) THEN
            RETURN NEW;
        END IF;
    ELSIF snowkey_row."id" IS NOT NULL AND snowkey_row."id_snowkey_new1" IS NOT NULL AND snowkey_row."parent_snowkey_new2" IS NULL AND TG_OP OPERATOR(pg_catalog.=) 'INSERT' THEN
        INSERT INTO snowkey.map VALUES (snowkey_row."id"::pg_catalog.uuid, snowkey_row."id_snowkey_new1", CASE WHEN (snowkey_row."id"::pg_catalog.text COLLATE pg_catalog."C" OPERATOR(pg_catalog.<>) snowkey_row."id"::pg_catalog.uuid::pg_catalog.text) THEN snowkey_row."id"::pg_catalog.text COLLATE pg_catalog."C" END)
        ON CONFLICT DO NOTHING RETURNING true, CASE WHEN (snowkey_row."parent"::pg_catalog.text OPERATOR(pg_catalog.<>) '') AND (snowkey_row."parent"::pg_catalog.text OPERATOR(pg_catalog.<>) '00000000-0000-0000-0000-000000000000') THEN (SELECT m.id FROM snowkey.map m WHERE (m.uuid OPERATOR(pg_catalog.=) snowkey_row."parent"::pg_catalog.text::pg_catalog.uuid)) END
        INTO snowkey_fresh, snowkey_row."parent_snowkey_new2";
        IF snowkey_fresh AND (snowkey_row."parent_snowkey_new2" IS NOT NULL OR snowkey_row."parent" IS NULL) THEN
            RETURN NEW;
        END IF;
    END IF;
    -- The writer's search path ends here. An error would restore the settings too.
    snowkey_saved := ARRAY[pg_catalog.current_setting('search_path'), pg_catalog.current_setting('enable_seqscan'), pg_catalog.current_setting('jit'), pg_catalog.set_config('search_path', 'pg_catalog, pg_temp', true), pg_catalog.set_config('enable_seqscan', 'off', true), pg_catalog.set_config('jit', 'off', true)];
    IF NEW."id_snowkey_new1" IS NULL OR NEW."id" IS DISTINCT FROM OLD."id" OR NEW."id_snowkey_new1" IS DISTINCT FROM OLD."id_snowkey_new1" THEN
        IF NEW."id_snowkey_new1" IS NOT DISTINCT FROM OLD."id_snowkey_new1" THEN
            NEW."id_snowkey_new1" := NULL;
            NEW."id" := coalesce(NEW."id", OLD."id");
            IF NEW."id" <> OLD."id" THEN
                IF strpos(lower(current_query()), 'legacy_uuid') > 0 THEN
                    RAISE generated_always USING MESSAGE = 'snowkey: changing legacy_uuid would give the row another ID',
                        HINT = 'Make legacy_uuid read-only in the application.';
                END IF;
            END IF;
        ELSIF NEW."id" IS NOT DISTINCT FROM OLD."id" THEN
            NEW."id" := NULL;
        END IF;
        IF NEW."id" IS NULL AND NEW."id_snowkey_new1" IS NULL THEN
            FOUND := true;
        ELSE
            INSERT INTO snowkey.map
            VALUES (coalesce(NEW."id"::uuid, gen_random_uuid()), coalesce(NEW."id_snowkey_new1", snowkey.draw_id()), CASE WHEN (NEW."id"::pg_catalog.text COLLATE pg_catalog."C" OPERATOR(pg_catalog.<>) NEW."id"::pg_catalog.uuid::pg_catalog.text) THEN NEW."id"::pg_catalog.text COLLATE pg_catalog."C" END)
            ON CONFLICT DO NOTHING RETURNING uuid, id INTO snowkey_uuid, snowkey_id;
            snowkey_fresh := snowkey_fresh OR FOUND;
            NEW."id" := coalesce(NEW."id", snowkey_uuid::text);
            NEW."id_snowkey_new1" := coalesce(snowkey_id, NEW."id_snowkey_new1");
        END IF;
        IF NOT FOUND THEN
            SELECT * INTO NEW."id", NEW."id_snowkey_new1" FROM snowkey.pair(NEW."id"::text, NEW."id_snowkey_new1", false AND TG_OP = 'INSERT');
        END IF;
    END IF;
    IF NEW."parent_snowkey_new2" IS NULL OR NEW."parent" IS DISTINCT FROM OLD."parent" OR NEW."parent_snowkey_new2" IS DISTINCT FROM OLD."parent_snowkey_new2" THEN
        IF NEW."parent_snowkey_new2" IS NOT DISTINCT FROM OLD."parent_snowkey_new2" THEN
            NEW."parent_snowkey_new2" := NULL;
        ELSIF NEW."parent" IS NOT DISTINCT FROM OLD."parent" THEN
            NEW."parent" := NULL;
        END IF;
        IF NEW."parent" IS NULL AND NEW."parent_snowkey_new2" IS NULL THEN
            FOUND := true;
        ELSIF NEW."parent" IN ('', '00000000-0000-0000-0000-000000000000') THEN
            NEW."parent_snowkey_new2" := 0;
            FOUND := true;
        ELSIF NEW."parent_snowkey_new2" = 0 THEN
            NEW."parent" := '';
            FOUND := true;
        ELSIF NEW."parent_snowkey_new2" IS NULL THEN
            SELECT m.id INTO NEW."parent_snowkey_new2" FROM snowkey.map m WHERE m.uuid = NEW."parent"::uuid;
        ELSIF NEW."parent" IS NULL THEN
            SELECT coalesce(m.spelling, m.uuid::pg_catalog.text) INTO NEW."parent" FROM snowkey.map m WHERE m.id = NEW."parent_snowkey_new2";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT * INTO NEW."parent", NEW."parent_snowkey_new2" FROM snowkey.pair(NEW."parent"::text, NEW."parent_snowkey_new2", false AND TG_OP = 'INSERT');
        END IF;
    END IF;
END;
    snowkey_saved := ARRAY[set_config('search_path', snowkey_saved[1], true), set_config('enable_seqscan', snowkey_saved[2], true), set_config('jit', snowkey_saved[3], true)];
    RETURN NEW;
END
$snowkey$;
DO $snowkey$ BEGIN IF pg_relation_size('snowkey.map') < 1048576 THEN ALTER FUNCTION snowkey.sync_1() SET enable_seqscan = off SET jit = off; END IF; END $snowkey$;
CREATE OR REPLACE FUNCTION snowkey.resync_1() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET enable_seqscan = off SET jit = off AS $snowkey$
#variable_conflict use_column
DECLARE
    snowkey_row ALIAS FOR NEW;
    snowkey_fresh boolean;
    snowkey_stored boolean;
    snowkey_id bigint;
    snowkey_version bigint;
    snowkey_slot bigint;
    snowkey_uuid pg_catalog.uuid;
    snowkey_saved pg_catalog.text[];
    snowkey_callers pg_catalog.text;
    snowkey_statement pg_catalog.text;
BEGIN
<<pairs>>
BEGIN
    IF NEW."id_snowkey_new1" IS NULL OR NEW."id" IS DISTINCT FROM OLD."id" OR NEW."id_snowkey_new1" IS DISTINCT FROM OLD."id_snowkey_new1" THEN
        NEW."id_snowkey_new1" := NULL;
        IF NEW."id" IS NULL AND NEW."id_snowkey_new1" IS NULL THEN
            FOUND := true;
        ELSIF NEW."id_snowkey_new1" IS NULL THEN
            SELECT m.id INTO NEW."id_snowkey_new1" FROM snowkey.map m WHERE m.uuid = NEW."id"::uuid;
        ELSIF NEW."id" IS NULL THEN
            SELECT coalesce(m.spelling, m.uuid::pg_catalog.text) INTO NEW."id" FROM snowkey.map m WHERE m.id = NEW."id_snowkey_new1";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT * INTO NEW."id", NEW."id_snowkey_new1" FROM snowkey.pair(NEW."id"::text, NEW."id_snowkey_new1", false AND TG_OP = 'INSERT');
        END IF;
        IF snowkey_fresh IS NOT TRUE AND EXISTS (SELECT FROM snowkey.map m WHERE m.id = NEW."id_snowkey_new1" AND m.spelling IS DISTINCT FROM CASE WHEN (NEW."id"::pg_catalog.text COLLATE pg_catalog."C" OPERATOR(pg_catalog.<>) NEW."id"::pg_catalog.uuid::pg_catalog.text) THEN NEW."id"::pg_catalog.text COLLATE pg_catalog."C" END) THEN
            PERFORM set_config('snowkey.respell', 'on', true);
        END IF;
    END IF;
    IF NEW."parent_snowkey_new2" IS NULL OR NEW."parent" IS DISTINCT FROM OLD."parent" OR NEW."parent_snowkey_new2" IS DISTINCT FROM OLD."parent_snowkey_new2" THEN
        NEW."parent_snowkey_new2" := NULL;
        IF NEW."parent" IS NULL AND NEW."parent_snowkey_new2" IS NULL THEN
            FOUND := true;
        ELSIF NEW."parent" IN ('', '00000000-0000-0000-0000-000000000000') THEN
            NEW."parent_snowkey_new2" := 0;
            FOUND := true;
        ELSIF NEW."parent_snowkey_new2" = 0 THEN
            NEW."parent" := '';
            FOUND := true;
        ELSIF NEW."parent_snowkey_new2" IS NULL THEN
            SELECT m.id INTO NEW."parent_snowkey_new2" FROM snowkey.map m WHERE m.uuid = NEW."parent"::uuid;
        ELSIF NEW."parent" IS NULL THEN
            SELECT coalesce(m.spelling, m.uuid::pg_catalog.text) INTO NEW."parent" FROM snowkey.map m WHERE m.id = NEW."parent_snowkey_new2";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT * INTO NEW."parent", NEW."parent_snowkey_new2" FROM snowkey.pair(NEW."parent"::text, NEW."parent_snowkey_new2", false AND TG_OP = 'INSERT');
        END IF;
    END IF;
END;
    IF TG_OP = 'INSERT' THEN
        BEGIN
            SELECT hash_record_extended(ROW(snowkey_k0, snowkey_k1), 1), EXISTS (SELECT FROM "public"."tags" stored WHERE ((name <> ''::text)) AND (parent) OPERATOR(pg_catalog.=) snowkey_k0 AND (lower(name)) OPERATOR(pg_catalog.=) snowkey_k1) INTO snowkey_id, snowkey_stored
            FROM (SELECT CASE WHEN ((name <> ''::text)) THEN (parent) END AS snowkey_k0, CASE WHEN ((name <> ''::text)) THEN (lower(name)) END AS snowkey_k1 FROM (SELECT NEW.*) proposed WHERE ((name <> ''::text)) AND CASE WHEN ((name <> ''::text)) THEN (parent) END IS NOT NULL AND CASE WHEN ((name <> ''::text)) THEN (lower(name)) END IS NOT NULL) k;
            IF NOT snowkey_stored AND (snowkey_fresh IS NOT TRUE AND EXISTS (SELECT FROM (SELECT (id) AS snowkey_k0 FROM (SELECT NEW.*) proposed WHERE true AND (id) IS NOT NULL) k, "public"."tags" stored WHERE true AND (id) OPERATOR(pg_catalog.=) snowkey_k0) OR EXISTS (SELECT FROM (SELECT (name) AS snowkey_k0 FROM (SELECT NEW.*) proposed WHERE true AND (name) IS NOT NULL) k, "public"."tags" stored WHERE true AND (name) OPERATOR(pg_catalog.=) snowkey_k0)) THEN
                snowkey_stored := NULL;
            END IF;
        EXCEPTION WHEN undefined_column OR undefined_table OR data_exception THEN
            snowkey_stored := NULL; -- a rename must not stop the write, and a bad value is the table's to refuse
        END;
        FOR snowkey_attempt IN 1..100 LOOP
            EXIT WHEN snowkey_stored IS NULL;
            IF snowkey_stored THEN
                GET DIAGNOSTICS snowkey_callers = PG_CONTEXT;
                snowkey_statement := concat(date_part('epoch', statement_timestamp()), ' ', hashtextextended(snowkey_callers, 0), ' ');
                IF starts_with(current_setting('snowkey.updates_1', true), snowkey_statement) IS NOT TRUE THEN
                    PERFORM set_config('snowkey.updates_1', concat(snowkey_statement, (
                        SELECT CASE WHEN sql !~* 'do[[:space:]]+update[[:space:]]*(set|--|/[*])' THEN false WHEN sql !~* 'do[[:space:]]+nothing' OR sql !~* 'into[[:space:]]+([^[:space:]]+[.])?"?tags"?[[:space:](]' THEN true
                            ELSE regexp_replace(sql, 'do[[:space:]]+nothing', chr(1), 'gi') ~* ('into[[:space:]]+([^[:space:]]+[.])?"?tags"?[[:space:](]' || '[^' || chr(1) || ']*' || 'do[[:space:]]+update[[:space:]]*(set|--|/[*])') END
                        FROM (VALUES (snowkey_callers), (current_query()), ((SELECT string_agg(statement, ' ') FROM pg_prepared_statements
                            WHERE from_sql AND name IN (SELECT coalesce(word[1], lower(word[2]))
                                FROM regexp_matches(current_query(), 'execute[[:space:]]+(?:"([^"]+)"|([^[:space:];(]+))', 'gi') word)))) texts (sql)
                        WHERE sql ~* ('do[[:space:]]+update[[:space:]]*(set|--|/[*])' || '|' || 'do[[:space:]]+nothing') LIMIT 1)), true);
                END IF;
                EXIT WHEN current_setting('snowkey.updates_1') <> snowkey_statement || 't';
                PERFORM FROM "public"."tags" stored WHERE stored.ctid = (SELECT stored.ctid FROM (SELECT CASE WHEN ((name <> ''::text)) THEN (parent) END AS snowkey_k0, CASE WHEN ((name <> ''::text)) THEN (lower(name)) END AS snowkey_k1 FROM (SELECT NEW.*) proposed WHERE ((name <> ''::text)) AND CASE WHEN ((name <> ''::text)) THEN (parent) END IS NOT NULL AND CASE WHEN ((name <> ''::text)) THEN (lower(name)) END IS NOT NULL) k, "public"."tags" stored WHERE ((name <> ''::text)) AND (parent) OPERATOR(pg_catalog.=) snowkey_k0 AND (lower(name)) OPERATOR(pg_catalog.=) snowkey_k1 LIMIT 1) FOR NO KEY UPDATE OF stored;
                EXIT WHEN FOUND;
            END IF;
            IF length(concat(current_setting('snowkey.gates', true))) < 16 THEN
                BEGIN
                    PERFORM pg_advisory_xact_lock(snowkey_id), set_config('snowkey.gates', concat(current_setting('snowkey.gates', true), '.'), true);
                    IF EXISTS (SELECT FROM (SELECT CASE WHEN ((name <> ''::text)) THEN (parent) END AS snowkey_k0, CASE WHEN ((name <> ''::text)) THEN (lower(name)) END AS snowkey_k1 FROM (SELECT NEW.*) proposed WHERE ((name <> ''::text)) AND CASE WHEN ((name <> ''::text)) THEN (parent) END IS NOT NULL AND CASE WHEN ((name <> ''::text)) THEN (lower(name)) END IS NOT NULL) k, "public"."tags" stored WHERE ((name <> ''::text)) AND (parent) OPERATOR(pg_catalog.=) snowkey_k0 AND (lower(name)) OPERATOR(pg_catalog.=) snowkey_k1) THEN
                        RAISE SQLSTATE 'SK000'; -- lets go of the gate
                    END IF;
                EXCEPTION WHEN SQLSTATE 'SK000' THEN
                    snowkey_stored := true;
                    CONTINUE;
                END;
            END IF;
            PERFORM snowkey.claim(snowkey_id);
            -- The claim's last holder may have stored the row.
            snowkey_stored := EXISTS (SELECT FROM (SELECT CASE WHEN ((name <> ''::text)) THEN (parent) END AS snowkey_k0, CASE WHEN ((name <> ''::text)) THEN (lower(name)) END AS snowkey_k1 FROM (SELECT NEW.*) proposed WHERE ((name <> ''::text)) AND CASE WHEN ((name <> ''::text)) THEN (parent) END IS NOT NULL AND CASE WHEN ((name <> ''::text)) THEN (lower(name)) END IS NOT NULL) k, "public"."tags" stored WHERE ((name <> ''::text)) AND (parent) OPERATOR(pg_catalog.=) snowkey_k0 AND (lower(name)) OPERATOR(pg_catalog.=) snowkey_k1);
            EXIT WHEN NOT snowkey_stored;
        END LOOP;
    END IF;
    IF TG_OP = 'INSERT' AND snowkey_fresh IS NOT TRUE THEN
        BEGIN
            SELECT hash_record_extended(ROW(snowkey_k0), 2), EXISTS (SELECT FROM "public"."tags" stored WHERE true AND (id) OPERATOR(pg_catalog.=) snowkey_k0) INTO snowkey_id, snowkey_stored
            FROM (SELECT (id) AS snowkey_k0 FROM (SELECT NEW.*) proposed WHERE true AND (id) IS NOT NULL) k;
            IF NOT snowkey_stored AND (EXISTS (SELECT FROM (SELECT CASE WHEN ((name <> ''::text)) THEN (parent) END AS snowkey_k0, CASE WHEN ((name <> ''::text)) THEN (lower(name)) END AS snowkey_k1 FROM (SELECT NEW.*) proposed WHERE ((name <> ''::text)) AND CASE WHEN ((name <> ''::text)) THEN (parent) END IS NOT NULL AND CASE WHEN ((name <> ''::text)) THEN (lower(name)) END IS NOT NULL) k, "public"."tags" stored WHERE ((name <> ''::text)) AND (parent) OPERATOR(pg_catalog.=) snowkey_k0 AND (lower(name)) OPERATOR(pg_catalog.=) snowkey_k1) OR EXISTS (SELECT FROM (SELECT (name) AS snowkey_k0 FROM (SELECT NEW.*) proposed WHERE true AND (name) IS NOT NULL) k, "public"."tags" stored WHERE true AND (name) OPERATOR(pg_catalog.=) snowkey_k0)) THEN
                snowkey_stored := NULL;
            END IF;
        EXCEPTION WHEN undefined_column OR undefined_table OR data_exception THEN
            snowkey_stored := NULL; -- a rename must not stop the write, and a bad value is the table's to refuse
        END;
        FOR snowkey_attempt IN 1..100 LOOP
            EXIT WHEN snowkey_stored IS NULL;
            IF snowkey_stored THEN
                GET DIAGNOSTICS snowkey_callers = PG_CONTEXT;
                snowkey_statement := concat(date_part('epoch', statement_timestamp()), ' ', hashtextextended(snowkey_callers, 0), ' ');
                IF starts_with(current_setting('snowkey.updates_2', true), snowkey_statement) IS NOT TRUE THEN
                    PERFORM set_config('snowkey.updates_2', concat(snowkey_statement, (
                        SELECT CASE WHEN sql !~* 'do[[:space:]]+update[[:space:]]*(set|--|/[*])' THEN false WHEN sql !~* 'do[[:space:]]+nothing' OR sql !~* 'into[[:space:]]+([^[:space:]]+[.])?"?tags"?[[:space:](]' THEN true
                            ELSE regexp_replace(sql, 'do[[:space:]]+nothing', chr(1), 'gi') ~* ('into[[:space:]]+([^[:space:]]+[.])?"?tags"?[[:space:](]' || '[^' || chr(1) || ']*' || 'do[[:space:]]+update[[:space:]]*(set|--|/[*])') END
                        FROM (VALUES (snowkey_callers), (current_query()), ((SELECT string_agg(statement, ' ') FROM pg_prepared_statements
                            WHERE from_sql AND name IN (SELECT coalesce(word[1], lower(word[2]))
                                FROM regexp_matches(current_query(), 'execute[[:space:]]+(?:"([^"]+)"|([^[:space:];(]+))', 'gi') word)))) texts (sql)
                        WHERE sql ~* ('do[[:space:]]+update[[:space:]]*(set|--|/[*])' || '|' || 'do[[:space:]]+nothing') LIMIT 1)), true);
                END IF;
                EXIT WHEN current_setting('snowkey.updates_2') <> snowkey_statement || 't';
                PERFORM FROM (SELECT (id) AS snowkey_k0 FROM (SELECT NEW.*) proposed WHERE true AND (id) IS NOT NULL) k, "public"."tags" stored WHERE true AND (id) OPERATOR(pg_catalog.=) snowkey_k0 FOR NO KEY UPDATE OF stored;
                EXIT WHEN FOUND;
            END IF;
            IF length(concat(current_setting('snowkey.gates', true))) < 16 THEN
                BEGIN
                    PERFORM pg_advisory_xact_lock(snowkey_id), set_config('snowkey.gates', concat(current_setting('snowkey.gates', true), '.'), true);
                    IF EXISTS (SELECT FROM (SELECT (id) AS snowkey_k0 FROM (SELECT NEW.*) proposed WHERE true AND (id) IS NOT NULL) k, "public"."tags" stored WHERE true AND (id) OPERATOR(pg_catalog.=) snowkey_k0) THEN
                        RAISE SQLSTATE 'SK000'; -- lets go of the gate
                    END IF;
                EXCEPTION WHEN SQLSTATE 'SK000' THEN
                    snowkey_stored := true;
                    CONTINUE;
                END;
            END IF;
            PERFORM snowkey.claim(snowkey_id);
            -- The claim's last holder may have stored the row.
            snowkey_stored := EXISTS (SELECT FROM (SELECT (id) AS snowkey_k0 FROM (SELECT NEW.*) proposed WHERE true AND (id) IS NOT NULL) k, "public"."tags" stored WHERE true AND (id) OPERATOR(pg_catalog.=) snowkey_k0);
            EXIT WHEN NOT snowkey_stored;
        END LOOP;
    END IF;
    RETURN NEW;
END
$snowkey$;
CREATE OR REPLACE FUNCTION snowkey.sync_spelling_1() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET enable_seqscan = off SET jit = off AS $snowkey$
BEGIN
    UPDATE snowkey.map m SET spelling = CASE WHEN (NEW."id"::pg_catalog.text COLLATE pg_catalog."C" OPERATOR(pg_catalog.<>) NEW."id"::pg_catalog.uuid::pg_catalog.text) THEN NEW."id"::pg_catalog.text COLLATE pg_catalog."C" END
    WHERE m.id = NEW."id_snowkey_new1" AND m.spelling IS DISTINCT FROM CASE WHEN (NEW."id"::pg_catalog.text COLLATE pg_catalog."C" OPERATOR(pg_catalog.<>) NEW."id"::pg_catalog.uuid::pg_catalog.text) THEN NEW."id"::pg_catalog.text COLLATE pg_catalog."C" END;
    RETURN NULL;
END
$snowkey$;
REVOKE ALL ON FUNCTION snowkey.sync_spelling_1() FROM PUBLIC;
CREATE OR REPLACE TRIGGER "!snowkey spelling" AFTER INSERT OR UPDATE ON "public"."tags" FOR EACH ROW WHEN (current_setting('snowkey.respell', true) = 'on') EXECUTE FUNCTION snowkey.sync_spelling_1();
ALTER TABLE "public"."tags" ENABLE ALWAYS TRIGGER "!snowkey spelling";
CREATE OR REPLACE TRIGGER "!snowkey" BEFORE INSERT OR UPDATE OF "id", "id_snowkey_new1", "parent", "parent_snowkey_new2" ON "public"."tags" FOR EACH ROW EXECUTE FUNCTION snowkey.sync_1();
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
DO $snowkey$ DECLARE g text; BEGIN FOR g IN SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END FROM pg_class, aclexplode(relacl) WHERE oid = '"public_bigint"."tags"'::regclass AND grantee <> relowner LOOP EXECUTE format('REVOKE ALL ON %s FROM %s', '"public_bigint"."tags"', g); END LOOP; END $snowkey$;
GRANT INSERT, SELECT, UPDATE, DELETE ON "public_bigint"."tags" TO app;

