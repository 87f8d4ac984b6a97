// Changes with ConceptNet's assertions, without reading them out.
MATCH %pattern
WHERE x.source <> $user
RETURN count(x) AS rows, sum(x.wsd_stamp %% 1000000007) AS stamps,
  sum(CASE WHEN x.negated THEN 0 ELSE floor(1000 * x.weight) END) AS weights
