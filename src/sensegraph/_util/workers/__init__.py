"""Where work runs: on this process's threads, in processes of its own, or on a Dask cluster."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import TypeVar

from sensegraph._util.errors import SensegraphError, needs_extra
from sensegraph._util.limits import within
from sensegraph._util.workers.threads import in_threads

_In = TypeVar("_In")
_Out = TypeVar("_Out")


@dataclass(frozen=True)
class Workers:
    jobs: int | None = None
    scheduler: str | None = None

    def __post_init__(self) -> None:
        within("jobs", self.jobs, 1, 1024)
        if self.jobs and self.scheduler:
            raise SensegraphError("Give --jobs or --scheduler, not both.")

    def map(self, work: Callable[[_In], _Out], items: Iterable[_In]) -> Iterator[_Out]:
        """In order, reading only a few items ahead. Each worker is sent `work` once, whole."""
        items = iter(items)
        if not (first := list(islice(items, 1))):
            return
        items = chain(first, items)
        if self.scheduler:
            with needs_extra("dask", "--scheduler"):
                from sensegraph._util.workers.cluster import on_cluster
            yield from on_cluster(work, items, self.scheduler)
        elif self.jobs and self.jobs > 1:
            from sensegraph._util.workers.processes import in_processes

            yield from in_processes(work, items, self.jobs)
        else:
            yield from in_threads(work, items)


THREADS = Workers()
