import gzip

import pytest

from sensegraph import SensegraphError
from sensegraph.loaders.conceptnet import read_conceptnet

DUMP = "".join(
    f"/a/[{relation}/,{start}/,{end}/]\t{relation}\t{start}\t{end}\t{info}\n"
    for relation, start, end, info in [
        (
            "/r/UsedFor",
            "/c/en/plane/n/wikt/en_1",
            "/c/en/fly/v/",
            '{"dataset": "/d/verbosity", "weight": 2.5}',
        ),
        ("/r/UsedFor", "/c/en/plane/n", "/c/en/fly/v", '{"weight": 1.0}'),
        ("/r/NotDesires", "/c/en/null", "/c/en/nan", "{}"),
        ("/r/IsA", "/c/en/1,000_piece", '/c/en/"puzzle', '{"surfaceText": "a \\"weight\\": 9"}'),
        ("/r/Synonym", "/c/fr/avion", "/c/en/plane", "{}"),
        ("/r/ExternalURL", "/c/en/plane", "http://example.org/plane", "{}"),
        ("/r/IsA", "/c/en/plane/n/wn/artifact", "/c/en/aircraft/n/wn/artifact", "{}"),
        ("/r/IsA", "/c/en/truck", "/c/en/vehicle", '{"dataset": "/d/wordnet/3.1"}'),
        ("/r/dbpedia/genre", "/c/en/bach", "/c/en/baroque", "{}"),
        ("/r/RelatedTo", "/c/en/test/n", "/c/en/test/v", "{}"),
    ]
).encode()


def read(tmp_path, data):
    (tmp_path / "input").write_bytes(data)
    return read_conceptnet(tmp_path / "input")


def test_version_5_keeps_english_assertions_and_says_why_it_drops_the_rest(tmp_path):
    result = read(tmp_path, DUMP)
    columns = ["relation", "start", "start_pos", "end", "weight", "negated", "source"]
    assert sorted(result.assertions[columns].fillna("").to_numpy().tolist()) == [
        ["Desires", "null", "", "nan", 1.0, True, "conceptnet5"],
        ["IsA", "1,000 piece", "", '"puzzle', 1.0, False, "conceptnet5"],
        ["UsedFor", "plane", "n", "fly", 2.5, False, "conceptnet5/verbosity"],
    ]
    assert result.read == 10
    assert result.dropped == {
        "not English at both ends": 2,
        "copied from WordNet": 2,
        "DBpedia relation": 1,
        "same concept at both ends": 1,
        "duplicate": 1,
    }


def test_version_4_reads_a_negative_frequency_as_a_negation(sources):
    assertions = read_conceptnet(sources["conceptnet"]).assertions
    assert assertions.query("negated")[["relation", "start", "end"]].to_numpy().tolist() == [
        ["CapableOf", "truck", "fly"]
    ]


@pytest.mark.parametrize(
    "saved",
    [
        gzip.compress,
        lambda data: data.replace(b"\n", b"\r\n\r\n"),
        lambda data: b"\xef\xbb\xbf" + data,
        lambda data: b"My copy\nuri\trelation\tstart\tend\tinfo\n" + data,
        lambda data: b"".join(reversed(data.splitlines(keepends=True))),
    ],
)
def test_the_way_a_file_is_saved_changes_nothing(tmp_path, saved):
    assert read(tmp_path, saved(DUMP)).assertions.equals(read(tmp_path, DUMP).assertions)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (DUMP[:-2], "line 10 is cut short"),
        (DUMP[:-20], "line 10 is cut short"),
        (gzip.compress(DUMP)[:-30], "Truncated"),
        (b"relation,start,end\nIsA,cat,pet\n", "use --add"),
        (b"", "3 or 5 tab-separated columns"),
        (b"a\tb\t{}\n", "names no relation"),
        (b"x\t/r/IsA\t/c/fr/a\t/c/fr/b\t{}\n", "usable English"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, data, message):
    with pytest.raises(SensegraphError, match=message):
        read(tmp_path, data)
