"""What a graph says of itself."""

from typing import Any, Literal

import msgspec

from sensegraph._util.errors import SensegraphError
from sensegraph.core.schema import FORMAT_VERSION

Command = Literal["", "load", "disambiguate-conceptnet"]


class NotReadyError(SensegraphError):
    """There is no whole graph, and running `command` would make one."""

    def __init__(self, command: str = "") -> None:
        super().__init__(
            f"The graph is half written: `wsd {command}` is at work on it, or was stopped. "
            "Wait for it, or run it again."
            if command
            else "No graph is loaded yet. Run `wsd load` first."
        )


class Manifest(msgspec.Struct, frozen=True):
    """What a graph was built from. It is stored in the graph."""

    format: int = FORMAT_VERSION
    wordnet: str = "3.0"
    conceptnet: str = "4"
    # The options of the last linking, and whether its edges still fit the assertions.
    linking: dict[str, Any] | None = None
    linked: bool = False
    glossed: bool = False  # whether the GLOSS edges have been made
    # On a server, writing takes many transactions. This names the command while it is at work.
    unfinished: Command = ""
