// The assertions behind links from some synsets. MEANS spares a scan of them all.
MATCH (s:%synset)<-[:MEANS]-(a:Concept)-[said:ASSERTS]->(b:Concept)
WHERE s.id IN $synsets AND said.id IN $ids
RETURN DISTINCT said.id AS id, a.text AS start, said.relation AS relation, b.text AS `end`
