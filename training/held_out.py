"""The one split of SemCor that all training and tuning uses."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from sensegraph.core.lexicon import Lexicon
from sensegraph.loaders.corpora import Corpus, Document, Instance
from sensegraph.loaders.semcor import Text, read_semcor

_POS = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}


def split_semcor(data: Path) -> tuple[list[Text], list[Text]]:
    """The texts to train on, and every twelfth of those in which all content words are tagged."""
    texts = list(read_semcor(data / "semcor.zip", verbs_only_too=True))
    held_out = [text for text in texts if "brownv" not in text.name][6::12]
    names = {text.name for text in held_out}
    return [text for text in texts if text.name not in names], held_out


def held_out_corpus(texts: list[Text], lexicon: Lexicon) -> tuple[Corpus, dict[str, list[str]]]:
    documents, gold = [], {}
    for text in texts:
        instances = []
        for token in text.tokens:
            senses = [s for key in token.keys if (s := lexicon.sense(key)) is not None]
            if senses:
                id_ = f"{text.name}.{token.start}"
                gold[id_] = [lexicon.keys[sense] for sense in senses]
                lemma, rest = gold[id_][0].split("%")
                place = token.start, token.end, token.sentence
                instances.append(Instance(id_, lemma, _POS[rest[0]], *place))
        documents.append(Document(text.name, text.text, instances))
    return Corpus(documents, unified=True), gold


def sense_counts(texts: list[Text], lexicon: Lexicon) -> np.ndarray:
    senses = (lexicon.sense(key) for text in texts for token in text.tokens for key in token.keys)
    return np.bincount([s for s in senses if s is not None], minlength=len(lexicon.keys))


def without_held_out(lexicon: Lexicon, texts: list[Text]) -> Lexicon:
    """WordNet's counts come from SemCor, so they must forget the held-out documents."""
    seen = sense_counts(texts, lexicon)
    return replace(lexicon, counts=np.maximum(lexicon.counts - seen, 0))
