// ExtGM: the length of the shortest path from each source to each target that has one.
// Ladybug searches once from each source, whatever the number of targets.
MATCH (a:Synset) WHERE a.id IN $sources
MATCH (a)-[path:%types* SHORTEST 1..%max_length]-(b:Synset)
WHERE b.id IN $targets
RETURN a.id AS source, collect(b.id) AS targets, collect(length(path)) AS distances
