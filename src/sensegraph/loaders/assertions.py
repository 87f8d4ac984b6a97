"""Reading users' own assertions from CSV, TSV or a DataFrame."""

import math
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from sensegraph._util.errors import SensegraphError
from sensegraph.core.assertions import TRIPLE, complete, concept_text, split_negation
from sensegraph.core.lexicon import Lexicon
from sensegraph.core.relations import USER, canonical_relation
from sensegraph.core.suggestions import suggestion
from sensegraph.loaders.files import is_text, read_lines
from sensegraph.loaders.tables import read_table

_OPTIONAL = ["weight", "start_key", "end_key", "source"]


def user_assertions(rows: pd.DataFrame, weight: float = 1) -> pd.DataFrame:
    """Rows as a user gives them (see `user_rows`), as assertions. `weight` is the default."""
    rows = rows.reindex(columns=[*TRIPLE, *_OPTIONAL]).astype(dict.fromkeys(TRIPLE, "str"))
    relation, negated = split_negation(rows["relation"].map(canonical_relation).astype("str"))
    return complete(
        rows.assign(
            relation=relation,
            negated=negated,
            start=concept_text(rows["start"]),
            end=concept_text(rows["end"]),
            weight=rows["weight"].astype(float).fillna(weight),
            origin=rows["source"],
            source=USER,
        )
    )


def check_pins(rows: pd.DataFrame, lexicon: Lexicon, place: str) -> pd.DataFrame:
    """The rows with each pinned sense, given by any of its names, as its exact key."""

    def resolve(line: int, text: str, concept: str) -> str:
        try:
            sense = lexicon.sense(text, concept)
        except SensegraphError as error:
            raise SensegraphError(f"{place} {line}: {error}") from None
        if sense is None:
            raise SensegraphError(
                f"{place} {line}: WordNet 3.0 has no sense {text!r}. {suggestion(lexicon, text)}"
            )
        return lexicon.keys[sense]

    rows = rows.copy()
    for side in ("start", "end"):
        for line, text in rows[f"{side}_key"].dropna().items():
            rows.loc[line, f"{side}_key"] = resolve(line, text, rows.loc[line, side])
    return rows


def user_rows(source: str | Path | pd.DataFrame, *, optional: bool) -> tuple[pd.DataFrame, str]:
    """The columns relation, start and end and, if asked, the optional ones.

    Also gives the words that, put before a row's index, name its place.
    """
    extra = _OPTIONAL * optional
    if isinstance(source, pd.DataFrame):
        records, place = _records(source, extra), "Assertion"
    else:
        records = read_table(read_lines(Path(source)), str(source), TRIPLE, extra, trim=True)
        place = f"{source}, line"
    rows = {number: _row(cells, f"{place} {number}") for number, cells in records}
    table = pd.DataFrame(list(rows.values()), index=list(rows), columns=None if rows else TRIPLE)
    return table, place


def _records(table: pd.DataFrame, optional: list[str]) -> Iterator[tuple[int, dict[str, str]]]:
    if not set(TRIPLE) <= set(table):
        raise SensegraphError("Every assertion needs a relation, a start and an end.")
    table = table[[name for name in TRIPLE + optional if name in table]].astype(object)
    for number, record in enumerate(table.where(table.notna(), "").to_dict("records"), 1):
        cells = {name: str(value) for name, value in record.items()}
        if not is_text("".join(cells.values())):
            raise SensegraphError(f"Assertion {number} is not UTF-8 text.")
        yield number, cells


def _row(cells: dict[str, str], place: str) -> dict:
    row: dict = {name: cell.strip() or None for name, cell in cells.items()}
    if empty := [name for name in TRIPLE if not row[name]]:
        raise SensegraphError(f"{place}: the cell for {empty[0]} is empty.")
    if row.get("weight"):
        row["weight"] = _weight(row["weight"], place)
    return row


def _weight(text: str, place: str) -> float:
    whole, comma, fraction = text.partition(",")
    try:
        # "1,500" could be either of two numbers; "1,5" cannot.
        weight = float(f"{whole}.{fraction}" if comma and len(fraction) != 3 else text)
    except ValueError:
        weight = math.nan
    if not 0 < weight < math.inf:
        raise SensegraphError(f"{place}: the weight {text!r} is not a positive number like 1.5.")
    return weight
