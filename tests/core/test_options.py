from dataclasses import fields

import pytest

from sensegraph import SensegraphError
from sensegraph.core.options import LinkKeywords, LinkOptions, MethodKeywords, MethodOptions


@pytest.mark.parametrize(
    ("make", "options", "message"),
    [
        (MethodOptions, {"semcor": "a.zip"}, "--semcor needs --method blend"),
        (MethodOptions, {"backoff": False}, "--no-backoff needs --method gm"),
        (MethodOptions, {"method": "first-sense", "graph": "wordnet"}, "--graph needs --method"),
        (MethodOptions.each, {"methods": [], "coarse": True}, "--coarse needs a --method"),
        (LinkOptions.checked, {"top_n": 1}, "--top-n needs --method profile"),
        (LinkOptions.checked, {"resources": "gloss"}, "--resources needs --method profile"),
        (LinkOptions.checked, {"method": "profile", "percent": 1}, "needs --filter top-percent"),
    ],
)
def test_an_option_that_cannot_apply_is_refused(make, options, message):
    with pytest.raises(SensegraphError, match=message):
        make(**options)


def test_each_method_gets_the_options_that_it_takes():
    first, second = MethodOptions.each(["first-sense", "ppr"], graph="wordnet", coarse=True)
    assert (first.graph, second.graph, first.coarse) == ("both", "wordnet", True)


def test_the_keywords_are_the_fields():
    assert {"method", *MethodKeywords.__annotations__} == {f.name for f in fields(MethodOptions)}
    assert set(LinkKeywords.__annotations__) == {f.name for f in fields(LinkOptions)}
