"""The results on SemEval-2007 task 7: Chen and Liu's Tables 3 to 5, and Havasi et al.'s Table 1."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, Unpack

import numpy as np

from sensegraph._util import progress
from sensegraph.core.options import MethodKeywords, MethodName, MethodOptions, Source
from sensegraph.evaluation.comparison import Run
from sensegraph.evaluation.reproduction.results import BASELINE, OURS, PAPER, Table
from sensegraph.evaluation.scoring import GoldScorer
from sensegraph.evaluation.standard import open_corpus
from sensegraph.graph import Graph
from sensegraph.loaders.corpora import read_keys

_PATHS = {"paper": True, "engine": "matrix"}
# The paper's GM looks at the whole text, where --paper looks at three sentences.
_METHODS: dict[str, dict[str, Any]] = {
    "GM": {"method": "gm", "window": 1000, **_PATHS},
    "GM in three sentences": {"method": "gm", **_PATHS},
    "ExtGM": {"method": "extgm", **_PATHS},
    "Degree": {"method": "degree", "paper": True},
}
_ON_WORDNET = {"GM": 67.4, "ExtGM": 78.0}
_ON_BOTH = {"GM": 78.3, "ExtGM": 82.6}
_LINKERS = {PAPER: "profile", OURS: "learned"}
_ENTRANTS = {"NUS-PT": 82.5, "NUS-ML": 81.58, "LCC-WSD": 81.45, "GPLSI": 79.55}


class Task7:
    def __init__(self, graph: Graph, files: dict[str, Path]) -> None:
        self._graph, self._files = graph, files
        self._judge = judge = GoldScorer(*open_corpus(files["text"], files["gold"]))
        self._official = judge.outcomes(read_keys(files["baseline"], judge.corpus))
        self._nouns = judge.by_part_of_speech()["nouns"]
        self._both = Table("Table 3", "F1 on task 7's nouns, without back-off")
        self._alone = Table("Table 4", "F1 of ExtGM on those nouns with ConceptNet alone")
        self._backed_nouns = Table("Table 5, nouns", "F1 with back-off to the first sense")
        self._backed_all = Table("Table 5, all words", "F1 with back-off to the first sense")
        self._blend = Table("Blending", "Havasi, Speer and Pustejovsky's F1 on all words of task 7")

    def tables(self) -> Iterator[Table]:
        self._baselines()
        for name, options in _METHODS.items():
            outcomes = self._run(graph="wordnet", backoff=False, **options)[self._nouns]
            self._both.add(PAPER, f"{name}, WordNet", outcomes, _ON_WORDNET.get(name))
        self._graph.disambiguate_conceptnet(method="first-sense")
        self._alone.add(PAPER, "first-sense links", self._conceptnet_alone(), 56.5)
        for kind in _LINKERS:
            self._with_links(kind)
        self._our_methods()
        self._blending()
        yield from (self._both, self._alone, self._backed_nouns, self._backed_all, self._blend)

    def _run(
        self, method: str = MethodName.CONTEXT, **options: Unpack[MethodKeywords]
    ) -> np.ndarray:
        disambiguator = self._graph.disambiguator(MethodOptions(method=method, **options))
        return self._judge.outcomes(Run.of(disambiguator, self._judge.corpus).keys)

    def _conceptnet_alone(self) -> np.ndarray:
        return self._run(graph="conceptnet", backoff=False, **_METHODS["ExtGM"])[self._nouns]

    def _table_5(
        self,
        kind: str,
        label: str,
        outcomes: np.ndarray,
        published: tuple[float | None, float | None] = (None, None),
        against: str | None = None,
    ) -> None:
        self._backed_nouns.add(kind, label, outcomes[self._nouns], published[0], against)
        self._backed_all.add(kind, label, outcomes, published[1], against)

    def _baselines(self) -> None:
        first, random = self._run(method="first-sense"), self._run(method="random")
        official = "The task's first-sense file"
        self._table_5(BASELINE, official, self._official, (77.4, 78.9))
        self._table_5(BASELINE, "First sense", first, (77.4, 78.9), official)
        self._table_5(BASELINE, "Random sense", random, (63.5, 62.7))
        for table in (self._both, self._alone):
            table.add(BASELINE, "First sense", first[self._nouns], 77.4)
        self._both.add(BASELINE, "Random sense", random[self._nouns], 63.5)
        self._blend.add(BASELINE, "First sense", first, 78.89)
        self._both.quote("Degree, WordNet + Wikipedia", 79.4)
        for name, nouns, all_words in (("SUSSX-FR", 81.1, 77.0), ("NUS-PT", 82.3, 83.2)):
            self._backed_nouns.quote(name, nouns)
            self._backed_all.quote(name, all_words)
        for name, published in _ENTRANTS.items():
            self._blend.quote(name, published)

    def _with_links(self, kind: str) -> None:
        progress.say(f"Tables 3 to 5 with {_LINKERS[kind]} links")
        self._graph.disambiguate_conceptnet(method=_LINKERS[kind])
        links = f"{_LINKERS[kind]} links"
        for name, options in _METHODS.items():
            outcomes = self._run(backoff=False, **options)[self._nouns]
            label = f"{name}, WordNet + {links}"
            self._both.add(kind, label, outcomes, _ON_BOTH.get(name), f"{name}, WordNet")
        self._alone.add(kind, links, self._conceptnet_alone(), 60.1, "first-sense links")
        outcomes = self._run(**_METHODS["ExtGM"])
        self._table_5(kind, f"ExtGM, WordNet + {links}", outcomes, (84.1, 82.8), "First sense")

    def _our_methods(self) -> None:
        methods: dict[str, dict[str, Any]] = {
            "ExtGM, our scoring": {"method": "extgm", "engine": "matrix"},
            "PageRank, plain": {"method": "ppr", "plain": True},
            "PageRank, word-to-word": {"method": "ppr"},
            "The default tagger": {},
        }
        for label, options in methods.items():
            self._table_5(OURS, label, self._run(**options), against="First sense")

    def _blending(self) -> None:
        table, files = self._blend, self._files

        def blend(**options: Unpack[MethodKeywords]) -> np.ndarray:
            given: MethodKeywords = {"semcor": files["semcor"], "clusters": files["clusters"]}
            return self._run(method="blend", **given | options)

        whole = table.add(PAPER, "All sources", blend(paper=True), 80.8, "First sense")
        for source in Source:
            if source != Source.LINKS:
                outcomes = blend(paper=True, without=[source])
                table.add(PAPER, f"Without {source}", outcomes, against=whole)
        ours = table.add(OURS, "Our settings", blend(), against=whole)
        table.add(OURS, "Ours without glosses", blend(without=[Source.GLOSSES]), against=ours)
        table.add(OURS, "Ours without clusters", blend(clusters=None), against=ours)
