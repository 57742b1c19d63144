-- Three tables whose rows have the same times. Two were migrated in turn, and their pairs forgotten.
-- As format 4 stored it. Made by pg_dump; never to be remade.
SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA snowkey;
CREATE FUNCTION snowkey.next_id() RETURNS bigint
    LANGUAGE plpgsql SECURITY DEFINER
    AS $$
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
$$;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public.a (
    n integer,
    created_at timestamp with time zone,
    id bigint DEFAULT snowkey.next_id() NOT NULL
);
CREATE TABLE public.b (
    n integer,
    created_at timestamp with time zone,
    id bigint DEFAULT snowkey.next_id() NOT NULL
);
CREATE TABLE public.c (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    n integer,
    created_at timestamp with time zone
);
CREATE TABLE snowkey.map (
    uuid uuid NOT NULL,
    id bigint NOT NULL,
    spelling text COLLATE pg_catalog."C"
);
COMMENT ON TABLE snowkey.map IS 'The ID of each UUID that snowkey migrate has seen.';
CREATE TABLE snowkey.migration (
    only_row boolean DEFAULT true NOT NULL,
    format integer NOT NULL,
    phase text NOT NULL,
    plan jsonb NOT NULL,
    made_schema boolean NOT NULL,
    ever_finalized boolean DEFAULT false NOT NULL,
    CONSTRAINT migration_only_row_check CHECK (only_row)
);
COMMENT ON TABLE snowkey.migration IS 'The state of snowkey migrate. Do not edit.';
CREATE TABLE snowkey.migration_steps (
    name text NOT NULL,
    finished_at timestamp with time zone,
    page bigint DEFAULT 0 NOT NULL
);
CREATE SEQUENCE snowkey.slots
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE SEQUENCE snowkey.slots_version
    START WITH 2
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
INSERT INTO public.a VALUES (1, '2025-01-01 01:00:00+00', 132649058308190208);
INSERT INTO public.a VALUES (2, '2025-01-01 02:00:00+00', 132664157802590208);
INSERT INTO public.a VALUES (3, '2025-01-01 03:00:00+00', 132679257296990208);
INSERT INTO public.a VALUES (4, '2025-01-01 04:00:00+00', 132694356791390208);
INSERT INTO public.a VALUES (5, '2025-01-01 05:00:00+00', 132709456285790208);
INSERT INTO public.a VALUES (6, '2025-01-01 06:00:00+00', 132724555780190208);
INSERT INTO public.a VALUES (7, '2025-01-01 07:00:00+00', 132739655274590208);
INSERT INTO public.a VALUES (8, '2025-01-01 08:00:00+00', 132754754768990208);
INSERT INTO public.a VALUES (9, '2025-01-01 09:00:00+00', 132769854263390208);
INSERT INTO public.a VALUES (10, '2025-01-01 10:00:00+00', 132784953757790208);
INSERT INTO public.b VALUES (1, '2025-01-01 01:00:00+00', 132784953757790209);
INSERT INTO public.b VALUES (2, '2025-01-01 02:00:00+00', 132784953757790210);
INSERT INTO public.b VALUES (3, '2025-01-01 03:00:00+00', 132784953757790211);
INSERT INTO public.b VALUES (4, '2025-01-01 04:00:00+00', 132784953757790212);
INSERT INTO public.b VALUES (5, '2025-01-01 05:00:00+00', 132784953757790213);
INSERT INTO public.b VALUES (6, '2025-01-01 06:00:00+00', 132784953757790214);
INSERT INTO public.b VALUES (7, '2025-01-01 07:00:00+00', 132784953757790215);
INSERT INTO public.b VALUES (8, '2025-01-01 08:00:00+00', 132784953757790216);
INSERT INTO public.b VALUES (9, '2025-01-01 09:00:00+00', 132784953757790217);
INSERT INTO public.b VALUES (10, '2025-01-01 10:00:00+00', 132784953757790218);
INSERT INTO public.c VALUES ('a9f7e979-65d6-cf79-9a52-9102a973b8b9', 1, '2025-01-01 01:00:00+00');
INSERT INTO public.c VALUES ('9ab62b5e-f34a-9854-38bf-df7ee0102229', 2, '2025-01-01 02:00:00+00');
INSERT INTO public.c VALUES ('0a3d7213-4fb3-d6c0-24db-4c510bc1605b', 3, '2025-01-01 03:00:00+00');
INSERT INTO public.c VALUES ('cb7524d7-9232-7e4c-443d-619de5c71a7a', 4, '2025-01-01 04:00:00+00');
INSERT INTO public.c VALUES ('25ea1682-e164-66c0-667a-bdc095920f6c', 5, '2025-01-01 05:00:00+00');
INSERT INTO public.c VALUES ('5a34d1ed-aea4-e328-71b6-f7503ad4727e', 6, '2025-01-01 06:00:00+00');
INSERT INTO public.c VALUES ('4d3a21d8-c684-c09c-19b9-3be911827fd5', 7, '2025-01-01 07:00:00+00');
INSERT INTO public.c VALUES ('7cd1d2b5-4911-b95b-06b1-c423bd551f2f', 8, '2025-01-01 08:00:00+00');
INSERT INTO public.c VALUES ('a3098322-f75f-2a3e-6616-4d0fb830cf5f', 9, '2025-01-01 09:00:00+00');
INSERT INTO public.c VALUES ('47cfc27c-36f0-7700-a44a-24887ded7cec', 10, '2025-01-01 10:00:00+00');
INSERT INTO snowkey.migration VALUES (true, 4, 'finalized', '{"bits": {"seq": {"shift": 0, "width": 12}, "node": {"shift": 12, "width": 10}, "time": {"shift": 22, "width": 41}, "layout": "epoch=2024-01-01,tick=1ms,time=41,node=10,seq=12", "tick_nanos": 1000000, "epoch_micros": 1704067200000000}, "views": null, "tables": [{"rel": "b", "rows": 10, "owner": "dump_owner", "checks": null, "grants": [{"role": "dump_owner", "grantable": false, "privilege": "INSERT"}, {"role": "dump_owner", "grantable": false, "privilege": "SELECT"}, {"role": "dump_owner", "grantable": false, "privilege": "UPDATE"}, {"role": "dump_owner", "grantable": false, "privilege": "DELETE"}, {"role": "dump_owner", "grantable": false, "privilege": "TRUNCATE"}, {"role": "dump_owner", "grantable": false, "privilege": "REFERENCES"}, {"role": "dump_owner", "grantable": false, "privilege": "TRIGGER"}], "schema": "public", "serial": 1, "columns": [{"num": 1, "name": "id", "owns": true, "type": "uuid", "blank": false, "loose": false, "grants": null, "legacy": true, "comment": "", "not_null": true, "settings": [], "has_default": true, "not_null_name": ""}], "indexes": [{"on": {"rel": "b", "schema": "public"}, "def": " btree (id)", "keys": ["id"], "name": "b_pkey", "uses": ["id"], "claim": true, "equals": ["OPERATOR(pg_catalog.=)"], "serial": 1, "unique": true, "columns": ["id"], "comment": "", "new_def": " btree (id)", "primary": true, "deferral": "", "twin_def": " btree (id_snowkey_new1)", "clustered": false, "predicate": "", "constraint": true, "tablespace": "", "nulls_equal": false, "replica_identity": false, "constraint_comment": ""}], "triggers": null, "legacy_key": "b_legacy_uuid_key", "all_columns": ["id", "n", "created_at"], "time_column": "created_at", "owner_rights": false, "other_uniques": null, "time_is_number": false, "before_triggers": false}], "choices": {"tables": ["b"]}, "earlier": [{"key": "id", "table": {"rel": "a", "schema": "public"}}], "settled": ["public.a.id", "public.c.id"], "policies": null, "statistics": null, "fingerprint": {"column public.b.id": "6dd6ee450a8efdd3", "index b_pkey on public.b": "a654b9ec7b65945c", "the list of BEFORE triggers and rules on public.b": "4f53cda18c2baa0c"}, "own_schemas": ["public_bigint", "public_uuid"], "foreign_keys": null, "schema_users": {"public": [{"role": "pg_database_owner", "grantable": false, "privilege": "USAGE"}, {"role": "PUBLIC", "grantable": false, "privilege": "USAGE"}], "snowkey": [{"role": "dump_owner", "grantable": false, "privilege": "USAGE"}, {"role": "PUBLIC", "grantable": false, "privilege": "USAGE"}], "information_schema": [{"role": "postgres", "grantable": false, "privilege": "USAGE"}, {"role": "PUBLIC", "grantable": false, "privilege": "USAGE"}]}}', true, true);
INSERT INTO snowkey.migration_steps VALUES ('seed', '2026-12-29 16:05:02.576522+00', 0);
INSERT INTO snowkey.migration_steps VALUES ('functions', '2026-12-29 16:05:02.576917+00', 0);
INSERT INTO snowkey.migration_steps VALUES ('sync 1', '2026-12-29 16:05:02.580361+00', 0);
INSERT INTO snowkey.migration_steps VALUES ('catch up', '2026-12-29 16:05:02.584162+00', 0);
INSERT INTO snowkey.migration_steps VALUES ('fill 1', '2026-12-29 16:05:02.588166+00', 0);
INSERT INTO snowkey.migration_steps VALUES ('validate 1', '2026-12-29 16:05:02.588508+00', 0);
INSERT INTO snowkey.migration_steps VALUES ('index "public"."b_pkey_snowkey_new1"', '2026-12-29 16:05:02.590579+00', 0);
INSERT INTO snowkey.migration_steps VALUES ('index "public"."b_pkey_snowkey_spare1"', '2026-12-29 16:05:02.592206+00', 0);
INSERT INTO snowkey.migration_steps VALUES ('tighten 1', '2026-12-29 16:05:02.592486+00', 0);
INSERT INTO snowkey.migration_steps VALUES ('analyze 1', '2026-12-29 16:05:02.595495+00', 0);
INSERT INTO snowkey.migration_steps VALUES ('verify', '2026-12-29 16:05:02.597644+00', 0);
INSERT INTO snowkey.migration_steps VALUES ('publish', '2026-12-29 16:05:02.599814+00', 0);
INSERT INTO snowkey.migration_steps VALUES ('swap table public.b', '2026-12-29 16:05:02.654697+00', 0);
INSERT INTO snowkey.migration_steps VALUES ('swap supplied SQL', '2026-12-29 16:05:02.654697+00', 0);
INSERT INTO snowkey.migration_steps VALUES ('record', '2026-12-29 16:05:02.682431+00', 0);
INSERT INTO snowkey.migration_steps VALUES ('unwrap', '2026-12-29 16:05:02.718827+00', 0);
INSERT INTO snowkey.migration_steps VALUES ('finalize 1', '2026-12-29 16:05:02.719966+00', 0);
INSERT INTO snowkey.migration_steps VALUES ('tidy', '2026-12-29 16:05:02.724374+00', 0);
INSERT INTO snowkey.migration_steps VALUES ('forgotten id', NULL, 132784953757790218);
INSERT INTO snowkey.migration_steps VALUES ('rebuild "public"."a_pkey"', '2026-12-29 16:05:02.786628+00', 0);
INSERT INTO snowkey.migration_steps VALUES ('retired', '2026-12-29 16:05:02.786944+00', 0);
SELECT pg_catalog.setval('snowkey.slots', 1, false);
SELECT pg_catalog.setval('snowkey.slots_version', 2, true);
ALTER TABLE ONLY public.a
    ADD CONSTRAINT a_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.b
    ADD CONSTRAINT b_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.c
    ADD CONSTRAINT c_pkey PRIMARY KEY (id);
ALTER TABLE ONLY snowkey.map
    ADD CONSTRAINT map_id_key UNIQUE (id);
ALTER TABLE ONLY snowkey.map
    ADD CONSTRAINT map_pkey PRIMARY KEY (uuid) INCLUDE (id);
ALTER TABLE ONLY snowkey.migration
    ADD CONSTRAINT migration_pkey PRIMARY KEY (only_row);
ALTER TABLE ONLY snowkey.migration_steps
    ADD CONSTRAINT migration_steps_pkey PRIMARY KEY (name);
GRANT USAGE ON SCHEMA snowkey TO PUBLIC;
