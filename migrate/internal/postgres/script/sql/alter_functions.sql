-- Pins the search path of each function that is given one and has none. Any change to a function also makes
-- every session compile it again, and so forget the types that its keys had.
DECLARE
    alteration text;
BEGIN
    FOR alteration IN
        SELECT format('ALTER ROUTINE %s %s', oid::regprocedure, CASE
            WHEN pin <> '' AND NOT EXISTS (SELECT FROM unnest(proconfig) setting WHERE setting ~ '^search_path=')
                THEN 'SET search_path = ' || pin
            WHEN prosecdef THEN 'SECURITY DEFINER'
            ELSE 'SECURITY INVOKER'
        END)
        FROM (VALUES
            {{- range $i, $f := .Functions}}{{if $i}},{{end}}
            ({{literal .Signature}}, {{if .Pin}}{{literal (print (idents .Pin) ", " $.Mark)}}{{else}}''{{end}})
            {{- end}}
        ) listed (signature, pin)
        JOIN pg_proc ON oid = to_regprocedure(signature)
    LOOP
        EXECUTE alteration;
    END LOOP;
END
