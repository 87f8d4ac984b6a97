"""SemCor in NLTK's layout, and the one split of it that all training and tuning uses."""

import zipfile
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from lxml import etree

from sensegraph.contexts import join_tokens
from sensegraph.lexicon import Lexicon
from sensegraph.loaders.corpora import Corpus, Document, Instance

_POS = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}


@dataclass(frozen=True)
class Token:
    start: int
    end: int
    sentence: int
    keys: list[str]
    attributes: dict[str, str]


@dataclass(frozen=True)
class Text:
    name: str
    text: str
    tokens: list[Token]
    held_out: bool


def read_semcor(path: Path) -> list[Text]:
    texts = []
    with zipfile.ZipFile(path) as archive:
        for name in sorted(name for name in archive.namelist() if name.endswith(".xml")):
            root = etree.fromstring(archive.read(name))
            elements = [(n, e) for n, sentence in enumerate(root.iter("s")) for e in sentence]
            text, spans = join_tokens(element.text or "" for _, element in elements)
            tokens = [
                Token(*span, sentence, _keys(element), dict(element.attrib))
                for (sentence, element), span in zip(elements, spans, strict=True)
            ]
            # Every twelfth of the documents in which all content words are tagged.
            held_out = "brownv" not in name and len(texts) % 12 == 6
            texts.append(Text(name, text, tokens, held_out))
    return texts


def _keys(element: etree._Element) -> list[str]:
    """A name that SemCor tags only as some person, group or location has no sense of its own."""
    if "lexsn" not in element.attrib or "pn" in element.attrib:
        return []
    return [f"{element.get('lemma')}%{part}".lower() for part in element.get("lexsn").split(";")]


def held_out_corpus(texts: list[Text], lexicon: Lexicon) -> tuple[Corpus, dict[str, list[str]]]:
    documents, gold = [], {}
    for text in (text for text in texts if text.held_out):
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
    seen = sense_counts([text for text in texts if text.held_out], lexicon)
    return replace(lexicon, counts=np.maximum(lexicon.counts - seen, 0))
