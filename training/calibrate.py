"""Print `CALIBRATION` for wsd/model.py, fitted on held-out SemCor and semeval2007."""

import sys
from pathlib import Path

import numpy as np
from held_out import held_out_corpus, split_semcor, without_held_out
from scipy.optimize import minimize

from sensegraph import Graph
from sensegraph._util import ragged
from sensegraph.encoder.runtime import Encoder
from sensegraph.evaluation.answers import contexts
from sensegraph.loaders.corpora import read_corpus, read_keys
from sensegraph.wsd.neural import model
from sensegraph.wsd.neural.context import ContextModel
from sensegraph.wsd.neural.sense_vectors import sense_vectors


class Sample:
    def __init__(self, method: ContextModel, lexicon, corpus, gold) -> None:
        documents = list(contexts(corpus, lexicon))
        entries = np.concatenate([context.entry for _, context in documents])
        senses, self.sizes = lexicon.senses(entries), lexicon.sizes[entries]
        terms = []
        for alone in np.eye(3):  # a log probability is its one term, but for a constant
            method.scorer.calibration = alone
            terms.append(np.concatenate(list(method.scores(context for _, context in documents))))
        terms[1] = lexicon.prior[senses]
        self.terms = np.log(terms)
        keys = [gold[each.id] for instances, _ in documents for each in instances]
        self.right = np.array(
            [
                lexicon.keys[s] in keys[at]
                for s, at in zip(senses, ragged.owners(self.sizes), strict=True)
            ]
        )

    def surprise(self, calibration: np.ndarray) -> float:
        probabilities = ragged.softmax(calibration @ self.terms, self.sizes)
        return -np.log(ragged.sums(probabilities * self.right, self.sizes) + 1e-9).mean()

    def describe(self, calibration: np.ndarray) -> str:
        probabilities = ragged.softmax(calibration @ self.terms, self.sizes)
        best = ragged.argmax(probabilities, self.sizes)
        not_first = ~self.right[ragged.offsets(self.sizes)]
        right = self.right[best]
        return (
            f"right {right.mean():.3f}, not first {right[not_first].mean():.3f}, "
            f"expected {probabilities[best].mean():.3f}"
        )


def main(data: Path) -> None:
    graph = Graph()
    snapshot, encoder = graph.snapshot(linked=True), Encoder(graph.home.cache, model.WEIGHTS)
    method = ContextModel(
        snapshot.knowledge, encoder, sense_vectors(snapshot, graph.home.cache, "both")
    )
    lexicon, semcor = snapshot.knowledge.lexicon, split_semcor(data)[1]
    corpus = read_corpus(data / "allwords" / "semeval2007.data.xml")
    samples = {
        "held-out SemCor": Sample(
            method, without_held_out(lexicon, semcor), *held_out_corpus(semcor, lexicon)
        ),
        "semeval2007": Sample(
            method,
            lexicon,
            corpus,
            read_keys(data / "allwords" / "semeval2007.gold.key.txt", corpus),
        ),
    }
    fitted = minimize(
        lambda values: sum(each.surprise(values) for each in samples.values()), np.ones(3)
    ).x
    print("CALIBRATION =", tuple(fitted.round(2).tolist()))
    for variant, factors in {"fitted": 1, "less prior": [1, 0.6, 1], "no topic": [1, 1, 0]}.items():
        for name, sample in samples.items():
            print(f"{variant}, {name}:", sample.describe(fitted * factors))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
