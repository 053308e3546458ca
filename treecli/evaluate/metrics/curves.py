"""ROC and precision-recall curves of one class against the others."""

import math
from typing import NamedTuple

import numpy as np

from treecli.kernels.arrays import Floats, NDArray
from treecli.models.outcomes import TIE


class Curve(NamedTuple):
    """The weight that is called positive, rightly and wrongly, as the bar falls from above all scores to 0."""

    hits: Floats
    false_alarms: Floats

    @property
    def roc_area(self) -> float:
        pairs = self.hits[-1] * self.false_alarms[-1]
        return float(np.trapezoid(self.hits, self.false_alarms) / pairs) if pairs else math.nan

    @property
    def precision(self) -> Floats:
        """At each point but the first, where nothing is called positive."""
        return self.hits[1:] / np.maximum(self.hits[1:] + self.false_alarms[1:], 1e-300)

    @property
    def prc_area(self) -> float:
        return float((self.precision * np.diff(self.hits)).sum() / self.hits[-1]) if self.hits[-1] else math.nan


def curve(scores: Floats, positive: NDArray[np.bool_], weights: Floats) -> Curve:
    # Most rows give most classes no chance at all, and those need no sorting.
    scored = np.flatnonzero(scores)
    order = scored[np.argsort(-scores[scored])]
    falling = np.append(scores[order], 0.0)
    last_of_tie = np.flatnonzero(falling[1:] < falling[:-1] * (1 - TIE))
    hits, false_alarms = (
        np.concatenate([[0.0], np.cumsum(part[order])[last_of_tie], [part.sum()]])
        for part in (weights * positive, weights * ~positive)
    )
    return Curve(hits, false_alarms)
