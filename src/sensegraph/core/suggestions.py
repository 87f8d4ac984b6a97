"""Finding the senses that a user means, and the near misses of a name that WordNet lacks."""

from difflib import get_close_matches

import numpy as np

from sensegraph._util.errors import SensegraphError
from sensegraph.core.lexicon import Lexicon
from sensegraph.core.morphology import Morphology
from sensegraph.core.sense_names import EXAMPLES

_SUGGESTED = 6


def synset_named(lexicon: Lexicon, name: str) -> int:
    if (synset := lexicon.synset(name)) is None:
        raise SensegraphError(f"WordNet has no sense {name!r}. {suggestion(lexicon, name)}")
    return synset


def senses_of(lexicon: Lexicon, word: str) -> list[int]:
    """The senses of a plain word or phrase, in any inflection."""
    morphology = Morphology(lexicon)
    matches = morphology.whole(morphology.forms(word.replace("_", " ")))
    return lexicon.senses(np.array([match.entry for match in matches], int)).tolist()


def suggestion(lexicon: Lexicon, name: str) -> str:
    word = name.strip().partition("%")[0].rsplit(".", 2)[0].lower().replace("_", " ")
    near = [lexicon.names[each] for each in lexicon.synsets[senses_of(lexicon, word)]]
    near = near or get_close_matches(
        word, [each for each in lexicon.words if abs(len(each) - len(word)) < 3], _SUGGESTED
    )
    return did_you_mean(near[: 2 * _SUGGESTED]).strip() or f"Give {EXAMPLES}."


def did_you_mean(near: list[str]) -> str:
    return f" Did you mean: {', '.join(dict.fromkeys(near))}?" if near else ""
