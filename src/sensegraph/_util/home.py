"""Where sensegraph keeps its state."""

import os
from dataclasses import dataclass
from pathlib import Path

import platformdirs


@dataclass(frozen=True)
class Home:
    root: Path

    @classmethod
    def find(cls, root: str | Path | None = None) -> "Home":
        chosen = root or os.environ.get("WSD_HOME") or platformdirs.user_data_path("sensegraph")
        return cls(Path(chosen).expanduser().absolute())

    @property
    def graph(self) -> Path:
        return self.root / "graph.lbdb"

    @property
    def downloads(self) -> Path:
        return self.root / "downloads"

    @property
    def cache(self) -> Path:
        """Everything here is derived, and safe to delete."""
        return self.root / "cache"
