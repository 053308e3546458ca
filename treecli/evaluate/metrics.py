"""Weka's statistics for a set of trials, pooled over their rows. What is undefined is NaN."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from treecli.data.table import Table
from treecli.evaluate.curves import Curve, curve
from treecli.evaluate.resampling import FoldPredictions
from treecli.kernels.arrays import FloatGrid, Floats
from treecli.models.model import Model
from treecli.models.outcomes import majority
from treecli.support.errors import DataError
from treecli.support.threads import in_threads

CLASS_MEASURES = ("tp_rate", "fp_rate", "precision", "recall", "f_measure", "mcc", "roc_area", "prc_area")


class Evaluation:
    """Each statistic is worked out when it is first asked for."""

    def __init__(
        self, table: Table, trials: Sequence[FoldPredictions], title: str = "", mistake_costs: FloatGrid | None = None
    ) -> None:
        self.table = table
        self.trials = trials
        self.title = title
        self.full_model: Callable[[], Model] | None = None  # for views that show it
        self.mistake_costs = mistake_costs
        self.classes = table.schema.classes
        rows = np.concatenate([trial.rows for trial in trials])
        self._labelled = table.classes[rows] >= 0
        weights = np.concatenate([trial.weights for trial in trials])
        self.unlabelled = float(weights[~self._labelled].sum())
        self.actual = table.classes[rows[self._labelled]]
        self.weights = weights[self._labelled]
        self.instances = float(self.weights.sum())
        if self.instances == 0:
            raise DataError("no row to test on has a class and a weight", table.source)

    @cached_property
    def confusion(self) -> FloatGrid:
        """[actual, predicted]"""
        size = len(self.classes)
        cells = self.actual * size + self._pooled("predicted")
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

    @property
    def mae(self) -> float:
        return self._model_errors[0]

    @property
    def rmse(self) -> float:
        return self._model_errors[1]

    @property
    def rae(self) -> float:
        """As a share of the error of always giving the training rows' class frequencies."""
        return self.mae / self._prior_errors[0] if self._prior_errors[0] else math.nan

    @property
    def rrse(self) -> float:
        return self.rmse / self._prior_errors[1] if self._prior_errors[1] else math.nan

    @cached_property
    def baseline(self) -> float:
        """The accuracy of always predicting the training rows' majority class."""
        majorities = majority(np.array([trial.prior.counts[0] for trial in self.trials]))
        return self._mean(majorities[self._trial_of_row] == self.actual)

    @property
    def size(self) -> float:
        """The mean number of non-empty leaves, or of rules."""
        return sum(trial.size for trial in self.trials) / len(self.trials)

    @property
    def total_cost(self) -> float | None:
        if self.mistake_costs is None:
            return None
        return float((self.confusion * self.mistake_costs).sum())

    @property
    def average_cost(self) -> float:
        return math.nan if self.total_cost is None else self.total_cost / self.instances

    @property
    def mean_test_cost(self) -> float | None:
        return None if self.trials[0].test_costs is None else self._mean(self._pooled("test_costs"))

    def curve(self, label: int) -> Curve:
        return curve(np.ascontiguousarray(self._probabilities[:, label]), self.actual == label, self.weights)

    @cached_property
    def per_class(self) -> dict[str, Floats]:
        hits = self.confusion.diagonal()
        false_alarms, misses = self.confusion.sum(axis=0) - hits, self.confusion.sum(axis=1) - hits
        others = (self.confusion.sum(axis=1).sum() - self.confusion.sum(axis=1)).clip(0)
        rejections = (others - false_alarms).clip(0)
        with np.errstate(invalid="ignore", divide="ignore"):
            precision, recall = hits / (hits + false_alarms), hits / (hits + misses)
            f_measure = np.where(precision + recall == 0, 0, 2 * precision * recall / (precision + recall))
            spread = np.sqrt((hits + false_alarms) * (hits + misses) * others * (rejections + misses))
            mcc = np.where(spread > 0, (hits * rejections - false_alarms * misses) / spread, np.nan)
            fp_rate = false_alarms / others
        assert len(self._probabilities)  # pooled here, before the threads would each do so
        areas = np.array([(c.roc_area, c.prc_area) for c in in_threads(self.curve, range(len(self.classes)))])
        return dict(zip(CLASS_MEASURES, (recall, fp_rate, precision, recall, f_measure, mcc, *areas.T), strict=True))

    @cached_property
    def weighted_average(self) -> dict[str, float]:
        totals = self.confusion.sum(axis=1)
        occurs = totals > 0
        return {name: float(np.average(v[occurs], weights=totals[occurs])) for name, v in self.per_class.items()}

    def _pooled(self, field: str) -> Any:
        values = np.concatenate([getattr(trial, field) for trial in self.trials])
        return values if len(values) == len(self.actual) else values[self._labelled]

    def _mean(self, by_row: Any) -> float:
        return float((by_row * self.weights).sum()) / self.instances

    def _widened(self, grid: FloatGrid) -> FloatGrid:
        """A test file may have classes that the model never saw."""
        unseen = len(self.classes) - grid.shape[1]
        return np.pad(grid, ((0, 0), (0, unseen))) if unseen else grid

    @cached_property
    def _probabilities(self) -> FloatGrid:
        return self._widened(self._pooled("scores"))

    @cached_property
    def _trial_of_row(self) -> Any:
        return np.repeat(np.arange(len(self.trials)), [len(trial.rows) for trial in self.trials])[self._labelled]

    @cached_property
    def _model_errors(self) -> tuple[float, float]:
        return self._errors(self._probabilities, np.arange(len(self.actual)))

    @cached_property
    def _prior_errors(self) -> tuple[float, float]:
        smoothed = self._widened(np.array([trial.prior.counts[0] for trial in self.trials])) + 1
        return self._errors(smoothed / smoothed.sum(axis=1, keepdims=True), self._trial_of_row)

    def _errors(self, distributions: FloatGrid, of_row: Any) -> tuple[float, float]:
        """The mean absolute and the root mean squared error, where each row has one of the distributions."""
        right = distributions[of_row, self.actual]
        absolute = distributions.sum(axis=1)[of_row] - right + np.abs(1 - right)
        squared = np.einsum("ij,ij->i", distributions, distributions)[of_row] - right**2 + (1 - right) ** 2
        return self._mean(absolute) / len(self.classes), math.sqrt(max(self._mean(squared), 0) / len(self.classes))
