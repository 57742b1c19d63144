-- Gives the session the usual search path, and keeps a copy in the setting $1. That is the connection's own,
-- less the view schemas. pg_catalog is left unsaid, so that it comes first but takes no new object.
SELECT set_config('search_path', path, false), set_config($1, path, false)
FROM (
    SELECT coalesce(string_agg(quote_ident(schema), ', ' ORDER BY place), '')
    FROM unnest(current_schemas(false)) WITH ORDINALITY listed (schema, place)
    WHERE schema <> 'pg_catalog'
        AND (substring(schema FROM '^(.*)_(?:uuid|bigint)$') = ANY (current_schemas(false))) IS NOT TRUE
) usual (path)
