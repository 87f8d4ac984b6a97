"""WordNet's words, senses and synsets as arrays, for look-up without a database."""

import re
from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sensegraph._util import ragged
from sensegraph.core import sense_names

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

    # By synset, in order of id.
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
        return _place(self.words, text)

    def synset_with_id(self, id_: str) -> int | None:
        return _place(self.synset_ids, id_)

    def entry(self, lemma: str, pos: int) -> int | None:
        word = self.word(lemma.lower().replace("_", " "))
        return None if word is None or not self.sizes[4 * word + pos] else 4 * word + pos

    def sense(self, name: str, word: str = "") -> int | None:
        """The sense with this key or, given any other name that `synset` reads, that synset's
        sense for `word`, or else for the word in the name, or else for the synset's first word."""
        key = sense_names.sense_key(name.strip())
        if "%" in key:
            lemma = self.word(key.partition("%")[0].replace("_", " "))
            senses = range(0) if lemma is None else range(*self.first_sense[4 * lemma :][:5:4])
            return next((sense for sense in senses if self.keys[sense] == key), None)
        if (synset := self.synset(name)) is None:
            return None
        words = [word.lower().replace(" ", "_")]
        words += [each.rsplit(".", 2)[0] for each in (key, self.names[synset])]
        return max(
            np.flatnonzero(self.synsets == synset).tolist(),
            key=lambda sense: [self.keys[sense].startswith(f"{each}%") for each in words],
        )

    def synset(self, name: str) -> int | None:
        """The synset with this sense key, NLTK name (`plane.n.01` is also `airplane.n.01`) or id
        (`09213565-n`, `n09213565`, `wn:09213565n`). An id of BabelNet's raises an error."""
        text = sense_names.sense_key(name.strip())
        if (synset := self.synset_with_id(sense_names.synset_id(text) or text)) is not None:
            return synset
        sense = self.sense(text) if "%" in text else self._numbered(text)
        synset = None if sense is None else int(self.synsets[sense])
        if "%" in text or (synset is not None and self.names[synset] == text):
            return synset  # most names count to their own synset, which spares building the table
        return self._by_name.get(text, synset)

    def _numbered(self, name: str) -> int | None:
        """The sense that `tiny.a.01` counts to. `tiny.s.01` counts only satellite adjectives."""
        if not (found := re.fullmatch(r"(.+)\.([nvars])\.0*([1-9]\d{0,2})", name)):
            return None
        if (entry := self.entry(found[1], POS.index(found[2].replace("s", "a")))) is None:
            return None
        senses = range(*self.first_sense[entry : entry + 2])
        counted = [each for each in senses if found[2] != "s" or "%5" in self.keys[each]]
        return next(iter(counted[int(found[3]) - 1 :]), None)

    @cached_property
    def _by_name(self) -> dict[str, int]:
        return {name: synset for synset, name in enumerate(self.names)}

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


def _place(ordered: list[str], text: str) -> int | None:
    place = bisect_left(ordered, text)
    return place if ordered[place : place + 1] == [text] else None


def smoothing(ranks: np.ndarray) -> np.ndarray:
    return 1 / np.sqrt(ranks + 1)
