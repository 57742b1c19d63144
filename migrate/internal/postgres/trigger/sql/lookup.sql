{{- /* Two FROM items that look a proposed row up in a unique index. Each comes out as one line. */ -}}

{{- /* "proposed" is k, which has the row's key. It is empty if the index would not hold the row,
or would let the key repeat because of a NULL. */ -}}
{{- define "proposed" -}}
(SELECT * FROM (SELECT
    {{- range $i, $key := .Keys}}
        {{- if $i}},{{end}}
        {{- /* An expression may fail on a row that is outside the index. */}}
        {{- if $.Predicate}} CASE WHEN ({{$.Predicate}}) THEN ({{.SQL}}) END{{else}} ({{.SQL}}){{end}} AS {{.Alias}}
    {{- end}} FROM (SELECT {{.Row}}.*) proposed
    {{- if .Predicate}} WHERE {{.Predicate}}{{end}}) k
    {{- if not .NullsEqual}}
        {{- range $i, $key := .Keys}} {{if $i}}AND{{else}}WHERE{{end}} {{.Alias}} IS NOT NULL{{end}}
    {{- end}}) k
{{- end}}

{{- /* "stored" is the table's row with k's key. It ends in a WHERE clause. */ -}}
{{- define "stored" -}}
{{.Table.SQL}} stored WHERE
    {{- if .Predicate}} ({{.Predicate}}) AND{{end}}
    {{- range $i, $key := .Keys}}
        {{- if $i}} AND{{end}}
        {{- if $.NullsEqual}} (({{.SQL}}) {{.Equals}} {{.Alias}} OR ({{.SQL}}) IS NULL AND {{.Alias}} IS NULL)
        {{- else}} ({{.SQL}}) {{.Equals}} {{.Alias}}
        {{- end}}
    {{- end}}
{{- end}}
