"""Whether a stated relation holds between the two senses that were chosen for it."""

from enum import StrEnum

import numpy as np
import pandas as pd


class Standing(StrEnum):
    TRUE = "true"
    ASSOCIATED = "associated"  # the senses belong together, but not by this relation
    NONSENSE = "nonsense"


def judge(linked: pd.DataFrame) -> pd.DataFrame:
    """Each row's `truth` and `standing`. A row that lacks a sense has 0, and is nonsense."""
    truth = linked["confidence"]
    standing = np.where(truth > 0, Standing.TRUE, Standing.NONSENSE)
    return linked.assign(truth=truth, standing=pd.array(standing, "str"))
