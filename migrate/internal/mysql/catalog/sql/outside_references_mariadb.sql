-- InnoDB spells each name here as it does a file's.
SELECT DISTINCT child_database, child, parent FROM (
    SELECT CONVERT(CONVERT(CAST(SUBSTRING_INDEX(for_name, '/', 1) AS binary) USING filename) USING utf8mb4) AS child_database,
        CONVERT(CONVERT(CAST(SUBSTRING_INDEX(for_name, '/', -1) AS binary) USING filename) USING utf8mb4) AS child,
        CONVERT(CONVERT(CAST(SUBSTRING_INDEX(ref_name, '/', 1) AS binary) USING filename) USING utf8mb4) AS parent_database,
        CONVERT(CONVERT(CAST(SUBSTRING_INDEX(ref_name, '/', -1) AS binary) USING filename) USING utf8mb4) AS parent
    FROM information_schema.innodb_sys_foreign
) names
WHERE parent_database = {database} COLLATE utf8mb4_bin AND child_database <> {database} COLLATE utf8mb4_bin
