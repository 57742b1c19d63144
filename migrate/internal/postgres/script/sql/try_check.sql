#variable_conflict use_column
BEGIN
    IF EXISTS (SELECT FROM {{.Table.SQL}} WHERE {{.OnUUIDs}} IS NOT FALSE AND {{.OnBigints}} IS FALSE) THEN
        RAISE check_violation USING MESSAGE = {{literal .Check}} || ' would refuse rows once their keys are bigints';
    END IF;
END
