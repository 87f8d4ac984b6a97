import pandas as pd
import pytest
import tiny

from sensegraph import Graph
from sensegraph.core.options import LinkOptions
from sensegraph.linking import linker
from sensegraph.linking.background import open_background
from sensegraph.linking.ends import find_ends
from sensegraph.linking.evidence import Evidence
from sensegraph.loaders.assertions import user_assertions

MORE = """
scissors | noun.artifact | scissors:1 | @tool | a tool with two blades
scissor | verb.contact | scissor:0 | | cut with two blades
building | noun.artifact | building:50 | @thing | a structure with a roof
physique | noun.attribute | build:2 | @thing | the form of a body
construct | verb.creation | build:130 | | make from parts
room | noun.artifact | room:90 | @thing | a space within walls
parlour | noun.artifact | living_room:9 | @room | a room to sit in
live | verb.stative | live:99 | | have one's home
excite | verb.emotion | excite:9 | | stir up
exciting | adj.all | exciting:5 | | stirring
"""


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("concepts")
    tiny.write_wordnet(folder / "wordnet", synsets=tiny.SYNSETS.rstrip() + MORE)
    (folder / "dump").write_text("x\t/r/IsA\t/c/en/saw\t/c/en/tool\t{}\n")
    graph = Graph(home=folder / "home")
    graph.load(wordnet=folder / "wordnet", conceptnet=folder / "dump")
    lexicon = graph.snapshot(linked=False).knowledge.lexicon

    def read(text, source):
        """The lemmas and exactness of the end that is in square brackets."""
        relation, start, end = text.split("|")
        row = {"relation": relation, "start": start.strip("[]"), "end": end.strip("[]")}
        ends = find_ends(user_assertions(pd.DataFrame([row])).assign(source=source), lexicon)
        side = int(end.startswith("["))
        entries = ends.set_entries[ends.candidate_set[side]]
        return {lexicon.words[entry // 4] for entry in entries}, bool(ends.exact[side])

    return read


@pytest.mark.parametrize(
    ("text", "in_conceptnet_4", "elsewhere"),
    [
        ("IsA|[scissor]|tool", {"scissor", "scissors"}, {"scissor", "scissors"}),
        ("IsA|[live room]|room", {"living room"}, {"living room"}),
        ("HasA|[build]|room", {"build", "building"}, {"build"}),
        ("CapableOf|carpenter|[build]", {"build"}, {"build"}),
        ("HasProperty|plane|[excite]", {"excite", "exciting"}, {"excite"}),
    ],
)
def test_a_stem_stands_for_the_lemmas_that_fit_its_place(read, text, in_conceptnet_4, elsewhere):
    assert read(text, "conceptnet4") == (in_conceptnet_4, True)
    assert read(text, "user") == (elsewhere, True)


@pytest.mark.parametrize(
    ("text", "heads"),
    [
        ("AtLocation|[big bank]|river", {"bank"}),
        ("AtLocation|[zorblat bank]|river", set()),
        ("AtLocation|money|[zorblat bank]", {"bank"}),
        ("IsA|wood|[fake money]", set()),
        ("HasProperty|truck|[big vehicle]", {"big"}),
        ("UsedFor|room|[live room]", {"live"}),
    ],
)
def test_a_head_is_linked_only_where_the_statement_can_hold_of_it(read, text, heads):
    assert read(text, "conceptnet4") == (heads, False)


@pytest.mark.parametrize(
    ("row", "possible"),
    [
        (("IsA", "fire engine", "vehicle"), True),
        (("IsA", "vehicle", "fire engine"), False),
        (("NotIsA", "vehicle", "fire engine"), True),
        (("HasProperty", "truck", "huge"), True),
        (("HasProperty", "truck", "wood vehicle"), False),
    ],
)
def test_what_cannot_hold_is_only_an_association(shared, row, possible):

    snapshot, cache = shared.snapshot(linked=False), shared.home.cache
    rows = user_assertions(pd.DataFrame([row], columns=["relation", "start", "end"]))
    found = Evidence.of(snapshot.knowledge, rows, open_background(snapshot, shared.store, cache))
    linked = linker.link(found, rows.index.to_numpy(), LinkOptions(method="first-sense"), cache)
    assert (linked["truth"][0] > 0) == possible
    assert possible or linked["standing"].tolist() == ["associated"]
