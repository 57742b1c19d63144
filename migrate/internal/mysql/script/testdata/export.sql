-- This file moves a database from UUID keys to Snowflake keys, offline. It was made by
-- "snowkey migrate export". Stop the application first, and run all of it in one session.
--
-- It does nothing where the keys are bigints already. If it is stopped, run it again.
-- A refusal reads: Variable 'sql_mode' can't be set to the value of 'snowkey: ...'.

SET @snowkey_refusal = NULL, @snowkey_sql_mode = @@sql_mode, @snowkey_time_zone = @@time_zone,
  @snowkey_foreign_key_checks = @@foreign_key_checks, @snowkey_safe_updates = @@sql_safe_updates,
  @snowkey_client = @@character_set_client, @snowkey_collation = @@collation_connection,
  @snowkey_timestamps = @@explicit_defaults_for_timestamp /*!80000 , @snowkey_expiry = @@information_schema_stats_expiry */
  /*!80400 , @snowkey_restrict = @@restrict_fk_on_non_standard_key */;
SET SESSION sql_mode = 'NO_AUTO_VALUE_ON_ZERO,ALLOW_INVALID_DATES,NO_ENGINE_SUBSTITUTION', time_zone = '+00:00',
  sql_safe_updates = 0, character_set_client = utf8mb4, character_set_connection = utf8mb4,
  explicit_defaults_for_timestamp = 1 /*!80000 , information_schema_stats_expiry = 0 */
  /*!80400 , restrict_fk_on_non_standard_key = 0 */;

-- Find out what is left to do.
SET @snowkey_sql = IF((SELECT COUNT(*) FROM information_schema.tables WHERE table_schema = DATABASE() AND table_name = 'snowkey_migration') > 0, 'SET @snowkey_refusal = IF(EXISTS (SELECT 1 FROM snowkey_migration WHERE name = ''phase'' AND value NOT IN (''prepared'', ''rolled_back'', ''finalized'')), ''snowkey: an online migration is under way in this database: finalize it or roll it back'', NULL)', 'DO 0');
PREPARE snowkey FROM @snowkey_sql;
EXECUTE snowkey;
SET SESSION sql_mode = COALESCE(@snowkey_refusal, @@sql_mode);
SET @snowkey_uuids = (SELECT COUNT(*) FROM information_schema.columns WHERE table_schema = DATABASE() AND data_type <> 'bigint' AND (table_name, column_name) IN (('users', 'id'), ('posts', 'id'), ('posts', 'user_id'), ('posts', 'reply_to')));
SET @snowkey_bigints = (SELECT COUNT(*) FROM information_schema.columns WHERE table_schema = DATABASE() AND data_type = 'bigint' AND (table_name, column_name) IN (('users', 'id'), ('posts', 'id'), ('posts', 'user_id'), ('posts', 'reply_to')));
SET @snowkey_fresh = @snowkey_uuids > 0;
SET @snowkey_finishing = @snowkey_fresh OR (SELECT COUNT(*) FROM information_schema.tables WHERE table_schema = DATABASE() AND table_name = 'snowkey_export') > 0;
SET @snowkey_building = @snowkey_finishing AND @snowkey_bigints = 0;
SET @snowkey_sql = IF(@snowkey_fresh, 'SET @snowkey_refusal = IF(@snowkey_uuids <> 4, ''snowkey: some of the columns that should migrate are missing or are bigints already'', NULL)', 'DO 0');
PREPARE snowkey FROM @snowkey_sql;
EXECUTE snowkey;
SET SESSION sql_mode = COALESCE(@snowkey_refusal, @@sql_mode);
SET @snowkey_sql = IF(@snowkey_bigints = 0, 'SET @snowkey_refusal = IF(NOT (@snowkey_fresh OR (SELECT COUNT(*) FROM information_schema.tables WHERE table_schema = DATABASE() AND table_name = ''snowkey_old_1'') > 0), ''snowkey: this database lacks the tables that the file was exported for'', NULL)', 'DO 0');
PREPARE snowkey FROM @snowkey_sql;
EXECUTE snowkey;
SET SESSION sql_mode = COALESCE(@snowkey_refusal, @@sql_mode);

-- Check that table 1 is as it was when this file was exported.
SET @snowkey_sql = IF(@snowkey_fresh, 'SET @snowkey_refusal = IF((SELECT COUNT(*) FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = ''users'' AND TRUE) <> 3
  OR (SELECT COUNT(*) FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = ''users'' AND column_name IN (''id'', ''name'', ''created_at'')) <> 3
  OR (SELECT COUNT(*) FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = ''users'' AND column_name = ''id'' AND (is_nullable = ''NO'') = true) <> 1
  OR FALSE, ''snowkey: users has other columns than the table that the file was exported from'', NULL)', 'DO 0');
