"""Evaluation corpora: SemEval-2007 task 7, the unified all-words format, and their key files."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from lxml import etree

from sensegraph._util import limits
from sensegraph._util.errors import SensegraphError
from sensegraph.core.contexts import join_tokens
from sensegraph.core.parts_of_speech import WORDNET_POS
from sensegraph.core.sense_names import EXAMPLES, sense_key, synset_id
from sensegraph.loaders.files import read_lines, unpacked
from sensegraph.loaders.markup import parse_xml

NO_SENSE = "U"  # Senseval's "unassignable"
_SENSEVAL_TAGS = (NO_SENSE, "P")  # P is a proper name
_WEIGHTED = re.compile(r"(.+?)(?:/([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,2})?))?")
_SENSE = re.compile(r"[UP]|[^%]+%[^%/,]+|\d{8}-[nvar]|.+\.[nvars]\.\d+")
_TASK_7_ID = re.compile(r"d\d+\.s\d+\.t\d+")


@dataclass(frozen=True, slots=True)
class Instance:
    id: str
    lemma: str
    pos: str
    start: int
    end: int
    sentence: int


@dataclass(frozen=True)
class Document:
    id: str
    text: str
    instances: list[Instance]


@dataclass(frozen=True)
class Corpus:
    documents: list[Document]
    # Task 7's key lines start with the document's id; unified ones do not.
    unified: bool
    gold: dict[str, list[str]] = field(default_factory=dict)  # where the corpus holds its own
    raw: bool = False  # instances have no lemma or part of speech, and may have no sense

    @property
    def instances(self) -> list[Instance]:
        return [instance for document in self.documents for instance in document.instances]


def read_xml(path: Path) -> etree._Element:
    with unpacked(path.open("rb"), str(path)) as file:
        data = file.read(limits.WHOLE_FILE + 1)
    limits.check(len(data), limits.WHOLE_FILE, str(path), "bytes")
    return parse_xml(data, str(path))


def read_corpus(path: Path) -> Corpus:
    return all_words_corpus(read_xml(path), path)


def all_words_corpus(root: etree._Element, path: Path) -> Corpus:
    for inner in root.xpath("(//text[ancestor::text] | //sentence[ancestor::sentence])[1]"):
        raise SensegraphError(
            f"{path}, line {inner.sourceline}: a <text> or <sentence> stands inside another."
        )
    documents = [_document(path, text) for text in root.iter("text")]
    corpus = Corpus(
        documents,
        unified=root.find(".//instance[@pos='NOUN']") is not None or root.find(".//wf") is not None,
    )
    if not corpus.instances:
        raise SensegraphError(
            f"{path} has no <text><sentence><instance> elements. Give a corpus in the format of "
            "SemEval-2007 task 7, the unified all-words format, UFSAC or SemCor, or labelled "
            "spans in a .jsonl file."
        )
    seen = set()
    for instance in corpus.instances:
        if instance.id in seen:
            raise SensegraphError(f"{path}: two instances have the id {instance.id}.")
        seen.add(instance.id)
    return corpus


def _document(path: Path, text: etree._Element) -> Document:
    tokens = [
        (token, element, number)
        for number, sentence in enumerate(text.iter("sentence"))
        for token, element in _tokens(sentence)
    ]
    joined, spans = join_tokens(token for token, _, _ in tokens)
    instances = []
    for (_, element, sentence), (start, end) in zip(tokens, spans, strict=True):
        if element is None:
            continue
        id_, lemma = element.get("id"), element.get("lemma")
        if not (id_ and lemma and (pos := WORDNET_POS.get(element.get("pos", "").upper()))):
            raise SensegraphError(
                f"{path}, line {element.sourceline}: an instance needs an id, a lemma, and a pos "
                "of a noun, verb, adjective or adverb, such as n, NOUN or NN."
            )
        instances.append(Instance(id_, lemma, pos, start, end, sentence))
    return Document(text.get("id", ""), joined, instances)


def _tokens(sentence: etree._Element) -> Iterator[tuple[str, etree._Element | None]]:
    yield from ((token, None) for token in (sentence.text or "").split())
    for child in sentence:
        word = " ".join((child.text or "").split())
        if child.tag == "instance":
            yield word or child.get("lemma", ""), child
        elif word:
            yield word, None
        yield from ((token, None) for token in (child.tail or "").split())


def label(name: str, place: str) -> str:
    """A sense's name in the one spelling in which it is compared."""
    try:
        return name if name in _SENSEVAL_TAGS else synset_id(name) or sense_key(name)
    except SensegraphError as error:
        raise SensegraphError(f"{place}: {error}") from None


