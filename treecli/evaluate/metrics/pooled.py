"""What every evaluation has, whatever its target. Statistics are pooled over the test rows of all the folds."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np

from treecli.data.table import Table
from treecli.evaluate.resampling import FoldPredictions
from treecli.kernels.arrays import FloatGrid, Longs, NDArray
from treecli.models.model import Model
from treecli.support.errors import DataError


class Errors(NamedTuple):
    mae: float
    rmse: float


class Evaluation(ABC):
    """Each statistic is worked out when it is first asked for, and one that is undefined is NaN."""

    measures: ClassVar[tuple[str, ...]]  # An experiment can compare these, and the first is its default.
    further_measures: ClassVar[tuple[str, ...]] = ()  # A results file has these only if they are asked for.
    in_target_units: ClassVar[tuple[str, ...]] = ()  # These measures cannot be averaged over data sets.

    def __init__(
        self, table: Table, folds: Sequence[FoldPredictions], title: str = "", mistake_costs: FloatGrid | None = None
    ) -> None:
        self.table = table
        self.folds = folds
        self.title = title
        self.full_model: Callable[[], Model] | None = None  # It gives the model of all the training rows.
        self.drifting: Model | None = None  # A tree or rule set that is tested on another file has its drift shown.
        self.mistake_costs = mistake_costs
        self.positive = folds[0].positive
        rows = np.concatenate([fold.rows for fold in folds])
        self._labelled = table.classes[rows] >= 0
        weights = np.concatenate([fold.weights for fold in folds])
        self.unlabelled = float(weights[~self._labelled].sum())
        self.actual = table.target.values[rows[self._labelled]]
        self.weights = weights[self._labelled]
        self.instances = float(self.weights.sum())
        if self.instances == 0:
            raise DataError("no row to test on has a target and a weight", table.source)

    @classmethod
    def check_measures(cls, wanted: Iterable[str], table: Table) -> None:
        known, target = (*cls.measures, *cls.further_measures), table.target
        if unknown := next((name for name in wanted if name not in known), None):
            cause = f"{target.attribute.name!r} is {target.kind}, so --metric is one of {', '.join(known)}"
            raise DataError(f"{cause}, not {unknown}", table.source)

    @cached_property
    def predicted(self) -> NDArray[Any]:
        """The class or the number that was predicted for each of the rows of `actual`."""
        return self._pooled("predicted")

    @property
    @abstractmethod
    def errors(self) -> Errors:
        """The errors of the models' predictions."""

    @property
    @abstractmethod
    def prior_errors(self) -> Errors:
        """The errors of always giving the class frequencies, or the mean, of each fold's training rows."""

    @property
    @abstractmethod
    def baseline(self) -> float:
        """The first of the `measures` for ZeroR, which a model has to beat."""

    @property
    @abstractmethod
    def loss(self) -> float:
        """The figure that tuning minimizes."""

    @property
    @abstractmethod
    def beats_baseline(self) -> bool:
        """Whether the model does better than one that ignores the attributes, at what it was made for."""

    @property
    def mae(self) -> float:
        return self.errors.mae

    @property
    def rmse(self) -> float:
        return self.errors.rmse

    @property
    def rae(self) -> float:
        return self.mae / self.prior_errors.mae if self.prior_errors.mae else math.nan

    @property
    def rrse(self) -> float:
        return self.rmse / self.prior_errors.rmse if self.prior_errors.rmse else math.nan

    @property
    def size(self) -> float:
        """The mean number of non-empty leaves, or of rules."""
        return sum(fold.size for fold in self.folds) / len(self.folds)

    @property
    def mean_test_cost(self) -> float | None:
        return None if self.folds[0].test_costs is None else self._mean(self._pooled("test_costs"))

    def _pooled(self, field: str) -> NDArray[Any]:
        values = np.concatenate([getattr(fold, field) for fold in self.folds])
        return values if len(values) == len(self.actual) else values[self._labelled]

    def _mean(self, by_row: NDArray[Any]) -> float:
        return float((by_row * self.weights).sum()) / self.instances

    @cached_property
    def _fold_of_row(self) -> Longs:
        return np.repeat(np.arange(len(self.folds)), [len(fold.rows) for fold in self.folds])[self._labelled]
