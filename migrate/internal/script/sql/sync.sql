
#variable_conflict use_column
DECLARE
    snowkey_fresh boolean := false;
    snowkey_id bigint;
    snowkey_uuid uuid;
BEGIN
{{- range .Columns}}
    IF NEW.{{.Bigint}} IS NULL OR NEW.{{.UUID}} IS DISTINCT FROM OLD.{{.UUID}} OR NEW.{{.Bigint}} IS DISTINCT FROM OLD.{{.Bigint}} THEN
    {{- if .Derived}}
        NEW.{{.Derived}} := NULL;
    {{- else}}
        IF NEW.{{.Bigint}} IS NOT DISTINCT FROM OLD.{{.Bigint}} THEN
            NEW.{{.Bigint}} := NULL;
            {{- if .Legacy}}
            NEW.{{.UUID}} := coalesce(NEW.{{.UUID}}, OLD.{{.UUID}});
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
            VALUES (coalesce(NEW.{{.UUID}}::uuid, gen_random_uuid()), coalesce(NEW.{{.Bigint}}, snowkey.next_id()), {{.Spelling}})
            ON CONFLICT DO NOTHING RETURNING uuid, id INTO snowkey_uuid, snowkey_id;
            snowkey_fresh := FOUND;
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
{{- range .Claims}}
    IF TG_OP = 'INSERT'{{if .HasKey}} AND NOT snowkey_fresh{{end}} THEN
        PERFORM snowkey.claim({{.Hash}}) {{.From}};
    END IF;
{{- end}}
    RETURN NEW;
END
