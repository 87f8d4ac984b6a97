import csv

import pytest

from sensegraph import Graph
from sensegraph.evaluation.reproduction.results import PAPER, Row

TEXT = """<corpus><text id="d"><sentence>
<instance id="a" lemma="bank" pos="n">bank</instance>
<instance id="b" lemma="money" pos="n">money</instance>
<instance id="c" lemma="fly" pos="v">fly</instance>
</sentence></text></corpus>"""
GOLD = "d a bank%1:14:00::\nd b money%1:21:00::\nd c fly%2:38:00::\n"


def test_every_table_is_measured_and_the_users_graph_is_left_alone(
    home, sources, semcor, wsd, tmp_path
):
    files = {
        "semeval2007-task7/eng-coarse-all-words.xml": TEXT,
        "semeval2007-task7/dataset21.test.key": GOLD,
        "semeval2007-task7/fs_baseline.key": GOLD.replace("1:14", "1:17"),
        "semeval2007-task7/sense_clusters-30.senses": "plane%1:06:00:: plane%1:06:01::",
        "links/dev.tsv": "relation\tstart\tend\tside\tkeys\n"
        "AtLocation\tmoney\tbank\tend\tbank%1:14:00::\n"
        "UsedFor\tplane\tfly\tstart\tplane%1:06:00::\n"
        "IsA\tplane\tzorblat\tstart\t\n",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    Graph().load(wordnet=sources["wordnet"], conceptnet="none")
    before = Graph().home.graph.read_bytes()
    command = ["reproduce", tmp_path, "--out", tmp_path / "out"]
    wsd(*command, fails="semcor.zip")
    printed = wsd(*command, "--semcor", semcor, *(f"--{name}={p}" for name, p in sources.items()))

    assert Graph().home.graph.read_bytes() == before
    assert printed.strip() == (tmp_path / "out" / "results.md").read_text().strip()
    assert (tmp_path / "out" / "results.png").read_bytes().startswith(b"\x89PNG")
    with (tmp_path / "out" / "results.csv").open() as file:
        rows = {(row["table"], row["label"]): row for row in csv.DictReader(file)}

    def row(*key):
        return [rows[key][name] for name in ("kind", "published", "measured")]

    assert row("Table 1", "Most frequent sense") == ["baseline", "57.4", "50.0"]
    assert row("Table 1", "Filter top-n") == ["paper's", "82.4", "100.0"]
    assert row("Table 3", "Degree, WordNet + Wikipedia") == ["quoted only", "79.4", ""]
    assert row("Table 4", "first-sense links") == ["paper's", "56.5", "50.0"]
    assert row("Table 3", "ExtGM, WordNet + learned links")[:2] == ["ours", "82.6"]
    assert row("Table 5, all words", "First sense") == ["baseline", "78.9", "66.6667"]
    assert row("Blending", "All sources") == ["paper's", "80.8", "100.0"]
    assert sum(table == "Sweep" for table, _ in rows) == 50


@pytest.mark.parametrize(
    ("published", "verdict"), [(82, "no, lower"), (75, "yes"), (60, "no, higher")]
)
def test_a_figure_outside_the_interval_does_not_reproduce(published, verdict):
    assert Row(PAPER, "", published, 74, 70, 78).verdict == verdict
