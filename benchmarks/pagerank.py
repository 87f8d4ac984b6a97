"""`--method ppr` beside igraph's exact solver, called once for each context on the same graph.

The text is the development set semeval2007. For word-to-word, a context is a word.
"""

import sys
import time
from pathlib import Path

import igraph
import numpy as np
from scipy import sparse

from sensegraph import Graph
from sensegraph._util import ragged
from sensegraph.core.options import MethodOptions
from sensegraph.evaluation.answers import contexts
from sensegraph.loaders.corpora import read_corpus
from sensegraph.wsd.context_window import Block
from sensegraph.wsd.decision import rank
from sensegraph.wsd.walks.pagerank import DAMPING, PageRank

knowledge = Graph().snapshot(linked=True, glossed=True).knowledge
lexicon = knowledge.lexicon
corpus = read_corpus(Path(sys.argv[1]) / "allwords/semeval2007.data.xml")
documents = [context for _, context in contexts(corpus, lexicon)]
entries = np.concatenate([each.entry for each in documents])


def timed(scores) -> tuple[np.ndarray, float]:
    started = time.perf_counter()
    ranking = rank(lexicon, entries, np.concatenate(list(scores)), True, None)
    return ranking.senses[ragged.offsets(ranking.counts)], time.perf_counter() - started


def compare(plain: bool) -> None:
    method = PageRank(knowledge, MethodOptions(method="ppr", plain=plain))
    edges = sparse.triu(method.weights).tocoo()
    graph = igraph.Graph(edges.shape[0], np.column_stack(edges.coords).tolist())
    graph.es["weight"] = edges.data.tolist()

    def with_igraph(block: Block) -> np.ndarray:
        restarts, solved, scores = method.restarts(block.clues), {}, []
        for entry, votes in zip(
            block.entries, block.counts[block.sentence] if plain else block.others, strict=True
        ):
            senses, key = lexicon.senses(entry[None]), votes.tobytes()
            if len(senses) > 1 and key not in solved:
                reset = (votes @ restarts).tolist()
                solved[key] = np.array(
                    graph.personalized_pagerank(reset=reset, damping=DAMPING, weights="weight")
                )
            scores.append(
                method.weigh(senses, solved[key][lexicon.synsets[senses]])
                if len(senses) > 1
                else [1]
            )
        return np.concatenate(scores)

    ours, our_time = timed(method.scores(documents))
    theirs, their_time = timed(method.context_window.scores(with_igraph, documents, map))
    print(
        f"{'plain' if plain else 'word-to-word'}: {len(entries) / our_time:,.0f} words/s, "
        f"{their_time / our_time:.0f} times igraph, agreeing on {(ours == theirs).mean():.1%}",
        flush=True,
    )


compare(plain=True)
compare(plain=False)
