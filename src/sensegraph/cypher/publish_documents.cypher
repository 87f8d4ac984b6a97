// In one step, these versions become the current ones under their names.
MATCH (document:%document)
WHERE document.name IN $names
SET document.current = document.id IN $ids
