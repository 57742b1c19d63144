-- A function that the user has since replaced, or given a search path, has no mark and stays as it is.
DECLARE
    pinned regprocedure;
BEGIN
    FOR pinned IN
        SELECT oid FROM pg_proc, unnest(proconfig) setting WHERE setting ~ {{literal (print "^search_path=.*" . "$")}}
    LOOP
        EXECUTE format('ALTER ROUTINE %s RESET search_path', pinned);
    END LOOP;
END
