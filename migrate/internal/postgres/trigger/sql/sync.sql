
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
    snowkey_statement pg_catalog.text;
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
    {{- if .Respell}}
        IF snowkey_fresh IS NOT TRUE AND EXISTS (SELECT FROM snowkey.map m WHERE m.id = NEW.{{.Bigint}} AND m.spelling IS DISTINCT FROM {{.Spelling}}) THEN
            PERFORM set_config('{{.Respell}}', 'on', true);
        END IF;
    {{- end}}
    END IF;
{{- end}}
END;
{{- range .Claims}}
{{template "claim.sql" .}}
{{- end}}
{{- if .Leave}}
    snowkey_saved := ARRAY[{{.Leave}}];
{{- end}}
    RETURN NEW;
END
