"""What every method takes and gives: texts with words to decide on, and scores for their senses."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import repeat
from typing import Protocol

import numpy as np


@dataclass(frozen=True)
class Context:
    """A document and its targets: spans whose lemma and part of speech (entry) are known.

    The arrays have one item for each target, in order of the text.
    """

    text: str
    start: np.ndarray
    end: np.ndarray
    entry: np.ndarray
    sentence: np.ndarray


class Method(Protocol):
    def scores(self, contexts: Iterable[Context]) -> Iterator[np.ndarray]:
        """For each context, a score of 0 or more for each of `lexicon.senses(context.entry)`.

        A target whose senses all score 0 is one that the method has no evidence for.
        """


_ATTACHED = re.compile(r"(?i)n't|'(s|d|m|re|ve|ll)|[.,;:!?%)\]]")
_TREEBANK = {"``": '"', "''": '"', "-LRB-": "(", "-RRB-": ")", "-LCB-": "{", "-RCB-": "}"}


def join_tokens(
    tokens: Iterable[str], gaps: Iterable[str | None] | None = None
) -> tuple[str, list[tuple[int, int]]]:
    """A corpus's tokens as ordinary text, and where each of them lies in it.

    `gaps` holds what stands before each token, where that is known.
    """
    parts: list[str] = []
    spans, end = [], 0
    for token, space in zip(tokens, gaps or repeat(None), strict=False):
        if space is None:
            space = "" if not parts or _ATTACHED.fullmatch(token) else " "
        word = _TREEBANK.get(token) or token.replace("_", " ")
        parts.append(space + word)
        spans.append((end + len(space), end := end + len(space) + len(word)))
    return "".join(parts), spans
