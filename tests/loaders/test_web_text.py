import html
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensegraph import SensegraphError

PLAIN = "The fire engine saw a café by the river bank & took off.\n\nGeese fly."
PAGES = {
    "html": """<!DOCTYPE html><html><head><title>Money</title><style>a { wing: 0 }</style>
<script>if (a<b) plane("</p>")</script></head><body><!-- wood --><p class="tool">The <b>fire</b>\r
\r\n engine saw a <a href="/truck" title="bird">caf&eacute;</a> by the r&#105;ver&nbsp;bank &amp;
took off.<pre>python money</pre><img alt="snake"><p>Geese<br>fly.<svg><text>wing</text></svg>""",
    "markdown": """---\ntitle: Money\n---\n> The **fire**\r
> engine saw a [café](truck.md "bird") by the r&#105;ver <i class="tool">bank</i> \\& took off.

```python\nmoney\n```\n\n    wood\n\n![snake](wing.png)\n\n<div>\nGeese fly.\n</div>\n
[plane]: airport.html\n""",
}


def senses(tags):
    return [(tag.sense_key, tag.probability, tag.sentence) for tag in tags]


@pytest.mark.parametrize("format", PAGES)
def test_markup_gives_the_tags_of_its_prose(tagger, format):
    tags = tagger.tag(source := PAGES[format], input=format)
    assert senses(tags) == senses(tagger.tag(PLAIN))
    assert all(source[tag.start : tag.end] == tag.text for tag in tags)
    assert (tags[0].lemma, tags[3].text) == ("fire_engine", "r&#105;ver")


@pytest.mark.parametrize(
    ("format", "source"),
    [
        ("html", "<td>fire<td>engine <code>money</code><script/> wood"),
        ("html", "fire <kbd>truck</kbd> engine<sup>1</sup> </>wood</pre>"),
        ("markdown", "The engine.\r\r```\rmoney\r```\rThe wood."),
        ("markdown", "# fire\nengine `money` <ftp://a/goose> wood"),
        (
            "markdown",
            "|fire|engine roared|\n|-|-|\n\n<b>a</b> <code> money\n\n- [x] wood[^a]\n\n[^a]: .",
        ),
    ],
)
def test_blocks_and_code_part_words_and_code_has_no_tags(tagger, format, source):
    assert [tag.text for tag in tagger.tag(source, input=format)] == ["engine", "wood"]


WORDS = ["goose", "fire", "engine", "caf&eacute;", "café", "b&#97;nk", "&amp;", "&nvlt;", "🎉"]
MARKUP = [*"  \n\r\0\ud800<>&*`\\", "\r\n", "\n\n", "<b>", "</b>", "<p>", "</>", "<!--x-->", "> "]


@pytest.mark.parametrize("format", PAGES)
@given(st.lists(st.sampled_from([*WORDS, *(f" {w} " for w in WORDS), *MARKUP]), max_size=25))
def test_offsets_cut_out_the_tagged_words(tagger, format, pieces):
    source = "".join(pieces)
    for tag in tagger.tag(source, input=format):
        assert source[tag.start : tag.end] == tag.text
        shown = html.unescape(re.sub(r"<[^>]*>", "", tag.text)).replace("é", "e")
        assert tag.text[0].isalpha()
        assert re.sub(r"[^a-z]", "", shown) == tag.lemma.replace("_", "")


@pytest.mark.parametrize(
    ("format", "source", "message"),
    [
        ("html", "\n" + "<div>" * 20_000, "line 2: elements are nested over the limit"),
        ("markdown", ">" * 20_000, "line 1: elements are nested over the limit"),
        ("html", '<!DOCTYPE a [<!ENTITY b "c">]>&b;', "entities are declared"),
    ],
    ids=["html", "markdown", "entities"],
)
def test_a_bomb_is_refused(tagger, format, source, message):
    with pytest.raises(SensegraphError, match=message):
        tagger.tag(source, input=format)


def test_a_long_page_keeps_its_offsets_in_every_output(built, wsd, tmp_path):
    (tmp_path / "a.HTM").write_text("<li><i>A</i> goose." * 12_000)
    printed = wsd("tag", "--file", tmp_path / "a.HTM", "--format=conllu", "--html", tmp_path / "o")
    ranges = re.findall(r"goose.n.01.*TokenRange=(\d+)", printed)
    assert ranges == [str(13 + 19 * n) for n in range(12_000)]
    assert "&lt;" not in (tmp_path / "o").read_text()
