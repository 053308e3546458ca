"""What the grower finds at one node, asked of the grower itself."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from treecli.kernels.arrays import FloatGrid, Floats, Ints, NDArray
from treecli.kernels.constants import EPSILON, GINI, MIN_DISTANCE, MULTIWAY, THRESHOLD
from treecli.kernels.rows.workspace import Workspace
from treecli.kernels.tree.grower import Grower
from treecli.learn.tree.context import TrainingContext
from treecli.models.impurity import class_table, entropy, gain, gini_impurity, shares_of
from treecli.models.thresholds import shortened


class Candidate(NamedTuple):
    """An attribute's best test. Gains count only the rows whose value is known, as a share of all."""

    position: int
    test: float | tuple[int, ...] | None  # a threshold or a set of labels; () for a branch for each label
    gain: float = 0
    gini_gain: float = 0
    penalty: float = 0
    information: float = 0
    merit: float = -1  # what the choice went by
    obstacle: str = "no split"  # or "too small", "penalty", "min gain", "below average", "many values", or ""
    allowed: bool = False  # by -M and the penalty
    averaged: bool = False  # it counts in the average gain
    known: float = 1  # the share of the weight whose value is known
    threshold: float = 0  # with all its digits

    @property
    def ratio(self) -> float:
        return (self.gain - self.penalty) / self.information if self.information else 0.0


class Boundaries(NamedTuple):
    """Between each two neighbouring values of a number."""

    values: Floats
    left: FloatGrid  # the class weights up to each boundary
    right: FloatGrid
    gains: Floats
    changes_class: NDArray[np.bool_]  # no others gain more than the best of these (Fayyad and Irani)
    too_light: NDArray[np.bool_]  # on one side, for `minimum`
    too_close: NDArray[np.bool_]  # the two values, for C4.5
    tied: NDArray[np.bool_]  # with the best
    minimum: float
    best: int | None

    @property
    def allowed(self) -> NDArray[np.bool_]:
        return ~(self.too_light | self.too_close)


@dataclass(frozen=True, eq=False)
class NodeSearch:
    context: TrainingContext
    rows: Ints
    weights: Floats
    grower: Grower
    winner: int | None  # a position

    @classmethod
    def of(cls, context: TrainingContext, whole: Workspace, rows: Ints, weights: Floats) -> "NodeSearch":
        """`whole` is an unused workspace of `rows`, and `weights` says how much of each is at the node."""
        grower = Grower(whole.select(weights), context.config, 0)
        grower.search.thorough = True
        grower.search.run()
        winner = grower.choose()
        return cls(context, rows[weights > 0], weights[weights > 0], grower, winner if winner >= 0 else None)

    def candidates(self) -> list[Candidate]:
        return [self.candidate(position) for position in self.context.sample.schema.inputs]

    def candidate(self, position: int) -> Candidate:
        found, nodes = self.grower.candidates, self.grower.nodes
        config = self.context.config
        allowed = bool(found.valid[position])
        averaged = allowed and not config.many_valued[position]
        if not self.can_split(position):
            return Candidate(position, None, allowed=allowed, averaged=averaged)
        root = self.grower.try_split(position)
        labels = tuple(np.asarray(nodes.values)[nodes.value_start[root] :][: nodes.value_count[root]].tolist())
        test: float | tuple[int, ...] = () if nodes.kind[root] == MULTIWAY else labels
        if nodes.kind[root] == THRESHOLD:
            test = float(shortened(np.array([nodes.threshold[root]]), self.context.numbers(position))[0])
        branches = self.branches(position, nodes.threshold[root] if nodes.kind[root] == THRESHOLD else test)
        known = branches.sum() / self.weights.sum()
        gains = [known * gain(branches), known * gain(branches, gini=True)]
        gains[config.criterion == GINI] = found.gain[position] + found.penalty[position]
        penalty, information, merit = (
            float(scores[position]) for scores in (found.penalty, found.split_information, found.score)
        )
        scores = float(gains[0]), float(gains[1]), penalty, information, merit
        obstacle = self._obstacle(position, nodes.kind[root] == MULTIWAY)
        return Candidate(position, test, *scores, obstacle, allowed, averaged, float(known), nodes.threshold[root])

    def _obstacle(self, position: int, is_multiway: bool) -> str:
        found, config = self.grower.candidates, self.context.config
        if not found.valid[position]:
            return "penalty" if found.penalty[position] else "too small" if is_multiway else ""
        if found.score[position] >= 0:
            return ""
        if found.gain[position] < config.min_gain:
            return "min gain"
        return "below average" if (np.asarray(found.valid) > np.asarray(config.many_valued)).any() else "many values"

    def can_split(self, position: int) -> bool:
        found, config = self.grower.candidates, self.context.config
        if self.context.columns.nominal[position] and not (config.one_value or config.subsets):
            return bool(np.count_nonzero(self.branches(position, ()).sum(axis=1)) > 1)
        return bool(found.gain[position] + found.penalty[position] > 0 or found.fallback[position])

    def impurity(self, counts: Any) -> Any:
        """By the learner's criterion, along the last axis."""
        return gini_impurity(counts) if self.context.config.criterion == GINI else entropy(counts)

    def impurities(self, branches: FloatGrid) -> tuple[float, float, float]:
        """Before a split, on average after it, and the share of the node's weight that is in its `branches`."""
        before = float(self.impurity(branches.sum(axis=0)))
        after = float(shares_of(branches.sum(axis=1)) @ self.impurity(branches))
        return before, min(after, before), float(branches.sum() / self.weights.sum())

    def branches(self, position: int, test: float | tuple[int, ...]) -> FloatGrid:
        """[branch, class] of the rows whose value is known."""
        table = self.context.sample.table
        values, size = table.column(position, self.rows), len(table.schema.attributes[position].values)
        if not isinstance(test, tuple):
            values, size = np.where(np.isnan(values), -1, values > test), 2
        elif test:
            values, size = np.where(values < 0, -1, ~np.isin(values, test)), 2
        return class_table(values, table.classes[self.rows], self.weights, len(table.schema.classes), size)[1:]

    def boundaries(self, position: int) -> Boundaries:
        table, found = self.context.sample.table, self.grower.candidates
        numbers = table.column(position, self.rows)
        values = np.unique(numbers[~np.isnan(numbers)])
        codes = np.where(np.isnan(numbers), -1, np.searchsorted(values, numbers))
        counts = class_table(codes, table.classes[self.rows], self.weights, len(table.schema.classes))[1:]
        left = np.cumsum(counts, axis=0)[:-1]
        right, impurity = (counts.sum(axis=0) - left).clip(0), self.impurity
        remaining = left.sum(axis=1) * impurity(left) + right.sum(axis=1) * impurity(right)
        gains = (counts.sum() * impurity(counts.sum(axis=0)) - remaining).clip(0) / self.weights.sum()
        changes_class = np.count_nonzero(counts[:-1] + counts[1:], axis=1) > 1
        minimum = float(found.minimum[position])
        too_light = np.minimum(left.sum(axis=1), right.sum(axis=1)) <= minimum - EPSILON
        too_close = values[:-1] + MIN_DISTANCE * bool(self.context.columns.close_ranks[position]) >= values[1:]
        best, tied = None, np.zeros(len(gains), bool)
        if self.can_split(position):
            best = int(np.searchsorted(values, table.distinct(position)[found.below[position]]))
            tied = ~(too_light | too_close) & (gains >= gains[best] - 1e-12)
            tied[best] = False
        return Boundaries(values, left, right, gains, changes_class, too_light, too_close, tied, minimum, best)
