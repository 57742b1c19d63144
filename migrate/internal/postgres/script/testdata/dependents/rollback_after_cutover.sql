-- ==== swap the columns back
-- A swap step, stored as: unswap foreign key docs_team_id_fkey on public.docs
--     unswap foreign key boss on public.members
--     unswap foreign key members_team_id_fkey on public.members
--     unswap foreign key profiles_member_id_fkey on public.profiles
--     unswap foreign key tags_team_fkey on public.tags
--     unswap table public.teams
--     unswap table public.members
--     unswap table public.profiles
--     unswap table public.docs
--     unswap table public.tags
--     unswap view public.rosters
--     unswap view public.secret
--     unswap view public.tagged
--     unswap view public.unfilled
--     unswap view public.sizes
--     unswap view public.largest
--     unswap policy any_team on public.fired
--     unswap policy open_teams on public.members
--     unswap supplied SQL
-- Locks the views [public_uuid.rosters public_uuid.secret public_uuid.tagged public_uuid.unfilled public_uuid.sizes public_uuid.largest public.largest public.sizes public.unfilled public.tagged public.secret public.rosters public_uuid.teams public_bigint.teams public_uuid.members public_bigint.members public_uuid.profiles public_bigint.profiles public_uuid.docs public_bigint.docs public_uuid.tags public_bigint.tags]
-- Locks the tables [public.teams public.members public.profiles public.docs public.tags public.fired]
DROP VIEW IF EXISTS "public_uuid"."rosters";
DROP VIEW IF EXISTS "public_uuid"."secret";
DROP VIEW IF EXISTS "public_uuid"."tagged";
DROP VIEW IF EXISTS "public_uuid"."unfilled";
DROP VIEW IF EXISTS "public_uuid"."sizes";
DROP VIEW IF EXISTS "public_uuid"."largest";
DROP VIEW IF EXISTS "public_bigint"."teams";
DROP VIEW IF EXISTS "public_bigint"."members";
DROP VIEW IF EXISTS "public_bigint"."profiles";
DROP VIEW IF EXISTS "public_bigint"."docs";
DROP VIEW IF EXISTS "public_bigint"."tags";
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
ALTER TABLE "public"."teams" RENAME "id" TO "id_snowkey_new1";
ALTER TABLE "public"."teams" RENAME "legacy_uuid" TO "id";
DO $snowkey$
BEGIN
    IF EXISTS (SELECT FROM pg_constraint WHERE conrelid = '"public"."teams"'::regclass AND conname = 'teams_id_not_null') THEN
        ALTER TABLE "public"."teams" RENAME CONSTRAINT "teams_id_not_null" TO "teams_id_not_null_snowkey_new1";
    END IF;
END
$snowkey$;
DO $snowkey$
BEGIN
    IF EXISTS (SELECT FROM pg_constraint WHERE conrelid = '"public"."teams"'::regclass AND conname = 'teams_id_not_null_snowkey_old1') THEN
        ALTER TABLE "public"."teams" RENAME CONSTRAINT "teams_id_not_null_snowkey_old1" TO "teams_id_not_null";
    END IF;
END
$snowkey$;
ALTER TABLE "public"."teams" ALTER "id_snowkey_new1" DROP DEFAULT;
ALTER TABLE "public"."teams" DROP CONSTRAINT "teams_pkey", ADD CONSTRAINT "teams_pkey" PRIMARY KEY USING INDEX "teams_pkey_snowkey_spare11";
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

    IF NOT snowkey_updating AND snowkey_new_key IS NOT TRUE THEN
    DECLARE
        snowkey_hash bigint;
        snowkey_stored boolean; -- whether a row has the proposed key; NULL if there is nothing to claim
        snowkey_callers pg_catalog.text;
        snowkey_statement pg_catalog.text;
    BEGIN
        BEGIN
            SELECT hash_record_extended(ROW(snowkey_k0), 11),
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
ALTER TABLE "public"."members" RENAME "id" TO "id_snowkey_new1";
ALTER TABLE "public"."members" RENAME "legacy_uuid" TO "id";
DO $snowkey$
BEGIN
    IF EXISTS (SELECT FROM pg_constraint WHERE conrelid = '"public"."members"'::regclass AND conname = 'members_id_not_null') THEN
        ALTER TABLE "public"."members" RENAME CONSTRAINT "members_id_not_null" TO "members_id_not_null_snowkey_new1";
    END IF;
END
$snowkey$;
DO $snowkey$
BEGIN
    IF EXISTS (SELECT FROM pg_constraint WHERE conrelid = '"public"."members"'::regclass AND conname = 'members_id_not_null_snowkey_old1') THEN
        ALTER TABLE "public"."members" RENAME CONSTRAINT "members_id_not_null_snowkey_old1" TO "members_id_not_null";
    END IF;
