-- ==== swap the columns
-- A swap step, stored as: swap
-- Locks the views [public_uuid.tags public_bigint.tags]
-- Locks the tables [public.tags]
DROP TRIGGER "trim_name" ON "public"."tags";
ALTER TABLE "public"."tags" RENAME "id" TO "legacy_uuid";
ALTER TABLE "public"."tags" RENAME "id_snowkey_new1" TO "id";
ALTER TABLE "public"."tags" RENAME "parent" TO "parent_snowkey_old2";
ALTER TABLE "public"."tags" RENAME "parent_snowkey_new2" TO "parent";
ALTER TABLE "public"."tags" DROP CONSTRAINT "tags_pkey", ADD CONSTRAINT "tags_pkey" PRIMARY KEY USING INDEX "tags_pkey_snowkey_new2";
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
    IF snowkey_row."legacy_uuid" IS NOT NULL AND snowkey_row."id" IS NULL AND snowkey_row."parent" IS NULL AND TG_OP OPERATOR(pg_catalog.=) 'INSERT' THEN
        snowkey_version := pg_catalog.pg_sequence_last_value('snowkey.slots_version');
        snowkey_slot := pg_catalog.nextval('snowkey.slots');
        INSERT INTO snowkey.map VALUES (snowkey_row."legacy_uuid"::pg_catalog.uuid, CASE WHEN ((snowkey_version OPERATOR(pg_catalog.&) (-2)) OPERATOR(pg_catalog.=) pg_catalog.pg_sequence_last_value('snowkey.slots_version'))
            AND (pg_catalog.clock_timestamp() OPERATOR(pg_catalog.<) (pg_catalog.to_timestamp(1409529600020000e-6) OPERATOR(pg_catalog.+) (interval '10000 microseconds' OPERATOR(pg_catalog.*) (snowkey_slot OPERATOR(pg_catalog.>>) 8))))
            AND (snowkey_slot OPERATOR(pg_catalog.<=) 140737488355327)
            THEN ((((snowkey_slot OPERATOR(pg_catalog.>>) 8) OPERATOR(pg_catalog.<<) 24) OPERATOR(pg_catalog.|) 65534) OPERATOR(pg_catalog.|) ((snowkey_slot OPERATOR(pg_catalog.&) 255) OPERATOR(pg_catalog.<<) 16))
            ELSE snowkey.next_id() END, CASE WHEN (snowkey_row."legacy_uuid"::pg_catalog.text COLLATE pg_catalog."C" OPERATOR(pg_catalog.<>) snowkey_row."legacy_uuid"::pg_catalog.uuid::pg_catalog.text) THEN snowkey_row."legacy_uuid"::pg_catalog.text COLLATE pg_catalog."C" END)
        ON CONFLICT (uuid) DO NOTHING RETURNING true, id, CASE WHEN (snowkey_row."parent_snowkey_old2"::pg_catalog.text OPERATOR(pg_catalog.<>) '') AND (snowkey_row."parent_snowkey_old2"::pg_catalog.text OPERATOR(pg_catalog.<>) '00000000-0000-0000-0000-000000000000') THEN (SELECT m.id FROM snowkey.map m WHERE (m.uuid OPERATOR(pg_catalog.=) snowkey_row."parent_snowkey_old2"::pg_catalog.text::pg_catalog.uuid)) END
        INTO snowkey_fresh, snowkey_row."id", snowkey_row."parent";
        IF snowkey_fresh AND (snowkey_row."parent" IS NOT NULL OR snowkey_row."parent_snowkey_old2" IS NULL) THEN
            RETURN NEW;
        END IF;
    ELSIF snowkey_row."legacy_uuid" IS NULL AND snowkey_row."id" IS NOT NULL AND snowkey_row."parent_snowkey_old2" IS NULL AND TG_OP OPERATOR(pg_catalog.=) 'INSERT' THEN
        INSERT INTO snowkey.map VALUES (pg_catalog.gen_random_uuid(), snowkey_row."id", NULL)
        ON CONFLICT DO NOTHING RETURNING true, uuid, CASE WHEN (snowkey_row."parent" OPERATOR(pg_catalog.<>) 0) THEN (SELECT coalesce(m.spelling, m.uuid::pg_catalog.text) FROM snowkey.map m WHERE (m.id OPERATOR(pg_catalog.=) snowkey_row."parent")) END
        INTO snowkey_fresh, snowkey_row."legacy_uuid", snowkey_row."parent_snowkey_old2";
        IF snowkey_fresh AND (snowkey_row."parent_snowkey_old2" IS NOT NULL OR snowkey_row."parent" IS NULL) THEN
            RETURN NEW;
        END IF;
    ELSIF snowkey_row."legacy_uuid" IS NOT NULL AND snowkey_row."id" IS NOT NULL AND snowkey_row."parent_snowkey_old2" IS NULL AND TG_OP OPERATOR(pg_catalog.=) 'INSERT' THEN
        INSERT INTO snowkey.map VALUES (snowkey_row."legacy_uuid"::pg_catalog.uuid, snowkey_row."id", CASE WHEN (snowkey_row."legacy_uuid"::pg_catalog.text COLLATE pg_catalog."C" OPERATOR(pg_catalog.<>) snowkey_row."legacy_uuid"::pg_catalog.uuid::pg_catalog.text) THEN snowkey_row."legacy_uuid"::pg_catalog.text COLLATE pg_catalog."C" END)
        ON CONFLICT DO NOTHING RETURNING true, CASE WHEN (snowkey_row."parent" OPERATOR(pg_catalog.<>) 0) THEN (SELECT coalesce(m.spelling, m.uuid::pg_catalog.text) FROM snowkey.map m WHERE (m.id OPERATOR(pg_catalog.=) snowkey_row."parent")) END
        INTO snowkey_fresh, snowkey_row."parent_snowkey_old2";
        IF snowkey_fresh AND (snowkey_row."parent_snowkey_old2" IS NOT NULL OR snowkey_row."parent" IS NULL) THEN
            RETURN NEW;
        END IF;
    ELSIF snowkey_row."legacy_uuid" IS NOT NULL AND snowkey_row."id" IS NOT NULL AND snowkey_row."parent" IS NULL AND TG_OP OPERATOR(pg_catalog.=) 'INSERT' THEN
        INSERT INTO snowkey.map VALUES (snowkey_row."legacy_uuid"::pg_catalog.uuid, snowkey_row."id", CASE WHEN (snowkey_row."legacy_uuid"::pg_catalog.text COLLATE pg_catalog."C" OPERATOR(pg_catalog.<>) snowkey_row."legacy_uuid"::pg_catalog.uuid::pg_catalog.text) THEN snowkey_row."legacy_uuid"::pg_catalog.text COLLATE pg_catalog."C" END)
        ON CONFLICT DO NOTHING RETURNING true, CASE WHEN (snowkey_row."parent_snowkey_old2"::pg_catalog.text OPERATOR(pg_catalog.<>) '') AND (snowkey_row."parent_snowkey_old2"::pg_catalog.text OPERATOR(pg_catalog.<>) '00000000-0000-0000-0000-000000000000') THEN (SELECT m.id FROM snowkey.map m WHERE (m.uuid OPERATOR(pg_catalog.=) snowkey_row."parent_snowkey_old2"::pg_catalog.text::pg_catalog.uuid)) END
        INTO snowkey_fresh, snowkey_row."parent";
        IF snowkey_fresh AND (snowkey_row."parent" IS NOT NULL OR snowkey_row."parent_snowkey_old2" IS NULL) THEN
            RETURN NEW;
        END IF;
    END IF;
    -- The writer's search path ends here. An error would restore the settings too.
    snowkey_saved := ARRAY[pg_catalog.current_setting('search_path'), pg_catalog.current_setting('enable_seqscan'), pg_catalog.current_setting('jit'), pg_catalog.set_config('search_path', 'pg_catalog, pg_temp', true), pg_catalog.set_config('enable_seqscan', 'off', true), pg_catalog.set_config('jit', 'off', true)];
    IF NEW."id" IS NULL OR NEW."legacy_uuid" IS DISTINCT FROM OLD."legacy_uuid" OR NEW."id" IS DISTINCT FROM OLD."id" THEN
        IF NEW."id" IS NOT DISTINCT FROM OLD."id" THEN
            NEW."id" := NULL;
            NEW."legacy_uuid" := coalesce(NEW."legacy_uuid", OLD."legacy_uuid");
            IF NEW."legacy_uuid" <> OLD."legacy_uuid" THEN
                IF strpos(lower(current_query()), 'legacy_uuid') > 0 THEN
                    RAISE generated_always USING MESSAGE = 'snowkey: changing legacy_uuid would give the row another ID',
                        HINT = 'Make legacy_uuid read-only in the application.';
                END IF;
            END IF;
        ELSIF NEW."legacy_uuid" IS NOT DISTINCT FROM OLD."legacy_uuid" THEN
            NEW."legacy_uuid" := NULL;
        END IF;
        IF NEW."legacy_uuid" IS NULL AND NEW."id" IS NULL THEN
            FOUND := true;
        ELSE
            INSERT INTO snowkey.map
            VALUES (coalesce(NEW."legacy_uuid"::uuid, gen_random_uuid()), coalesce(NEW."id", snowkey.draw_id()), CASE WHEN (NEW."legacy_uuid"::pg_catalog.text COLLATE pg_catalog."C" OPERATOR(pg_catalog.<>) NEW."legacy_uuid"::pg_catalog.uuid::pg_catalog.text) THEN NEW."legacy_uuid"::pg_catalog.text COLLATE pg_catalog."C" END)
            ON CONFLICT DO NOTHING RETURNING uuid, id INTO snowkey_uuid, snowkey_id;
            snowkey_fresh := snowkey_fresh OR FOUND;
            NEW."legacy_uuid" := coalesce(NEW."legacy_uuid", snowkey_uuid::text);
            NEW."id" := coalesce(snowkey_id, NEW."id");
        END IF;
        IF NOT FOUND THEN
            SELECT * INTO NEW."legacy_uuid", NEW."id" FROM snowkey.pair(NEW."legacy_uuid"::text, NEW."id", false AND TG_OP = 'INSERT');
        END IF;
    END IF;
    IF NEW."parent" IS NULL OR NEW."parent_snowkey_old2" IS DISTINCT FROM OLD."parent_snowkey_old2" OR NEW."parent" IS DISTINCT FROM OLD."parent" THEN
        IF NEW."parent" IS NOT DISTINCT FROM OLD."parent" THEN
            NEW."parent" := NULL;
        ELSIF NEW."parent_snowkey_old2" IS NOT DISTINCT FROM OLD."parent_snowkey_old2" THEN
            NEW."parent_snowkey_old2" := NULL;
        END IF;
        IF NEW."parent_snowkey_old2" IS NULL AND NEW."parent" IS NULL THEN
            FOUND := true;
        ELSIF NEW."parent_snowkey_old2" IN ('', '00000000-0000-0000-0000-000000000000') THEN
            NEW."parent" := 0;
            FOUND := true;
        ELSIF NEW."parent" = 0 THEN
            NEW."parent_snowkey_old2" := '';
            FOUND := true;
        ELSIF NEW."parent" IS NULL THEN
            SELECT m.id INTO NEW."parent" FROM snowkey.map m WHERE m.uuid = NEW."parent_snowkey_old2"::uuid;
        ELSIF NEW."parent_snowkey_old2" IS NULL THEN
            SELECT coalesce(m.spelling, m.uuid::pg_catalog.text) INTO NEW."parent_snowkey_old2" FROM snowkey.map m WHERE m.id = NEW."parent";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT * INTO NEW."parent_snowkey_old2", NEW."parent" FROM snowkey.pair(NEW."parent_snowkey_old2"::text, NEW."parent", false AND TG_OP = 'INSERT');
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
    IF NEW."id" IS NULL OR NEW."legacy_uuid" IS DISTINCT FROM OLD."legacy_uuid" OR NEW."id" IS DISTINCT FROM OLD."id" THEN
        IF (NEW."id" = CASE WHEN (NEW."legacy_uuid"::pg_catalog.text OPERATOR(pg_catalog.<>) '') THEN (SELECT m.id FROM snowkey.map m WHERE (m.uuid OPERATOR(pg_catalog.=) NEW."legacy_uuid"::pg_catalog.text::pg_catalog.uuid)) END) IS NOT TRUE THEN
            NEW."legacy_uuid" := NULL;
        END IF;
        IF NEW."legacy_uuid" IS NULL AND NEW."id" IS NULL THEN
            FOUND := true;
        ELSIF NEW."id" IS NULL THEN
            SELECT m.id INTO NEW."id" FROM snowkey.map m WHERE m.uuid = NEW."legacy_uuid"::uuid;
        ELSIF NEW."legacy_uuid" IS NULL THEN
            SELECT coalesce(m.spelling, m.uuid::pg_catalog.text) INTO NEW."legacy_uuid" FROM snowkey.map m WHERE m.id = NEW."id";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT * INTO NEW."legacy_uuid", NEW."id" FROM snowkey.pair(NEW."legacy_uuid"::text, NEW."id", false AND TG_OP = 'INSERT');
        END IF;
        IF snowkey_fresh IS NOT TRUE AND EXISTS (SELECT FROM snowkey.map m WHERE m.id = NEW."id" AND m.spelling IS DISTINCT FROM CASE WHEN (NEW."legacy_uuid"::pg_catalog.text COLLATE pg_catalog."C" OPERATOR(pg_catalog.<>) NEW."legacy_uuid"::pg_catalog.uuid::pg_catalog.text) THEN NEW."legacy_uuid"::pg_catalog.text COLLATE pg_catalog."C" END) THEN
            PERFORM set_config('snowkey.respell', 'on', true);
        END IF;
    END IF;
    IF NEW."parent" IS NULL OR NEW."parent_snowkey_old2" IS DISTINCT FROM OLD."parent_snowkey_old2" OR NEW."parent" IS DISTINCT FROM OLD."parent" THEN
        IF (NEW."parent" = CASE WHEN NEW."parent_snowkey_old2" IN ('', '00000000-0000-0000-0000-000000000000') THEN 0 ELSE CASE WHEN (NEW."parent_snowkey_old2"::pg_catalog.text OPERATOR(pg_catalog.<>) '') AND (NEW."parent_snowkey_old2"::pg_catalog.text OPERATOR(pg_catalog.<>) '00000000-0000-0000-0000-000000000000') THEN (SELECT m.id FROM snowkey.map m WHERE (m.uuid OPERATOR(pg_catalog.=) NEW."parent_snowkey_old2"::pg_catalog.text::pg_catalog.uuid)) END END) IS NOT TRUE THEN
            NEW."parent_snowkey_old2" := NULL;
        END IF;
        IF NEW."parent_snowkey_old2" IS NULL AND NEW."parent" IS NULL THEN
            FOUND := true;
        ELSIF NEW."parent_snowkey_old2" IN ('', '00000000-0000-0000-0000-000000000000') THEN
            NEW."parent" := 0;
            FOUND := true;
        ELSIF NEW."parent" = 0 THEN
            NEW."parent_snowkey_old2" := '';
            FOUND := true;
        ELSIF NEW."parent" IS NULL THEN
            SELECT m.id INTO NEW."parent" FROM snowkey.map m WHERE m.uuid = NEW."parent_snowkey_old2"::uuid;
        ELSIF NEW."parent_snowkey_old2" IS NULL THEN
            SELECT coalesce(m.spelling, m.uuid::pg_catalog.text) INTO NEW."parent_snowkey_old2" FROM snowkey.map m WHERE m.id = NEW."parent";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT * INTO NEW."parent_snowkey_old2", NEW."parent" FROM snowkey.pair(NEW."parent_snowkey_old2"::text, NEW."parent", false AND TG_OP = 'INSERT');
        END IF;
    END IF;
