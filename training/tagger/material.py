"""The texts to train on, dealt out as batches, and those that are held out."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path

import numpy as np
import torch

from sensegraph import Graph
from sensegraph.core.lexicon import Lexicon
from sensegraph.core.schema import TABLES
from sensegraph.encoder.glosses import embed_glosses
from sensegraph.encoder.runtime import Encoder
from sensegraph.encoder.spec import Description
from sensegraph.encoder.words import Vocabulary
from sensegraph.loaders.semcor import Text
from sensegraph.wsd.neural.model import proper_shares
from training.held_out import split_semcor, without_held_out
from training.tagger import augmenting, batches, sources
from training.tagger.batches import Document, Example, Tensors

# Windows in a step, by source.
MIX = {
    "semcor": 10,
    "verbs": 2,
    "masc": 3,
    "written": 60,
    "modern": 14,
    "examples": 14,
    "glosses": 4,
    "links": 10,
    "compounds": 4,
    "languages": 4,
}
_WINDOWS_PER_CHECK = 60


class Material:
    def __init__(
        self, data: Path, description: Description, without: Iterable[str] = (), seed: int = 0
    ) -> None:
        torch.manual_seed(0)
        self.rng, graph = np.random.default_rng(seed), Graph()
        self.knowledge, self.cache = graph.snapshot(linked=True).knowledge, graph.home.cache
        self.frozen = Encoder(self.cache, description.gloss_encoder)
        self.tokenizer = Encoder(self.cache, description.base).tokenizer
        self.glosses = embed_glosses(self.frozen, self.knowledge.lexicon)
        semcor, held_out = split_semcor(data)
        self.lexicon = lexicon = without_held_out(self.knowledge.lexicon, held_out)
        self.vocabulary = Vocabulary(lexicon, self.tokenizer, description.window_pieces)
        self._proper, self._names = proper_shares(lexicon), augmenting.Names(lexicon, self.rng)
        self._streams: dict[str, Iterator[Example]] = {}
        self._without = set(without)

        with graph.store.reading() as session:
            synsets = session.read(TABLES["Synset"], ["id", "examples"]).sort_values("id")
            edges = session.read(TABLES["COMMONSENSE"])
            assertions = session.read(TABLES["ASSERTS"], ["id", "start", "end"])
        links = edges.drop(columns=["start", "end"]).merge(
            assertions, left_on="assertion", right_on="id"
        )
        written, written_held_out = sources.written(lexicon)
        modern, modern_held_out = sources.modern(lexicon)
        self.examples = written
        self.held_out = {
            "semcor": [sources.from_semcor(text, lexicon) for text in held_out],
            "modern": modern_held_out,
            "written": written_held_out,
        }

        relabelled = {} if "relabelled" in self._without else sources.relabelled()
        for name, verbs in (("semcor", False), ("verbs", True)):
            texts = (text for text in semcor if ("brownv" in text.name) == verbs)
            self.add(name, (_counted(text, lexicon, relabelled) for text in texts))
        self.add("modern", (Document(text, Counter()) for text in modern))
        # These label single words even inside a multiword.
        for name in ("masc", "glosses"):
            texts = sources.from_json_lines(data / "training" / f"{name}.jsonl.gz", lexicon)
            self.add(name, (Document(text, Counter(), teaches_lemmas=False) for text in texts))
        for name, texts in {
            "written": written,
            "examples": sources.from_examples(synsets["examples"].tolist(), lexicon),
            "links": sources.from_links(links, lexicon),
            "compounds": augmenting.bare_compounds(lexicon, self.rng),
            "languages": augmenting.languages(sources.foreign(), modern, self.rng),
        }.items():
            self.add(name, (Document(text, None) for text in texts))

    def add(self, name: str, documents: Iterable[Document]) -> None:
        if name not in self._without and (found := list(documents)):
            self._streams[name] = self._endless(found)

    def _endless(self, documents: list[Document]) -> Iterator[Example]:
        while True:
            renamed = [
                each._replace(labelled=self._names.vary(each.labelled)) for each in documents
            ]
            yield from batches.examples(renamed, self.vocabulary, self.rng)

    def deal(self, mix: dict[str, int]) -> tuple[list[Example], bool]:
        """So many windows from each source, and whether senses have their ConceptNet neighbours.

        Users load other ConceptNets or none, so the model must also work without one. Links are
        taught in those steps, where they cannot give their own answers away.
        """
        with_links = self.rng.random() < 0.5
        names = [
            name for name in mix if name in self._streams and (name != "links" or not with_links)
        ]
        return [e for name in names for e in islice(self._streams[name], mix[name])], with_links

    def batch(self, chosen: list[Example], disturbed: bool = True) -> Tensors:
        arrays = batches.arrays(
            chosen, self.vocabulary, self._proper, self.rng if disturbed else None
        )
        return {name: torch.tensor(each) for name, each in arrays.items()}

    @cached_property
    def held_out_batches(self) -> dict[str, list[Tensors]]:
        found, rng = {}, np.random.default_rng(0)
        for name, texts in self.held_out.items():
            windows = batches.examples(
                [Document(t, Counter()) for t in texts], self.vocabulary, rng
            )
            found[name] = [
                self.batch(windows[at : at + _WINDOWS_PER_CHECK], disturbed=False)
                for at in range(0, len(windows), _WINDOWS_PER_CHECK)
            ]
        return found


def _counted(text: Text, lexicon: Lexicon, relabelled: sources.Relabelled) -> Document:
    """WordNet's counts are of the original labels."""
    original = sources.from_semcor(text, lexicon)
    counts = Counter(sense for label in original.labels for sense in label.senses)
    return Document(sources.from_semcor(text, lexicon, relabelled), counts)
