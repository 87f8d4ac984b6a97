"""Work on a Dask cluster, which does the work of a dead worker again."""

import gc
import logging
import pickle
import time
import uuid
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import suppress
from functools import lru_cache
from importlib.metadata import version
from typing import Any

from distributed import Client, KilledWorker, Worker, WorkerPlugin, get_worker

from sensegraph._util import progress
from sensegraph._util.errors import SensegraphError
from sensegraph._util.workers.order import in_order

_CONNECT_SECONDS = 10
_LOG = logging.getLogger("distributed.client")


class _Work(WorkerPlugin):
    """The scheduler hands a plugin to every worker, also to one that joins or restarts later."""

    def __init__(self, work: Callable[[Any], Any]) -> None:
        self._pickled = pickle.dumps(work, pickle.HIGHEST_PROTOCOL)
        self._version = version("sensegraph")

    def setup(self, worker: Worker) -> None:
        if (theirs := version("sensegraph")) != self._version:
            raise SensegraphError(f"A worker has sensegraph {theirs}, and this is {self._version}.")
        self.work = pickle.loads(vars(self).pop("_pickled"))


def on_cluster(work: Callable[[Any], Any], items: Iterable[Any], address: str) -> Iterator[Any]:
    client = _connect(address)
    name = f"sensegraph-{uuid.uuid4().hex}"

    @lru_cache(1)
    def room(_second: int) -> int:
        return 2 * max(1, sum(client.nthreads().values()))

    def submit(item: Any) -> Callable[[], Any]:
        # Dask would search an item's lists for tasks, but leaves bytes alone.
        return client.submit(_run, name, pickle.dumps(item), pure=False).result

    _LOG.addFilter(_without_tracebacks)
    try:
        with progress.after_a_second(f"Waiting for a worker to join {address}"):
            client.wait_for_workers(1)
        client.register_plugin(_Work(work), name)
        yield from in_order(submit, items, lambda: room(int(time.monotonic())))
    except ImportError as error:
        raise SensegraphError(f"Install sensegraph on the whole cluster: {error}.") from None
    except KilledWorker:
        raise SensegraphError("Several workers died on one task. Give them more memory.") from None
    except (OSError, CancelledError):
        if client.status == "running":
            raise
        raise SensegraphError(f"The connection to the scheduler at {address} was lost.") from None
    finally:
        if client.status == "running":
            with suppress(OSError, ValueError):
                client.unregister_worker_plugin(name)
        client.close()
        _LOG.removeFilter(_without_tracebacks)


def _without_tracebacks(record: logging.LogRecord) -> bool:
    """Dask logs one for a lost connection, which is reported here in words."""
    return not record.exc_info


def _connect(address: str) -> Client:
    try:
        return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        cause = str(error)
    gc.collect()  # a half-made client that lives until Python exits hangs there
    raise SensegraphError(f"Cannot reach the Dask scheduler at {address}: {cause}")


def _run(name: str, item: bytes) -> Any:
    plugin = get_worker().plugins[name]
    assert isinstance(plugin, _Work)
    return plugin.work(pickle.loads(item))
