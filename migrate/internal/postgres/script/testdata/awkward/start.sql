-- ==== give the old rows IDs
-- A seed step, stored as: seed
SET LOCAL enable_nestloop = off;
CREATE TABLE snowkey.map AS
WITH wanted AS (
    SELECT uuid, spelling, t, ((((greatest(CASE WHEN t IS NOT NULL THEN least(t, date_part('epoch', now()) * 1e6) END, 1704067200000000))::bigint - (1704067200000000)) / 1000) << 12) AS slot FROM (
        SELECT uuid, spelling, t FROM (
            SELECT "id", NULL::text COLLATE "C", coalesce(date_part('epoch', "created_at") * 1e6, CASE WHEN "id"::text COLLATE "C" ~ '^[[:xdigit:]]{8}-[[:xdigit:]]{4}-7...-[89abAB]' THEN ('x' || substr("id"::text, 1, 8) || substr("id"::text, 10, 4))::bit(48)::bigint * 1e3::float8 END), true FROM "public"."accounts" WHERE "id" IS NOT NULL
            UNION ALL SELECT "orderId", NULL::text COLLATE "C", coalesce(date_part('epoch', "createdAt") * 1e6, CASE WHEN "orderId"::text COLLATE "C" ~ '^[[:xdigit:]]{8}-[[:xdigit:]]{4}-7...-[89abAB]' THEN ('x' || substr("orderId"::text, 1, 8) || substr("orderId"::text, 10, 4))::bit(48)::bigint * 1e3::float8 END), true FROM "public"."Order" WHERE "orderId" IS NOT NULL
            UNION ALL SELECT "id", NULL::text COLLATE "C", coalesce(NULL::float8, CASE WHEN "id"::text COLLATE "C" ~ '^[[:xdigit:]]{8}-[[:xdigit:]]{4}-7...-[89abAB]' THEN ('x' || substr("id"::text, 1, 8) || substr("id"::text, 10, 4))::bit(48)::bigint * 1e3::float8 END), true FROM "billing"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x" WHERE "id" IS NOT NULL
            UNION ALL SELECT nullif("id", '')::uuid, nullif("id"::text COLLATE "C", "id"::uuid::text), coalesce("created_at"::float8 * CASE WHEN "created_at" < 1e11 THEN 1e6::float8 WHEN "created_at" < 1e14 THEN 1e3 WHEN "created_at" < 1e17 THEN 1 ELSE 1e-3 END, CASE WHEN "id"::text COLLATE "C" ~ '^[[:xdigit:]]{8}-[[:xdigit:]]{4}-7...-[89abAB]' THEN ('x' || substr("id"::text, 1, 8) || substr("id"::text, 10, 4))::bit(48)::bigint * 1e3::float8 END), true FROM "public"."labels" WHERE "id" IS NOT NULL
        ) keys (uuid, spelling, t)
        UNION ALL SELECT uuid, NULL, min(t) FROM (
            SELECT "accountId", NULL::text COLLATE "C", date_part('epoch', "createdAt") * 1e6, false FROM "public"."Order" WHERE NOT "accountId" = '00000000-0000-0000-0000-000000000000'
            UNION ALL SELECT "subject_id", NULL::text COLLATE "C", NULL::float8, false FROM "public"."audit_log" WHERE NOT "subject_id" = '00000000-0000-0000-0000-000000000000'
        ) loose (uuid, spelling, t) WHERE NOT EXISTS (SELECT FROM (
            SELECT "id", NULL::text COLLATE "C", coalesce(date_part('epoch', "created_at") * 1e6, CASE WHEN "id"::text COLLATE "C" ~ '^[[:xdigit:]]{8}-[[:xdigit:]]{4}-7...-[89abAB]' THEN ('x' || substr("id"::text, 1, 8) || substr("id"::text, 10, 4))::bit(48)::bigint * 1e3::float8 END), true FROM "public"."accounts" WHERE "id" IS NOT NULL
            UNION ALL SELECT "orderId", NULL::text COLLATE "C", coalesce(date_part('epoch', "createdAt") * 1e6, CASE WHEN "orderId"::text COLLATE "C" ~ '^[[:xdigit:]]{8}-[[:xdigit:]]{4}-7...-[89abAB]' THEN ('x' || substr("orderId"::text, 1, 8) || substr("orderId"::text, 10, 4))::bit(48)::bigint * 1e3::float8 END), true FROM "public"."Order" WHERE "orderId" IS NOT NULL
            UNION ALL SELECT "id", NULL::text COLLATE "C", coalesce(NULL::float8, CASE WHEN "id"::text COLLATE "C" ~ '^[[:xdigit:]]{8}-[[:xdigit:]]{4}-7...-[89abAB]' THEN ('x' || substr("id"::text, 1, 8) || substr("id"::text, 10, 4))::bit(48)::bigint * 1e3::float8 END), true FROM "billing"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x" WHERE "id" IS NOT NULL
            UNION ALL SELECT nullif("id", '')::uuid, nullif("id"::text COLLATE "C", "id"::uuid::text), coalesce("created_at"::float8 * CASE WHEN "created_at" < 1e11 THEN 1e6::float8 WHEN "created_at" < 1e14 THEN 1e3 WHEN "created_at" < 1e17 THEN 1 ELSE 1e-3 END, CASE WHEN "id"::text COLLATE "C" ~ '^[[:xdigit:]]{8}-[[:xdigit:]]{4}-7...-[89abAB]' THEN ('x' || substr("id"::text, 1, 8) || substr("id"::text, 10, 4))::bit(48)::bigint * 1e3::float8 END), true FROM "public"."labels" WHERE "id" IS NOT NULL
        ) keys (uuid) WHERE keys.uuid = loose.uuid) GROUP BY uuid
    ) born
), spaced AS (
    -- Each row takes its own slot, or the one after the previous row's if that is later.
    SELECT uuid, spelling, n, n + max(slot - n) OVER (ORDER BY t NULLS FIRST, uuid ROWS UNBOUNDED PRECEDING) AS slot
    FROM (SELECT *, row_number() OVER (ORDER BY t NULLS FIRST, uuid ROWS UNBOUNDED PRECEDING) AS n
        FROM wanted) numbered
)
SELECT uuid, (((slot >> 12) << 22) | 4190208 | ((slot & 4095) << 0)) AS id, spelling FROM spaced
-- Always true: the locks show others the progress.
WHERE n % 328 > 0 OR pg_try_advisory_xact_lock_shared(1936617335, 100 + least(n / 328, 32)::int) IS NOT NULL;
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

-- ==== add columns and triggers to public.accounts
-- A brief step, stored as: sync 1
-- Locks the tables [public.accounts]
ALTER TABLE "public"."accounts" ADD "id_snowkey_new1" bigint;
ALTER TABLE "public"."accounts" ADD CONSTRAINT "id_snowkey_filled1" CHECK ("id_snowkey_new1" IS NOT NULL) NOT VALID;
COMMENT ON COLUMN "public"."accounts"."id_snowkey_new1" IS 'Survives the swap.';
ALTER TABLE "public"."accounts" ADD "parent_id_snowkey_new2" bigint;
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
            EXIT snowkey_column WHEN NEW."parent_id_snowkey_new2" = OLD."parent_id_snowkey_new2"
                AND NEW."parent_id" IS NOT DISTINCT FROM OLD."parent_id";
        END IF;
        NEW."parent_id_snowkey_new2" := NULL;
        -- The value is usually in the map already.
        IF NEW."parent_id_snowkey_new2" IS NULL THEN
            EXIT snowkey_column WHEN NEW."parent_id" IS NULL;
            SELECT m.id INTO NEW."parent_id_snowkey_new2" FROM snowkey.map m WHERE m.uuid = NEW."parent_id";
        ELSIF NEW."parent_id" IS NULL THEN
            SELECT m.uuid INTO NEW."parent_id" FROM snowkey.map m WHERE m.id = NEW."parent_id_snowkey_new2";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."parent_id", NEW."parent_id_snowkey_new2"
            FROM snowkey.pair(NEW."parent_id"::text, NEW."parent_id_snowkey_new2", false);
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
            EXIT snowkey_column WHEN NEW."parent_id_snowkey_new2" = OLD."parent_id_snowkey_new2"
                AND NEW."parent_id" IS NOT DISTINCT FROM OLD."parent_id";
        END IF;
        NEW."parent_id_snowkey_new2" := NULL;
        -- The value is usually in the map already.
        IF NEW."parent_id_snowkey_new2" IS NULL THEN
            EXIT snowkey_column WHEN NEW."parent_id" IS NULL;
            SELECT m.id INTO NEW."parent_id_snowkey_new2" FROM snowkey.map m WHERE m.uuid = NEW."parent_id";
        ELSIF NEW."parent_id" IS NULL THEN
            SELECT m.uuid INTO NEW."parent_id" FROM snowkey.map m WHERE m.id = NEW."parent_id_snowkey_new2";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."parent_id", NEW."parent_id_snowkey_new2"
            FROM snowkey.pair(NEW."parent_id"::text, NEW."parent_id_snowkey_new2", false);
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
            SELECT hash_record_extended(ROW(snowkey_k0), 5),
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
CREATE OR REPLACE TRIGGER "!snowkey" BEFORE INSERT OR UPDATE ON "public"."accounts" FOR EACH ROW
WHEN (current_setting('snowkey.backfill', true) IS DISTINCT FROM 'on' OR NOT pg_has_role('app', 'USAGE'))
EXECUTE FUNCTION snowkey.sync_1();
ALTER TABLE "public"."accounts" ENABLE ALWAYS TRIGGER "!snowkey";
CREATE OR REPLACE TRIGGER "~snowkey" BEFORE INSERT OR UPDATE ON "public"."accounts" FOR EACH ROW
WHEN (current_setting('snowkey.backfill', true) IS DISTINCT FROM 'on' OR NOT pg_has_role('app', 'USAGE'))
EXECUTE FUNCTION snowkey.resync_1();
ALTER TABLE "public"."accounts" ENABLE ALWAYS TRIGGER "~snowkey";
DROP TRIGGER "touch" ON "public"."accounts";
CREATE TRIGGER touch BEFORE UPDATE ON public.accounts FOR EACH ROW WHEN ((current_setting('snowkey.backfill', true) IS DISTINCT FROM 'on' OR NOT pg_has_role('app', 'USAGE'))) EXECUTE FUNCTION public.touch();

