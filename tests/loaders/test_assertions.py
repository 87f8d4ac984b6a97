import pandas as pd
import pytest

from sensegraph import SensegraphError
from sensegraph.loaders.assertions import user_assertions, user_rows


def read(tmp_path, text):
    (tmp_path / "mine.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    rows, _ = user_rows(tmp_path / "mine.csv", optional=True)
    return user_assertions(rows)[["relation", "start", "end", "weight"]].to_numpy().tolist()


@pytest.mark.parametrize(
    "text",
    [
        "relation,start,end,weight\nUsedFor,hot dog,null,1.5\n",
        "\ufeffRelation;Start;End;Weight\r\nused for;Hot  Dog;null;1,5\r\n;;;\r\n",
        'My facts\n\nweight\tnote\tend\tstart\trelation\n1.5\t"open\t"null"\thot_dog\tUSED_FOR',
        'relation,start,end,weight\nUsedFor, "hot dog", null, 1.5\n',
        'relation\tstart\tend\tweight\nUsedFor\t "hot dog" \tnull\t1.5\n',
        'relation, start, end, weight,\r/r/UsedFor, "/c/en/hot_dog/n", null , 1.5,\r',
    ],
)
def test_files_as_people_save_them(tmp_path, text):
    assert read(tmp_path, text) == [["UsedFor", "hot dog", "null", 1.5]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("UsedFor,plane,fly\n", "no header"),
        ("relation,start,end\n\nIsA,cat\n", "line 3: the row has no cell for end"),
        ("relation,start,end\n\nIsA,cat, \n", "line 3: the cell for end is empty"),
        ("relation,start,end\nIsA,salt, pepper,spice\n", "line 2: more cells"),
        ('relation,start,end\nIsA,"cat,pet\nIsA,dog,pet\n', "line 2: bad quoting"),
        ("relation;start;end;weight\nIsA;cat;pet;1,500\n", "line 2: the weight '1,500'"),
        ("relation,start,end,end\nIsA,a,b,c\n", "two columns are named end"),
        ("relation,start,end\nIsA,café,x\n".encode("cp1252"), "line 2: not UTF-8"),
        ("relation,start,end\n".encode("utf-16-le"), "not UTF-8"),
    ],
)
def test_an_unclear_file_is_refused_with_the_place(tmp_path, text, message):
    with pytest.raises(SensegraphError, match=message):
        read(tmp_path, text)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"start": " "}, "Assertion 2: the cell for start is empty"),
        ({"end": None}, "Assertion 2: the cell for end is empty"),
        ({"weight": -3}, "Assertion 2: the weight '-3'"),
        ({"weight": "heavy"}, "Assertion 2: the weight 'heavy'"),
        ({"end": "caf\udce9"}, "Assertion 2 is not UTF-8"),
    ],
)
def test_a_table_is_checked_as_a_file_is(change, message):
    good = {"relation": "IsA", "start": "cat", "end": "pet"}
    with pytest.raises(SensegraphError, match=message):
        user_rows(pd.DataFrame([good, good | change], dtype=object), optional=True)
