{{- /* What a claim does with an index's keys, on a row of NULLs. */ -}}
SELECT FROM {{template "proposed" .}}, {{template "stored" .}};
SELECT hash_record_extended(ROW({{range $i, $key := .Keys}}{{if $i}}, {{end}}{{.SQL}}{{end}}), 0)
FROM (SELECT {{.Row}}.*) proposed;
