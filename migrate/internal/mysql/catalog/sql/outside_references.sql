SELECT DISTINCT SUBSTRING_INDEX(for_name, '/', 1), SUBSTRING_INDEX(for_name, '/', -1), SUBSTRING_INDEX(ref_name, '/', -1)
FROM information_schema.innodb_foreign
WHERE SUBSTRING_INDEX(ref_name, '/', 1) = {database} AND SUBSTRING_INDEX(for_name, '/', 1) <> {database}
