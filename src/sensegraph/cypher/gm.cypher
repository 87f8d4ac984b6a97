// GM: a hypernym, hyponym or COMMONSENSE neighbour is at distance 1, and a sibling at distance 2.
MATCH (a:%synset)-[:%types]-(b:%synset)
WHERE a.id IN $sources AND b.id IN $targets
RETURN a.id AS source, collect(b.id) AS targets, collect(1) AS distances
UNION ALL
MATCH (a:%synset)-[:HYPERNYM|INSTANCE_OF]->(:%synset)<-[:HYPERNYM|INSTANCE_OF]-(b:%synset)
WHERE $siblings AND a.id IN $sources AND b.id IN $targets
RETURN a.id AS source, collect(b.id) AS targets, collect(2) AS distances
