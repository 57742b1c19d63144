-- ==== swap the columns
-- A swap step, stored as: swap
-- Locks the views [public_bigint.order_counts public.order_counts public_uuid.users public_bigint.users public_uuid.orders public_bigint.orders public_uuid.tallies public_bigint.tallies public_uuid.notes public_bigint.notes]
-- Locks the tables [public.users public.orders public.tallies public.notes]
DROP VIEW IF EXISTS "public_bigint"."order_counts";
DROP VIEW "public"."order_counts";
ALTER TABLE "public"."orders" DROP CONSTRAINT "orders_user_id_fkey";
ALTER TABLE "public"."tallies" DROP CONSTRAINT "tallies_user_id_fkey";
ALTER TABLE "public"."users" DROP CONSTRAINT "users_best_order_fkey";
DROP TRIGGER "touch" ON "public"."users";
ALTER TABLE "public"."users" RENAME "id" TO "legacy_uuid";
ALTER TABLE "public"."users" RENAME "id_snowkey_new1" TO "id";
ALTER TABLE "public"."users" ALTER "id" SET DEFAULT snowkey.next_id();
ALTER TABLE "public"."users" RENAME "best_order" TO "best_order_snowkey_old3";
ALTER TABLE "public"."users" RENAME "best_order_snowkey_new3" TO "best_order";
ALTER TABLE "public"."users" DROP CONSTRAINT "users_pkey", ADD CONSTRAINT "users_pkey" PRIMARY KEY USING INDEX "users_pkey_snowkey_new4";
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
    IF snowkey_row."legacy_uuid" IS NOT NULL AND snowkey_row."id" IS NOT NULL AND snowkey_row."best_order" IS NULL AND TG_OP OPERATOR(pg_catalog.=) 'INSERT' THEN
        INSERT INTO snowkey.map VALUES (snowkey_row."legacy_uuid"::pg_catalog.uuid, snowkey_row."id", NULL::pg_catalog.text COLLATE pg_catalog."C")
        ON CONFLICT DO NOTHING RETURNING true, (SELECT m.id FROM snowkey.map m WHERE (m.uuid OPERATOR(pg_catalog.=) snowkey_row."best_order_snowkey_old3"::pg_catalog.uuid))
        INTO snowkey_fresh, snowkey_row."best_order";
        IF snowkey_fresh AND (snowkey_row."best_order" IS NOT NULL OR snowkey_row."best_order_snowkey_old3" IS NULL) THEN
            RETURN NEW;
        END IF;
    ELSIF snowkey_row."legacy_uuid" IS NOT NULL AND snowkey_row."id" IS NOT NULL AND snowkey_row."best_order_snowkey_old3" IS NULL AND TG_OP OPERATOR(pg_catalog.=) 'INSERT' THEN
        INSERT INTO snowkey.map VALUES (snowkey_row."legacy_uuid"::pg_catalog.uuid, snowkey_row."id", NULL::pg_catalog.text COLLATE pg_catalog."C")
        ON CONFLICT DO NOTHING RETURNING true, (SELECT m.uuid FROM snowkey.map m WHERE (m.id OPERATOR(pg_catalog.=) snowkey_row."best_order"))
        INTO snowkey_fresh, snowkey_row."best_order_snowkey_old3";
        IF snowkey_fresh AND (snowkey_row."best_order_snowkey_old3" IS NOT NULL OR snowkey_row."best_order" IS NULL) THEN
            RETURN NEW;
        END IF;
    ELSIF snowkey_row."legacy_uuid" IS NULL AND snowkey_row."id" IS NOT NULL AND snowkey_row."best_order_snowkey_old3" IS NULL AND TG_OP OPERATOR(pg_catalog.=) 'INSERT' THEN
        INSERT INTO snowkey.map VALUES (pg_catalog.gen_random_uuid(), snowkey_row."id", NULL)
        ON CONFLICT DO NOTHING RETURNING true, uuid, (SELECT m.uuid FROM snowkey.map m WHERE (m.id OPERATOR(pg_catalog.=) snowkey_row."best_order"))
        INTO snowkey_fresh, snowkey_row."legacy_uuid", snowkey_row."best_order_snowkey_old3";
        IF snowkey_fresh AND (snowkey_row."best_order_snowkey_old3" IS NOT NULL OR snowkey_row."best_order" IS NULL) THEN
            RETURN NEW;
        END IF;
    ELSIF snowkey_row."legacy_uuid" IS NOT NULL AND snowkey_row."id" IS NULL AND snowkey_row."best_order" IS NULL AND TG_OP OPERATOR(pg_catalog.=) 'INSERT' THEN
        snowkey_version := pg_catalog.pg_sequence_last_value('snowkey.slots_version');
        snowkey_slot := pg_catalog.nextval('snowkey.slots');
        INSERT INTO snowkey.map VALUES (snowkey_row."legacy_uuid"::pg_catalog.uuid, CASE WHEN ((snowkey_version OPERATOR(pg_catalog.&) (-2)) OPERATOR(pg_catalog.=) pg_catalog.pg_sequence_last_value('snowkey.slots_version'))
            AND (pg_catalog.clock_timestamp() OPERATOR(pg_catalog.<) (pg_catalog.to_timestamp(1704067200011000e-6) OPERATOR(pg_catalog.+) (interval '1000 microseconds' OPERATOR(pg_catalog.*) (snowkey_slot OPERATOR(pg_catalog.>>) 12))))
            AND (snowkey_slot OPERATOR(pg_catalog.<=) 9007199254740991)
            THEN ((((snowkey_slot OPERATOR(pg_catalog.>>) 12) OPERATOR(pg_catalog.<<) 22) OPERATOR(pg_catalog.|) 4186112) OPERATOR(pg_catalog.|) (snowkey_slot OPERATOR(pg_catalog.&) 4095))
            ELSE snowkey.next_id() END, NULL::pg_catalog.text COLLATE pg_catalog."C")
        ON CONFLICT (uuid) DO NOTHING RETURNING true, id, (SELECT m.id FROM snowkey.map m WHERE (m.uuid OPERATOR(pg_catalog.=) snowkey_row."best_order_snowkey_old3"::pg_catalog.uuid))
        INTO snowkey_fresh, snowkey_row."id", snowkey_row."best_order";
        IF snowkey_fresh AND (snowkey_row."best_order" IS NOT NULL OR snowkey_row."best_order_snowkey_old3" IS NULL) THEN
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
            VALUES (coalesce(NEW."legacy_uuid"::uuid, gen_random_uuid()), coalesce(NEW."id", snowkey.draw_id()), NULL::pg_catalog.text COLLATE pg_catalog."C")
            ON CONFLICT DO NOTHING RETURNING uuid, id INTO snowkey_uuid, snowkey_id;
            snowkey_fresh := snowkey_fresh OR FOUND;
            NEW."legacy_uuid" := coalesce(NEW."legacy_uuid", snowkey_uuid);
            NEW."id" := coalesce(snowkey_id, NEW."id");
        END IF;
        IF NOT FOUND THEN
            SELECT * INTO NEW."legacy_uuid", NEW."id" FROM snowkey.pair(NEW."legacy_uuid"::text, NEW."id", true AND TG_OP = 'INSERT');
        END IF;
    END IF;
    IF NEW."best_order" IS NULL OR NEW."best_order_snowkey_old3" IS DISTINCT FROM OLD."best_order_snowkey_old3" OR NEW."best_order" IS DISTINCT FROM OLD."best_order" THEN
        IF NEW."best_order" IS NOT DISTINCT FROM OLD."best_order" THEN
            NEW."best_order" := NULL;
        ELSIF NEW."best_order_snowkey_old3" IS NOT DISTINCT FROM OLD."best_order_snowkey_old3" THEN
            NEW."best_order_snowkey_old3" := NULL;
        END IF;
        IF NEW."best_order_snowkey_old3" IS NULL AND NEW."best_order" IS NULL THEN
            FOUND := true;
        ELSIF NEW."best_order" IS NULL THEN
            SELECT m.id INTO NEW."best_order" FROM snowkey.map m WHERE m.uuid = NEW."best_order_snowkey_old3"::uuid;
        ELSIF NEW."best_order_snowkey_old3" IS NULL THEN
            SELECT m.uuid INTO NEW."best_order_snowkey_old3" FROM snowkey.map m WHERE m.id = NEW."best_order";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT * INTO NEW."best_order_snowkey_old3", NEW."best_order" FROM snowkey.pair(NEW."best_order_snowkey_old3"::text, NEW."best_order", false AND TG_OP = 'INSERT');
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
        NEW."legacy_uuid" := NULL;
        IF NEW."legacy_uuid" IS NULL AND NEW."id" IS NULL THEN
            FOUND := true;
        ELSIF NEW."id" IS NULL THEN
            SELECT m.id INTO NEW."id" FROM snowkey.map m WHERE m.uuid = NEW."legacy_uuid"::uuid;
        ELSIF NEW."legacy_uuid" IS NULL THEN
            SELECT m.uuid INTO NEW."legacy_uuid" FROM snowkey.map m WHERE m.id = NEW."id";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT * INTO NEW."legacy_uuid", NEW."id" FROM snowkey.pair(NEW."legacy_uuid"::text, NEW."id", true AND TG_OP = 'INSERT');
        END IF;
    END IF;
    IF NEW."best_order" IS NULL OR NEW."best_order_snowkey_old3" IS DISTINCT FROM OLD."best_order_snowkey_old3" OR NEW."best_order" IS DISTINCT FROM OLD."best_order" THEN
        NEW."best_order_snowkey_old3" := NULL;
        IF NEW."best_order_snowkey_old3" IS NULL AND NEW."best_order" IS NULL THEN
            FOUND := true;
        ELSIF NEW."best_order" IS NULL THEN
            SELECT m.id INTO NEW."best_order" FROM snowkey.map m WHERE m.uuid = NEW."best_order_snowkey_old3"::uuid;
        ELSIF NEW."best_order_snowkey_old3" IS NULL THEN
            SELECT m.uuid INTO NEW."best_order_snowkey_old3" FROM snowkey.map m WHERE m.id = NEW."best_order";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT * INTO NEW."best_order_snowkey_old3", NEW."best_order" FROM snowkey.pair(NEW."best_order_snowkey_old3"::text, NEW."best_order", false AND TG_OP = 'INSERT');
        END IF;
    END IF;
