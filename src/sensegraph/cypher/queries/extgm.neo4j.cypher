// ExtGM: the shortest paths out of each synset, to half the longest length that counts.
// Two synsets are as far apart as the shortest two of these that meet.
// min(length(path)) lets the planner search breadth first, and visit each node once.
UNWIND $synsets AS synset
MATCH (a:Sensegraph {wsd_id: 'Synset:' + synset})
CALL (a) {
  MATCH path = (a)-[:%types*0..%radius]-(b)
  WHERE all(node IN nodes(path) WHERE node:Sensegraph AND node:Synset)
    AND all(edge IN relationships(path) WHERE %allowed)
  WITH b, min(length(path)) AS distance
  RETURN distance, collect(b.id) AS reached
}
RETURN synset, distance, reached
