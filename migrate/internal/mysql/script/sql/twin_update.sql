CREATE TRIGGER IF NOT EXISTS {{.Beside (.TriggerName "update")}} AFTER UPDATE ON {{.Twin}} FOR EACH ROW
body: BEGIN
  {{- template "twin begin" .}}
  IF {{.IsUnchanged .Twin}} THEN LEAVE body; END IF;
  {{- range .KeyValues "OLD"}}{{template "to UUID" .}}{{end}}
  {{- range .Values "NEW"}}
  IF NOT {{.Column.Same "NEW" "OLD"}} THEN
  {{- template "to UUID" .}}
  END IF;
  {{- end}}
  SET {{.ToOriginal}} = UTC_TIMESTAMP(6);
  UPDATE {{.InUTC}}{{.Original}} SET {{.OriginalChanges}}
    WHERE {{.IsOldRow}};
  SET {{.ToOriginal}} = NULL;
END
