// The synsets that common sense relates to one, with each relation.
MATCH (other:%synset)-[link:COMMONSENSE]->(:%synset {id: $synset})
RETURN DISTINCT link.relation AS relation, other.id AS other
