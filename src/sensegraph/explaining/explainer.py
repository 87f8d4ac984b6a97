"""Explaining the default method's answer for a word."""

from difflib import get_close_matches
from itertools import pairwise

from sensegraph.disambiguator import Disambiguator
from sensegraph.encoder.runtime import Encoder
from sensegraph.errors import SensegraphError
from sensegraph.explaining import routes
from sensegraph.explaining.results import Evidence, Explanation, Path
from sensegraph.explaining.scores import WordScores
from sensegraph.options import MethodName
from sensegraph.tags import Tag
from sensegraph.text.morphology import normal
from sensegraph.wsd.sense_vectors import GROUPS

_SHOWN = 5


def explain(core: Disambiguator, text: str, tags: list[Tag], word: str) -> list[Explanation]:
    """One explanation for each of the text's tags that is `word`, or has it as its lemma."""
    if core.options.method != MethodName.CONTEXT:
        raise SensegraphError("Only the method context can be explained.")
    wanted = _plain(word)
    chosen = [tag for tag in tags if wanted in (_plain(tag.text), _plain(tag.lemma))]
    chosen = chosen or [tag for tag in tags if wanted in _plain(tag.text).split()]
    if not chosen:
        words = list(dict.fromkeys(_plain(tag.text) for tag in tags))
        near = get_close_matches(wanted, words, _SHOWN, 0.5) or words[: 2 * _SHOWN]
        hint = f"Did you mean: {', '.join(near)}?" if near else "None of its words has a sense."
        raise SensegraphError(f"The text has no word {word!r} with a sense. {hint}")
    base = Encoder(core.graph.home.cache)
    return [_explain(core, base, text, tags, tag) for tag in chosen]


def _plain(word: str) -> str:
    return " ".join(normal(word).replace("_", " ").split())


def _explain(
    core: Disambiguator, base: Encoder, text: str, tags: list[Tag], tag: Tag
) -> Explanation:
    knowledge, lexicon, scores = core.model.knowledge, core.lexicon, WordScores(core, text, tag)
    breakdown, influences = scores.breakdown(base, GROUPS[core.options.graph]), scores.influences()

    def synset(of: Tag) -> int:
        return int(lexicon.synsets[lexicon.sense(of.sense_key)])

    # The words that mattered most come first, then the nearest.
    effects = {each.start: each.effect for each in influences}
    around = [
        each
        for each in tags
        if scores.bounds[0] <= each.start < scores.bounds[1] and each is not tag
    ]
    around.sort(key=lambda each: (-effects.get(each.start, 0), abs(each.start - tag.start)))
    words = {synset(each): each.text for each in around}
    found = list(routes.routes(knowledge, synset(tag), words).values())[:_SHOWN]

    # A path's first step may have been scored too, and must then not pass for an illustration.
    winner, first_steps = synset(tag), {path[1] for path in found}
    lent = sorted(breakdown.lent.items(), key=lambda item: -item[1])
    scored = {
        (other, is_link): effect
        for place, ((other, is_link), effect) in enumerate(lent)
        if (place < _SHOWN and effect > 0) or other in first_steps
    }
    pairs = [pair for path in found for pair in pairwise(path)]
    pairs += [(winner, other) for other, _ in scored]
    with core.graph.store.reading() as session:
        links = routes.links(session, knowledge, pairs)
    paths = [
        Path(
            words[path[-1]],
            [lexicon.names[each] for each in path],
            [routes.pointer(knowledge, pair) or links[frozenset(pair)] for pair in pairwise(path)],
        )
        for path in found
    ]
    evidence = [
        Evidence(edge, round(effect, 3))
        for (other, is_link), effect in scored.items()
        if (
            edge := links[frozenset((winner, other))]
            if is_link
            else routes.pointer(knowledge, (winner, other))
        )
    ]
    return Explanation(
        tag,
        breakdown.candidates,
        influences,
        evidence,
        paths,
        routes.browser_query(knowledge, found),
    )


def in_words(path: Path) -> str:
    """Such as `airplane.n.01 -UsedFor-> fly.v.01 <-CapableOf- bird.n.01`."""
    text = path.synsets[0]
    for edge, synset in zip(path.edges, path.synsets[1:], strict=True):
        text += (
            f" -{edge.relation}-> {synset}"
            if edge.end == synset
            else f" <-{edge.relation}- {synset}"
        )
    return text
