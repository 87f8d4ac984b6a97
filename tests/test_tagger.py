import random
from itertools import pairwise, repeat

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from sensegraph import Graph, SensegraphError, Span, Tagger

WOODWORK = "The carpenter smoothed the wood with a plane."
FLIGHT = "The plane took off from the airport."


def senses(tags):
    return {tag.text: tag.synset for tag in tags}


def test_the_context_decides(tagger):
    assert senses(tagger.tag(WOODWORK))["plane"] == "plane.n.03"
    assert senses(tagger.tag(FLIGHT)) == {
        "plane": "airplane.n.01",
        "took off": "take_off.v.01",
        "airport": "airport.n.01",
    }


def test_a_tag_has_ranked_alternatives_and_a_supersense(tagger):
    tag = tagger.tag(FLIGHT)[0]
    assert (tag.document, tag.start, tag.end, tag.lemma, tag.pos) == (0, 4, 9, "plane", "n")
    assert (tag.sense_key, tag.supersense) == ("plane%1:06:00::", "noun.artifact")
    probabilities = [tag.probability, *(other.probability for other in tag.alternatives)]
    assert len(probabilities) == 3
    assert probabilities == sorted(probabilities, reverse=True)
    assert 0.9 < sum(probabilities) <= 1.001


def test_it_abstains_below_the_least_probability(shared, tagger):
    every = tagger.tag(WOODWORK)
    cut = min(tag.probability for tag in every) + 1e-4
    assert (
        Tagger(shared, min_probability=cut).tag(WOODWORK)
        == [tag for tag in every if tag.probability >= cut]
        != every
    )


PIECES = [*"  -🎉é\ud800\0", ". ", "\r\n\r\n", "plane", "bank", "geese", "fire engine", "saw"]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=30).map("".join), max_size=6))
def test_offsets_are_exact_and_batch_mates_change_nothing(tagger, texts):
    for text, tags in zip(texts, tagger.pipe(texts), strict=True):
        assert all(text[tag.start : tag.end] == tag.text for tag in tags)
        assert all(left.end <= right.start for left, right in pairwise(tags))
        assert [replace(tag, document=0) for tag in tags] == tagger.tag(text)


@pytest.mark.parametrize("method", ["context", "first-sense", "gm"])
def test_a_long_document_is_tagged_to_its_end(shared, method):
    long = "A goose swam in the river. " * 2000
    first, second, third = Tagger(shared, method=method).pipe(["A goose.", long, ""])
    geese = [tag for tag in second if tag.text == "goose"]
    assert [(tag.start, tag.sentence) for tag in geese] == [(2 + 27 * n, n) for n in range(2000)]
    assert (len(first), third) == (1, [])


@pytest.mark.parametrize("method", ["ppr", "blend", "extgm", "gm", "degree"])
def test_short_documents_do_not_reach_into_each_other(graph, semcor, method):
    tagger = Tagger(graph, method=method, semcor=semcor if method == "blend" else None)
    rng = random.Random(0)
    words = ["bank", "plane", "money.", "river", "wood.", "saw", "airport", "the"]
    texts = [" ".join(rng.choices(words, k=rng.choice([0, 1, 3, 9, 70]))) for _ in range(25)]
    results = tagger.pipe([*texts, None])
    for text in texts:
        assert [replace(tag, document=0) for tag in next(results)] == tagger.tag(text)
    with pytest.raises(TypeError, match="Document 25"):
        next(results)


def test_pipe_is_lazy_and_keeps_the_results_before_a_bad_text(tagger):
    assert next(tagger.pipe(repeat(FLIGHT))) == tagger.tag(FLIGHT)
    results = tagger.pipe([FLIGHT, None])
    assert next(results) == tagger.tag(FLIGHT)
    with pytest.raises(TypeError, match="Document 1 is a NoneType"):
        next(results)


@pytest.mark.parametrize("method", ["context", "extgm"])
def test_spans_that_the_caller_chooses(shared, method):
    spans = [(39, 44), Span(39, 44, pos="v"), (0, 3), Span(14, 22, lemma="shave"), (4, 13)]
    tags = Tagger(shared, method=method).tag_spans(WOODWORK, spans)
    assert [tag and tag.synset for tag in tags] == [
        "plane.n.03",
        "plane.v.01",
        None,
        "plane.v.01",
        "carpenter.n.01",
    ]


def test_a_span_late_in_a_long_text_or_outside_it(tagger):
    text = "Geese fly. " * 2000 + WOODWORK
    assert tagger.tag_spans(text, [(len(text) - 6, len(text) - 1)])[0].sentence == 2000
    with pytest.raises(SensegraphError, match="holds no word"):
        tagger.tag_spans("plane", [(2, 9)])


def test_coarse_tags_sum_over_their_cluster(shared, tagger, tmp_path):
    (tmp_path / "clusters").write_text("plane%1:06:00:: plane%1:06:01::\n")
    fine, coarse = (
        each.tag("a plane")[0] for each in (tagger, Tagger(shared, clusters=tmp_path / "clusters"))
    )
    assert coarse.cluster == ("plane%1:06:00::", "plane%1:06:01::")
    summed = sum(
        each.probability for each in (fine, *fine.alternatives) if each.sense_key in coarse.cluster
    )
    assert coarse.probability == pytest.approx(summed, abs=2e-4)
    assert all(tag.sense_key in tag.cluster for tag in Tagger(shared, coarse=True).tag(WOODWORK))


def test_the_users_assertion_steers_the_tagger(graph):
    text = "A python was in the cafe."
    assert senses(Tagger(graph).tag(text))["python"] == "python.n.01"
    row = {"relation": "AtLocation", "start": "python", "end": "cafe", "start_key": "python.n.02"}
    graph.add(pd.DataFrame([row]))
    steered = Tagger(graph)
    assert senses(steered.tag(text))["python"] == "python.n.02"
    assert senses(steered.tag("A python was in the river."))["python"] == "python.n.01"


def test_a_long_lived_tagger_follows_the_graph(graph):
    text, tagger = "A python was in the cafe.", Tagger(graph)
    row = {"relation": "AtLocation", "start": "python", "end": "cafe", "start_key": "python.n.02"}
    first = tagger.disambiguator
    assert (senses(tagger.tag(text))["python"], tagger.disambiguator) == ("python.n.01", first)
    with Graph() as other:
        other.add(pd.DataFrame([row]))
        assert senses(next(tagger.pipe([text])))["python"] == "python.n.02"
        other.forget(pd.DataFrame([row]))
    assert tagger.explain(text, "python")[0].tag.synset == "python.n.01"
