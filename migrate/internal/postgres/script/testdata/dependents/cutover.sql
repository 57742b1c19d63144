-- ==== swap the columns
-- A swap step, stored as: swap foreign key docs_team_id_fkey on public.docs
--     swap foreign key boss on public.members
--     swap foreign key members_team_id_fkey on public.members
--     swap foreign key profiles_member_id_fkey on public.profiles
--     swap foreign key tags_team_fkey on public.tags
--     swap table public.teams
--     swap table public.members
--     swap table public.profiles
--     swap table public.docs
--     swap table public.tags
--     swap view public.rosters
--     swap view public.secret
--     swap view public.tagged
--     swap view public.unfilled
--     swap view public.sizes
--     swap view public.largest
--     swap policy any_team on public.fired
--     swap policy open_teams on public.members
--     swap supplied SQL
-- Locks the views [public_bigint.rosters public_bigint.secret public_bigint.tagged public_bigint.unfilled public_bigint.sizes public_bigint.largest public.largest public.sizes public.unfilled public.tagged public.secret public.rosters public_uuid.teams public_bigint.teams public_uuid.members public_bigint.members public_uuid.profiles public_bigint.profiles public_uuid.docs public_bigint.docs public_uuid.tags public_bigint.tags]
-- Locks the tables [public.teams public.members public.profiles public.docs public.tags public.fired]
DROP VIEW IF EXISTS "public_bigint"."rosters";
DROP VIEW IF EXISTS "public_bigint"."secret";
DROP VIEW IF EXISTS "public_bigint"."tagged";
DROP VIEW IF EXISTS "public_bigint"."unfilled";
DROP VIEW IF EXISTS "public_bigint"."sizes";
DROP VIEW IF EXISTS "public_bigint"."largest";
DROP POLICY "any_team" ON "public"."fired";
DROP POLICY "open_teams" ON "public"."members";
DROP MATERIALIZED VIEW "public"."largest";
DROP MATERIALIZED VIEW "public"."sizes";
DROP MATERIALIZED VIEW "public"."unfilled";
DROP VIEW "public"."tagged";
DROP VIEW "public"."secret";
DROP VIEW "public"."rosters";
DROP STATISTICS "public"."together";
ALTER TABLE "public"."docs" DROP CONSTRAINT "docs_team_id_fkey";
ALTER TABLE "public"."members" DROP CONSTRAINT "boss";
ALTER TABLE "public"."members" DROP CONSTRAINT "members_team_id_fkey";
ALTER TABLE "public"."profiles" DROP CONSTRAINT "profiles_member_id_fkey";
ALTER TABLE "public"."tags" DROP CONSTRAINT "tags_team_fkey";
DROP TRIGGER "late" ON "public"."teams";
DROP TRIGGER "off" ON "public"."teams";
DROP TRIGGER "each_row" ON "public"."members";
DROP TRIGGER "each_statement" ON "public"."members";
DROP TRIGGER "moved" ON "public"."members";
ALTER TABLE "public"."teams" RENAME "id" TO "legacy_uuid";
ALTER TABLE "public"."teams" RENAME "id_snowkey_new1" TO "id";
DO $snowkey$
BEGIN
    IF EXISTS (SELECT FROM pg_constraint WHERE conrelid = '"public"."teams"'::regclass AND conname = 'teams_id_not_null') THEN
        ALTER TABLE "public"."teams" RENAME CONSTRAINT "teams_id_not_null" TO "teams_id_not_null_snowkey_old1";
    END IF;
END
$snowkey$;
DO $snowkey$
BEGIN
    IF EXISTS (SELECT FROM pg_constraint WHERE conrelid = '"public"."teams"'::regclass AND conname = 'teams_id_not_null_snowkey_new1') THEN
        ALTER TABLE "public"."teams" RENAME CONSTRAINT "teams_id_not_null_snowkey_new1" TO "teams_id_not_null";
    END IF;
