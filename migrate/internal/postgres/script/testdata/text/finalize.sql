-- ==== withdraw the UUID shape of views
-- A brief step, stored as: unwrap

-- ==== finalize public.tags
-- A brief step, stored as: finalize 1
-- Locks the views [public_uuid.tags public_bigint.tags]
-- Locks the tables [public.tags]
DROP VIEW IF EXISTS "public_uuid"."tags";
DROP VIEW IF EXISTS "public_bigint"."tags";
DROP TRIGGER IF EXISTS "!snowkey" ON "public"."tags";
DROP TRIGGER IF EXISTS "~snowkey" ON "public"."tags";
DROP TRIGGER IF EXISTS "!snowkey spelling" ON "public"."tags";
DROP FUNCTION IF EXISTS snowkey.sync_1(), snowkey.resync_1(), snowkey.sync_spelling_1();
DO $snowkey$
-- A trigger that the user has replaced or dropped stays so. One that they have switched keeps its state.
DECLARE
    state text := (
        SELECT CASE tgenabled
            WHEN 'D' THEN 'DISABLE' WHEN 'A' THEN 'ENABLE ALWAYS' WHEN 'R' THEN 'ENABLE REPLICA' ELSE 'ENABLE' END
        FROM pg_trigger WHERE tgrelid = '"public"."tags"'::regclass AND tgname = 'trim_name'
            AND strpos(pg_get_triggerdef(oid), 'snowkey.backfill') > 0);
BEGIN
    IF state IS NOT NULL THEN
        DROP TRIGGER "trim_name" ON "public"."tags";
        EXECUTE 'CREATE TRIGGER trim_name BEFORE INSERT OR UPDATE ON public.tags FOR EACH ROW EXECUTE FUNCTION public.trim_name()';
        EXECUTE format('ALTER TABLE %s %s TRIGGER %I', '"public"."tags"', state, 'trim_name');
    END IF;
END
$snowkey$;
DO $snowkey$
BEGIN
    IF to_regclass('"public"."siblings"') IS NULL THEN
        EXECUTE 'DROP INDEX IF EXISTS "public"."siblings_snowkey_new1"';
    END IF;
END
$snowkey$;
DROP INDEX IF EXISTS "public"."siblings";
ALTER INDEX IF EXISTS "public"."siblings_snowkey_new1" RENAME TO "siblings";
ALTER TABLE "public"."tags" ALTER "legacy_uuid" DROP NOT NULL, ALTER "legacy_uuid" DROP DEFAULT;
ALTER TABLE "public"."tags" ADD CONSTRAINT "tags_legacy_uuid_key" UNIQUE USING INDEX "tags_pkey_snowkey_spare2";
COMMENT ON COLUMN "public"."tags".legacy_uuid IS NULL;
ALTER TABLE "public"."tags" DROP IF EXISTS "parent_snowkey_old2";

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

