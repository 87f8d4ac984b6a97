"""Indexing beside `Tagger.pipe`, and a search at two sizes of index. Give a million words of text.

It works on the graph that `wsd` would use, and removes what it indexed.
"""

import sys
from pathlib import Path

from common import seconds

from sensegraph import Graph, Tagger

WORDS_PER_DOCUMENT = 1000
RARE = ("benchmark/rare", "An okapi grazed in the forest.")

words = Path(sys.argv[1]).read_text("utf-8").split(" ")[:1_000_000]
documents = [
    (f"benchmark/{at}", " ".join(words[at : at + WORDS_PER_DOCUMENT]))
    for at in range(0, len(words), WORDS_PER_DOCUMENT)
]
tenth = len(documents) // 10
with Graph() as graph:
    tagger = Tagger(graph)
    piping = seconds(
        lambda: sum(map(len, Tagger(graph).pipe(text for _, text in documents[tenth:])))
    )

    def searching() -> float:
        assert [hit.document for hit in graph.search("okapi.n.01")] == [RARE[0]]
        return min(seconds(lambda: graph.search("okapi.n.01")) for _ in range(5))

    tagger.index([RARE, *documents[:tenth]])
    small = searching()
    indexing = seconds(lambda: tagger.index(documents[tenth:]))
    large = searching()
    print(f"indexing: {indexing:.0f} s, {piping / indexing:.0%} of pipe's throughput")
    print(f"search: {small:.3f} s on a tenth of {len(words):,} words, {large:.3f} s on all")
    removing = seconds(lambda: graph.remove_documents([name for name, _ in (RARE, *documents)]))
    print(f"removing them: {removing:.0f} s")
