-- The four tables differ in their collations, so all the text is read as bytes.
SELECT CAST('view' AS binary), CAST(table_name AS binary), CAST('' AS binary), CAST(COALESCE(view_definition, '') AS binary)
FROM information_schema.views WHERE table_schema = {database}
UNION ALL
SELECT 'trigger', CAST(trigger_name AS binary), CAST(event_object_table AS binary), CAST(action_statement AS binary)
FROM information_schema.triggers WHERE event_object_schema = {database}
UNION ALL
SELECT CAST(LOWER(routine_type) AS binary), CAST(routine_name AS binary), '', CAST(COALESCE(routine_definition, '') AS binary)
FROM information_schema.routines WHERE routine_schema = {database}
UNION ALL
SELECT 'event', CAST(event_name AS binary), '', CAST(event_definition AS binary)
FROM information_schema.events WHERE event_schema = {database}
ORDER BY 1, 2
