-- ==== foreign key orders_user_id_fkey on public.orders, in the uuid shape
SELECT 0, count(*), min(concat_ws(' and ', ROW(t."user_id"), ROW(t."user_id_snowkey_new2")))
FROM "public"."orders" t
WHERE (num_nulls(t."user_id") = 0 OR num_nulls(t."user_id_snowkey_new2") = 0)
    AND NOT EXISTS (SELECT FROM "public"."users" p WHERE p."id_snowkey_new1" = t."user_id_snowkey_new2" AND p."id" = t."user_id")
HAVING count(*) > 0;

-- ==== foreign key tallies_user_id_fkey on public.tallies, in the uuid shape
SELECT 0, count(*), min(concat_ws(' and ', ROW(t."user_id"), ROW(t."user_id_snowkey_new1")))
FROM "public"."tallies" t
WHERE (num_nulls(t."user_id") = 0 OR num_nulls(t."user_id_snowkey_new1") = 0)
    AND NOT EXISTS (SELECT FROM "public"."users" p WHERE p."id_snowkey_new1" = t."user_id_snowkey_new1" AND p."id" = t."user_id")
HAVING count(*) > 0;

-- ==== foreign key users_best_order_fkey on public.users, in the uuid shape
SELECT 0, count(*), min(concat_ws(' and ', ROW(t."best_order"), ROW(t."best_order_snowkey_new3")))
FROM "public"."users" t
WHERE (num_nulls(t."best_order") = 0 OR num_nulls(t."best_order_snowkey_new3") = 0)
    AND NOT EXISTS (SELECT FROM "public"."orders" p WHERE p."id_snowkey_new1" = t."best_order_snowkey_new3" AND p."id" = t."best_order")
HAVING count(*) > 0;

-- ==== the keys, in the uuid shape
SELECT n, count(*), min(concat_ws(' and ', coalesce(t.written, t.uuid::text), t.id))
FROM (
    SELECT 0, t."id"::uuid, NULL::text COLLATE "C", t."id_snowkey_new1", false FROM "public"."users" t
    UNION ALL SELECT 1, t."id"::uuid, NULL::text COLLATE "C", t."id_snowkey_new1", false FROM "public"."orders" t
    UNION ALL SELECT 2, t."subject"::uuid, NULL::text COLLATE "C", t."subject_snowkey_new1", t."subject" = '00000000-0000-0000-0000-000000000000' FROM "public"."notes" t
) t (n, uuid, written, id, blank)
LEFT JOIN snowkey.map m ON m.uuid = t.uuid
WHERE t.id IS DISTINCT FROM CASE WHEN t.blank THEN 0 ELSE m.id END
    OR t.id IS NULL AND num_nonnulls(t.uuid, t.written) > 0
GROUP BY n ORDER BY n;

-- ==== foreign key orders_user_id_fkey on public.orders, in the bigint shape
SELECT 0, count(*), min(concat_ws(' and ', ROW(t."user_id_snowkey_old2"), ROW(t."user_id")))
FROM "public"."orders" t
WHERE (num_nulls(t."user_id_snowkey_old2") = 0 OR num_nulls(t."user_id") = 0)
    AND NOT EXISTS (SELECT FROM "public"."users" p WHERE p."id" = t."user_id" AND p."legacy_uuid" = t."user_id_snowkey_old2")
HAVING count(*) > 0;

-- ==== foreign key tallies_user_id_fkey on public.tallies, in the bigint shape
SELECT 0, count(*), min(concat_ws(' and ', ROW(t."user_id_snowkey_old1"), ROW(t."user_id")))
FROM "public"."tallies" t
WHERE (num_nulls(t."user_id_snowkey_old1") = 0 OR num_nulls(t."user_id") = 0)
    AND NOT EXISTS (SELECT FROM "public"."users" p WHERE p."id" = t."user_id" AND p."legacy_uuid" = t."user_id_snowkey_old1")
HAVING count(*) > 0;

-- ==== foreign key users_best_order_fkey on public.users, in the bigint shape
SELECT 0, count(*), min(concat_ws(' and ', ROW(t."best_order_snowkey_old3"), ROW(t."best_order")))
FROM "public"."users" t
WHERE (num_nulls(t."best_order_snowkey_old3") = 0 OR num_nulls(t."best_order") = 0)
    AND NOT EXISTS (SELECT FROM "public"."orders" p WHERE p."id" = t."best_order" AND p."legacy_uuid" = t."best_order_snowkey_old3")
HAVING count(*) > 0;

-- ==== the keys, in the bigint shape
SELECT n, count(*), min(concat_ws(' and ', coalesce(t.written, t.uuid::text), t.id))
FROM (
    SELECT 0, t."legacy_uuid"::uuid, NULL::text COLLATE "C", t."id", false FROM "public"."users" t
    UNION ALL SELECT 1, t."legacy_uuid"::uuid, NULL::text COLLATE "C", t."id", false FROM "public"."orders" t
    UNION ALL SELECT 2, t."subject_snowkey_old1"::uuid, NULL::text COLLATE "C", t."subject", t."subject_snowkey_old1" = '00000000-0000-0000-0000-000000000000' FROM "public"."notes" t
) t (n, uuid, written, id, blank)
LEFT JOIN snowkey.map m ON m.uuid = t.uuid
WHERE t.id IS DISTINCT FROM CASE WHEN t.blank THEN 0 ELSE m.id END
    OR t.id IS NULL AND num_nonnulls(t.uuid, t.written) > 0
GROUP BY n ORDER BY n;

