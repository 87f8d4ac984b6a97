// Delete the user's own assertions with these triples.
UNWIND $triples AS triple
WITH triple.start AS start, triple.finish AS finish, triple.relation AS relation
MATCH %pattern
WHERE a.text = start AND b.text = finish AND x.relation = relation
  AND coalesce(x.source, $user) = $user
DELETE x
