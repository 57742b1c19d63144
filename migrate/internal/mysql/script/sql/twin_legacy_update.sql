CREATE TRIGGER IF NOT EXISTS {{.Beside (.TriggerName "legacy_update")}} BEFORE UPDATE ON {{.Twin}} FOR EACH ROW
body: BEGIN
  {{- template "twin variables" .}}
  {{- template "unless mirrored" .}}
  IF {{.Key.Same "NEW" "OLD"}} THEN
    SET NEW.legacy_uuid = OLD.legacy_uuid;
    LEAVE body;
  END IF;
  {{- template "set legacy" .}}
END
