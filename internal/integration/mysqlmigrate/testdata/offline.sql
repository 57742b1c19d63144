-- The store's migration as one would write it by hand for a maintenance window. It checks nothing.
CREATE TABLE by_id (id bigint PRIMARY KEY, uuid binary(16) NOT NULL)
SELECT TIMESTAMPDIFF(MICROSECOND, '2024-01-01', created_at) DIV 1000 << 22 | 1023 << 12 | kind AS id,
  UNHEX(REPLACE(id, '-', '')) AS uuid
FROM (SELECT id, created_at, 0 AS kind FROM users
  UNION ALL SELECT id, created_at, 1 FROM orders
  UNION ALL SELECT id, created_at, 2 FROM items) all_keys ORDER BY 1;
CREATE TABLE by_uuid (uuid binary(16) PRIMARY KEY, id bigint NOT NULL) SELECT uuid, id FROM by_id ORDER BY uuid;

CREATE TABLE new_users (id bigint PRIMARY KEY, email varchar(80) NOT NULL UNIQUE, balance int NOT NULL DEFAULT 0,
  created_at datetime(3) NOT NULL, legacy_uuid varchar(36) UNIQUE);
INSERT INTO new_users SELECT k.id, email, balance, created_at, u.id FROM users u
  STRAIGHT_JOIN by_uuid k ON k.uuid = UNHEX(REPLACE(u.id, '-', '')) ORDER BY k.id;

CREATE TABLE new_orders (id bigint PRIMARY KEY, user_id bigint NOT NULL, total int NOT NULL,
  created_at datetime(3) NOT NULL, legacy_uuid varchar(36) UNIQUE, KEY (user_id));
INSERT INTO new_orders SELECT k.id, r.id, total, created_at, o.id FROM orders o
  STRAIGHT_JOIN by_uuid k ON k.uuid = UNHEX(REPLACE(o.id, '-', ''))
  STRAIGHT_JOIN by_uuid r ON r.uuid = UNHEX(REPLACE(o.user_id, '-', '')) ORDER BY k.id;

CREATE TABLE new_items (id bigint PRIMARY KEY, order_id bigint NOT NULL, quantity int NOT NULL,
  created_at datetime(3) NOT NULL, legacy_uuid varchar(36) UNIQUE, KEY (order_id));
INSERT INTO new_items SELECT k.id, r.id, quantity, created_at, i.id FROM items i
  STRAIGHT_JOIN by_uuid k ON k.uuid = UNHEX(REPLACE(i.id, '-', ''))
  STRAIGHT_JOIN by_uuid r ON r.uuid = UNHEX(REPLACE(i.order_id, '-', '')) ORDER BY k.id;

SET foreign_key_checks = 0;
DROP TABLE items, orders, users;
RENAME TABLE new_users TO users, new_orders TO orders, new_items TO items;
ALTER TABLE orders ADD CONSTRAINT orders_user FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE;
ALTER TABLE items ADD CONSTRAINT items_order FOREIGN KEY (order_id) REFERENCES orders (id) ON DELETE CASCADE;
