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

