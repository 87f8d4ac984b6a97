// Delete the versions that are not current. Only our own edges go, and nodes left without any.
MATCH (document:Document)<-[:IN_DOCUMENT]-(:Sentence)-[mention:MENTIONS]->(:Synset)
WHERE NOT document.current AND mention.wsd_stamp = 1
DELETE mention;
MATCH (document:Document)<-[place:IN_DOCUMENT]-(:Sentence)
WHERE NOT document.current
DELETE place;
// A sentence's id starts with its document's.
MATCH (sentence:Sentence)
WHERE NOT EXISTS { MATCH (sentence)-[]-() }
WITH sentence, left(sentence.id, 32) AS version
MATCH (document:Document)
WHERE document.id = version AND NOT document.current
DELETE sentence;
MATCH (document:Document)
WHERE NOT document.current AND NOT EXISTS { MATCH (document)-[]-() }
DELETE document
