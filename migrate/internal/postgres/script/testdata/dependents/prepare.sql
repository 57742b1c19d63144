-- ==== publish the UUID views
-- A brief step, stored as: prepare
CREATE SCHEMA IF NOT EXISTS "public_uuid";
GRANT USAGE ON SCHEMA "public_uuid" TO pg_database_owner;
GRANT USAGE ON SCHEMA "public_uuid" TO PUBLIC;
CREATE VIEW "public_uuid"."teams" WITH (security_invoker = false) AS SELECT "id", "name" FROM "public"."teams";
DO $snowkey$
DECLARE
    role text;
BEGIN
    FOR role IN
        SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class, aclexplode(relacl) WHERE oid = '"public_uuid"."teams"'::regclass AND grantee <> relowner
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s', '"public_uuid"."teams"', role);
    END LOOP;
END
$snowkey$;
GRANT INSERT, SELECT, UPDATE, DELETE ON "public_uuid"."teams" TO app;
GRANT SELECT ON "public_uuid"."teams" TO reader;
GRANT SELECT ("id"), UPDATE ("id") ON "public_uuid"."teams" TO narrow;
CREATE VIEW "public_uuid"."members" WITH (security_invoker = true) AS SELECT "id", "team_id", "boss_id", "name", "place" FROM "public"."members";
DO $snowkey$
DECLARE
    role text;
BEGIN
    FOR role IN
        SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class, aclexplode(relacl) WHERE oid = '"public_uuid"."members"'::regclass AND grantee <> relowner
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s', '"public_uuid"."members"', role);
    END LOOP;
END
$snowkey$;
GRANT INSERT, SELECT, UPDATE, DELETE ON "public_uuid"."members" TO app;
GRANT SELECT ON "public_uuid"."members" TO reader;
CREATE VIEW "public_uuid"."profiles" WITH (security_invoker = true) AS SELECT "member_id" FROM "public"."profiles";
DO $snowkey$
DECLARE
    role text;
BEGIN
    FOR role IN
        SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class, aclexplode(relacl) WHERE oid = '"public_uuid"."profiles"'::regclass AND grantee <> relowner
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s', '"public_uuid"."profiles"', role);
    END LOOP;
END
$snowkey$;
GRANT INSERT, SELECT, UPDATE, DELETE ON "public_uuid"."profiles" TO app;
CREATE VIEW "public_uuid"."docs" WITH (security_invoker = true) AS SELECT "team_id", "id" FROM "public"."docs";
DO $snowkey$
DECLARE
    role text;
BEGIN
    FOR role IN
        SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class, aclexplode(relacl) WHERE oid = '"public_uuid"."docs"'::regclass AND grantee <> relowner
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s', '"public_uuid"."docs"', role);
    END LOOP;
END
$snowkey$;
GRANT INSERT, SELECT, UPDATE, DELETE ON "public_uuid"."docs" TO app;
CREATE VIEW "public_uuid"."tags" WITH (security_invoker = true) AS SELECT "id", "parent", "team" FROM "public"."tags";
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

