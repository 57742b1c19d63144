{{- /* The part of a sync trigger that makes concurrent inserts of one key of a unique index queue.
claim.go says why. The two FROM items that it is written with are in lookup.sql. */ -}}
{{"    "}}IF NOT snowkey_updating{{if .HoldsKey}} AND snowkey_new_key IS NOT TRUE{{end}} THEN
    DECLARE
        snowkey_hash bigint;
        snowkey_stored boolean; -- whether a row has the proposed key; NULL if there is nothing to claim
        snowkey_callers pg_catalog.text;
        snowkey_statement pg_catalog.text;
    BEGIN
        BEGIN
            SELECT hash_record_extended(ROW(
                {{- range $i, $key := .Keys}}{{if $i}}, {{end}}{{.Alias}}{{if .IsID}}::text{{end}}{{end -}}
                ), {{.Serial}}),
                EXISTS (SELECT FROM {{template "stored" .}})
            INTO snowkey_hash, snowkey_stored
            FROM {{template "proposed" .}};
            {{- range .Others}}
            -- Another unique index may turn the row away, and then nobody should wait for it.
            IF NOT snowkey_stored{{if .HoldsKey}} AND snowkey_new_key IS NOT TRUE{{end}} AND EXISTS (
                SELECT FROM {{template "proposed" .}},
                {{template "stored" .}}
            ) THEN
                snowkey_stored := NULL;
            END IF;
            {{- end}}
        EXCEPTION WHEN undefined_column OR undefined_table OR data_exception THEN
            -- A rename must not stop the write, and a bad value is the table's to refuse.
            snowkey_stored := NULL;
        END;

        FOR snowkey_attempt IN 1..100 LOOP
            EXIT WHEN snowkey_stored IS NULL;
            IF snowkey_stored THEN
{{template "exit_unless_do_update.sql" .}}
                {{- if .MayFailOutside}}
                -- After a wait, PostgreSQL tests the row's new version, which may have left the index.
                PERFORM FROM {{.Table.SQL}} stored WHERE stored.ctid = (
                    SELECT stored.ctid FROM {{template "proposed" .}},
                    {{template "stored" .}} LIMIT 1){{if .Partitioned}} AND stored.tableoid = TG_RELID{{end}}
                {{- else}}
                PERFORM FROM {{template "proposed" .}},
                    {{template "stored" .}}
                {{- end}}
                FOR NO KEY UPDATE OF stored;
                EXIT WHEN FOUND;
            END IF;

            -- A claim lasts until the transaction ends. So first queue at a gate, an advisory lock that
            -- the loser of a race can give up. The server's table of locks is small, so a transaction
            -- passes only 16 gates, and counts them as dots.
            IF length(concat(current_setting('snowkey.gates', true))) < 16 THEN
                BEGIN
                    PERFORM pg_advisory_xact_lock(snowkey_hash),
                        set_config('snowkey.gates', concat(current_setting('snowkey.gates', true), '.'), true);
                    IF EXISTS (
                        SELECT FROM {{template "proposed" .}},
                        {{template "stored" .}}
                    ) THEN
                        RAISE SQLSTATE 'SK000'; -- gives the gate up
                    END IF;
                EXCEPTION WHEN SQLSTATE 'SK000' THEN
                    snowkey_stored := true;
                    CONTINUE;
                END;
            END IF;

            PERFORM snowkey.claim(snowkey_hash);
            -- The claim's last holder may have stored the row.
            snowkey_stored := EXISTS (
                SELECT FROM {{template "proposed" .}},
                {{template "stored" .}});
            EXIT WHEN NOT snowkey_stored;
        END LOOP;
    END;
    END IF;
