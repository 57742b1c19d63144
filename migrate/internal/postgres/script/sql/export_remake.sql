    -- Work out how to make everything again, with this database's own names, roles and tablespaces.
    -- First the columns: NOT NULL, which has a name from PostgreSQL 18 on, settings, comments and grants.
    after_swap := after_swap || ARRAY(
        SELECT format('ALTER TABLE %s ALTER %I DROP NOT NULL', rel, old_name)
        FROM snowkey.export_columns JOIN pg_attribute ON attrelid = rel AND attnum = num WHERE attnotnull ORDER BY depth
    ) || ARRAY(
        SELECT format('ALTER TABLE %s ', rel) || string_agg(coalesce(
            'ADD CONSTRAINT ' || quote_ident(conname) || ' ' || pg_get_constraintdef(k.oid),
            format('ALTER %I SET NOT NULL', name)), ', ' ORDER BY num)
        FROM snowkey.export_columns JOIN pg_attribute ON attrelid = rel AND attnum = num
        LEFT JOIN pg_constraint k ON conrelid = rel AND contype = 'n' AND conkey[1] = num
        WHERE attnotnull
            AND NOT EXISTS (SELECT FROM pg_attribute WHERE attrelid = parent AND attname = name AND attnotnull)
        GROUP BY depth, rel ORDER BY depth
    ) || ARRAY(
        SELECT detail FROM snowkey.export_columns JOIN pg_attribute ON attrelid = rel AND attnum = num, unnest(ARRAY[
            format('ALTER TABLE ONLY %s ALTER %I SET STATISTICS ', rel, name) || nullif(attstattarget, -1),
            format('ALTER TABLE ONLY %s ALTER %I SET (', rel, name) || array_to_string(attoptions, ', ') || ')',
            format('COMMENT ON COLUMN %s.%I IS ', rel, name) || quote_literal(col_description(rel, num))
        ]) detail WHERE detail IS NOT NULL
    ) || ARRAY(
        SELECT format('GRANT %s (%I) ON %s TO %s', privilege_type, name, rel, {{template "grantee"}})
        FROM snowkey.export_columns JOIN pg_attribute ON attrelid = rel AND attnum = num,
        aclexplode(attacl) WITH ORDINALITY ORDER BY ordinality);

    -- Then each object. Those that do not belong to a table itself follow any supplied SQL.
    after_supplied := '{}';
    FOR item IN
        SELECT kind IN ('check', 'index') AND view_depth IS NULL AS is_early, CASE kind
            WHEN 'check' THEN (
                SELECT format('ALTER TABLE %s ADD CONSTRAINT %I %s', rel, name, def) || {{template "validity"}}
                FROM pg_constraint WHERE oid = objid)
            WHEN 'foreign key' THEN (
                SELECT format('ALTER TABLE %s ADD CONSTRAINT %I %s', rel, name, def) || {{template "validity"}}
                FROM pg_constraint WHERE oid = objid)
            WHEN 'index' THEN (
                SELECT concat_ws('; ', {{template "tablespace"}},
                    CASE WHEN relkind = 'I' AND k.oid IS NOT NULL THEN
                        format('ALTER TABLE ONLY %s ADD CONSTRAINT %I %s', rel, name, pg_get_constraintdef(k.oid))
                            || coalesce(' WITH (' || array_to_string(reloptions, ', ') || ')', '')
                    ELSE
                        format('CREATE %s INDEX %I ON ONLY %s USING%s', CASE WHEN indisunique THEN 'UNIQUE' END, name,
                            rel, def)
                    END,
                    CASE WHEN relkind = 'i' AND k.oid IS NOT NULL THEN
                        format('ALTER TABLE %s ADD CONSTRAINT %2$I %s USING INDEX %2$I %4$s %5$s', rel, name,
                            CASE contype WHEN 'p' THEN 'PRIMARY KEY' ELSE 'UNIQUE' END,
                            CASE WHEN condeferrable THEN 'DEFERRABLE' END,
                                CASE WHEN condeferred THEN 'INITIALLY DEFERRED' END)
                    END,
                    CASE WHEN indisclustered THEN format('ALTER TABLE %s CLUSTER ON %I', rel, name) END,
                    'SET LOCAL default_tablespace = ''''')
                FROM pg_class c JOIN pg_index ON indexrelid = c.oid
                LEFT JOIN pg_constraint k ON conrelid = rel AND conindid = c.oid AND contype IN ('p', 'u')
                WHERE c.oid = objid)
            WHEN 'view' THEN (
                SELECT concat_ws('; ', {{template "tablespace"}},
                    format('CREATE %s %s %s AS %s %s', view_kind, rel,
                        (SELECT 'WITH (' || string_agg(format('%I = %L', option_name, option_value), ', ') || ')'
                            FROM pg_options_to_table(reloptions)),
                        def, CASE relkind WHEN 'm' THEN 'WITH NO DATA' END),
                    'SET LOCAL default_tablespace = ''''',
                    (SELECT string_agg(format('ALTER VIEW %s ALTER %I SET DEFAULT %s', rel, attname,
                        pg_get_expr(adbin, adrelid)), '; ')
                        FROM pg_attrdef JOIN pg_attribute ON attrelid = adrelid AND attnum = adnum WHERE adrelid = rel),
                    -- Default privileges may give the new view more than the old one had.
                    (SELECT format('REVOKE ALL ON %s FROM ', rel)
                            || string_agg(DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END,
                                ', ')
                        FROM pg_default_acl, aclexplode(defaclacl)
                        WHERE defaclobjtype = 'r' AND defaclnamespace IN (0, relnamespace)
                            AND pg_get_userbyid(defaclrole) = current_user AND grantee <> defaclrole),
                    format('ALTER %s %s OWNER TO %s', view_kind, rel, relowner::regrole),
                    (SELECT string_agg(format('GRANT %s ON %s TO %s', privilege_type, rel, {{template "grantee"}}), '; '
                            ORDER BY ordinality)
                        FROM aclexplode(relacl) WITH ORDINALITY WHERE grantee <> relowner),
                    (SELECT string_agg(format('GRANT %s (%I) ON %s TO %s', privilege_type, attname, rel,
                        {{template "grantee"}}), '; '
                            ORDER BY ordinality)
                        FROM pg_attribute, aclexplode(attacl) WITH ORDINALITY WHERE attrelid = rel))
                FROM pg_class, pg_identify_object(classid, objid, 0) identified (view_kind) WHERE oid = objid)
            WHEN 'trigger' THEN def
            WHEN 'statistics' THEN (
                SELECT format('%s; ALTER STATISTICS %2$s SET STATISTICS %s; ALTER STATISTICS %2$s OWNER TO %4$s',
                    def, (pg_identify_object(classid, objid, 0)).identity, coalesce(stxstattarget, -1),
                        stxowner::regrole)
                FROM pg_statistic_ext WHERE oid = objid)
            WHEN 'policy' THEN (
                SELECT format('CREATE POLICY %I ON %s AS %s FOR %s TO %s %s', name, rel,
                    CASE WHEN polpermissive THEN 'PERMISSIVE' ELSE 'RESTRICTIVE' END,
                    CASE polcmd WHEN 'r' THEN 'SELECT' WHEN 'a' THEN 'INSERT'
                        WHEN 'w' THEN 'UPDATE' WHEN 'd' THEN 'DELETE' ELSE 'ALL' END,
                    (SELECT string_agg(CASE role WHEN 0 THEN 'PUBLIC' ELSE role::regrole::text END, ', ')
                        FROM unnest(polroles) role),
                    def)
                FROM pg_policy WHERE oid = objid)
        END AS sql
        FROM snowkey.export_objects
        -- Foreign keys fire in the order in which they were made.
        JOIN unnest(ARRAY['check', 'foreign key', 'view', 'index', 'trigger', 'statistics', 'policy'])
            WITH ORDINALITY kinds (kind, place) USING (kind)
        WHERE parent = 0 OR kind = 'index'
        ORDER BY place, view_depth, objid
    LOOP
        IF item.is_early THEN
            after_swap := after_swap || item.sql;
        ELSE
            after_supplied := after_supplied || item.sql;
        END IF;
    END LOOP;
    after_swap := after_swap || ARRAY(
        SELECT format('ALTER INDEX %s ATTACH PARTITION %s', parent::regclass, objid::regclass)
        FROM snowkey.export_objects WHERE kind = 'index' AND parent <> 0
    ) || ARRAY(
        SELECT format('ALTER TABLE %s REPLICA IDENTITY USING INDEX %I', indrelid::regclass, relname)
        FROM pg_index JOIN pg_class c ON c.oid = indexrelid
        WHERE indisreplident AND indrelid IN (SELECT rel FROM snowkey.export_columns));
    after_supplied := after_supplied || ARRAY(
        SELECT format('ALTER TABLE ONLY %s %s TRIGGER %I', rel,
            CASE tgenabled WHEN 'D' THEN 'DISABLE' WHEN 'A' THEN 'ENABLE ALWAYS' ELSE 'ENABLE REPLICA' END, name)
        FROM snowkey.export_objects JOIN pg_trigger g ON kind = 'trigger' AND g.oid = objid WHERE tgenabled <> 'O');

    -- PostgreSQL names the partitions' copies of a foreign key itself, so note the names that they have now.
    CREATE VIEW snowkey.export_key_copies AS
    WITH RECURSIVE copies AS (
        SELECT oid, conrelid AS top_rel, conname AS top_name, conrelid, confrelid, conname, conparentid
        FROM pg_constraint
        WHERE contype = 'f' AND conparentid = 0
        UNION ALL
        SELECT k.oid, top_rel, top_name, k.conrelid, k.confrelid, k.conname, k.conparentid
        FROM copies JOIN pg_constraint k ON k.conparentid = copies.oid
    )
    SELECT * FROM copies WHERE conparentid <> 0;
    CREATE UNLOGGED TABLE snowkey.export_key_names AS SELECT * FROM snowkey.export_key_copies;

    -- The comments come last, when every object has its name.
    CREATE UNLOGGED TABLE snowkey.export_comments AS
    SELECT format('COMMENT ON %s %s IS %L', CASE
            WHEN objsubid > 0 THEN 'COLUMN' WHEN identified.type = 'table constraint' THEN 'CONSTRAINT'
            WHEN kind = 'statistics' THEN 'STATISTICS' ELSE identified.type END,
        identity, description) AS sql
    FROM snowkey.export_objects JOIN pg_description ON (classoid, objoid) = (classid, objid),
    pg_identify_object(classid, objid, objsubid) identified
    WHERE kind <> 'function' AND (kind <> 'not null' OR (SELECT coninhcount = 0 FROM pg_constraint WHERE oid = objid));

    at_end := at_end || 'SET LOCAL row_security = on'::text || ARRAY(
        SELECT format('REFRESH MATERIALIZED VIEW %1$s; ANALYZE %1$s', rel)
        FROM snowkey.export_objects JOIN pg_class c ON kind = 'view' AND c.oid = objid
        WHERE relkind = 'm' AND relispopulated ORDER BY view_depth);

{{- define "grantee" -}}
CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
                    || CASE WHEN is_grantable THEN ' WITH GRANT OPTION' ELSE '' END
{{- end}}

{{- define "validity" -}}
CASE WHEN convalidated THEN '' ELSE ' NOT VALID' END
{{- end}}

{{- define "tablespace" -}}
(SELECT format('SET LOCAL default_tablespace = %I', spcname) FROM pg_tablespace WHERE oid = reltablespace)
{{- end}}
