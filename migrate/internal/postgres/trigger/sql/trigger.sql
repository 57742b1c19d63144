CREATE OR REPLACE TRIGGER {{ident .Name}} {{.Events}} ON {{.Table.SQL}} FOR EACH ROW
{{- if .When}}
WHEN {{.When}}
{{- end}}
EXECUTE FUNCTION {{.Function}};
