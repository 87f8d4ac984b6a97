"""WordNet's words, senses and synsets as arrays, for look-up without a database."""

import re
from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sensegraph._util import ragged

POS = "nvar"
NOUN, VERB, ADJECTIVE, ADVERB = range(4)

# In the order of WordNet's file numbers, as lexnames(5WN) lists them.
LEXNAMES = """
    adj.all adj.pert adv.all noun.Tops noun.act noun.animal noun.artifact noun.attribute noun.body
    noun.cognition noun.communication noun.event noun.feeling noun.food noun.group noun.location
    noun.motive noun.object noun.person noun.phenomenon noun.plant noun.possession noun.process
    noun.quantity noun.relation noun.shape noun.state noun.substance noun.time verb.body
    verb.change verb.cognition verb.communication verb.competition verb.consumption verb.contact
    verb.creation verb.emotion verb.motion verb.perception verb.possession verb.social
    verb.stative verb.weather adj.ppl
""".split()


@dataclass(frozen=True)
class Lexicon:
    """Synsets, senses and words are numbered by their place in these columns.

    An *entry* is a word in one part of speech, numbered `4 * word + pos`. Senses are sorted by
    entry and then by sense number, so an entry's senses, like a word's, are one range.
    """

    # By synset.
    synset_ids: list[str]
    names: list[str]
    glosses: list[str]
    lexnames: np.ndarray
    # By sense.
    keys: list[str]
    synsets: np.ndarray
    counts: np.ndarray
    proper: np.ndarray
    # Sorted, in lower case, with spaces between the parts of a multiword.
    words: list[str]
    # Entry e has the senses from first_sense[e] up to first_sense[e + 1].
    first_sense: np.ndarray
    irregular: dict[str, list[int]]

    def word(self, text: str) -> int | None:
        place = bisect_left(self.words, text)
        return place if self.words[place : place + 1] == [text] else None

    def entry(self, lemma: str, pos: int) -> int | None:
        word = self.word(lemma.lower().replace("_", " "))
        return None if word is None or not self.sizes[4 * word + pos] else 4 * word + pos

    def sense(self, key: str) -> int | None:
        """The sense with this key. Letter case is free, and `%3` may stand for `%5`."""
        lemma, _, rest = key.lower().partition("%")
        word = self.word(lemma.replace("_", " "))
        if word is None:
            return None
        wanted = (f"{lemma}%{rest}", f"{lemma}%{rest}".replace("%3", "%5"))
        senses = range(self.first_sense[4 * word], self.first_sense[4 * word + 4])
        return next((sense for sense in senses if self.keys[sense] in wanted), None)

    def synset(self, text: str) -> int | None:
        """The synset with this sense key, or this name. `plane.n.01` is also `airplane.n.01`."""
        if (sense := self.sense(text)) is not None:
            return int(self.synsets[sense])
        name = text.lower().replace(" ", "_")
        if name in self.names:
            return self.names.index(name)
        if found := re.fullmatch(r"(.+)\.([nvar])\.0*([1-9]\d*)", name):
            entry, rank = self.entry(found[1], POS.index(found[2])), int(found[3]) - 1
            if entry is not None and rank < self.sizes[entry]:
                return int(self.synsets[self.first_sense[entry] + rank])
        return None

    def senses(self, entries: np.ndarray) -> np.ndarray:
        """The senses of each entry, concatenated."""
        return ragged.ranges(self.first_sense[entries], self.sizes[entries])

    def by_entry(self, values: np.ndarray) -> np.ndarray:
        """The sum over each entry's senses."""
        return np.bincount(self.entries, values, minlength=len(self.sizes))

    def first_sense_scores(self, senses: np.ndarray) -> np.ndarray:
        """The prior, capped so that the first sense wins even where another has a higher count."""
        return np.minimum(self.prior[senses], self.prior[senses - self.ranks[senses]])

    @cached_property
    def sizes(self) -> np.ndarray:
        """How many senses each entry has."""
        return np.diff(self.first_sense)

    @cached_property
    def entries(self) -> np.ndarray:
        """The entry of each sense."""
        return ragged.owners(self.sizes)

    @cached_property
    def ranks(self) -> np.ndarray:
        """Each sense's place in its entry, from 0."""
        return np.arange(len(self.keys)) - self.first_sense[self.entries]

    @cached_property
    def entry_counts(self) -> np.ndarray:
        return self.by_entry(self.counts)

    @cached_property
    def frequencies(self) -> np.ndarray:
        """Each sense's corpus count, smoothed toward WordNet's order of senses."""
        return self.counts + smoothing(self.ranks)

    @cached_property
    def prior(self) -> np.ndarray:
        """P(sense | entry)."""
        return self.frequencies / self.by_entry(self.frequencies)[self.entries]

    def lemmas(self, synsets: np.ndarray) -> dict[int, list[str]]:
        """The words of each of these synsets, the most frequent first."""
        lemmas: dict[int, list[str]] = {synset: [] for synset in synsets.tolist()}
        senses = np.flatnonzero(np.isin(self.synsets, synsets))
        senses = senses[np.argsort(-self.counts[senses], kind="stable")]
        words = self.entries[senses] // 4
        for synset, word in zip(self.synsets[senses].tolist(), words.tolist(), strict=True):
            lemmas[synset].append(self.words[word])
        return lemmas


def smoothing(ranks: np.ndarray) -> np.ndarray:
    return 1 / np.sqrt(ranks + 1)