def read_keys(path: Path, corpus: Corpus) -> dict[str, list[str]]:
    """The gold senses, by instance."""
    keys = {}
    for place, id_, known, senses in _key_lines(path, corpus):
        if not known:
            raise _no_instance(place, id_)
        if senses:
            keys[id_] = [name for name, _ in senses]
    return keys


def read_answers(path: Path, corpus: Corpus) -> tuple[dict[str, dict[str, float]], int]:
    """Each instance's answers with their weights, and the number of lines for no instance."""
    answers, strays = {}, []
    for place, id_, known, senses in _key_lines(path, corpus):
        if not known:
            strays.append((place, id_))
        elif all(weight is None for _, weight in senses):
            # Task 7's own scorer reads no further than the first key.
            only = 1 if not corpus.unified and _TASK_7_ID.fullmatch(id_) else None
            answers[id_] = {name: 1.0 for name, _ in senses[:only]}
        else:
            answers[id_] = defaultdict(float)
            for name, weight in senses:
                answers[id_][name] += 1 if weight is None else weight
    if strays and not answers:
        raise _no_instance(*strays[0])
    return {id_: each for id_, each in answers.items() if any(each.values())}, len(strays)


def _key_lines(
    path: Path, corpus: Corpus
) -> Iterator[tuple[str, str, bool, list[tuple[str, float | None]]]]:
    """Each line's place, its id, whether that is an instance's, and its senses with their weights.

    A line may start with a document's id, whatever the corpus.
    """
    ids, seen = {instance.id for instance in corpus.instances}, set()
    for number, line in enumerate(read_lines(path), 1):
        place, fields = f"{path}, line {number}", line.lstrip("\ufeff").partition("!!")[0].split()
        at = int(len(fields) > 1 and fields[1] in ids)
        if not fields:
            continue
        if fields[at] not in ids:
            yield place, fields[int(len(fields) > 2 and "%" not in fields[1])], False, []
            continue
        if fields[at] in seen:
            raise SensegraphError(f"{place}: a second line for {fields[at]}.")
        seen.add(fields[at])
        names = " ".join(fields[at + 1 :]).replace(";", " ").split()
        yield place, fields[at], True, [_weighted(name, place) for name in names]


def _weighted(text: str, place: str) -> tuple[str, float | None]:
    found = _WEIGHTED.fullmatch(text)
    name, weight = (label(found[1], place), found[2]) if found else (text, None)
    if not _SENSE.fullmatch(name) or (weight and not 0 <= float(weight) < 1e100):
        raise SensegraphError(
            f"{place}: {text[:80]!r} is not a sense. Give {EXAMPLES}, and any weight after a slash."
        )
    return name, float(weight) if weight else None


def _no_instance(place: str, id_: str) -> SensegraphError:
    return SensegraphError(
        f"{place}: the corpus has no instance {id_}. Give the key file that belongs to it."
    )


def key_lines(corpus: Corpus, answers: Mapping[str, Iterable[str]]) -> str:
    return "".join(
        " ".join([*[document.id] * (not corpus.unified), instance.id, *answers[instance.id]]) + "\n"
        for document in corpus.documents
        for instance in document.instances
        if instance.id in answers
    )
