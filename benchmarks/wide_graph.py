"""wide.py's groups that build, read and change the graph."""

import gzip
import os
import random
import shutil
from itertools import islice
from pathlib import Path

from bare import SERVER
from common import WSD, process, seconds
from wide_rows import BARE, LEXICON, bare, show, wsd

from sensegraph import Graph, Tagger
from sensegraph._util.home import Home
from sensegraph.core.schema import TABLES
from sensegraph.encoder.glosses import gloss_texts
from sensegraph.loaders import downloads
from sensegraph.loaders.archives import members

ONE = "MATCH (s:Synset {name: 'dog.n.01'}) RETURN s.gloss"
LINKS = "MATCH (a)-[e:COMMONSENSE]->(b) RETURN a.id, a.name, b.id, b.name, e.relation, e.assertion"
ASSERTIONS = "MATCH (a)-[e:ASSERTS]->(b) RETURN a.text, b.text, e.id, e.relation, e.weight"
MENTIONS = "MATCH (s)-[m:MENTIONS]->(:Synset {name: '%s'}) RETURN s.text, m.offset"
# An edge in each of the two large tables that `pin`, `reject` and `forget` change.
WRITE = """
MATCH (a:Concept {text: 'plane'}), (s:Synset {id: '02691156-n'})
CREATE (a)-[x:ASSERTS {id: 'bare'}]->(a), (s)-[y:COMMONSENSE {assertion: 'bare'}]->(s)
"""
UNWRITE = """
MATCH (a)-[x:ASSERTS {id: 'bare'}]->(a), (s)-[y:COMMONSENSE {assertion: 'bare'}]->(s)
DELETE x, y
"""
LINKER = [*LEXICON, "use", "pandas scipy.sparse scipy.special", "arrays", "backgrounds/*"]


def move_in(name: str, *shared: str) -> Home:
    """Make a new home the user's, sharing some folders with the old one."""
    old, new = Home.find(), Home.find(name)
    new.cache.mkdir(parents=True)
    for folder in shared:
        (new.root / folder).symlink_to(old.root / folder)
    os.environ["WSD_HOME"] = str(new.root)
    return new


def commands(_: Path) -> None:
    graph = Home.find().graph
    home = move_in("store", "cache/encoders")
    for copy in (home.graph, home.root / "bare.lbdb"):
        shutil.copy(graph, copy)
    wsd("tag", "A warm-up.")
    # A server compiles each query once, and that is not what is measured.
    row = "UsedFor", "goose", "fly"
    for command in (
        ["pin", *row, "goose.n.01", "fly.v.01"],
        ["forget", *row],
        ["index", "hundredth-novel"],
        ["index", "--remove", "hundredth-novel"],
    ):
        process(*WSD, *command)
    reading()
    revising()
    indexing()


def reading() -> None:
    show("`query`, one row", wsd("query", ONE), bare("cypher", ONE))
    show("`query`, every link", wsd("query", "--json", LINKS), bare("table", LINKS))
    show("`info`", wsd("info"), bare("cypher", "MATCH ()-[e]->() RETURN count(e)"))
    show("`export`", wsd("export", "out.tsv"), bare("table", LINKS, "table", ASSERTIONS))
    limit = bare(*LEXICON, "use", "scipy.sparse.csgraph", "encode", "tweet", "table", ONE)
    show("`explain`, tweet", wsd("explain", Path("tweet").read_text(), "--word", "plane"), limit)
    costs = []
    for times in (10, 1):
        text = Path("hundredth-novel").read_text("utf-8") + "\n\n" + Path("tweet").read_text()
        costs.append(process(*WSD, "explain", "--word", "plane", (text + ". ") * times))
    show("`explain`, ten times in a tenth of the novel", costs[0], None, costs[1])
    limit = bare(*LINKER, "encode", "row.tsv", *["cypher", ONE] * bool(SERVER))
    show("`link`, one row", wsd("link", "row.tsv"), limit)
    whole, tenth = (process(*WSD, "link", new_assertions(size)) for size in (10_000, 1000))
    show("`link`, 10,000 rows", whole, bare(*LINKER, "encode", new_assertions(10_000)), tenth)