END
$snowkey$;
ALTER TABLE "public"."teams" ALTER "id" SET DEFAULT snowkey.next_id();
ALTER TABLE "public"."teams" DROP CONSTRAINT "teams_pkey", ADD CONSTRAINT "teams_pkey" PRIMARY KEY USING INDEX "teams_pkey_snowkey_new11";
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

    IF NOT snowkey_updating AND snowkey_new_key IS NOT TRUE THEN
    DECLARE
        snowkey_hash bigint;
        snowkey_stored boolean; -- whether a row has the proposed key; NULL if there is nothing to claim
        snowkey_callers pg_catalog.text;
        snowkey_statement pg_catalog.text;
    BEGIN
        BEGIN
            SELECT hash_record_extended(ROW(snowkey_k0::text), 11),
                EXISTS (SELECT FROM "public"."teams" stored WHERE (id) OPERATOR(pg_catalog.=) snowkey_k0)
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
                IF starts_with(current_setting('snowkey.updates_11', true), snowkey_statement) IS NOT TRUE THEN
                    PERFORM set_config('snowkey.updates_11', concat(snowkey_statement, (
                        SELECT CASE
                            WHEN sql !~* 'do[[:space:]]+update[[:space:]]*(set|--|/[*])' THEN false
                            WHEN sql !~* 'do[[:space:]]+nothing' THEN true
                            WHEN sql !~* 'into[[:space:]]+([^[:space:]]+[.])?"?teams"?[[:space:](]' THEN true
                            -- Of both kinds of clause, the first after the table's name decides.
                            ELSE regexp_replace(sql, 'do[[:space:]]+nothing', chr(1), 'gi')
                                ~* ('into[[:space:]]+([^[:space:]]+[.])?"?teams"?[[:space:](]'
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
                EXIT WHEN current_setting('snowkey.updates_11') <> snowkey_statement || 't';
                PERFORM FROM (SELECT * FROM (SELECT (id) AS snowkey_k0 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL) k,
                    "public"."teams" stored WHERE (id) OPERATOR(pg_catalog.=) snowkey_k0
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
                        "public"."teams" stored WHERE (id) OPERATOR(pg_catalog.=) snowkey_k0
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
                "public"."teams" stored WHERE (id) OPERATOR(pg_catalog.=) snowkey_k0);
            EXIT WHEN NOT snowkey_stored;
        END LOOP;
    END;
    END IF;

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
ALTER TABLE "public"."members" RENAME "id" TO "legacy_uuid";
ALTER TABLE "public"."members" RENAME "id_snowkey_new1" TO "id";
DO $snowkey$
BEGIN
    IF EXISTS (SELECT FROM pg_constraint WHERE conrelid = '"public"."members"'::regclass AND conname = 'members_id_not_null') THEN
        ALTER TABLE "public"."members" RENAME CONSTRAINT "members_id_not_null" TO "members_id_not_null_snowkey_old1";
    END IF;
END
$snowkey$;
DO $snowkey$
BEGIN
    IF EXISTS (SELECT FROM pg_constraint WHERE conrelid = '"public"."members"'::regclass AND conname = 'members_id_not_null_snowkey_new1') THEN
        ALTER TABLE "public"."members" RENAME CONSTRAINT "members_id_not_null_snowkey_new1" TO "members_id_not_null";
    END IF;
END
$snowkey$;
ALTER TABLE "public"."members" RENAME "team_id" TO "team_id_snowkey_old2";
ALTER TABLE "public"."members" RENAME "team_id_snowkey_new2" TO "team_id";
DO $snowkey$
BEGIN
    IF EXISTS (SELECT FROM pg_constraint WHERE conrelid = '"public"."members"'::regclass AND conname = 'members_team_id_not_null') THEN
        ALTER TABLE "public"."members" RENAME CONSTRAINT "members_team_id_not_null" TO "members_team_id_not_null_snowkey_old2";
    END IF;
END
$snowkey$;
DO $snowkey$
BEGIN
    IF EXISTS (SELECT FROM pg_constraint WHERE conrelid = '"public"."members"'::regclass AND conname = 'members_team_id_not_null_snowkey_new2') THEN
        ALTER TABLE "public"."members" RENAME CONSTRAINT "members_team_id_not_null_snowkey_new2" TO "members_team_id_not_null";
    END IF;
END
$snowkey$;
ALTER TABLE "public"."members" RENAME "boss_id" TO "boss_id_snowkey_old3";
ALTER TABLE "public"."members" RENAME "boss_id_snowkey_new3" TO "boss_id";
DO $snowkey$
BEGIN
    IF EXISTS (SELECT FROM pg_constraint WHERE conrelid = '"public"."members"'::regclass AND conname = 'not_own_boss') THEN
        ALTER TABLE "public"."members" RENAME CONSTRAINT "not_own_boss" TO "not_own_boss_snowkey_old1";
    END IF;
END
$snowkey$;
DO $snowkey$
BEGIN
    IF EXISTS (SELECT FROM pg_constraint WHERE conrelid = '"public"."members"'::regclass AND conname = 'not_own_boss_snowkey_new1') THEN
        ALTER TABLE "public"."members" RENAME CONSTRAINT "not_own_boss_snowkey_new1" TO "not_own_boss";
    END IF;
END
$snowkey$;
ALTER INDEX IF EXISTS "public"."either" RENAME TO "either_snowkey_old2";
ALTER INDEX IF EXISTS "public"."either_snowkey_new2" RENAME TO "either";
ALTER INDEX IF EXISTS "public"."hashed" RENAME TO "hashed_snowkey_old3";
ALTER INDEX IF EXISTS "public"."hashed_snowkey_new3" RENAME TO "hashed";
ALTER TABLE "public"."members" DROP CONSTRAINT "member's key", ADD CONSTRAINT "member's key" PRIMARY KEY USING INDEX "member's key_snowkey_new4";
COMMENT ON CONSTRAINT "member's key" ON "public"."members" IS 'primary key';
COMMENT ON INDEX "public"."member's key" IS 'its index';
ALTER TABLE "public"."members" CLUSTER ON "member's key";
ALTER TABLE "public"."members" REPLICA IDENTITY USING INDEX "members_team_id_id_key_snowkey_new5";
CREATE OR REPLACE FUNCTION snowkey.sync_2() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER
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
            EXIT snowkey_column WHEN NEW."team_id" = OLD."team_id"
                AND NEW."team_id_snowkey_old2" IS NOT DISTINCT FROM OLD."team_id_snowkey_old2";
            -- The column that changed leads, and the other is cleared to be looked up.
            IF NEW."team_id" IS NOT DISTINCT FROM OLD."team_id" THEN
                NEW."team_id" := NULL;
            ELSIF NEW."team_id_snowkey_old2" IS NOT DISTINCT FROM OLD."team_id_snowkey_old2" THEN
                NEW."team_id_snowkey_old2" := NULL;
            END IF;
        END IF;
        -- The value is usually in the map already.
        IF NEW."team_id" IS NULL THEN
            EXIT snowkey_column WHEN NEW."team_id_snowkey_old2" IS NULL;
            SELECT m.id INTO NEW."team_id" FROM snowkey.map m WHERE m.uuid = NEW."team_id_snowkey_old2";
        ELSIF NEW."team_id_snowkey_old2" IS NULL THEN
            SELECT m.uuid INTO NEW."team_id_snowkey_old2" FROM snowkey.map m WHERE m.id = NEW."team_id";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."team_id_snowkey_old2", NEW."team_id"
            FROM snowkey.pair(NEW."team_id_snowkey_old2"::text, NEW."team_id", false);
        END IF;
    END;

    <<snowkey_column>>
    BEGIN
        IF snowkey_updating THEN
            EXIT snowkey_column WHEN NEW."boss_id" = OLD."boss_id"
                AND NEW."boss_id_snowkey_old3" IS NOT DISTINCT FROM OLD."boss_id_snowkey_old3";
            -- The column that changed leads, and the other is cleared to be looked up.
            IF NEW."boss_id" IS NOT DISTINCT FROM OLD."boss_id" THEN
                NEW."boss_id" := NULL;
            ELSIF NEW."boss_id_snowkey_old3" IS NOT DISTINCT FROM OLD."boss_id_snowkey_old3" THEN
                NEW."boss_id_snowkey_old3" := NULL;
            END IF;
        END IF;
        -- The value is usually in the map already.
        IF NEW."boss_id" IS NULL THEN
            EXIT snowkey_column WHEN NEW."boss_id_snowkey_old3" IS NULL;
            SELECT m.id INTO NEW."boss_id" FROM snowkey.map m WHERE m.uuid = NEW."boss_id_snowkey_old3";
        ELSIF NEW."boss_id_snowkey_old3" IS NULL THEN
            SELECT m.uuid INTO NEW."boss_id_snowkey_old3" FROM snowkey.map m WHERE m.id = NEW."boss_id";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."boss_id_snowkey_old3", NEW."boss_id"
            FROM snowkey.pair(NEW."boss_id_snowkey_old3"::text, NEW."boss_id", false);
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
                EXISTS (SELECT FROM "public"."members" stored WHERE (id) OPERATOR(pg_catalog.=) snowkey_k0)
            INTO snowkey_hash, snowkey_stored
            FROM (SELECT * FROM (SELECT (id) AS snowkey_k0 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL) k;
            -- Another unique index may turn the row away, and then nobody should wait for it.
            IF NOT snowkey_stored AND snowkey_new_key IS NOT TRUE AND EXISTS (
                SELECT FROM (SELECT * FROM (SELECT (team_id) AS snowkey_k0, (id) AS snowkey_k1 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL AND snowkey_k1 IS NOT NULL) k,
                "public"."members" stored WHERE (team_id) OPERATOR(pg_catalog.=) snowkey_k0 AND (id) OPERATOR(pg_catalog.=) snowkey_k1
            ) THEN
                snowkey_stored := NULL;
            END IF;
            -- Another unique index may turn the row away, and then nobody should wait for it.
            IF NOT snowkey_stored AND EXISTS (
                SELECT FROM (SELECT * FROM (SELECT CASE WHEN ((boss_id IS NOT NULL)) THEN (team_id) END AS snowkey_k0, CASE WHEN ((boss_id IS NOT NULL)) THEN (lower(name)) END AS snowkey_k1 FROM (SELECT NEW.*) proposed WHERE (boss_id IS NOT NULL)) k WHERE snowkey_k0 IS NOT NULL AND snowkey_k1 IS NOT NULL) k,
                "public"."members" stored WHERE ((boss_id IS NOT NULL)) AND (team_id) OPERATOR(pg_catalog.=) snowkey_k0 AND (lower(name)) OPERATOR(pg_catalog.=) snowkey_k1
            ) THEN
                snowkey_stored := NULL;
            END IF;
            -- Another unique index may turn the row away, and then nobody should wait for it.
            IF NOT snowkey_stored AND EXISTS (
                SELECT FROM (SELECT * FROM (SELECT (boss_id) AS snowkey_k0, (name) AS snowkey_k1 FROM (SELECT NEW.*) proposed) k) k,
                "public"."members" stored WHERE ((boss_id) OPERATOR(pg_catalog.=) snowkey_k0 OR (boss_id) IS NULL AND snowkey_k0 IS NULL) AND ((name) OPERATOR(pg_catalog.=) snowkey_k1 OR (name) IS NULL AND snowkey_k1 IS NULL)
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
                            WHEN sql !~* 'into[[:space:]]+([^[:space:]]+[.])?"?members"?[[:space:](]' THEN true
                            -- Of both kinds of clause, the first after the table's name decides.
                            ELSE regexp_replace(sql, 'do[[:space:]]+nothing', chr(1), 'gi')
                                ~* ('into[[:space:]]+([^[:space:]]+[.])?"?members"?[[:space:](]'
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
                    "public"."members" stored WHERE (id) OPERATOR(pg_catalog.=) snowkey_k0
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
                        "public"."members" stored WHERE (id) OPERATOR(pg_catalog.=) snowkey_k0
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
                "public"."members" stored WHERE (id) OPERATOR(pg_catalog.=) snowkey_k0);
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
            SELECT hash_record_extended(ROW(snowkey_k0::text, snowkey_k1::text), 5),
                EXISTS (SELECT FROM "public"."members" stored WHERE (team_id) OPERATOR(pg_catalog.=) snowkey_k0 AND (id) OPERATOR(pg_catalog.=) snowkey_k1)
            INTO snowkey_hash, snowkey_stored
            FROM (SELECT * FROM (SELECT (team_id) AS snowkey_k0, (id) AS snowkey_k1 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL AND snowkey_k1 IS NOT NULL) k;
            -- Another unique index may turn the row away, and then nobody should wait for it.
            IF NOT snowkey_stored AND snowkey_new_key IS NOT TRUE AND EXISTS (
                SELECT FROM (SELECT * FROM (SELECT (id) AS snowkey_k0 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL) k,
                "public"."members" stored WHERE (id) OPERATOR(pg_catalog.=) snowkey_k0
            ) THEN
                snowkey_stored := NULL;
            END IF;
            -- Another unique index may turn the row away, and then nobody should wait for it.
            IF NOT snowkey_stored AND EXISTS (
                SELECT FROM (SELECT * FROM (SELECT CASE WHEN ((boss_id IS NOT NULL)) THEN (team_id) END AS snowkey_k0, CASE WHEN ((boss_id IS NOT NULL)) THEN (lower(name)) END AS snowkey_k1 FROM (SELECT NEW.*) proposed WHERE (boss_id IS NOT NULL)) k WHERE snowkey_k0 IS NOT NULL AND snowkey_k1 IS NOT NULL) k,
                "public"."members" stored WHERE ((boss_id IS NOT NULL)) AND (team_id) OPERATOR(pg_catalog.=) snowkey_k0 AND (lower(name)) OPERATOR(pg_catalog.=) snowkey_k1
            ) THEN
                snowkey_stored := NULL;
            END IF;
            -- Another unique index may turn the row away, and then nobody should wait for it.
            IF NOT snowkey_stored AND EXISTS (
                SELECT FROM (SELECT * FROM (SELECT (boss_id) AS snowkey_k0, (name) AS snowkey_k1 FROM (SELECT NEW.*) proposed) k) k,
                "public"."members" stored WHERE ((boss_id) OPERATOR(pg_catalog.=) snowkey_k0 OR (boss_id) IS NULL AND snowkey_k0 IS NULL) AND ((name) OPERATOR(pg_catalog.=) snowkey_k1 OR (name) IS NULL AND snowkey_k1 IS NULL)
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
                IF starts_with(current_setting('snowkey.updates_5', true), snowkey_statement) IS NOT TRUE THEN
                    PERFORM set_config('snowkey.updates_5', concat(snowkey_statement, (
                        SELECT CASE
                            WHEN sql !~* 'do[[:space:]]+update[[:space:]]*(set|--|/[*])' THEN false
                            WHEN sql !~* 'do[[:space:]]+nothing' THEN true
                            WHEN sql !~* 'into[[:space:]]+([^[:space:]]+[.])?"?members"?[[:space:](]' THEN true
                            -- Of both kinds of clause, the first after the table's name decides.
                            ELSE regexp_replace(sql, 'do[[:space:]]+nothing', chr(1), 'gi')
                                ~* ('into[[:space:]]+([^[:space:]]+[.])?"?members"?[[:space:](]'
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
                EXIT WHEN current_setting('snowkey.updates_5') <> snowkey_statement || 't';
                PERFORM FROM (SELECT * FROM (SELECT (team_id) AS snowkey_k0, (id) AS snowkey_k1 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL AND snowkey_k1 IS NOT NULL) k,
                    "public"."members" stored WHERE (team_id) OPERATOR(pg_catalog.=) snowkey_k0 AND (id) OPERATOR(pg_catalog.=) snowkey_k1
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
                        SELECT FROM (SELECT * FROM (SELECT (team_id) AS snowkey_k0, (id) AS snowkey_k1 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL AND snowkey_k1 IS NOT NULL) k,
                        "public"."members" stored WHERE (team_id) OPERATOR(pg_catalog.=) snowkey_k0 AND (id) OPERATOR(pg_catalog.=) snowkey_k1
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
                SELECT FROM (SELECT * FROM (SELECT (team_id) AS snowkey_k0, (id) AS snowkey_k1 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL AND snowkey_k1 IS NOT NULL) k,
                "public"."members" stored WHERE (team_id) OPERATOR(pg_catalog.=) snowkey_k0 AND (id) OPERATOR(pg_catalog.=) snowkey_k1);
            EXIT WHEN NOT snowkey_stored;
        END LOOP;
    END;
    END IF;

    IF NOT snowkey_updating THEN
    DECLARE
        snowkey_hash bigint;
        snowkey_stored boolean; -- whether a row has the proposed key; NULL if there is nothing to claim
        snowkey_callers pg_catalog.text;
        snowkey_statement pg_catalog.text;
    BEGIN
        BEGIN
            SELECT hash_record_extended(ROW(snowkey_k0::text, snowkey_k1), 6),
                EXISTS (SELECT FROM "public"."members" stored WHERE ((boss_id IS NOT NULL)) AND (team_id) OPERATOR(pg_catalog.=) snowkey_k0 AND (lower(name)) OPERATOR(pg_catalog.=) snowkey_k1)
            INTO snowkey_hash, snowkey_stored
            FROM (SELECT * FROM (SELECT CASE WHEN ((boss_id IS NOT NULL)) THEN (team_id) END AS snowkey_k0, CASE WHEN ((boss_id IS NOT NULL)) THEN (lower(name)) END AS snowkey_k1 FROM (SELECT NEW.*) proposed WHERE (boss_id IS NOT NULL)) k WHERE snowkey_k0 IS NOT NULL AND snowkey_k1 IS NOT NULL) k;
            -- Another unique index may turn the row away, and then nobody should wait for it.
            IF NOT snowkey_stored AND snowkey_new_key IS NOT TRUE AND EXISTS (
                SELECT FROM (SELECT * FROM (SELECT (id) AS snowkey_k0 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL) k,
                "public"."members" stored WHERE (id) OPERATOR(pg_catalog.=) snowkey_k0
            ) THEN
                snowkey_stored := NULL;
            END IF;
            -- Another unique index may turn the row away, and then nobody should wait for it.
            IF NOT snowkey_stored AND snowkey_new_key IS NOT TRUE AND EXISTS (
                SELECT FROM (SELECT * FROM (SELECT (team_id) AS snowkey_k0, (id) AS snowkey_k1 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL AND snowkey_k1 IS NOT NULL) k,
                "public"."members" stored WHERE (team_id) OPERATOR(pg_catalog.=) snowkey_k0 AND (id) OPERATOR(pg_catalog.=) snowkey_k1
            ) THEN
                snowkey_stored := NULL;
            END IF;
            -- Another unique index may turn the row away, and then nobody should wait for it.
            IF NOT snowkey_stored AND EXISTS (
                SELECT FROM (SELECT * FROM (SELECT (boss_id) AS snowkey_k0, (name) AS snowkey_k1 FROM (SELECT NEW.*) proposed) k) k,
                "public"."members" stored WHERE ((boss_id) OPERATOR(pg_catalog.=) snowkey_k0 OR (boss_id) IS NULL AND snowkey_k0 IS NULL) AND ((name) OPERATOR(pg_catalog.=) snowkey_k1 OR (name) IS NULL AND snowkey_k1 IS NULL)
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
                IF starts_with(current_setting('snowkey.updates_6', true), snowkey_statement) IS NOT TRUE THEN
                    PERFORM set_config('snowkey.updates_6', concat(snowkey_statement, (
                        SELECT CASE
                            WHEN sql !~* 'do[[:space:]]+update[[:space:]]*(set|--|/[*])' THEN false
                            WHEN sql !~* 'do[[:space:]]+nothing' THEN true
                            WHEN sql !~* 'into[[:space:]]+([^[:space:]]+[.])?"?members"?[[:space:](]' THEN true
                            -- Of both kinds of clause, the first after the table's name decides.
                            ELSE regexp_replace(sql, 'do[[:space:]]+nothing', chr(1), 'gi')
                                ~* ('into[[:space:]]+([^[:space:]]+[.])?"?members"?[[:space:](]'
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
                EXIT WHEN current_setting('snowkey.updates_6') <> snowkey_statement || 't';
                -- After a wait, PostgreSQL tests the row's new version, which may have left the index.
                PERFORM FROM "public"."members" stored WHERE stored.ctid = (
                    SELECT stored.ctid FROM (SELECT * FROM (SELECT CASE WHEN ((boss_id IS NOT NULL)) THEN (team_id) END AS snowkey_k0, CASE WHEN ((boss_id IS NOT NULL)) THEN (lower(name)) END AS snowkey_k1 FROM (SELECT NEW.*) proposed WHERE (boss_id IS NOT NULL)) k WHERE snowkey_k0 IS NOT NULL AND snowkey_k1 IS NOT NULL) k,
                    "public"."members" stored WHERE ((boss_id IS NOT NULL)) AND (team_id) OPERATOR(pg_catalog.=) snowkey_k0 AND (lower(name)) OPERATOR(pg_catalog.=) snowkey_k1 LIMIT 1)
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
                        SELECT FROM (SELECT * FROM (SELECT CASE WHEN ((boss_id IS NOT NULL)) THEN (team_id) END AS snowkey_k0, CASE WHEN ((boss_id IS NOT NULL)) THEN (lower(name)) END AS snowkey_k1 FROM (SELECT NEW.*) proposed WHERE (boss_id IS NOT NULL)) k WHERE snowkey_k0 IS NOT NULL AND snowkey_k1 IS NOT NULL) k,
                        "public"."members" stored WHERE ((boss_id IS NOT NULL)) AND (team_id) OPERATOR(pg_catalog.=) snowkey_k0 AND (lower(name)) OPERATOR(pg_catalog.=) snowkey_k1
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
                SELECT FROM (SELECT * FROM (SELECT CASE WHEN ((boss_id IS NOT NULL)) THEN (team_id) END AS snowkey_k0, CASE WHEN ((boss_id IS NOT NULL)) THEN (lower(name)) END AS snowkey_k1 FROM (SELECT NEW.*) proposed WHERE (boss_id IS NOT NULL)) k WHERE snowkey_k0 IS NOT NULL AND snowkey_k1 IS NOT NULL) k,
                "public"."members" stored WHERE ((boss_id IS NOT NULL)) AND (team_id) OPERATOR(pg_catalog.=) snowkey_k0 AND (lower(name)) OPERATOR(pg_catalog.=) snowkey_k1);
            EXIT WHEN NOT snowkey_stored;
        END LOOP;
    END;
    END IF;

    IF NOT snowkey_updating THEN
    DECLARE
        snowkey_hash bigint;
        snowkey_stored boolean; -- whether a row has the proposed key; NULL if there is nothing to claim
        snowkey_callers pg_catalog.text;
        snowkey_statement pg_catalog.text;
    BEGIN
        BEGIN
            SELECT hash_record_extended(ROW(snowkey_k0::text, snowkey_k1), 7),
                EXISTS (SELECT FROM "public"."members" stored WHERE ((boss_id) OPERATOR(pg_catalog.=) snowkey_k0 OR (boss_id) IS NULL AND snowkey_k0 IS NULL) AND ((name) OPERATOR(pg_catalog.=) snowkey_k1 OR (name) IS NULL AND snowkey_k1 IS NULL))
            INTO snowkey_hash, snowkey_stored
            FROM (SELECT * FROM (SELECT (boss_id) AS snowkey_k0, (name) AS snowkey_k1 FROM (SELECT NEW.*) proposed) k) k;
            -- Another unique index may turn the row away, and then nobody should wait for it.
            IF NOT snowkey_stored AND snowkey_new_key IS NOT TRUE AND EXISTS (
                SELECT FROM (SELECT * FROM (SELECT (id) AS snowkey_k0 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL) k,
                "public"."members" stored WHERE (id) OPERATOR(pg_catalog.=) snowkey_k0
            ) THEN
                snowkey_stored := NULL;
            END IF;
            -- Another unique index may turn the row away, and then nobody should wait for it.
            IF NOT snowkey_stored AND snowkey_new_key IS NOT TRUE AND EXISTS (
                SELECT FROM (SELECT * FROM (SELECT (team_id) AS snowkey_k0, (id) AS snowkey_k1 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL AND snowkey_k1 IS NOT NULL) k,
                "public"."members" stored WHERE (team_id) OPERATOR(pg_catalog.=) snowkey_k0 AND (id) OPERATOR(pg_catalog.=) snowkey_k1
            ) THEN
                snowkey_stored := NULL;
            END IF;
            -- Another unique index may turn the row away, and then nobody should wait for it.
            IF NOT snowkey_stored AND EXISTS (
                SELECT FROM (SELECT * FROM (SELECT CASE WHEN ((boss_id IS NOT NULL)) THEN (team_id) END AS snowkey_k0, CASE WHEN ((boss_id IS NOT NULL)) THEN (lower(name)) END AS snowkey_k1 FROM (SELECT NEW.*) proposed WHERE (boss_id IS NOT NULL)) k WHERE snowkey_k0 IS NOT NULL AND snowkey_k1 IS NOT NULL) k,
                "public"."members" stored WHERE ((boss_id IS NOT NULL)) AND (team_id) OPERATOR(pg_catalog.=) snowkey_k0 AND (lower(name)) OPERATOR(pg_catalog.=) snowkey_k1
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
                IF starts_with(current_setting('snowkey.updates_7', true), snowkey_statement) IS NOT TRUE THEN
                    PERFORM set_config('snowkey.updates_7', concat(snowkey_statement, (
                        SELECT CASE
                            WHEN sql !~* 'do[[:space:]]+update[[:space:]]*(set|--|/[*])' THEN false
                            WHEN sql !~* 'do[[:space:]]+nothing' THEN true
                            WHEN sql !~* 'into[[:space:]]+([^[:space:]]+[.])?"?members"?[[:space:](]' THEN true
                            -- Of both kinds of clause, the first after the table's name decides.
                            ELSE regexp_replace(sql, 'do[[:space:]]+nothing', chr(1), 'gi')
                                ~* ('into[[:space:]]+([^[:space:]]+[.])?"?members"?[[:space:](]'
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
                EXIT WHEN current_setting('snowkey.updates_7') <> snowkey_statement || 't';
                PERFORM FROM (SELECT * FROM (SELECT (boss_id) AS snowkey_k0, (name) AS snowkey_k1 FROM (SELECT NEW.*) proposed) k) k,
                    "public"."members" stored WHERE ((boss_id) OPERATOR(pg_catalog.=) snowkey_k0 OR (boss_id) IS NULL AND snowkey_k0 IS NULL) AND ((name) OPERATOR(pg_catalog.=) snowkey_k1 OR (name) IS NULL AND snowkey_k1 IS NULL)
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
                        SELECT FROM (SELECT * FROM (SELECT (boss_id) AS snowkey_k0, (name) AS snowkey_k1 FROM (SELECT NEW.*) proposed) k) k,
                        "public"."members" stored WHERE ((boss_id) OPERATOR(pg_catalog.=) snowkey_k0 OR (boss_id) IS NULL AND snowkey_k0 IS NULL) AND ((name) OPERATOR(pg_catalog.=) snowkey_k1 OR (name) IS NULL AND snowkey_k1 IS NULL)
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
                SELECT FROM (SELECT * FROM (SELECT (boss_id) AS snowkey_k0, (name) AS snowkey_k1 FROM (SELECT NEW.*) proposed) k) k,
                "public"."members" stored WHERE ((boss_id) OPERATOR(pg_catalog.=) snowkey_k0 OR (boss_id) IS NULL AND snowkey_k0 IS NULL) AND ((name) OPERATOR(pg_catalog.=) snowkey_k1 OR (name) IS NULL AND snowkey_k1 IS NULL));
            EXIT WHEN NOT snowkey_stored;
        END LOOP;
    END;
    END IF;

    RETURN NEW;
END
$snowkey$;
ALTER TABLE "public"."profiles" RENAME "member_id" TO "legacy_uuid";
ALTER TABLE "public"."profiles" RENAME "member_id_snowkey_new1" TO "member_id";
DO $snowkey$
BEGIN
    IF EXISTS (SELECT FROM pg_constraint WHERE conrelid = '"public"."profiles"'::regclass AND conname = 'profiles_member_id_not_null') THEN
        ALTER TABLE "public"."profiles" RENAME CONSTRAINT "profiles_member_id_not_null" TO "profiles_member_id_not_null_snowkey_old1";
    END IF;
END
$snowkey$;
DO $snowkey$
BEGIN
    IF EXISTS (SELECT FROM pg_constraint WHERE conrelid = '"public"."profiles"'::regclass AND conname = 'profiles_member_id_not_null_snowkey_new1') THEN
        ALTER TABLE "public"."profiles" RENAME CONSTRAINT "profiles_member_id_not_null_snowkey_new1" TO "profiles_member_id_not_null";
    END IF;
END
$snowkey$;
ALTER TABLE "public"."profiles" DROP CONSTRAINT "profiles_pkey", ADD CONSTRAINT "profiles_pkey" PRIMARY KEY USING INDEX "profiles_pkey_snowkey_new9";
CREATE OR REPLACE FUNCTION snowkey.sync_3() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER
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
            EXIT snowkey_column WHEN NEW."member_id" = OLD."member_id"
                AND NEW."legacy_uuid" IS NOT DISTINCT FROM OLD."legacy_uuid";
            -- The column that changed leads, and the other is cleared to be looked up.
            IF NEW."member_id" IS NOT DISTINCT FROM OLD."member_id" THEN
                NEW."member_id" := NULL;
                NEW."legacy_uuid" := coalesce(NEW."legacy_uuid", OLD."legacy_uuid");
            ELSIF NEW."legacy_uuid" IS NOT DISTINCT FROM OLD."legacy_uuid" THEN
                NEW."legacy_uuid" := NULL;
            END IF;
        END IF;
        -- The value is usually in the map already.
        IF NEW."member_id" IS NULL THEN
            EXIT snowkey_column WHEN NEW."legacy_uuid" IS NULL;
            SELECT m.id INTO NEW."member_id" FROM snowkey.map m WHERE m.uuid = NEW."legacy_uuid";
        ELSIF NEW."legacy_uuid" IS NULL THEN
            SELECT m.uuid INTO NEW."legacy_uuid" FROM snowkey.map m WHERE m.id = NEW."member_id";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."legacy_uuid", NEW."member_id"
            FROM snowkey.pair(NEW."legacy_uuid"::text, NEW."member_id", false);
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
            SELECT hash_record_extended(ROW(snowkey_k0::text), 9),
                EXISTS (SELECT FROM "public"."profiles" stored WHERE (member_id) OPERATOR(pg_catalog.=) snowkey_k0)
            INTO snowkey_hash, snowkey_stored
            FROM (SELECT * FROM (SELECT (member_id) AS snowkey_k0 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL) k;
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
                IF starts_with(current_setting('snowkey.updates_9', true), snowkey_statement) IS NOT TRUE THEN
                    PERFORM set_config('snowkey.updates_9', concat(snowkey_statement, (
                        SELECT CASE
                            WHEN sql !~* 'do[[:space:]]+update[[:space:]]*(set|--|/[*])' THEN false
                            WHEN sql !~* 'do[[:space:]]+nothing' THEN true
                            WHEN sql !~* 'into[[:space:]]+([^[:space:]]+[.])?"?profiles"?[[:space:](]' THEN true
                            -- Of both kinds of clause, the first after the table's name decides.
                            ELSE regexp_replace(sql, 'do[[:space:]]+nothing', chr(1), 'gi')
                                ~* ('into[[:space:]]+([^[:space:]]+[.])?"?profiles"?[[:space:](]'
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
                EXIT WHEN current_setting('snowkey.updates_9') <> snowkey_statement || 't';
                PERFORM FROM (SELECT * FROM (SELECT (member_id) AS snowkey_k0 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL) k,
                    "public"."profiles" stored WHERE (member_id) OPERATOR(pg_catalog.=) snowkey_k0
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
                        SELECT FROM (SELECT * FROM (SELECT (member_id) AS snowkey_k0 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL) k,
                        "public"."profiles" stored WHERE (member_id) OPERATOR(pg_catalog.=) snowkey_k0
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
                SELECT FROM (SELECT * FROM (SELECT (member_id) AS snowkey_k0 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL) k,
                "public"."profiles" stored WHERE (member_id) OPERATOR(pg_catalog.=) snowkey_k0);
            EXIT WHEN NOT snowkey_stored;
        END LOOP;
    END;
    END IF;

    RETURN NEW;
END
$snowkey$;
ALTER TABLE "public"."docs" RENAME "team_id" TO "team_id_snowkey_old1";
ALTER TABLE "public"."docs" RENAME "team_id_snowkey_new1" TO "team_id";
DO $snowkey$
BEGIN
    IF EXISTS (SELECT FROM pg_constraint WHERE conrelid = '"public"."docs"'::regclass AND conname = 'docs_team_id_not_null') THEN
        ALTER TABLE "public"."docs" RENAME CONSTRAINT "docs_team_id_not_null" TO "docs_team_id_not_null_snowkey_old1";
    END IF;
END
$snowkey$;
DO $snowkey$
BEGIN
    IF EXISTS (SELECT FROM pg_constraint WHERE conrelid = '"public"."docs"'::regclass AND conname = 'docs_team_id_not_null_snowkey_new1') THEN
        ALTER TABLE "public"."docs" RENAME CONSTRAINT "docs_team_id_not_null_snowkey_new1" TO "docs_team_id_not_null";
    END IF;
END
$snowkey$;
ALTER TABLE "public"."docs" RENAME "id" TO "legacy_uuid";
ALTER TABLE "public"."docs" RENAME "id_snowkey_new2" TO "id";
DO $snowkey$
BEGIN
    IF EXISTS (SELECT FROM pg_constraint WHERE conrelid = '"public"."docs"'::regclass AND conname = 'docs_id_not_null') THEN
        ALTER TABLE "public"."docs" RENAME CONSTRAINT "docs_id_not_null" TO "docs_id_not_null_snowkey_old2";
    END IF;
END
$snowkey$;
DO $snowkey$
BEGIN
    IF EXISTS (SELECT FROM pg_constraint WHERE conrelid = '"public"."docs"'::regclass AND conname = 'docs_id_not_null_snowkey_new2') THEN
        ALTER TABLE "public"."docs" RENAME CONSTRAINT "docs_id_not_null_snowkey_new2" TO "docs_id_not_null";
    END IF;
END
$snowkey$;
ALTER TABLE "public"."docs" DROP CONSTRAINT "docs_pkey", ADD CONSTRAINT "docs_pkey" PRIMARY KEY USING INDEX "docs_pkey_snowkey_new1";
CREATE OR REPLACE FUNCTION snowkey.sync_4() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER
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
        IF NEW."team_id_snowkey_old1" IS NOT NULL THEN
            EXIT snowkey_shortcut WHEN NEW."team_id" IS NOT NULL;
            SELECT m.id INTO NEW."team_id" FROM snowkey.map m
            WHERE m.uuid OPERATOR(pg_catalog.=) NEW."team_id_snowkey_old1"::pg_catalog.uuid;
            EXIT snowkey_shortcut WHEN NOT FOUND;
        ELSIF NEW."team_id" IS NOT NULL THEN
            SELECT m.uuid
            INTO NEW."team_id_snowkey_old1" FROM snowkey.map m WHERE m.id OPERATOR(pg_catalog.=) NEW."team_id";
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
            EXIT snowkey_column WHEN NEW."team_id" = OLD."team_id"
                AND NEW."team_id_snowkey_old1" IS NOT DISTINCT FROM OLD."team_id_snowkey_old1";
            -- The column that changed leads, and the other is cleared to be looked up.
            IF NEW."team_id" IS NOT DISTINCT FROM OLD."team_id" THEN
                NEW."team_id" := NULL;
            ELSIF NEW."team_id_snowkey_old1" IS NOT DISTINCT FROM OLD."team_id_snowkey_old1" THEN
                NEW."team_id_snowkey_old1" := NULL;
            END IF;
        END IF;
        -- The value is usually in the map already.
        IF NEW."team_id" IS NULL THEN
            EXIT snowkey_column WHEN NEW."team_id_snowkey_old1" IS NULL;
            SELECT m.id INTO NEW."team_id" FROM snowkey.map m WHERE m.uuid = NEW."team_id_snowkey_old1";
        ELSIF NEW."team_id_snowkey_old1" IS NULL THEN
            SELECT m.uuid INTO NEW."team_id_snowkey_old1" FROM snowkey.map m WHERE m.id = NEW."team_id";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."team_id_snowkey_old1", NEW."team_id"
            FROM snowkey.pair(NEW."team_id_snowkey_old1"::text, NEW."team_id", false);
        END IF;
    END;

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

    IF NOT snowkey_updating AND snowkey_new_key IS NOT TRUE THEN
    DECLARE
        snowkey_hash bigint;
        snowkey_stored boolean; -- whether a row has the proposed key; NULL if there is nothing to claim
        snowkey_callers pg_catalog.text;
        snowkey_statement pg_catalog.text;
    BEGIN
        BEGIN
            SELECT hash_record_extended(ROW(snowkey_k0::text, snowkey_k1::text), 1),
                EXISTS (SELECT FROM "public"."docs" stored WHERE (team_id) OPERATOR(pg_catalog.=) snowkey_k0 AND (id) OPERATOR(pg_catalog.=) snowkey_k1)
            INTO snowkey_hash, snowkey_stored
            FROM (SELECT * FROM (SELECT (team_id) AS snowkey_k0, (id) AS snowkey_k1 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL AND snowkey_k1 IS NOT NULL) k;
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
                            WHEN sql !~* 'into[[:space:]]+([^[:space:]]+[.])?"?docs"?[[:space:](]' THEN true
                            -- Of both kinds of clause, the first after the table's name decides.
                            ELSE regexp_replace(sql, 'do[[:space:]]+nothing', chr(1), 'gi')
                                ~* ('into[[:space:]]+([^[:space:]]+[.])?"?docs"?[[:space:](]'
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
                PERFORM FROM (SELECT * FROM (SELECT (team_id) AS snowkey_k0, (id) AS snowkey_k1 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL AND snowkey_k1 IS NOT NULL) k,
                    "public"."docs" stored WHERE (team_id) OPERATOR(pg_catalog.=) snowkey_k0 AND (id) OPERATOR(pg_catalog.=) snowkey_k1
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
                        SELECT FROM (SELECT * FROM (SELECT (team_id) AS snowkey_k0, (id) AS snowkey_k1 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL AND snowkey_k1 IS NOT NULL) k,
                        "public"."docs" stored WHERE (team_id) OPERATOR(pg_catalog.=) snowkey_k0 AND (id) OPERATOR(pg_catalog.=) snowkey_k1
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
                SELECT FROM (SELECT * FROM (SELECT (team_id) AS snowkey_k0, (id) AS snowkey_k1 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL AND snowkey_k1 IS NOT NULL) k,
                "public"."docs" stored WHERE (team_id) OPERATOR(pg_catalog.=) snowkey_k0 AND (id) OPERATOR(pg_catalog.=) snowkey_k1);
            EXIT WHEN NOT snowkey_stored;
        END LOOP;
    END;
    END IF;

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
        ALTER FUNCTION snowkey.sync_4() SET enable_seqscan = off SET jit = off;
    END IF;
END
$snowkey$;
ALTER TABLE "public"."tags" RENAME "id" TO "legacy_uuid";
ALTER TABLE "public"."tags" RENAME "id_snowkey_new1" TO "id";
DO $snowkey$
BEGIN
    IF EXISTS (SELECT FROM pg_constraint WHERE conrelid = '"public"."tags"'::regclass AND conname = 'tags_id_not_null') THEN
        ALTER TABLE "public"."tags" RENAME CONSTRAINT "tags_id_not_null" TO "tags_id_not_null_snowkey_old1";
    END IF;
END
$snowkey$;
DO $snowkey$
BEGIN
    IF EXISTS (SELECT FROM pg_constraint WHERE conrelid = '"public"."tags"'::regclass AND conname = 'tags_id_not_null_snowkey_new1') THEN
        ALTER TABLE "public"."tags" RENAME CONSTRAINT "tags_id_not_null_snowkey_new1" TO "tags_id_not_null";
    END IF;
END
$snowkey$;
ALTER TABLE "public"."tags" RENAME "parent" TO "parent_snowkey_old2";
ALTER TABLE "public"."tags" RENAME "parent_snowkey_new2" TO "parent";
ALTER TABLE "public"."tags" RENAME "team" TO "team_snowkey_old3";
ALTER TABLE "public"."tags" RENAME "team_snowkey_new3" TO "team";
ALTER TABLE "public"."tags" DROP CONSTRAINT "tags_pkey", ADD CONSTRAINT "tags_pkey" PRIMARY KEY USING INDEX "tags_pkey_snowkey_new10";
CREATE OR REPLACE FUNCTION snowkey.sync_5() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER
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
        IF NEW."parent_snowkey_old2" IS NOT NULL THEN
            EXIT snowkey_shortcut WHEN NEW."parent" IS NOT NULL;
            EXIT snowkey_shortcut WHEN NEW."parent_snowkey_old2"::pg_catalog.text
                OPERATOR(pg_catalog.=) ANY ('{"",00000000-0000-0000-0000-000000000000}');
            SELECT m.id INTO NEW."parent" FROM snowkey.map m
            WHERE m.uuid OPERATOR(pg_catalog.=) NEW."parent_snowkey_old2"::pg_catalog.uuid;
            EXIT snowkey_shortcut WHEN NOT FOUND;
        ELSIF NEW."parent" IS NOT NULL THEN
            EXIT snowkey_shortcut WHEN NEW."parent" OPERATOR(pg_catalog.=) 0;
            SELECT coalesce(m.spelling, m.uuid::pg_catalog.text)
            INTO NEW."parent_snowkey_old2" FROM snowkey.map m WHERE m.id OPERATOR(pg_catalog.=) NEW."parent";
            EXIT snowkey_shortcut WHEN NOT FOUND;
        END IF;
        IF NEW."team_snowkey_old3" IS NOT NULL THEN
            EXIT snowkey_shortcut WHEN NEW."team" IS NOT NULL;
            EXIT snowkey_shortcut WHEN NEW."team_snowkey_old3"
                OPERATOR(pg_catalog.=) ANY ('{00000000-0000-0000-0000-000000000000}');
            SELECT m.id INTO NEW."team" FROM snowkey.map m
            WHERE m.uuid OPERATOR(pg_catalog.=) NEW."team_snowkey_old3"::pg_catalog.uuid;
            EXIT snowkey_shortcut WHEN NOT FOUND;
        ELSIF NEW."team" IS NOT NULL THEN
            EXIT snowkey_shortcut WHEN NEW."team" OPERATOR(pg_catalog.=) 0;
            SELECT m.uuid
            INTO NEW."team_snowkey_old3" FROM snowkey.map m WHERE m.id OPERATOR(pg_catalog.=) NEW."team";
            EXIT snowkey_shortcut WHEN NOT FOUND;
        END IF;
        EXIT snowkey_shortcut WHEN NEW."legacy_uuid"::pg_catalog.text COLLATE pg_catalog."C"
            OPERATOR(pg_catalog.<>) NEW."legacy_uuid"::pg_catalog.uuid::pg_catalog.text;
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
            INSERT INTO snowkey.map VALUES (NEW."legacy_uuid"::uuid, snowkey.next_id(), nullif(NEW."legacy_uuid"::text COLLATE "C", NEW."legacy_uuid"::uuid::text))
            ON CONFLICT DO NOTHING RETURNING id INTO NEW."id";
        ELSIF NEW."legacy_uuid" IS NULL THEN
            INSERT INTO snowkey.map VALUES (gen_random_uuid(), NEW."id", NULL)
            ON CONFLICT DO NOTHING RETURNING uuid INTO NEW."legacy_uuid";
        ELSE
            INSERT INTO snowkey.map VALUES (NEW."legacy_uuid"::uuid, NEW."id", nullif(NEW."legacy_uuid"::text COLLATE "C", NEW."legacy_uuid"::uuid::text))
            ON CONFLICT DO NOTHING;
        END IF;
        snowkey_new_key := FOUND;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."legacy_uuid", NEW."id"
            FROM snowkey.pair(NEW."legacy_uuid"::text, NEW."id", false);
        END IF;
        -- If the map spells this key otherwise, wake the spelling trigger.
        IF snowkey_new_key IS NOT TRUE THEN
            PERFORM set_config('snowkey.respell', 'on', true) FROM snowkey.map m
            WHERE m.id = NEW."id" AND m.spelling IS DISTINCT FROM nullif(NEW."legacy_uuid"::text COLLATE "C", NEW."legacy_uuid"::uuid::text);
        END IF;
    END;

    <<snowkey_column>>
    BEGIN
        IF snowkey_updating THEN
            EXIT snowkey_column WHEN NEW."parent" = OLD."parent"
                AND NEW."parent_snowkey_old2" IS NOT DISTINCT FROM OLD."parent_snowkey_old2";
            -- The column that changed leads, and the other is cleared to be looked up.
            IF NEW."parent" IS NOT DISTINCT FROM OLD."parent" THEN
                NEW."parent" := NULL;
            ELSIF NEW."parent_snowkey_old2" IS NOT DISTINCT FROM OLD."parent_snowkey_old2" THEN
                NEW."parent_snowkey_old2" := NULL;
            END IF;
        END IF;
        IF NEW."parent_snowkey_old2" IN ('', '00000000-0000-0000-0000-000000000000') THEN
            NEW."parent" := 0;
            EXIT snowkey_column;
        ELSIF NEW."parent" = 0 THEN
            NEW."parent_snowkey_old2" := '';
            EXIT snowkey_column;
        END IF;
        -- The value is usually in the map already.
        IF NEW."parent" IS NULL THEN
            EXIT snowkey_column WHEN NEW."parent_snowkey_old2" IS NULL;
            SELECT m.id INTO NEW."parent" FROM snowkey.map m WHERE m.uuid = NEW."parent_snowkey_old2"::uuid;
        ELSIF NEW."parent_snowkey_old2" IS NULL THEN
            SELECT coalesce(m.spelling, m.uuid::text) INTO NEW."parent_snowkey_old2" FROM snowkey.map m WHERE m.id = NEW."parent";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."parent_snowkey_old2", NEW."parent"
            FROM snowkey.pair(NEW."parent_snowkey_old2"::text, NEW."parent", false);
        END IF;
    END;

    <<snowkey_column>>
    BEGIN
        IF snowkey_updating THEN
            EXIT snowkey_column WHEN NEW."team" = OLD."team"
                AND NEW."team_snowkey_old3" IS NOT DISTINCT FROM OLD."team_snowkey_old3";
            -- The column that changed leads, and the other is cleared to be looked up.
            IF NEW."team" IS NOT DISTINCT FROM OLD."team" THEN
                NEW."team" := NULL;
            ELSIF NEW."team_snowkey_old3" IS NOT DISTINCT FROM OLD."team_snowkey_old3" THEN
                NEW."team_snowkey_old3" := NULL;
            END IF;
        END IF;
        IF NEW."team_snowkey_old3" = '00000000-0000-0000-0000-000000000000' THEN
            NEW."team" := 0;
            EXIT snowkey_column;
        ELSIF NEW."team" = 0 THEN
            NEW."team_snowkey_old3" := '00000000-0000-0000-0000-000000000000';
            EXIT snowkey_column;
        END IF;
        -- The value is usually in the map already.
        IF NEW."team" IS NULL THEN
            EXIT snowkey_column WHEN NEW."team_snowkey_old3" IS NULL;
            SELECT m.id INTO NEW."team" FROM snowkey.map m WHERE m.uuid = NEW."team_snowkey_old3";
        ELSIF NEW."team_snowkey_old3" IS NULL THEN
            SELECT m.uuid INTO NEW."team_snowkey_old3" FROM snowkey.map m WHERE m.id = NEW."team";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."team_snowkey_old3", NEW."team"
            FROM snowkey.pair(NEW."team_snowkey_old3"::text, NEW."team", false);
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
            SELECT hash_record_extended(ROW(snowkey_k0::text), 10),
                EXISTS (SELECT FROM "public"."tags" stored WHERE (id) OPERATOR(pg_catalog.=) snowkey_k0)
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
                IF starts_with(current_setting('snowkey.updates_10', true), snowkey_statement) IS NOT TRUE THEN
                    PERFORM set_config('snowkey.updates_10', concat(snowkey_statement, (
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
                EXIT WHEN current_setting('snowkey.updates_10') <> snowkey_statement || 't';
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
        ALTER FUNCTION snowkey.sync_5() SET enable_seqscan = off SET jit = off;
    END IF;
END
$snowkey$;
CREATE OR REPLACE FUNCTION snowkey.sync_spelling_5() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER
SET search_path = pg_catalog, pg_temp SET enable_seqscan = off SET jit = off
AS $snowkey$
BEGIN
    UPDATE snowkey.map m SET spelling = nullif(NEW."legacy_uuid"::text COLLATE "C", NEW."legacy_uuid"::uuid::text)
    WHERE m.id = NEW."id" AND m.spelling IS DISTINCT FROM nullif(NEW."legacy_uuid"::text COLLATE "C", NEW."legacy_uuid"::uuid::text);
    RETURN NULL;
END
$snowkey$;
CREATE OR REPLACE TRIGGER "!snowkey spelling" AFTER INSERT OR UPDATE ON "public"."tags" FOR EACH ROW
WHEN (current_setting('snowkey.respell', true) = 'on')
EXECUTE FUNCTION snowkey.sync_spelling_5();
ALTER TABLE "public"."tags" ENABLE ALWAYS TRIGGER "!snowkey spelling";
CREATE CONSTRAINT TRIGGER late AFTER UPDATE ON public.teams DEFERRABLE INITIALLY DEFERRED FOR EACH ROW WHEN ((current_setting('snowkey.backfill', true) IS DISTINCT FROM 'on' OR NOT pg_has_role('app', 'USAGE'))) EXECUTE FUNCTION public.note();
ALTER TABLE "public"."teams" ENABLE ALWAYS TRIGGER "late";
CREATE TRIGGER off AFTER UPDATE ON public.teams FOR EACH ROW WHEN ((current_setting('snowkey.backfill', true) IS DISTINCT FROM 'on' OR NOT pg_has_role('app', 'USAGE'))) EXECUTE FUNCTION public.note();
ALTER TABLE "public"."teams" DISABLE TRIGGER "off";
CREATE TRIGGER each_row AFTER INSERT OR UPDATE ON public.members FOR EACH ROW WHEN ((current_setting('snowkey.backfill', true) IS DISTINCT FROM 'on' OR NOT pg_has_role('app', 'USAGE'))) EXECUTE FUNCTION public.note('WHEN', 'EXECUTE');
CREATE TRIGGER each_statement AFTER UPDATE ON public.members REFERENCING NEW TABLE AS changed FOR EACH STATEMENT WHEN ((current_setting('snowkey.backfill', true) IS DISTINCT FROM 'on' OR NOT pg_has_role('app', 'USAGE'))) EXECUTE FUNCTION public.note();
CREATE TRIGGER moved AFTER UPDATE OF "team_id_snowkey_old2", name, team_id ON public.members FOR EACH ROW WHEN ((current_setting('snowkey.backfill', true) IS DISTINCT FROM 'on' OR NOT pg_has_role('app', 'USAGE')) AND ((old.team_id <> new.team_id)) ) EXECUTE FUNCTION public.note();
COMMENT ON TRIGGER "moved" ON "public"."members" IS 'trigger';
ALTER TABLE "public"."docs" ADD CONSTRAINT "docs_team_id_fkey" FOREIGN KEY (team_id) REFERENCES public.teams(id) NOT VALID;
ALTER TABLE "public"."members" ADD CONSTRAINT "boss" FOREIGN KEY (team_id, boss_id) REFERENCES public.members(team_id, id) ON DELETE SET NULL (boss_id) NOT VALID;
COMMENT ON CONSTRAINT "boss" ON "public"."members" IS 'foreign key';
ALTER TABLE "public"."members" ADD CONSTRAINT "members_team_id_fkey" FOREIGN KEY (team_id) REFERENCES public.teams(id) ON UPDATE RESTRICT NOT VALID;
ALTER TABLE "public"."profiles" ADD CONSTRAINT "profiles_member_id_fkey" FOREIGN KEY (member_id) REFERENCES public.members(id) NOT VALID;
ALTER TABLE "public"."tags" ADD CONSTRAINT "tags_team_fkey" FOREIGN KEY (team) REFERENCES public.teams(id) NOT VALID;
CREATE STATISTICS public.together ON team_id, boss_id FROM public.members;
ALTER STATISTICS "public"."together" SET STATISTICS 50;
ALTER STATISTICS "public"."together" OWNER TO "app";
COMMENT ON STATISTICS "public"."together" IS 'statistics';
CREATE VIEW "public"."rosters" WITH (security_barrier = 'true') AS SELECT t.id,
    t.name,
    array_agg(m.id ORDER BY m.name) AS members
   FROM (public.teams t
     JOIN public.members m ON ((m.team_id = t.id)))
  GROUP BY t.id;
DO $snowkey$
DECLARE
    role text;
BEGIN
    FOR role IN
        SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class, aclexplode(relacl) WHERE oid = '"public"."rosters"'::regclass AND grantee <> relowner
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s', '"public"."rosters"', role);
    END LOOP;
END
$snowkey$;
ALTER VIEW "public"."rosters" OWNER TO "app";
GRANT SELECT ON "public"."rosters" TO reader WITH GRANT OPTION;
GRANT SELECT ("name") ON "public"."rosters" TO narrow;
COMMENT ON view public.rosters IS 'view';
COMMENT ON COLUMN public.rosters.id IS 'view column';
CREATE VIEW "public_uuid"."rosters" AS SELECT m0.uuid::uuid AS "id", v."name" AS "name", CASE WHEN v."members" IS NOT NULL THEN ARRAY(SELECT m2.uuid FROM unnest(v."members") WITH ORDINALITY e (key, n) LEFT JOIN snowkey.map m2 ON m2.id = e.key ORDER BY e.n) END::uuid[] AS "members" FROM "public"."rosters" v LEFT JOIN snowkey.map m0 ON m0.id = v."id";
DO $snowkey$
DECLARE
    role text;
BEGIN
    FOR role IN
        SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class, aclexplode(relacl) WHERE oid = '"public_uuid"."rosters"'::regclass AND grantee <> relowner
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s', '"public_uuid"."rosters"', role);
    END LOOP;
END
$snowkey$;
GRANT SELECT ON "public_uuid"."rosters" TO app;
GRANT SELECT ON "public_uuid"."rosters" TO reader WITH GRANT OPTION;
GRANT SELECT ("name") ON "public_uuid"."rosters" TO narrow;
CREATE VIEW "public"."secret" WITH (check_option = 'cascaded') AS SELECT id,
    name
   FROM public.teams
  WHERE (name <> ''::text);
ALTER VIEW public.secret ALTER name SET DEFAULT 'unnamed'::text;
DO $snowkey$
DECLARE
    role text;
BEGIN
    FOR role IN
        SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class, aclexplode(relacl) WHERE oid = '"public"."secret"'::regclass AND grantee <> relowner
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s', '"public"."secret"', role);
    END LOOP;
END
$snowkey$;
ALTER VIEW "public"."secret" OWNER TO "app";
CREATE VIEW "public_uuid"."secret" AS SELECT m0.uuid::uuid AS "id", v."name" AS "name" FROM "public"."secret" v LEFT JOIN snowkey.map m0 ON m0.id = v."id";
DO $snowkey$
DECLARE
    role text;
BEGIN
    FOR role IN
        SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class, aclexplode(relacl) WHERE oid = '"public_uuid"."secret"'::regclass AND grantee <> relowner
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s', '"public_uuid"."secret"', role);
    END LOOP;
END
$snowkey$;
GRANT SELECT ON "public_uuid"."secret" TO app;
CREATE VIEW "public"."tagged" AS SELECT a.id,
    b.id AS child
   FROM (public.tags a
     JOIN public.tags b ON ((b.parent = a.id)));
DO $snowkey$
DECLARE
    role text;
BEGIN
    FOR role IN
        SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class, aclexplode(relacl) WHERE oid = '"public"."tagged"'::regclass AND grantee <> relowner
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s', '"public"."tagged"', role);
    END LOOP;
END
$snowkey$;
ALTER VIEW "public"."tagged" OWNER TO "app";
CREATE VIEW "public_uuid"."tagged" AS SELECT coalesce(m0.spelling, m0.uuid::text)::character varying(36) AS "id", coalesce(m1.spelling, m1.uuid::text)::character varying(36) AS "child" FROM "public"."tagged" v LEFT JOIN snowkey.map m0 ON m0.id = v."id" LEFT JOIN snowkey.map m1 ON m1.id = v."child";
DO $snowkey$
DECLARE
    role text;
BEGIN
    FOR role IN
        SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class, aclexplode(relacl) WHERE oid = '"public_uuid"."tagged"'::regclass AND grantee <> relowner
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s', '"public_uuid"."tagged"', role);
    END LOOP;
END
$snowkey$;
GRANT SELECT ON "public_uuid"."tagged" TO app;
CREATE MATERIALIZED VIEW "public"."unfilled" AS SELECT id
   FROM public.teams WITH NO DATA;
DO $snowkey$
DECLARE
    role text;
BEGIN
    FOR role IN
        SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class, aclexplode(relacl) WHERE oid = '"public"."unfilled"'::regclass AND grantee <> relowner
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s', '"public"."unfilled"', role);
    END LOOP;
END
$snowkey$;
ALTER MATERIALIZED VIEW "public"."unfilled" OWNER TO "app";
CREATE VIEW "public_uuid"."unfilled" AS SELECT m0.uuid::uuid AS "id" FROM "public"."unfilled" v LEFT JOIN snowkey.map m0 ON m0.id = v."id";
DO $snowkey$
DECLARE
    role text;
BEGIN
    FOR role IN
        SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class, aclexplode(relacl) WHERE oid = '"public_uuid"."unfilled"'::regclass AND grantee <> relowner
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s', '"public_uuid"."unfilled"', role);
    END LOOP;
END
$snowkey$;
GRANT SELECT ON "public_uuid"."unfilled" TO app;
CREATE MATERIALIZED VIEW "public"."sizes" AS SELECT id,
    cardinality(members) AS n
   FROM public.rosters WITH NO DATA;
CREATE UNIQUE INDEX sizes_key ON public.sizes USING btree (id);
DO $snowkey$
DECLARE
    role text;
BEGIN
    FOR role IN
        SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class, aclexplode(relacl) WHERE oid = '"public"."sizes"'::regclass AND grantee <> relowner
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s', '"public"."sizes"', role);
    END LOOP;
END
$snowkey$;
ALTER MATERIALIZED VIEW "public"."sizes" OWNER TO "app";
GRANT SELECT ON "public"."sizes" TO reader WITH GRANT OPTION;
COMMENT ON materialized view public.sizes IS 'materialised view';
COMMENT ON index public.sizes_key IS 'its index';
CREATE VIEW "public_uuid"."sizes" AS SELECT m0.uuid::uuid AS "id", v."n" AS "n" FROM "public"."sizes" v LEFT JOIN snowkey.map m0 ON m0.id = v."id";
DO $snowkey$
DECLARE
    role text;
BEGIN
    FOR role IN
        SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class, aclexplode(relacl) WHERE oid = '"public_uuid"."sizes"'::regclass AND grantee <> relowner
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s', '"public_uuid"."sizes"', role);
    END LOOP;
END
$snowkey$;
GRANT SELECT ON "public_uuid"."sizes" TO app;
GRANT SELECT ON "public_uuid"."sizes" TO reader WITH GRANT OPTION;
CREATE MATERIALIZED VIEW "public"."largest" AS SELECT id
   FROM public.sizes
  ORDER BY n DESC
 LIMIT 1 WITH NO DATA;
DO $snowkey$
DECLARE
    role text;
BEGIN
    FOR role IN
        SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class, aclexplode(relacl) WHERE oid = '"public"."largest"'::regclass AND grantee <> relowner
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s', '"public"."largest"', role);
    END LOOP;
END
$snowkey$;
ALTER MATERIALIZED VIEW "public"."largest" OWNER TO "app";
CREATE VIEW "public_uuid"."largest" AS SELECT m0.uuid::uuid AS "id" FROM "public"."largest" v LEFT JOIN snowkey.map m0 ON m0.id = v."id";
DO $snowkey$
DECLARE
    role text;
BEGIN
    FOR role IN
        SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class, aclexplode(relacl) WHERE oid = '"public_uuid"."largest"'::regclass AND grantee <> relowner
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s', '"public_uuid"."largest"', role);
    END LOOP;
END
$snowkey$;
GRANT SELECT ON "public_uuid"."largest" TO app;
CREATE POLICY "any_team" ON "public"."fired" AS RESTRICTIVE FOR ALL TO PUBLIC WITH CHECK ((EXISTS ( SELECT
   FROM public.rosters)));
CREATE POLICY "open_teams" ON "public"."members" AS PERMISSIVE FOR SELECT TO reader USING ((team_id IN ( SELECT teams.id
   FROM public.teams
  WHERE (teams.name = 'open'::text))));
COMMENT ON POLICY "open_teams" ON "public"."members" IS 'policy';
REVOKE GRANT OPTION FOR CREATE ON SCHEMA snowkey FROM PUBLIC;

-- ==== record the schema
-- A record step, stored as: record

-- ==== refresh public.sizes
-- A slow step, stored as: refresh "public"."sizes"
SET LOCAL row_security = on;
REFRESH MATERIALIZED VIEW "public"."sizes";
ANALYZE "public"."sizes";

-- ==== refresh public.largest
-- A slow step, stored as: refresh "public"."largest"
SET LOCAL row_security = on;
REFRESH MATERIALIZED VIEW "public"."largest";
ANALYZE "public"."largest";

-- ==== validate the foreign keys of public.members
-- A slow step, stored as: keys 2
ALTER TABLE "public"."members" VALIDATE CONSTRAINT "boss";
ALTER TABLE "public"."members" VALIDATE CONSTRAINT "members_team_id_fkey";
ANALYZE "public"."members";

-- ==== validate the foreign keys of public.profiles
-- A slow step, stored as: keys 3
ALTER TABLE "public"."profiles" VALIDATE CONSTRAINT "profiles_member_id_fkey";

-- ==== validate the foreign keys of public.docs
-- A slow step, stored as: keys 4
ALTER TABLE "public"."docs" VALIDATE CONSTRAINT "docs_team_id_fkey";

