-- ==== give the old rows IDs
-- A seed step, stored as: seed
SET LOCAL enable_nestloop = off;
CREATE TABLE snowkey.map AS
WITH wanted AS (
    SELECT uuid, spelling, t, ((((greatest(CASE WHEN t IS NOT NULL THEN least(t, date_part('epoch', now()) * 1e6) END, 1704067200000000))::bigint - (1704067200000000)) / 1000) << 12) AS slot FROM (
        SELECT uuid, spelling, t FROM (
            SELECT "id", NULL::text COLLATE "C", coalesce(date_part('epoch', "created_at") * 1e6, CASE WHEN "id"::text COLLATE "C" ~ '^[[:xdigit:]]{8}-[[:xdigit:]]{4}-7...-[89abAB]' THEN ('x' || substr("id"::text, 1, 8) || substr("id"::text, 10, 4))::bit(48)::bigint * 1e3::float8 END), true FROM "public"."users" WHERE "id" IS NOT NULL
            UNION ALL SELECT "id", NULL::text COLLATE "C", coalesce(date_part('epoch', "created_at") * 1e6, CASE WHEN "id"::text COLLATE "C" ~ '^[[:xdigit:]]{8}-[[:xdigit:]]{4}-7...-[89abAB]' THEN ('x' || substr("id"::text, 1, 8) || substr("id"::text, 10, 4))::bit(48)::bigint * 1e3::float8 END), true FROM "public"."orders" WHERE "id" IS NOT NULL
        ) keys (uuid, spelling, t)
        UNION ALL SELECT uuid, NULL, min(t) FROM (
            SELECT "subject", NULL::text COLLATE "C", NULL::float8, false FROM "public"."notes" WHERE NOT "subject" = '00000000-0000-0000-0000-000000000000'
        ) loose (uuid, spelling, t) WHERE NOT EXISTS (SELECT FROM (
            SELECT "id", NULL::text COLLATE "C", coalesce(date_part('epoch', "created_at") * 1e6, CASE WHEN "id"::text COLLATE "C" ~ '^[[:xdigit:]]{8}-[[:xdigit:]]{4}-7...-[89abAB]' THEN ('x' || substr("id"::text, 1, 8) || substr("id"::text, 10, 4))::bit(48)::bigint * 1e3::float8 END), true FROM "public"."users" WHERE "id" IS NOT NULL
            UNION ALL SELECT "id", NULL::text COLLATE "C", coalesce(date_part('epoch', "created_at") * 1e6, CASE WHEN "id"::text COLLATE "C" ~ '^[[:xdigit:]]{8}-[[:xdigit:]]{4}-7...-[89abAB]' THEN ('x' || substr("id"::text, 1, 8) || substr("id"::text, 10, 4))::bit(48)::bigint * 1e3::float8 END), true FROM "public"."orders" WHERE "id" IS NOT NULL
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
WHERE n % 2 > 0 OR pg_try_advisory_xact_lock_shared(1936617335, 100 + least(n / 2, 32)::int) IS NOT NULL;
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

-- ==== add columns and triggers to public.users
-- A brief step, stored as: sync 1
-- Locks the tables [public.users]
ALTER TABLE "public"."users" ADD "id_snowkey_new1" bigint;
ALTER TABLE "public"."users" ADD CONSTRAINT "id_snowkey_filled1" CHECK ("id_snowkey_new1" IS NOT NULL) NOT VALID;
ALTER TABLE "public"."users" ADD "best_order_snowkey_new3" bigint;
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
CREATE OR REPLACE TRIGGER "!snowkey" BEFORE INSERT OR UPDATE ON "public"."users" FOR EACH ROW
WHEN (current_setting('snowkey.backfill', true) IS DISTINCT FROM 'on' OR NOT pg_has_role('app', 'USAGE'))
EXECUTE FUNCTION snowkey.sync_1();
ALTER TABLE "public"."users" ENABLE ALWAYS TRIGGER "!snowkey";
CREATE OR REPLACE TRIGGER "~snowkey" BEFORE INSERT OR UPDATE ON "public"."users" FOR EACH ROW
WHEN (current_setting('snowkey.backfill', true) IS DISTINCT FROM 'on' OR NOT pg_has_role('app', 'USAGE'))
EXECUTE FUNCTION snowkey.resync_1();
ALTER TABLE "public"."users" ENABLE ALWAYS TRIGGER "~snowkey";
DROP TRIGGER "touch" ON "public"."users";
CREATE TRIGGER touch BEFORE UPDATE ON public.users FOR EACH ROW WHEN ((current_setting('snowkey.backfill', true) IS DISTINCT FROM 'on' OR NOT pg_has_role('app', 'USAGE'))) EXECUTE FUNCTION public.touch();

-- ==== add columns and triggers to public.orders
-- A brief step, stored as: sync 2
-- Locks the tables [public.orders]
ALTER TABLE "public"."orders" ADD "id_snowkey_new1" bigint;
ALTER TABLE "public"."orders" ADD CONSTRAINT "id_snowkey_filled1" CHECK ("id_snowkey_new1" IS NOT NULL) NOT VALID;
ALTER TABLE "public"."orders" ADD "user_id_snowkey_new2" bigint;
ALTER TABLE "public"."orders" ADD CONSTRAINT "user_id_snowkey_filled2" CHECK ("user_id_snowkey_new2" IS NOT NULL) NOT VALID;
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
            EXIT snowkey_column WHEN NEW."user_id_snowkey_new2" = OLD."user_id_snowkey_new2"
                AND NEW."user_id" IS NOT DISTINCT FROM OLD."user_id";
        END IF;
        NEW."user_id_snowkey_new2" := NULL;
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
CREATE OR REPLACE TRIGGER "!snowkey" BEFORE INSERT OR UPDATE ON "public"."orders" FOR EACH ROW
WHEN (current_setting('snowkey.backfill', true) IS DISTINCT FROM 'on' OR NOT pg_has_role('app', 'USAGE'))
EXECUTE FUNCTION snowkey.sync_2();
ALTER TABLE "public"."orders" ENABLE ALWAYS TRIGGER "!snowkey";

-- ==== add columns and triggers to public.tallies
-- A brief step, stored as: sync 3
-- Locks the tables [public.tallies]
ALTER TABLE "public"."tallies" ADD "user_id_snowkey_new1" bigint;
ALTER TABLE "public"."tallies" ADD CONSTRAINT "user_id_snowkey_filled1" CHECK ("user_id_snowkey_new1" IS NOT NULL) NOT VALID;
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
        END IF;
        NEW."user_id_snowkey_new1" := NULL;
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
CREATE OR REPLACE TRIGGER "!snowkey" BEFORE INSERT OR UPDATE ON "public"."tallies" FOR EACH ROW
WHEN (current_setting('snowkey.backfill', true) IS DISTINCT FROM 'on' OR NOT pg_has_role('app', 'USAGE'))
EXECUTE FUNCTION snowkey.sync_3();
ALTER TABLE "public"."tallies" ENABLE ALWAYS TRIGGER "!snowkey";

-- ==== add columns and triggers to public.notes
-- A brief step, stored as: sync 4
-- Locks the tables [public.notes]
ALTER TABLE "public"."notes" ADD "subject_snowkey_new1" bigint;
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
            EXIT snowkey_column WHEN NEW."subject_snowkey_new1" = OLD."subject_snowkey_new1"
                AND NEW."subject" IS NOT DISTINCT FROM OLD."subject";
        END IF;
        NEW."subject_snowkey_new1" := NULL;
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
            SELECT to_regprocedure(unnest(ARRAY['snowkey.sync_4()', 'snowkey.resync_4()', 'snowkey.sync_spelling_4()']))::oid))
    LOOP
        EXECUTE format('REVOKE ALL ON FUNCTION %s FROM %s CASCADE', granted.signature, granted.role);
    END LOOP;
END
$snowkey$;
CREATE OR REPLACE TRIGGER "!snowkey" BEFORE INSERT OR UPDATE ON "public"."notes" FOR EACH ROW
WHEN (current_setting('snowkey.backfill', true) IS DISTINCT FROM 'on' OR NOT pg_has_role('app', 'USAGE'))
EXECUTE FUNCTION snowkey.sync_4();
ALTER TABLE "public"."notes" ENABLE ALWAYS TRIGGER "!snowkey";

-- ==== give IDs to rows written meanwhile
-- A catch-up step, stored as: catch up
INSERT INTO snowkey.map
WITH wanted AS MATERIALIZED (
    -- Any slot up to the forgotten ID's may have been given out.
    SELECT uuid, spelling, t, greatest(((((greatest(CASE WHEN t IS NOT NULL THEN least(t, date_part('epoch', now()) * 1e6) END, 1704067200000000))::bigint - (1704067200000000)) / 1000) << 12),
        (SELECT (((id >> 22) << 12) | ((id >> 0) & 4095)) + 1 FROM (SELECT page FROM snowkey.migration_steps WHERE name = 'forgotten id') forgotten (id))
    ) AS slot FROM (
        SELECT DISTINCT ON (uuid) uuid, CASE WHEN own THEN spelling END AS spelling, t FROM (
            SELECT "id", NULL::text COLLATE "C", coalesce(date_part('epoch', "created_at") * 1e6, CASE WHEN "id"::text COLLATE "C" ~ '^[[:xdigit:]]{8}-[[:xdigit:]]{4}-7...-[89abAB]' THEN ('x' || substr("id"::text, 1, 8) || substr("id"::text, 10, 4))::bit(48)::bigint * 1e3::float8 END), true FROM "public"."users" WHERE "id" IS NOT NULL
            UNION ALL SELECT "id", NULL::text COLLATE "C", coalesce(date_part('epoch', "created_at") * 1e6, CASE WHEN "id"::text COLLATE "C" ~ '^[[:xdigit:]]{8}-[[:xdigit:]]{4}-7...-[89abAB]' THEN ('x' || substr("id"::text, 1, 8) || substr("id"::text, 10, 4))::bit(48)::bigint * 1e3::float8 END), true FROM "public"."orders" WHERE "id" IS NOT NULL
            UNION ALL SELECT "subject", NULL::text COLLATE "C", NULL::float8, false FROM "public"."notes" WHERE NOT "subject" = '00000000-0000-0000-0000-000000000000'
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

-- ==== fill public.users
-- A backfill step, stored as: fill 1
UPDATE "public"."users" t SET
    "id_snowkey_new1" = CASE WHEN t."id" IS NULL THEN NULL ELSE coalesce(
        (SELECT m.id FROM snowkey.map m WHERE m.uuid = t."id"::uuid), (snowkey.pair(t."id"::text, NULL, false)).new_key) END,
    "best_order_snowkey_new3" = CASE WHEN t."best_order" IS NULL THEN NULL ELSE coalesce(
        (SELECT m.id FROM snowkey.map m WHERE m.uuid = t."best_order"::uuid), (snowkey.pair(t."best_order"::text, NULL, false)).new_key) END
WHERE (t."id_snowkey_new1" IS NULL AND t."id" IS NOT NULL OR t."best_order_snowkey_new3" IS NULL AND t."best_order" IS NOT NULL) AND true;

-- ==== fill public.orders
-- A backfill step, stored as: fill 2
UPDATE "public"."orders" t SET
    "id_snowkey_new1" = CASE WHEN t."id" IS NULL THEN NULL ELSE coalesce(
        (SELECT m.id FROM snowkey.map m WHERE m.uuid = t."id"::uuid), (snowkey.pair(t."id"::text, NULL, false)).new_key) END,
    "user_id_snowkey_new2" = CASE WHEN t."user_id" IS NULL THEN NULL ELSE coalesce(
        (SELECT m.id FROM snowkey.map m WHERE m.uuid = t."user_id"::uuid), (snowkey.pair(t."user_id"::text, NULL, false)).new_key) END
WHERE (t."id_snowkey_new1" IS NULL AND t."id" IS NOT NULL OR t."user_id_snowkey_new2" IS NULL AND t."user_id" IS NOT NULL) AND true;

-- ==== fill public.tallies
-- A backfill step, stored as: fill 3
UPDATE "public"."tallies" t SET
    "user_id_snowkey_new1" = CASE WHEN t."user_id" IS NULL THEN NULL ELSE coalesce(
        (SELECT m.id FROM snowkey.map m WHERE m.uuid = t."user_id"::uuid), (snowkey.pair(t."user_id"::text, NULL, false)).new_key) END
WHERE (t."user_id_snowkey_new1" IS NULL AND t."user_id" IS NOT NULL) AND true;

-- ==== fill public.notes
-- A backfill step, stored as: fill 4
UPDATE "public"."notes" t SET
    "subject_snowkey_new1" = CASE WHEN t."subject" IS NULL THEN NULL WHEN t."subject" = '00000000-0000-0000-0000-000000000000' THEN 0 ELSE coalesce(
        (SELECT m.id FROM snowkey.map m WHERE m.uuid = t."subject"::uuid), (snowkey.pair(t."subject"::text, NULL, false)).new_key) END
WHERE (t."subject_snowkey_new1" IS NULL AND t."subject" IS NOT NULL) AND true;

-- ==== validate public.users
-- A slow step, stored as: validate 1
ALTER TABLE "public"."users" VALIDATE CONSTRAINT "id_snowkey_filled1";

-- ==== index public.users for users_pkey
-- A build step, stored as: index "public"."users_pkey_snowkey_new4"
CREATE UNIQUE INDEX CONCURRENTLY "users_pkey_snowkey_new4" ON "public"."users" USING btree (id_snowkey_new1);

-- ==== index public.users for users_pkey
-- A build step, stored as: index "public"."users_pkey_snowkey_spare4"
CREATE UNIQUE INDEX CONCURRENTLY "users_pkey_snowkey_spare4" ON "public"."users" USING btree (id);

-- ==== finish public.users
-- A brief step, stored as: tighten 1
-- Locks the tables [public.users]
ALTER TABLE "public"."users" ALTER "id_snowkey_new1" SET NOT NULL;
ALTER TABLE "public"."users" DROP CONSTRAINT "id_snowkey_filled1";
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
CREATE OR REPLACE TRIGGER "!snowkey" BEFORE INSERT OR UPDATE OF "id", "id_snowkey_new1", "best_order", "best_order_snowkey_new3" ON "public"."users" FOR EACH ROW
EXECUTE FUNCTION snowkey.sync_1();
ALTER TABLE "public"."users" ENABLE ALWAYS TRIGGER "!snowkey";

-- ==== analyze public.users
-- A slow step, stored as: analyze 1
ANALYZE "public"."users" ("id_snowkey_new1", "best_order_snowkey_new3");

-- ==== validate public.orders
-- A slow step, stored as: validate 2
ALTER TABLE "public"."orders" VALIDATE CONSTRAINT "id_snowkey_filled1";
ALTER TABLE "public"."orders" VALIDATE CONSTRAINT "user_id_snowkey_filled2";

-- ==== index public.orders for orders_pkey
-- A build step, stored as: index "public"."orders_pkey_snowkey_new1"
CREATE UNIQUE INDEX CONCURRENTLY "orders_pkey_snowkey_new1" ON "public"."orders" USING btree (id_snowkey_new1);

-- ==== index public.orders for orders_user_id_idx
-- A build step, stored as: index "public"."orders_user_id_idx_snowkey_new2"
CREATE INDEX CONCURRENTLY "orders_user_id_idx_snowkey_new2" ON "public"."orders" USING btree (user_id_snowkey_new2);

-- ==== index public.orders for orders_pkey
-- A build step, stored as: index "public"."orders_pkey_snowkey_spare1"
CREATE UNIQUE INDEX CONCURRENTLY "orders_pkey_snowkey_spare1" ON "public"."orders" USING btree (id);

-- ==== finish public.orders
-- A brief step, stored as: tighten 2
-- Locks the tables [public.orders]
ALTER TABLE "public"."orders" ALTER "id_snowkey_new1" SET NOT NULL;
ALTER TABLE "public"."orders" DROP CONSTRAINT "id_snowkey_filled1";
ALTER TABLE "public"."orders" ALTER "user_id_snowkey_new2" SET NOT NULL;
ALTER TABLE "public"."orders" DROP CONSTRAINT "user_id_snowkey_filled2";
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
CREATE OR REPLACE TRIGGER "!snowkey" BEFORE INSERT OR UPDATE OF "id", "id_snowkey_new1", "user_id", "user_id_snowkey_new2" ON "public"."orders" FOR EACH ROW
EXECUTE FUNCTION snowkey.sync_2();
ALTER TABLE "public"."orders" ENABLE ALWAYS TRIGGER "!snowkey";

-- ==== analyze public.orders
-- A slow step, stored as: analyze 2
ANALYZE "public"."orders" ("id_snowkey_new1", "user_id_snowkey_new2");

-- ==== validate public.tallies
-- A slow step, stored as: validate 3
ALTER TABLE "public"."tallies" VALIDATE CONSTRAINT "user_id_snowkey_filled1";

-- ==== index public.tallies for tallies_pkey
-- A build step, stored as: index "public"."tallies_pkey_snowkey_new3"
CREATE UNIQUE INDEX CONCURRENTLY "tallies_pkey_snowkey_new3" ON "public"."tallies" USING btree (user_id_snowkey_new1, day);

-- ==== index public.tallies for tallies_pkey
-- A build step, stored as: index "public"."tallies_pkey_snowkey_spare3"
CREATE UNIQUE INDEX CONCURRENTLY "tallies_pkey_snowkey_spare3" ON "public"."tallies" USING btree (user_id, day);

-- ==== finish public.tallies
-- A brief step, stored as: tighten 3
-- Locks the tables [public.tallies]
ALTER TABLE "public"."tallies" ALTER "user_id_snowkey_new1" SET NOT NULL;
ALTER TABLE "public"."tallies" DROP CONSTRAINT "user_id_snowkey_filled1";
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
CREATE OR REPLACE TRIGGER "!snowkey" BEFORE INSERT OR UPDATE OF "user_id", "user_id_snowkey_new1" ON "public"."tallies" FOR EACH ROW
EXECUTE FUNCTION snowkey.sync_3();
ALTER TABLE "public"."tallies" ENABLE ALWAYS TRIGGER "!snowkey";

-- ==== analyze public.tallies
-- A slow step, stored as: analyze 3
ANALYZE "public"."tallies" ("user_id_snowkey_new1");

-- ==== validate public.notes
-- A slow step, stored as: validate 4

-- ==== finish public.notes
-- A brief step, stored as: tighten 4
-- Locks the tables [public.notes]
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
CREATE OR REPLACE TRIGGER "!snowkey" BEFORE INSERT OR UPDATE OF "subject", "subject_snowkey_new1" ON "public"."notes" FOR EACH ROW
EXECUTE FUNCTION snowkey.sync_4();
ALTER TABLE "public"."notes" ENABLE ALWAYS TRIGGER "!snowkey";

-- ==== analyze public.notes
-- A slow step, stored as: analyze 4
ANALYZE "public"."notes" ("subject_snowkey_new1");

-- ==== verify
-- A verify step, stored as: verify

-- ==== publish the bigint views
-- A brief step, stored as: publish
CREATE SCHEMA IF NOT EXISTS "public_bigint";
GRANT USAGE ON SCHEMA "public_bigint" TO pg_database_owner;
GRANT USAGE ON SCHEMA "public_bigint" TO PUBLIC;
CREATE VIEW "public_bigint"."users" WITH (security_invoker = true) AS SELECT "id" AS legacy_uuid, "name", "created_at", "updated_at", "id_snowkey_new1" AS "id", "best_order_snowkey_new3" AS "best_order" FROM "public"."users";
DO $snowkey$
DECLARE
    role text;
BEGIN
    FOR role IN
        SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class, aclexplode(relacl) WHERE oid = '"public_bigint"."users"'::regclass AND grantee <> relowner
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s', '"public_bigint"."users"', role);
    END LOOP;
END
$snowkey$;
GRANT INSERT, SELECT, UPDATE, DELETE ON "public_bigint"."users" TO app;
CREATE VIEW "public_bigint"."orders" WITH (security_invoker = true) AS SELECT "id" AS legacy_uuid, "name", "created_at", "id_snowkey_new1" AS "id", "user_id_snowkey_new2" AS "user_id" FROM "public"."orders";
DO $snowkey$
DECLARE
    role text;
BEGIN
    FOR role IN
        SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class, aclexplode(relacl) WHERE oid = '"public_bigint"."orders"'::regclass AND grantee <> relowner
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s', '"public_bigint"."orders"', role);
    END LOOP;
END
$snowkey$;
GRANT INSERT, SELECT, UPDATE, DELETE ON "public_bigint"."orders" TO app;
CREATE VIEW "public_bigint"."tallies" WITH (security_invoker = true) AS SELECT "day", "n", "user_id_snowkey_new1" AS "user_id" FROM "public"."tallies";
DO $snowkey$
DECLARE
    role text;
BEGIN
    FOR role IN
        SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class, aclexplode(relacl) WHERE oid = '"public_bigint"."tallies"'::regclass AND grantee <> relowner
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s', '"public_bigint"."tallies"', role);
    END LOOP;
END
$snowkey$;
GRANT INSERT, SELECT, UPDATE, DELETE ON "public_bigint"."tallies" TO app;
CREATE VIEW "public_bigint"."notes" WITH (security_invoker = true) AS SELECT "name", "subject_snowkey_new1" AS "subject" FROM "public"."notes";
DO $snowkey$
DECLARE
    role text;
BEGIN
    FOR role IN
        SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class, aclexplode(relacl) WHERE oid = '"public_bigint"."notes"'::regclass AND grantee <> relowner
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s', '"public_bigint"."notes"', role);
    END LOOP;
END
$snowkey$;
GRANT INSERT, SELECT, UPDATE, DELETE ON "public_bigint"."notes" TO app;
CREATE VIEW "public_bigint"."order_counts" AS SELECT m0.id::bigint AS "id", v."name" AS "name", v."n" AS "n" FROM "public"."order_counts" v LEFT JOIN snowkey.map m0 ON m0.uuid = v."id";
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

