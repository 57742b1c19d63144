SELECT table_name, column_name, LOWER(data_type), column_type, COALESCE(character_maximum_length, 0),
    COALESCE(character_set_name, ''), COALESCE(collation_name, ''),
    is_nullable = 'NO', COALESCE(generation_expression, '') <> '', LOWER(COALESCE(extra, ''))
FROM information_schema.columns
WHERE table_schema = {database}
ORDER BY ordinal_position
