-- ==== swap the columns
-- A swap step, stored as: swap foreign key invoice_lines_with_a_name_tha_account_id_order_reference_w_fkey on billing.invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x
--     swap foreign key account_labels_account_id_fkey on public.account_labels
--     swap foreign key account_labels_label_id_fkey on public.account_labels
--     swap foreign key accounts_parent_id_fkey on public.accounts
--     swap foreign key visits_account_id_fkey on public.visits
--     swap table public.accounts
--     swap table public."Order"
--     swap table billing.invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x
--     swap table public.labels
--     swap table public.account_labels
--     swap table public.audit_log
--     swap table public.visits
--     swap view public.order_counts
--     swap view public.busy_accounts
--     swap policy top_level on public.visits
--     swap supplied SQL
-- Locks the views [public_bigint.order_counts public_bigint.busy_accounts public.busy_accounts public.order_counts public_uuid.accounts public_bigint.accounts public_uuid."Order" public_bigint."Order" billing_uuid.invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x billing_bigint.invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x public_uuid.labels public_bigint.labels public_uuid.account_labels public_bigint.account_labels public_uuid.audit_log public_bigint.audit_log public_uuid.visits public_bigint.visits]
-- Locks the tables [public.accounts public."Order" billing.invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x public.labels public.account_labels public.audit_log public.visits]
DROP VIEW IF EXISTS "public_bigint"."order_counts";
DROP VIEW IF EXISTS "public_bigint"."busy_accounts";
DROP POLICY "top_level" ON "public"."visits";
DROP VIEW "public"."busy_accounts";
DROP VIEW "public"."order_counts";
ALTER TABLE "billing"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x" DROP CONSTRAINT "invoice_lines_with_a_name_tha_account_id_order_reference_w_fkey";
ALTER TABLE "public"."account_labels" DROP CONSTRAINT "account_labels_account_id_fkey";
ALTER TABLE "public"."account_labels" DROP CONSTRAINT "account_labels_label_id_fkey";
ALTER TABLE "public"."accounts" DROP CONSTRAINT "accounts_parent_id_fkey";
ALTER TABLE "public"."visits" DROP CONSTRAINT "visits_account_id_fkey";
DROP TRIGGER "touch" ON "public"."accounts";
ALTER TABLE "public"."accounts" RENAME "id" TO "legacy_uuid";
ALTER TABLE "public"."accounts" RENAME "id_snowkey_new1" TO "id";
ALTER TABLE "public"."accounts" ALTER "id" SET DEFAULT snowkey.next_id();
ALTER TABLE "public"."accounts" RENAME "parent_id" TO "parent_id_snowkey_old2";
ALTER TABLE "public"."accounts" RENAME "parent_id_snowkey_new2" TO "parent_id";
DO $snowkey$
BEGIN
    IF EXISTS (SELECT FROM pg_constraint WHERE conrelid = '"public"."accounts"'::regclass AND conname = 'accounts_check') THEN
        ALTER TABLE "public"."accounts" RENAME CONSTRAINT "accounts_check" TO "accounts_check_snowkey_old1";
    END IF;
END
$snowkey$;
DO $snowkey$
BEGIN
    IF EXISTS (SELECT FROM pg_constraint WHERE conrelid = '"public"."accounts"'::regclass AND conname = 'accounts_check_snowkey_new1') THEN
        ALTER TABLE "public"."accounts" RENAME CONSTRAINT "accounts_check_snowkey_new1" TO "accounts_check";
    END IF;
