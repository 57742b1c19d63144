DECLARE
    usual_path text := current_setting('search_path');
BEGIN
    SET LOCAL check_function_bodies = on;
    EXECUTE {{.}};
    PERFORM set_config('search_path', usual_path, true);
END