def new_assertions(size: int) -> str:
    """A file of the novel's words, paired anew so that the encoder has not seen them."""
    words = [word for word in Path("paragraph").read_text().split() if len(word) > 3]
    rows = ("IsA,{} {},{} {}".format(*random.sample(words, 4)) for _ in range(size))
    Path("rows.csv").write_text("\n".join(["relation,start,end", *rows]))
    return "rows.csv"


def revising() -> None:
    limits = []
    for _ in range(3):
        limits.append(process(*BARE, *LINKER, "encode", "row.tsv", "write", WRITE)[0])
        process(*BARE, "write", UNWRITE)
    for command, *senses in (["pin", "airplane.n.01", "fly.v.01"], ["reject"], ["forget"]):
        wsd("link", "row.tsv")
        show(
            f"`{command}`", process(*WSD, command, "UsedFor", "plane", "fly", *senses), min(limits)
        )
    show("The first `tag` after a change of links", process(*WSD, "tag", "A tweet."), None)


def indexing() -> None:
    costs = {name: process(*WSD, "index", name) for name in ("tweet", "tenth-novel", "novel")}
    for name, tenth in (("tweet", None), ("novel", costs["tenth-novel"])):
        show(f"`index`, {name}", costs[name], bare(*LEXICON, "encode", name, "table", ONE), tenth)
    for name, sense, like in (
        ("a rare sense", "piano.n.01", "piano.n.01"),
        ("every kind of person", "person.n.01", "be.v.01"),
    ):
        show(f"`search`, {name}", wsd("search", sense), bare(*LEXICON, "table", MENTIONS % like))
    process(*WSD, "index", "--remove", *costs)
    with Graph() as graph:
        lines, limit = Path("lines").read_text("utf-8").splitlines(), bare("encode", "lines")
        tagger, named = Tagger(graph), {f"benchmark/{n}": line for n, line in enumerate(lines)}
        show(
            "`Tagger.index`, 100,000 lines",
            (seconds(lambda: tagger.index(named.items())), 0),
            limit,
        )
        show(
            "`Graph.remove_documents`, those",
            (seconds(lambda: graph.remove_documents(named)), 0),
            None,
        )


def building(_: Path) -> None:
    """On the embedded store, from the downloads alone. stores.py has Neo4j."""
    os.environ.pop("WSD_NEO4J_URI", None)
    home = move_in("building", "downloads")
    loading = process(*WSD, "load")
    Path("tables").mkdir()
    with Graph().store.reading() as session:
        for name, table in TABLES.items():
            session.read(table, table.types).to_parquet(f"tables/{name}.parquet")
        concepts = session.read(TABLES["Concept"])["text"].tolist()
    importing = bare("unpack", home.downloads, "bulk_import", "tables")
    linking, tagging = (
        process(*WSD, "disambiguate-conceptnet"),
        process(*WSD, "tag", "A first one."),
    )
    relinking = process(*WSD, "disambiguate-conceptnet")
    glosses = gloss_texts(Graph().snapshot(linked=True).knowledge.lexicon)
    encoding = []
    for texts in (glosses, concepts):
        Path("texts").write_text("\n".join(texts), "utf-8")
        encoding.append(bare("encode", "texts"))

    ((_, packed),) = members(
        home.downloads / downloads.CONCEPTNET["4"].filename,
        lambda name: name.name == "conceptnet_en.graph.gz",
    )
    rows = gzip.decompress(packed).splitlines(keepends=True)
    Path("tenth.graph").write_bytes(b"".join(islice(rows, 0, None, 10)))
    move_in("tenth", "downloads", "cache/encoders")
    tenth = process(*WSD, "load", "--conceptnet", "tenth.graph")
    show("`load`", loading, importing, tenth)
    show("`disambiguate-conceptnet`, the first time", linking, sum(encoding))
    show(
        "`disambiguate-conceptnet` again", relinking, None, process(*WSD, "disambiguate-conceptnet")
    )
    steps = loading, linking, tagging
    first_run = sum(taken for taken, _ in steps), max(memory for _, memory in steps)
    show("The first run: load, link and tag", first_run, importing + sum(encoding))
    show("The same, beside encoding the glosses alone", first_run, encoding[0])