END
$snowkey$;
ALTER TABLE "public"."members" RENAME "team_id" TO "team_id_snowkey_new2";
ALTER TABLE "public"."members" RENAME "team_id_snowkey_old2" TO "team_id";
DO $snowkey$
BEGIN
    IF EXISTS (SELECT FROM pg_constraint WHERE conrelid = '"public"."members"'::regclass AND conname = 'members_team_id_not_null') THEN
        ALTER TABLE "public"."members" RENAME CONSTRAINT "members_team_id_not_null" TO "members_team_id_not_null_snowkey_new2";
    END IF;
END
$snowkey$;
DO $snowkey$
BEGIN
    IF EXISTS (SELECT FROM pg_constraint WHERE conrelid = '"public"."members"'::regclass AND conname = 'members_team_id_not_null_snowkey_old2') THEN
        ALTER TABLE "public"."members" RENAME CONSTRAINT "members_team_id_not_null_snowkey_old2" TO "members_team_id_not_null";
    END IF;
END
$snowkey$;
ALTER TABLE "public"."members" RENAME "boss_id" TO "boss_id_snowkey_new3";
ALTER TABLE "public"."members" RENAME "boss_id_snowkey_old3" TO "boss_id";
DO $snowkey$
BEGIN
    IF EXISTS (SELECT FROM pg_constraint WHERE conrelid = '"public"."members"'::regclass AND conname = 'not_own_boss') THEN
        ALTER TABLE "public"."members" RENAME CONSTRAINT "not_own_boss" TO "not_own_boss_snowkey_new1";
    END IF;
END
$snowkey$;
DO $snowkey$
BEGIN
    IF EXISTS (SELECT FROM pg_constraint WHERE conrelid = '"public"."members"'::regclass AND conname = 'not_own_boss_snowkey_old1') THEN
        ALTER TABLE "public"."members" RENAME CONSTRAINT "not_own_boss_snowkey_old1" TO "not_own_boss";
    END IF;
END
$snowkey$;
ALTER INDEX IF EXISTS "public"."either" RENAME TO "either_snowkey_new2";
ALTER INDEX IF EXISTS "public"."either_snowkey_old2" RENAME TO "either";
ALTER INDEX IF EXISTS "public"."hashed" RENAME TO "hashed_snowkey_new3";
ALTER INDEX IF EXISTS "public"."hashed_snowkey_old3" RENAME TO "hashed";
ALTER TABLE "public"."members" DROP CONSTRAINT "member's key", ADD CONSTRAINT "member's key" PRIMARY KEY USING INDEX "member's key_snowkey_spare4";
COMMENT ON CONSTRAINT "member's key" ON "public"."members" IS 'primary key';
COMMENT ON INDEX "public"."member's key" IS 'its index';
ALTER TABLE "public"."members" CLUSTER ON "member's key";
ALTER TABLE "public"."members" REPLICA IDENTITY USING INDEX "members_team_id_id_key";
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
            FROM snowkey.pair(NEW."id"::text, NEW."id_snowkey_new1", false);
        END IF;
    END;

    <<snowkey_column>>
    BEGIN
        IF snowkey_updating THEN
            EXIT snowkey_column WHEN NEW."team_id_snowkey_new2" = OLD."team_id_snowkey_new2"
                AND NEW."team_id" IS NOT DISTINCT FROM OLD."team_id";
            -- The column that changed leads, and the other is cleared to be looked up.
            IF NEW."team_id_snowkey_new2" IS NOT DISTINCT FROM OLD."team_id_snowkey_new2" THEN
                NEW."team_id_snowkey_new2" := NULL;
            ELSIF NEW."team_id" IS NOT DISTINCT FROM OLD."team_id" THEN
                NEW."team_id" := NULL;
            END IF;
        END IF;
        -- The value is usually in the map already.
        IF NEW."team_id_snowkey_new2" IS NULL THEN
            EXIT snowkey_column WHEN NEW."team_id" IS NULL;
            SELECT m.id INTO NEW."team_id_snowkey_new2" FROM snowkey.map m WHERE m.uuid = NEW."team_id";
        ELSIF NEW."team_id" IS NULL THEN
            SELECT m.uuid INTO NEW."team_id" FROM snowkey.map m WHERE m.id = NEW."team_id_snowkey_new2";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."team_id", NEW."team_id_snowkey_new2"
            FROM snowkey.pair(NEW."team_id"::text, NEW."team_id_snowkey_new2", false);
        END IF;
    END;

    <<snowkey_column>>
    BEGIN
        IF snowkey_updating THEN
            EXIT snowkey_column WHEN NEW."boss_id_snowkey_new3" = OLD."boss_id_snowkey_new3"
                AND NEW."boss_id" IS NOT DISTINCT FROM OLD."boss_id";
            -- The column that changed leads, and the other is cleared to be looked up.
            IF NEW."boss_id_snowkey_new3" IS NOT DISTINCT FROM OLD."boss_id_snowkey_new3" THEN
                NEW."boss_id_snowkey_new3" := NULL;
            ELSIF NEW."boss_id" IS NOT DISTINCT FROM OLD."boss_id" THEN
                NEW."boss_id" := NULL;
            END IF;
        END IF;
        -- The value is usually in the map already.
        IF NEW."boss_id_snowkey_new3" IS NULL THEN
            EXIT snowkey_column WHEN NEW."boss_id" IS NULL;
            SELECT m.id INTO NEW."boss_id_snowkey_new3" FROM snowkey.map m WHERE m.uuid = NEW."boss_id";
        ELSIF NEW."boss_id" IS NULL THEN
            SELECT m.uuid INTO NEW."boss_id" FROM snowkey.map m WHERE m.id = NEW."boss_id_snowkey_new3";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."boss_id", NEW."boss_id_snowkey_new3"
            FROM snowkey.pair(NEW."boss_id"::text, NEW."boss_id_snowkey_new3", false);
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
            SELECT hash_record_extended(ROW(snowkey_k0), 4),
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
            SELECT hash_record_extended(ROW(snowkey_k0, snowkey_k1), 5),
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
            SELECT hash_record_extended(ROW(snowkey_k0, snowkey_k1), 6),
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
            SELECT hash_record_extended(ROW(snowkey_k0, snowkey_k1), 7),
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
ALTER TABLE "public"."profiles" RENAME "member_id" TO "member_id_snowkey_new1";
ALTER TABLE "public"."profiles" RENAME "legacy_uuid" TO "member_id";
DO $snowkey$
BEGIN
    IF EXISTS (SELECT FROM pg_constraint WHERE conrelid = '"public"."profiles"'::regclass AND conname = 'profiles_member_id_not_null') THEN
        ALTER TABLE "public"."profiles" RENAME CONSTRAINT "profiles_member_id_not_null" TO "profiles_member_id_not_null_snowkey_new1";
    END IF;
