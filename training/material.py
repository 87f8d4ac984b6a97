"""The texts to train on, dealt out as batches."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import batches
import numpy as np
import sources
import torch
from batches import Document, Example
from bert import Tensors
from held_out import split_semcor, without_held_out

from sensegraph import Graph
from sensegraph.core.schema import TABLES
from sensegraph.encoder.glosses import embed_glosses
from sensegraph.encoder.runtime import Encoder
from sensegraph.encoder.words import Vocabulary
from sensegraph.wsd.neural import model


class Material:
    def __init__(self, data: Path) -> None:
        torch.manual_seed(0)
        self.rng, graph = np.random.default_rng(0), Graph()
        self.knowledge, self.base = graph.snapshot(linked=True).knowledge, Encoder(graph.home.cache)
        self.glosses = embed_glosses(self.base, self.knowledge.lexicon)
        semcor, held_out = split_semcor(data)
        lexicon = without_held_out(self.knowledge.lexicon, held_out)
        self._vocabulary = Vocabulary(lexicon, self.base.tokenizer)
        self._all_proper = model.proper_entries(lexicon)
        self._streams: dict[str, Iterator[Example]] = {}

        for name, verbs in (("all words", False), ("verbs", True)):
            texts = (
                sources.from_semcor(t, lexicon) for t in semcor if ("brownv" in t.name) == verbs
            )
            self.add(name, (Document(text, _sense_counts(text)) for text in texts))
        with graph.store.reading() as session:
            synsets = session.read(TABLES["Synset"], ["id", "examples"]).sort_values("id")
            edges = session.read(
                TABLES["COMMONSENSE"], ["assertion", "start_key", "end_key", "confidence", "exact"]
            )
            assertions = session.read(TABLES["ASSERTS"], ["id", "relation", "start", "end"])
        examples = sources.from_examples(synsets["examples"].tolist(), lexicon)
        links = edges.merge(assertions, left_on="assertion", right_on="id")
        self.add("examples", (Document(text, None) for text in examples))
        self.add("links", (Document(text, None) for text in sources.from_links(links, lexicon)))

        unseen = [Document(sources.from_semcor(text, lexicon), Counter()) for text in held_out]
        windows = batches.examples(unseen, self._vocabulary, self.rng)
        self.held_out = [
            self.batch(windows[at : at + 40], disturbed=False) for at in range(0, len(windows), 40)
        ]

    def add(self, name: str, documents: Iterable[Document]) -> None:
        self._streams[name] = self._endless(list(documents))

    def _endless(self, documents: list[Document]) -> Iterator[Example]:
        while True:
            yield from batches.examples(documents, self._vocabulary, self.rng)

    def deal(self, mix: dict[str, int]) -> tuple[list[Example], bool]:
        """So many windows from each source, and whether senses have their ConceptNet neighbours.

        Users load other ConceptNets or none, so the model must also work without one. Links are
        taught in those steps, where they cannot give their own answers away.
        """
        with_links = self.rng.random() < 0.5
        names = [name for name in mix if name != "links" or not with_links]
        return [
            each for name in names for each in islice(self._streams[name], mix[name])
        ], with_links

    def batch(self, chosen: list[Example], disturbed: bool = True) -> Tensors:
        rng = self.rng if disturbed else None
        arrays = batches.arrays(chosen, self._vocabulary, self._all_proper, rng)
        return {name: torch.tensor(each) for name, each in arrays.items()}


def _sense_counts(text: sources.Labelled) -> Counter[int]:
    return Counter(sense for label in text.labels for sense in label.senses)
