"""Corpora that hold their own gold senses: UFSAC, SemCor, and labelled spans in JSON Lines."""

from collections.abc import Iterable
from pathlib import Path

import msgspec
from lxml import etree

from sensegraph._util.errors import SensegraphError
from sensegraph.core.contexts import join_tokens
from sensegraph.core.sense_names import KEY_POS
from sensegraph.loaders.corpora import NO_SENSE, Corpus, Document, Instance, label
from sensegraph.loaders.files import read_lines
from sensegraph.loaders.records import decode
from sensegraph.loaders.semcor import Text, Token

_Labels = str | list[str] | msgspec.UnsetType | None


class _Span(msgspec.Struct):
    start: int
    end: int
    senses: _Labels = msgspec.UNSET
    sense: _Labels = msgspec.UNSET
    synsets: _Labels = msgspec.UNSET
    keys: _Labels = msgspec.UNSET
    none: bool = False


class _Passage(msgspec.Struct):
    text: str
    id: int | str | None = None
    spans: list[_Span] = []
    words: list[_Span] = []
    labels: list[_Span] = []


def ufsac_texts(root: etree._Element) -> Iterable[Text]:
    for document in root.findall(".//document") or [root]:
        sentences = enumerate(document.iter("sentence"))
        words = [(number, word) for number, each in sentences for word in each.findall("word")]
        text, spans = join_tokens(word.get("surface_form", "") for _, word in words)
        tokens = [
            Token(*span, number, word.get("wn30_key", "").replace(";", " ").split(), word.attrib)
            for (number, word), span in zip(words, spans, strict=True)
        ]
        yield Text(document.get("id", ""), text, tokens)


def keyed_corpus(texts: Iterable[Text], path: Path) -> Corpus:
    """Each word with a sense key is an instance, whose lemma and part of speech are the key's."""
    documents, gold = [], dict[str, list[str]]()
    for number, text in enumerate(texts):
        instances = []
        for at, token in enumerate(text.tokens):
            keys = [label(key, str(path)) for key in token.keys]
            lemma, _, rest = next((key for key in keys if "%" in key), "").partition("%")
            if pos := KEY_POS.get(rest[:1]):
                id_ = token.attributes.get("id")
                if not id_ or id_ in gold:
                    id_ = f"d{number:03}.s{token.sentence:03}.w{at:03}"
                instances.append(Instance(id_, lemma, pos, token.start, token.end, token.sentence))
                gold[id_] = keys
        documents.append(Document(text.name, text.text, instances))
    if not gold:
        raise SensegraphError(
            f"No word in {path} has a key of WordNet 3.0: wn30_key in UFSAC, or lexsn in SemCor."
        )
    return Corpus(documents, unified=True, gold=gold)


def read_labelled_spans(path: Path) -> Corpus:
    documents, gold = [], {}
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip():
            continue
        place, instances = f"{path}, line {number}", []
        passage = decode(line, _Passage, f"{place}: not a text with labelled spans")
        for at, span in enumerate(passage.spans + passage.words + passage.labels):
            if not 0 <= span.start < span.end <= len(passage.text):
                raise SensegraphError(
                    f"{place}: the span {span.start} to {span.end} is not within the text."
                )
            instances.append(Instance(id_ := f"d{number}.t{at}", "", "", span.start, span.end, 0))
            gold[id_] = _labels(span, place)
        name = number if passage.id is None else passage.id
        documents.append(Document(str(name), passage.text, instances))
    if not gold:
        raise SensegraphError(
            f"{path} has no labelled spans. Give lines like "
            '{"text": "A bank.", "spans": [{"start": 2, "end": 6, "senses": ["bank.n.01"]}]}'
        )
    return Corpus(documents, unified=True, gold=gold, raw=True)


def _labels(span: _Span, place: str) -> list[str]:
    fields = [f for f in (span.senses, span.sense, span.synsets, span.keys) if f != msgspec.UNSET]
    if not (fields or span.none):
        raise SensegraphError(f'{place}: the span at {span.start} has no "senses".')
    names = [name for f in fields if f for name in ([f] if isinstance(f, str) else f)]
    labels = [NO_SENSE if name.lower() == "none" else label(name, place) for name in names]
    return labels + [NO_SENSE] * (span.none or not labels)
