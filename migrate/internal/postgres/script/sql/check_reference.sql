SELECT 0, count(*), min(concat_ws(' and ', ROW({{.UUIDs}}), ROW({{.Bigints}})))
FROM {{.Child.SQL}} t
WHERE (num_nulls({{.UUIDs}}) = 0 OR num_nulls({{.Bigints}}) = 0)
    AND NOT EXISTS (SELECT FROM {{.Parent.SQL}} p WHERE {{.Matches}})
HAVING count(*) > 0
