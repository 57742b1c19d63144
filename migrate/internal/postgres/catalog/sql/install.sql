-- One row if `snowkey install` has run.
SELECT coalesce((
    SELECT pg_get_userbyid(proowner)::text FROM pg_proc
    WHERE pronamespace = n.oid AND proname = 'next_id' AND pronargs = 0 AND NOT pg_has_role(proowner, 'USAGE')
), '') AS other_owner
FROM pg_proc JOIN pg_namespace n ON n.oid = pronamespace
WHERE nspname = 'snowkey' AND proname = 'installed_layout'
