-- ==== foreign key docs_team_id_fkey on public.docs, in the uuid shape
SELECT 0, count(*), min(concat_ws(' and ', ROW(t."team_id"), ROW(t."team_id_snowkey_new1")))
FROM "public"."docs" t
WHERE (num_nulls(t."team_id") = 0 OR num_nulls(t."team_id_snowkey_new1") = 0)
    AND NOT EXISTS (SELECT FROM "public"."teams" p WHERE p."id_snowkey_new1" = t."team_id_snowkey_new1" AND p."id" = t."team_id")
HAVING count(*) > 0;

-- ==== foreign key boss on public.members, in the uuid shape
SELECT 0, count(*), min(concat_ws(' and ', ROW(t."team_id", t."boss_id"), ROW(t."team_id_snowkey_new2", t."boss_id_snowkey_new3")))
FROM "public"."members" t
WHERE (num_nulls(t."team_id", t."boss_id") = 0 OR num_nulls(t."team_id_snowkey_new2", t."boss_id_snowkey_new3") = 0)
    AND NOT EXISTS (SELECT FROM "public"."members" p WHERE p."team_id_snowkey_new2" = t."team_id_snowkey_new2" AND p."team_id" = t."team_id" AND p."id_snowkey_new1" = t."boss_id_snowkey_new3" AND p."id" = t."boss_id")
HAVING count(*) > 0;

-- ==== foreign key members_team_id_fkey on public.members, in the uuid shape
SELECT 0, count(*), min(concat_ws(' and ', ROW(t."team_id"), ROW(t."team_id_snowkey_new2")))
FROM "public"."members" t
WHERE (num_nulls(t."team_id") = 0 OR num_nulls(t."team_id_snowkey_new2") = 0)
    AND NOT EXISTS (SELECT FROM "public"."teams" p WHERE p."id_snowkey_new1" = t."team_id_snowkey_new2" AND p."id" = t."team_id")
HAVING count(*) > 0;

-- ==== foreign key profiles_member_id_fkey on public.profiles, in the uuid shape
SELECT 0, count(*), min(concat_ws(' and ', ROW(t."member_id"), ROW(t."member_id_snowkey_new1")))
FROM "public"."profiles" t
WHERE (num_nulls(t."member_id") = 0 OR num_nulls(t."member_id_snowkey_new1") = 0)
    AND NOT EXISTS (SELECT FROM "public"."members" p WHERE p."id_snowkey_new1" = t."member_id_snowkey_new1" AND p."id" = t."member_id")
HAVING count(*) > 0;

-- ==== the keys, in the uuid shape
SELECT n, count(*), min(concat_ws(' and ', coalesce(t.written, t.uuid::text), t.id))
FROM (
    SELECT 0, t."id"::uuid, NULL::text COLLATE "C", t."id_snowkey_new1", false FROM "public"."teams" t
    UNION ALL SELECT 1, t."id"::uuid, NULL::text COLLATE "C", t."id_snowkey_new1", false FROM "public"."members" t
    UNION ALL SELECT 2, t."id"::uuid, NULL::text COLLATE "C", t."id_snowkey_new2", false FROM "public"."docs" t
    UNION ALL SELECT 3, nullif(t."id", '')::uuid::uuid, t."id"::text COLLATE "C", t."id_snowkey_new1", false FROM "public"."tags" t
    UNION ALL SELECT 4, nullif(t."parent", '')::uuid::uuid, t."parent"::text COLLATE "C", t."parent_snowkey_new2", t."parent" IN ('', '00000000-0000-0000-0000-000000000000') FROM "public"."tags" t
    UNION ALL SELECT 5, t."team"::uuid, NULL::text COLLATE "C", t."team_snowkey_new3", t."team" = '00000000-0000-0000-0000-000000000000' FROM "public"."tags" t
) t (n, uuid, written, id, blank)
LEFT JOIN snowkey.map m ON m.uuid = t.uuid
WHERE t.id IS DISTINCT FROM CASE WHEN t.blank THEN 0 ELSE m.id END
    OR t.id IS NULL AND num_nonnulls(t.uuid, t.written) > 0
GROUP BY n ORDER BY n;

