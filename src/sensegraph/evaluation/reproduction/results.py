"""A published figure beside a measured one."""

from dataclasses import dataclass, field

import numpy as np

from sensegraph.evaluation import significance
from sensegraph.evaluation.scoring import Score

# Whose method a row measures. A table lists them in this order.
PAPER, OURS, BASELINE, QUOTED = KINDS = "paper's", "ours", "baseline", "quoted only"


@dataclass(frozen=True)
class Row:
    """F1 in percent, which is accuracy where every item has an answer."""

    kind: str
    label: str
    published: float | None = None
    measured: float | None = None
    low: float | None = None
    high: float | None = None
    precision: float | None = None
    recall: float | None = None
    against: str | None = None
    difference: float | None = None
    p: float | None = None

    @property
    def verdict(self) -> str | None:
        """Whether the published figure lies in the measured one's interval, as they are printed."""
        if self.published is None or self.low is None or self.high is None:
            return None
        if round(self.low, 1) <= round(self.published, 1) <= round(self.high, 1):
            return "yes"
        return "no, lower" if self.high < self.published else "no, higher"


@dataclass
class Table:
    name: str
    title: str
    _rows: list[Row] = field(default_factory=list)
    _outcomes: dict[str, np.ndarray] = field(default_factory=dict)

    @property
    def rows(self) -> list[Row]:
        return sorted(self._rows, key=lambda row: KINDS.index(row.kind))

    def quote(self, label: str, published: float) -> None:
        self._rows.append(Row(QUOTED, label, published))

    def add(
        self,
        kind: str,
        label: str,
        outcomes: np.ndarray,
        published: float | None = None,
        against: str | None = None,
    ) -> str:
        """`against` is the label of an earlier row. Gives this row's."""
        self._outcomes[label], score = outcomes, Score.of(label, outcomes)
        rates = score.f1, *significance.interval(outcomes), score.precision, score.recall
        difference = p = None
        if against:
            other = self._outcomes[against]
            difference = score.f1 - float(significance.f1(other))
            p = significance.p_value(outcomes, other)
        self._rows.append(Row(kind, label, published, *rates, against, difference, p))
        return label
