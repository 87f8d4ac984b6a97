"""The linkers on a file of model-labelled ends, with that file's ConceptNet loaded."""

import sys

import numpy as np
import pandas as pd
from common import calibration_error, interval

from sensegraph import Graph

labels = pd.read_csv(sys.argv[1], sep="\t", keep_default_na=False)
starts, has_sense = labels["side"] == "start", (labels["keys"] != "").to_numpy()
for method in ("random", "first-sense", "profile", "learned"):
    linked = Graph().link(labels, method=method, min_confidence=0)
    keys = linked["start_key"].where(starts, linked["end_key"])
    right = np.array(
        [key in gold.split() for key, gold in zip(keys, labels["keys"], strict=True)], float
    )
    print(method, interval(right[has_sense]))

confidence = linked["start_confidence"].where(starts, linked["end_confidence"]).to_numpy()
print(f"calibration error {calibration_error(confidence, right):.3f}")
for cut in (0.4, 0.5, 0.6, 0.7, 0.8, 0.9):
    accepted = linked["accepted"] & (linked["start_confidence"] * linked["end_confidence"] >= cut)
    print(f"from {cut}: precision {right[accepted].mean():.1%} at {accepted.mean():.1%} of ends")