END
$snowkey$;
DO $snowkey$
BEGIN
    IF EXISTS (SELECT FROM pg_constraint WHERE conrelid = '"public"."profiles"'::regclass AND conname = 'profiles_member_id_not_null_snowkey_old1') THEN
        ALTER TABLE "public"."profiles" RENAME CONSTRAINT "profiles_member_id_not_null_snowkey_old1" TO "profiles_member_id_not_null";
    END IF;
END
$snowkey$;
ALTER TABLE "public"."profiles" DROP CONSTRAINT "profiles_pkey", ADD CONSTRAINT "profiles_pkey" PRIMARY KEY USING INDEX "profiles_pkey_snowkey_spare9";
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
            EXIT snowkey_column WHEN NEW."member_id_snowkey_new1" = OLD."member_id_snowkey_new1"
                AND NEW."member_id" IS NOT DISTINCT FROM OLD."member_id";
            -- The column that changed leads, and the other is cleared to be looked up.
            IF NEW."member_id_snowkey_new1" IS NOT DISTINCT FROM OLD."member_id_snowkey_new1" THEN
                NEW."member_id_snowkey_new1" := NULL;
                NEW."member_id" := coalesce(NEW."member_id", OLD."member_id");
            ELSIF NEW."member_id" IS NOT DISTINCT FROM OLD."member_id" THEN
                NEW."member_id" := NULL;
            END IF;
        END IF;
        -- The value is usually in the map already.
        IF NEW."member_id_snowkey_new1" IS NULL THEN
            EXIT snowkey_column WHEN NEW."member_id" IS NULL;
            SELECT m.id INTO NEW."member_id_snowkey_new1" FROM snowkey.map m WHERE m.uuid = NEW."member_id";
        ELSIF NEW."member_id" IS NULL THEN
            SELECT m.uuid INTO NEW."member_id" FROM snowkey.map m WHERE m.id = NEW."member_id_snowkey_new1";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."member_id", NEW."member_id_snowkey_new1"
            FROM snowkey.pair(NEW."member_id"::text, NEW."member_id_snowkey_new1", false);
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
            SELECT hash_record_extended(ROW(snowkey_k0), 9),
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
ALTER TABLE "public"."docs" RENAME "team_id" TO "team_id_snowkey_new1";
ALTER TABLE "public"."docs" RENAME "team_id_snowkey_old1" TO "team_id";
DO $snowkey$
BEGIN
    IF EXISTS (SELECT FROM pg_constraint WHERE conrelid = '"public"."docs"'::regclass AND conname = 'docs_team_id_not_null') THEN
        ALTER TABLE "public"."docs" RENAME CONSTRAINT "docs_team_id_not_null" TO "docs_team_id_not_null_snowkey_new1";
    END IF;
END
$snowkey$;
DO $snowkey$
BEGIN
    IF EXISTS (SELECT FROM pg_constraint WHERE conrelid = '"public"."docs"'::regclass AND conname = 'docs_team_id_not_null_snowkey_old1') THEN
        ALTER TABLE "public"."docs" RENAME CONSTRAINT "docs_team_id_not_null_snowkey_old1" TO "docs_team_id_not_null";
    END IF;