PREPARE snowkey FROM @snowkey_sql;
EXECUTE snowkey;
SET SESSION sql_mode = COALESCE(@snowkey_refusal, @@sql_mode);
SET @snowkey_sql = IF(@snowkey_fresh, 'SET @snowkey_refusal = IF((SELECT COUNT(*) FROM information_schema.referential_constraints WHERE constraint_schema = DATABASE() AND table_name = ''users'' AND TRUE) <> 0
  OR (SELECT COUNT(*) FROM information_schema.referential_constraints WHERE unique_constraint_schema = DATABASE() AND referenced_table_name = ''users'') <> 1
  OR FALSE, ''snowkey: users has other foreign keys than the table that the file was exported from'', NULL)', 'DO 0');
PREPARE snowkey FROM @snowkey_sql;
EXECUTE snowkey;
SET SESSION sql_mode = COALESCE(@snowkey_refusal, @@sql_mode);
SET @snowkey_sql = IF(@snowkey_fresh, 'SET @snowkey_refusal = IF((SELECT COUNT(*) FROM information_schema.table_constraints WHERE table_schema = DATABASE() AND table_name = ''users'' AND constraint_type = ''CHECK'') <> 0
  OR FALSE, ''snowkey: users has other checks or indexes than the table that the file was exported from'', NULL)', 'DO 0');
