-- start: create the map and the database shop_bigint
-- Snowkey's lease tables, format 1. Names are binary so that letter case counts.
CREATE TABLE IF NOT EXISTS snowkey_lease_namespaces (
  name       varbinary(255) NOT NULL PRIMARY KEY,
  layout     varbinary(255) NOT NULL,
  first_node int NOT NULL,
  last_node  int NOT NULL
) ENGINE=InnoDB;
CREATE TABLE IF NOT EXISTS snowkey_lease_nodes (
  namespace  varbinary(255) NOT NULL,
  node       int NOT NULL,
  holder     varbinary(255) NOT NULL,
  token      varbinary(64) NOT NULL,
  version    bigint NOT NULL,
  expires_ms bigint NOT NULL,
  mark       bigint NOT NULL,
  PRIMARY KEY (namespace, node)
) ENGINE=InnoDB;
CREATE TABLE IF NOT EXISTS snowkey_lease_format (version int NOT NULL PRIMARY KEY) ENGINE=InnoDB;
INSERT IGNORE INTO snowkey_lease_format (version) VALUES (1);
CREATE TABLE IF NOT EXISTS `shop`.`snowkey_map_by_uuid` (uuid binary(16) NOT NULL PRIMARY KEY, id bigint NOT NULL) ENGINE=InnoDB;
CREATE TABLE IF NOT EXISTS `shop`.`snowkey_map_by_id` (id bigint NOT NULL PRIMARY KEY, uuid binary(16) NOT NULL, spelling varbinary(36)) ENGINE=InnoDB;
REPLACE INTO snowkey_migration VALUES ('map', FLOOR(1 + RAND() * 1000000000000000) DIV 1);
CREATE DATABASE IF NOT EXISTS `shop_bigint`;

-- start: publish views of the tables that do not change

-- start: create what the triggers share
DROP PROCEDURE IF EXISTS `shop_bigint`.`snowkey_id_of`;
DROP PROCEDURE IF EXISTS `shop_bigint`.`snowkey_uuid_of`;
DROP TABLE IF EXISTS `shop_bigint`.`snowkey_turns`;
CREATE PROCEDURE `shop_bigint`.`snowkey_id_of`(wanted binary(16), spelt varbinary(36), born bigint, expected bool, OUT result bigint)
body: BEGIN
  DECLARE taken bool DEFAULT FALSE;
  DECLARE present bigint DEFAULT TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(6));
  DECLARE micros, slot bigint;
  DECLARE CONTINUE HANDLER FOR 1062 SET taken = TRUE;
  DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN END;
  -- Every read takes a lock. A plain one would miss newer pairs, and fix the application's snapshot early.
  -- Without the alias the lock would be exclusive, because the procedure also writes to the table.
  IF expected THEN
    SELECT id INTO result FROM `shop`.`snowkey_map_by_uuid` known WHERE uuid = wanted LIMIT 1 LOCK IN SHARE MODE;
    IF result IS NOT NULL THEN LEAVE body; END IF;
  END IF;
  -- The clock stands still within a statement, so the session remembers how far it has run ahead.
  SET present = GREATEST(present, COALESCE(@snowkey_ahead, 0));
  SET micros = LEAST(COALESCE(born, present), present);
  SET slot = (GREATEST(micros - (1704067200000000), 0) DIV 1000 << 12) | UUID_SHORT() & 4095;
  SET result = (slot >> 12 << 22 | 4186112 | (slot & 4095) << 0);
  INSERT INTO `shop`.`snowkey_map_by_uuid` (uuid, id) VALUES (wanted, result);
  IF taken THEN
    SELECT id INTO result FROM `shop`.`snowkey_map_by_uuid` known WHERE uuid = wanted LIMIT 1 LOCK IN SHARE MODE;
    IF NOT expected THEN UPDATE `shop`.`snowkey_map_by_id` SET spelling = spelt WHERE id = result; END IF;
    LEAVE body;
  END IF;
  -- It is this primary key, and not the clock, that keeps an ID from being given twice.
  LOOP
    INSERT INTO `shop`.`snowkey_map_by_id` (id, uuid, spelling) VALUES (result, wanted, spelt);
    IF NOT taken THEN LEAVE body; END IF;
    SET taken = FALSE, micros = GREATEST(micros + 1000, present);
    SET @snowkey_ahead = micros;
    SET slot = (GREATEST(micros - (1704067200000000), 0) DIV 1000 << 12) | UUID_SHORT() & 4095;
    SET result = (slot >> 12 << 22 | 4186112 | (slot & 4095) << 0);
    UPDATE `shop`.`snowkey_map_by_uuid` SET id = result WHERE uuid = wanted;
  END LOOP;
END;
CREATE PROCEDURE `shop_bigint`.`snowkey_uuid_of`(wanted bigint, capitals bool, expected bool, OUT result binary(16), OUT spelt varbinary(36))
body: BEGIN
  DECLARE taken bool DEFAULT FALSE;
  DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN END;
  -- Without the alias the lock would be exclusive, because the procedure also writes to the table.
  IF expected THEN
    SELECT uuid, spelling INTO result, spelt FROM `shop`.`snowkey_map_by_id` known WHERE id = wanted LIMIT 1 LOCK IN SHARE MODE;
    IF result IS NOT NULL THEN LEAVE body; END IF;
  END IF;
  -- This is a random UUID of version 4.
  SET result = UNHEX(INSERT(INSERT(HEX(RANDOM_BYTES(16)), 13, 1, '4'), 17, 1, '8'));
  IF capitals THEN SET spelt = UPPER(INSERT(INSERT(INSERT(INSERT(LOWER(HEX(result)), 21, 0, '-'), 17, 0, '-'), 13, 0, '-'), 9, 0, '-')); END IF;
  BEGIN
    DECLARE CONTINUE HANDLER FOR 1062 SET taken = TRUE;
    INSERT INTO `shop`.`snowkey_map_by_id` (id, uuid, spelling) VALUES (wanted, result, spelt);
  END;
  IF taken THEN
    SELECT uuid, spelling INTO result, spelt FROM `shop`.`snowkey_map_by_id` known WHERE id = wanted LIMIT 1 LOCK IN SHARE MODE;
  ELSE
    INSERT INTO `shop`.`snowkey_map_by_uuid` (uuid, id) VALUES (result, wanted);
  END IF;
END;
CREATE TABLE `shop_bigint`.`snowkey_turns` (lane int NOT NULL PRIMARY KEY) ENGINE=InnoDB;
INSERT INTO `shop_bigint`.`snowkey_turns` VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9), (10), (11), (12), (13), (14), (15), (16), (17), (18), (19), (20), (21), (22), (23), (24), (25), (26), (27), (28), (29), (30), (31), (32), (33), (34), (35), (36), (37), (38), (39), (40), (41), (42), (43), (44), (45), (46), (47), (48), (49), (50), (51), (52), (53), (54), (55), (56), (57), (58), (59), (60), (61), (62), (63);

-- start: create the twin of users
DROP TABLE IF EXISTS `shop_bigint`.`users`;
CREATE TABLE `shop_bigint`.`users` LIKE `shop`.`users`;
ALTER TABLE `shop_bigint`.`users`
  MODIFY `id` bigint NOT NULL,
  ADD COLUMN legacy_uuid varchar(36) NULL,
  ADD UNIQUE KEY `uni_users_legacy_uuid` (legacy_uuid);
CREATE TRIGGER IF NOT EXISTS `shop_bigint`.`snowkey_1_delete` AFTER DELETE ON `shop_bigint`.`users` FOR EACH ROW
body: BEGIN
  DECLARE snowkey_phase varbinary(20);
  DECLARE snowkey_bytes binary(16);
  DECLARE snowkey_spelling varbinary(36);
  DECLARE snowkey_old_1, snowkey_new_1 char(36) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_ai_ci;
  -- An original may hold stale rows while it is taken apart. They must not fail a write.
  DECLARE CONTINUE HANDLER FOR 1062, 1451, 1452, 1761, 1762
    IF snowkey_phase <> 'finalizing' THEN RESIGNAL; END IF;
  IF @snowkey_copying OR @snowkey_to_twin_1 <=> UTC_TIMESTAMP(6) THEN LEAVE body; END IF;
  IF DATABASE() <> 'shop_bigint' THEN LEAVE body; END IF;
  SELECT value INTO snowkey_phase FROM `shop`.`snowkey_migration` WHERE name = 'phase' LIMIT 1 LOCK IN SHARE MODE;
  IF snowkey_phase = 'finalized' THEN LEAVE body; END IF;
  IF snowkey_phase IN ('started', 'cut_over', 'finalizing') IS NOT TRUE THEN
    SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'snowkey: the tables with bigint keys are closed to writes until start has ended';
  END IF;
  IF OLD.`id` <= 0 THEN
    SIGNAL SQLSTATE '22000' SET MESSAGE_TEXT = 'snowkey: users.id must be an ID, which is above 0';
  ELSEIF OLD.`id` IS NOT NULL THEN
    CALL `shop_bigint`.`snowkey_uuid_of`(OLD.`id`, false, TRUE, snowkey_bytes, snowkey_spelling);
    SET snowkey_old_1 = COALESCE(snowkey_spelling, INSERT(INSERT(INSERT(INSERT(LOWER(HEX(snowkey_bytes)), 21, 0, '-'), 17, 0, '-'), 13, 0, '-'), 9, 0, '-'));
  END IF;
  SET @snowkey_to_original_1 = UTC_TIMESTAMP(6);
  DELETE FROM `shop`.`users` WHERE `id` = snowkey_old_1;
  SET @snowkey_to_original_1 = NULL;
