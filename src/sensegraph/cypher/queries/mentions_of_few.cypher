// Starting from the synsets, Ladybug reads only their sentences, but tests IN item by item.
MATCH (synset:%synset)<-[mention:MENTIONS]-(sentence:%sentence)
WHERE synset.id IN $synsets
WITH synset, mention, sentence
