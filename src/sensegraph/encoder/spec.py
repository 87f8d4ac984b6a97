"""A model as a value: its description, which is saved beside its weights."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

import msgspec
import numpy as np
from safetensors import SafetensorError, safe_open

from sensegraph._util import disk
from sensegraph._util.errors import SensegraphError

SHIPPED = Path(__file__).parents[1] / "weights"
DEFAULT_MODEL = "fast"
DESCRIPTION, WEIGHTS = "model.json", "weights.safetensors"


class _Part(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    @property
    def digest(self) -> str:
        return disk.digest(msgspec.json.encode(self))


class BaseEncoder(_Part, frozen=True):
    """A pretrained encoder on Hugging Face, with uncased word pieces."""

    repository: str
    revision: str
    sha256: dict[str, str]  # by file
    architecture: Literal["bert"]
    layers: int
    heads: int
    width: int
    epsilon: float


class Outputs(_Part, frozen=True):
    """The layout of a word's vector: a query, a topic, then single weights."""

    query_size: int
    topic_size: int

    @property
    def query(self) -> slice:
        return slice(0, self.query_size)

    @property
    def topic(self) -> slice:
        return slice(self.query_size, self.dimensions)

    @property
    def dimensions(self) -> int:
        """Those of a sense vector."""
        return self.query_size + self.topic_size

    @property
    def proper(self) -> int:
        """Weighs "WordNet capitalises this sense"."""
        return self.dimensions

    @property
    def count(self) -> int:
        """Weighs the log of a lemma's count."""
        return self.dimensions + 1

    @property
    def traits(self) -> slice:
        """Weigh the yes-or-no facts about a lemma candidate."""
        return slice(self.dimensions + 2, -1)

    @property
    def foreign(self) -> int:
        """Its mean over a sentence is the log odds that the sentence is not English."""
        return -1


class Calibration(_Part, frozen=True):
    """The weight of each named term, in a sense's score and in a lemma candidate's logit."""

    senses: dict[str, float]
    lemmas: dict[str, float]


class Description(_Part, frozen=True):
    base: BaseEncoder
    gloss_encoder: BaseEncoder  # it is used frozen
    inventory: str  # the senses that the model was trained on
    window_pieces: int
    outputs: Outputs
    fit: float  # in a lemma candidate's logit, the weight of how well its senses fit
    calibration: Calibration
    # By kind of neighbour: added to their number, which shrinks a mean over few of them.
    neighbour_shrinkage: dict[str, float]
    neighbour_topic_share: float
    # Added to the score of a sense that the user's own assertion joins to a word in the window.
    user_link_bonus: float
    # By part of speech: the mean cosine above which senses merge. See benchmarks/clusters.py.
    cluster_thresholds: tuple[float, float, float, float]


@dataclass(frozen=True)
class ModelSpec:
    """A context model: the folder that holds it, and what its description says."""

    folder: Path
    description: Description

    @classmethod
    def shipped(cls) -> "ModelSpec":
        return cls.find(DEFAULT_MODEL)

    @classmethod
    def find(cls, model: str | Path) -> "ModelSpec":
        """A shipped model by its name, or the one in a folder."""
        names = sorted(path.parent.name for path in SHIPPED.glob(f"*/{DESCRIPTION}"))
        folder = SHIPPED / model if model in names else Path(model).expanduser().absolute()
        if not all((folder / name).is_file() for name in (DESCRIPTION, WEIGHTS)):
            raise SensegraphError(
                f"There is no model {str(model)!r}. Give {', '.join(names)}, or a folder that "
                f"holds {DESCRIPTION} and {WEIGHTS}."
            )
        try:
            with safe_open(folder / WEIGHTS, "numpy"):
                text = (folder / DESCRIPTION).read_bytes()
            return cls(folder, msgspec.json.decode(text, type=Description))
        except (msgspec.DecodeError, SafetensorError) as error:
            raise SensegraphError(f"Cannot read the model in {folder}: {error}.") from None

    def save_description(self) -> None:
        with disk.replacing(self.folder / DESCRIPTION) as scratch:
            scratch.write_bytes(msgspec.json.format(msgspec.json.encode(self.description)) + b"\n")

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def weights(self) -> Path:
        return self.folder / WEIGHTS

    def weight(self, name: str) -> np.ndarray:
        with safe_open(self.weights, "numpy") as file:
            return file.get_tensor(name).astype(np.float32)

    @cached_property
    def digest(self) -> str:
        """It enters the provenance of all that the model makes."""
        return disk.digest(self.description.digest.encode(), disk.checksum(self.weights).encode())