PREPARE snowkey FROM @snowkey_sql;
EXECUTE snowkey;
SET SESSION sql_mode = COALESCE(@snowkey_refusal, @@sql_mode);
SET @snowkey_sql = IF(@snowkey_fresh, 'SET @snowkey_refusal = IF((SELECT COUNT(*) FROM information_schema.triggers WHERE event_object_schema = DATABASE() AND event_object_table = ''users'') > 0, ''snowkey: users has a trigger that would be lost: drop it and create it again afterwards'', NULL)', 'DO 0');
PREPARE snowkey FROM @snowkey_sql;
EXECUTE snowkey;
SET SESSION sql_mode = COALESCE(@snowkey_refusal, @@sql_mode);
SET @snowkey_sql = IF(@snowkey_fresh, 'SET @snowkey_refusal = IF(EXISTS (SELECT 1 FROM `users` o WHERE NOT ((CHAR_LENGTH(o.`id`) = 36 AND CAST(o.`id` AS char CHARACTER SET ascii) LIKE ''________-____-____-____-____________'' AND REPLACE(CAST(o.`id` AS char CHARACTER SET ascii), ''-'', '''') REGEXP ''^[0-9a-fA-F]{32}$'') OR FALSE)), ''snowkey: users.id holds values that are not UUIDs'', NULL)', 'DO 0');
PREPARE snowkey FROM @snowkey_sql;
EXECUTE snowkey;
SET SESSION sql_mode = COALESCE(@snowkey_refusal, @@sql_mode);

-- Check that table 2 is as it was when this file was exported.
SET @snowkey_sql = IF(@snowkey_fresh, 'SET @snowkey_refusal = IF((SELECT COUNT(*) FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = ''posts'' AND TRUE) <> 5
  OR (SELECT COUNT(*) FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = ''posts'' AND column_name IN (''id'', ''user_id'', ''reply_to'', ''title'', ''edited_at'')) <> 5
  OR (SELECT COUNT(*) FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = ''posts'' AND column_name = ''id'' AND (is_nullable = ''NO'') = true) <> 1
  OR (SELECT COUNT(*) FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = ''posts'' AND column_name = ''user_id'' AND (is_nullable = ''NO'') = true) <> 1
  OR (SELECT COUNT(*) FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = ''posts'' AND column_name = ''reply_to'' AND (is_nullable = ''NO'') = false) <> 1
  OR FALSE, ''snowkey: posts has other columns than the table that the file was exported from'', NULL)', 'DO 0');
PREPARE snowkey FROM @snowkey_sql;
EXECUTE snowkey;
SET SESSION sql_mode = COALESCE(@snowkey_refusal, @@sql_mode);
SET @snowkey_sql = IF(@snowkey_fresh, 'SET @snowkey_refusal = IF((SELECT COUNT(*) FROM information_schema.referential_constraints WHERE constraint_schema = DATABASE() AND table_name = ''posts'' AND TRUE) <> 2
  OR (SELECT COUNT(*) FROM information_schema.referential_constraints WHERE unique_constraint_schema = DATABASE() AND referenced_table_name = ''posts'') <> 1
  OR (SELECT COUNT(*) FROM information_schema.referential_constraints WHERE constraint_schema = DATABASE() AND table_name = ''posts'' AND constraint_name = ''author'' AND referenced_table_name = ''users'' AND delete_rule = ''CASCADE'' AND update_rule NOT IN (''CASCADE'', ''SET NULL'')) <> 1
  OR (SELECT COUNT(*) FROM information_schema.key_column_usage WHERE table_schema = DATABASE() AND table_name = ''posts'' AND constraint_name = ''author'' AND referenced_table_name = ''users'' AND column_name IN (''user_id'') AND referenced_column_name IN (''id'')) <> 1
  OR (SELECT COUNT(*) FROM information_schema.referential_constraints WHERE constraint_schema = DATABASE() AND table_name = ''posts'' AND constraint_name = ''thread'' AND referenced_table_name = ''posts'' AND delete_rule = ''SET NULL'' AND update_rule NOT IN (''CASCADE'', ''SET NULL'')) <> 1
  OR (SELECT COUNT(*) FROM information_schema.key_column_usage WHERE table_schema = DATABASE() AND table_name = ''posts'' AND constraint_name = ''thread'' AND referenced_table_name = ''posts'' AND column_name IN (''reply_to'') AND referenced_column_name IN (''id'')) <> 1
  OR FALSE, ''snowkey: posts has other foreign keys than the table that the file was exported from'', NULL)', 'DO 0');
PREPARE snowkey FROM @snowkey_sql;
EXECUTE snowkey;
SET SESSION sql_mode = COALESCE(@snowkey_refusal, @@sql_mode);
SET @snowkey_sql = IF(@snowkey_fresh, 'SET @snowkey_refusal = IF((SELECT COUNT(*) FROM information_schema.statistics WHERE table_schema = DATABASE() AND table_name = ''posts'' AND seq_in_index = 1 AND index_name = ''author'') <> 1
  OR (SELECT COUNT(*) FROM information_schema.statistics WHERE table_schema = DATABASE() AND table_name = ''posts'' AND seq_in_index = 1 AND index_name = ''thread'') <> 1
  OR (SELECT COUNT(*) FROM information_schema.table_constraints WHERE table_schema = DATABASE() AND table_name = ''posts'' AND constraint_type = ''CHECK'') <> 0
  OR FALSE, ''snowkey: posts has other checks or indexes than the table that the file was exported from'', NULL)', 'DO 0');
PREPARE snowkey FROM @snowkey_sql;
EXECUTE snowkey;
SET SESSION sql_mode = COALESCE(@snowkey_refusal, @@sql_mode);
SET @snowkey_sql = IF(@snowkey_fresh, 'SET @snowkey_refusal = IF((SELECT COUNT(*) FROM information_schema.triggers WHERE event_object_schema = DATABASE() AND event_object_table = ''posts'') > 0, ''snowkey: posts has a trigger that would be lost: drop it and create it again afterwards'', NULL)', 'DO 0');
PREPARE snowkey FROM @snowkey_sql;
EXECUTE snowkey;
SET SESSION sql_mode = COALESCE(@snowkey_refusal, @@sql_mode);
SET @snowkey_sql = IF(@snowkey_fresh, 'SET @snowkey_refusal = IF(EXISTS (SELECT 1 FROM `posts` o WHERE NOT ((CHAR_LENGTH(o.`id`) = 36 AND CAST(o.`id` AS char CHARACTER SET ascii) LIKE ''________-____-____-____-____________'' AND REPLACE(CAST(o.`id` AS char CHARACTER SET ascii), ''-'', '''') REGEXP ''^[0-9a-fA-F]{32}$'') OR FALSE)), ''snowkey: posts.id holds values that are not UUIDs'', NULL)', 'DO 0');
PREPARE snowkey FROM @snowkey_sql;
EXECUTE snowkey;
SET SESSION sql_mode = COALESCE(@snowkey_refusal, @@sql_mode);
SET @snowkey_sql = IF(@snowkey_fresh, 'SET @snowkey_refusal = IF(EXISTS (SELECT 1 FROM `posts` o WHERE NOT ((CHAR_LENGTH(o.`user_id`) = 36 AND CAST(o.`user_id` AS char CHARACTER SET ascii) LIKE ''________-____-____-____-____________'' AND REPLACE(CAST(o.`user_id` AS char CHARACTER SET ascii), ''-'', '''') REGEXP ''^[0-9a-fA-F]{32}$'') OR FALSE)), ''snowkey: posts.user_id holds values that are not UUIDs'', NULL)', 'DO 0');
PREPARE snowkey FROM @snowkey_sql;
EXECUTE snowkey;
SET SESSION sql_mode = COALESCE(@snowkey_refusal, @@sql_mode);
SET @snowkey_sql = IF(@snowkey_fresh, 'SET @snowkey_refusal = IF(EXISTS (SELECT 1 FROM `posts` o WHERE NOT ((CHAR_LENGTH(o.`reply_to`) = 36 AND CAST(o.`reply_to` AS char CHARACTER SET ascii) LIKE ''________-____-____-____-____________'' AND REPLACE(CAST(o.`reply_to` AS char CHARACTER SET ascii), ''-'', '''') REGEXP ''^[0-9a-fA-F]{32}$'') OR FALSE)), ''snowkey: posts.reply_to holds values that are not UUIDs'', NULL)', 'DO 0');
PREPARE snowkey FROM @snowkey_sql;
EXECUTE snowkey;
SET SESSION sql_mode = COALESCE(@snowkey_refusal, @@sql_mode);
SET @snowkey_sql = IF(@snowkey_fresh, 'SET @snowkey_refusal = IF(EXISTS (SELECT 1 FROM `posts` o LEFT JOIN `users` p ON p.`id` = o.`user_id` WHERE o.`user_id` IS NOT NULL AND p.`id` IS NULL), ''snowkey: posts.user_id refers to rows that do not exist'', NULL)', 'DO 0');
PREPARE snowkey FROM @snowkey_sql;
EXECUTE snowkey;
SET SESSION sql_mode = COALESCE(@snowkey_refusal, @@sql_mode);
SET @snowkey_sql = IF(@snowkey_fresh, 'SET @snowkey_refusal = IF(EXISTS (SELECT 1 FROM `posts` o LEFT JOIN `posts` p ON p.`id` = o.`reply_to` WHERE o.`reply_to` IS NOT NULL AND p.`id` IS NULL), ''snowkey: posts.reply_to refers to rows that do not exist'', NULL)', 'DO 0');
PREPARE snowkey FROM @snowkey_sql;
EXECUTE snowkey;
SET SESSION sql_mode = COALESCE(@snowkey_refusal, @@sql_mode);

