"""wide.py's groups that tag text."""

import os
import sys
from collections import deque
from collections.abc import Iterable
from contextlib import redirect_stdout
from pathlib import Path

from common import WSD, process, seconds
from wide_rows import LEXICON, bare, best, show, wsd

from sensegraph import Tagger
from sensegraph.cli import app


def commands(data: Path) -> None:
    show(
        "`--help`, beside importing typer",
        wsd("--help"),
        best(sys.executable, "-c", "import typer")[0],
    )
    wsd("tag", "A warm-up.", "--coarse")
    limits = {name: bare(*LEXICON, "encode", name) for name in ("tweet", "novel", "paragraph")}
    limits["records.jsonl"] = bare(*LEXICON, "encode", "lines")
    show("`tag`, tweet", wsd("tag", "--json", "--file", "tweet"), limits["tweet"])
    options = ("--format=table", "--format=csv", "--format=conllu", "--jobs=2", "--coarse")
    for option, name in (
        *(("--json", name) for name in ("novel", "paragraph", "records.jsonl")),
        *((option, "novel") for option in options),
        *(("--html=out.html", name) for name in ("novel", "records.jsonl")),
    ):
        whole, tenth = (process(*WSD, "tag", option, "--file", f) for f in (name, f"tenth-{name}"))
        show(f"`tag {option}`, {name}", whole, limits[name], tenth)

    corpus, gold = data / "allwords/ALL.data.xml", data / "allwords/ALL.gold.key.txt"
    show(
        "`evaluate`, ALL",
        wsd("evaluate", corpus, "--gold", gold),
        bare(*LEXICON, "encode", "corpus"),
    )
    wsd("similar", "dog")
    show("`similar`", wsd("similar", "dog"), bare(*LEXICON, "arrays", "spaces/*"))


def methods(data: Path) -> None:
    """Their work is the sparse products and queries themselves, so only growth is shown."""
    for method in ("ppr", "blend", "extgm", "gm", "degree"):
        command = [*WSD, "tag", "--json", "--method", method]
        command += ["--semcor", data / "semcor.zip"] * (method == "blend")
        process(*command, "A warm-up.")
        for name in ("novel", "paragraph", "records.jsonl"):
            large, small = (
                process(*command, "--file", f"{p}-{name}") for p in ("tenth", "hundredth")
            )
            show(f"`tag --method {method}`, a tenth of {name}", large, None, small)


def functions(_: Path) -> None:
    import spacy
    from bare import encoder

    novel = Path("novel").read_text("utf-8")
    paragraphs = [each for each in novel.split("\n\n") if each.strip()]

    def command(*arguments: str) -> None:
        """In this process, so that only the import of Python's modules is left out."""
        with Path(os.devnull).open("w") as nowhere, redirect_stdout(nowhere):
            app(["tag", "--column", "text", "--file", *arguments], standalone_mode=False)

    def with_spacy() -> None:
        nlp = spacy.blank("en")
        nlp.add_pipe("sensegraph")
        drain(nlp.pipe(paragraphs))

    jobs = {
        "bare": lambda: encoder()(novel),
        "`Tagger.pipe`": lambda: drain(Tagger().pipe(paragraphs)),
        "`Tagger.stream`": lambda: drain(Tagger().stream(enumerate(paragraphs))),
        "`Tagger.dataframe`": lambda: Tagger().dataframe(paragraphs),
        "spaCy's `pipe`": with_spacy,
        "JSON Lines in and out": lambda: command("paragraphs.jsonl", "--json"),
        "CSV in and out": lambda: command("paragraphs.csv", "--format", "csv"),
    }
    limit, *times = map(min, *([seconds(job) for job in jobs.values()] for _ in range(3)))
    for name, taken in zip(list(jobs)[1:], times, strict=True):
        show(f"{name}, the novel's paragraphs", (taken, 0), limit)

    tagger, encode, some = Tagger(), encoder(), paragraphs[:300]
    spans = [[(tag.start, tag.end) for tag in tags] for tags in tagger.pipe(some)]
    limit = seconds(lambda: drain(map(encode, some)))
    calls = {"tag": map(tagger.tag, some), "tag_spans": map(tagger.tag_spans, some, spans)}
    for name, each in calls.items():
        show(f"`Tagger.{name}`, 300 calls", (seconds(lambda each=each: drain(each)), 0), limit)


def drain(results: Iterable) -> None:
    deque(results, maxlen=0)
