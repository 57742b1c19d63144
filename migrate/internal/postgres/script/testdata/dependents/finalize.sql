-- ==== withdraw the UUID shape of views
-- A brief step, stored as: unwrap
-- Locks the views [public_uuid.rosters public_uuid.secret public_uuid.tagged public_uuid.unfilled public_uuid.sizes public_uuid.largest]
DROP VIEW IF EXISTS "public_uuid"."rosters";
DROP VIEW IF EXISTS "public_uuid"."secret";
DROP VIEW IF EXISTS "public_uuid"."tagged";
DROP VIEW IF EXISTS "public_uuid"."unfilled";
DROP VIEW IF EXISTS "public_uuid"."sizes";
DROP VIEW IF EXISTS "public_uuid"."largest";

-- ==== finalize public.teams
-- A brief step, stored as: finalize 1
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
ALTER TABLE "public"."teams" ALTER "legacy_uuid" DROP NOT NULL, ALTER "legacy_uuid" DROP DEFAULT;
ALTER TABLE "public"."teams" ADD CONSTRAINT "teams_legacy_uuid_key" UNIQUE USING INDEX "teams_pkey_snowkey_spare11";
COMMENT ON COLUMN "public"."teams".legacy_uuid IS NULL;

-- ==== finalize public.members
-- A brief step, stored as: finalize 2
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
ALTER TABLE "public"."members" DROP CONSTRAINT IF EXISTS "not_own_boss_snowkey_old1";
DROP INDEX IF EXISTS "public"."either_snowkey_old2";
DROP INDEX IF EXISTS "public"."hashed_snowkey_old3";
DO $snowkey$
BEGIN
    IF to_regclass('"public"."members_team_id_id_key"') IS NULL THEN
        EXECUTE 'ALTER TABLE "public"."members" DROP CONSTRAINT IF EXISTS "members_team_id_id_key_snowkey_new5"';
    END IF;
END
$snowkey$;
ALTER TABLE "public"."members" DROP CONSTRAINT IF EXISTS "members_team_id_id_key";
ALTER INDEX IF EXISTS "public"."members_team_id_id_key_snowkey_new5" RENAME TO "members_team_id_id_key";
DO $snowkey$
BEGIN
    IF to_regclass('"public"."names"') IS NULL THEN
        EXECUTE 'DROP INDEX IF EXISTS "public"."names_snowkey_new6"';
    END IF;
END
$snowkey$;
DROP INDEX IF EXISTS "public"."names";
ALTER INDEX IF EXISTS "public"."names_snowkey_new6" RENAME TO "names";
DO $snowkey$
BEGIN
    IF to_regclass('"public"."one_each"') IS NULL THEN
        EXECUTE 'ALTER TABLE "public"."members" DROP CONSTRAINT IF EXISTS "one_each_snowkey_new7"';
    END IF;
END
$snowkey$;
ALTER TABLE "public"."members" DROP CONSTRAINT IF EXISTS "one_each";
ALTER INDEX IF EXISTS "public"."one_each_snowkey_new7" RENAME TO "one_each";
DO $snowkey$
BEGIN
    IF to_regclass('"public"."places"') IS NULL THEN
        EXECUTE 'ALTER TABLE "public"."members" DROP CONSTRAINT IF EXISTS "places_snowkey_new8"';
    END IF;
END
$snowkey$;
ALTER TABLE "public"."members" DROP CONSTRAINT IF EXISTS "places";
ALTER INDEX IF EXISTS "public"."places_snowkey_new8" RENAME TO "places";
ALTER TABLE "public"."members" ALTER "legacy_uuid" DROP NOT NULL, ALTER "legacy_uuid" DROP DEFAULT;
ALTER TABLE "public"."members" ADD CONSTRAINT "members_legacy_uuid_key" UNIQUE USING INDEX "member's key_snowkey_spare4";
COMMENT ON COLUMN "public"."members".legacy_uuid IS NULL;
ALTER TABLE "public"."members" DROP IF EXISTS "team_id_snowkey_old2";
ALTER TABLE "public"."members" DROP IF EXISTS "boss_id_snowkey_old3";

