-- A rule that is the server's default is left out, so that the twin's definition reads as the original's.
SELECT k.table_name, k.constraint_name, k.column_name,
    k.referenced_table_schema, k.referenced_table_name, k.referenced_column_name,
    REPLACE(r.delete_rule, IF(VERSION() LIKE '%MariaDB%', 'RESTRICT', 'NO ACTION'), ''),
    REPLACE(r.update_rule, IF(VERSION() LIKE '%MariaDB%', 'RESTRICT', 'NO ACTION'), '')
FROM information_schema.key_column_usage k
JOIN information_schema.referential_constraints r ON r.constraint_schema = {database}
    AND CAST(r.table_name AS binary) = CAST(k.table_name AS binary) AND r.constraint_name = k.constraint_name
WHERE k.table_schema = {database} AND k.referenced_table_name IS NOT NULL
ORDER BY k.constraint_name, k.ordinal_position
