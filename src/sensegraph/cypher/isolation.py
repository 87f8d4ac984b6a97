"""Running users' queries in a child process, since a mistaken one can crash Ladybug."""

import atexit
import os
import pickle
import signal
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from sensegraph._util.errors import SensegraphError

_Result = TypeVar("_Result")
_idle: dict[int, list[subprocess.Popen]] = defaultdict(list)  # by parent: a fork shares none


def in_child(function: Callable[..., _Result], *arguments: Any) -> _Result:
    """Call a module's function. The child waits for the next call, and ends with this process."""
    request, idle = pickle.dumps((function, arguments)), _idle[os.getpid()]
    child = _take(idle)
    assert child.stdin and child.stdout
    try:
        child.stdin.write(request)
        child.stdin.flush()
        result, error = pickle.load(child.stdout)
    except BaseException as failure:
        _stop(child)
        if isinstance(failure, EOFError | BrokenPipeError | pickle.UnpicklingError):
            raise SensegraphError(
                "The database crashed or ran out of memory on this query. The graph is unharmed."
            ) from None
        raise
    idle.append(child)
    if error:
        raise SensegraphError(error)
    return result


def _take(idle: list[subprocess.Popen]) -> subprocess.Popen:
    with suppress(IndexError):
        while (child := idle.pop()).poll() is not None:
            _stop(child)
        return child
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
    )


def _stop(child: subprocess.Popen) -> None:
    with suppress(BrokenPipeError), child:
        child.kill()


@atexit.register
def _stop_all() -> None:
    for child in _idle[os.getpid()]:
        _stop(child)


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    with suppress(EOFError, BrokenPipeError), os.fdopen(os.dup(1), "wb") as replies:
        os.dup2(2, 1)  # nothing that a library prints may get among the replies
        while True:
            function, arguments = pickle.load(sys.stdin.buffer)
            try:
                replies.write(pickle.dumps((function(*arguments), None)))
            except Exception as error:
                replies.write(pickle.dumps((None, str(error) or repr(error))))
            replies.flush()


if __name__ == "__main__":
    _serve()
