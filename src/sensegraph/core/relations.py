"""ConceptNet's relations, and what each says about the words at its ends."""

import re
import unicodedata

USER = "user"  # the source of users' own assertions

THING, ACTION, QUALITY, ANY = "thing", "action", "quality", "any"

# What usually stands at the start and at the end. The learned linker's weights follow this order.
RELATIONS = {
    "RelatedTo": (ANY, ANY),
    "IsA": (THING, THING),
    "HasProperty": (THING, QUALITY),
    "UsedFor": (THING, ACTION),
    "AtLocation": (THING, THING),
    "CapableOf": (THING, ACTION),
    "HasSubevent": (ACTION, ACTION),
    "HasPrerequisite": (ACTION, ACTION),
    "HasA": (THING, THING),
    "Causes": (ACTION, ANY),
    "MotivatedByGoal": (ACTION, ANY),
    "ReceivesAction": (THING, ACTION),
    "Desires": (THING, ANY),
    "CausesDesire": (ANY, ACTION),
    "PartOf": (THING, THING),
    "LocatedNear": (THING, THING),
}

# Rarer relations, each read as the common one that is most like it.
_ALIKE = {
    "RelatedTo": "ConceptuallyRelatedTo Synonym Antonym DistinctFrom SimilarTo HasContext SymbolOf",
    "IsA": "DefinedAs InstanceOf InheritsFrom",
    "HasProperty": "HasPainIntensity HasPainCharacter",
    "HasSubevent": "HasFirstSubevent HasLastSubevent MannerOf Entails",
    "HasA": "MadeOf",
    "LocatedNear": "SimilarSize",
    "Desires": "CreatedBy ObstructedBy",
}
_FAMILY = {name: name for name in RELATIONS} | {
    name: family for family, names in _ALIKE.items() for name in names.split()
}

# These hold of spellings, whatever the sense, so they make no edge between senses.
WORD_FORM_RELATIONS = [
    "FormOf",
    "DerivedFrom",
    "EtymologicallyRelatedTo",
    "EtymologicallyDerivedFrom",
]

RELATED = "RelatedTo"
# These say only that two things belong together.
ASSOCIATIONS = [RELATED, "ConceptuallyRelatedTo"]
# These set two things apart, so one is no evidence for the other.
OPPOSITES = ["Antonym", "DistinctFrom"]
SYMMETRIC = [*ASSOCIATIONS, *OPPOSITES, "Synonym", "SimilarTo", "SimilarSize", "LocatedNear"]

# ConceptNet 4's typed relations. The linker's verdicts cover these, so its judge knows them.
JUDGED = [
    name
    for name, kin in _FAMILY.items()
    if kin != RELATED and name not in ("MannerOf", "Entails", "ObstructedBy")
]

KNOWN_RELATIONS = [*_FAMILY, *WORD_FORM_RELATIONS]
_SPELLINGS = {
    f"{prefix}{name}".lower(): f"{prefix}{name}"
    for name in KNOWN_RELATIONS
    for prefix in ("", "Not")
}


def family(relation: str) -> str:
    """The key in `RELATIONS` that stands for a relation, known or not."""
    return _FAMILY.get(relation, RELATED)


def canonical_relation(text: str) -> str:
    """`used for`, `USED_FOR` and `/r/UsedFor` are `UsedFor`. Other names stay as they are."""
    name = unicodedata.normalize("NFC", text).strip().removeprefix("/r/").rstrip("/")
    return _SPELLINGS.get(re.sub(r"[\s_-]", "", name).lower(), name)
