"""Running a method over an evaluation corpus."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import compress

import numpy as np

from sensegraph._util import progress, ragged
from sensegraph.core.contexts import Context
from sensegraph.core.lexicon import POS, Lexicon
from sensegraph.loaders.corpora import NO_SENSE, Corpus, Instance
from sensegraph.tagger import Tagger
from sensegraph.wsd.disambiguator import Disambiguator


def contexts(corpus: Corpus, lexicon: Lexicon) -> Iterator[tuple[list[Instance], Context]]:
    """Each document's instances whose lemma WordNet has, and the document as methods take it."""
    for document in corpus.documents:
        entries = (
            (each, lexicon.entry(each.lemma, POS.index(each.pos))) for each in document.instances
        )
        known = {each: entry for each, entry in entries if entry is not None}
        rows = [(each.start, each.end, entry, each.sentence) for each, entry in known.items()]
        yield list(known), Context(document.text, *np.array(rows, int).reshape(-1, 4).T)


def answer(disambiguator: Disambiguator, corpus: Corpus) -> dict[str, tuple[str, float]]:
    """By instance: the best sense's key and its probability."""
    lexicon, answers = disambiguator.lexicon, {}
    documents = list(contexts(corpus, lexicon))
    rankings = disambiguator.decide(context for _, context in documents)
    with progress.bar("Disambiguating", len(corpus.instances), "words") as bar:
        for ranking, (instances, _) in zip(rankings, documents, strict=True):
            best = ragged.offsets(ranking.counts)[ranking.counts > 0]
            answered = compress(instances, ranking.counts)
            for instance, at in zip(answered, best, strict=True):
                key = lexicon.keys[ranking.senses[at]]
                answers[instance.id] = key, float(ranking.probabilities[at])
            bar.update(len(instances))
    return answers


def answer_raw(tagger: Tagger, corpus: Corpus) -> dict[str, list[str]]:
    """The text is tagged as it is. A span's answer is the first tag that overlaps it, or none."""
    answers = {}
    tagged = tagger.pipe(document.text for document in corpus.documents)
    for document, tags in zip(corpus.documents, tagged, strict=True):
        ends = [tag.end for tag in tags]
        for each in document.instances:
            at = bisect_right(ends, each.start)
            overlaps = at < len(tags) and tags[at].start < each.end
            answers[each.id] = [tags[at].sense_key if overlaps else NO_SENSE]
    return answers
