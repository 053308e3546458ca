"""How well the probabilities of one class rank the rows, and how true they are. Rows that tie are never told apart."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from treecli.evaluate.metrics.curves import Curve, curve
from treecli.kernels.arrays import Floats, NDArray
from treecli.models.outcomes import TIE

THRESHOLDS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
LEAST_PROBABILITY = float(np.finfo(np.float64).eps)  # As in scikit-learn, a certain mistake has a finite log loss.


class Gain(NamedTuple):
    """One tenth of the rows, from the highest probabilities down."""

    top: float  # This share of the rows is in this tenth or above it.
    rate: float
    cumulative_rate: float
    lift: float  # This is the cumulative rate over the overall one.
    recall: float


class Threshold(NamedTuple):
    """The rows whose probability is at least the threshold."""

    threshold: float
    rows: float
    share: float
    precision: float
    recall: float
    fp_rate: float


class Calibration(NamedTuple):
    """The rows whose probability is at least `low` and below `high`, or is 1."""

    low: float
    high: float
    rows: float
    predicted: float
    rate: float


def log_loss(of_actual: Floats, weights: Floats) -> float:
    """The mean of -ln p, where p is the probability that a row's own class was given."""
    return float(np.average(-np.log(of_actual.clip(LEAST_PROBABILITY, 1 - LEAST_PROBABILITY)), weights=weights))


class Ranking:
    def __init__(self, scores: Floats, is_positive: NDArray[np.bool_], weights: Floats) -> None:
        self.scores, self.is_positive, self.weights = scores, is_positive, weights
        self.total, self.positives = float(weights.sum()), float(weights[is_positive].sum())
        self.rate = self.positives / self.total

    @cached_property
    def curve(self) -> Curve:
        return curve(self.scores, self.is_positive, self.weights)

    @property
    def log_loss(self) -> float:
        return log_loss(np.where(self.is_positive, self.scores, 1 - self.scores), self.weights)

    @property
    def brier(self) -> float:
        return float(np.average((self.scores - self.is_positive) ** 2, weights=self.weights))

    @property
    def lift(self) -> float:
        """The lift of the top tenth."""
        return self.gains[0].lift

    @cached_property
    def gains(self) -> list[Gain]:
        """Where a tenth ends among tied rows, it gets its share of their positives, as a random order would give it."""
        tops = np.arange(11) / 10
        found = np.interp(tops * self.total, self.curve.true_positives + self.curve.false_positives, self.curve[0])
        rates, cumulative = np.diff(found) * 10 / self.total, found[1:] / (tops[1:] * self.total)
        return [
            Gain(top, rate, so_far, _ratio(so_far, self.rate), _ratio(hits, self.positives))
            for top, rate, so_far, hits in np.column_stack([tops[1:], rates, cumulative, found[1:]]).tolist()
        ]

    def at(self, threshold: float) -> Threshold:
        called = self.scores >= threshold - TIE
        rows, hits = float(self.weights[called].sum()), float(self.weights[called & self.is_positive].sum())
        shares = _ratio(hits, rows), _ratio(hits, self.positives), _ratio(rows - hits, self.total - self.positives)
        return Threshold(threshold, rows, rows / self.total, *shares)

    @property
    def thresholds(self) -> list[Threshold]:
        return list(map(self.at, THRESHOLDS))

    @property
    def calibration(self) -> list[Calibration]:
        """The ranges are narrow near 0, where most rows of a rare class are. Those without rows are left out."""
        places, edges = np.searchsorted(THRESHOLDS, self.scores + TIE, side="right"), (0.0, *THRESHOLDS, 1.0)
        sums = (np.bincount(places, self.weights * own).tolist() for own in (1, self.scores, self.is_positive))
        return [
            Calibration(edges[place], edges[place + 1], rows, predicted / rows, hits / rows)
            for place, (rows, predicted, hits) in enumerate(zip(*sums, strict=True))
            if rows
        ]


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole > 0 else math.nan
