"""A row's stamp is a hash of it as sensegraph wrote it, so it also shows what a user edited."""

from itertools import combinations

import numpy as np
import pandas as pd

from sensegraph.core.schema import STAMP, UNHASHED, Table

_Hashes = dict[str, np.ndarray]


def stamped(table: Table, rows: pd.DataFrame) -> pd.DataFrame:
    """The rows with their stamps, which are never 0."""
    return rows.assign(**{STAMP: _stamps(table, _hashes(table, rows))})


def is_edited(table: Table, held: pd.DataFrame) -> np.ndarray:
    stamps = held[STAMP].to_numpy()
    return ~np.isin(stamps, (0, UNHASHED)) & (stamps != _stamps(table, _hashes(table, held)))


def find_edits(
    table: Table, held: pd.DataFrame, wanted: pd.DataFrame
) -> tuple[dict[str, np.ndarray], np.ndarray]:
    """By property, the held rows in which the user edited it; and the rows where that is unknown.

    The edited properties are those whose wanted values bring the held row's stamp back. There are
    none such if the wanted row changes an edited property too, unless it is a boolean.
    """
    old, new, stamps = _hashes(table, held), _hashes(table, wanted), held[STAMP].to_numpy()
    for name in (name for name, kind in table.properties.items() if kind == "BOOLEAN"):
        new[name] = pd.util.hash_array(held[name].ne(True).to_numpy(float))
    unsolved = is_edited(table, held)
    differing = [name for name in table.properties if (old[name] != new[name])[unsolved].any()]
    edits = {name: np.zeros(len(held), bool) for name in differing}
    guesses = (
        names for size in range(len(differing)) for names in combinations(differing, size + 1)
    )
    for names in guesses:
        if not len(rows := np.flatnonzero(unsolved)):
            break
        restored = {name: (new if name in names else old)[name][rows] for name in old}
        solved = rows[_stamps(table, restored) == stamps[rows]]
        unsolved[solved] = False
        for name in names:
            edits[name][solved] = True
    return edits, unsolved


def _hashes(table: Table, rows: pd.DataFrame) -> _Hashes:
    """By column. An optional property that is not set has 0."""
    hashes = {}
    for name in table.columns:
        column, kind = rows[name], table.types[name]
        if kind == "STRING[]":
            column = column.map("\n".join, na_action="ignore")
        if kind.startswith("STRING"):
            codes, distinct = pd.factorize(column.astype("str").fillna(""))
            hashes[name] = pd.util.hash_array(distinct.to_numpy(object), categorize=False)[codes]
        else:
            hashes[name] = pd.util.hash_array(pd.to_numeric(column, "coerce").to_numpy(float))
        if name in table.optional:
            hashes[name][column.isna().to_numpy()] = 0
    return hashes


def _stamps(table: Table, hashes: _Hashes) -> np.ndarray:
    stamps = np.zeros_like(hashes[table.columns[0]])
    for name, column in hashes.items():
        mixed = pd.util.hash_array(stamps ^ column)
        stamps = np.where(column == 0, stamps, mixed) if name in table.optional else mixed
    return stamps.view(np.int64) | 1
