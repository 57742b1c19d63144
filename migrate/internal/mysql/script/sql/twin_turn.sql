CREATE TRIGGER IF NOT EXISTS {{.Beside (.TriggerName "turn")}} BEFORE INSERT ON {{.Twin}} FOR EACH ROW
body: BEGIN
  DECLARE snowkey_phase varbinary(20);
  DECLARE snowkey_lane int DEFAULT CONNECTION_ID() % {{.Lanes}};
  {{- template "unless mirrored" .}}
  IF DATABASE() <> {{literal .BigintDatabase}} THEN LEAVE body; END IF;
  {{- template "read phase" .}}
  IF snowkey_phase = 'started' THEN
    SELECT lane INTO snowkey_lane FROM {{.Turns}} own_lane WHERE lane = snowkey_lane LIMIT 1 FOR UPDATE;
  END IF;
END
