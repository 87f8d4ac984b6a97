"""Tags on standard output, in each format."""

import sys
from collections.abc import Iterable, Iterator
from operator import attrgetter

import msgspec

from sensegraph._util import progress
from sensegraph.core.chunks import DocumentChunk
from sensegraph.core.options import OutputFormat
from sensegraph.core.tags import Tag
from sensegraph.writers import output
from sensegraph.writers.spreadsheets import csv_bytes, escape_formula

_Chunks = Iterable[tuple[DocumentChunk, list[Tag]]]


def print_tags(chunks: _Chunks, format: OutputFormat, *, titles: bool, coarse: bool) -> None:
    """`titles` is for documents that have names of their own. Those without tags are counted."""
    encode_lines = msgspec.json.Encoder().encode_lines
    chunks = _counting_foreign(_counting_untagged(chunks) if titles else chunks)
    match format:
        case OutputFormat.TABLE:
            _tables(chunks, titles)
        case OutputFormat.JSONL:
            sys.stdout.buffer.writelines(encode_lines(tags) for _, tags in chunks)
        case OutputFormat.CSV:
            sys.stdout.buffer.writelines(_csv(chunks, coarse))
        case OutputFormat.CONLLU:
            from sensegraph.writers.conllu import conllu

            sys.stdout.buffer.writelines(text.encode() for text in conllu(chunks))


def print_documents(chunks: _Chunks) -> None:
    """A line of JSON for each document, flushed at once. A long one's tags never pile up."""
    encode, out = msgspec.json.Encoder().encode, sys.stdout.buffer
    opens, comma = True, b""
    for chunk, tags in _counting_foreign(chunks):
        if opens:
            out.write(b'{"document":%b,"tags":[' % encode(chunk.payload))
            comma = b""
        if tags:
            out.write(comma + encode(tags)[1:-1])
            comma = b","
        if opens := chunk.last:
            out.write(b"]}\n")
            out.flush()


def say_untagged(untagged: int, total: int) -> None:
    if untagged:
        progress.say(f"{untagged:,} of {total:,} records had no tags.")


def _counting_foreign(chunks: _Chunks) -> _Chunks:
    count = 0
    for chunk, tags in chunks:
        yield chunk, tags
        count += chunk.foreign_sentences
    if count:
        progress.say(f"Passed over {count:,} sentence{'s' * (count > 1)} in other languages.")


def _counting_untagged(chunks: _Chunks) -> _Chunks:
    total = untagged = found = 0
    for chunk, tags in chunks:
        yield chunk, tags
        found += len(tags)
        if chunk.last:
            total, untagged, found = total + 1, untagged + (not found), 0
    sys.stdout.flush()
    say_untagged(untagged, total)


def _tables(chunks: _Chunks, titles: bool) -> None:
    opens = True
    for chunk, tags in chunks:
        if tags:
            if opens and titles:
                print(f"\n{output.printable(str(chunk.payload))}")
            rows = ((t.start, t.text, t.synset, f"{t.probability:.2f}", t.gloss) for t in tags)
            output.table(("at", "word", "sense", "p", "gloss") if opens else (), rows, clip=True)
        opens = chunk.last or (opens and not tags)


def _csv(chunks: _Chunks, coarse: bool) -> Iterator[bytes]:
    columns = [name for name in Tag.__struct_fields__ if coarse or name != "cluster"]
    values = attrgetter(*columns)
    yield csv_bytes([columns])
    for _, tags in chunks:
        yield csv_bytes(map(_cell, values(tag)) for tag in tags)


def _cell(value: object) -> object:
    """The items of a list have spaces between them, and an alternative is its sense key."""
    if isinstance(value, tuple):
        value = " ".join([str(getattr(each, "sense_key", each)) for each in value])
    return escape_formula(value)
