BEGIN
    IF EXISTS (SELECT FROM pg_constraint WHERE conrelid = {{literal .Table.SQL}}::regclass AND conname = {{literal .From}}) THEN
        {{.Rename}};
    END IF;
END
