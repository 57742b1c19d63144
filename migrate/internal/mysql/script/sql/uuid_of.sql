CREATE PROCEDURE {{.UUIDOf}}(wanted bigint, capitals bool, expected bool, OUT result binary(16), OUT spelt varbinary(36))
body: BEGIN
  DECLARE taken bool DEFAULT FALSE;
  DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN END;
  -- Without the alias the lock would be exclusive, because the procedure also writes to the table.
  IF expected THEN
    SELECT uuid, spelling INTO result, spelt FROM {{.ByID}} known WHERE id = wanted LIMIT 1 LOCK IN SHARE MODE;
    IF result IS NOT NULL THEN LEAVE body; END IF;
  END IF;
  -- This is a random UUID of version 4.
  SET result = UNHEX(INSERT(INSERT(HEX(RANDOM_BYTES(16)), 13, 1, '4'), 17, 1, '8'));
  IF capitals THEN SET spelt = UPPER({{textOfBytes "result"}}); END IF;
  BEGIN
    DECLARE CONTINUE HANDLER FOR 1062 SET taken = TRUE;
    INSERT INTO {{.ByID}} (id, uuid, spelling) VALUES (wanted, result, spelt);
  END;
  IF taken THEN
    SELECT uuid, spelling INTO result, spelt FROM {{.ByID}} known WHERE id = wanted LIMIT 1 LOCK IN SHARE MODE;
  ELSE
    INSERT INTO {{.ByUUID}} (uuid, id) VALUES (result, wanted);
  END IF;
END
