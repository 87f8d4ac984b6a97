"""The documents that a command is given."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from queue import Empty, Queue
from threading import Thread
from typing import Any

from sensegraph._util.errors import SensegraphError
from sensegraph.loaders.documents import Document, Layout, parse
from sensegraph.loaders.files import checked, whole

_TEXT_FILES = Layout("text")
_READ_AHEAD = 64
# Seconds without a new record, after which the sender is taken to be waiting for its answers. The
# pause grows with the run, so that a busy machine does not cut a steady stream into small batches.
_PAUSE_PER_RECORD, _LONGEST_PAUSE = 0.001, 0.1


def documents(
    text: str | None, paths: list[Path], layout: Layout = _TEXT_FILES
) -> Iterator[Document]:
    if text is not None and paths:
        raise SensegraphError("Give a text or --file, not both.")
    if text is not None:
        if layout != Layout(layout.format):
            raise SensegraphError(
                "--column, --id-column and --encoding are for --file or standard input."
            )
        return iter([("<text>", parse(checked(text, "The text"), layout.format, "The text"))])
    if paths:
        return started(layout.read_paths(paths))
    if sys.stdin.isatty():
        raise SensegraphError('Give a text, as in: wsd tag "The plane took off."')
    # Python aborts at exit if a thread is still reading `sys.stdin` itself.
    return started(layout.read(open(sys.stdin.fileno(), "rb", closefd=False), "<stdin>"))


def started(found: Iterator[Document]) -> Iterator[Any]:
    """With the first one read already, since bad input should not wait for a build."""
    return chain(list(islice(found, 1)), found)


def held_whole(found: Iterator[Document]) -> Iterator[tuple[str, str]]:
    return ((name, whole(text, name)) for name, text in found)


def bursts(found: Iterator[Document]) -> Iterator[Iterator[Document]]:
    """Runs of documents that arrive without a pause, so that no answer waits for a later record."""
    queue: Queue[Document | Exception | None] = Queue(_READ_AHEAD)
    ended = False

    def read() -> None:
        try:
            for document in held_whole(found):
                queue.put(document)
            queue.put(None)
        except Exception as error:
            queue.put(error)

    def burst(item: Document | Exception | None) -> Iterator[Document]:
        nonlocal ended
        pause = 0.0
        with suppress(Empty):
            while item is not None:
                if isinstance(item, Exception):
                    raise item
                yield item
                pause = min(pause + _PAUSE_PER_RECORD, _LONGEST_PAUSE)
                item = queue.get(timeout=pause)
            ended = True

    Thread(target=read, daemon=True).start()
    while not ended:
        yield burst(queue.get())
