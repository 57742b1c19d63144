-- One of each thing that format 3 of the stored state added.
CREATE DOMAIN uuid_key AS uuid;
CREATE TABLE users (id uuid_key PRIMARY KEY, name text DEFAULT 'nobody', friends uuid[] NOT NULL DEFAULT '{}');
CREATE TABLE events (month int, user_id uuid_key REFERENCES users) PARTITION BY LIST (month);
CREATE INDEX ON events (user_id);
CREATE TABLE events_1 PARTITION OF events FOR VALUES IN (1);
CREATE TABLE events_rest PARTITION OF events DEFAULT;

INSERT INTO users SELECT md5('u' || n)::uuid, 'u' || n, ARRAY[md5('u1')::uuid, NULL] FROM generate_series(1, 5) n;
INSERT INTO events SELECT n % 2, md5('u' || n)::uuid FROM generate_series(1, 5) n;
