"""Catching slips in what a user pins, rejects or forgets, and suggesting what was meant."""

from difflib import get_close_matches

import numpy as np
import pandas as pd

from sensegraph._util.errors import SensegraphError
from sensegraph.core.assertions import TRIPLE, among, triples
from sensegraph.core.lexicon import Lexicon
from sensegraph.core.morphology import Morphology
from sensegraph.core.relations import KNOWN_RELATIONS, USER
from sensegraph.core.schema import TABLES
from sensegraph.core.suggestions import did_you_mean
from sensegraph.cypher.reading import assertions_from
from sensegraph.cypher.session import Session

_SUGGESTED = 3
_SENSES_SHOWN = 12
_ALIKE = 0.75
_ANYWAY = "If you mean it, add the row with `wsd load --add`."
_ASSERTS = TABLES["ASSERTS"]


def check_forgetting(session: Session, rows: pd.DataFrame) -> None:
    own = session.read(_ASSERTS, TRIPLE, f"coalesce(x.source, '{USER}') = '{USER}'").dropna()
    if len(missing := rows[~among(rows, own)]):
        raise SensegraphError(
            f"The graph holds no such assertion of yours, so nothing was removed: "
            f"{_in_words(missing)[0]}.{_near_misses(missing, own)}"
        )


def check_rejection(session: Session, row: pd.DataFrame) -> None:
    if row["negated"].item():
        raise SensegraphError("To overrule a denial, pin or add the assertion that it denies.")
    held = assertions_from(session, row["start"])
    if not among(row, held).all():
        near = pd.concat([held, session.read_among(_ASSERTS, "end", row["end"])]).dropna(
            subset=TRIPLE
        )
        raise SensegraphError(
            f"The graph has no assertion {_in_words(row)[0]} to reject.{_near_misses(row, near)} "
            "To deny what nobody asserts, add it with `wsd load --add` and a relation like NotIsA."
        )


def check_pin(session: Session, lexicon: Lexicon, row: pd.DataFrame) -> None:
    """A pin may state something new, and may give a sense to a word that WordNet lacks."""
    relation = row["relation"].item()
    near = get_close_matches(relation, KNOWN_RELATIONS, _SUGGESTED, _ALIKE)
    if (
        near
        and relation not in near
        and not len(session.read_among(_ASSERTS, "relation", [relation]))
    ):
        raise SensegraphError(f"Unknown relation {relation!r}.{did_you_mean(near)} {_ANYWAY}")
    for side in ("start", "end"):
        concept, key = row[side].item(), row[f"{side}_key"].item()
        _check_sense(session, lexicon, concept, lexicon.keys.index(key))


def _check_sense(session: Session, lexicon: Lexicon, concept: str, sense: int) -> None:
    morphology, synset = Morphology(lexicon), int(lexicon.synsets[sense])

    def entries(text: str) -> list[int]:
        return [match.entry for match in morphology.whole(morphology.forms(text))]

    def stems(texts: list[str]) -> set[str]:
        """ConceptNet 4 has "scissor" for scissors, and a phrase is linked through one word."""
        words = {word for text in texts for word in (text, *text.replace("-", " ").split())}
        return words | {lexicon.words[entry // 4] for word in words for entry in entries(word)}

    lemmas = lexicon.lemmas(np.array([synset]))[synset]
    if stems([concept]) & stems(lemmas):
        return
    problem = f"{lexicon.names[synset]} is not a sense of {concept!r}."
    if senses := lexicon.senses(np.array(entries(concept), int)).tolist():
        names = [lexicon.names[each] for each in lexicon.synsets[senses]]
        raise SensegraphError(f"{problem}{did_you_mean(names[:_SENSES_SHOWN])} {_ANYWAY}")
    near = get_close_matches(concept, lemmas, _SUGGESTED, _ALIKE)
    if near and not len(session.read_among(TABLES["Concept"], "text", [concept])):
        raise SensegraphError(f"{problem}{did_you_mean(near)} {_ANYWAY}")


def _in_words(assertions: pd.DataFrame) -> list[str]:
    """As the commands take them."""
    return [
        " ".join(f'"{part}"' if " " in part else part for part in triple.split("\t"))
        for triple in triples(assertions)
    ]


def _near_misses(given: pd.DataFrame, held: pd.DataFrame) -> str:
    candidates = dict.fromkeys(_in_words(held))
    return did_you_mean(get_close_matches(_in_words(given)[0], candidates, _SUGGESTED, _ALIKE))
