"""CoNLL-U, a document at a time. Its lines are kept, since a parser would not give them back."""

from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import Self

from conllu.exceptions import ParseException
from conllu.parser import parse_comment_line, parse_id_value

from sensegraph._util import limits
from sensegraph._util.errors import SensegraphError
from sensegraph.core.parts_of_speech import WORDNET_POS
from sensegraph.core.tokens import Tokens

_NEW_DOCUMENT = ("newdoc", "newdoc id")


class Treebank(Tokens):
    """A tag's offsets count characters in the file, from its first form to its last."""

    lines: list[str]
    word_lines: list[int]  # each word's place in `lines`
    _line_starts: list[int]

    @classmethod
    def parse(cls, lines: list[str], name: str, first_line: int, offset: int) -> Self:
        rows, word_lines, spaces, sentences = [], [], [], [0]
        joined_until, space_after_range = 0, True
        for at, line in enumerate(lines):
            if not line.strip():
                sentences.append(joined_until := 0)
            elif not line.startswith(("#", "\ufeff#")):
                fields = line.rstrip("\r\n").split("\t")
                id_ = _checked_id(fields, name, first_line + at)
                spaced = "SpaceAfter=No" not in fields[9].split("|")
                if isinstance(id_, int):
                    rows.append(fields)
                    word_lines.append(at)
                    spaces.append(space_after_range if id_ == joined_until else spaced)
                    spaces[-1] &= id_ >= joined_until
                    sentences[-1] += 1
                elif id_[1] == "-":  # the words of one token, such as "do" and "n't"
                    joined_until, space_after_range = id_[2], spaced
        lemmas = [None if row[2] == "_" else row[2] for row in rows]
        pos = [next((t for t in row[3:5] if t != "_" and t in WORDNET_POS), None) for row in rows]
        self = cls([row[1] for row in rows], lemmas, pos, spaces=spaces, sentences=sentences)
        self.lines, self.word_lines = lines, word_lines
        self._line_starts = list(accumulate(map(len, lines), initial=offset))
        self.source = f"{offset}\n{''.join(lines)}"
        return self

    def locate(self, start: int, end: int) -> tuple[int, int]:
        first, stop = self.indices(start, end)
        return self._form_start(first), self._form_start(stop - 1) + len(self.words[stop - 1])

    def _form_start(self, word: int) -> int:
        line = self.word_lines[word]
        return self._line_starts[line] + self.lines[line].index("\t") + 1


def read_conllu(lines: Iterable[str], name: str) -> Iterator[tuple[int | None, Treebank]]:
    """Each document, with the line of its `# newdoc` if it has one."""
    held: list[str] = []
    first, offset, size, marked = 1, 0, 0, None
    comments = 0  # those at the end of `held`, which belong to the sentence to come
    for number, line in enumerate(lines, 1):
        if "newdoc" in line and line[0] == "#" and _opens_document(line):
            done, held = held[: len(held) - comments], held[len(held) - comments :]
            if marked or any(each.strip() for each in done):
                yield marked, Treebank.parse(done, name, first, offset)
                first, offset = first + len(done), offset + sum(map(len, done))
            else:
                held = done + held
            marked, size, comments = number, 0, 0
        held.append(line)
        comments = comments + 1 if line[0] == "#" else 0
        if (size := size + len(line)) > limits.WHOLE_FILE:
            limits.check(size, limits.WHOLE_FILE, f"{name}, line {first}: the document")
    yield marked, Treebank.parse(held, name, first, offset)


def _opens_document(comment: str) -> bool:
    return any(key in _NEW_DOCUMENT for key, _ in parse_comment_line(comment))


def _checked_id(fields: list[str], name: str, line: int) -> int | tuple[int, str, int]:
    try:
        if len(fields) == 10 and (id_ := parse_id_value(fields[0].lstrip("\ufeff"))):
            return id_
    except (ParseException, ValueError):
        pass
    raise SensegraphError(
        f"{name}, line {line}: not CoNLL-U. A word's line has ten fields with tabs between them, "
        "and starts with the word's number."
    )
