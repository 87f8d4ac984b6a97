"""Looking texts up in a long column. pandas's `isin` takes seconds where Arrow takes a moment."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc


def places(values: pd.Series, among: pd.Series | list[str]) -> np.ndarray:
    """Each value's index in `among`, or -1."""
    found = pc.index_in(pa.array(values, pa.large_string()), pa.array(among, pa.large_string()))
    return np.asarray(found.fill_null(-1))


def is_in(values: pd.Series, among: pd.Series | list[str]) -> np.ndarray:
    return places(values, among) >= 0
