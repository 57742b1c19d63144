{{- /* The body of a table's spelling trigger. spelling.go says what it is for. */ -}}
{{- $spelling := .Spelling (print "NEW." (ident .UUID)) -}}
BEGIN
    UPDATE snowkey.map m SET spelling = {{$spelling}}
    WHERE m.id = NEW.{{ident .Bigint}} AND m.spelling IS DISTINCT FROM {{$spelling}};
    RETURN NULL;
END
