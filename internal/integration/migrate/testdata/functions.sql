-- Functions that work with either kind of key, and that the plan accepts by itself.
CREATE SCHEMA util;
CREATE TABLE teams (id uuid PRIMARY KEY DEFAULT gen_random_uuid(), name text, cards int DEFAULT 0);
CREATE TABLE boards (id uuid PRIMARY KEY DEFAULT gen_random_uuid(), team_id uuid NOT NULL REFERENCES teams);
CREATE TABLE cards (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    board_id uuid NOT NULL REFERENCES boards,
    team_id uuid NOT NULL REFERENCES teams,
    title text
);
CREATE TABLE util.titles (title text);
INSERT INTO teams (name) VALUES ('red');
INSERT INTO boards (team_id) SELECT id FROM teams;

CREATE FUNCTION fill_team() RETURNS trigger LANGUAGE plpgsql SET work_mem = '5MB' AS $$ BEGIN
    IF NEW.team_id IS NULL THEN SELECT team_id INTO NEW.team_id FROM boards WHERE id = NEW.board_id; END IF;
    RETURN NEW;
END $$;
CREATE TRIGGER fill_team BEFORE INSERT ON cards FOR EACH ROW EXECUTE FUNCTION fill_team();

-- It has a search path of its own, and a variable whose type follows the key's.
CREATE FUNCTION count_card() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER SET search_path = public AS $$
DECLARE team teams.id%TYPE := NEW.team_id;
BEGIN
    UPDATE teams SET cards = cards + 1 WHERE id = team;
    RETURN NULL;
END $$;
CREATE TRIGGER count_card AFTER INSERT ON cards FOR EACH ROW EXECUTE FUNCTION count_card();

-- Only the applications have util on their search path.
CREATE FUNCTION keep_title() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    INSERT INTO titles SELECT title FROM added JOIN boards b ON b.id = board_id;
    RETURN NULL;
END $$;
CREATE TRIGGER keep_title AFTER INSERT ON cards REFERENCING NEW TABLE AS added EXECUTE FUNCTION keep_title();

-- These two would fail on the views.
CREATE FUNCTION clear() RETURNS void LANGUAGE sql AS 'TRUNCATE cards';
CREATE FUNCTION placed() RETURNS bigint LANGUAGE sql
    AS 'SELECT count(*) FROM cards JOIN public.boards b ON b.id = board_id';

-- These two only seem to use a table.
CREATE TABLE "Lane" (id uuid PRIMARY KEY);
CREATE TABLE trips (n int, lane text);
CREATE FUNCTION purge() RETURNS void LANGUAGE plpgsql AS $$ BEGIN
    EXECUTE 'WITH d AS (DELETE FROM trips RETURNING *) SELECT count(*) FROM d';
    RAISE NOTICE 'Cards and trips purged by id';
END $$;
CREATE FUNCTION busy() RETURNS SETOF trips LANGUAGE sql AS $$ SELECT t.* FROM trips t WHERE t.lane = 'x' $$;
