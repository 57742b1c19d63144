CREATE TRIGGER IF NOT EXISTS {{.Own (.TriggerName "insert")}} AFTER INSERT ON {{.Original}} FOR EACH ROW
body: BEGIN
  {{- template "original begin" .}}
  {{- range .Values "NEW"}}{{template "to ID" .}}{{end}}
  SET {{.ToTwin}} = UTC_TIMESTAMP(6);
  IF snowkey_phase = 'starting' THEN
    {{.PutTwin "NEW"}};
  ELSE
    {{.InsertTwin "NEW"}};
  END IF;
  SET {{.ToTwin}} = NULL;
END
