"""Documents to tag: a whole file, or each of its records. The file's ending says how to read it."""

import io
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from sensegraph._util import limits, progress
from sensegraph._util.errors import SensegraphError
from sensegraph.core.options import InputFormat, choose
from sensegraph.core.tokens import Tokens
from sensegraph.loaders import files
from sensegraph.loaders.records import Row, json_file, json_lines, parquet
from sensegraph.loaders.tables import read_table
from sensegraph.loaders.web_text import read_html, read_markdown

# A name, and the text, whole or in pieces.
Document = tuple[Any, Iterable[str]]

_ENDINGS = {
    InputFormat.TEXT: ".txt .text",
    InputFormat.JSONL: ".jsonl .ndjson",
    InputFormat.JSON: ".json",
    InputFormat.CSV: ".csv .tsv .tab .psv",
    InputFormat.PARQUET: ".parquet",
    InputFormat.HTML: ".html .htm .xhtml .shtml",
    InputFormat.MARKDOWN: ".md .markdown .mdown .mkd .mdx .qmd .rmd",
    InputFormat.CONLLU: ".conllu .conll .conllx",
}
_PANDOC, _SOFFICE = "pandoc -t plain", "LibreOffice's soffice --convert-to"
_TO_CSV, _BY_PDF = f"{_SOFFICE} csv", f"{_SOFFICE} pdf, then pdftotext"
# Formats that are not read: what each is, its endings, and a converter.
_UNREAD = [
    ("a PDF file", ".pdf", "pdftotext"),
    ("an RTF file", ".rtf", _PANDOC),
    ("a Jupyter notebook", ".ipynb", "jupyter nbconvert --to markdown"),
    ("an EPUB book", ".epub", _PANDOC),
    ("a Word or other office document", ".docx .odt", _PANDOC),
    ("a Word or other office document", ".doc .docm .fodt .pages .wpd .wps", f"{_SOFFICE} txt"),
    ("an office template", ".dotx .dotm .ott .xltx .xltm .ots .potx .otp", _BY_PDF),
    ("an Excel or other office sheet", ".xls .xlsx .xlsm .xlsb .ods .fods .numbers", _TO_CSV),
    ("an office presentation", ".ppt .pptx .pptm .pps .ppsx .odp .fodp .odg", _BY_PDF),
]
_FORMAT_OF = {ending: format for format, each in _ENDINGS.items() for ending in each.split()}
_REFUSED = {
    ending: f"{kind}, which is not read. Convert it first, as with {converter}"
    for kind, endings, converter in _UNREAD
    for ending in endings.split()
}
_TABLES = (InputFormat.JSONL, InputFormat.JSON, InputFormat.CSV, InputFormat.PARQUET)
_MARKUP = {InputFormat.HTML: read_html, InputFormat.MARKDOWN: read_markdown}


class Record(NamedTuple):
    id: Any  # from the id column, if one was named
    line: int | None  # or the number of a row in JSON or Parquet; None for a whole file
    text: Iterable[str]


