{{- /* The part of a sync trigger that completes an array column and its twin, once it is known which leads. */ -}}
{{- $uuids := print "NEW." (ident .UUID)}}
{{- $ids := print "NEW." (ident .Bigint)}}
        IF {{$ids}} IS NULL THEN
            {{$ids}} := {{.IDsOf $uuids}};
        ELSIF {{$uuids}} IS NULL THEN
            {{$uuids}} := {{.UUIDsOf $ids}};
        ELSIF {{$ids}} <> {{.IDsOf $uuids}} THEN
            RAISE unique_violation USING
                MESSAGE = format('snowkey: a write pairs the UUIDs %s with the IDs %s, which are not theirs',
                    {{$uuids}}, {{$ids}}),
                HINT = 'Write one of the two columns, and leave the other out.';
        END IF;
{{- /* The caller ends the line. */ -}}