END;
CREATE TRIGGER IF NOT EXISTS `shop_bigint`.`snowkey_1_update` AFTER UPDATE ON `shop_bigint`.`users` FOR EACH ROW
body: BEGIN
  DECLARE snowkey_phase varbinary(20);
  DECLARE snowkey_bytes binary(16);
  DECLARE snowkey_spelling varbinary(36);
  DECLARE snowkey_old_1, snowkey_new_1 char(36) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_ai_ci;
  -- An original may hold stale rows while it is taken apart. They must not fail a write.
  DECLARE CONTINUE HANDLER FOR 1062, 1451, 1452, 1761, 1762
    IF snowkey_phase <> 'finalizing' THEN RESIGNAL; END IF;
  IF @snowkey_copying OR @snowkey_to_twin_1 <=> UTC_TIMESTAMP(6) THEN LEAVE body; END IF;
  IF DATABASE() <> 'shop_bigint' THEN LEAVE body; END IF;
  SELECT value INTO snowkey_phase FROM `shop`.`snowkey_migration` WHERE name = 'phase' LIMIT 1 LOCK IN SHARE MODE;
  IF snowkey_phase = 'finalized' THEN LEAVE body; END IF;
  IF snowkey_phase IN ('started', 'cut_over', 'finalizing') IS NOT TRUE THEN
    SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'snowkey: the tables with bigint keys are closed to writes until start has ended';
  END IF;
  IF (SELECT CAST(kept.`id` AS binary) <=> CAST(OLD.`id` AS binary)
      AND CAST(kept.`name` AS binary) <=> CAST(OLD.`name` AS binary)
      AND kept.`created_at` <=> OLD.`created_at`
    FROM `shop_bigint`.`users` kept WHERE kept.`id` = OLD.`id` LOCK IN SHARE MODE) THEN LEAVE body; END IF;
  IF OLD.`id` <= 0 THEN
    SIGNAL SQLSTATE '22000' SET MESSAGE_TEXT = 'snowkey: users.id must be an ID, which is above 0';
  ELSEIF OLD.`id` IS NOT NULL THEN
    CALL `shop_bigint`.`snowkey_uuid_of`(OLD.`id`, false, TRUE, snowkey_bytes, snowkey_spelling);
    SET snowkey_old_1 = COALESCE(snowkey_spelling, INSERT(INSERT(INSERT(INSERT(LOWER(HEX(snowkey_bytes)), 21, 0, '-'), 17, 0, '-'), 13, 0, '-'), 9, 0, '-'));
  END IF;
  IF NOT CAST(NEW.`id` AS binary) <=> CAST(OLD.`id` AS binary) THEN
  IF NEW.`id` <= 0 THEN
    SIGNAL SQLSTATE '22000' SET MESSAGE_TEXT = 'snowkey: users.id must be an ID, which is above 0';
  ELSEIF NEW.`id` IS NOT NULL THEN
    CALL `shop_bigint`.`snowkey_uuid_of`(NEW.`id`, false, TRUE, snowkey_bytes, snowkey_spelling);
    SET snowkey_new_1 = COALESCE(snowkey_spelling, INSERT(INSERT(INSERT(INSERT(LOWER(HEX(snowkey_bytes)), 21, 0, '-'), 17, 0, '-'), 13, 0, '-'), 9, 0, '-'));
  END IF;
  END IF;
  SET @snowkey_to_original_1 = UTC_TIMESTAMP(6);
  UPDATE `shop`.`users` SET `id` = IF(CAST(NEW.`id` AS binary) <=> CAST(OLD.`id` AS binary), `id`, snowkey_new_1), `name` = NEW.`name`, `created_at` = NEW.`created_at`
    WHERE `id` = snowkey_old_1;
  SET @snowkey_to_original_1 = NULL;
END;
CREATE TRIGGER IF NOT EXISTS `shop_bigint`.`snowkey_1_insert` AFTER INSERT ON `shop_bigint`.`users` FOR EACH ROW
body: BEGIN
  DECLARE snowkey_phase varbinary(20);
  DECLARE snowkey_bytes binary(16);
  DECLARE snowkey_spelling varbinary(36);
  DECLARE snowkey_old_1, snowkey_new_1 char(36) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_ai_ci;
  -- An original may hold stale rows while it is taken apart. They must not fail a write.
  DECLARE CONTINUE HANDLER FOR 1062, 1451, 1452, 1761, 1762
    IF snowkey_phase <> 'finalizing' THEN RESIGNAL; END IF;
  IF @snowkey_copying OR @snowkey_to_twin_1 <=> UTC_TIMESTAMP(6) THEN LEAVE body; END IF;
  IF DATABASE() <> 'shop_bigint' THEN LEAVE body; END IF;
  SELECT value INTO snowkey_phase FROM `shop`.`snowkey_migration` WHERE name = 'phase' LIMIT 1 LOCK IN SHARE MODE;
  IF snowkey_phase = 'finalized' THEN LEAVE body; END IF;
  IF snowkey_phase IN ('started', 'cut_over', 'finalizing') IS NOT TRUE THEN
    SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'snowkey: the tables with bigint keys are closed to writes until start has ended';
  END IF;
  IF NEW.`id` <= 0 THEN
    SIGNAL SQLSTATE '22000' SET MESSAGE_TEXT = 'snowkey: users.id must be an ID, which is above 0';
  ELSEIF NEW.`id` IS NOT NULL THEN
    CALL `shop_bigint`.`snowkey_uuid_of`(NEW.`id`, false, TRUE, snowkey_bytes, snowkey_spelling);
    SET snowkey_new_1 = COALESCE(snowkey_spelling, INSERT(INSERT(INSERT(INSERT(LOWER(HEX(snowkey_bytes)), 21, 0, '-'), 17, 0, '-'), 13, 0, '-'), 9, 0, '-'));
  END IF;
  SET @snowkey_to_original_1 = UTC_TIMESTAMP(6);
  INSERT INTO `shop`.`users` (`id`, `name`, `created_at`)
      VALUES (snowkey_new_1, NEW.`name`, NEW.`created_at`);
  SET @snowkey_to_original_1 = NULL;
END;
CREATE TRIGGER IF NOT EXISTS `shop_bigint`.`snowkey_1_legacy_update` BEFORE UPDATE ON `shop_bigint`.`users` FOR EACH ROW
body: BEGIN
  DECLARE snowkey_bytes binary(16);
  DECLARE snowkey_spelling varbinary(36);
  DECLARE snowkey_old_1, snowkey_new_1 char(36) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_ai_ci;
  IF @snowkey_copying OR @snowkey_to_twin_1 <=> UTC_TIMESTAMP(6) THEN LEAVE body; END IF;
  IF CAST(NEW.`id` AS binary) <=> CAST(OLD.`id` AS binary) THEN
    SET NEW.legacy_uuid = OLD.legacy_uuid;
    LEAVE body;
  END IF;
  -- The trigger that mirrors the row refuses an ID that is not above 0.
  IF NEW.`id` > 0 THEN
    CALL `shop_bigint`.`snowkey_uuid_of`(NEW.`id`, false, false, snowkey_bytes, snowkey_spelling);
    SET snowkey_new_1 = COALESCE(snowkey_spelling, INSERT(INSERT(INSERT(INSERT(LOWER(HEX(snowkey_bytes)), 21, 0, '-'), 17, 0, '-'), 13, 0, '-'), 9, 0, '-'));
    SET NEW.legacy_uuid = CAST(snowkey_new_1 AS char CHARACTER SET ascii);
  END IF;
END;
CREATE TRIGGER IF NOT EXISTS `shop_bigint`.`snowkey_1_legacy_insert` BEFORE INSERT ON `shop_bigint`.`users` FOR EACH ROW
body: BEGIN
  DECLARE snowkey_bytes binary(16);
  DECLARE snowkey_spelling varbinary(36);
  DECLARE snowkey_old_1, snowkey_new_1 char(36) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_ai_ci;
  IF @snowkey_copying OR @snowkey_to_twin_1 <=> UTC_TIMESTAMP(6) THEN LEAVE body; END IF;
  -- The trigger that mirrors the row refuses an ID that is not above 0.
  IF NEW.`id` > 0 THEN
    CALL `shop_bigint`.`snowkey_uuid_of`(NEW.`id`, false, false, snowkey_bytes, snowkey_spelling);
    SET snowkey_new_1 = COALESCE(snowkey_spelling, INSERT(INSERT(INSERT(INSERT(LOWER(HEX(snowkey_bytes)), 21, 0, '-'), 17, 0, '-'), 13, 0, '-'), 9, 0, '-'));
    SET NEW.legacy_uuid = CAST(snowkey_new_1 AS char CHARACTER SET ascii);
  END IF;
END;

-- start: create the twin of posts
DROP TABLE IF EXISTS `shop_bigint`.`posts`;
CREATE TABLE `shop_bigint`.`posts` LIKE `shop`.`posts`;
ALTER TABLE `shop_bigint`.`posts`
  RENAME INDEX `author` TO `author`,
  RENAME INDEX `thread` TO `thread`,
  MODIFY `id` bigint NOT NULL,
  MODIFY `user_id` bigint NOT NULL,
  MODIFY `reply_to` bigint NULL,
  ADD COLUMN legacy_uuid varchar(36) NULL,
  ADD UNIQUE KEY `uni_posts_legacy_uuid` (legacy_uuid);
