"""The examples in the docs, run as printed."""

import doctest
import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typer

import sensegraph
from sensegraph.cli import app

ROOT = Path(__file__).parents[1]
PAGES = {
    path.name: path.read_text("utf-8")
    for path in (ROOT / "README.md", *(ROOT / "docs").glob("*.md"))
}
QUERIES = re.findall(r"\n\n([^\n]+):\n\n```cypher\n(.*?)```", PAGES["cypher.md"], re.S)


def having(text):
    return sorted(name for name, page in PAGES.items() if text in page)


def check_queries(graph):
    assert len(QUERIES) == PAGES["cypher.md"].count("```cypher")
    for title, query in QUERIES:
        if not title.endswith("(embedded)" if graph.store.remote else "(Neo4j)"):
            assert graph.query(query), title


def test_every_query_finds_something(graph):
    check_queries(graph)


def test_every_query_finds_something_in_the_full_graph(full):
    check_queries(full)


def move_to_a_copy(graph, folder, monkeypatch):
    """Examples may change the graph, and write files."""
    (folder / "cache").mkdir()
    (folder / "cache" / "encoders").symlink_to(graph.home.cache / "encoders")
    shutil.copy(graph.home.graph, folder)
    monkeypatch.setenv("WSD_HOME", str(folder))
    monkeypatch.chdir(folder)
    monkeypatch.setattr("sensegraph.tagger._default_tagger", sensegraph.Tagger)


def check_examples(name, text):
    names = {each: getattr(sensegraph, each) for each in sensegraph.__all__}
    examples = doctest.DocTestParser().get_doctest(text, names, name, name, 0)
    assert doctest.DocTestRunner().run(examples) == (0, len(examples.examples))


@pytest.mark.parametrize("page", having("```pycon"))
def test_python_examples_print_what_they_show(full, page, tmp_path, monkeypatch):
    move_to_a_copy(full, tmp_path, monkeypatch)
    check_examples(page, PAGES[page])


def test_the_taggers_examples_also_hold_on_a_small_graph(shared, tmp_path, monkeypatch):
    move_to_a_copy(shared, tmp_path, monkeypatch)
    sections = re.split(r"(?m)^## ", PAGES["reference.md"])
    wanted = [each for each in sections if each.startswith(("Tagger", "Tokens", "read", "tag"))]
    assert len(wanted) == 4
    check_examples("reference.md", "".join(wanted))


def test_the_reference_is_current():
    written = runpy.run_path(str(ROOT / "scripts" / "reference.py"))["page"]()
    assert PAGES["reference.md"] == written, "Run python scripts/reference.py"


@pytest.mark.parametrize("page", having("```console"))
def test_shell_examples_print_what_they_show(full, page, tmp_path, monkeypatch):
    """Probabilities may differ a little from one processor to another."""
    move_to_a_copy(full, tmp_path, monkeypatch)
    (tmp_path / "notes.txt").write_text("A goose.")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    settings = {"env": os.environ | {"PATH": path}}
    sentence = re.search(r"TEXT \?= (.*)", (ROOT / "Makefile").read_text())[1]
    sessions = "".join(re.findall(r"```console\n(.*?)```", PAGES[page], re.S))
    for command, shown in re.findall(r"^\$ (.*)\n((?:[^$\n].*\n)*)", sessions, re.M):
        command = re.sub("^make run.*", f"wsd tag '{sentence}'", command)
        if not command.startswith(("make", "pip")):
            printed = subprocess.check_output(command, shell=True, text=True, **settings)
            wanted = re.sub(r"\b[01]\.\d+\b", "...", shown) or "..."
            flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
            assert doctest.OutputChecker().check_output(wanted, printed, flags), printed


@pytest.mark.parametrize("page", having("```sh"))
def test_commands_without_output_have_real_options(page):
    commands = typer.main.get_command(app).commands
    scripts = "".join(re.findall(r"```sh\n(.*?)```", PAGES[page], re.S))
    for line in re.findall(r"\bwsd (.*)", scripts):
        name, *arguments = shlex.split(line, comments=True)
        assert commands[name].make_context(name, arguments).params


def test_links_between_pages_lead_somewhere():
    for page, text in PAGES.items():
        for name, anchor in re.findall(r"\]\((?:docs/)?(\w+\.md)?(?:#([\w-]+))?\)", text):
            titles = re.findall(r"^#+ (.*)", PAGES[name or page], re.M)
            anchors = [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles]
            assert anchor in ("", *anchors), (page, name, anchor)
