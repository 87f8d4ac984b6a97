// Delete assertions of the user's own.
MATCH %pattern
WHERE x.source = 'user' AND x.id IN $ids
DELETE x
