"""Each reader's speed and senses beside plain text's, on the same prose.

python benchmarks/readers.py CORPUS.data.xml [ROUNDS]

The corpus is in the unified all-words format, whose tokens have lemmas and parts of speech.
"""

import html
import json
import re
import sys
import tempfile
import time
from difflib import SequenceMatcher
from itertools import chain
from pathlib import Path

import pandas as pd

from sensegraph import Tagger, read
from sensegraph.core.contexts import join_tokens
from sensegraph.loaders.corpora import read_xml

PER_PARAGRAPH = 4  # sentences


def files(sentences: list) -> dict[str, tuple[str | bytes, dict]]:
    """By name: what the file holds, and the options that read it."""
    groups = [sentences[at : at + PER_PARAGRAPH] for at in range(0, len(sentences), PER_PARAGRAPH)]
    tokens = [[word.text for sentence in group for word in sentence] for group in groups]
    paragraphs = [join_tokens(each)[0] for each in tokens]
    text = "\n\n".join(paragraphs)

    def marked(escaped: str, markup: str) -> str:
        return re.sub(r"(?<= )[a-z]{9}(?= )", markup, escaped)

    def conllu(annotated: bool) -> str:
        def line(id_: int, word) -> str:
            given = [word.get(name) if annotated else "_" for name in ("lemma", "pos")]
            return "\t".join([str(id_), word.text, *given, *"______"]) + "\n"

        return "".join("".join(line(*w) for w in enumerate(each, 1)) + "\n" for each in sentences)

    page = "".join(f'<p class="a">{html.escape(each)}</p>\n' for each in paragraphs)
    escaped = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", text)
    return {
        "plain.txt": (text, {}),
        "page.html": (marked(page, r'<a href="/x">\g<0></a>'), {}),
        "page.md": (marked(escaped, r"[\g<0>](x.md)"), {}),
        "record.json": (json.dumps([{"text": text}]), {}),
        "record.parquet": (pd.DataFrame({"text": [text]}).to_parquet(), {}),
        "tokens.jsonl": (json.dumps({"tokens": [*chain(*tokens)]}), {"input": "tokens"}),
        "bare.conllu": (conllu(False), {}),
        "annotated.conllu": (conllu(True), {}),
    }


def agreement(tags: list, plain: list) -> float:
    """The share with the same sense, among the words that both tag."""

    def words(some: list) -> list[str]:
        return [re.sub(r"<.*?>|\(x\.md\)|&\w+;|[\W_]", "", tag.text) for tag in some]

    blocks = SequenceMatcher(None, words(tags), words(plain), False).get_matching_blocks()
    pairs = [(tags[a + n], plain[b + n]) for a, b, size in blocks for n in range(size)]
    return sum(a.sense_key == b.sense_key for a, b in pairs) / len(pairs)


def main(corpus: Path, rounds: int) -> None:
    sentences = list(read_xml(corpus).iter("sentence"))
    tagger, seconds, tags = Tagger(), {}, {}
    with tempfile.TemporaryDirectory() as folder:
        written = files(sentences)
        for name, (data, _) in written.items():
            Path(folder, name).write_bytes(data if isinstance(data, bytes) else data.encode())
        for _ in range(rounds):
            for name, (_, options) in written.items():
                started = time.process_time()
                tags[name] = [*chain(*tagger.pipe_named(read(Path(folder, name), **options)))]
                seconds[name] = min(time.process_time() - started, seconds.get(name, 1e9))
    words = sum(map(len, sentences))
    print(f"{words:,} tokens; plain text: {words / seconds['plain.txt']:,.0f} a CPU second")
    print(f"{'file':18}speed  tags    same sense")
    for name in written:
        speed, same = seconds["plain.txt"] / seconds[name], agreement(tags[name], tags["plain.txt"])
        print(f"{name:18}{speed:<7.2f}{len(tags[name]):<8,}{same:.1%}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 5)
