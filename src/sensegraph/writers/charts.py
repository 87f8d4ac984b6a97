"""Figures as files."""

import warnings
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure

from sensegraph._util import disk
from sensegraph._util.errors import SensegraphError

_FORMATS = (".png", ".svg", ".pdf")


def check_chart(path: Path) -> None:
    disk.check_output(path)
    if path.suffix.lower() not in _FORMATS:
        raise SensegraphError(f"Cannot draw {path}: end its name with {', '.join(_FORMATS)}.")


def save_chart(figure: Figure, path: Path) -> None:
    # In an SVG, labels stay text that can be searched and copied.
    with (
        disk.replacing(path) as scratch,
        rc_context({"svg.fonttype": "none"}),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(scratch, dpi=110)