END;
    IF TG_OP = 'INSERT' AND snowkey_fresh IS NOT TRUE THEN
        BEGIN
            SELECT hash_record_extended(ROW(snowkey_k0::text), 4), EXISTS (SELECT FROM "public"."users" stored WHERE true AND (id) OPERATOR(pg_catalog.=) snowkey_k0) INTO snowkey_id, snowkey_stored
            FROM (SELECT (id) AS snowkey_k0 FROM (SELECT NEW.*) proposed WHERE true AND (id) IS NOT NULL) k;
            IF NOT snowkey_stored AND (EXISTS (SELECT FROM (SELECT (name) AS snowkey_k0 FROM (SELECT NEW.*) proposed WHERE true AND (name) IS NOT NULL) k, "public"."users" stored WHERE true AND (name) OPERATOR(pg_catalog.=) snowkey_k0)) THEN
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
                IF starts_with(current_setting('snowkey.updates_4', true), snowkey_statement) IS NOT TRUE THEN
                    PERFORM set_config('snowkey.updates_4', concat(snowkey_statement, (
                        SELECT CASE WHEN sql !~* 'do[[:space:]]+update[[:space:]]*(set|--|/[*])' THEN false WHEN sql !~* 'do[[:space:]]+nothing' OR sql !~* 'into[[:space:]]+([^[:space:]]+[.])?"?users"?[[:space:](]' THEN true
                            ELSE regexp_replace(sql, 'do[[:space:]]+nothing', chr(1), 'gi') ~* ('into[[:space:]]+([^[:space:]]+[.])?"?users"?[[:space:](]' || '[^' || chr(1) || ']*' || 'do[[:space:]]+update[[:space:]]*(set|--|/[*])') END
                        FROM (VALUES (snowkey_callers), (current_query()), ((SELECT string_agg(statement, ' ') FROM pg_prepared_statements
                            WHERE from_sql AND name IN (SELECT coalesce(word[1], lower(word[2]))
                                FROM regexp_matches(current_query(), 'execute[[:space:]]+(?:"([^"]+)"|([^[:space:];(]+))', 'gi') word)))) texts (sql)
                        WHERE sql ~* ('do[[:space:]]+update[[:space:]]*(set|--|/[*])' || '|' || 'do[[:space:]]+nothing') LIMIT 1)), true);
                END IF;
                EXIT WHEN current_setting('snowkey.updates_4') <> snowkey_statement || 't';
                PERFORM FROM (SELECT (id) AS snowkey_k0 FROM (SELECT NEW.*) proposed WHERE true AND (id) IS NOT NULL) k, "public"."users" stored WHERE true AND (id) OPERATOR(pg_catalog.=) snowkey_k0 FOR NO KEY UPDATE OF stored;
                EXIT WHEN FOUND;
            END IF;
            IF length(concat(current_setting('snowkey.gates', true))) < 16 THEN
                BEGIN
                    PERFORM pg_advisory_xact_lock(snowkey_id), set_config('snowkey.gates', concat(current_setting('snowkey.gates', true), '.'), true);
                    IF EXISTS (SELECT FROM (SELECT (id) AS snowkey_k0 FROM (SELECT NEW.*) proposed WHERE true AND (id) IS NOT NULL) k, "public"."users" stored WHERE true AND (id) OPERATOR(pg_catalog.=) snowkey_k0) THEN
                        RAISE SQLSTATE 'SK000'; -- lets go of the gate
                    END IF;
                EXCEPTION WHEN SQLSTATE 'SK000' THEN
                    snowkey_stored := true;
                    CONTINUE;
                END;
            END IF;
            PERFORM snowkey.claim(snowkey_id);
            -- The claim's last holder may have stored the row.
            snowkey_stored := EXISTS (SELECT FROM (SELECT (id) AS snowkey_k0 FROM (SELECT NEW.*) proposed WHERE true AND (id) IS NOT NULL) k, "public"."users" stored WHERE true AND (id) OPERATOR(pg_catalog.=) snowkey_k0);
            EXIT WHEN NOT snowkey_stored;
        END LOOP;
    END IF;
    RETURN NEW;
