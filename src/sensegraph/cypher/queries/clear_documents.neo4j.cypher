// Delete the versions that are not current. Only our own edges go, and nodes left without any.
MATCH (:%document {current: false})<-[place:IN_DOCUMENT]-(sentence:%sentence)
CALL (sentence, place) {
  OPTIONAL MATCH (sentence)-[mention:MENTIONS {wsd_stamp: 1}]->(:%synset)
  DELETE mention, place
} IN TRANSACTIONS OF 1000 ROWS;
// A sentence's id starts with its document's.
MATCH (document:%document {current: false})
MATCH (sentence:Sensegraph)
WHERE sentence.wsd_id STARTS WITH 'Sentence:' + document.id AND NOT (sentence)--()
CALL (sentence) { DELETE sentence } IN TRANSACTIONS OF 10000 ROWS;
MATCH (document:%document {current: false})
WHERE NOT (document)--()
CALL (document) { DELETE document } IN TRANSACTIONS OF 10000 ROWS
