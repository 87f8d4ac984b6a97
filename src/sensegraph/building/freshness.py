"""What each part of a graph would be made from now. A part that says otherwise is out of date."""

from dataclasses import fields
from typing import TYPE_CHECKING, Any

import msgspec

from sensegraph._util.errors import SensegraphError
from sensegraph._util.provenance import Provenance
from sensegraph.cypher.manifest import Manifest
from sensegraph.encoder.spec import SHIPPED, ModelSpec

if TYPE_CHECKING:
    from sensegraph.wsd.disambiguator import Disambiguator

# A step's version rises when its code gives other rows.
_VERSIONS = {"load": 1, "links": 1, "glosses": 1, "index": 1}
_COMMANDS = {
    "load": "wsd load",
    "links": "wsd disambiguate-conceptnet",
    "glosses": 'wsd tag --method ppr "any text"',
    "index": "wsd index FILES",
}


def of_load(wordnet: str, conceptnet: str) -> Provenance:
    """Given digests of the rows that each source gave."""
    return _provenance("load", wordnet=wordnet, conceptnet=conceptnet)


def of_links(manifest: Manifest, options: dict[str, Any] | None) -> Provenance:
    from sensegraph.linking.spec import model_digest

    sources = manifest.steps["load"].digest
    return _provenance("links", sources=sources, model=model_digest(), options=_json(options))


def of_glosses(manifest: Manifest) -> Provenance:
    return _provenance("glosses", wordnet=_wordnet(manifest), model=ModelSpec.shipped().digest)


def of_index(disambiguator: "Disambiguator", min_probability: float) -> Provenance:
    """The links are left out, or each pin would call for all documents to be tagged again."""
    options = disambiguator.options
    chosen = {
        field.name: value
        for field in fields(options)
        if (value := getattr(options, field.name)) != field.default and field.name != "model"
    }
    if min_probability:
        chosen["min_probability"] = min_probability
    return _of_index(disambiguator.snapshot.manifest, disambiguator.spec, _json(chosen))


def _of_index(manifest: Manifest, spec: ModelSpec, options: str) -> Provenance:
    name = spec.name if spec.folder.parent == SHIPPED else str(spec.folder)
    return _provenance(
        "index", wordnet=_wordnet(manifest), model=spec.digest, model_name=name, options=options
    )


def is_fresh(manifest: Manifest, step: str) -> bool:
    """Whether the step has been done, as it would be done now."""
    if (made_by := manifest.steps.get(step)) is None:
        return False
    if step == "load":  # only reading the sources would show a change in them
        return made_by.version == _VERSIONS[step]
    wanted = of_links(manifest, manifest.linking) if step == "links" else of_glosses(manifest)
    return made_by == wanted


def out_of_date(manifest: Manifest, documents: dict[str | None, int]) -> list[dict[str, Any]]:
    """Each stale `step` with the `command` that renews it. `documents` counts by provenance."""
    stale: list[dict[str, Any]] = [
        {"step": step, "command": _COMMANDS[step]}
        for step in _COMMANDS
        if step in manifest.steps and not is_fresh(manifest, step)
    ]
    if old := sum(documents[each] for each in documents if not _is_fresh_document(manifest, each)):
        stale.append({"step": "index", "command": _COMMANDS["index"], "documents": old})
    return stale


def _is_fresh_document(manifest: Manifest, provenance: str | None) -> bool:
    try:
        made_by = msgspec.json.decode(provenance or "", type=Provenance)
        spec = ModelSpec.find(made_by.inputs["model_name"])
    except (msgspec.DecodeError, KeyError, SensegraphError):
        return False
    return made_by == _of_index(manifest, spec, made_by.inputs["options"])


def _provenance(step: str, **inputs: str) -> Provenance:
    return Provenance(step, _VERSIONS[step], inputs)


def _wordnet(manifest: Manifest) -> str:
    return manifest.steps["load"].inputs.get("wordnet", "")


def _json(options: object) -> str:
    return msgspec.json.encode(options, enc_hook=str, order="sorted").decode()
