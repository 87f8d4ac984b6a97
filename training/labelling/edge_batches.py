"""Write the batches of typed edges that lack a verdict, the most valuable first. See edges.md."""

import argparse
import re
from pathlib import Path

import numpy as np
import pandas as pd
from edge_answers import TRIPLE, read_check
from scipy.special import expit

from sensegraph import Graph
from sensegraph._util import ragged
from sensegraph.core.lexicon import Lexicon
from sensegraph.core.relations import ACTION, ANY, QUALITY, RELATIONS, THING, USER, family
from sensegraph.cypher.reading import read_assertions
from sensegraph.linking import learned
from sensegraph.linking.background import open_background
from sensegraph.linking.evidence import Evidence
from sensegraph.linking.judge import cannot_hold
from sensegraph.linking.spec import LinkerSpec
from sensegraph.linking.verdicts import UNREAD, Triples, Verdicts

MOST_BATCHES, EDGES_PER_BATCH = 170, 1_100
START_WORDS, END_WORDS = 8, 6
LEAST_CONFIDENCE = 0.2  # of a pair of senses that might repair a link
TIERS = [0.45, 0.2]  # each repeats a start sense's line, so there are few
REPAIR_WORTH = 0.3  # beside an edge that the graph states
# Rounded from a logistic regression on 900 model-labelled edges of the default graph.
_LOG_ODDS = {
    "AtLocation": 0.2, "Causes": 0.3, "CausesDesire": 0.3, "Desires": 0.6, "HasProperty": -0.9,
    "HasSubevent": -0.3, "IsA": -0.4, "LocatedNear": -0.3, "MotivatedByGoal": -0.2, "PartOf": 0.5,
    "ReceivesAction": 0.3,
}  # fmt: skip
_FITTING = {THING: "n", ACTION: "nv", QUALITY: "a", ANY: "nvar"}
_LOOSE_END = re.compile(r"( (or|and|of|to|in|for|with|by|that|as|on|is))*[,;:]?$")
_FILLERS = re.compile(r"\b(?:an?|the|any of (?:several|various|numerous)|of or relating to) |[`\"]")


