"""One self-contained HTML page. It has no script, and loads nothing."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from sensegraph.core.tags import Tag
from sensegraph.writers import drawing
from sensegraph.wsd.explaining.results import Edge, Explanation

TEMPLATES = Environment(
    loader=PackageLoader("sensegraph.writers"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters |= {"percent": "{:.0%}".format, "signed": "{:+.2f}".format}
TEMPLATES.globals |= {"among": drawing.among, "behind": drawing.behind}


class Section(NamedTuple):
    title: str | None
    text: str
    tags: list[Tag]
    edges: list[Edge]


def page(documents: Iterable[Section], explanations: Iterable[Explanation] = ()) -> Iterator[str]:
    template = TEMPLATES.get_template("page.html")
    return template.generate(documents=documents, explanations=explanations)
