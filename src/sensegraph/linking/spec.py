"""The learned linker's description, which is saved beside its weights."""

from functools import cache
from pathlib import Path

import msgspec

from sensegraph._util import disk
from sensegraph.encoder.spec import SHIPPED, BaseEncoder

DESCRIPTION, WEIGHTS = "linker.json", "linker.safetensors"
JUDGE = "linker-judge.safetensors"


class LinkerSpec(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    encoder: BaseEncoder  # it is used frozen
    min_confidence: float  # the least product of a row's two confidences that is accepted
    # By verdict: false, probable, true and unread. What it adds to the log odds of the senses,
    # the line from the judge's log odds to those of `truth`, and the least `truth` at which an edge
    # keeps its relation.
    sense_gains: list[float]
    truth_slopes: list[float]
    truth_biases: list[float]
    min_truths: list[float]

    @classmethod
    def read(cls, folder: Path = SHIPPED) -> "LinkerSpec":
        return msgspec.json.decode((folder / DESCRIPTION).read_bytes(), type=cls)

    def save(self, folder: Path) -> None:
        (folder / DESCRIPTION).write_bytes(msgspec.json.format(msgspec.json.encode(self)) + b"\n")


@cache
def model_digest() -> str:
    """Changes with the linker's and the judge's weights, and with the shipped verdicts."""
    return disk.digest(*(path.read_bytes() for path in sorted(SHIPPED.glob("linker*"))))
