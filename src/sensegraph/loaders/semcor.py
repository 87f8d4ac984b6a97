"""SemCor 3.0 in NLTK's layout, zipped or not."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from lxml import etree

from sensegraph._util.errors import SensegraphError
from sensegraph.core.contexts import join_tokens
from sensegraph.loaders.archives import members
from sensegraph.loaders.markup import parse_xml


@dataclass(frozen=True, slots=True)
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


def read_semcor(path: Path, *, verbs_only_too: bool) -> Iterator[Text]:
    """In order of name. The section brownv has senses for its verbs only."""
    files = dict(
        members(
            path,
            lambda name: name.match("br-*.xml") and (verbs_only_too or "brownv" not in name.parts),
        )
    )
    if not files:
        raise SensegraphError(
            f"{path} holds no file like brown1/tagfiles/br-a01.xml. Give SemCor 3.0 as NLTK has it."
        )
    for name in sorted(files):
        yield semcor_text(parse_xml(files[name], f"{path}: {name}"), str(name))


def semcor_text(root: etree._Element, name: str) -> Text:
    elements = [(number, each) for number, s in enumerate(root.iter("s")) for each in s]
    text, spans = join_tokens(element.text or "" for _, element in elements)
    tokens = [
        Token(*span, sentence, _keys(element), dict(element.attrib))
        for (sentence, element), span in zip(elements, spans, strict=True)
    ]
    return Text(name, text, tokens)


def _keys(element: etree._Element) -> list[str]:
    """A name that SemCor tags only as some person, group or location has no sense of its own."""
    if "lexsn" not in element.attrib or "pn" in element.attrib:
        return []
    return [f"{element.get('lemma')}%{part}".lower() for part in element.get("lexsn").split(";")]
