"""What tagging gives. The attributes are the fields of `wsd tag --json`."""

from msgspec import Struct


class Alternative(Struct, frozen=True, gc=False):
    sense_key: str
    synset: str
    gloss: str
    probability: float


class Tag(Struct, frozen=True, gc=False, omit_defaults=True):
    """A span of a document and its sense. `document_text[start:end] == text`."""

    document: int | str
    start: int
    end: int
    text: str
    sentence: int
    lemma: str
    pos: str
    sense_key: str
    synset: str
    gloss: str
    supersense: str
    probability: float
    alternatives: tuple[Alternative, ...]
    # For coarse tagging: the keys of the senses that `probability` is summed over.
    cluster: tuple[str, ...] | None = None


class Span(Struct, frozen=True):
    """A span to tag. Its lemma and part of speech (n, v, a or r) are found if not given."""

    start: int
    end: int
    lemma: str | None = None
    pos: str | None = None