-- ==== add columns and triggers to public."Order"
-- A brief step, stored as: sync 2
-- Locks the tables [public."Order"]
ALTER TABLE "public"."Order" ADD "orderId_snowkey_new1" bigint;
ALTER TABLE "public"."Order" ADD CONSTRAINT "orderId_snowkey_filled1" CHECK ("orderId_snowkey_new1" IS NOT NULL) NOT VALID;
ALTER TABLE "public"."Order" ADD "accountId_snowkey_new2" bigint;
ALTER TABLE "public"."Order" ADD CONSTRAINT "accountId_snowkey_filled2" CHECK ("accountId_snowkey_new2" IS NOT NULL) NOT VALID;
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
            EXIT snowkey_column WHEN NEW."orderId_snowkey_new1" = OLD."orderId_snowkey_new1"
                AND NEW."orderId" IS NOT DISTINCT FROM OLD."orderId";
        END IF;
        NEW."orderId_snowkey_new1" := NULL;
        -- A key is usually new to the map.
        IF NEW."orderId_snowkey_new1" IS NULL THEN
            EXIT snowkey_column WHEN NEW."orderId" IS NULL;
            INSERT INTO snowkey.map VALUES (NEW."orderId", snowkey.next_id(), NULL::text COLLATE "C")
            ON CONFLICT DO NOTHING RETURNING id INTO NEW."orderId_snowkey_new1";
        ELSIF NEW."orderId" IS NULL THEN
            INSERT INTO snowkey.map VALUES (gen_random_uuid(), NEW."orderId_snowkey_new1", NULL)
            ON CONFLICT DO NOTHING RETURNING uuid INTO NEW."orderId";
        ELSE
            INSERT INTO snowkey.map VALUES (NEW."orderId", NEW."orderId_snowkey_new1", NULL::text COLLATE "C")
            ON CONFLICT DO NOTHING;
        END IF;
        snowkey_new_key := FOUND;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."orderId", NEW."orderId_snowkey_new1"
            FROM snowkey.pair(NEW."orderId"::text, NEW."orderId_snowkey_new1", false);
        END IF;
    END;

    <<snowkey_column>>
    BEGIN
        IF snowkey_updating THEN
            EXIT snowkey_column WHEN NEW."accountId_snowkey_new2" = OLD."accountId_snowkey_new2"
                AND NEW."accountId" IS NOT DISTINCT FROM OLD."accountId";
        END IF;
        NEW."accountId_snowkey_new2" := NULL;
        IF NEW."accountId" = '00000000-0000-0000-0000-000000000000' THEN
            NEW."accountId_snowkey_new2" := 0;
            EXIT snowkey_column;
        ELSIF NEW."accountId_snowkey_new2" = 0 THEN
            NEW."accountId" := '00000000-0000-0000-0000-000000000000';
            EXIT snowkey_column;
        END IF;
        -- The value is usually in the map already.
        IF NEW."accountId_snowkey_new2" IS NULL THEN
            EXIT snowkey_column WHEN NEW."accountId" IS NULL;
            SELECT m.id INTO NEW."accountId_snowkey_new2" FROM snowkey.map m WHERE m.uuid = NEW."accountId";
        ELSIF NEW."accountId" IS NULL THEN
            SELECT m.uuid INTO NEW."accountId" FROM snowkey.map m WHERE m.id = NEW."accountId_snowkey_new2";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."accountId", NEW."accountId_snowkey_new2"
            FROM snowkey.pair(NEW."accountId"::text, NEW."accountId_snowkey_new2", false);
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
            SELECT hash_record_extended(ROW(snowkey_k0, snowkey_k1), 2),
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
            SELECT hash_record_extended(ROW(snowkey_k0), 3),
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

    RETURN NEW;
END
$snowkey$;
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
            SELECT to_regprocedure(unnest(ARRAY['snowkey.sync_2()', 'snowkey.resync_2()', 'snowkey.sync_spelling_2()']))::oid))
    LOOP
        EXECUTE format('REVOKE ALL ON FUNCTION %s FROM %s CASCADE', granted.signature, granted.role);
    END LOOP;
END
$snowkey$;
CREATE OR REPLACE TRIGGER "!snowkey" BEFORE INSERT OR UPDATE ON "public"."Order" FOR EACH ROW
WHEN (current_setting('snowkey.backfill', true) IS DISTINCT FROM 'on' OR NOT pg_has_role('app', 'USAGE'))
EXECUTE FUNCTION snowkey.sync_2();
ALTER TABLE "public"."Order" ENABLE ALWAYS TRIGGER "!snowkey";

-- ==== add columns and triggers to billing.invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x
-- A brief step, stored as: sync 3
-- Locks the tables [billing.invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x]
ALTER TABLE "billing"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x" ADD "id_snowkey_new1" bigint;
ALTER TABLE "billing"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x" ADD CONSTRAINT "id_snowkey_filled1" CHECK ("id_snowkey_new1" IS NOT NULL) NOT VALID;
ALTER TABLE "billing"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x" ADD "account_id_snowkey_new2" bigint;
ALTER TABLE "billing"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x" ADD CONSTRAINT "account_id_snowkey_filled2" CHECK ("account_id_snowkey_new2" IS NOT NULL) NOT VALID;
ALTER TABLE "billing"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x" ADD "order_reference_with_a_name_that_takes_up_every_on_snowkey_new3" bigint;
ALTER TABLE "billing"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x" ADD CONSTRAINT "order_reference_with_a_name_that_takes_up_every_snowkey_filled3" CHECK ("order_reference_with_a_name_that_takes_up_every_on_snowkey_new3" IS NOT NULL) NOT VALID;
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
            EXIT snowkey_column WHEN NEW."id_snowkey_new1" = OLD."id_snowkey_new1"
                AND NEW."id" IS NOT DISTINCT FROM OLD."id";
        END IF;
        NEW."id_snowkey_new1" := NULL;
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
            EXIT snowkey_column WHEN NEW."account_id_snowkey_new2" = OLD."account_id_snowkey_new2"
                AND NEW."account_id" IS NOT DISTINCT FROM OLD."account_id";
        END IF;
        NEW."account_id_snowkey_new2" := NULL;
        IF NEW."account_id" = '00000000-0000-0000-0000-000000000000' THEN
            NEW."account_id_snowkey_new2" := 0;
            EXIT snowkey_column;
        ELSIF NEW."account_id_snowkey_new2" = 0 THEN
            NEW."account_id" := '00000000-0000-0000-0000-000000000000';
            EXIT snowkey_column;
        END IF;
        -- The value is usually in the map already.
        IF NEW."account_id_snowkey_new2" IS NULL THEN
            EXIT snowkey_column WHEN NEW."account_id" IS NULL;
            SELECT m.id INTO NEW."account_id_snowkey_new2" FROM snowkey.map m WHERE m.uuid = NEW."account_id";
        ELSIF NEW."account_id" IS NULL THEN
            SELECT m.uuid INTO NEW."account_id" FROM snowkey.map m WHERE m.id = NEW."account_id_snowkey_new2";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."account_id", NEW."account_id_snowkey_new2"
            FROM snowkey.pair(NEW."account_id"::text, NEW."account_id_snowkey_new2", false);
        END IF;
    END;

    <<snowkey_column>>
    BEGIN
        IF snowkey_updating THEN
            EXIT snowkey_column WHEN NEW."order_reference_with_a_name_that_takes_up_every_on_snowkey_new3" = OLD."order_reference_with_a_name_that_takes_up_every_on_snowkey_new3"
                AND NEW."order_reference_with_a_name_that_takes_up_every_one_of_63_bytes" IS NOT DISTINCT FROM OLD."order_reference_with_a_name_that_takes_up_every_one_of_63_bytes";
        END IF;
        NEW."order_reference_with_a_name_that_takes_up_every_on_snowkey_new3" := NULL;
        -- The value is usually in the map already.
        IF NEW."order_reference_with_a_name_that_takes_up_every_on_snowkey_new3" IS NULL THEN
            EXIT snowkey_column WHEN NEW."order_reference_with_a_name_that_takes_up_every_one_of_63_bytes" IS NULL;
            SELECT m.id INTO NEW."order_reference_with_a_name_that_takes_up_every_on_snowkey_new3" FROM snowkey.map m WHERE m.uuid = NEW."order_reference_with_a_name_that_takes_up_every_one_of_63_bytes";
        ELSIF NEW."order_reference_with_a_name_that_takes_up_every_one_of_63_bytes" IS NULL THEN
            SELECT m.uuid INTO NEW."order_reference_with_a_name_that_takes_up_every_one_of_63_bytes" FROM snowkey.map m WHERE m.id = NEW."order_reference_with_a_name_that_takes_up_every_on_snowkey_new3";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."order_reference_with_a_name_that_takes_up_every_one_of_63_bytes", NEW."order_reference_with_a_name_that_takes_up_every_on_snowkey_new3"
            FROM snowkey.pair(NEW."order_reference_with_a_name_that_takes_up_every_one_of_63_bytes"::text, NEW."order_reference_with_a_name_that_takes_up_every_on_snowkey_new3", false);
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
            SELECT hash_record_extended(ROW(snowkey_k0), 6),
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

    RETURN NEW;
END
$snowkey$;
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
            SELECT to_regprocedure(unnest(ARRAY['snowkey.sync_3()', 'snowkey.resync_3()', 'snowkey.sync_spelling_3()']))::oid))
    LOOP
        EXECUTE format('REVOKE ALL ON FUNCTION %s FROM %s CASCADE', granted.signature, granted.role);
    END LOOP;
END
$snowkey$;
CREATE OR REPLACE TRIGGER "!snowkey" BEFORE INSERT OR UPDATE ON "billing"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x" FOR EACH ROW
WHEN (current_setting('snowkey.backfill', true) IS DISTINCT FROM 'on' OR NOT pg_has_role('app', 'USAGE'))
EXECUTE FUNCTION snowkey.sync_3();
ALTER TABLE "billing"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x" ENABLE ALWAYS TRIGGER "!snowkey";

-- ==== add columns and triggers to public.labels
-- A brief step, stored as: sync 4
-- Locks the tables [public.labels]
ALTER TABLE "public"."labels" ADD "id_snowkey_new1" bigint;
ALTER TABLE "public"."labels" ADD CONSTRAINT "id_snowkey_filled1" CHECK ("id_snowkey_new1" IS NOT NULL) NOT VALID;
CREATE OR REPLACE FUNCTION snowkey.sync_4() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER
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
        -- If the map spells this key otherwise, wake the spelling trigger.
        IF snowkey_new_key IS NOT TRUE THEN
            PERFORM set_config('snowkey.respell', 'on', true) FROM snowkey.map m
            WHERE m.id = NEW."id_snowkey_new1" AND m.spelling IS DISTINCT FROM nullif(NEW."id"::text COLLATE "C", NEW."id"::uuid::text);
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
            SELECT hash_record_extended(ROW(snowkey_k0), 7),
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

    RETURN NEW;
END
$snowkey$;
CREATE OR REPLACE FUNCTION snowkey.sync_spelling_4() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER
SET search_path = pg_catalog, pg_temp SET enable_seqscan = off SET jit = off
AS $snowkey$
BEGIN
    UPDATE snowkey.map m SET spelling = nullif(NEW."id"::text COLLATE "C", NEW."id"::uuid::text)
    WHERE m.id = NEW."id_snowkey_new1" AND m.spelling IS DISTINCT FROM nullif(NEW."id"::text COLLATE "C", NEW."id"::uuid::text);
    RETURN NULL;
