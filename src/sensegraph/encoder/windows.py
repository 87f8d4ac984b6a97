"""Cutting a text into sentences, and packing those into windows that the encoder can take."""

from collections.abc import Iterable, Iterator

from sensegraph.core.chunks import Window
from sensegraph.encoder.words import Vocabulary, split


def windows(
    text: Iterable[str], vocabulary: Vocabulary, limit: int | None = None
) -> Iterator[Window]:
    """Runs of whole sentences. Only a sentence that is longer than a window is cut."""
    limit = limit or vocabulary.window_pieces
    words: list[str] = []
    sentences: list[int] = []
    start = size = 0
    for sentence, pieces in _sentences(text, vocabulary, limit):
        if size + pieces > limit:
            yield Window(start, words, sentences, size)
            start += sum(map(len, words))
            words, sentences, size = [], [], 0
        words += sentence
        sentences.append(len(sentence))
        size += pieces
    if words:
        yield Window(start, words, sentences, size)


def _sentences(
    text: Iterable[str], vocabulary: Vocabulary, limit: int
) -> Iterator[tuple[list[str], int]]:
    words: list[str] = []
    size, ended, unsure = 0, False, False
    before = vocabulary.word(".")
    for raw in split(text):
        word = vocabulary.word(raw)
        ended = ended and not (unsure and word.spaced and not raw.lstrip()[0].isupper())
        if words and ((ended and word.spaced) or word.opens_paragraph or size + word.size > limit):
            yield words, size
            words, size, ended = [], 0, False
        words.append(raw)
        size += word.size
        stop = word.ends_sentence and not (raw == "." and before.title)
        # A closing quote or bracket after the full stop still belongs to the sentence.
        ended = stop or (ended and not word.form.matches)
        unsure, before = raw == "." and before.abbreviation, word
    if words:
        yield words, size
