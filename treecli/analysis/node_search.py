"""What the grower finds at one node.

The scores and the choice are the grower's own; only the arithmetic is added here.
"""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from treecli.analysis.criteria import CRITERIA, ENTROPY, RowStatistics, Split, TextbookCriterion
from treecli.data.ranks import distinct_values
from treecli.kernels.arrays import Floats, Ints, NDArray
from treecli.kernels.constants import BELOW_AVERAGE, BELOW_MIN_GAIN, EPSILON, MIN_DISTANCE, MULTIWAY, THRESHOLD
from treecli.kernels.rows.workspace import Workspace
from treecli.kernels.tree.grower import Grower
from treecli.learn.tree.context import TrainingContext
from treecli.models.outcomes import Outcomes
from treecli.models.thresholds import shortened

Test = float | tuple[int, ...]  # It is a threshold, or a set of nominal values, or () for a branch for each value.


class Obstacle(StrEnum):
    """What keeps a test from competing. The values are printed, in text and in JSON."""

    NONE = ""
    NO_SPLIT = "no split"
    TOO_SMALL = "too small"
    PENALTY = "penalty"
    MANY_VALUES = "many values"
    MIN_GAIN = "min gain"
    BELOW_AVERAGE = "below average"


RULED_OUT = {BELOW_MIN_GAIN: Obstacle.MIN_GAIN, BELOW_AVERAGE: Obstacle.BELOW_AVERAGE}


class Candidate(NamedTuple):
    """An attribute's best test. A gain is that of the rows whose value is known, times their share of all."""

    position: int
    allowed: bool  # It passes -M and the penalty.
    averaged: bool  # It counts in the average gain.
    test: Test | None = None
    threshold: float = 0  # This has all its digits.
    obstacle: Obstacle = Obstacle.NO_SPLIT
    before: float = 0  # These are the impurities of the rows whose value is known, by the learner's criterion.
    after: float = 0
    known: float = 1
    gains: Mapping[TextbookCriterion, float] = frozendict()
    penalty: float = 0  # It has the unit of the gain.
    split_information: float = 0
    worth: float = 0  # The grower averages this: the gain less the penalty, or what attribute costs make of that.
    score: float = -1  # The choice went by this. Both are in the search's `score_unit`.

    def gain(self, criterion: TextbookCriterion) -> float:
        return self.gains.get(criterion, 0)

    @property
    def ratio(self) -> float:
        return (self.gain(ENTROPY) - self.penalty) / self.split_information if self.split_information else 0.0


class Boundaries(NamedTuple):
    """Each array but `values` has an entry for each boundary between two neighbouring values of a numeric attribute."""

    values: Floats
    left: Outcomes
    right: Outcomes
    after: Floats  # This is the weighted mean of the two sides' impurities.
    gains: Floats
    changes_class: NDArray[np.bool_]  # No others gain more than the best of these (Fayyad and Irani).
    too_small: NDArray[np.bool_]  # One side has less than the `minimum`.
    too_close: NDArray[np.bool_]  # The two values are too close for C4.5.
    tied: NDArray[np.bool_]  # It gains as much as the best.
    minimum: float
    best: int | None

    @property
    def allowed(self) -> NDArray[np.bool_]:
        return ~(self.too_small | self.too_close)


