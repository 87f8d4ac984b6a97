"""Tagging speed beside the bare encoder, pywsd and NLTK.

    tagging.py TEXT PYTHON

PYTHON is an interpreter that has nltk 3.8.1, pywsd 1.2.5 and NLTK's data.
"""

import subprocess
import sys
from pathlib import Path

import msgspec
from common import WSD, process, seconds

from sensegraph import Tagger
from sensegraph._util.workers.threads import in_threads
from sensegraph.encoder.batch import Batch
from sensegraph.encoder.work_batches import work_batches

SENTENCE = "I went to the bank to deposit my money."
LESK = f"from nltk.wsd import lesk; lesk({SENTENCE.split()}, 'bank')"
PYWSD = """
import sys, time
from nltk import sent_tokenize
from pywsd import disambiguate
sentences = sent_tokenize(sys.stdin.read())
disambiguate("Warm up at the bank.")
started = time.perf_counter()
for sentence in sentences:
    disambiguate(sentence)
print(time.perf_counter() - started)
"""


def against_the_encoder(name: str, texts: list[str]) -> float:
    tagger, to_json = Tagger(), msgspec.json.Encoder().encode_lines
    model = tagger.disambiguator.model
    encoder, vocabulary = model.scorer.encoder, model.vocabulary
    batches = (
        Batch([part.windows for part in load], vocabulary)
        for load in work_batches(enumerate(texts), vocabulary)
        if any(part.windows for part in load)
    )
    inputs = [(batch.pieces, batch.cases, batch.lengths) for batch in batches]
    bare = seconds(lambda: [0 for _ in in_threads(lambda each: encoder.encode(*each), inputs)])
    ours = seconds(lambda: [len(to_json(tags)) for tags in tagger.stream(enumerate(texts))])
    words = sum(len(text.split()) for text in texts)
    print(f"{name}: {words / ours:,.0f} words/s, {bare / ours:.0%} of the bare encoder")
    return words / ours


def main(path: Path, peers: str) -> None:
    text = path.read_text("utf-8")
    rate = against_the_encoder("one document", [text])
    lines = [line for line in text.splitlines() if line.strip()]
    against_the_encoder(f"{len(lines):,} short documents", lines)
    taken, memory = process(*WSD, "tag", "--json", "--file", path)
    print(f"wsd tag --json --file: {len(text.split()) / taken:,.0f} words/s, {memory:.0f} MB")

    ours, theirs = (
        min(process(*command)[0] for _ in range(3))
        for command in ([*WSD, "tag", SENTENCE], [peers, "-c", LESK])
    )
    print(
        f"one sentence in a new process: {ours:.2f} s, {ours / theirs:.2f} of NLTK's {theirs:.2f} s"
    )

    sample = text[len(text) // 2 :][:20_000]
    timed = subprocess.check_output([peers, "-c", PYWSD], input=sample, text=True)
    peer = len(sample.split()) / float(timed.split()[-1])
    print(f"pywsd: {peer:,.0f} words/s; sensegraph is {rate / peer:.0f} times as fast")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
