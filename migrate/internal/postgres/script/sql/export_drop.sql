    -- Work out how to drop those objects. A partition's copy goes with its parent.
    before_fill := ARRAY(
        SELECT CASE kind
            WHEN 'policy' THEN format('DROP POLICY %I ON %s', name, rel)
            WHEN 'trigger' THEN format('DROP TRIGGER %I ON %s', name, rel)
            WHEN 'statistics' THEN format('DROP STATISTICS %s', (pg_identify_object(classid, objid, 0)).identity)
            WHEN 'view' THEN format('DROP %s %s', (pg_identify_object(classid, objid, 0)).type, rel)
            -- It may have gone with its constraint.
            WHEN 'index' THEN format('DROP INDEX IF EXISTS %s', objid::regclass)
            ELSE format('ALTER TABLE %s DROP CONSTRAINT %I', rel, name)
        END
        FROM snowkey.export_objects
        JOIN unnest(ARRAY['policy', 'trigger', 'statistics', 'view', 'foreign key', 'check', 'unique', 'index'])
            WITH ORDINALITY kinds (kind, place) USING (kind)
        WHERE parent = 0
        ORDER BY place, view_depth DESC, objid);

    -- Nothing may hide a row from the fill, rewrite it, or refuse it for want of a replica identity.
    after_swap := '{}';
    FOR item IN
        SELECT c.oid::regclass AS rel, 'NO FORCE ROW LEVEL SECURITY' AS change, 'FORCE ROW LEVEL SECURITY' AS undo
        FROM pg_class c WHERE relforcerowsecurity AND c.oid IN (SELECT rel FROM snowkey.export_columns)
    LOOP
        EXECUTE format('ALTER TABLE ONLY %s %s', item.rel, item.change);
        at_end := at_end || format('ALTER TABLE ONLY %s %s', item.rel, item.undo);
    END LOOP;
    FOR item IN
        SELECT ev_class::regclass AS rel, format('DISABLE RULE %I', rulename) AS change,
            format('ENABLE %s RULE %I', CASE ev_enabled WHEN 'A' THEN 'ALWAYS' WHEN 'R' THEN 'REPLICA' END,
                rulename) AS undo
        FROM pg_rewrite WHERE ev_enabled <> 'D' AND ev_class IN (SELECT rel FROM snowkey.export_columns)
        UNION ALL
        SELECT c.oid, 'REPLICA IDENTITY FULL', 'REPLICA IDENTITY '
            || CASE relreplident WHEN 'n' THEN 'NOTHING' ELSE 'DEFAULT' END
        FROM pg_class c
        WHERE relkind = 'r' AND relreplident <> 'f' AND c.oid IN (SELECT rel FROM snowkey.export_columns)
            AND EXISTS (SELECT FROM pg_publication)
    LOOP
        before_fill := before_fill || format('ALTER TABLE ONLY %s %s', item.rel, item.change);
        after_swap := after_swap || format('ALTER TABLE ONLY %s %s', item.rel, item.undo);
    END LOOP;