class NodeSearch:
    def __init__(self, context: TrainingContext, whole: Workspace, rows: Ints, weights: Floats) -> None:
        """`whole` is an unused workspace of `rows`, and `weights` says how much of each is at the node."""
        self.context, self.config, self.table = context, context.config, context.sample.table
        self.rows, self.weights = rows[weights > 0], weights[weights > 0]
        self.criterion, self.criteria = CRITERIA[self.config.criterion]
        target = self.table.target
        self.statistics = RowStatistics(target, self.rows, self.weights, target.scaling(self.rows))
        self.impurity = float(self.criterion.impurity(self.statistics.outcomes(self.statistics.total()[None]))[0])
        self.grower = Grower(whole.select(weights), self.config, 0)
        self.grower.search.thorough = True
        self.grower.search.run()
        self.winner = winner if (winner := self.grower.choose()) >= 0 else None

    @property
    def gain_unit(self) -> float:
        """The grower gives a variance reduction as a share of the node's variance."""
        return self.impurity if self.criterion.has_target_unit else 1.0

    def score_unit(self, costs: Mapping[int, float]) -> float:
        """This factor turns the grower's scores into the textbook's, by undoing its rescaling of attribute costs."""
        if not self.config.has_costs:
            return self.gain_unit
        position, cost = next(iter(costs.items()))
        return float(self.config.costs[position] / (1 + cost))

    def ranked(self) -> list[Candidate]:
        """Return each input's candidate, with the winner first."""
        return sorted(
            map(self.candidate, self.table.schema.inputs),
            key=lambda c: (c.position != self.winner, -round(c.score, 9), c.test is None, -c.gain(self.criteria[0])),
        )

    def candidate(self, position: int) -> Candidate:
        found, nodes = self.grower.candidates, self.grower.nodes
        allowed = bool(found.valid[position])
        candidate = Candidate(position, allowed, allowed and not self.config.many_valued[position])
        if not self.can_split(position):
            return candidate
        root = self.grower.try_split(position)
        kind, threshold = nodes.kind[root], nodes.threshold[root]
        values = tuple(np.asarray(nodes.values)[nodes.value_start[root] :][: nodes.value_count[root]].tolist())
        test: Test = () if kind == MULTIWAY else values
        split = self.split(position, threshold if kind == THRESHOLD else test)
        if kind == THRESHOLD:
            test = float(shortened(np.array([threshold]), self.context.numbers(position))[0])
        gains = {criterion: split.gain(criterion) for criterion in self.criteria}
        gains[self.criterion] = (found.gain[position] + found.penalty[position]) * self.gain_unit
        return candidate._replace(
            test=test,
            threshold=threshold,
            obstacle=self._obstacle(position, kind == MULTIWAY),
            before=split.before(self.criterion),
            after=split.after(self.criterion),
            known=split.known,
            gains=gains,
            penalty=found.penalty[position] * self.gain_unit,
            split_information=found.split_information[position],
            worth=found.worth(position),
            score=max(found.score[position], -1),
        )

    def _obstacle(self, position: int, is_multiway: bool) -> Obstacle:
        found = self.grower.candidates
        if not found.valid[position]:
            return Obstacle.PENALTY if found.penalty[position] else Obstacle.TOO_SMALL if is_multiway else Obstacle.NONE
        score = found.score[position]
        return Obstacle.NONE if score >= 0 else RULED_OUT.get(int(score), Obstacle.MANY_VALUES)

    def tolerance(self, candidate: Candidate) -> float:
        """Return how much a candidate's score must beat another's by."""
        return float(self.config.tolerance / self.config.costs[candidate.position])

    def tied(self, candidates: list[Candidate], chosen: int | None) -> list[Candidate]:
        """Return the others that compete, and that the chosen one does not beat."""
        best = next((candidate.score for candidate in candidates if candidate.position == chosen), -1)
        return [
            c for c in candidates if c.position != chosen and c.score > 0 and abs(c.score - best) <= self.tolerance(c)
        ]

    def can_split(self, position: int) -> bool:
        found = self.grower.candidates
        if self.context.columns.nominal[position] and not (self.config.one_value or self.config.subsets):
            return bool(np.count_nonzero(self.split(position, ()).branches.weight) > 1)
        return bool(found.gain[position] + found.penalty[position] > 0 or found.fallback[position])

    def split(self, position: int, test: Test) -> Split:
        codes, size = self.table.column(position, self.rows), len(self.table.schema.attributes[position].values)
        if not isinstance(test, tuple):
            codes, size = np.where(np.isnan(codes), -1, codes > test), 2
        elif test:
            codes, size = np.where(codes < 0, -1, ~np.isin(codes, test)), 2
        return self.statistics.split(self.statistics.by_code(codes, size))

    def boundaries(self, position: int) -> Boundaries:
        numbers, found, impurity = (
            self.table.column(position, self.rows),
            self.grower.candidates,
            self.criterion.impurity,
        )
        values = distinct_values(numbers[~np.isnan(numbers)])
        by_value = self.statistics.by_code(
            np.where(np.isnan(numbers), -1, np.searchsorted(values, numbers)), len(values)
        )
        split = self.statistics.split(by_value)
        left = self.statistics.outcomes(np.cumsum(by_value, axis=0)[:-1])
        right = self.statistics.outcomes(np.cumsum(by_value[::-1], axis=0)[-2::-1])
        after = (left.weight * impurity(left) + right.weight * impurity(right)) / (left.weight + right.weight)
        gains = split.known * (split.before(self.criterion) - after).clip(0)
        changes_class = np.count_nonzero(split.branches.counts[:-1] + split.branches.counts[1:], axis=1) > 1
        minimum = float(found.minimum[position])
        too_small = np.minimum(left.weight, right.weight) <= minimum - EPSILON
        too_close = values[:-1] + MIN_DISTANCE * bool(self.context.columns.close_ranks[position]) >= values[1:]
        best, tied = None, np.zeros(len(gains), bool)
        if self.can_split(position):
            best = int(np.searchsorted(values, self.table.distinct(position)[found.below[position]]))
            tied = ~(too_small | too_close) & (gains >= gains[best] - 1e-12 * self.gain_unit)
            tied[best] = False
        return Boundaries(values, left, right, after, gains, changes_class, too_small, too_close, tied, minimum, best)
