"""Fit the judge to the shipped verdicts, and calibrate it. Load ConceptNet 4 first."""

import argparse
from itertools import product
from pathlib import Path

import msgspec
import numpy as np
import pandas as pd
import torch
from fit import LABELS, read_labels
from safetensors.numpy import save_file
from scipy.optimize import minimize
from scipy.special import log_expit
from torch.nn import functional

from sensegraph import Graph
from sensegraph._util.columns import places
from sensegraph.core.lexicon import LEXNAMES, Lexicon
from sensegraph.cypher.reading import read_assertions
from sensegraph.linking import judge, learned, plausibility, repair
from sensegraph.linking.background import open_background
from sensegraph.linking.evidence import Evidence
from sensegraph.linking.spec import JUDGE, LinkerSpec
from sensegraph.linking.vectors import Weights
from sensegraph.linking.verdicts import PREDICATES, TRUE, UNREAD, Triples, Verdicts, predicates

_HIDDEN, _PAIRED, _MIDDLE = 96, 48, 48
_EPOCHS, _BATCH, _DROPOUT = 6, 512, 0.45
_MISMATCHED = 0.12
_INPUT_GAIN = 4  # brings unit vectors to the scale of the other inputs


def linked_pairs(evidence: Evidence, cache: Path) -> pd.DataFrame:
    """Each triple that the linker considers, with the strongest assertion behind it."""
    ends, rows = evidence.ends, evidence.assertions
    wanted = np.flatnonzero(ends.candidate_set > 0)
    shortlists = repair.Shortlists.empty(len(ends.role))
    shortlists.fill(wanted, ends, wanted, learned.choose(evidence, wanted, cache))
    start_exact, end_exact = ends.exact.reshape(2, -1)
    about = {"start_exact": start_exact, "end_exact": end_exact, "weight": rows["weight"]}
    about["row"] = np.arange(len(rows))
    tables, stated = [], predicates(rows)
    for ranks in product(range(repair.RANKS), repeat=2):
        senses, chances = shortlists.pair(ranks)
        triples = repair.triples_of(senses, stated, ends.lexicon)
        table = pd.DataFrame(vars(triples) | about)
        tables.append(table.assign(confidence=chances.reshape(2, -1).prod(axis=0)))
    table = pd.concat(tables).query("confidence > 0")
    accepted = table["confidence"] >= LinkerSpec.read().min_confidence
    table = table.assign(exact=accepted & table["start_exact"] & table["end_exact"])
    table = table.sort_values(["exact", "confidence"], ascending=False)
    return table.drop_duplicates(["start", "predicate", "end"], ignore_index=True)


def mismatched(rows: pd.DataFrame, verdicts: Verdicts) -> pd.DataFrame:
    """Starts with other rows' ends, to count as false: users bring rows that nobody asserted."""
    rows = rows.sample(frac=_MISMATCHED, random_state=0).sort_values("predicate", kind="stable")
    rows = rows.assign(end=np.roll(rows["end"], 1))
    return rows[verdicts.on(_triples(rows)) == UNREAD]


def _triples(rows: pd.DataFrame) -> Triples:
    return Triples(*(rows[name].to_numpy() for name in ("start", "predicate", "end")))


def read_truth(lexicon: Lexicon) -> pd.DataFrame:
    rows = read_labels(LABELS / "truth-dev.tsv").assign(negated=False)
    ends = {side: places(rows[f"{side}_synset"], lexicon.names) for side in ("start", "end")}
    return pd.DataFrame(ends | {"predicate": predicates(rows), "true": rows["edge_is"]})


def _new_weights(width: int, facts: int) -> dict[str, torch.Tensor]:
    families, sides = plausibility.FAMILIES.max() + 1, ("start", "end")
    layers = {
        **{f"{side}.alone": (width, _HIDDEN) for side in sides},
        **{f"{side}.paired": (width, _PAIRED) for side in sides},
        "paired": (_PAIRED, _HIDDEN),
        "facts": (facts, _HIDDEN),
        "middle": (_HIDDEN, _MIDDLE),
        "out": (_MIDDLE,),
    }
    tables = {
        **{f"{side}.lexname": (len(LEXNAMES), _HIDDEN) for side in sides},
        "family.paired": (families, _PAIRED),
        "family": (families, _HIDDEN),
        "predicate": (len(PREDICATES), _HIDDEN),
        "cosine": (_HIDDEN,),
    }
    weights = {name: 0.7 * torch.randn(shape) / shape[0] ** 0.5 for name, shape in layers.items()}
    weights |= {name: torch.zeros(shape) for name, shape in tables.items()}
    return {name: value.requires_grad_() for name, value in weights.items()}