-- Rename the tables aside, so that nobody can write to them any more.
SET @snowkey_sql = IF(@snowkey_fresh, 'CREATE TABLE IF NOT EXISTS snowkey_migration (name varbinary(255) NOT NULL PRIMARY KEY, value longblob NOT NULL) ENGINE=InnoDB', 'DO 0');
PREPARE snowkey FROM @snowkey_sql;
EXECUTE snowkey;
SET @snowkey_sql = IF(@snowkey_fresh, 'CREATE TABLE IF NOT EXISTS `snowkey_map_by_uuid` (uuid binary(16) NOT NULL PRIMARY KEY, id bigint NOT NULL) ENGINE=InnoDB', 'DO 0');
PREPARE snowkey FROM @snowkey_sql;
EXECUTE snowkey;
SET @snowkey_sql = IF(@snowkey_fresh, 'CREATE TABLE IF NOT EXISTS `snowkey_map_by_id` (id bigint NOT NULL PRIMARY KEY, uuid binary(16) NOT NULL, spelling varbinary(36)) ENGINE=InnoDB', 'DO 0');
PREPARE snowkey FROM @snowkey_sql;
EXECUTE snowkey;
SET @snowkey_sql = IF(@snowkey_fresh, 'REPLACE INTO snowkey_migration VALUES (''map'', FLOOR(1 + RAND() * 1000000000000000) DIV 1)', 'DO 0');
PREPARE snowkey FROM @snowkey_sql;
EXECUTE snowkey;
SET @snowkey_sql = IF(@snowkey_fresh, 'SET @snowkey_refusal = IF(EXISTS (SELECT 1 FROM `snowkey_migration` WHERE name = ''plan'' AND LOCATE(''"layout":"epoch=2024-01-01,tick=1ms,time=41,node=10,seq=12"'', value) = 0) AND EXISTS (SELECT 1 FROM `snowkey_map_by_id`), ''snowkey: an earlier attempt gave out IDs in another layout: run snowkey migrate rollback --purge'', NULL)', 'DO 0');
PREPARE snowkey FROM @snowkey_sql;
EXECUTE snowkey;
SET SESSION sql_mode = COALESCE(@snowkey_refusal, @@sql_mode);
SET @snowkey_sql = IF(@snowkey_fresh, 'CREATE TABLE IF NOT EXISTS snowkey_export (n int PRIMARY KEY)', 'DO 0');
PREPARE snowkey FROM @snowkey_sql;
EXECUTE snowkey;
SET @snowkey_sql = IF(@snowkey_fresh, 'RENAME TABLE `users` TO `snowkey_old_1`, `posts` TO `snowkey_old_2`', 'DO 0');
PREPARE snowkey FROM @snowkey_sql;
EXECUTE snowkey;

