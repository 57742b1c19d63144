-- The shortcut plans its lookups with the writer's settings, and could then scan a small map.
-- From a megabyte on the planner prefers the indexes unasked, and the map never shrinks.
BEGIN
    IF pg_relation_size('snowkey.map') < 1024 * 1024 THEN
        ALTER FUNCTION {{.}} SET enable_seqscan = off SET jit = off;
    END IF;
END
