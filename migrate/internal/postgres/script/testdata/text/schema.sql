-- Planned with --layout sonyflake, and with one statement each as --cutover-sql and --rollback-sql.
CREATE TABLE tags (id text PRIMARY KEY, parent varchar(36), name text NOT NULL UNIQUE, created_at bigint);
CREATE UNIQUE INDEX siblings ON tags (parent, lower(name)) WHERE name <> '';
CREATE FUNCTION trim_name() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN NEW.name = trim(NEW.name); RETURN NEW; END $$;
CREATE TRIGGER trim_name BEFORE INSERT OR UPDATE ON tags FOR EACH ROW EXECUTE FUNCTION trim_name();
INSERT INTO tags VALUES (upper(md5('a')::uuid::text), '', 'a', 1735689600);
INSERT INTO tags VALUES (md5('b')::uuid, upper(md5('a')::uuid::text), 'b', 1735689601);
