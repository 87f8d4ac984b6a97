"""Tagged sentences as CoNLL-U. Senses go in the MISC column."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import count, pairwise
from typing import NamedTuple
from unicodedata import is_normalized, normalize

from conllu.models import Metadata, Token, TokenList
from conllu.parser import DEFAULT_FIELDS

from sensegraph.core.chunks import DocumentChunk, Sentence
from sensegraph.core.prose import ProseChunk
from sensegraph.core.tags import Tag
from sensegraph.core.tokens import Tokens
from sensegraph.encoder.words import has_hyphen
from sensegraph.loaders.treebanks import Treebank

_UPOS = {"n": "NOUN", "v": "VERB", "a": "ADJ", "r": "ADV"}
_OURS = ("SenseKey=", "SenseProb=", "Synset=", "SenseSpan=", "SenseParticle=")


class _Word(NamedTuple):
    form: str
    start: int
    end: int


def conllu(chunks: Iterable[tuple[DocumentChunk, list[Tag]]]) -> Iterator[str]:
    """A multiword's tag stands on its first token, with the range of the tokens that it covers."""
    taken: dict[str, Iterator[int]] = {}
    id_, unfinished = None, ""
    for chunk, tags in chunks:
        yield unfinished
        id_ = id_ or _unique(str(chunk.payload), taken)
        if isinstance(chunk, ProseChunk) and isinstance(chunk.prose, Treebank):
            text = _annotated(chunk.prose, chunk.tags)
        else:
            text = "".join(_serialised(chunk, tags, id_))
        yield text
        # A file may end without the blank line that must part it from the next.
        ended = len(re.findall(r"\r\n?|\n", text[len(text.rstrip()) :])) if text else 2
        id_, unfinished = None if chunk.last else id_, "\n" * (2 - ended)


def _unique(name: str, taken: dict[str, Iterator[int]]) -> str:
    """A sentence's id has no space, keeps the slash for parallel treebanks, and is used once."""
    id_ = base = re.sub(r"[\s/]+", "_", _plain(name)) or "_"
    while id_ in taken:
        id_ = f"{base}.{next(taken[base])}"
    taken[id_] = count(2)
    return id_


def _plain(text: str) -> str:
    return normalize("NFC", " ".join(text.split()))


def _senses(
    tags: Iterable[Tag], starts: Sequence[int], ends: Sequence[int], id_of: Callable[[int], object]
) -> Iterator[tuple[int, Tag, dict[str, object]]]:
    """For each tag: its first token, and that token's attributes for MISC."""
    for tag in tags:
        first, last = bisect_right(ends, tag.start), bisect_left(starts, tag.end) - 1
        misc: dict[str, object] = {
            "SenseKey": tag.sense_key, "SenseProb": tag.probability, "Synset": tag.synset
        }  # fmt: skip
        if last > first:
            misc["SenseSpan"] = f"{id_of(first)}-{id_of(last)}"
        if tag.particle:
            misc["SenseParticle"] = id_of(bisect_right(ends, tag.particle[0]))
        yield first, tag, misc


def _annotated(treebank: Treebank, tags: list[Tag]) -> str:
    """The senses of an earlier run are replaced. A word with the user's own is left as it is."""
    lines, places = treebank.lines.copy(), treebank.word_lines
    senses = _senses(
        tags, treebank.starts, treebank.ends, lambda word: lines[places[word]].partition("\t")[0]
    )
    added = {places[word]: misc for word, _, misc in senses}
    for at in places:
        line = lines[at]
        if at in added or "SenseProb=" in line:
            head, _, misc = (body := line.rstrip("\r\n")).rpartition("\t")
            given = misc.split("|") if misc not in ("_", "") else []
            kept = [each for each in given if not each.startswith(_OURS)]
            if kept == given or "SenseProb=" in misc:
                kept += [f"{name}={value}" for name, value in added.get(at, {}).items()]
                lines[at] = f"{head}\t{'|'.join(kept) or '_'}{line[len(body) :]}"
    return "".join(lines)


def _serialised(chunk: DocumentChunk, tags: list[Tag], id_: str) -> Iterator[str]:
    prose, tags = (chunk.prose, chunk.tags) if isinstance(chunk, ProseChunk) else (None, tags)
    if isinstance(prose, Tokens):
        given = list(map(_Word, prose.words, prose.starts, prose.ends))
        sentences = [given[a:b] for a, b in pairwise(prose.bounds or [0, len(given)])]
    else:
        sentences = [list(_words(each)) for each in DocumentChunk.sentences(chunk)]
    places = [tag.start for tag in tags]
    for number, words in enumerate(sentences, chunk.first_sentence):
        if not (words := [word for word in words if word.form.strip()]):
            continue
        own = tags[bisect_left(places, words[0].start) : bisect_left(places, words[-1].end)]
        tokens = _tokens(words, own, prose.locate if prose else lambda *span: span)
        text = "".join(t["form"] + " " * ("SpaceAfter" not in t["misc"]) for t in tokens)
        heading = {"newdoc id": _plain(str(chunk.payload)) or id_} if number == 0 else {}
        metadata = Metadata(heading, sent_id=f"{id_}-{number}", text=text.rstrip())
        yield TokenList(tokens, metadata).serialize()


def _tokens(words: list[_Word], tags: list[Tag], locate: Callable[..., tuple]) -> list[Token]:
    _, starts, ends = zip(*words, strict=True)
    blank = partial(Token, dict.fromkeys(DEFAULT_FIELDS))
    tokens = [blank(id=id_, form=_plain(word.form), misc={}) for id_, word in enumerate(words, 1)]
    for first, tag, misc in _senses(tags, starts, ends, lambda at: at + 1):
        tokens[first]["misc"] = misc
        if not {"SenseSpan", "SenseParticle"} & set(misc):
            tokens[first].update(lemma=tag.lemma, upos=_UPOS[tag.pos])
    for at, (token, word) in enumerate(zip(tokens, words, strict=True), 1):
        # A combining mark must not join the token before it when the text is normalised.
        touches = at < len(words) and starts[at] == word.end
        if touches and is_normalized("NFC", token["form"] + tokens[at]["form"]):
            token["misc"]["SpaceAfter"] = "No"
        token["misc"]["TokenRange"] = "{}:{}".format(*locate(word.start, word.end))
    return tokens


def _words(sentence: Sentence) -> Iterator[_Word]:
    end = sentence.start
    for word in sentence.words:
        form, end = word.lstrip(), end + len(word)
        if has_hyphen(form):
            yield _Word(form[:-1], end - len(form), end - 1)
            form = form[-1]
        yield _Word(form, end - len(form), end)
