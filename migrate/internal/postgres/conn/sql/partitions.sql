{{- /* A hash of the partitions that some tables have, and of their indexes. It changes if one is attached again. */ -}}
WITH RECURSIVE tree (oid, detaching, attached_by) AS (
    SELECT to_regclass(name)::oid, false, '' FROM unnest(ARRAY[{{literals .}}]::text[]) name
    UNION ALL
    SELECT below.* FROM tree, LATERAL (
        SELECT inhrelid, inhdetachpending, xmin::text FROM pg_catalog.pg_inherits
        WHERE inhparent = tree.oid OFFSET 0) below
)
SELECT md5(string_agg(concat(oid, detaching, attached_by, ARRAY(
    SELECT indexrelid FROM pg_catalog.pg_index WHERE indrelid = tree.oid ORDER BY 1)), ' ' ORDER BY oid))
FROM tree
