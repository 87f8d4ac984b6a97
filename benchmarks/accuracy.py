"""Every method's accuracy on the test sets, and what the graph adds to the default one."""

import json
import sys
from pathlib import Path

import numpy as np
from common import calibration_error, interval, test_set

from sensegraph import Graph, Tagger
from sensegraph.core.options import MethodOptions
from sensegraph.evaluation.answers import answer
from sensegraph.evaluation.comparison import Run
from sensegraph.evaluation.scoring import GoldScorer, scores
from sensegraph.wsd.neural import model, sense_vectors
from sensegraph.wsd.neural.context import ContextModel

CASES = Path(__file__).parents[1] / "tests" / "data" / "user-cases.jsonl"
METHODS = [
    {"method": "first-sense"},
    {"method": "random"},
    *(
        {"method": method, "graph": graph} | options
        for method, options in (
            ("gm", {"engine": "matrix"}),
            ("extgm", {"engine": "matrix"}),
            ("degree", {}),
            ("ppr", {"plain": True}),
            ("ppr", {}),
        )
        for graph in ("wordnet", "both")
    ),
    {"method": "blend", "semcor": Path(sys.argv[1]) / "semcor.zip"},
    {},
]


def hits(answers: dict, gold: dict) -> np.ndarray:
    return np.array(
        [id_ in answers and answers[id_][0] in keys for id_, keys in gold.items()], float
    )


def methods(graph: Graph, sets: dict) -> None:
    print("F1 on task 7, its nouns, and ALL")
    for options in METHODS:
        disambiguator = graph.disambiguator(MethodOptions(**options))
        found = {
            name: f1s(*each, Run.of(disambiguator, each[0]).keys) for name, each in sets.items()
        }
        print(*found["task 7"][:2], found["ALL"][0], options, flush=True)


def f1s(corpus, gold: dict, keys: dict) -> list[str]:
    judge = GoldScorer(corpus, gold)
    return [f"{each.f1:.1f}" for each in scores(judge.outcomes(keys), judge.by_part_of_speech())]


def default_method(graph: Graph, sets: dict) -> None:
    corpus, gold = sets["ALL"]
    answers = answer(graph.disambiguator(MethodOptions()), corpus)
    right = hits(answers, gold)
    first = hits(answer(graph.disambiguator(MethodOptions(method="first-sense")), corpus), gold)
    print("ALL", interval(right))
    print(
        "ALL without semeval2007",
        interval(right[[not id_.startswith("semeval2007") for id_ in gold]]),
    )
    print("ALL, where the first sense is wrong", interval(right[first == 0]))
    error = calibration_error(np.array([answers[id_][1] for id_ in gold]), right)
    print(f"ALL, calibration error {error:.3f}")

    tagger, raw = Tagger(graph), {}
    for document, tags in zip(
        corpus.documents, tagger.pipe(each.text for each in corpus.documents), strict=True
    ):
        spans = {(tag.start, tag.end): [tag.sense_key] for tag in tags}
        raw |= {
            each.id: spans[each.start, each.end]
            for each in document.instances
            if (each.start, each.end) in spans
        }
    print("ALL from raw text, a missed span counting as wrong", interval(hits(raw, gold)))
    print(f"ALL from raw text, F1 {f1s(corpus, gold, raw)[0]}")

    cases, passed = [json.loads(line) for line in CASES.read_text("utf-8").splitlines()], 0
    for case in cases:
        spans = {(tag.start, tag.end): tag.sense_key for tag in tagger.tag(case["text"])}
        passed += all(
            spans.get((word["start"], word["end"])) in word["keys"] for word in case["expect"]
        ) and not any(
            start < word["end"] and word["start"] < end
            for word in case.get("absent", [])
            for start, end in spans
        )
    print(f"user cases {passed} of {len(cases)}")


def ablation(graph: Graph, sets: dict) -> None:
    """The same weights, with groups of neighbours left out of the sense vectors."""
    disambiguator, cache = graph.disambiguator(MethodOptions()), graph.home.cache
    whole = {
        name: hits(answer(disambiguator, corpus), gold) for name, (corpus, gold) in sets.items()
    }
    for groups in (model.NEIGHBOURS, model.NEIGHBOURS[:2], model.NEIGHBOURS[2:], ()):
        spec, knowledge = disambiguator.spec, disambiguator.knowledge
        vectors = sense_vectors.build(spec, knowledge, cache, groups)
        encoder = disambiguator.model.scorer.encoder
        disambiguator.method = ContextModel(spec, knowledge, encoder, vectors)
        for name, (corpus, gold) in sets.items():
            answers = answer(disambiguator, corpus)
            right = hits(answers, gold)
            error = calibration_error(
                np.array([answers.get(id_, (0, 0))[1] for id_ in gold]), right
            )
            print(
                groups,
                name,
                f"recall {100 * right.mean():.1f}, change",
                interval(right - whole[name]),
                f"calibration {error:.3f}",
            )


if __name__ == "__main__":
    test_sets = {name: test_set(Path(sys.argv[1]), name) for name in ("task 7", "ALL")}
    for part in (methods, default_method, ablation):
        if part.__name__ in (sys.argv[2:] or [part.__name__]):
            part(Graph(), test_sets)
