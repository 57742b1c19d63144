-- ==== swap the columns back
-- A swap step, stored as: unswap foreign key orders_user_id_fkey on public.orders
--     unswap foreign key tallies_user_id_fkey on public.tallies
--     unswap foreign key users_best_order_fkey on public.users
--     unswap table public.users
--     unswap table public.orders
--     unswap table public.tallies
--     unswap table public.notes
--     unswap view public.order_counts
--     unswap supplied SQL
-- Locks the views [public_uuid.order_counts public.order_counts public_uuid.users public_bigint.users public_uuid.orders public_bigint.orders public_uuid.tallies public_bigint.tallies public_uuid.notes public_bigint.notes]
-- Locks the tables [public.users public.orders public.tallies public.notes]
DROP VIEW IF EXISTS "public_uuid"."order_counts";
DROP VIEW IF EXISTS "public_bigint"."users";
DROP VIEW IF EXISTS "public_bigint"."orders";
DROP VIEW IF EXISTS "public_bigint"."tallies";
DROP VIEW IF EXISTS "public_bigint"."notes";
DROP VIEW "public"."order_counts";
ALTER TABLE "public"."orders" DROP CONSTRAINT "orders_user_id_fkey";
ALTER TABLE "public"."tallies" DROP CONSTRAINT "tallies_user_id_fkey";
ALTER TABLE "public"."users" DROP CONSTRAINT "users_best_order_fkey";
DROP TRIGGER "touch" ON "public"."users";
ALTER TABLE "public"."users" RENAME "id" TO "id_snowkey_new1";
ALTER TABLE "public"."users" RENAME "legacy_uuid" TO "id";
ALTER TABLE "public"."users" ALTER "id_snowkey_new1" DROP DEFAULT;
ALTER TABLE "public"."users" RENAME "best_order" TO "best_order_snowkey_new3";
ALTER TABLE "public"."users" RENAME "best_order_snowkey_old3" TO "best_order";
ALTER TABLE "public"."users" DROP CONSTRAINT "users_pkey", ADD CONSTRAINT "users_pkey" PRIMARY KEY USING INDEX "users_pkey_snowkey_spare4";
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
        IF NEW."best_order" IS NOT NULL THEN
            EXIT snowkey_shortcut WHEN NEW."best_order_snowkey_new3" IS NOT NULL;
            SELECT m.id INTO NEW."best_order_snowkey_new3" FROM snowkey.map m
            WHERE m.uuid OPERATOR(pg_catalog.=) NEW."best_order"::pg_catalog.uuid;
            EXIT snowkey_shortcut WHEN NOT FOUND;
        ELSIF NEW."best_order_snowkey_new3" IS NOT NULL THEN
            SELECT m.uuid
            INTO NEW."best_order" FROM snowkey.map m WHERE m.id OPERATOR(pg_catalog.=) NEW."best_order_snowkey_new3";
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
            EXIT snowkey_column WHEN NEW."best_order_snowkey_new3" = OLD."best_order_snowkey_new3"
                AND NEW."best_order" IS NOT DISTINCT FROM OLD."best_order";
            -- The column that changed leads, and the other is cleared to be looked up.
            IF NEW."best_order_snowkey_new3" IS NOT DISTINCT FROM OLD."best_order_snowkey_new3" THEN
                NEW."best_order_snowkey_new3" := NULL;
            ELSIF NEW."best_order" IS NOT DISTINCT FROM OLD."best_order" THEN
                NEW."best_order" := NULL;
            END IF;
        END IF;
        -- The value is usually in the map already.
        IF NEW."best_order_snowkey_new3" IS NULL THEN
            EXIT snowkey_column WHEN NEW."best_order" IS NULL;
            SELECT m.id INTO NEW."best_order_snowkey_new3" FROM snowkey.map m WHERE m.uuid = NEW."best_order";
        ELSIF NEW."best_order" IS NULL THEN
            SELECT m.uuid INTO NEW."best_order" FROM snowkey.map m WHERE m.id = NEW."best_order_snowkey_new3";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."best_order", NEW."best_order_snowkey_new3"
            FROM snowkey.pair(NEW."best_order"::text, NEW."best_order_snowkey_new3", false);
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
            SELECT m.id INTO NEW."id_snowkey_new1" FROM snowkey.map m WHERE m.uuid = NEW."id";
        ELSIF NEW."id" IS NULL THEN
            SELECT m.uuid INTO NEW."id" FROM snowkey.map m WHERE m.id = NEW."id_snowkey_new1";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."id", NEW."id_snowkey_new1"
            FROM snowkey.pair(NEW."id"::text, NEW."id_snowkey_new1", NOT snowkey_updating);
        END IF;
    END;

    <<snowkey_column>>
    BEGIN
        IF snowkey_updating THEN
            EXIT snowkey_column WHEN NEW."best_order_snowkey_new3" = OLD."best_order_snowkey_new3"
                AND NEW."best_order" IS NOT DISTINCT FROM OLD."best_order";
        END IF;
        NEW."best_order_snowkey_new3" := NULL;
        -- The value is usually in the map already.
        IF NEW."best_order_snowkey_new3" IS NULL THEN
            EXIT snowkey_column WHEN NEW."best_order" IS NULL;
            SELECT m.id INTO NEW."best_order_snowkey_new3" FROM snowkey.map m WHERE m.uuid = NEW."best_order";
        ELSIF NEW."best_order" IS NULL THEN
            SELECT m.uuid INTO NEW."best_order" FROM snowkey.map m WHERE m.id = NEW."best_order_snowkey_new3";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."best_order", NEW."best_order_snowkey_new3"
            FROM snowkey.pair(NEW."best_order"::text, NEW."best_order_snowkey_new3", false);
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
$snowkey$;
ALTER TABLE "public"."orders" RENAME "id" TO "id_snowkey_new1";
ALTER TABLE "public"."orders" RENAME "legacy_uuid" TO "id";
ALTER TABLE "public"."orders" ALTER "id_snowkey_new1" DROP DEFAULT;
ALTER TABLE "public"."orders" RENAME "user_id" TO "user_id_snowkey_new2";
ALTER TABLE "public"."orders" RENAME "user_id_snowkey_old2" TO "user_id";
ALTER TABLE "public"."orders" DROP CONSTRAINT "orders_pkey", ADD CONSTRAINT "orders_pkey" PRIMARY KEY USING INDEX "orders_pkey_snowkey_spare1";
ALTER INDEX IF EXISTS "public"."orders_user_id_idx" RENAME TO "orders_user_id_idx_snowkey_new2";
ALTER INDEX IF EXISTS "public"."orders_user_id_idx_snowkey_old2" RENAME TO "orders_user_id_idx";
CREATE OR REPLACE FUNCTION snowkey.sync_2() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER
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
$snowkey$;
DO $snowkey$
-- The shortcut plans its lookups with the writer's settings, and could then scan a small map.
-- From a megabyte on the planner prefers the indexes unasked, and the map never shrinks.
BEGIN
    IF pg_relation_size('snowkey.map') < 1024 * 1024 THEN
        ALTER FUNCTION snowkey.sync_2() SET enable_seqscan = off SET jit = off;
    END IF;
