"""A concept's neighbourhood on two axes, like the paper's Figure 3."""

import numpy as np
from matplotlib.figure import Figure

from sensegraph.wsd.blending.similar import Analogies

_DOTS = 300
_LABELS = 60
_LETTER = np.array([0.011, 0.028])  # a label's letter, as a share of the plot's width and height


def neighbourhood(analogies: Analogies, concept: int) -> Figure:
    """The axes are the two along which the nearest concepts differ most."""
    concepts = [concept, *analogies.nearest(concept, _DOTS)]
    vectors = analogies.space.concepts.directions(np.array(concepts))
    left, values, _ = np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False)
    points = np.pad(left * values, ((0, 0), (0, 2)))[:, :2]
    figure = Figure((10, 7), layout="constrained")
    axes = figure.subplots()
    axes.scatter(points[:, 0], points[:, 1], s=12, color="#9db7d5")
    axes.scatter(points[0, 0], points[0, 1], s=45, color="#c0392b")
    axes.set(xlabel="First axis", ylabel="Second axis")
    axes.margins(0.1)
    axes.set_title(f"Around {analogies.label(concept)} in AnalogySpace", parse_math=False)

    shares, boxes = points / (np.ptp(points, axis=0) + 1e-9), np.zeros((0, 4))
    for each, point, share in zip(concepts, points, shares, strict=True):
        label = analogies.label(each)[:30]
        box = np.concatenate([share, share + _LETTER * (len(label) + 1, 1)])
        overlaps = ((box[:2] < boxes[:, 2:]) & (boxes[:, :2] < box[2:])).all(axis=1).any()
        if len(boxes) < _LABELS and not overlaps:
            boxes = np.vstack([boxes, box])
            axes.annotate(
                label, point, (3, 3), textcoords="offset points", size=9, parse_math=False,
                weight="bold" if each == concept else "normal",
            )  # fmt: skip
    return figure
