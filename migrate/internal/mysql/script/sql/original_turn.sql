CREATE TRIGGER IF NOT EXISTS {{.Own (.TriggerName "turn")}} BEFORE INSERT ON {{.Original}} FOR EACH ROW
body: BEGIN
  DECLARE snowkey_phase varbinary(20);
  DECLARE snowkey_lanes int;
  IF {{.ToOriginal}} <=> UTC_TIMESTAMP(6) OR DATABASE() <> {{literal .Database}} THEN LEAVE body; END IF;
  {{- template "read phase" .}}
  IF snowkey_phase = 'started' THEN
    SELECT COUNT(*) INTO snowkey_lanes FROM {{.Turns}} every_lane LIMIT 1 LOCK IN SHARE MODE;
  END IF;
END
