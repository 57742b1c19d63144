{{- /* These are the parts that the original's triggers share. */}}

{{- /* These are the errors of unique indexes and of foreign keys. */}}
{{define "collisions"}}1062, 1451, 1452, 1761, 1762{{end}}

{{- /* Without a limit of its own, a SELECT would take the session's sql_select_limit, which may be 0. */}}
{{define "read phase"}}
  SELECT value INTO snowkey_phase FROM {{.State}} WHERE name = 'phase' LIMIT 1 LOCK IN SHARE MODE;
{{- end}}

{{define "original begin"}}
  DECLARE snowkey_phase varbinary(20);
  {{- range .Migrating}}
  DECLARE snowkey_old_{{.Serial}}, snowkey_new_{{.Serial}} bigint;
  {{- end}}
  -- A twin may hold stale rows while it is taken apart, or until its cycle is repaired. They must not fail a write.
  DECLARE CONTINUE HANDLER FOR {{template "collisions"}}
    IF snowkey_phase NOT IN ('rolling_back'{{if .InCycle}}, 'starting'{{end}}) THEN RESIGNAL; END IF;
  IF {{.ToOriginal}} <=> UTC_TIMESTAMP(6) THEN LEAVE body; END IF;
  -- A dump that is restored under another name must not write to these twins.
  IF DATABASE() <> {{literal .Database}} THEN LEAVE body; END IF;
  {{- template "read phase" .}}
  IF snowkey_phase = 'rolled_back' THEN LEAVE body; END IF;
  IF snowkey_phase IN ('starting', 'started', 'rolling_back') IS NOT TRUE THEN
    SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'snowkey: the tables with UUID keys are closed to writes since the cutover';
  END IF;
{{- end}}

{{define "to ID"}}
  {{- if .Blanks}}
  IF {{.IsBlank .Source}} THEN
    SET {{.Variable}} = 0;
  ELSEIF {{.Source}} IS NOT NULL THEN
  {{- else}}
  IF {{.Source}} IS NOT NULL THEN
  {{- end}}
    IF NOT {{.IsUUID .Source}} THEN
      SIGNAL SQLSTATE '22000' SET MESSAGE_TEXT = {{.Message "must be a UUID while it migrates"}};
    END IF;
    {{- if .Table.HasOneCase .Column}}
    IF {{.HasOtherCase .Source}} THEN
      SIGNAL SQLSTATE '22000' SET MESSAGE_TEXT = {{.Message "must keep its letter case while it migrates"}};
    END IF;
    {{- end}}
    CALL {{.Table.IDOf}}({{.Bytes .Source}}, {{.Spelling .Source}}, {{.Born}}, {{.Expected}}, {{.Variable}});
  END IF;
{{- end}}

{{define "find in twin"}}
  IF snowkey_phase = 'starting' THEN
  -- The row may not have been copied yet. Looking for it in vain would lock a gap, so it is put there first.
  {{- range .Values "OLD"}}{{template "to ID" .}}{{end}}
  SET {{.ToTwin}} = UTC_TIMESTAMP(6);
  {{.PutTwin "OLD"}};
  {{- with .KeyValues "OLD"}}
  ELSE
  {{- range .}}
  {{- if .Blanks}}{{template "to ID" .}}{{else}}
  CALL {{.Table.IDOf}}({{.Bytes .Source}}, NULL, NULL, TRUE, {{.Variable}});
  {{- end}}
  {{- end}}
  {{- end}}
  END IF;
{{- end}}