END
$snowkey$;
ALTER TABLE "public"."orders" RENAME "id" TO "legacy_uuid";
ALTER TABLE "public"."orders" RENAME "id_snowkey_new1" TO "id";
ALTER TABLE "public"."orders" ALTER "id" SET DEFAULT snowkey.next_id();
ALTER TABLE "public"."orders" RENAME "user_id" TO "user_id_snowkey_old2";
ALTER TABLE "public"."orders" RENAME "user_id_snowkey_new2" TO "user_id";
ALTER TABLE "public"."orders" DROP CONSTRAINT "orders_pkey", ADD CONSTRAINT "orders_pkey" PRIMARY KEY USING INDEX "orders_pkey_snowkey_new1";
ALTER INDEX IF EXISTS "public"."orders_user_id_idx" RENAME TO "orders_user_id_idx_snowkey_old2";
ALTER INDEX IF EXISTS "public"."orders_user_id_idx_snowkey_new2" RENAME TO "orders_user_id_idx";
CREATE OR REPLACE FUNCTION snowkey.sync_2() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER AS $snowkey$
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
    IF snowkey_row."legacy_uuid" IS NOT NULL AND snowkey_row."id" IS NOT NULL AND snowkey_row."user_id" IS NULL AND TG_OP OPERATOR(pg_catalog.=) 'INSERT' THEN
        INSERT INTO snowkey.map VALUES (snowkey_row."legacy_uuid"::pg_catalog.uuid, snowkey_row."id", NULL::pg_catalog.text COLLATE pg_catalog."C")
        ON CONFLICT DO NOTHING RETURNING true, (SELECT m.id FROM snowkey.map m WHERE (m.uuid OPERATOR(pg_catalog.=) snowkey_row."user_id_snowkey_old2"::pg_catalog.uuid))
        INTO snowkey_fresh, snowkey_row."user_id";
        IF snowkey_fresh AND (snowkey_row."user_id" IS NOT NULL OR snowkey_row."user_id_snowkey_old2" IS NULL) THEN
            RETURN NEW;
        END IF;
    ELSIF snowkey_row."legacy_uuid" IS NOT NULL AND snowkey_row."id" IS NOT NULL AND snowkey_row."user_id_snowkey_old2" IS NULL AND TG_OP OPERATOR(pg_catalog.=) 'INSERT' THEN
        INSERT INTO snowkey.map VALUES (snowkey_row."legacy_uuid"::pg_catalog.uuid, snowkey_row."id", NULL::pg_catalog.text COLLATE pg_catalog."C")
        ON CONFLICT DO NOTHING RETURNING true, (SELECT m.uuid FROM snowkey.map m WHERE (m.id OPERATOR(pg_catalog.=) snowkey_row."user_id"))
        INTO snowkey_fresh, snowkey_row."user_id_snowkey_old2";
        IF snowkey_fresh AND (snowkey_row."user_id_snowkey_old2" IS NOT NULL OR snowkey_row."user_id" IS NULL) THEN
            RETURN NEW;
        END IF;
    ELSIF snowkey_row."legacy_uuid" IS NULL AND snowkey_row."id" IS NOT NULL AND snowkey_row."user_id_snowkey_old2" IS NULL AND TG_OP OPERATOR(pg_catalog.=) 'INSERT' THEN
        INSERT INTO snowkey.map VALUES (pg_catalog.gen_random_uuid(), snowkey_row."id", NULL)
        ON CONFLICT DO NOTHING RETURNING true, uuid, (SELECT m.uuid FROM snowkey.map m WHERE (m.id OPERATOR(pg_catalog.=) snowkey_row."user_id"))
        INTO snowkey_fresh, snowkey_row."legacy_uuid", snowkey_row."user_id_snowkey_old2";
        IF snowkey_fresh AND (snowkey_row."user_id_snowkey_old2" IS NOT NULL OR snowkey_row."user_id" IS NULL) THEN
            RETURN NEW;
        END IF;
    ELSIF snowkey_row."legacy_uuid" IS NOT NULL AND snowkey_row."id" IS NULL AND snowkey_row."user_id" IS NULL AND TG_OP OPERATOR(pg_catalog.=) 'INSERT' THEN
        snowkey_version := pg_catalog.pg_sequence_last_value('snowkey.slots_version');
        snowkey_slot := pg_catalog.nextval('snowkey.slots');
        INSERT INTO snowkey.map VALUES (snowkey_row."legacy_uuid"::pg_catalog.uuid, CASE WHEN ((snowkey_version OPERATOR(pg_catalog.&) (-2)) OPERATOR(pg_catalog.=) pg_catalog.pg_sequence_last_value('snowkey.slots_version'))
            AND (pg_catalog.clock_timestamp() OPERATOR(pg_catalog.<) (pg_catalog.to_timestamp(1704067200011000e-6) OPERATOR(pg_catalog.+) (interval '1000 microseconds' OPERATOR(pg_catalog.*) (snowkey_slot OPERATOR(pg_catalog.>>) 12))))
            AND (snowkey_slot OPERATOR(pg_catalog.<=) 9007199254740991)
            THEN ((((snowkey_slot OPERATOR(pg_catalog.>>) 12) OPERATOR(pg_catalog.<<) 22) OPERATOR(pg_catalog.|) 4186112) OPERATOR(pg_catalog.|) (snowkey_slot OPERATOR(pg_catalog.&) 4095))
            ELSE snowkey.next_id() END, NULL::pg_catalog.text COLLATE pg_catalog."C")
        ON CONFLICT (uuid) DO NOTHING RETURNING true, id, (SELECT m.id FROM snowkey.map m WHERE (m.uuid OPERATOR(pg_catalog.=) snowkey_row."user_id_snowkey_old2"::pg_catalog.uuid))
        INTO snowkey_fresh, snowkey_row."id", snowkey_row."user_id";
        IF snowkey_fresh AND (snowkey_row."user_id" IS NOT NULL OR snowkey_row."user_id_snowkey_old2" IS NULL) THEN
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
            VALUES (coalesce(NEW."legacy_uuid"::uuid, gen_random_uuid()), coalesce(NEW."id", snowkey.draw_id()), NULL::pg_catalog.text COLLATE pg_catalog."C")
            ON CONFLICT DO NOTHING RETURNING uuid, id INTO snowkey_uuid, snowkey_id;
            snowkey_fresh := snowkey_fresh OR FOUND;
            NEW."legacy_uuid" := coalesce(NEW."legacy_uuid", snowkey_uuid);
            NEW."id" := coalesce(snowkey_id, NEW."id");
        END IF;
        IF NOT FOUND THEN
            SELECT * INTO NEW."legacy_uuid", NEW."id" FROM snowkey.pair(NEW."legacy_uuid"::text, NEW."id", true AND TG_OP = 'INSERT');
        END IF;
    END IF;
    IF NEW."user_id" IS NULL OR NEW."user_id_snowkey_old2" IS DISTINCT FROM OLD."user_id_snowkey_old2" OR NEW."user_id" IS DISTINCT FROM OLD."user_id" THEN
        IF NEW."user_id" IS NOT DISTINCT FROM OLD."user_id" THEN
            NEW."user_id" := NULL;
        ELSIF NEW."user_id_snowkey_old2" IS NOT DISTINCT FROM OLD."user_id_snowkey_old2" THEN
            NEW."user_id_snowkey_old2" := NULL;
        END IF;
        IF NEW."user_id_snowkey_old2" IS NULL AND NEW."user_id" IS NULL THEN
            FOUND := true;
        ELSIF NEW."user_id" IS NULL THEN
            SELECT m.id INTO NEW."user_id" FROM snowkey.map m WHERE m.uuid = NEW."user_id_snowkey_old2"::uuid;
        ELSIF NEW."user_id_snowkey_old2" IS NULL THEN
            SELECT m.uuid INTO NEW."user_id_snowkey_old2" FROM snowkey.map m WHERE m.id = NEW."user_id";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT * INTO NEW."user_id_snowkey_old2", NEW."user_id" FROM snowkey.pair(NEW."user_id_snowkey_old2"::text, NEW."user_id", false AND TG_OP = 'INSERT');
        END IF;
    END IF;
