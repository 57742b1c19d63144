DECLARE
    statement text;
BEGIN
    FOR statement IN
        SELECT format('ALTER TABLE %s SET SCHEMA %I', c.oid::regclass, home)
        FROM unnest(ARRAY[{{literals .From}}]::name[], ARRAY[{{literals .To}}]::name[]) moves (schema, home)
        JOIN pg_namespace n ON nspname = schema
        JOIN pg_class c ON relnamespace = n.oid
        WHERE {{if .Tables}}c.oid = ANY (ARRAY[{{literals .Tables}}]::regclass[]){{else}}relispartition{{end}}
            AND relkind IN ('r', 'p') AND pg_has_role(relowner, 'USAGE')
    LOOP
        BEGIN
            EXECUTE statement;
        EXCEPTION WHEN duplicate_table OR duplicate_object THEN
            -- It works where it is.
        END;
    END LOOP;
END