@dataclass(frozen=True)
class Layout:
    """How to read files. What is None is left to each file's ending.

    Given a column, the formats `html`, `markdown` and `tokens` say what its cells hold.
    """

    format: str | None = None
    column: str | None = None
    id_column: str | None = None
    encoding: str | None = None

    def __post_init__(self) -> None:
        if self.format:
            choose("input", self.format, InputFormat)
        if self.format in (InputFormat.TEXT, InputFormat.CONLLU) and self._has_columns:
            raise SensegraphError(f"--column and --id-column are not for --input {self.format}.")
        try:
            io.TextIOWrapper(io.BytesIO(), self.encoding or "utf-8")
        except (LookupError, ValueError):
            raise SensegraphError(
                f"Unknown encoding {self.encoding!r}. Give one such as utf-16 or cp1252."
            ) from None

    @property
    def _has_columns(self) -> bool:
        return bool(self.column or self.id_column)

    def files(self, paths: Iterable[Path]) -> list[Path]:
        """The files at or below these paths. Those in a folder that hold no text are skipped."""
        named = dict.fromkeys(paths)
        below = dict.fromkeys(file for path in named for file in files.files_below(path))
        skipped = dict.fromkeys(f for f in below if f not in named and not self._holds_text(f))
        if skipped:
            names = ", ".join(ascii(name_of(file))[1:-1] for file in islice(skipped, 3))
            what = "file that is" if len(skipped) == 1 else "files that are"
            more = ", ..." * (len(skipped) > 3)
            progress.say(f"Skipped {len(skipped):,} {what} not text: {names}{more}")
        if skipped and len(skipped) == len(below):
            raise SensegraphError("None of the files is text. Name one of them to see why.")
        return [file for file in below if file not in skipped]

    def _holds_text(self, file: Path) -> bool:
        """A file with the ending of a format that is read counts, so that its faults are told."""
        ending = files.ending(file.name)
        if ending in _FORMAT_OF:
            return True
        if ending in _REFUSED and not self.format:
            return False
        try:
            next(files.chunks(file.open("rb"), file.name, self.encoding), "")
        except SensegraphError:
            return False
        return True

    def read_paths(self, paths: Iterable[Path]) -> Iterator[Document]:
        for file in self.files(paths):
            yield from self.read(file.open("rb"), name_of(file))

    def read(self, file: BinaryIO, name: str) -> Iterator[Document]:
        for id_, line, text in self.records(file, name):
            yield id_ if self.id_column else name if line is None else f"{name}:{line}", text

    def records(self, file: BinaryIO, name: str) -> Iterator[Record]:
        ending, encoding = files.ending(name), self.encoding or "utf-8"
        with file:
            if ending in _REFUSED and not self.format:
                raise SensegraphError(f"{name} is {_REFUSED[ending]}.")
            format = self.format or _FORMAT_OF.get(ending, InputFormat.TEXT)
            if format in _TABLES:
                yield from self._table(file, name, format)
            elif format == InputFormat.TOKENS or self._has_columns:
                if not self.format and format != InputFormat.TEXT:
                    raise SensegraphError(f"{name} is read as {format}, which has no columns.")
                yield from self._table(file, name, _FORMAT_OF.get(ending))
            elif format == InputFormat.CONLLU:
                from sensegraph.loaders.treebanks import read_conllu

                for line, treebank in read_conllu(files.lines(file, name, encoding), name):
                    yield Record(None, line, treebank)
            else:
                pieces = files.chunks(file, name, encoding)
                if format in _MARKUP:
                    yield Record(None, None, parse(files.whole(pieces, name), format, name))
                else:  # a piece is read now, so that a file that is not text fails before any work
                    yield Record(None, None, chain(list(islice(pieces, 1)), pieces))

    def _table(self, file: BinaryIO, name: str, format: str | None) -> Iterator[Record]:
        for line, id_, cell in self._rows(file, name, format):
            if isinstance(cell, list):
                yield Record(id_, line, Tokens(cell))
            else:
                holds = None if self.format in _TABLES else self.format
                yield Record(id_, line, parse(cell, holds, f"{name}:{line}"))

    def _rows(self, file: BinaryIO, name: str, format: str | None) -> Iterator[Row]:
        tokens, encoding = self.format == InputFormat.TOKENS, self.encoding or "utf-8"
        column, id_column = self.column or ("tokens" if tokens else "text"), self.id_column
        if format == InputFormat.PARQUET:
            if self.encoding:
                raise SensegraphError(f"--encoding is not for Parquet, as {name} is.")
            return parquet(file, name, column, id_column)
        if format == InputFormat.JSON:
            lines = files.lines(file, name, encoding, longest=limits.WHOLE_FILE)
            return json_file(lines, name, column, id_column)
        first, lines = files.first_line(files.lines(file, name, encoding))
        if format not in _TABLES:  # standard input, or an ending that says nothing
            if first.startswith(("{", '["') if tokens else "{"):
                format = InputFormat.JSONL
            elif not self._has_columns:
                return ((n, None, line) for n, line in enumerate(lines, 1) if line.strip())
        if format == InputFormat.JSONL:
            return json_lines(lines, name, column, id_column, lists=tokens)
        advice = "Name the column of texts with --column." * (not self.column)
        rows = read_table(lines, name, [column, *filter(None, [id_column])], advice=advice)
        return ((line, row.get(id_column or ""), row[column]) for line, row in rows)


def parse(text: str, format: str | None, name: str) -> str:
    """A text in one of the formats that hold a single document, as the tagger takes it."""
    if format in _MARKUP:
        return _MARKUP[InputFormat(format)](text, name)
    if format == InputFormat.TOKENS:
        return Tokens(text.split())
    if format == InputFormat.CONLLU:
        from sensegraph.loaders.treebanks import Treebank

        return Treebank.parse(list(io.StringIO(text, newline="")), name, 1, 0)
    if format not in (None, InputFormat.TEXT):
        raise SensegraphError(
            f"A single text may be text, html, markdown, conllu or tokens, but not {format}."
        )
    return text


def read(
    *paths: str | Path,
    input: str | None = None,
    column: str | None = None,
    id_column: str | None = None,
    encoding: str | None = None,
) -> Iterator[tuple[Any, str]]:
    """The (name, text) pairs in files and folders, read as `wsd tag --file` reads them.

    Give them to `Tagger.pipe_named`, `Tagger.conllu` or `Tagger.index`.

    >>> from pathlib import Path
    >>> _ = Path("notes.csv").write_text("id,body\\na,A goose.\\n")
    >>> list(read("notes.csv", column="body", id_column="id"))
    [('a', 'A goose.')]
    """
    documents = Layout(input, column, id_column, encoding).read_paths(map(Path, paths))
    return ((name, files.whole(text, name)) for name, text in documents)


def name_of(file: Path) -> str:
    """A file's name need not be UTF-8, but JSON must be."""
    return os.fsencode(file).decode(errors="backslashreplace")