CREATE TRIGGER IF NOT EXISTS `shop_bigint`.`snowkey_2_delete` AFTER DELETE ON `shop_bigint`.`posts` FOR EACH ROW
body: BEGIN
  DECLARE snowkey_phase varbinary(20);
  DECLARE snowkey_bytes binary(16);
  DECLARE snowkey_spelling varbinary(36);
  DECLARE snowkey_old_1, snowkey_new_1 char(36) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_ai_ci;
  DECLARE snowkey_old_2, snowkey_new_2 char(36) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_ai_ci;
  DECLARE snowkey_old_3, snowkey_new_3 char(36) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_ai_ci;
  -- An original may hold stale rows while it is taken apart. They must not fail a write.
  DECLARE CONTINUE HANDLER FOR 1062, 1451, 1452, 1761, 1762
    IF snowkey_phase <> 'finalizing' THEN RESIGNAL; END IF;
  IF @snowkey_copying OR @snowkey_to_twin_2 <=> UTC_TIMESTAMP(6) THEN LEAVE body; END IF;
  IF DATABASE() <> 'shop_bigint' THEN LEAVE body; END IF;
  SELECT value INTO snowkey_phase FROM `shop`.`snowkey_migration` WHERE name = 'phase' LIMIT 1 LOCK IN SHARE MODE;
  IF snowkey_phase = 'finalized' THEN LEAVE body; END IF;
  IF snowkey_phase IN ('started', 'cut_over', 'finalizing') IS NOT TRUE THEN
    SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'snowkey: the tables with bigint keys are closed to writes until start has ended';
  END IF;
  IF OLD.`id` <= 0 THEN
    SIGNAL SQLSTATE '22000' SET MESSAGE_TEXT = 'snowkey: posts.id must be an ID, which is above 0';
  ELSEIF OLD.`id` IS NOT NULL THEN
    CALL `shop_bigint`.`snowkey_uuid_of`(OLD.`id`, false, TRUE, snowkey_bytes, snowkey_spelling);
    SET snowkey_old_1 = COALESCE(snowkey_spelling, INSERT(INSERT(INSERT(INSERT(LOWER(HEX(snowkey_bytes)), 21, 0, '-'), 17, 0, '-'), 13, 0, '-'), 9, 0, '-'));
  END IF;
  SET @snowkey_to_original_2 = UTC_TIMESTAMP(6);
  DELETE /*+ SET_VAR(time_zone = '+00:00') */ FROM `shop`.`posts` WHERE `id` = snowkey_old_1;
  SET @snowkey_to_original_2 = NULL;
END;
CREATE TRIGGER IF NOT EXISTS `shop_bigint`.`snowkey_2_update` AFTER UPDATE ON `shop_bigint`.`posts` FOR EACH ROW
body: BEGIN
  DECLARE snowkey_phase varbinary(20);
  DECLARE snowkey_bytes binary(16);
  DECLARE snowkey_spelling varbinary(36);
  DECLARE snowkey_old_1, snowkey_new_1 char(36) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_ai_ci;
  DECLARE snowkey_old_2, snowkey_new_2 char(36) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_ai_ci;
  DECLARE snowkey_old_3, snowkey_new_3 char(36) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_ai_ci;
  -- An original may hold stale rows while it is taken apart. They must not fail a write.
  DECLARE CONTINUE HANDLER FOR 1062, 1451, 1452, 1761, 1762
    IF snowkey_phase <> 'finalizing' THEN RESIGNAL; END IF;
  IF @snowkey_copying OR @snowkey_to_twin_2 <=> UTC_TIMESTAMP(6) THEN LEAVE body; END IF;
  IF DATABASE() <> 'shop_bigint' THEN LEAVE body; END IF;
  SELECT value INTO snowkey_phase FROM `shop`.`snowkey_migration` WHERE name = 'phase' LIMIT 1 LOCK IN SHARE MODE;
  IF snowkey_phase = 'finalized' THEN LEAVE body; END IF;
  IF snowkey_phase IN ('started', 'cut_over', 'finalizing') IS NOT TRUE THEN
    SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'snowkey: the tables with bigint keys are closed to writes until start has ended';
  END IF;
  IF (SELECT CAST(kept.`id` AS binary) <=> CAST(OLD.`id` AS binary)
      AND CAST(kept.`user_id` AS binary) <=> CAST(OLD.`user_id` AS binary)
      AND CAST(kept.`reply_to` AS binary) <=> CAST(OLD.`reply_to` AS binary)
      AND CAST(kept.`title` AS binary) <=> CAST(OLD.`title` AS binary)
      AND UNIX_TIMESTAMP(kept.`edited_at`) <=> UNIX_TIMESTAMP(OLD.`edited_at`)
    FROM `shop_bigint`.`posts` kept WHERE kept.`id` = OLD.`id` LOCK IN SHARE MODE) THEN LEAVE body; END IF;
  IF OLD.`id` <= 0 THEN
    SIGNAL SQLSTATE '22000' SET MESSAGE_TEXT = 'snowkey: posts.id must be an ID, which is above 0';
  ELSEIF OLD.`id` IS NOT NULL THEN
    CALL `shop_bigint`.`snowkey_uuid_of`(OLD.`id`, false, TRUE, snowkey_bytes, snowkey_spelling);
    SET snowkey_old_1 = COALESCE(snowkey_spelling, INSERT(INSERT(INSERT(INSERT(LOWER(HEX(snowkey_bytes)), 21, 0, '-'), 17, 0, '-'), 13, 0, '-'), 9, 0, '-'));
  END IF;
  IF NOT CAST(NEW.`id` AS binary) <=> CAST(OLD.`id` AS binary) THEN
  IF NEW.`id` <= 0 THEN
    SIGNAL SQLSTATE '22000' SET MESSAGE_TEXT = 'snowkey: posts.id must be an ID, which is above 0';
  ELSEIF NEW.`id` IS NOT NULL THEN
    CALL `shop_bigint`.`snowkey_uuid_of`(NEW.`id`, false, TRUE, snowkey_bytes, snowkey_spelling);
    SET snowkey_new_1 = COALESCE(snowkey_spelling, INSERT(INSERT(INSERT(INSERT(LOWER(HEX(snowkey_bytes)), 21, 0, '-'), 17, 0, '-'), 13, 0, '-'), 9, 0, '-'));
  END IF;
  END IF;
  IF NOT CAST(NEW.`user_id` AS binary) <=> CAST(OLD.`user_id` AS binary) THEN
  IF NEW.`user_id` <= 0 THEN
    SIGNAL SQLSTATE '22000' SET MESSAGE_TEXT = 'snowkey: posts.user_id must be an ID, which is above 0';
  ELSEIF NEW.`user_id` IS NOT NULL THEN
    CALL `shop_bigint`.`snowkey_uuid_of`(NEW.`user_id`, false, TRUE, snowkey_bytes, snowkey_spelling);
    SET snowkey_new_2 = COALESCE(snowkey_spelling, INSERT(INSERT(INSERT(INSERT(LOWER(HEX(snowkey_bytes)), 21, 0, '-'), 17, 0, '-'), 13, 0, '-'), 9, 0, '-'));
  END IF;
  END IF;
  IF NOT CAST(NEW.`reply_to` AS binary) <=> CAST(OLD.`reply_to` AS binary) THEN
  IF NEW.`reply_to` <= 0 THEN
    SIGNAL SQLSTATE '22000' SET MESSAGE_TEXT = 'snowkey: posts.reply_to must be an ID, which is above 0';
  ELSEIF NEW.`reply_to` IS NOT NULL THEN
    CALL `shop_bigint`.`snowkey_uuid_of`(NEW.`reply_to`, false, TRUE, snowkey_bytes, snowkey_spelling);
    SET snowkey_new_3 = COALESCE(snowkey_spelling, INSERT(INSERT(INSERT(INSERT(LOWER(HEX(snowkey_bytes)), 21, 0, '-'), 17, 0, '-'), 13, 0, '-'), 9, 0, '-'));
  END IF;
  END IF;
  SET @snowkey_to_original_2 = UTC_TIMESTAMP(6);
  UPDATE /*+ SET_VAR(time_zone = '+00:00') */ `shop`.`posts` SET `id` = IF(CAST(NEW.`id` AS binary) <=> CAST(OLD.`id` AS binary), `id`, snowkey_new_1), `user_id` = IF(CAST(NEW.`user_id` AS binary) <=> CAST(OLD.`user_id` AS binary), `user_id`, snowkey_new_2), `reply_to` = IF(CAST(NEW.`reply_to` AS binary) <=> CAST(OLD.`reply_to` AS binary), `reply_to`, snowkey_new_3), `title` = NEW.`title`, `edited_at` = NEW.`edited_at`
    WHERE `id` = snowkey_old_1;
  SET @snowkey_to_original_2 = NULL;
END;
CREATE TRIGGER IF NOT EXISTS `shop_bigint`.`snowkey_2_insert` AFTER INSERT ON `shop_bigint`.`posts` FOR EACH ROW
body: BEGIN
  DECLARE snowkey_phase varbinary(20);
  DECLARE snowkey_bytes binary(16);
  DECLARE snowkey_spelling varbinary(36);
  DECLARE snowkey_old_1, snowkey_new_1 char(36) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_ai_ci;
  DECLARE snowkey_old_2, snowkey_new_2 char(36) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_ai_ci;
  DECLARE snowkey_old_3, snowkey_new_3 char(36) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_ai_ci;
  -- An original may hold stale rows while it is taken apart. They must not fail a write.
  DECLARE CONTINUE HANDLER FOR 1062, 1451, 1452, 1761, 1762
    IF snowkey_phase <> 'finalizing' THEN RESIGNAL; END IF;
  IF @snowkey_copying OR @snowkey_to_twin_2 <=> UTC_TIMESTAMP(6) THEN LEAVE body; END IF;
  IF DATABASE() <> 'shop_bigint' THEN LEAVE body; END IF;
  SELECT value INTO snowkey_phase FROM `shop`.`snowkey_migration` WHERE name = 'phase' LIMIT 1 LOCK IN SHARE MODE;
  IF snowkey_phase = 'finalized' THEN LEAVE body; END IF;
  IF snowkey_phase IN ('started', 'cut_over', 'finalizing') IS NOT TRUE THEN
    SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'snowkey: the tables with bigint keys are closed to writes until start has ended';
  END IF;
  IF NEW.`id` <= 0 THEN
    SIGNAL SQLSTATE '22000' SET MESSAGE_TEXT = 'snowkey: posts.id must be an ID, which is above 0';
  ELSEIF NEW.`id` IS NOT NULL THEN
    CALL `shop_bigint`.`snowkey_uuid_of`(NEW.`id`, false, TRUE, snowkey_bytes, snowkey_spelling);
    SET snowkey_new_1 = COALESCE(snowkey_spelling, INSERT(INSERT(INSERT(INSERT(LOWER(HEX(snowkey_bytes)), 21, 0, '-'), 17, 0, '-'), 13, 0, '-'), 9, 0, '-'));
  END IF;
  IF NEW.`user_id` <= 0 THEN
    SIGNAL SQLSTATE '22000' SET MESSAGE_TEXT = 'snowkey: posts.user_id must be an ID, which is above 0';
  ELSEIF NEW.`user_id` IS NOT NULL THEN
    CALL `shop_bigint`.`snowkey_uuid_of`(NEW.`user_id`, false, TRUE, snowkey_bytes, snowkey_spelling);
    SET snowkey_new_2 = COALESCE(snowkey_spelling, INSERT(INSERT(INSERT(INSERT(LOWER(HEX(snowkey_bytes)), 21, 0, '-'), 17, 0, '-'), 13, 0, '-'), 9, 0, '-'));
  END IF;
  IF NEW.`reply_to` <= 0 THEN
    SIGNAL SQLSTATE '22000' SET MESSAGE_TEXT = 'snowkey: posts.reply_to must be an ID, which is above 0';
  ELSEIF NEW.`reply_to` IS NOT NULL THEN
    CALL `shop_bigint`.`snowkey_uuid_of`(NEW.`reply_to`, false, TRUE, snowkey_bytes, snowkey_spelling);
    SET snowkey_new_3 = COALESCE(snowkey_spelling, INSERT(INSERT(INSERT(INSERT(LOWER(HEX(snowkey_bytes)), 21, 0, '-'), 17, 0, '-'), 13, 0, '-'), 9, 0, '-'));
  END IF;
  SET @snowkey_to_original_2 = UTC_TIMESTAMP(6);
  INSERT /*+ SET_VAR(time_zone = '+00:00') */ INTO `shop`.`posts` (`id`, `user_id`, `reply_to`, `title`, `edited_at`)
      VALUES (snowkey_new_1, snowkey_new_2, snowkey_new_3, NEW.`title`, NEW.`edited_at`);
  SET @snowkey_to_original_2 = NULL;