END;
    IF TG_OP = 'INSERT' AND snowkey_fresh IS NOT TRUE THEN
        BEGIN
            SELECT hash_record_extended(ROW(snowkey_k0::text), 1), EXISTS (SELECT FROM "public"."orders" stored WHERE true AND (id) OPERATOR(pg_catalog.=) snowkey_k0) INTO snowkey_id, snowkey_stored
            FROM (SELECT (id) AS snowkey_k0 FROM (SELECT NEW.*) proposed WHERE true AND (id) IS NOT NULL) k;
            IF NOT snowkey_stored AND (EXISTS (SELECT FROM (SELECT (name) AS snowkey_k0 FROM (SELECT NEW.*) proposed WHERE true AND (name) IS NOT NULL) k, "public"."orders" stored WHERE true AND (name) OPERATOR(pg_catalog.=) snowkey_k0)) THEN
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
                        SELECT CASE WHEN sql !~* 'do[[:space:]]+update[[:space:]]*(set|--|/[*])' THEN false WHEN sql !~* 'do[[:space:]]+nothing' OR sql !~* 'into[[:space:]]+([^[:space:]]+[.])?"?orders"?[[:space:](]' THEN true
                            ELSE regexp_replace(sql, 'do[[:space:]]+nothing', chr(1), 'gi') ~* ('into[[:space:]]+([^[:space:]]+[.])?"?orders"?[[:space:](]' || '[^' || chr(1) || ']*' || 'do[[:space:]]+update[[:space:]]*(set|--|/[*])') END
                        FROM (VALUES (snowkey_callers), (current_query()), ((SELECT string_agg(statement, ' ') FROM pg_prepared_statements
                            WHERE from_sql AND name IN (SELECT coalesce(word[1], lower(word[2]))
                                FROM regexp_matches(current_query(), 'execute[[:space:]]+(?:"([^"]+)"|([^[:space:];(]+))', 'gi') word)))) texts (sql)
                        WHERE sql ~* ('do[[:space:]]+update[[:space:]]*(set|--|/[*])' || '|' || 'do[[:space:]]+nothing') LIMIT 1)), true);
                END IF;
                EXIT WHEN current_setting('snowkey.updates_1') <> snowkey_statement || 't';
                PERFORM FROM (SELECT (id) AS snowkey_k0 FROM (SELECT NEW.*) proposed WHERE true AND (id) IS NOT NULL) k, "public"."orders" stored WHERE true AND (id) OPERATOR(pg_catalog.=) snowkey_k0 FOR NO KEY UPDATE OF stored;
                EXIT WHEN FOUND;
            END IF;
            IF length(concat(current_setting('snowkey.gates', true))) < 16 THEN
                BEGIN
                    PERFORM pg_advisory_xact_lock(snowkey_id), set_config('snowkey.gates', concat(current_setting('snowkey.gates', true), '.'), true);
                    IF EXISTS (SELECT FROM (SELECT (id) AS snowkey_k0 FROM (SELECT NEW.*) proposed WHERE true AND (id) IS NOT NULL) k, "public"."orders" stored WHERE true AND (id) OPERATOR(pg_catalog.=) snowkey_k0) THEN
                        RAISE SQLSTATE 'SK000'; -- lets go of the gate
                    END IF;
                EXCEPTION WHEN SQLSTATE 'SK000' THEN
                    snowkey_stored := true;
                    CONTINUE;
                END;
            END IF;
            PERFORM snowkey.claim(snowkey_id);
            -- The claim's last holder may have stored the row.
            snowkey_stored := EXISTS (SELECT FROM (SELECT (id) AS snowkey_k0 FROM (SELECT NEW.*) proposed WHERE true AND (id) IS NOT NULL) k, "public"."orders" stored WHERE true AND (id) OPERATOR(pg_catalog.=) snowkey_k0);
            EXIT WHEN NOT snowkey_stored;
        END LOOP;
    END IF;
    snowkey_saved := ARRAY[set_config('search_path', snowkey_saved[1], true), set_config('enable_seqscan', snowkey_saved[2], true), set_config('jit', snowkey_saved[3], true)];
    RETURN NEW;
