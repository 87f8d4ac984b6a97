"""The graph model. docs/cypher.md describes it for users."""

from dataclasses import dataclass, field

FORMAT_VERSION = 2

# A hash of a row as sensegraph wrote it. A node or edge without one is the user's.
STAMP = "wsd_stamp"
UNHASHED = 1  # the stamp of a row of ours whose edits cannot be seen
# In Neo4j, where users may have a :Word of their own: the label and unique key of our nodes.
OWNER, NODE_ID = "Sensegraph", "wsd_id"


@dataclass(frozen=True)
class Table:
    """A node label, keyed by its first property, or a type of edge between two labels.

    In a DataFrame, an edge has its ends' keys in the columns `start` and `end`. Edges between the
    same ends are told apart by `distinct`. The `optional` properties enter a row's stamp only where
    they are set, so that rows which were written without them keep their stamps.
    """

    name: str
    properties: dict[str, str] = field(default_factory=dict)
    ends: tuple[str, str] | None = None
    distinct: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()

    @property
    def key(self) -> str:
        return next(iter(self.properties))

    @property
    def identity(self) -> list[str]:
        """The columns that stay the same while a row changes."""
        return ["start", "end", *self.distinct] if self.ends else [self.key]

    @property
    def end_keys(self) -> list[str]:
        return [TABLES[label].key for label in self.ends or ()]

    @property
    def columns(self) -> list[str]:
        return [*(("start", "end") if self.ends else ()), *self.properties]

    @property
    def types(self) -> dict[str, str]:
        """The type of every column, the stamp included."""
        return dict.fromkeys(self.columns, "STRING") | self.properties | {STAMP: "INT64"}


POINTERS = (
    "HYPERNYM",
    "INSTANCE_OF",
    "MEMBER_OF",
    "PART_OF",
    "SUBSTANCE_OF",
    "ENTAILS",
    "CAUSES",
    "TOPIC",
    "REGION",
    "USAGE",
    "PARTICIPLE",
    "PERTAINYM",
    "ALSO_SEE",
    "ANTONYM",
    "SIMILAR_TO",
    "VERB_GROUP",
    "DERIVATION",
    "ATTRIBUTE",
)
HYPERNYMS = ("HYPERNYM", "INSTANCE_OF")
HOLONYMS = ("MEMBER_OF", "PART_OF", "SUBSTANCE_OF")


def _strings(*names: str) -> dict[str, str]:
    return dict.fromkeys(names, "STRING")


_SENSE_KEYS = _strings("start_key", "end_key")
# What assertions say of senses, and what they deny. No path follows a denial.
LINKS = ("COMMONSENSE", "NEGATED")
_LINK = (
    _strings("relation", "assertion", "method", "source")
    | _SENSE_KEYS
    | {"confidence": "DOUBLE", "exact": "BOOLEAN"}
)
_EVIDENCE = {"stated": "STRING", "support": "INT64", "assertions": "STRING[]"}

TABLES = {
    table.name: table
    for table in (
        Table("Word", _strings("text")),
        Table("Inflection", _strings("text")),
        Table("Concept", _strings("text")),
        Table(
            "Synset",
            _strings("id", "name", "pos", "gloss") | {"examples": "STRING[]", "lexname": "STRING"},
        ),
        Table(
            "HAS_SENSE",
            _strings("key", "form") | {"number": "INT64", "count": "INT64"},
            ("Word", "Synset"),
            ("key",),
        ),
        Table("FORM_OF", _strings("pos"), ("Inflection", "Word"), ("pos",)),
        *(Table(name, ends=("Synset", "Synset")) for name in (*POINTERS, "GLOSS")),
        Table(
            "ASSERTS",
            _strings("id", "relation", "source", "start_pos", "end_pos")
            | _SENSE_KEYS
            | {"weight": "DOUBLE", "negated": "BOOLEAN", "origin": "STRING"},
            ("Concept", "Concept"),
            ("id",),
            ("origin",),
        ),
        *(
            Table(name, _LINK | _EVIDENCE, ("Synset", "Synset"), ("relation",), tuple(_EVIDENCE))
            for name in LINKS
        ),
        Table("MEANS", {"count": "INT64"}, ("Concept", "Synset")),
        # Indexed documents are the user's data: no load touches them.
        Table(
            "Document",
            _strings("id", "name", "digest")
            | {"current": "BOOLEAN"}
            | _strings("file", "layout", "provenance"),
        ),
        Table("Sentence", _strings("id", "text") | {"offset": "INT64"}),
        Table("IN_DOCUMENT", ends=("Sentence", "Document")),
        Table(
            "MENTIONS",
            {"key": "STRING", "offset": "INT64", "length": "INT64", "probability": "DOUBLE"}
            | _strings("text"),
            ("Sentence", "Synset"),
        ),
    )
}
