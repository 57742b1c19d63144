-- The given extended statistics.
SELECT s.oid, n.nspname AS schema, relname AS rel, stxname AS name,
    pg_get_statisticsobjdef(s.oid) AS def,
    coalesce(obj_description(s.oid, 'pg_statistic_ext'), '') AS comment,
    own.nspname AS own_schema,
    pg_get_userbyid(stxowner) AS owner,
    coalesce(stxstattarget, -1) AS target
FROM pg_statistic_ext s
JOIN pg_namespace own ON own.oid = stxnamespace
JOIN pg_class c ON c.oid = stxrelid JOIN pg_namespace n ON n.oid = relnamespace
WHERE s.oid = ANY (@oids::oid[])
ORDER BY own.nspname, stxname
