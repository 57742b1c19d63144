    -- Take settings of our own. The caller gets theirs back at the end.
    SELECT jsonb_object_agg(name, current_setting(name)) INTO callers_settings
    FROM pg_settings WHERE context IN ('user', 'superuser');
    -- The user's own functions run on the caller's search path, less any view schemas.
    SELECT coalesce(string_agg(quote_ident(schema), ', ' ORDER BY place), '') INTO usual_path
    FROM unnest(current_schemas(false)) WITH ORDINALITY listed (schema, place)
    WHERE schema <> 'pg_catalog'
        AND (substring(schema FROM '^(.*)_(?:uuid|bigint)$') = ANY (current_schemas(false))) IS NOT TRUE;
    PERFORM set_config(name, value, true)
    FROM pg_settings JOIN (VALUES
        -- Definitions are printed and read back.
        ('search_path', 'pg_catalog, pg_temp'),
        ('quote_all_identifiers', 'off'),
        ('standard_conforming_strings', 'on'),
        ('DateStyle', 'ISO, MDY'),
        ('IntervalStyle', 'postgres'),
        ('TimeZone', 'UTC'),
        ('extra_float_digits', '3'),

        ('client_min_messages', 'warning'),
        ('default_tablespace', ''),
        ('row_security', 'off'),
        ('jit', 'off'),
        ('enable_parallel_hash', 'off'),

        -- These two are only ever raised.
        ('work_mem', '65536'),
        ('maintenance_work_mem', '262144')
    ) wanted (name, value) USING (name)
    WHERE CASE WHEN name LIKE '%work_mem' THEN setting::bigint < value::bigint ELSE true END;

    -- IDs that this database has given out already must have the same layout.
    IF to_regclass('snowkey.migration') IS NOT NULL THEN
        IF (SELECT format FROM snowkey.migration) > {{.Format}} THEN
            RAISE 'snowkey: a newer release of Snowkey has migrated this database. '
                'Export this file again with that one.';
        END IF;
        layouts := ARRAY(SELECT plan #>> '{bits,layout}' FROM snowkey.migration
            WHERE to_regclass('snowkey.map') IS NOT NULL);
    END IF;
    IF to_regprocedure('snowkey.installed_layout()') IS NOT NULL THEN
        layouts := layouts || snowkey.installed_layout();
    END IF;
    IF to_regclass('snowkey.lease_namespaces') IS NOT NULL THEN
        -- As in an online migration, one namespace with this layout is enough.
        layouts := layouts || ARRAY(
            SELECT layout::text FROM snowkey.lease_namespaces
            WHERE NOT EXISTS (SELECT FROM snowkey.lease_namespaces WHERE layout = file_layout));
    END IF;
    SELECT string_agg(DISTINCT layout, ' and ') INTO problems FROM unnest(layouts) layout WHERE layout <> file_layout;
    IF problems IS NOT NULL THEN
        RAISE 'snowkey: this database has IDs in the layout %, and this file makes them in %, so two could be equal. '
            'Give both databases one layout.', problems, file_layout;
    END IF;

    -- Store the state that an online migration leaves, so that later commands work here too.
    is_new_schema := to_regnamespace('snowkey') IS NULL;
    IF is_new_schema THEN
        CREATE SCHEMA snowkey;
    END IF;
    IF to_regclass('snowkey.migration') IS NULL THEN
        EXECUTE {{.CreateState}};
    END IF;
    EXECUTE {{.InsertState}} USING is_new_schema;
    {{- template "execute" .StoreState}}
