-- ==== give the old rows IDs
-- A seed step, stored as: seed
SET LOCAL enable_nestloop = off;
CREATE TABLE snowkey.map AS
WITH wanted AS (
    SELECT uuid, spelling, t, ((((greatest(CASE WHEN t IS NOT NULL THEN least(t, date_part('epoch', now()) * 1e6) END, 1704067200000000))::bigint - (1704067200000000)) / 1000) << 12) AS slot FROM (
        SELECT uuid, spelling, t FROM (
            SELECT "id", NULL::text COLLATE "C", coalesce(NULL::float8, CASE WHEN "id"::text COLLATE "C" ~ '^[[:xdigit:]]{8}-[[:xdigit:]]{4}-7...-[89abAB]' THEN ('x' || substr("id"::text, 1, 8) || substr("id"::text, 10, 4))::bit(48)::bigint * 1e3::float8 END), true FROM "public"."teams" WHERE "id" IS NOT NULL
            UNION ALL SELECT "id", NULL::text COLLATE "C", coalesce(NULL::float8, CASE WHEN "id"::text COLLATE "C" ~ '^[[:xdigit:]]{8}-[[:xdigit:]]{4}-7...-[89abAB]' THEN ('x' || substr("id"::text, 1, 8) || substr("id"::text, 10, 4))::bit(48)::bigint * 1e3::float8 END), true FROM "public"."members" WHERE "id" IS NOT NULL
            UNION ALL SELECT "id", NULL::text COLLATE "C", coalesce(NULL::float8, CASE WHEN "id"::text COLLATE "C" ~ '^[[:xdigit:]]{8}-[[:xdigit:]]{4}-7...-[89abAB]' THEN ('x' || substr("id"::text, 1, 8) || substr("id"::text, 10, 4))::bit(48)::bigint * 1e3::float8 END), true FROM "public"."docs" WHERE "id" IS NOT NULL
            UNION ALL SELECT nullif("id", '')::uuid, nullif("id"::text COLLATE "C", "id"::uuid::text), coalesce(NULL::float8, CASE WHEN "id"::text COLLATE "C" ~ '^[[:xdigit:]]{8}-[[:xdigit:]]{4}-7...-[89abAB]' THEN ('x' || substr("id"::text, 1, 8) || substr("id"::text, 10, 4))::bit(48)::bigint * 1e3::float8 END), true FROM "public"."tags" WHERE "id" IS NOT NULL
        ) keys (uuid, spelling, t)
        UNION ALL SELECT uuid, NULL, min(t) FROM (
            SELECT nullif("parent", '')::uuid, nullif("parent"::text COLLATE "C", "parent"::uuid::text), NULL::float8, false FROM "public"."tags" WHERE NOT "parent" IN ('', '00000000-0000-0000-0000-000000000000')
            UNION ALL SELECT "team", NULL::text COLLATE "C", NULL::float8, false FROM "public"."tags" WHERE NOT "team" = '00000000-0000-0000-0000-000000000000'
        ) loose (uuid, spelling, t) WHERE NOT EXISTS (SELECT FROM (
            SELECT "id", NULL::text COLLATE "C", coalesce(NULL::float8, CASE WHEN "id"::text COLLATE "C" ~ '^[[:xdigit:]]{8}-[[:xdigit:]]{4}-7...-[89abAB]' THEN ('x' || substr("id"::text, 1, 8) || substr("id"::text, 10, 4))::bit(48)::bigint * 1e3::float8 END), true FROM "public"."teams" WHERE "id" IS NOT NULL
            UNION ALL SELECT "id", NULL::text COLLATE "C", coalesce(NULL::float8, CASE WHEN "id"::text COLLATE "C" ~ '^[[:xdigit:]]{8}-[[:xdigit:]]{4}-7...-[89abAB]' THEN ('x' || substr("id"::text, 1, 8) || substr("id"::text, 10, 4))::bit(48)::bigint * 1e3::float8 END), true FROM "public"."members" WHERE "id" IS NOT NULL
            UNION ALL SELECT "id", NULL::text COLLATE "C", coalesce(NULL::float8, CASE WHEN "id"::text COLLATE "C" ~ '^[[:xdigit:]]{8}-[[:xdigit:]]{4}-7...-[89abAB]' THEN ('x' || substr("id"::text, 1, 8) || substr("id"::text, 10, 4))::bit(48)::bigint * 1e3::float8 END), true FROM "public"."docs" WHERE "id" IS NOT NULL
            UNION ALL SELECT nullif("id", '')::uuid, nullif("id"::text COLLATE "C", "id"::uuid::text), coalesce(NULL::float8, CASE WHEN "id"::text COLLATE "C" ~ '^[[:xdigit:]]{8}-[[:xdigit:]]{4}-7...-[89abAB]' THEN ('x' || substr("id"::text, 1, 8) || substr("id"::text, 10, 4))::bit(48)::bigint * 1e3::float8 END), true FROM "public"."tags" WHERE "id" IS NOT NULL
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
WHERE n % 1 > 0 OR pg_try_advisory_xact_lock_shared(1936617335, 100 + least(n / 1, 32)::int) IS NOT NULL;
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

-- ==== add columns and triggers to public.teams
-- A brief step, stored as: sync 1
-- Locks the tables [public.teams]
ALTER TABLE "public"."teams" ADD "id_snowkey_new1" bigint;
ALTER TABLE "public"."teams" ADD CONSTRAINT "teams_id_not_null_snowkey_new1" NOT NULL "id_snowkey_new1" NOT VALID;
GRANT SELECT ("id_snowkey_new1"), UPDATE ("id_snowkey_new1") ON "public"."teams" TO narrow;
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
CREATE OR REPLACE TRIGGER "!snowkey" BEFORE INSERT OR UPDATE ON "public"."teams" FOR EACH ROW
WHEN (current_setting('snowkey.backfill', true) IS DISTINCT FROM 'on' OR NOT pg_has_role('app', 'USAGE'))
EXECUTE FUNCTION snowkey.sync_1();
ALTER TABLE "public"."teams" ENABLE ALWAYS TRIGGER "!snowkey";
DROP TRIGGER "late" ON "public"."teams";
CREATE CONSTRAINT TRIGGER late AFTER UPDATE ON public.teams DEFERRABLE INITIALLY DEFERRED FOR EACH ROW WHEN ((current_setting('snowkey.backfill', true) IS DISTINCT FROM 'on' OR NOT pg_has_role('app', 'USAGE'))) EXECUTE FUNCTION public.note();
ALTER TABLE "public"."teams" ENABLE ALWAYS TRIGGER "late";
DROP TRIGGER "off" ON "public"."teams";
CREATE TRIGGER off AFTER UPDATE ON public.teams FOR EACH ROW WHEN ((current_setting('snowkey.backfill', true) IS DISTINCT FROM 'on' OR NOT pg_has_role('app', 'USAGE'))) EXECUTE FUNCTION public.note();
ALTER TABLE "public"."teams" DISABLE TRIGGER "off";

-- ==== add columns and triggers to public.members
-- A brief step, stored as: sync 2
-- Locks the tables [public.members]
ALTER TABLE "public"."members" ADD "id_snowkey_new1" bigint;
ALTER TABLE "public"."members" ADD CONSTRAINT "members_id_not_null_snowkey_new1" NOT NULL "id_snowkey_new1" NOT VALID;
ALTER TABLE "public"."members" ADD "team_id_snowkey_new2" bigint;
ALTER TABLE "public"."members" ADD CONSTRAINT "members_team_id_not_null_snowkey_new2" NOT NULL "team_id_snowkey_new2" NOT VALID;
ALTER TABLE "public"."members" ALTER "team_id_snowkey_new2" SET STATISTICS 200;
ALTER TABLE "public"."members" ALTER "team_id_snowkey_new2" SET (n_distinct=5);
COMMENT ON COLUMN "public"."members"."team_id_snowkey_new2" IS E'it''s \\ a column';
ALTER TABLE "public"."members" ADD "boss_id_snowkey_new3" bigint;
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
            FROM snowkey.pair(NEW."id"::text, NEW."id_snowkey_new1", false);
        END IF;
    END;

    <<snowkey_column>>
    BEGIN
        IF snowkey_updating THEN
            EXIT snowkey_column WHEN NEW."team_id_snowkey_new2" = OLD."team_id_snowkey_new2"
                AND NEW."team_id" IS NOT DISTINCT FROM OLD."team_id";
        END IF;
        NEW."team_id_snowkey_new2" := NULL;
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
        END IF;
        NEW."boss_id_snowkey_new3" := NULL;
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
CREATE OR REPLACE TRIGGER "!snowkey" BEFORE INSERT OR UPDATE ON "public"."members" FOR EACH ROW
WHEN (current_setting('snowkey.backfill', true) IS DISTINCT FROM 'on' OR NOT pg_has_role('app', 'USAGE'))
EXECUTE FUNCTION snowkey.sync_2();
ALTER TABLE "public"."members" ENABLE ALWAYS TRIGGER "!snowkey";
DROP TRIGGER "each_row" ON "public"."members";
CREATE TRIGGER each_row AFTER INSERT OR UPDATE ON public.members FOR EACH ROW WHEN ((current_setting('snowkey.backfill', true) IS DISTINCT FROM 'on' OR NOT pg_has_role('app', 'USAGE'))) EXECUTE FUNCTION public.note('WHEN', 'EXECUTE');
DROP TRIGGER "each_statement" ON "public"."members";
CREATE TRIGGER each_statement AFTER UPDATE ON public.members REFERENCING NEW TABLE AS changed FOR EACH STATEMENT WHEN ((current_setting('snowkey.backfill', true) IS DISTINCT FROM 'on' OR NOT pg_has_role('app', 'USAGE'))) EXECUTE FUNCTION public.note();
DROP TRIGGER "moved" ON "public"."members";
CREATE TRIGGER moved AFTER UPDATE OF "team_id_snowkey_new2", name, team_id ON public.members FOR EACH ROW WHEN ((current_setting('snowkey.backfill', true) IS DISTINCT FROM 'on' OR NOT pg_has_role('app', 'USAGE')) AND ((old.team_id <> new.team_id)) ) EXECUTE FUNCTION public.note();
COMMENT ON TRIGGER "moved" ON "public"."members" IS 'trigger';

-- ==== add columns and triggers to public.profiles
-- A brief step, stored as: sync 3
-- Locks the tables [public.profiles]
ALTER TABLE "public"."profiles" ADD "member_id_snowkey_new1" bigint;
ALTER TABLE "public"."profiles" ADD CONSTRAINT "profiles_member_id_not_null_snowkey_new1" NOT NULL "member_id_snowkey_new1" NOT VALID;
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
        END IF;
        NEW."member_id_snowkey_new1" := NULL;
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
CREATE OR REPLACE TRIGGER "!snowkey" BEFORE INSERT OR UPDATE ON "public"."profiles" FOR EACH ROW
WHEN (current_setting('snowkey.backfill', true) IS DISTINCT FROM 'on' OR NOT pg_has_role('app', 'USAGE'))
EXECUTE FUNCTION snowkey.sync_3();
ALTER TABLE "public"."profiles" ENABLE ALWAYS TRIGGER "!snowkey";

-- ==== add columns and triggers to public.docs
-- A brief step, stored as: sync 4
-- Locks the tables [public.docs]
ALTER TABLE "public"."docs" ADD "team_id_snowkey_new1" bigint;
ALTER TABLE "public"."docs" ADD CONSTRAINT "docs_team_id_not_null_snowkey_new1" NOT NULL "team_id_snowkey_new1" NOT VALID;
ALTER TABLE "public"."docs" ADD "id_snowkey_new2" bigint;
ALTER TABLE "public"."docs" ADD CONSTRAINT "docs_id_not_null_snowkey_new2" NOT NULL "id_snowkey_new2" NOT VALID;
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
            EXIT snowkey_column WHEN NEW."team_id_snowkey_new1" = OLD."team_id_snowkey_new1"
                AND NEW."team_id" IS NOT DISTINCT FROM OLD."team_id";
        END IF;
        NEW."team_id_snowkey_new1" := NULL;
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
        END IF;
        NEW."id_snowkey_new2" := NULL;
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
CREATE OR REPLACE TRIGGER "!snowkey" BEFORE INSERT OR UPDATE ON "public"."docs" FOR EACH ROW
WHEN (current_setting('snowkey.backfill', true) IS DISTINCT FROM 'on' OR NOT pg_has_role('app', 'USAGE'))
EXECUTE FUNCTION snowkey.sync_4();
ALTER TABLE "public"."docs" ENABLE ALWAYS TRIGGER "!snowkey";

-- ==== add columns and triggers to public.tags
-- A brief step, stored as: sync 5
-- Locks the tables [public.tags]
ALTER TABLE "public"."tags" ADD "id_snowkey_new1" bigint;
ALTER TABLE "public"."tags" ADD CONSTRAINT "tags_id_not_null_snowkey_new1" NOT NULL "id_snowkey_new1" NOT VALID;
ALTER TABLE "public"."tags" ADD "parent_snowkey_new2" bigint;
ALTER TABLE "public"."tags" ADD "team_snowkey_new3" bigint;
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

    <<snowkey_column>>
    BEGIN
        IF snowkey_updating THEN
            EXIT snowkey_column WHEN NEW."team_snowkey_new3" = OLD."team_snowkey_new3"
                AND NEW."team" IS NOT DISTINCT FROM OLD."team";
        END IF;
        NEW."team_snowkey_new3" := NULL;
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

    RETURN NEW;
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
CREATE OR REPLACE TRIGGER "!snowkey" BEFORE INSERT OR UPDATE ON "public"."tags" FOR EACH ROW
WHEN (current_setting('snowkey.backfill', true) IS DISTINCT FROM 'on' OR NOT pg_has_role('app', 'USAGE'))
EXECUTE FUNCTION snowkey.sync_5();
ALTER TABLE "public"."tags" ENABLE ALWAYS TRIGGER "!snowkey";

-- ==== give IDs to rows written meanwhile
-- A catch-up step, stored as: catch up
UPDATE snowkey.map SET spelling = stale.spelling FROM (
    SELECT m.id, nullif(stored."id"::text COLLATE "C", stored."id"::uuid::text)
    FROM "public"."tags" stored JOIN snowkey.map m ON m.uuid = nullif(stored."id", '')::uuid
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
            SELECT "id", NULL::text COLLATE "C", coalesce(NULL::float8, CASE WHEN "id"::text COLLATE "C" ~ '^[[:xdigit:]]{8}-[[:xdigit:]]{4}-7...-[89abAB]' THEN ('x' || substr("id"::text, 1, 8) || substr("id"::text, 10, 4))::bit(48)::bigint * 1e3::float8 END), true FROM "public"."teams" WHERE "id" IS NOT NULL
            UNION ALL SELECT "id", NULL::text COLLATE "C", coalesce(NULL::float8, CASE WHEN "id"::text COLLATE "C" ~ '^[[:xdigit:]]{8}-[[:xdigit:]]{4}-7...-[89abAB]' THEN ('x' || substr("id"::text, 1, 8) || substr("id"::text, 10, 4))::bit(48)::bigint * 1e3::float8 END), true FROM "public"."members" WHERE "id" IS NOT NULL
            UNION ALL SELECT "id", NULL::text COLLATE "C", coalesce(NULL::float8, CASE WHEN "id"::text COLLATE "C" ~ '^[[:xdigit:]]{8}-[[:xdigit:]]{4}-7...-[89abAB]' THEN ('x' || substr("id"::text, 1, 8) || substr("id"::text, 10, 4))::bit(48)::bigint * 1e3::float8 END), true FROM "public"."docs" WHERE "id" IS NOT NULL
            UNION ALL SELECT nullif("id", '')::uuid, nullif("id"::text COLLATE "C", "id"::uuid::text), coalesce(NULL::float8, CASE WHEN "id"::text COLLATE "C" ~ '^[[:xdigit:]]{8}-[[:xdigit:]]{4}-7...-[89abAB]' THEN ('x' || substr("id"::text, 1, 8) || substr("id"::text, 10, 4))::bit(48)::bigint * 1e3::float8 END), true FROM "public"."tags" WHERE "id" IS NOT NULL
            UNION ALL SELECT nullif("parent", '')::uuid, nullif("parent"::text COLLATE "C", "parent"::uuid::text), NULL::float8, false FROM "public"."tags" WHERE NOT "parent" IN ('', '00000000-0000-0000-0000-000000000000')
            UNION ALL SELECT "team", NULL::text COLLATE "C", NULL::float8, false FROM "public"."tags" WHERE NOT "team" = '00000000-0000-0000-0000-000000000000'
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

-- ==== fill public.teams
-- A backfill step, stored as: fill 1
UPDATE "public"."teams" t SET
    "id_snowkey_new1" = CASE WHEN t."id" IS NULL THEN NULL ELSE coalesce(
        (SELECT m.id FROM snowkey.map m WHERE m.uuid = t."id"::uuid), (snowkey.pair(t."id"::text, NULL, false)).new_key) END
WHERE (t."id_snowkey_new1" IS NULL AND t."id" IS NOT NULL) AND true;

-- ==== fill public.members
-- A backfill step, stored as: fill 2
UPDATE "public"."members" t SET
    "id_snowkey_new1" = CASE WHEN t."id" IS NULL THEN NULL ELSE coalesce(
        (SELECT m.id FROM snowkey.map m WHERE m.uuid = t."id"::uuid), (snowkey.pair(t."id"::text, NULL, false)).new_key) END,
    "team_id_snowkey_new2" = CASE WHEN t."team_id" IS NULL THEN NULL ELSE coalesce(
        (SELECT m.id FROM snowkey.map m WHERE m.uuid = t."team_id"::uuid), (snowkey.pair(t."team_id"::text, NULL, false)).new_key) END,
    "boss_id_snowkey_new3" = CASE WHEN t."boss_id" IS NULL THEN NULL ELSE coalesce(
        (SELECT m.id FROM snowkey.map m WHERE m.uuid = t."boss_id"::uuid), (snowkey.pair(t."boss_id"::text, NULL, false)).new_key) END
WHERE (t."id_snowkey_new1" IS NULL AND t."id" IS NOT NULL OR t."team_id_snowkey_new2" IS NULL AND t."team_id" IS NOT NULL OR t."boss_id_snowkey_new3" IS NULL AND t."boss_id" IS NOT NULL) AND true;

-- ==== fill public.profiles
-- A backfill step, stored as: fill 3
UPDATE "public"."profiles" t SET
    "member_id_snowkey_new1" = CASE WHEN t."member_id" IS NULL THEN NULL ELSE coalesce(
        (SELECT m.id FROM snowkey.map m WHERE m.uuid = t."member_id"::uuid), (snowkey.pair(t."member_id"::text, NULL, false)).new_key) END
WHERE (t."member_id_snowkey_new1" IS NULL AND t."member_id" IS NOT NULL) AND true;

-- ==== fill public.docs
-- A backfill step, stored as: fill 4
UPDATE "public"."docs" t SET
    "team_id_snowkey_new1" = CASE WHEN t."team_id" IS NULL THEN NULL ELSE coalesce(
        (SELECT m.id FROM snowkey.map m WHERE m.uuid = t."team_id"::uuid), (snowkey.pair(t."team_id"::text, NULL, false)).new_key) END,
    "id_snowkey_new2" = CASE WHEN t."id" IS NULL THEN NULL ELSE coalesce(
        (SELECT m.id FROM snowkey.map m WHERE m.uuid = t."id"::uuid), (snowkey.pair(t."id"::text, NULL, false)).new_key) END
WHERE (t."team_id_snowkey_new1" IS NULL AND t."team_id" IS NOT NULL OR t."id_snowkey_new2" IS NULL AND t."id" IS NOT NULL) AND true;

-- ==== fill public.tags
-- A backfill step, stored as: fill 5
UPDATE "public"."tags" t SET
    "id_snowkey_new1" = CASE WHEN t."id" IS NULL THEN NULL ELSE coalesce(
        (SELECT m.id FROM snowkey.map m WHERE m.uuid = t."id"::uuid), (snowkey.pair(t."id"::text, NULL, false)).new_key) END,
    "parent_snowkey_new2" = CASE WHEN t."parent" IS NULL THEN NULL WHEN t."parent" IN ('', '00000000-0000-0000-0000-000000000000') THEN 0 ELSE coalesce(
        (SELECT m.id FROM snowkey.map m WHERE m.uuid = t."parent"::uuid), (snowkey.pair(t."parent"::text, NULL, false)).new_key) END,
    "team_snowkey_new3" = CASE WHEN t."team" IS NULL THEN NULL WHEN t."team" = '00000000-0000-0000-0000-000000000000' THEN 0 ELSE coalesce(
        (SELECT m.id FROM snowkey.map m WHERE m.uuid = t."team"::uuid), (snowkey.pair(t."team"::text, NULL, false)).new_key) END
WHERE (t."id_snowkey_new1" IS NULL AND t."id" IS NOT NULL OR t."parent_snowkey_new2" IS NULL AND t."parent" IS NOT NULL OR t."team_snowkey_new3" IS NULL AND t."team" IS NOT NULL) AND true;

-- ==== validate public.teams
-- A slow step, stored as: validate 1
ALTER TABLE "public"."teams" VALIDATE CONSTRAINT "teams_id_not_null_snowkey_new1";

-- ==== index public.teams for teams_pkey
-- A build step, stored as: index "public"."teams_pkey_snowkey_new11"
CREATE UNIQUE INDEX CONCURRENTLY "teams_pkey_snowkey_new11" ON "public"."teams" USING btree (id_snowkey_new1);

-- ==== index public.teams for teams_pkey
-- A build step, stored as: index "public"."teams_pkey_snowkey_spare11"
CREATE UNIQUE INDEX CONCURRENTLY "teams_pkey_snowkey_spare11" ON "public"."teams" USING btree (id);

-- ==== finish public.teams
-- A brief step, stored as: tighten 1
-- Locks the tables [public.teams]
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
CREATE OR REPLACE TRIGGER "!snowkey" BEFORE INSERT OR UPDATE OF "id", "id_snowkey_new1" ON "public"."teams" FOR EACH ROW
EXECUTE FUNCTION snowkey.sync_1();
ALTER TABLE "public"."teams" ENABLE ALWAYS TRIGGER "!snowkey";

-- ==== analyze public.teams
-- A slow step, stored as: analyze 1
ANALYZE "public"."teams" ("id_snowkey_new1");

-- ==== validate public.members
-- A slow step, stored as: validate 2
ALTER TABLE "public"."members" VALIDATE CONSTRAINT "members_id_not_null_snowkey_new1";
ALTER TABLE "public"."members" VALIDATE CONSTRAINT "members_team_id_not_null_snowkey_new2";

-- ==== index public.members for either
-- A build step, stored as: index "public"."either_snowkey_new2"
CREATE INDEX CONCURRENTLY "either_snowkey_new2" ON "public"."members" USING btree (COALESCE(boss_id_snowkey_new3, id_snowkey_new1));

-- ==== index public.members for hashed
-- A build step, stored as: index "public"."hashed_snowkey_new3"
CREATE INDEX CONCURRENTLY "hashed_snowkey_new3" ON "public"."members" USING hash (team_id_snowkey_new2);

-- ==== index public.members for "member's key"
-- A build step, stored as: index "public"."member's key_snowkey_new4"
CREATE UNIQUE INDEX CONCURRENTLY "member's key_snowkey_new4" ON "public"."members" USING btree (id_snowkey_new1) WITH (fillfactor='80');

-- ==== index public.members for members_team_id_id_key
-- A build step, stored as: index "public"."members_team_id_id_key_snowkey_new5"
CREATE UNIQUE INDEX CONCURRENTLY "members_team_id_id_key_snowkey_new5" ON "public"."members" USING btree (team_id_snowkey_new2, id_snowkey_new1);

-- ==== index public.members for names
-- A build step, stored as: index "public"."names_snowkey_new6"
CREATE UNIQUE INDEX CONCURRENTLY "names_snowkey_new6" ON "public"."members" USING btree (team_id_snowkey_new2, lower(name)) WHERE (boss_id_snowkey_new3 IS NOT NULL);

-- ==== index public.members for one_each
-- A build step, stored as: index "public"."one_each_snowkey_new7"
CREATE UNIQUE INDEX CONCURRENTLY "one_each_snowkey_new7" ON "public"."members" USING btree (boss_id_snowkey_new3, name) NULLS NOT DISTINCT;

-- ==== index public.members for "member's key"
-- A build step, stored as: index "public"."member's key_snowkey_spare4"
CREATE UNIQUE INDEX CONCURRENTLY "member's key_snowkey_spare4" ON "public"."members" USING btree (id) WITH (fillfactor='80');

-- ==== index public.members for places
-- A build step, stored as: index "public"."places_snowkey_new8"
CREATE UNIQUE INDEX CONCURRENTLY "places_snowkey_new8" ON "public"."members" USING btree (team_id_snowkey_new2, place);

-- ==== finish public.members
-- A brief step, stored as: tighten 2
-- Locks the tables [public.members]
COMMENT ON INDEX "public"."either_snowkey_new2" IS 'index';
COMMENT ON INDEX "public"."member's key_snowkey_new4" IS 'its index';
ALTER TABLE "public"."members" ADD CONSTRAINT "members_team_id_id_key_snowkey_new5" UNIQUE USING INDEX "members_team_id_id_key_snowkey_new5";
ALTER TABLE "public"."members" ADD CONSTRAINT "one_each_snowkey_new7" UNIQUE USING INDEX "one_each_snowkey_new7";
ALTER TABLE "public"."members" ADD CONSTRAINT "places_snowkey_new8" UNIQUE USING INDEX "places_snowkey_new8" DEFERRABLE INITIALLY DEFERRED;
COMMENT ON CONSTRAINT "places_snowkey_new8" ON "public"."members" IS 'unique';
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
CREATE OR REPLACE TRIGGER "!snowkey" BEFORE INSERT OR UPDATE OF "id", "id_snowkey_new1", "team_id", "team_id_snowkey_new2", "boss_id", "boss_id_snowkey_new3" ON "public"."members" FOR EACH ROW
EXECUTE FUNCTION snowkey.sync_2();
ALTER TABLE "public"."members" ENABLE ALWAYS TRIGGER "!snowkey";

-- ==== try the checks of public.members
-- A slow step, stored as: try checks 2
DO $snowkey$
#variable_conflict use_column
BEGIN
    IF EXISTS (SELECT FROM "public"."members" WHERE ((boss_id <> id)) IS NOT FALSE AND ((boss_id_snowkey_new3 <> id_snowkey_new1)) IS FALSE) THEN
        RAISE check_violation USING MESSAGE = 'check not_own_boss on public.members' || ' would refuse rows once their keys are bigints';
    END IF;
END
$snowkey$;

-- ==== add the checks of public.members
-- A brief step, stored as: add checks 2
-- Locks the tables [public.members]
ALTER TABLE "public"."members" DROP CONSTRAINT IF EXISTS "not_own_boss_snowkey_new1";
ALTER TABLE "public"."members" ADD CONSTRAINT "not_own_boss_snowkey_new1" CHECK ((boss_id_snowkey_new3 <> id_snowkey_new1)) NOT VALID;
COMMENT ON CONSTRAINT "not_own_boss_snowkey_new1" ON "public"."members" IS 'check';

-- ==== validate the checks of public.members
-- A slow step, stored as: validate checks 2

-- ==== analyze public.members
-- A slow step, stored as: analyze 2
ANALYZE "public"."members";

-- ==== validate public.profiles
-- A slow step, stored as: validate 3
ALTER TABLE "public"."profiles" VALIDATE CONSTRAINT "profiles_member_id_not_null_snowkey_new1";

-- ==== index public.profiles for profiles_pkey
-- A build step, stored as: index "public"."profiles_pkey_snowkey_new9"
CREATE UNIQUE INDEX CONCURRENTLY "profiles_pkey_snowkey_new9" ON "public"."profiles" USING btree (member_id_snowkey_new1);

-- ==== index public.profiles for profiles_pkey
-- A build step, stored as: index "public"."profiles_pkey_snowkey_spare9"
CREATE UNIQUE INDEX CONCURRENTLY "profiles_pkey_snowkey_spare9" ON "public"."profiles" USING btree (member_id);

-- ==== finish public.profiles
-- A brief step, stored as: tighten 3
-- Locks the tables [public.profiles]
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
CREATE OR REPLACE TRIGGER "!snowkey" BEFORE INSERT OR UPDATE OF "member_id", "member_id_snowkey_new1" ON "public"."profiles" FOR EACH ROW
EXECUTE FUNCTION snowkey.sync_3();
ALTER TABLE "public"."profiles" ENABLE ALWAYS TRIGGER "!snowkey";

-- ==== analyze public.profiles
-- A slow step, stored as: analyze 3
ANALYZE "public"."profiles" ("member_id_snowkey_new1");

-- ==== validate public.docs
-- A slow step, stored as: validate 4
ALTER TABLE "public"."docs" VALIDATE CONSTRAINT "docs_team_id_not_null_snowkey_new1";
ALTER TABLE "public"."docs" VALIDATE CONSTRAINT "docs_id_not_null_snowkey_new2";

-- ==== index public.docs for docs_pkey
-- A build step, stored as: index "public"."docs_pkey_snowkey_new1"
CREATE UNIQUE INDEX CONCURRENTLY "docs_pkey_snowkey_new1" ON "public"."docs" USING btree (team_id_snowkey_new1, id_snowkey_new2);

-- ==== index public.docs for docs_pkey
-- A build step, stored as: index "public"."docs_pkey_snowkey_spare1"
CREATE UNIQUE INDEX CONCURRENTLY "docs_pkey_snowkey_spare1" ON "public"."docs" USING btree (team_id, id);

-- ==== index public.docs for docs_pkey
-- A build step, stored as: index "public"."docs_snowkey_legacy4"
CREATE UNIQUE INDEX CONCURRENTLY "docs_snowkey_legacy4" ON "public"."docs" USING btree ("id", "team_id_snowkey_new1");

-- ==== finish public.docs
-- A brief step, stored as: tighten 4
-- Locks the tables [public.docs]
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
CREATE OR REPLACE TRIGGER "!snowkey" BEFORE INSERT OR UPDATE OF "team_id", "team_id_snowkey_new1", "id", "id_snowkey_new2" ON "public"."docs" FOR EACH ROW
EXECUTE FUNCTION snowkey.sync_4();
ALTER TABLE "public"."docs" ENABLE ALWAYS TRIGGER "!snowkey";

-- ==== analyze public.docs
-- A slow step, stored as: analyze 4
ANALYZE "public"."docs" ("team_id_snowkey_new1", "id_snowkey_new2");

-- ==== validate public.tags
-- A slow step, stored as: validate 5
ALTER TABLE "public"."tags" VALIDATE CONSTRAINT "tags_id_not_null_snowkey_new1";

-- ==== index public.tags for tags_pkey
-- A build step, stored as: index "public"."tags_pkey_snowkey_new10"
CREATE UNIQUE INDEX CONCURRENTLY "tags_pkey_snowkey_new10" ON "public"."tags" USING btree (id_snowkey_new1);

-- ==== index public.tags for tags_pkey
-- A build step, stored as: index "public"."tags_pkey_snowkey_spare10"
CREATE UNIQUE INDEX CONCURRENTLY "tags_pkey_snowkey_spare10" ON "public"."tags" USING btree (id);

-- ==== finish public.tags
-- A brief step, stored as: tighten 5
-- Locks the tables [public.tags]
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
CREATE OR REPLACE TRIGGER "!snowkey" BEFORE INSERT OR UPDATE OF "id", "id_snowkey_new1", "parent", "parent_snowkey_new2", "team", "team_snowkey_new3" ON "public"."tags" FOR EACH ROW
EXECUTE FUNCTION snowkey.sync_5();
ALTER TABLE "public"."tags" ENABLE ALWAYS TRIGGER "!snowkey";

-- ==== analyze public.tags
-- A slow step, stored as: analyze 5
ANALYZE "public"."tags" ("id_snowkey_new1", "parent_snowkey_new2", "team_snowkey_new3");

-- ==== verify
-- A verify step, stored as: verify

-- ==== publish the bigint views
-- A brief step, stored as: publish
CREATE SCHEMA IF NOT EXISTS "public_bigint";
GRANT USAGE ON SCHEMA "public_bigint" TO pg_database_owner;
GRANT USAGE ON SCHEMA "public_bigint" TO PUBLIC;
CREATE VIEW "public_bigint"."teams" WITH (security_invoker = false) AS SELECT "id" AS legacy_uuid, "name", "id_snowkey_new1" AS "id" FROM "public"."teams";
DO $snowkey$
DECLARE
    role text;
BEGIN
    FOR role IN
        SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class, aclexplode(relacl) WHERE oid = '"public_bigint"."teams"'::regclass AND grantee <> relowner
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s', '"public_bigint"."teams"', role);
    END LOOP;
END
$snowkey$;
GRANT INSERT, SELECT, UPDATE, DELETE ON "public_bigint"."teams" TO app;
GRANT SELECT ON "public_bigint"."teams" TO reader;
GRANT SELECT ("id"), UPDATE ("id"), SELECT ("legacy_uuid"), UPDATE ("legacy_uuid") ON "public_bigint"."teams" TO narrow;
CREATE VIEW "public_bigint"."members" WITH (security_invoker = true) AS SELECT "id" AS legacy_uuid, "name", "place", "id_snowkey_new1" AS "id", "team_id_snowkey_new2" AS "team_id", "boss_id_snowkey_new3" AS "boss_id" FROM "public"."members";
DO $snowkey$
DECLARE
    role text;
BEGIN
    FOR role IN
        SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class, aclexplode(relacl) WHERE oid = '"public_bigint"."members"'::regclass AND grantee <> relowner
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s', '"public_bigint"."members"', role);
    END LOOP;
END
$snowkey$;
GRANT INSERT, SELECT, UPDATE, DELETE ON "public_bigint"."members" TO app;
GRANT SELECT ON "public_bigint"."members" TO reader;
CREATE VIEW "public_bigint"."profiles" WITH (security_invoker = true) AS SELECT "member_id" AS legacy_uuid, "member_id_snowkey_new1" AS "member_id" FROM "public"."profiles";
DO $snowkey$
DECLARE
    role text;
BEGIN
    FOR role IN
        SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class, aclexplode(relacl) WHERE oid = '"public_bigint"."profiles"'::regclass AND grantee <> relowner
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s', '"public_bigint"."profiles"', role);
    END LOOP;
END
$snowkey$;
GRANT INSERT, SELECT, UPDATE, DELETE ON "public_bigint"."profiles" TO app;
CREATE VIEW "public_bigint"."docs" WITH (security_invoker = true) AS SELECT "id" AS legacy_uuid, "team_id_snowkey_new1" AS "team_id", "id_snowkey_new2" AS "id" FROM "public"."docs";
DO $snowkey$
DECLARE
    role text;
BEGIN
    FOR role IN
        SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class, aclexplode(relacl) WHERE oid = '"public_bigint"."docs"'::regclass AND grantee <> relowner
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s', '"public_bigint"."docs"', role);
    END LOOP;
END
$snowkey$;
GRANT INSERT, SELECT, UPDATE, DELETE ON "public_bigint"."docs" TO app;
CREATE VIEW "public_bigint"."tags" WITH (security_invoker = true) AS SELECT "id" AS legacy_uuid, "id_snowkey_new1" AS "id", "parent_snowkey_new2" AS "parent", "team_snowkey_new3" AS "team" FROM "public"."tags";
DO $snowkey$
DECLARE
    role text;
BEGIN
    FOR role IN
        SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class, aclexplode(relacl) WHERE oid = '"public_bigint"."tags"'::regclass AND grantee <> relowner
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s', '"public_bigint"."tags"', role);
    END LOOP;
END
$snowkey$;
GRANT INSERT, SELECT, UPDATE, DELETE ON "public_bigint"."tags" TO app;
CREATE VIEW "public_bigint"."rosters" AS SELECT m0.id::bigint AS "id", v."name" AS "name", CASE WHEN v."members" IS NOT NULL THEN ARRAY(SELECT m2.id FROM unnest(v."members") WITH ORDINALITY e (key, n) LEFT JOIN snowkey.map m2 ON m2.uuid = e.key ORDER BY e.n) END::bigint[] AS "members" FROM "public"."rosters" v LEFT JOIN snowkey.map m0 ON m0.uuid = v."id";
DO $snowkey$
DECLARE
    role text;
BEGIN
    FOR role IN
        SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class, aclexplode(relacl) WHERE oid = '"public_bigint"."rosters"'::regclass AND grantee <> relowner
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s', '"public_bigint"."rosters"', role);
    END LOOP;
END
$snowkey$;
GRANT SELECT ON "public_bigint"."rosters" TO app;
GRANT SELECT ON "public_bigint"."rosters" TO reader WITH GRANT OPTION;
GRANT SELECT ("name") ON "public_bigint"."rosters" TO narrow;
CREATE VIEW "public_bigint"."secret" AS SELECT m0.id::bigint AS "id", v."name" AS "name" FROM "public"."secret" v LEFT JOIN snowkey.map m0 ON m0.uuid = v."id";
DO $snowkey$
DECLARE
    role text;
BEGIN
    FOR role IN
        SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class, aclexplode(relacl) WHERE oid = '"public_bigint"."secret"'::regclass AND grantee <> relowner
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s', '"public_bigint"."secret"', role);
    END LOOP;
END
$snowkey$;
GRANT SELECT ON "public_bigint"."secret" TO app;
CREATE VIEW "public_bigint"."tagged" AS SELECT m0.id::bigint AS "id", m1.id::bigint AS "child" FROM "public"."tagged" v LEFT JOIN snowkey.map m0 ON m0.uuid = nullif(v."id", '')::uuid LEFT JOIN snowkey.map m1 ON m1.uuid = nullif(v."child", '')::uuid;
DO $snowkey$
DECLARE
    role text;
BEGIN
    FOR role IN
        SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class, aclexplode(relacl) WHERE oid = '"public_bigint"."tagged"'::regclass AND grantee <> relowner
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s', '"public_bigint"."tagged"', role);
    END LOOP;
END
$snowkey$;
GRANT SELECT ON "public_bigint"."tagged" TO app;
CREATE VIEW "public_bigint"."unfilled" AS SELECT m0.id::bigint AS "id" FROM "public"."unfilled" v LEFT JOIN snowkey.map m0 ON m0.uuid = v."id";
DO $snowkey$
DECLARE
    role text;
BEGIN
    FOR role IN
        SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class, aclexplode(relacl) WHERE oid = '"public_bigint"."unfilled"'::regclass AND grantee <> relowner
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s', '"public_bigint"."unfilled"', role);
    END LOOP;
END
$snowkey$;
GRANT SELECT ON "public_bigint"."unfilled" TO app;
CREATE VIEW "public_bigint"."sizes" AS SELECT m0.id::bigint AS "id", v."n" AS "n" FROM "public"."sizes" v LEFT JOIN snowkey.map m0 ON m0.uuid = v."id";
DO $snowkey$
DECLARE
    role text;
BEGIN
    FOR role IN
        SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class, aclexplode(relacl) WHERE oid = '"public_bigint"."sizes"'::regclass AND grantee <> relowner
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s', '"public_bigint"."sizes"', role);
    END LOOP;
END
$snowkey$;
GRANT SELECT ON "public_bigint"."sizes" TO app;
GRANT SELECT ON "public_bigint"."sizes" TO reader WITH GRANT OPTION;
CREATE VIEW "public_bigint"."largest" AS SELECT m0.id::bigint AS "id" FROM "public"."largest" v LEFT JOIN snowkey.map m0 ON m0.uuid = v."id";
DO $snowkey$
DECLARE
    role text;
BEGIN
    FOR role IN
        SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class, aclexplode(relacl) WHERE oid = '"public_bigint"."largest"'::regclass AND grantee <> relowner
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s', '"public_bigint"."largest"', role);
    END LOOP;
END
$snowkey$;
GRANT SELECT ON "public_bigint"."largest" TO app;

