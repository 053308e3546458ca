"""The attribute to predict. It answers for the rows wherever a class and a number differ."""

import math
from abc import ABC, abstractmethod
from typing import Any, ClassVar, NamedTuple

import numpy as np

from treecli.data.schema import Attribute
from treecli.kernels.arrays import FloatGrid, Floats, Ints, NDArray
from treecli.kernels.table.shuffle import group_by_class


class Scaling(NamedTuple):
    """Kernels get a numeric target as (y - origin) / unit, so that their sums of squares keep its digits."""

    origin: float = 0.0
    unit: float = 1.0


class Target(ABC):
    """A target's value in each row of one table.

    To kernels and to folds a numeric target is a single class with a number beside it, so both kinds have `classes`.
    """

    kind: ClassVar[str]
    measure: ClassVar[str]  # It names the figure that `score` gives.

    attribute: Attribute
    values: NDArray[Any]  # These are class codes with -1, or numbers with NaN, for a missing one.
    classes: Ints  # A row without a target has -1.
    class_count: int
    width: int  # This many statistics sum up a set of rows: see `kernels.tree.nodes`.

    def labelled(self, rows: Ints) -> Ints:
        """Return those of the rows that have a target."""
        known = self.classes[rows] >= 0
        return rows if known.all() else rows[known]

    @abstractmethod
    def in_fold_order(self, rows: Ints, folds: int) -> Ints:
        """Put shuffled rows in the order from which Weka cuts that many folds, one after the other."""

    @abstractmethod
    def strata(self, rows: Ints) -> NDArray[Any]:
        """A key for each row, by which to sort rows before taking every so many as a fair sample."""

    @abstractmethod
    def bands(self, rows: Ints, count: int) -> Ints:
        """Number the runs of like targets in rows that are sorted by `strata`: classes, or so many quantile ranges."""

    @abstractmethod
    def true_scores(self, rows: Ints) -> FloatGrid:
        """Return the scores that a faultless model would give labelled rows."""

    @abstractmethod
    def scaling(self, rows: Ints) -> Scaling:
        """Return the scaling that suits the given labelled rows."""

    @abstractmethod
    def scaled(self, scaling: Scaling) -> Floats:
        """Return each row's number as kernels take it. For a class this is empty."""

    @abstractmethod
    def total_score(self, predicted: NDArray[Any], rows: Ints, weights: Floats) -> float:
        """Return the weight of the rows that are predicted rightly, or their weighted sum of squared errors."""

    @abstractmethod
    def score(self, mean: float) -> float:
        """Return the headline figure of a model, from its `total_score` per unit of weight."""


class NominalTarget(Target):
    kind = "nominal"
    measure = "accuracy"

    def __init__(self, attribute: Attribute, codes: Ints) -> None:
        self.attribute, self.values, self.classes = attribute, codes, codes
        self.class_count = self.width = len(attribute.values)

    def in_fold_order(self, rows: Ints, folds: int) -> Ints:
        rows = rows.copy()
        group_by_class(rows, self.classes[rows])
        return dealt(rows, folds)

    def strata(self, rows: Ints) -> Ints:
        return self.classes[rows]

    def bands(self, rows: Ints, count: int) -> Ints:
        return self.classes[rows]

    def true_scores(self, rows: Ints) -> FloatGrid:
        return (self.classes[rows, None] == np.arange(self.class_count)).astype(np.float64)

    def scaling(self, rows: Ints) -> Scaling:
        return Scaling()

    def scaled(self, scaling: Scaling) -> Floats:
        return np.empty(0)

    def total_score(self, predicted: Ints, rows: Ints, weights: Floats) -> float:
        return float(weights[rows][predicted == self.classes[rows]].sum())

    def score(self, mean: float) -> float:
        return min(mean, 1.0)


class NumericTarget(Target):
    kind = "numeric"
    measure = "rmse"

    def __init__(self, attribute: Attribute, values: Floats) -> None:
        self.attribute, self.values = attribute, values
        self.classes, self.class_count, self.width = -np.isnan(values).astype(np.int32), 1, 3

    def in_fold_order(self, rows: Ints, folds: int) -> Ints:
        return rows

    def strata(self, rows: Ints) -> Floats:
        return self.values[rows]

    def bands(self, rows: Ints, count: int) -> Ints:
        return (np.arange(len(rows)) * count // len(rows)).astype(np.int32)

    def true_scores(self, rows: Ints) -> FloatGrid:
        return self.values[rows, None]

    def scaling(self, rows: Ints) -> Scaling:
        """The median stays among most rows whatever the outliers, and dividing by a power of two is exact."""
        values = self.values[rows]
        median = float(np.partition(values, len(values) // 2)[len(values) // 2])
        return Scaling(median, 2.0 ** math.frexp(float(np.abs(values - median).mean()))[1])

    def scaled(self, scaling: Scaling) -> Floats:
        offsets = self.values - scaling.origin
        if abs(scaling.origin) > 1e3 * scaling.unit:
            # Past the origin's fifteenth digit there is only rounding, which would settle ties between tests.
            offsets = offsets.round(14 - math.floor(math.log10(abs(scaling.origin))))
        return offsets / scaling.unit

    def total_score(self, predicted: Floats, rows: Ints, weights: Floats) -> float:
        return float((weights[rows] * (predicted - self.values[rows]) ** 2).sum())

    def score(self, mean: float) -> float:
        return math.sqrt(mean)


def dealt(rows: Ints, folds: int) -> Ints:
    """Deal rows out like cards, and put the hands one after the other."""
    return np.concatenate([rows[hand::folds] for hand in range(folds)])
