"""Print `CALIBRATION` for wsd/model.py, fitted on held-out SemCor and semeval2007, equally weighted."""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from semcor import held_out_corpus, read_semcor, without_held_out

from sensegraph import Graph, ragged
from sensegraph.encoder.runtime import Encoder
from sensegraph.evaluation.answers import contexts
from sensegraph.loaders.corpora import read_corpus, read_keys
from sensegraph.wsd import model
from sensegraph.wsd.context import ContextModel
from sensegraph.wsd.sense_vectors import sense_vectors


class Sample:
    def __init__(self, scorer: ContextModel, lexicon, corpus, gold) -> None:
        documents = list(contexts(corpus, lexicon))
        entries = np.concatenate([context.entry for _, context in documents])
        senses, self.sizes = lexicon.senses(entries), lexicon.sizes[entries]
        scores = np.concatenate(list(scorer.scores(context for _, context in documents)))
        self.terms = np.log([scores, lexicon.prior[senses]])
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
        return f"right {right.mean():.3f}, not first {right[not_first].mean():.3f}, expected {probabilities[best].mean():.3f}"


def main(data: Path) -> None:
    graph = Graph()
    snapshot, encoder = graph.snapshot(linked=True), Encoder(graph.home.cache, model.WEIGHTS)
    scorer = ContextModel(snapshot.knowledge, encoder, sense_vectors(snapshot, encoder, "both"))
    scorer.calibration = (1, 0)
    lexicon, semcor = snapshot.knowledge.lexicon, read_semcor(data / "semcor.zip")
    corpus = read_corpus(data / "allwords" / "semeval2007.data.xml")
    samples = {
        "held-out SemCor": Sample(
            scorer, without_held_out(lexicon, semcor), *held_out_corpus(semcor, lexicon)
        ),
        "semeval2007": Sample(
            scorer,
            lexicon,
            corpus,
            read_keys(data / "allwords" / "semeval2007.gold.key.txt", corpus),
        ),
    }
    fitted = minimize(
        lambda values: sum(each.surprise(values) for each in samples.values()), [1, 1]
    ).x
    print(f"CALIBRATION = ({fitted[0]:.2f}, {fitted[1]:.2f})")
    for share in (1, 0.8, 0.6):
        for name, sample in samples.items():
            print(f"prior x {share}, {name}:", sample.describe(fitted * [1, share]))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