END
$snowkey$;
CREATE OR REPLACE TRIGGER "!snowkey spelling" AFTER INSERT OR UPDATE ON "public"."labels" FOR EACH ROW
WHEN (current_setting('snowkey.respell', true) = 'on')
EXECUTE FUNCTION snowkey.sync_spelling_4();
ALTER TABLE "public"."labels" ENABLE ALWAYS TRIGGER "!snowkey spelling";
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
            SELECT to_regprocedure(unnest(ARRAY['snowkey.sync_4()', 'snowkey.resync_4()', 'snowkey.sync_spelling_4()']))::oid))
    LOOP
        EXECUTE format('REVOKE ALL ON FUNCTION %s FROM %s CASCADE', granted.signature, granted.role);
    END LOOP;
END
$snowkey$;
CREATE OR REPLACE TRIGGER "!snowkey" BEFORE INSERT OR UPDATE ON "public"."labels" FOR EACH ROW
WHEN (current_setting('snowkey.backfill', true) IS DISTINCT FROM 'on' OR NOT pg_has_role('app', 'USAGE'))
EXECUTE FUNCTION snowkey.sync_4();
ALTER TABLE "public"."labels" ENABLE ALWAYS TRIGGER "!snowkey";

-- ==== add columns and triggers to public.account_labels
-- A brief step, stored as: sync 5
-- Locks the tables [public.account_labels]
ALTER TABLE "public"."account_labels" ADD "account_id_snowkey_new1" bigint;
ALTER TABLE "public"."account_labels" ADD CONSTRAINT "account_id_snowkey_filled1" CHECK ("account_id_snowkey_new1" IS NOT NULL) NOT VALID;
ALTER TABLE "public"."account_labels" ADD "label_id_snowkey_new2" bigint;
ALTER TABLE "public"."account_labels" ADD CONSTRAINT "label_id_snowkey_filled2" CHECK ("label_id_snowkey_new2" IS NOT NULL) NOT VALID;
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
            EXIT snowkey_column WHEN NEW."account_id_snowkey_new1" = OLD."account_id_snowkey_new1"
                AND NEW."account_id" IS NOT DISTINCT FROM OLD."account_id";
        END IF;
        NEW."account_id_snowkey_new1" := NULL;
        -- The value is usually in the map already.
        IF NEW."account_id_snowkey_new1" IS NULL THEN
            EXIT snowkey_column WHEN NEW."account_id" IS NULL;
            SELECT m.id INTO NEW."account_id_snowkey_new1" FROM snowkey.map m WHERE m.uuid = NEW."account_id";
        ELSIF NEW."account_id" IS NULL THEN
            SELECT m.uuid INTO NEW."account_id" FROM snowkey.map m WHERE m.id = NEW."account_id_snowkey_new1";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."account_id", NEW."account_id_snowkey_new1"
            FROM snowkey.pair(NEW."account_id"::text, NEW."account_id_snowkey_new1", false);
        END IF;
    END;

    <<snowkey_column>>
    BEGIN
        IF snowkey_updating THEN
            EXIT snowkey_column WHEN NEW."label_id_snowkey_new2" = OLD."label_id_snowkey_new2"
                AND NEW."label_id" IS NOT DISTINCT FROM OLD."label_id";
        END IF;
        NEW."label_id_snowkey_new2" := NULL;
        -- The value is usually in the map already.
        IF NEW."label_id_snowkey_new2" IS NULL THEN
            EXIT snowkey_column WHEN NEW."label_id" IS NULL;
            SELECT m.id INTO NEW."label_id_snowkey_new2" FROM snowkey.map m WHERE m.uuid = NEW."label_id"::uuid;
        ELSIF NEW."label_id" IS NULL THEN
            SELECT coalesce(m.spelling, m.uuid::text) INTO NEW."label_id" FROM snowkey.map m WHERE m.id = NEW."label_id_snowkey_new2";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."label_id", NEW."label_id_snowkey_new2"
            FROM snowkey.pair(NEW."label_id"::text, NEW."label_id_snowkey_new2", false);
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
            SELECT hash_record_extended(ROW(snowkey_k0, snowkey_k1), 4),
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
            SELECT to_regprocedure(unnest(ARRAY['snowkey.sync_5()', 'snowkey.resync_5()', 'snowkey.sync_spelling_5()']))::oid))
    LOOP
        EXECUTE format('REVOKE ALL ON FUNCTION %s FROM %s CASCADE', granted.signature, granted.role);
    END LOOP;
END
$snowkey$;
CREATE OR REPLACE TRIGGER "!snowkey" BEFORE INSERT OR UPDATE ON "public"."account_labels" FOR EACH ROW
WHEN (current_setting('snowkey.backfill', true) IS DISTINCT FROM 'on' OR NOT pg_has_role('app', 'USAGE'))
EXECUTE FUNCTION snowkey.sync_5();
ALTER TABLE "public"."account_labels" ENABLE ALWAYS TRIGGER "!snowkey";

-- ==== add columns and triggers to public.audit_log
-- A brief step, stored as: sync 6
-- Locks the tables [public.audit_log]
ALTER TABLE "public"."audit_log" ADD "subject_id_snowkey_new3" bigint;
ALTER TABLE "public"."audit_log" ADD CONSTRAINT "subject_id_snowkey_filled3" CHECK ("subject_id_snowkey_new3" IS NOT NULL) NOT VALID;
CREATE OR REPLACE FUNCTION snowkey.sync_6() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER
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
            EXIT snowkey_column WHEN NEW."subject_id_snowkey_new3" = OLD."subject_id_snowkey_new3"
                AND NEW."subject_id" IS NOT DISTINCT FROM OLD."subject_id";
        END IF;
        NEW."subject_id_snowkey_new3" := NULL;
        IF NEW."subject_id" = '00000000-0000-0000-0000-000000000000' THEN
            NEW."subject_id_snowkey_new3" := 0;
            EXIT snowkey_column;
        ELSIF NEW."subject_id_snowkey_new3" = 0 THEN
            NEW."subject_id" := '00000000-0000-0000-0000-000000000000';
            EXIT snowkey_column;
        END IF;
        -- The value is usually in the map already.
        IF NEW."subject_id_snowkey_new3" IS NULL THEN
            EXIT snowkey_column WHEN NEW."subject_id" IS NULL;
            SELECT m.id INTO NEW."subject_id_snowkey_new3" FROM snowkey.map m WHERE m.uuid = NEW."subject_id";
        ELSIF NEW."subject_id" IS NULL THEN
            SELECT m.uuid INTO NEW."subject_id" FROM snowkey.map m WHERE m.id = NEW."subject_id_snowkey_new3";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."subject_id", NEW."subject_id_snowkey_new3"
            FROM snowkey.pair(NEW."subject_id"::text, NEW."subject_id_snowkey_new3", false);
        END IF;
    END;

    RETURN NEW;
END
$snowkey$;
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
            SELECT to_regprocedure(unnest(ARRAY['snowkey.sync_6()', 'snowkey.resync_6()', 'snowkey.sync_spelling_6()']))::oid))
    LOOP
        EXECUTE format('REVOKE ALL ON FUNCTION %s FROM %s CASCADE', granted.signature, granted.role);
    END LOOP;
END
$snowkey$;
CREATE OR REPLACE TRIGGER "!snowkey" BEFORE INSERT OR UPDATE ON "public"."audit_log" FOR EACH ROW
WHEN (current_setting('snowkey.backfill', true) IS DISTINCT FROM 'on' OR NOT pg_has_role('app', 'USAGE'))
EXECUTE FUNCTION snowkey.sync_6();
ALTER TABLE "public"."audit_log" ENABLE ALWAYS TRIGGER "!snowkey";

-- ==== add columns and triggers to public.visits
-- A brief step, stored as: sync 7
-- Locks the tables [public.visits]
ALTER TABLE "public"."visits" ADD "account_id_snowkey_new1" bigint;
ALTER TABLE "public"."visits" ADD CONSTRAINT "account_id_snowkey_filled1" CHECK ("account_id_snowkey_new1" IS NOT NULL) NOT VALID;
CREATE OR REPLACE FUNCTION snowkey.sync_7() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER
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
            EXIT snowkey_column WHEN NEW."account_id_snowkey_new1" = OLD."account_id_snowkey_new1"
                AND NEW."account_id" IS NOT DISTINCT FROM OLD."account_id";
        END IF;
        NEW."account_id_snowkey_new1" := NULL;
        -- The value is usually in the map already.
        IF NEW."account_id_snowkey_new1" IS NULL THEN
            EXIT snowkey_column WHEN NEW."account_id" IS NULL;
            SELECT m.id INTO NEW."account_id_snowkey_new1" FROM snowkey.map m WHERE m.uuid = NEW."account_id";
        ELSIF NEW."account_id" IS NULL THEN
            SELECT m.uuid INTO NEW."account_id" FROM snowkey.map m WHERE m.id = NEW."account_id_snowkey_new1";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."account_id", NEW."account_id_snowkey_new1"
            FROM snowkey.pair(NEW."account_id"::text, NEW."account_id_snowkey_new1", false);
        END IF;
    END;

    RETURN NEW;
END
$snowkey$;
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
            SELECT to_regprocedure(unnest(ARRAY['snowkey.sync_7()', 'snowkey.resync_7()', 'snowkey.sync_spelling_7()']))::oid))
    LOOP
        EXECUTE format('REVOKE ALL ON FUNCTION %s FROM %s CASCADE', granted.signature, granted.role);
    END LOOP;
END
$snowkey$;
CREATE OR REPLACE TRIGGER "!snowkey" BEFORE INSERT OR UPDATE ON "public"."visits" FOR EACH ROW
WHEN (current_setting('snowkey.backfill', true) IS DISTINCT FROM 'on' OR NOT pg_has_role('app', 'USAGE'))
EXECUTE FUNCTION snowkey.sync_7();
ALTER TABLE "public"."visits" ENABLE ALWAYS TRIGGER "!snowkey";

