UPDATE snowkey.map SET spelling = stale.spelling FROM (
    SELECT m.id, {{.Spelling}}
    FROM {{.Table.SQL}} stored JOIN snowkey.map m ON m.uuid = {{.UUID}}
    WHERE m.spelling IS DISTINCT FROM {{.Spelling}}{{.IfRecent}}
    {{- if .Live}}
    FOR KEY SHARE OF stored
    {{- end}}
) stale (id, spelling) WHERE map.id = stale.id
