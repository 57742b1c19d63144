    -- Give the copies of foreign keys their former names.
    -- Two may have exchanged theirs, so each takes a spare one first.
    FOR item IN
        SELECT format('ALTER TABLE %s RENAME CONSTRAINT %I TO %I', conrelid::regclass, old_name, new_name) AS sql
        FROM snowkey.export_key_copies present
        JOIN snowkey.export_key_names former USING (top_rel, top_name, conrelid, confrelid),
        LATERAL (VALUES (1, present.conname::text, 'snowkey_' || present.oid),
            (2, 'snowkey_' || present.oid, former.conname))
            renames (round, old_name, new_name)
        WHERE present.conname <> former.conname ORDER BY round
    LOOP
        EXECUTE item.sql;
    END LOOP;
    FOR command IN SELECT sql FROM snowkey.export_comments LOOP
        EXECUTE command;
    END LOOP;
    FOR command IN SELECT 'ANALYZE ' || name::regclass FROM snowkey.export_tables WHERE NOT is_missing LOOP
        EXECUTE command;
    END LOOP;

    -- Any change to a function makes open sessions compile it again, and so forget the types that its keys had.
    FOR command IN
        SELECT format('ALTER ROUTINE %s SECURITY %s', p.oid::regprocedure,
            CASE WHEN prosecdef THEN 'DEFINER' ELSE 'INVOKER' END)
        FROM pg_proc p JOIN pg_language l ON l.oid = prolang
        WHERE lanname = 'plpgsql' AND prosrc ~* '%\s*(row)?type' AND pg_has_role(proowner, 'USAGE')
            AND has_schema_privilege(pronamespace, 'USAGE')
    LOOP
        EXECUTE command;
    END LOOP;
    {{- template "execute" .Tidy}}

    -- What this file has made belongs to the tables' owner, if they have one.
    IF (SELECT count(DISTINCT relowner) = 1 AND min(pg_get_userbyid(relowner)) <> current_user
            FROM snowkey.export_columns JOIN pg_class c ON c.oid = rel) THEN
        {{- template "execute" .HandOver}}
    END IF;
    DROP VIEW snowkey.export_key_copies;
    DROP TABLE snowkey.export_tables, snowkey.export_columns, snowkey.export_rehearsed, snowkey.export_objects,
        snowkey.export_key_names, snowkey.export_comments;

    PERFORM set_config(key, value, true) FROM jsonb_each_text(callers_settings) WHERE current_setting(key) <> value;
