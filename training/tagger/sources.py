"""The texts that the context model learns from, with whatever labels each has."""

import gzip
import json
import re
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from sensegraph.core.contexts import join_tokens
from sensegraph.core.lexicon import Lexicon
from sensegraph.loaders.semcor import Text, Token

FOLDER = Path(__file__).parents[1] / "data"
Relabelled = dict[tuple[str, int], list[str]]  # by document and offset

_WRITTEN_PER_HELD_OUT = 40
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


class Label(NamedTuple):
    """Within this span starts a word with one of `senses`; with none, nothing there has a sense."""

    start: int
    end: int
    senses: list[int]


class Labelled(NamedTuple):
    text: str
    labels: list[Label]
    foreign_until: int = 0  # the text before this is not English


def _senses(keys: Iterable[str], lexicon: Lexicon) -> list[int]:
    return [sense for key in keys if (sense := lexicon.sense(key)) is not None]


def _lines(path: Path) -> list[str]:
    return gzip.decompress(path.read_bytes()).decode().splitlines()


def written(lexicon: Lexicon) -> tuple[list[Labelled], list[Labelled]]:
    """The model-written sentences to train on, and those that are held out."""
    parts: tuple[list[Labelled], list[Labelled]] = [], []
    for key, marked in (line.split("\t") for line in _lines(FOLDER / "written.tsv.gz")):
        if senses := _senses([key], lexicon):
            label = Label(marked.index("["), marked.index("]") - 1, senses)
            held_out = zlib.crc32(marked.encode()) % _WRITTEN_PER_HELD_OUT == 0
            parts[held_out].append(Labelled(re.sub(r"[][]", "", marked), [label]))
    return parts


def modern(lexicon: Lexicon) -> list[list[Labelled]]:
    """The model-labelled texts to train on, and those that are held out."""
    names = "modern.jsonl.gz", "modern-held-out.jsonl.gz"
    return [list(from_json_lines(FOLDER / name, lexicon)) for name in names]


def foreign() -> list[str]:
    return _lines(FOLDER / "foreign.txt.gz")


def from_json_lines(path: Path, lexicon: Lexicon) -> Iterator[Labelled]:
    """Records of a `text` and its `labels`. One without `keys` says that no sense fits."""
    for record in map(json.loads, _lines(path)):
        labels = [
            Label(each["start"], each["end"], senses)
            for each in record["labels"]
            if (senses := _senses(each["keys"], lexicon)) or not each["keys"]
        ]
        if labels:
            yield Labelled(record["text"], sorted(labels))


def relabelled() -> Relabelled:
    rows = (line.split("\t") for line in _lines(FOLDER / "semcor-relabelled.tsv.gz"))
    return {(name, int(start)): keys.split() for name, start, keys in rows}


def from_semcor(text: Text, lexicon: Lexicon, changes: Relabelled | None = None) -> Labelled:
    labels, name = [], Path(text.name).stem
    for token in text.tokens:
        senses = _senses((changes or {}).get((name, token.start), token.keys), lexicon)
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
