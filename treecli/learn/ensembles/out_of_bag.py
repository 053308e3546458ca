"""Judging an ensemble by its own training rows, each predicted by the members whose bags lack it."""

import numpy as np

from treecli.data.sample import Sample
from treecli.kernels.arrays import FloatGrid, Ints
from treecli.models.ensemble import OutOfBag
from treecli.models.outcomes import outcome_of_rows


class OutOfBagScores:
    """The running mean of the scores that each of `rows` gets. Members are added in their order, for exact sums."""

    def __init__(self, sample: Sample, rows: Ints, width: int) -> None:
        self.sample, self.rows = sample, rows
        self._sums = np.zeros((len(rows), width))
        self._members = np.zeros(len(rows), np.int32)

    def add(self, places: Ints, scores: FloatGrid) -> None:
        """Add one member's scores for some places in `rows`."""
        self._sums[places] = self._sums.take(places, axis=0) + scores
        self._members[places] += 1

    def means(self) -> tuple[Ints, FloatGrid]:
        """The rows that have a target, a weight and some scores, and their mean scores."""
        judged = (self._members > 0) & (self.sample.target.classes[self.rows] >= 0)
        judged &= self.sample.weights[self.rows] > 0
        return self.rows[judged], self._sums[judged] / self._members[judged, None]

    def estimate(self) -> OutOfBag | None:
        """There is none if every row was in every bag."""
        rows, scores = self.means()
        if not len(rows):
            return None
        target, weights = self.sample.target, self.sample.weights
        predicted = outcome_of_rows(target, rows, weights).decide(scores)
        return OutOfBag(len(rows), target.score(target.total_score(predicted, rows, weights) / weights[rows].sum()))
