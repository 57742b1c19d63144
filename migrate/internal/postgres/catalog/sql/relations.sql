-- The relations that have the given OIDs or row types, with a name for each column number.
SELECT c.oid, reltype AS row_type, nspname AS schema, relname AS rel,
    ARRAY(SELECT attname FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 ORDER BY attnum) AS columns
FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
WHERE c.oid = ANY (@oids::oid[] || ARRAY(SELECT typrelid FROM pg_type WHERE oid = ANY (@types::oid[])))
