CREATE OR REPLACE FUNCTION snowkey.ids_of(uuids text[], blanks boolean) RETURNS bigint[]
LANGUAGE plpgsql STRICT AS $snowkey$
-- Gives the ID of each UUID, and adds the pairs that the map lacks. With "blanks", a blank becomes 0.
DECLARE
    element text;
    element_id bigint;
    ids bigint[] := '{}';
BEGIN
    FOREACH element IN ARRAY uuids LOOP
        IF element IS NULL THEN
            element_id := NULL;
        ELSIF blanks AND element IN ('', '00000000-0000-0000-0000-000000000000') THEN
            element_id := 0;
        ELSE
            SELECT id INTO element_id FROM snowkey.map WHERE uuid = element::uuid;
            IF NOT FOUND THEN
                SELECT new_key INTO element_id FROM snowkey.pair(element, NULL, false);
            END IF;
        END IF;
        ids := array_append(ids, element_id);
    END LOOP;
    RETURN snowkey.shaped_like(uuids, ids::text[])::bigint[];
END
$snowkey$;