-- ==== foreign key docs_team_id_fkey on public.docs, in the bigint shape
SELECT 0, count(*), min(concat_ws(' and ', ROW(t."team_id_snowkey_old1"), ROW(t."team_id")))
FROM "public"."docs" t
WHERE (num_nulls(t."team_id_snowkey_old1") = 0 OR num_nulls(t."team_id") = 0)
    AND NOT EXISTS (SELECT FROM "public"."teams" p WHERE p."id" = t."team_id" AND p."legacy_uuid" = t."team_id_snowkey_old1")
HAVING count(*) > 0;

-- ==== foreign key boss on public.members, in the bigint shape
SELECT 0, count(*), min(concat_ws(' and ', ROW(t."team_id_snowkey_old2", t."boss_id_snowkey_old3"), ROW(t."team_id", t."boss_id")))
FROM "public"."members" t
WHERE (num_nulls(t."team_id_snowkey_old2", t."boss_id_snowkey_old3") = 0 OR num_nulls(t."team_id", t."boss_id") = 0)
    AND NOT EXISTS (SELECT FROM "public"."members" p WHERE p."team_id" = t."team_id" AND p."team_id_snowkey_old2" = t."team_id_snowkey_old2" AND p."id" = t."boss_id" AND p."legacy_uuid" = t."boss_id_snowkey_old3")
HAVING count(*) > 0;

-- ==== foreign key members_team_id_fkey on public.members, in the bigint shape
SELECT 0, count(*), min(concat_ws(' and ', ROW(t."team_id_snowkey_old2"), ROW(t."team_id")))
FROM "public"."members" t
WHERE (num_nulls(t."team_id_snowkey_old2") = 0 OR num_nulls(t."team_id") = 0)
    AND NOT EXISTS (SELECT FROM "public"."teams" p WHERE p."id" = t."team_id" AND p."legacy_uuid" = t."team_id_snowkey_old2")
HAVING count(*) > 0;

-- ==== foreign key profiles_member_id_fkey on public.profiles, in the bigint shape
SELECT 0, count(*), min(concat_ws(' and ', ROW(t."legacy_uuid"), ROW(t."member_id")))
FROM "public"."profiles" t
WHERE (num_nulls(t."legacy_uuid") = 0 OR num_nulls(t."member_id") = 0)
    AND NOT EXISTS (SELECT FROM "public"."members" p WHERE p."id" = t."member_id" AND p."legacy_uuid" = t."legacy_uuid")
HAVING count(*) > 0;

-- ==== the keys, in the bigint shape
SELECT n, count(*), min(concat_ws(' and ', coalesce(t.written, t.uuid::text), t.id))
FROM (
    SELECT 0, t."legacy_uuid"::uuid, NULL::text COLLATE "C", t."id", false FROM "public"."teams" t
    UNION ALL SELECT 1, t."legacy_uuid"::uuid, NULL::text COLLATE "C", t."id", false FROM "public"."members" t
    UNION ALL SELECT 2, t."legacy_uuid"::uuid, NULL::text COLLATE "C", t."id", false FROM "public"."docs" t
    UNION ALL SELECT 3, nullif(t."legacy_uuid", '')::uuid::uuid, t."legacy_uuid"::text COLLATE "C", t."id", false FROM "public"."tags" t
    UNION ALL SELECT 4, nullif(t."parent_snowkey_old2", '')::uuid::uuid, t."parent_snowkey_old2"::text COLLATE "C", t."parent", t."parent_snowkey_old2" IN ('', '00000000-0000-0000-0000-000000000000') FROM "public"."tags" t
    UNION ALL SELECT 5, t."team_snowkey_old3"::uuid, NULL::text COLLATE "C", t."team", t."team_snowkey_old3" = '00000000-0000-0000-0000-000000000000' FROM "public"."tags" t
) t (n, uuid, written, id, blank)
LEFT JOIN snowkey.map m ON m.uuid = t.uuid
WHERE t.id IS DISTINCT FROM CASE WHEN t.blank THEN 0 ELSE m.id END
    OR t.id IS NULL AND num_nonnulls(t.uuid, t.written) > 0
GROUP BY n ORDER BY n;

