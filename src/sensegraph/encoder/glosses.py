"""Synsets as texts, and the frozen encoder's vectors of those."""

from typing import TYPE_CHECKING

import numpy as np

from sensegraph._util.workers import THREADS, Workers
from sensegraph.core.lexicon import Lexicon
from sensegraph.encoder.runtime import Encoder
from sensegraph.encoder.vectors import centred, embed

if TYPE_CHECKING:
    from scipy.sparse import csr_array


def gloss_texts(lexicon: Lexicon, synsets: np.ndarray | None = None) -> list[str]:
    chosen = np.arange(len(lexicon.glosses)) if synsets is None else synsets
    lemmas = lexicon.lemmas(chosen)
    return [f"{', '.join(lemmas[at][:5])}: {lexicon.glosses[at]}" for at in chosen.tolist()]


def embed_glosses(
    encoder: Encoder,
    lexicon: Lexicon,
    synsets: np.ndarray | None = None,
    workers: Workers = THREADS,
) -> np.ndarray:
    return embed(encoder, gloss_texts(lexicon, synsets), "Encoding glosses", workers)


class SomeGlosses:
    """The centred vectors of the synsets in any of the arrays `wanted`."""

    def __init__(
        self,
        encoder: Encoder,
        lexicon: Lexicon,
        centre: np.ndarray,
        wanted: list[np.ndarray],
        workers: Workers = THREADS,
    ) -> None:
        self.synsets = np.unique(np.concatenate(wanted))
        self.vectors = centred(embed_glosses(encoder, lexicon, self.synsets, workers), centre)

    def of(self, synsets: np.ndarray) -> np.ndarray:
        return self.vectors[np.searchsorted(self.synsets, synsets)]

    def mixed(self, shares: "csr_array") -> np.ndarray:
        """A vector for each row of a matrix that has a column for every synset."""
        return shares[:, self.synsets] @ self.vectors
