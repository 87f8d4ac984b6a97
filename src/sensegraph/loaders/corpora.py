"""Evaluation corpora: SemEval-2007 task 7, the unified all-words format, and their key files."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from lxml import etree

from sensegraph._util import limits
from sensegraph._util.errors import SensegraphError
from sensegraph.core.contexts import join_tokens
from sensegraph.loaders.files import read_lines
from sensegraph.loaders.markup import parse_xml

_POS = {"noun": "n", "verb": "v", "adj": "a", "adv": "r", "s": "a"} | {pos: pos for pos in "nvar"}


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

    @property
    def instances(self) -> list[Instance]:
        return [instance for document in self.documents for instance in document.instances]


def read_corpus(path: Path) -> Corpus:
    with path.open("rb") as file:
        data = file.read(limits.WHOLE_FILE + 1)
    limits.check(len(data), limits.WHOLE_FILE, str(path), "bytes")
    root = parse_xml(data, str(path))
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
            "SemEval-2007 task 7 or the unified all-words format."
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
        id_, lemma, pos = element.get("id"), element.get("lemma"), element.get("pos", "").lower()
        if not id_ or not lemma or pos not in _POS:
            raise SensegraphError(
                f"{path}, line {element.sourceline}: an instance needs an id, a lemma, and a pos "
                "that is n, v, a, r, NOUN, VERB, ADJ or ADV."
            )
        instances.append(Instance(id_, lemma, _POS[pos], start, end, sentence))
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


def read_keys(path: Path, corpus: Corpus) -> dict[str, list[str]]:
    """Sense keys in lower case, by instance. Either corpus's layout of lines is read."""
    ids = {instance.id for instance in corpus.instances}
    keys: dict[str, list[str]] = {}
    for number, line in enumerate(read_lines(path), 1):
        fields = line.partition("!!")[0].split()
        if not fields:
            continue
        names = [field for field in fields if "%" not in field]
        senses = [field.lower() for field in fields[len(names) :]]
        if not 1 <= len(names) <= 2 or names != fields[: len(names)]:
            raise SensegraphError(
                f"{path}, line {number}: expected an instance's id, then sense keys."
            )
        if names[-1] not in ids:
            raise SensegraphError(
                f"{path}, line {number}: the corpus has no instance {names[-1]}. "
                "Give the key file that belongs to it."
            )
        if names[-1] in keys:
            raise SensegraphError(f"{path}, line {number}: a second line for {names[-1]}.")
        keys[names[-1]] = senses
    return {id_: senses for id_, senses in keys.items() if senses}


def key_lines(corpus: Corpus, answers: dict[str, list[str]]) -> str:
    return "".join(
        " ".join([*[document.id] * (not corpus.unified), instance.id, *answers[instance.id]]) + "\n"
        for document in corpus.documents
        for instance in document.instances
        if instance.id in answers
    )
