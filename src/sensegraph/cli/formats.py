"""Tags on standard output, in each format."""

import sys
from collections.abc import Iterable, Iterator
from itertools import chain
from operator import attrgetter

import msgspec

from sensegraph.cli import output
from sensegraph.cli.conllu import conllu
from sensegraph.options import OutputFormat
from sensegraph.spreadsheets import csv_bytes, inert
from sensegraph.tags import Tag
from sensegraph.text.parts import Part

_Parts = Iterable[tuple[Part, list[Tag]]]


def print_tags(parts: _Parts, format: OutputFormat, *, titles: bool, coarse: bool) -> None:
    encode_lines = msgspec.json.Encoder().encode_lines
    match format:
        case OutputFormat.TABLE:
            _tables(parts, titles)
        case OutputFormat.JSONL:
            sys.stdout.buffer.writelines(encode_lines(tags) for _, tags in parts)
        case OutputFormat.CSV:
            sys.stdout.buffer.writelines(_csv(parts, coarse))
        case OutputFormat.CONLLU:
            sys.stdout.buffer.writelines(conllu(part, tags).encode() for part, tags in parts)


def _tables(parts: _Parts, titles: bool) -> None:
    opens = True
    for part, tags in parts:
        if tags:
            if opens and titles:
                print(f"\n{output.printable(str(part.note))}")
            rows = ((t.start, t.text, t.synset, f"{t.probability:.2f}", t.gloss) for t in tags)
            output.table(("at", "word", "sense", "p", "gloss") if opens else (), rows, clip=True)
        opens = part.last or (opens and not tags)


def _csv(parts: _Parts, coarse: bool) -> Iterator[bytes]:
    """The last columns hold sense keys, with spaces between them."""
    single = Tag.__struct_fields__[:-2]
    values = attrgetter(*single)

    def row(tag: Tag) -> Iterable[object]:
        keys = [" ".join([each.sense_key for each in tag.alternatives])]
        return map(inert, chain(values(tag), keys, [" ".join(tag.cluster)] if tag.cluster else ()))

    yield csv_bytes([Tag.__struct_fields__[: None if coarse else -1]])
    yield from (csv_bytes(map(row, tags)) for _, tags in parts)
