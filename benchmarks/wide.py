"""Every command and public function, on small and large inputs, beside what it cannot beat.

    wide.py DATA NOVEL [GROUP ...]

Commands are timed in new processes, beside bare.py. The group `store` works on a copy of the
embedded graph or, with WSD_NEO4J_URI set, on that server; it removes what it adds.
"""

import csv
import json
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterable
from itertools import cycle, islice
from pathlib import Path

from common import WSD, process, seconds, test_set

from sensegraph import Graph, Tagger
from sensegraph.home import Home

BARE = [sys.executable, Path(__file__).with_name("bare.py")]
LINES = 100_000
LINKS = "MATCH (a)-[e:COMMONSENSE]->(b) RETURN a.id, a.name, b.id, b.name, e.relation, e.assertion"
ASSERTIONS = "MATCH (a)-[e:ASSERTS]->(b) RETURN a.text, b.text, e.id, e.relation, e.weight"
MENTIONS = "MATCH (s)-[m:MENTIONS]->(:Synset {name: '%s'}) RETURN s.text, m.offset"


def best(command: list) -> tuple[float, float]:
    """A quick command is run three times."""
    first = process(*command)
    return min(first, process(*command), process(*command)) if first[0] < 2 else first


def show(name: str, ours: tuple[float, float], beside: float, what: str = "bare") -> None:
    memory = f"{ours[1]:,.0f} MB" if ours[1] else ""
    print(f"| {name} | {ours[0]:.2f} s | {memory} | {ours[0] / beside:.2f} of {what} |", flush=True)


