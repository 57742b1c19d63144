-- Every kind of object that can hang on a key. {reader} and {narrow} stand for roles.
CREATE TABLE teams (id uuid PRIMARY KEY DEFAULT gen_random_uuid(), name text NOT NULL);
CREATE TABLE members (
    id      uuid CONSTRAINT "member's key" PRIMARY KEY WITH (fillfactor = 80),
    team_id uuid NOT NULL REFERENCES teams ON UPDATE RESTRICT,
    boss_id uuid,
    name    text NOT NULL,
    place   int,
    CONSTRAINT places UNIQUE (team_id, place) DEFERRABLE INITIALLY DEFERRED,
    CONSTRAINT one_each UNIQUE NULLS NOT DISTINCT (boss_id, name),
    UNIQUE (team_id, id),
    CONSTRAINT boss FOREIGN KEY (team_id, boss_id) REFERENCES members (team_id, id) ON DELETE SET NULL (boss_id)
);
ALTER TABLE members ADD CONSTRAINT not_own_boss CHECK (boss_id <> id) NOT VALID;
CREATE UNIQUE INDEX names ON members (team_id, lower(name)) WHERE boss_id IS NOT NULL;
CREATE INDEX either ON members (coalesce(boss_id, id));
CREATE INDEX hashed ON members USING hash (team_id);
CREATE STATISTICS together ON team_id, boss_id FROM members;
ALTER STATISTICS together SET STATISTICS 50;
ALTER TABLE members ALTER team_id SET STATISTICS 200, ALTER team_id SET (n_distinct = 5),
    CLUSTER ON "member's key", REPLICA IDENTITY USING INDEX members_team_id_id_key;

CREATE TABLE profiles (member_id uuid PRIMARY KEY REFERENCES members);
CREATE TABLE docs (team_id uuid REFERENCES teams, id uuid, PRIMARY KEY (team_id, id));
CREATE TABLE tags (id varchar(36) PRIMARY KEY, parent char(36), team uuid);
ALTER TABLE tags ADD FOREIGN KEY (team) REFERENCES teams NOT VALID;

INSERT INTO teams VALUES (md5('t1')::uuid, 'open'), (md5('t2')::uuid, 'closed');
INSERT INTO members VALUES (md5('m1')::uuid, md5('t1')::uuid, NULL, 'm1', 1), (md5('m2')::uuid, md5('t2')::uuid, NULL, 'm2', 1),
    (md5('m3')::uuid, md5('t1')::uuid, md5('m1')::uuid, 'm3', 2);
INSERT INTO profiles SELECT id FROM members;
INSERT INTO docs SELECT id, md5('the same in both teams')::uuid FROM teams;
INSERT INTO tags VALUES (upper(md5('g1')::uuid::text), NULL, md5('t1')::uuid), (md5('g2')::uuid, upper(md5('g1')::uuid::text), NULL);

CREATE TABLE fired (what text);
CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN INSERT INTO fired (what) VALUES (TG_NAME); RETURN NULL; END $$;
CREATE TRIGGER each_row AFTER INSERT OR UPDATE ON members FOR EACH ROW EXECUTE FUNCTION note('WHEN', 'EXECUTE');
CREATE TRIGGER each_statement AFTER UPDATE ON members REFERENCING NEW TABLE AS changed EXECUTE FUNCTION note();
CREATE TRIGGER moved AFTER UPDATE OF name, team_id ON members FOR EACH ROW WHEN (OLD.team_id <> NEW.team_id) EXECUTE FUNCTION note();
CREATE CONSTRAINT TRIGGER late AFTER UPDATE ON teams DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION note();
CREATE TRIGGER off AFTER UPDATE ON teams FOR EACH ROW EXECUTE FUNCTION note();
ALTER TABLE teams DISABLE TRIGGER off, ENABLE ALWAYS TRIGGER late;

CREATE VIEW rosters WITH (security_barrier) AS
    SELECT t.id, t.name, array_agg(m.id ORDER BY m.name) AS members FROM teams t JOIN members m ON m.team_id = t.id GROUP BY t.id;
CREATE VIEW secret AS SELECT id, name FROM teams WHERE name <> '' WITH CHECK OPTION;
ALTER VIEW secret ALTER name SET DEFAULT 'unnamed';
CREATE VIEW tagged AS SELECT a.id, b.id AS child FROM tags a JOIN tags b ON b.parent::text = a.id;
CREATE MATERIALIZED VIEW sizes AS SELECT id, cardinality(members) AS n FROM rosters;
CREATE UNIQUE INDEX sizes_key ON sizes (id);
CREATE MATERIALIZED VIEW largest AS SELECT id FROM sizes ORDER BY n DESC LIMIT 1;
CREATE MATERIALIZED VIEW unfilled AS SELECT id FROM teams WITH NO DATA;

ALTER TABLE members ENABLE ROW LEVEL SECURITY;
CREATE POLICY open_teams ON members FOR SELECT TO {reader} USING (team_id IN (SELECT id FROM teams WHERE name = 'open'));
CREATE POLICY any_team ON fired AS RESTRICTIVE WITH CHECK (EXISTS (SELECT FROM rosters));

GRANT SELECT ON members, teams TO {reader};
GRANT SELECT ON rosters, sizes TO {reader} WITH GRANT OPTION;
GRANT SELECT (id), UPDATE (id) ON teams TO {narrow};
GRANT SELECT (name) ON rosters TO {narrow};
ALTER DEFAULT PRIVILEGES IN SCHEMA public GRANT SELECT ON TABLES TO {reader};
ALTER DEFAULT PRIVILEGES GRANT DELETE ON TABLES TO {reader};

COMMENT ON COLUMN members.team_id IS 'it''s \ a column';
COMMENT ON CONSTRAINT "member's key" ON members IS 'primary key';
COMMENT ON INDEX "member's key" IS 'its index';
COMMENT ON CONSTRAINT places ON members IS 'unique';
COMMENT ON CONSTRAINT boss ON members IS 'foreign key';
COMMENT ON CONSTRAINT not_own_boss ON members IS 'check';
COMMENT ON INDEX either IS 'index';
COMMENT ON TRIGGER moved ON members IS 'trigger';
COMMENT ON POLICY open_teams ON members IS 'policy';
COMMENT ON STATISTICS together IS 'statistics';
COMMENT ON VIEW rosters IS 'view';
COMMENT ON COLUMN rosters.id IS 'view column';
COMMENT ON MATERIALIZED VIEW sizes IS 'materialised view';
COMMENT ON INDEX sizes_key IS 'its index';