END
$snowkey$;
ALTER TABLE "public"."accounts" DROP CONSTRAINT "accounts_pkey", ADD CONSTRAINT "accounts_pkey" PRIMARY KEY USING INDEX "accounts_pkey_snowkey_new5";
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
        IF NEW."parent_id_snowkey_old2" IS NOT NULL THEN
            EXIT snowkey_shortcut WHEN NEW."parent_id" IS NOT NULL;
            SELECT m.id INTO NEW."parent_id" FROM snowkey.map m
            WHERE m.uuid OPERATOR(pg_catalog.=) NEW."parent_id_snowkey_old2"::pg_catalog.uuid;
            EXIT snowkey_shortcut WHEN NOT FOUND;
        ELSIF NEW."parent_id" IS NOT NULL THEN
            SELECT m.uuid
            INTO NEW."parent_id_snowkey_old2" FROM snowkey.map m WHERE m.id OPERATOR(pg_catalog.=) NEW."parent_id";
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
            EXIT snowkey_column WHEN NEW."parent_id" = OLD."parent_id"
                AND NEW."parent_id_snowkey_old2" IS NOT DISTINCT FROM OLD."parent_id_snowkey_old2";
            -- The column that changed leads, and the other is cleared to be looked up.
            IF NEW."parent_id" IS NOT DISTINCT FROM OLD."parent_id" THEN
                NEW."parent_id" := NULL;
            ELSIF NEW."parent_id_snowkey_old2" IS NOT DISTINCT FROM OLD."parent_id_snowkey_old2" THEN
                NEW."parent_id_snowkey_old2" := NULL;
            END IF;
        END IF;
        -- The value is usually in the map already.
        IF NEW."parent_id" IS NULL THEN
            EXIT snowkey_column WHEN NEW."parent_id_snowkey_old2" IS NULL;
            SELECT m.id INTO NEW."parent_id" FROM snowkey.map m WHERE m.uuid = NEW."parent_id_snowkey_old2";
        ELSIF NEW."parent_id_snowkey_old2" IS NULL THEN
            SELECT m.uuid INTO NEW."parent_id_snowkey_old2" FROM snowkey.map m WHERE m.id = NEW."parent_id";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."parent_id_snowkey_old2", NEW."parent_id"
            FROM snowkey.pair(NEW."parent_id_snowkey_old2"::text, NEW."parent_id", false);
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
            EXIT snowkey_column WHEN NEW."parent_id" = OLD."parent_id"
                AND NEW."parent_id_snowkey_old2" IS NOT DISTINCT FROM OLD."parent_id_snowkey_old2";
        END IF;
        NEW."parent_id_snowkey_old2" := NULL;
        -- The value is usually in the map already.
        IF NEW."parent_id" IS NULL THEN
            EXIT snowkey_column WHEN NEW."parent_id_snowkey_old2" IS NULL;
            SELECT m.id INTO NEW."parent_id" FROM snowkey.map m WHERE m.uuid = NEW."parent_id_snowkey_old2";
        ELSIF NEW."parent_id_snowkey_old2" IS NULL THEN
            SELECT m.uuid INTO NEW."parent_id_snowkey_old2" FROM snowkey.map m WHERE m.id = NEW."parent_id";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."parent_id_snowkey_old2", NEW."parent_id"
            FROM snowkey.pair(NEW."parent_id_snowkey_old2"::text, NEW."parent_id", false);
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
            SELECT hash_record_extended(ROW(snowkey_k0::text), 5),
                EXISTS (SELECT FROM "public"."accounts" stored WHERE (id) OPERATOR(pg_catalog.=) snowkey_k0)
            INTO snowkey_hash, snowkey_stored
            FROM (SELECT * FROM (SELECT (id) AS snowkey_k0 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL) k;
            -- Another unique index may turn the row away, and then nobody should wait for it.
            IF NOT snowkey_stored AND EXISTS (
                SELECT FROM (SELECT * FROM (SELECT (name) AS snowkey_k0 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL) k,
                "public"."accounts" stored WHERE (name) OPERATOR(pg_catalog.=) snowkey_k0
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
                            WHEN sql !~* 'into[[:space:]]+([^[:space:]]+[.])?"?accounts"?[[:space:](]' THEN true
                            -- Of both kinds of clause, the first after the table's name decides.
                            ELSE regexp_replace(sql, 'do[[:space:]]+nothing', chr(1), 'gi')
                                ~* ('into[[:space:]]+([^[:space:]]+[.])?"?accounts"?[[:space:](]'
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
                PERFORM FROM (SELECT * FROM (SELECT (id) AS snowkey_k0 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL) k,
                    "public"."accounts" stored WHERE (id) OPERATOR(pg_catalog.=) snowkey_k0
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
                        "public"."accounts" stored WHERE (id) OPERATOR(pg_catalog.=) snowkey_k0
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
                "public"."accounts" stored WHERE (id) OPERATOR(pg_catalog.=) snowkey_k0);
            EXIT WHEN NOT snowkey_stored;
        END LOOP;
    END;
    END IF;

    RETURN NEW;
END
$snowkey$;
ALTER TABLE "public"."Order" RENAME "orderId" TO "legacy_uuid";
ALTER TABLE "public"."Order" RENAME "orderId_snowkey_new1" TO "orderId";
ALTER TABLE "public"."Order" RENAME "accountId" TO "accountId_snowkey_old2";
ALTER TABLE "public"."Order" RENAME "accountId_snowkey_new2" TO "accountId";
ALTER INDEX IF EXISTS "public"."Order_accountId_createdAt_select_idx" RENAME TO "Order_accountId_createdAt_select_idx_snowkey_old1";
ALTER INDEX IF EXISTS "public"."Order_accountId_createdAt_select_idx_snowkey_new1" RENAME TO "Order_accountId_createdAt_select_idx";
ALTER TABLE "public"."Order" DROP CONSTRAINT "Order_pkey", ADD CONSTRAINT "Order_pkey" PRIMARY KEY USING INDEX "Order_pkey_snowkey_new3";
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
        IF NEW."accountId_snowkey_old2" IS NOT NULL THEN
            EXIT snowkey_shortcut WHEN NEW."accountId" IS NOT NULL;
            EXIT snowkey_shortcut WHEN NEW."accountId_snowkey_old2"
                OPERATOR(pg_catalog.=) ANY ('{00000000-0000-0000-0000-000000000000}');
            SELECT m.id INTO NEW."accountId" FROM snowkey.map m
            WHERE m.uuid OPERATOR(pg_catalog.=) NEW."accountId_snowkey_old2"::pg_catalog.uuid;
            EXIT snowkey_shortcut WHEN NOT FOUND;
        ELSIF NEW."accountId" IS NOT NULL THEN
            EXIT snowkey_shortcut WHEN NEW."accountId" OPERATOR(pg_catalog.=) 0;
            SELECT m.uuid
            INTO NEW."accountId_snowkey_old2" FROM snowkey.map m WHERE m.id OPERATOR(pg_catalog.=) NEW."accountId";
            EXIT snowkey_shortcut WHEN NOT FOUND;
        END IF;
        IF NEW."orderId" IS NULL THEN
            EXIT snowkey_shortcut WHEN NEW."legacy_uuid" IS NULL;
            INSERT INTO snowkey.map VALUES (NEW."legacy_uuid"::pg_catalog.uuid, snowkey.next_id())
            ON CONFLICT DO NOTHING RETURNING id INTO NEW."orderId";
        ELSIF NEW."legacy_uuid" IS NULL THEN
            INSERT INTO snowkey.map VALUES (pg_catalog.gen_random_uuid(), NEW."orderId")
            ON CONFLICT DO NOTHING RETURNING uuid INTO NEW."legacy_uuid";
        ELSE
            INSERT INTO snowkey.map VALUES (NEW."legacy_uuid"::pg_catalog.uuid, NEW."orderId")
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
            EXIT snowkey_column WHEN NEW."orderId" = OLD."orderId"
                AND NEW."legacy_uuid" IS NOT DISTINCT FROM OLD."legacy_uuid";
            -- The column that changed leads, and the other is cleared to be looked up.
            IF NEW."orderId" IS NOT DISTINCT FROM OLD."orderId" THEN
                NEW."orderId" := NULL;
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
        IF NEW."orderId" IS NULL THEN
            EXIT snowkey_column WHEN NEW."legacy_uuid" IS NULL;
            INSERT INTO snowkey.map VALUES (NEW."legacy_uuid", snowkey.next_id(), NULL::text COLLATE "C")
            ON CONFLICT DO NOTHING RETURNING id INTO NEW."orderId";
        ELSIF NEW."legacy_uuid" IS NULL THEN
            INSERT INTO snowkey.map VALUES (gen_random_uuid(), NEW."orderId", NULL)
            ON CONFLICT DO NOTHING RETURNING uuid INTO NEW."legacy_uuid";
        ELSE
            INSERT INTO snowkey.map VALUES (NEW."legacy_uuid", NEW."orderId", NULL::text COLLATE "C")
            ON CONFLICT DO NOTHING;
        END IF;
        snowkey_new_key := FOUND;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."legacy_uuid", NEW."orderId"
            FROM snowkey.pair(NEW."legacy_uuid"::text, NEW."orderId", false);
        END IF;
    END;

    <<snowkey_column>>
    BEGIN
        IF snowkey_updating THEN
            EXIT snowkey_column WHEN NEW."accountId" = OLD."accountId"
                AND NEW."accountId_snowkey_old2" IS NOT DISTINCT FROM OLD."accountId_snowkey_old2";
            -- The column that changed leads, and the other is cleared to be looked up.
            IF NEW."accountId" IS NOT DISTINCT FROM OLD."accountId" THEN
                NEW."accountId" := NULL;
            ELSIF NEW."accountId_snowkey_old2" IS NOT DISTINCT FROM OLD."accountId_snowkey_old2" THEN
                NEW."accountId_snowkey_old2" := NULL;
            END IF;
        END IF;
        IF NEW."accountId_snowkey_old2" = '00000000-0000-0000-0000-000000000000' THEN
            NEW."accountId" := 0;
            EXIT snowkey_column;
        ELSIF NEW."accountId" = 0 THEN
            NEW."accountId_snowkey_old2" := '00000000-0000-0000-0000-000000000000';
            EXIT snowkey_column;
        END IF;
        -- The value is usually in the map already.
        IF NEW."accountId" IS NULL THEN
            EXIT snowkey_column WHEN NEW."accountId_snowkey_old2" IS NULL;
            SELECT m.id INTO NEW."accountId" FROM snowkey.map m WHERE m.uuid = NEW."accountId_snowkey_old2";
        ELSIF NEW."accountId_snowkey_old2" IS NULL THEN
            SELECT m.uuid INTO NEW."accountId_snowkey_old2" FROM snowkey.map m WHERE m.id = NEW."accountId";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."accountId_snowkey_old2", NEW."accountId"
            FROM snowkey.pair(NEW."accountId_snowkey_old2"::text, NEW."accountId", false);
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
            SELECT hash_record_extended(ROW(snowkey_k0::text, snowkey_k1::text), 2),
                EXISTS (SELECT FROM "public"."Order" stored WHERE ("accountId") OPERATOR(pg_catalog.=) snowkey_k0 AND ("orderId") OPERATOR(pg_catalog.=) snowkey_k1)
            INTO snowkey_hash, snowkey_stored
            FROM (SELECT * FROM (SELECT ("accountId") AS snowkey_k0, ("orderId") AS snowkey_k1 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL AND snowkey_k1 IS NOT NULL) k;
            -- Another unique index may turn the row away, and then nobody should wait for it.
            IF NOT snowkey_stored AND snowkey_new_key IS NOT TRUE AND EXISTS (
                SELECT FROM (SELECT * FROM (SELECT ("orderId") AS snowkey_k0 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL) k,
                "public"."Order" stored WHERE ("orderId") OPERATOR(pg_catalog.=) snowkey_k0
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
                            WHEN sql !~* 'into[[:space:]]+([^[:space:]]+[.])?"?Order"?[[:space:](]' THEN true
                            -- Of both kinds of clause, the first after the table's name decides.
                            ELSE regexp_replace(sql, 'do[[:space:]]+nothing', chr(1), 'gi')
                                ~* ('into[[:space:]]+([^[:space:]]+[.])?"?Order"?[[:space:](]'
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
                PERFORM FROM (SELECT * FROM (SELECT ("accountId") AS snowkey_k0, ("orderId") AS snowkey_k1 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL AND snowkey_k1 IS NOT NULL) k,
                    "public"."Order" stored WHERE ("accountId") OPERATOR(pg_catalog.=) snowkey_k0 AND ("orderId") OPERATOR(pg_catalog.=) snowkey_k1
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
                        SELECT FROM (SELECT * FROM (SELECT ("accountId") AS snowkey_k0, ("orderId") AS snowkey_k1 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL AND snowkey_k1 IS NOT NULL) k,
                        "public"."Order" stored WHERE ("accountId") OPERATOR(pg_catalog.=) snowkey_k0 AND ("orderId") OPERATOR(pg_catalog.=) snowkey_k1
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
                SELECT FROM (SELECT * FROM (SELECT ("accountId") AS snowkey_k0, ("orderId") AS snowkey_k1 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL AND snowkey_k1 IS NOT NULL) k,
                "public"."Order" stored WHERE ("accountId") OPERATOR(pg_catalog.=) snowkey_k0 AND ("orderId") OPERATOR(pg_catalog.=) snowkey_k1);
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
            SELECT hash_record_extended(ROW(snowkey_k0::text), 3),
                EXISTS (SELECT FROM "public"."Order" stored WHERE ("orderId") OPERATOR(pg_catalog.=) snowkey_k0)
            INTO snowkey_hash, snowkey_stored
            FROM (SELECT * FROM (SELECT ("orderId") AS snowkey_k0 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL) k;
            -- Another unique index may turn the row away, and then nobody should wait for it.
            IF NOT snowkey_stored AND snowkey_new_key IS NOT TRUE AND EXISTS (
                SELECT FROM (SELECT * FROM (SELECT ("accountId") AS snowkey_k0, ("orderId") AS snowkey_k1 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL AND snowkey_k1 IS NOT NULL) k,
                "public"."Order" stored WHERE ("accountId") OPERATOR(pg_catalog.=) snowkey_k0 AND ("orderId") OPERATOR(pg_catalog.=) snowkey_k1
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
                IF starts_with(current_setting('snowkey.updates_3', true), snowkey_statement) IS NOT TRUE THEN
                    PERFORM set_config('snowkey.updates_3', concat(snowkey_statement, (
                        SELECT CASE
                            WHEN sql !~* 'do[[:space:]]+update[[:space:]]*(set|--|/[*])' THEN false
                            WHEN sql !~* 'do[[:space:]]+nothing' THEN true
                            WHEN sql !~* 'into[[:space:]]+([^[:space:]]+[.])?"?Order"?[[:space:](]' THEN true
                            -- Of both kinds of clause, the first after the table's name decides.
                            ELSE regexp_replace(sql, 'do[[:space:]]+nothing', chr(1), 'gi')
                                ~* ('into[[:space:]]+([^[:space:]]+[.])?"?Order"?[[:space:](]'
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
                PERFORM FROM (SELECT * FROM (SELECT ("orderId") AS snowkey_k0 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL) k,
                    "public"."Order" stored WHERE ("orderId") OPERATOR(pg_catalog.=) snowkey_k0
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
                        SELECT FROM (SELECT * FROM (SELECT ("orderId") AS snowkey_k0 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL) k,
                        "public"."Order" stored WHERE ("orderId") OPERATOR(pg_catalog.=) snowkey_k0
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
                SELECT FROM (SELECT * FROM (SELECT ("orderId") AS snowkey_k0 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL) k,
                "public"."Order" stored WHERE ("orderId") OPERATOR(pg_catalog.=) snowkey_k0);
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
ALTER TABLE "billing"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x" RENAME "id" TO "legacy_uuid";
ALTER TABLE "billing"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x" RENAME "id_snowkey_new1" TO "id";
ALTER TABLE "billing"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x" RENAME "account_id" TO "account_id_snowkey_old2";
ALTER TABLE "billing"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x" RENAME "account_id_snowkey_new2" TO "account_id";
ALTER TABLE "billing"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x" RENAME "order_reference_with_a_name_that_takes_up_every_one_of_63_bytes" TO "order_reference_with_a_name_that_takes_up_every_on_snowkey_old3";
ALTER TABLE "billing"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x" RENAME "order_reference_with_a_name_that_takes_up_every_on_snowkey_new3" TO "order_reference_with_a_name_that_takes_up_every_one_of_63_bytes";
ALTER TABLE "billing"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x" DROP CONSTRAINT "invoice_lines_with_a_name_that_takes_up_every_one_of_63_by_pkey", ADD CONSTRAINT "invoice_lines_with_a_name_that_takes_up_every_one_of_63_by_pkey" PRIMARY KEY USING INDEX "invoice_lines_with_a_name_that_takes_up_every_one__snowkey_new6";
CREATE OR REPLACE FUNCTION snowkey.sync_3() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER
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
        IF NEW."account_id_snowkey_old2" IS NOT NULL THEN
            EXIT snowkey_shortcut WHEN NEW."account_id" IS NOT NULL;
            EXIT snowkey_shortcut WHEN NEW."account_id_snowkey_old2"
                OPERATOR(pg_catalog.=) ANY ('{00000000-0000-0000-0000-000000000000}');
            SELECT m.id INTO NEW."account_id" FROM snowkey.map m
            WHERE m.uuid OPERATOR(pg_catalog.=) NEW."account_id_snowkey_old2"::pg_catalog.uuid;
            EXIT snowkey_shortcut WHEN NOT FOUND;
        ELSIF NEW."account_id" IS NOT NULL THEN
            EXIT snowkey_shortcut WHEN NEW."account_id" OPERATOR(pg_catalog.=) 0;
            SELECT m.uuid
            INTO NEW."account_id_snowkey_old2" FROM snowkey.map m WHERE m.id OPERATOR(pg_catalog.=) NEW."account_id";
            EXIT snowkey_shortcut WHEN NOT FOUND;
        END IF;
        IF NEW."order_reference_with_a_name_that_takes_up_every_on_snowkey_old3" IS NOT NULL THEN
            EXIT snowkey_shortcut WHEN NEW."order_reference_with_a_name_that_takes_up_every_one_of_63_bytes" IS NOT NULL;
            SELECT m.id INTO NEW."order_reference_with_a_name_that_takes_up_every_one_of_63_bytes" FROM snowkey.map m
            WHERE m.uuid OPERATOR(pg_catalog.=) NEW."order_reference_with_a_name_that_takes_up_every_on_snowkey_old3"::pg_catalog.uuid;
            EXIT snowkey_shortcut WHEN NOT FOUND;
        ELSIF NEW."order_reference_with_a_name_that_takes_up_every_one_of_63_bytes" IS NOT NULL THEN
            SELECT m.uuid
            INTO NEW."order_reference_with_a_name_that_takes_up_every_on_snowkey_old3" FROM snowkey.map m WHERE m.id OPERATOR(pg_catalog.=) NEW."order_reference_with_a_name_that_takes_up_every_one_of_63_bytes";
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
            FROM snowkey.pair(NEW."legacy_uuid"::text, NEW."id", false);
        END IF;
    END;

    <<snowkey_column>>
    BEGIN
        IF snowkey_updating THEN
            EXIT snowkey_column WHEN NEW."account_id" = OLD."account_id"
                AND NEW."account_id_snowkey_old2" IS NOT DISTINCT FROM OLD."account_id_snowkey_old2";
            -- The column that changed leads, and the other is cleared to be looked up.
            IF NEW."account_id" IS NOT DISTINCT FROM OLD."account_id" THEN
                NEW."account_id" := NULL;
            ELSIF NEW."account_id_snowkey_old2" IS NOT DISTINCT FROM OLD."account_id_snowkey_old2" THEN
                NEW."account_id_snowkey_old2" := NULL;
            END IF;
        END IF;
        IF NEW."account_id_snowkey_old2" = '00000000-0000-0000-0000-000000000000' THEN
            NEW."account_id" := 0;
            EXIT snowkey_column;
        ELSIF NEW."account_id" = 0 THEN
            NEW."account_id_snowkey_old2" := '00000000-0000-0000-0000-000000000000';
            EXIT snowkey_column;
        END IF;
        -- The value is usually in the map already.
        IF NEW."account_id" IS NULL THEN
            EXIT snowkey_column WHEN NEW."account_id_snowkey_old2" IS NULL;
            SELECT m.id INTO NEW."account_id" FROM snowkey.map m WHERE m.uuid = NEW."account_id_snowkey_old2";
        ELSIF NEW."account_id_snowkey_old2" IS NULL THEN
            SELECT m.uuid INTO NEW."account_id_snowkey_old2" FROM snowkey.map m WHERE m.id = NEW."account_id";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."account_id_snowkey_old2", NEW."account_id"
            FROM snowkey.pair(NEW."account_id_snowkey_old2"::text, NEW."account_id", false);
        END IF;
    END;

    <<snowkey_column>>
    BEGIN
        IF snowkey_updating THEN
            EXIT snowkey_column WHEN NEW."order_reference_with_a_name_that_takes_up_every_one_of_63_bytes" = OLD."order_reference_with_a_name_that_takes_up_every_one_of_63_bytes"
                AND NEW."order_reference_with_a_name_that_takes_up_every_on_snowkey_old3" IS NOT DISTINCT FROM OLD."order_reference_with_a_name_that_takes_up_every_on_snowkey_old3";
            -- The column that changed leads, and the other is cleared to be looked up.
            IF NEW."order_reference_with_a_name_that_takes_up_every_one_of_63_bytes" IS NOT DISTINCT FROM OLD."order_reference_with_a_name_that_takes_up_every_one_of_63_bytes" THEN
                NEW."order_reference_with_a_name_that_takes_up_every_one_of_63_bytes" := NULL;
            ELSIF NEW."order_reference_with_a_name_that_takes_up_every_on_snowkey_old3" IS NOT DISTINCT FROM OLD."order_reference_with_a_name_that_takes_up_every_on_snowkey_old3" THEN
                NEW."order_reference_with_a_name_that_takes_up_every_on_snowkey_old3" := NULL;
            END IF;
        END IF;
        -- The value is usually in the map already.
        IF NEW."order_reference_with_a_name_that_takes_up_every_one_of_63_bytes" IS NULL THEN
            EXIT snowkey_column WHEN NEW."order_reference_with_a_name_that_takes_up_every_on_snowkey_old3" IS NULL;
            SELECT m.id INTO NEW."order_reference_with_a_name_that_takes_up_every_one_of_63_bytes" FROM snowkey.map m WHERE m.uuid = NEW."order_reference_with_a_name_that_takes_up_every_on_snowkey_old3";
        ELSIF NEW."order_reference_with_a_name_that_takes_up_every_on_snowkey_old3" IS NULL THEN
            SELECT m.uuid INTO NEW."order_reference_with_a_name_that_takes_up_every_on_snowkey_old3" FROM snowkey.map m WHERE m.id = NEW."order_reference_with_a_name_that_takes_up_every_one_of_63_bytes";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."order_reference_with_a_name_that_takes_up_every_on_snowkey_old3", NEW."order_reference_with_a_name_that_takes_up_every_one_of_63_bytes"
            FROM snowkey.pair(NEW."order_reference_with_a_name_that_takes_up_every_on_snowkey_old3"::text, NEW."order_reference_with_a_name_that_takes_up_every_one_of_63_bytes", false);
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
            SELECT hash_record_extended(ROW(snowkey_k0::text), 6),
                EXISTS (SELECT FROM "billing"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x" stored WHERE (id) OPERATOR(pg_catalog.=) snowkey_k0)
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
                IF starts_with(current_setting('snowkey.updates_6', true), snowkey_statement) IS NOT TRUE THEN
                    PERFORM set_config('snowkey.updates_6', concat(snowkey_statement, (
                        SELECT CASE
                            WHEN sql !~* 'do[[:space:]]+update[[:space:]]*(set|--|/[*])' THEN false
                            WHEN sql !~* 'do[[:space:]]+nothing' THEN true
                            WHEN sql !~* 'into[[:space:]]+([^[:space:]]+[.])?"?invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x"?[[:space:](]' THEN true
                            -- Of both kinds of clause, the first after the table's name decides.
                            ELSE regexp_replace(sql, 'do[[:space:]]+nothing', chr(1), 'gi')
                                ~* ('into[[:space:]]+([^[:space:]]+[.])?"?invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x"?[[:space:](]'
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
                PERFORM FROM (SELECT * FROM (SELECT (id) AS snowkey_k0 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL) k,
                    "billing"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x" stored WHERE (id) OPERATOR(pg_catalog.=) snowkey_k0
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
                        "billing"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x" stored WHERE (id) OPERATOR(pg_catalog.=) snowkey_k0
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
                "billing"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x" stored WHERE (id) OPERATOR(pg_catalog.=) snowkey_k0);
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
        ALTER FUNCTION snowkey.sync_3() SET enable_seqscan = off SET jit = off;
    END IF;
END
$snowkey$;
ALTER TABLE "public"."labels" RENAME "id" TO "legacy_uuid";
ALTER TABLE "public"."labels" RENAME "id_snowkey_new1" TO "id";
ALTER TABLE "public"."labels" DROP CONSTRAINT "labels_pkey", ADD CONSTRAINT "labels_pkey" PRIMARY KEY USING INDEX "labels_pkey_snowkey_new7";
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

    IF NOT snowkey_updating AND snowkey_new_key IS NOT TRUE THEN
    DECLARE
        snowkey_hash bigint;
        snowkey_stored boolean; -- whether a row has the proposed key; NULL if there is nothing to claim
        snowkey_callers pg_catalog.text;
        snowkey_statement pg_catalog.text;
    BEGIN
        BEGIN
            SELECT hash_record_extended(ROW(snowkey_k0::text), 7),
                EXISTS (SELECT FROM "public"."labels" stored WHERE (id) OPERATOR(pg_catalog.=) snowkey_k0)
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
                IF starts_with(current_setting('snowkey.updates_7', true), snowkey_statement) IS NOT TRUE THEN
                    PERFORM set_config('snowkey.updates_7', concat(snowkey_statement, (
                        SELECT CASE
                            WHEN sql !~* 'do[[:space:]]+update[[:space:]]*(set|--|/[*])' THEN false
                            WHEN sql !~* 'do[[:space:]]+nothing' THEN true
                            WHEN sql !~* 'into[[:space:]]+([^[:space:]]+[.])?"?labels"?[[:space:](]' THEN true
                            -- Of both kinds of clause, the first after the table's name decides.
                            ELSE regexp_replace(sql, 'do[[:space:]]+nothing', chr(1), 'gi')
                                ~* ('into[[:space:]]+([^[:space:]]+[.])?"?labels"?[[:space:](]'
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
                PERFORM FROM (SELECT * FROM (SELECT (id) AS snowkey_k0 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL) k,
                    "public"."labels" stored WHERE (id) OPERATOR(pg_catalog.=) snowkey_k0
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
                        "public"."labels" stored WHERE (id) OPERATOR(pg_catalog.=) snowkey_k0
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
                "public"."labels" stored WHERE (id) OPERATOR(pg_catalog.=) snowkey_k0);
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
CREATE OR REPLACE FUNCTION snowkey.sync_spelling_4() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER
SET search_path = pg_catalog, pg_temp SET enable_seqscan = off SET jit = off
AS $snowkey$
BEGIN
    UPDATE snowkey.map m SET spelling = nullif(NEW."legacy_uuid"::text COLLATE "C", NEW."legacy_uuid"::uuid::text)
    WHERE m.id = NEW."id" AND m.spelling IS DISTINCT FROM nullif(NEW."legacy_uuid"::text COLLATE "C", NEW."legacy_uuid"::uuid::text);
    RETURN NULL;
END
$snowkey$;
CREATE OR REPLACE TRIGGER "!snowkey spelling" AFTER INSERT OR UPDATE ON "public"."labels" FOR EACH ROW
WHEN (current_setting('snowkey.respell', true) = 'on')
EXECUTE FUNCTION snowkey.sync_spelling_4();
ALTER TABLE "public"."labels" ENABLE ALWAYS TRIGGER "!snowkey spelling";
ALTER TABLE "public"."account_labels" RENAME "account_id" TO "account_id_snowkey_old1";
ALTER TABLE "public"."account_labels" RENAME "account_id_snowkey_new1" TO "account_id";
ALTER TABLE "public"."account_labels" RENAME "label_id" TO "label_id_snowkey_old2";
ALTER TABLE "public"."account_labels" RENAME "label_id_snowkey_new2" TO "label_id";
ALTER TABLE "public"."account_labels" DROP CONSTRAINT "account_labels_pkey", ADD CONSTRAINT "account_labels_pkey" PRIMARY KEY USING INDEX "account_labels_pkey_snowkey_new4";
CREATE OR REPLACE FUNCTION snowkey.sync_5() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER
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
            EXIT snowkey_column WHEN NEW."account_id" = OLD."account_id"
                AND NEW."account_id_snowkey_old1" IS NOT DISTINCT FROM OLD."account_id_snowkey_old1";
            -- The column that changed leads, and the other is cleared to be looked up.
            IF NEW."account_id" IS NOT DISTINCT FROM OLD."account_id" THEN
                NEW."account_id" := NULL;
            ELSIF NEW."account_id_snowkey_old1" IS NOT DISTINCT FROM OLD."account_id_snowkey_old1" THEN
                NEW."account_id_snowkey_old1" := NULL;
            END IF;
        END IF;
        -- The value is usually in the map already.
        IF NEW."account_id" IS NULL THEN
            EXIT snowkey_column WHEN NEW."account_id_snowkey_old1" IS NULL;
            SELECT m.id INTO NEW."account_id" FROM snowkey.map m WHERE m.uuid = NEW."account_id_snowkey_old1";
        ELSIF NEW."account_id_snowkey_old1" IS NULL THEN
            SELECT m.uuid INTO NEW."account_id_snowkey_old1" FROM snowkey.map m WHERE m.id = NEW."account_id";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."account_id_snowkey_old1", NEW."account_id"
            FROM snowkey.pair(NEW."account_id_snowkey_old1"::text, NEW."account_id", false);
        END IF;
    END;

    <<snowkey_column>>
    BEGIN
        IF snowkey_updating THEN
            EXIT snowkey_column WHEN NEW."label_id" = OLD."label_id"
                AND NEW."label_id_snowkey_old2" IS NOT DISTINCT FROM OLD."label_id_snowkey_old2";
            -- The column that changed leads, and the other is cleared to be looked up.
            IF NEW."label_id" IS NOT DISTINCT FROM OLD."label_id" THEN
                NEW."label_id" := NULL;
            ELSIF NEW."label_id_snowkey_old2" IS NOT DISTINCT FROM OLD."label_id_snowkey_old2" THEN
                NEW."label_id_snowkey_old2" := NULL;
            END IF;
        END IF;
        -- The value is usually in the map already.
        IF NEW."label_id" IS NULL THEN
            EXIT snowkey_column WHEN NEW."label_id_snowkey_old2" IS NULL;
            SELECT m.id INTO NEW."label_id" FROM snowkey.map m WHERE m.uuid = NEW."label_id_snowkey_old2"::uuid;
        ELSIF NEW."label_id_snowkey_old2" IS NULL THEN
            SELECT coalesce(m.spelling, m.uuid::text) INTO NEW."label_id_snowkey_old2" FROM snowkey.map m WHERE m.id = NEW."label_id";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."label_id_snowkey_old2", NEW."label_id"
            FROM snowkey.pair(NEW."label_id_snowkey_old2"::text, NEW."label_id", false);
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
            SELECT hash_record_extended(ROW(snowkey_k0::text, snowkey_k1::text), 4),
                EXISTS (SELECT FROM "public"."account_labels" stored WHERE (account_id) OPERATOR(pg_catalog.=) snowkey_k0 AND (label_id) OPERATOR(pg_catalog.=) snowkey_k1)
            INTO snowkey_hash, snowkey_stored
            FROM (SELECT * FROM (SELECT (account_id) AS snowkey_k0, (label_id) AS snowkey_k1 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL AND snowkey_k1 IS NOT NULL) k;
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
                            WHEN sql !~* 'into[[:space:]]+([^[:space:]]+[.])?"?account_labels"?[[:space:](]' THEN true
                            -- Of both kinds of clause, the first after the table's name decides.
                            ELSE regexp_replace(sql, 'do[[:space:]]+nothing', chr(1), 'gi')
                                ~* ('into[[:space:]]+([^[:space:]]+[.])?"?account_labels"?[[:space:](]'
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
                PERFORM FROM (SELECT * FROM (SELECT (account_id) AS snowkey_k0, (label_id) AS snowkey_k1 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL AND snowkey_k1 IS NOT NULL) k,
                    "public"."account_labels" stored WHERE (account_id) OPERATOR(pg_catalog.=) snowkey_k0 AND (label_id) OPERATOR(pg_catalog.=) snowkey_k1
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
                        SELECT FROM (SELECT * FROM (SELECT (account_id) AS snowkey_k0, (label_id) AS snowkey_k1 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL AND snowkey_k1 IS NOT NULL) k,
                        "public"."account_labels" stored WHERE (account_id) OPERATOR(pg_catalog.=) snowkey_k0 AND (label_id) OPERATOR(pg_catalog.=) snowkey_k1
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
                SELECT FROM (SELECT * FROM (SELECT (account_id) AS snowkey_k0, (label_id) AS snowkey_k1 FROM (SELECT NEW.*) proposed) k WHERE snowkey_k0 IS NOT NULL AND snowkey_k1 IS NOT NULL) k,
                "public"."account_labels" stored WHERE (account_id) OPERATOR(pg_catalog.=) snowkey_k0 AND (label_id) OPERATOR(pg_catalog.=) snowkey_k1);
            EXIT WHEN NOT snowkey_stored;
        END LOOP;
    END;
    END IF;

    RETURN NEW;
END
$snowkey$;
ALTER TABLE "public"."audit_log" RENAME "subject_id" TO "subject_id_snowkey_old3";
ALTER TABLE "public"."audit_log" RENAME "subject_id_snowkey_new3" TO "subject_id";
CREATE OR REPLACE FUNCTION snowkey.sync_6() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER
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
        IF NEW."subject_id_snowkey_old3" IS NOT NULL THEN
            EXIT snowkey_shortcut WHEN NEW."subject_id" IS NOT NULL;
            EXIT snowkey_shortcut WHEN NEW."subject_id_snowkey_old3"
                OPERATOR(pg_catalog.=) ANY ('{00000000-0000-0000-0000-000000000000}');
            SELECT m.id INTO NEW."subject_id" FROM snowkey.map m
            WHERE m.uuid OPERATOR(pg_catalog.=) NEW."subject_id_snowkey_old3"::pg_catalog.uuid;
            EXIT snowkey_shortcut WHEN NOT FOUND;
        ELSIF NEW."subject_id" IS NOT NULL THEN
            EXIT snowkey_shortcut WHEN NEW."subject_id" OPERATOR(pg_catalog.=) 0;
            SELECT m.uuid
            INTO NEW."subject_id_snowkey_old3" FROM snowkey.map m WHERE m.id OPERATOR(pg_catalog.=) NEW."subject_id";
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
            EXIT snowkey_column WHEN NEW."subject_id" = OLD."subject_id"
                AND NEW."subject_id_snowkey_old3" IS NOT DISTINCT FROM OLD."subject_id_snowkey_old3";
            -- The column that changed leads, and the other is cleared to be looked up.
            IF NEW."subject_id" IS NOT DISTINCT FROM OLD."subject_id" THEN
                NEW."subject_id" := NULL;
            ELSIF NEW."subject_id_snowkey_old3" IS NOT DISTINCT FROM OLD."subject_id_snowkey_old3" THEN
                NEW."subject_id_snowkey_old3" := NULL;
            END IF;
        END IF;
        IF NEW."subject_id_snowkey_old3" = '00000000-0000-0000-0000-000000000000' THEN
            NEW."subject_id" := 0;
            EXIT snowkey_column;
        ELSIF NEW."subject_id" = 0 THEN
            NEW."subject_id_snowkey_old3" := '00000000-0000-0000-0000-000000000000';
            EXIT snowkey_column;
        END IF;
        -- The value is usually in the map already.
        IF NEW."subject_id" IS NULL THEN
            EXIT snowkey_column WHEN NEW."subject_id_snowkey_old3" IS NULL;
            SELECT m.id INTO NEW."subject_id" FROM snowkey.map m WHERE m.uuid = NEW."subject_id_snowkey_old3";
        ELSIF NEW."subject_id_snowkey_old3" IS NULL THEN
            SELECT m.uuid INTO NEW."subject_id_snowkey_old3" FROM snowkey.map m WHERE m.id = NEW."subject_id";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."subject_id_snowkey_old3", NEW."subject_id"
            FROM snowkey.pair(NEW."subject_id_snowkey_old3"::text, NEW."subject_id", false);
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
        ALTER FUNCTION snowkey.sync_6() SET enable_seqscan = off SET jit = off;
    END IF;
END
$snowkey$;
ALTER TABLE "public"."visits" RENAME "account_id" TO "account_id_snowkey_old1";
ALTER TABLE "public"."visits" RENAME "account_id_snowkey_new1" TO "account_id";
CREATE OR REPLACE FUNCTION snowkey.sync_7() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER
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
        IF NEW."account_id_snowkey_old1" IS NOT NULL THEN
            EXIT snowkey_shortcut WHEN NEW."account_id" IS NOT NULL;
            SELECT m.id INTO NEW."account_id" FROM snowkey.map m
            WHERE m.uuid OPERATOR(pg_catalog.=) NEW."account_id_snowkey_old1"::pg_catalog.uuid;
            EXIT snowkey_shortcut WHEN NOT FOUND;
        ELSIF NEW."account_id" IS NOT NULL THEN
            SELECT m.uuid
            INTO NEW."account_id_snowkey_old1" FROM snowkey.map m WHERE m.id OPERATOR(pg_catalog.=) NEW."account_id";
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
            EXIT snowkey_column WHEN NEW."account_id" = OLD."account_id"
                AND NEW."account_id_snowkey_old1" IS NOT DISTINCT FROM OLD."account_id_snowkey_old1";
            -- The column that changed leads, and the other is cleared to be looked up.
            IF NEW."account_id" IS NOT DISTINCT FROM OLD."account_id" THEN
                NEW."account_id" := NULL;
            ELSIF NEW."account_id_snowkey_old1" IS NOT DISTINCT FROM OLD."account_id_snowkey_old1" THEN
                NEW."account_id_snowkey_old1" := NULL;
            END IF;
        END IF;
        -- The value is usually in the map already.
        IF NEW."account_id" IS NULL THEN
            EXIT snowkey_column WHEN NEW."account_id_snowkey_old1" IS NULL;
            SELECT m.id INTO NEW."account_id" FROM snowkey.map m WHERE m.uuid = NEW."account_id_snowkey_old1";
        ELSIF NEW."account_id_snowkey_old1" IS NULL THEN
            SELECT m.uuid INTO NEW."account_id_snowkey_old1" FROM snowkey.map m WHERE m.id = NEW."account_id";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."account_id_snowkey_old1", NEW."account_id"
            FROM snowkey.pair(NEW."account_id_snowkey_old1"::text, NEW."account_id", false);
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
        ALTER FUNCTION snowkey.sync_7() SET enable_seqscan = off SET jit = off;
    END IF;
END
$snowkey$;
CREATE TRIGGER touch BEFORE UPDATE ON public.accounts FOR EACH ROW WHEN ((current_setting('snowkey.backfill', true) IS DISTINCT FROM 'on' OR NOT pg_has_role('app', 'USAGE'))) EXECUTE FUNCTION public.touch();
ALTER TABLE "billing"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x" ADD CONSTRAINT "invoice_lines_with_a_name_tha_account_id_order_reference_w_fkey" FOREIGN KEY (account_id, order_reference_with_a_name_that_takes_up_every_one_of_63_bytes) REFERENCES public."Order"("accountId", "orderId") ON DELETE CASCADE NOT VALID;
ALTER TABLE "public"."account_labels" ADD CONSTRAINT "account_labels_account_id_fkey" FOREIGN KEY (account_id) REFERENCES public.accounts(id) NOT VALID;
ALTER TABLE "public"."account_labels" ADD CONSTRAINT "account_labels_label_id_fkey" FOREIGN KEY (label_id) REFERENCES public.labels(id) NOT VALID;
ALTER TABLE "public"."accounts" ADD CONSTRAINT "accounts_parent_id_fkey" FOREIGN KEY (parent_id) REFERENCES public.accounts(id) ON DELETE SET NULL NOT VALID;
ALTER TABLE "public"."visits" ADD CONSTRAINT "visits_account_id_fkey" FOREIGN KEY (account_id) REFERENCES public.accounts(id) NOT VALID;
CREATE VIEW "public"."order_counts" AS SELECT a.id,
    a.name,
    count(o.*) AS orders
   FROM (public.accounts a
     LEFT JOIN public."Order" o ON ((o."accountId" = a.id)))
  GROUP BY a.id;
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
CREATE VIEW "public_uuid"."order_counts" AS SELECT m0.uuid::uuid AS "id", v."name" AS "name", v."orders" AS "orders" FROM "public"."order_counts" v LEFT JOIN snowkey.map m0 ON m0.id = v."id";
DO $snowkey$
DECLARE
    role text;
BEGIN
    FOR role IN
        SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class, aclexplode(relacl) WHERE oid = '"public_uuid"."order_counts"'::regclass AND grantee <> relowner
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s', '"public_uuid"."order_counts"', role);
    END LOOP;
END
$snowkey$;
GRANT SELECT ON "public_uuid"."order_counts" TO app;
CREATE VIEW "public"."busy_accounts" AS SELECT order_counts.id,
    order_counts.name
   FROM public.order_counts
  WHERE (order_counts.orders > 2);
DO $snowkey$
DECLARE
    role text;
BEGIN
    FOR role IN
        SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class, aclexplode(relacl) WHERE oid = '"public"."busy_accounts"'::regclass AND grantee <> relowner
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s', '"public"."busy_accounts"', role);
    END LOOP;
END
$snowkey$;
ALTER VIEW "public"."busy_accounts" OWNER TO "app";
CREATE VIEW "public_uuid"."busy_accounts" AS SELECT m0.uuid::uuid AS "id", v."name" AS "name" FROM "public"."busy_accounts" v LEFT JOIN snowkey.map m0 ON m0.id = v."id";
DO $snowkey$
DECLARE
    role text;
BEGIN
    FOR role IN
        SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class, aclexplode(relacl) WHERE oid = '"public_uuid"."busy_accounts"'::regclass AND grantee <> relowner
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s', '"public_uuid"."busy_accounts"', role);
    END LOOP;
END
$snowkey$;
GRANT SELECT ON "public_uuid"."busy_accounts" TO app;
CREATE POLICY "top_level" ON "public"."visits" AS PERMISSIVE FOR ALL TO PUBLIC USING ((account_id IN ( SELECT accounts.id
   FROM public.accounts
  WHERE (accounts.parent_id IS NULL))));
REVOKE GRANT OPTION FOR CREATE ON SCHEMA snowkey FROM PUBLIC;

-- ==== record the schema
-- A record step, stored as: record

-- ==== validate the foreign keys of public.accounts
-- A slow step, stored as: keys 1
ALTER TABLE "public"."accounts" VALIDATE CONSTRAINT "accounts_parent_id_fkey";

-- ==== validate the foreign keys of billing.invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x
-- A slow step, stored as: keys 3
ALTER TABLE "billing"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x" VALIDATE CONSTRAINT "invoice_lines_with_a_name_tha_account_id_order_reference_w_fkey";

-- ==== validate the foreign keys of public.account_labels
-- A slow step, stored as: keys 5
ALTER TABLE "public"."account_labels" VALIDATE CONSTRAINT "account_labels_account_id_fkey";
ALTER TABLE "public"."account_labels" VALIDATE CONSTRAINT "account_labels_label_id_fkey";

-- ==== validate the foreign keys of public.visits
-- A slow step, stored as: keys 7
ALTER TABLE "public"."visits" VALIDATE CONSTRAINT "visits_account_id_fkey";

