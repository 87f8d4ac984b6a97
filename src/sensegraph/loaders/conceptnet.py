"""ConceptNet 4's graph file and ConceptNet 5's dump, streamed into one table of assertions."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from sensegraph._util import limits, progress
from sensegraph._util.errors import SensegraphError
from sensegraph.core.assertions import COLUMNS, complete, concept_text, split_negation
from sensegraph.loaders.archives import members

_IN_DIVISI = "divisi2/data/graphs/conceptnet_en.graph.gz"
_BLOCK = 1 << 24
_ENGLISH = r"\t/c/en/[^\t]*\t/c/en/"
_HEADER_WITHIN = 10
_COLUMNS = {3: ["start", "end", "info"], 5: ["uri", "relation", "start", "end", "info"]}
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
    tables, read, names = [], 0, list[str]()
    with progress.bar("Reading ConceptNet", None, "rows") as bar:
        for lines, numbers in _rows(path):
            names = names or _COLUMNS[3 if lines[0].as_py().count("\t") < 3 else 5]
            read += len(lines)
            bar.update(len(lines))
            if "uri" in names:
                english = np.asarray(pc.match_substring_regex(lines, _ENGLISH))
                dropped["not English at both ends"] += int((~english).sum())
                table = _version_5(
                    _split(path, lines.filter(english), numbers[english], names), dropped
                )
            else:
                table = _version_4(_split(path, lines, numbers, names))
            if len(unread := table.index[table["relation"].isna()]):
                _refuse(path, f"line {unread[0]:,} names no relation")
            tables.append(table)
            limits.check(sum(map(len, tables)), limits.ASSERTIONS, str(path), "English rows")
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
    for _, data in members(path, lambda name: name.match(_IN_DIVISI)):
        return pa.input_stream(pa.py_buffer(data), compression="gzip")
    _refuse(path, f"the archive has no {_IN_DIVISI}")


def _rows(path: Path) -> Iterator[tuple[pa.Array, np.ndarray]]:
    """Blocks of the lines that are not blank, with their numbers."""
    limit, before = max(limits.UNPACKED, limits.PACKING_RATIO * path.stat().st_size), 0
    try:
        with _open(path) as stream:
            top = stream.read(1 << 16).splitlines()[:_HEADER_WITHIN]
        # Rows end with a dictionary; a title or header above them does not.
        above = next((at for at, line in enumerate(top) if b"\t{" in line), None)
        if above is None or top[above].count(b"\t") + 1 not in _COLUMNS:
            _refuse(path, "it does not start with rows of 3 or 5 tab-separated columns")
        blocks = csv.open_csv(
            _open(path),
            csv.ReadOptions(column_names=["line"], skip_rows=above, block_size=_BLOCK),
            csv.ParseOptions(delimiter="\x1f", quote_char=False, ignore_empty_lines=False),
            csv.ConvertOptions(column_types={"line": pa.string()}),
        )
        for count, block in enumerate(blocks):
            limits.check(count * _BLOCK, limit, f"What {path} unpacks to", "bytes")
            lines, numbers = block["line"], above + before + 1 + np.arange(len(block))
            limits.check(before := before + len(block), limits.DUMP_LINES, str(path), "lines")
            # Both formats end each row with a dictionary, so a cut-off row shows.
            if not pc.all(pc.ends_with(lines, "}")).as_py():
                lines = pc.ascii_rtrim_whitespace(lines)
                filled = np.asarray(pc.binary_length(lines)) > 0
                lines, numbers = lines.filter(filled), numbers[filled]
                if (bad := pc.index(pc.ends_with(lines, "}"), False).as_py()) >= 0:
                    _refuse(path, f"line {numbers[bad]:,} is cut short")
            if len(lines):
                yield lines, numbers
    except (OSError, pa.ArrowInvalid) as error:
        _refuse(path, str(error)[:200])


def _split(path: Path, lines: pa.Array, numbers: np.ndarray, names: list[str]) -> pd.DataFrame:
    cells = pc.split_pattern(lines, "\t")
    if len(odd := numbers[np.asarray(pc.list_value_length(cells)) != len(names)]):
        _refuse(path, f"line {odd[0]:,} does not have {len(names)} columns")
    columns = {name: pc.list_element(cells, at) for at, name in enumerate(names) if name != "uri"}
    return pa.table(columns).to_pandas().set_axis(numbers)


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


def _version_5(rows: pd.DataFrame, dropped: Counter[str]) -> pd.DataFrame:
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
