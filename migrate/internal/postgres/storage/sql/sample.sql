{{- /* The rows of evenly spaced pages. A value too long for its row leaves a pointer of 18 bytes there. */ -}}
SELECT json_build_object(
    'Rows', count(*),
    'Values', ARRAY[{{range $i, $c := .Columns}}{{if $i}}, {{end}}count(pg_column_size(t.{{ident $c}})){{end}}],
    'Widths', ARRAY[{{range $i, $c := .Columns}}{{if $i}},{{end}}
        coalesce(avg(CASE WHEN pg_column_size(t.{{ident $c}}) > 2000 THEN 18 ELSE pg_column_size(t.{{ident $c}}) END), 0)
    {{- end}}]::int[])
FROM generate_series(0, {{.Sampled}} - 1) picked (n), LATERAL (
    SELECT * FROM ONLY {{.Table}} stored
    WHERE ctid >= format('(%s,0)', picked.n::bigint * {{.Pages}} / {{.Sampled}})::tid
        AND ctid < format('(%s,0)', picked.n::bigint * {{.Pages}} / {{.Sampled}} + 1)::tid
    OFFSET 0
) t
