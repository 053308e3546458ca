"""The statistics of a nominal target."""

import math
from functools import cached_property

import numpy as np

from treecli.evaluate.metrics.curves import Curve, curve
from treecli.evaluate.metrics.pooled import Errors, Evaluation
from treecli.kernels.arrays import FloatGrid, Floats, Longs
from treecli.models.outcomes import TIE, majority
from treecli.support.threads import in_threads
lazy from treecli.evaluate.metrics.ranking import Ranking, log_loss

CLASS_MEASURES = ("tp_rate", "fp_rate", "precision", "recall", "f_measure", "mcc", "roc_area", "prc_area")


class ClassEvaluation(Evaluation):
    measures = (
        "accuracy", "kappa", "mae", "rmse", "precision", "f_measure", "mcc", "roc_area", "prc_area", "average_cost",
        "size",
    )  # fmt: skip
    further_measures = ("recall", "log_loss", "brier", "lift")

    @property
    def classes(self) -> tuple[str, ...]:
        return self.table.schema.classes

    @cached_property
    def confusion(self) -> FloatGrid:
        """The weight of the rows in each cell [actual, predicted]."""
        size = len(self.classes)
        cells = self.actual * size + self.predicted
        return np.bincount(cells, self.weights, size * size).astype(np.float64).reshape(size, size)

    @property
    def correct(self) -> float:
        return float(self.confusion.trace())

    @property
    def accuracy(self) -> float:
        return min(self.correct / self.instances, 1.0)

    @property
    def kappa(self) -> float:
        by_chance = float((self.confusion.sum(axis=0) * self.confusion.sum(axis=1)).sum()) / self.instances**2
        return (self.accuracy - by_chance) / (1 - by_chance) if by_chance < 1 else 1.0

    @cached_property
    def errors(self) -> Errors:
        return self._errors(self._probabilities, np.arange(len(self.actual)))

    @cached_property
    def prior_errors(self) -> Errors:
        smoothed = self._widened(self._training_counts) + 1
        return self._errors(smoothed / smoothed.sum(axis=1, keepdims=True), self._fold_of_row)

    @cached_property
    def baseline(self) -> float:
        return self._mean(majority(self._training_counts)[self._fold_of_row] == self.actual)

    @property
    def loss(self) -> float:
        return 1 - self.accuracy if self.total_cost is None else self.total_cost

    @property
    def total_cost(self) -> float | None:
        if self.mistake_costs is None:
            return None
        return float((self.confusion * self.mistake_costs).sum())

    @property
    def average_cost(self) -> float:
        return math.nan if self.total_cost is None else self.total_cost / self.instances

    @property
    def beats_baseline(self) -> bool:
        if self.mistake_costs is not None:
            return self.loss < float((self.confusion.sum(axis=1) @ self.mistake_costs).min())
        if self.positive is not None:
            return not self.ranking.curve.roc_area <= 0.5 + TIE
        return self.kappa > TIE if self.folds[0].weighs_classes else self.accuracy > self.baseline + TIE

    @cached_property
    def ranking(self) -> Ranking:
        return self._ranking(np.ascontiguousarray(self._probabilities[:, self.positive]))

    @cached_property
    def prior_ranking(self) -> Ranking:
        """Each row gets the rate of the positive class among its fold's training rows."""
        return self._ranking(np.array([fold.prior.votes[0, self.positive] for fold in self.folds])[self._fold_of_row])

    def _ranking(self, scores: Floats) -> Ranking:
        assert self.positive is not None
        return Ranking(scores, self.actual == self.positive, self.weights)

    @property
    def log_loss(self) -> float:
        """It is that of the positive class against the rest, or else of all the classes."""
        if self.positive is not None:
            return self.ranking.log_loss
        return log_loss(self._probabilities[np.arange(len(self.actual)), self.actual], self.weights)

    @property
    def brier(self) -> float:
        """Without a positive class it is the sum over all classes. As in scikit-learn, that is halved for two."""
        if self.positive is not None:
            return self.ranking.brier
        return self.rmse**2 * (len(self.classes) if len(self.classes) > 2 else 1)

    def of_interest(self, measure: str) -> float:
        """One of the `CLASS_MEASURES` for the positive class, or else its weighted average."""
        return (
            self.weighted_average[measure] if self.positive is None else float(self.per_class[measure][self.positive])
        )

    def curve(self, positive: int) -> Curve:
        return curve(np.ascontiguousarray(self._probabilities[:, positive]), self.actual == positive, self.weights)

    @cached_property
    def per_class(self) -> dict[str, Floats]:
        true_positives = self.confusion.diagonal()
        false_positives, false_negatives = (
            self.confusion.sum(axis=0) - true_positives,
            self.confusion.sum(axis=1) - true_positives,
        )
        others = (self.confusion.sum(axis=1).sum() - self.confusion.sum(axis=1)).clip(0)
        true_negatives = (others - false_positives).clip(0)
        with np.errstate(invalid="ignore", divide="ignore"):
            precision, recall = (
                true_positives / (true_positives + false_positives),
                true_positives / (true_positives + false_negatives),
            )
            f_measure = np.where(precision + recall == 0, 0, 2 * precision * recall / (precision + recall))
            denominator = np.sqrt(
                (true_positives + false_positives)
                * (true_positives + false_negatives)
                * others
                * (true_negatives + false_negatives)
            )
            mcc = np.where(
                denominator > 0,
                (true_positives * true_negatives - false_positives * false_negatives) / denominator,
                np.nan,
            )
            fp_rate = false_positives / others
        assert len(self._probabilities)  # They are pooled here, or each thread would do so.
        areas = np.array([(c.roc_area, c.prc_area) for c in in_threads(self.curve, range(len(self.classes)))])
        return dict(zip(CLASS_MEASURES, (recall, fp_rate, precision, recall, f_measure, mcc, *areas.T), strict=True))

    @cached_property
    def weighted_average(self) -> dict[str, float]:
        totals = self.confusion.sum(axis=1)
        occurs = totals > 0
        return {name: float(np.average(v[occurs], weights=totals[occurs])) for name, v in self.per_class.items()}

    def _widened(self, grid: FloatGrid) -> FloatGrid:
        """A test file may have classes that the model never saw."""
        unseen = len(self.classes) - grid.shape[1]
        return np.pad(grid, ((0, 0), (0, unseen))) if unseen else grid

    @cached_property
    def _probabilities(self) -> FloatGrid:
        return self._widened(self._pooled("scores"))

    @property
    def _training_counts(self) -> FloatGrid:
        return np.array([fold.prior.counts[0] for fold in self.folds])

    def _errors(self, distributions: FloatGrid, of_row: Longs) -> Errors:
        """The mean absolute and the root mean squared error, where each row has one of the distributions."""
        right = distributions[of_row, self.actual]
        absolute = distributions.sum(axis=1)[of_row] - right + np.abs(1 - right)
        squared = np.einsum("ij,ij->i", distributions, distributions)[of_row] - right**2 + (1 - right) ** 2
        size = len(self.classes)
        return Errors(self._mean(absolute) / size, math.sqrt(max(self._mean(squared), 0) / size))
