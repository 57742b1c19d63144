-- The benchmarks' tables. {users} stands for a number.
CREATE TABLE users (id uuid NOT NULL DEFAULT gen_random_uuid(), name text NOT NULL, visits int NOT NULL DEFAULT 0, created_at timestamptz NOT NULL DEFAULT now());
CREATE TABLE orders (id uuid NOT NULL DEFAULT gen_random_uuid(), user_id uuid NOT NULL, note text DEFAULT 'leave it with the neighbours', created_at timestamptz NOT NULL DEFAULT now());
CREATE TABLE items (id uuid NOT NULL DEFAULT gen_random_uuid(), order_id uuid NOT NULL, sku text DEFAULT 'SKU-0000-0000', quantity int DEFAULT 1, created_at timestamptz NOT NULL DEFAULT now());

INSERT INTO users (id, name, created_at)
SELECT md5('u' || n)::uuid, 'user ' || n, timestamptz '2024-06-01Z' + n * interval '30 s' FROM generate_series(1, {users}) n;
INSERT INTO orders (id, user_id, created_at)
SELECT md5('o' || n)::uuid, md5('u' || 1 + n::bigint * 7919 % {users})::uuid, timestamptz '2024-06-01Z' + n * interval '10 s' FROM generate_series(1, 3 * {users}) n;
INSERT INTO items (id, order_id, created_at)
SELECT md5('i' || n)::uuid, md5('o' || (n + 1) / 2)::uuid, timestamptz '2024-06-01Z' + n * interval '5 s' FROM generate_series(1, 6 * {users}) n;

ALTER TABLE users ADD PRIMARY KEY (id), ADD UNIQUE (name);
ALTER TABLE orders ADD PRIMARY KEY (id), ADD FOREIGN KEY (user_id) REFERENCES users;
ALTER TABLE items ADD PRIMARY KEY (id), ADD FOREIGN KEY (order_id) REFERENCES orders;
CREATE INDEX ON orders (user_id);
CREATE INDEX ON items (order_id);
