// The mentions of some synsets in the current documents.
%mentions
MATCH (sentence)-[:IN_DOCUMENT]->(version:%document)
WHERE version.current AND mention.offset IS NOT NULL AND mention.length IS NOT NULL
RETURN version.name AS document, mention.offset AS start, mention.length AS length,
  coalesce(mention.text, '') AS word, synset.id AS id,
  synset.name AS synset, mention.key AS sense_key, mention.probability AS probability,
  sentence.text AS sentence, sentence.offset AS sentence_start
ORDER BY document, start
%limit
