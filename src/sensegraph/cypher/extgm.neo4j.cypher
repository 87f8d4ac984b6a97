// ExtGM: the length of the shortest path from each source to each of its partners that has one.
// shortestPath() expands from both ends. Each synset is looked up once, and each pair comes once.
UNWIND $targets AS id
MATCH (synset:Sensegraph {wsd_id: 'Synset:' + id})
WITH collect(synset) AS synsets
UNWIND range(0, size($sources) - 1) AS i
MATCH (a:Sensegraph {wsd_id: 'Synset:' + $sources[i]})
CALL (a, i, synsets) {
  UNWIND $partners[i] AS partner
  WITH a, synsets[partner] AS b, $targets[partner] AS target
  MATCH path = shortestPath((a)-[:%types*1..%max_length]-(b))
  WHERE all(node IN nodes(path) WHERE node:Sensegraph AND node:Synset)
  RETURN collect(target) AS targets, collect(length(path)) AS distances
}
RETURN $sources[i] AS source, targets, distances
