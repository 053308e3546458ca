"""Many trees that predict together: a forest, or the result of bagging or boosting."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple, Self

import numpy as np

from treecli.data.table import Table
from treecli.kernels.arrays import FloatGrid, Floats, Ints
from treecli.kernels.constants import EPSILON
from treecli.models.hypothesis import Hypothesis, RuleBased
from treecli.models.impurity import shares_of
from treecli.models.outcomes import first_best, unweighted
lazy from treecli.models.keyed_table import MOST_ATTRIBUTES, for_many_trees

BLOCK_CELLS = 2_000_000  # At most about so many cells are copied at a time for prediction.


class OutOfBag(NamedTuple):
    """How the training rows fared when each was predicted only by the members that were not trained on it."""

    rows: int  # A row that was in every bag has no such prediction, and is not counted.
    score: float  # This is the target's `measure`: accuracy, or the root mean squared error.


def choices(scores: FloatGrid) -> Ints:
    """The class that a boosted member votes for in each row: its likeliest, with Weka's tolerance."""
    return first_best(scores, EPSILON)


@dataclass(eq=False, repr=False)
class Ensemble(Hypothesis):
    """Without `votes`, a row's scores are the sum of the members' scores, in their order, over their number.

    With `votes`, as in AdaBoost.M1, each member gives its vote to the class that `choices` names. The probability of a
    class with the total v is then exp(v - the largest total), over the sum of that for all classes.
    """

    family: ClassVar[str] = "ensemble"

    members: tuple[Hypothesis, ...]
    votes: Floats | None = None
    out_of_bag: OutOfBag | None = None
    permutation_importance: Floats | None = None  # It goes by attribute, and only a forest has it.
    factors: Floats | None = None  # The members keep their weighted counts, and these apply to the final scores.
    out_of_bag_withheld: bool = False  # It was bagged, but after a step that had seen every row's target.

    @property
    def class_factors(self) -> Floats | None:
        return self.factors

    def with_factors(self, factors: Floats | None) -> Self:
        return replace(self, factors=factors)

    @property
    def size(self) -> int:
        return sum(member.size for member in self.members)

    @property
    def takes_training_score(self) -> bool:
        """Trees of bags fit their rows far better than new ones, so their score on those would only mislead."""
        return self.out_of_bag is None and not self.out_of_bag_withheld

    def members_and_votes(self) -> tuple[Sequence[RuleBased], Floats | None]:
        return [tree for member in self.members for tree in member.members_and_votes()[0]], self.votes

    def tested(self) -> set[int]:
        return set().union(*(member.tested() for member in self.members))

    def predict(self, table: Table, rows: Ints) -> tuple[FloatGrid, Ints]:
        """No one node decides a row, so all are given node 0."""
        blocks = np.array_split(rows, len(rows) * min(len(table.codes), MOST_ATTRIBUTES) // BLOCK_CELLS + 1)
        totals = np.concatenate([self._totals(*for_many_trees(table, block)) for block in blocks])
        if self.votes is None:
            totals /= len(self.members)
        else:
            totals = np.exp(totals - totals.max(axis=1, keepdims=True))
            totals /= totals.sum(axis=1, keepdims=True)
        return unweighted(totals, self.factors), np.zeros(len(rows), np.int32)

    def _totals(self, table: Table, rows: Ints) -> FloatGrid:
        totals = self._contribution(0, table, rows)
        for number in range(1, len(self.members)):
            totals += self._contribution(number, table, rows)
        return totals

    def _contribution(self, number: int, table: Table, rows: Ints) -> FloatGrid:
        scores, _ = self.members[number].predict(table, rows)
        if self.votes is None:
            return scores
        votes = np.zeros(scores.shape)
        votes[np.arange(len(rows)), choices(scores)] = self.votes[number]
        return votes

    def test_costs(self, table: Table, rows: Ints, attribute_costs: Floats) -> Floats:
        """An attribute's cost counts once for a row, however many members test it."""
        total = np.zeros(len(rows))
        for attribute in np.flatnonzero(attribute_costs).tolist():
            alone = np.where(np.arange(len(attribute_costs)) == attribute, attribute_costs, 0.0)
            paid = np.zeros(len(rows))
            for member in self.members:
                if attribute in member.tested():
                    np.maximum(paid, member.test_costs(table, rows, alone), out=paid)
            total += paid
        return total

    def importance(self, attributes: int) -> Floats:
        """A forest's is by permutation. Otherwise it is the mean of the members' shares, weighted by their votes."""
        if self.permutation_importance is not None:
            return self.permutation_importance.clip(0)
        shares = [shares_of(member.importance(attributes)) for member in self.members]
        return np.average(shares, axis=0, weights=self.votes)
