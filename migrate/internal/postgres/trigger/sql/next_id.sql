-- A slot is a tick and a sequence number. Only setval could make the sequence repeat one, so
-- slots_version is odd while a setval is under way, and a slot drawn across a change is thrown away.
-- This runs on the caller's search path, so every name in it is qualified.
DECLARE
    snowkey_version bigint;
    snowkey_slot bigint;
    clock bigint;
BEGIN
    {{.Draw}}IF {{.Usable}} THEN
        RETURN {{.ID}};
    END IF;
    clock := {{.Clock}};
    BEGIN
        PERFORM pg_catalog.pg_advisory_xact_lock(1936617335, 2);
        snowkey_version := pg_catalog.setval('snowkey.slots_version', pg_catalog.pg_sequence_last_value('snowkey.slots_version') OPERATOR(pg_catalog.|) 1);
        snowkey_slot := pg_catalog.nextval('snowkey.slots');
        IF snowkey_slot OPERATOR(pg_catalog.<) clock THEN
            snowkey_slot := pg_catalog.setval('snowkey.slots', clock);
        END IF;
        snowkey_version := pg_catalog.setval('snowkey.slots_version', snowkey_version OPERATOR(pg_catalog.+) 1);
        RAISE SQLSTATE 'SK000'; -- frees the lock now, and not at commit
    EXCEPTION WHEN SQLSTATE 'SK000' THEN NULL;
    END;
    IF snowkey_slot OPERATOR(pg_catalog.>) {{.LastSlot}} THEN
        RAISE 'snowkey: the time field of the ID layout has run out';
    END IF;
    RETURN {{.ID}};
END
