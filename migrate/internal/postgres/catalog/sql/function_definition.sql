-- The statement that makes a function.
SELECT pg_get_functiondef(@oid::oid) AS text