END
$snowkey$;
ALTER TABLE "public"."docs" RENAME "id" TO "id_snowkey_new2";
ALTER TABLE "public"."docs" RENAME "legacy_uuid" TO "id";
DO $snowkey$
BEGIN
    IF EXISTS (SELECT FROM pg_constraint WHERE conrelid = '"public"."docs"'::regclass AND conname = 'docs_id_not_null') THEN
        ALTER TABLE "public"."docs" RENAME CONSTRAINT "docs_id_not_null" TO "docs_id_not_null_snowkey_new2";
    END IF;
END
$snowkey$;
DO $snowkey$
BEGIN
    IF EXISTS (SELECT FROM pg_constraint WHERE conrelid = '"public"."docs"'::regclass AND conname = 'docs_id_not_null_snowkey_old2') THEN
        ALTER TABLE "public"."docs" RENAME CONSTRAINT "docs_id_not_null_snowkey_old2" TO "docs_id_not_null";
    END IF;
END
$snowkey$;
ALTER TABLE "public"."docs" DROP CONSTRAINT "docs_pkey", ADD CONSTRAINT "docs_pkey" PRIMARY KEY USING INDEX "docs_pkey_snowkey_spare1";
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
        IF NEW."team_id" IS NOT NULL THEN
            EXIT snowkey_shortcut WHEN NEW."team_id_snowkey_new1" IS NOT NULL;
            SELECT m.id INTO NEW."team_id_snowkey_new1" FROM snowkey.map m
            WHERE m.uuid OPERATOR(pg_catalog.=) NEW."team_id"::pg_catalog.uuid;
            EXIT snowkey_shortcut WHEN NOT FOUND;
        ELSIF NEW."team_id_snowkey_new1" IS NOT NULL THEN
            SELECT m.uuid
            INTO NEW."team_id" FROM snowkey.map m WHERE m.id OPERATOR(pg_catalog.=) NEW."team_id_snowkey_new1";
            EXIT snowkey_shortcut WHEN NOT FOUND;
        END IF;
        IF NEW."id_snowkey_new2" IS NULL THEN
            EXIT snowkey_shortcut WHEN NEW."id" IS NULL;
            INSERT INTO snowkey.map VALUES (NEW."id"::pg_catalog.uuid, snowkey.next_id())
            ON CONFLICT DO NOTHING RETURNING id INTO NEW."id_snowkey_new2";
        ELSIF NEW."id" IS NULL THEN
            INSERT INTO snowkey.map VALUES (pg_catalog.gen_random_uuid(), NEW."id_snowkey_new2")
            ON CONFLICT DO NOTHING RETURNING uuid INTO NEW."id";
        ELSE
            INSERT INTO snowkey.map VALUES (NEW."id"::pg_catalog.uuid, NEW."id_snowkey_new2")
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
            EXIT snowkey_column WHEN NEW."team_id_snowkey_new1" = OLD."team_id_snowkey_new1"
                AND NEW."team_id" IS NOT DISTINCT FROM OLD."team_id";
            -- The column that changed leads, and the other is cleared to be looked up.
            IF NEW."team_id_snowkey_new1" IS NOT DISTINCT FROM OLD."team_id_snowkey_new1" THEN
                NEW."team_id_snowkey_new1" := NULL;
            ELSIF NEW."team_id" IS NOT DISTINCT FROM OLD."team_id" THEN
                NEW."team_id" := NULL;
            END IF;
        END IF;
        -- The value is usually in the map already.
        IF NEW."team_id_snowkey_new1" IS NULL THEN
            EXIT snowkey_column WHEN NEW."team_id" IS NULL;
            SELECT m.id INTO NEW."team_id_snowkey_new1" FROM snowkey.map m WHERE m.uuid = NEW."team_id";
        ELSIF NEW."team_id" IS NULL THEN
            SELECT m.uuid INTO NEW."team_id" FROM snowkey.map m WHERE m.id = NEW."team_id_snowkey_new1";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."team_id", NEW."team_id_snowkey_new1"
            FROM snowkey.pair(NEW."team_id"::text, NEW."team_id_snowkey_new1", false);
        END IF;
    END;

    <<snowkey_column>>
    BEGIN
        IF snowkey_updating THEN
            EXIT snowkey_column WHEN NEW."id_snowkey_new2" = OLD."id_snowkey_new2"
                AND NEW."id" IS NOT DISTINCT FROM OLD."id";
            -- The column that changed leads, and the other is cleared to be looked up.
            IF NEW."id_snowkey_new2" IS NOT DISTINCT FROM OLD."id_snowkey_new2" THEN
                NEW."id_snowkey_new2" := NULL;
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
        IF NEW."id_snowkey_new2" IS NULL THEN
            EXIT snowkey_column WHEN NEW."id" IS NULL;
            INSERT INTO snowkey.map VALUES (NEW."id", snowkey.next_id(), NULL::text COLLATE "C")
            ON CONFLICT DO NOTHING RETURNING id INTO NEW."id_snowkey_new2";
        ELSIF NEW."id" IS NULL THEN
            INSERT INTO snowkey.map VALUES (gen_random_uuid(), NEW."id_snowkey_new2", NULL)
            ON CONFLICT DO NOTHING RETURNING uuid INTO NEW."id";
        ELSE
            INSERT INTO snowkey.map VALUES (NEW."id", NEW."id_snowkey_new2", NULL::text COLLATE "C")
            ON CONFLICT DO NOTHING;
        END IF;
        snowkey_new_key := FOUND;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."id", NEW."id_snowkey_new2"
            FROM snowkey.pair(NEW."id"::text, NEW."id_snowkey_new2", false);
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
            SELECT hash_record_extended(ROW(snowkey_k0, snowkey_k1), 1),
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
ALTER TABLE "public"."tags" RENAME "id" TO "id_snowkey_new1";
ALTER TABLE "public"."tags" RENAME "legacy_uuid" TO "id";
DO $snowkey$
BEGIN
    IF EXISTS (SELECT FROM pg_constraint WHERE conrelid = '"public"."tags"'::regclass AND conname = 'tags_id_not_null') THEN
        ALTER TABLE "public"."tags" RENAME CONSTRAINT "tags_id_not_null" TO "tags_id_not_null_snowkey_new1";
    END IF;
