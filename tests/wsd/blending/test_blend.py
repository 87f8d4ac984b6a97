import json
import zipfile

import numpy as np
import pytest
import tiny

from sensegraph import Graph, SensegraphError, Tagger, similar
from sensegraph.core.options import Source
from sensegraph.loaders import downloads
from sensegraph.loaders.semcor import read_semcor
from sensegraph.wsd.blending import building
from sensegraph.wsd.blending.relations import ASSOCIATED, Relations, Triples
from sensegraph.wsd.blending.svd import Blend


def only(*sources):
    return [source for source in Source if source not in sources]


def sense_of(word, text, graph, **options):
    tags = Tagger(graph, method="blend", **options).tag(text)
    return next((tag.sense_key for tag in tags if tag.text == word), None)


def random_triples(relation, scale, seed):
    rng = np.random.default_rng(seed)
    return [Triples(relation, *rng.integers(12, size=(2, 60)), scale * rng.random(60))]


def test_blending_factors_make_the_top_singular_values_equal():
    blend = Blend(12, damped=False)
    sources = {"small": random_triples("IsA", 0.01, 0), "large": random_triples("HasA", 900, 1)}
    matrix, codes = blend.mix(sources, {})
    for columns in (codes < 12 * 3, codes >= 12 * 3):
        assert np.linalg.norm(matrix.toarray()[:, columns], 2) == pytest.approx(1, abs=0.01)


def test_dot_products_give_the_truncated_svd():
    blend = Blend(12, damped=False)
    matrix, codes = blend.mix({"one": random_triples(ASSOCIATED, 1, 0)}, {})
    space, everything = blend.space(matrix, codes, 4, 12, []), np.arange(12)
    left, values, right = np.linalg.svd(matrix.toarray())
    products = space.concepts.whole(everything) @ space.associated.whole(everything).T
    assert products == pytest.approx(left[:, :4] * values[:4] @ right[:4], abs=1e-3)


def test_a_sentence_gives_associations_between_clusters_and_words(shared, lexicon, tmp_path):
    path = tiny.write_semcor(tmp_path / "one.zip", "plane%1:06:01:: wood%1:27:00::")
    clusters, plane, wood = np.arange(len(lexicon.keys)), "plane%1:06:00::", "wood%1:27:00::"
    clusters[lexicon.sense("plane%1:06:01::")] = lexicon.sense(plane)
    relations = Relations(shared.snapshot(linked=False).knowledge, clusters)
    triples = relations.of_semcor(read_semcor(path, verbs_only_too=False))

    def pairs(found):
        names = lexicon.words + lexicon.keys
        return {(names[each.start.item()], names[each.end.item()]) for each in found}

    assert pairs(relations.clustered(triples)) == {(plane, wood)}
    assert pairs(relations.ambiguated(triples)) == {
        ("plane", "wood"),
        (plane, "wood"),
        ("plane", wood),
    }


@pytest.mark.parametrize("paper", [False, True])
def test_the_context_decides(graph, semcor, paper):
    options = {"semcor": semcor, "paper": paper}
    assert sense_of("bank", "The bank has money.", graph, **options) == "bank%1:14:00::"
    assert sense_of("bank", "The bank of the river.", graph, **options) == "bank%1:17:00::"


def test_a_word_without_evidence_backs_off(shared, semcor):
    options = {"semcor": semcor, "without": only("semcor", "ambiguated")}
    assert sense_of("python", "A python has money.", shared, **options) == "python%1:05:00::"
    assert sense_of("python", "A python has money.", shared, backoff=False, **options) is None


def test_any_table_of_triples_blends_in_and_an_edit_to_it_counts(shared, tmp_path):
    table = tmp_path / "mine.csv"
    tool, shape = "plane%1:06:01::", "plane%1:25:00::"
    names = {sense["sense_key"]: sense["synset"] for sense in shared.senses("plane")}
    for name, key in ((shape, shape), (tool, tool), (names[shape], shape)):
        table.write_text(f"relation,start,end\nAssociated,{name},goose\n")
        assert (
            sense_of("plane", "The goose saw a plane.", shared, triples=table, without=only())
            == key
        )
    with pytest.raises(SensegraphError, match="nothing to blend"):
        Tagger(shared, method="blend", without=only())


def test_semcor_is_fetched_and_the_space_is_built_once(home, sources, semcor, serve, monkeypatch):
    monkeypatch.setattr(downloads, "SEMCOR", serve("semcor.zip", semcor.read_bytes()))
    graph = Graph()
    graph.load(**sources)
    options = {"without": only("semcor", "ambiguated")}
    assert sense_of("bank", "The bank has money.", graph, **options) == "bank%1:14:00::"
    Tagger(graph).index([("a", "Linking and indexing do not touch this space.")])
    monkeypatch.delattr(building, "build")
    assert sense_of("bank", "The bank has money.", graph, **options) == "bank%1:14:00::"


def test_semcor_may_be_a_folder_but_not_something_else(shared, semcor, sources, tmp_path):
    zipfile.ZipFile(semcor).extractall(tmp_path)
    assert sense_of("bank", "The bank has money.", shared, semcor=tmp_path) == "bank%1:14:00::"
    with pytest.raises(SensegraphError, match="Give SemCor"):
        Tagger(shared, method="blend", semcor=sources["wordnet"])


def test_the_space_predicts_what_it_was_not_told(graph, tmp_path):
    facts = [
        f"{fact},{pet}" for fact in ("HasA,fur", "HasA,paw", "IsA,pet") for pet in ("cat", "dog")
    ]
    facts += ["HasA,fur,ferret", "HasA,paw,ferret", "MadeOf,metal,car", "MadeOf,metal,bus"]
    (tmp_path / "facts.csv").write_text("\n".join(["relation,end,start", *facts]))
    found = similar("Ferret", graph, triples=tmp_path / "facts.csv", without=only(), axes=2)
    assert {each.text for each in found if each.kind == "concept" and each.score > 0.9} == {
        "cat",
        "dog",
    }
    assert "metal" not in [each.text for each in found]
    assert "ferret -IsA-> pet" in [each.text for each in found if each.score > 0.5]


def test_added_assertions_reach_the_space(graph, tmp_path):
    with pytest.raises(SensegraphError, match="knows nothing of 'quux'"):
        similar("quux", graph)
    (tmp_path / "mine.csv").write_text("relation,start,end\nAtLocation,quux,river\n")
    graph.add(tmp_path / "mine.csv")
    assert similar("quux", graph)[0].text == "zorblat"


def test_similar_takes_senses_and_inflections_and_draws(built, wsd, tmp_path):
    first = json.loads(wsd("similar", "saw.n.01", "--json", "--axes", 20).splitlines()[0])
    assert (first["kind"], first["text"]) == ("concept", "plane.n.03")
    assert "goose -CapableOf-> fly" in wsd("similar", "Geese", "--plot", tmp_path / "out.svg")
    assert "Around goose" in (tmp_path / "out.svg").read_text()
    wsd("similar", "goose", "--plot", tmp_path / "out.xyz", fails="end its name with .png")
