-- The migration of store.sql as one would write it for a maintenance window: one transaction,
-- with the same IDs and memory settings. The benchmark also runs it with the two marked parts
-- exchanged, so that the UUID indexes are still there during the updates.
BEGIN;
SET LOCAL work_mem = '64MB';
SET LOCAL maintenance_work_mem = '256MB';
LOCK users, orders, items;

CREATE TEMP TABLE map AS
SELECT id AS uuid, (slot >> 12 << 22) | (1023 << 12) | (slot & 4095) AS id FROM (
    SELECT id, n + max(tick * 4096 - n) OVER (ORDER BY created_at, id ROWS UNBOUNDED PRECEDING) AS slot FROM (
        SELECT id, created_at, floor(date_part('epoch', created_at) * 1000)::bigint - 1704067200000 AS tick, row_number() OVER (ORDER BY created_at, id) AS n
        FROM (SELECT id, created_at FROM users UNION ALL SELECT id, created_at FROM orders UNION ALL SELECT id, created_at FROM items) everything
    ) numbered) spaced;
ANALYZE map;

ALTER TABLE items ADD new_id bigint, ADD new_order_id bigint;
ALTER TABLE orders ADD new_id bigint, ADD new_user_id bigint;
ALTER TABLE users ADD new_id bigint;
-- part
ALTER TABLE items DROP CONSTRAINT items_order_id_fkey, DROP CONSTRAINT items_pkey;
ALTER TABLE orders DROP CONSTRAINT orders_user_id_fkey, DROP CONSTRAINT orders_pkey;
ALTER TABLE users DROP CONSTRAINT users_pkey;
DROP INDEX orders_user_id_idx, items_order_id_idx;
-- part
UPDATE users t SET new_id = k.id FROM map k WHERE k.uuid = t.id;
UPDATE orders t SET new_id = k.id, new_user_id = r.id FROM map k, map r WHERE k.uuid = t.id AND r.uuid = t.user_id;
UPDATE items t SET new_id = k.id, new_order_id = r.id FROM map k, map r WHERE k.uuid = t.id AND r.uuid = t.order_id;
-- part
ALTER TABLE users RENAME id TO legacy_uuid;
ALTER TABLE users RENAME new_id TO id;
ALTER TABLE users ALTER legacy_uuid DROP NOT NULL, ALTER legacy_uuid DROP DEFAULT, ADD PRIMARY KEY (id), ADD UNIQUE (legacy_uuid);
ALTER TABLE orders DROP user_id;
ALTER TABLE orders RENAME id TO legacy_uuid;
ALTER TABLE orders RENAME new_id TO id;
ALTER TABLE orders RENAME new_user_id TO user_id;
ALTER TABLE orders ALTER legacy_uuid DROP NOT NULL, ALTER legacy_uuid DROP DEFAULT, ALTER user_id SET NOT NULL,
    ADD PRIMARY KEY (id), ADD UNIQUE (legacy_uuid), ADD FOREIGN KEY (user_id) REFERENCES users;
ALTER TABLE items DROP order_id;
ALTER TABLE items RENAME id TO legacy_uuid;
ALTER TABLE items RENAME new_id TO id;
ALTER TABLE items RENAME new_order_id TO order_id;
ALTER TABLE items ALTER legacy_uuid DROP NOT NULL, ALTER legacy_uuid DROP DEFAULT, ALTER order_id SET NOT NULL,
    ADD PRIMARY KEY (id), ADD UNIQUE (legacy_uuid), ADD FOREIGN KEY (order_id) REFERENCES orders;
CREATE INDEX ON orders (user_id);
CREATE INDEX ON items (order_id);
ANALYZE users, orders, items;
COMMIT;
