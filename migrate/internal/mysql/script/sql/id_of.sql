CREATE PROCEDURE {{.IDOf}}(wanted binary(16), spelt varbinary(36), born bigint, expected bool, OUT result bigint)
body: BEGIN
  DECLARE taken bool DEFAULT FALSE;
  DECLARE present bigint DEFAULT TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(6));
  DECLARE micros, slot bigint;
  DECLARE CONTINUE HANDLER FOR 1062 SET taken = TRUE;
  DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN END;
  -- Every read takes a lock. A plain one would miss newer pairs, and fix the application's snapshot early.
  -- Without the alias the lock would be exclusive, because the procedure also writes to the table.
  IF expected THEN
    SELECT id INTO result FROM {{.ByUUID}} known WHERE uuid = wanted LIMIT 1 LOCK IN SHARE MODE;
    IF result IS NOT NULL THEN LEAVE body; END IF;
  END IF;
  -- The clock stands still within a statement, so the session remembers how far it has run ahead.
  SET present = GREATEST(present, COALESCE(@snowkey_ahead, 0));
  SET micros = LEAST(COALESCE(born, present), present);
  SET slot = {{.Slots.AtSQL "micros"}} | UUID_SHORT() & {{.Slots.Seq.Max}};
  SET result = {{.Slots.IDSQL "slot"}};
  INSERT INTO {{.ByUUID}} (uuid, id) VALUES (wanted, result);
  IF taken THEN
    SELECT id INTO result FROM {{.ByUUID}} known WHERE uuid = wanted LIMIT 1 LOCK IN SHARE MODE;
    IF NOT expected THEN UPDATE {{.ByID}} SET spelling = spelt WHERE id = result; END IF;
    LEAVE body;
  END IF;
  -- It is this primary key, and not the clock, that keeps an ID from being given twice.
  LOOP
    INSERT INTO {{.ByID}} (id, uuid, spelling) VALUES (result, wanted, spelt);
    IF NOT taken THEN LEAVE body; END IF;
    SET taken = FALSE, micros = GREATEST(micros + {{.Slots.TickMicros}}, present);
    SET @snowkey_ahead = micros;
    SET slot = {{.Slots.AtSQL "micros"}} | UUID_SHORT() & {{.Slots.Seq.Max}};
    SET result = {{.Slots.IDSQL "slot"}};
    UPDATE {{.ByUUID}} SET id = result WHERE uuid = wanted;
  END LOOP;
END