END
$snowkey$;
DO $snowkey$
BEGIN
    IF EXISTS (SELECT FROM pg_constraint WHERE conrelid = '"public"."tags"'::regclass AND conname = 'tags_id_not_null_snowkey_old1') THEN
        ALTER TABLE "public"."tags" RENAME CONSTRAINT "tags_id_not_null_snowkey_old1" TO "tags_id_not_null";
    END IF;
END
$snowkey$;
ALTER TABLE "public"."tags" RENAME "parent" TO "parent_snowkey_new2";
ALTER TABLE "public"."tags" RENAME "parent_snowkey_old2" TO "parent";
ALTER TABLE "public"."tags" RENAME "team" TO "team_snowkey_new3";
ALTER TABLE "public"."tags" RENAME "team_snowkey_old3" TO "team";
ALTER TABLE "public"."tags" DROP CONSTRAINT "tags_pkey", ADD CONSTRAINT "tags_pkey" PRIMARY KEY USING INDEX "tags_pkey_snowkey_spare10";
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
        IF NEW."team" IS NOT NULL THEN
            EXIT snowkey_shortcut WHEN NEW."team_snowkey_new3" IS NOT NULL;
            EXIT snowkey_shortcut WHEN NEW."team"
                OPERATOR(pg_catalog.=) ANY ('{00000000-0000-0000-0000-000000000000}');
            SELECT m.id INTO NEW."team_snowkey_new3" FROM snowkey.map m
            WHERE m.uuid OPERATOR(pg_catalog.=) NEW."team"::pg_catalog.uuid;
            EXIT snowkey_shortcut WHEN NOT FOUND;
        ELSIF NEW."team_snowkey_new3" IS NOT NULL THEN
            EXIT snowkey_shortcut WHEN NEW."team_snowkey_new3" OPERATOR(pg_catalog.=) 0;
            SELECT m.uuid
            INTO NEW."team" FROM snowkey.map m WHERE m.id OPERATOR(pg_catalog.=) NEW."team_snowkey_new3";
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

    <<snowkey_column>>
    BEGIN
        IF snowkey_updating THEN
            EXIT snowkey_column WHEN NEW."team_snowkey_new3" = OLD."team_snowkey_new3"
                AND NEW."team" IS NOT DISTINCT FROM OLD."team";
            -- The column that changed leads, and the other is cleared to be looked up.
            IF NEW."team_snowkey_new3" IS NOT DISTINCT FROM OLD."team_snowkey_new3" THEN
                NEW."team_snowkey_new3" := NULL;
            ELSIF NEW."team" IS NOT DISTINCT FROM OLD."team" THEN
                NEW."team" := NULL;
            END IF;
        END IF;
        IF NEW."team" = '00000000-0000-0000-0000-000000000000' THEN
            NEW."team_snowkey_new3" := 0;
            EXIT snowkey_column;
        ELSIF NEW."team_snowkey_new3" = 0 THEN
            NEW."team" := '00000000-0000-0000-0000-000000000000';
            EXIT snowkey_column;
        END IF;
        -- The value is usually in the map already.
        IF NEW."team_snowkey_new3" IS NULL THEN
            EXIT snowkey_column WHEN NEW."team" IS NULL;
            SELECT m.id INTO NEW."team_snowkey_new3" FROM snowkey.map m WHERE m.uuid = NEW."team";
        ELSIF NEW."team" IS NULL THEN
            SELECT m.uuid INTO NEW."team" FROM snowkey.map m WHERE m.id = NEW."team_snowkey_new3";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."team", NEW."team_snowkey_new3"
            FROM snowkey.pair(NEW."team"::text, NEW."team_snowkey_new3", false);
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
            SELECT hash_record_extended(ROW(snowkey_k0), 10),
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
    UPDATE snowkey.map m SET spelling = nullif(NEW."id"::text COLLATE "C", NEW."id"::uuid::text)
    WHERE m.id = NEW."id_snowkey_new1" AND m.spelling IS DISTINCT FROM nullif(NEW."id"::text COLLATE "C", NEW."id"::uuid::text);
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
CREATE TRIGGER moved AFTER UPDATE OF "team_id_snowkey_new2", name, team_id ON public.members FOR EACH ROW WHEN ((current_setting('snowkey.backfill', true) IS DISTINCT FROM 'on' OR NOT pg_has_role('app', 'USAGE')) AND ((old.team_id <> new.team_id)) ) EXECUTE FUNCTION public.note();
COMMENT ON TRIGGER "moved" ON "public"."members" IS 'trigger';
DROP INDEX IF EXISTS "public"."teams_pkey_snowkey_spare11";
ALTER TABLE "public"."docs" ADD CONSTRAINT "docs_team_id_fkey" FOREIGN KEY (team_id) REFERENCES public.teams(id) NOT VALID;
DROP INDEX IF EXISTS "public"."member's key_snowkey_spare4";
ALTER TABLE "public"."members" ADD CONSTRAINT "boss" FOREIGN KEY (team_id, boss_id) REFERENCES public.members(team_id, id) ON DELETE SET NULL (boss_id) NOT VALID;
COMMENT ON CONSTRAINT "boss" ON "public"."members" IS 'foreign key';
DROP INDEX IF EXISTS "public"."teams_pkey_snowkey_spare11";
ALTER TABLE "public"."members" ADD CONSTRAINT "members_team_id_fkey" FOREIGN KEY (team_id) REFERENCES public.teams(id) ON UPDATE RESTRICT NOT VALID;
DROP INDEX IF EXISTS "public"."member's key_snowkey_spare4";
ALTER TABLE "public"."profiles" ADD CONSTRAINT "profiles_member_id_fkey" FOREIGN KEY (member_id) REFERENCES public.members(id) NOT VALID;
DROP INDEX IF EXISTS "public"."teams_pkey_snowkey_spare11";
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
CREATE VIEW "public"."tagged" AS SELECT a.id,
    b.id AS child
   FROM (public.tags a
     JOIN public.tags b ON (((b.parent)::text = (a.id)::text)));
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
CREATE POLICY "any_team" ON "public"."fired" AS RESTRICTIVE FOR ALL TO PUBLIC WITH CHECK ((EXISTS ( SELECT
   FROM public.rosters)));