-- ==== give IDs to rows written meanwhile
-- A catch-up step, stored as: catch up
UPDATE snowkey.map SET spelling = stale.spelling FROM (
    SELECT m.id, nullif(stored."id"::text COLLATE "C", stored."id"::uuid::text)
    FROM "public"."labels" stored JOIN snowkey.map m ON m.uuid = nullif(stored."id", '')::uuid
    WHERE m.spelling IS DISTINCT FROM nullif(stored."id"::text COLLATE "C", stored."id"::uuid::text)
    FOR KEY SHARE OF stored
) stale (id, spelling) WHERE map.id = stale.id;
INSERT INTO snowkey.map
WITH wanted AS MATERIALIZED (
    -- Any slot up to the forgotten ID's may have been given out.
    SELECT uuid, spelling, t, greatest(((((greatest(CASE WHEN t IS NOT NULL THEN least(t, date_part('epoch', now()) * 1e6) END, 1704067200000000))::bigint - (1704067200000000)) / 1000) << 12),
        (SELECT (((id >> 22) << 12) | ((id >> 0) & 4095)) + 1 FROM (SELECT page FROM snowkey.migration_steps WHERE name = 'forgotten id') forgotten (id))
    ) AS slot FROM (
        SELECT DISTINCT ON (uuid) uuid, CASE WHEN own THEN spelling END AS spelling, t FROM (
            SELECT "id", NULL::text COLLATE "C", coalesce(date_part('epoch', "created_at") * 1e6, CASE WHEN "id"::text COLLATE "C" ~ '^[[:xdigit:]]{8}-[[:xdigit:]]{4}-7...-[89abAB]' THEN ('x' || substr("id"::text, 1, 8) || substr("id"::text, 10, 4))::bit(48)::bigint * 1e3::float8 END), true FROM "public"."accounts" WHERE "id" IS NOT NULL
            UNION ALL SELECT "orderId", NULL::text COLLATE "C", coalesce(date_part('epoch', "createdAt") * 1e6, CASE WHEN "orderId"::text COLLATE "C" ~ '^[[:xdigit:]]{8}-[[:xdigit:]]{4}-7...-[89abAB]' THEN ('x' || substr("orderId"::text, 1, 8) || substr("orderId"::text, 10, 4))::bit(48)::bigint * 1e3::float8 END), true FROM "public"."Order" WHERE "orderId" IS NOT NULL
            UNION ALL SELECT "id", NULL::text COLLATE "C", coalesce(NULL::float8, CASE WHEN "id"::text COLLATE "C" ~ '^[[:xdigit:]]{8}-[[:xdigit:]]{4}-7...-[89abAB]' THEN ('x' || substr("id"::text, 1, 8) || substr("id"::text, 10, 4))::bit(48)::bigint * 1e3::float8 END), true FROM "billing"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x" WHERE "id" IS NOT NULL
            UNION ALL SELECT nullif("id", '')::uuid, nullif("id"::text COLLATE "C", "id"::uuid::text), coalesce("created_at"::float8 * CASE WHEN "created_at" < 1e11 THEN 1e6::float8 WHEN "created_at" < 1e14 THEN 1e3 WHEN "created_at" < 1e17 THEN 1 ELSE 1e-3 END, CASE WHEN "id"::text COLLATE "C" ~ '^[[:xdigit:]]{8}-[[:xdigit:]]{4}-7...-[89abAB]' THEN ('x' || substr("id"::text, 1, 8) || substr("id"::text, 10, 4))::bit(48)::bigint * 1e3::float8 END), true FROM "public"."labels" WHERE "id" IS NOT NULL
            UNION ALL SELECT "accountId", NULL::text COLLATE "C", date_part('epoch', "createdAt") * 1e6, false FROM "public"."Order" WHERE NOT "accountId" = '00000000-0000-0000-0000-000000000000'
            UNION ALL SELECT "subject_id", NULL::text COLLATE "C", NULL::float8, false FROM "public"."audit_log" WHERE NOT "subject_id" = '00000000-0000-0000-0000-000000000000'
        ) found (uuid, spelling, t, own)
        WHERE NOT EXISTS (SELECT FROM snowkey.map m WHERE m.uuid = found.uuid)
        ORDER BY uuid, own DESC, found.spelling, t
    ) born
), taken AS MATERIALIZED (
    SELECT (((id >> 22) << 12) | ((id >> 0) & 4095)) AS slot FROM snowkey.map
    WHERE id >= (SELECT min((((slot >> 12) << 22) | 4190208 | ((slot & 4095) << 0))) FROM wanted) AND ((id >> 12) & 1023) = 1023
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
SELECT uuid, (((slot >> 12) << 22) | 4190208 | ((slot & 4095) << 0)), spelling FROM (
    SELECT uuid, spelling, slot + count(*) FILTER (WHERE uuid IS NULL) OVER (ORDER BY slot, uuid NULLS FIRST ROWS UNBOUNDED PRECEDING) AS slot
    FROM (SELECT * FROM spaced UNION ALL SELECT NULL, NULL, slot + 1 - row_number() OVER (ORDER BY slot) FROM taken) merged
) placed WHERE uuid IS NOT NULL
ON CONFLICT DO NOTHING;

-- ==== fill public.accounts
-- A backfill step, stored as: fill 1
UPDATE "public"."accounts" t SET
    "id_snowkey_new1" = CASE WHEN t."id" IS NULL THEN NULL ELSE coalesce(
        (SELECT m.id FROM snowkey.map m WHERE m.uuid = t."id"::uuid), (snowkey.pair(t."id"::text, NULL, false)).new_key) END,
    "parent_id_snowkey_new2" = CASE WHEN t."parent_id" IS NULL THEN NULL ELSE coalesce(
        (SELECT m.id FROM snowkey.map m WHERE m.uuid = t."parent_id"::uuid), (snowkey.pair(t."parent_id"::text, NULL, false)).new_key) END
WHERE (t."id_snowkey_new1" IS NULL AND t."id" IS NOT NULL OR t."parent_id_snowkey_new2" IS NULL AND t."parent_id" IS NOT NULL) AND true;

-- ==== fill public."Order"
-- A backfill step, stored as: fill 2
UPDATE "public"."Order" t SET
    "orderId_snowkey_new1" = CASE WHEN t."orderId" IS NULL THEN NULL ELSE coalesce(
        (SELECT m.id FROM snowkey.map m WHERE m.uuid = t."orderId"::uuid), (snowkey.pair(t."orderId"::text, NULL, false)).new_key) END,
    "accountId_snowkey_new2" = CASE WHEN t."accountId" IS NULL THEN NULL WHEN t."accountId" = '00000000-0000-0000-0000-000000000000' THEN 0 ELSE coalesce(
        (SELECT m.id FROM snowkey.map m WHERE m.uuid = t."accountId"::uuid), (snowkey.pair(t."accountId"::text, NULL, false)).new_key) END
WHERE (t."orderId_snowkey_new1" IS NULL AND t."orderId" IS NOT NULL OR t."accountId_snowkey_new2" IS NULL AND t."accountId" IS NOT NULL) AND true;

-- ==== fill billing.invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x
-- A backfill step, stored as: fill 3
UPDATE "billing"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x" t SET
    "id_snowkey_new1" = CASE WHEN t."id" IS NULL THEN NULL ELSE coalesce(
        (SELECT m.id FROM snowkey.map m WHERE m.uuid = t."id"::uuid), (snowkey.pair(t."id"::text, NULL, false)).new_key) END,
    "account_id_snowkey_new2" = CASE WHEN t."account_id" IS NULL THEN NULL WHEN t."account_id" = '00000000-0000-0000-0000-000000000000' THEN 0 ELSE coalesce(
        (SELECT m.id FROM snowkey.map m WHERE m.uuid = t."account_id"::uuid), (snowkey.pair(t."account_id"::text, NULL, false)).new_key) END,
    "order_reference_with_a_name_that_takes_up_every_on_snowkey_new3" = CASE WHEN t."order_reference_with_a_name_that_takes_up_every_one_of_63_bytes" IS NULL THEN NULL ELSE coalesce(
        (SELECT m.id FROM snowkey.map m WHERE m.uuid = t."order_reference_with_a_name_that_takes_up_every_one_of_63_bytes"::uuid), (snowkey.pair(t."order_reference_with_a_name_that_takes_up_every_one_of_63_bytes"::text, NULL, false)).new_key) END
WHERE (t."id_snowkey_new1" IS NULL AND t."id" IS NOT NULL OR t."account_id_snowkey_new2" IS NULL AND t."account_id" IS NOT NULL OR t."order_reference_with_a_name_that_takes_up_every_on_snowkey_new3" IS NULL AND t."order_reference_with_a_name_that_takes_up_every_one_of_63_bytes" IS NOT NULL) AND true;

-- ==== fill public.labels
-- A backfill step, stored as: fill 4
UPDATE "public"."labels" t SET
    "id_snowkey_new1" = CASE WHEN t."id" IS NULL THEN NULL ELSE coalesce(
        (SELECT m.id FROM snowkey.map m WHERE m.uuid = t."id"::uuid), (snowkey.pair(t."id"::text, NULL, false)).new_key) END
WHERE (t."id_snowkey_new1" IS NULL AND t."id" IS NOT NULL) AND true;

-- ==== fill public.account_labels
-- A backfill step, stored as: fill 5
UPDATE "public"."account_labels" t SET
    "account_id_snowkey_new1" = CASE WHEN t."account_id" IS NULL THEN NULL ELSE coalesce(
        (SELECT m.id FROM snowkey.map m WHERE m.uuid = t."account_id"::uuid), (snowkey.pair(t."account_id"::text, NULL, false)).new_key) END,
    "label_id_snowkey_new2" = CASE WHEN t."label_id" IS NULL THEN NULL ELSE coalesce(
        (SELECT m.id FROM snowkey.map m WHERE m.uuid = t."label_id"::uuid), (snowkey.pair(t."label_id"::text, NULL, false)).new_key) END
WHERE (t."account_id_snowkey_new1" IS NULL AND t."account_id" IS NOT NULL OR t."label_id_snowkey_new2" IS NULL AND t."label_id" IS NOT NULL) AND true;

-- ==== fill public.audit_log
-- A backfill step, stored as: fill 6
UPDATE "public"."audit_log" t SET
    "subject_id_snowkey_new3" = CASE WHEN t."subject_id" IS NULL THEN NULL WHEN t."subject_id" = '00000000-0000-0000-0000-000000000000' THEN 0 ELSE coalesce(
        (SELECT m.id FROM snowkey.map m WHERE m.uuid = t."subject_id"::uuid), (snowkey.pair(t."subject_id"::text, NULL, false)).new_key) END
WHERE (t."subject_id_snowkey_new3" IS NULL AND t."subject_id" IS NOT NULL) AND true;

-- ==== fill public.visits
-- A backfill step, stored as: fill 7
UPDATE "public"."visits" t SET
    "account_id_snowkey_new1" = CASE WHEN t."account_id" IS NULL THEN NULL ELSE coalesce(
        (SELECT m.id FROM snowkey.map m WHERE m.uuid = t."account_id"::uuid), (snowkey.pair(t."account_id"::text, NULL, false)).new_key) END
WHERE (t."account_id_snowkey_new1" IS NULL AND t."account_id" IS NOT NULL) AND true;

-- ==== validate public.accounts
-- A slow step, stored as: validate 1
ALTER TABLE "public"."accounts" VALIDATE CONSTRAINT "id_snowkey_filled1";

-- ==== index public.accounts for accounts_pkey
-- A build step, stored as: index "public"."accounts_pkey_snowkey_new5"
CREATE UNIQUE INDEX CONCURRENTLY "accounts_pkey_snowkey_new5" ON "public"."accounts" USING btree (id_snowkey_new1);

-- ==== index public.accounts for accounts_pkey
-- A build step, stored as: index "public"."accounts_pkey_snowkey_spare5"
CREATE UNIQUE INDEX CONCURRENTLY "accounts_pkey_snowkey_spare5" ON "public"."accounts" USING btree (id);

-- ==== finish public.accounts
-- A brief step, stored as: tighten 1
-- Locks the tables [public.accounts]
ALTER TABLE "public"."accounts" ALTER "id_snowkey_new1" SET NOT NULL;
ALTER TABLE "public"."accounts" DROP CONSTRAINT "id_snowkey_filled1";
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
        IF NEW."parent_id" IS NOT NULL THEN
            EXIT snowkey_shortcut WHEN NEW."parent_id_snowkey_new2" IS NOT NULL;
            SELECT m.id INTO NEW."parent_id_snowkey_new2" FROM snowkey.map m
            WHERE m.uuid OPERATOR(pg_catalog.=) NEW."parent_id"::pg_catalog.uuid;
            EXIT snowkey_shortcut WHEN NOT FOUND;
        ELSIF NEW."parent_id_snowkey_new2" IS NOT NULL THEN
            SELECT m.uuid
            INTO NEW."parent_id" FROM snowkey.map m WHERE m.id OPERATOR(pg_catalog.=) NEW."parent_id_snowkey_new2";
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
            EXIT snowkey_column WHEN NEW."parent_id_snowkey_new2" = OLD."parent_id_snowkey_new2"
                AND NEW."parent_id" IS NOT DISTINCT FROM OLD."parent_id";
            -- The column that changed leads, and the other is cleared to be looked up.
            IF NEW."parent_id_snowkey_new2" IS NOT DISTINCT FROM OLD."parent_id_snowkey_new2" THEN
                NEW."parent_id_snowkey_new2" := NULL;
            ELSIF NEW."parent_id" IS NOT DISTINCT FROM OLD."parent_id" THEN
                NEW."parent_id" := NULL;
            END IF;
        END IF;
        -- The value is usually in the map already.
        IF NEW."parent_id_snowkey_new2" IS NULL THEN
            EXIT snowkey_column WHEN NEW."parent_id" IS NULL;
            SELECT m.id INTO NEW."parent_id_snowkey_new2" FROM snowkey.map m WHERE m.uuid = NEW."parent_id";
        ELSIF NEW."parent_id" IS NULL THEN
            SELECT m.uuid INTO NEW."parent_id" FROM snowkey.map m WHERE m.id = NEW."parent_id_snowkey_new2";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."parent_id", NEW."parent_id_snowkey_new2"
            FROM snowkey.pair(NEW."parent_id"::text, NEW."parent_id_snowkey_new2", false);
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
            EXIT snowkey_column WHEN NEW."parent_id_snowkey_new2" = OLD."parent_id_snowkey_new2"
                AND NEW."parent_id" IS NOT DISTINCT FROM OLD."parent_id";
        END IF;
        NEW."parent_id_snowkey_new2" := NULL;
        -- The value is usually in the map already.
        IF NEW."parent_id_snowkey_new2" IS NULL THEN
            EXIT snowkey_column WHEN NEW."parent_id" IS NULL;
            SELECT m.id INTO NEW."parent_id_snowkey_new2" FROM snowkey.map m WHERE m.uuid = NEW."parent_id";
        ELSIF NEW."parent_id" IS NULL THEN
            SELECT m.uuid INTO NEW."parent_id" FROM snowkey.map m WHERE m.id = NEW."parent_id_snowkey_new2";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."parent_id", NEW."parent_id_snowkey_new2"
            FROM snowkey.pair(NEW."parent_id"::text, NEW."parent_id_snowkey_new2", false);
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
            SELECT hash_record_extended(ROW(snowkey_k0), 5),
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
CREATE OR REPLACE TRIGGER "!snowkey" BEFORE INSERT OR UPDATE OF "id", "id_snowkey_new1", "parent_id", "parent_id_snowkey_new2" ON "public"."accounts" FOR EACH ROW
EXECUTE FUNCTION snowkey.sync_1();
ALTER TABLE "public"."accounts" ENABLE ALWAYS TRIGGER "!snowkey";

-- ==== try the checks of public.accounts
-- A slow step, stored as: try checks 1
DO $snowkey$
#variable_conflict use_column
BEGIN
    IF EXISTS (SELECT FROM "public"."accounts" WHERE ((parent_id <> id)) IS NOT FALSE AND ((parent_id_snowkey_new2 <> id_snowkey_new1)) IS FALSE) THEN
        RAISE check_violation USING MESSAGE = 'check accounts_check on public.accounts' || ' would refuse rows once their keys are bigints';
    END IF;
END
$snowkey$;

-- ==== add the checks of public.accounts
-- A brief step, stored as: add checks 1
-- Locks the tables [public.accounts]
ALTER TABLE "public"."accounts" DROP CONSTRAINT IF EXISTS "accounts_check_snowkey_new1";
ALTER TABLE "public"."accounts" ADD CONSTRAINT "accounts_check_snowkey_new1" CHECK ((parent_id_snowkey_new2 <> id_snowkey_new1)) NOT VALID;

-- ==== validate the checks of public.accounts
-- A slow step, stored as: validate checks 1
ALTER TABLE "public"."accounts" VALIDATE CONSTRAINT "accounts_check_snowkey_new1";

-- ==== analyze public.accounts
-- A slow step, stored as: analyze 1
ANALYZE "public"."accounts" ("id_snowkey_new1", "parent_id_snowkey_new2");

-- ==== validate public."Order"
-- A slow step, stored as: validate 2
ALTER TABLE "public"."Order" VALIDATE CONSTRAINT "orderId_snowkey_filled1";
ALTER TABLE "public"."Order" VALIDATE CONSTRAINT "accountId_snowkey_filled2";

-- ==== index public."Order" for "Order_accountId_createdAt_select_idx"
-- A build step, stored as: index "public"."Order_accountId_createdAt_select_idx_snowkey_new1"
CREATE INDEX CONCURRENTLY "Order_accountId_createdAt_select_idx_snowkey_new1" ON "public"."Order" USING btree ("accountId_snowkey_new2", "createdAt" DESC) INCLUDE ("select") WHERE ("select" IS NOT NULL);

-- ==== index public."Order" for "Order_accountId_orderId_key"
-- A build step, stored as: index "public"."Order_accountId_orderId_key_snowkey_new2"
CREATE UNIQUE INDEX CONCURRENTLY "Order_accountId_orderId_key_snowkey_new2" ON "public"."Order" USING btree ("accountId_snowkey_new2", "orderId_snowkey_new1");

-- ==== index public."Order" for "Order_pkey"
-- A build step, stored as: index "public"."Order_pkey_snowkey_new3"
CREATE UNIQUE INDEX CONCURRENTLY "Order_pkey_snowkey_new3" ON "public"."Order" USING btree ("orderId_snowkey_new1");

-- ==== index public."Order" for "Order_pkey"
-- A build step, stored as: index "public"."Order_pkey_snowkey_spare3"
CREATE UNIQUE INDEX CONCURRENTLY "Order_pkey_snowkey_spare3" ON "public"."Order" USING btree ("orderId");

-- ==== finish public."Order"
-- A brief step, stored as: tighten 2
-- Locks the tables [public."Order"]
ALTER TABLE "public"."Order" ALTER "orderId_snowkey_new1" SET NOT NULL;
ALTER TABLE "public"."Order" DROP CONSTRAINT "orderId_snowkey_filled1";
ALTER TABLE "public"."Order" ALTER "accountId_snowkey_new2" SET NOT NULL;
ALTER TABLE "public"."Order" DROP CONSTRAINT "accountId_snowkey_filled2";
ALTER TABLE "public"."Order" ADD CONSTRAINT "Order_accountId_orderId_key_snowkey_new2" UNIQUE USING INDEX "Order_accountId_orderId_key_snowkey_new2";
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
        IF NEW."accountId" IS NOT NULL THEN
            EXIT snowkey_shortcut WHEN NEW."accountId_snowkey_new2" IS NOT NULL;
            EXIT snowkey_shortcut WHEN NEW."accountId"
                OPERATOR(pg_catalog.=) ANY ('{00000000-0000-0000-0000-000000000000}');
            SELECT m.id INTO NEW."accountId_snowkey_new2" FROM snowkey.map m
            WHERE m.uuid OPERATOR(pg_catalog.=) NEW."accountId"::pg_catalog.uuid;
            EXIT snowkey_shortcut WHEN NOT FOUND;
        ELSIF NEW."accountId_snowkey_new2" IS NOT NULL THEN
            EXIT snowkey_shortcut WHEN NEW."accountId_snowkey_new2" OPERATOR(pg_catalog.=) 0;
            SELECT m.uuid
            INTO NEW."accountId" FROM snowkey.map m WHERE m.id OPERATOR(pg_catalog.=) NEW."accountId_snowkey_new2";
            EXIT snowkey_shortcut WHEN NOT FOUND;
        END IF;
        IF NEW."orderId_snowkey_new1" IS NULL THEN
            EXIT snowkey_shortcut WHEN NEW."orderId" IS NULL;
            INSERT INTO snowkey.map VALUES (NEW."orderId"::pg_catalog.uuid, snowkey.next_id())
            ON CONFLICT DO NOTHING RETURNING id INTO NEW."orderId_snowkey_new1";
        ELSIF NEW."orderId" IS NULL THEN
            INSERT INTO snowkey.map VALUES (pg_catalog.gen_random_uuid(), NEW."orderId_snowkey_new1")
            ON CONFLICT DO NOTHING RETURNING uuid INTO NEW."orderId";
        ELSE
            INSERT INTO snowkey.map VALUES (NEW."orderId"::pg_catalog.uuid, NEW."orderId_snowkey_new1")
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
            EXIT snowkey_column WHEN NEW."orderId_snowkey_new1" = OLD."orderId_snowkey_new1"
                AND NEW."orderId" IS NOT DISTINCT FROM OLD."orderId";
            -- The column that changed leads, and the other is cleared to be looked up.
            IF NEW."orderId_snowkey_new1" IS NOT DISTINCT FROM OLD."orderId_snowkey_new1" THEN
                NEW."orderId_snowkey_new1" := NULL;
                NEW."orderId" := coalesce(NEW."orderId", OLD."orderId");
                IF NEW."orderId" <> OLD."orderId" AND strpos(lower(current_query()), 'legacy_uuid') > 0 THEN
                    RAISE generated_always USING
                        MESSAGE = 'snowkey: changing legacy_uuid would give the row another ID',
                        HINT = 'Make legacy_uuid read-only in the application.';
                END IF;
            ELSIF NEW."orderId" IS NOT DISTINCT FROM OLD."orderId" THEN
                NEW."orderId" := NULL;
            END IF;
        END IF;
        -- A key is usually new to the map.
        IF NEW."orderId_snowkey_new1" IS NULL THEN
            EXIT snowkey_column WHEN NEW."orderId" IS NULL;
            INSERT INTO snowkey.map VALUES (NEW."orderId", snowkey.next_id(), NULL::text COLLATE "C")
            ON CONFLICT DO NOTHING RETURNING id INTO NEW."orderId_snowkey_new1";
        ELSIF NEW."orderId" IS NULL THEN
            INSERT INTO snowkey.map VALUES (gen_random_uuid(), NEW."orderId_snowkey_new1", NULL)
            ON CONFLICT DO NOTHING RETURNING uuid INTO NEW."orderId";
        ELSE
            INSERT INTO snowkey.map VALUES (NEW."orderId", NEW."orderId_snowkey_new1", NULL::text COLLATE "C")
            ON CONFLICT DO NOTHING;
        END IF;
        snowkey_new_key := FOUND;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."orderId", NEW."orderId_snowkey_new1"
            FROM snowkey.pair(NEW."orderId"::text, NEW."orderId_snowkey_new1", false);
        END IF;
    END;

    <<snowkey_column>>
    BEGIN
        IF snowkey_updating THEN
            EXIT snowkey_column WHEN NEW."accountId_snowkey_new2" = OLD."accountId_snowkey_new2"
                AND NEW."accountId" IS NOT DISTINCT FROM OLD."accountId";
            -- The column that changed leads, and the other is cleared to be looked up.
            IF NEW."accountId_snowkey_new2" IS NOT DISTINCT FROM OLD."accountId_snowkey_new2" THEN
                NEW."accountId_snowkey_new2" := NULL;
            ELSIF NEW."accountId" IS NOT DISTINCT FROM OLD."accountId" THEN
                NEW."accountId" := NULL;
            END IF;
        END IF;
        IF NEW."accountId" = '00000000-0000-0000-0000-000000000000' THEN
            NEW."accountId_snowkey_new2" := 0;
            EXIT snowkey_column;
        ELSIF NEW."accountId_snowkey_new2" = 0 THEN
            NEW."accountId" := '00000000-0000-0000-0000-000000000000';
            EXIT snowkey_column;
        END IF;
        -- The value is usually in the map already.
        IF NEW."accountId_snowkey_new2" IS NULL THEN
            EXIT snowkey_column WHEN NEW."accountId" IS NULL;
            SELECT m.id INTO NEW."accountId_snowkey_new2" FROM snowkey.map m WHERE m.uuid = NEW."accountId";
        ELSIF NEW."accountId" IS NULL THEN
            SELECT m.uuid INTO NEW."accountId" FROM snowkey.map m WHERE m.id = NEW."accountId_snowkey_new2";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."accountId", NEW."accountId_snowkey_new2"
            FROM snowkey.pair(NEW."accountId"::text, NEW."accountId_snowkey_new2", false);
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
            SELECT hash_record_extended(ROW(snowkey_k0, snowkey_k1), 2),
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
            SELECT hash_record_extended(ROW(snowkey_k0), 3),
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
CREATE OR REPLACE TRIGGER "!snowkey" BEFORE INSERT OR UPDATE OF "orderId", "orderId_snowkey_new1", "accountId", "accountId_snowkey_new2" ON "public"."Order" FOR EACH ROW
EXECUTE FUNCTION snowkey.sync_2();
ALTER TABLE "public"."Order" ENABLE ALWAYS TRIGGER "!snowkey";

-- ==== analyze public."Order"
-- A slow step, stored as: analyze 2
ANALYZE "public"."Order" ("orderId_snowkey_new1", "accountId_snowkey_new2");

-- ==== validate billing.invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x
-- A slow step, stored as: validate 3
ALTER TABLE "billing"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x" VALIDATE CONSTRAINT "id_snowkey_filled1";
ALTER TABLE "billing"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x" VALIDATE CONSTRAINT "account_id_snowkey_filled2";
ALTER TABLE "billing"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x" VALIDATE CONSTRAINT "order_reference_with_a_name_that_takes_up_every_snowkey_filled3";

-- ==== index billing.invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x for invoice_lines_with_a_name_that_takes_up_every_one_of_63_by_pkey
-- A build step, stored as: index "billing"."invoice_lines_with_a_name_that_takes_up_every_one__snowkey_new6"
CREATE UNIQUE INDEX CONCURRENTLY "invoice_lines_with_a_name_that_takes_up_every_one__snowkey_new6" ON "billing"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x" USING btree (id_snowkey_new1);

-- ==== index billing.invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x for invoice_lines_with_a_name_that_takes_up_every_one_of_63_by_pkey
-- A build step, stored as: index "billing"."invoice_lines_with_a_name_that_takes_up_every_on_snowkey_spare6"
CREATE UNIQUE INDEX CONCURRENTLY "invoice_lines_with_a_name_that_takes_up_every_on_snowkey_spare6" ON "billing"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x" USING btree (id);

-- ==== finish billing.invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x
-- A brief step, stored as: tighten 3
-- Locks the tables [billing.invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x]
ALTER TABLE "billing"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x" ALTER "id_snowkey_new1" SET NOT NULL;
ALTER TABLE "billing"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x" DROP CONSTRAINT "id_snowkey_filled1";
ALTER TABLE "billing"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x" ALTER "account_id_snowkey_new2" SET NOT NULL;
ALTER TABLE "billing"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x" DROP CONSTRAINT "account_id_snowkey_filled2";
ALTER TABLE "billing"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x" ALTER "order_reference_with_a_name_that_takes_up_every_on_snowkey_new3" SET NOT NULL;
ALTER TABLE "billing"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x" DROP CONSTRAINT "order_reference_with_a_name_that_takes_up_every_snowkey_filled3";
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
        IF NEW."account_id" IS NOT NULL THEN
            EXIT snowkey_shortcut WHEN NEW."account_id_snowkey_new2" IS NOT NULL;
            EXIT snowkey_shortcut WHEN NEW."account_id"
                OPERATOR(pg_catalog.=) ANY ('{00000000-0000-0000-0000-000000000000}');
            SELECT m.id INTO NEW."account_id_snowkey_new2" FROM snowkey.map m
            WHERE m.uuid OPERATOR(pg_catalog.=) NEW."account_id"::pg_catalog.uuid;
            EXIT snowkey_shortcut WHEN NOT FOUND;
        ELSIF NEW."account_id_snowkey_new2" IS NOT NULL THEN
            EXIT snowkey_shortcut WHEN NEW."account_id_snowkey_new2" OPERATOR(pg_catalog.=) 0;
            SELECT m.uuid
            INTO NEW."account_id" FROM snowkey.map m WHERE m.id OPERATOR(pg_catalog.=) NEW."account_id_snowkey_new2";
            EXIT snowkey_shortcut WHEN NOT FOUND;
        END IF;
        IF NEW."order_reference_with_a_name_that_takes_up_every_one_of_63_bytes" IS NOT NULL THEN
            EXIT snowkey_shortcut WHEN NEW."order_reference_with_a_name_that_takes_up_every_on_snowkey_new3" IS NOT NULL;
            SELECT m.id INTO NEW."order_reference_with_a_name_that_takes_up_every_on_snowkey_new3" FROM snowkey.map m
            WHERE m.uuid OPERATOR(pg_catalog.=) NEW."order_reference_with_a_name_that_takes_up_every_one_of_63_bytes"::pg_catalog.uuid;
            EXIT snowkey_shortcut WHEN NOT FOUND;
        ELSIF NEW."order_reference_with_a_name_that_takes_up_every_on_snowkey_new3" IS NOT NULL THEN
            SELECT m.uuid
            INTO NEW."order_reference_with_a_name_that_takes_up_every_one_of_63_bytes" FROM snowkey.map m WHERE m.id OPERATOR(pg_catalog.=) NEW."order_reference_with_a_name_that_takes_up_every_on_snowkey_new3";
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
            FROM snowkey.pair(NEW."id"::text, NEW."id_snowkey_new1", false);
        END IF;
    END;

    <<snowkey_column>>
    BEGIN
        IF snowkey_updating THEN
            EXIT snowkey_column WHEN NEW."account_id_snowkey_new2" = OLD."account_id_snowkey_new2"
                AND NEW."account_id" IS NOT DISTINCT FROM OLD."account_id";
            -- The column that changed leads, and the other is cleared to be looked up.
            IF NEW."account_id_snowkey_new2" IS NOT DISTINCT FROM OLD."account_id_snowkey_new2" THEN
                NEW."account_id_snowkey_new2" := NULL;
            ELSIF NEW."account_id" IS NOT DISTINCT FROM OLD."account_id" THEN
                NEW."account_id" := NULL;
            END IF;
        END IF;
        IF NEW."account_id" = '00000000-0000-0000-0000-000000000000' THEN
            NEW."account_id_snowkey_new2" := 0;
            EXIT snowkey_column;
        ELSIF NEW."account_id_snowkey_new2" = 0 THEN
            NEW."account_id" := '00000000-0000-0000-0000-000000000000';
            EXIT snowkey_column;
        END IF;
        -- The value is usually in the map already.
        IF NEW."account_id_snowkey_new2" IS NULL THEN
            EXIT snowkey_column WHEN NEW."account_id" IS NULL;
            SELECT m.id INTO NEW."account_id_snowkey_new2" FROM snowkey.map m WHERE m.uuid = NEW."account_id";
        ELSIF NEW."account_id" IS NULL THEN
            SELECT m.uuid INTO NEW."account_id" FROM snowkey.map m WHERE m.id = NEW."account_id_snowkey_new2";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."account_id", NEW."account_id_snowkey_new2"
            FROM snowkey.pair(NEW."account_id"::text, NEW."account_id_snowkey_new2", false);
        END IF;
    END;

    <<snowkey_column>>
    BEGIN
        IF snowkey_updating THEN
            EXIT snowkey_column WHEN NEW."order_reference_with_a_name_that_takes_up_every_on_snowkey_new3" = OLD."order_reference_with_a_name_that_takes_up_every_on_snowkey_new3"
                AND NEW."order_reference_with_a_name_that_takes_up_every_one_of_63_bytes" IS NOT DISTINCT FROM OLD."order_reference_with_a_name_that_takes_up_every_one_of_63_bytes";
            -- The column that changed leads, and the other is cleared to be looked up.
            IF NEW."order_reference_with_a_name_that_takes_up_every_on_snowkey_new3" IS NOT DISTINCT FROM OLD."order_reference_with_a_name_that_takes_up_every_on_snowkey_new3" THEN
                NEW."order_reference_with_a_name_that_takes_up_every_on_snowkey_new3" := NULL;
            ELSIF NEW."order_reference_with_a_name_that_takes_up_every_one_of_63_bytes" IS NOT DISTINCT FROM OLD."order_reference_with_a_name_that_takes_up_every_one_of_63_bytes" THEN
                NEW."order_reference_with_a_name_that_takes_up_every_one_of_63_bytes" := NULL;
            END IF;
        END IF;
        -- The value is usually in the map already.
        IF NEW."order_reference_with_a_name_that_takes_up_every_on_snowkey_new3" IS NULL THEN
            EXIT snowkey_column WHEN NEW."order_reference_with_a_name_that_takes_up_every_one_of_63_bytes" IS NULL;
            SELECT m.id INTO NEW."order_reference_with_a_name_that_takes_up_every_on_snowkey_new3" FROM snowkey.map m WHERE m.uuid = NEW."order_reference_with_a_name_that_takes_up_every_one_of_63_bytes";
        ELSIF NEW."order_reference_with_a_name_that_takes_up_every_one_of_63_bytes" IS NULL THEN
            SELECT m.uuid INTO NEW."order_reference_with_a_name_that_takes_up_every_one_of_63_bytes" FROM snowkey.map m WHERE m.id = NEW."order_reference_with_a_name_that_takes_up_every_on_snowkey_new3";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."order_reference_with_a_name_that_takes_up_every_one_of_63_bytes", NEW."order_reference_with_a_name_that_takes_up_every_on_snowkey_new3"
            FROM snowkey.pair(NEW."order_reference_with_a_name_that_takes_up_every_one_of_63_bytes"::text, NEW."order_reference_with_a_name_that_takes_up_every_on_snowkey_new3", false);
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
            SELECT hash_record_extended(ROW(snowkey_k0), 6),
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
CREATE OR REPLACE TRIGGER "!snowkey" BEFORE INSERT OR UPDATE OF "id", "id_snowkey_new1", "account_id", "account_id_snowkey_new2", "order_reference_with_a_name_that_takes_up_every_one_of_63_bytes", "order_reference_with_a_name_that_takes_up_every_on_snowkey_new3" ON "billing"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x" FOR EACH ROW
EXECUTE FUNCTION snowkey.sync_3();
ALTER TABLE "billing"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x" ENABLE ALWAYS TRIGGER "!snowkey";

-- ==== analyze billing.invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x
-- A slow step, stored as: analyze 3
ANALYZE "billing"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x" ("id_snowkey_new1", "account_id_snowkey_new2", "order_reference_with_a_name_that_takes_up_every_on_snowkey_new3");

-- ==== validate public.labels
-- A slow step, stored as: validate 4
ALTER TABLE "public"."labels" VALIDATE CONSTRAINT "id_snowkey_filled1";

-- ==== index public.labels for labels_pkey
-- A build step, stored as: index "public"."labels_pkey_snowkey_new7"
CREATE UNIQUE INDEX CONCURRENTLY "labels_pkey_snowkey_new7" ON "public"."labels" USING btree (id_snowkey_new1);

-- ==== index public.labels for labels_pkey
-- A build step, stored as: index "public"."labels_pkey_snowkey_spare7"
CREATE UNIQUE INDEX CONCURRENTLY "labels_pkey_snowkey_spare7" ON "public"."labels" USING btree (id);

-- ==== finish public.labels
-- A brief step, stored as: tighten 4
-- Locks the tables [public.labels]
ALTER TABLE "public"."labels" ALTER "id_snowkey_new1" SET NOT NULL;
ALTER TABLE "public"."labels" DROP CONSTRAINT "id_snowkey_filled1";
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

    IF NOT snowkey_updating AND snowkey_new_key IS NOT TRUE THEN
    DECLARE
        snowkey_hash bigint;
        snowkey_stored boolean; -- whether a row has the proposed key; NULL if there is nothing to claim
        snowkey_callers pg_catalog.text;
        snowkey_statement pg_catalog.text;
    BEGIN
        BEGIN
            SELECT hash_record_extended(ROW(snowkey_k0), 7),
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
    UPDATE snowkey.map m SET spelling = nullif(NEW."id"::text COLLATE "C", NEW."id"::uuid::text)
    WHERE m.id = NEW."id_snowkey_new1" AND m.spelling IS DISTINCT FROM nullif(NEW."id"::text COLLATE "C", NEW."id"::uuid::text);
    RETURN NULL;
END
$snowkey$;
CREATE OR REPLACE TRIGGER "!snowkey spelling" AFTER INSERT OR UPDATE ON "public"."labels" FOR EACH ROW
WHEN (current_setting('snowkey.respell', true) = 'on')
EXECUTE FUNCTION snowkey.sync_spelling_4();
ALTER TABLE "public"."labels" ENABLE ALWAYS TRIGGER "!snowkey spelling";
CREATE OR REPLACE TRIGGER "!snowkey" BEFORE INSERT OR UPDATE OF "id", "id_snowkey_new1" ON "public"."labels" FOR EACH ROW
EXECUTE FUNCTION snowkey.sync_4();
ALTER TABLE "public"."labels" ENABLE ALWAYS TRIGGER "!snowkey";

-- ==== analyze public.labels
-- A slow step, stored as: analyze 4
ANALYZE "public"."labels" ("id_snowkey_new1");

-- ==== validate public.account_labels
-- A slow step, stored as: validate 5
ALTER TABLE "public"."account_labels" VALIDATE CONSTRAINT "account_id_snowkey_filled1";
ALTER TABLE "public"."account_labels" VALIDATE CONSTRAINT "label_id_snowkey_filled2";

-- ==== index public.account_labels for account_labels_pkey
-- A build step, stored as: index "public"."account_labels_pkey_snowkey_new4"
CREATE UNIQUE INDEX CONCURRENTLY "account_labels_pkey_snowkey_new4" ON "public"."account_labels" USING btree (account_id_snowkey_new1, label_id_snowkey_new2);

-- ==== index public.account_labels for account_labels_pkey
-- A build step, stored as: index "public"."account_labels_pkey_snowkey_spare4"
CREATE UNIQUE INDEX CONCURRENTLY "account_labels_pkey_snowkey_spare4" ON "public"."account_labels" USING btree (account_id, label_id);

-- ==== finish public.account_labels
-- A brief step, stored as: tighten 5
-- Locks the tables [public.account_labels]
ALTER TABLE "public"."account_labels" ALTER "account_id_snowkey_new1" SET NOT NULL;
ALTER TABLE "public"."account_labels" DROP CONSTRAINT "account_id_snowkey_filled1";
ALTER TABLE "public"."account_labels" ALTER "label_id_snowkey_new2" SET NOT NULL;
ALTER TABLE "public"."account_labels" DROP CONSTRAINT "label_id_snowkey_filled2";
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
            EXIT snowkey_column WHEN NEW."account_id_snowkey_new1" = OLD."account_id_snowkey_new1"
                AND NEW."account_id" IS NOT DISTINCT FROM OLD."account_id";
            -- The column that changed leads, and the other is cleared to be looked up.
            IF NEW."account_id_snowkey_new1" IS NOT DISTINCT FROM OLD."account_id_snowkey_new1" THEN
                NEW."account_id_snowkey_new1" := NULL;
            ELSIF NEW."account_id" IS NOT DISTINCT FROM OLD."account_id" THEN
                NEW."account_id" := NULL;
            END IF;
        END IF;
        -- The value is usually in the map already.
        IF NEW."account_id_snowkey_new1" IS NULL THEN
            EXIT snowkey_column WHEN NEW."account_id" IS NULL;
            SELECT m.id INTO NEW."account_id_snowkey_new1" FROM snowkey.map m WHERE m.uuid = NEW."account_id";
        ELSIF NEW."account_id" IS NULL THEN
            SELECT m.uuid INTO NEW."account_id" FROM snowkey.map m WHERE m.id = NEW."account_id_snowkey_new1";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."account_id", NEW."account_id_snowkey_new1"
            FROM snowkey.pair(NEW."account_id"::text, NEW."account_id_snowkey_new1", false);
        END IF;
    END;

    <<snowkey_column>>
    BEGIN
        IF snowkey_updating THEN
            EXIT snowkey_column WHEN NEW."label_id_snowkey_new2" = OLD."label_id_snowkey_new2"
                AND NEW."label_id" IS NOT DISTINCT FROM OLD."label_id";
            -- The column that changed leads, and the other is cleared to be looked up.
            IF NEW."label_id_snowkey_new2" IS NOT DISTINCT FROM OLD."label_id_snowkey_new2" THEN
                NEW."label_id_snowkey_new2" := NULL;
            ELSIF NEW."label_id" IS NOT DISTINCT FROM OLD."label_id" THEN
                NEW."label_id" := NULL;
            END IF;
        END IF;
        -- The value is usually in the map already.
        IF NEW."label_id_snowkey_new2" IS NULL THEN
            EXIT snowkey_column WHEN NEW."label_id" IS NULL;
            SELECT m.id INTO NEW."label_id_snowkey_new2" FROM snowkey.map m WHERE m.uuid = NEW."label_id"::uuid;
        ELSIF NEW."label_id" IS NULL THEN
            SELECT coalesce(m.spelling, m.uuid::text) INTO NEW."label_id" FROM snowkey.map m WHERE m.id = NEW."label_id_snowkey_new2";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."label_id", NEW."label_id_snowkey_new2"
            FROM snowkey.pair(NEW."label_id"::text, NEW."label_id_snowkey_new2", false);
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
            SELECT hash_record_extended(ROW(snowkey_k0, snowkey_k1), 4),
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
CREATE OR REPLACE TRIGGER "!snowkey" BEFORE INSERT OR UPDATE OF "account_id", "account_id_snowkey_new1", "label_id", "label_id_snowkey_new2" ON "public"."account_labels" FOR EACH ROW
EXECUTE FUNCTION snowkey.sync_5();
ALTER TABLE "public"."account_labels" ENABLE ALWAYS TRIGGER "!snowkey";

-- ==== analyze public.account_labels
-- A slow step, stored as: analyze 5
ANALYZE "public"."account_labels" ("account_id_snowkey_new1", "label_id_snowkey_new2");

-- ==== validate public.audit_log
-- A slow step, stored as: validate 6
ALTER TABLE "public"."audit_log" VALIDATE CONSTRAINT "subject_id_snowkey_filled3";

-- ==== finish public.audit_log
-- A brief step, stored as: tighten 6
-- Locks the tables [public.audit_log]
ALTER TABLE "public"."audit_log" ALTER "subject_id_snowkey_new3" SET NOT NULL;
ALTER TABLE "public"."audit_log" DROP CONSTRAINT "subject_id_snowkey_filled3";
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
        IF NEW."subject_id" IS NOT NULL THEN
            EXIT snowkey_shortcut WHEN NEW."subject_id_snowkey_new3" IS NOT NULL;
            EXIT snowkey_shortcut WHEN NEW."subject_id"
                OPERATOR(pg_catalog.=) ANY ('{00000000-0000-0000-0000-000000000000}');
            SELECT m.id INTO NEW."subject_id_snowkey_new3" FROM snowkey.map m
            WHERE m.uuid OPERATOR(pg_catalog.=) NEW."subject_id"::pg_catalog.uuid;
            EXIT snowkey_shortcut WHEN NOT FOUND;
        ELSIF NEW."subject_id_snowkey_new3" IS NOT NULL THEN
            EXIT snowkey_shortcut WHEN NEW."subject_id_snowkey_new3" OPERATOR(pg_catalog.=) 0;
            SELECT m.uuid
            INTO NEW."subject_id" FROM snowkey.map m WHERE m.id OPERATOR(pg_catalog.=) NEW."subject_id_snowkey_new3";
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
            EXIT snowkey_column WHEN NEW."subject_id_snowkey_new3" = OLD."subject_id_snowkey_new3"
                AND NEW."subject_id" IS NOT DISTINCT FROM OLD."subject_id";
            -- The column that changed leads, and the other is cleared to be looked up.
            IF NEW."subject_id_snowkey_new3" IS NOT DISTINCT FROM OLD."subject_id_snowkey_new3" THEN
                NEW."subject_id_snowkey_new3" := NULL;
            ELSIF NEW."subject_id" IS NOT DISTINCT FROM OLD."subject_id" THEN
                NEW."subject_id" := NULL;
            END IF;
        END IF;
        IF NEW."subject_id" = '00000000-0000-0000-0000-000000000000' THEN
            NEW."subject_id_snowkey_new3" := 0;
            EXIT snowkey_column;
        ELSIF NEW."subject_id_snowkey_new3" = 0 THEN
            NEW."subject_id" := '00000000-0000-0000-0000-000000000000';
            EXIT snowkey_column;
        END IF;
        -- The value is usually in the map already.
        IF NEW."subject_id_snowkey_new3" IS NULL THEN
            EXIT snowkey_column WHEN NEW."subject_id" IS NULL;
            SELECT m.id INTO NEW."subject_id_snowkey_new3" FROM snowkey.map m WHERE m.uuid = NEW."subject_id";
        ELSIF NEW."subject_id" IS NULL THEN
            SELECT m.uuid INTO NEW."subject_id" FROM snowkey.map m WHERE m.id = NEW."subject_id_snowkey_new3";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."subject_id", NEW."subject_id_snowkey_new3"
            FROM snowkey.pair(NEW."subject_id"::text, NEW."subject_id_snowkey_new3", false);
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
CREATE OR REPLACE TRIGGER "!snowkey" BEFORE INSERT OR UPDATE OF "subject_id", "subject_id_snowkey_new3" ON "public"."audit_log" FOR EACH ROW
EXECUTE FUNCTION snowkey.sync_6();
ALTER TABLE "public"."audit_log" ENABLE ALWAYS TRIGGER "!snowkey";

-- ==== analyze public.audit_log
-- A slow step, stored as: analyze 6
ANALYZE "public"."audit_log" ("subject_id_snowkey_new3");

-- ==== validate public.visits
-- A slow step, stored as: validate 7
ALTER TABLE "public"."visits" VALIDATE CONSTRAINT "account_id_snowkey_filled1";

-- ==== finish public.visits
-- A brief step, stored as: tighten 7
-- Locks the tables [public.visits]
ALTER TABLE "public"."visits" ALTER "account_id_snowkey_new1" SET NOT NULL;
ALTER TABLE "public"."visits" DROP CONSTRAINT "account_id_snowkey_filled1";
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
        IF NEW."account_id" IS NOT NULL THEN
            EXIT snowkey_shortcut WHEN NEW."account_id_snowkey_new1" IS NOT NULL;
            SELECT m.id INTO NEW."account_id_snowkey_new1" FROM snowkey.map m
            WHERE m.uuid OPERATOR(pg_catalog.=) NEW."account_id"::pg_catalog.uuid;
            EXIT snowkey_shortcut WHEN NOT FOUND;
        ELSIF NEW."account_id_snowkey_new1" IS NOT NULL THEN
            SELECT m.uuid
            INTO NEW."account_id" FROM snowkey.map m WHERE m.id OPERATOR(pg_catalog.=) NEW."account_id_snowkey_new1";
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
            EXIT snowkey_column WHEN NEW."account_id_snowkey_new1" = OLD."account_id_snowkey_new1"
                AND NEW."account_id" IS NOT DISTINCT FROM OLD."account_id";
            -- The column that changed leads, and the other is cleared to be looked up.
            IF NEW."account_id_snowkey_new1" IS NOT DISTINCT FROM OLD."account_id_snowkey_new1" THEN
                NEW."account_id_snowkey_new1" := NULL;
            ELSIF NEW."account_id" IS NOT DISTINCT FROM OLD."account_id" THEN
                NEW."account_id" := NULL;
            END IF;
        END IF;
        -- The value is usually in the map already.
        IF NEW."account_id_snowkey_new1" IS NULL THEN
            EXIT snowkey_column WHEN NEW."account_id" IS NULL;
            SELECT m.id INTO NEW."account_id_snowkey_new1" FROM snowkey.map m WHERE m.uuid = NEW."account_id";
        ELSIF NEW."account_id" IS NULL THEN
            SELECT m.uuid INTO NEW."account_id" FROM snowkey.map m WHERE m.id = NEW."account_id_snowkey_new1";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO NEW."account_id", NEW."account_id_snowkey_new1"
            FROM snowkey.pair(NEW."account_id"::text, NEW."account_id_snowkey_new1", false);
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
CREATE OR REPLACE TRIGGER "!snowkey" BEFORE INSERT OR UPDATE OF "account_id", "account_id_snowkey_new1" ON "public"."visits" FOR EACH ROW
EXECUTE FUNCTION snowkey.sync_7();
ALTER TABLE "public"."visits" ENABLE ALWAYS TRIGGER "!snowkey";

-- ==== analyze public.visits
-- A slow step, stored as: analyze 7
ANALYZE "public"."visits" ("account_id_snowkey_new1");

-- ==== verify
-- A verify step, stored as: verify

-- ==== publish the bigint views
-- A brief step, stored as: publish
CREATE SCHEMA IF NOT EXISTS "billing_bigint";
GRANT USAGE ON SCHEMA "billing_bigint" TO app;
CREATE SCHEMA IF NOT EXISTS "public_bigint";
GRANT USAGE ON SCHEMA "public_bigint" TO pg_database_owner;
GRANT USAGE ON SCHEMA "public_bigint" TO PUBLIC;
CREATE VIEW "public_bigint"."accounts" WITH (security_invoker = true) AS SELECT "id" AS legacy_uuid, "name", "api_token", "created_at", "updated_at", "id_snowkey_new1" AS "id", "parent_id_snowkey_new2" AS "parent_id" FROM "public"."accounts";
DO $snowkey$
DECLARE
    role text;
BEGIN
    FOR role IN
        SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class, aclexplode(relacl) WHERE oid = '"public_bigint"."accounts"'::regclass AND grantee <> relowner
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s', '"public_bigint"."accounts"', role);
    END LOOP;
END
$snowkey$;
GRANT INSERT, SELECT, UPDATE, DELETE ON "public_bigint"."accounts" TO app;
CREATE VIEW "public_bigint"."Order" WITH (security_invoker = true) AS SELECT "orderId" AS legacy_uuid, "select", "createdAt", "orderId_snowkey_new1" AS "orderId", "accountId_snowkey_new2" AS "accountId" FROM "public"."Order";
DO $snowkey$
DECLARE
    role text;
BEGIN
    FOR role IN
        SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class, aclexplode(relacl) WHERE oid = '"public_bigint"."Order"'::regclass AND grantee <> relowner
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s', '"public_bigint"."Order"', role);
    END LOOP;
END
$snowkey$;
GRANT INSERT, SELECT, UPDATE, DELETE ON "public_bigint"."Order" TO app;
CREATE VIEW "billing_bigint"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x" WITH (security_invoker = true) AS SELECT "id" AS legacy_uuid, "id_snowkey_new1" AS "id", "account_id_snowkey_new2" AS "account_id", "order_reference_with_a_name_that_takes_up_every_on_snowkey_new3" AS "order_reference_with_a_name_that_takes_up_every_one_of_63_bytes" FROM "billing"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x";
DO $snowkey$
DECLARE
    role text;
BEGIN
    FOR role IN
        SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class, aclexplode(relacl) WHERE oid = '"billing_bigint"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x"'::regclass AND grantee <> relowner
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s', '"billing_bigint"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x"', role);
    END LOOP;
END
$snowkey$;
GRANT INSERT, SELECT, UPDATE, DELETE ON "billing_bigint"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x" TO app;
CREATE VIEW "public_bigint"."labels" WITH (security_invoker = true) AS SELECT "id" AS legacy_uuid, "name", "created_at", "id_snowkey_new1" AS "id" FROM "public"."labels";
DO $snowkey$
DECLARE
    role text;
BEGIN
    FOR role IN
        SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class, aclexplode(relacl) WHERE oid = '"public_bigint"."labels"'::regclass AND grantee <> relowner
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s', '"public_bigint"."labels"', role);
    END LOOP;
END
$snowkey$;
GRANT INSERT, SELECT, UPDATE, DELETE ON "public_bigint"."labels" TO app;
CREATE VIEW "public_bigint"."account_labels" WITH (security_invoker = true) AS SELECT "account_id_snowkey_new1" AS "account_id", "label_id_snowkey_new2" AS "label_id" FROM "public"."account_labels";
DO $snowkey$
DECLARE
    role text;
BEGIN
    FOR role IN
        SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class, aclexplode(relacl) WHERE oid = '"public_bigint"."account_labels"'::regclass AND grantee <> relowner
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s', '"public_bigint"."account_labels"', role);
    END LOOP;
END
$snowkey$;
GRANT INSERT, SELECT, UPDATE, DELETE ON "public_bigint"."account_labels" TO app;
CREATE VIEW "public_bigint"."audit_log" WITH (security_invoker = true) AS SELECT "id", "subject_type", "subject_id_snowkey_new3" AS "subject_id" FROM "public"."audit_log";
DO $snowkey$
DECLARE
    role text;
BEGIN
    FOR role IN
        SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class, aclexplode(relacl) WHERE oid = '"public_bigint"."audit_log"'::regclass AND grantee <> relowner
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s', '"public_bigint"."audit_log"', role);
    END LOOP;
END
$snowkey$;
GRANT INSERT, SELECT, UPDATE, DELETE ON "public_bigint"."audit_log" TO app;
CREATE VIEW "public_bigint"."visits" WITH (security_invoker = true) AS SELECT "path", "account_id_snowkey_new1" AS "account_id" FROM "public"."visits";
DO $snowkey$
DECLARE
    role text;
BEGIN
    FOR role IN
        SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class, aclexplode(relacl) WHERE oid = '"public_bigint"."visits"'::regclass AND grantee <> relowner
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s', '"public_bigint"."visits"', role);
    END LOOP;
END
$snowkey$;
GRANT INSERT, SELECT, UPDATE, DELETE ON "public_bigint"."visits" TO app;
CREATE VIEW "public_bigint"."order_counts" AS SELECT m0.id::bigint AS "id", v."name" AS "name", v."orders" AS "orders" FROM "public"."order_counts" v LEFT JOIN snowkey.map m0 ON m0.uuid = v."id";
DO $snowkey$
DECLARE
    role text;
BEGIN
    FOR role IN
        SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class, aclexplode(relacl) WHERE oid = '"public_bigint"."order_counts"'::regclass AND grantee <> relowner
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s', '"public_bigint"."order_counts"', role);
    END LOOP;
END
$snowkey$;
GRANT SELECT ON "public_bigint"."order_counts" TO app;
CREATE VIEW "public_bigint"."busy_accounts" AS SELECT m0.id::bigint AS "id", v."name" AS "name" FROM "public"."busy_accounts" v LEFT JOIN snowkey.map m0 ON m0.uuid = v."id";
DO $snowkey$
DECLARE
    role text;
BEGIN
    FOR role IN
        SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class, aclexplode(relacl) WHERE oid = '"public_bigint"."busy_accounts"'::regclass AND grantee <> relowner
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s', '"public_bigint"."busy_accounts"', role);
    END LOOP;
END
$snowkey$;
GRANT SELECT ON "public_bigint"."busy_accounts" TO app;

