"""Senses for spans that the caller has chosen."""

import numpy as np

from sensegraph._util import ragged
from sensegraph._util.errors import SensegraphError
from sensegraph.core.contexts import Context
from sensegraph.core.lexicon import POS
from sensegraph.core.morphology import Match, Morphology
from sensegraph.core.tags import Span, Tag
from sensegraph.wsd.disambiguator import Disambiguator
from sensegraph.wsd.neural.context import Proposals, Targets
from sensegraph.wsd.tag_maker import TagMaker


def tag_spans(
    disambiguator: Disambiguator, maker: TagMaker, text: str, spans: list[Span]
) -> list[Tag | None]:
    """A tag for each span, or None where there is no answer."""
    model = disambiguator.model
    rows = sorted(
        (span.start, number, span.end, match.entry, match.inflected)
        for number, span in enumerate(spans)
        for match in _matches(model.vocabulary.morphology, text, span)
    )
    if not rows:
        return [None] * len(spans)
    start, number, end, entry, inflected = np.array(rows).T
    ((logits, sentence, probabilities),) = model.score_spans(
        [(Proposals(start, end, entry, inflected), text)]
    )
    lengths = np.diff(np.flatnonzero(np.diff(number, prepend=-1, append=-1)))
    best, certainty = ragged.argmax(logits, lengths), ragged.softmax(logits, lengths)
    targets = Targets(
        *(each[best] for each in (number, start, end, sentence, entry, certainty)),
        *np.full((2, len(best)), -1),
    )
    if disambiguator.method is model:
        scores = ragged.take(probabilities, disambiguator.lexicon.sizes[entry], best)
        ranking = disambiguator.rank(targets.entry, scores)
    else:
        context = Context(text, targets.start, targets.end, targets.entry, targets.sentence)
        (ranking,) = disambiguator.decide([context])
    tags = maker.tags(disambiguator, [(0, 0, text)] * len(spans), targets, ranking)
    found = dict(zip(*tags, strict=True))
    return [found.get(number) for number in range(len(spans))]


def _matches(morphology: Morphology, text: str, span: Span) -> list[Match]:
    if not (0 <= span.start < span.end <= len(text) and text[span.start : span.end].strip()):
        raise SensegraphError(f"The span {span.start} to {span.end} holds no word of the text.")
    if span.pos not in (None, *POS):
        raise SensegraphError(f"Unknown part of speech {span.pos!r}. Choose from n, v, a, r.")
    matches = morphology.whole(morphology.forms(" ".join(text[span.start : span.end].split())))
    if span.lemma is not None:
        entries = (morphology.lexicon.entry(span.lemma, pos) for pos in range(len(POS)))
        inflected = {match.entry: match.inflected for match in matches}
        matches = [
            Match(entry, inflected.get(entry, False)) for entry in entries if entry is not None
        ]
    return [match for match in matches if span.pos in (None, POS[match.entry % 4])]
