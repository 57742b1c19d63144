-- ==== withdraw the bigint shape of views
-- A brief step, stored as: withdraw
-- Locks the views [public_bigint.order_counts]
DROP VIEW IF EXISTS "public_bigint"."order_counts";

-- ==== restore public.users
-- A brief step, stored as: restore 1
-- Locks the views [public_uuid.users public_bigint.users]
-- Locks the tables [public.users]
DROP VIEW IF EXISTS "public_uuid"."users";
DROP VIEW IF EXISTS "public_bigint"."users";
DROP TRIGGER IF EXISTS "!snowkey" ON "public"."users";
DROP TRIGGER IF EXISTS "~snowkey" ON "public"."users";
DROP TRIGGER IF EXISTS "!snowkey spelling" ON "public"."users";
DROP FUNCTION IF EXISTS snowkey.sync_1(), snowkey.resync_1(), snowkey.sync_spelling_1();
DO $snowkey$
-- A trigger that the user has replaced or dropped stays so. One that they have switched keeps its state.
DECLARE
    state text := (
        SELECT CASE tgenabled
            WHEN 'D' THEN 'DISABLE' WHEN 'A' THEN 'ENABLE ALWAYS' WHEN 'R' THEN 'ENABLE REPLICA' ELSE 'ENABLE' END
        FROM pg_trigger WHERE tgrelid = '"public"."users"'::regclass AND tgname = 'touch'
            AND strpos(pg_get_triggerdef(oid), 'snowkey.backfill') > 0);
BEGIN
    IF state IS NOT NULL THEN
        DROP TRIGGER "touch" ON "public"."users";
        EXECUTE 'CREATE TRIGGER touch BEFORE UPDATE ON public.users FOR EACH ROW EXECUTE FUNCTION public.touch()';
        EXECUTE format('ALTER TABLE %s %s TRIGGER %I', '"public"."users"', state, 'touch');
    END IF;
END
$snowkey$;
DROP INDEX IF EXISTS "public"."users_pkey_snowkey_spare4";
DROP INDEX IF EXISTS "public"."users_pkey_snowkey_spare4";
ALTER TABLE "public"."users" DROP IF EXISTS "id_snowkey_new1";
ALTER TABLE "public"."users" DROP IF EXISTS "best_order_snowkey_new3";

-- ==== restore public.orders
-- A brief step, stored as: restore 2
-- Locks the views [public_uuid.orders public_bigint.orders]
-- Locks the tables [public.orders]
DROP VIEW IF EXISTS "public_uuid"."orders";
DROP VIEW IF EXISTS "public_bigint"."orders";
DROP TRIGGER IF EXISTS "!snowkey" ON "public"."orders";
DROP TRIGGER IF EXISTS "~snowkey" ON "public"."orders";
DROP TRIGGER IF EXISTS "!snowkey spelling" ON "public"."orders";
DROP FUNCTION IF EXISTS snowkey.sync_2(), snowkey.resync_2(), snowkey.sync_spelling_2();
DROP INDEX IF EXISTS "public"."orders_pkey_snowkey_spare1";
DROP INDEX IF EXISTS "public"."orders_pkey_snowkey_spare1";
ALTER TABLE "public"."orders" DROP IF EXISTS "id_snowkey_new1";
ALTER TABLE "public"."orders" DROP IF EXISTS "user_id_snowkey_new2";

-- ==== restore public.tallies
-- A brief step, stored as: restore 3
-- Locks the views [public_uuid.tallies public_bigint.tallies]
-- Locks the tables [public.tallies]
DROP VIEW IF EXISTS "public_uuid"."tallies";
DROP VIEW IF EXISTS "public_bigint"."tallies";
DROP TRIGGER IF EXISTS "!snowkey" ON "public"."tallies";
DROP TRIGGER IF EXISTS "~snowkey" ON "public"."tallies";
DROP TRIGGER IF EXISTS "!snowkey spelling" ON "public"."tallies";
DROP FUNCTION IF EXISTS snowkey.sync_3(), snowkey.resync_3(), snowkey.sync_spelling_3();
DROP INDEX IF EXISTS "public"."tallies_pkey_snowkey_spare3";
DROP INDEX IF EXISTS "public"."tallies_snowkey_legacy3";
ALTER TABLE "public"."tallies" DROP IF EXISTS "user_id_snowkey_new1";

-- ==== restore public.notes
-- A brief step, stored as: restore 4
-- Locks the views [public_uuid.notes public_bigint.notes]
-- Locks the tables [public.notes]
DROP VIEW IF EXISTS "public_uuid"."notes";
DROP VIEW IF EXISTS "public_bigint"."notes";
DROP TRIGGER IF EXISTS "!snowkey" ON "public"."notes";
DROP TRIGGER IF EXISTS "~snowkey" ON "public"."notes";
DROP TRIGGER IF EXISTS "!snowkey spelling" ON "public"."notes";
DROP FUNCTION IF EXISTS snowkey.sync_4(), snowkey.resync_4(), snowkey.sync_spelling_4();
ALTER TABLE "public"."notes" DROP IF EXISTS "subject_snowkey_new1";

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

