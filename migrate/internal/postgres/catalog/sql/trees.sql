-- The parsed queries and expressions of one relation, or of all the application's if none is given.
-- A view comes before its indexes. What a partition or a child only inherits is left to its parent.
WITH relations AS MATERIALIZED (
    SELECT oid FROM pg_class WHERE oid = to_regclass(@relation)
    UNION ALL
    SELECT c.oid
    FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
    WHERE @relation IS NULL AND relkind IN ('r', 'p', 'v', 'm')
        AND nspname !~ '^pg_' AND nspname NOT IN ('information_schema', 'snowkey')
)
SELECT oid, named.schema, named.rel, kind, object, is_unique AS unique,
    coalesce(main::text, '') AS main,
    coalesce(extra::text, '') AS extra
FROM relations, LATERAL (
    SELECT 'view', ''::name, false, ev_action, NULL::pg_node_tree
    FROM pg_rewrite WHERE ev_class = relations.oid AND rulename = '_RETURN'
    UNION ALL
    SELECT 'policy', polname, false, polqual, polwithcheck FROM pg_policy WHERE polrelid = relations.oid
    UNION ALL
    SELECT 'check', conname, false, conbin, NULL
    FROM pg_constraint WHERE conrelid = relations.oid AND contype = 'c' AND coninhcount = 0
    UNION ALL
    SELECT 'index', relname, indisunique, indexprs, indpred
    FROM pg_index JOIN pg_class c ON c.oid = indexrelid WHERE indrelid = relations.oid AND NOT relispartition
    UNION ALL
    SELECT 'trigger', tgname, false, tgqual, NULL FROM pg_trigger WHERE tgrelid = relations.oid AND tgparentid = 0
) tree (kind, object, is_unique, main, extra), LATERAL (
    SELECT nspname, relname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE c.oid = relations.oid
) named (schema, rel)
WHERE main IS NOT NULL OR extra IS NOT NULL
ORDER BY named.schema, named.rel, kind <> 'view', kind, object
