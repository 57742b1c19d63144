{{- /* These are the parts that the twin's triggers share. */}}

{{define "twin variables"}}
  DECLARE snowkey_bytes binary(16);
  DECLARE snowkey_spelling varbinary(36);
  {{- range .Migrating}}
  DECLARE snowkey_old_{{.Serial}}, snowkey_new_{{.Serial}} {{.UUIDs.Type}};
  {{- end}}
{{- end}}

{{define "unless mirrored"}}
  IF @snowkey_copying OR {{.ToTwin}} <=> UTC_TIMESTAMP(6) THEN LEAVE body; END IF;
{{- end}}

{{define "twin begin"}}
  DECLARE snowkey_phase varbinary(20);
  {{- template "twin variables" .}}
  -- An original may hold stale rows while it is taken apart. They must not fail a write.
  DECLARE CONTINUE HANDLER FOR {{template "collisions"}}
    IF snowkey_phase <> 'finalizing' THEN RESIGNAL; END IF;
  {{- template "unless mirrored" .}}
  IF DATABASE() <> {{literal .BigintDatabase}} THEN LEAVE body; END IF;
  {{- template "read phase" .}}
  IF snowkey_phase = 'finalized' THEN LEAVE body; END IF;
  IF snowkey_phase IN ('started', 'cut_over', 'finalizing') IS NOT TRUE THEN
    SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'snowkey: the tables with bigint keys are closed to writes until start has ended';
  END IF;
{{- end}}

{{define "to UUID"}}
  {{- if .Blanks}}
  IF {{.Source}} = 0 THEN
    SET {{.Variable}} = {{.BlankValue (index .Blanks 0)}};
  ELSEIF {{.Source}} <= 0 THEN
  {{- else}}
  IF {{.Source}} <= 0 THEN
  {{- end}}
    SIGNAL SQLSTATE '22000' SET MESSAGE_TEXT = {{.Message "must be an ID, which is above 0"}};
  ELSEIF {{.Source}} IS NOT NULL THEN
    CALL {{.Table.UUIDOf}}({{.Source}}, {{.Capitals}}, TRUE, snowkey_bytes, snowkey_spelling);
    SET {{.Variable}} = {{.Value "snowkey_bytes" "snowkey_spelling"}};
  END IF;
{{- end}}

{{define "set legacy"}}
  -- The trigger that mirrors the row refuses an ID that is not above 0.
  IF {{.Key.In "NEW"}} > 0 THEN
    CALL {{.UUIDOf}}({{.Key.In "NEW"}}, {{.Key.UUIDs.Capitals}}, {{not .Key.UUIDs.Owns}}, snowkey_bytes, snowkey_spelling);
    SET snowkey_new_{{.Key.Serial}} = {{.Key.UUIDs.Value "snowkey_bytes" "snowkey_spelling"}};
    SET NEW.legacy_uuid = {{.Key.UUIDs.Text (print "snowkey_new_" .Key.Serial)}};
  END IF;
{{- end}}