END;
    IF TG_OP = 'INSERT' THEN
        BEGIN
            SELECT hash_record_extended(ROW(snowkey_k0::text, snowkey_k1), 1), EXISTS (SELECT FROM "public"."tags" stored WHERE ((name <> ''::text)) AND (parent) OPERATOR(pg_catalog.=) snowkey_k0 AND (lower(name)) OPERATOR(pg_catalog.=) snowkey_k1) INTO snowkey_id, snowkey_stored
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
            SELECT hash_record_extended(ROW(snowkey_k0::text), 2), EXISTS (SELECT FROM "public"."tags" stored WHERE true AND (id) OPERATOR(pg_catalog.=) snowkey_k0) INTO snowkey_id, snowkey_stored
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
    UPDATE snowkey.map m SET spelling = CASE WHEN (NEW."legacy_uuid"::pg_catalog.text COLLATE pg_catalog."C" OPERATOR(pg_catalog.<>) NEW."legacy_uuid"::pg_catalog.uuid::pg_catalog.text) THEN NEW."legacy_uuid"::pg_catalog.text COLLATE pg_catalog."C" END
    WHERE m.id = NEW."id" AND m.spelling IS DISTINCT FROM CASE WHEN (NEW."legacy_uuid"::pg_catalog.text COLLATE pg_catalog."C" OPERATOR(pg_catalog.<>) NEW."legacy_uuid"::pg_catalog.uuid::pg_catalog.text) THEN NEW."legacy_uuid"::pg_catalog.text COLLATE pg_catalog."C" END;
    RETURN NULL;
