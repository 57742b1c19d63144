-- ==== seed, when tables share keys
SET LOCAL enable_nestloop = off;
CREATE TABLE snowkey.map AS
WITH wanted AS (
    SELECT uuid, spelling, t, ((((greatest(CASE WHEN t IS NOT NULL THEN least(t, date_part('epoch', now()) * 1e6) END, 1409529600000000))::bigint - (1409529600000000)) / 10000) << 8) AS slot FROM (
        SELECT DISTINCT ON (uuid) uuid, CASE WHEN own THEN spelling END AS spelling, t FROM (
            SELECT nullif("id", '')::uuid, nullif("id"::text COLLATE "C", "id"::uuid::text), coalesce("created_at"::float8 * CASE WHEN "created_at" < 1e11 THEN 1e6::float8 WHEN "created_at" < 1e14 THEN 1e3 WHEN "created_at" < 1e17 THEN 1 ELSE 1e-3 END, CASE WHEN "id"::text COLLATE "C" ~ '^[[:xdigit:]]{8}-[[:xdigit:]]{4}-7...-[89abAB]' THEN ('x' || substr("id"::text, 1, 8) || substr("id"::text, 10, 4))::bit(48)::bigint * 1e3::float8 END), true FROM "public"."tags" WHERE "id" IS NOT NULL
            UNION ALL SELECT nullif("parent", '')::uuid, nullif("parent"::text COLLATE "C", "parent"::uuid::text), "created_at"::float8 * CASE WHEN "created_at" < 1e11 THEN 1e6::float8 WHEN "created_at" < 1e14 THEN 1e3 WHEN "created_at" < 1e17 THEN 1 ELSE 1e-3 END, false FROM "public"."tags" WHERE NOT "parent" IN ('', '00000000-0000-0000-0000-000000000000')
        ) found (uuid, spelling, t, own)
        ORDER BY uuid, own DESC, found.spelling, t
    ) born
), spaced AS (
    -- Each row takes its own slot, or the one after the previous row's if that is later.
    SELECT uuid, spelling, n, n + max(slot - n) OVER (ORDER BY t NULLS FIRST, uuid ROWS UNBOUNDED PRECEDING) AS slot
    FROM (SELECT *, row_number() OVER (ORDER BY t NULLS FIRST, uuid ROWS UNBOUNDED PRECEDING) AS n
        FROM wanted) numbered
)
SELECT uuid, (((slot >> 8) << 24) | 65535 | ((slot & 255) << 16)) AS id, spelling FROM spaced
-- Always true: the locks show others the progress.
WHERE n % 1 > 0 OR pg_try_advisory_xact_lock_shared(1936617335, 100 + least(n / 1, 32)::int) IS NOT NULL;
ALTER TABLE snowkey.map ALTER id SET NOT NULL, ADD PRIMARY KEY (uuid) INCLUDE (id), ADD UNIQUE (id);
COMMENT ON TABLE snowkey.map IS 'The ID of each UUID that snowkey migrate has seen.';

