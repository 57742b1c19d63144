{{- /* Stops a batch that would fire a trigger without a guard, or a rule. The lock keeps new ones away. */ -}}
DECLARE
    leaf regclass := {{literal .Table.SQL}};
    culprit text;
BEGIN
    LOCK TABLE {{.Table.SQL}} IN ROW EXCLUSIVE MODE;
    SELECT min(object) INTO culprit FROM (
        SELECT format('trigger %I', tgname) FROM pg_trigger g
        WHERE tgrelid = leaf AND NOT tgisinternal AND tgenabled IN ('O', 'A')
            AND tgtype & 16 <> 0 -- It fires on UPDATE.
            AND tgname !~ {{literal .Ours}} AND strpos(pg_get_triggerdef(g.oid), {{literal .Guard}}) = 0
            AND (cardinality(tgattr::int2[]) = 0 OR EXISTS (
                SELECT FROM pg_attribute
                WHERE attrelid = leaf AND attnum = ANY (tgattr) AND attname = ANY (ARRAY[{{literals .Twins}}]::name[])))
        UNION ALL
        SELECT format('rule %I', rulename) FROM pg_rewrite
        WHERE ev_class = leaf AND ev_type = '2' AND ev_enabled IN ('O', 'A')
    ) own (object);
    IF culprit IS NOT NULL THEN
        RAISE object_not_in_prerequisite_state USING MESSAGE = format(
            'filling the twins would fire the %s on %s: drop it until the migration is over', culprit, leaf);
    END IF;
END