-- ==== finalize public.profiles
-- A brief step, stored as: finalize 3
-- Locks the views [public_uuid.profiles public_bigint.profiles]
-- Locks the tables [public.profiles]
DROP VIEW IF EXISTS "public_uuid"."profiles";
DROP VIEW IF EXISTS "public_bigint"."profiles";
DROP TRIGGER IF EXISTS "!snowkey" ON "public"."profiles";
DROP TRIGGER IF EXISTS "~snowkey" ON "public"."profiles";
DROP TRIGGER IF EXISTS "!snowkey spelling" ON "public"."profiles";
DROP FUNCTION IF EXISTS snowkey.sync_3(), snowkey.resync_3(), snowkey.sync_spelling_3();
ALTER TABLE "public"."profiles" ALTER "legacy_uuid" DROP NOT NULL, ALTER "legacy_uuid" DROP DEFAULT;
ALTER TABLE "public"."profiles" ADD CONSTRAINT "profiles_legacy_uuid_key" UNIQUE USING INDEX "profiles_pkey_snowkey_spare9";
COMMENT ON COLUMN "public"."profiles".legacy_uuid IS NULL;

-- ==== finalize public.docs
-- A brief step, stored as: finalize 4
-- Locks the views [public_uuid.docs public_bigint.docs]
-- Locks the tables [public.docs]
DROP VIEW IF EXISTS "public_uuid"."docs";
DROP VIEW IF EXISTS "public_bigint"."docs";
DROP TRIGGER IF EXISTS "!snowkey" ON "public"."docs";
DROP TRIGGER IF EXISTS "~snowkey" ON "public"."docs";
DROP TRIGGER IF EXISTS "!snowkey spelling" ON "public"."docs";
DROP FUNCTION IF EXISTS snowkey.sync_4(), snowkey.resync_4(), snowkey.sync_spelling_4();
DROP INDEX IF EXISTS "public"."docs_pkey_snowkey_spare1";
ALTER TABLE "public"."docs" DROP IF EXISTS "team_id_snowkey_old1";
ALTER TABLE "public"."docs" ALTER "legacy_uuid" DROP NOT NULL, ALTER "legacy_uuid" DROP DEFAULT;
ALTER TABLE "public"."docs" ADD CONSTRAINT "docs_legacy_uuid_key" UNIQUE USING INDEX "docs_snowkey_legacy4";
COMMENT ON COLUMN "public"."docs".legacy_uuid IS NULL;

-- ==== finalize public.tags
-- A brief step, stored as: finalize 5
-- Locks the views [public_uuid.tags public_bigint.tags]
-- Locks the tables [public.tags]
DROP VIEW IF EXISTS "public_uuid"."tags";
DROP VIEW IF EXISTS "public_bigint"."tags";
DROP TRIGGER IF EXISTS "!snowkey" ON "public"."tags";
DROP TRIGGER IF EXISTS "~snowkey" ON "public"."tags";
DROP TRIGGER IF EXISTS "!snowkey spelling" ON "public"."tags";
DROP FUNCTION IF EXISTS snowkey.sync_5(), snowkey.resync_5(), snowkey.sync_spelling_5();
ALTER TABLE "public"."tags" ALTER "legacy_uuid" DROP NOT NULL, ALTER "legacy_uuid" DROP DEFAULT;
ALTER TABLE "public"."tags" ADD CONSTRAINT "tags_legacy_uuid_key" UNIQUE USING INDEX "tags_pkey_snowkey_spare10";
COMMENT ON COLUMN "public"."tags".legacy_uuid IS NULL;
ALTER TABLE "public"."tags" DROP IF EXISTS "parent_snowkey_old2";
ALTER TABLE "public"."tags" DROP IF EXISTS "team_snowkey_old3";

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

