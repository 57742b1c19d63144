-- ==== foreign key invoice_lines_with_a_name_tha_account_id_order_reference_w_fkey on billing.invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x, in the uuid shape
SELECT 0, count(*), min(concat_ws(' and ', ROW(t."account_id", t."order_reference_with_a_name_that_takes_up_every_one_of_63_bytes"), ROW(t."account_id_snowkey_new2", t."order_reference_with_a_name_that_takes_up_every_on_snowkey_new3")))
FROM "billing"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x" t
WHERE (num_nulls(t."account_id", t."order_reference_with_a_name_that_takes_up_every_one_of_63_bytes") = 0 OR num_nulls(t."account_id_snowkey_new2", t."order_reference_with_a_name_that_takes_up_every_on_snowkey_new3") = 0)
    AND NOT EXISTS (SELECT FROM "public"."Order" p WHERE p."accountId_snowkey_new2" = t."account_id_snowkey_new2" AND p."accountId" = t."account_id" AND p."orderId_snowkey_new1" = t."order_reference_with_a_name_that_takes_up_every_on_snowkey_new3" AND p."orderId" = t."order_reference_with_a_name_that_takes_up_every_one_of_63_bytes")
HAVING count(*) > 0;

-- ==== foreign key account_labels_account_id_fkey on public.account_labels, in the uuid shape
SELECT 0, count(*), min(concat_ws(' and ', ROW(t."account_id"), ROW(t."account_id_snowkey_new1")))
FROM "public"."account_labels" t
WHERE (num_nulls(t."account_id") = 0 OR num_nulls(t."account_id_snowkey_new1") = 0)
    AND NOT EXISTS (SELECT FROM "public"."accounts" p WHERE p."id_snowkey_new1" = t."account_id_snowkey_new1" AND p."id" = t."account_id")
HAVING count(*) > 0;

-- ==== foreign key account_labels_label_id_fkey on public.account_labels, in the uuid shape
SELECT 0, count(*), min(concat_ws(' and ', ROW(t."label_id"), ROW(t."label_id_snowkey_new2")))
FROM "public"."account_labels" t
WHERE (num_nulls(t."label_id") = 0 OR num_nulls(t."label_id_snowkey_new2") = 0)
    AND NOT EXISTS (SELECT FROM "public"."labels" p WHERE p."id_snowkey_new1" = t."label_id_snowkey_new2" AND p."id" = t."label_id")
HAVING count(*) > 0;

-- ==== foreign key accounts_parent_id_fkey on public.accounts, in the uuid shape
SELECT 0, count(*), min(concat_ws(' and ', ROW(t."parent_id"), ROW(t."parent_id_snowkey_new2")))
FROM "public"."accounts" t
WHERE (num_nulls(t."parent_id") = 0 OR num_nulls(t."parent_id_snowkey_new2") = 0)
    AND NOT EXISTS (SELECT FROM "public"."accounts" p WHERE p."id_snowkey_new1" = t."parent_id_snowkey_new2" AND p."id" = t."parent_id")
HAVING count(*) > 0;

-- ==== foreign key visits_account_id_fkey on public.visits, in the uuid shape
SELECT 0, count(*), min(concat_ws(' and ', ROW(t."account_id"), ROW(t."account_id_snowkey_new1")))
FROM "public"."visits" t
WHERE (num_nulls(t."account_id") = 0 OR num_nulls(t."account_id_snowkey_new1") = 0)
    AND NOT EXISTS (SELECT FROM "public"."accounts" p WHERE p."id_snowkey_new1" = t."account_id_snowkey_new1" AND p."id" = t."account_id")
HAVING count(*) > 0;

-- ==== the keys, in the uuid shape
SELECT n, count(*), min(concat_ws(' and ', coalesce(t.written, t.uuid::text), t.id))
FROM (
    SELECT 0, t."id"::uuid, NULL::text COLLATE "C", t."id_snowkey_new1", false FROM "public"."accounts" t
    UNION ALL SELECT 1, t."orderId"::uuid, NULL::text COLLATE "C", t."orderId_snowkey_new1", false FROM "public"."Order" t
    UNION ALL SELECT 2, t."accountId"::uuid, NULL::text COLLATE "C", t."accountId_snowkey_new2", t."accountId" = '00000000-0000-0000-0000-000000000000' FROM "public"."Order" t
    UNION ALL SELECT 3, t."id"::uuid, NULL::text COLLATE "C", t."id_snowkey_new1", false FROM "billing"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x" t
    UNION ALL SELECT 4, nullif(t."id", '')::uuid::uuid, t."id"::text COLLATE "C", t."id_snowkey_new1", false FROM "public"."labels" t
    UNION ALL SELECT 5, t."subject_id"::uuid, NULL::text COLLATE "C", t."subject_id_snowkey_new3", t."subject_id" = '00000000-0000-0000-0000-000000000000' FROM "public"."audit_log" t
) t (n, uuid, written, id, blank)
LEFT JOIN snowkey.map m ON m.uuid = t.uuid
WHERE t.id IS DISTINCT FROM CASE WHEN t.blank THEN 0 ELSE m.id END
    OR t.id IS NULL AND num_nonnulls(t.uuid, t.written) > 0
GROUP BY n ORDER BY n;

