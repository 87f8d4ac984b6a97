import json

import pandas as pd
import pytest

from sensegraph import SensegraphError, Tagger

TEXT = "The geese saw a plane fly over the airport."


@pytest.mark.parametrize("part", ["both", "wordnet", "conceptnet"])
def test_the_parts_add_up_to_the_taggers_own_probabilities(shared, part):
    (explanation,) = Tagger(shared, graph=part).explain("A truck. " * 80 + TEXT, "PLANE")
    tag, candidates = explanation.tag, explanation.candidates
    answers = [tag, *tag.alternatives]
    assert [each.synset for each in candidates] == [each.synset for each in answers]
    total = sum(each.probability for each in answers)
    for candidate, answer in zip(candidates, answers, strict=True):
        assert sum(candidate.parts.values()) == pytest.approx(candidate.score, abs=0.01)
        assert candidate.probability == pytest.approx(answer.probability / total, abs=0.002)
    assert ("conceptnet" in candidates[0].parts) == (part != "wordnet")
    kinds = {each.edge.assertion is None for each in explanation.evidence}
    assert kinds == {"both": {True, False}, "wordnet": {True}, "conceptnet": {False}}[part]


def test_evidence_and_paths_name_their_assertions_and_the_query_finds_the_paths(graph):
    (explanation,) = Tagger(graph).explain(TEXT, "plane")
    assert "airplane AtLocation airport" in [each.edge.assertion for each in explanation.evidence]
    paths = {path.word: path for path in explanation.paths}
    assert paths["geese"].synsets == ["airplane.n.01", "fly.v.01", "goose.n.01"]
    assert [edge.assertion for edge in paths["geese"].edges] == [
        "plane UsedFor fly",
        "goose CapableOf fly",
    ]
    returned = {
        frozenset(node["name"] for node in row["path"]["nodes"])
        for row in graph.query(explanation.cypher)
    }
    assert returned == {
        frozenset((edge.start, edge.end)) for path in paths.values() for edge in path.edges
    }


def test_many_occurrences_are_explained_as_one_is(graph, monkeypatch):
    tagger, window = Tagger(graph), TEXT + " a" * 115 + ".\n\n"
    (alone,) = tagger.explain(window, "plane")
    monkeypatch.setattr("sensegraph.wsd.explaining.routes.LONGEST_LIST", 1)
    first, *others = tagger.explain(window * 3, "plane")
    assert [(each.evidence, each.paths) for each in others] == [(first.evidence, first.paths)] * 2
    # The other two occurrences add to each effect.
    assert [each.edge for each in first.evidence] == [each.edge for each in alone.evidence]
    assert first.paths == alone.paths


def test_the_word_that_decides_is_the_one_that_moved_it_most(shared):
    (explanation,) = Tagger(shared).explain("They walked to the bank of the river.", "bank")
    assert (explanation.tag.synset, explanation.influences[0].text) == ("bank.n.01", "river")
    assert explanation.influences[0].effect > 0


def test_the_users_link_is_shown_with_its_bonus(graph):
    row = {"relation": "AtLocation", "start": "python", "end": "cafe", "start_key": "python.n.02"}
    graph.add(pd.DataFrame([row]))
    (explanation,) = Tagger(graph).explain("A python was in the cafe.", "python")
    assert explanation.candidates[0].parts["yours"] == 2
    assert explanation.evidence[0].edge.assertion == "python AtLocation cafe"


def test_an_unknown_word_gets_the_near_matches(shared):
    with pytest.raises(SensegraphError, match="Did you mean: plane"):
        Tagger(shared).explain(TEXT, "plnae")


@pytest.mark.parametrize("command", [["tag"], ["explain", "--word", "plane"]])
def test_the_page_in_a_browser(shared, monkeypatch, wsd, browser, tmp_path, command):
    monkeypatch.setenv("WSD_HOME", str(shared.home.root))
    text = f"{TEXT} <script>document.title = 'run'</script> <img src=x>"
    assert json.loads(
        wsd(*command, text, "--json", "--html", tmp_path / "page.html").splitlines()[0]
    )
    requests = []
    browser.on("request", lambda request: requests.append(request.url))
    browser.goto((tmp_path / "page.html").as_uri())
    assert browser.locator(".text").inner_text() == text
    assert (browser.title(), len(requests)) == ("Word senses", 1)

    shown = browser.locator(".senses:visible")
    browser.keyboard.press("Tab")
    assert "a large water bird" in shown.inner_text()
    browser.mouse.click(1, 1)
    browser.locator(".tag").nth(2).hover()
    assert [line.split()[0] for line in shown.inner_text().splitlines()][:1] == ["airplane.n.01"]
    assert shown.locator(".sense").count() == 3
    assert "AtLocation" in browser.locator("svg").text_content()
    assert bool(browser.locator(".edge.scored").count()) == (command[0] == "explain")