END;
CREATE TRIGGER IF NOT EXISTS `shop_bigint`.`snowkey_2_legacy_update` BEFORE UPDATE ON `shop_bigint`.`posts` FOR EACH ROW
body: BEGIN
  DECLARE snowkey_bytes binary(16);
  DECLARE snowkey_spelling varbinary(36);
  DECLARE snowkey_old_1, snowkey_new_1 char(36) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_ai_ci;
  DECLARE snowkey_old_2, snowkey_new_2 char(36) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_ai_ci;
  DECLARE snowkey_old_3, snowkey_new_3 char(36) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_ai_ci;
  IF @snowkey_copying OR @snowkey_to_twin_2 <=> UTC_TIMESTAMP(6) THEN LEAVE body; END IF;
  IF CAST(NEW.`id` AS binary) <=> CAST(OLD.`id` AS binary) THEN
    SET NEW.legacy_uuid = OLD.legacy_uuid;
    LEAVE body;
  END IF;
  -- The trigger that mirrors the row refuses an ID that is not above 0.
  IF NEW.`id` > 0 THEN
    CALL `shop_bigint`.`snowkey_uuid_of`(NEW.`id`, false, false, snowkey_bytes, snowkey_spelling);
    SET snowkey_new_1 = COALESCE(snowkey_spelling, INSERT(INSERT(INSERT(INSERT(LOWER(HEX(snowkey_bytes)), 21, 0, '-'), 17, 0, '-'), 13, 0, '-'), 9, 0, '-'));
    SET NEW.legacy_uuid = CAST(snowkey_new_1 AS char CHARACTER SET ascii);
  END IF;
END;
CREATE TRIGGER IF NOT EXISTS `shop_bigint`.`snowkey_2_legacy_insert` BEFORE INSERT ON `shop_bigint`.`posts` FOR EACH ROW
body: BEGIN
  DECLARE snowkey_bytes binary(16);
  DECLARE snowkey_spelling varbinary(36);
  DECLARE snowkey_old_1, snowkey_new_1 char(36) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_ai_ci;
  DECLARE snowkey_old_2, snowkey_new_2 char(36) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_ai_ci;
  DECLARE snowkey_old_3, snowkey_new_3 char(36) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_ai_ci;
  IF @snowkey_copying OR @snowkey_to_twin_2 <=> UTC_TIMESTAMP(6) THEN LEAVE body; END IF;
  -- The trigger that mirrors the row refuses an ID that is not above 0.
  IF NEW.`id` > 0 THEN
    CALL `shop_bigint`.`snowkey_uuid_of`(NEW.`id`, false, false, snowkey_bytes, snowkey_spelling);
    SET snowkey_new_1 = COALESCE(snowkey_spelling, INSERT(INSERT(INSERT(INSERT(LOWER(HEX(snowkey_bytes)), 21, 0, '-'), 17, 0, '-'), 13, 0, '-'), 9, 0, '-'));
    SET NEW.legacy_uuid = CAST(snowkey_new_1 AS char CHARACTER SET ascii);
  END IF;
END;

-- start: give the old rows their IDs
SELECT CAST(UNHEX(REPLACE(CAST(o.`id` AS char CHARACTER SET ascii), '-', '')) AS binary(16)) AS uuid, CAST(IF(CAST(CAST(o.`id` AS char CHARACTER SET ascii) AS binary) <> CAST(LOWER(CAST(o.`id` AS char CHARACTER SET ascii)) AS binary), CAST(o.`id` AS char CHARACTER SET ascii), NULL) AS binary(36)) AS spelling, COALESCE(IF(DAYOFMONTH(o.`created_at`) > 0, TIMESTAMPDIFF(MICROSECOND, '1970-01-01', o.`created_at`), NULL), CASE SUBSTR(HEX(UNHEX(REPLACE(CAST(o.`id` AS char CHARACTER SET ascii), '-', ''))), 13, 1) WHEN '7' THEN CAST(CONV(LEFT(HEX(UNHEX(REPLACE(CAST(o.`id` AS char CHARACTER SET ascii), '-', ''))), 12), 16, 10) AS signed) * 1000 WHEN '1' THEN (CAST(CONV(CONCAT(SUBSTR(HEX(UNHEX(REPLACE(CAST(o.`id` AS char CHARACTER SET ascii), '-', ''))), 14, 3), SUBSTR(HEX(UNHEX(REPLACE(CAST(o.`id` AS char CHARACTER SET ascii), '-', ''))), 9, 4), LEFT(HEX(UNHEX(REPLACE(CAST(o.`id` AS char CHARACTER SET ascii), '-', ''))), 8)), 16, 10) AS signed) - 122192928000000000) DIV 10 END) AS micros
  FROM `shop`.`users` o
  LEFT JOIN `shop`.`snowkey_map_by_uuid` m1 FORCE INDEX (PRIMARY) ON m1.uuid = UNHEX(REPLACE(CAST(o.`id` AS char CHARACTER SET ascii), '-', ''))
  WHERE m1.id IS NULL AND LENGTH(UNHEX(REPLACE(CAST(o.`id` AS char CHARACTER SET ascii), '-', ''))) = 16 AND NOT FALSE
UNION ALL
SELECT CAST(UNHEX(REPLACE(CAST(o.`id` AS char CHARACTER SET ascii), '-', '')) AS binary(16)) AS uuid, CAST(IF(CAST(CAST(o.`id` AS char CHARACTER SET ascii) AS binary) <> CAST(LOWER(CAST(o.`id` AS char CHARACTER SET ascii)) AS binary), CAST(o.`id` AS char CHARACTER SET ascii), NULL) AS binary(36)) AS spelling, COALESCE(CASE SUBSTR(HEX(UNHEX(REPLACE(CAST(o.`id` AS char CHARACTER SET ascii), '-', ''))), 13, 1) WHEN '7' THEN CAST(CONV(LEFT(HEX(UNHEX(REPLACE(CAST(o.`id` AS char CHARACTER SET ascii), '-', ''))), 12), 16, 10) AS signed) * 1000 WHEN '1' THEN (CAST(CONV(CONCAT(SUBSTR(HEX(UNHEX(REPLACE(CAST(o.`id` AS char CHARACTER SET ascii), '-', ''))), 14, 3), SUBSTR(HEX(UNHEX(REPLACE(CAST(o.`id` AS char CHARACTER SET ascii), '-', ''))), 9, 4), LEFT(HEX(UNHEX(REPLACE(CAST(o.`id` AS char CHARACTER SET ascii), '-', ''))), 8)), 16, 10) AS signed) - 122192928000000000) DIV 10 END) AS micros
  FROM `shop`.`posts` o
  LEFT JOIN `shop`.`snowkey_map_by_uuid` m1 FORCE INDEX (PRIMARY) ON m1.uuid = UNHEX(REPLACE(CAST(o.`id` AS char CHARACTER SET ascii), '-', ''))
  WHERE m1.id IS NULL AND LENGTH(UNHEX(REPLACE(CAST(o.`id` AS char CHARACTER SET ascii), '-', ''))) = 16 AND NOT FALSE
ORDER BY micros, uuid;

-- start: wait for older transactions

