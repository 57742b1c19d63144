{{if .First}}CREATE TABLE snowkey.map AS{{else}}INSERT INTO snowkey.map{{end}}
WITH wanted AS {{if not .First}}MATERIALIZED {{end}}(
{{- if .First}}
    SELECT uuid, spelling, t, {{.Slot}} AS slot FROM (
{{- else}}
    -- Any slot up to the forgotten ID's may have been given out.
    SELECT uuid, spelling, t, greatest({{.Slot}},
        (SELECT {{.SlotOfID}} + 1 FROM {{.ForgottenID}} forgotten (id))
    ) AS slot FROM (
{{- end}}
    {{- if .Distinct}}
        SELECT uuid, spelling, t FROM (
            {{.Keys}}
        ) keys (uuid, spelling, t)
        {{- if .Loose}}
        UNION ALL SELECT uuid, NULL, min(t) FROM (
            {{.Loose}}
        ) loose (uuid, spelling, t) WHERE NOT EXISTS (SELECT FROM (
            {{.Keys}}
        ) keys (uuid) WHERE keys.uuid = loose.uuid) GROUP BY uuid
        {{- end}}
    {{- else}}
        SELECT DISTINCT ON (uuid) uuid, CASE WHEN own THEN spelling END AS spelling, t FROM (
            {{.Keys}}
            {{- if .Loose}}
            UNION ALL {{.Loose}}
            {{- end}}
        ) found (uuid, spelling, t, own)
        {{- if not .First}}
        {{- /* The planner cannot tell that the rows are few. OFFSET makes it look each one up. */}}
        WHERE NOT EXISTS (SELECT FROM snowkey.map m WHERE m.uuid = found.uuid{{if .Few}} OFFSET 0{{end}})
        {{- end}}
        ORDER BY uuid, own DESC, found.spelling, t
    {{- end}}
    ) born
{{- if not .First}}
), taken AS MATERIALIZED (
    SELECT {{.SlotOfID}} AS slot FROM snowkey.map
    WHERE id >= (SELECT min({{.ID}}) FROM wanted) AND {{.IsSeeded}}
), free AS (
    -- Count in free slots only, so that new IDs fall between those that the map already has.
    SELECT uuid, spelling, t, slot - count(*) FILTER (WHERE uuid IS NULL) OVER (ORDER BY slot, uuid ROWS UNBOUNDED PRECEDING) AS slot
    FROM (SELECT * FROM wanted UNION ALL SELECT NULL, NULL, NULL, slot FROM taken) merged
{{- end}}
), spaced AS (
    -- Each row takes its own slot, or the one after the previous row's if that is later.
    SELECT uuid, spelling, {{if .First}}n, {{end}}n + max(slot - n) OVER (ORDER BY t NULLS FIRST, uuid ROWS UNBOUNDED PRECEDING) AS slot
    FROM (SELECT *, row_number() OVER (ORDER BY t NULLS FIRST, uuid ROWS UNBOUNDED PRECEDING) AS n
        FROM {{if .First}}wanted{{else}}free WHERE uuid IS NOT NULL{{end}}) numbered
)
{{- if .First}}
SELECT uuid, {{.ID}} AS id, spelling FROM spaced
-- Always true: the locks show others the progress.
WHERE {{.Mark}}
{{- else}}
SELECT uuid, {{.ID}}, spelling FROM (
    SELECT uuid, spelling, slot + count(*) FILTER (WHERE uuid IS NULL) OVER (ORDER BY slot, uuid NULLS FIRST ROWS UNBOUNDED PRECEDING) AS slot
    FROM (SELECT * FROM spaced UNION ALL SELECT NULL, NULL, slot + 1 - row_number() OVER (ORDER BY slot) FROM taken) merged
) placed WHERE uuid IS NOT NULL
ON CONFLICT DO NOTHING
{{- end}}
