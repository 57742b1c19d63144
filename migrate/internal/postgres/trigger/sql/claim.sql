    IF TG_OP = 'INSERT'{{if .HasKey}} AND snowkey_fresh IS NOT TRUE{{end}} THEN
        BEGIN
            SELECT {{.Hash}}, EXISTS (SELECT FROM {{.Stored}}) INTO snowkey_id, snowkey_stored
            FROM {{.Proposed}};
            {{- if .Elsewhere}}
            IF NOT snowkey_stored AND ({{.Elsewhere}}) THEN
                snowkey_stored := NULL;
            END IF;
            {{- end}}
        EXCEPTION WHEN undefined_column OR undefined_table OR data_exception THEN
            snowkey_stored := NULL; -- a rename must not stop the write, and a bad value is the table's to refuse
        END;
        FOR snowkey_attempt IN 1..100 LOOP
            EXIT WHEN snowkey_stored IS NULL;
            IF snowkey_stored THEN
                {{- template "updates" .}}
                PERFORM FROM {{.Locked}} FOR NO KEY UPDATE OF stored;
                EXIT WHEN FOUND;
            END IF;
            IF length(concat(current_setting('snowkey.gates', true))) < {{.Gates}} THEN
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

{{- define "stored"}}EXISTS (SELECT FROM {{.Proposed}}, {{.Stored}}){{end}}

{{- /* Only the statement's text tells a row trigger whether it is a DO UPDATE. The innermost text
with a conflict clause decides, and where it has both kinds, the first that follows the table's name.
A text can be as long as its rows are many, so the answer is kept for the rest of the statement. */}}
{{- define "updates"}}
    {{- $update := "'do[[:space:]]+update[[:space:]]*(set|--|/[*])'"}}
    {{- $nothing := "'do[[:space:]]+nothing'"}}
                GET DIAGNOSTICS snowkey_callers = PG_CONTEXT;
                snowkey_statement := concat(date_part('epoch', statement_timestamp()), ' ', hashtextextended(snowkey_callers, 0), ' ');
                IF starts_with(current_setting('{{.Setting}}', true), snowkey_statement) IS NOT TRUE THEN
                    PERFORM set_config('{{.Setting}}', concat(snowkey_statement, (
                        SELECT CASE WHEN sql !~* {{$update}} THEN false WHEN sql !~* {{$nothing}} OR sql !~* {{.Into}} THEN true
                            ELSE regexp_replace(sql, {{$nothing}}, chr(1), 'gi') ~* ({{.Into}} || '[^' || chr(1) || ']*' || {{$update}}) END
                        FROM (VALUES (snowkey_callers), (current_query()), ((SELECT string_agg(statement, ' ') FROM pg_prepared_statements
                            WHERE from_sql AND name IN (SELECT coalesce(word[1], lower(word[2]))
                                FROM regexp_matches(current_query(), 'execute[[:space:]]+(?:"([^"]+)"|([^[:space:];(]+))', 'gi') word)))) texts (sql)
                        WHERE sql ~* ({{$update}} || '|' || {{$nothing}}) LIMIT 1)), true);
                END IF;
                EXIT WHEN current_setting('{{.Setting}}') <> snowkey_statement || 't';
{{- end -}}
