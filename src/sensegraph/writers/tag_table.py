"""Tags as a DataFrame."""

from collections.abc import Callable, Iterable
from itertools import chain

import pandas as pd
from msgspec.structs import astuple

from sensegraph.core.tags import Tag

_NUMBERS = {"document": int, "start": int, "end": int, "sentence": int, "probability": float}


def tag_table(
    pipe: Callable[[Iterable[str]], Iterable[list[Tag]]], texts: Iterable[str], coarse: bool
) -> pd.DataFrame:
    if isinstance(texts, pd.DataFrame):
        raise TypeError('Give one column of the DataFrame, such as table["text"].')
    if isinstance(texts, pd.Series):
        table = tag_table(pipe, texts.astype(object).fillna("").tolist(), coarse)
        return table.assign(document=list(texts.index[table["document"]]))
    tags = chain.from_iterable(pipe([texts] if isinstance(texts, str) else texts))
    table = pd.DataFrame(map(astuple, tags), columns=Tag.__struct_fields__).astype(_NUMBERS)
    return table if coarse else table.drop(columns="cluster")
