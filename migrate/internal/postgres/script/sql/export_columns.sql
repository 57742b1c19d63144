    -- Lock the tables. An empty one takes the place of each optional table that is missing.
    -- The working tables are unlogged, which keeps them out of a publication of all tables.
    CREATE UNLOGGED TABLE snowkey.export_tables AS
    SELECT *, to_regclass(name) IS NULL AS is_missing FROM (VALUES
    {{- range $i, $t := .Tables}}{{if $i}},{{end}}
        ({{literal .Name}}, {{literal .Schema}}, {{literal .Placeholder}}, {{literal .LegacyKey}},
            {{literal .LegacyColumns}})
    {{- end}}
    ) planned (name, schema, placeholder, legacy_key, legacy_columns);
    SELECT string_agg(name, ', ') INTO problems FROM snowkey.export_tables
    WHERE is_missing AND name <> ALL (optional_tables);
    IF problems IS NOT NULL THEN
        RAISE 'snowkey: this database lacks %. Run the migrations that make those tables first, '
            'or add them to optional_tables at the top of this file.', problems;
    END IF;
    at_end := '{}';
    FOR item IN SELECT * FROM snowkey.export_tables WHERE is_missing LOOP
        IF to_regnamespace(quote_ident(item.schema)) IS NULL THEN
            EXECUTE format('CREATE SCHEMA %I', item.schema);
            at_end := at_end || format('DROP SCHEMA %I', item.schema);
        END IF;
        EXECUTE item.placeholder;
        at_end := format('DROP TABLE %s', item.name::regclass) || at_end;
    END LOOP;
    EXECUTE (SELECT 'LOCK ' || string_agg(name::regclass::text, ', ') FROM snowkey.export_tables);

    -- Find the migrating columns, in this database's partitions too.
    CREATE UNLOGGED TABLE snowkey.export_columns AS
    WITH RECURSIVE tree AS (
        SELECT rel AS root, rel, NULL::oid AS parent, 0 AS depth, "column" AS name, "type", old_name
        FROM jsonb_to_recordset(planned_columns)
            planned ("schema" name, "table" name, "column" name, "type" text, old_name name),
        to_regclass(format('%I.%I', "schema", "table")) rel
        UNION ALL
        SELECT root, inhrelid::regclass, inhparent, depth + 1, name, "type", old_name FROM tree
        JOIN pg_inherits ON inhparent = rel
    )
    SELECT tree.*, attnum AS num FROM tree LEFT JOIN pg_attribute ON attrelid = rel AND attname = name;
    ANALYZE snowkey.export_columns;

    SELECT string_agg(DISTINCT problem, '; ') INTO problems FROM (
        SELECT CASE
            WHEN num IS NULL THEN format('%s has no column %I', rel, name)
            WHEN relkind NOT IN ('r', 'p') THEN format('%s is not an ordinary table', rel)
            WHEN relispartition <> (depth > 0) OR depth = 0 AND EXISTS (SELECT FROM pg_inherits WHERE inhrelid = rel)
                THEN format('%s inherits from another table', rel)
            WHEN format_type(atttypid, atttypmod) <> "type"
                    AND rel NOT IN (SELECT t.name::regclass FROM snowkey.export_tables t WHERE is_missing)
                THEN format('%s.%I has the type %s and not %s', root, name, format_type(atttypid, atttypmod), "type")
            WHEN attgenerated <> '' THEN format('%s.%I is generated', rel, name)
            WHEN EXISTS (
                    SELECT FROM pg_depend
                    WHERE (classid, objid, objsubid, deptype) = ('pg_class'::regclass, rel, num, 'i'))
                THEN format('%s is partitioned by %I', rel, name)
        END
        FROM snowkey.export_columns JOIN pg_class c ON c.oid = rel
        LEFT JOIN pg_attribute ON attrelid = rel AND attnum = num
        {{- range .EarlierKeys}}
        UNION ALL SELECT {{literal (print .Name)}} || ' has not had the migration that came before this one'
        FROM pg_attribute
        WHERE attrelid = to_regclass({{literal .Name.SQL}}) AND attname = {{literal .Key}}
            AND atttypid <> 'bigint'::regtype
        {{- end}}
    ) found (problem);
    {{- template "refuse differences"}}

{{- define "refuse differences"}}
    IF problems IS NOT NULL THEN
        RAISE 'snowkey: this database differs from the one that this file was exported from: %. '
            'Make them alike in an earlier migration, or drop such an object there and make it again in a later one.',
                problems;
    END IF;
{{- end}}
