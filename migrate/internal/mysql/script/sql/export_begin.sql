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
SET SESSION sql_mode = '{{.}}', time_zone = '+00:00',
  sql_safe_updates = 0, character_set_client = utf8mb4, character_set_connection = utf8mb4,
  explicit_defaults_for_timestamp = 1 /*!80000 , information_schema_stats_expiry = 0 */
  /*!80400 , restrict_fk_on_non_standard_key = 0 */;
