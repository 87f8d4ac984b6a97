"""What a query may do without --write: read the graph, and nothing else.

Each database's own parser decides what is a clause, a string or a comment.
"""

import re
from collections.abc import Iterator
from typing import Any

from sensegraph._util.errors import SensegraphError
from sensegraph.cypher.session import Session

NEEDS_WRITE = "This query writes. Add --write to allow that."

_FLAGS = re.ASCII | re.IGNORECASE
_MODE = re.compile(r"\A\s*(?:(?:EXPLAIN(?:\s+LOGICAL)?|PROFILE)\s+)?", _FLAGS)
_READING_START = re.compile(r"(?:MATCH|OPTIONAL|UNWIND|WITH|RETURN)\b", _FLAGS)
_CATALOGUE = (
    "show_(?:tables|connection|indexes|functions|macros|sequences)|(?:table|stats|storage)_info"
    "|(?:db|catalog|storage)_version|current_setting"
)
# Wherever Ladybug could take one for a keyword: not inside a name, a parameter or a key.
_DOUBTFUL = re.compile(
    rf";|(?<![a-z_$])(?<![a-z_]\.)(?:LOAD|CALL(?!\s+(?:{_CATALOGUE})\s*\())\b(?!\s*[:,.)=])", _FLAGS
)
# Neo4j's procedures and dotted functions that only read. A plug-in's may run any query.
_HARMLESS = re.compile(
    r"db\.(?:labels|relationshipTypes|propertyKeys|info|ping|nameFromElementId|schema\.\w+"
    r"|index\.(?:fulltext|vector)\.query(?:Nodes|Relationships))|dbms\.components"
    r"|(?:(?:local)?(?:date|time|datetime)|duration|point|vector\.similarity)\.\w+"
)
_DOTTED_CALL = re.compile(r"(?<![\w.])\w+(?:\.\w+)+(?=\()")


def check_embedded(session: Session, query: str) -> None:
    """A read-only Ladybug refuses changes, but runs COPY TO, LOAD FROM, INSTALL and the like."""
    text = _MODE.sub("", query).rstrip("; \t\r\n")
    if _READING_START.match(text) and not _DOUBTFUL.search(text):
        return
    # Only clauses can follow UNWIND, and a `#` parses only in a string, a comment or backticks.
    # The unknown variable stops the trial after parsing, before anything is opened or run.
    trial = _DOUBTFUL.sub(lambda word: f"#{word[0][1:]}", text)
    try:
        session.values(f"UNWIND wsd_unknown AS wsd_trial\n{trial}")
    except SensegraphError as error:
        if str(error).partition(": ")[2].startswith("Binder exception: Variable wsd_unknown "):
            return
    raise SensegraphError(
        "Without --write, a query is one well-formed statement that reads the graph. It starts "
        "with MATCH, OPTIONAL MATCH, UNWIND, WITH, RETURN or CALL, has no LOAD, and calls only "
        "show_tables(), table_info() and their like. Check it, or add --write."
    )


def check_server(session: Any, query: str, parameters: dict[str, Any]) -> None:
    """Read access in the driver's `session` stops changes to data, but not files or commands."""
    text = _MODE.sub("", query)
    summary = session.run(f"EXPLAIN {text}", parameters).consume()
    if summary.query_type != "r" and not text.upper().startswith("SHOW"):
        raise SensegraphError(NEEDS_WRITE)
    for operator, details in _steps(summary.plan or {}):
        # A subquery inside an expression has no steps of its own, and is spelt out instead.
        used = _DOTTED_CALL.findall(details.replace("`", ""))
        used += [details.partition("(")[0]] if operator.startswith("ProcedureCall") else []
        used += ["LOAD CSV"] if operator.startswith("LoadCSV") or "LOAD CSV" in details else []
        used += ["TERMINATE"] if operator.startswith("Terminate") else []
        if name := next((name for name in used if not _HARMLESS.fullmatch(name)), None):
            raise SensegraphError(
                f"This query uses {name}, which may reach beyond the graph. "
                "Add --write to allow that."
            )


def _steps(plan: dict[str, Any]) -> Iterator[tuple[str, str]]:
    yield plan.get("operatorType", ""), plan.get("args", {}).get("Details", "")
    for child in plan.get("children", ()):
        yield from _steps(child)
