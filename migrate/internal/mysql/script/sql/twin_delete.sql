CREATE TRIGGER IF NOT EXISTS {{.Beside (.TriggerName "delete")}} AFTER DELETE ON {{.Twin}} FOR EACH ROW
body: BEGIN
  {{- template "twin begin" .}}
  {{- range .KeyValues "OLD"}}{{template "to UUID" .}}{{end}}
  SET {{.ToOriginal}} = UTC_TIMESTAMP(6);
  DELETE {{.InUTC}}FROM {{.Original}} WHERE {{.IsOldRow}};
  SET {{.ToOriginal}} = NULL;
END
