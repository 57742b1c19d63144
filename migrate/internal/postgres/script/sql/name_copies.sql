-- PostgreSQL may have named the copies after the twins.
DECLARE
    names jsonb := current_setting({{literal .Setting}});
    copy record;
BEGIN
    FOR copy IN
        SELECT conname AS present, names ->> confrelid::text AS wanted FROM pg_constraint
        WHERE oid IN ({{template "copies" .}}) AND conname <> names ->> confrelid::text
    LOOP
        CONTINUE WHEN EXISTS (SELECT FROM pg_constraint WHERE conrelid = {{literal .On.SQL}}::regclass AND conname = copy.wanted);
        EXECUTE format('ALTER TABLE %s RENAME CONSTRAINT %I TO %I', {{literal .On.SQL}}, copy.present, copy.wanted);
    END LOOP;
END
