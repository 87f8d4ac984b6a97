import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensegraph.encoder import words
from sensegraph.encoder.batch import Batch
from sensegraph.encoder.windows import windows


@pytest.fixture(scope="module")
def vocabulary(tagger):
    return tagger.disambiguator.model.vocabulary


def readings(text, vocabulary):
    batch = Batch(list(windows(text, vocabulary)), vocabulary)
    found = batch.readings
    return {
        (
            text[batch.start[first] : batch.end[last]],
            vocabulary.lexicon.words[entry // 4],
            "nvar"[entry % 4],
        )
        for first, last, entry in zip(found.first, found.last, found.entry, strict=True)
    }


@given(st.text() | st.text(" \r\n'’-.a1é\u0301🎉"))
def test_words_tile_the_text(text):
    assert "".join(words.split(text)) == text.rstrip()


@given(st.lists(st.text(" \n's-.a1", max_size=12)))
def test_a_text_in_pieces_has_the_same_words(pieces):
    assert list(words.split(pieces)) == list(words.split("".join(pieces)))


def test_marks_clitics_and_addresses_are_words_of_their_own():
    text = "Dr. O'Hara's dog-sled can't--see https://example.org/a-b, U.S. 3.5…"
    expected = "Dr. O'Hara 's dog- sled can't -- see https://example.org/a-b, U.S. 3.5 …"
    assert [word.strip() for word in words.split(text)] == expected.split()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("\x1b[32mgoose\x1b[0m", {("goose", "goose", "n")}),
        ("GEESE", {("GEESE", "goose", "n")}),
        ("saw", {("saw", "saw", "n"), ("saw", "see", "v")}),
        ("fire\r\nengines", {("fire\r\nengines", "fire engine", "n"), ("engines", "engine", "n")}),
        ("fire. Engines", {("Engines", "engine", "n")}),
        ("took off", {("took", "take", "v"), ("took off", "take off", "v")}),
        ("sister‑in‑law’s", {("sister‑in‑law", "sister-in-law", "n")}),
        ("air-ports", {("air-ports", "airport", "n")}),
        ("🎉 cafe\u0301s", {("cafe\u0301s", "cafe", "n")}),
        ("in IN zorblat", set()),
        ("to the US, not us", {("US", "us", "n")}),
        ("TELL US", set()),
        ("St. Louis", {("St. Louis", "st. louis", "n")}),
    ],
)
def test_readings(vocabulary, text, expected):
    assert readings(text, vocabulary) == expected


def test_sentences_end_at_stops_and_blank_lines_but_not_at_wrapped_lines(vocabulary):
    (window,) = windows('Mr. Fox ran\r\nhome. "Stop!" he said\n\nThe end', vocabulary)
    assert window.sentences == [5, 4, 2, 2]


def test_a_long_text_without_a_stop_is_windowed_whole(vocabulary):
    text = "geese " * 20_000
    cut = list(windows(text, vocabulary))
    assert max(window.size for window in cut) <= vocabulary.window_pieces
    assert Batch(cut, vocabulary).start.tolist() == list(range(0, len(text), 6))
