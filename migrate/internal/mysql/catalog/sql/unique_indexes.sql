SELECT table_name, index_name, column_name
FROM information_schema.statistics
WHERE table_schema = {database} AND non_unique = 0 AND column_name IS NOT NULL
ORDER BY seq_in_index
