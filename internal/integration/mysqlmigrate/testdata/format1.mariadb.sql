-- A migration in format 1, in the phase started. Never edit it.
SET foreign_key_checks = 0, sql_mode = 'NO_AUTO_VALUE_ON_ZERO,ALLOW_INVALID_DATES,NO_ENGINE_SUBSTITUTION'
-- next
CREATE DATABASE `{database}_bigint`
-- next
USE `{database}`
-- next
CREATE TABLE `posts` (
  `id` char(36) NOT NULL,
  `user_id` char(36) NOT NULL,
  `reply_to` char(36) DEFAULT NULL,
  `title` varchar(20) NOT NULL,
  `edited_at` timestamp NULL DEFAULT NULL ON UPDATE current_timestamp(),
  PRIMARY KEY (`id`),
  KEY `author` (`user_id`),
  KEY `thread` (`reply_to`),
  CONSTRAINT `author` FOREIGN KEY (`user_id`) REFERENCES `users` (`id`) ON DELETE CASCADE,
  CONSTRAINT `thread` FOREIGN KEY (`reply_to`) REFERENCES `posts` (`id`) ON DELETE SET NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci
-- next
INSERT INTO `posts` VALUES
('95e87d11-ce15-41f8-907c-41def4f175fd', '9bab9ab4-f8d8-4124-8f5a-722ffaa517cd', NULL, 'first', NULL)
-- next
CREATE TABLE `snowkey_lease_format` (
  `version` int(11) NOT NULL,
  PRIMARY KEY (`version`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci
-- next
INSERT INTO `snowkey_lease_format` VALUES
('1')
-- next
CREATE TABLE `snowkey_lease_namespaces` (
  `name` varbinary(255) NOT NULL,
  `layout` varbinary(255) NOT NULL,
  `first_node` int(11) NOT NULL,
  `last_node` int(11) NOT NULL,
  PRIMARY KEY (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci
-- next
CREATE TABLE `snowkey_lease_nodes` (
  `namespace` varbinary(255) NOT NULL,
  `node` int(11) NOT NULL,
  `holder` varbinary(255) NOT NULL,
  `token` varbinary(64) NOT NULL,
  `version` bigint(20) NOT NULL,
  `expires_ms` bigint(20) NOT NULL,
  `mark` bigint(20) NOT NULL,
  PRIMARY KEY (`namespace`,`node`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci
-- next
CREATE TABLE `snowkey_map_by_id` (
  `id` bigint(20) NOT NULL,
  `uuid` binary(16) NOT NULL,
  `spelling` varbinary(36) DEFAULT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci
-- next
INSERT INTO `snowkey_map_by_id` VALUES
('7', X'5C6A468E60654B218F67152CF01C4FEA', NULL),
('4190208', X'95E87D11CE1541F8907C41DEF4F175FD', NULL),
('132633958813790208', X'B2DE8B8D52414C579B90FB9FD499CD1E', NULL),
('143867982647390208', X'9BAB9AB4F8D841248F5A722FFAA517CD', NULL)
-- next
CREATE TABLE `snowkey_map_by_uuid` (
  `uuid` binary(16) NOT NULL,
  `id` bigint(20) NOT NULL,
  PRIMARY KEY (`uuid`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci
-- next
INSERT INTO `snowkey_map_by_uuid` VALUES
(X'5C6A468E60654B218F67152CF01C4FEA', '7'),
(X'95E87D11CE1541F8907C41DEF4F175FD', '4190208'),
(X'9BAB9AB4F8D841248F5A722FFAA517CD', '143867982647390208'),
(X'B2DE8B8D52414C579B90FB9FD499CD1E', '132633958813790208')
-- next
CREATE TABLE `snowkey_migration` (
  `name` varbinary(255) NOT NULL,
  `value` longblob NOT NULL,
  PRIMARY KEY (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci
-- next
INSERT INTO `snowkey_migration` VALUES
('format', '1'),
('map', '170615607100181'),
('percent', '0'),
('phase', 'started'),
('plan', '{"layout":"epoch=2024-01-01,tick=1ms,time=41,node=10,seq=12","tables":[{"name":"users","serial":1,"rows":2,"group":1,"columns":[{"name":"id","serial":1,"class":"other","uuids":{"form":"text","type":"char(36) CHARACTER SET utf8mb4 COLLATE utf8mb4_general_ci","collation":"utf8mb4_general_ci","bigint":"bigint NOT NULL","owns":true,"legacy":true}},{"name":"name","serial":2,"class":"other"},{"name":"created_at","serial":3,"class":"datetime"}],"primary_key":["id"],"time_column":"created_at","fingerprint":"f975ef1f40a1d33438d2e42f","twin_fingerprint":"400b00b43ff463802cb7f4dd"},{"name":"posts","serial":2,"rows":1,"group":0,"columns":[{"name":"id","serial":1,"class":"other","uuids":{"form":"text","type":"char(36) CHARACTER SET utf8mb4 COLLATE utf8mb4_general_ci","collation":"utf8mb4_general_ci","bigint":"bigint NOT NULL","owns":true,"legacy":true}},{"name":"user_id","serial":2,"class":"other","uuids":{"form":"text","type":"char(36) CHARACTER SET utf8mb4 COLLATE utf8mb4_general_ci","collation":"utf8mb4_general_ci","bigint":"bigint NOT NULL"}},{"name":"reply_to","serial":3,"class":"other","uuids":{"form":"text","type":"char(36) CHARACTER SET utf8mb4 COLLATE utf8mb4_general_ci","collation":"utf8mb4_general_ci","bigint":"bigint NULL"}},{"name":"title","serial":4,"class":"other"},{"name":"edited_at","serial":5,"class":"timestamp"}],"primary_key":["id"],"foreign_keys":[{"name":"author","columns":["user_id"],"parent":"users","parent_columns":["id"],"on_delete":"CASCADE"},{"name":"thread","columns":["reply_to"],"parent":"posts","parent_columns":["id"],"on_delete":"SET NULL","late":true}],"key_indexes":["author","thread"],"fingerprint":"317930b0d737bb86d6ca1509","twin_fingerprint":"0737bc5e7a3bdabfe52bcd58"}]}'),
('step close posts', ''),
('step copy posts', ''),
('step copy users', ''),
('step create', ''),
('step seed', ''),
('step settle', ''),
('step shared', ''),
('step triggers posts', ''),
('step triggers users', ''),
('step twin posts', ''),
('step twin users', ''),
('step verify', ''),
('step views', '')
-- next
CREATE TABLE `users` (
  `id` char(36) NOT NULL,
  `name` varchar(20) NOT NULL,
  `created_at` datetime DEFAULT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci
-- next
INSERT INTO `users` VALUES
('5c6a468e-6065-4b21-8f67-152cf01c4fea', 'cy', NULL),
('9bab9ab4-f8d8-4124-8f5a-722ffaa517cd', 'bob', '2025-02-01 00:00:00'),
('b2de8b8d-5241-4c57-9b90-fb9fd499cd1e', 'ada', '2025-01-01 00:00:00')
-- next
USE `{database}_bigint`
-- next
CREATE TABLE `posts` (
  `id` bigint(20) NOT NULL,
  `user_id` bigint(20) NOT NULL,
  `reply_to` bigint(20) DEFAULT NULL,
  `title` varchar(20) NOT NULL,
  `edited_at` timestamp NULL DEFAULT NULL ON UPDATE current_timestamp(),
  `legacy_uuid` varchar(36) DEFAULT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `uni_posts_legacy_uuid` (`legacy_uuid`),
  KEY `author` (`user_id`),
  KEY `thread` (`reply_to`),
  CONSTRAINT `author` FOREIGN KEY (`user_id`) REFERENCES `users` (`id`) ON DELETE CASCADE,
  CONSTRAINT `thread` FOREIGN KEY (`reply_to`) REFERENCES `posts` (`id`) ON DELETE SET NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci
-- next
INSERT INTO `posts` VALUES
('4190208', '143867982647390208', NULL, 'first', NULL, '95e87d11-ce15-41f8-907c-41def4f175fd')
-- next
CREATE ALGORITHM=UNDEFINED SQL SECURITY INVOKER VIEW `snowkey_lease_format` AS select `{database}`.`snowkey_lease_format`.`version` AS `version` from `{database}`.`snowkey_lease_format`
-- next
CREATE ALGORITHM=UNDEFINED SQL SECURITY INVOKER VIEW `snowkey_lease_namespaces` AS select `{database}`.`snowkey_lease_namespaces`.`name` AS `name`,`{database}`.`snowkey_lease_namespaces`.`layout` AS `layout`,`{database}`.`snowkey_lease_namespaces`.`first_node` AS `first_node`,`{database}`.`snowkey_lease_namespaces`.`last_node` AS `last_node` from `{database}`.`snowkey_lease_namespaces`
-- next
CREATE ALGORITHM=UNDEFINED SQL SECURITY INVOKER VIEW `snowkey_lease_nodes` AS select `{database}`.`snowkey_lease_nodes`.`namespace` AS `namespace`,`{database}`.`snowkey_lease_nodes`.`node` AS `node`,`{database}`.`snowkey_lease_nodes`.`holder` AS `holder`,`{database}`.`snowkey_lease_nodes`.`token` AS `token`,`{database}`.`snowkey_lease_nodes`.`version` AS `version`,`{database}`.`snowkey_lease_nodes`.`expires_ms` AS `expires_ms`,`{database}`.`snowkey_lease_nodes`.`mark` AS `mark` from `{database}`.`snowkey_lease_nodes`
-- next
CREATE ALGORITHM=UNDEFINED SQL SECURITY INVOKER VIEW `snowkey_map_by_id` AS select `{database}`.`snowkey_map_by_id`.`id` AS `id`,`{database}`.`snowkey_map_by_id`.`uuid` AS `uuid`,`{database}`.`snowkey_map_by_id`.`spelling` AS `spelling` from `{database}`.`snowkey_map_by_id`
-- next
CREATE ALGORITHM=UNDEFINED SQL SECURITY INVOKER VIEW `snowkey_map_by_uuid` AS select `{database}`.`snowkey_map_by_uuid`.`uuid` AS `uuid`,`{database}`.`snowkey_map_by_uuid`.`id` AS `id` from `{database}`.`snowkey_map_by_uuid`
-- next
CREATE ALGORITHM=UNDEFINED SQL SECURITY INVOKER VIEW `snowkey_migration` AS select `{database}`.`snowkey_migration`.`name` AS `name`,`{database}`.`snowkey_migration`.`value` AS `value` from `{database}`.`snowkey_migration`
-- next
CREATE TABLE `snowkey_turns` (
  `lane` int(11) NOT NULL,
  PRIMARY KEY (`lane`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci
-- next
INSERT INTO `snowkey_turns` VALUES
('0'),
('1'),
('2'),
('3'),
('4'),
('5'),
('6'),
('7'),
('8'),
('9'),
('10'),
('11'),
('12'),
('13'),
('14'),
('15'),
('16'),
('17'),
('18'),
('19'),
('20'),
('21'),
('22'),
('23'),
('24'),
('25'),
('26'),
('27'),
('28'),
('29'),
('30'),
('31'),
('32'),
('33'),
('34'),
('35'),
('36'),
('37'),
('38'),
('39'),
('40'),
('41'),
('42'),
('43'),
('44'),
('45'),
('46'),
('47'),
('48'),
('49'),
('50'),
('51'),
('52'),
('53'),
('54'),
('55'),
('56'),
('57'),
('58'),
('59'),
('60'),
('61'),
('62'),
('63')
-- next
CREATE TABLE `users` (
  `id` bigint(20) NOT NULL,
  `name` varchar(20) NOT NULL,
  `created_at` datetime DEFAULT NULL,
  `legacy_uuid` varchar(36) DEFAULT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `uni_users_legacy_uuid` (`legacy_uuid`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci
-- next
INSERT INTO `users` VALUES
('7', 'cy', NULL, '5c6a468e-6065-4b21-8f67-152cf01c4fea'),
('132633958813790208', 'ada', '2025-01-01 00:00:00', 'b2de8b8d-5241-4c57-9b90-fb9fd499cd1e'),
('143867982647390208', 'bob', '2025-02-01 00:00:00', '9bab9ab4-f8d8-4124-8f5a-722ffaa517cd')
-- next
USE `{database}`
-- next
CREATE TRIGGER IF NOT EXISTS `{database}`.`snowkey_1_delete` AFTER DELETE ON `{database}`.`users` FOR EACH ROW
body: BEGIN
  DECLARE snowkey_phase varbinary(20);
  DECLARE snowkey_old_1, snowkey_new_1 bigint;
  -- A twin may hold stale rows while it is taken apart, or until its cycle is repaired. They must not fail a write.
  DECLARE CONTINUE HANDLER FOR 1062, 1451, 1452, 1761, 1762
    IF snowkey_phase NOT IN ('rolling_back') THEN RESIGNAL; END IF;
  IF @snowkey_to_original_1 <=> UTC_TIMESTAMP(6) THEN LEAVE body; END IF;
  -- A dump that is restored under another name must not write to these twins.
  IF DATABASE() <> '{database}' THEN LEAVE body; END IF;
  SELECT value INTO snowkey_phase FROM `{database}`.`snowkey_migration` WHERE name = 'phase' LIMIT 1 LOCK IN SHARE MODE;
  IF snowkey_phase = 'rolled_back' THEN LEAVE body; END IF;
  IF snowkey_phase IN ('starting', 'started', 'rolling_back') IS NOT TRUE THEN
    SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'snowkey: the tables with UUID keys are closed to writes since the cutover';
  END IF;
  IF snowkey_phase = 'starting' THEN
  -- The row may not have been copied yet. Looking for it in vain would lock a gap, so it is put there first.
  IF OLD.`id` IS NOT NULL THEN
    IF NOT (CHAR_LENGTH(OLD.`id`) = 36 AND CAST(OLD.`id` AS char CHARACTER SET ascii) LIKE '________-____-____-____-____________' AND REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', '') REGEXP '^[0-9a-fA-F]{32}$') THEN
      SIGNAL SQLSTATE '22000' SET MESSAGE_TEXT = 'snowkey: users.id must be a UUID while it migrates';
    END IF;
    CALL `{database}_bigint`.`snowkey_id_of`(UNHEX(REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', '')), IF(CAST(CAST(OLD.`id` AS char CHARACTER SET ascii) AS binary) <> CAST(LOWER(CAST(OLD.`id` AS char CHARACTER SET ascii)) AS binary), CAST(OLD.`id` AS char CHARACTER SET ascii), NULL), COALESCE(IF(DAYOFMONTH(OLD.`created_at`) > 0, TIMESTAMPDIFF(MICROSECOND, '1970-01-01', OLD.`created_at`), NULL), CASE SUBSTR(HEX(UNHEX(REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', ''))), 13, 1) WHEN '7' THEN CAST(CONV(LEFT(HEX(UNHEX(REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', ''))), 12), 16, 10) AS signed) * 1000 WHEN '1' THEN (CAST(CONV(CONCAT(SUBSTR(HEX(UNHEX(REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', ''))), 14, 3), SUBSTR(HEX(UNHEX(REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', ''))), 9, 4), LEFT(HEX(UNHEX(REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', ''))), 8)), 16, 10) AS signed) - 122192928000000000) DIV 10 END), true, snowkey_old_1);
  END IF;
  SET @snowkey_to_twin_1 = UTC_TIMESTAMP(6);
  INSERT INTO `{database}_bigint`.`users` (`id`, `name`, `created_at`, legacy_uuid)
      VALUES (snowkey_old_1, OLD.`name`, OLD.`created_at`, CAST(OLD.`id` AS char CHARACTER SET ascii))
      ON DUPLICATE KEY UPDATE `id` = snowkey_old_1, `name` = OLD.`name`, `created_at` = OLD.`created_at`, legacy_uuid = CAST(OLD.`id` AS char CHARACTER SET ascii);
  ELSE
  CALL `{database}_bigint`.`snowkey_id_of`(UNHEX(REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', '')), NULL, NULL, TRUE, snowkey_old_1);
  END IF;
  SET @snowkey_to_twin_1 = UTC_TIMESTAMP(6);
  DELETE FROM `{database}_bigint`.`users` WHERE `id` = snowkey_old_1;
  SET @snowkey_to_twin_1 = NULL;
END
-- next
CREATE TRIGGER IF NOT EXISTS `{database}`.`snowkey_1_insert` AFTER INSERT ON `{database}`.`users` FOR EACH ROW
body: BEGIN
  DECLARE snowkey_phase varbinary(20);
  DECLARE snowkey_old_1, snowkey_new_1 bigint;
  -- A twin may hold stale rows while it is taken apart, or until its cycle is repaired. They must not fail a write.
  DECLARE CONTINUE HANDLER FOR 1062, 1451, 1452, 1761, 1762
    IF snowkey_phase NOT IN ('rolling_back') THEN RESIGNAL; END IF;
  IF @snowkey_to_original_1 <=> UTC_TIMESTAMP(6) THEN LEAVE body; END IF;
  -- A dump that is restored under another name must not write to these twins.
  IF DATABASE() <> '{database}' THEN LEAVE body; END IF;
  SELECT value INTO snowkey_phase FROM `{database}`.`snowkey_migration` WHERE name = 'phase' LIMIT 1 LOCK IN SHARE MODE;
  IF snowkey_phase = 'rolled_back' THEN LEAVE body; END IF;
  IF snowkey_phase IN ('starting', 'started', 'rolling_back') IS NOT TRUE THEN
    SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'snowkey: the tables with UUID keys are closed to writes since the cutover';
  END IF;
  IF NEW.`id` IS NOT NULL THEN
    IF NOT (CHAR_LENGTH(NEW.`id`) = 36 AND CAST(NEW.`id` AS char CHARACTER SET ascii) LIKE '________-____-____-____-____________' AND REPLACE(CAST(NEW.`id` AS char CHARACTER SET ascii), '-', '') REGEXP '^[0-9a-fA-F]{32}$') THEN
      SIGNAL SQLSTATE '22000' SET MESSAGE_TEXT = 'snowkey: users.id must be a UUID while it migrates';
    END IF;
    CALL `{database}_bigint`.`snowkey_id_of`(UNHEX(REPLACE(CAST(NEW.`id` AS char CHARACTER SET ascii), '-', '')), IF(CAST(CAST(NEW.`id` AS char CHARACTER SET ascii) AS binary) <> CAST(LOWER(CAST(NEW.`id` AS char CHARACTER SET ascii)) AS binary), CAST(NEW.`id` AS char CHARACTER SET ascii), NULL), NULL, false, snowkey_new_1);
  END IF;
  SET @snowkey_to_twin_1 = UTC_TIMESTAMP(6);
  IF snowkey_phase = 'starting' THEN
    INSERT INTO `{database}_bigint`.`users` (`id`, `name`, `created_at`, legacy_uuid)
      VALUES (snowkey_new_1, NEW.`name`, NEW.`created_at`, CAST(NEW.`id` AS char CHARACTER SET ascii))
      ON DUPLICATE KEY UPDATE `id` = snowkey_new_1, `name` = NEW.`name`, `created_at` = NEW.`created_at`, legacy_uuid = CAST(NEW.`id` AS char CHARACTER SET ascii);
  ELSE
    INSERT INTO `{database}_bigint`.`users` (`id`, `name`, `created_at`, legacy_uuid)
      VALUES (snowkey_new_1, NEW.`name`, NEW.`created_at`, CAST(NEW.`id` AS char CHARACTER SET ascii));
  END IF;
  SET @snowkey_to_twin_1 = NULL;
END
-- next
CREATE TRIGGER IF NOT EXISTS `{database}`.`snowkey_1_update` AFTER UPDATE ON `{database}`.`users` FOR EACH ROW
body: BEGIN
  DECLARE snowkey_phase varbinary(20);
  DECLARE snowkey_old_1, snowkey_new_1 bigint;
  -- A twin may hold stale rows while it is taken apart, or until its cycle is repaired. They must not fail a write.
  DECLARE CONTINUE HANDLER FOR 1062, 1451, 1452, 1761, 1762
    IF snowkey_phase NOT IN ('rolling_back') THEN RESIGNAL; END IF;
  IF @snowkey_to_original_1 <=> UTC_TIMESTAMP(6) THEN LEAVE body; END IF;
  -- A dump that is restored under another name must not write to these twins.
  IF DATABASE() <> '{database}' THEN LEAVE body; END IF;
  SELECT value INTO snowkey_phase FROM `{database}`.`snowkey_migration` WHERE name = 'phase' LIMIT 1 LOCK IN SHARE MODE;
  IF snowkey_phase = 'rolled_back' THEN LEAVE body; END IF;
  IF snowkey_phase IN ('starting', 'started', 'rolling_back') IS NOT TRUE THEN
    SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'snowkey: the tables with UUID keys are closed to writes since the cutover';
  END IF;
  IF (SELECT CAST(kept.`id` AS binary) <=> CAST(OLD.`id` AS binary)
      AND CAST(kept.`name` AS binary) <=> CAST(OLD.`name` AS binary)
      AND kept.`created_at` <=> OLD.`created_at`
    FROM `{database}`.`users` kept WHERE kept.`id` = OLD.`id` LOCK IN SHARE MODE) THEN LEAVE body; END IF;
  IF snowkey_phase = 'starting' THEN
  -- The row may not have been copied yet. Looking for it in vain would lock a gap, so it is put there first.
  IF OLD.`id` IS NOT NULL THEN
    IF NOT (CHAR_LENGTH(OLD.`id`) = 36 AND CAST(OLD.`id` AS char CHARACTER SET ascii) LIKE '________-____-____-____-____________' AND REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', '') REGEXP '^[0-9a-fA-F]{32}$') THEN
      SIGNAL SQLSTATE '22000' SET MESSAGE_TEXT = 'snowkey: users.id must be a UUID while it migrates';
    END IF;
    CALL `{database}_bigint`.`snowkey_id_of`(UNHEX(REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', '')), IF(CAST(CAST(OLD.`id` AS char CHARACTER SET ascii) AS binary) <> CAST(LOWER(CAST(OLD.`id` AS char CHARACTER SET ascii)) AS binary), CAST(OLD.`id` AS char CHARACTER SET ascii), NULL), COALESCE(IF(DAYOFMONTH(OLD.`created_at`) > 0, TIMESTAMPDIFF(MICROSECOND, '1970-01-01', OLD.`created_at`), NULL), CASE SUBSTR(HEX(UNHEX(REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', ''))), 13, 1) WHEN '7' THEN CAST(CONV(LEFT(HEX(UNHEX(REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', ''))), 12), 16, 10) AS signed) * 1000 WHEN '1' THEN (CAST(CONV(CONCAT(SUBSTR(HEX(UNHEX(REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', ''))), 14, 3), SUBSTR(HEX(UNHEX(REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', ''))), 9, 4), LEFT(HEX(UNHEX(REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', ''))), 8)), 16, 10) AS signed) - 122192928000000000) DIV 10 END), true, snowkey_old_1);
  END IF;
  SET @snowkey_to_twin_1 = UTC_TIMESTAMP(6);
  INSERT INTO `{database}_bigint`.`users` (`id`, `name`, `created_at`, legacy_uuid)
      VALUES (snowkey_old_1, OLD.`name`, OLD.`created_at`, CAST(OLD.`id` AS char CHARACTER SET ascii))
      ON DUPLICATE KEY UPDATE `id` = snowkey_old_1, `name` = OLD.`name`, `created_at` = OLD.`created_at`, legacy_uuid = CAST(OLD.`id` AS char CHARACTER SET ascii);
  ELSE
  CALL `{database}_bigint`.`snowkey_id_of`(UNHEX(REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', '')), NULL, NULL, TRUE, snowkey_old_1);
  END IF;
  IF NOT CAST(NEW.`id` AS binary) <=> CAST(OLD.`id` AS binary) THEN
  IF NEW.`id` IS NOT NULL THEN
    IF NOT (CHAR_LENGTH(NEW.`id`) = 36 AND CAST(NEW.`id` AS char CHARACTER SET ascii) LIKE '________-____-____-____-____________' AND REPLACE(CAST(NEW.`id` AS char CHARACTER SET ascii), '-', '') REGEXP '^[0-9a-fA-F]{32}$') THEN
      SIGNAL SQLSTATE '22000' SET MESSAGE_TEXT = 'snowkey: users.id must be a UUID while it migrates';
    END IF;
    CALL `{database}_bigint`.`snowkey_id_of`(UNHEX(REPLACE(CAST(NEW.`id` AS char CHARACTER SET ascii), '-', '')), IF(CAST(CAST(NEW.`id` AS char CHARACTER SET ascii) AS binary) <> CAST(LOWER(CAST(NEW.`id` AS char CHARACTER SET ascii)) AS binary), CAST(NEW.`id` AS char CHARACTER SET ascii), NULL), NULL, false, snowkey_new_1);
  END IF;
  END IF;
  SET @snowkey_to_twin_1 = UTC_TIMESTAMP(6);
  UPDATE `{database}_bigint`.`users` SET `id` = IF(CAST(NEW.`id` AS binary) <=> CAST(OLD.`id` AS binary), `id`, snowkey_new_1), `name` = NEW.`name`, `created_at` = NEW.`created_at`, legacy_uuid = CAST(NEW.`id` AS char CHARACTER SET ascii)
    WHERE `id` = snowkey_old_1;
  SET @snowkey_to_twin_1 = NULL;
END
-- next
CREATE TRIGGER IF NOT EXISTS `{database}`.`snowkey_2_delete` AFTER DELETE ON `{database}`.`posts` FOR EACH ROW
body: BEGIN
  DECLARE snowkey_phase varbinary(20);
  DECLARE snowkey_old_1, snowkey_new_1 bigint;
  DECLARE snowkey_old_2, snowkey_new_2 bigint;
  DECLARE snowkey_old_3, snowkey_new_3 bigint;
  -- A twin may hold stale rows while it is taken apart, or until its cycle is repaired. They must not fail a write.
  DECLARE CONTINUE HANDLER FOR 1062, 1451, 1452, 1761, 1762
    IF snowkey_phase NOT IN ('rolling_back', 'starting') THEN RESIGNAL; END IF;
  IF @snowkey_to_original_2 <=> UTC_TIMESTAMP(6) THEN LEAVE body; END IF;
  -- A dump that is restored under another name must not write to these twins.
  IF DATABASE() <> '{database}' THEN LEAVE body; END IF;
  SELECT value INTO snowkey_phase FROM `{database}`.`snowkey_migration` WHERE name = 'phase' LIMIT 1 LOCK IN SHARE MODE;
  IF snowkey_phase = 'rolled_back' THEN LEAVE body; END IF;
  IF snowkey_phase IN ('starting', 'started', 'rolling_back') IS NOT TRUE THEN
    SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'snowkey: the tables with UUID keys are closed to writes since the cutover';
  END IF;
  IF snowkey_phase = 'starting' THEN
  -- The row may not have been copied yet. Looking for it in vain would lock a gap, so it is put there first.
  IF OLD.`id` IS NOT NULL THEN
    IF NOT (CHAR_LENGTH(OLD.`id`) = 36 AND CAST(OLD.`id` AS char CHARACTER SET ascii) LIKE '________-____-____-____-____________' AND REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', '') REGEXP '^[0-9a-fA-F]{32}$') THEN
      SIGNAL SQLSTATE '22000' SET MESSAGE_TEXT = 'snowkey: posts.id must be a UUID while it migrates';
    END IF;
    CALL `{database}_bigint`.`snowkey_id_of`(UNHEX(REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', '')), IF(CAST(CAST(OLD.`id` AS char CHARACTER SET ascii) AS binary) <> CAST(LOWER(CAST(OLD.`id` AS char CHARACTER SET ascii)) AS binary), CAST(OLD.`id` AS char CHARACTER SET ascii), NULL), COALESCE(CASE SUBSTR(HEX(UNHEX(REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', ''))), 13, 1) WHEN '7' THEN CAST(CONV(LEFT(HEX(UNHEX(REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', ''))), 12), 16, 10) AS signed) * 1000 WHEN '1' THEN (CAST(CONV(CONCAT(SUBSTR(HEX(UNHEX(REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', ''))), 14, 3), SUBSTR(HEX(UNHEX(REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', ''))), 9, 4), LEFT(HEX(UNHEX(REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', ''))), 8)), 16, 10) AS signed) - 122192928000000000) DIV 10 END), true, snowkey_old_1);
  END IF;
  IF OLD.`user_id` IS NOT NULL THEN
    IF NOT (CHAR_LENGTH(OLD.`user_id`) = 36 AND CAST(OLD.`user_id` AS char CHARACTER SET ascii) LIKE '________-____-____-____-____________' AND REPLACE(CAST(OLD.`user_id` AS char CHARACTER SET ascii), '-', '') REGEXP '^[0-9a-fA-F]{32}$') THEN
      SIGNAL SQLSTATE '22000' SET MESSAGE_TEXT = 'snowkey: posts.user_id must be a UUID while it migrates';
    END IF;
    CALL `{database}_bigint`.`snowkey_id_of`(UNHEX(REPLACE(CAST(OLD.`user_id` AS char CHARACTER SET ascii), '-', '')), NULL, NULL, true, snowkey_old_2);
  END IF;
  IF OLD.`reply_to` IS NOT NULL THEN
    IF NOT (CHAR_LENGTH(OLD.`reply_to`) = 36 AND CAST(OLD.`reply_to` AS char CHARACTER SET ascii) LIKE '________-____-____-____-____________' AND REPLACE(CAST(OLD.`reply_to` AS char CHARACTER SET ascii), '-', '') REGEXP '^[0-9a-fA-F]{32}$') THEN
      SIGNAL SQLSTATE '22000' SET MESSAGE_TEXT = 'snowkey: posts.reply_to must be a UUID while it migrates';
    END IF;
    CALL `{database}_bigint`.`snowkey_id_of`(UNHEX(REPLACE(CAST(OLD.`reply_to` AS char CHARACTER SET ascii), '-', '')), NULL, NULL, true, snowkey_old_3);
  END IF;
  SET @snowkey_to_twin_2 = UTC_TIMESTAMP(6);
  INSERT INTO `{database}_bigint`.`posts` (`id`, `user_id`, `reply_to`, `title`, `edited_at`, legacy_uuid)
      VALUES (snowkey_old_1, snowkey_old_2, snowkey_old_3, OLD.`title`, OLD.`edited_at`, CAST(OLD.`id` AS char CHARACTER SET ascii))
      ON DUPLICATE KEY UPDATE `id` = snowkey_old_1, `user_id` = snowkey_old_2, `reply_to` = snowkey_old_3, `title` = OLD.`title`, `edited_at` = OLD.`edited_at`, legacy_uuid = CAST(OLD.`id` AS char CHARACTER SET ascii);
  ELSE
  CALL `{database}_bigint`.`snowkey_id_of`(UNHEX(REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', '')), NULL, NULL, TRUE, snowkey_old_1);
  END IF;
  SET @snowkey_to_twin_2 = UTC_TIMESTAMP(6);
  DELETE FROM `{database}_bigint`.`posts` WHERE `id` = snowkey_old_1;
  SET @snowkey_to_twin_2 = NULL;
END
-- next
CREATE TRIGGER IF NOT EXISTS `{database}`.`snowkey_2_insert` AFTER INSERT ON `{database}`.`posts` FOR EACH ROW
body: BEGIN
  DECLARE snowkey_phase varbinary(20);
  DECLARE snowkey_old_1, snowkey_new_1 bigint;
  DECLARE snowkey_old_2, snowkey_new_2 bigint;
  DECLARE snowkey_old_3, snowkey_new_3 bigint;
  -- A twin may hold stale rows while it is taken apart, or until its cycle is repaired. They must not fail a write.
  DECLARE CONTINUE HANDLER FOR 1062, 1451, 1452, 1761, 1762
    IF snowkey_phase NOT IN ('rolling_back', 'starting') THEN RESIGNAL; END IF;
  IF @snowkey_to_original_2 <=> UTC_TIMESTAMP(6) THEN LEAVE body; END IF;
  -- A dump that is restored under another name must not write to these twins.
  IF DATABASE() <> '{database}' THEN LEAVE body; END IF;
  SELECT value INTO snowkey_phase FROM `{database}`.`snowkey_migration` WHERE name = 'phase' LIMIT 1 LOCK IN SHARE MODE;
  IF snowkey_phase = 'rolled_back' THEN LEAVE body; END IF;
  IF snowkey_phase IN ('starting', 'started', 'rolling_back') IS NOT TRUE THEN
    SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'snowkey: the tables with UUID keys are closed to writes since the cutover';
  END IF;
  IF NEW.`id` IS NOT NULL THEN
    IF NOT (CHAR_LENGTH(NEW.`id`) = 36 AND CAST(NEW.`id` AS char CHARACTER SET ascii) LIKE '________-____-____-____-____________' AND REPLACE(CAST(NEW.`id` AS char CHARACTER SET ascii), '-', '') REGEXP '^[0-9a-fA-F]{32}$') THEN
      SIGNAL SQLSTATE '22000' SET MESSAGE_TEXT = 'snowkey: posts.id must be a UUID while it migrates';
    END IF;
    CALL `{database}_bigint`.`snowkey_id_of`(UNHEX(REPLACE(CAST(NEW.`id` AS char CHARACTER SET ascii), '-', '')), IF(CAST(CAST(NEW.`id` AS char CHARACTER SET ascii) AS binary) <> CAST(LOWER(CAST(NEW.`id` AS char CHARACTER SET ascii)) AS binary), CAST(NEW.`id` AS char CHARACTER SET ascii), NULL), NULL, false, snowkey_new_1);
  END IF;
  IF NEW.`user_id` IS NOT NULL THEN
    IF NOT (CHAR_LENGTH(NEW.`user_id`) = 36 AND CAST(NEW.`user_id` AS char CHARACTER SET ascii) LIKE '________-____-____-____-____________' AND REPLACE(CAST(NEW.`user_id` AS char CHARACTER SET ascii), '-', '') REGEXP '^[0-9a-fA-F]{32}$') THEN
      SIGNAL SQLSTATE '22000' SET MESSAGE_TEXT = 'snowkey: posts.user_id must be a UUID while it migrates';
    END IF;
    CALL `{database}_bigint`.`snowkey_id_of`(UNHEX(REPLACE(CAST(NEW.`user_id` AS char CHARACTER SET ascii), '-', '')), NULL, NULL, true, snowkey_new_2);
  END IF;
  IF NEW.`reply_to` IS NOT NULL THEN
    IF NOT (CHAR_LENGTH(NEW.`reply_to`) = 36 AND CAST(NEW.`reply_to` AS char CHARACTER SET ascii) LIKE '________-____-____-____-____________' AND REPLACE(CAST(NEW.`reply_to` AS char CHARACTER SET ascii), '-', '') REGEXP '^[0-9a-fA-F]{32}$') THEN
      SIGNAL SQLSTATE '22000' SET MESSAGE_TEXT = 'snowkey: posts.reply_to must be a UUID while it migrates';
    END IF;
    CALL `{database}_bigint`.`snowkey_id_of`(UNHEX(REPLACE(CAST(NEW.`reply_to` AS char CHARACTER SET ascii), '-', '')), NULL, NULL, true, snowkey_new_3);
  END IF;
  SET @snowkey_to_twin_2 = UTC_TIMESTAMP(6);
  IF snowkey_phase = 'starting' THEN
    INSERT INTO `{database}_bigint`.`posts` (`id`, `user_id`, `reply_to`, `title`, `edited_at`, legacy_uuid)
      VALUES (snowkey_new_1, snowkey_new_2, snowkey_new_3, NEW.`title`, NEW.`edited_at`, CAST(NEW.`id` AS char CHARACTER SET ascii))
      ON DUPLICATE KEY UPDATE `id` = snowkey_new_1, `user_id` = snowkey_new_2, `reply_to` = snowkey_new_3, `title` = NEW.`title`, `edited_at` = NEW.`edited_at`, legacy_uuid = CAST(NEW.`id` AS char CHARACTER SET ascii);
  ELSE
    INSERT INTO `{database}_bigint`.`posts` (`id`, `user_id`, `reply_to`, `title`, `edited_at`, legacy_uuid)
      VALUES (snowkey_new_1, snowkey_new_2, snowkey_new_3, NEW.`title`, NEW.`edited_at`, CAST(NEW.`id` AS char CHARACTER SET ascii));
  END IF;
  SET @snowkey_to_twin_2 = NULL;
END
-- next
CREATE TRIGGER IF NOT EXISTS `{database}`.`snowkey_2_update` AFTER UPDATE ON `{database}`.`posts` FOR EACH ROW
body: BEGIN
  DECLARE snowkey_phase varbinary(20);
  DECLARE snowkey_old_1, snowkey_new_1 bigint;
  DECLARE snowkey_old_2, snowkey_new_2 bigint;
  DECLARE snowkey_old_3, snowkey_new_3 bigint;
  -- A twin may hold stale rows while it is taken apart, or until its cycle is repaired. They must not fail a write.
  DECLARE CONTINUE HANDLER FOR 1062, 1451, 1452, 1761, 1762
    IF snowkey_phase NOT IN ('rolling_back', 'starting') THEN RESIGNAL; END IF;
  IF @snowkey_to_original_2 <=> UTC_TIMESTAMP(6) THEN LEAVE body; END IF;
  -- A dump that is restored under another name must not write to these twins.
  IF DATABASE() <> '{database}' THEN LEAVE body; END IF;
  SELECT value INTO snowkey_phase FROM `{database}`.`snowkey_migration` WHERE name = 'phase' LIMIT 1 LOCK IN SHARE MODE;
  IF snowkey_phase = 'rolled_back' THEN LEAVE body; END IF;
  IF snowkey_phase IN ('starting', 'started', 'rolling_back') IS NOT TRUE THEN
    SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'snowkey: the tables with UUID keys are closed to writes since the cutover';
  END IF;
  IF (SELECT CAST(kept.`id` AS binary) <=> CAST(OLD.`id` AS binary)
      AND CAST(kept.`user_id` AS binary) <=> CAST(OLD.`user_id` AS binary)
      AND CAST(kept.`reply_to` AS binary) <=> CAST(OLD.`reply_to` AS binary)
      AND CAST(kept.`title` AS binary) <=> CAST(OLD.`title` AS binary)
      AND UNIX_TIMESTAMP(kept.`edited_at`) <=> UNIX_TIMESTAMP(OLD.`edited_at`)
    FROM `{database}`.`posts` kept WHERE kept.`id` = OLD.`id` LOCK IN SHARE MODE) THEN LEAVE body; END IF;
  IF snowkey_phase = 'starting' THEN
  -- The row may not have been copied yet. Looking for it in vain would lock a gap, so it is put there first.
  IF OLD.`id` IS NOT NULL THEN
    IF NOT (CHAR_LENGTH(OLD.`id`) = 36 AND CAST(OLD.`id` AS char CHARACTER SET ascii) LIKE '________-____-____-____-____________' AND REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', '') REGEXP '^[0-9a-fA-F]{32}$') THEN
      SIGNAL SQLSTATE '22000' SET MESSAGE_TEXT = 'snowkey: posts.id must be a UUID while it migrates';
    END IF;
    CALL `{database}_bigint`.`snowkey_id_of`(UNHEX(REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', '')), IF(CAST(CAST(OLD.`id` AS char CHARACTER SET ascii) AS binary) <> CAST(LOWER(CAST(OLD.`id` AS char CHARACTER SET ascii)) AS binary), CAST(OLD.`id` AS char CHARACTER SET ascii), NULL), COALESCE(CASE SUBSTR(HEX(UNHEX(REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', ''))), 13, 1) WHEN '7' THEN CAST(CONV(LEFT(HEX(UNHEX(REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', ''))), 12), 16, 10) AS signed) * 1000 WHEN '1' THEN (CAST(CONV(CONCAT(SUBSTR(HEX(UNHEX(REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', ''))), 14, 3), SUBSTR(HEX(UNHEX(REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', ''))), 9, 4), LEFT(HEX(UNHEX(REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', ''))), 8)), 16, 10) AS signed) - 122192928000000000) DIV 10 END), true, snowkey_old_1);
  END IF;
  IF OLD.`user_id` IS NOT NULL THEN
    IF NOT (CHAR_LENGTH(OLD.`user_id`) = 36 AND CAST(OLD.`user_id` AS char CHARACTER SET ascii) LIKE '________-____-____-____-____________' AND REPLACE(CAST(OLD.`user_id` AS char CHARACTER SET ascii), '-', '') REGEXP '^[0-9a-fA-F]{32}$') THEN
      SIGNAL SQLSTATE '22000' SET MESSAGE_TEXT = 'snowkey: posts.user_id must be a UUID while it migrates';
    END IF;
    CALL `{database}_bigint`.`snowkey_id_of`(UNHEX(REPLACE(CAST(OLD.`user_id` AS char CHARACTER SET ascii), '-', '')), NULL, NULL, true, snowkey_old_2);
  END IF;
  IF OLD.`reply_to` IS NOT NULL THEN
    IF NOT (CHAR_LENGTH(OLD.`reply_to`) = 36 AND CAST(OLD.`reply_to` AS char CHARACTER SET ascii) LIKE '________-____-____-____-____________' AND REPLACE(CAST(OLD.`reply_to` AS char CHARACTER SET ascii), '-', '') REGEXP '^[0-9a-fA-F]{32}$') THEN
      SIGNAL SQLSTATE '22000' SET MESSAGE_TEXT = 'snowkey: posts.reply_to must be a UUID while it migrates';
    END IF;
    CALL `{database}_bigint`.`snowkey_id_of`(UNHEX(REPLACE(CAST(OLD.`reply_to` AS char CHARACTER SET ascii), '-', '')), NULL, NULL, true, snowkey_old_3);
  END IF;
  SET @snowkey_to_twin_2 = UTC_TIMESTAMP(6);
  INSERT INTO `{database}_bigint`.`posts` (`id`, `user_id`, `reply_to`, `title`, `edited_at`, legacy_uuid)
      VALUES (snowkey_old_1, snowkey_old_2, snowkey_old_3, OLD.`title`, OLD.`edited_at`, CAST(OLD.`id` AS char CHARACTER SET ascii))
      ON DUPLICATE KEY UPDATE `id` = snowkey_old_1, `user_id` = snowkey_old_2, `reply_to` = snowkey_old_3, `title` = OLD.`title`, `edited_at` = OLD.`edited_at`, legacy_uuid = CAST(OLD.`id` AS char CHARACTER SET ascii);
  ELSE
  CALL `{database}_bigint`.`snowkey_id_of`(UNHEX(REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', '')), NULL, NULL, TRUE, snowkey_old_1);
  END IF;
  IF NOT CAST(NEW.`id` AS binary) <=> CAST(OLD.`id` AS binary) THEN
  IF NEW.`id` IS NOT NULL THEN
    IF NOT (CHAR_LENGTH(NEW.`id`) = 36 AND CAST(NEW.`id` AS char CHARACTER SET ascii) LIKE '________-____-____-____-____________' AND REPLACE(CAST(NEW.`id` AS char CHARACTER SET ascii), '-', '') REGEXP '^[0-9a-fA-F]{32}$') THEN
      SIGNAL SQLSTATE '22000' SET MESSAGE_TEXT = 'snowkey: posts.id must be a UUID while it migrates';
    END IF;
    CALL `{database}_bigint`.`snowkey_id_of`(UNHEX(REPLACE(CAST(NEW.`id` AS char CHARACTER SET ascii), '-', '')), IF(CAST(CAST(NEW.`id` AS char CHARACTER SET ascii) AS binary) <> CAST(LOWER(CAST(NEW.`id` AS char CHARACTER SET ascii)) AS binary), CAST(NEW.`id` AS char CHARACTER SET ascii), NULL), NULL, false, snowkey_new_1);
  END IF;
  END IF;
  IF NOT CAST(NEW.`user_id` AS binary) <=> CAST(OLD.`user_id` AS binary) THEN
  IF NEW.`user_id` IS NOT NULL THEN
    IF NOT (CHAR_LENGTH(NEW.`user_id`) = 36 AND CAST(NEW.`user_id` AS char CHARACTER SET ascii) LIKE '________-____-____-____-____________' AND REPLACE(CAST(NEW.`user_id` AS char CHARACTER SET ascii), '-', '') REGEXP '^[0-9a-fA-F]{32}$') THEN
      SIGNAL SQLSTATE '22000' SET MESSAGE_TEXT = 'snowkey: posts.user_id must be a UUID while it migrates';
    END IF;
    CALL `{database}_bigint`.`snowkey_id_of`(UNHEX(REPLACE(CAST(NEW.`user_id` AS char CHARACTER SET ascii), '-', '')), NULL, NULL, true, snowkey_new_2);
  END IF;
  END IF;
  IF NOT CAST(NEW.`reply_to` AS binary) <=> CAST(OLD.`reply_to` AS binary) THEN
  IF NEW.`reply_to` IS NOT NULL THEN
    IF NOT (CHAR_LENGTH(NEW.`reply_to`) = 36 AND CAST(NEW.`reply_to` AS char CHARACTER SET ascii) LIKE '________-____-____-____-____________' AND REPLACE(CAST(NEW.`reply_to` AS char CHARACTER SET ascii), '-', '') REGEXP '^[0-9a-fA-F]{32}$') THEN
      SIGNAL SQLSTATE '22000' SET MESSAGE_TEXT = 'snowkey: posts.reply_to must be a UUID while it migrates';
    END IF;
    CALL `{database}_bigint`.`snowkey_id_of`(UNHEX(REPLACE(CAST(NEW.`reply_to` AS char CHARACTER SET ascii), '-', '')), NULL, NULL, true, snowkey_new_3);
  END IF;
  END IF;
  SET @snowkey_to_twin_2 = UTC_TIMESTAMP(6);
  UPDATE `{database}_bigint`.`posts` SET `id` = IF(CAST(NEW.`id` AS binary) <=> CAST(OLD.`id` AS binary), `id`, snowkey_new_1), `user_id` = IF(CAST(NEW.`user_id` AS binary) <=> CAST(OLD.`user_id` AS binary), `user_id`, snowkey_new_2), `reply_to` = IF(CAST(NEW.`reply_to` AS binary) <=> CAST(OLD.`reply_to` AS binary), `reply_to`, snowkey_new_3), `title` = NEW.`title`, `edited_at` = NEW.`edited_at`, legacy_uuid = CAST(NEW.`id` AS char CHARACTER SET ascii)
    WHERE `id` = snowkey_old_1;
  SET @snowkey_to_twin_2 = NULL;
END
-- next
USE `{database}_bigint`
-- next
CREATE PROCEDURE `snowkey_id_of`(wanted binary(16), spelt varbinary(36), born bigint, expected bool, OUT result bigint)
body: BEGIN
  DECLARE taken bool DEFAULT FALSE;
  DECLARE present bigint DEFAULT TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(6));
  DECLARE micros, slot bigint;
  DECLARE CONTINUE HANDLER FOR 1062 SET taken = TRUE;
  DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN END;
  -- Every read takes a lock. A plain one would miss newer pairs, and fix the application's snapshot early.
  -- Without the alias the lock would be exclusive, because the procedure also writes to the table.
  IF expected THEN
    SELECT id INTO result FROM `{database}`.`snowkey_map_by_uuid` known WHERE uuid = wanted LIMIT 1 LOCK IN SHARE MODE;
    IF result IS NOT NULL THEN LEAVE body; END IF;
  END IF;
  -- The clock stands still within a statement, so the session remembers how far it has run ahead.
  SET present = GREATEST(present, COALESCE(@snowkey_ahead, 0));
  SET micros = LEAST(COALESCE(born, present), present);
  SET slot = (GREATEST(micros - (1704067200000000), 0) DIV 1000 << 12) | UUID_SHORT() & 4095;
  SET result = (slot >> 12 << 22 | 4186112 | (slot & 4095) << 0);
  INSERT INTO `{database}`.`snowkey_map_by_uuid` (uuid, id) VALUES (wanted, result);
  IF taken THEN
    SELECT id INTO result FROM `{database}`.`snowkey_map_by_uuid` known WHERE uuid = wanted LIMIT 1 LOCK IN SHARE MODE;
    IF NOT expected THEN UPDATE `{database}`.`snowkey_map_by_id` SET spelling = spelt WHERE id = result; END IF;
    LEAVE body;
  END IF;
  -- It is this primary key, and not the clock, that keeps an ID from being given twice.
  LOOP
    INSERT INTO `{database}`.`snowkey_map_by_id` (id, uuid, spelling) VALUES (result, wanted, spelt);
    IF NOT taken THEN LEAVE body; END IF;
    SET taken = FALSE, micros = GREATEST(micros + 1000, present);
    SET @snowkey_ahead = micros;
    SET slot = (GREATEST(micros - (1704067200000000), 0) DIV 1000 << 12) | UUID_SHORT() & 4095;
    SET result = (slot >> 12 << 22 | 4186112 | (slot & 4095) << 0);
    UPDATE `{database}`.`snowkey_map_by_uuid` SET id = result WHERE uuid = wanted;
  END LOOP;
END
-- next
CREATE PROCEDURE `snowkey_uuid_of`(wanted bigint, capitals bool, expected bool, OUT result binary(16), OUT spelt varbinary(36))
body: BEGIN
  DECLARE taken bool DEFAULT FALSE;
  DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN END;
  -- Without the alias the lock would be exclusive, because the procedure also writes to the table.
  IF expected THEN
    SELECT uuid, spelling INTO result, spelt FROM `{database}`.`snowkey_map_by_id` known WHERE id = wanted LIMIT 1 LOCK IN SHARE MODE;
    IF result IS NOT NULL THEN LEAVE body; END IF;
  END IF;
  -- This is a random UUID of version 4.
  SET result = UNHEX(INSERT(INSERT(HEX(RANDOM_BYTES(16)), 13, 1, '4'), 17, 1, '8'));
  IF capitals THEN SET spelt = UPPER(INSERT(INSERT(INSERT(INSERT(LOWER(HEX(result)), 21, 0, '-'), 17, 0, '-'), 13, 0, '-'), 9, 0, '-')); END IF;
  BEGIN
    DECLARE CONTINUE HANDLER FOR 1062 SET taken = TRUE;
    INSERT INTO `{database}`.`snowkey_map_by_id` (id, uuid, spelling) VALUES (wanted, result, spelt);
  END;
  IF taken THEN
    SELECT uuid, spelling INTO result, spelt FROM `{database}`.`snowkey_map_by_id` known WHERE id = wanted LIMIT 1 LOCK IN SHARE MODE;
  ELSE
    INSERT INTO `{database}`.`snowkey_map_by_uuid` (uuid, id) VALUES (result, wanted);
  END IF;
END
-- next
CREATE TRIGGER IF NOT EXISTS `{database}_bigint`.`snowkey_1_delete` AFTER DELETE ON `{database}_bigint`.`users` FOR EACH ROW
body: BEGIN
  DECLARE snowkey_phase varbinary(20);
  DECLARE snowkey_bytes binary(16);
  DECLARE snowkey_spelling varbinary(36);
  DECLARE snowkey_old_1, snowkey_new_1 char(36) CHARACTER SET utf8mb4 COLLATE utf8mb4_general_ci;
  -- An original may hold stale rows while it is taken apart. They must not fail a write.
  DECLARE CONTINUE HANDLER FOR 1062, 1451, 1452, 1761, 1762
    IF snowkey_phase <> 'finalizing' THEN RESIGNAL; END IF;
  IF @snowkey_copying OR @snowkey_to_twin_1 <=> UTC_TIMESTAMP(6) THEN LEAVE body; END IF;
  IF DATABASE() <> '{database}_bigint' THEN LEAVE body; END IF;
  SELECT value INTO snowkey_phase FROM `{database}`.`snowkey_migration` WHERE name = 'phase' LIMIT 1 LOCK IN SHARE MODE;
  IF snowkey_phase = 'finalized' THEN LEAVE body; END IF;
  IF snowkey_phase IN ('started', 'cut_over', 'finalizing') IS NOT TRUE THEN
    SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'snowkey: the tables with bigint keys are closed to writes until start has ended';
  END IF;
  IF OLD.`id` <= 0 THEN
    SIGNAL SQLSTATE '22000' SET MESSAGE_TEXT = 'snowkey: users.id must be an ID, which is above 0';
  ELSEIF OLD.`id` IS NOT NULL THEN
    CALL `{database}_bigint`.`snowkey_uuid_of`(OLD.`id`, false, TRUE, snowkey_bytes, snowkey_spelling);
    SET snowkey_old_1 = COALESCE(snowkey_spelling, INSERT(INSERT(INSERT(INSERT(LOWER(HEX(snowkey_bytes)), 21, 0, '-'), 17, 0, '-'), 13, 0, '-'), 9, 0, '-'));
  END IF;
  SET @snowkey_to_original_1 = UTC_TIMESTAMP(6);
  DELETE FROM `{database}`.`users` WHERE `id` = snowkey_old_1;
  SET @snowkey_to_original_1 = NULL;
END
-- next
CREATE TRIGGER IF NOT EXISTS `{database}_bigint`.`snowkey_1_insert` AFTER INSERT ON `{database}_bigint`.`users` FOR EACH ROW
body: BEGIN
  DECLARE snowkey_phase varbinary(20);
  DECLARE snowkey_bytes binary(16);
  DECLARE snowkey_spelling varbinary(36);
  DECLARE snowkey_old_1, snowkey_new_1 char(36) CHARACTER SET utf8mb4 COLLATE utf8mb4_general_ci;
  -- An original may hold stale rows while it is taken apart. They must not fail a write.
  DECLARE CONTINUE HANDLER FOR 1062, 1451, 1452, 1761, 1762
    IF snowkey_phase <> 'finalizing' THEN RESIGNAL; END IF;
  IF @snowkey_copying OR @snowkey_to_twin_1 <=> UTC_TIMESTAMP(6) THEN LEAVE body; END IF;
  IF DATABASE() <> '{database}_bigint' THEN LEAVE body; END IF;
  SELECT value INTO snowkey_phase FROM `{database}`.`snowkey_migration` WHERE name = 'phase' LIMIT 1 LOCK IN SHARE MODE;
  IF snowkey_phase = 'finalized' THEN LEAVE body; END IF;
  IF snowkey_phase IN ('started', 'cut_over', 'finalizing') IS NOT TRUE THEN
    SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'snowkey: the tables with bigint keys are closed to writes until start has ended';
  END IF;
  IF NEW.`id` <= 0 THEN
    SIGNAL SQLSTATE '22000' SET MESSAGE_TEXT = 'snowkey: users.id must be an ID, which is above 0';
  ELSEIF NEW.`id` IS NOT NULL THEN
    CALL `{database}_bigint`.`snowkey_uuid_of`(NEW.`id`, false, TRUE, snowkey_bytes, snowkey_spelling);
    SET snowkey_new_1 = COALESCE(snowkey_spelling, INSERT(INSERT(INSERT(INSERT(LOWER(HEX(snowkey_bytes)), 21, 0, '-'), 17, 0, '-'), 13, 0, '-'), 9, 0, '-'));
  END IF;
  SET @snowkey_to_original_1 = UTC_TIMESTAMP(6);
  INSERT INTO `{database}`.`users` (`id`, `name`, `created_at`)
      VALUES (snowkey_new_1, NEW.`name`, NEW.`created_at`);
  SET @snowkey_to_original_1 = NULL;
END
-- next
CREATE TRIGGER IF NOT EXISTS `{database}_bigint`.`snowkey_1_legacy_insert` BEFORE INSERT ON `{database}_bigint`.`users` FOR EACH ROW
body: BEGIN
  DECLARE snowkey_bytes binary(16);
  DECLARE snowkey_spelling varbinary(36);
  DECLARE snowkey_old_1, snowkey_new_1 char(36) CHARACTER SET utf8mb4 COLLATE utf8mb4_general_ci;
  IF @snowkey_copying OR @snowkey_to_twin_1 <=> UTC_TIMESTAMP(6) THEN LEAVE body; END IF;
  -- The trigger that mirrors the row refuses an ID that is not above 0.
  IF NEW.`id` > 0 THEN
    CALL `{database}_bigint`.`snowkey_uuid_of`(NEW.`id`, false, false, snowkey_bytes, snowkey_spelling);
    SET snowkey_new_1 = COALESCE(snowkey_spelling, INSERT(INSERT(INSERT(INSERT(LOWER(HEX(snowkey_bytes)), 21, 0, '-'), 17, 0, '-'), 13, 0, '-'), 9, 0, '-'));
    SET NEW.legacy_uuid = CAST(snowkey_new_1 AS char CHARACTER SET ascii);
  END IF;
END
-- next
CREATE TRIGGER IF NOT EXISTS `{database}_bigint`.`snowkey_1_legacy_update` BEFORE UPDATE ON `{database}_bigint`.`users` FOR EACH ROW
body: BEGIN
  DECLARE snowkey_bytes binary(16);
  DECLARE snowkey_spelling varbinary(36);
  DECLARE snowkey_old_1, snowkey_new_1 char(36) CHARACTER SET utf8mb4 COLLATE utf8mb4_general_ci;
  IF @snowkey_copying OR @snowkey_to_twin_1 <=> UTC_TIMESTAMP(6) THEN LEAVE body; END IF;
  IF CAST(NEW.`id` AS binary) <=> CAST(OLD.`id` AS binary) THEN
    SET NEW.legacy_uuid = OLD.legacy_uuid;
    LEAVE body;
  END IF;
  -- The trigger that mirrors the row refuses an ID that is not above 0.
  IF NEW.`id` > 0 THEN
    CALL `{database}_bigint`.`snowkey_uuid_of`(NEW.`id`, false, false, snowkey_bytes, snowkey_spelling);
    SET snowkey_new_1 = COALESCE(snowkey_spelling, INSERT(INSERT(INSERT(INSERT(LOWER(HEX(snowkey_bytes)), 21, 0, '-'), 17, 0, '-'), 13, 0, '-'), 9, 0, '-'));
    SET NEW.legacy_uuid = CAST(snowkey_new_1 AS char CHARACTER SET ascii);
  END IF;
END
-- next
CREATE TRIGGER IF NOT EXISTS `{database}_bigint`.`snowkey_1_update` AFTER UPDATE ON `{database}_bigint`.`users` FOR EACH ROW
body: BEGIN
  DECLARE snowkey_phase varbinary(20);
  DECLARE snowkey_bytes binary(16);
  DECLARE snowkey_spelling varbinary(36);
  DECLARE snowkey_old_1, snowkey_new_1 char(36) CHARACTER SET utf8mb4 COLLATE utf8mb4_general_ci;
  -- An original may hold stale rows while it is taken apart. They must not fail a write.
  DECLARE CONTINUE HANDLER FOR 1062, 1451, 1452, 1761, 1762
    IF snowkey_phase <> 'finalizing' THEN RESIGNAL; END IF;
  IF @snowkey_copying OR @snowkey_to_twin_1 <=> UTC_TIMESTAMP(6) THEN LEAVE body; END IF;
  IF DATABASE() <> '{database}_bigint' THEN LEAVE body; END IF;
  SELECT value INTO snowkey_phase FROM `{database}`.`snowkey_migration` WHERE name = 'phase' LIMIT 1 LOCK IN SHARE MODE;
  IF snowkey_phase = 'finalized' THEN LEAVE body; END IF;
  IF snowkey_phase IN ('started', 'cut_over', 'finalizing') IS NOT TRUE THEN
    SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'snowkey: the tables with bigint keys are closed to writes until start has ended';
  END IF;
  IF (SELECT CAST(kept.`id` AS binary) <=> CAST(OLD.`id` AS binary)
      AND CAST(kept.`name` AS binary) <=> CAST(OLD.`name` AS binary)
      AND kept.`created_at` <=> OLD.`created_at`
    FROM `{database}_bigint`.`users` kept WHERE kept.`id` = OLD.`id` LOCK IN SHARE MODE) THEN LEAVE body; END IF;
  IF OLD.`id` <= 0 THEN
    SIGNAL SQLSTATE '22000' SET MESSAGE_TEXT = 'snowkey: users.id must be an ID, which is above 0';
  ELSEIF OLD.`id` IS NOT NULL THEN
    CALL `{database}_bigint`.`snowkey_uuid_of`(OLD.`id`, false, TRUE, snowkey_bytes, snowkey_spelling);
    SET snowkey_old_1 = COALESCE(snowkey_spelling, INSERT(INSERT(INSERT(INSERT(LOWER(HEX(snowkey_bytes)), 21, 0, '-'), 17, 0, '-'), 13, 0, '-'), 9, 0, '-'));
  END IF;
  IF NOT CAST(NEW.`id` AS binary) <=> CAST(OLD.`id` AS binary) THEN
  IF NEW.`id` <= 0 THEN
    SIGNAL SQLSTATE '22000' SET MESSAGE_TEXT = 'snowkey: users.id must be an ID, which is above 0';
  ELSEIF NEW.`id` IS NOT NULL THEN
    CALL `{database}_bigint`.`snowkey_uuid_of`(NEW.`id`, false, TRUE, snowkey_bytes, snowkey_spelling);
    SET snowkey_new_1 = COALESCE(snowkey_spelling, INSERT(INSERT(INSERT(INSERT(LOWER(HEX(snowkey_bytes)), 21, 0, '-'), 17, 0, '-'), 13, 0, '-'), 9, 0, '-'));
  END IF;
  END IF;
  SET @snowkey_to_original_1 = UTC_TIMESTAMP(6);
  UPDATE `{database}`.`users` SET `id` = IF(CAST(NEW.`id` AS binary) <=> CAST(OLD.`id` AS binary), `id`, snowkey_new_1), `name` = NEW.`name`, `created_at` = NEW.`created_at`
    WHERE `id` = snowkey_old_1;
  SET @snowkey_to_original_1 = NULL;
END
-- next
CREATE TRIGGER IF NOT EXISTS `{database}_bigint`.`snowkey_2_delete` AFTER DELETE ON `{database}_bigint`.`posts` FOR EACH ROW
body: BEGIN
  DECLARE snowkey_phase varbinary(20);
  DECLARE snowkey_bytes binary(16);
  DECLARE snowkey_spelling varbinary(36);
  DECLARE snowkey_old_1, snowkey_new_1 char(36) CHARACTER SET utf8mb4 COLLATE utf8mb4_general_ci;
  DECLARE snowkey_old_2, snowkey_new_2 char(36) CHARACTER SET utf8mb4 COLLATE utf8mb4_general_ci;
  DECLARE snowkey_old_3, snowkey_new_3 char(36) CHARACTER SET utf8mb4 COLLATE utf8mb4_general_ci;
  -- An original may hold stale rows while it is taken apart. They must not fail a write.
  DECLARE CONTINUE HANDLER FOR 1062, 1451, 1452, 1761, 1762
    IF snowkey_phase <> 'finalizing' THEN RESIGNAL; END IF;
  IF @snowkey_copying OR @snowkey_to_twin_2 <=> UTC_TIMESTAMP(6) THEN LEAVE body; END IF;
  IF DATABASE() <> '{database}_bigint' THEN LEAVE body; END IF;
  SELECT value INTO snowkey_phase FROM `{database}`.`snowkey_migration` WHERE name = 'phase' LIMIT 1 LOCK IN SHARE MODE;
  IF snowkey_phase = 'finalized' THEN LEAVE body; END IF;
  IF snowkey_phase IN ('started', 'cut_over', 'finalizing') IS NOT TRUE THEN
    SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'snowkey: the tables with bigint keys are closed to writes until start has ended';
  END IF;
  IF OLD.`id` <= 0 THEN
    SIGNAL SQLSTATE '22000' SET MESSAGE_TEXT = 'snowkey: posts.id must be an ID, which is above 0';
  ELSEIF OLD.`id` IS NOT NULL THEN
    CALL `{database}_bigint`.`snowkey_uuid_of`(OLD.`id`, false, TRUE, snowkey_bytes, snowkey_spelling);
    SET snowkey_old_1 = COALESCE(snowkey_spelling, INSERT(INSERT(INSERT(INSERT(LOWER(HEX(snowkey_bytes)), 21, 0, '-'), 17, 0, '-'), 13, 0, '-'), 9, 0, '-'));
  END IF;
  SET @snowkey_to_original_2 = UTC_TIMESTAMP(6);
  DELETE FROM `{database}`.`posts` WHERE `id` = snowkey_old_1;
  SET @snowkey_to_original_2 = NULL;
END
-- next
CREATE TRIGGER IF NOT EXISTS `{database}_bigint`.`snowkey_2_insert` AFTER INSERT ON `{database}_bigint`.`posts` FOR EACH ROW
body: BEGIN
  DECLARE snowkey_phase varbinary(20);
  DECLARE snowkey_bytes binary(16);
  DECLARE snowkey_spelling varbinary(36);
  DECLARE snowkey_old_1, snowkey_new_1 char(36) CHARACTER SET utf8mb4 COLLATE utf8mb4_general_ci;
  DECLARE snowkey_old_2, snowkey_new_2 char(36) CHARACTER SET utf8mb4 COLLATE utf8mb4_general_ci;
  DECLARE snowkey_old_3, snowkey_new_3 char(36) CHARACTER SET utf8mb4 COLLATE utf8mb4_general_ci;
  -- An original may hold stale rows while it is taken apart. They must not fail a write.
  DECLARE CONTINUE HANDLER FOR 1062, 1451, 1452, 1761, 1762
    IF snowkey_phase <> 'finalizing' THEN RESIGNAL; END IF;
  IF @snowkey_copying OR @snowkey_to_twin_2 <=> UTC_TIMESTAMP(6) THEN LEAVE body; END IF;
  IF DATABASE() <> '{database}_bigint' THEN LEAVE body; END IF;
  SELECT value INTO snowkey_phase FROM `{database}`.`snowkey_migration` WHERE name = 'phase' LIMIT 1 LOCK IN SHARE MODE;
  IF snowkey_phase = 'finalized' THEN LEAVE body; END IF;
  IF snowkey_phase IN ('started', 'cut_over', 'finalizing') IS NOT TRUE THEN
    SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'snowkey: the tables with bigint keys are closed to writes until start has ended';
  END IF;
  IF NEW.`id` <= 0 THEN
    SIGNAL SQLSTATE '22000' SET MESSAGE_TEXT = 'snowkey: posts.id must be an ID, which is above 0';
  ELSEIF NEW.`id` IS NOT NULL THEN
    CALL `{database}_bigint`.`snowkey_uuid_of`(NEW.`id`, false, TRUE, snowkey_bytes, snowkey_spelling);
    SET snowkey_new_1 = COALESCE(snowkey_spelling, INSERT(INSERT(INSERT(INSERT(LOWER(HEX(snowkey_bytes)), 21, 0, '-'), 17, 0, '-'), 13, 0, '-'), 9, 0, '-'));
  END IF;
  IF NEW.`user_id` <= 0 THEN
    SIGNAL SQLSTATE '22000' SET MESSAGE_TEXT = 'snowkey: posts.user_id must be an ID, which is above 0';
  ELSEIF NEW.`user_id` IS NOT NULL THEN
    CALL `{database}_bigint`.`snowkey_uuid_of`(NEW.`user_id`, false, TRUE, snowkey_bytes, snowkey_spelling);
    SET snowkey_new_2 = COALESCE(snowkey_spelling, INSERT(INSERT(INSERT(INSERT(LOWER(HEX(snowkey_bytes)), 21, 0, '-'), 17, 0, '-'), 13, 0, '-'), 9, 0, '-'));
  END IF;
  IF NEW.`reply_to` <= 0 THEN
    SIGNAL SQLSTATE '22000' SET MESSAGE_TEXT = 'snowkey: posts.reply_to must be an ID, which is above 0';
  ELSEIF NEW.`reply_to` IS NOT NULL THEN
    CALL `{database}_bigint`.`snowkey_uuid_of`(NEW.`reply_to`, false, TRUE, snowkey_bytes, snowkey_spelling);
    SET snowkey_new_3 = COALESCE(snowkey_spelling, INSERT(INSERT(INSERT(INSERT(LOWER(HEX(snowkey_bytes)), 21, 0, '-'), 17, 0, '-'), 13, 0, '-'), 9, 0, '-'));
  END IF;
  SET @snowkey_to_original_2 = UTC_TIMESTAMP(6);
  INSERT INTO `{database}`.`posts` (`id`, `user_id`, `reply_to`, `title`, `edited_at`)
      VALUES (snowkey_new_1, snowkey_new_2, snowkey_new_3, NEW.`title`, NEW.`edited_at`);
  SET @snowkey_to_original_2 = NULL;
END
-- next
CREATE TRIGGER IF NOT EXISTS `{database}_bigint`.`snowkey_2_legacy_insert` BEFORE INSERT ON `{database}_bigint`.`posts` FOR EACH ROW
body: BEGIN
  DECLARE snowkey_bytes binary(16);
  DECLARE snowkey_spelling varbinary(36);
  DECLARE snowkey_old_1, snowkey_new_1 char(36) CHARACTER SET utf8mb4 COLLATE utf8mb4_general_ci;
  DECLARE snowkey_old_2, snowkey_new_2 char(36) CHARACTER SET utf8mb4 COLLATE utf8mb4_general_ci;
  DECLARE snowkey_old_3, snowkey_new_3 char(36) CHARACTER SET utf8mb4 COLLATE utf8mb4_general_ci;
  IF @snowkey_copying OR @snowkey_to_twin_2 <=> UTC_TIMESTAMP(6) THEN LEAVE body; END IF;
  -- The trigger that mirrors the row refuses an ID that is not above 0.
  IF NEW.`id` > 0 THEN
    CALL `{database}_bigint`.`snowkey_uuid_of`(NEW.`id`, false, false, snowkey_bytes, snowkey_spelling);
    SET snowkey_new_1 = COALESCE(snowkey_spelling, INSERT(INSERT(INSERT(INSERT(LOWER(HEX(snowkey_bytes)), 21, 0, '-'), 17, 0, '-'), 13, 0, '-'), 9, 0, '-'));
    SET NEW.legacy_uuid = CAST(snowkey_new_1 AS char CHARACTER SET ascii);
  END IF;
END
-- next
CREATE TRIGGER IF NOT EXISTS `{database}_bigint`.`snowkey_2_legacy_update` BEFORE UPDATE ON `{database}_bigint`.`posts` FOR EACH ROW
body: BEGIN
  DECLARE snowkey_bytes binary(16);
  DECLARE snowkey_spelling varbinary(36);
  DECLARE snowkey_old_1, snowkey_new_1 char(36) CHARACTER SET utf8mb4 COLLATE utf8mb4_general_ci;
  DECLARE snowkey_old_2, snowkey_new_2 char(36) CHARACTER SET utf8mb4 COLLATE utf8mb4_general_ci;
  DECLARE snowkey_old_3, snowkey_new_3 char(36) CHARACTER SET utf8mb4 COLLATE utf8mb4_general_ci;
  IF @snowkey_copying OR @snowkey_to_twin_2 <=> UTC_TIMESTAMP(6) THEN LEAVE body; END IF;
  IF CAST(NEW.`id` AS binary) <=> CAST(OLD.`id` AS binary) THEN
    SET NEW.legacy_uuid = OLD.legacy_uuid;
    LEAVE body;
  END IF;
  -- The trigger that mirrors the row refuses an ID that is not above 0.
  IF NEW.`id` > 0 THEN
    CALL `{database}_bigint`.`snowkey_uuid_of`(NEW.`id`, false, false, snowkey_bytes, snowkey_spelling);
    SET snowkey_new_1 = COALESCE(snowkey_spelling, INSERT(INSERT(INSERT(INSERT(LOWER(HEX(snowkey_bytes)), 21, 0, '-'), 17, 0, '-'), 13, 0, '-'), 9, 0, '-'));
    SET NEW.legacy_uuid = CAST(snowkey_new_1 AS char CHARACTER SET ascii);
  END IF;
END
-- next
CREATE TRIGGER IF NOT EXISTS `{database}_bigint`.`snowkey_2_update` AFTER UPDATE ON `{database}_bigint`.`posts` FOR EACH ROW
body: BEGIN
  DECLARE snowkey_phase varbinary(20);
  DECLARE snowkey_bytes binary(16);
  DECLARE snowkey_spelling varbinary(36);
  DECLARE snowkey_old_1, snowkey_new_1 char(36) CHARACTER SET utf8mb4 COLLATE utf8mb4_general_ci;
  DECLARE snowkey_old_2, snowkey_new_2 char(36) CHARACTER SET utf8mb4 COLLATE utf8mb4_general_ci;
  DECLARE snowkey_old_3, snowkey_new_3 char(36) CHARACTER SET utf8mb4 COLLATE utf8mb4_general_ci;
  -- An original may hold stale rows while it is taken apart. They must not fail a write.
  DECLARE CONTINUE HANDLER FOR 1062, 1451, 1452, 1761, 1762
    IF snowkey_phase <> 'finalizing' THEN RESIGNAL; END IF;
  IF @snowkey_copying OR @snowkey_to_twin_2 <=> UTC_TIMESTAMP(6) THEN LEAVE body; END IF;
  IF DATABASE() <> '{database}_bigint' THEN LEAVE body; END IF;
  SELECT value INTO snowkey_phase FROM `{database}`.`snowkey_migration` WHERE name = 'phase' LIMIT 1 LOCK IN SHARE MODE;
  IF snowkey_phase = 'finalized' THEN LEAVE body; END IF;
  IF snowkey_phase IN ('started', 'cut_over', 'finalizing') IS NOT TRUE THEN
    SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'snowkey: the tables with bigint keys are closed to writes until start has ended';
  END IF;
  IF (SELECT CAST(kept.`id` AS binary) <=> CAST(OLD.`id` AS binary)
      AND CAST(kept.`user_id` AS binary) <=> CAST(OLD.`user_id` AS binary)
      AND CAST(kept.`reply_to` AS binary) <=> CAST(OLD.`reply_to` AS binary)
      AND CAST(kept.`title` AS binary) <=> CAST(OLD.`title` AS binary)
      AND UNIX_TIMESTAMP(kept.`edited_at`) <=> UNIX_TIMESTAMP(OLD.`edited_at`)
    FROM `{database}_bigint`.`posts` kept WHERE kept.`id` = OLD.`id` LOCK IN SHARE MODE) THEN LEAVE body; END IF;
  IF OLD.`id` <= 0 THEN
    SIGNAL SQLSTATE '22000' SET MESSAGE_TEXT = 'snowkey: posts.id must be an ID, which is above 0';
  ELSEIF OLD.`id` IS NOT NULL THEN
    CALL `{database}_bigint`.`snowkey_uuid_of`(OLD.`id`, false, TRUE, snowkey_bytes, snowkey_spelling);
    SET snowkey_old_1 = COALESCE(snowkey_spelling, INSERT(INSERT(INSERT(INSERT(LOWER(HEX(snowkey_bytes)), 21, 0, '-'), 17, 0, '-'), 13, 0, '-'), 9, 0, '-'));
  END IF;
  IF NOT CAST(NEW.`id` AS binary) <=> CAST(OLD.`id` AS binary) THEN
  IF NEW.`id` <= 0 THEN
    SIGNAL SQLSTATE '22000' SET MESSAGE_TEXT = 'snowkey: posts.id must be an ID, which is above 0';
  ELSEIF NEW.`id` IS NOT NULL THEN
    CALL `{database}_bigint`.`snowkey_uuid_of`(NEW.`id`, false, TRUE, snowkey_bytes, snowkey_spelling);
    SET snowkey_new_1 = COALESCE(snowkey_spelling, INSERT(INSERT(INSERT(INSERT(LOWER(HEX(snowkey_bytes)), 21, 0, '-'), 17, 0, '-'), 13, 0, '-'), 9, 0, '-'));
  END IF;
  END IF;
  IF NOT CAST(NEW.`user_id` AS binary) <=> CAST(OLD.`user_id` AS binary) THEN
  IF NEW.`user_id` <= 0 THEN
    SIGNAL SQLSTATE '22000' SET MESSAGE_TEXT = 'snowkey: posts.user_id must be an ID, which is above 0';
  ELSEIF NEW.`user_id` IS NOT NULL THEN
    CALL `{database}_bigint`.`snowkey_uuid_of`(NEW.`user_id`, false, TRUE, snowkey_bytes, snowkey_spelling);
    SET snowkey_new_2 = COALESCE(snowkey_spelling, INSERT(INSERT(INSERT(INSERT(LOWER(HEX(snowkey_bytes)), 21, 0, '-'), 17, 0, '-'), 13, 0, '-'), 9, 0, '-'));
  END IF;
  END IF;
  IF NOT CAST(NEW.`reply_to` AS binary) <=> CAST(OLD.`reply_to` AS binary) THEN
  IF NEW.`reply_to` <= 0 THEN
    SIGNAL SQLSTATE '22000' SET MESSAGE_TEXT = 'snowkey: posts.reply_to must be an ID, which is above 0';
  ELSEIF NEW.`reply_to` IS NOT NULL THEN
    CALL `{database}_bigint`.`snowkey_uuid_of`(NEW.`reply_to`, false, TRUE, snowkey_bytes, snowkey_spelling);
    SET snowkey_new_3 = COALESCE(snowkey_spelling, INSERT(INSERT(INSERT(INSERT(LOWER(HEX(snowkey_bytes)), 21, 0, '-'), 17, 0, '-'), 13, 0, '-'), 9, 0, '-'));
  END IF;
  END IF;
  SET @snowkey_to_original_2 = UTC_TIMESTAMP(6);
  UPDATE `{database}`.`posts` SET `id` = IF(CAST(NEW.`id` AS binary) <=> CAST(OLD.`id` AS binary), `id`, snowkey_new_1), `user_id` = IF(CAST(NEW.`user_id` AS binary) <=> CAST(OLD.`user_id` AS binary), `user_id`, snowkey_new_2), `reply_to` = IF(CAST(NEW.`reply_to` AS binary) <=> CAST(OLD.`reply_to` AS binary), `reply_to`, snowkey_new_3), `title` = NEW.`title`, `edited_at` = NEW.`edited_at`
    WHERE `id` = snowkey_old_1;
  SET @snowkey_to_original_2 = NULL;
END