END
$snowkey$;
REVOKE ALL ON FUNCTION snowkey.sync_spelling_1() FROM PUBLIC;
CREATE OR REPLACE TRIGGER "!snowkey spelling" AFTER INSERT OR UPDATE ON "public"."tags" FOR EACH ROW WHEN (current_setting('snowkey.respell', true) = 'on') EXECUTE FUNCTION snowkey.sync_spelling_1();
ALTER TABLE "public"."tags" ENABLE ALWAYS TRIGGER "!snowkey spelling";
SET LOCAL search_path TO DEFAULT;
SELECT set_config('search_path', coalesce(string_agg(quote_ident(s), ','), ''), true) FROM unnest(current_schemas(false)) s WHERE s NOT IN ('public_bigint', 'public_uuid');
SET LOCAL check_function_bodies = on;
DO $snowkey_$ BEGIN EXECUTE $snowkey$
COMMENT ON TABLE tags IS 'bigint'
$snowkey$; END $snowkey_$;
SET LOCAL search_path = pg_catalog;
CREATE TRIGGER trim_name BEFORE INSERT OR UPDATE ON public.tags FOR EACH ROW WHEN ((current_setting('snowkey.backfill', true) IS DISTINCT FROM 'on' OR NOT pg_has_role('app', 'USAGE'))) EXECUTE FUNCTION public.trim_name();

-- ==== record the schema
-- A record step, stored as: record