END
$snowkey$;
DO $snowkey$ BEGIN IF pg_relation_size('snowkey.map') < 1048576 THEN ALTER FUNCTION snowkey.sync_2() SET enable_seqscan = off SET jit = off; END IF; END $snowkey$;
ALTER TABLE "public"."tallies" RENAME "user_id" TO "user_id_snowkey_old1";
ALTER TABLE "public"."tallies" RENAME "user_id_snowkey_new1" TO "user_id";
ALTER TABLE "public"."tallies" DROP CONSTRAINT "tallies_pkey", ADD CONSTRAINT "tallies_pkey" PRIMARY KEY USING INDEX "tallies_pkey_snowkey_new3";
CREATE OR REPLACE FUNCTION snowkey.sync_3() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET enable_seqscan = off SET jit = off AS $snowkey$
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
    IF snowkey_row."user_id" IS NULL AND TG_OP OPERATOR(pg_catalog.=) 'INSERT' THEN
        SELECT (SELECT m.id FROM snowkey.map m WHERE (m.uuid OPERATOR(pg_catalog.=) snowkey_row."user_id_snowkey_old1"::pg_catalog.uuid))
        INTO snowkey_row."user_id";
        IF (snowkey_row."user_id" IS NOT NULL OR snowkey_row."user_id_snowkey_old1" IS NULL) THEN
            EXIT pairs;
        END IF;
    ELSIF snowkey_row."user_id_snowkey_old1" IS NULL AND TG_OP OPERATOR(pg_catalog.=) 'INSERT' THEN
        SELECT (SELECT m.uuid FROM snowkey.map m WHERE (m.id OPERATOR(pg_catalog.=) snowkey_row."user_id"))
        INTO snowkey_row."user_id_snowkey_old1";
        IF (snowkey_row."user_id_snowkey_old1" IS NOT NULL OR snowkey_row."user_id" IS NULL) THEN
            EXIT pairs;
        END IF;
    END IF;
    IF NEW."user_id" IS NULL OR NEW."user_id_snowkey_old1" IS DISTINCT FROM OLD."user_id_snowkey_old1" OR NEW."user_id" IS DISTINCT FROM OLD."user_id" THEN
        IF NEW."user_id" IS NOT DISTINCT FROM OLD."user_id" THEN
            NEW."user_id" := NULL;
        ELSIF NEW."user_id_snowkey_old1" IS NOT DISTINCT FROM OLD."user_id_snowkey_old1" THEN
            NEW."user_id_snowkey_old1" := NULL;
        END IF;
        IF NEW."user_id_snowkey_old1" IS NULL AND NEW."user_id" IS NULL THEN
            FOUND := true;
        ELSIF NEW."user_id" IS NULL THEN
            SELECT m.id INTO NEW."user_id" FROM snowkey.map m WHERE m.uuid = NEW."user_id_snowkey_old1"::uuid;
        ELSIF NEW."user_id_snowkey_old1" IS NULL THEN
            SELECT m.uuid INTO NEW."user_id_snowkey_old1" FROM snowkey.map m WHERE m.id = NEW."user_id";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT * INTO NEW."user_id_snowkey_old1", NEW."user_id" FROM snowkey.pair(NEW."user_id_snowkey_old1"::text, NEW."user_id", false AND TG_OP = 'INSERT');
        END IF;
    END IF;
