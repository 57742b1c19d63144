SELECT 0, count(*), min(concat_ws(' and ', left({{.UUIDs}}::text, 200), left({{.IDs}}::text, 200)))
FROM {{.Table.SQL}} t
WHERE ({{.UUIDs}} IS NULL) <> ({{.IDs}} IS NULL)
    OR array_dims({{.UUIDs}}) IS DISTINCT FROM array_dims({{.IDs}})
    OR EXISTS (
        SELECT FROM unnest({{.UUIDs}}, {{.IDs}}) e (key, id)
        WHERE (e.key IS NULL) <> (e.id IS NULL)
            OR e.id IS DISTINCT FROM CASE
                WHEN {{.IsBlank}} THEN 0
                ELSE (SELECT m.id FROM snowkey.map m WHERE m.uuid = {{.UUID}})
            END)
HAVING count(*) > 0
