-- 36 related tables. t1 to t33 form a tree, with 200 rows each.
CREATE TABLE customers (
    id         uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    email      text NOT NULL UNIQUE,
    total      int NOT NULL DEFAULT 0,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE TABLE orders (
    id          uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    customer_id uuid NOT NULL REFERENCES customers,
    created_at  timestamptz NOT NULL DEFAULT now()
);
CREATE TABLE jobs (
    id         uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    order_id   uuid NOT NULL REFERENCES orders,
    runs       int NOT NULL DEFAULT 0,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON orders (customer_id);
CREATE INDEX ON jobs (created_at) WHERE runs = 0;
INSERT INTO customers (email) SELECT n || '@example.com' FROM generate_series(1, 1000) n;

DO $$ BEGIN FOR i IN 1..33 LOOP
    EXECUTE format($sql$
        CREATE TABLE t%1$s (
            id         uuid PRIMARY KEY DEFAULT gen_random_uuid(),
            parent_id  uuid REFERENCES t%2$s,
            n          int NOT NULL,
            hits       int NOT NULL DEFAULT 0,
            note       text,
            created_at timestamptz NOT NULL DEFAULT now()
        );
        INSERT INTO t%1$s (parent_id, n) SELECT p.id, g FROM generate_series(1, 200) g LEFT JOIN t%2$s p ON p.n = g;
        CREATE INDEX ON t%1$s (parent_id);
        CREATE INDEX ON t%1$s (n);
        ANALYZE t%1$s$sql$, i, greatest(1, i / 2));
END LOOP; END $$