END;
    IF TG_OP = 'INSERT' THEN
        BEGIN
            SELECT hash_record_extended(ROW(snowkey_k0::text, snowkey_k1), 3), EXISTS (SELECT FROM "public"."tallies" stored WHERE true AND (user_id) OPERATOR(pg_catalog.=) snowkey_k0 AND (day) OPERATOR(pg_catalog.=) snowkey_k1) INTO snowkey_id, snowkey_stored
            FROM (SELECT (user_id) AS snowkey_k0, (day) AS snowkey_k1 FROM (SELECT NEW.*) proposed WHERE true AND (user_id) IS NOT NULL AND (day) IS NOT NULL) k;
        EXCEPTION WHEN undefined_column OR undefined_table OR data_exception THEN
            snowkey_stored := NULL; -- a rename must not stop the write, and a bad value is the table's to refuse
        END;
        FOR snowkey_attempt IN 1..100 LOOP
            EXIT WHEN snowkey_stored IS NULL;
            IF snowkey_stored THEN
                GET DIAGNOSTICS snowkey_callers = PG_CONTEXT;
                snowkey_statement := concat(date_part('epoch', statement_timestamp()), ' ', hashtextextended(snowkey_callers, 0), ' ');
                IF starts_with(current_setting('snowkey.updates_3', true), snowkey_statement) IS NOT TRUE THEN
                    PERFORM set_config('snowkey.updates_3', concat(snowkey_statement, (
                        SELECT CASE WHEN sql !~* 'do[[:space:]]+update[[:space:]]*(set|--|/[*])' THEN false WHEN sql !~* 'do[[:space:]]+nothing' OR sql !~* 'into[[:space:]]+([^[:space:]]+[.])?"?tallies"?[[:space:](]' THEN true
                            ELSE regexp_replace(sql, 'do[[:space:]]+nothing', chr(1), 'gi') ~* ('into[[:space:]]+([^[:space:]]+[.])?"?tallies"?[[:space:](]' || '[^' || chr(1) || ']*' || 'do[[:space:]]+update[[:space:]]*(set|--|/[*])') END
                        FROM (VALUES (snowkey_callers), (current_query()), ((SELECT string_agg(statement, ' ') FROM pg_prepared_statements
                            WHERE from_sql AND name IN (SELECT coalesce(word[1], lower(word[2]))
                                FROM regexp_matches(current_query(), 'execute[[:space:]]+(?:"([^"]+)"|([^[:space:];(]+))', 'gi') word)))) texts (sql)
                        WHERE sql ~* ('do[[:space:]]+update[[:space:]]*(set|--|/[*])' || '|' || 'do[[:space:]]+nothing') LIMIT 1)), true);
                END IF;
                EXIT WHEN current_setting('snowkey.updates_3') <> snowkey_statement || 't';
                PERFORM FROM (SELECT (user_id) AS snowkey_k0, (day) AS snowkey_k1 FROM (SELECT NEW.*) proposed WHERE true AND (user_id) IS NOT NULL AND (day) IS NOT NULL) k, "public"."tallies" stored WHERE true AND (user_id) OPERATOR(pg_catalog.=) snowkey_k0 AND (day) OPERATOR(pg_catalog.=) snowkey_k1 FOR NO KEY UPDATE OF stored;
                EXIT WHEN FOUND;
            END IF;
            IF length(concat(current_setting('snowkey.gates', true))) < 16 THEN
                BEGIN
                    PERFORM pg_advisory_xact_lock(snowkey_id), set_config('snowkey.gates', concat(current_setting('snowkey.gates', true), '.'), true);
                    IF EXISTS (SELECT FROM (SELECT (user_id) AS snowkey_k0, (day) AS snowkey_k1 FROM (SELECT NEW.*) proposed WHERE true AND (user_id) IS NOT NULL AND (day) IS NOT NULL) k, "public"."tallies" stored WHERE true AND (user_id) OPERATOR(pg_catalog.=) snowkey_k0 AND (day) OPERATOR(pg_catalog.=) snowkey_k1) THEN
                        RAISE SQLSTATE 'SK000'; -- lets go of the gate
                    END IF;
                EXCEPTION WHEN SQLSTATE 'SK000' THEN
                    snowkey_stored := true;
                    CONTINUE;
                END;
            END IF;
            PERFORM snowkey.claim(snowkey_id);
            -- The claim's last holder may have stored the row.
            snowkey_stored := EXISTS (SELECT FROM (SELECT (user_id) AS snowkey_k0, (day) AS snowkey_k1 FROM (SELECT NEW.*) proposed WHERE true AND (user_id) IS NOT NULL AND (day) IS NOT NULL) k, "public"."tallies" stored WHERE true AND (user_id) OPERATOR(pg_catalog.=) snowkey_k0 AND (day) OPERATOR(pg_catalog.=) snowkey_k1);
            EXIT WHEN NOT snowkey_stored;
        END LOOP;
    END IF;
    RETURN NEW;
