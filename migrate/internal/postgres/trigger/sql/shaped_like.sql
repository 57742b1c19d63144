CREATE OR REPLACE FUNCTION snowkey.shaped_like(original text[], elements text[]) RETURNS text[]
LANGUAGE plpgsql STRICT STABLE PARALLEL SAFE AS $snowkey$
-- Gives a list of UUIDs or IDs the dimensions and bounds of an array with as many elements.
DECLARE
    lengths int[];
    bounds int[];
    pattern text;
BEGIN
    IF array_dims(original) IS NOT DISTINCT FROM array_dims(elements) THEN
        RETURN elements;
    END IF;
    FOR dimension IN 1..array_ndims(original) LOOP
        lengths[dimension] := array_length(original, dimension);
        bounds[dimension] := array_lower(original, dimension);
    END LOOP;
    -- No function reshapes an array, so this fills in its text, such as [0:1]={%s,%s}.
    pattern := array_fill('%s'::text, lengths, bounds)::text;
    RETURN format(pattern, VARIADIC ARRAY(SELECT coalesce('"' || e || '"', 'NULL') FROM unnest(elements) e))::text[];
END
$snowkey$;
