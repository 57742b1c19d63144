-- What is in each of the given schemas, but for stand-ins and their functions.
SELECT nspname AS schema,
    ARRAY(
        SELECT object.type || ' ' || object.identity
        FROM pg_depend, pg_identify_object(classid, objid, 0) object
        WHERE refclassid = 'pg_namespace'::regclass AND refobjid = n.oid AND deptype = 'n'
            AND (classid, objid) NOT IN (
                SELECT 'pg_class'::regclass, tgrelid FROM pg_trigger WHERE tgname = @mark
                UNION ALL
                SELECT 'pg_proc'::regclass, oid FROM pg_proc WHERE starts_with(proname, @prefix))
        ORDER BY object.identity
    ) AS objects
FROM pg_namespace n
WHERE nspname = ANY (@schemas::name[])
ORDER BY nspname
