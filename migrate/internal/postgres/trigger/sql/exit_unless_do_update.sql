{{- /* The part of a claim that leaves its loop unless the statement is an ON CONFLICT DO UPDATE. */ -}}
{{- $update := literal "do[[:space:]]+update[[:space:]]*(set|--|/[*])" -}}
{{- $nothing := literal "do[[:space:]]+nothing" -}}
{{- $into := literal (print `into[[:space:]]+([^[:space:]]+[.])?"?` .TablePattern `"?[[:space:](]`) -}}
{{- $execute := literal `execute[[:space:]]+(?:"([^"]+)"|([^[:space:];(]+))` -}}
{{- $answer := literal (print "snowkey.updates_" .Serial) -}}
{{"                "}}-- Only DO UPDATE may lock the row, and only the statement's text tells it from DO NOTHING.
                -- That text can be long, so a setting keeps the answer for the statement's other rows.
                GET DIAGNOSTICS snowkey_callers = PG_CONTEXT;
                snowkey_statement := concat(
                    date_part('epoch', statement_timestamp()), ' ', hashtextextended(snowkey_callers, 0), ' ');
                IF starts_with(current_setting({{$answer}}, true), snowkey_statement) IS NOT TRUE THEN
                    PERFORM set_config({{$answer}}, concat(snowkey_statement, (
                        SELECT CASE
                            WHEN sql !~* {{$update}} THEN false
                            WHEN sql !~* {{$nothing}} THEN true
                            WHEN sql !~* {{$into}} THEN true
                            -- Of both kinds of clause, the first after the table's name decides.
                            ELSE regexp_replace(sql, {{$nothing}}, chr(1), 'gi')
                                ~* ({{$into}}
                                    || '[^' || chr(1) || ']*' || {{$update}})
                            END
                        -- The innermost text with a conflict clause is the statement.
                        FROM (VALUES (snowkey_callers), (current_query()), ((
                            SELECT string_agg(statement, ' ') FROM pg_prepared_statements
                            WHERE from_sql AND name IN (
                                SELECT coalesce(word[1], lower(word[2])) FROM regexp_matches(
                                    current_query(), {{$execute}}, 'gi') word)
                        ))) texts (sql)
                        WHERE sql ~* {{$update}} OR sql ~* {{$nothing}}
                        LIMIT 1)), true);
                END IF;
                EXIT WHEN current_setting({{$answer}}) <> snowkey_statement || 't';
{{- /* The caller ends the line. */ -}}
