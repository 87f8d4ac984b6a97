"""Work in processes on this machine. The work of one that dies is done again."""

import multiprocessing
import os
import pickle
import shutil
import signal
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import cache, partial
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from sensegraph._util.errors import SensegraphError
from sensegraph._util.workers.order import in_order

_TRIES = 4


def in_processes(work: Callable[[Any], Any], items: Iterable[Any], jobs: int) -> Iterator[Any]:
    with tempfile.TemporaryDirectory(prefix="sensegraph-") as folder:
        path = Path(folder) / "work.pickle"
        with path.open("wb") as file:
            pickle.dump(work, file, pickle.HIGHEST_PROTOCOL)
        pool = _Pool(path, jobs)
        try:
            yield from in_order(pool.submit, items, lambda: 2 * jobs)
        finally:
            pool.executor.shutdown(cancel_futures=True)


class _Pool:
    def __init__(self, work: Path, jobs: int) -> None:
        self._work = work
        # A fork would copy the locks of threads that it does not copy.
        context = multiprocessing.get_context("spawn")
        self._start = partial(ProcessPoolExecutor, jobs, context, _prepare, (work.parent,))
        self.executor = self._start()

    def submit(self, item: Any) -> Callable[[], Any]:
        return partial(self._result, item, self._future(item))

    def _future(self, item: Any) -> Future:
        try:
            return self.executor.submit(_run, self._work, item)
        except BrokenProcessPool:  # one death breaks the whole executor
            self.executor = self._start()
            return self.executor.submit(_run, self._work, item)

    def _result(self, item: Any, future: Future) -> Any:
        for _ in range(_TRIES):
            try:
                return future.result()
            except BrokenProcessPool:
                future = self._future(item)
        raise SensegraphError(
            f"Worker processes died {_TRIES} times in a row. Memory may be short: try fewer jobs. "
            'A script that uses jobs needs `if __name__ == "__main__":`.'
        )


def _prepare(folder: Path) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to answer

    def leave_with_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        shutil.rmtree(folder, ignore_errors=True)
        os._exit(1)

    threading.Thread(target=leave_with_parent, daemon=True).start()


@cache
def _load(path: Path) -> Callable[[Any], Any]:
    with path.open("rb") as file:
        work = pickle.load(file)
    threadpool_limits(1)
    return work


def _run(path: Path, item: Any) -> Any:
    return _load(path)(item)
