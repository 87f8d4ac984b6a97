"""A vector for each synset, from its gloss and the glosses of its neighbours in the graph."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from safetensors import safe_open

from sensegraph._util import disk
from sensegraph.core.graph_arrays import GraphArrays
from sensegraph.core.options import GraphPart
from sensegraph.cypher.snapshot import Snapshot
from sensegraph.encoder.glosses import embed_glosses
from sensegraph.encoder.runtime import Encoder
from sensegraph.encoder.vectors import centred
from sensegraph.wsd.neural import model

GROUPS: dict[str, tuple[str, ...]] = {
    GraphPart.BOTH: model.NEIGHBOURS,
    GraphPart.WORDNET: model.NEIGHBOURS[:2],
    GraphPart.CONCEPTNET: model.NEIGHBOURS[2:],
}
_NEIGHBOURS_TOPIC = 0.5
_ROWS_PER_STEP = 8192


def weight(name: str) -> np.ndarray:
    with safe_open(model.WEIGHTS, "numpy") as file:
        return file.get_tensor(name).astype(np.float32)


def sense_vectors(snapshot: Snapshot, cache: Path, graph: str) -> np.ndarray:
    name = f"senses-{graph}-{disk.checksum(model.WEIGHTS)}"
    return snapshot.derived(name, lambda: build(snapshot.knowledge, Encoder(cache), GROUPS[graph]))


def build(knowledge: GraphArrays, base: Encoder, groups: Iterable[str]) -> np.ndarray:
    """The glosses go through the frozen encoder, so the linker and this share their vectors."""
    lexicon, neighbours = knowledge.lexicon, model.neighbour_means(knowledge)
    glosses = centred(embed_glosses(base, lexicon), weight("gloss.centre"))
    vectors = gloss_vectors(glosses, lexicon.lexnames)
    for name in groups:
        means = neighbours[name].astype(np.float32)
        lenders = np.unique(means.indices)
        vectors += means[:, lenders] @ neighbour_vectors(glosses[lenders], name)
    return vectors


def gloss_vectors(glosses: np.ndarray, lexnames: np.ndarray) -> np.ndarray:
    """What a synset has from its own gloss."""
    vectors = glosses @ np.hstack([weight("gloss.direct"), weight("gloss.topic")])
    inner, bias, outer, kinds = (
        weight(f"gloss.{name}") for name in ("in", "bias", "out", "lexnames")
    )
    for at in range(0, len(glosses), _ROWS_PER_STEP):
        rows = slice(at, at + _ROWS_PER_STEP)
        hidden = np.maximum(glosses[rows] @ inner + bias, 0)
        vectors[rows, : model.QUERY] += hidden @ outer + kinds[lexnames[rows]]
    return vectors


def neighbour_vectors(glosses: np.ndarray, group: str) -> np.ndarray:
    """What a synset gives to those that have it as a neighbour of this kind."""
    return glosses @ np.hstack(
        [weight(f"neighbours.{group}"), _NEIGHBOURS_TOPIC * weight("gloss.topic")]
    )
