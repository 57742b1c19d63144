-- ==== publish the UUID views
-- A brief step, stored as: prepare
CREATE SCHEMA IF NOT EXISTS "public_uuid";
GRANT USAGE ON SCHEMA "public_uuid" TO pg_database_owner;
GRANT USAGE ON SCHEMA "public_uuid" TO PUBLIC;
CREATE VIEW "public_uuid"."tags" WITH (security_invoker = true) AS SELECT "id", "parent", "name", "created_at" FROM "public"."tags";
DO $snowkey$
DECLARE
    role text;
BEGIN
    FOR role IN
        SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class, aclexplode(relacl) WHERE oid = '"public_uuid"."tags"'::regclass AND grantee <> relowner
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s', '"public_uuid"."tags"', role);
    END LOOP;
END
$snowkey$;
GRANT INSERT, SELECT, UPDATE, DELETE ON "public_uuid"."tags" TO app;

