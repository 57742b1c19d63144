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
