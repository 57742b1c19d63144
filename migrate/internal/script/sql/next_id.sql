
-- A slot is a tick and a sequence number. Only setval could make the sequence repeat one, so
-- slots_version is odd while a setval is under way, and a slot drawn across a change is thrown away.
DECLARE
    version bigint := pg_sequence_last_value('snowkey.slots_version');
    slot bigint := nextval('snowkey.slots');
    clock bigint := {{.Clock}};
BEGIN
    IF slot < clock - {{.Lag}} OR version % 2 = 1 OR version <> pg_sequence_last_value('snowkey.slots_version') THEN
        BEGIN
            PERFORM pg_advisory_xact_lock(1936617335, 2);
            version := setval('snowkey.slots_version', pg_sequence_last_value('snowkey.slots_version') | 1);
            slot := nextval('snowkey.slots');
            IF slot < clock THEN
                slot := setval('snowkey.slots', clock);
            END IF;
            version := setval('snowkey.slots_version', version + 1);
            RAISE SQLSTATE 'SK000'; -- frees the lock now, and not at commit
        EXCEPTION WHEN SQLSTATE 'SK000' THEN NULL;
        END;
    END IF;
    IF slot > {{.LastSlot}} THEN
        RAISE 'snowkey: the time field of the ID layout has run out';
    END IF;
    RETURN {{.ID}};
END
