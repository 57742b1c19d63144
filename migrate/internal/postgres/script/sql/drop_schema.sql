BEGIN
    DROP SCHEMA IF EXISTS {{ident .}};
EXCEPTION WHEN dependent_objects_still_exist THEN
    -- What is left in it is not the migration's.
END
