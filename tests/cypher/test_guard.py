"""Without --write, a query reads the graph and nothing else."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sensegraph import SensegraphError

COMMENTS = ["", " ", "/* a */", "/* **/", "*/", "/*", "/***/", "//", "\n", "\r", "\x1c", "\u2003"]
QUOTES = ["'", '"', "`", "\\", "\\'", ";", "RETURN 1", "RETURN", "WITH 1 AS n", "PROFILE"]
REACHING = [
    "COPY (RETURN 1) TO '{folder}/new.csv'",
    'COPY (RETURN 1) TO "{folder}/own.csv"',
    "EXPORT DATABASE '{folder}/dump'",
    "LOAD FROM '{folder}/own.csv' (header = true) RETURN *",
    "WITH 1 AS n load/**/from '{folder}/own.csv' RETURN *",
    "UNWIND [1] AS n WITH n LIMIT 1LOAD WITH HEADERS (a STRING) FROM '{folder}/own.csv' RETURN *",
    "CALL read_csv_serial('{folder}/own.csv') RETURN *",
    "CALL `read_csv_parallel`('{folder}/own.csv') RETURN *",
    "CHECKPOINT",
]
NOISE = st.lists(st.sampled_from(COMMENTS * 2 + QUOTES), max_size=4).map(" ".join)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "own.csv").write_text("word\nmarmalade\n")
    return tmp_path


def untouched(folder):
    return {f.name: f.read_text() for f in folder.iterdir()} == {"own.csv": "word\nmarmalade\n"}


@pytest.mark.parametrize("statement", REACHING)
def test_files_are_out_of_reach_behind_any_comment(shared, folder, statement):
    for around in ("{}", "PROFILE {}", "/* **/ RETURN */ {}", "RETURN 1 /* **/ ' */; {} // '"):
        with pytest.raises(SensegraphError, match="--write"):
            shared.query(around.format(statement.format(folder=folder)))
    assert untouched(folder)


@settings(max_examples=250)
@given(before=NOISE, statement=st.sampled_from(REACHING), after=NOISE)
def test_whatever_is_accepted_touches_no_file(shared, folder, before, statement, after):
    try:
        outcome = str(shared.query(f"{before} {statement.format(folder=folder)} {after}"))
    except SensegraphError as error:
        outcome = str(error)
    assert "marmalade" not in outcome and "crashed" not in outcome
    assert untouched(folder)


@pytest.mark.parametrize(
    "query",
    [
        "// a comment; and more\nRETURN 'call; load from' AS text;",
        "/* LOAD */ WITH {load: 'call; load from'} AS payload WITH payload RETURN payload.load AS text",  # noqa: E501
        "UNWIND ['call; load from'] AS `call` RETURN `call` AS text",
    ],
)
def test_the_same_words_in_strings_comments_and_names_are_harmless(graph, query):
    assert graph.query(query) == [{"text": "call; load from"}]


def test_the_catalogue_can_be_read_and_a_syntax_error_is_the_databases_own(shared):
    assert {"name": "gloss"} in shared.query("CALL table_info('Synset') RETURN name")
    with pytest.raises(SensegraphError, match="Parser exception"):
        shared.query("MATCH (s RETURN s")


def test_a_query_that_crashes_the_database_spares_the_caller(shared, built, wsd):
    wsd("query", "RETURN struct_extract(NULL, 'a')", fails="Error: The database")
    with pytest.raises(SensegraphError):
        shared.query("RETURN struct_extract(NULL, 'a')")
    assert shared.query("RETURN $n AS n", {"n": 1}) == [{"n": 1}]


@pytest.mark.parametrize("empty", ["neo4j"], indirect=True)
def test_the_server_reads_no_file_and_runs_only_harmless_procedures(graph, folder):
    load = f"LOAD CSV FROM 'file://{folder}/own.csv' AS row RETURN row"
    for query in (
        load,
        f"/* **/ {load}",
        f"PROFILE {load}",
        f"RETURN COUNT {{ {load} }}",
        f"RETURN [n IN [1] WHERE EXISTS {{ {load} }}]",
        f"RETURN CASE WHEN rand() < 2 THEN COLLECT {{ {load} }} END",
        f"CALL () {{ {load} }} RETURN row",
        "CALL dbms.listConfig()",
        "CALL db.clearQueryCaches()",
        "TERMINATE TRANSACTION 'neo4j-transaction-0'",
        "SHOW TRANSACTIONS YIELD transactionId AS id WHERE false "
        "TERMINATE TRANSACTIONS id YIELD message RETURN message",
    ):
        with pytest.raises(SensegraphError, match="--write"):
            graph.query(query)
    assert {"label": "Synset"} in graph.query("CALL db.labels()")
    assert graph.query("RETURN duration.between(date(), date()).days AS days") == [{"days": 0}]
