"""Writing the sense-linked assertions, or the whole graph, for other tools."""

import uuid
from pathlib import Path
from typing import Any

import msgspec
import pandas as pd
import pyarrow.csv

from sensegraph._util import disk
from sensegraph.core.options import ExportFormat, choose
from sensegraph.core.relations import OPPOSITES, USER
from sensegraph.core.schema import NODE_ID, OWNER, STAMP, TABLES, Table
from sensegraph.cypher.reading import tidy_links
from sensegraph.cypher.session import Session
from sensegraph.writers.spreadsheets import escape_formula

_LICENCES = {
    "conceptnet4": "GPL-3.0 (as part of Divisi2)",
    "conceptnet5": "CC-BY-SA-4.0",
    USER: "the user's own",
}
_COLUMNS = """
    relation start end start_key end_key start_synset end_synset start_id end_id
    confidence exact weight method source licence assertion stated support assertions origin
""".split()
_NEO4J_TYPES = {
    "STRING": "string",
    "STRING[]": "string[]",
    "INT64": "long",
    "DOUBLE": "double",
    "BOOLEAN": "boolean",
}
_ARRAY_DELIMITER = "\x1f"


def export(session: Session, path: Path, format: str) -> int:
    if choose("format", format, ExportFormat) == ExportFormat.NEO4J_ADMIN:
        return _for_neo4j_admin(session, path)
    links = _links(session)
    with disk.replacing(path) as scratch:
        if format == ExportFormat.PARQUET:
            links.to_parquet(scratch, index=False)
        elif format == ExportFormat.JSONL:
            links.to_json(scratch, orient="records", lines=True, force_ascii=False)
        elif format == ExportFormat.TSV:
            for name in ("relation", "start", "end", "stated", "origin"):
                links[name] = links[name].map(escape_formula, na_action="ignore")
            links.to_csv(scratch, sep="\t", index=False, lineterminator="\n")
        else:
            links = links[~links["relation"].isin(OPPOSITES)]  # UKB takes any edge for support
            scratch.write_text("".join(map(_ukb_line, links.itertuples())), "utf-8")
    return len(links)


def _links(session: Session) -> pd.DataFrame:
    edges = tidy_links(session.read(TABLES["COMMONSENSE"]))
    edges = edges.rename(columns={"start": "start_id", "end": "end_id"})
    assertions = session.read(TABLES["ASSERTS"], ["id", "start", "end", "weight", "origin"])
    assertions = assertions.dropna(subset="id").drop_duplicates("id")
    links = edges.merge(assertions, how="left", left_on="assertion", right_on="id")
    names = session.read(TABLES["Synset"], ["id", "name"]).set_index("id")["name"]
    links = links.assign(
        start_synset=links["start_id"].map(names),
        end_synset=links["end_id"].map(names),
        stated=links["stated"].fillna(links["relation"]),
        assertions=links["assertions"].map(" ".join, "ignore").fillna(links["assertion"]),
        origin=links["origin"].fillna(links["source"]),
        licence=links["source"].str.replace("/.*", "", regex=True).map(_LICENCES),
    )
    return links[_COLUMNS].sort_values(["start", "relation", "end", "assertion"], ignore_index=True)


def _ukb_line(link: Any) -> str:
    """As UKB's compile_kb reads them: undirected, with a source and a positive weight."""
    weight = max(round(link.confidence * link.support, 4), 1e-4)
    return f"u:{link.start_id} v:{link.end_id} s:sensegraph d:0 w:{weight}\n"


def _for_neo4j_admin(session: Session, folder: Path) -> int:
    """CSV files for `neo4j-admin database import full`, and a file of its arguments."""
    folder.mkdir(parents=True, exist_ok=True)
    manifest = msgspec.json.encode(session.loaded()).decode()
    meta = pd.DataFrame({"manifest": [manifest], "revision": uuid.uuid4().hex})
    files = {"SensegraphMeta": ("nodes=SensegraphMeta", meta)}
    for name, table in TABLES.items():
        kind = f"relationships={name}" if table.ends else f"nodes={OWNER}:{name}"
        files[name] = kind, _import_rows(session, table)
    arguments = ["--array-delimiter=U+001F", "--multiline-fields=true"]
    # Without it, a folder that is half old and half new cannot be imported.
    (folder / "import.args").unlink(missing_ok=True)
    for name, (kind, rows) in files.items():
        with disk.replacing(folder / f"{name}.csv") as scratch:
            pyarrow.csv.write_csv(pyarrow.Table.from_pandas(rows, preserve_index=False), scratch)
        arguments.append(f"--{kind}={name}.csv")
    with disk.replacing(folder / "import.args") as scratch:
        scratch.write_text("\n".join(arguments) + "\n", "utf-8")
    return sum(len(rows) for _, rows in files.values())


def _import_rows(session: Session, table: Table) -> pd.DataFrame:
    rows = session.read(table, table.types)
    if table.ends:
        columns = {
            ":START_ID": f"{table.ends[0]}:" + rows["start"],
            ":END_ID": f"{table.ends[1]}:" + rows["end"],
        }
    else:
        columns = {f"{NODE_ID}:ID": f"{table.name}:" + rows[table.key]}
    for name in (*table.properties, STAMP):
        column, kind = rows[name], table.types[name]
        if name == STAMP:
            column = column.astype("Int64").replace(0, pd.NA)
        elif kind == "INT64":
            column = column.astype("Int64")
        elif kind == "STRING[]":
            column = column.map(_ARRAY_DELIMITER.join, na_action="ignore").replace("", None)
        columns[f"{name}:{_NEO4J_TYPES[kind]}"] = column
    return pd.DataFrame(columns)
