import pytest
import tiny

from sensegraph import SensegraphError

SHORE, HUGE = tiny.synset_id("shore"), tiny.synset_id("huge")


@pytest.mark.parametrize(
    ("name", "key"),
    [
        *(
            (name, "bank%1:17:00::")
            for name in (
                " Bank%1:17:00::", "bank.n.01", "bank.n.1", SHORE, f"n{SHORE[:8]}",
                f"wn:{SHORE[:8]}n", "oewn-bank__1.17.00..",
            )
        ),
        *(
            (name, "huge%5:00:00:big:00")
            for name in (
                "huge%3:00:00:big:00", "huge%5:00:00:big(a):00", "huge.a.01", "huge.s.01",
                f"{HUGE[:8]}-s", "oewn-huge__5.00.00.big.00",
            )
        ),
        ("plane.n.01", "plane%1:06:00::"),
        (tiny.synset_id("aircraft"), "airplane%1:06:00::"),
        ("fire engine.n.01", "fire_engine%1:06:00::"),
    ],
)  # fmt: skip
def test_every_name_of_a_sense_is_read(lexicon, name, key):
    assert lexicon.keys[lexicon.sense(name)] == key
    assert lexicon.synset(name) == lexicon.synsets[lexicon.sense(key)]


def test_a_synset_gives_the_sense_of_the_word_at_hand(lexicon):
    assert lexicon.keys[lexicon.sense("airplane.n.01", "Plane")] == "plane%1:06:00::"


@pytest.mark.parametrize("name", ["bank", "bank.n.03", "big.s.01", "99999999-n", "bank%1:17:09::"])
def test_a_name_that_wordnet_lacks_is_none(lexicon, name):
    assert (lexicon.sense(name), lexicon.synset(name)) == (None, None)


@pytest.mark.parametrize(
    ("name", "kind"),
    [("bn:00008363n", "BabelNet"), ("oewn-09236472-n", "Open English"), ("i46360", "ILI")],
)
def test_other_inventories_are_named(lexicon, name, kind):
    with pytest.raises(SensegraphError, match=kind):
        lexicon.sense(name)
