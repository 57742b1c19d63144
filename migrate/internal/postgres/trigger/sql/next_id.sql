{{- /* OPERATOR() has one precedence for all operators, so a chain of them is read from left to right. */ -}}
CREATE OR REPLACE FUNCTION snowkey.next_id() RETURNS bigint LANGUAGE plpgsql SECURITY DEFINER AS $snowkey$
-- A slot is a tick and a sequence number. Only setval could make the sequence repeat one, so
-- slots_version is odd while a setval is under way, and a slot drawn across a change is thrown away.
-- A SET clause would slow every insert that takes this default. So this runs on the caller's search
-- path, and every name in it is qualified.
DECLARE
    version bigint := pg_catalog.pg_sequence_last_value('snowkey.slots_version');
    slot bigint := pg_catalog.nextval('snowkey.slots');
    clock_slot bigint;
BEGIN
    -- The version only grows, so an odd one, rounded down, cannot equal a later reading.
    IF version OPERATOR(pg_catalog.&) (-2)
            OPERATOR(pg_catalog.=) pg_catalog.pg_sequence_last_value('snowkey.slots_version')
        -- The slot's tick must not be too far behind the clock.
        AND pg_catalog.to_timestamp({{.FirstSlotStaleMicros}}e-6)
            OPERATOR(pg_catalog.+) (slot OPERATOR(pg_catalog.>>) {{.Seq.Width}}
                OPERATOR(pg_catalog.*) interval '{{.TickMicros}} microseconds')
            OPERATOR(pg_catalog.>) pg_catalog.clock_timestamp()
    THEN
        NULL; -- the slot is good
    ELSE
        clock_slot := (pg_catalog.date_part('epoch', pg_catalog.clock_timestamp()) OPERATOR(pg_catalog.*) 1e6)::bigint
            OPERATOR(pg_catalog.-) ({{.EpochMicros}})
            OPERATOR(pg_catalog./) {{.TickMicros}}
            OPERATOR(pg_catalog.<<) {{.Seq.Width}};
        BEGIN
            PERFORM pg_catalog.pg_advisory_xact_lock({{.LockClass}}, 2);
            version := pg_catalog.pg_sequence_last_value('snowkey.slots_version') OPERATOR(pg_catalog.|) 1;
            version := pg_catalog.setval('snowkey.slots_version', version);
            slot := pg_catalog.nextval('snowkey.slots');
            IF slot OPERATOR(pg_catalog.<) clock_slot THEN
                slot := pg_catalog.setval('snowkey.slots', clock_slot);
            END IF;
            version := pg_catalog.setval('snowkey.slots_version', version OPERATOR(pg_catalog.+) 1);
            RAISE SQLSTATE 'SK000'; -- frees the lock now, and not at commit
        EXCEPTION WHEN SQLSTATE 'SK000' THEN
            NULL;
        END;
    END IF;
    IF slot OPERATOR(pg_catalog.>) {{.LastSlot}} THEN
        RAISE 'snowkey: the time field of the ID layout has run out';
    END IF;
    -- The time, the node and the sequence number.
    RETURN (slot OPERATOR(pg_catalog.>>) {{.Seq.Width}} OPERATOR(pg_catalog.<<) {{.Time.Shift}})
        OPERATOR(pg_catalog.|) ({{.SQLNode}}::bigint OPERATOR(pg_catalog.<<) {{.Node.Shift}})
        OPERATOR(pg_catalog.|) (slot OPERATOR(pg_catalog.&) {{.Seq.Max}}
            {{- if .Seq.Shift}} OPERATOR(pg_catalog.<<) {{.Seq.Shift}}{{end}});
END
$snowkey$;