-- Give each UUID an ID, in the order of creation. A half of a pair is from a run that was stopped.
SET @snowkey_sql = IF(@snowkey_building, 'DELETE u FROM `snowkey_map_by_uuid` u LEFT JOIN `snowkey_map_by_id` i ON i.id = u.id WHERE i.id IS NULL', 'DO 0');
PREPARE snowkey FROM @snowkey_sql;
EXECUTE snowkey;
SET @snowkey_sql = IF(@snowkey_building, 'DELETE i FROM `snowkey_map_by_id` i LEFT JOIN `snowkey_map_by_uuid` u ON u.uuid = i.uuid WHERE u.id IS NULL', 'DO 0');
PREPARE snowkey FROM @snowkey_sql;
EXECUTE snowkey;
SET @snowkey_sql = IF(@snowkey_building, 'INSERT INTO `snowkey_map_by_id` (id, uuid, spelling) SELECT * FROM (SELECT i.id, i.uuid, CAST(IF(CAST(CAST(o.`id` AS char CHARACTER SET ascii) AS binary) <> CAST(LOWER(CAST(o.`id` AS char CHARACTER SET ascii)) AS binary), CAST(o.`id` AS char CHARACTER SET ascii), NULL) AS binary) AS spelt FROM `snowkey_old_1` o
  LEFT JOIN `snowkey_map_by_uuid` m1 FORCE INDEX (PRIMARY) ON m1.uuid = UNHEX(REPLACE(CAST(o.`id` AS char CHARACTER SET ascii), ''-'', ''''))
  JOIN `snowkey_map_by_id` i ON i.id = m1.id WHERE NOT i.spelling <=> CAST(IF(CAST(CAST(o.`id` AS char CHARACTER SET ascii) AS binary) <> CAST(LOWER(CAST(o.`id` AS char CHARACTER SET ascii)) AS binary), CAST(o.`id` AS char CHARACTER SET ascii), NULL) AS binary)
UNION ALL
SELECT i.id, i.uuid, CAST(IF(CAST(CAST(o.`id` AS char CHARACTER SET ascii) AS binary) <> CAST(LOWER(CAST(o.`id` AS char CHARACTER SET ascii)) AS binary), CAST(o.`id` AS char CHARACTER SET ascii), NULL) AS binary) AS spelt FROM `snowkey_old_2` o
  LEFT JOIN `snowkey_map_by_uuid` m1 FORCE INDEX (PRIMARY) ON m1.uuid = UNHEX(REPLACE(CAST(o.`id` AS char CHARACTER SET ascii), ''-'', ''''))
  JOIN `snowkey_map_by_id` i ON i.id = m1.id WHERE NOT i.spelling <=> CAST(IF(CAST(CAST(o.`id` AS char CHARACTER SET ascii) AS binary) <> CAST(LOWER(CAST(o.`id` AS char CHARACTER SET ascii)) AS binary), CAST(o.`id` AS char CHARACTER SET ascii), NULL) AS binary)) respelt ON DUPLICATE KEY UPDATE spelling = VALUES(spelling)', 'DO 0');
PREPARE snowkey FROM @snowkey_sql;
EXECUTE snowkey;
SET @snowkey_sql = IF(@snowkey_building, 'DROP TEMPORARY TABLE IF EXISTS snowkey_seed', 'DO 0');
PREPARE snowkey FROM @snowkey_sql;
EXECUTE snowkey;
SET @snowkey_sql = IF(@snowkey_building, 'CREATE TEMPORARY TABLE snowkey_seed (n bigint AUTO_INCREMENT PRIMARY KEY, uuid binary(16), spelling varbinary(36), slot bigint) ENGINE=InnoDB', 'DO 0');
PREPARE snowkey FROM @snowkey_sql;
EXECUTE snowkey;
SET @snowkey_sql = IF(@snowkey_building, 'INSERT INTO snowkey_seed (uuid, spelling, slot)
SELECT CAST(UNHEX(REPLACE(CAST(o.`id` AS char CHARACTER SET ascii), ''-'', '''')) AS binary(16)) AS uuid, CAST(IF(CAST(CAST(o.`id` AS char CHARACTER SET ascii) AS binary) <> CAST(LOWER(CAST(o.`id` AS char CHARACTER SET ascii)) AS binary), CAST(o.`id` AS char CHARACTER SET ascii), NULL) AS binary(36)) AS spelling, COALESCE(IF(DAYOFMONTH(o.`created_at`) > 0, TIMESTAMPDIFF(MICROSECOND, ''1970-01-01'', o.`created_at`), NULL), CASE SUBSTR(HEX(UNHEX(REPLACE(CAST(o.`id` AS char CHARACTER SET ascii), ''-'', ''''))), 13, 1) WHEN ''7'' THEN CAST(CONV(LEFT(HEX(UNHEX(REPLACE(CAST(o.`id` AS char CHARACTER SET ascii), ''-'', ''''))), 12), 16, 10) AS signed) * 1000 WHEN ''1'' THEN (CAST(CONV(CONCAT(SUBSTR(HEX(UNHEX(REPLACE(CAST(o.`id` AS char CHARACTER SET ascii), ''-'', ''''))), 14, 3), SUBSTR(HEX(UNHEX(REPLACE(CAST(o.`id` AS char CHARACTER SET ascii), ''-'', ''''))), 9, 4), LEFT(HEX(UNHEX(REPLACE(CAST(o.`id` AS char CHARACTER SET ascii), ''-'', ''''))), 8)), 16, 10) AS signed) - 122192928000000000) DIV 10 END) AS micros
  FROM `snowkey_old_1` o
  LEFT JOIN `snowkey_map_by_uuid` m1 FORCE INDEX (PRIMARY) ON m1.uuid = UNHEX(REPLACE(CAST(o.`id` AS char CHARACTER SET ascii), ''-'', ''''))
  WHERE m1.id IS NULL AND LENGTH(UNHEX(REPLACE(CAST(o.`id` AS char CHARACTER SET ascii), ''-'', ''''))) = 16 AND NOT FALSE
UNION ALL
SELECT CAST(UNHEX(REPLACE(CAST(o.`id` AS char CHARACTER SET ascii), ''-'', '''')) AS binary(16)) AS uuid, CAST(IF(CAST(CAST(o.`id` AS char CHARACTER SET ascii) AS binary) <> CAST(LOWER(CAST(o.`id` AS char CHARACTER SET ascii)) AS binary), CAST(o.`id` AS char CHARACTER SET ascii), NULL) AS binary(36)) AS spelling, COALESCE(CASE SUBSTR(HEX(UNHEX(REPLACE(CAST(o.`id` AS char CHARACTER SET ascii), ''-'', ''''))), 13, 1) WHEN ''7'' THEN CAST(CONV(LEFT(HEX(UNHEX(REPLACE(CAST(o.`id` AS char CHARACTER SET ascii), ''-'', ''''))), 12), 16, 10) AS signed) * 1000 WHEN ''1'' THEN (CAST(CONV(CONCAT(SUBSTR(HEX(UNHEX(REPLACE(CAST(o.`id` AS char CHARACTER SET ascii), ''-'', ''''))), 14, 3), SUBSTR(HEX(UNHEX(REPLACE(CAST(o.`id` AS char CHARACTER SET ascii), ''-'', ''''))), 9, 4), LEFT(HEX(UNHEX(REPLACE(CAST(o.`id` AS char CHARACTER SET ascii), ''-'', ''''))), 8)), 16, 10) AS signed) - 122192928000000000) DIV 10 END) AS micros
  FROM `snowkey_old_2` o
  LEFT JOIN `snowkey_map_by_uuid` m1 FORCE INDEX (PRIMARY) ON m1.uuid = UNHEX(REPLACE(CAST(o.`id` AS char CHARACTER SET ascii), ''-'', ''''))
  WHERE m1.id IS NULL AND LENGTH(UNHEX(REPLACE(CAST(o.`id` AS char CHARACTER SET ascii), ''-'', ''''))) = 16 AND NOT FALSE
ORDER BY micros, uuid', 'DO 0');
PREPARE snowkey FROM @snowkey_sql;
EXECUTE snowkey;
SET @snowkey_sql = IF(@snowkey_building, 'SET @snowkey_slot = (SELECT CAST(COALESCE(MAX((id >> 22 << 12 | id >> 0 & 4095)), -1) AS signed) FROM `snowkey_map_by_id` WHERE (id >> 12 & 1023) = 1023)', 'DO 0');
PREPARE snowkey FROM @snowkey_sql;
EXECUTE snowkey;
SET @snowkey_sql = IF(@snowkey_building, 'UPDATE snowkey_seed SET slot = (@snowkey_slot := GREATEST(CAST((GREATEST(LEAST(COALESCE(slot, 0), TIMESTAMPDIFF(MICROSECOND, ''1970-01-01'', UTC_TIMESTAMP(6))) - (1704067200000000), 0) DIV 1000 << 12) AS signed), @snowkey_slot + 1)) ORDER BY n', 'DO 0');
PREPARE snowkey FROM @snowkey_sql;
EXECUTE snowkey;
SET @snowkey_sql = IF(@snowkey_building, 'INSERT IGNORE INTO `snowkey_map_by_uuid` (uuid, id) SELECT uuid, (slot >> 12 << 22 | 4190208 | (slot & 4095) << 0) FROM snowkey_seed ORDER BY uuid, n', 'DO 0');
PREPARE snowkey FROM @snowkey_sql;
EXECUTE snowkey;
SET @snowkey_sql = IF(@snowkey_building, 'INSERT INTO `snowkey_map_by_id` (id, uuid, spelling) SELECT u.id, s.uuid, s.spelling FROM snowkey_seed s STRAIGHT_JOIN `snowkey_map_by_uuid` u FORCE INDEX (PRIMARY) ON u.uuid = s.uuid WHERE u.id = (s.slot >> 12 << 22 | 4190208 | (s.slot & 4095) << 0) ORDER BY s.n', 'DO 0');
PREPARE snowkey FROM @snowkey_sql;
EXECUTE snowkey;
SET @snowkey_sql = IF(@snowkey_building, 'DROP TEMPORARY TABLE snowkey_seed', 'DO 0');
PREPARE snowkey FROM @snowkey_sql;
EXECUTE snowkey;

-- Build table 1 with bigint keys.
SET @snowkey_sql = IF(@snowkey_building, 'DROP TABLE IF EXISTS `snowkey_new_1`', 'DO 0');
PREPARE snowkey FROM @snowkey_sql;
EXECUTE snowkey;
SET @snowkey_sql = IF(@snowkey_building, 'CREATE TABLE `snowkey_new_1` LIKE `snowkey_old_1`', 'DO 0');
PREPARE snowkey FROM @snowkey_sql;
EXECUTE snowkey;
SET @snowkey_sql = IF(@snowkey_building, 'ALTER TABLE `snowkey_new_1`
  MODIFY `id` bigint NOT NULL,
  ADD COLUMN legacy_uuid varchar(36) NULL,
  ADD UNIQUE KEY `uni_users_legacy_uuid` (legacy_uuid)', 'DO 0');
PREPARE snowkey FROM @snowkey_sql;
EXECUTE snowkey;
SET @snowkey_sql = IF(@snowkey_building, 'INSERT INTO `snowkey_new_1` (`id`, `name`, `created_at`, legacy_uuid)
SELECT m1.id, o.`name`, o.`created_at`, CAST(o.`id` AS char CHARACTER SET ascii)
FROM `snowkey_old_1` o
  LEFT JOIN `snowkey_map_by_uuid` m1 FORCE INDEX (PRIMARY) ON m1.uuid = UNHEX(REPLACE(CAST(o.`id` AS char CHARACTER SET ascii), ''-'', ''''))
ORDER BY m1.id', 'DO 0');
PREPARE snowkey FROM @snowkey_sql;
EXECUTE snowkey;

-- Build table 2 with bigint keys.
SET @snowkey_sql = IF(@snowkey_building, 'DROP TABLE IF EXISTS `snowkey_new_2`', 'DO 0');
PREPARE snowkey FROM @snowkey_sql;
EXECUTE snowkey;
SET @snowkey_sql = IF(@snowkey_building, 'CREATE TABLE `snowkey_new_2` LIKE `snowkey_old_2`', 'DO 0');
PREPARE snowkey FROM @snowkey_sql;
EXECUTE snowkey;
SET @snowkey_sql = IF(@snowkey_building, 'ALTER TABLE `snowkey_new_2`
  RENAME INDEX `author` TO `author`,
  RENAME INDEX `thread` TO `thread`,
  MODIFY `id` bigint NOT NULL,
  MODIFY `user_id` bigint NOT NULL,
  MODIFY `reply_to` bigint NULL,
  ADD COLUMN legacy_uuid varchar(36) NULL,
  ADD UNIQUE KEY `uni_posts_legacy_uuid` (legacy_uuid)', 'DO 0');
PREPARE snowkey FROM @snowkey_sql;
EXECUTE snowkey;
SET @snowkey_sql = IF(@snowkey_building, 'INSERT INTO `snowkey_new_2` (`id`, `user_id`, `reply_to`, `title`, `edited_at`, legacy_uuid)
SELECT m1.id, m2.id, m3.id, o.`title`, o.`edited_at`, CAST(o.`id` AS char CHARACTER SET ascii)
FROM `snowkey_old_2` o
  LEFT JOIN `snowkey_map_by_uuid` m1 FORCE INDEX (PRIMARY) ON m1.uuid = UNHEX(REPLACE(CAST(o.`id` AS char CHARACTER SET ascii), ''-'', ''''))
  LEFT JOIN `snowkey_map_by_uuid` m2 FORCE INDEX (PRIMARY) ON m2.uuid = UNHEX(REPLACE(CAST(o.`user_id` AS char CHARACTER SET ascii), ''-'', ''''))
  LEFT JOIN `snowkey_map_by_uuid` m3 FORCE INDEX (PRIMARY) ON m3.uuid = UNHEX(REPLACE(CAST(o.`reply_to` AS char CHARACTER SET ascii), ''-'', ''''))
ORDER BY m1.id', 'DO 0');
PREPARE snowkey FROM @snowkey_sql;
EXECUTE snowkey;

-- Rename the new tables into place.
SET @snowkey_sql = IF(@snowkey_building, 'RENAME TABLE `snowkey_new_1` TO `users`, `snowkey_new_2` TO `posts`', 'DO 0');
PREPARE snowkey FROM @snowkey_sql;
EXECUTE snowkey;

-- Drop the old tables, and give their constraints to the new ones.
SET SESSION foreign_key_checks = 0;
SET @snowkey_sql = IF(@snowkey_finishing, 'DROP TABLE IF EXISTS `snowkey_old_1`, `snowkey_old_2`', 'DO 0');
PREPARE snowkey FROM @snowkey_sql;
EXECUTE snowkey;
SET @snowkey_sql = IF(@snowkey_finishing AND (SELECT COUNT(*) FROM information_schema.table_constraints WHERE table_schema = DATABASE() AND table_name = 'posts' AND constraint_type = 'FOREIGN KEY' AND constraint_name = 'author') = 0, 'ALTER TABLE `posts` ADD CONSTRAINT `author` FOREIGN KEY (`user_id`) REFERENCES `users` (`id`) ON DELETE CASCADE', 'DO 0');
PREPARE snowkey FROM @snowkey_sql;
EXECUTE snowkey;
SET @snowkey_sql = IF(@snowkey_finishing AND (SELECT COUNT(*) FROM information_schema.table_constraints WHERE table_schema = DATABASE() AND table_name = 'posts' AND constraint_type = 'FOREIGN KEY' AND constraint_name = 'thread') = 0, 'ALTER TABLE `posts` ADD CONSTRAINT `thread` FOREIGN KEY (`reply_to`) REFERENCES `posts` (`id`) ON DELETE SET NULL', 'DO 0');
PREPARE snowkey FROM @snowkey_sql;
EXECUTE snowkey;

-- Record the migration, for the bridge and for snowkey migrate retire.
SET @snowkey_sql = IF(@snowkey_finishing, 'INSERT INTO snowkey_migration VALUES (''format'', ''1'') ON DUPLICATE KEY UPDATE value = VALUES(value)', 'DO 0');
PREPARE snowkey FROM @snowkey_sql;
EXECUTE snowkey;
SET @snowkey_sql = IF(@snowkey_finishing, 'INSERT INTO snowkey_migration VALUES (''plan'', ''{"layout":"epoch=2024-01-01,tick=1ms,time=41,node=10,seq=12","tables":[{"name":"users","serial":1,"group":1,"columns":[{"name":"id","serial":1,"class":"other","uuids":{"form":"text","type":"char(36) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_ai_ci","collation":"utf8mb4_0900_ai_ci","bigint":"bigint NOT NULL","owns":true,"legacy":true}},{"name":"name","serial":2,"class":"other"},{"name":"created_at","serial":3,"class":"datetime"}],"primary_key":["id"],"time_column":"created_at"},{"name":"posts","serial":2,"group":0,"columns":[{"name":"id","serial":1,"class":"other","uuids":{"form":"text","type":"char(36) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_ai_ci","collation":"utf8mb4_0900_ai_ci","bigint":"bigint NOT NULL","owns":true,"legacy":true}},{"name":"user_id","serial":2,"class":"other","uuids":{"form":"text","type":"char(36) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_ai_ci","collation":"utf8mb4_0900_ai_ci","bigint":"bigint NOT NULL"}},{"name":"reply_to","serial":3,"class":"other","uuids":{"form":"text","type":"char(36) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_ai_ci","collation":"utf8mb4_0900_ai_ci","bigint":"bigint NULL"}},{"name":"title","serial":4,"class":"other"},{"name":"edited_at","serial":5,"class":"timestamp"}],"primary_key":["id"],"foreign_keys":[{"name":"author","columns":["user_id"],"parent":"users","parent_columns":["id"],"on_delete":"CASCADE"},{"name":"thread","columns":["reply_to"],"parent":"posts","parent_columns":["id"],"on_delete":"SET NULL","late":true}],"key_indexes":["author","thread"]}]}'') ON DUPLICATE KEY UPDATE value = VALUES(value)', 'DO 0');
PREPARE snowkey FROM @snowkey_sql;
EXECUTE snowkey;
SET @snowkey_sql = IF(@snowkey_finishing, 'INSERT INTO snowkey_migration VALUES (''phase'', ''finalized'') ON DUPLICATE KEY UPDATE value = VALUES(value)', 'DO 0');
PREPARE snowkey FROM @snowkey_sql;
EXECUTE snowkey;
SET @snowkey_sql = IF(@snowkey_finishing, 'DELETE FROM snowkey_migration WHERE name LIKE ''step %''', 'DO 0');
PREPARE snowkey FROM @snowkey_sql;
EXECUTE snowkey;
SET @snowkey_sql = IF(@snowkey_finishing, 'DROP TABLE snowkey_export', 'DO 0');
PREPARE snowkey FROM @snowkey_sql;
EXECUTE snowkey;

DEALLOCATE PREPARE snowkey;
SET SESSION sql_mode = @snowkey_sql_mode, time_zone = @snowkey_time_zone,
  foreign_key_checks = @snowkey_foreign_key_checks, sql_safe_updates = @snowkey_safe_updates,
  character_set_client = @snowkey_client, collation_connection = @snowkey_collation,
  explicit_defaults_for_timestamp = @snowkey_timestamps /*!80000 , information_schema_stats_expiry = @snowkey_expiry */
  /*!80400 , restrict_fk_on_non_standard_key = @snowkey_restrict */;