-- ==== foreign key invoice_lines_with_a_name_tha_account_id_order_reference_w_fkey on billing.invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x, in the bigint shape
SELECT 0, count(*), min(concat_ws(' and ', ROW(t."account_id_snowkey_old2", t."order_reference_with_a_name_that_takes_up_every_on_snowkey_old3"), ROW(t."account_id", t."order_reference_with_a_name_that_takes_up_every_one_of_63_bytes")))
FROM "billing"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x" t
WHERE (num_nulls(t."account_id_snowkey_old2", t."order_reference_with_a_name_that_takes_up_every_on_snowkey_old3") = 0 OR num_nulls(t."account_id", t."order_reference_with_a_name_that_takes_up_every_one_of_63_bytes") = 0)
    AND NOT EXISTS (SELECT FROM "public"."Order" p WHERE p."accountId" = t."account_id" AND p."accountId_snowkey_old2" = t."account_id_snowkey_old2" AND p."orderId" = t."order_reference_with_a_name_that_takes_up_every_one_of_63_bytes" AND p."legacy_uuid" = t."order_reference_with_a_name_that_takes_up_every_on_snowkey_old3")
HAVING count(*) > 0;

-- ==== foreign key account_labels_account_id_fkey on public.account_labels, in the bigint shape
SELECT 0, count(*), min(concat_ws(' and ', ROW(t."account_id_snowkey_old1"), ROW(t."account_id")))
FROM "public"."account_labels" t
WHERE (num_nulls(t."account_id_snowkey_old1") = 0 OR num_nulls(t."account_id") = 0)
    AND NOT EXISTS (SELECT FROM "public"."accounts" p WHERE p."id" = t."account_id" AND p."legacy_uuid" = t."account_id_snowkey_old1")
HAVING count(*) > 0;

-- ==== foreign key account_labels_label_id_fkey on public.account_labels, in the bigint shape
SELECT 0, count(*), min(concat_ws(' and ', ROW(t."label_id_snowkey_old2"), ROW(t."label_id")))
FROM "public"."account_labels" t
WHERE (num_nulls(t."label_id_snowkey_old2") = 0 OR num_nulls(t."label_id") = 0)
    AND NOT EXISTS (SELECT FROM "public"."labels" p WHERE p."id" = t."label_id" AND p."legacy_uuid" = t."label_id_snowkey_old2")
HAVING count(*) > 0;

-- ==== foreign key accounts_parent_id_fkey on public.accounts, in the bigint shape
SELECT 0, count(*), min(concat_ws(' and ', ROW(t."parent_id_snowkey_old2"), ROW(t."parent_id")))
FROM "public"."accounts" t
WHERE (num_nulls(t."parent_id_snowkey_old2") = 0 OR num_nulls(t."parent_id") = 0)
    AND NOT EXISTS (SELECT FROM "public"."accounts" p WHERE p."id" = t."parent_id" AND p."legacy_uuid" = t."parent_id_snowkey_old2")
HAVING count(*) > 0;

-- ==== foreign key visits_account_id_fkey on public.visits, in the bigint shape
SELECT 0, count(*), min(concat_ws(' and ', ROW(t."account_id_snowkey_old1"), ROW(t."account_id")))
FROM "public"."visits" t
WHERE (num_nulls(t."account_id_snowkey_old1") = 0 OR num_nulls(t."account_id") = 0)
    AND NOT EXISTS (SELECT FROM "public"."accounts" p WHERE p."id" = t."account_id" AND p."legacy_uuid" = t."account_id_snowkey_old1")
HAVING count(*) > 0;

-- ==== the keys, in the bigint shape
SELECT n, count(*), min(concat_ws(' and ', coalesce(t.written, t.uuid::text), t.id))
FROM (
    SELECT 0, t."legacy_uuid"::uuid, NULL::text COLLATE "C", t."id", false FROM "public"."accounts" t
    UNION ALL SELECT 1, t."legacy_uuid"::uuid, NULL::text COLLATE "C", t."orderId", false FROM "public"."Order" t
    UNION ALL SELECT 2, t."accountId_snowkey_old2"::uuid, NULL::text COLLATE "C", t."accountId", t."accountId_snowkey_old2" = '00000000-0000-0000-0000-000000000000' FROM "public"."Order" t
    UNION ALL SELECT 3, t."legacy_uuid"::uuid, NULL::text COLLATE "C", t."id", false FROM "billing"."invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x" t
    UNION ALL SELECT 4, nullif(t."legacy_uuid", '')::uuid::uuid, t."legacy_uuid"::text COLLATE "C", t."id", false FROM "public"."labels" t
    UNION ALL SELECT 5, t."subject_id_snowkey_old3"::uuid, NULL::text COLLATE "C", t."subject_id", t."subject_id_snowkey_old3" = '00000000-0000-0000-0000-000000000000' FROM "public"."audit_log" t
) t (n, uuid, written, id, blank)
LEFT JOIN snowkey.map m ON m.uuid = t.uuid
WHERE t.id IS DISTINCT FROM CASE WHEN t.blank THEN 0 ELSE m.id END
    OR t.id IS NULL AND num_nonnulls(t.uuid, t.written) > 0
GROUP BY n ORDER BY n;

