-- The types of one relation's columns.
SELECT format_type(atttypid, atttypmod) AS text
FROM pg_attribute
WHERE attrelid = to_regclass(@relation) AND attnum > 0 AND NOT attisdropped
ORDER BY attnum
