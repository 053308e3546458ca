"""ROC and precision-recall curves of one class against the others."""

import math
from typing import NamedTuple

import numpy as np

from treecli.kernels.arrays import Floats, NDArray
from treecli.models.outcomes import TIE


class Curve(NamedTuple):
    """The weight that is called positive, rightly and wrongly, as the threshold falls from above all scores to 0."""

    true_positives: Floats
    false_positives: Floats

    @property
    def roc_area(self) -> float:
        pairs = self.true_positives[-1] * self.false_positives[-1]
        return float(np.trapezoid(self.true_positives, self.false_positives) / pairs) if pairs else math.nan

    @property
    def precision(self) -> Floats:
        """The precision at each point but the first, where nothing is called positive."""
        return self.true_positives[1:] / np.maximum(self.true_positives[1:] + self.false_positives[1:], 1e-300)

    @property
    def prc_area(self) -> float:
        return (
            float((self.precision * np.diff(self.true_positives)).sum() / self.true_positives[-1])
            if self.true_positives[-1]
            else math.nan
        )


def curve(scores: Floats, positive: NDArray[np.bool_], weights: Floats) -> Curve:
    # Most rows give most classes no chance at all, and those need no sorting.
    scored = np.flatnonzero(scores)
    order = scored[np.argsort(-scores[scored])]
    falling = np.append(scores[order], 0.0)
    last_of_tie = np.flatnonzero(falling[1:] < falling[:-1] * (1 - TIE))
    true_positives, false_positives = (
        np.concatenate([[0.0], np.cumsum(part[order])[last_of_tie], [part.sum()]])
        for part in (weights * positive, weights * ~positive)
    )
    return Curve(true_positives, false_positives)
