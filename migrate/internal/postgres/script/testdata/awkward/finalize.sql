-- ==== withdraw the UUID shape of views
-- A brief step, stored as: unwrap
-- Locks the views [public_uuid.order_counts public_uuid.busy_accounts]
DROP VIEW IF EXISTS "public_uuid"."order_counts";
DROP VIEW IF EXISTS "public_uuid"."busy_accounts";

-- ==== finalize public.accounts
-- A brief step, stored as: finalize 1
-- Locks the views [public_uuid.accounts public_bigint.accounts]
-- Locks the tables [public.accounts]
DROP VIEW IF EXISTS "public_uuid"."accounts";
DROP VIEW IF EXISTS "public_bigint"."accounts";
DROP TRIGGER IF EXISTS "!snowkey" ON "public"."accounts";
DROP TRIGGER IF EXISTS "~snowkey" ON "public"."accounts";
DROP TRIGGER IF EXISTS "!snowkey spelling" ON "public"."accounts";
DROP FUNCTION IF EXISTS snowkey.sync_1(), snowkey.resync_1(), snowkey.sync_spelling_1();
DO $snowkey$
-- A trigger that the user has replaced or dropped stays so. One that they have switched keeps its state.
DECLARE
    state text := (
        SELECT CASE tgenabled
            WHEN 'D' THEN 'DISABLE' WHEN 'A' THEN 'ENABLE ALWAYS' WHEN 'R' THEN 'ENABLE REPLICA' ELSE 'ENABLE' END
        FROM pg_trigger WHERE tgrelid = '"public"."accounts"'::regclass AND tgname = 'touch'
            AND strpos(pg_get_triggerdef(oid), 'snowkey.backfill') > 0);
BEGIN
    IF state IS NOT NULL THEN
        DROP TRIGGER "touch" ON "public"."accounts";
        EXECUTE 'CREATE TRIGGER touch BEFORE UPDATE ON public.accounts FOR EACH ROW EXECUTE FUNCTION public.touch()';
        EXECUTE format('ALTER TABLE %s %s TRIGGER %I', '"public"."accounts"', state, 'touch');
    END IF;
END
$snowkey$;
ALTER TABLE "public"."accounts" DROP CONSTRAINT IF EXISTS "accounts_check_snowkey_old1";
ALTER TABLE "public"."accounts" ALTER "legacy_uuid" DROP NOT NULL, ALTER "legacy_uuid" DROP DEFAULT;
ALTER TABLE "public"."accounts" ADD CONSTRAINT "accounts_legacy_uuid_key" UNIQUE USING INDEX "accounts_pkey_snowkey_spare5";
COMMENT ON COLUMN "public"."accounts".legacy_uuid IS NULL;
ALTER TABLE "public"."accounts" DROP IF EXISTS "parent_id_snowkey_old2";

-- ==== finalize public."Order"
-- A brief step, stored as: finalize 2
-- Locks the views [public_uuid."Order" public_bigint."Order"]
-- Locks the tables [public."Order"]
DROP VIEW IF EXISTS "public_uuid"."Order";
DROP VIEW IF EXISTS "public_bigint"."Order";
DROP TRIGGER IF EXISTS "!snowkey" ON "public"."Order";
DROP TRIGGER IF EXISTS "~snowkey" ON "public"."Order";
DROP TRIGGER IF EXISTS "!snowkey spelling" ON "public"."Order";
DROP FUNCTION IF EXISTS snowkey.sync_2(), snowkey.resync_2(), snowkey.sync_spelling_2();
DROP INDEX IF EXISTS "public"."Order_accountId_createdAt_select_idx_snowkey_old1";
DO $snowkey$
BEGIN
    IF to_regclass('"public"."Order_accountId_orderId_key"') IS NULL THEN
        EXECUTE 'ALTER TABLE "public"."Order" DROP CONSTRAINT IF EXISTS "Order_accountId_orderId_key_snowkey_new2"';
    END IF;
END
$snowkey$;
ALTER TABLE "public"."Order" DROP CONSTRAINT IF EXISTS "Order_accountId_orderId_key";
ALTER INDEX IF EXISTS "public"."Order_accountId_orderId_key_snowkey_new2" RENAME TO "Order_accountId_orderId_key";
ALTER TABLE "public"."Order" ALTER "legacy_uuid" DROP NOT NULL, ALTER "legacy_uuid" DROP DEFAULT;
ALTER TABLE "public"."Order" ADD CONSTRAINT "Order_legacy_uuid_key" UNIQUE USING INDEX "Order_pkey_snowkey_spare3";
COMMENT ON COLUMN "public"."Order".legacy_uuid IS NULL;
ALTER TABLE "public"."Order" DROP IF EXISTS "accountId_snowkey_old2";

