from collections.abc import Iterator
from contextlib import contextmanager


class SensegraphError(Exception):
    """A problem that the user can fix. The message says how."""


@contextmanager
def needs_extra(extra: str, feature: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise SensegraphError(
            f"{feature} needs {error.name}. Install sensegraph with its extra: "
            f"pip install '.[{extra}]'"
        ) from None
