"""The split criteria in their textbook forms, for any set of rows. The grower has its own, incremental, forms."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from treecli.data.target import Scaling, Target
from treecli.kernels import constants
from treecli.kernels.arrays import FloatGrid, Floats, Ints
from treecli.models.impurity import class_table, entropy, gini_impurity, shares_of
from treecli.models.outcomes import Outcomes, outcomes_of


class TextbookCriterion(NamedTuple):
    impurity_name: str
    gain_name: str
    impurity: Callable[[Outcomes], Floats]
    has_target_unit: bool = False  # Otherwise its figures are between 0 and a few bits, whatever the data.


def _error_rate(outcomes: Outcomes) -> Floats:
    return np.where(outcomes.weight > 0, 1 - shares_of(outcomes.counts).max(axis=1), 0)


ENTROPY = TextbookCriterion("entropy", "gain", lambda outcomes: entropy(outcomes.counts))
GINI = TextbookCriterion("Gini impurity", "Gini gain", lambda outcomes: gini_impurity(outcomes.counts))
ERROR_RATE = TextbookCriterion("error rate", "error reduction", _error_rate)
VARIANCE = TextbookCriterion("variance", "variance reduction", lambda outcomes: outcomes.impurity, has_target_unit=True)

# For each of the grower's criteria, its textbook form and all those that are shown beside it.
CRITERIA: dict[int, tuple[TextbookCriterion, tuple[TextbookCriterion, ...]]] = {
    constants.ENTROPY: (ENTROPY, (ENTROPY, GINI)),
    constants.GINI: (GINI, (ENTROPY, GINI)),
    constants.MISCLASSIFICATION: (ERROR_RATE, (ENTROPY, GINI, ERROR_RATE)),
    constants.SQUARED_ERROR: (VARIANCE, (VARIANCE,)),
}


class Split(NamedTuple):
    """How a test divides those of a node's rows whose value is known."""

    whole: Outcomes  # It has one place, for all those rows.
    branches: Outcomes
    known: float  # This is their share of the node's weight.

    def before(self, criterion: TextbookCriterion) -> float:
        return float(criterion.impurity(self.whole)[0])

    def after(self, criterion: TextbookCriterion) -> float:
        """Return the branches' impurities, each weighted by its share of the rows."""
        after = float((shares_of(self.branches.weight) * criterion.impurity(self.branches)).sum())
        before = self.before(criterion)
        return after if before - after > 1e-14 * (before if criterion.has_target_unit else 1) else before

    def gain(self, criterion: TextbookCriterion) -> float:
        return self.known * (self.before(criterion) - self.after(criterion))


class RowStatistics:
    """It sums weighted rows into the statistics that `kernels.tree.nodes` describes."""

    def __init__(self, target: Target, rows: Ints, weights: Floats, scaling: Scaling) -> None:
        self.target, self.weights, self.scaling = target, weights, scaling
        self._classes, scaled = target.classes[rows], target.scaled(scaling)
        self._moments = [weights * scaled[rows] ** power for power in range(1, target.width - target.class_count + 1)]

    def by_code(self, codes: Ints, size: int) -> FloatGrid:
        """Sum the rows by [code, statistic]. A row whose code is -1 is left out."""
        counts = class_table(codes, self._classes, self.weights, self.target.class_count, size)
        return np.column_stack([counts, *(np.bincount(codes + 1, sums, size + 1) for sums in self._moments)])[1:]

    def total(self) -> Floats:
        return self.by_code(np.zeros(len(self.weights), np.int32), 1).ravel()

    def outcomes(self, statistics: FloatGrid) -> Outcomes:
        return outcomes_of(self.target, statistics, self.scaling)

    def split(self, branches: FloatGrid) -> Split:
        whole = self.outcomes(branches.sum(axis=0, keepdims=True))
        return Split(whole, self.outcomes(branches), float(whole.weight[0] / self.weights.sum()))
