// Ladybug makes this a hash join, which suits a long list but reads every mention.
UNWIND $synsets AS wanted
MATCH (synset:%synset {id: wanted})<-[mention:MENTIONS]-(sentence:%sentence)
