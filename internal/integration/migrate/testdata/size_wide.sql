-- Wide rows, some with a value in TOAST, on pages with room to spare, with partial and expression indexes.
CREATE TABLE documents (id uuid PRIMARY KEY, gone int, title text, body text, attachment text) WITH (fillfactor = 80);
ALTER TABLE documents DROP gone, ALTER attachment SET STORAGE EXTERNAL;
CREATE TABLE notes (id uuid PRIMARY KEY, document_id uuid REFERENCES documents, body text, open boolean);
CREATE INDEX ON documents (lower(title));
CREATE INDEX ON notes (document_id) WHERE open;

INSERT INTO documents
SELECT md5('d' || n)::uuid, 'Title ' || n, repeat('x', n % 900), CASE WHEN n % 20 = 0 THEN repeat('y', 5000) END
FROM generate_series(1, 2000) n;
INSERT INTO notes SELECT md5('n' || n)::uuid, md5('d' || n)::uuid, repeat('z', 1500), n % 10 = 0 FROM generate_series(1, 2000) n;
