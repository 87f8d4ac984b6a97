"""The one record that says whether a derived result is fresh."""

import msgspec

from sensegraph._util import disk


class Provenance(msgspec.Struct, frozen=True):
    """What made a result. The result is fresh while this equals the provenance that is wanted.

    `version` rises when the step's code gives other results. `inputs` maps the name of each thing
    that the step reads, such as the model or the options, to a digest of it.
    """

    step: str
    version: int
    inputs: dict[str, str]

    @property
    def digest(self) -> str:
        return disk.digest(msgspec.json.encode(self, order="sorted"))
