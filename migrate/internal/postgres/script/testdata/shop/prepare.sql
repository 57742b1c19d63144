-- ==== publish the UUID views
-- A brief step, stored as: prepare
CREATE SCHEMA IF NOT EXISTS "public_uuid";
GRANT USAGE ON SCHEMA "public_uuid" TO pg_database_owner;
GRANT USAGE ON SCHEMA "public_uuid" TO PUBLIC;
CREATE VIEW "public_uuid"."users" WITH (security_invoker = true) AS SELECT "id", "name", "best_order", "created_at", "updated_at" FROM "public"."users";
DO $snowkey$
DECLARE
    role text;
BEGIN
    FOR role IN
        SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class, aclexplode(relacl) WHERE oid = '"public_uuid"."users"'::regclass AND grantee <> relowner
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s', '"public_uuid"."users"', role);
    END LOOP;
END
$snowkey$;
GRANT INSERT, SELECT, UPDATE, DELETE ON "public_uuid"."users" TO app;
CREATE VIEW "public_uuid"."orders" WITH (security_invoker = true) AS SELECT "id", "user_id", "name", "created_at" FROM "public"."orders";
DO $snowkey$
DECLARE
    role text;
BEGIN
    FOR role IN
        SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class, aclexplode(relacl) WHERE oid = '"public_uuid"."orders"'::regclass AND grantee <> relowner
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s', '"public_uuid"."orders"', role);
    END LOOP;
END
$snowkey$;
GRANT INSERT, SELECT, UPDATE, DELETE ON "public_uuid"."orders" TO app;
CREATE VIEW "public_uuid"."tallies" WITH (security_invoker = true) AS SELECT "user_id", "day", "n" FROM "public"."tallies";
DO $snowkey$
DECLARE
    role text;
BEGIN
    FOR role IN
        SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class, aclexplode(relacl) WHERE oid = '"public_uuid"."tallies"'::regclass AND grantee <> relowner
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s', '"public_uuid"."tallies"', role);
    END LOOP;
END
$snowkey$;
GRANT INSERT, SELECT, UPDATE, DELETE ON "public_uuid"."tallies" TO app;
CREATE VIEW "public_uuid"."notes" WITH (security_invoker = true) AS SELECT "subject", "name" FROM "public"."notes";
DO $snowkey$
DECLARE
    role text;
BEGIN
    FOR role IN
        SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class, aclexplode(relacl) WHERE oid = '"public_uuid"."notes"'::regclass AND grantee <> relowner
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s', '"public_uuid"."notes"', role);
    END LOOP;
END
$snowkey$;
GRANT INSERT, SELECT, UPDATE, DELETE ON "public_uuid"."notes" TO app;