def inputs(novel: Path, data: Path) -> None:
    """Each text, and its first tenth."""
    text = novel.read_text("utf-8")
    words = cycle(text.split())
    lines = [" ".join(islice(words, 2 + number % 5)) for number in range(LINES)]
    texts = {
        "tweet": "just landed!! the plane was late again but the crew were stars #travel",
        "novel": text,
        "paragraph": " ".join(re.findall(r"[A-Za-z']+", text)),
        "lines": "\n".join(lines),
        "records": "\n".join(json.dumps({"text": line}) for line in lines),
        "corpus": "\n".join(each.text for each in test_set(data, "ALL")[0].documents),
    }
    for name, whole in texts.items():
        suffix = ".jsonl" if name == "records" else ""
        Path(name + suffix).write_text(whole, "utf-8")
        tenth = whole[: len(whole) // 10]
        Path(f"{name}-tenth{suffix}").write_text(tenth.rpartition("\n")[0] or tenth, "utf-8")
    rows = (data / "links" / "train.tsv").read_text("utf-8").splitlines(keepends=True)
    Path("row.tsv").write_text("".join(rows[:2]), "utf-8")
    Path("rows.tsv").write_text("".join(rows), "utf-8")


def tag(data: Path) -> None:
    show(
        "`--help`",
        best([*WSD, "--help"]),
        best([sys.executable, "-c", "import typer"])[0],
        "importing typer",
    )
    bare = {}
    for name in ("tweet", "novel", "paragraph", "records"):
        file = name + ".jsonl" * (name == "records")
        bare[name] = best([*BARE, "encode", "lines" if name == "records" else name])[0]
        whole = best([*WSD, "tag", "--json", "--file", file])
        show(f"`tag`, {name}", whole, bare[name])
        if name != "tweet":
            tenth = process(*WSD, "tag", "--json", "--file", file.replace(name, f"{name}-tenth"))
            show(
                "... beside its first tenth",
                whole,
                tenth[0],
                f"the time, {whole[1] / tenth[1]:.2f} of the memory",
            )
    for option in ("--format=table", "--format=conllu", "--html=out.html", "--jobs=2", "--coarse"):
        process(*WSD, "tag", "A warm-up.", option)
        show(
            f"`tag {option}`, novel", process(*WSD, "tag", "--file", "novel", option), bare["novel"]
        )
    command = [
        *WSD,
        "evaluate",
        data / "allwords/ALL.data.xml",
        "--gold",
        data / "allwords/ALL.gold.key.txt",
    ]
    show("`evaluate`, ALL", best(command), best([*BARE, "encode", "corpus"])[0])
    process(*WSD, "similar", "dog")
    space = [
        *BARE,
        "arrays",
        "cache/graph-embedded-*/spaces/*.npz",
        "arrays",
        "cache/graph-embedded-*/revision-*.npz",
    ]
    show("`similar`", best([*WSD, "similar", "dog"]), best(space)[0])


def methods(data: Path) -> None:
    for method in ("ppr", "blend", "extgm", "gm", "degree"):
        command = [
            *WSD,
            "tag",
            "--json",
            "--method",
            method,
            "--semcor",
            data / "semcor.zip",
            "--file",
        ]
        process(*command, "tweet")
        for name in ("novel", "paragraph"):
            text = Path(f"{name}-tenth").read_text("utf-8")
            Path("hundredth").write_text(text[: len(text) // 10], "utf-8")
            large, small = process(*command, f"{name}-tenth"), process(*command, "hundredth")
            growth = f"the time for a hundredth, {large[1] / small[1]:.2f} of the memory"
            show(f"`tag --method {method}`, a tenth of the {name}", large, small[0], growth)


def python(_: Path) -> None:
    import spacy

    from sensegraph.cli import app

    paragraphs = [each for each in Path("novel").read_text("utf-8").split("\n\n") if each.strip()]
    Path("paragraphs.jsonl").write_text(
        "\n".join(json.dumps({"text": each}) for each in paragraphs)
    )
    with Path("paragraphs.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "text"), *enumerate(paragraphs)])

    def drain(results: Iterable) -> None:
        for _ in results:
            pass

    def command(*arguments: str) -> None:
        """In this process, so that only the import of Python's modules is left out."""
        stdout = sys.stdout
        with Path(os.devnull).open("w") as sys.stdout:
            app(["tag", "--column", "text", "--file", *arguments], standalone_mode=False)
        sys.stdout = stdout

    def with_spacy() -> None:
        nlp = spacy.blank("en")
        nlp.add_pipe("sensegraph")
        drain(nlp.pipe(paragraphs))

    jobs = {
        "`Tagger.pipe`": lambda: drain(Tagger().pipe(paragraphs)),
        "spaCy's `pipe`": with_spacy,
        "JSON Lines in and out": lambda: command("paragraphs.jsonl", "--json"),
        "CSV in and out": lambda: command("paragraphs.csv", "--format", "csv"),
        "`Tagger.dataframe`": lambda: Tagger().dataframe(paragraphs),
    }
    rounds = [[seconds(job) for job in jobs.values()] for _ in range(2)]
    times = list(map(min, *rounds))
    for name, taken in zip(jobs, times, strict=True):
        show(f"{name}, the novel's paragraphs", (taken, 0), times[0], "`pipe`")
    tagger, some = Tagger(), paragraphs[:300]
    tags = list(tagger.pipe(some))
    piped = seconds(lambda: drain(tagger.pipe(some)))
    spans = [[(tag.start, tag.end) for tag in each] for each in tags]
    show(
        "`Tagger.tag`, 300 calls",
        (seconds(lambda: drain(map(tagger.tag, some))), 0),
        piped,
        "`pipe`",
    )
    show(
        "`Tagger.tag_spans`, 300 calls",
        (seconds(lambda: drain(map(tagger.tag_spans, some, spans))), 0),
        piped,
        "`pipe`",
    )


def store(_: Path) -> None:
    def beside(name: str, command: list, *bare: str, once: bool = False) -> None:
        ours = process(*WSD, *command) if once else best([*WSD, *command])
        show(name, ours, best([*BARE, *bare])[0])

    process(*WSD, "link", "rows.tsv")
    process(*WSD, "tag", "A warm-up.")
    one = "MATCH (s:Synset {name: 'dog.n.01'}) RETURN s.gloss"
    beside("`query`, one row", ["query", one], "cypher", one)
    beside("`query`, every link", ["query", "--json", LINKS], "cypher", LINKS)
    beside("`info`", ["info"], "cypher", "MATCH ()-[e]->() RETURN count(e)")
    beside("`export`", ["export", "out.tsv"], "cypher", LINKS, "cypher", ASSERTIONS)
    text = Path("tweet").read_text("utf-8")
    beside("`explain`", ["explain", text, "--word", "plane"], "encode", "tweet", "cypher", one)
    beside("`link`, one row", ["link", "row.tsv"], "encode", "row.tsv", "cypher", one)
    beside("`link`, 2,901 rows", ["link", "rows.tsv"], "encode", "rows.tsv", "cypher", one)
    for command in (["reject"], ["forget"]):
        process(*WSD, "tag", "A warm-up.")
        beside(
            f"`{command[0]}`",
            [*command, "UsedFor", "plane", "fly"],
            "encode",
            "row.tsv",
            "cypher",
            one,
            once=True,
        )
    process(*WSD, "tag", "A warm-up.")
    for name in ("tweet", "novel"):
        beside(f"`index`, {name}", ["index", name], "encode", name, "cypher", one, once=True)
    process(*WSD, "tag", "A warm-up.")
    beside("`search`, a rare sense", ["search", "piano.n.01"], "cypher", MENTIONS % "piano.n.01")
    beside(
        "`search`, every kind of person", ["search", "person.n.01"], "cypher", MENTIONS % "be.v.01"
    )
    process(*WSD, "index", "--remove", "tweet", "novel")
    with Graph() as graph:
        tagger, lines = Tagger(graph), Path("lines").read_text("utf-8").splitlines()
        named = [(f"benchmark/{number}", line) for number, line in enumerate(lines)]
        piped = seconds(lambda: sum(map(len, tagger.pipe(lines[: LINES // 10])))) * 10
        show(
            "`Tagger.index`, 100,000 lines",
            (seconds(lambda: tagger.index(named)), 0),
            piped,
            "`pipe`",
        )
        removal = seconds(lambda: graph.remove_documents([name for name, _ in named]))
        show("`Graph.remove_documents`, those", (removal, 0), piped, "`pipe`")


def main(data: str, novel: str, *groups: str) -> None:
    folder, home = Path(data).absolute(), Home.find()
    with tempfile.TemporaryDirectory() as work:
        text = Path(novel).absolute()
        os.chdir(work)
        inputs(text, folder)
        for group in groups or ("tag", "python", "methods", "store"):
            os.environ["WSD_HOME"] = str(home.root)
            if group == "store":
                os.environ["WSD_HOME"] = work
                Path("cache").mkdir()
                Path("cache/encoders").symlink_to(home.cache / "encoders")
                shutil.copy(home.graph, work)
                process(*WSD, "tag", "A warm-up.", WSD_NEO4J_URI="")
            globals()[group](folder)


if __name__ == "__main__":
    main(*sys.argv[1:])
