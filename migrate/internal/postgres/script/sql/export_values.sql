    {{- if .HasZeroKey}}
    IF {{.HasZeroKey}} THEN
        RAISE 'snowkey: a row has the all-zero UUID as its key, which this file would take for a blank reference. '
            'Give that row another UUID.';
    END IF;
    {{- end}}

    -- A column that was missing or empty when the plan was made may hold keys, and would be left pointing at nothing.
    problems := NULL;
    FOR item IN
        SELECT c.oid::regclass AS rel, attname, format('%I.%I.%I', nspname, relname, attname) AS name
        FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
        JOIN pg_attribute ON attrelid = c.oid AND attnum > 0 JOIN pg_type y ON y.oid = atttypid
        WHERE relkind IN ('r', 'p') AND NOT relispartition
            AND nspname !~ '^pg_' AND nspname NOT IN ('information_schema', 'snowkey')
            AND typoutput::text IN ('uuid_out', 'textout', 'varcharout', 'bpcharout', 'array_out')
            AND has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'SELECT')
                AND NOT row_security_active(c.oid)
            AND NOT EXISTS (SELECT FROM pg_depend
                WHERE classid = 'pg_class'::regclass AND objid = c.oid AND deptype = 'e')
            AND NOT EXISTS (SELECT FROM snowkey.export_columns WHERE rel = c.oid AND num = attnum)
            AND attname <> {{literal .LegacyColumn}} AND (nspname, relname, attname) NOT IN (
                SELECT "schema", "table", unnest(columns)
                FROM jsonb_to_recordset({{.Staying}}) staying ("schema" name, "table" name, columns name[]))
    LOOP
        CONTINUE WHEN item.name = ANY (kept_columns);
        EXECUTE format('SELECT min(m.uuid::text) '
            'FROM (SELECT %1$I::text COLLATE "C" FROM %2$s WHERE %1$I IS NOT NULL LIMIT 1000) '
            'sample (value), regexp_matches(value, $1, ''g'') found, snowkey.map m WHERE m.uuid = found[1]::uuid',
                item.attname, item.rel)
        INTO command USING '(?:^|[{,])([[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12})(?=$|[},])';
        problems := nullif(concat_ws(', ', problems, item.name || ' (such as ' || command || ')'), '');
    END LOOP;
    IF problems IS NOT NULL THEN
        RAISE 'snowkey: these columns hold migrating keys, '
            'and were missing or empty in the database that this file was exported from: %. '
            'Fill them in a later migration, export with --ref for them, '
            'or add them to kept_columns at the top of this file.', problems;
    END IF;
