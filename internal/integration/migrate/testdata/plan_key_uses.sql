-- Uses of keys that PostgreSQL accepts on bigints. Each comment gives the findings for the next object.
CREATE TABLE authors (id uuid PRIMARY KEY, name text);
CREATE TABLE books (
    id uuid PRIMARY KEY, author_id uuid REFERENCES authors, editor_id uuid REFERENCES authors, title text, path text
);
CREATE TABLE tags (id varchar(36) PRIMARY KEY, parent text REFERENCES tags);
CREATE TABLE files (id int, path text);
CREATE FUNCTION show(anyelement) RETURNS text LANGUAGE sql IMMUTABLE AS 'SELECT $1::text';
CREATE FUNCTION is_open(books) RETURNS boolean LANGUAGE sql IMMUTABLE AS 'SELECT $1.title IS NULL';
CREATE FUNCTION is_set(anyelement) RETURNS boolean LANGUAGE sql IMMUTABLE AS 'SELECT $1 IS NOT NULL';
CREATE FUNCTION doc_of(books) RETURNS jsonb LANGUAGE sql IMMUTABLE AS 'SELECT to_jsonb($1)';
CREATE FUNCTION shelf() RETURNS SETOF books LANGUAGE sql AS 'TABLE books';
CREATE FUNCTION nothing() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';

-- Views.

-- passes
CREATE VIEW plain AS
    SELECT a.id, count(b.*) AS books, count(DISTINCT b.editor_id) AS editors, array_agg(b.id ORDER BY title) AS ids,
        CASE WHEN a.id = ANY (array_agg(b.editor_id)) THEN a.id END AS self, cardinality(array_agg(b.id)) AS n
    FROM authors a LEFT JOIN books b ON coalesce(b.author_id, b.editor_id) = a.id AND b.id IS NOT NULL
    WHERE EXISTS (SELECT b.id || '' FROM books) AND (a.id, a.name) IN (SELECT id, name FROM authors)
    GROUP BY a.id HAVING count(b.id) > 1;
-- passes
CREATE VIEW lineage AS
    WITH RECURSIVE r (id, trail) AS (
        SELECT id, ARRAY[id] FROM authors
        UNION SELECT editor_id, trail || editor_id FROM r JOIN books ON author_id = r.id WHERE editor_id <> ALL (trail)
    ) SELECT id, trail[1] AS root, u, n::text, lag(id) OVER (PARTITION BY u ORDER BY n)
    FROM r FULL JOIN authors USING (id), unnest(trail) WITH ORDINALITY steps (u, n);
-- passes
CREATE VIEW text_keys AS SELECT a.id, b.id AS child FROM tags a JOIN tags b ON b.parent = a.id;
-- passes
CREATE VIEW other_json AS SELECT s.id, to_jsonb(t) FROM (SELECT id, id || '' AS unused FROM books) s, files t;
-- passes
CREATE VIEW namesake AS SELECT b.id FROM books b JOIN files f ON f.id::text = b.path;
-- passes
CREATE VIEW with_nulls AS
    SELECT author_id, array_remove(array_agg(editor_id), NULL) FROM books GROUP BY 1 UNION SELECT NULL, '{}';
-- passes
CREATE VIEW text_nulls AS SELECT CASE WHEN parent IS NULL THEN id END, NULL::text AS note FROM tags;
CREATE TABLE tokens AS SELECT md5('token')::uuid AS token;
-- passes
CREATE VIEW mixed_nulls AS SELECT id, NULL::uuid AS token FROM books UNION ALL SELECT NULL, token FROM tokens;
-- passes
CREATE VIEW in_any_order AS
    SELECT name FROM authors WHERE ARRAY[id] <@ (SELECT array_agg(DISTINCT editor_id) FROM books);
-- passes
CREATE VIEW only_counted AS
    SELECT count(DISTINCT 'b/' || id) FROM books WHERE jsonb_build_object('id', id) IS NOT NULL;