-- start: add the triggers of users
LOCK TABLES `shop`.`users` WRITE;
CREATE TRIGGER IF NOT EXISTS `shop`.`snowkey_1_delete` AFTER DELETE ON `shop`.`users` FOR EACH ROW
body: BEGIN
  DECLARE snowkey_phase varbinary(20);
  DECLARE snowkey_old_1, snowkey_new_1 bigint;
  -- A twin may hold stale rows while it is taken apart, or until its cycle is repaired. They must not fail a write.
  DECLARE CONTINUE HANDLER FOR 1062, 1451, 1452, 1761, 1762
    IF snowkey_phase NOT IN ('rolling_back') THEN RESIGNAL; END IF;
  IF @snowkey_to_original_1 <=> UTC_TIMESTAMP(6) THEN LEAVE body; END IF;
  -- A dump that is restored under another name must not write to these twins.
  IF DATABASE() <> 'shop' THEN LEAVE body; END IF;
  SELECT value INTO snowkey_phase FROM `shop`.`snowkey_migration` WHERE name = 'phase' LIMIT 1 LOCK IN SHARE MODE;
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
    CALL `shop_bigint`.`snowkey_id_of`(UNHEX(REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', '')), IF(CAST(CAST(OLD.`id` AS char CHARACTER SET ascii) AS binary) <> CAST(LOWER(CAST(OLD.`id` AS char CHARACTER SET ascii)) AS binary), CAST(OLD.`id` AS char CHARACTER SET ascii), NULL), COALESCE(IF(DAYOFMONTH(OLD.`created_at`) > 0, TIMESTAMPDIFF(MICROSECOND, '1970-01-01', OLD.`created_at`), NULL), CASE SUBSTR(HEX(UNHEX(REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', ''))), 13, 1) WHEN '7' THEN CAST(CONV(LEFT(HEX(UNHEX(REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', ''))), 12), 16, 10) AS signed) * 1000 WHEN '1' THEN (CAST(CONV(CONCAT(SUBSTR(HEX(UNHEX(REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', ''))), 14, 3), SUBSTR(HEX(UNHEX(REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', ''))), 9, 4), LEFT(HEX(UNHEX(REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', ''))), 8)), 16, 10) AS signed) - 122192928000000000) DIV 10 END), true, snowkey_old_1);
  END IF;
  SET @snowkey_to_twin_1 = UTC_TIMESTAMP(6);
  INSERT INTO `shop_bigint`.`users` (`id`, `name`, `created_at`, legacy_uuid)
      VALUES (snowkey_old_1, OLD.`name`, OLD.`created_at`, CAST(OLD.`id` AS char CHARACTER SET ascii))
      ON DUPLICATE KEY UPDATE `id` = snowkey_old_1, `name` = OLD.`name`, `created_at` = OLD.`created_at`, legacy_uuid = CAST(OLD.`id` AS char CHARACTER SET ascii);
  ELSE
  CALL `shop_bigint`.`snowkey_id_of`(UNHEX(REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', '')), NULL, NULL, TRUE, snowkey_old_1);
  END IF;
  SET @snowkey_to_twin_1 = UTC_TIMESTAMP(6);
  DELETE FROM `shop_bigint`.`users` WHERE `id` = snowkey_old_1;
  SET @snowkey_to_twin_1 = NULL;
END;
CREATE TRIGGER IF NOT EXISTS `shop`.`snowkey_1_update` AFTER UPDATE ON `shop`.`users` FOR EACH ROW
body: BEGIN
  DECLARE snowkey_phase varbinary(20);
  DECLARE snowkey_old_1, snowkey_new_1 bigint;
  -- A twin may hold stale rows while it is taken apart, or until its cycle is repaired. They must not fail a write.
  DECLARE CONTINUE HANDLER FOR 1062, 1451, 1452, 1761, 1762
    IF snowkey_phase NOT IN ('rolling_back') THEN RESIGNAL; END IF;
  IF @snowkey_to_original_1 <=> UTC_TIMESTAMP(6) THEN LEAVE body; END IF;
  -- A dump that is restored under another name must not write to these twins.
  IF DATABASE() <> 'shop' THEN LEAVE body; END IF;
  SELECT value INTO snowkey_phase FROM `shop`.`snowkey_migration` WHERE name = 'phase' LIMIT 1 LOCK IN SHARE MODE;
  IF snowkey_phase = 'rolled_back' THEN LEAVE body; END IF;
  IF snowkey_phase IN ('starting', 'started', 'rolling_back') IS NOT TRUE THEN
    SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'snowkey: the tables with UUID keys are closed to writes since the cutover';
  END IF;
  IF (SELECT CAST(kept.`id` AS binary) <=> CAST(OLD.`id` AS binary)
      AND CAST(kept.`name` AS binary) <=> CAST(OLD.`name` AS binary)
      AND kept.`created_at` <=> OLD.`created_at`
    FROM `shop`.`users` kept WHERE kept.`id` = OLD.`id` LOCK IN SHARE MODE) THEN LEAVE body; END IF;
  IF snowkey_phase = 'starting' THEN
  -- The row may not have been copied yet. Looking for it in vain would lock a gap, so it is put there first.
  IF OLD.`id` IS NOT NULL THEN
    IF NOT (CHAR_LENGTH(OLD.`id`) = 36 AND CAST(OLD.`id` AS char CHARACTER SET ascii) LIKE '________-____-____-____-____________' AND REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', '') REGEXP '^[0-9a-fA-F]{32}$') THEN
      SIGNAL SQLSTATE '22000' SET MESSAGE_TEXT = 'snowkey: users.id must be a UUID while it migrates';
    END IF;
    CALL `shop_bigint`.`snowkey_id_of`(UNHEX(REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', '')), IF(CAST(CAST(OLD.`id` AS char CHARACTER SET ascii) AS binary) <> CAST(LOWER(CAST(OLD.`id` AS char CHARACTER SET ascii)) AS binary), CAST(OLD.`id` AS char CHARACTER SET ascii), NULL), COALESCE(IF(DAYOFMONTH(OLD.`created_at`) > 0, TIMESTAMPDIFF(MICROSECOND, '1970-01-01', OLD.`created_at`), NULL), CASE SUBSTR(HEX(UNHEX(REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', ''))), 13, 1) WHEN '7' THEN CAST(CONV(LEFT(HEX(UNHEX(REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', ''))), 12), 16, 10) AS signed) * 1000 WHEN '1' THEN (CAST(CONV(CONCAT(SUBSTR(HEX(UNHEX(REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', ''))), 14, 3), SUBSTR(HEX(UNHEX(REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', ''))), 9, 4), LEFT(HEX(UNHEX(REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', ''))), 8)), 16, 10) AS signed) - 122192928000000000) DIV 10 END), true, snowkey_old_1);
  END IF;
  SET @snowkey_to_twin_1 = UTC_TIMESTAMP(6);
  INSERT INTO `shop_bigint`.`users` (`id`, `name`, `created_at`, legacy_uuid)
      VALUES (snowkey_old_1, OLD.`name`, OLD.`created_at`, CAST(OLD.`id` AS char CHARACTER SET ascii))
      ON DUPLICATE KEY UPDATE `id` = snowkey_old_1, `name` = OLD.`name`, `created_at` = OLD.`created_at`, legacy_uuid = CAST(OLD.`id` AS char CHARACTER SET ascii);
  ELSE
  CALL `shop_bigint`.`snowkey_id_of`(UNHEX(REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', '')), NULL, NULL, TRUE, snowkey_old_1);
  END IF;
  IF NOT CAST(NEW.`id` AS binary) <=> CAST(OLD.`id` AS binary) THEN
  IF NEW.`id` IS NOT NULL THEN
    IF NOT (CHAR_LENGTH(NEW.`id`) = 36 AND CAST(NEW.`id` AS char CHARACTER SET ascii) LIKE '________-____-____-____-____________' AND REPLACE(CAST(NEW.`id` AS char CHARACTER SET ascii), '-', '') REGEXP '^[0-9a-fA-F]{32}$') THEN
      SIGNAL SQLSTATE '22000' SET MESSAGE_TEXT = 'snowkey: users.id must be a UUID while it migrates';
    END IF;
    CALL `shop_bigint`.`snowkey_id_of`(UNHEX(REPLACE(CAST(NEW.`id` AS char CHARACTER SET ascii), '-', '')), IF(CAST(CAST(NEW.`id` AS char CHARACTER SET ascii) AS binary) <> CAST(LOWER(CAST(NEW.`id` AS char CHARACTER SET ascii)) AS binary), CAST(NEW.`id` AS char CHARACTER SET ascii), NULL), NULL, false, snowkey_new_1);
  END IF;
  END IF;
  SET @snowkey_to_twin_1 = UTC_TIMESTAMP(6);
  UPDATE `shop_bigint`.`users` SET `id` = IF(CAST(NEW.`id` AS binary) <=> CAST(OLD.`id` AS binary), `id`, snowkey_new_1), `name` = NEW.`name`, `created_at` = NEW.`created_at`, legacy_uuid = CAST(NEW.`id` AS char CHARACTER SET ascii)
    WHERE `id` = snowkey_old_1;
  SET @snowkey_to_twin_1 = NULL;
END;
CREATE TRIGGER IF NOT EXISTS `shop`.`snowkey_1_insert` AFTER INSERT ON `shop`.`users` FOR EACH ROW
body: BEGIN
  DECLARE snowkey_phase varbinary(20);
  DECLARE snowkey_old_1, snowkey_new_1 bigint;
  -- A twin may hold stale rows while it is taken apart, or until its cycle is repaired. They must not fail a write.
  DECLARE CONTINUE HANDLER FOR 1062, 1451, 1452, 1761, 1762
    IF snowkey_phase NOT IN ('rolling_back') THEN RESIGNAL; END IF;
  IF @snowkey_to_original_1 <=> UTC_TIMESTAMP(6) THEN LEAVE body; END IF;
  -- A dump that is restored under another name must not write to these twins.
  IF DATABASE() <> 'shop' THEN LEAVE body; END IF;
  SELECT value INTO snowkey_phase FROM `shop`.`snowkey_migration` WHERE name = 'phase' LIMIT 1 LOCK IN SHARE MODE;
  IF snowkey_phase = 'rolled_back' THEN LEAVE body; END IF;
  IF snowkey_phase IN ('starting', 'started', 'rolling_back') IS NOT TRUE THEN
    SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'snowkey: the tables with UUID keys are closed to writes since the cutover';
  END IF;
  IF NEW.`id` IS NOT NULL THEN
    IF NOT (CHAR_LENGTH(NEW.`id`) = 36 AND CAST(NEW.`id` AS char CHARACTER SET ascii) LIKE '________-____-____-____-____________' AND REPLACE(CAST(NEW.`id` AS char CHARACTER SET ascii), '-', '') REGEXP '^[0-9a-fA-F]{32}$') THEN
      SIGNAL SQLSTATE '22000' SET MESSAGE_TEXT = 'snowkey: users.id must be a UUID while it migrates';
    END IF;
    CALL `shop_bigint`.`snowkey_id_of`(UNHEX(REPLACE(CAST(NEW.`id` AS char CHARACTER SET ascii), '-', '')), IF(CAST(CAST(NEW.`id` AS char CHARACTER SET ascii) AS binary) <> CAST(LOWER(CAST(NEW.`id` AS char CHARACTER SET ascii)) AS binary), CAST(NEW.`id` AS char CHARACTER SET ascii), NULL), NULL, false, snowkey_new_1);
  END IF;
  SET @snowkey_to_twin_1 = UTC_TIMESTAMP(6);
  IF snowkey_phase = 'starting' THEN
    INSERT INTO `shop_bigint`.`users` (`id`, `name`, `created_at`, legacy_uuid)
      VALUES (snowkey_new_1, NEW.`name`, NEW.`created_at`, CAST(NEW.`id` AS char CHARACTER SET ascii))
      ON DUPLICATE KEY UPDATE `id` = snowkey_new_1, `name` = NEW.`name`, `created_at` = NEW.`created_at`, legacy_uuid = CAST(NEW.`id` AS char CHARACTER SET ascii);
  ELSE
    INSERT INTO `shop_bigint`.`users` (`id`, `name`, `created_at`, legacy_uuid)
      VALUES (snowkey_new_1, NEW.`name`, NEW.`created_at`, CAST(NEW.`id` AS char CHARACTER SET ascii));
  END IF;
  SET @snowkey_to_twin_1 = NULL;
END;

-- start: copy users
CREATE TEMPORARY TABLE `shop_bigint`.`snowkey_queue` (n bigint AUTO_INCREMENT PRIMARY KEY) ENGINE=InnoDB
SELECT o.`id` AS k1 FROM `shop`.`users` o
  LEFT JOIN `shop`.`snowkey_map_by_uuid` m1 FORCE INDEX (PRIMARY) ON m1.uuid = UNHEX(REPLACE(CAST(o.`id` AS char CHARACTER SET ascii), '-', ''))
  LEFT JOIN `shop_bigint`.`users` t FORCE INDEX (PRIMARY) ON t.`id` = m1.id
WHERE t.`id` IS NULL
ORDER BY m1.id;
INSERT INTO `shop_bigint`.`users` (`id`, `name`, `created_at`, legacy_uuid)
SELECT m1.id, o.`name`, o.`created_at`, CAST(o.`id` AS char CHARACTER SET ascii)
FROM `shop_bigint`.`snowkey_queue` q STRAIGHT_JOIN `shop`.`users` o FORCE INDEX (PRIMARY) ON o.`id` = q.k1
  LEFT JOIN `shop`.`snowkey_map_by_uuid` m1 FORCE INDEX (PRIMARY) ON m1.uuid = UNHEX(REPLACE(CAST(o.`id` AS char CHARACTER SET ascii), '-', ''))
WHERE q.n BETWEEN first AND last AND (o.`id` IS NULL OR m1.id IS NOT NULL AND (CHAR_LENGTH(o.`id`) = 36 OR FALSE))
FOR SHARE SKIP LOCKED
ON DUPLICATE KEY UPDATE `shop_bigint`.`users`.`id` = m1.id, `shop_bigint`.`users`.`name` = o.`name`, `shop_bigint`.`users`.`created_at` = o.`created_at`, `shop_bigint`.`users`.legacy_uuid = CAST(o.`id` AS char CHARACTER SET ascii);

-- start: add the triggers of posts
LOCK TABLES `shop`.`posts` WRITE;
CREATE TRIGGER IF NOT EXISTS `shop`.`snowkey_2_delete` AFTER DELETE ON `shop`.`posts` FOR EACH ROW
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
  IF DATABASE() <> 'shop' THEN LEAVE body; END IF;
  SELECT value INTO snowkey_phase FROM `shop`.`snowkey_migration` WHERE name = 'phase' LIMIT 1 LOCK IN SHARE MODE;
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
    CALL `shop_bigint`.`snowkey_id_of`(UNHEX(REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', '')), IF(CAST(CAST(OLD.`id` AS char CHARACTER SET ascii) AS binary) <> CAST(LOWER(CAST(OLD.`id` AS char CHARACTER SET ascii)) AS binary), CAST(OLD.`id` AS char CHARACTER SET ascii), NULL), COALESCE(CASE SUBSTR(HEX(UNHEX(REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', ''))), 13, 1) WHEN '7' THEN CAST(CONV(LEFT(HEX(UNHEX(REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', ''))), 12), 16, 10) AS signed) * 1000 WHEN '1' THEN (CAST(CONV(CONCAT(SUBSTR(HEX(UNHEX(REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', ''))), 14, 3), SUBSTR(HEX(UNHEX(REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', ''))), 9, 4), LEFT(HEX(UNHEX(REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', ''))), 8)), 16, 10) AS signed) - 122192928000000000) DIV 10 END), true, snowkey_old_1);
  END IF;
  IF OLD.`user_id` IS NOT NULL THEN
    IF NOT (CHAR_LENGTH(OLD.`user_id`) = 36 AND CAST(OLD.`user_id` AS char CHARACTER SET ascii) LIKE '________-____-____-____-____________' AND REPLACE(CAST(OLD.`user_id` AS char CHARACTER SET ascii), '-', '') REGEXP '^[0-9a-fA-F]{32}$') THEN
      SIGNAL SQLSTATE '22000' SET MESSAGE_TEXT = 'snowkey: posts.user_id must be a UUID while it migrates';
    END IF;
    CALL `shop_bigint`.`snowkey_id_of`(UNHEX(REPLACE(CAST(OLD.`user_id` AS char CHARACTER SET ascii), '-', '')), NULL, NULL, true, snowkey_old_2);
  END IF;
  IF OLD.`reply_to` IS NOT NULL THEN
    IF NOT (CHAR_LENGTH(OLD.`reply_to`) = 36 AND CAST(OLD.`reply_to` AS char CHARACTER SET ascii) LIKE '________-____-____-____-____________' AND REPLACE(CAST(OLD.`reply_to` AS char CHARACTER SET ascii), '-', '') REGEXP '^[0-9a-fA-F]{32}$') THEN
      SIGNAL SQLSTATE '22000' SET MESSAGE_TEXT = 'snowkey: posts.reply_to must be a UUID while it migrates';
    END IF;
    CALL `shop_bigint`.`snowkey_id_of`(UNHEX(REPLACE(CAST(OLD.`reply_to` AS char CHARACTER SET ascii), '-', '')), NULL, NULL, true, snowkey_old_3);
  END IF;
  SET @snowkey_to_twin_2 = UTC_TIMESTAMP(6);
  INSERT /*+ SET_VAR(time_zone = '+00:00') */ INTO `shop_bigint`.`posts` (`id`, `user_id`, `reply_to`, `title`, `edited_at`, legacy_uuid)
      VALUES (snowkey_old_1, snowkey_old_2, snowkey_old_3, OLD.`title`, OLD.`edited_at`, CAST(OLD.`id` AS char CHARACTER SET ascii))
      ON DUPLICATE KEY UPDATE `id` = snowkey_old_1, `user_id` = snowkey_old_2, `reply_to` = snowkey_old_3, `title` = OLD.`title`, `edited_at` = OLD.`edited_at`, legacy_uuid = CAST(OLD.`id` AS char CHARACTER SET ascii);
  ELSE
  CALL `shop_bigint`.`snowkey_id_of`(UNHEX(REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', '')), NULL, NULL, TRUE, snowkey_old_1);
  END IF;
  SET @snowkey_to_twin_2 = UTC_TIMESTAMP(6);
  DELETE /*+ SET_VAR(time_zone = '+00:00') */ FROM `shop_bigint`.`posts` WHERE `id` = snowkey_old_1;
  SET @snowkey_to_twin_2 = NULL;
END;
CREATE TRIGGER IF NOT EXISTS `shop`.`snowkey_2_update` AFTER UPDATE ON `shop`.`posts` FOR EACH ROW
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
  IF DATABASE() <> 'shop' THEN LEAVE body; END IF;
  SELECT value INTO snowkey_phase FROM `shop`.`snowkey_migration` WHERE name = 'phase' LIMIT 1 LOCK IN SHARE MODE;
  IF snowkey_phase = 'rolled_back' THEN LEAVE body; END IF;
  IF snowkey_phase IN ('starting', 'started', 'rolling_back') IS NOT TRUE THEN
    SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'snowkey: the tables with UUID keys are closed to writes since the cutover';
  END IF;
  IF (SELECT CAST(kept.`id` AS binary) <=> CAST(OLD.`id` AS binary)
      AND CAST(kept.`user_id` AS binary) <=> CAST(OLD.`user_id` AS binary)
      AND CAST(kept.`reply_to` AS binary) <=> CAST(OLD.`reply_to` AS binary)
      AND CAST(kept.`title` AS binary) <=> CAST(OLD.`title` AS binary)
      AND UNIX_TIMESTAMP(kept.`edited_at`) <=> UNIX_TIMESTAMP(OLD.`edited_at`)
    FROM `shop`.`posts` kept WHERE kept.`id` = OLD.`id` LOCK IN SHARE MODE) THEN LEAVE body; END IF;
  IF snowkey_phase = 'starting' THEN
  -- The row may not have been copied yet. Looking for it in vain would lock a gap, so it is put there first.
  IF OLD.`id` IS NOT NULL THEN
    IF NOT (CHAR_LENGTH(OLD.`id`) = 36 AND CAST(OLD.`id` AS char CHARACTER SET ascii) LIKE '________-____-____-____-____________' AND REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', '') REGEXP '^[0-9a-fA-F]{32}$') THEN
      SIGNAL SQLSTATE '22000' SET MESSAGE_TEXT = 'snowkey: posts.id must be a UUID while it migrates';
    END IF;
    CALL `shop_bigint`.`snowkey_id_of`(UNHEX(REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', '')), IF(CAST(CAST(OLD.`id` AS char CHARACTER SET ascii) AS binary) <> CAST(LOWER(CAST(OLD.`id` AS char CHARACTER SET ascii)) AS binary), CAST(OLD.`id` AS char CHARACTER SET ascii), NULL), COALESCE(CASE SUBSTR(HEX(UNHEX(REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', ''))), 13, 1) WHEN '7' THEN CAST(CONV(LEFT(HEX(UNHEX(REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', ''))), 12), 16, 10) AS signed) * 1000 WHEN '1' THEN (CAST(CONV(CONCAT(SUBSTR(HEX(UNHEX(REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', ''))), 14, 3), SUBSTR(HEX(UNHEX(REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', ''))), 9, 4), LEFT(HEX(UNHEX(REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', ''))), 8)), 16, 10) AS signed) - 122192928000000000) DIV 10 END), true, snowkey_old_1);
  END IF;
  IF OLD.`user_id` IS NOT NULL THEN
    IF NOT (CHAR_LENGTH(OLD.`user_id`) = 36 AND CAST(OLD.`user_id` AS char CHARACTER SET ascii) LIKE '________-____-____-____-____________' AND REPLACE(CAST(OLD.`user_id` AS char CHARACTER SET ascii), '-', '') REGEXP '^[0-9a-fA-F]{32}$') THEN
      SIGNAL SQLSTATE '22000' SET MESSAGE_TEXT = 'snowkey: posts.user_id must be a UUID while it migrates';
    END IF;
    CALL `shop_bigint`.`snowkey_id_of`(UNHEX(REPLACE(CAST(OLD.`user_id` AS char CHARACTER SET ascii), '-', '')), NULL, NULL, true, snowkey_old_2);
  END IF;
  IF OLD.`reply_to` IS NOT NULL THEN
    IF NOT (CHAR_LENGTH(OLD.`reply_to`) = 36 AND CAST(OLD.`reply_to` AS char CHARACTER SET ascii) LIKE '________-____-____-____-____________' AND REPLACE(CAST(OLD.`reply_to` AS char CHARACTER SET ascii), '-', '') REGEXP '^[0-9a-fA-F]{32}$') THEN
      SIGNAL SQLSTATE '22000' SET MESSAGE_TEXT = 'snowkey: posts.reply_to must be a UUID while it migrates';
    END IF;
    CALL `shop_bigint`.`snowkey_id_of`(UNHEX(REPLACE(CAST(OLD.`reply_to` AS char CHARACTER SET ascii), '-', '')), NULL, NULL, true, snowkey_old_3);
  END IF;
  SET @snowkey_to_twin_2 = UTC_TIMESTAMP(6);
  INSERT /*+ SET_VAR(time_zone = '+00:00') */ INTO `shop_bigint`.`posts` (`id`, `user_id`, `reply_to`, `title`, `edited_at`, legacy_uuid)
      VALUES (snowkey_old_1, snowkey_old_2, snowkey_old_3, OLD.`title`, OLD.`edited_at`, CAST(OLD.`id` AS char CHARACTER SET ascii))
      ON DUPLICATE KEY UPDATE `id` = snowkey_old_1, `user_id` = snowkey_old_2, `reply_to` = snowkey_old_3, `title` = OLD.`title`, `edited_at` = OLD.`edited_at`, legacy_uuid = CAST(OLD.`id` AS char CHARACTER SET ascii);
  ELSE
  CALL `shop_bigint`.`snowkey_id_of`(UNHEX(REPLACE(CAST(OLD.`id` AS char CHARACTER SET ascii), '-', '')), NULL, NULL, TRUE, snowkey_old_1);
  END IF;
  IF NOT CAST(NEW.`id` AS binary) <=> CAST(OLD.`id` AS binary) THEN
  IF NEW.`id` IS NOT NULL THEN
    IF NOT (CHAR_LENGTH(NEW.`id`) = 36 AND CAST(NEW.`id` AS char CHARACTER SET ascii) LIKE '________-____-____-____-____________' AND REPLACE(CAST(NEW.`id` AS char CHARACTER SET ascii), '-', '') REGEXP '^[0-9a-fA-F]{32}$') THEN
      SIGNAL SQLSTATE '22000' SET MESSAGE_TEXT = 'snowkey: posts.id must be a UUID while it migrates';
    END IF;
    CALL `shop_bigint`.`snowkey_id_of`(UNHEX(REPLACE(CAST(NEW.`id` AS char CHARACTER SET ascii), '-', '')), IF(CAST(CAST(NEW.`id` AS char CHARACTER SET ascii) AS binary) <> CAST(LOWER(CAST(NEW.`id` AS char CHARACTER SET ascii)) AS binary), CAST(NEW.`id` AS char CHARACTER SET ascii), NULL), NULL, false, snowkey_new_1);
  END IF;
  END IF;
  IF NOT CAST(NEW.`user_id` AS binary) <=> CAST(OLD.`user_id` AS binary) THEN
  IF NEW.`user_id` IS NOT NULL THEN
    IF NOT (CHAR_LENGTH(NEW.`user_id`) = 36 AND CAST(NEW.`user_id` AS char CHARACTER SET ascii) LIKE '________-____-____-____-____________' AND REPLACE(CAST(NEW.`user_id` AS char CHARACTER SET ascii), '-', '') REGEXP '^[0-9a-fA-F]{32}$') THEN
      SIGNAL SQLSTATE '22000' SET MESSAGE_TEXT = 'snowkey: posts.user_id must be a UUID while it migrates';
    END IF;
    CALL `shop_bigint`.`snowkey_id_of`(UNHEX(REPLACE(CAST(NEW.`user_id` AS char CHARACTER SET ascii), '-', '')), NULL, NULL, true, snowkey_new_2);
  END IF;
  END IF;
  IF NOT CAST(NEW.`reply_to` AS binary) <=> CAST(OLD.`reply_to` AS binary) THEN
  IF NEW.`reply_to` IS NOT NULL THEN
    IF NOT (CHAR_LENGTH(NEW.`reply_to`) = 36 AND CAST(NEW.`reply_to` AS char CHARACTER SET ascii) LIKE '________-____-____-____-____________' AND REPLACE(CAST(NEW.`reply_to` AS char CHARACTER SET ascii), '-', '') REGEXP '^[0-9a-fA-F]{32}$') THEN
      SIGNAL SQLSTATE '22000' SET MESSAGE_TEXT = 'snowkey: posts.reply_to must be a UUID while it migrates';
    END IF;
    CALL `shop_bigint`.`snowkey_id_of`(UNHEX(REPLACE(CAST(NEW.`reply_to` AS char CHARACTER SET ascii), '-', '')), NULL, NULL, true, snowkey_new_3);
  END IF;
  END IF;
  SET @snowkey_to_twin_2 = UTC_TIMESTAMP(6);
  UPDATE /*+ SET_VAR(time_zone = '+00:00') */ `shop_bigint`.`posts` SET `id` = IF(CAST(NEW.`id` AS binary) <=> CAST(OLD.`id` AS binary), `id`, snowkey_new_1), `user_id` = IF(CAST(NEW.`user_id` AS binary) <=> CAST(OLD.`user_id` AS binary), `user_id`, snowkey_new_2), `reply_to` = IF(CAST(NEW.`reply_to` AS binary) <=> CAST(OLD.`reply_to` AS binary), `reply_to`, snowkey_new_3), `title` = NEW.`title`, `edited_at` = NEW.`edited_at`, legacy_uuid = CAST(NEW.`id` AS char CHARACTER SET ascii)
    WHERE `id` = snowkey_old_1;
  SET @snowkey_to_twin_2 = NULL;