CREATE POLICY "open_teams" ON "public"."members" AS PERMISSIVE FOR SELECT TO reader USING ((team_id IN ( SELECT teams.id
   FROM public.teams
  WHERE (teams.name = 'open'::text))));
COMMENT ON POLICY "open_teams" ON "public"."members" IS 'policy';
REVOKE GRANT OPTION FOR CREATE ON SCHEMA snowkey FROM PUBLIC;

-- ==== refresh public.sizes
-- A slow step, stored as: undo refresh "public"."sizes"
SET LOCAL row_security = on;
REFRESH MATERIALIZED VIEW "public"."sizes";
ANALYZE "public"."sizes";

-- ==== refresh public.largest
-- A slow step, stored as: undo refresh "public"."largest"
SET LOCAL row_security = on;
REFRESH MATERIALIZED VIEW "public"."largest";
ANALYZE "public"."largest";

-- ==== validate the foreign keys of public.members
-- A slow step, stored as: undo keys 2
ALTER TABLE "public"."members" VALIDATE CONSTRAINT "boss";
ALTER TABLE "public"."members" VALIDATE CONSTRAINT "members_team_id_fkey";
ANALYZE "public"."members";

-- ==== validate the foreign keys of public.profiles
-- A slow step, stored as: undo keys 3
ALTER TABLE "public"."profiles" VALIDATE CONSTRAINT "profiles_member_id_fkey";

-- ==== validate the foreign keys of public.docs
-- A slow step, stored as: undo keys 4
ALTER TABLE "public"."docs" VALIDATE CONSTRAINT "docs_team_id_fkey";

-- ==== look for what depends on the bigint columns
-- A inspect step, stored as: inspect

-- ==== withdraw the bigint shape of views
-- A brief step, stored as: withdraw
-- Locks the views [public_bigint.rosters public_bigint.secret public_bigint.tagged public_bigint.unfilled public_bigint.sizes public_bigint.largest]
DROP VIEW IF EXISTS "public_bigint"."rosters";
DROP VIEW IF EXISTS "public_bigint"."secret";
DROP VIEW IF EXISTS "public_bigint"."tagged";
DROP VIEW IF EXISTS "public_bigint"."unfilled";
DROP VIEW IF EXISTS "public_bigint"."sizes";
DROP VIEW IF EXISTS "public_bigint"."largest";

