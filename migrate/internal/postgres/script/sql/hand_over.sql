-- Gives the tables' owner what the connected role has made, so that nothing depends on that role.
DECLARE
    owner name := {{.OwnerSQL}};
    me oid := (SELECT oid FROM pg_roles WHERE rolname = current_user);
    object text;
BEGIN
    FOR object IN
        SELECT nspname FROM pg_namespace
        WHERE nspowner = me AND (nspname = ANY (ARRAY[{{literals .OwnSchemas}}]::name[])
            OR nspname = 'snowkey' AND (SELECT made_schema FROM snowkey.migration))
    LOOP
        EXECUTE format('ALTER SCHEMA %I OWNER TO %I', object, owner);
    END LOOP;

    -- A schema that was there before keeps its owner.
    FOR object IN
        SELECT nspname FROM pg_namespace WHERE nspname = ANY (ARRAY[{{literals .UsedSchemas}}]::name[])
            AND NOT (has_schema_privilege(owner, oid, 'USAGE') AND has_schema_privilege(owner, oid, 'CREATE'))
    LOOP
        EXECUTE format('GRANT USAGE, CREATE ON SCHEMA %I TO %I', object, owner);
    END LOOP;

    FOR object IN
        SELECT 'TABLE ' || oid::regclass FROM pg_class
        WHERE relnamespace = 'snowkey'::regnamespace AND relowner = me
            AND relname IN ('migration', 'migration_steps', 'map', 'gathered', 'claims', 'slots', 'slots_version')
        UNION ALL
        SELECT 'FUNCTION ' || oid::regprocedure FROM pg_proc
        WHERE pronamespace = 'snowkey'::regnamespace AND proowner = me
    LOOP
        EXECUTE format('ALTER %s OWNER TO %I', object, owner);
    END LOOP;
END
