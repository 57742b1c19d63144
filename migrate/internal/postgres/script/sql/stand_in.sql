{{if .Copy -}}
-- The triggers come first, because their lock keeps writers out while the rows are copied.
CREATE OR REPLACE TRIGGER {{ident .RowTrigger}} AFTER INSERT OR UPDATE OR DELETE ON {{.Original.SQL}}
    FOR EACH ROW EXECUTE FUNCTION {{.Function.SQL}}();
CREATE OR REPLACE TRIGGER {{ident .TruncateTrigger}} AFTER TRUNCATE ON {{.Original.SQL}}
    EXECUTE FUNCTION {{.Function.SQL}}();
CREATE TABLE {{.SQL}} AS SELECT {{idents .Columns}} FROM {{.Original.SQL}};
-- A publication of all tables would otherwise refuse its deletes.
ALTER TABLE {{.SQL}} REPLICA IDENTITY FULL;
CREATE TRIGGER {{ident .Mark}} BEFORE INSERT OR UPDATE OR DELETE OR TRUNCATE ON {{.SQL}}
    FOR EACH STATEMENT WHEN (pg_catalog.pg_trigger_depth() = 0) EXECUTE FUNCTION {{.Function.SQL}}();
{{- else -}}
CREATE VIEW {{.SQL}} WITH (security_invoker = true) AS SELECT {{idents .Columns}} FROM {{.Original.SQL}};
CREATE TRIGGER {{ident .Mark}} INSTEAD OF INSERT OR UPDATE OR DELETE ON {{.SQL}}
    FOR EACH ROW EXECUTE FUNCTION {{.Function.SQL}}();
{{- end}}
