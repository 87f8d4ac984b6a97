"""Results in the order of their items, whatever runs them."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

_In = TypeVar("_In")
_Out = TypeVar("_Out")


def in_order(
    submit: Callable[[_In], Callable[[], _Out]], items: Iterable[_In], ahead: Callable[[], int]
) -> Iterator[_Out]:
    """`submit` starts an item and gives a way to wait for it. At most `ahead()` are under way."""
    pending: deque[Callable[[], _Out]] = deque()
    items = iter(items)
    while True:
        try:
            item = next(items)
        except StopIteration:
            break
        except Exception:  # a bad item must not cost the results of those before it
            yield from (result() for result in pending)
            raise
        pending.append(submit(item))
        while len(pending) > ahead():
            yield pending.popleft()()
    yield from (result() for result in pending)