-- warns: view_changes; in author
CREATE VIEW as_char AS SELECT id, author_id::char(36) AS author FROM books;
-- warns: view_changes; json_build_object()
CREATE VIEW as_json AS SELECT id, title, json_build_object('id', id) AS doc FROM books;
-- warns: view_changes; in ids
CREATE VIEW as_list AS SELECT to_json(ARRAY(SELECT id FROM books)) AS ids;
-- warns: view_changes
CREATE VIEW as_text AS SELECT id::text FROM tags;
-- warns: view_changes; public.show()
CREATE VIEW by_any_function AS SELECT show(id) FROM books;
-- warns: view_changes
CREATE VIEW as_xml AS SELECT xmlelement(name book, id) FROM books;
-- warns: view_changes
CREATE VIEW as_text_array AS SELECT array_agg(id)::text[] FROM books;
-- warns: view_changes
CREATE VIEW nested_row AS SELECT json_agg(s) FROM (SELECT id, title FROM books GROUP BY id) s;
-- warns: view_changes
CREATE VIEW second_branch AS SELECT path FROM files UNION ALL SELECT concat(id) FROM books;
-- warns: view_changes
CREATE VIEW late_in_recursion AS
    WITH RECURSIVE r (a, b) AS (SELECT '', '' UNION SELECT b, format('%s', id) FROM r, books) SELECT a FROM r;
-- warns: view_changes
CREATE VIEW through_values AS SELECT format('%s', v) FROM books, LATERAL (VALUES (id), (author_id)) pair (v);
-- warns: view_changes; whole rows
CREATE VIEW whole_rows AS SELECT to_jsonb(b) AS doc FROM books b;
-- warns: view_changes; in doc
CREATE VIEW of_whole_rows AS SELECT doc FROM whole_rows;
-- warns: view_changes; in doc
CREATE VIEW of_json AS SELECT doc FROM as_json;
-- passes
CREATE VIEW beside_json AS SELECT id, title FROM as_json;
-- warns: view_changes
CREATE VIEW json_of_view AS SELECT to_json(ids) FROM plain;
-- warns: view_changes
CREATE MATERIALIZED VIEW stored AS SELECT 'b/' || id AS path FROM books WITH NO DATA;
-- warns: view_changes
CREATE VIEW as_prefix AS SELECT substring(id::text FROM 1 FOR 8) FROM books;
-- warns: view_changes
CREATE VIEW merged AS SELECT count(*) FROM (SELECT 'b/' || id FROM books UNION SELECT path FROM files) s;
-- warns: view_changes
CREATE VIEW multiplied AS SELECT count(*) FROM (SELECT regexp_split_to_table(id::text, '-') FROM books) s;
-- warns: view_changes; in trail
CREATE VIEW with_cycle AS
    WITH RECURSIVE r (id) AS (SELECT id FROM authors UNION ALL SELECT editor_id FROM r JOIN books ON author_id = r.id)
    CYCLE id SET loops USING steps SELECT loops, steps::text AS trail FROM r;
-- warns: view_changes; in doc
CREATE VIEW of_function AS SELECT title, to_jsonb(s) AS doc FROM shelf() s;
-- warns: view_changes; in p
CREATE VIEW key_in_record AS SELECT ROW(id, parent)::tags AS p FROM tags;
-- warns: view_order
CREATE VIEW distinct_keys AS SELECT array_agg(DISTINCT author_id) FROM books;
-- warns: view_order
CREATE VIEW sorted_branches AS SELECT NULL AS id UNION ALL SELECT id FROM books ORDER BY 1;
-- warns: view_order
CREATE VIEW first_book AS SELECT title FROM books ORDER BY id LIMIT 1;
-- warns: view_order
CREATE VIEW pairs AS SELECT title FROM books WHERE author_id < editor_id;
-- blocks: fails_on_bigint; back to uuid
CREATE VIEW least_key AS SELECT min(id::text)::uuid FROM books;
-- blocks: key_converted
CREATE VIEW filtered AS SELECT title FROM books WHERE path = 'b/' || id;
-- blocks: key_converted
CREATE VIEW joined AS SELECT f.path FROM files f JOIN stored s USING (path);
-- blocks: whole_row
CREATE VIEW searched AS SELECT title FROM books b WHERE b::text LIKE '%a%';
-- blocks: whole_row; column aliases
CREATE VIEW by_place AS SELECT a, b FROM tags t (a, b);

-- Policies.

