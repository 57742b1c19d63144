-- ==== the keys, in the uuid shape
SELECT n, count(*), min(concat_ws(' and ', coalesce(t.written, t.uuid::text), t.id))
FROM (
    SELECT 0, nullif(t."id", '')::uuid::uuid, t."id"::text COLLATE "C", t."id_snowkey_new1", false FROM "public"."tags" t
    UNION ALL SELECT 1, nullif(t."parent", '')::uuid::uuid, t."parent"::text COLLATE "C", t."parent_snowkey_new2", t."parent" IN ('', '00000000-0000-0000-0000-000000000000') FROM "public"."tags" t
) t (n, uuid, written, id, blank)
LEFT JOIN snowkey.map m ON m.uuid = t.uuid
WHERE t.id IS DISTINCT FROM CASE WHEN t.blank THEN 0 ELSE m.id END
    OR t.id IS NULL AND num_nonnulls(t.uuid, t.written) > 0
GROUP BY n ORDER BY n;

-- ==== the keys, in the bigint shape
SELECT n, count(*), min(concat_ws(' and ', coalesce(t.written, t.uuid::text), t.id))
FROM (
    SELECT 0, nullif(t."legacy_uuid", '')::uuid::uuid, t."legacy_uuid"::text COLLATE "C", t."id", false FROM "public"."tags" t
    UNION ALL SELECT 1, nullif(t."parent_snowkey_old2", '')::uuid::uuid, t."parent_snowkey_old2"::text COLLATE "C", t."parent", t."parent_snowkey_old2" IN ('', '00000000-0000-0000-0000-000000000000') FROM "public"."tags" t
) t (n, uuid, written, id, blank)
LEFT JOIN snowkey.map m ON m.uuid = t.uuid
WHERE t.id IS DISTINCT FROM CASE WHEN t.blank THEN 0 ELSE m.id END
    OR t.id IS NULL AND num_nonnulls(t.uuid, t.written) > 0
GROUP BY n ORDER BY n;

