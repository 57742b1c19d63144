CREATE TRIGGER IF NOT EXISTS {{.Own (.TriggerName "delete")}} AFTER DELETE ON {{.Original}} FOR EACH ROW
body: BEGIN
  {{- template "original begin" .}}
  {{- template "find in twin" .}}
  SET {{.ToTwin}} = UTC_TIMESTAMP(6);
  DELETE {{.InUTC}}FROM {{.Twin}} WHERE {{.IsOldRow}};
  SET {{.ToTwin}} = NULL;
END