def sense_pairs(evidence: Evidence, cache: Path) -> pd.DataFrame:
    """For each typed assertion: its best senses, and each end's runner-up with the other's best."""
    rows, ends, lexicon = evidence.assertions, evidence.ends, evidence.knowledge.lexicon
    linkable = (ends.candidate_set > 0).reshape(2, -1).all(axis=0)
    typed = (rows["relation"].map(family) != "RelatedTo") & (rows["source"] != USER)
    starts = np.flatnonzero(linkable & typed)
    wanted = np.concatenate([starts, ends.other(starts)])
    choices, sizes = learned.choose(evidence, wanted, cache), ends.sizes(wanted)
    best = ragged.argmax(choices.shares, sizes)
    others = choices.shares.copy()
    others[best] = 0
    second = ragged.argmax(others, sizes)
    senses = np.stack([choices.senses, ends.set_senses[ends.candidates(wanted)[second]]])
    chances = choices.confidence * np.stack(
        [np.ones(len(best)), others[second] / choices.shares[best]]
    )

    def pairs(*ranks: int) -> pd.DataFrame:
        table = rows.iloc[starts][["relation", "negated", "weight"]].assign(confidence=1.0)
        for side, rank, half in zip(
            ("start", "end"), ranks, np.split(np.arange(len(wanted)), 2), strict=True
        ):
            chosen = senses[rank, half]
            table[f"{side}_id"] = np.array(lexicon.synset_ids)[lexicon.synsets[chosen]]
            table[f"{side}_word"] = np.array(lexicon.words, object)[lexicon.entries[chosen] // 4]
            table[f"{side}_exact"] = ends.exact[wanted[half]]
            table["confidence"] *= chances[rank, half].round(4)
        accepted = table["confidence"].round(4) >= LinkerSpec.read().min_confidence
        return table.assign(stated=accepted & (ranks == (0, 0)))

    table = pd.concat([pairs(0, 0), pairs(1, 0), pairs(0, 1)], ignore_index=True)
    table = table[(table["start_id"] != table["end_id"]) & (table["confidence"] > LEAST_CONFIDENCE)]
    table = table[~cannot_hold(table, evidence.knowledge)]
    return table.assign(
        relation=table["relation"].mask(table["negated"], "Not" + table["relation"])
    )


def _fits(relation: str, start: str, end: str) -> bool:
    """Whether a family of relations takes these parts of speech."""
    starts, ends = (_FITTING[slot] for slot in RELATIONS[relation])
    return (start in starts or (relation, start) == ("UsedFor", "v")) and end in ends


def triples(pairs: pd.DataFrame) -> pd.DataFrame:
    """The distinct triples, each with a rough `chance` of being true. It only orders the work."""
    edges = (
        pairs.assign(support=pairs["confidence"] * pairs["weight"].clip(1, 8))
        .groupby(TRIPLE, as_index=False)
        .agg(
            {"confidence": "max", "support": "sum"}
            | dict.fromkeys(["start_exact", "end_exact", "stated"], "any")
        )
    )
    families = edges["relation"].str.removeprefix("Not").map(family)
    fits = list(map(_fits, families, edges["start_id"].str[-1], edges["end_id"].str[-1]))
    reverse = pd.MultiIndex.from_frame(edges[TRIPLE[::-1]])

    def log_total(*keys: str) -> pd.Series:
        return np.log(edges.groupby(list(keys))["confidence"].transform("sum"))

    log_odds = (
        families.map(_LOG_ODDS).fillna(0)
        + 2.6 * np.log(edges["confidence"])
        + 0.6 * np.log(edges["support"])
        + 0.8 * edges["start_exact"]
        + 0.8 * edges["end_exact"]
        + 2.2 * np.array(fits)
        - 1.2 * pd.MultiIndex.from_frame(edges[TRIPLE]).isin(reverse)
        + 0.4 * (log_total("relation", "end_id") - log_total("end_id"))
        - 0.2 * log_total("start_id")
        - 1.7
    )
    return edges.assign(chance=expit(log_odds))


def in_order(edges: pd.DataFrame) -> pd.DataFrame:
    """As many as the batches hold: in tiers of value, and within a tier by start sense."""
    value = edges["chance"] * np.where(edges["stated"], 1, REPAIR_WORTH)
    edges = edges.assign(value=value, tier=np.digitize(value, TIERS))
    edges = edges.nlargest(MOST_BATCHES * EDGES_PER_BATCH, "value")
    edges["rank"] = -edges.groupby(["tier", "start_id"])["value"].transform("mean")
    return edges.sort_values(["tier", "rank", *TRIPLE])


class Printer:
    def __init__(self, lexicon: Lexicon, pairs: pd.DataFrame) -> None:
        self._lexicon = lexicon
        self._synsets = {name: synset for synset, name in enumerate(lexicon.synset_ids)}
        uses = pd.concat(
            pd.DataFrame({"id": pairs[f"{side}_id"], "word": pairs[f"{side}_word"]})
            for side in ("start", "end")
        )
        self._usual_words = dict(reversed(uses.value_counts().index.tolist()))

    def sense(self, synset_id: str, words: int) -> str:
        """The synset's own name comes first, since it often shows that a sense is wrong."""
        lexicon, synset = self._lexicon, self._synsets[synset_id]
        name = lexicon.names[synset].rsplit(".", 2)[0].replace("_", " ")
        usual = self._usual_words.get(synset_id, name)
        text = f"{'/'.join(dict.fromkeys([name, usual]))} {synset_id[-1]}"
        first, last = lexicon.first_sense[4 * lexicon.word(name) + np.array([0, 4])]
        if last - first == 1 and not lexicon.proper[first]:
            return text
        gloss = " ".join(_FILLERS.sub("", lexicon.glosses[synset]).split()[:words])
        return f"{text}: {_LOOSE_END.sub('', gloss)}"

    def write(self, edges: pd.DataFrame, path: Path) -> None:
        """The batch, and beside it the triple of each numbered line."""
        lines, above = [], ("", "")
        for number, (start, relation, end) in enumerate(edges[TRIPLE].to_numpy().tolist(), 1):
            if start != above[0]:
                lines.append(f"# {self.sense(start, START_WORDS)}")
            if (start, relation) != above:
                lines.append(relation)
            lines.append(f"{number} {self.sense(end, END_WORDS)}")
            above = start, relation
        path.with_suffix(".txt").write_text("\n".join(lines) + "\n", "utf-8")
        edges[TRIPLE].to_csv(path.with_suffix(".keys"), sep="\t", header=False, index=False)


def main(out: Path, check: Path | None) -> None:
    graph = Graph()
    snapshot, cache = graph.snapshot(linked=False), graph.home.cache
    with graph.store.reading() as session:
        assertions = read_assertions(session)
    background = open_background(snapshot, graph.store, cache)
    pairs = sense_pairs(Evidence.of(snapshot.knowledge, assertions, background), cache)
    lexicon, every = snapshot.knowledge.lexicon, triples(pairs)
    unread = Verdicts.read(lexicon).on(Triples.of(every.assign(negated=False), lexicon)) == UNREAD
    edges, printer = in_order(every[unread]), Printer(lexicon, pairs)
    out.mkdir(parents=True, exist_ok=True)
    # Batches are about equally long to read.
    length = (1 + 1.7 * (edges["start_id"] != edges["start_id"].shift())).cumsum()
    numbers = pd.cut(length, -(-len(edges) // EDGES_PER_BATCH), labels=False)
    for number, batch in edges.groupby(numbers):
        printer.write(batch, out / f"{number:03}")
    stated = edges["stated"].sum()
    print(f"{stated:,} of {every['stated'].sum():,} stated edges, {len(edges) - stated:,} repairs")
    if check:
        rows = read_check(check)
        ids = dict(zip(lexicon.names, lexicon.synset_ids, strict=True))
        rows[["start_id", "end_id"]] = rows[["start_synset", "end_synset"]].map(ids.__getitem__)
        printer.write(rows, out / "check")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument(
        "--check", type=Path, help="labelled edges, for a batch that tests labellers"
    )
    main(**vars(parser.parse_args()))