-- ==== seed, when there is a map already
UPDATE snowkey.map SET spelling = stale.spelling FROM (
    SELECT m.id, nullif(stored."id"::text COLLATE "C", stored."id"::uuid::text)
    FROM "public"."tags" stored JOIN snowkey.map m ON m.uuid = nullif(stored."id", '')::uuid
    WHERE m.spelling IS DISTINCT FROM nullif(stored."id"::text COLLATE "C", stored."id"::uuid::text)
) stale (id, spelling) WHERE map.id = stale.id;
INSERT INTO snowkey.map
WITH wanted AS MATERIALIZED (
    -- Any slot up to the forgotten ID's may have been given out.
    SELECT uuid, spelling, t, greatest(((((greatest(CASE WHEN t IS NOT NULL THEN least(t, date_part('epoch', now()) * 1e6) END, 1409529600000000))::bigint - (1409529600000000)) / 10000) << 8),
        (SELECT (((id >> 24) << 8) | ((id >> 16) & 255)) + 1 FROM (SELECT page FROM snowkey.migration_steps WHERE name = 'forgotten id') forgotten (id))
    ) AS slot FROM (
        SELECT DISTINCT ON (uuid) uuid, CASE WHEN own THEN spelling END AS spelling, t FROM (
            SELECT nullif("id", '')::uuid, nullif("id"::text COLLATE "C", "id"::uuid::text), coalesce("created_at"::float8 * CASE WHEN "created_at" < 1e11 THEN 1e6::float8 WHEN "created_at" < 1e14 THEN 1e3 WHEN "created_at" < 1e17 THEN 1 ELSE 1e-3 END, CASE WHEN "id"::text COLLATE "C" ~ '^[[:xdigit:]]{8}-[[:xdigit:]]{4}-7...-[89abAB]' THEN ('x' || substr("id"::text, 1, 8) || substr("id"::text, 10, 4))::bit(48)::bigint * 1e3::float8 END), true FROM "public"."tags" WHERE "id" IS NOT NULL
            UNION ALL SELECT nullif("parent", '')::uuid, nullif("parent"::text COLLATE "C", "parent"::uuid::text), "created_at"::float8 * CASE WHEN "created_at" < 1e11 THEN 1e6::float8 WHEN "created_at" < 1e14 THEN 1e3 WHEN "created_at" < 1e17 THEN 1 ELSE 1e-3 END, false FROM "public"."tags" WHERE NOT "parent" IN ('', '00000000-0000-0000-0000-000000000000')
        ) found (uuid, spelling, t, own)
        WHERE NOT EXISTS (SELECT FROM snowkey.map m WHERE m.uuid = found.uuid)
        ORDER BY uuid, own DESC, found.spelling, t
    ) born
), taken AS MATERIALIZED (
    SELECT (((id >> 24) << 8) | ((id >> 16) & 255)) AS slot FROM snowkey.map
    WHERE id >= (SELECT min((((slot >> 8) << 24) | 65535 | ((slot & 255) << 16))) FROM wanted) AND ((id >> 0) & 65535) = 65535
), free AS (
    -- Count in free slots only, so that new IDs fall between those that the map already has.
    SELECT uuid, spelling, t, slot - count(*) FILTER (WHERE uuid IS NULL) OVER (ORDER BY slot, uuid ROWS UNBOUNDED PRECEDING) AS slot
    FROM (SELECT * FROM wanted UNION ALL SELECT NULL, NULL, NULL, slot FROM taken) merged
), spaced AS (
    -- Each row takes its own slot, or the one after the previous row's if that is later.
    SELECT uuid, spelling, n + max(slot - n) OVER (ORDER BY t NULLS FIRST, uuid ROWS UNBOUNDED PRECEDING) AS slot
    FROM (SELECT *, row_number() OVER (ORDER BY t NULLS FIRST, uuid ROWS UNBOUNDED PRECEDING) AS n
        FROM free WHERE uuid IS NOT NULL) numbered
)
SELECT uuid, (((slot >> 8) << 24) | 65535 | ((slot & 255) << 16)), spelling FROM (
    SELECT uuid, spelling, slot + count(*) FILTER (WHERE uuid IS NULL) OVER (ORDER BY slot, uuid NULLS FIRST ROWS UNBOUNDED PRECEDING) AS slot
    FROM (SELECT * FROM spaced UNION ALL SELECT NULL, NULL, slot + 1 - row_number() OVER (ORDER BY slot) FROM taken) merged
) placed WHERE uuid IS NOT NULL
ON CONFLICT DO NOTHING;

