CREATE TRIGGER IF NOT EXISTS {{.Beside (.TriggerName "legacy_insert")}} BEFORE INSERT ON {{.Twin}} FOR EACH ROW
body: BEGIN
  {{- template "twin variables" .}}
  {{- template "unless mirrored" .}}
  {{- template "set legacy" .}}
END
