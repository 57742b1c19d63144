CREATE TRIGGER IF NOT EXISTS {{.Beside (.TriggerName "insert")}} AFTER INSERT ON {{.Twin}} FOR EACH ROW
body: BEGIN
  {{- template "twin begin" .}}
  {{- if .Counter}}
  -- Each shape has a counter of its own. While both are written, one must count in odd numbers and one in even ones.
  IF snowkey_phase = 'started' AND (@@global.auto_increment_increment % 2 = 1 OR @@auto_increment_increment % 2 = 1
      OR @@auto_increment_offset % 2 = 1 OR @@auto_increment_offset > @@auto_increment_increment) THEN
    SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT =
      'snowkey: until the cutover, the server needs auto_increment_increment=2 and this session auto_increment_offset=2';
  END IF;
  {{- end}}
  {{- range .Values "NEW"}}{{template "to UUID" .}}{{end}}
  SET {{.ToOriginal}} = UTC_TIMESTAMP(6);
  {{.InsertOriginal "NEW"}};
  SET {{.ToOriginal}} = NULL;
END
