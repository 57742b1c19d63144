-- A trigger that the user has replaced or dropped stays so. One that they have switched keeps its state.
DECLARE
    state text := (
        SELECT CASE tgenabled
            WHEN 'D' THEN 'DISABLE' WHEN 'A' THEN 'ENABLE ALWAYS' WHEN 'R' THEN 'ENABLE REPLICA' ELSE 'ENABLE' END
        FROM pg_trigger WHERE tgrelid = {{literal .On.SQL}}::regclass AND tgname = {{literal .Name}}
            AND strpos(pg_get_triggerdef(oid), {{literal .Guard}}) > 0);
BEGIN
    IF state IS NOT NULL THEN
        DROP TRIGGER {{ident .Name}} ON {{.On.SQL}};
        EXECUTE {{literal .Create}};
        {{- if .Comment}}
        COMMENT ON TRIGGER {{ident .Name}} ON {{.On.SQL}} IS {{literal .Comment}};
        {{- end}}
        EXECUTE format('ALTER TABLE %s %s TRIGGER %I', {{literal .On.SQL}}, state, {{literal .Name}});
    END IF;
END