END
$snowkey$;
ALTER TABLE "public"."notes" RENAME "subject" TO "subject_snowkey_old1";
ALTER TABLE "public"."notes" RENAME "subject_snowkey_new1" TO "subject";
CREATE OR REPLACE FUNCTION snowkey.sync_4() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER AS $snowkey$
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
    IF snowkey_row."subject" IS NULL AND TG_OP OPERATOR(pg_catalog.=) 'INSERT' THEN
        SELECT CASE WHEN (snowkey_row."subject_snowkey_old1" OPERATOR(pg_catalog.<>) '00000000-0000-0000-0000-000000000000') THEN (SELECT m.id FROM snowkey.map m WHERE (m.uuid OPERATOR(pg_catalog.=) snowkey_row."subject_snowkey_old1"::pg_catalog.uuid)) END
        INTO snowkey_row."subject";
        IF (snowkey_row."subject" IS NOT NULL OR snowkey_row."subject_snowkey_old1" IS NULL) THEN
            RETURN NEW;
        END IF;
    ELSIF snowkey_row."subject_snowkey_old1" IS NULL AND TG_OP OPERATOR(pg_catalog.=) 'INSERT' THEN
        SELECT CASE WHEN (snowkey_row."subject" OPERATOR(pg_catalog.<>) 0) THEN (SELECT m.uuid FROM snowkey.map m WHERE (m.id OPERATOR(pg_catalog.=) snowkey_row."subject")) END
        INTO snowkey_row."subject_snowkey_old1";
        IF (snowkey_row."subject_snowkey_old1" IS NOT NULL OR snowkey_row."subject" IS NULL) THEN
            RETURN NEW;
        END IF;
    END IF;
    -- The writer's search path ends here. An error would restore the settings too.
    snowkey_saved := ARRAY[pg_catalog.current_setting('search_path'), pg_catalog.current_setting('enable_seqscan'), pg_catalog.current_setting('jit'), pg_catalog.set_config('search_path', 'pg_catalog, pg_temp', true), pg_catalog.set_config('enable_seqscan', 'off', true), pg_catalog.set_config('jit', 'off', true)];
    IF NEW."subject" IS NULL OR NEW."subject_snowkey_old1" IS DISTINCT FROM OLD."subject_snowkey_old1" OR NEW."subject" IS DISTINCT FROM OLD."subject" THEN
        IF NEW."subject" IS NOT DISTINCT FROM OLD."subject" THEN
            NEW."subject" := NULL;
        ELSIF NEW."subject_snowkey_old1" IS NOT DISTINCT FROM OLD."subject_snowkey_old1" THEN
            NEW."subject_snowkey_old1" := NULL;
        END IF;
        IF NEW."subject_snowkey_old1" IS NULL AND NEW."subject" IS NULL THEN
            FOUND := true;
        ELSIF NEW."subject_snowkey_old1" = '00000000-0000-0000-0000-000000000000' THEN
            NEW."subject" := 0;
            FOUND := true;
        ELSIF NEW."subject" = 0 THEN
            NEW."subject_snowkey_old1" := '00000000-0000-0000-0000-000000000000';
            FOUND := true;
        ELSIF NEW."subject" IS NULL THEN
            SELECT m.id INTO NEW."subject" FROM snowkey.map m WHERE m.uuid = NEW."subject_snowkey_old1"::uuid;
        ELSIF NEW."subject_snowkey_old1" IS NULL THEN
            SELECT m.uuid INTO NEW."subject_snowkey_old1" FROM snowkey.map m WHERE m.id = NEW."subject";
        ELSE
            FOUND := false;
        END IF;
        IF NOT FOUND THEN
            SELECT * INTO NEW."subject_snowkey_old1", NEW."subject" FROM snowkey.pair(NEW."subject_snowkey_old1"::text, NEW."subject", false AND TG_OP = 'INSERT');
        END IF;
    END IF;