END;
CREATE TRIGGER IF NOT EXISTS `shop`.`snowkey_2_insert` AFTER INSERT ON `shop`.`posts` FOR EACH ROW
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
  IF DATABASE() <> 'shop' THEN LEAVE body; END IF;
  SELECT value INTO snowkey_phase FROM `shop`.`snowkey_migration` WHERE name = 'phase' LIMIT 1 LOCK IN SHARE MODE;
  IF snowkey_phase = 'rolled_back' THEN LEAVE body; END IF;
  IF snowkey_phase IN ('starting', 'started', 'rolling_back') IS NOT TRUE THEN
    SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'snowkey: the tables with UUID keys are closed to writes since the cutover';
  END IF;
  IF NEW.`id` IS NOT NULL THEN
    IF NOT (CHAR_LENGTH(NEW.`id`) = 36 AND CAST(NEW.`id` AS char CHARACTER SET ascii) LIKE '________-____-____-____-____________' AND REPLACE(CAST(NEW.`id` AS char CHARACTER SET ascii), '-', '') REGEXP '^[0-9a-fA-F]{32}$') THEN
      SIGNAL SQLSTATE '22000' SET MESSAGE_TEXT = 'snowkey: posts.id must be a UUID while it migrates';
    END IF;
    CALL `shop_bigint`.`snowkey_id_of`(UNHEX(REPLACE(CAST(NEW.`id` AS char CHARACTER SET ascii), '-', '')), IF(CAST(CAST(NEW.`id` AS char CHARACTER SET ascii) AS binary) <> CAST(LOWER(CAST(NEW.`id` AS char CHARACTER SET ascii)) AS binary), CAST(NEW.`id` AS char CHARACTER SET ascii), NULL), NULL, false, snowkey_new_1);
  END IF;
  IF NEW.`user_id` IS NOT NULL THEN
    IF NOT (CHAR_LENGTH(NEW.`user_id`) = 36 AND CAST(NEW.`user_id` AS char CHARACTER SET ascii) LIKE '________-____-____-____-____________' AND REPLACE(CAST(NEW.`user_id` AS char CHARACTER SET ascii), '-', '') REGEXP '^[0-9a-fA-F]{32}$') THEN
      SIGNAL SQLSTATE '22000' SET MESSAGE_TEXT = 'snowkey: posts.user_id must be a UUID while it migrates';
    END IF;
    CALL `shop_bigint`.`snowkey_id_of`(UNHEX(REPLACE(CAST(NEW.`user_id` AS char CHARACTER SET ascii), '-', '')), NULL, NULL, true, snowkey_new_2);
  END IF;
  IF NEW.`reply_to` IS NOT NULL THEN
    IF NOT (CHAR_LENGTH(NEW.`reply_to`) = 36 AND CAST(NEW.`reply_to` AS char CHARACTER SET ascii) LIKE '________-____-____-____-____________' AND REPLACE(CAST(NEW.`reply_to` AS char CHARACTER SET ascii), '-', '') REGEXP '^[0-9a-fA-F]{32}$') THEN
      SIGNAL SQLSTATE '22000' SET MESSAGE_TEXT = 'snowkey: posts.reply_to must be a UUID while it migrates';
    END IF;
    CALL `shop_bigint`.`snowkey_id_of`(UNHEX(REPLACE(CAST(NEW.`reply_to` AS char CHARACTER SET ascii), '-', '')), NULL, NULL, true, snowkey_new_3);
  END IF;
  SET @snowkey_to_twin_2 = UTC_TIMESTAMP(6);
  IF snowkey_phase = 'starting' THEN
    INSERT /*+ SET_VAR(time_zone = '+00:00') */ INTO `shop_bigint`.`posts` (`id`, `user_id`, `reply_to`, `title`, `edited_at`, legacy_uuid)
      VALUES (snowkey_new_1, snowkey_new_2, snowkey_new_3, NEW.`title`, NEW.`edited_at`, CAST(NEW.`id` AS char CHARACTER SET ascii))
      ON DUPLICATE KEY UPDATE `id` = snowkey_new_1, `user_id` = snowkey_new_2, `reply_to` = snowkey_new_3, `title` = NEW.`title`, `edited_at` = NEW.`edited_at`, legacy_uuid = CAST(NEW.`id` AS char CHARACTER SET ascii);
  ELSE
    INSERT /*+ SET_VAR(time_zone = '+00:00') */ INTO `shop_bigint`.`posts` (`id`, `user_id`, `reply_to`, `title`, `edited_at`, legacy_uuid)
      VALUES (snowkey_new_1, snowkey_new_2, snowkey_new_3, NEW.`title`, NEW.`edited_at`, CAST(NEW.`id` AS char CHARACTER SET ascii));
  END IF;
  SET @snowkey_to_twin_2 = NULL;