END
$snowkey$;
ALTER TABLE "public"."tallies" RENAME "user_id" TO "user_id_snowkey_new1";
ALTER TABLE "public"."tallies" RENAME "user_id_snowkey_old1" TO "user_id";
ALTER TABLE "public"."tallies" DROP CONSTRAINT "tallies_pkey", ADD CONSTRAINT "tallies_pkey" PRIMARY KEY USING INDEX "tallies_pkey_snowkey_spare3";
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
$snowkey$;
ALTER TABLE "public"."notes" RENAME "subject" TO "subject_snowkey_new1";
ALTER TABLE "public"."notes" RENAME "subject_snowkey_old1" TO "subject";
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
CREATE TRIGGER touch BEFORE UPDATE ON public.users FOR EACH ROW WHEN ((current_setting('snowkey.backfill', true) IS DISTINCT FROM 'on' OR NOT pg_has_role('app', 'USAGE'))) EXECUTE FUNCTION public.touch();
DROP INDEX IF EXISTS "public"."users_pkey_snowkey_spare4";
ALTER TABLE "public"."orders" ADD CONSTRAINT "orders_user_id_fkey" FOREIGN KEY (user_id) REFERENCES public.users(id) ON UPDATE CASCADE ON DELETE CASCADE DEFERRABLE NOT VALID;
DROP INDEX IF EXISTS "public"."users_pkey_snowkey_spare4";
ALTER TABLE "public"."tallies" ADD CONSTRAINT "tallies_user_id_fkey" FOREIGN KEY (user_id) REFERENCES public.users(id) ON UPDATE CASCADE ON DELETE CASCADE NOT VALID;
DROP INDEX IF EXISTS "public"."orders_pkey_snowkey_spare1";
ALTER TABLE "public"."users" ADD CONSTRAINT "users_best_order_fkey" FOREIGN KEY (best_order) REFERENCES public.orders(id) ON DELETE SET NULL NOT VALID;
CREATE VIEW "public"."order_counts" AS SELECT u.id,
    u.name,
    count(o.id) AS n
   FROM (public.users u
     LEFT JOIN public.orders o ON ((o.user_id = u.id)))
  GROUP BY u.id;