-- ==== restore public.teams
-- A brief step, stored as: restore 1
-- Locks the views [public_uuid.teams public_bigint.teams]
-- Locks the tables [public.teams]
DROP VIEW IF EXISTS "public_uuid"."teams";
DROP VIEW IF EXISTS "public_bigint"."teams";
DROP TRIGGER IF EXISTS "!snowkey" ON "public"."teams";
DROP TRIGGER IF EXISTS "~snowkey" ON "public"."teams";
DROP TRIGGER IF EXISTS "!snowkey spelling" ON "public"."teams";
DROP FUNCTION IF EXISTS snowkey.sync_1(), snowkey.resync_1(), snowkey.sync_spelling_1();
DO $snowkey$
-- A trigger that the user has replaced or dropped stays so. One that they have switched keeps its state.
DECLARE
    state text := (
        SELECT CASE tgenabled
            WHEN 'D' THEN 'DISABLE' WHEN 'A' THEN 'ENABLE ALWAYS' WHEN 'R' THEN 'ENABLE REPLICA' ELSE 'ENABLE' END
        FROM pg_trigger WHERE tgrelid = '"public"."teams"'::regclass AND tgname = 'late'
            AND strpos(pg_get_triggerdef(oid), 'snowkey.backfill') > 0);
BEGIN
    IF state IS NOT NULL THEN
        DROP TRIGGER "late" ON "public"."teams";
        EXECUTE 'CREATE CONSTRAINT TRIGGER late AFTER UPDATE ON public.teams DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION public.note()';
        EXECUTE format('ALTER TABLE %s %s TRIGGER %I', '"public"."teams"', state, 'late');
    END IF;
END
$snowkey$;
DO $snowkey$
-- A trigger that the user has replaced or dropped stays so. One that they have switched keeps its state.
DECLARE
    state text := (
        SELECT CASE tgenabled
            WHEN 'D' THEN 'DISABLE' WHEN 'A' THEN 'ENABLE ALWAYS' WHEN 'R' THEN 'ENABLE REPLICA' ELSE 'ENABLE' END
        FROM pg_trigger WHERE tgrelid = '"public"."teams"'::regclass AND tgname = 'off'
            AND strpos(pg_get_triggerdef(oid), 'snowkey.backfill') > 0);
BEGIN
    IF state IS NOT NULL THEN
        DROP TRIGGER "off" ON "public"."teams";
        EXECUTE 'CREATE TRIGGER off AFTER UPDATE ON public.teams FOR EACH ROW EXECUTE FUNCTION public.note()';
        EXECUTE format('ALTER TABLE %s %s TRIGGER %I', '"public"."teams"', state, 'off');
    END IF;
END
$snowkey$;
DROP INDEX IF EXISTS "public"."teams_pkey_snowkey_spare11";
DROP INDEX IF EXISTS "public"."teams_pkey_snowkey_spare11";
ALTER TABLE "public"."teams" DROP IF EXISTS "id_snowkey_new1";

-- ==== restore public.members
-- A brief step, stored as: restore 2
-- Locks the views [public_uuid.members public_bigint.members]
-- Locks the tables [public.members]
DROP VIEW IF EXISTS "public_uuid"."members";
DROP VIEW IF EXISTS "public_bigint"."members";
DROP TRIGGER IF EXISTS "!snowkey" ON "public"."members";
DROP TRIGGER IF EXISTS "~snowkey" ON "public"."members";
DROP TRIGGER IF EXISTS "!snowkey spelling" ON "public"."members";
DROP FUNCTION IF EXISTS snowkey.sync_2(), snowkey.resync_2(), snowkey.sync_spelling_2();
DO $snowkey$
-- A trigger that the user has replaced or dropped stays so. One that they have switched keeps its state.
DECLARE
    state text := (
        SELECT CASE tgenabled
            WHEN 'D' THEN 'DISABLE' WHEN 'A' THEN 'ENABLE ALWAYS' WHEN 'R' THEN 'ENABLE REPLICA' ELSE 'ENABLE' END
        FROM pg_trigger WHERE tgrelid = '"public"."members"'::regclass AND tgname = 'each_row'
            AND strpos(pg_get_triggerdef(oid), 'snowkey.backfill') > 0);
BEGIN
    IF state IS NOT NULL THEN
        DROP TRIGGER "each_row" ON "public"."members";
        EXECUTE 'CREATE TRIGGER each_row AFTER INSERT OR UPDATE ON public.members FOR EACH ROW EXECUTE FUNCTION public.note(''WHEN'', ''EXECUTE'')';
        EXECUTE format('ALTER TABLE %s %s TRIGGER %I', '"public"."members"', state, 'each_row');
    END IF;
END
$snowkey$;
DO $snowkey$
-- A trigger that the user has replaced or dropped stays so. One that they have switched keeps its state.
DECLARE
    state text := (
        SELECT CASE tgenabled
            WHEN 'D' THEN 'DISABLE' WHEN 'A' THEN 'ENABLE ALWAYS' WHEN 'R' THEN 'ENABLE REPLICA' ELSE 'ENABLE' END
        FROM pg_trigger WHERE tgrelid = '"public"."members"'::regclass AND tgname = 'each_statement'
            AND strpos(pg_get_triggerdef(oid), 'snowkey.backfill') > 0);
