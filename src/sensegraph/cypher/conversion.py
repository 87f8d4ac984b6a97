"""What the rows and the manifest of format 1 become in format 2."""

from typing import Any

import msgspec

from sensegraph.core.schema import FORMAT_VERSION
from sensegraph.cypher.manifest import Manifest
from sensegraph.cypher.session import Session


def from_format_1(session: Session, old: dict[str, Any]) -> Manifest:
    """The new columns and tables exist. On a server, this runs again if it was stopped."""
    return msgspec.convert(old | {"format": FORMAT_VERSION}, Manifest)
