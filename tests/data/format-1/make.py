"""Write the two format 1 graphs in this folder, with sensegraph 0.3.0 and an empty Neo4j.

git worktree add /tmp/old a96365e
NEO4J_PASSWORD=... PYTHONPATH=/tmp/old/src:/tmp/old/tests python make.py bolt://127.0.0.1:7687
"""

import json
import lzma
import os
import sys
import tempfile
from pathlib import Path

import neo4j
import pandas as pd
import tiny

from sensegraph import Graph, Tagger

HERE = Path(__file__).parent
ASSERTIONS = [
    {"relation": "UsedFor", "start": "plane", "end": "wood", "start_key": "plane.n.03"},
    {"relation": "NotCapableOf", "start": "goose", "end": "fly"},
    {"relation": "HasA", "start": "truck", "end": "goose"},
]
# `support`, `file` and `Negated` are names that format 2 wants.
TABLES = """
CREATE NODE TABLE Note(text STRING PRIMARY KEY)
CREATE NODE TABLE Negated(text STRING PRIMARY KEY)
CREATE REL TABLE ABOUT(FROM Note TO Synset, FROM Note TO Document, stars INT64)
ALTER TABLE Synset ADD colour STRING
ALTER TABLE Sentence ADD mood STRING
ALTER TABLE Document ADD file STRING
ALTER TABLE COMMONSENSE ADD support STRING
"""
EDITS = """
CREATE (:Negated {text: 'mine'})
MATCH (s:Synset {name: 'goose.n.01'}) CREATE (:Note {text: 'noisy'})-[:ABOUT {stars: 2}]->(s)
MATCH (d:Document {name: 'diary'}) CREATE (:Note {text: 'private'})-[:ABOUT {stars: 5}]->(d)
MATCH (a:Synset {name: 'saw.n.01'}), (b:Synset {name: 'wood.n.01'}) CREATE (a)-[:COMMONSENSE]->(b)
MATCH (s:Synset {name: 'goose.n.01'}) SET s.colour = 'grey'
MATCH (s:Sentence) SET s.mood = 'calm'
MATCH (d:Document) SET d.file = 'drawer 3'
MATCH (:Synset {name: 'carpenter.n.01'})-[e:COMMONSENSE]->() SET e.support = 'my uncle'
"""


def fill(graph, sources, statements):
    graph.load(**sources)
    graph.disambiguate_conceptnet(min_confidence=0)
    graph.add(pd.DataFrame(ASSERTIONS))
    Tagger(graph, method="ppr")
    Tagger(graph).index([("diary", "My goose flew."), ("gone", "A goose hid the marmalade.")])
    graph.remove_documents(["gone"])
    for statement in filter(None, statements.splitlines()):
        graph.query(statement, write=True)
    assert graph.info()["format"] == 1


def dump(uri):
    nodes = "MATCH (n) RETURN elementId(n), labels(n), properties(n)"
    edges = "MATCH (a)-[e]->(b) RETURN elementId(a), elementId(b), type(e), properties(e)"
    with neo4j.GraphDatabase.driver(uri, auth=("neo4j", os.environ["NEO4J_PASSWORD"])) as driver:
        return [[row.values() for row in driver.execute_query(q).records] for q in (nodes, edges)]


with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    sources = {
        "wordnet": tiny.write_wordnet(folder / "wordnet"),
        "conceptnet": tiny.write_conceptnet(folder / "conceptnet.graph"),
    }
    fill(Graph(home=folder), sources, TABLES + EDITS)
    (HERE / "graph.lbdb.xz").write_bytes(lzma.compress((folder / "graph.lbdb").read_bytes()))
    with Graph(home=folder, neo4j=sys.argv[1]) as server:
        fill(server, sources, EDITS)
    (HERE / "neo4j.json.xz").write_bytes(lzma.compress(json.dumps(dump(sys.argv[1])).encode()))
