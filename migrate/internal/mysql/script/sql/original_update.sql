CREATE TRIGGER IF NOT EXISTS {{.Own (.TriggerName "update")}} AFTER UPDATE ON {{.Original}} FOR EACH ROW
body: BEGIN
  {{- template "original begin" .}}
  IF {{.IsUnchanged .Original}} THEN LEAVE body; END IF;
  {{- template "find in twin" .}}
  {{- range .Values "NEW"}}
  IF NOT {{.Column.Same "NEW" "OLD"}} THEN
  {{- template "to ID" .}}
  END IF;
  {{- end}}
  SET {{.ToTwin}} = UTC_TIMESTAMP(6);
  UPDATE {{.InUTC}}{{.Twin}} SET {{.TwinChanges}}
    WHERE {{.IsOldRow}};
  SET {{.ToTwin}} = NULL;
END
