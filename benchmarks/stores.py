"""Loading and ExtGM on each store, beside neo4j-admin and a shortestPath query for each pair.

It starts Neo4j servers of its own, with scripts/neo4j-local, and works in a scratch WSD_HOME.
"""

import os
import secrets
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import neo4j
import numpy as np
from common import WSD, process, seconds, test_set

from sensegraph import Graph
from sensegraph.core.options import MethodOptions
from sensegraph.core.schema import POINTERS
from sensegraph.evaluation.answers import answer, contexts
from sensegraph.writers.exporting import export
from sensegraph.wsd.disambiguator import Disambiguator

LOCAL = Path(__file__).parents[1] / "scripts" / "neo4j-local"
PORT = 27687
URI = f"bolt://127.0.0.1:{PORT}"
ONE_PAIR = (
    "MATCH (a:Synset {id: $a}), (b:Synset {id: $b}) "
    f"MATCH p = shortestPath((a)-[:{'|'.join(POINTERS)}|COMMONSENSE*1..4]-(b)) RETURN length(p)"
)


@contextmanager
def server(folder: Path) -> Iterator[None]:
    process(LOCAL, "start", NEO4J_LOCAL_DIR=folder)
    try:
        yield
    finally:
        process(LOCAL, "stop", NEO4J_LOCAL_DIR=folder)


def loading(work: Path) -> None:
    """The embedded graph in `work` is loaded but not linked, so all three hold the same rows."""
    embedded, _ = process(*WSD, "load")
    with Graph().store.reading() as session:
        export(session, work / "export", "neo4j-admin")
    command = ("admin", "database", "import", "full", "@import.args")
    importer, _ = process(LOCAL, *command, cwd=work / "export", NEO4J_LOCAL_DIR=work / "imported")
    bolt, _ = process(*WSD, "load", "--neo4j", URI)
    print(
        f"wsd load: embedded {embedded:.0f} s, Bolt {bolt:.0f} s, "
        f"{bolt / importer:.1f} times neo4j-admin's {importer:.0f} s"
    )


def pair_by_pair(disambiguator: Disambiguator, corpus) -> float:
    """Estimated from a sample. Each distinct pair in a document's windows is asked once."""
    lexicon, pairs = disambiguator.lexicon, []
    for _, context in contexts(corpus, lexicon):
        sizes = lexicon.sizes[context.entry]
        synsets = lexicon.synsets[lexicon.senses(context.entry)]
        sentences = np.repeat(context.sentence, sizes)
        words = np.repeat(context.entry // 4, sizes)
        near = (
            (abs(sentences[:, None] - sentences) <= 1)
            & (words[:, None] != words)
            & (synsets[:, None] < synsets)
        )
        pairs.append(np.unique(synsets[np.argwhere(near)], axis=0))
    everything = np.concatenate(pairs)
    sample = np.random.default_rng(0).choice(everything, 6000).tolist()
    with (
        neo4j.GraphDatabase.driver(URI, auth=("neo4j", os.environ["NEO4J_PASSWORD"])) as driver,
        driver.session() as session,
    ):

        def ask(some: list) -> None:
            for a, b in some:
                session.run(ONE_PAIR, a=lexicon.synset_ids[a], b=lexicon.synset_ids[b]).values()

        ask(sample[:3000])  # warms the server up
        return seconds(lambda: ask(sample[3000:])) / 3000 * len(everything)


def paths(data: Path) -> None:
    corpus, _ = test_set(data, "task 7")
    for options in (
        {"method": "extgm", "paper": True},
        {"method": "gm", "paper": True},
        {"method": "extgm"},
        {"method": "gm"},
    ):
        times, answers = {}, []
        for name, uri, engine in (
            ("Neo4j", URI, "cypher"),
            ("embedded", None, "cypher"),
            ("matrix", None, "matrix"),
        ):
            with Graph(neo4j=uri) as graph:
                disambiguator = graph.disambiguator(MethodOptions(engine=engine, **options))
                started = time.perf_counter()
                answers.append(answer(disambiguator, corpus))
                times[name] = time.perf_counter() - started
        same = "the same answers" if answers[0] == answers[1] == answers[2] else "DIFFERENT ANSWERS"
        print(
            options, *(f"{name} {taken:.1f} s," for name, taken in times.items()), same, flush=True
        )
        if options == {"method": "extgm", "paper": True}:
            naive = pair_by_pair(disambiguator, corpus)
            print(f"  pair by pair: {naive:.0f} s, {naive / times['Neo4j']:.0f}x")


if __name__ == "__main__":
    os.environ |= {"NEO4J_PASSWORD": secrets.token_hex(), "NEO4J_LOCAL_PORT": str(PORT)}
    with tempfile.TemporaryDirectory() as folder, server(Path(folder) / "neo4j"):
        (Path(folder) / "cache").mkdir()
        for name in ("downloads", "cache/encoders"):
            (Path(folder) / name).symlink_to(Graph().home.root / name)
        os.environ["WSD_HOME"] = folder
        loading(Path(folder))
        process(*WSD, "disambiguate-conceptnet")
        linking, _ = process(*WSD, "disambiguate-conceptnet", "--neo4j", URI)
        print(f"linking on Neo4j: {linking:.0f} s", flush=True)
        paths(Path(sys.argv[1]))
