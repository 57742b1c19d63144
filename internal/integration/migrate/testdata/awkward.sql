-- Shapes that real schemas have. Each comment gives the outcome that `snowkey migrate` owes it.
-- With no flags, the whole file migrates.

CREATE SCHEMA billing;

-- Rows from before the epoch, a nullable time without a zone, and a self-reference:
-- ID order is creation order.
CREATE TABLE accounts (
    id         uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    parent_id  uuid REFERENCES accounts ON DELETE SET NULL,
    name       text NOT NULL UNIQUE,
    api_token  uuid NOT NULL DEFAULT gen_random_uuid(), -- refers to nothing: stays a uuid
    created_at timestamp,
    updated_at timestamptz NOT NULL DEFAULT '2020-01-01Z',
    CHECK (parent_id <> id)                             -- still enforced afterwards
);
COMMENT ON COLUMN accounts.id IS 'Survives the swap.';

-- The backfill leaves every updated_at as it was, and the trigger still works afterwards.
CREATE FUNCTION touch() RETURNS trigger LANGUAGE plpgsql
AS $$ BEGIN NEW.updated_at = now(); RETURN NEW; END $$;
CREATE TRIGGER touch BEFORE UPDATE ON accounts FOR EACH ROW EXECUTE FUNCTION touch();

-- Quoted names, a key not named id, and a reference with no foreign key: found from the data.
CREATE TABLE "Order" (
    "orderId"   uuid PRIMARY KEY,
    "accountId" uuid NOT NULL,
    "select"    text,
    "createdAt" timestamptz NOT NULL,
    UNIQUE ("accountId", "orderId")
);
CREATE INDEX ON "Order" ("accountId", "createdAt" DESC) INCLUDE ("select") WHERE "select" IS NOT NULL;

-- Another schema, a composite foreign key, no creation time, and 63-byte names.
CREATE TABLE billing.invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x (
    id         uuid PRIMARY KEY,
    account_id uuid NOT NULL,
    order_reference_with_a_name_that_takes_up_every_one_of_63_bytes uuid NOT NULL,
    FOREIGN KEY (account_id, order_reference_with_a_name_that_takes_up_every_one_of_63_bytes)
        REFERENCES "Order" ("accountId", "orderId") ON DELETE CASCADE
);

-- What GORM makes of `ID string`: UUIDs as text, here with a time in Unix milliseconds.
CREATE TABLE labels (id text PRIMARY KEY, name text NOT NULL, created_at bigint);
CREATE TABLE account_labels (
    account_id uuid REFERENCES accounts,
    label_id   varchar(36) REFERENCES labels,
    PRIMARY KEY (account_id, label_id)
);

-- A text key that holds no UUIDs: left alone.
CREATE TABLE currencies (code text PRIMARY KEY);

-- A serial key, which stays, and a polymorphic reference. Some subjects were deleted: they get IDs
-- too, equal UUIDs get equal IDs, and their UUIDs can still be looked up after finalize.
CREATE TABLE audit_log (id bigserial PRIMARY KEY, subject_type text NOT NULL, subject_id uuid NOT NULL);

-- No primary key.
CREATE TABLE visits (account_id uuid NOT NULL REFERENCES accounts, path text);

-- Afterwards the views show bigints, and the policy compares them.
CREATE VIEW order_counts AS
    SELECT a.id, a.name, count(o.*) AS orders
    FROM accounts a LEFT JOIN "Order" o ON o."accountId" = a.id GROUP BY a.id;
CREATE VIEW busy_accounts AS SELECT id, name FROM order_counts WHERE orders > 2;
ALTER TABLE visits ENABLE ROW LEVEL SECURITY;
CREATE POLICY top_level ON visits USING (account_id IN (SELECT id FROM accounts WHERE parent_id IS NULL));

INSERT INTO accounts (id, name, created_at)
SELECT md5('a' || n)::uuid, 'account ' || n,
       CASE WHEN n % 50 > 0 THEN timestamp '2019-01-01' + n * interval '5 days' END
FROM generate_series(1, 400) n;
INSERT INTO accounts (id, parent_id, name, created_at)
SELECT md5('c' || n)::uuid, md5('a' || n)::uuid, 'child ' || n, '2025-03-01' FROM generate_series(1, 100) n;
INSERT INTO "Order"
SELECT md5('o' || n)::uuid, md5('a' || 1 + n % 400)::uuid, 'order ' || n, '2025-06-01Z' -- 5,000 in one ms
FROM generate_series(1, 5000) n;
INSERT INTO billing.invoice_lines_with_a_name_that_takes_up_every_one_of_63_bytes_x
SELECT md5('l' || "orderId")::uuid, "accountId", "orderId" FROM "Order";
INSERT INTO labels SELECT md5('t' || n)::uuid::text, 'label ' || n, 1735689600000 + n FROM generate_series(1, 20) n;
INSERT INTO account_labels SELECT md5('a' || n)::uuid, md5('t' || 1 + n % 20)::uuid::text FROM generate_series(1, 400) n;
INSERT INTO currencies VALUES ('EUR'), ('KRW');
INSERT INTO audit_log (subject_type, subject_id)
SELECT 'account', md5('a' || n)::uuid FROM generate_series(1, 410) n
UNION ALL SELECT 'order', md5('o' || n)::uuid FROM generate_series(1, 300) n;
INSERT INTO visits SELECT md5('a' || 1 + n % 400)::uuid, '/page/' || n FROM generate_series(1, 1000) n;
