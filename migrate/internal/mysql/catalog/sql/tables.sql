SELECT table_name, table_type, COALESCE(engine, ''),
    COALESCE(table_rows, 0), COALESCE(data_length, 0), COALESCE(index_length, 0), COALESCE(auto_increment, 0)
FROM information_schema.tables
WHERE table_schema = {database} AND table_type <> 'TEMPORARY'
