"""The texts that the context model learns from, with whatever labels each has."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from sensegraph.core.contexts import join_tokens
from sensegraph.core.lexicon import Lexicon
from sensegraph.loaders.semcor import Text, Token

_AUXILIARY = re.compile(r"(?i)be|am|is|are|was|were|been|being|ha(ve|s|d|ving)|do(es)?|did|'\w+")

# Prose from nltk_data. None of it overlaps a test set.
_PLAIN = (
    "abc/*.txt",
    "europarl_raw/english/ep-00-01-1*.en",
    "gutenberg/b[ru]*.txt",
    "gutenberg/c*.txt",
    "state_union/*.txt",
)
_TAGGED = "masc_tagged/*/*.txt"
_SENTENCES_PER_SENSE = 4
_TEMPLATES = {
    "IsA": "{} is a kind of {}",
    "HasProperty": "{} is {}",
    "UsedFor": "{} is used for {}",
    "AtLocation": "you find {} in the {}",
    "CapableOf": "{} can {}",
    "HasSubevent": "when you {}, you {}",
    "HasFirstSubevent": "when you {}, first you {}",
    "HasLastSubevent": "when you {}, last you {}",
    "HasPrerequisite": "in order to {}, you need to {}",
    "HasA": "{} has {}",
    "Causes": "{} causes {}",
    "MotivatedByGoal": "you would {} because you want {}",
    "ReceivesAction": "{} is something you {}",
    "Desires": "{} wants {}",
    "CausesDesire": "{} makes you want to {}",
    "DefinedAs": "{} is defined as {}",
    "LocatedNear": "{} is found near {}",
    "PartOf": "{} is part of {}",
    "MadeOf": "{} is made of {}",
}


@dataclass(frozen=True)
class Label:
    """Within this span stands a word with one of `senses`; with none, nothing there has a sense."""

    start: int
    end: int
    senses: list[int]


@dataclass(frozen=True)
class Labelled:
    text: str
    labels: list[Label]


def from_semcor(text: Text, lexicon: Lexicon) -> Labelled:
    labels = []
    for token in text.tokens:
        senses = [sense for key in token.keys if (sense := lexicon.sense(key)) is not None]
        if senses or _has_no_sense(token, text.text[token.start : token.end], lexicon):
            labels.append(Label(token.start, token.end, senses))
    return Labelled(text.text, labels)


def _has_no_sense(token: Token, word: str, lexicon: Lexicon) -> bool:
    """SemCor leaves words untagged for many reasons; these are the ones to learn from."""
    attributes = token.attributes
    if attributes.get("pn") == "person":
        entry = lexicon.entry(word, 0)
        famous = entry is not None and lexicon.proper[lexicon.first_sense[entry]]
        return not (famous and (" " in word or lexicon.sizes[entry] == 1))
    if " " in word or "dc" in attributes:
        return False
    if attributes.get("ot") == "notag":
        open_class = attributes.get("pos", "").startswith(("NN", "VB", "JJ"))
        return not open_class or _AUXILIARY.fullmatch(word) is not None
    return attributes.get("cmd") == "ignore"


def from_examples(examples: list[list[str]], lexicon: Lexicon) -> Iterator[Labelled]:
    """Each of WordNet's examples uses some word of its synset."""
    senses = pd.Series(range(len(lexicon.keys))).groupby(lexicon.synsets).agg(list)
    for synset, texts in enumerate(examples):
        for text in texts:
            yield Labelled(text, [Label(0, len(text), senses[synset])])


def from_links(links: pd.DataFrame, lexicon: Lexicon) -> Iterator[Labelled]:
    """Confident links as little sentences. They show everyday senses that SemCor lacks."""
    links = links[
        links["exact"] & (links["confidence"] > 0.8) & links["relation"].isin(list(_TEMPLATES))
    ]
    links = links.sort_values("assertion")
    rare = (
        links.groupby(key).cumcount() < _SENTENCES_PER_SENSE for key in ("start_key", "end_key")
    )
    for row in links[np.logical_or(*rare)].itertuples():
        before, between, _ = _TEMPLATES[row.relation].split("{}")
        text = before + row.start + between + row.end
        labels = [
            Label(len(before), len(before + row.start), [lexicon.sense(row.start_key)]),
            Label(len(text) - len(row.end), len(text), [lexicon.sense(row.end_key)]),
        ]
        yield Labelled(text, labels)


def unlabelled(corpora: Path) -> Iterator[str]:
    for path in (path for pattern in _PLAIN for path in sorted(corpora.glob(pattern))):
        yield path.read_text("utf-8", "replace")
    for path in sorted(corpora.glob(_TAGGED)):
        if "wsj" not in path.name:  # the test sets draw on the Wall Street Journal
            tokens = (token.rpartition("_")[0] for token in path.read_text("utf-8").split())
            yield join_tokens(filter(None, tokens))[0]
