CREATE TRIGGER IF NOT EXISTS {{.Beside (.TriggerName "insert")}} AFTER INSERT ON {{.Twin}} FOR EACH ROW
body: BEGIN
  {{- template "twin begin" .}}
  {{- range .Values "NEW"}}{{template "to UUID" .}}{{end}}
  SET {{.ToOriginal}} = UTC_TIMESTAMP(6);
  {{.InsertOriginal "NEW"}};
  SET {{.ToOriginal}} = NULL;
END
