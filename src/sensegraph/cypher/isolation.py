"""Running users' queries in a child process, since a mistaken one can crash Ladybug."""

import atexit
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any, TypeVar

from sensegraph._util.errors import SensegraphError

_Result = TypeVar("_Result")
_idle: dict[int, list[subprocess.Popen]] = {}  # by parent, since a fork must share none


def in_child(function: Callable[..., _Result], *arguments: Any) -> _Result:
    """Call a module's function. A first call forks where that is safe, which spares the imports."""
    forks = sys.platform == "linux" and not _idle and threading.active_count() == 1
    _idle.setdefault(os.getpid(), [])
    ask = _ask_fork if forks and "ladybug" not in sys.modules else _ask_helper
    try:
        result, error = ask(function, arguments)
    except (EOFError, BrokenPipeError, pickle.UnpicklingError):
        error = "The database crashed or ran out of memory on this query. The graph is unharmed."
    if error:
        raise SensegraphError(error)
    return result


def _ask_fork(function: Callable, arguments: tuple) -> tuple[Any, str]:
    read, write = os.pipe()
    if not (child := os.fork()):
        try:
            _answer(function, arguments, os.fdopen(write, "wb"))
        finally:
            os._exit(0)
    os.close(write)
    try:
        with os.fdopen(read, "rb") as replies:
            return pickle.load(replies)
    finally:
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)


def _ask_helper(function: Callable, arguments: tuple) -> tuple[Any, str]:
    """A helper waits for the next call, and ends with this process."""
    request, idle = pickle.dumps((function, arguments)), _idle[os.getpid()]
    helper = _take(idle)
    assert helper.stdin and helper.stdout
    try:
        helper.stdin.write(request)
        helper.stdin.flush()
        reply = pickle.load(helper.stdout)
    except BaseException:
        _stop(helper)
        raise
    idle.append(helper)
    return reply


def _take(idle: list[subprocess.Popen]) -> subprocess.Popen:
    with suppress(IndexError):
        while (helper := idle.pop()).poll() is not None:
            _stop(helper)
        return helper
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
    )


def _stop(helper: subprocess.Popen) -> None:
    with suppress(BrokenPipeError), helper:
        helper.kill()


@atexit.register
def _stop_all() -> None:
    for helper in _idle.get(os.getpid(), ()):
        _stop(helper)


def _answer(function: Callable, arguments: tuple, replies: IO[bytes]) -> None:
    try:
        replies.write(pickle.dumps((function(*arguments), "")))
    except Exception as error:
        replies.write(pickle.dumps((None, str(error) or repr(error))))
    replies.flush()


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    with suppress(EOFError, BrokenPipeError), os.fdopen(os.dup(1), "wb") as replies:
        os.dup2(2, 1)  # nothing that a library prints may get among the replies
        while True:
            function, arguments = pickle.load(sys.stdin.buffer)
            _answer(function, arguments, replies)


if __name__ == "__main__":
    _serve()
