"""What the nodes of a tree, or the rules of a rule set, predict. A "place" is a node or a rule, by its index.

A tree or a rule set only says how much of a row reaches each *place*, a node or a rule. Its outcomes do the rest: the
row's scores are the sum of those places' votes, each times the row's share there, and the scores give the prediction.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from treecli.data.table import Table
from treecli.data.target import Scaling, Target
from treecli.kernels.arrays import FloatGrid, Floats, Ints, NDArray
from treecli.kernels.constants import EPSILON
from treecli.models.impurity import entropy, totals
from treecli.support.threads import spans

TIE = 1e-12  # Scores that are closer than this differ by rounding alone.
POINTS_PER_NAT = 10  # A lead of this many points makes a class e times as likely.


def first_best(scores: FloatGrid, tolerance: float) -> Ints:
    """Return, for each row, the first column that is within the tolerance of the best.

    This settles every tie of classes.
    """
    if scores.shape[1] == 2:  # NumPy is slow to reduce such short rows.
        return (scores[:, :1] < scores[:, 1:] - tolerance).ravel().astype(np.int32)
    best = np.take_along_axis(scores, scores.argmax(axis=1)[:, None], axis=1)
    return (scores >= best - tolerance).argmax(axis=1).astype(np.int32)


def majority(counts: FloatGrid) -> Ints:
    """Return the majority class of each row of class weights, with Weka's tolerance."""
    return first_best(counts, weight_tolerance(counts))


def weight_tolerance(weights: Floats | FloatGrid) -> float:
    """Return Weka's tolerance for sums of weights, unless they are so large that it would be rounded away."""
    return EPSILON * max(float(weights.max(initial=0)) / 1e8, 1.0)


def unweighted(scores: FloatGrid, factors: Floats | None) -> FloatGrid:
    """Turn probabilities that were learned with the classes weighted by those factors into the real ones (Elkan)."""
    if factors is None:
        return scores
    real = scores / factors
    real /= totals(real).clip(1e-300)[:, None]
    return real


class Addend(NamedTuple):
    """A coefficient times a numeric attribute, or times an indicator that is 1 for some nominal `values`."""

    coefficient: float
    attribute: int
    values: tuple[int, ...]
    fill: float  # It stands for the attribute, or the indicator, where the value is missing.


@dataclass(eq=False, repr=False)
class Outcomes(ABC):
    """Each array has an entry for each place."""

    counts: FloatGrid  # The training weights are indexed by [place, class]. A numeric target has a single class.

    @cached_property
    def weight(self) -> Floats:
        return totals(self.counts)

    @property
    def learned_counts(self) -> FloatGrid:
        """The `counts` as the learner saw them."""
        return self.counts

    @property
    @abstractmethod
    def votes(self) -> FloatGrid:
        """Return what a whole row gets, by [place, score]. There is a score for each class, or one for a number."""

    @property
    @abstractmethod
    def impurity(self) -> Floats:
        """The entropy or the variance of each place's training rows."""

    @abstractmethod
    def statistics(self, scaling: Scaling) -> FloatGrid:
        """Return the training rows' sums, as `kernels.tree.nodes` holds them."""

    @abstractmethod
    def losses(self, statistics: FloatGrid) -> Floats:
        """Return each place's loss on other rows with those statistics: the weight misclassified, or the squared
        errors.
        """

    @abstractmethod
    def take(self, places: Ints) -> Self:
        """Return the outcomes of some of the places."""

    @abstractmethod
    def decide(self, scores: FloatGrid, costs: FloatGrid | None = None) -> NDArray[Any]:
        """Turn each row's scores into a class or a number, given the [actual, predicted] costs if any."""

    def finish(self, summed_votes: FloatGrid) -> FloatGrid:
        """Turn each row's sum of votes into its scores."""
        return summed_votes

    def scores(self, summed_votes: FloatGrid, table: Table, rows: Ints, places: Ints) -> FloatGrid:
        """Return the scores of rows that have those votes, and most of whose weight went to those places."""
        return self.finish(summed_votes)

    @property
    def constants(self) -> FloatGrid:
        """Return the part of a row's scores that does not depend on the row, by [place, score]."""
        return self.votes

    def addends(self, place: int) -> Sequence[Addend]:
        """Return the rest of what a row gets at a place."""
        return ()

    def attributes(self) -> set[int]:
        """Return the attributes that the scores depend on, once a row's places are known."""
        return set()

    def importance(self, attributes: int) -> Floats:
        """Return how much of the places' impurity each of the schema's attributes removes."""
        return np.zeros(attributes)

    def decisions(self, costs: FloatGrid | None = None) -> NDArray[Any]:
        """Return the prediction for a row that reaches one place and no other."""
        return self.decide(self.votes, costs)

    @abstractmethod
    def training_total(self, leaves: NDArray[Any], costs: FloatGrid | None) -> float | None:
        """Return the target's `total_score` on the training rows in a tree's leaves, if their statistics give it."""

    def __len__(self) -> int:
        return len(self.counts)


