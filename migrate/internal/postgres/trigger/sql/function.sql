{{- /* A trigger function. It has its owner's rights, for the map's sake. Scans are off so that a plan
which was cached while the map was small does not go on scanning it as it grows. */ -}}
CREATE OR REPLACE FUNCTION {{.Signature}} RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER
{{- if not .SetsItsOwnSettings}}
SET search_path = pg_catalog, pg_temp SET enable_seqscan = off SET jit = off
{{- end}}
AS {{dollar .Body}};
