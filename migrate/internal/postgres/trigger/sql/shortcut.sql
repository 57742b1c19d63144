{{- /* The start of a sync trigger that has no SET clauses, which cost an insert about 6% of its throughput.

It runs with the owner's rights on the WRITER'S SEARCH PATH. So every function, operator, type and
collation in it must name pg_catalog, which rules out nullif, IN and IS DISTINCT FROM. */ -}}
{{"    "}}-- The usual insert has known references and a new key. Any other write leaves this block.
    <<snowkey_shortcut>>
    BEGIN
        EXIT snowkey_shortcut WHEN snowkey_updating;
{{- range .Columns}}{{if not .Owns}}
    {{- $uuid := print "NEW." (ident .UUID)}}
    {{- $id := print "NEW." (ident .Bigint)}}
        IF {{$uuid}} IS NOT NULL THEN
            EXIT snowkey_shortcut WHEN {{$id}} IS NOT NULL;
            {{- if .Blank}}
            EXIT snowkey_shortcut WHEN {{$uuid}}{{if .IsText}}::pg_catalog.text{{end}}
                OPERATOR(pg_catalog.=) ANY ('{ {{- if .IsText}}"",{{end}}00000000-0000-0000-0000-000000000000}');
            {{- end}}
            SELECT m.id INTO {{$id}} FROM snowkey.map m
            WHERE m.uuid OPERATOR(pg_catalog.=) {{$uuid}}::pg_catalog.uuid;
            EXIT snowkey_shortcut WHEN NOT FOUND;
        ELSIF {{$id}} IS NOT NULL THEN
            {{- if .Blank}}
            EXIT snowkey_shortcut WHEN {{$id}} OPERATOR(pg_catalog.=) 0;
            {{- end}}
            SELECT {{if .IsText}}coalesce(m.spelling, m.uuid::pg_catalog.text){{else}}m.uuid{{end}}
            INTO {{$uuid}} FROM snowkey.map m WHERE m.id OPERATOR(pg_catalog.=) {{$id}};
            EXIT snowkey_shortcut WHEN NOT FOUND;
        END IF;
{{- end}}{{end}}
{{- range .Columns}}{{if .Owns}}
    {{- $uuid := print "NEW." (ident .UUID)}}
    {{- $id := print "NEW." (ident .Bigint)}}
        {{- if .IsText}}
        EXIT snowkey_shortcut WHEN {{$uuid}}::pg_catalog.text COLLATE pg_catalog."C"
            OPERATOR(pg_catalog.<>) {{$uuid}}::pg_catalog.uuid::pg_catalog.text;
        {{- end}}
        IF {{$id}} IS NULL THEN
            EXIT snowkey_shortcut WHEN {{$uuid}} IS NULL;
            INSERT INTO snowkey.map VALUES ({{$uuid}}::pg_catalog.uuid, snowkey.next_id())
            ON CONFLICT DO NOTHING RETURNING id INTO {{$id}};
        ELSIF {{$uuid}} IS NULL THEN
            INSERT INTO snowkey.map VALUES (pg_catalog.gen_random_uuid(), {{$id}})
            ON CONFLICT DO NOTHING RETURNING uuid INTO {{$uuid}};
        ELSE
            INSERT INTO snowkey.map VALUES ({{$uuid}}::pg_catalog.uuid, {{$id}})
            ON CONFLICT DO NOTHING;
        END IF;
        EXIT snowkey_shortcut WHEN NOT FOUND;
{{- end}}{{end}}
        RETURN NEW;
    END;

    -- The writer's settings end here. They come back below, or with an error.
    snowkey_settings := ARRAY[
        pg_catalog.current_setting('search_path'),
        pg_catalog.current_setting('enable_seqscan'),
        pg_catalog.current_setting('jit')];
    PERFORM pg_catalog.set_config('search_path', 'pg_catalog, pg_temp', true),
        pg_catalog.set_config('enable_seqscan', 'off', true),
        pg_catalog.set_config('jit', 'off', true);
