    -- Make each legacy_uuid unique. A partitioned table takes over the constraints of its partitions.
    FOR item IN
        SELECT rel, depth, relname, legacy_key, legacy_columns, (
                SELECT spcname FROM pg_index JOIN pg_class x ON x.oid = indexrelid
                JOIN pg_tablespace s ON s.oid = x.reltablespace
                WHERE indrelid = root AND indisprimary) AS tablespace
        FROM snowkey.export_columns JOIN pg_class c ON c.oid = rel
        JOIN snowkey.export_tables t ON t.name::regclass = root
        WHERE old_name = {{literal .LegacyColumn}} ORDER BY depth DESC
    LOOP
        DECLARE
            stem text := item.relname;
            suffix text := {{literal (print "_" .LegacyColumn "_key")}};
            crc bigint := x'ffffffff'::bigint;
        BEGIN
            -- Long names of partitions differ only at their ends, so a CRC-32 of the whole tells them apart.
            IF octet_length(stem || suffix) > 63 THEN
                FOR place IN 0 .. 8 * length(convert_to(stem, 'UTF8')) - 1 LOOP
                    crc := (crc >> 1) # (x'edb88320'::bigint * ((crc # get_bit(convert_to(stem, 'UTF8'), place)) & 1));
                END LOOP;
                suffix := suffix || ((crc # x'ffffffff'::bigint) >> 1);
            END IF;
            WHILE octet_length(stem || suffix) > 63 LOOP
                stem := left(stem, -1);
            END LOOP;
            EXECUTE format('ALTER TABLE %s ADD CONSTRAINT %I %s %s', item.rel,
                CASE item.depth WHEN 0 THEN item.legacy_key ELSE stem || suffix END, item.legacy_columns,
                'USING INDEX TABLESPACE ' || quote_ident(item.tablespace));
        END;
    END LOOP;
