-- The positions of the given views and policies that another transaction has written since the one
-- that made them and recorded their step.
SELECT position
FROM unnest($1::text[], $2::text[], $3::text[]) WITH ORDINALITY given (relation, policy, step, position)
JOIN snowkey.migration_steps recorded ON recorded.name = step
WHERE NOT recorded.xmin = CASE policy
    WHEN '' THEN (SELECT xmin FROM pg_rewrite WHERE ev_class = to_regclass(relation) AND rulename = '_RETURN')
    ELSE (SELECT xmin FROM pg_policy WHERE polrelid = to_regclass(relation) AND polname = policy)
END