END;

-- start: copy posts
CREATE TEMPORARY TABLE `shop_bigint`.`snowkey_queue` (n bigint AUTO_INCREMENT PRIMARY KEY) ENGINE=InnoDB
SELECT o.`id` AS k1 FROM `shop`.`posts` o
  LEFT JOIN `shop`.`snowkey_map_by_uuid` m1 FORCE INDEX (PRIMARY) ON m1.uuid = UNHEX(REPLACE(CAST(o.`id` AS char CHARACTER SET ascii), '-', ''))
  LEFT JOIN `shop_bigint`.`posts` t FORCE INDEX (PRIMARY) ON t.`id` = m1.id
WHERE t.`id` IS NULL
ORDER BY m1.id;
INSERT INTO `shop_bigint`.`posts` (`id`, `user_id`, `reply_to`, `title`, `edited_at`, legacy_uuid)
SELECT m1.id, m2.id, m3.id, o.`title`, o.`edited_at`, CAST(o.`id` AS char CHARACTER SET ascii)
FROM `shop_bigint`.`snowkey_queue` q STRAIGHT_JOIN `shop`.`posts` o FORCE INDEX (PRIMARY) ON o.`id` = q.k1
  LEFT JOIN `shop`.`snowkey_map_by_uuid` m1 FORCE INDEX (PRIMARY) ON m1.uuid = UNHEX(REPLACE(CAST(o.`id` AS char CHARACTER SET ascii), '-', ''))
  LEFT JOIN `shop`.`snowkey_map_by_uuid` m2 FORCE INDEX (PRIMARY) ON m2.uuid = UNHEX(REPLACE(CAST(o.`user_id` AS char CHARACTER SET ascii), '-', ''))
  LEFT JOIN `shop`.`snowkey_map_by_uuid` m3 FORCE INDEX (PRIMARY) ON m3.uuid = UNHEX(REPLACE(CAST(o.`reply_to` AS char CHARACTER SET ascii), '-', ''))
