"""ConceptNet 4's graph file and ConceptNet 5's dump, streamed into one table of assertions."""

import tarfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from sensegraph import progress
from sensegraph.errors import SensegraphError
from sensegraph.loaders.assertions import COLUMNS, complete, concept_text, split_negation

_IN_DIVISI = "divisi2/data/graphs/conceptnet_en.graph.gz"
_NUMBER = r"-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?"


@dataclass(frozen=True)
class ConceptNet:
    assertions: pd.DataFrame
    read: int
    dropped: dict[str, int]


def no_conceptnet() -> ConceptNet:
    return ConceptNet(pd.DataFrame(columns=COLUMNS), 0, {})


def read_conceptnet(path: Path) -> ConceptNet:
    """The English assertions in a file of either format, plain or gzipped, or in Divisi2."""
    dropped: Counter[str] = Counter()
    tables, read = [], 0
    with progress.bar("Reading ConceptNet", None, "rows") as bar:
        for batch in _batches(path):
            # Both formats end each row with a dictionary, so a cut-off row shows.
            whole = pc.ends_with(pc.utf8_rtrim_whitespace(batch.columns[-1]), "}")
            if (bad := pc.index(whole, False).as_py()) >= 0:
                _refuse(path, f"row {read + bad + 1:,} is cut short")
            if batch.num_columns == 3:
                table = _version_4(batch.to_pandas())
            else:
                table = _version_5(batch, dropped)
            if len(unread := table.index[table["relation"].isna()]):
                _refuse(path, f"a row near {read + unread[0] + 1:,} names no relation")
            tables.append(table)
            read += batch.num_rows
            bar.update(batch.num_rows)
    if not read:
        _refuse(path, "it has no rows")
    table = pd.concat(tables, ignore_index=True)
    table = _drop(table, (table["start"] == "") | (table["end"] == ""), "empty concept", dropped)
    table = _drop(table, table["start"] == table["end"], "same concept at both ends", dropped)
    table = complete(table).sort_values(["id", "weight", "source"], ascending=[True, False, True])
    table = _drop(table, table["id"].duplicated(), "duplicate", dropped)
    if table.empty:
        raise SensegraphError(f"None of the {read:,} rows in {path} is a usable English assertion.")
    return ConceptNet(table.reset_index(drop=True), read, dict(+dropped))


def _open(path: Path) -> pa.NativeFile:
    with path.open("rb") as file:
        gzipped = file.read(2) == b"\x1f\x8b"
    if not path.name.endswith(".tar.gz"):
        return pa.input_stream(path, compression="gzip" if gzipped else None)
    with tarfile.open(path, "r|*") as tar:
        for member in tar:
            if member.name.endswith(_IN_DIVISI) and (content := tar.extractfile(member)):
                return pa.input_stream(pa.py_buffer(content.read()), compression="gzip")
    _refuse(path, f"the archive has no {_IN_DIVISI}")


def _batches(path: Path) -> Iterator[pa.RecordBatch]:
    path.stat()  # a missing file is not a format error
    try:
        with _open(path) as stream:
            lines = stream.read(1 << 16).split(b"\n")
        # Rows end with a dictionary; a title or header above them does not.
        above = next((at for at, line in enumerate(lines[:10]) if b"\t{" in line), None)
        if above is None or lines[above].count(b"\t") not in (2, 4):
            _refuse(path, "it does not start with rows of 3 or 5 tab-separated columns")
        names = ["start", "end", "info"]
        columns = names if lines[above].count(b"\t") == 2 else ["uri", "relation", *names]
        yield from csv.open_csv(
            _open(path),
            csv.ReadOptions(column_names=columns, skip_rows=above, block_size=1 << 24),
            csv.ParseOptions(
                delimiter="\t",
                quote_char=False,
                invalid_row_handler=lambda row: "error" if row.text.strip() else "skip",
            ),
            csv.ConvertOptions(
                include_columns=[name for name in columns if name != "uri"],
                column_types=dict.fromkeys(columns, pa.string()),
            ),
        )
    except (OSError, pa.ArrowInvalid, tarfile.TarError, EOFError) as error:
        _refuse(path, str(error)[:200])


def _refuse(path: Path, cause: str) -> NoReturn:
    raise SensegraphError(
        f"Cannot read {path} as ConceptNet: {cause}. Give a whole ConceptNet 4 graph file or "
        "ConceptNet 5 dump; for assertions of your own, use --add."
    )


def _version_4(rows: pd.DataFrame) -> pd.DataFrame:
    info = rows["info"]
    return pd.DataFrame(
        {
            "relation": _extract(info, r"'rel': u?'(?P<value>\w+)'"),
            "start": concept_text(rows["start"]),
            "end": concept_text(rows["end"]),
            "weight": _weights(info, "'score'"),
            "source": "conceptnet4",
            "negated": info.str.contains("'freq': -", regex=False),
        }
    )


def _version_5(batch: pa.RecordBatch, dropped: Counter[str]) -> pd.DataFrame:
    english = pc.and_(*(pc.starts_with(batch[end], "/c/en/") for end in ("start", "end")))
    rows = batch.filter(english).to_pandas()
    dropped["not English at both ends"] += batch.num_rows - len(rows)

    rows["dataset"] = _extract(rows["info"], r'"dataset": ?"/d(?P<value>/[^"]*)"').fillna("")
    copied = rows["dataset"].str.startswith("/wordnet") | (
        rows["start"].str.contains("/[nvasr]/wn(?:/|$)")
        & rows["end"].str.contains("/[nvasr]/wn(?:/|$)")
    )
    rows = _drop(rows, copied, "copied from WordNet", dropped)
    rows = _drop(rows, rows["relation"].str.startswith("/r/dbpedia/"), "DBpedia relation", dropped)

    relation, negated = split_negation(_extract(rows["relation"], r"^/r/(?P<value>\w+)"))
    table = pd.DataFrame({"relation": relation, "negated": negated})
    for end in ("start", "end"):
        table[end] = concept_text(rows[end])
        pos = _extract(rows[end], r"^/c/en/[^/]*/(?P<value>[nvasr])(?:/|$)")
        table[f"{end}_pos"] = pos.replace("s", "a")
    table["weight"] = _weights(rows["info"], '"weight"')
    table["source"] = "conceptnet5" + rows["dataset"]
    return table


def _extract(texts: pd.Series, pattern: str) -> pd.Series:
    """The group named `value`. Arrow's regular expressions are far faster than `str.extract`."""
    values = pc.struct_field(pc.extract_regex(pa.array(texts), pattern), "value")
    return pd.Series(pd.array(values, dtype="str"), index=texts.index)


def _weights(info: pd.Series, name: str) -> pd.Series:
    return _extract(info, rf"{name}: ?(?P<value>{_NUMBER})").astype(float).fillna(1.0)


def _drop(table: pd.DataFrame, rows: pd.Series, why: str, dropped: Counter[str]) -> pd.DataFrame:
    dropped[why] += int(rows.sum())
    return table[~rows]
