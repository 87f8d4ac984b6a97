"""The verdicts, and the judge, on the small WordNet."""

import numpy as np
import pandas as pd
import pytest
import tiny

from sensegraph.core.relations import JUDGED
from sensegraph.linking import repair, verdicts
from sensegraph.linking.spec import LinkerSpec
from sensegraph.linking.verdicts import FALSE, PROBABLE, TRUE


@pytest.fixture
def link(shared, tmp_path, monkeypatch):
    """Links one row, given verdicts on (start, relation, end) by the small WordNet's names."""

    def run(row, given=None):
        rows = [
            (tiny.synset_id(start), relation, tiny.synset_id(end), verdict)
            for (start, relation, end), verdict in (given or {}).items()
        ]
        rows.append(("99999999-n", "IsA", "99999998-n", TRUE))  # of another wordnet
        monkeypatch.setattr(verdicts, "TABLE", tmp_path / "verdicts.tsv.gz")
        table = pd.DataFrame(rows, columns=["start_id", "relation", "end_id", "verdict"])
        table.to_csv(verdicts.TABLE, sep="\t", index=False)
        return shared.link(pd.DataFrame([row], columns=["relation", "start", "end"])).iloc[0]

    return run


def test_the_shipped_table_holds_only_ids_and_verdicts():
    table = pd.read_csv(verdicts.TABLE, sep="\t")
    assert list(table) == ["start_id", "relation", "end_id", "verdict"]
    assert not table.duplicated(["start_id", "relation", "end_id"]).any()
    assert pd.concat([table["start_id"], table["end_id"]]).str.fullmatch(r"\d{8}-[nvar]").all()
    assert set(table["relation"].str.removeprefix("Not")) == set(JUDGED)
    assert set(table["verdict"]) == {FALSE, PROBABLE, TRUE}


def test_truth_follows_the_verdict(link):
    row, triple = ("HasA", "carpenter", "tool"), ("carpenter", "HasA", "tool")
    truths = [link(row, {triple: verdict})["truth"] for verdict in (FALSE, PROBABLE, TRUE)]
    assert 0 < truths[0] < truths[1] < truths[2] < 1


def test_a_verdict_on_a_statement_is_none_on_its_denial(link):
    row = ("NotHasA", "carpenter", "tool")
    truths = [
        link(row, {("carpenter", relation, "tool"): TRUE})["truth"]
        for relation in ("HasA", "NotHasA")
    ]
    assert truths[0] < truths[1]


@pytest.mark.parametrize(("runner_up", "repaired"), [(0.3, True), (0.01, False)])
def test_a_true_verdict_repairs_only_a_doubtful_sense(lexicon, runner_up, repaired):
    shore, lender, money = map(lexicon.sense, ("bank.n.01", "bank.n.02", "money.n.01"))
    shortlists = repair.Shortlists.empty(2)
    shortlists.senses[:2] = [shore, money], [lender, -1]
    shortlists.chances[:2] = [1 - runner_up, 1], [runner_up, 0]
    has = np.array([verdicts.PREDICATES.index("HasA")])
    known = verdicts.Verdicts(
        repair.triples_of(np.array([lender, money]), has, lexicon), np.array([TRUE])
    )
    gains = np.array(LinkerSpec.read().sense_gains)
    senses, *_ = repair.repair(shortlists, has, lexicon, known, gains)
    assert senses.tolist() == [lender if repaired else shore, money]


def test_a_true_verdict_raises_the_confidence_of_its_senses(link):
    row, given = ("CapableOf", "goose", "fly"), {("goose", "CapableOf", "fly"): TRUE}
    assert link(row, given)["end_confidence"] > link(row)["end_confidence"]


def test_the_judge_tells_true_from_false_without_verdicts(link):
    assert link(("IsA", "saw", "tool"))["truth"] > 0.6 > link(("IsA", "quickly", "tool"))["truth"]


def test_a_relation_that_the_judge_does_not_know_holds_if_its_senses_do(link):
    found = link(("Synonym", "big", "huge"))
    assert np.isclose(
        found["truth"], found["start_confidence"] * found["end_confidence"], atol=1e-3
    )
