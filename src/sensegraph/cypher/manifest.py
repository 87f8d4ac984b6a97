"""What a graph says of itself."""

from typing import Any, Literal, Self

import msgspec

from sensegraph._util.errors import SensegraphError
from sensegraph._util.provenance import Provenance
from sensegraph.core.schema import FORMAT_VERSION

Command = Literal["", "load", "disambiguate-conceptnet"]


class NotReadyError(SensegraphError):
    """There is no whole graph, and running `command` would make one."""

    def __init__(self, command: str = "") -> None:
        self.command = command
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
    linking: dict[str, Any] | None = None  # the options of the last linking
    # What made each of "load", "links" and "glosses". A load that changes rows voids the others.
    steps: dict[str, Provenance] = {}
    # On a server, writing takes many transactions. This names the command while it is at work.
    unfinished: Command = ""

    @property
    def linked(self) -> bool:
        return "links" in self.steps

    @property
    def glossed(self) -> bool:
        return "glosses" in self.steps

    def after(self, made_by: Provenance) -> Self:
        return msgspec.structs.replace(self, steps=self.steps | {made_by.step: made_by})

    def without(self, step: str) -> Self:
        others = {name: made_by for name, made_by in self.steps.items() if name != step}
        return msgspec.structs.replace(self, steps=others)
