-- Describes what users have built on the legacy_uuid columns of some tables.
WITH legacy AS (
    -- The unique key of a partitioned table also holds the rest of its primary key.
    SELECT attrelid, attnum, attnum || (
        SELECT conkey FROM pg_constraint WHERE conrelid = attrelid AND contype = 'p') AS key_columns
    FROM unnest(@tables::text[]) name
    JOIN pg_attribute ON attrelid = to_regclass(name) AND attname = @legacy::name
)
SELECT DISTINCT pg_describe_object(classid, objid, 0) AS text
FROM pg_depend JOIN legacy ON refclassid = 'pg_class'::regclass AND refobjid = attrelid AND refobjsubid = attnum
WHERE NOT CASE classid
    WHEN 'pg_class'::regclass THEN EXISTS (
        SELECT FROM pg_index
        WHERE indexrelid = objid AND indkey[0] = attnum AND indkey::smallint[] <@ key_columns)
    WHEN 'pg_constraint'::regclass THEN EXISTS (
        SELECT FROM pg_constraint WHERE oid = objid AND contype IN ('u', 'n') AND conkey <@ key_columns)
    WHEN 'pg_attrdef'::regclass THEN EXISTS (SELECT FROM pg_attrdef WHERE oid = objid AND adnum = attnum)
    ELSE false
END
ORDER BY 1
