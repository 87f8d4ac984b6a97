// The COMMONSENSE edges among some synsets.
MATCH (a:%synset)-[link:COMMONSENSE]->(b:%synset)
WHERE a.id IN $synsets AND b.id IN $synsets
RETURN a.id AS start, b.id AS finish, coalesce(link.relation, 'COMMONSENSE') AS relation,
  link.assertion AS assertion, link.exact AS exact, link.confidence AS confidence
