CREATE OR REPLACE FUNCTION snowkey.uuids_of(ids bigint[], blank text) RETURNS text[]
LANGUAGE plpgsql AS $snowkey$
-- Gives the UUID of each ID, and adds the pairs that the map lacks. If "blank" is given, 0 becomes that.
DECLARE
    element bigint;
    element_uuid text;
    uuids text[] := '{}';
BEGIN
    IF ids IS NULL THEN
        RETURN NULL;
    END IF;
    FOREACH element IN ARRAY ids LOOP
        IF element IS NULL THEN
            element_uuid := NULL;
        ELSIF element = 0 AND blank IS NOT NULL THEN
            element_uuid := blank;
        ELSE
            SELECT coalesce(spelling, uuid::text) INTO element_uuid FROM snowkey.map WHERE id = element;
            IF NOT FOUND THEN
                SELECT old_key INTO element_uuid FROM snowkey.pair(NULL, element, false);
            END IF;
        END IF;
        uuids := array_append(uuids, element_uuid);
    END LOOP;
    RETURN snowkey.shaped_like(ids::text[], uuids);
END
$snowkey$;
