-- A foreign key has a copy for each partition of its parent. This notes their names, for name_copies.
SELECT set_config({{literal .Setting}}, coalesce(jsonb_object_agg(confrelid, conname), '{}')::text, true)
FROM pg_constraint WHERE oid IN ({{template "copies" .}})

{{- define "copies"}}
    WITH RECURSIVE copies AS (
        SELECT oid, conrelid FROM pg_constraint WHERE conrelid = {{literal .On.SQL}}::regclass AND conname = {{literal .Name}}
        UNION ALL
        SELECT k.oid, k.conrelid FROM copies JOIN pg_constraint k ON (conparentid, k.conrelid) = (copies.oid, copies.conrelid)
    )
    SELECT oid FROM copies
{{- end}}