END;
    snowkey_saved := ARRAY[set_config('search_path', snowkey_saved[1], true), set_config('enable_seqscan', snowkey_saved[2], true), set_config('jit', snowkey_saved[3], true)];
    RETURN NEW;
END
$snowkey$;
DO $snowkey$ BEGIN IF pg_relation_size('snowkey.map') < 1048576 THEN ALTER FUNCTION snowkey.sync_4() SET enable_seqscan = off SET jit = off; END IF; END $snowkey$;
CREATE TRIGGER touch BEFORE UPDATE ON public.users FOR EACH ROW WHEN ((current_setting('snowkey.backfill', true) IS DISTINCT FROM 'on' OR NOT pg_has_role('app', 'USAGE'))) EXECUTE FUNCTION public.touch();
ALTER TABLE "public"."orders" ADD CONSTRAINT "orders_user_id_fkey" FOREIGN KEY (user_id) REFERENCES public.users(id) ON UPDATE CASCADE ON DELETE CASCADE DEFERRABLE NOT VALID;
ALTER TABLE "public"."tallies" ADD CONSTRAINT "tallies_user_id_fkey" FOREIGN KEY (user_id) REFERENCES public.users(id) ON UPDATE CASCADE ON DELETE CASCADE NOT VALID;
ALTER TABLE "public"."users" ADD CONSTRAINT "users_best_order_fkey" FOREIGN KEY (best_order) REFERENCES public.orders(id) ON DELETE SET NULL NOT VALID;
CREATE VIEW "public"."order_counts" AS SELECT u.id,
    u.name,
    count(o.id) AS n
   FROM (public.users u
     LEFT JOIN public.orders o ON ((o.user_id = u.id)))
  GROUP BY u.id;
DO $snowkey$ DECLARE g text; BEGIN FOR g IN SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END FROM pg_class, aclexplode(relacl) WHERE oid = '"public"."order_counts"'::regclass AND grantee <> relowner LOOP EXECUTE format('REVOKE ALL ON %s FROM %s', '"public"."order_counts"', g); END LOOP; END $snowkey$;
ALTER VIEW "public"."order_counts" OWNER TO "app";
CREATE VIEW "public_uuid"."order_counts" AS SELECT m0.uuid::uuid AS "id", v."name" AS "name", v."n" AS "n" FROM "public"."order_counts" v LEFT JOIN snowkey.map m0 ON m0.id = v."id";
DO $snowkey$ DECLARE g text; BEGIN FOR g IN SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END FROM pg_class, aclexplode(relacl) WHERE oid = '"public_uuid"."order_counts"'::regclass AND grantee <> relowner LOOP EXECUTE format('REVOKE ALL ON %s FROM %s', '"public_uuid"."order_counts"', g); END LOOP; END $snowkey$;
GRANT SELECT ON "public_uuid"."order_counts" TO app;

-- ==== record the schema
-- A record step, stored as: record

-- ==== validate the foreign keys of public.users
-- A slow step, stored as: keys 1
ALTER TABLE "public"."users" VALIDATE CONSTRAINT "users_best_order_fkey";

-- ==== validate the foreign keys of public.orders
-- A slow step, stored as: keys 2
ALTER TABLE "public"."orders" VALIDATE CONSTRAINT "orders_user_id_fkey";

-- ==== validate the foreign keys of public.tallies
-- A slow step, stored as: keys 3
ALTER TABLE "public"."tallies" VALIDATE CONSTRAINT "tallies_user_id_fkey";

