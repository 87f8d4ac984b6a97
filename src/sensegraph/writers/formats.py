"""Tags on standard output, in each format."""

import sys
from collections.abc import Iterable, Iterator
from itertools import chain
from operator import attrgetter

import msgspec

from sensegraph.core.chunks import DocumentChunk
from sensegraph.core.options import OutputFormat
from sensegraph.core.tags import Tag
from sensegraph.writers import output
from sensegraph.writers.conllu import conllu
from sensegraph.writers.spreadsheets import csv_bytes, escape_formula

_Chunks = Iterable[tuple[DocumentChunk, list[Tag]]]


def print_tags(chunks: _Chunks, format: OutputFormat, *, titles: bool, coarse: bool) -> None:
    encode_lines = msgspec.json.Encoder().encode_lines
    match format:
        case OutputFormat.TABLE:
            _tables(chunks, titles)
        case OutputFormat.JSONL:
            sys.stdout.buffer.writelines(encode_lines(tags) for _, tags in chunks)
        case OutputFormat.CSV:
            sys.stdout.buffer.writelines(_csv(chunks, coarse))
        case OutputFormat.CONLLU:
            sys.stdout.buffer.writelines(conllu(chunk, tags).encode() for chunk, tags in chunks)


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
    """The last columns hold sense keys, with spaces between them."""
    single = Tag.__struct_fields__[:-2]
    values = attrgetter(*single)

    def row(tag: Tag) -> Iterable[object]:
        keys = [" ".join([each.sense_key for each in tag.alternatives])]
        return map(
            escape_formula, chain(values(tag), keys, [" ".join(tag.cluster)] if tag.cluster else ())
        )

    yield csv_bytes([Tag.__struct_fields__[: None if coarse else -1]])
    yield from (csv_bytes(map(row, tags)) for _, tags in chunks)
