-- Describes the functions that insert with a *, and that name one of the copies or are triggers of one of the tables.
SELECT pg_describe_object(tableoid, oid, 0) AS text FROM pg_proc
WHERE prosrc ~* '\minsert\s+into\M.*(\.|\mselect)\s*\*' AND pronamespace <> 'snowkey'::regnamespace
    AND (EXISTS (SELECT FROM unnest(@copies::text[]) name WHERE position(lower(name) IN lower(prosrc)) > 0)
        OR oid IN (SELECT tgfoid FROM unnest(@tables::text[]) name JOIN pg_trigger ON tgrelid = to_regclass(name)))
ORDER BY 1
