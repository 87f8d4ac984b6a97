"""Work on every core. It pays because onnxruntime and NumPy release the interpreter's lock."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from sensegraph._util.cores import usable_cores
from sensegraph._util.errors import SensegraphError
from sensegraph._util.workers.order import in_order

_In = TypeVar("_In")
_Out = TypeVar("_Out")
_MOST_THREADS = 8  # beyond this, the part that holds the lock sets the pace


def thread_count() -> int:
    if setting := os.environ.get("WSD_THREADS"):
        if not (setting.isdecimal() and int(setting)):
            raise SensegraphError(f"WSD_THREADS must be a whole number above 0, not {setting!r}.")
        return int(setting)
    return min(usable_cores(), _MOST_THREADS)


def in_threads(work: Callable[[_In], _Out], items: Iterable[_In]) -> Iterator[_Out]:
    """`map` on every core, in order, reading only a few items ahead."""
    threads = thread_count()
    with ThreadPoolExecutor(threads) as pool:

        def submit(numbered: tuple[int, _In]) -> Callable[[], _Out]:
            # The caller does the first item itself, so that a small job starts no thread.
            number, item = numbered
            return pool.submit(work, item).result if number else partial(work, item)

        yield from in_order(submit, enumerate(items), lambda: 2 * threads)
