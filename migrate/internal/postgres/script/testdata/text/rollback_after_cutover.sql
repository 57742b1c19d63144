-- ==== swap the columns back
-- A swap step, stored as: unswap table public.tags
--     unswap supplied SQL
-- Locks the views [public_uuid.tags public_bigint.tags]
-- Locks the tables [public.tags]
DROP VIEW IF EXISTS "public_bigint"."tags";
DROP TRIGGER "trim_name" ON "public"."tags";
ALTER TABLE "public"."tags" RENAME "id" TO "id_snowkey_new1";
ALTER TABLE "public"."tags" RENAME "legacy_uuid" TO "id";
ALTER TABLE "public"."tags" RENAME "parent" TO "parent_snowkey_new2";
ALTER TABLE "public"."tags" RENAME "parent_snowkey_old2" TO "parent";
ALTER TABLE "public"."tags" DROP CONSTRAINT "tags_pkey", ADD CONSTRAINT "tags_pkey" PRIMARY KEY USING INDEX "tags_pkey_snowkey_spare2";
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
-- The supplied SQL runs on the usual search path, less the view schemas.
SET LOCAL search_path TO DEFAULT;
SELECT set_config('search_path', coalesce(string_agg(quote_ident(s), ','), ''), true)
FROM unnest(current_schemas(false)) s WHERE s <> ALL (ARRAY['public_bigint', 'public_uuid']::name[]);
SET LOCAL check_function_bodies = on;
-- Inside EXECUTE a COMMIT is an error, so it cannot split the swap in two.
DO $snowkey_$ BEGIN EXECUTE $snowkey$
COMMENT ON TABLE tags IS NULL
$snowkey$; END $snowkey_$;
SELECT set_config('search_path', current_setting('snowkey.usual_path'), true);
CREATE TRIGGER trim_name BEFORE INSERT OR UPDATE ON public.tags FOR EACH ROW WHEN ((current_setting('snowkey.backfill', true) IS DISTINCT FROM 'on' OR NOT pg_has_role('app', 'USAGE'))) EXECUTE FUNCTION public.trim_name();
REVOKE GRANT OPTION FOR CREATE ON SCHEMA snowkey FROM PUBLIC;

-- ==== look for what depends on the bigint columns
-- A inspect step, stored as: inspect

-- ==== restore public.tags
-- A brief step, stored as: restore 1
-- Locks the views [public_uuid.tags public_bigint.tags]
-- Locks the tables [public.tags]
DROP VIEW IF EXISTS "public_uuid"."tags";
DROP VIEW IF EXISTS "public_bigint"."tags";
DROP TRIGGER IF EXISTS "!snowkey" ON "public"."tags";
DROP TRIGGER IF EXISTS "~snowkey" ON "public"."tags";
DROP TRIGGER IF EXISTS "!snowkey spelling" ON "public"."tags";
DROP FUNCTION IF EXISTS snowkey.sync_1(), snowkey.resync_1(), snowkey.sync_spelling_1();
DO $snowkey$
-- A trigger that the user has replaced or dropped stays so. One that they have switched keeps its state.
DECLARE
    state text := (
        SELECT CASE tgenabled
            WHEN 'D' THEN 'DISABLE' WHEN 'A' THEN 'ENABLE ALWAYS' WHEN 'R' THEN 'ENABLE REPLICA' ELSE 'ENABLE' END
        FROM pg_trigger WHERE tgrelid = '"public"."tags"'::regclass AND tgname = 'trim_name'
            AND strpos(pg_get_triggerdef(oid), 'snowkey.backfill') > 0);
BEGIN
    IF state IS NOT NULL THEN
        DROP TRIGGER "trim_name" ON "public"."tags";
        EXECUTE 'CREATE TRIGGER trim_name BEFORE INSERT OR UPDATE ON public.tags FOR EACH ROW EXECUTE FUNCTION public.trim_name()';
        EXECUTE format('ALTER TABLE %s %s TRIGGER %I', '"public"."tags"', state, 'trim_name');
    END IF;
END
$snowkey$;
DROP INDEX IF EXISTS "public"."tags_pkey_snowkey_spare2";
DROP INDEX IF EXISTS "public"."tags_pkey_snowkey_spare2";
ALTER TABLE "public"."tags" DROP IF EXISTS "id_snowkey_new1";
ALTER TABLE "public"."tags" DROP IF EXISTS "parent_snowkey_new2";

-- ==== drop the view schemas
-- A brief step, stored as: tidy
DO $snowkey$
-- A function that the user has since replaced, or given a search path, has no mark and stays as it is.
DECLARE
    pinned regprocedure;
BEGIN
    FOR pinned IN
        SELECT oid FROM pg_proc, unnest(proconfig) setting WHERE setting ~ '^search_path=.*pg_snowkey_pin$'
    LOOP
        EXECUTE format('ALTER ROUTINE %s RESET search_path', pinned);
    END LOOP;
END
$snowkey$;
DO $snowkey$
-- Drops the trigger functions of tables that the user has dropped.
DECLARE
    lone regprocedure;
BEGIN
    FOR lone IN
        SELECT oid FROM pg_proc
        WHERE pronamespace = 'snowkey'::regnamespace AND proname ~ '^(sync|resync|sync_spelling)_[0-9]+$'
    LOOP
        EXECUTE 'DROP FUNCTION ' || lone;
    END LOOP;
END
$snowkey$;
DROP FUNCTION IF EXISTS snowkey.pair(text, bigint, boolean), snowkey.claim(bigint), snowkey.draw_id(), snowkey.ids_of(text[], boolean), snowkey.uuids_of(bigint[], text), snowkey.shaped_like(text[], text[]);
DROP TABLE IF EXISTS snowkey.claims, snowkey.gathered;
DO $snowkey$
BEGIN
    DROP SCHEMA IF EXISTS "public_bigint";
EXCEPTION WHEN dependent_objects_still_exist THEN
    -- What is left in it is not the migration's.
END
$snowkey$;
DO $snowkey$
BEGIN
    DROP SCHEMA IF EXISTS "public_uuid";
EXCEPTION WHEN dependent_objects_still_exist THEN
    -- What is left in it is not the migration's.
END
$snowkey$;

