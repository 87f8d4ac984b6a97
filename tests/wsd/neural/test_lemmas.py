import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensegraph.encoder.batch import LemmaCandidates
from sensegraph.wsd.neural.lemmas import choose_lemmas

WORDS = 6


def choose(rows, foreign=-50.0, top=1.0):
    """Rows of first word, last word, whether it is split, and odds against having no sense."""
    first, last, split = np.array([row[:3] for row in rows], int).T
    candidates = LemmaCandidates(first, last, 0 * first, 0 * first, split)
    best, chances = choose_lemmas(
        candidates,
        np.log([row[3] for row in rows]),
        np.full(len(rows), top),
        np.full(WORDS, foreign),
    )
    return dict(zip(best.tolist(), chances.tolist(), strict=True))


def test_having_no_sense_is_a_rival_even_for_one_candidate():
    assert choose([(0, 0, 0, 3), (1, 1, 0, 0.5)]) == pytest.approx({0: 3 / 4})


def test_a_word_stays_bare_if_that_is_likelier_than_its_best_sense():
    assert choose([(0, 0, 0, 3)], top=0.3) == {}


def test_a_word_is_less_certain_by_the_chance_that_a_multiword_takes_it():
    rows = [(0, 0, 0, 6), (0, 1, 0, 3), (1, 1, 0, 9)]
    assert choose(rows) == pytest.approx({0: 0.6, 2: 0.9 * 0.7})


def test_a_split_verb_takes_its_particle_and_leaves_its_object():
    assert list(choose([(0, 2, 1, 9), (1, 1, 0, 9), (2, 2, 0, 9)])) == [0, 1]


def test_a_foreign_sentence_has_no_tags():
    assert choose([(0, 0, 0, 99)], foreign=0.1) == {}


ROW = st.tuples(st.integers(0, 2), st.integers(0, 3), st.booleans(), st.floats(0.1, 50))


@given(st.lists(ROW, min_size=1, max_size=8))
def test_no_word_is_in_two_tags(drawn):
    rows = sorted((at, at + more, split and more > 1, odds) for at, more, split, odds in drawn)
    words = [
        word
        for first, last, split, _ in map(rows.__getitem__, choose(rows))
        for word in ((first, last) if split else range(first, last + 1))
    ]
    assert len(words) == len(set(words))
