{{- /* The body of a table's sync trigger. It has a block for each migrating column, and then one for
each unique index that needs a claim. Where a shortcut comes first, the function is compiled on the
writer's search path, so the types of all variables name pg_catalog. */ -}}
#variable_conflict use_column
DECLARE
    snowkey_updating boolean := TG_OP OPERATOR(pg_catalog.=) 'UPDATE';
    snowkey_new_key boolean; -- true once this write has added its key to the map
{{- if .Shortcut}}
    snowkey_settings pg_catalog.text[];
{{- end}}
BEGIN
{{- if .Shortcut}}
{{template "shortcut.sql" .}}
{{- end}}
{{- range .Columns}}
    {{- $uuid := print "NEW." (ident .UUID)}}
    {{- $id := print "NEW." (ident .Bigint)}}
    {{- $oldUUID := print "OLD." (ident .UUID)}}
    {{- $oldID := print "OLD." (ident .Bigint)}}
    {{- $castUUID := $uuid}}
    {{- $uuidInMap := "m.uuid"}}
    {{- if .IsText}}
        {{- $castUUID = print $uuid "::uuid"}}
        {{- $uuidInMap = "coalesce(m.spelling, m.uuid::text)"}}
    {{- end}}
    <<snowkey_column>>
    BEGIN
        IF snowkey_updating THEN
            EXIT snowkey_column WHEN {{$id}} = {{$oldID}}
                AND {{$uuid}} IS NOT DISTINCT FROM {{$oldUUID}};
    {{- if $.EitherLeads}}
        {{- if and .IsArray $.Partitioned}}
            -- Whoever adds to an array that only looks empty would wipe out what its twin holds.
            IF coalesce(cardinality({{$oldID}}), 0) = 0 AND cardinality({{$oldUUID}}) > 0
                    AND {{$id}} IS DISTINCT FROM {{$oldID}}
                OR coalesce(cardinality({{$oldUUID}}), 0) = 0 AND cardinality({{$oldID}}) > 0
                    AND {{$uuid}} IS DISTINCT FROM {{$oldUUID}}
            THEN
                RAISE object_not_in_prerequisite_state USING
                    MESSAGE = format('snowkey: this row was loaded before %s was attached, and lacks its twins',
                        TG_TABLE_NAME),
                    HINT = 'The next cutover, rollback or finalize fills them.';
            END IF;
        {{- end}}
            -- The column that changed leads, and the other is cleared to be looked up.
            IF {{$id}} IS NOT DISTINCT FROM {{$oldID}} THEN
                {{$id}} := NULL;
                {{- if .Legacy}}
                {{$uuid}} := coalesce({{$uuid}}, {{$oldUUID}});
                {{- end}}
                {{- if .Owns}}
                IF {{$uuid}} <> {{$oldUUID}} AND strpos(lower(current_query()), 'legacy_uuid') > 0 THEN
                    RAISE generated_always USING
                        MESSAGE = 'snowkey: changing legacy_uuid would give the row another ID',
                        HINT = 'Make legacy_uuid read-only in the application.';
                END IF;
                {{- end}}
            ELSIF {{$uuid}} IS NOT DISTINCT FROM {{$oldUUID}} THEN
                {{$uuid}} := NULL;
            END IF;
        {{- if and .IsArray .HasDefault}}
        -- Both columns default to an empty array, so one that holds anything else was written.
        ELSIF {{$id}} = '{}' THEN
            {{$id}} := NULL;
        ELSIF cardinality({{$uuid}}) = 0 THEN
            {{$uuid}} := NULL;
        {{- end}}
    {{- end}}
        END IF;
    {{- if $.UUIDLeads}}
        {{$id}} := NULL;
    {{- else if and $.BigintLeads .IsArray}}
        -- UUIDs that are right already keep their spelling.
        IF {{$id}} IS DISTINCT FROM {{.IDsOf $uuid}} THEN
            {{$uuid}} := NULL;
        END IF;
    {{- else if and $.BigintLeads .IsText}}
        -- A UUID that is right already keeps its spelling.
        IF ({{$id}} = {{if .Blank}}CASE WHEN {{.IsBlank $uuid}} THEN 0 ELSE {{end -}}
            (SELECT m.id FROM snowkey.map m WHERE m.uuid = nullif({{$uuid}}, '')::uuid)
            {{- if .Blank}} END{{end}}) IS NOT TRUE
        THEN
            {{$uuid}} := NULL;
        END IF;
    {{- else if $.BigintLeads}}
        {{$uuid}} := NULL;
    {{- end}}
    {{- if .IsArray}}
        {{- template "array.sql" .}}
    {{- else}}
    {{- if .Blank}}
        IF {{.IsBlank $uuid}} THEN
            {{$id}} := 0;
            EXIT snowkey_column;
        ELSIF {{$id}} = 0 THEN
            {{$uuid}} := {{literal .BlankUUID}};
            EXIT snowkey_column;
        END IF;
    {{- end}}
    {{- if and .Owns $.First}}
        -- A key is usually new to the map.
        IF {{$id}} IS NULL THEN
            EXIT snowkey_column WHEN {{$uuid}} IS NULL;
            INSERT INTO snowkey.map VALUES ({{$castUUID}}, snowkey.next_id(), {{.Spelling $uuid}})
            ON CONFLICT DO NOTHING RETURNING id INTO {{$id}};
        ELSIF {{$uuid}} IS NULL THEN
            INSERT INTO snowkey.map VALUES (gen_random_uuid(), {{$id}}, NULL)
            ON CONFLICT DO NOTHING RETURNING uuid INTO {{$uuid}};
        ELSE
            INSERT INTO snowkey.map VALUES ({{$castUUID}}, {{$id}}, {{.Spelling $uuid}})
            ON CONFLICT DO NOTHING;
        END IF;
        snowkey_new_key := FOUND;
    {{- else}}
        -- The value is usually in the map already.
        IF {{$id}} IS NULL THEN
            EXIT snowkey_column WHEN {{$uuid}} IS NULL;
            SELECT m.id INTO {{$id}} FROM snowkey.map m WHERE m.uuid = {{$castUUID}};
        ELSIF {{$uuid}} IS NULL THEN
            SELECT {{$uuidInMap}} INTO {{$uuid}} FROM snowkey.map m WHERE m.id = {{$id}};
        ELSE
            FOUND := false;
        END IF;
    {{- end}}
        IF NOT FOUND THEN
            SELECT old_key, new_key INTO {{$uuid}}, {{$id}}
            FROM snowkey.pair({{$uuid}}::text, {{$id}}, {{if .HasDefault}}NOT snowkey_updating{{else}}false{{end}});
        END IF;
    {{- end}}
    {{- if and .Owns .IsText $.Last}}
        -- If the map spells this key otherwise, wake the spelling trigger.
        IF snowkey_new_key IS NOT TRUE THEN
            PERFORM set_config('snowkey.respell', 'on', true) FROM snowkey.map m
            WHERE m.id = {{$id}} AND m.spelling IS DISTINCT FROM {{.Spelling $uuid}};
        END IF;
    {{- end}}
    END;
{{end}}
{{- range .Claims}}
{{template "claim.sql" .}}
{{- end}}
{{- if .Shortcut}}
    PERFORM set_config('search_path', snowkey_settings[1], true),
        set_config('enable_seqscan', snowkey_settings[2], true),
        set_config('jit', snowkey_settings[3], true);
{{- end}}
    RETURN NEW;
END