-- ==== finalize billing.invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x
-- A brief step, stored as: finalize 3
-- Locks the views [billing_uuid.invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x billing_bigint.invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x]
-- Locks the tables [billing.invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x]
DROP VIEW IF EXISTS "billing_uuid"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x";
DROP VIEW IF EXISTS "billing_bigint"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x";
DROP TRIGGER IF EXISTS "!snowkey" ON "billing"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x";
DROP TRIGGER IF EXISTS "~snowkey" ON "billing"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x";
DROP TRIGGER IF EXISTS "!snowkey spelling" ON "billing"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x";
DROP FUNCTION IF EXISTS snowkey.sync_3(), snowkey.resync_3(), snowkey.sync_spelling_3();
ALTER TABLE "billing"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x" ALTER "legacy_uuid" DROP NOT NULL, ALTER "legacy_uuid" DROP DEFAULT;
ALTER TABLE "billing"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x" ADD CONSTRAINT "invoice_lines_with_a_name_that_takes_up_every_o_legacy_uuid_key" UNIQUE USING INDEX "invoice_lines_with_a_name_that_takes_up_every_on_snowkey_spare6";
COMMENT ON COLUMN "billing"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x".legacy_uuid IS NULL;
ALTER TABLE "billing"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x" DROP IF EXISTS "account_id_snowkey_old2";
ALTER TABLE "billing"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x" DROP IF EXISTS "order_reference_with_a_name_that_takes_up_every_on_snowkey_old3";

-- ==== finalize public.labels
-- A brief step, stored as: finalize 4
-- Locks the views [public_uuid.labels public_bigint.labels]
-- Locks the tables [public.labels]
DROP VIEW IF EXISTS "public_uuid"."labels";
DROP VIEW IF EXISTS "public_bigint"."labels";
DROP TRIGGER IF EXISTS "!snowkey" ON "public"."labels";
DROP TRIGGER IF EXISTS "~snowkey" ON "public"."labels";
DROP TRIGGER IF EXISTS "!snowkey spelling" ON "public"."labels";
DROP FUNCTION IF EXISTS snowkey.sync_4(), snowkey.resync_4(), snowkey.sync_spelling_4();
ALTER TABLE "public"."labels" ALTER "legacy_uuid" DROP NOT NULL, ALTER "legacy_uuid" DROP DEFAULT;
ALTER TABLE "public"."labels" ADD CONSTRAINT "labels_legacy_uuid_key" UNIQUE USING INDEX "labels_pkey_snowkey_spare7";
COMMENT ON COLUMN "public"."labels".legacy_uuid IS NULL;

-- ==== finalize public.account_labels
-- A brief step, stored as: finalize 5
-- Locks the views [public_uuid.account_labels public_bigint.account_labels]
-- Locks the tables [public.account_labels]
DROP VIEW IF EXISTS "public_uuid"."account_labels";
DROP VIEW IF EXISTS "public_bigint"."account_labels";
DROP TRIGGER IF EXISTS "!snowkey" ON "public"."account_labels";
DROP TRIGGER IF EXISTS "~snowkey" ON "public"."account_labels";
DROP TRIGGER IF EXISTS "!snowkey spelling" ON "public"."account_labels";
DROP FUNCTION IF EXISTS snowkey.sync_5(), snowkey.resync_5(), snowkey.sync_spelling_5();
DROP INDEX IF EXISTS "public"."account_labels_pkey_snowkey_spare4";
ALTER TABLE "public"."account_labels" DROP IF EXISTS "account_id_snowkey_old1";
ALTER TABLE "public"."account_labels" DROP IF EXISTS "label_id_snowkey_old2";

-- ==== finalize public.audit_log
-- A brief step, stored as: finalize 6
-- Locks the views [public_uuid.audit_log public_bigint.audit_log]
-- Locks the tables [public.audit_log]
DROP VIEW IF EXISTS "public_uuid"."audit_log";
DROP VIEW IF EXISTS "public_bigint"."audit_log";
DROP TRIGGER IF EXISTS "!snowkey" ON "public"."audit_log";
DROP TRIGGER IF EXISTS "~snowkey" ON "public"."audit_log";
DROP TRIGGER IF EXISTS "!snowkey spelling" ON "public"."audit_log";
DROP FUNCTION IF EXISTS snowkey.sync_6(), snowkey.resync_6(), snowkey.sync_spelling_6();
ALTER TABLE "public"."audit_log" DROP IF EXISTS "subject_id_snowkey_old3";

-- ==== finalize public.visits
-- A brief step, stored as: finalize 7
-- Locks the views [public_uuid.visits public_bigint.visits]
-- Locks the tables [public.visits]
DROP VIEW IF EXISTS "public_uuid"."visits";
DROP VIEW IF EXISTS "public_bigint"."visits";
DROP TRIGGER IF EXISTS "!snowkey" ON "public"."visits";
DROP TRIGGER IF EXISTS "~snowkey" ON "public"."visits";
DROP TRIGGER IF EXISTS "!snowkey spelling" ON "public"."visits";
DROP FUNCTION IF EXISTS snowkey.sync_7(), snowkey.resync_7(), snowkey.sync_spelling_7();
ALTER TABLE "public"."visits" DROP IF EXISTS "account_id_snowkey_old1";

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
    DROP SCHEMA IF EXISTS "billing_bigint";
EXCEPTION WHEN dependent_objects_still_exist THEN
    -- What is left in it is not the migration's.
END
$snowkey$;
DO $snowkey$
BEGIN
    DROP SCHEMA IF EXISTS "billing_uuid";
EXCEPTION WHEN dependent_objects_still_exist THEN
    -- What is left in it is not the migration's.
END
$snowkey$;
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