BEGIN
    IF state IS NOT NULL THEN
        DROP TRIGGER "each_statement" ON "public"."members";
        EXECUTE 'CREATE TRIGGER each_statement AFTER UPDATE ON public.members REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION public.note()';
        EXECUTE format('ALTER TABLE %s %s TRIGGER %I', '"public"."members"', state, 'each_statement');
    END IF;
END
$snowkey$;
DO $snowkey$
-- A trigger that the user has replaced or dropped stays so. One that they have switched keeps its state.
DECLARE
    state text := (
        SELECT CASE tgenabled
            WHEN 'D' THEN 'DISABLE' WHEN 'A' THEN 'ENABLE ALWAYS' WHEN 'R' THEN 'ENABLE REPLICA' ELSE 'ENABLE' END
        FROM pg_trigger WHERE tgrelid = '"public"."members"'::regclass AND tgname = 'moved'
            AND strpos(pg_get_triggerdef(oid), 'snowkey.backfill') > 0);
BEGIN
    IF state IS NOT NULL THEN
        DROP TRIGGER "moved" ON "public"."members";
        EXECUTE 'CREATE TRIGGER moved AFTER UPDATE OF name, team_id ON public.members FOR EACH ROW WHEN ((old.team_id <> new.team_id)) EXECUTE FUNCTION public.note()';
        COMMENT ON TRIGGER "moved" ON "public"."members" IS 'trigger';
        EXECUTE format('ALTER TABLE %s %s TRIGGER %I', '"public"."members"', state, 'moved');
    END IF;
END
$snowkey$;
DROP INDEX IF EXISTS "public"."member's key_snowkey_spare4";
DROP INDEX IF EXISTS "public"."member's key_snowkey_spare4";
ALTER TABLE "public"."members" DROP IF EXISTS "id_snowkey_new1";
ALTER TABLE "public"."members" DROP IF EXISTS "team_id_snowkey_new2";
ALTER TABLE "public"."members" DROP IF EXISTS "boss_id_snowkey_new3";

-- ==== restore public.profiles
-- A brief step, stored as: restore 3
-- Locks the views [public_uuid.profiles public_bigint.profiles]
-- Locks the tables [public.profiles]
DROP VIEW IF EXISTS "public_uuid"."profiles";
DROP VIEW IF EXISTS "public_bigint"."profiles";
DROP TRIGGER IF EXISTS "!snowkey" ON "public"."profiles";
DROP TRIGGER IF EXISTS "~snowkey" ON "public"."profiles";
DROP TRIGGER IF EXISTS "!snowkey spelling" ON "public"."profiles";
DROP FUNCTION IF EXISTS snowkey.sync_3(), snowkey.resync_3(), snowkey.sync_spelling_3();
DROP INDEX IF EXISTS "public"."profiles_pkey_snowkey_spare9";
DROP INDEX IF EXISTS "public"."profiles_pkey_snowkey_spare9";
ALTER TABLE "public"."profiles" DROP IF EXISTS "member_id_snowkey_new1";

-- ==== restore public.docs
-- A brief step, stored as: restore 4
-- Locks the views [public_uuid.docs public_bigint.docs]
-- Locks the tables [public.docs]
DROP VIEW IF EXISTS "public_uuid"."docs";
DROP VIEW IF EXISTS "public_bigint"."docs";
DROP TRIGGER IF EXISTS "!snowkey" ON "public"."docs";
DROP TRIGGER IF EXISTS "~snowkey" ON "public"."docs";
DROP TRIGGER IF EXISTS "!snowkey spelling" ON "public"."docs";
DROP FUNCTION IF EXISTS snowkey.sync_4(), snowkey.resync_4(), snowkey.sync_spelling_4();
DROP INDEX IF EXISTS "public"."docs_pkey_snowkey_spare1";
DROP INDEX IF EXISTS "public"."docs_snowkey_legacy4";
ALTER TABLE "public"."docs" DROP IF EXISTS "team_id_snowkey_new1";
ALTER TABLE "public"."docs" DROP IF EXISTS "id_snowkey_new2";

-- ==== restore public.tags
-- A brief step, stored as: restore 5
-- Locks the views [public_uuid.tags public_bigint.tags]
-- Locks the tables [public.tags]
DROP VIEW IF EXISTS "public_uuid"."tags";
DROP VIEW IF EXISTS "public_bigint"."tags";
DROP TRIGGER IF EXISTS "!snowkey" ON "public"."tags";
DROP TRIGGER IF EXISTS "~snowkey" ON "public"."tags";
DROP TRIGGER IF EXISTS "!snowkey spelling" ON "public"."tags";
DROP FUNCTION IF EXISTS snowkey.sync_5(), snowkey.resync_5(), snowkey.sync_spelling_5();
DROP INDEX IF EXISTS "public"."tags_pkey_snowkey_spare10";
DROP INDEX IF EXISTS "public"."tags_pkey_snowkey_spare10";
ALTER TABLE "public"."tags" DROP IF EXISTS "id_snowkey_new1";
ALTER TABLE "public"."tags" DROP IF EXISTS "parent_snowkey_new2";
ALTER TABLE "public"."tags" DROP IF EXISTS "team_snowkey_new3";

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

