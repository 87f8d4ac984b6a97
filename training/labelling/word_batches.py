"""Write batches of words to label, into OUT. See words.md."""

import argparse
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from sensegraph import Tagger
from sensegraph._util import ragged
from sensegraph.core.contexts import Context
from sensegraph.wsd.neural.context import ContextModel
from training.held_out import split_semcor
from training.labelling.questions import Question, questions, write_batches
from training.tagger import sources

HELD_OUT = 10  # every tenth text has all its words labelled, to calibrate on
DISPUTED, MOST_DISPUTED, OPTIONS, REACH = 0.1, 4000, 5, 130
CHECKED = 500

Asked = Iterator[tuple[dict, list[Question]]]


def texts(model: ContextModel, folder: Path) -> Asked:
    """The answers to texts.md."""
    lines = (
        line for path in sorted(folder.glob("*.txt")) for line in path.read_text().splitlines()
    )
    for at, line in enumerate(filter(None, lines)):
        braces = list(re.finditer(r"\{([^{}]*)\}", line))
        marked = {at - 1 - 2 * n for n, found in enumerate(braces) for at in range(*found.span(1))}
        text, held_out = re.sub(r"\{([^{}]*)\}", r"\1", line), at % HELD_OUT == 0
        yield {"text": text, "held_out": held_out}, list(questions(model, text, marked, held_out))


def semcor(model: ContextModel, data: Path) -> Asked:
    """The labels of SemCor's training part that the tagger finds least likely, shown blind."""
    lexicon, disputed = model.knowledge.lexicon, []
    for text in (each for each in split_semcor(data)[0] if "brownv" not in each.name):
        labels = [each for each in sources.from_semcor(text, lexicon).labels if each.senses]
        start, end, right = np.array([(s, e, senses[0]) for s, e, senses in labels]).T
        entries = lexicon.entries[right]
        (shares,) = model.scores([Context(text.text, start, end, entries, 0 * start)])
        offsets = ragged.offsets(lexicon.sizes[entries])
        for label, entry, at in zip(labels, entries, offsets, strict=True):
            own = shares[at : at + lexicon.sizes[entry]]
            if (share := own[lexicon.ranks[label.senses[0]]]) < DISPUTED:
                likely = lexicon.first_sense[entry] + np.argsort(-own)[:OPTIONS]
                disputed.append((share, text, label, sorted({*likely.tolist(), label.senses[0]})))
    for _, text, (start, end, right), senses in sorted(disputed, key=lambda row: row[0])[
        :MOST_DISPUTED
    ]:
        low = max(start - 2 * REACH, 0)
        record = {"text": text.text[low : end + REACH], "name": Path(text.name).stem, "at": start}
        record["original"] = [lexicon.keys[sense] for sense in right]
        yield record, [Question(start - low, end - low, senses, False)]


def check(model: ContextModel, _: Path) -> Asked:
    """A sample of the written sentences, each with every sense of its lemma, shown blind."""
    lexicon = model.knowledge.lexicon
    written = [
        t
        for t in sources.written(lexicon)[0]
        if lexicon.sizes[lexicon.entries[t.labels[0].senses[0]]] <= 26
    ]
    for at in np.random.default_rng(0).choice(len(written), CHECKED, replace=False):
        text, ((start, end, right),), _ = written[at]
        senses = lexicon.senses(lexicon.entries[right]).tolist()
        yield (
            {"text": text, "original": [lexicon.keys[right[0]]]},
            [Question(start, end, senses, False)],
        )


if __name__ == "__main__":
    kinds = {each.__name__: each for each in (texts, semcor, check)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=kinds)
    parser.add_argument("out", type=Path)
    parser.add_argument("source", type=Path, nargs="?", help="the written texts' folder, or DATA")
    options, tagger = parser.parse_args(), Tagger().disambiguator
    write_batches(tagger.lexicon, kinds[options.kind](tagger.model, options.source), options.out)
