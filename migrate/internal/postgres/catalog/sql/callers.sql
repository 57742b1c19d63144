-- Every trigger of the users', with the function that it calls. The copies that partitions get are left out.
SELECT tgfoid AS function_oid, nspname AS schema, relname AS rel, tgname AS trigger,
    replace(encode(tgargs, 'escape'), '\000', ' ') AS arguments,
    array_remove(ARRAY[tgoldtable, tgnewtable], NULL) AS transitions
FROM pg_trigger JOIN pg_class c ON c.oid = tgrelid JOIN pg_namespace n ON n.oid = relnamespace
WHERE NOT tgisinternal AND tgparentid = 0
ORDER BY 2, 3, 4
