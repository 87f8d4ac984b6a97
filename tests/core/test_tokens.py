import json
import pickle
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from sensegraph import SensegraphError, Tagger, Tokens

WORDS = "The goose ca n't see my sister - in - law 's fire engine .".split()


def test_tokens_give_the_senses_of_their_text_by_index(tagger):
    tags, plain = tagger.tag_tokens(WORDS), "The goose can't see my sister-in-law's fire engine."
    assert [(tag.start, tag.end) for tag in tags] == [(1, 2), (4, 5), (6, 11), (12, 14)]
    assert [(t.sense_key, t.probability) for t in tags] == [
        (t.sense_key, t.probability) for t in tagger.tag(plain)
    ]
    assert (
        next(tagger.pipe([WORDS])) == tags == tagger.tag(pickle.loads(pickle.dumps(Tokens(WORDS))))
    )


@pytest.mark.parametrize(
    ("words", "spaces", "text"),
    [
        ("I wo n’t , ca nt , gon na", None, "I won’t, can't, gonna"),
        ("we re 20 mph", [False, True, False, False], "we're 20 mph"),
        ("-LRB- fire_engine -RRB-", None, "( fire engine )"),
    ],
)
def test_tokens_are_read_as_ordinary_text(words, spaces, text):
    assert Tokens(words.split(), spaces=spaces) == text


def test_a_token_gets_one_sense_for_the_whole_of_it(tagger):
    tags = tagger.tag_tokens(["goose-money", "(bank)", "took_off", "goose's", "wood money"])
    assert [(tag.start, tag.lemma) for tag in tags] == [(1, "bank"), (2, "take_off"), (3, "goose")]


@pytest.mark.parametrize(
    ("lemma", "pos", "key"),
    [
        (None, "NOUN", "saw%1"),
        (None, "VBD", "see%2"),
        ("saw", None, "saw%1"),
        ("see", None, "see%2"),
        ("zorblat", "n", "saw%1"),
        (None, "ADJ", None),
        (None, "AUX", None),
        (None, "PROPN", None),
    ],
)
def test_a_given_lemma_or_part_of_speech_decides(tagger, lemma, pos, key):
    tags = tagger.tag_tokens(["We", "saw", "it"], [None, lemma, None], [None, pos, None])
    assert [tag.sense_key.partition(":")[0] for tag in tags] == [key] * bool(key)


def test_a_given_lemma_serves_a_misspelt_word_in_any_batch(shared):
    tokens = Tokens(
        ["A", "gooose", "."] * 2000, [None, "goose", None] * 2000, ["DT", "NN", "."] * 2000
    )
    before, tags, after = Tagger(shared, method="gm").pipe(
        ["A goose saw wood.", tokens, "A goose."]
    )
    assert [tag.start for tag in tags if tag.lemma == "goose"] == list(range(1, 6000, 3))
    assert (before[0].start, after[0].start) == (2, 2)


def test_a_particle_counts_in_the_source_too(tagger):
    words = "They took the plane off .".split()
    pos = ["PRON", "VERB", "DET", "NOUN", "ADP", "PUNCT"]
    split = replace(tagger.tag(" ".join(words))[0], start=5, end=9, particle=(20, 23))
    tag = Tokens(words, pos=pos).in_source(split)
    assert (tag.start, tag.end, tag.particle) == (1, 2, (4, 5))


def test_given_sentences_are_kept(tagger):
    tokens = Tokens(
        ["a", "fire", "engine", ".", "goose", "saw"], None, [*[None] * 5, "NN"], sentences=[2, 4]
    )
    assert [(tag.lemma, tag.sentence) for tag in tagger.tag(tokens)] == [
        ("engine", 1), ("goose", 1), ("saw", 1),
    ]  # fmt: skip


@given(st.lists(st.sampled_from([*WORDS, "", " ", "_", "\n\n", "bank money", "goose.", "\ud800"])))
def test_indices_cut_out_the_tagged_tokens(tagger, words):
    tags = tagger.tag_tokens(words)
    assert all(tag.text == " ".join(words[tag.start : tag.end]) for tag in tags)
    assert all(tag.lemma[:4] in tag.text for tag in tags)
    assert all(left.end <= right.start for left, right in pairwise(tags))


def test_bad_tokens_are_refused(tagger):
    with pytest.raises(TypeError, match="list of strings"):
        tagger.tag_tokens("A goose")
    with pytest.raises(SensegraphError, match="all 1 tokens"):
        tagger.tag_tokens(["goose"], pos=[])
    with pytest.raises(SensegraphError, match="Unknown part of speech 'NN1'"):
        tagger.tag_tokens(["goose"], pos=["NN1"])


@pytest.mark.parametrize(
    ("line", "options"),
    [
        (json.dumps({"words": WORDS}), ["--column", "words"]),
        (json.dumps({"tokens": WORDS}), ["--input", "tokens"]),
        (json.dumps(WORDS), ["--input", "tokens"]),
        (" ".join(WORDS), ["--input", "tokens"]),
    ],
)
def test_the_command_reads_token_lists(built, wsd, line, options):
    printed = wsd("tag", "--json", *options, stdin=line.encode())
    assert [json.loads(each)["start"] for each in printed.splitlines()] == [1, 4, 6, 12]
