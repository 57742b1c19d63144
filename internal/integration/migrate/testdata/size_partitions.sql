-- Partitions of unequal sizes, one of them empty, under a composite key.
CREATE TABLE users (id uuid PRIMARY KEY);
CREATE TABLE events (id uuid, day int, user_id uuid REFERENCES users, payload text, PRIMARY KEY (id, day)) PARTITION BY RANGE (day);
CREATE TABLE events_old PARTITION OF events FOR VALUES FROM (0) TO (80) PARTITION BY RANGE (day);
CREATE TABLE events_1 PARTITION OF events_old FOR VALUES FROM (0) TO (10);
CREATE TABLE events_2 PARTITION OF events_old FOR VALUES FROM (10) TO (80);
CREATE TABLE events_3 PARTITION OF events FOR VALUES FROM (80) TO (100);
CREATE TABLE events_4 PARTITION OF events DEFAULT;
CREATE INDEX ON events (user_id);
CREATE INDEX ON events (day);

INSERT INTO users SELECT md5('u' || n)::uuid FROM generate_series(0, 499) n;
INSERT INTO events SELECT md5('e' || n)::uuid, n / 100, md5('u' || n % 500)::uuid, repeat('x', n % 60) FROM generate_series(0, 9999) n;
