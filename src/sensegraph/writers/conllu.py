"""Tagged sentences as CoNLL-U. Senses go in the MISC column."""

from collections.abc import Iterator
from itertools import zip_longest

from sensegraph.core.chunks import DocumentChunk, Sentence
from sensegraph.core.tags import Tag
from sensegraph.encoder.words import has_hyphen

_UPOS = {"n": "NOUN", "v": "VERB", "a": "ADJ", "r": "ADV"}


def conllu(chunk: DocumentChunk, tags: list[Tag]) -> str:
    """A multiword's tag stands on its first token, with the range of the tokens that it covers."""
    by_start, name, lines = {tag.start: tag for tag in tags}, str(chunk.payload).split(), []
    for sentence in chunk.sentences():
        if sentence.number == 0:
            lines.append(f"# newdoc id = {' '.join(name)}")
        lines.append(f"# sent_id = {'_'.join(name)}-{sentence.number}")
        lines.append(f"# text = {' '.join(''.join(sentence.words).split())}")
        tokens = list(_tokens(sentence))
        ids = {end: id_ for id_, (_, _, end) in enumerate(tokens, 1)}
        for id_, ((form, start, end), after) in enumerate(zip_longest(tokens, tokens[1:]), 1):
            lemma, upos, misc = "_", "_", []
            if tag := by_start.get(start):
                misc = [f"SenseKey={tag.sense_key}|SenseProb={tag.probability}|Synset={tag.synset}"]
                if tag.end == end:
                    lemma, upos = tag.lemma, _UPOS[tag.pos]
                else:
                    misc.append(f"SenseSpan={id_}-{ids[tag.end]}")
            if after and after[1] == end:
                misc.append("SpaceAfter=No")
            misc.append(f"TokenRange={start}:{end}")
            lines.append(f"{id_}\t{form}\t{lemma}\t{upos}\t_\t_\t_\t_\t_\t{'|'.join(misc)}")
        lines.append("")
    return "".join(f"{line}\n" for line in lines)


def _tokens(sentence: Sentence) -> Iterator[tuple[str, int, int]]:
    end = sentence.start
    for word in sentence.words:
        form, end = word.lstrip(), end + len(word)
        if has_hyphen(form):
            yield form[:-1], end - len(form), end - 1
            form = form[-1]
        yield form, end - len(form), end
