"""What goes into a blend, and how."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from sensegraph._util.errors import SensegraphError
from sensegraph.core.options import GraphPart, MethodOptions, Source

_FROM_CONCEPTNET = {Source.CONCEPTNET, Source.ASSOCIATIONS}
_FROM_WORDNET = {Source.WORDNET, Source.GLOSSES}


@dataclass(frozen=True)
class Recipe:
    """The defaults were chosen on held-out SemCor with training/tune.py."""

    sources: tuple[str, ...]
    triples: tuple[Path, ...]
    semcor: Path | None
    axes: int = 300
    damped: bool = True  # whether a cell holds the logarithm of its count
    semcor_emphasis: float = 2  # multiplies its blending factor

    def __post_init__(self) -> None:
        if not self.triples and set(self.sources) <= {Source.AMBIGUATED}:
            raise SensegraphError("Every source is switched off, so there is nothing to blend.")

    @classmethod
    def for_tagging(cls, options: MethodOptions) -> "Recipe":
        if options.paper:
            return cls(*_contents(options), options.axes or 100, False, 1)
        return cls(*_contents(options), options.axes or cls.axes)

    @classmethod
    def for_similarity(cls, options: MethodOptions) -> "Recipe":
        """AnalogySpace is about what things are, so texts stay out unless SemCor is given."""
        left_out = {Source.GLOSSES} if options.semcor else {Source.GLOSSES, Source.SEMCOR}
        return cls(*_contents(options, left_out), options.axes or 150, semcor_emphasis=1)


def _contents(
    options: MethodOptions, left_out: Iterable[str] = ()
) -> tuple[tuple[str, ...], tuple[Path, ...], Path | None]:
    unused = {GraphPart.WORDNET: _FROM_CONCEPTNET, GraphPart.CONCEPTNET: _FROM_WORDNET}
    off = {*left_out, *(options.without or ()), *unused.get(GraphPart(options.graph), ())}
    if not options.uses_links:
        off.add(Source.LINKS)
    semcor = Path(options.semcor).expanduser() if options.semcor else None
    return (
        tuple(str(source) for source in Source if source not in off),
        tuple(map(Path, options.triples or ())),
        None if Source.SEMCOR in off else semcor,
    )