def train(glosses: np.ndarray, inputs: plausibility.Inputs, targets: np.ndarray) -> Weights:
    weights = _new_weights(glosses.shape[1], inputs.facts.shape[1])
    steps = _EPOCHS * (len(targets) // _BATCH)
    optimizer = torch.optim.AdamW(weights.values(), weight_decay=0.3)
    order = torch.cat([torch.randperm(len(targets)) for _ in range(_EPOCHS)])
    tensors = plausibility.Inputs(*map(torch.tensor, vars(inputs).values()))
    vectors, wanted = torch.tensor(glosses), torch.tensor(targets).float()
    own = {"start": torch.arange(_BATCH), "end": _BATCH + torch.arange(_BATCH)}

    def scaled() -> dict[str, torch.Tensor]:
        reads_glosses = (".alone", "start.paired", "end.paired", "cosine")
        return {
            n: w * (_INPUT_GAIN if n.endswith(reads_glosses) else 1) for n, w in weights.items()
        }

    for step, rows in enumerate(order.split(_BATCH)[:steps]):
        optimizer.param_groups[0]["lr"] = 4e-3 * min(step / 50, 1 - step / steps)
        batch = tensors[rows]
        seen = functional.dropout(vectors[torch.cat([batch.start, batch.end])], _DROPOUT)
        odds = plausibility.log_odds(scaled(), seen, plausibility.Inputs(**vars(batch) | own))
        functional.binary_cross_entropy_with_logits(odds, wanted[rows]).backward()
        optimizer.step()
        optimizer.zero_grad()
    return {name: value.detach().numpy().astype(np.float16) for name, value in scaled().items()}


def logistic(facts: np.ndarray, true: np.ndarray) -> list[float]:
    def loss(weights: np.ndarray) -> float:
        return 0.05 * weights @ weights - log_expit((2 * true - 1) * (facts @ weights)).sum()

    return minimize(loss, np.zeros(facts.shape[1])).x.round(2).tolist()


def calibrated(odds: np.ndarray, verdict: np.ndarray, true: np.ndarray) -> dict[str, list[float]]:
    """A line for the judge alone, and one for it beside a verdict, with a bias for each verdict."""
    read = verdict != UNREAD
    facts = np.column_stack([odds, np.eye(UNREAD + 1)[verdict, :UNREAD]])
    slope, *biases = logistic(facts[read], true[read])
    slope_alone, bias_alone = logistic(np.column_stack([odds, np.ones(len(odds))]), true)
    return {"truth_slopes": [slope] * UNREAD + [slope_alone], "truth_biases": [*biases, bias_alone]}


def fit(pairs: pd.DataFrame, evidence: Evidence, cache: Path, out: Path) -> None:
    lexicon = evidence.knowledge.lexicon
    every, labelled = Verdicts.read(lexicon), read_truth(lexicon)
    verdicts = every.without(_triples(labelled))

    def seen(rows: pd.DataFrame) -> tuple[np.ndarray, plausibility.Inputs]:
        synsets, inputs = plausibility.inputs_of(rows, _triples(rows), evidence, verdicts)
        return judge.glosses_of(synsets, lexicon, cache), inputs

    read = pairs[verdicts.on(_triples(pairs)) != UNREAD]
    rows = pd.concat([read, mismatched(read, every)])
    targets = np.zeros(len(rows))
    targets[: len(read)] = verdicts.on(_triples(read)) / TRUE
    weights = train(*seen(rows), targets)
    labelled = labelled.merge(pairs)
    odds = plausibility.log_odds(weights, *seen(labelled))
    lines = calibrated(odds, every.on(_triples(labelled)), labelled["true"].to_numpy(int))
    print(f"fitted to {len(read):,} verdicts, calibrated on {len(labelled)} edges: {lines}")
    out.mkdir(parents=True, exist_ok=True)
    save_file(weights, out / JUDGE)
    msgspec.structs.replace(LinkerSpec.read(), **lines).save(out)


def main(out: Path) -> None:
    torch.manual_seed(0)
    graph = Graph()
    snapshot, cache = graph.snapshot(linked=False), graph.home.cache
    with graph.store.reading() as session:
        assertions = read_assertions(session)
    background = open_background(snapshot, graph.store, cache)
    evidence = Evidence.of(snapshot.knowledge, assertions, background)
    fit(linked_pairs(evidence, cache), evidence, cache, out)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True, help="a folder for the two files")
    main(**vars(parser.parse_args()))
