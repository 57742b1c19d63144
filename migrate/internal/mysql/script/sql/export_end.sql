DEALLOCATE PREPARE snowkey;
SET SESSION sql_mode = @snowkey_sql_mode, time_zone = @snowkey_time_zone,
  foreign_key_checks = @snowkey_foreign_key_checks, sql_safe_updates = @snowkey_safe_updates,
  character_set_client = @snowkey_client, collation_connection = @snowkey_collation,
  explicit_defaults_for_timestamp = @snowkey_timestamps /*!80000 , information_schema_stats_expiry = @snowkey_expiry */
  /*!80400 , restrict_fk_on_non_standard_key = @snowkey_restrict */;
