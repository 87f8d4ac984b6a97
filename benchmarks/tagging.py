"""Tagging speed beside the bare encoder, pywsd and NLTK. Give a long UTF-8 text.

The peers need `pip install nltk pywsd` and NLTK's data.
"""

import sys
from pathlib import Path

import msgspec
from common import WSD, process, seconds

from sensegraph import Graph, Tagger
from sensegraph.encoder.runtime import Encoder
from sensegraph.text.batch import Batch
from sensegraph.text.parts import loads
from sensegraph.text.words import Vocabulary
from sensegraph.threads import in_threads
from sensegraph.wsd import model

SENTENCE = "I went to the bank to deposit my money."
LESK = f"from nltk.wsd import lesk; lesk({SENTENCE.split()}, 'bank')"


def against_the_encoder(name: str, texts: list[str]) -> float:
    graph, to_json = Graph(), msgspec.json.Encoder().encode_lines
    encoder = Encoder(graph.home.cache, model.WEIGHTS)
    vocabulary = Vocabulary(graph.snapshot(linked=True).knowledge.lexicon, encoder.tokenizer)
    batches = (
        Batch([w for part in load for w in part.windows], vocabulary)
        for load in loads(enumerate(texts), vocabulary)
        if load
    )
    inputs = [(batch.pieces, batch.cases, batch.lengths) for batch in batches]
    bare = seconds(lambda: [0 for _ in in_threads(lambda each: encoder.encode(*each), inputs)])
    tagger = Tagger(graph)
    ours = seconds(lambda: [len(to_json(tags)) for tags in tagger.stream(enumerate(texts))])
    words = sum(len(text.split()) for text in texts)
    print(f"{name}: {words / ours:,.0f} words/s, {bare / ours:.0%} of the bare encoder")
    return words / ours


def main(path: Path) -> None:
    text = path.read_text("utf-8")
    rate = against_the_encoder("one document", [text])
    lines = [line for line in text.splitlines() if line.strip()]
    against_the_encoder(f"{len(lines):,} short documents", lines)
    taken, memory = process(*WSD, "tag", "--json", "--file", path)
    print(f"wsd tag --json --file: {len(text.split()) / taken:,.0f} words/s, {memory:.0f} MB")

    ours, theirs = (
        min(process(*command)[0] for _ in range(3))
        for command in ([*WSD, "tag", SENTENCE], [sys.executable, "-c", LESK])
    )
    print(
        f"one sentence in a new process: {ours:.2f} s, {ours / theirs:.2f} of NLTK's {theirs:.2f} s"
    )

    from nltk import sent_tokenize
    from pywsd import disambiguate

    sentences = sent_tokenize(text[len(text) // 2 :][:20_000])
    disambiguate(SENTENCE)
    peer = sum(len(each.split()) for each in sentences) / seconds(
        lambda: [disambiguate(each) for each in sentences]
    )
    print(f"pywsd: {peer:,.0f} words/s; sensegraph is {rate / peer:.0f} times as fast")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
