"""The texts that the context model learns from, with whatever labels each has."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd
from semcor import Text, Token

from sensegraph.contexts import join_tokens
from sensegraph.lexicon import Lexicon
from sensegraph.loaders.corpora import read_corpus, read_keys

_AUXILIARY = re.compile(r"(?i)be|am|is|are|was|were|been|being|ha(ve|s|d|ving)|do(es)?|did|'\w+")

# Unlabelled English among NLTK's corpora. The test sets take text from the Wall Street Journal
# and the Brown corpus, so nothing from those is here.
_UNLABELLED = (
    "abc/*.txt",
    "europarl_raw/english/*.en",
    "gutenberg/austen-persuasion.txt",
    "gutenberg/b[ru]*.txt",
    "gutenberg/c*.txt",
    "gutenberg/edgeworth*.txt",
    "gutenberg/melville*.txt",
    "inaugural/[12][09]*.txt",
    "masc_tagged/written/*.txt",
    "movie_reviews/*/cv[0-5]*.txt",
    "state_union/*.txt",
    "webtext/[fow]*.txt",
)

_TEMPLATES = {
    "IsA": "{} is a kind of {}",
    "HasProperty": "{} is {}",
    "UsedFor": "{} is used for {}",
    "AtLocation": "you find {} in the {}",
    "CapableOf": "{} can {}",
    "HasSubevent": "when you {} , you {}",
    "HasFirstSubevent": "when you {} , first you {}",
    "HasLastSubevent": "when you {} , last you {}",
    "HasPrerequisite": "in order to {} , you need to {}",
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
    "Antonym": "{} is the opposite of {}",
    "Synonym": "{} means {}",
    "SimilarTo": "{} is similar to {}",
    "MannerOf": "to {} is a way to {}",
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
    labels: list[Label] = field(default_factory=list)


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


def from_corpus(data: Path, gold: Path, lexicon: Lexicon) -> Iterator[Labelled]:
    corpus = read_corpus(data)
    keys = read_keys(gold, corpus)
    for document in corpus.documents:
        labels = [
            Label(each.start, each.end, [lexicon.sense(key) for key in keys[each.id]])
            for each in document.instances
        ]
        yield Labelled(document.text, labels)


def from_examples(examples: list[list[str]], lexicon: Lexicon) -> Iterator[Labelled]:
    """Each of WordNet's examples uses some word of its synset."""
    senses = pd.Series(range(len(lexicon.keys))).groupby(lexicon.synsets).agg(list)
    for synset, texts in enumerate(examples):
        for text in texts:
            yield Labelled(text, [Label(0, len(text), senses[synset])])


def unlabelled(corpora: Path) -> Iterator[Labelled]:
    for path in sorted(path for pattern in _UNLABELLED for path in corpora.glob(pattern)):
        text = path.read_bytes().decode(errors="replace")
        if "masc_tagged" in path.parts:
            if "wsj" in path.name.lower():
                continue
            text, _ = join_tokens(token.rpartition("_")[0] for token in text.split())
        yield Labelled(text)


def assertion_sentence(relation: str, start: str, end: str) -> tuple[str, list[tuple[int, int]]]:
    """An assertion in words, and where its two concepts stand."""
    before, between, _ = _TEMPLATES.get(relation, "{} is related to {}").split("{}")
    second = len(before + start + between)
    spans = [(len(before), len(before + start)), (second, second + len(end))]
    return before + start + between + end, spans
