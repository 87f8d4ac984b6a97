import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensegraph.encoder import words
from sensegraph.encoder.batch import Batch
from sensegraph.encoder.windows import windows


@pytest.fixture(scope="module")
def vocabulary(tagger):
    return tagger.disambiguator.model.vocabulary


def candidates(text, vocabulary):
    batch = Batch([list(windows(text, vocabulary))], vocabulary)
    found = batch.candidates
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


@given(st.lists(st.text(" \n\r's-.a1_\u00ad\u200b", max_size=12)))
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
        ("go\u200bose", {("go\u200bose", "goose", "n")}),
        ("air-\r\n  ports", {("air-\r\n  ports", "airport", "n")}),
        ("air\u00ad\nport", {("air\u00ad\nport", "airport", "n")}),
        ("took it off", {("took", "take", "v"), ("took it off", "take off", "v")}),
        ("took it, off", {("took", "take", "v")}),
        ("took it. Off", {("took", "take", "v")}),
        ("fire_engine", {("fire_engine", "fire engine", "n")}),
        ("fire-engine", {("fire-engine", "fire engine", "n")}),
        ("saw n't", set()),
        ("St. Louis", {("St. Louis", "st. louis", "n")}),
    ],
)
def test_candidates(vocabulary, text, expected):
    assert candidates(text, vocabulary) == expected


def test_sentences_end_at_stops_and_blank_lines_but_not_at_wrapped_lines(vocabulary):
    (window,) = windows('Mr. Fox ran\r\nhome. "Stop!" he said\n\nThe end', vocabulary)
    assert window.sentences == [5, 4, 2, 2]


def test_a_long_text_without_a_stop_is_windowed_whole(vocabulary):
    text = "geese " * 20_000
    cut = list(windows(text, vocabulary))
    assert max(window.size for window in cut) <= vocabulary.window_pieces
    assert Batch([cut], vocabulary).start.tolist() == list(range(0, len(text), 6))


@pytest.mark.parametrize(
    "code",
    [
        "/river/bank",
        "~/river/bank.txt",
        "river/bank.py",
        "C:\\river\\bank",
        "river.bank",
        "river::bank",
        "bank()",
        "river_bank_id",
        "@river",
        "$river",
        "--river=bank",
        "`the river bank`",
        '<river class="wood bank" plane>',
        "</river>",
        "&bank;",
    ],
)
def test_code_inside_prose_has_no_candidates(vocabulary, code):
    assert {word for word, _, _ in candidates(f"A goose {code} in wood.", vocabulary)} == {
        "goose",
        "wood",
    }


@pytest.mark.parametrize(
    "text",
    [
        "river/bank",
        "river--bank",
        "`river' and `bank'",
        "river < bank",
        "_river_ bank",
        "river.Bank",
    ],
)
def test_prose_with_marks_is_no_code(vocabulary, text):
    assert {lemma for _, lemma, _ in candidates(text, vocabulary)} == {"river", "bank"}


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("Gen. J. R. Fox ran.", 1),
        ("See Fig. 3 and vol. 2, approx. here.", 1),
        ("Geese, ducks, etc. are birds.", 1),
        ("Geese, ducks, etc. They are birds.", 2),
        ("we ran. then we slept", 2),
        ("So did I. Then we slept.", 2),
    ],
)
def test_abbreviations_do_not_end_a_sentence(vocabulary, text, sentences):
    (window,) = windows(text, vocabulary)
    assert len(window.sentences) == sentences
