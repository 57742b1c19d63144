
#variable_conflict use_column
DECLARE
    snowkey_row ALIAS FOR NEW;
    snowkey_fresh boolean;
    snowkey_stored boolean;
    snowkey_id bigint;
    snowkey_version bigint;
    snowkey_slot bigint;
    snowkey_uuid pg_catalog.uuid;
    snowkey_saved pg_catalog.text[];
{{- if .Claims}}
    snowkey_callers pg_catalog.text;
{{- end}}
BEGIN
<<pairs>>
BEGIN
{{- range $i, $shortcut := .Shortcuts}}
    {{if $i}}ELSIF{{else}}IF{{end}} {{.When}} AND TG_OP OPERATOR(pg_catalog.=) 'INSERT' THEN
        {{.SQL}};
        IF {{.Complete}} THEN
            {{if $.Enter}}RETURN NEW{{else}}EXIT pairs{{end}};
        END IF;
{{- end}}
{{- if .Shortcuts}}
    END IF;
{{- end}}
{{- if .Enter}}
    -- The writer's search path ends here. An error would restore the settings too.
    snowkey_saved := ARRAY[{{.Enter}}];
{{- end}}
{{- range .Columns}}
    IF NEW.{{.Bigint}} IS NULL OR NEW.{{.UUID}} IS DISTINCT FROM OLD.{{.UUID}} OR NEW.{{.Bigint}} IS DISTINCT FROM OLD.{{.Bigint}} THEN
    {{- if .Agrees}}
        IF {{.Agrees}} IS NOT TRUE THEN
            NEW.{{.Derived}} := NULL;
        END IF;
    {{- else if .Derived}}
        NEW.{{.Derived}} := NULL;
    {{- else}}
        IF NEW.{{.Bigint}} IS NOT DISTINCT FROM OLD.{{.Bigint}} THEN
            NEW.{{.Bigint}} := NULL;
            {{- if .Legacy}}
            NEW.{{.UUID}} := coalesce(NEW.{{.UUID}}, OLD.{{.UUID}});
            {{- end}}
            {{- if .Owns}}
            IF NEW.{{.UUID}} <> OLD.{{.UUID}} THEN
                IF strpos(lower(current_query()), 'legacy_uuid') > 0 THEN
                    RAISE generated_always USING MESSAGE = 'snowkey: changing legacy_uuid would give the row another ID',
                        HINT = 'Make legacy_uuid read-only in the application.';
                END IF;
            END IF;
            {{- end}}
        ELSIF NEW.{{.UUID}} IS NOT DISTINCT FROM OLD.{{.UUID}} THEN
            NEW.{{.UUID}} := NULL;
        END IF;
    {{- end}}
        IF NEW.{{.UUID}} IS NULL AND NEW.{{.Bigint}} IS NULL THEN
            FOUND := true;
    {{- if .IsBlank}}
        ELSIF {{.IsBlank}} THEN
            NEW.{{.Bigint}} := 0;
            FOUND := true;
        ELSIF NEW.{{.Bigint}} = 0 THEN
            NEW.{{.UUID}} := {{.Blank}};
            FOUND := true;
    {{- end}}
    {{- if .Adds}}
        ELSE
            INSERT INTO snowkey.map
            VALUES (coalesce(NEW.{{.UUID}}::uuid, gen_random_uuid()), coalesce(NEW.{{.Bigint}}, snowkey.draw_id()), {{.Spelling}})
            ON CONFLICT DO NOTHING RETURNING uuid, id INTO snowkey_uuid, snowkey_id;
            snowkey_fresh := snowkey_fresh OR FOUND;
            NEW.{{.UUID}} := coalesce(NEW.{{.UUID}}, snowkey_uuid{{.Cast}});
            NEW.{{.Bigint}} := coalesce(snowkey_id, NEW.{{.Bigint}});
    {{- else}}
        ELSIF NEW.{{.Bigint}} IS NULL THEN
            SELECT m.id INTO NEW.{{.Bigint}} FROM snowkey.map m WHERE m.uuid = NEW.{{.UUID}}::uuid;
        ELSIF NEW.{{.UUID}} IS NULL THEN
            SELECT {{.FromMap}} INTO NEW.{{.UUID}} FROM snowkey.map m WHERE m.id = NEW.{{.Bigint}};
        ELSE
            FOUND := false;
    {{- end}}
        END IF;
        IF NOT FOUND THEN
            SELECT * INTO NEW.{{.UUID}}, NEW.{{.Bigint}} FROM snowkey.pair(NEW.{{.UUID}}::text, NEW.{{.Bigint}}, {{.HasDefault}} AND TG_OP = 'INSERT');
        END IF;
    END IF;
{{- end}}
END;
{{- range .Claims}}
    IF TG_OP = 'INSERT'{{if .HasKey}} AND snowkey_fresh IS NOT TRUE{{end}} THEN
        BEGIN
            SELECT {{.Hash}}, EXISTS (SELECT FROM {{.Stored}}) INTO snowkey_id, snowkey_stored
            FROM {{.Proposed}};
            {{- if .Elsewhere}}
            IF NOT snowkey_stored AND ({{.Elsewhere}}) THEN
                snowkey_stored := NULL;
            END IF;
            {{- end}}
        EXCEPTION WHEN undefined_column OR undefined_table THEN
            snowkey_stored := NULL; -- something was renamed, which must not stop the write
        END;
        FOR snowkey_attempt IN 1..100 LOOP
            EXIT WHEN snowkey_stored IS NULL;
            IF snowkey_stored THEN
                GET DIAGNOSTICS snowkey_callers = PG_CONTEXT;
                snowkey_callers := concat(snowkey_callers, right(current_query(), 8192));
                EXIT WHEN snowkey_callers !~* 'do[[:space:]]+update';
                IF snowkey_callers ~* 'do[[:space:]]+nothing' AND snowkey_callers ~* {{$.Into}} THEN
                    -- The DO UPDATE may belong to an insert into another table.
                    EXIT WHEN regexp_replace(snowkey_callers, 'do[[:space:]]+nothing', chr(1), 'gi')
                        !~* ({{$.Into}} || '[^' || chr(1) || ']*do[[:space:]]+update');
                END IF;
                PERFORM FROM {{.Proposed}}, {{.Stored}} FOR NO KEY UPDATE OF stored;
                EXIT WHEN FOUND;
            END IF;
            IF length(concat(current_setting('snowkey.gates', true))) < {{$.Gates}} THEN
                BEGIN
                    PERFORM pg_advisory_xact_lock(snowkey_id), set_config('snowkey.gates', concat(current_setting('snowkey.gates', true), '.'), true);
                    IF {{template "stored" .}} THEN
                        RAISE SQLSTATE 'SK000'; -- lets go of the gate
                    END IF;
                EXCEPTION WHEN SQLSTATE 'SK000' THEN
                    snowkey_stored := true;
                    CONTINUE;
                END;
            END IF;
            PERFORM snowkey.claim(snowkey_id);
            -- The claim's last holder may have stored the row.
            snowkey_stored := {{template "stored" .}};
            EXIT WHEN NOT snowkey_stored;
        END LOOP;
    END IF;
{{- end}}
{{- if .Leave}}
    snowkey_saved := ARRAY[{{.Leave}}];
{{- end}}
    RETURN NEW;
END
{{- define "stored"}}EXISTS (SELECT FROM {{.Proposed}}, {{.Stored}}){{end}}
