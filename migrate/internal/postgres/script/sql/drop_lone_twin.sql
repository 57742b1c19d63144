BEGIN
    IF to_regclass({{literal .Index.SQL}}) IS NULL THEN
        EXECUTE {{literal .DropTwin}};
    END IF;
END
