"""A vector for each synset, from its gloss and the glosses of its neighbours in the graph."""

from collections.abc import Iterable

import numpy as np
from safetensors import safe_open

from sensegraph.cache import Snapshot
from sensegraph.encoder.runtime import Encoder
from sensegraph.encoder.vectors import embed, gloss_texts, unit
from sensegraph.knowledge import Knowledge
from sensegraph.options import GraphPart
from sensegraph.wsd import model

GROUPS: dict[str, tuple[str, ...]] = {
    GraphPart.BOTH: model.NEIGHBOURS,
    GraphPart.WORDNET: model.NEIGHBOURS[:2],
    GraphPart.CONCEPTNET: model.NEIGHBOURS[2:],
}


def weight(name: str) -> np.ndarray:
    with safe_open(model.WEIGHTS, "numpy") as file:
        return file.get_tensor(name).astype(np.float32)


def sense_vectors(snapshot: Snapshot, encoder: Encoder, graph: str) -> np.ndarray:
    name = f"senses-{graph}-{encoder.folder.name}"
    return snapshot.derived(name, lambda: build(snapshot.knowledge, encoder, GROUPS[graph]))


def build(knowledge: Knowledge, encoder: Encoder, groups: Iterable[str]) -> np.ndarray:
    lexicon = knowledge.lexicon
    texts = gloss_texts(lexicon, np.arange(len(lexicon.glosses)))
    if "gloss.linear" in safe_open(model.WEIGHTS, "numpy").keys():  # TEMP
        from scipy.special import erf

        g = unit(
            unit(embed(Encoder(encoder.folder.parents[1]), texts, "g").astype("f"))
            - weight("gloss.centre")
        )
        h = g @ weight("gloss.in") + weight("gloss.bias")
        v = (
            g @ weight("gloss.linear")
            + weight("gloss.lexname")[lexicon.lexnames]
            + (h * (1 + erf(h * 0.7071)) / 2) @ weight("gloss.out")
        )
        nb = model.neighbour_means(knowledge)
        return v + sum(nb[n].astype("f") @ g @ weight(f"neighbours.{n}") for n in groups)
    means = embed(encoder, texts, "Encoding glosses", model.FIRST_GLOSS_KIND + lexicon.lexnames)
    glosses = unit(means[:, : model.DIMENSIONS].astype(np.float32))
    vectors, neighbours = glosses.copy(), model.neighbour_means(knowledge)
    for name in groups:
        vectors += neighbours[name].astype(np.float32) @ glosses @ weight(f"neighbours.{name}")
    return vectors
