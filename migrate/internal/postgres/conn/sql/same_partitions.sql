-- Fails like a lock that is busy if the partitions have changed, so that the attempt is repeated.
BEGIN
    IF ({{template "partitions.sql" .Tables}}) <> {{literal .Hash}}
        OR EXISTS (SELECT FROM unnest(ARRAY[{{literals .More}}]::text[]) name WHERE to_regclass(name) IS NULL)
    THEN
        RAISE lock_not_available USING DETAIL = {{literal .Detail}};
    END IF;
END