-- passes
CREATE POLICY by_key ON books USING (author_id IN (SELECT id FROM authors WHERE name = current_user ORDER BY id));
-- passes
CREATE POLICY by_list ON books USING (author_id = ANY (ARRAY(SELECT id FROM authors ORDER BY id)));
-- passes
CREATE POLICY by_namesake ON files USING (id::text = path AND EXISTS (SELECT FROM books WHERE books.id IS NULL));
-- passes
CREATE POLICY by_accepted ON books USING (is_open(books) OR is_set(author_id));
-- blocks: key_converted
CREATE POLICY text_to_accepted ON books USING (is_set(author_id::text));
-- blocks: whole_row; public.doc_of()
CREATE POLICY by_function ON books USING (doc_of(books) ->> 'id' = path);
-- blocks: key_converted
CREATE POLICY by_nullif ON books USING (nullif(id::text, path) IS NULL);
-- blocks: key_order
CREATE POLICY by_first ON files USING (path = (SELECT (array_agg(title ORDER BY id))[1] FROM books));
-- blocks: key_converted; the operator ||
CREATE POLICY joins_text ON books USING ('authors/' || author_id <> current_setting('app.scope', true));
-- blocks: key_converted
CREATE POLICY on_write ON books WITH CHECK (path = format('b/%s', id));
-- blocks: key_converted
CREATE POLICY in_subquery ON files USING (path IN (SELECT concat('b/', id) FROM books));
-- blocks: key_converted
CREATE POLICY through_view ON files USING (EXISTS (SELECT FROM as_char WHERE author = path));
-- blocks: whole_row
CREATE POLICY by_row ON books USING (to_jsonb(books) ->> 'author_id' = current_setting('app.id'));
-- blocks: whole_row
CREATE POLICY by_row_of_view ON files USING (path IN (SELECT doc ->> 'id' FROM whole_rows));
-- blocks: key_order
CREATE POLICY by_order ON books USING (id = (SELECT id FROM books ORDER BY id LIMIT 1));

-- Checks, indexes and triggers.

-- passes
ALTER TABLE books ADD CONSTRAINT one_of CHECK (num_nonnulls(author_id, editor_id) = 1 OR author_id <> editor_id);
-- blocks: key_converted
ALTER TABLE books ADD CONSTRAINT path_has_key CHECK (path = 'books/' || id);
-- blocks: whole_row
ALTER TABLE books ADD CONSTRAINT small CHECK (length(books::text) < 500);
-- passes
CREATE UNIQUE INDEX either_way ON books (least(author_id, editor_id), greatest(author_id, editor_id));
-- blocks: key_order
CREATE UNIQUE INDEX lesser ON books (least(author_id, editor_id));
-- blocks: key_order
CREATE UNIQUE INDEX no_pair ON books (least(author_id, editor_id), greatest(author_id, id));
-- blocks: key_converted
CREATE UNIQUE INDEX beside_text ON books (coalesce(path, id::text));
-- warns: index_changes
CREATE UNIQUE INDEX null_as_blank ON books (coalesce(author_id::text, ''), title);
-- warns: index_changes
CREATE INDEX by_prefix ON books (left(id::text, 8));
-- blocks: key_converted
CREATE UNIQUE INDEX one_per_prefix ON books (left(id::text, 8));
-- blocks: key_converted
CREATE UNIQUE INDEX some_rows ON books (title) WHERE id::text LIKE 'a%';
-- blocks: whole_row
CREATE INDEX of_row ON authors (show(authors));
-- passes
CREATE TRIGGER on_change AFTER UPDATE ON books FOR EACH ROW
    WHEN (OLD.* IS DISTINCT FROM NEW.*) EXECUTE FUNCTION nothing();
-- warns: trigger_condition
CREATE TRIGGER on_json AFTER UPDATE ON books FOR EACH ROW
    WHEN (to_jsonb(OLD) <> to_jsonb(NEW)) EXECUTE FUNCTION nothing();
-- blocks: key_converted
CREATE TRIGGER on_text AFTER INSERT ON books FOR EACH ROW WHEN (NEW.path = 'b/' || NEW.id) EXECUTE FUNCTION nothing();

-- Arrays of keys, domains, and varchar keys, whose casts PostgreSQL prints.

