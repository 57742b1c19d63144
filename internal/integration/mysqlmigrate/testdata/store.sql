-- Users, their orders and those orders' items, 1 to 3 to 6, with random keys and in the order of their creation.
CREATE TABLE users (
  id char(36) NOT NULL PRIMARY KEY,
  email varchar(80) NOT NULL UNIQUE,
  balance int NOT NULL DEFAULT 0,
  created_at datetime(3) NOT NULL DEFAULT CURRENT_TIMESTAMP(3)
);
CREATE TABLE orders (
  id char(36) NOT NULL PRIMARY KEY,
  user_id char(36) NOT NULL,
  total int NOT NULL,
  created_at datetime(3) NOT NULL DEFAULT CURRENT_TIMESTAMP(3),
  KEY (user_id),
  CONSTRAINT orders_user FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
);
CREATE TABLE items (
  id char(36) NOT NULL PRIMARY KEY,
  order_id char(36) NOT NULL,
  quantity int NOT NULL,
  created_at datetime(3) NOT NULL DEFAULT CURRENT_TIMESTAMP(3),
  KEY (order_id),
  CONSTRAINT items_order FOREIGN KEY (order_id) REFERENCES orders (id) ON DELETE CASCADE
);

CREATE TABLE digits (d int PRIMARY KEY);
INSERT INTO digits VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);
CREATE VIEW numbers AS SELECT a.d + 10 * b.d + 100 * c.d + 1000 * e.d + 10000 * f.d + 100000 * g.d AS n
  FROM digits a, digits b, digits c, digits e, digits f, digits g;

INSERT INTO users SELECT {uuid 'u', n}, CONCAT('user', n, '@example.com'), 0, '2025-01-01' + INTERVAL 60 * n SECOND
  FROM numbers WHERE n < {users} ORDER BY n;
INSERT INTO orders SELECT {uuid 'o', n}, {uuid 'u', n DIV 3}, n % 100, '2025-01-01' + INTERVAL 20 * n SECOND
  FROM numbers WHERE n < 3 * {users} ORDER BY n;
INSERT INTO items SELECT {uuid 'i', n}, {uuid 'o', n DIV 2}, n % 5, '2025-01-01' + INTERVAL 10 * n SECOND
  FROM numbers WHERE n < 6 * {users} ORDER BY n;

DROP VIEW numbers;
DROP TABLE digits;
ANALYZE TABLE users, orders, items;
