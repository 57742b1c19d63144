-- The supplied SQL runs on the usual search path, less the view schemas.
SET LOCAL search_path TO DEFAULT;
SELECT set_config('search_path', coalesce(string_agg(quote_ident(s), ','), ''), true)
FROM unnest(current_schemas(false)) s WHERE s <> ALL (ARRAY[{{literals .ViewSchemas}}]::name[]);
SET LOCAL check_function_bodies = on;
-- Inside EXECUTE a COMMIT is an error, so it cannot split the swap in two.
{{.Block}};
{{.UseUsualPath}};
