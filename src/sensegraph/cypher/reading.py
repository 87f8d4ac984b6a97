"""Reading knowledge and assertions out of the graph, in the same order for every store."""

import numpy as np
import pandas as pd

from sensegraph._util import disk
from sensegraph._util.columns import is_in, places
from sensegraph.core.assertions import TRIPLE, complete, concept_text
from sensegraph.core.graph_arrays import GraphArrays, Links, Pointers
from sensegraph.core.lexicon import LEXNAMES, POS, Lexicon
from sensegraph.core.relations import OPPOSITES, USER
from sensegraph.core.schema import POINTERS, TABLES
from sensegraph.cypher.session import Session


def read_knowledge(session: Session) -> GraphArrays:
    """Rows that users made by hand may lack properties, which get defaults here."""
    lexicon = _lexicon(session)
    edges = pd.concat(
        session.read(TABLES[name]).assign(type=number) for number, name in enumerate(POINTERS)
    )
    edges = _numbered(edges, lexicon).sort_values(["type", "start", "end"])
    columns = ["start", "end", "confidence", "exact", "source", "support", "relation"]
    links = tidy_links(session.read(TABLES["COMMONSENSE"], columns))
    opposite = is_in(links["relation"], OPPOSITES)
    links = _numbered(links[~opposite], lexicon).sort_values(columns[:-1])
    glosses = _numbered(session.read(TABLES["GLOSS"]), lexicon).sort_values(["start", "end"])
    return GraphArrays(
        lexicon,
        Pointers(
            edges[["start", "end"]].to_numpy(np.int32),
            edges["type"].to_numpy(np.int8),
            glosses.to_numpy(np.int32),
        ),
        Links(
            links[["start", "end"]].to_numpy(np.int32),
            links["confidence"].to_numpy(np.float64),
            links["exact"].to_numpy(bool),
            (links["source"] == USER).to_numpy(bool),
            links["support"].to_numpy(np.int32),
        ),
        bool(opposite.any()),
    )


def tidy_links(links: pd.DataFrame) -> pd.DataFrame:
    """Edges that a user wrote in Cypher get defaults."""
    return links.assign(
        confidence=links["confidence"].astype(float).fillna(1.0),
        exact=links["exact"].astype("boolean").fillna(True).astype(bool),
        source=links["source"].fillna(USER),
        support=links["support"].astype(float).fillna(1).astype(int),
    )


def read_examples(session: Session) -> list[str]:
    """Each synset's example sentences, as one text."""
    synsets = session.read(TABLES["Synset"], ["id", "examples"]).dropna(subset="id")
    examples = synsets.sort_values("id")["examples"]
    return ["" if each is None else " . ".join(each) for each in examples]


def read_assertions(session: Session) -> pd.DataFrame:
    return tidy_assertions(session.read(TABLES["ASSERTS"]))


def assertions_from(session: Session, concepts: pd.Series) -> pd.DataFrame:
    """The marked rows that start at these concepts, in either Unicode form."""
    spellings = [*concepts, *concepts.str.normalize("NFD")]
    return session.read_among(TABLES["ASSERTS"], "start", spellings).dropna(subset=TRIPLE)


def assertions_by_id(session: Session, ids: pd.Series) -> pd.DataFrame:
    found = session.read_among(TABLES["ASSERTS"], "id", ids)
    if not is_in(ids, found["id"]).all():  # one that the user wrote in Cypher has no id stored
        bare = session.read_marked(TABLES["ASSERTS"], "x.id IS NULL")
        found = pd.concat([found, bare], ignore_index=True)
    found = tidy_assertions(found)
    return found[is_in(found["id"], ids)]


def tidy_assertions(table: pd.DataFrame) -> pd.DataFrame:
    """Edges that a user wrote in Cypher get defaults."""
    table = table.dropna(subset=TRIPLE)
    table = table.assign(
        weight=table["weight"].astype(float).fillna(1.0),
        negated=table["negated"].astype("boolean").fillna(False).astype(bool),
        source=table["source"].fillna(USER),
    )
    if (bare := table["id"].isna()).any():
        tidy = table[bare].assign(
            **{end: concept_text(table[end][bare]) for end in ("start", "end")}
        )
        table.loc[bare, "id"] = complete(tidy)["id"]
    return table.drop_duplicates("id").sort_values("id", ignore_index=True)


def conceptnet_digest(session: Session) -> str:
    query = session.statement("sum_assertions", pattern=session.pattern(TABLES["ASSERTS"]))
    return disk.digest(repr(session.frame(query, user=USER).to_numpy(object).tolist()).encode())


def own_assertions_digest(session: Session) -> str:
    own = session.read(TABLES["ASSERTS"], where=f"coalesce(x.source, '{USER}') = '{USER}'")
    return disk.digest(*sorted(own.to_csv(index=False).encode().splitlines()))


def _numbered(edges: pd.DataFrame, lexicon: Lexicon) -> pd.DataFrame:
    edges = edges.assign(
        **{end: places(edges[end], lexicon.synset_ids) for end in ("start", "end")}
    )
    return edges[(edges["start"] != edges["end"]) & (edges["start"] >= 0) & (edges["end"] >= 0)]


def _lexicon(session: Session) -> Lexicon:
    synsets = session.read(TABLES["Synset"], ["id", "name", "pos", "gloss", "lexname"])
    synsets = synsets.dropna(subset="id").sort_values("id")
    ids = synsets["id"].tolist()

    senses = session.read(TABLES["HAS_SENSE"]).dropna(subset=["start", "end", "key"])
    senses["word"] = senses["start"].str.lower().str.replace("_", " ")
    senses["synset"] = places(senses["end"], ids)
    senses["pos"] = places(synsets["pos"], list(POS))[senses["synset"]]
    senses = senses[senses["pos"] >= 0].sort_values(["word", "pos", "number", "key"])
    words = senses["word"].drop_duplicates().tolist()
    entries = 4 * places(senses["word"], words) + senses["pos"].to_numpy()
    forms = senses["form"].fillna("")

    irregular: dict[str, list[int]] = {}
    inflections = session.read(TABLES["FORM_OF"]).dropna().sort_values(["start", "end", "pos"])
    bases = places(inflections["end"], words), places(inflections["pos"], list(POS))
    for form, word, pos in zip(inflections["start"], *bases, strict=True):
        if word >= 0 and pos >= 0:
            irregular.setdefault(form, []).append(int(4 * word + pos))

    lexnames = places(synsets["lexname"], LEXNAMES)
    return Lexicon(
        synset_ids=ids,
        names=synsets["name"].fillna(synsets["id"]).tolist(),
        glosses=synsets["gloss"].fillna("").tolist(),
        lexnames=np.where(lexnames < 0, LEXNAMES.index("noun.Tops"), lexnames).astype(np.int8),
        keys=senses["key"].tolist(),
        synsets=senses["synset"].to_numpy(np.int32),
        counts=senses["count"].fillna(0).to_numpy(np.int32),
        proper=(forms != forms.str.lower()).to_numpy(bool),
        words=words,
        first_sense=np.searchsorted(entries, np.arange(4 * len(words) + 1)).astype(np.int32),
        irregular=irregular,
    )