DO $snowkey$
DECLARE
    role text;
BEGIN
    FOR role IN
        SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class, aclexplode(relacl) WHERE oid = '"public"."order_counts"'::regclass AND grantee <> relowner
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s', '"public"."order_counts"', role);
    END LOOP;
END
$snowkey$;
ALTER VIEW "public"."order_counts" OWNER TO "app";
REVOKE GRANT OPTION FOR CREATE ON SCHEMA snowkey FROM PUBLIC;

-- ==== validate the foreign keys of public.users
-- A slow step, stored as: undo keys 1
ALTER TABLE "public"."users" VALIDATE CONSTRAINT "users_best_order_fkey";

-- ==== validate the foreign keys of public.orders
-- A slow step, stored as: undo keys 2
ALTER TABLE "public"."orders" VALIDATE CONSTRAINT "orders_user_id_fkey";

-- ==== validate the foreign keys of public.tallies
-- A slow step, stored as: undo keys 3
ALTER TABLE "public"."tallies" VALIDATE CONSTRAINT "tallies_user_id_fkey";

-- ==== look for what depends on the bigint columns
-- A inspect step, stored as: inspect

-- ==== withdraw the bigint shape of views
-- A brief step, stored as: withdraw
-- Locks the views [public_bigint.order_counts]
DROP VIEW IF EXISTS "public_bigint"."order_counts";

-- ==== restore public.users
-- A brief step, stored as: restore 1
-- Locks the views [public_uuid.users public_bigint.users]
-- Locks the tables [public.users]
DROP VIEW IF EXISTS "public_uuid"."users";
DROP VIEW IF EXISTS "public_bigint"."users";
DROP TRIGGER IF EXISTS "!snowkey" ON "public"."users";
DROP TRIGGER IF EXISTS "~snowkey" ON "public"."users";
DROP TRIGGER IF EXISTS "!snowkey spelling" ON "public"."users";
DROP FUNCTION IF EXISTS snowkey.sync_1(), snowkey.resync_1(), snowkey.sync_spelling_1();
DO $snowkey$
-- A trigger that the user has replaced or dropped stays so. One that they have switched keeps its state.
DECLARE
    state text := (
        SELECT CASE tgenabled
            WHEN 'D' THEN 'DISABLE' WHEN 'A' THEN 'ENABLE ALWAYS' WHEN 'R' THEN 'ENABLE REPLICA' ELSE 'ENABLE' END
        FROM pg_trigger WHERE tgrelid = '"public"."users"'::regclass AND tgname = 'touch'
            AND strpos(pg_get_triggerdef(oid), 'snowkey.backfill') > 0);
