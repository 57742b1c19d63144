BEGIN
{{- range .Drops}}
    {{.}};
{{- end}}
    DROP SCHEMA {{ident .Schema}};
EXCEPTION WHEN dependent_objects_still_exist THEN
    -- The schema stays, so a tool may still look there. This undoes the drops above.
END
