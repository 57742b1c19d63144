-- Changes UUID keys to Snowflake IDs in one statement. "snowkey migrate export" wrote it.
--
--   On the old schema, empty or filled, it locks the tables and makes the change.
--   On a database whose keys are bigints already, it does nothing.
--   In the middle of an online migration, it stops.
--
-- Layout: {{.Layout}}

-- +goose Up
-- +goose StatementBegin
{{.Block}};
-- +goose StatementEnd
