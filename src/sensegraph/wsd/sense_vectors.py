"""A vector for each synset, from its gloss and the glosses of its neighbours in the graph."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from safetensors import safe_open

from sensegraph import disk
from sensegraph.cache import Snapshot
from sensegraph.encoder.runtime import Encoder
from sensegraph.encoder.vectors import centred, embed_glosses
from sensegraph.knowledge import Knowledge
from sensegraph.options import GraphPart
from sensegraph.wsd import model

GROUPS: dict[str, tuple[str, ...]] = {
    GraphPart.BOTH: model.NEIGHBOURS,
    GraphPart.WORDNET: model.NEIGHBOURS[:2],
    GraphPart.CONCEPTNET: model.NEIGHBOURS[2:],
}
_NEIGHBOURS_TOPIC = 0.5


def weight(name: str) -> np.ndarray:
    with safe_open(model.WEIGHTS, "numpy") as file:
        return file.get_tensor(name).astype(np.float32)


def sense_vectors(snapshot: Snapshot, cache: Path, graph: str) -> np.ndarray:
    name = f"senses-{graph}-{disk.checksum(model.WEIGHTS)}"
    return snapshot.derived(name, lambda: build(snapshot.knowledge, Encoder(cache), GROUPS[graph]))


def build(knowledge: Knowledge, base: Encoder, groups: Iterable[str]) -> np.ndarray:
    """The glosses go through the frozen encoder, so the linker and this share their vectors."""
    lexicon, neighbours = knowledge.lexicon, model.neighbour_means(knowledge)
    glosses = centred(embed_glosses(base, lexicon), weight("gloss.centre"))
    vectors = np.zeros((len(glosses), model.DIMENSIONS), np.float32)
    senses, topics = vectors[:, : model.QUERY], vectors[:, model.QUERY :]
    senses += glosses @ weight("gloss.direct") + weight("gloss.lexnames")[lexicon.lexnames]
    inner, bias, outer = (weight(f"gloss.{name}") for name in ("in", "bias", "out"))
    for rows in (slice(at, at + 8192) for at in range(0, len(glosses), 8192)):
        senses[rows] += np.maximum(glosses[rows] @ inner + bias, 0) @ outer
    own_topics = glosses @ weight("gloss.topic")
    topics += own_topics
    for name in groups:
        means = neighbours[name].astype(np.float32)
        senses += means @ (glosses @ weight(f"neighbours.{name}"))
        topics += _NEIGHBOURS_TOPIC * (means @ own_topics)
    return vectors