CREATE DOMAIN key AS uuid;
CREATE TABLE lists (
    id key PRIMARY KEY, parent key REFERENCES lists, books uuid[], tags varchar(36)[], tag varchar(36) REFERENCES tags
);
INSERT INTO authors VALUES (md5('a')::uuid);
INSERT INTO books VALUES (md5('b')::uuid);
INSERT INTO tags VALUES (md5('t')::uuid);
INSERT INTO lists VALUES (md5('l')::uuid, NULL, ARRAY[md5('b')::uuid], ARRAY[md5('t')::uuid]);
-- passes
CREATE VIEW listed AS
    SELECT l.id, l.books[1] AS first, unnest(l.books), array_agg(b.id) || l.books AS both, coalesce(l.books, '{}')
    FROM lists l JOIN books b ON b.id = ANY (l.books) AND l.books @> ARRAY[b.id] AND l.books <> '{}'
    JOIN tags t ON t.id = ANY (l.tags) OR t.id = coalesce(l.tag, t.id)
    WHERE coalesce(l.parent, l.id) = l.id GROUP BY l.id;
-- warns: view_changes; array_to_string()
CREATE VIEW listed_as_text AS SELECT array_to_string(books, ',') FROM lists;
-- warns: view_changes
CREATE VIEW domain_as_text AS SELECT 'l/' || id AS path FROM lists;
-- passes
ALTER TABLE lists ADD CONSTRAINT short CHECK (cardinality(books) < 9 AND array_position(books, NULL) IS NULL);
-- passes
CREATE INDEX with_books ON lists USING gin (books) WHERE books <> '{}';
-- blocks: key_converted
CREATE POLICY by_joined_list ON lists USING (array_to_string(books, ',') LIKE current_setting('app.like'));
-- blocks: key_converted
CREATE POLICY by_cast_list ON lists USING (array_position(books::text[], current_setting('app.id')) = 1);

CREATE TABLE loose AS SELECT unnest(ARRAY[id, '00000000-0000-0000-0000-000000000000']) AS author FROM authors;
-- warns: view_mapped; blank references as NULL in author
CREATE VIEW with_blanks AS SELECT author FROM loose;

-- Partitioned tables.

CREATE TABLE events (at int, book uuid REFERENCES books, path text) PARTITION BY LIST (at);
CREATE TABLE events_rest PARTITION OF events DEFAULT;
-- passes
CREATE VIEW per_book AS SELECT book, count(events.*) FROM events GROUP BY book;
-- warns: view_changes
CREATE VIEW event_paths AS SELECT 'b/' || book FROM events;
-- warns: view_changes; whole rows
CREATE VIEW partition_rows AS SELECT to_jsonb(e) FROM events_rest e;
-- blocks: whole_row
CREATE POLICY on_partition ON events_rest USING (events_rest::text LIKE '%a%');
-- blocks: key_converted
ALTER TABLE events ADD CONSTRAINT event_path CHECK (path = 'b/' || book);
-- warns: index_changes
CREATE INDEX by_book_prefix ON events (left(book::text, 8));

-- Objects that fail only because a column stays.

CREATE TABLE settings (owner uuid, second uuid, token uuid, value text);
CREATE TABLE notes (author_id uuid REFERENCES authors, reader uuid, helper uuid, scope text, cc uuid[]);
CREATE VIEW renamed AS SELECT who FROM (SELECT second AS who FROM settings) s;
-- blocks: compared_column_stays; Flag: --ref public.settings.owner --ref public.settings.second
CREATE VIEW owned AS
    SELECT s.token, lower(s.value) FROM authors a JOIN settings s ON s.owner = a.id OR s.second = a.id;
-- blocks: compared_column_stays; Flag: --ref public.settings.second
CREATE VIEW owned_through_view AS SELECT name FROM authors JOIN renamed ON who = id;
-- blocks: compared_column_stays; Flag: --ref public.notes.scope
CREATE POLICY in_scope ON notes USING (scope = author_id::text);
-- blocks: compared_column_stays; Flag: --ref public.notes.reader
ALTER TABLE notes ADD CONSTRAINT not_self CHECK (reader <> author_id);
-- blocks: compared_column_stays; Flag: --ref public.notes.helper
CREATE INDEX by_person ON notes (coalesce(helper, author_id));
-- blocks: compared_column_stays; Flag: --ref public.notes.cc
CREATE POLICY copied ON notes USING (author_id = ANY (cc));