@dataclass(eq=False, repr=False)
class Distributions(Outcomes):
    """Each place gives its training rows' class frequencies.

    A rule names a class, which need not be the majority of the rows that it is credited with. It gives that class
    outright if it has no rows, or if the rules are `certain`.

    If the learner saw the classes weighted by `factors`, the `counts` are still those of the real rows. The votes are
    as it learned them, so that they blend as in Weka, and `finish` takes the weights out again.
    """

    laplace: bool = False
    named: Ints | None = None
    certain: bool = False
    factors: Floats | None = None

    @property
    def learned_counts(self) -> FloatGrid:
        return self.counts if self.factors is None else self.counts * self.factors

    def with_factors(self, factors: Floats | None) -> Self:
        """Return the same outcomes for the real rows, given those factors. With None they are as they were learned."""
        if factors is None:
            return replace(self, counts=self.learned_counts, factors=None)
        real = self.learned_counts / factors
        counts = np.where(np.isclose(real, real.round(), rtol=1e-10, atol=0), real.round(), real)
        return replace(self, counts=counts, factors=factors, certain=False)

    def finish(self, summed_votes: FloatGrid) -> FloatGrid:
        return unweighted(summed_votes, self.factors)

    @cached_property
    def votes(self) -> FloatGrid:
        counts = self.learned_counts
        total = totals(counts) + self.laplace * counts.shape[1]
        votes: FloatGrid = (counts + 1 if self.laplace else counts) / np.where(total > 0, total, 1)[:, None]
        if self.named is not None:
            outright = np.flatnonzero((total <= 0) | self.certain)
            votes[outright] = np.arange(counts.shape[1]) == self.named[outright, None]
        return votes

    @cached_property
    def rates(self) -> FloatGrid:
        """Return each class's share of the rows as it is shown, by [place, class]. A place without rows has NaN."""
        return self.counts / np.where(self.weight > 0, self.weight, np.nan)[:, None]

    @property
    def impurity(self) -> Floats:
        return self._in_blocks(lambda block: entropy(block.counts))

    def statistics(self, scaling: Scaling) -> FloatGrid:
        return self.counts

    def losses(self, statistics: FloatGrid) -> Floats:
        return totals(statistics) - statistics[np.arange(len(self)), majority(self.counts)]

    def take(self, places: Ints | slice) -> Self:
        return replace(self, counts=self.counts[places], named=None if self.named is None else self.named[places])

    def decide(self, scores: FloatGrid, costs: FloatGrid | None = None) -> Ints:
        return first_best(scores if costs is None else -(scores @ costs), TIE)

    def decisions(self, costs: FloatGrid | None = None) -> Ints:
        return self._in_blocks(lambda block: block.decide(block.finish(block.votes), costs))

    def training_total(self, leaves: NDArray[Any], costs: FloatGrid | None) -> float | None:
        return float(self.counts[leaves, self.decisions(costs)[leaves]].sum())

    def _in_blocks(self, function: Callable[[Self], NDArray[Any]]) -> NDArray[Any]:
        """With many classes, one more copy of all the counts would be most of a run's memory."""
        blocks = spans(len(self), self.counts.size // 50_000 + 1)
        return np.concatenate([function(self.take(slice(*block))) for block in blocks])


@dataclass(eq=False, repr=False, kw_only=True)
class MEstimates(Distributions):
    """Each place adds m virtual rows to its training rows before it takes their class frequencies (Cestnik)."""

    prior: FloatGrid  # Those rows' weights go by [place, class].

    @cached_property
    def votes(self) -> FloatGrid:
        return Distributions(self.learned_counts + self.prior).votes

    @cached_property
    def rates(self) -> FloatGrid:
        return self.finish(self.votes)

    def take(self, places: Ints | slice) -> Self:
        return replace(super().take(places), prior=self.prior[places])


@dataclass(eq=False, repr=False, kw_only=True)
class Points(Distributions):
    """Each rule gives its points to the class that it names, and a row's probabilities follow from its totals."""

    named: Ints
    points: Ints

    @cached_property
    def votes(self) -> FloatGrid:
        votes = np.zeros(self.counts.shape)
        votes[np.arange(len(self)), self.named] = self.points
        return votes

    def take(self, places: Ints | slice) -> Self:
        return replace(super().take(places), points=self.points[places])

    def finish(self, summed_votes: FloatGrid) -> FloatGrid:
        odds = np.exp((summed_votes - summed_votes.max(axis=1, keepdims=True)) / POINTS_PER_NAT)
        odds /= odds.sum(axis=1, keepdims=True)
        return super().finish(odds)

    def decisions(self, costs: FloatGrid | None = None) -> Ints:
        return self.named


@dataclass(eq=False, repr=False)
class Means(Outcomes):
    """Each place gives the mean target of its training rows."""

    mean: Floats
    deviation: Floats  # This is the standard deviation, with the weight as its divisor.

    @property
    def votes(self) -> FloatGrid:
        return self.mean[:, None]

    @property
    def impurity(self) -> Floats:
        return self.deviation**2

    def statistics(self, scaling: Scaling) -> FloatGrid:
        mean, deviation = (self.mean - scaling.origin) / scaling.unit, self.deviation / scaling.unit
        return np.column_stack([self.weight, self.weight * mean, self.weight * (mean**2 + deviation**2)])

    def losses(self, statistics: FloatGrid) -> Floats:
        weight, total, squares = statistics.T
        return squares - self.mean * (2 * total - self.mean * weight)

    def take(self, places: Ints) -> Self:
        return replace(self, counts=self.counts[places], mean=self.mean[places], deviation=self.deviation[places])

    def decide(self, scores: FloatGrid, costs: FloatGrid | None = None) -> Floats:
        return scores[:, 0]

    def training_total(self, leaves: NDArray[Any], costs: FloatGrid | None) -> float | None:
        squared_errors = self.weight * self.impurity
        total = float(squared_errors[leaves].sum())
        return total if total > 1e-6 * squared_errors[0] else None  # Tiny variances have lost their digits.


class ShrunkMeans(Means):
    """Each place's mean has been moved from that of its training rows toward another estimate."""

    def training_total(self, leaves: NDArray[Any], costs: FloatGrid | None) -> None:
        """The deviations are from the rows' own means, which are not kept."""


def outcomes_of(target: Target, statistics: FloatGrid, scaling: Scaling, laplace: bool = False) -> Outcomes:
    """Return the plain outcomes of places whose rows have those statistics."""
    if target.kind == "nominal":
        return Distributions(statistics, laplace)
    weights = statistics[:, :1].copy()
    mean, square = (statistics[:, 1:] / np.where(weights > 0, weights, 1)).T
    variance = square - mean**2
    variance[variance < 1e-14 * square] = 0  # What is left of two equal sums is rounding.
    return Means(weights, scaling.origin + scaling.unit * mean, scaling.unit * np.sqrt(variance))


def outcome_of_rows(target: Target, rows: Ints, weights: Floats) -> Outcomes:
    """Return the outcome of one place that all the given labelled rows reach. `weights` go by the table's rows."""
    scaling, of_rows = target.scaling(rows), weights.take(rows)
    sums = np.bincount(target.classes.take(rows), of_rows, target.class_count).astype(np.float64)
    if len(scaled := target.scaled(scaling)):
        scaled = scaled.take(rows)
        sums = np.append(sums, [(of_rows * scaled).sum(), (of_rows * scaled**2).sum()])
    return outcomes_of(target, sums[None], scaling)
