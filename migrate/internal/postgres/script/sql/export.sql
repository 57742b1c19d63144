{{- /* The one block of an exported file. Its parts are the other templates whose names begin with export. */ -}}
DECLARE
    -- Add any table that this database may lack, such as one that only production has.
    optional_tables text[] := ARRAY[{{literals .OptionalTables}}]::text[];
    -- Add any column, as schema.table.column, that holds migrating UUIDs and is to keep them.
    kept_columns text[] := ARRAY[]::text[];

    -- The columns that become bigints, with the types that they must have now.
    planned_columns jsonb := {{.Columns}};

    file_layout constant text := {{literal .Layout}};
    callers_settings jsonb;
    usual_path text;
    stored_phase text;
    has_turn boolean;
    is_new_schema boolean;
    layouts text[];
    problems text;
    item record;
    command text;
    -- Statements that are worked out from this database's catalog, and run later.
    before_fill text[];
    after_swap text[];
    after_supplied text[];
    at_end text[];
BEGIN
{{template "export_decide.sql" .}}
    -- No table can be altered while it has checks waiting, as it may if this transaction has written to it.
    {{- template "set deferred constraints" "IMMEDIATE"}}

{{template "export_begin.sql" .}}
{{template "export_columns.sql" .}}
{{template "export_objects.sql" .}}
{{template "export_drop.sql" .}}
{{template "export_remake.sql" .}}
    -- Give the old rows their IDs, in the order of their creation.
    PERFORM set_config('search_path', usual_path, true);
    BEGIN
        IF to_regclass('snowkey.map') IS NULL THEN
            BEGIN
                {{- template "execute" .MakeDistinctMap}}
            EXCEPTION WHEN unique_violation THEN -- Tables share keys.
                {{- template "execute" .MakeMap}}
            END;
        ELSE
            {{- template "execute" .UpdateMap}}
        END IF;
    EXCEPTION WHEN invalid_text_representation THEN
        RAISE 'snowkey: a migrating column holds text that is not a UUID (%). Give its row a UUID, '
            'and run this file again.',
            SQLERRM;
    END;
    SET LOCAL enable_nestloop = on;
    ANALYZE snowkey.map;
    {{- template "execute" .Functions}}

{{template "export_values.sql" .}}
    -- Fill a bigint column beside each UUID column, and give it that one's name.
    FOREACH command IN ARRAY before_fill LOOP
        EXECUTE command;
    END LOOP;
    {{- template "execute" .Convert}}
    FOREACH command IN ARRAY after_swap LOOP
        EXECUTE command;
    END LOOP;

{{template "export_legacy.sql" .}}
    {{- if .Supplied}}
    -- The SQL that was given as --cutover-sql.
    {{- template "execute" .Supplied}}
    {{end}}
    SELECT string_agg(DISTINCT pg_describe_object(classid, objid, 0), '; ') INTO problems
    FROM snowkey.export_objects JOIN pg_depend USING (classid, objid)
    JOIN snowkey.export_columns c ON (refclassid, refobjid, refobjsubid) = ('pg_class'::regclass, c.rel, c.num)
    WHERE kind = 'function';
    IF problems IS NOT NULL THEN
        RAISE 'snowkey: these are bound to the UUID columns: %. Drop them before this file, '
            'and make them again after it.',
            problems;
    END IF;
    {{- template "execute" .DropUUIDs}}
    FOREACH command IN ARRAY after_supplied || at_end LOOP
        EXECUTE command;
    END LOOP;
    {{- template "set deferred constraints" "DEFERRED"}}

{{template "export_end.sql" .}}END

{{- /* SET CONSTRAINTS reaches all that share a name in a schema, so each of those must be a deferred one. */}}
{{- define "set deferred constraints"}}
    FOR command IN
        SELECT DISTINCT format('SET CONSTRAINTS %s.%I {{.}}', connamespace::regnamespace, conname)
        FROM jsonb_to_recordset(planned_columns) planned ("schema" name, "table" name)
        JOIN pg_trigger ON tginitdeferred
            AND coalesce(pg_partition_root(tgrelid), tgrelid) = to_regclass(format('%I.%I', "schema", "table"))
        JOIN pg_constraint k ON k.oid = tgconstraint
        WHERE has_schema_privilege(connamespace, 'USAGE') AND NOT EXISTS (
            SELECT FROM pg_constraint WHERE (connamespace, conname) = (k.connamespace, k.conname) AND NOT condeferred)
    LOOP
        EXECUTE command;
    END LOOP;
{{- end}}

{{- define "execute"}}
    {{- range .}}
    EXECUTE {{.}};
    {{- end}}
{{- end}}
