"""Fine-tune the context model on SemCor, WordNet's examples and the graph's links."""

import argparse
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import batches
import numpy as np
import sources
import torch
from batches import Document, Example
from held_out import split_semcor, without_held_out
from network import WORDS, Network
from safetensors.numpy import save_file

from sensegraph import Graph, disk, progress
from sensegraph.encoder.network import quantized
from sensegraph.encoder.runtime import Encoder
from sensegraph.encoder.vectors import centred, embed_glosses, encode_texts, unit
from sensegraph.lexicon import Lexicon
from sensegraph.schema import TABLES
from sensegraph.text.words import Vocabulary
from sensegraph.wsd import model

WINDOWS_PER_STEP = {"all words": 13, "verbs": 4, "examples": 55, "links": 40}
RATES = {
    "encoder": 1.5e-4,
    "embeddings": 1.5e-4,
    "gloss.out": 3e-5,
    "gloss.in": 1e-3,
    "gloss.bias": 1e-3,
    "head": 7e-4,
}
OTHER_RATE = 3e-4
CHECKPOINT_EVERY = 500


def documents(graph: Graph, semcor: list, lexicon: Lexicon) -> dict[str, list[Document]]:
    found: dict[str, list[Document]] = {"all words": [], "verbs": []}
    for text in semcor:
        labelled = sources.from_semcor(text, lexicon)
        counted = Counter(sense for label in labelled.labels for sense in label.senses)
        found["verbs" if "brownv" in text.name else "all words"].append(Document(labelled, counted))
    with graph.store.reading() as session:
        examples = session.read(TABLES["Synset"], ["id", "examples"]).sort_values("id")["examples"]
        edges = session.read(
            TABLES["COMMONSENSE"], ["assertion", "start_key", "end_key", "confidence", "exact"]
        )
        assertions = session.read(TABLES["ASSERTS"], ["id", "relation", "start", "end"])
    links = edges.merge(assertions, left_on="assertion", right_on="id")
    found["examples"] = [
        Document(each, None) for each in sources.from_examples(examples.tolist(), lexicon)
    ]
    found["links"] = [Document(each, None) for each in sources.from_links(links, lexicon)]
    return found


def endless(
    texts: list[Document], vocabulary: Vocabulary, rng: np.random.Generator
) -> Iterator[Example]:
    while True:
        yield from batches.examples(texts, vocabulary, rng)


def save(weights: dict[str, torch.Tensor], path: Path) -> None:
    arrays = quantized(
        {
            name: value.detach().contiguous().numpy()
            for name, value in weights.items()
            if name != WORDS
        }
    )
    halved = {
        name: value.astype(np.float16) if value.dtype == np.float32 and value.ndim == 2 else value
        for name, value in arrays.items()
    }
    with disk.replacing(path) as scratch:
        save_file(halved, scratch)


def main(data: Path, out: Path, steps: int) -> None:
    torch.manual_seed(0)
    rng, graph = np.random.default_rng(0), Graph()
    knowledge, base = graph.snapshot(linked=True).knowledge, Encoder(graph.home.cache)
    semcor, held_out = split_semcor(data)
    vocabulary = Vocabulary(without_held_out(knowledge.lexicon, held_out), base.tokenizer)
    texts = documents(graph, semcor, vocabulary.lexicon)
    streams = {name: endless(each, vocabulary, rng) for name, each in texts.items()}
    all_proper = model.proper_entries(knowledge.lexicon)

    glosses = embed_glosses(base, knowledge.lexicon)
    centre = unit(glosses.astype(np.float32)).mean(axis=0)
    network = Network(knowledge, centred(glosses, centre))
    fixed = {"gloss.centre": torch.tensor(centre), "gloss.topic": network.topic_axes}
    known: dict[str, np.ndarray] = {}

    def frozen(sentences: list[str]) -> torch.Tensor:
        if new := [sentence for sentence in sentences if sentence not in known]:
            known.update(zip(new, centred(encode_texts(base, new), centre), strict=True))
        return torch.tensor(np.array([known[sentence] for sentence in sentences]))

    trained = {name: value for name, value in network.weights.items() if name != WORDS}
    groups = [
        {
            "params": [value],
            "peak": next(
                (rate for start, rate in RATES.items() if name.startswith(start)), OTHER_RATE
            ),
        }
        for name, value in trained.items()
    ]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.02, fused=True)
    with progress.bar("Training", steps, "steps") as bar:
        for step in range(1, steps + 1):
            for group in optimizer.param_groups:
                group["lr"] = group["peak"] * min(step / steps / 0.04, (1 - step / steps) / 0.96)
            # Users load other ConceptNets or none, so the model must also work without one. Links
            # are taught in those steps, where they cannot give their own answers away.
            with_links = rng.random() < 0.5
            chosen = [
                example
                for name, count in WINDOWS_PER_STEP.items()
                for example in islice(streams[name], 0 if name == "links" and with_links else count)
            ]
            batch = {
                name: torch.tensor(each)
                for name, each in batches.arrays(chosen, vocabulary, all_proper, rng).items()
            }
            sentences = frozen([sentence for example in chosen for sentence in example.sentences])
            loss = network.loss(batch, sentences, model.NEIGHBOURS[: 2 + with_links])
            loss.backward()
            torch.nn.utils.clip_grad_norm_(trained.values(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
            bar.set_postfix(loss=loss.item(), refresh=False)
            bar.update()
            if step % CHECKPOINT_EVERY == 0 or step == steps:
                save(network.weights | fixed, out)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds semcor.zip")
    parser.add_argument("--out", type=Path, default=model.WEIGHTS)
    parser.add_argument("--steps", type=int, default=3400)
    main(**vars(parser.parse_args()))
