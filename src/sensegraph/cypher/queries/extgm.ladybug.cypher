// ExtGM: the shortest paths out of each synset, to half the longest length that counts.
// Two synsets are as far apart as the shortest two of these that meet.
MATCH (a:Synset)-[path:%types* SHORTEST 1..%radius %filter]-(b:Synset)
WHERE a.id IN $synsets
RETURN a.id AS synset, length(path) AS distance, collect(b.id) AS reached
