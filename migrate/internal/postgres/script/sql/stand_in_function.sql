BEGIN
    IF TG_TABLE_SCHEMA = {{literal .Schema}} THEN
        RAISE 'snowkey: a migration cannot run with % in the search path; run it with no view schema in the path, and only after "snowkey migrate finalize" if it changes a migrating table',
            TG_TABLE_SCHEMA USING ERRCODE = 'object_not_in_prerequisite_state';
    END IF;
{{- if .Copy}}
    -- Only the original's changes are copied. The tool must work even if somebody has dropped the copy.
    IF (TG_TABLE_SCHEMA, TG_TABLE_NAME) <> ({{literal .Original.Schema}}, {{literal .Original.Rel}})
        OR to_regclass({{literal .SQL}}) IS NULL
    THEN
        RETURN NULL;
    END IF;
    DELETE FROM {{.SQL}} WHERE TG_OP = 'TRUNCATE' OR id = OLD.id;
    IF TG_OP IN ('INSERT', 'UPDATE') THEN
        INSERT INTO {{.SQL}} SELECT {{idents .Columns}} FROM (SELECT NEW.*) new_row;
    END IF;
{{- end}}
    RETURN NULL;
END
