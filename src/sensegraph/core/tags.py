"""What tagging gives. The attributes are the fields of `wsd tag --json`."""

from typing import Any

from msgspec import Struct

from sensegraph._util.errors import needs_extra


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
    # For a split phrasal verb, whose span is the verb alone: the start and end of its particle.
    particle: tuple[int, int] | None = None

    def to_nltk(self, wordnet: Any = None) -> Any:
        """NLTK's `Synset`, from the given reader of WordNet 3.0 or else from sensegraph's copy."""
        if wordnet is None:
            with needs_extra("nltk", "to_nltk()"):
                from sensegraph.loaders.nltk_reader import wordnet_reader
            wordnet = wordnet_reader()
        # By key, since NLTK's versions differ in how they name satellite adjectives.
        return wordnet.lemma_from_key(self.sense_key).synset()


class Span(Struct, frozen=True):
    """A span to tag. Its lemma and part of speech (n, v, a or r) are found if not given."""

    start: int
    end: int
    lemma: str | None = None
    pos: str | None = None