-- ==== catch up, in the command that seeded
UPDATE snowkey.map SET spelling = stale.spelling FROM (
    SELECT m.id, nullif(stored."id"::text COLLATE "C", stored."id"::uuid::text)
    FROM "public"."tags" stored JOIN snowkey.map m ON m.uuid = nullif(stored."id", '')::uuid
    WHERE m.spelling IS DISTINCT FROM nullif(stored."id"::text COLLATE "C", stored."id"::uuid::text) AND age(stored.xmin) <= (SELECT age('1234'::xid))
    FOR KEY SHARE OF stored
) stale (id, spelling) WHERE map.id = stale.id;
INSERT INTO snowkey.map
WITH wanted AS MATERIALIZED (
    -- Any slot up to the forgotten ID's may have been given out.
    SELECT uuid, spelling, t, greatest(((((greatest(CASE WHEN t IS NOT NULL THEN least(t, date_part('epoch', now()) * 1e6) END, 1409529600000000))::bigint - (1409529600000000)) / 10000) << 8),
        (SELECT (((id >> 24) << 8) | ((id >> 16) & 255)) + 1 FROM (SELECT page FROM snowkey.migration_steps WHERE name = 'forgotten id') forgotten (id))
    ) AS slot FROM (
        SELECT DISTINCT ON (uuid) uuid, CASE WHEN own THEN spelling END AS spelling, t FROM (
            SELECT nullif("id", '')::uuid, nullif("id"::text COLLATE "C", "id"::uuid::text), coalesce("created_at"::float8 * CASE WHEN "created_at" < 1e11 THEN 1e6::float8 WHEN "created_at" < 1e14 THEN 1e3 WHEN "created_at" < 1e17 THEN 1 ELSE 1e-3 END, CASE WHEN "id"::text COLLATE "C" ~ '^[[:xdigit:]]{8}-[[:xdigit:]]{4}-7...-[89abAB]' THEN ('x' || substr("id"::text, 1, 8) || substr("id"::text, 10, 4))::bit(48)::bigint * 1e3::float8 END), true FROM "public"."tags" WHERE "id" IS NOT NULL AND age(xmin) <= (SELECT age('1234'::xid))
            UNION ALL SELECT nullif("parent", '')::uuid, nullif("parent"::text COLLATE "C", "parent"::uuid::text), "created_at"::float8 * CASE WHEN "created_at" < 1e11 THEN 1e6::float8 WHEN "created_at" < 1e14 THEN 1e3 WHEN "created_at" < 1e17 THEN 1 ELSE 1e-3 END, false FROM "public"."tags" WHERE NOT "parent" IN ('', '00000000-0000-0000-0000-000000000000') AND age(xmin) <= (SELECT age('1234'::xid))
        ) found (uuid, spelling, t, own)
        WHERE NOT EXISTS (SELECT FROM snowkey.map m WHERE m.uuid = found.uuid OFFSET 0)
        ORDER BY uuid, own DESC, found.spelling, t
    ) born
), taken AS MATERIALIZED (
    SELECT (((id >> 24) << 8) | ((id >> 16) & 255)) AS slot FROM snowkey.map
    WHERE id >= (SELECT min((((slot >> 8) << 24) | 65535 | ((slot & 255) << 16))) FROM wanted) AND ((id >> 0) & 65535) = 65535
), free AS (
    -- Count in free slots only, so that new IDs fall between those that the map already has.
    SELECT uuid, spelling, t, slot - count(*) FILTER (WHERE uuid IS NULL) OVER (ORDER BY slot, uuid ROWS UNBOUNDED PRECEDING) AS slot
    FROM (SELECT * FROM wanted UNION ALL SELECT NULL, NULL, NULL, slot FROM taken) merged
), spaced AS (
    -- Each row takes its own slot, or the one after the previous row's if that is later.
    SELECT uuid, spelling, n + max(slot - n) OVER (ORDER BY t NULLS FIRST, uuid ROWS UNBOUNDED PRECEDING) AS slot
    FROM (SELECT *, row_number() OVER (ORDER BY t NULLS FIRST, uuid ROWS UNBOUNDED PRECEDING) AS n
        FROM free WHERE uuid IS NOT NULL) numbered
)
SELECT uuid, (((slot >> 8) << 24) | 65535 | ((slot & 255) << 16)), spelling FROM (
    SELECT uuid, spelling, slot + count(*) FILTER (WHERE uuid IS NULL) OVER (ORDER BY slot, uuid NULLS FIRST ROWS UNBOUNDED PRECEDING) AS slot
    FROM (SELECT * FROM spaced UNION ALL SELECT NULL, NULL, slot + 1 - row_number() OVER (ORDER BY slot) FROM taken) merged
) placed WHERE uuid IS NOT NULL
ON CONFLICT DO NOTHING;

-- ==== purge
DROP TABLE IF EXISTS snowkey.map;
DROP FUNCTION IF EXISTS snowkey.next_id();
DROP SEQUENCE IF EXISTS snowkey.slots, snowkey.slots_version;

