import numpy as np
import pytest

from sensegraph import SensegraphError
from sensegraph.wsd.clusters import read_clusters
from sensegraph.wsd.decision import rank


def ranked(lexicon, lemma, scores, backoff=True, clusters=None):
    ranking = rank(
        lexicon, np.array([lexicon.entry(lemma, 0)]), np.array(scores, float), backoff, clusters
    )
    return list(
        zip(
            lexicon.ranks[ranking.senses].tolist(),
            ranking.probabilities.round(2).tolist(),
            strict=True,
        )
    )


def test_ties_go_to_the_lower_sense_number(lexicon):
    assert ranked(lexicon, "plane", [1, 2, 2]) == [(1, 0.4), (2, 0.4), (0, 0.2)]


def test_without_evidence_a_word_backs_off_unless_told_not_to(lexicon):
    assert ranked(lexicon, "plane", [0, 0, 0])[0][0] == 0
    assert ranked(lexicon, "plane", [0, 0, 0], backoff=False) == []
    assert ranked(lexicon, "goose", [0], backoff=False) == [(0, 1.0)]


def test_a_cluster_wins_by_its_summed_probability(lexicon, tmp_path):
    (tmp_path / "clusters").write_text("PLANE%1:25:00:: plane%1:06:01:: gone%1:00:00::\r\n\r\n")
    clusters = read_clusters(tmp_path / "clusters", lexicon)
    assert ranked(lexicon, "plane", [0.4, 0.25, 0.35], clusters=clusters) == [(2, 0.6), (0, 0.4)]


def test_a_satellite_key_may_be_written_as_a_plain_adjective(lexicon):
    assert lexicon.keys[lexicon.sense("huge%3:00:00:big:00")] == "huge%5:00:00:big:00"


def test_a_file_that_is_not_clusters_is_refused(lexicon, tmp_path):
    (tmp_path / "clusters").write_text("d001 d001.s001 plane%1:25:00::\n")
    with pytest.raises(SensegraphError, match="line 1"):
        read_clusters(tmp_path / "clusters", lexicon)
