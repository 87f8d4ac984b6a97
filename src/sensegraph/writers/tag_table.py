"""Tags as a DataFrame."""

from collections.abc import Callable, Iterable
from typing import Any

import pandas as pd
from msgspec.structs import astuple

from sensegraph.core.tags import Tag
from sensegraph.writers.formats import say_untagged

_NO_TAG = (None,) * (len(Tag.__struct_fields__) - 1)


def tag_table(
    pipe: Callable[[Iterable[Any]], Iterable[list[Tag]]],
    texts: Iterable[Any],
    coarse: bool,
    keep_untagged: bool,
) -> pd.DataFrame:
    if isinstance(texts, pd.DataFrame):
        raise TypeError('Give one column of the DataFrame, such as table["text"].')
    if isinstance(texts, pd.Series):
        table = tag_table(pipe, texts.astype(object).fillna("").tolist(), coarse, keep_untagged)
        return table.assign(document=list(texts.index[table["document"]]))
    documents = list(pipe([texts] if isinstance(texts, str) else texts))
    rows: list[tuple] = []
    for number, tags in enumerate(documents):
        rows += map(astuple, tags) if tags or not keep_untagged else [(number, *_NO_TAG)]
    if not keep_untagged:
        say_untagged(documents.count([]), len(documents))
    places = dict.fromkeys(("start", "end", "sentence"), "Int64" if keep_untagged else "int64")
    table = pd.DataFrame(rows, columns=Tag.__struct_fields__)
    table = table.astype(places | {"document": "int64", "probability": "float64"})
    return table if coarse else table.drop(columns="cluster")
