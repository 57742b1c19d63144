SELECT n, count(*), min(concat_ws(' and ', coalesce(t.written, t.uuid::text), t.id))
FROM (
{{- range $n, $_ := .}}
    {{if $n}}UNION ALL {{end -}}
    SELECT {{$n}}, {{.UUID}}::uuid, {{.Text}}::text COLLATE "C", {{.Bigint}}, {{.IsBlank}} FROM {{.Table.SQL}} t
{{- end}}
) t (n, uuid, written, id, blank)
LEFT JOIN snowkey.map m ON m.uuid = t.uuid
WHERE t.id IS DISTINCT FROM CASE WHEN t.blank THEN 0 ELSE m.id END
    OR t.id IS NULL AND num_nonnulls(t.uuid, t.written) > 0
GROUP BY n ORDER BY n
