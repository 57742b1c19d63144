-- Keys kept as text, and arrays of both kinds.
CREATE TABLE tags (id text PRIMARY KEY, label text NOT NULL UNIQUE);
CREATE TABLE posts (id varchar(36) PRIMARY KEY, main_tag_id text REFERENCES tags, tag_ids text[], "Other tag_ids" uuid[]);
CREATE INDEX ON posts (main_tag_id);

INSERT INTO tags SELECT md5('t' || n)::uuid, 'tag ' || n FROM generate_series(0, 999) n;
INSERT INTO posts
SELECT md5('p' || n)::uuid, CASE WHEN n % 4 > 0 THEN md5('t' || n % 1000)::uuid END, some_tags::text[], some_tags
FROM generate_series(1, 4000) n, LATERAL (
    SELECT ARRAY(SELECT md5('t' || (n + i) % 1000)::uuid FROM generate_series(1, n % 10) i)
) picked (some_tags);
CREATE INDEX ON posts USING gin ("Other tag_ids");
