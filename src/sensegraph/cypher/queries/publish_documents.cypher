// In one step, these versions become the current ones under their names.
UNWIND $versions AS version
// Ladybug joins by hash on a plain variable only; on anything else it tries every pair.
WITH version.name AS name, version.id AS id
MATCH (document:%document)
WHERE document.name = name
SET document.current = (document.id = id)
