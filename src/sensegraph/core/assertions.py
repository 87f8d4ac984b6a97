"""The table of assertions."""

from hashlib import blake2b

import numpy as np
import pandas as pd

from sensegraph._util.columns import is_in
from sensegraph.core.relations import USER
from sensegraph.core.schema import TABLES

COLUMNS = TABLES["ASSERTS"].columns
TRIPLE = ["relation", "start", "end"]


def concept_text(texts: pd.Series) -> pd.Series:
    """`/c/en/hot_dog/n` and `Hot  dog` are both the concept `hot dog`."""
    terms = texts.str.replace(r"^/c/en/([^/]*).*", r"\1", regex=True)
    terms = terms.str.replace("’", "'").str.replace("[_\\s\u00a0]+", " ", regex=True)
    return composed(terms.str.strip().str.lower())


def composed(texts: pd.Series) -> pd.Series:
    """In Unicode's form NFC. pandas normalises one text at a time, so ASCII is spared."""
    accented = texts.str.contains(r"[^\x00-\x7f]", na=False).to_numpy(bool)
    texts = texts.copy()
    texts[accented] = texts[accented].str.normalize("NFC").to_numpy(object)
    return texts


def split_negation(relations: pd.Series) -> tuple[pd.Series, pd.Series]:
    """`NotDesires` is `Desires`, negated."""
    negated = relations.str.contains("^Not[A-Z]", na=False)
    return relations.where(~negated, relations.str.slice(3)), negated


def triples(assertions: pd.DataFrame) -> pd.Series:
    """Each one's relation, start and end, as one text to compare."""
    return composed(assertions["relation"] + "\t" + assertions["start"] + "\t" + assertions["end"])


def among(assertions: pd.DataFrame, others: pd.DataFrame) -> np.ndarray:
    """Whether each assertion has the relation, start and end of one of the others."""
    return is_in(triples(assertions), triples(others))


def concepts(assertions: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame({"text": pd.concat([assertions["start"], assertions["end"]]).unique()})


def complete(table: pd.DataFrame) -> pd.DataFrame:
    """Add the columns that a source lacks, and an id that derives from the content."""
    texts = ["start_pos", "end_pos", "start_key", "end_key", "origin"]
    table = table.reindex(columns=COLUMNS).astype(dict.fromkeys(texts, "str"))
    content = table["relation"].where(~table["negated"], "Not" + table["relation"])
    for column in ("start", "start_pos", "end", "end_pos"):
        content = content + "\t" + table[column].fillna("")
    content = content.where(table["source"] != USER, content + "\t" + USER)
    ids = [blake2b(text.encode(), digest_size=8).hexdigest() for text in content.tolist()]
    return table.assign(id=pd.array(ids, dtype="str"))
