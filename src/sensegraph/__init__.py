"""Word sense disambiguation on a graph of WordNet and ConceptNet."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sensegraph._util.errors import SensegraphError
    from sensegraph.analogies import similar
    from sensegraph.core.tags import Alternative, Span, Tag
    from sensegraph.core.tokens import Tokens
    from sensegraph.graph import Graph
    from sensegraph.loaders.documents import read
    from sensegraph.tagger import Tagger, tag

__all__ = [
    "Alternative", "Graph", "SensegraphError", "Span", "Tag", "Tagger", "Tokens", "read", "similar",
    "tag",
]  # fmt: skip

_MODULES = {
    "Graph": "graph",
    "SensegraphError": "_util.errors",
    "Tagger": "tagger",
    "Tokens": "core.tokens",
    "read": "loaders.documents",
    "similar": "analogies",
    "tag": "tagger",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `wsd --help` pays for none of it."""
    if name not in __all__:
        raise AttributeError(f"module 'sensegraph' has no attribute {name!r}")
    return getattr(import_module(f"sensegraph.{_MODULES.get(name, 'core.tags')}"), name)
