// GM: a hypernym, hyponym or COMMONSENSE neighbour is at distance 1, and a sibling at distance 2.
MATCH (a:%synset)-[edge:%types]-(b:%synset)
WHERE a.id IN $synsets AND %allowed
RETURN a.id AS synset, 1 AS distance, collect(b.id) AS reached
UNION ALL
MATCH (a:%synset)-[:HYPERNYM|INSTANCE_OF]->(:%synset)<-[:HYPERNYM|INSTANCE_OF]-(b:%synset)
WHERE %siblings AND a.id IN $synsets
RETURN a.id AS synset, 2 AS distance, collect(b.id) AS reached