BEGIN
    IF state IS NOT NULL THEN
        DROP TRIGGER "touch" ON "public"."users";
        EXECUTE 'CREATE TRIGGER touch BEFORE UPDATE ON public.users FOR EACH ROW EXECUTE FUNCTION public.touch()';
        EXECUTE format('ALTER TABLE %s %s TRIGGER %I', '"public"."users"', state, 'touch');
    END IF;
END
$snowkey$;
DROP INDEX IF EXISTS "public"."users_pkey_snowkey_spare4";
DROP INDEX IF EXISTS "public"."users_pkey_snowkey_spare4";
ALTER TABLE "public"."users" DROP IF EXISTS "id_snowkey_new1";
ALTER TABLE "public"."users" DROP IF EXISTS "best_order_snowkey_new3";

-- ==== restore public.orders
-- A brief step, stored as: restore 2
-- Locks the views [public_uuid.orders public_bigint.orders]
-- Locks the tables [public.orders]
DROP VIEW IF EXISTS "public_uuid"."orders";
DROP VIEW IF EXISTS "public_bigint"."orders";
DROP TRIGGER IF EXISTS "!snowkey" ON "public"."orders";
DROP TRIGGER IF EXISTS "~snowkey" ON "public"."orders";
DROP TRIGGER IF EXISTS "!snowkey spelling" ON "public"."orders";
DROP FUNCTION IF EXISTS snowkey.sync_2(), snowkey.resync_2(), snowkey.sync_spelling_2();
DROP INDEX IF EXISTS "public"."orders_pkey_snowkey_spare1";
DROP INDEX IF EXISTS "public"."orders_pkey_snowkey_spare1";
ALTER TABLE "public"."orders" DROP IF EXISTS "id_snowkey_new1";
ALTER TABLE "public"."orders" DROP IF EXISTS "user_id_snowkey_new2";

-- ==== restore public.tallies
-- A brief step, stored as: restore 3
-- Locks the views [public_uuid.tallies public_bigint.tallies]
-- Locks the tables [public.tallies]
DROP VIEW IF EXISTS "public_uuid"."tallies";
DROP VIEW IF EXISTS "public_bigint"."tallies";
DROP TRIGGER IF EXISTS "!snowkey" ON "public"."tallies";
DROP TRIGGER IF EXISTS "~snowkey" ON "public"."tallies";
DROP TRIGGER IF EXISTS "!snowkey spelling" ON "public"."tallies";
DROP FUNCTION IF EXISTS snowkey.sync_3(), snowkey.resync_3(), snowkey.sync_spelling_3();
DROP INDEX IF EXISTS "public"."tallies_pkey_snowkey_spare3";
DROP INDEX IF EXISTS "public"."tallies_snowkey_legacy3";
ALTER TABLE "public"."tallies" DROP IF EXISTS "user_id_snowkey_new1";

-- ==== restore public.notes
-- A brief step, stored as: restore 4
-- Locks the views [public_uuid.notes public_bigint.notes]
-- Locks the tables [public.notes]
DROP VIEW IF EXISTS "public_uuid"."notes";
DROP VIEW IF EXISTS "public_bigint"."notes";
DROP TRIGGER IF EXISTS "!snowkey" ON "public"."notes";
DROP TRIGGER IF EXISTS "~snowkey" ON "public"."notes";
DROP TRIGGER IF EXISTS "!snowkey spelling" ON "public"."notes";
DROP FUNCTION IF EXISTS snowkey.sync_4(), snowkey.resync_4(), snowkey.sync_spelling_4();
ALTER TABLE "public"."notes" DROP IF EXISTS "subject_snowkey_new1";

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

