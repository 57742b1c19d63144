-- The statements that make a table's triggers, but for the named ones and those that match "ours".
SELECT pg_get_triggerdef(oid) AS text
FROM pg_trigger
WHERE tgrelid = @table::oid AND NOT tgisinternal AND tgname !~ @ours
    AND tgname <> ALL (coalesce(@except::name[], '{}'))
ORDER BY tgname
