-- ==== publish the UUID views
-- A brief step, stored as: prepare
CREATE SCHEMA IF NOT EXISTS "billing_uuid";
GRANT USAGE ON SCHEMA "billing_uuid" TO app;
CREATE SCHEMA IF NOT EXISTS "public_uuid";
GRANT USAGE ON SCHEMA "public_uuid" TO pg_database_owner;
GRANT USAGE ON SCHEMA "public_uuid" TO PUBLIC;
CREATE VIEW "public_uuid"."accounts" WITH (security_invoker = true) AS SELECT "id", "parent_id", "name", "api_token", "created_at", "updated_at" FROM "public"."accounts";
DO $snowkey$
DECLARE
    role text;
BEGIN
    FOR role IN
        SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class, aclexplode(relacl) WHERE oid = '"public_uuid"."accounts"'::regclass AND grantee <> relowner
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s', '"public_uuid"."accounts"', role);
    END LOOP;
END
$snowkey$;
GRANT INSERT, SELECT, UPDATE, DELETE ON "public_uuid"."accounts" TO app;
CREATE VIEW "public_uuid"."Order" WITH (security_invoker = true) AS SELECT "orderId", "accountId", "select", "createdAt" FROM "public"."Order";
DO $snowkey$
DECLARE
    role text;
BEGIN
    FOR role IN
        SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class, aclexplode(relacl) WHERE oid = '"public_uuid"."Order"'::regclass AND grantee <> relowner
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s', '"public_uuid"."Order"', role);
    END LOOP;
END
$snowkey$;
GRANT INSERT, SELECT, UPDATE, DELETE ON "public_uuid"."Order" TO app;
CREATE VIEW "billing_uuid"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x" WITH (security_invoker = true) AS SELECT "id", "account_id", "order_reference_with_a_name_that_takes_up_every_one_of_63_bytes" FROM "billing"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x";
DO $snowkey$
DECLARE
    role text;
BEGIN
    FOR role IN
        SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class, aclexplode(relacl) WHERE oid = '"billing_uuid"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x"'::regclass AND grantee <> relowner
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s', '"billing_uuid"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x"', role);
    END LOOP;
END
$snowkey$;
GRANT INSERT, SELECT, UPDATE, DELETE ON "billing_uuid"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x" TO app;
CREATE VIEW "public_uuid"."labels" WITH (security_invoker = true) AS SELECT "id", "name", "created_at" FROM "public"."labels";
DO $snowkey$
DECLARE
    role text;
BEGIN
    FOR role IN
        SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class, aclexplode(relacl) WHERE oid = '"public_uuid"."labels"'::regclass AND grantee <> relowner
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s', '"public_uuid"."labels"', role);
    END LOOP;
END
$snowkey$;
GRANT INSERT, SELECT, UPDATE, DELETE ON "public_uuid"."labels" TO app;
CREATE VIEW "public_uuid"."account_labels" WITH (security_invoker = true) AS SELECT "account_id", "label_id" FROM "public"."account_labels";
DO $snowkey$
DECLARE
    role text;
BEGIN
    FOR role IN
        SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class, aclexplode(relacl) WHERE oid = '"public_uuid"."account_labels"'::regclass AND grantee <> relowner
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s', '"public_uuid"."account_labels"', role);
    END LOOP;
END
$snowkey$;
GRANT INSERT, SELECT, UPDATE, DELETE ON "public_uuid"."account_labels" TO app;
CREATE VIEW "public_uuid"."audit_log" WITH (security_invoker = true) AS SELECT "id", "subject_type", "subject_id" FROM "public"."audit_log";
DO $snowkey$
DECLARE
    role text;
BEGIN
    FOR role IN
        SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class, aclexplode(relacl) WHERE oid = '"public_uuid"."audit_log"'::regclass AND grantee <> relowner
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s', '"public_uuid"."audit_log"', role);
    END LOOP;
END
$snowkey$;
GRANT INSERT, SELECT, UPDATE, DELETE ON "public_uuid"."audit_log" TO app;
CREATE VIEW "public_uuid"."visits" WITH (security_invoker = true) AS SELECT "account_id", "path" FROM "public"."visits";
DO $snowkey$
DECLARE
    role text;
BEGIN
    FOR role IN
        SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class, aclexplode(relacl) WHERE oid = '"public_uuid"."visits"'::regclass AND grantee <> relowner
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s', '"public_uuid"."visits"', role);
    END LOOP;
END
$snowkey$;
GRANT INSERT, SELECT, UPDATE, DELETE ON "public_uuid"."visits" TO app;

