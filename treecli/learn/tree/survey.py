"""What the grower finds at one node, asked of the grower itself."""

from typing import Any, NamedTuple

import numpy as np

from treecli.kernels.arrays import FloatGrid, Floats, Ints, NDArray
from treecli.kernels.constants import EPSILON, GAP, MULTIWAY, THRESHOLD
from treecli.kernels.grow import Grower
from treecli.kernels.workspace import Workspace
from treecli.learn.ranking import class_table
from treecli.learn.tree.ground import Ground
from treecli.models.impurity import entropy, gain, gini_impurity, shares_of
from treecli.models.thresholds import shortened
from treecli.support.records import record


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


@record
class Survey:
    ground: Ground
    rows: Ints
    weights: Floats
    grower: Grower
    winner: int | None  # a position

    @classmethod
    def of(cls, ground: Ground, whole: Workspace, rows: Ints, weights: Floats) -> "Survey":
        """`whole` is an unused workspace of `rows`, and `weights` says how much of each is at the node."""
        grower = Grower(whole.select(weights), ground.rules, 0)
        grower.search.thorough = True
        grower.search.run()
        column = grower.choose()
        winner = ground.sample.schema.inputs[column] if column >= 0 else None
        return cls(ground, rows[weights > 0], weights[weights > 0], grower, winner)

    def candidates(self) -> list[Candidate]:
        return [self.candidate(position) for position in self.ground.sample.schema.inputs]

    def candidate(self, position: int) -> Candidate:
        schema, found, nodes = self.ground.sample.schema, self.grower.candidates, self.grower.nodes
        column, rules = schema.inputs.index(position), self.ground.rules
        allowed = bool(found.valid[column])
        averaged = allowed and not rules.many_valued[column]
        if not self.can_split(column):
            return Candidate(position, None, allowed=allowed, averaged=averaged)
        root = self.grower.try_split(column)
        labels = tuple(np.asarray(nodes.labels)[nodes.label_start[root] :][: nodes.label_count[root]].tolist())
        test: float | tuple[int, ...] = () if nodes.kind[root] == MULTIWAY else labels
        if nodes.kind[root] == THRESHOLD:
            test = float(shortened(np.array([nodes.threshold[root]]), self.ground.values(position))[0])
        branches = self.branches(position, nodes.threshold[root] if nodes.kind[root] == THRESHOLD else test)
        known = branches.sum() / self.weights.sum()
        gains = [known * gain(branches), known * gain(branches, gini=True)]
        gains[rules.gini] = found.gain[column] + found.charge[column]
        penalty, information, merit = (
            float(scores[column]) for scores in (found.charge, found.information, found.merit)
        )
        scores = float(gains[0]), float(gains[1]), penalty, information, merit
        obstacle = self._obstacle(column, nodes.kind[root] == MULTIWAY)
        return Candidate(position, test, *scores, obstacle, allowed, averaged, float(known), nodes.threshold[root])

    def _obstacle(self, column: int, is_multiway: bool) -> str:
        found, rules = self.grower.candidates, self.ground.rules
        if not found.valid[column]:
            return "penalty" if found.charge[column] else "too small" if is_multiway else ""
        if found.merit[column] >= 0:
            return ""
        if found.gain[column] < rules.min_gain:
            return "min gain"
        return "below average" if (np.asarray(found.valid) > np.asarray(rules.many_valued)).any() else "many values"

    def can_split(self, column: int) -> bool:
        found, rules = self.grower.candidates, self.ground.rules
        if self.ground.columns.nominal[column] and not (rules.one_label or rules.subsets):
            return bool(np.count_nonzero(self.branches(self.ground.columns.attribute[column], ()).sum(axis=1)) > 1)
        return bool(found.gain[column] + found.charge[column] > 0 or found.fallback[column])

    def impurity(self, counts: Any) -> Any:
        """By the learner's criterion, along the last axis."""
        return gini_impurity(counts) if self.ground.rules.gini else entropy(counts)

    def impurities(self, branches: FloatGrid) -> tuple[float, float, float]:
        """Before a split, on average after it, and the share of the node's weight that is in its `branches`."""
        before = float(self.impurity(branches.sum(axis=0)))
        after = float(shares_of(branches.sum(axis=1)) @ self.impurity(branches))
        return before, min(after, before), float(branches.sum() / self.weights.sum())

    def branches(self, position: int, test: float | tuple[int, ...]) -> FloatGrid:
        """[branch, class] of the rows whose value is known."""
        table = self.ground.sample.table
        values, size = table.column(position, self.rows), len(table.schema.attributes[position].labels)
        if not isinstance(test, tuple):
            values, size = np.where(np.isnan(values), -1, values > test), 2
        elif test:
            values, size = np.where(values < 0, -1, ~np.isin(values, test)), 2
        return class_table(values, table.classes[self.rows], self.weights, len(table.schema.classes), size)[1:]

    def boundaries(self, position: int) -> Boundaries:
        table, found = self.ground.sample.table, self.grower.candidates
        column, numbers = table.schema.inputs.index(position), table.column(position, self.rows)
        values = np.unique(numbers[~np.isnan(numbers)])
        codes = np.where(np.isnan(numbers), -1, np.searchsorted(values, numbers))
        counts = class_table(codes, table.classes[self.rows], self.weights, len(table.schema.classes))[1:]
        left = np.cumsum(counts, axis=0)[:-1]
        right, impurity = (counts.sum(axis=0) - left).clip(0), self.impurity
        remaining = left.sum(axis=1) * impurity(left) + right.sum(axis=1) * impurity(right)
        gains = (counts.sum() * impurity(counts.sum(axis=0)) - remaining).clip(0) / self.weights.sum()
        changes_class = np.count_nonzero(counts[:-1] + counts[1:], axis=1) > 1
        minimum = float(found.minimum[column])
        too_light = np.minimum(left.sum(axis=1), right.sum(axis=1)) <= minimum - EPSILON
        too_close = values[:-1] + GAP * bool(self.ground.columns.reach[column]) >= values[1:]
        best, tied = None, np.zeros(len(gains), bool)
        if self.can_split(column):
            best = int(np.searchsorted(values, table.distinct(position)[found.below[column]]))
            tied = ~(too_light | too_close) & (gains >= gains[best] - 1e-12)
            tied[best] = False
        return Boundaries(values, left, right, gains, changes_class, too_light, too_close, tied, minimum, best)