WHERE q.n BETWEEN first AND last AND (o.`id` IS NULL OR m1.id IS NOT NULL AND (CHAR_LENGTH(o.`id`) = 36 OR FALSE))
  AND (o.`user_id` IS NULL OR m2.id IS NOT NULL AND (CHAR_LENGTH(o.`user_id`) = 36 OR FALSE))
  AND (o.`reply_to` IS NULL OR m3.id IS NOT NULL AND (CHAR_LENGTH(o.`reply_to`) = 36 OR FALSE))
FOR SHARE SKIP LOCKED
ON DUPLICATE KEY UPDATE `shop_bigint`.`posts`.`id` = m1.id, `shop_bigint`.`posts`.`user_id` = m2.id, `shop_bigint`.`posts`.`reply_to` = m3.id, `shop_bigint`.`posts`.`title` = o.`title`, `shop_bigint`.`posts`.`edited_at` = o.`edited_at`, `shop_bigint`.`posts`.legacy_uuid = CAST(o.`id` AS char CHARACTER SET ascii);

-- start: add the foreign keys of the cycle through posts
ALTER TABLE `shop_bigint`.`posts`
  ADD CONSTRAINT `snowkey_2_interim_1` FOREIGN KEY (`user_id`) REFERENCES `shop_bigint`.`users` (`id`) ON DELETE CASCADE ON UPDATE CASCADE,
  ADD CONSTRAINT `snowkey_2_interim_2` FOREIGN KEY (`reply_to`) REFERENCES `shop_bigint`.`posts` (`id`) ON DELETE SET NULL ON UPDATE CASCADE;
ALTER TABLE `shop_bigint`.`posts`
  DROP FOREIGN KEY `snowkey_2_interim_1`,
  ADD CONSTRAINT `author` FOREIGN KEY (`user_id`) REFERENCES `shop_bigint`.`users` (`id`) ON DELETE CASCADE,
  DROP FOREIGN KEY `snowkey_2_interim_2`,
  ADD CONSTRAINT `thread` FOREIGN KEY (`reply_to`) REFERENCES `shop_bigint`.`posts` (`id`) ON DELETE SET NULL;

-- start: verify

-- start: enter the phase started
START TRANSACTION;
SELECT 1 FROM snowkey_migration WHERE name = 'phase' FOR UPDATE;
INSERT INTO snowkey_migration VALUES ('phase', 'started') ON DUPLICATE KEY UPDATE value = VALUES(value);
COMMIT;

-- cutover: enter the phase cut_over
START TRANSACTION;
SELECT 1 FROM snowkey_migration WHERE name = 'phase' FOR UPDATE;
INSERT INTO snowkey_migration VALUES ('phase', 'cut_over') ON DUPLICATE KEY UPDATE value = VALUES(value);
COMMIT;

-- finalize: enter the phase finalizing
START TRANSACTION;
SELECT 1 FROM snowkey_migration WHERE name = 'phase' FOR UPDATE;
INSERT INTO snowkey_migration VALUES ('phase', 'finalizing') ON DUPLICATE KEY UPDATE value = VALUES(value);
COMMIT;

-- finalize: drop the triggers of the twin of users
DROP TRIGGER IF EXISTS `shop_bigint`.`snowkey_1_delete`;
DROP TRIGGER IF EXISTS `shop_bigint`.`snowkey_1_update`;
DROP TRIGGER IF EXISTS `shop_bigint`.`snowkey_1_insert`;
DROP TRIGGER IF EXISTS `shop_bigint`.`snowkey_1_legacy_update`;
DROP TRIGGER IF EXISTS `shop_bigint`.`snowkey_1_legacy_insert`;

-- finalize: drop the triggers of the twin of posts
DROP TRIGGER IF EXISTS `shop_bigint`.`snowkey_2_delete`;
DROP TRIGGER IF EXISTS `shop_bigint`.`snowkey_2_update`;
DROP TRIGGER IF EXISTS `shop_bigint`.`snowkey_2_insert`;
DROP TRIGGER IF EXISTS `shop_bigint`.`snowkey_2_legacy_update`;
DROP TRIGGER IF EXISTS `shop_bigint`.`snowkey_2_legacy_insert`;

-- finalize: drop the original of posts
DROP TABLE IF EXISTS `shop`.`posts`;

-- finalize: drop the original of users
DROP TABLE IF EXISTS `shop`.`users`;

-- finalize: move the twin of users
CREATE TABLE IF NOT EXISTS `shop`.`users` (snowkey_stand_in tinyint PRIMARY KEY, `id` tinyint, `name` tinyint, `created_at` tinyint, `legacy_uuid` tinyint, CONSTRAINT snowkey_stand_in_1 CHECK (snowkey_stand_in IS NULL)) ENGINE=InnoDB;
CREATE OR REPLACE SQL SECURITY INVOKER VIEW `shop_bigint`.`snowkey_view_1` AS SELECT `id`, `name`, `created_at`, `legacy_uuid` FROM `shop`.`users`;
DROP TABLE IF EXISTS `shop`.`users`;
RENAME TABLE `shop_bigint`.`users` TO `shop`.`users`, `shop_bigint`.`snowkey_view_1` TO `shop_bigint`.`users`;

-- finalize: move the twin of posts
CREATE TABLE IF NOT EXISTS `shop`.`posts` (snowkey_stand_in tinyint PRIMARY KEY, `id` tinyint, `user_id` tinyint, `reply_to` tinyint, `title` tinyint, `edited_at` tinyint, `legacy_uuid` tinyint, CONSTRAINT snowkey_stand_in_2 CHECK (snowkey_stand_in IS NULL)) ENGINE=InnoDB;
CREATE OR REPLACE SQL SECURITY INVOKER VIEW `shop_bigint`.`snowkey_view_2` AS SELECT `id`, `user_id`, `reply_to`, `title`, `edited_at`, `legacy_uuid` FROM `shop`.`posts`;
DROP TABLE IF EXISTS `shop`.`posts`;
RENAME TABLE `shop_bigint`.`posts` TO `shop`.`posts`, `shop_bigint`.`snowkey_view_2` TO `shop_bigint`.`posts`;

-- finalize: drop what the triggers shared
DROP PROCEDURE IF EXISTS `shop_bigint`.`snowkey_id_of`;
DROP PROCEDURE IF EXISTS `shop_bigint`.`snowkey_uuid_of`;
DROP TABLE IF EXISTS `shop_bigint`.`snowkey_turns`;
