"""The examples in the docs, run as printed."""

import doctest
import re
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[1] / "docs"
QUERIES = re.findall(
    r"\n\n([^\n]+):\n\n```cypher\n(.*?)```", (DOCS / "cypher.md").read_text("utf-8"), re.S
)


def check_queries(graph):
    assert len(QUERIES) == (DOCS / "cypher.md").read_text("utf-8").count("```cypher")
    for title, query in QUERIES:
        if not title.endswith("(embedded)" if graph.store.remote else "(Neo4j)"):
            assert graph.query(query), title


def test_every_query_finds_something(graph):
    check_queries(graph)


def test_every_query_finds_something_in_the_full_graph(full):
    check_queries(full)


@pytest.mark.parametrize("page", ["../README.md", "python.md"])
def test_python_examples_print_what_they_show(full, page):
    result = doctest.testfile(str(DOCS / page), module_relative=False, encoding="utf-8")
    assert result.attempted
    assert not result.failed
