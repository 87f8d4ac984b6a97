"""A vector for each synset, from its gloss and the glosses of its neighbours in the graph."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from sensegraph._util.provenance import Provenance
from sensegraph.core.graph_arrays import GraphArrays
from sensegraph.core.lexicon import Lexicon
from sensegraph.core.options import GraphPart
from sensegraph.cypher.snapshot import Snapshot
from sensegraph.encoder.glosses import embed_glosses
from sensegraph.encoder.runtime import Encoder
from sensegraph.encoder.spec import ModelSpec
from sensegraph.encoder.vectors import centred
from sensegraph.wsd.neural import model

GROUPS: dict[str, tuple[str, ...]] = {
    GraphPart.BOTH: model.NEIGHBOURS,
    GraphPart.WORDNET: model.NEIGHBOURS[:2],
    GraphPart.CONCEPTNET: model.NEIGHBOURS[2:],
}
_ROWS_PER_STEP = 8192


def sense_vectors(spec: ModelSpec, snapshot: Snapshot, cache: Path, graph: str) -> np.ndarray:
    provenance = Provenance("senses", 1, {"model": spec.digest, "graph": graph})
    return snapshot.cache.array(
        provenance, lambda: build(spec, snapshot.knowledge, cache, GROUPS[graph])
    )


def build(
    spec: ModelSpec, knowledge: GraphArrays, cache: Path, groups: Iterable[str]
) -> np.ndarray:
    vectors = from_glosses(spec, knowledge, cache, groups)
    vectors += examples_share(spec) * prototypes(spec, knowledge.lexicon, vectors)
    return vectors


def examples_share(spec: ModelSpec) -> float:
    """The prototypes' weight, beside the rest of a vector's."""
    weights = spec.description.calibration.senses
    return weights["examples"] / weights["word"]


def prototypes(spec: ModelSpec, lexicon: Lexicon, vectors: np.ndarray) -> np.ndarray:
    """The mean query of each synset's example sentences, or what its vector predicts of that."""
    query, found = spec.description.outputs.query, np.zeros_like(vectors)
    found[:, query] = vectors[:, query] @ spec.weight("examples.map")
    found[:, query] += beyond_prediction(spec, lexicon.synset_ids)
    return found


def beyond_prediction(spec: ModelSpec, synset_ids: list[str]) -> np.ndarray:
    """The part of each prototype that only the synset's own examples give."""
    ids, rest = spec.weight("examples.ids").astype(np.uint8), spec.weight("examples.rest")
    _, ours, theirs = np.intersect1d(
        np.array(synset_ids, "S"), ids.view("S10"), return_indices=True
    )
    found = np.zeros((len(synset_ids), rest.shape[1]), np.float32)
    found[ours] = rest[theirs] * spec.weight("examples.step")
    return found


def from_glosses(
    spec: ModelSpec, knowledge: GraphArrays, cache: Path, groups: Iterable[str]
) -> np.ndarray:
    """The glosses go through the frozen encoder, so the linker and this share their vectors."""
    lexicon, frozen = knowledge.lexicon, Encoder(cache, spec.description.gloss_encoder)
    neighbours = model.neighbour_means(knowledge, spec.description.neighbour_shrinkage)
    glosses = centred(embed_glosses(frozen, lexicon), spec.weight("gloss.centre"))
    vectors = gloss_vectors(spec, glosses, lexicon.lexnames)
    for name in groups:
        means = neighbours[name].astype(np.float32)
        used = np.unique(means.indices)
        vectors += means[:, used] @ neighbour_vectors(spec, glosses[used], name)
    return vectors


def gloss_vectors(spec: ModelSpec, glosses: np.ndarray, lexnames: np.ndarray) -> np.ndarray:
    """What a synset has from its own gloss."""
    direct, topic, inner, bias, outer, kinds = (
        spec.weight(f"gloss.{name}")
        for name in ("direct", "topic", "in", "bias", "out", "lexnames")
    )
    vectors = glosses @ np.hstack([direct, topic])
    for at in range(0, len(glosses), _ROWS_PER_STEP):
        rows = slice(at, at + _ROWS_PER_STEP)
        hidden = np.maximum(glosses[rows] @ inner + bias, 0)
        vectors[rows, spec.description.outputs.query] += hidden @ outer + kinds[lexnames[rows]]
    return vectors


def neighbour_vectors(spec: ModelSpec, glosses: np.ndarray, group: str) -> np.ndarray:
    """What a synset gives to those that have it as a neighbour of this kind."""
    topic = spec.description.neighbour_topic_share * spec.weight("gloss.topic")
    return glosses @ np.hstack([spec.weight(f"neighbours.{group}"), topic])
