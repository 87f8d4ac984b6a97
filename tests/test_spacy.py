import json

import pytest
import spacy
from spacy.tokens import Doc, DocBin

TEXT = "The  plane took off, and the goose didn't."


@pytest.fixture
def nlp(built):
    pipeline = spacy.blank("en")
    pipeline.add_pipe("sensegraph")
    return pipeline


def test_tokens_and_spans_have_the_taggers_tags(nlp, tagger):
    doc, (plane, took_off, goose) = nlp(TEXT), tagger.tag(TEXT)
    assert [token.text for token in doc] == [token.text for token in nlp.make_doc(TEXT)]
    assert [token._.sense for token in doc] == [
        None, None, plane, took_off, took_off, None, None, None, goose, None, None, None,
    ]  # fmt: skip
    spans = doc[2:3], doc[3:5], doc[3:4], doc[4:5], doc[2:5], doc[0:3], doc[0:0]
    assert [span._.sense for span in spans] == [plane, took_off, *[None] * 5]


def test_any_tokenisation_will_do(nlp):
    doc = nlp(Doc(nlp.vocab, ["A", "(goose)", "saw", "fire engines."]))
    assert [doc[at]._.sense.lemma for at in (1, 3)] == ["goose", "fire_engine"]


@pytest.mark.parametrize("processes", [1, 2])
def test_pipe_gives_what_single_calls_give(nlp, processes):
    texts = [TEXT, "", "Wood and money."] * 5
    docs = nlp.pipe(texts, n_process=processes, batch_size=4)
    assert [list(doc._.senses) for doc in docs] == [nlp(text)._.senses for text in texts]


def test_docs_and_pipelines_can_be_saved(built, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("sensegraph", config={"alternatives": 1})
    nlp.to_disk(tmp_path / "nlp")
    saved = DocBin(store_user_data=True, docs=[spacy.load(tmp_path / "nlp")(TEXT)]).to_bytes()
    (doc,) = DocBin(store_user_data=True).from_bytes(saved).get_docs(nlp.vocab)
    assert doc[2]._.sense == nlp(TEXT)[2]._.sense
    assert len(doc[2]._.sense.alternatives) == 1


def spelt(doc):
    assert all(doc.text[tag.start : tag.end] == tag.text for tag in doc._.senses)
    return [tag.lemma for tag in doc._.senses], [t.text for t in doc if t._.sense]


def test_tags_follow_a_doc_that_is_cut_or_joined(nlp):
    part, other = nlp(TEXT)[4:9].as_doc(copy_user_data=True), nlp("The money took wood")
    assert spelt(part) == (["goose"], ["goose"])
    assert spelt(Doc.from_docs([other, part, nlp("A goose")]))[0] == [
        "money", "take", "wood", "goose", "goose",
    ]  # fmt: skip


def test_tags_survive_json(nlp, tagger):
    saved = json.dumps(nlp(TEXT).to_json(underscore=["senses"]))
    doc = Doc(nlp.vocab).from_json(json.loads(saved))
    assert doc._.senses == tagger.tag(TEXT) == [doc[at]._.sense for at in (2, 3, 8)]


def test_a_list_of_tags_that_was_saved_whole_is_read(nlp, tagger):
    doc = nlp.make_doc(TEXT)
    doc.user_data["._.", "senses", None, None] = tagger.tag(TEXT)
    assert spelt(Doc(nlp.vocab).from_bytes(doc.to_bytes())) == spelt(nlp(TEXT))


def test_the_pipelines_annotations_are_used_when_asked(nlp):
    words = ["We", "saw", "wood", "\n", "from", "the", "St. Louis", "river", "bank", "."]
    annotations = {
        "pos": ["PRON", "NOUN", "NOUN", "SPACE", "ADP", "DET", "PROPN", "NOUN", "NOUN", "PUNCT"],
        "ents": [*"OOOOO", "B-GPE", "I-GPE", "B-ORG", "I-ORG", "O"],
    }
    assert spelt(nlp(Doc(nlp.vocab, words, **annotations)))[0][:2] == ["see", "wood"]
    nlp.replace_pipe("sensegraph", "sensegraph", config={"use_annotations": True})
    doc = nlp(Doc(nlp.vocab, words, **annotations))
    assert spelt(doc) == (["saw", "wood", "st._louis"], ["saw", "wood", "St. Louis"])
