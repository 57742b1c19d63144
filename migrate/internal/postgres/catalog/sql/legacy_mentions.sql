-- Describes the functions and triggers whose text names legacy_uuid. PostgreSQL records no dependency for those.
SELECT pg_describe_object(tableoid, oid, 0) AS text FROM pg_proc
WHERE prosrc ~* ('\m' || @legacy::text || '\M') AND pronamespace <> 'snowkey'::regnamespace
UNION ALL
SELECT pg_describe_object(tableoid, oid, 0) FROM pg_trigger
WHERE position(convert_to(@legacy::text, 'UTF8') IN tgargs) > 0
ORDER BY 1
