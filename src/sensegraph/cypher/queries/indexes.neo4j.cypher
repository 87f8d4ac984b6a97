// sensegraph finds its nodes by wsd_id. The other indexes serve users' queries.
CREATE CONSTRAINT sensegraph_id IF NOT EXISTS FOR (n:Sensegraph) REQUIRE n.wsd_id IS UNIQUE;
CREATE INDEX sensegraph_word IF NOT EXISTS FOR (n:Word) ON (n.text);
CREATE INDEX sensegraph_concept IF NOT EXISTS FOR (n:Concept) ON (n.text);
CREATE INDEX sensegraph_document IF NOT EXISTS FOR (n:Document) ON (n.name);
CREATE INDEX sensegraph_synset_id IF NOT EXISTS FOR (n:Synset) ON (n.id);
CREATE INDEX sensegraph_synset_name IF NOT EXISTS FOR (n:Synset) ON (n.name)
