"""Questions about words' senses, in the form that words.md describes."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from string import ascii_lowercase

import numpy as np

from sensegraph._util import ragged
from sensegraph.core.lexicon import POS, Lexicon
from sensegraph.encoder.batch import Batch
from sensegraph.encoder.windows import windows
from sensegraph.encoder.words import LOWER
from sensegraph.wsd.neural.context import ContextModel

WORDS_PER_BATCH, GLOSS_WORDS = 260, 9
SURE, SHOWN, SHOWN_IF_MARKED = 0.93, 6, 12


@dataclass(frozen=True)
class Question:
    start: int
    end: int
    senses: list[int]
    more: bool  # whether the word has other candidates


def questions(model: ContextModel, text: str, marked: set[int], every: bool) -> Iterator[Question]:
    """The words that the tagger may have wrong, each with its likeliest senses."""
    lexicon, batch = (
        model.knowledge.lexicon,
        Batch([[*windows(text, model.vocabulary)]], model.vocabulary),
    )
    candidates = batch.candidates
    if not len(candidates.first):
        return
    logits, shares = model.scorer.score(batch, model.scorer.words(batch), candidates)
    senses = lexicon.senses(candidates.entry)
    owners = ragged.owners(lexicon.sizes[candidates.entry])
    for word in np.unique(candidates.first).tolist():
        rows = np.flatnonzero(candidates.first[owners] == word)
        odds = np.exp(logits[owners[rows]]) * shares[rows]
        suspect = batch.start[word] in marked or (word and batch.case[word] != LOWER)
        longer = candidates.last[owners[rows]] > word
        unsure = odds.max() / (1 + odds.sum()) < SURE or longer.any()
        if every or suspect or (unsure and odds.sum() > 0.02):
            # Multiwords are shown however unlikely the tagger finds them.
            ranked = rows[
                np.argsort(-np.where(longer, np.maximum(odds, shares[rows] * odds.max()), odds))
            ]
            shown = ranked[: SHOWN_IF_MARKED if suspect else SHOWN]
            span = int(batch.start[word]), int(batch.end[word])
            yield Question(*span, sorted(senses[shown].tolist()), len(shown) < len(rows))


def _options(lexicon: Lexicon, question: Question) -> str:
    options = []
    for letter, sense in zip(ascii_lowercase, question.senses, strict=False):
        entry = lexicon.entries[sense]
        word, gloss = lexicon.words[entry // 4], lexicon.glosses[lexicon.synsets[sense]]
        multiword = [word.upper()] if re.search("[ -]", word) else []
        options.append(" ".join([letter, POS[entry % 4], *multiword, *gloss.split()[:GLOSS_WORDS]]))
    return " | ".join(options + ["…"] * question.more)


def write_batches(
    lexicon: Lexicon, texts: Iterable[tuple[dict, list[Question]]], out: Path
) -> None:
    """NNN.txt is for the labeller. NNN.keys has each text's record, with its words' options."""
    batches: list[tuple[list[str], list[str]]] = []
    count = WORDS_PER_BATCH
    for record, asked in texts:
        if count >= WORDS_PER_BATCH:
            batches.append(([], []))
            count = 0
        (shown, records), text = batches[-1], record["text"]
        numbered = list(enumerate(asked, count + 1))
        for item, each in reversed(numbered):
            text = f"{text[: each.start]}[{item} {text[each.start : each.end]}]{text[each.end :]}"
        shown += [f"> {text}"] * bool(asked)
        shown += [f"{item} {_options(lexicon, each)}" for item, each in numbered]
        words = [[q.start, q.end, [lexicon.keys[sense] for sense in q.senses]] for q in asked]
        records.append(json.dumps(record | {"words": words}))
        count += len(asked)
    out.mkdir(parents=True, exist_ok=True)
    for number, files in enumerate(batches):
        for suffix, lines in zip(("txt", "keys"), files, strict=True):
            (out / f"{number:03}.{suffix}").write_text("\n".join(lines) + "\n")


def read_answers(folder: Path) -> Iterator[dict]:
    """The records of the answered batches in `folder`/in, with `labels` from `folder`/out."""
    for path in sorted(folder.glob("out/*.txt")):
        answers, item = dict(re.findall(r"(\d+)([a-z]+|-)", path.read_text())), 0
        for line in (folder / "in" / f"{path.stem}.keys").read_text().splitlines():
            record, labels = json.loads(line), []
            for start, end, keys in record.pop("words"):
                answer = answers.get(str(item := item + 1), "")
                chosen = [
                    key
                    for letter, key in zip(ascii_lowercase, keys, strict=False)
                    if letter in answer
                ]
                if chosen or answer == "-":
                    labels.append({"start": start, "end": end, "keys": chosen})
            yield record | {"labels": labels}
