CREATE SCHEMA parts;
CREATE TABLE shops (id uuid PRIMARY KEY DEFAULT gen_random_uuid(), name text UNIQUE);
INSERT INTO shops SELECT md5('shop' || n)::uuid, 's' || n FROM generate_series(1, 5) n;

-- A log with no primary key and no foreign key. One partition was made by itself, with its columns in another order.
CREATE TABLE logs (month int NOT NULL, shop_id uuid, shop_ids uuid[], note text) PARTITION BY RANGE (month);
CREATE INDEX ON logs (shop_id, month);
CREATE INDEX ON logs (shop_id, month DESC);
CREATE TABLE logs_1 PARTITION OF logs FOR VALUES FROM (1) TO (2);
CREATE TABLE parts.logs_2 (note text, shop_ids uuid[], shop_id uuid NOT NULL, month int CONSTRAINT logs_month_not_null NOT NULL);
ALTER TABLE logs ATTACH PARTITION parts.logs_2 FOR VALUES FROM (2) TO (3);
CREATE TABLE logs_rest PARTITION OF logs DEFAULT;
ALTER TABLE parts.logs_2 ADD PRIMARY KEY (shop_id, note), CLUSTER ON logs_2_pkey;
CREATE UNIQUE INDEX logs_1_own ON logs_1 (note, shop_id) WHERE shop_id IS NOT NULL;
COMMENT ON COLUMN logs_1.shop_id IS 'whose log';
INSERT INTO logs SELECT n % 3, md5('shop' || 1 + n % 5)::uuid, ARRAY[md5('shop1')::uuid], 'l' || n FROM generate_series(1, 30) n;

-- A table with a key of its own, on two levels, at both ends of foreign keys.
CREATE TABLE orders (
    id uuid DEFAULT gen_random_uuid(), month int, shop_id uuid NOT NULL REFERENCES shops ON DELETE CASCADE,
    name text NOT NULL, changes int DEFAULT 0,
    PRIMARY KEY (id, month), UNIQUE (shop_id, name, month), CHECK (id <> shop_id)
) PARTITION BY LIST (month);
CREATE TABLE orders_1 PARTITION OF orders FOR VALUES IN (1);
CREATE TABLE orders_2 PARTITION OF orders FOR VALUES IN (2, 3) PARTITION BY HASH (month);
CREATE TABLE orders_2a PARTITION OF orders_2 FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE orders_2b PARTITION OF orders_2 FOR VALUES WITH (MODULUS 2, REMAINDER 1);
CREATE INDEX orders_2_own ON orders_2 (shop_id);
ALTER TABLE orders_1 REPLICA IDENTITY USING INDEX orders_1_pkey;
CREATE FUNCTION count_change() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.changes = OLD.changes + 1; RETURN NEW; END';
CREATE TRIGGER count_change BEFORE UPDATE ON orders FOR EACH ROW EXECUTE FUNCTION count_change();
INSERT INTO orders SELECT md5('order' || n)::uuid, 1 + n % 3, md5('shop' || 1 + n % 5)::uuid, 'o' || n FROM generate_series(1, 30) n;

CREATE TABLE items (order_id uuid, month int, FOREIGN KEY (order_id, month) REFERENCES orders ON UPDATE CASCADE) PARTITION BY RANGE (month);
CREATE TABLE items_low PARTITION OF items FOR VALUES FROM (MINVALUE) TO (3);
CREATE TABLE items_high PARTITION OF items FOR VALUES FROM (3) TO (MAXVALUE);
INSERT INTO items SELECT id, month FROM orders;

CREATE TABLE refunds (month int, order_id uuid, FOREIGN KEY (month, order_id) REFERENCES orders (month, id) ON UPDATE CASCADE);
INSERT INTO refunds SELECT month, id FROM orders WHERE name < 'o2';

CREATE VIEW sales AS SELECT shop_id, count(*) FROM orders GROUP BY shop_id;
