"""What the manifest of format 1 becomes in format 2. Its rows are valid as they are."""

from typing import Any

from sensegraph._util.provenance import Provenance
from sensegraph.cypher.manifest import Manifest
from sensegraph.cypher.session import Session

_COMMON_OPTIONS = ("method", "min_confidence", "heads")


def from_format_1(session: Session, old: dict[str, Any]) -> Manifest:
    """Format 1 did not say what made a step, so each still serves but is out of date."""
    done = {"load": True, "links": old["linked"], "glosses": old["glossed"]}
    if (linking := old["linking"]) and linking["method"] != "profile":
        linking = {name: linking[name] for name in _COMMON_OPTIONS}  # the rest had no effect
    return Manifest(
        wordnet=old["wordnet"],
        conceptnet=old["conceptnet"],
        linking=linking,
        steps={step: Provenance(step, 0, {}) for step in done if done[step]},
        unfinished=old["unfinished"],
    )
