-- Takes exclusive locks in order, all within one timeout, and names the relation that it could not get.
DECLARE
    deadline timestamptz := clock_timestamp() + interval '{{.Millis}} ms';
    millis_left int;
    r record;
BEGIN
    FOR r IN
        SELECT name, relkind, relowner::regrole AS owner
        FROM unnest(ARRAY[{{literals .Names}}]::text[]) WITH ORDINALITY wanted (name, n)
        JOIN pg_class ON oid = to_regclass(name)
        ORDER BY n
    LOOP
        millis_left := greatest(1, date_part('epoch', deadline - clock_timestamp()) * 1000);
        PERFORM set_config('lock_timeout', millis_left::text, true);
        IF r.relkind IN ('r', 'p') THEN
            EXECUTE 'LOCK TABLE ONLY ' || r.name;
        ELSE
            -- LOCK on a view would reach the tables beneath. This changes nothing, and locks the view alone.
            EXECUTE format('ALTER TABLE %s OWNER TO %s', r.name, r.owner);
        END IF;
    END LOOP;
EXCEPTION WHEN lock_not_available OR deadlock_detected THEN
    RAISE lock_not_available USING DETAIL = r.name;
END
