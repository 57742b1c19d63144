-- A small schema with a cycle, a deferred key, a join table, a shared key and a loose reference.
CREATE TABLE users (
    id         uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    name       text NOT NULL UNIQUE,
    best_order uuid,
    created_at timestamptz NOT NULL DEFAULT now(),
    updated_at timestamptz NOT NULL DEFAULT '2020-01-01Z'
);
CREATE TABLE orders (
    id         uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    user_id    uuid NOT NULL REFERENCES users ON DELETE CASCADE ON UPDATE CASCADE DEFERRABLE,
    name       text NOT NULL UNIQUE,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON orders (user_id);
ALTER TABLE users ADD FOREIGN KEY (best_order) REFERENCES orders ON DELETE SET NULL;
CREATE TABLE tallies (
    user_id uuid REFERENCES users ON DELETE CASCADE ON UPDATE CASCADE,
    day     int,
    n       int NOT NULL DEFAULT 1,
    PRIMARY KEY (user_id, day)
);
CREATE TABLE notes (subject uuid, name text);

CREATE FUNCTION touch() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN NEW.updated_at = now(); RETURN NEW; END $$;
CREATE TRIGGER touch BEFORE UPDATE ON users FOR EACH ROW EXECUTE FUNCTION touch();
CREATE VIEW order_counts AS SELECT u.id, u.name, count(o.id) AS n FROM users u LEFT JOIN orders o ON o.user_id = u.id GROUP BY u.id;

INSERT INTO users (id, name, created_at)
SELECT md5('u' || n)::uuid, 'u' || n, timestamptz '2025-01-01Z' + n * interval '1 hour' FROM generate_series(1, 20) n;
INSERT INTO orders
SELECT md5('o' || n)::uuid, md5('u' || 1 + n % 20)::uuid, 'o' || n, timestamptz '2025-02-01Z' + n * interval '1 hour' FROM generate_series(1, 60) n;
INSERT INTO tallies SELECT id, 0 FROM users;
INSERT INTO notes SELECT id, 'about ' || name FROM users;
