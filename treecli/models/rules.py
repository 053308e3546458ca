"""A rule set, whoever learned it."""

from collections.abc import Iterator
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np

from treecli.data.table import Table
from treecli.kernels.arrays import FloatGrid, Floats, Ints, LongGrid, NDArray
from treecli.kernels.matching import Referee, narrow_by_labels, narrow_by_numbers
from treecli.models.conditions import Condition
from treecli.support.records import record

POINTS_PER_NAT = 10  # a lead of this many points makes a class e times as likely
GROUP = 504  # rules that are matched at once: eight words of 63 bits

# How the rules that a row matches make its prediction.
SCHEMES = {
    "list": "the first gives its class frequencies; one that matches in part leaves the rest to those after it",
    "smoothed": "the same, with Laplace's correction",
    "certain": "the first gives its class",
    "points": "each gives its points to its class",
}


class Rule(NamedTuple):
    conditions: tuple[Condition, ...]
    label: int
    points: int = 0


class Sieve(NamedTuple):
    """For one attribute and a group of rules: the rules that each range or label passes, and last a missing value."""

    attribute: int
    thresholds: Floats  # rising, and last infinity
    passed: LongGrid


@record
class RuleSet:
    family: ClassVar[str] = "rules"

    rules: tuple[Rule, ...]
    counts: FloatGrid  # [rule, class], the training weight that each is credited with
    scheme: str = "list"

    @property
    def size(self) -> int:
        return len(self.rules)

    @cached_property
    def distribution(self) -> FloatGrid:
        """[rule, class]"""
        own = np.zeros(self.counts.shape)
        own[np.arange(self.size), [rule.label for rule in self.rules]] = 1
        if self.scheme in ("certain", "points"):
            return own
        counts = self.counts + (self.scheme == "smoothed")
        totals = counts.sum(axis=1, keepdims=True)
        return np.divide(counts, totals, out=own, where=totals > 0)

    @cached_property
    def votes(self) -> FloatGrid:
        """[rule, class], what a rule adds to the scores of a row that it is credited with."""
        points = np.array([rule.points for rule in self.rules], np.float64)
        return self.distribution * points[:, None] if self.scheme == "points" else self.distribution

    def tested(self) -> set[int]:
        return {condition.attribute for rule in self.rules for condition in rule.conditions}

    def predict(self, table: Table, rows: Ints) -> tuple[FloatGrid, Ints]:
        scores, reasons = self._blend(table, rows, self.votes)
        if self.scheme == "points":
            scores = np.exp((scores - scores.max(axis=1, keepdims=True)) / POINTS_PER_NAT)
            scores /= scores.sum(axis=1, keepdims=True)
        return scores, reasons

    def test_costs(self, table: Table, rows: Ints, prices: Floats) -> Floats:
        """A row is asked for all that the rules up to its own test or, with points, that any rule tests."""
        asked: set[int] = set()
        costs = np.zeros((self.size, 1))
        for index, rule in enumerate(self.rules):
            asked |= {condition.attribute for condition in rule.conditions}
            costs[index] = prices[list(asked)].sum()
        return np.full(len(rows), costs[-1, 0]) if self.scheme == "points" else self._blend(table, rows, costs)[0][:, 0]

    def credited(self, table: Table, rows: Ints, weights: Floats) -> FloatGrid:
        """[rule, class] for other rows, which all have a class."""
        counts = np.zeros((self.size, len(table.schema.classes)))
        referee = self._referee(table, rows)
        for first, matches in self._matches(table, rows):
            referee.count(matches, first, table.classes, weights, counts)
        return counts

    def _blend(self, table: Table, rows: Ints, values: FloatGrid) -> tuple[FloatGrid, Ints]:
        blended = np.zeros((len(rows), values.shape[1]))
        # With points, the reason is the strongest rule of the class that wins.
        strongest = np.zeros(blended.shape if self.scheme == "points" else (len(rows), 1), np.int32)
        referee = self._referee(table, rows)
        for first, matches in self._matches(table, rows):
            referee.blend(matches, first, values, blended, strongest)
        winners = blended.argmax(axis=1) if self.scheme == "points" else 0
        return blended, (strongest[np.arange(len(rows)), winners] - 1).clip(0)

    def _matches(self, table: Table, rows: Ints) -> Iterator[tuple[int, LongGrid]]:
        """For each group of rules: its first, and for each row the bits of the rules that it can match."""
        for first in range(0, self.size, GROUP):
            if first not in self._sieves:
                self._sieves[first] = list(_sieves(self.rules[first : first + GROUP]))
            matches = np.tile(packed(np.ones((1, min(GROUP, self.size - first)), bool)), (len(rows), 1))
            for attribute, thresholds, passed in self._sieves[first]:
                if table.schema.attributes[attribute].is_nominal:
                    narrow_by_labels(matches, passed, table.column(attribute, rows))
                else:
                    narrow_by_numbers(matches, passed, table.column(attribute, rows), thresholds)
            yield first, matches

    @cached_property
    def _sieves(self) -> dict[int, list[Sieve]]:
        return {}

    @cached_property
    def _partial(self) -> tuple[Ints, Ints, Floats]:
        """The conditions that a missing value passes in part: where each rule's start, their attributes and shares."""
        partial = [[condition for condition in rule.conditions if 0 < condition.share < 1] for rule in self.rules]
        flat = [condition for conditions in partial for condition in conditions]
        starts = np.cumsum([0, *map(len, partial)]).astype(np.int32)
        return starts, np.array([c.attribute for c in flat], np.int32), np.array([c.share for c in flat], np.float64)

    def _referee(self, table: Table, rows: Ints) -> Referee:
        return Referee(table.codes, rows, *self._partial, self.scheme == "points")


def _sieves(rules: tuple[Rule, ...]) -> Iterator[Sieve]:
    by_attribute: dict[int, list[tuple[int, Condition]]] = {}
    for index, rule in enumerate(rules):
        for condition in rule.conditions:
            by_attribute.setdefault(condition.attribute, []).append((index, condition))
    for attribute, tests in by_attribute.items():
        bounds = {b.last_below(is_high) for _, c in tests for b, is_high in ((c.low, False), (c.high, True)) if b}
        thresholds = sorted(bounds)
        place = {threshold: position + 1 for position, threshold in enumerate(thresholds)}
        # The labels above the highest that is listed all fare alike, and share the next row.
        size = max(len(thresholds), *(max(c.labels or (0,)) + 1 for _, c in tests)) + 1
        passed = np.ones((len(rules), size + 1), bool)
        for index, condition in tests:
            known = passed[index, :-1]
            passed[index, -1] &= condition.share > 0
            if condition.labels is not None:
                listed = np.zeros(size, bool)
                listed[list(condition.labels)] = True
                known &= listed != condition.negated
            if condition.low:
                known[: place[condition.low.last_below(False)]] = False
            if condition.high:
                known[place[condition.high.last_below(True)] :] = False
        yield Sieve(attribute, np.array([*thresholds, np.inf]), packed(passed.T))


def packed(flags: NDArray[np.bool_]) -> LongGrid:
    """63 to a word, so that no word is negative."""
    words = -(-flags.shape[1] // 63)
    padded = np.zeros((len(flags), words * 63), bool)
    padded[:, : flags.shape[1]] = flags
    return (
        np.packbits(padded.reshape(len(flags), words, 63), axis=2, bitorder="little")
        .view("<i8")[:, :, 0]
        .astype(np.int64)
    )
