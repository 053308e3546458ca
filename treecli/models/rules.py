"""A rule set, whoever learned it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np

from treecli.data.sample import Sample
from treecli.data.schema import Schema
from treecli.data.table import Table
from treecli.kernels.arrays import FloatGrid, Floats, Ints, LongGrid, NDArray
from treecli.kernels.rules.matching import RuleCombiner, narrow_by_numbers, narrow_by_values
from treecli.models.conditions import Condition, merged
from treecli.models.hypothesis import Combination, Rule, RuleBased
from treecli.models.outcomes import Outcomes

GROUP = 504  # This many rules are matched at once, in eight words of 63 bits.

Conditions = tuple[Condition, ...]


class AttributeMasks(NamedTuple):
    """For one attribute and a group of rules, the rules that each range or value passes, and last a missing value."""

    attribute: int
    thresholds: Floats  # They rise, and the last is infinite.
    passed: LongGrid


@dataclass(eq=False, repr=False)
class RuleSet(RuleBased):
    """The last rule is the default, and has no conditions."""

    family: ClassVar[str] = "rules"

    conditions: tuple[Conditions, ...]  # Each rule has them as it was learned, perhaps several on one attribute.
    outcomes: Outcomes
    ordered: bool = True  # The first rule that matches decides. Otherwise all that match vote.

    @property
    def size(self) -> int:
        return len(self.conditions)

    @cached_property
    def combination(self) -> Combination:
        if not self.ordered:
            return Combination.ALL
        return Combination.PARTIAL if len(self._partial[1]) else Combination.FIRST

    def rules(self, schema: Schema) -> Iterator[Rule]:
        return map(self.rule_at, range(self.size))

    def rule_at(self, place: int) -> Rule:
        return Rule(merged(self.conditions[place]), place, place + 1)

    def learned_conditions(self, place: int) -> Conditions:
        return self.conditions[place]

    def tested(self) -> set[int]:
        return {
            condition.attribute for of_rule in self.conditions for condition in of_rule
        } | self.outcomes.attributes()

    def importance(self, attributes: int) -> Floats:
        """The weight that is covered by the rules that test each attribute."""
        covered = np.zeros(attributes)
        for conditions, weight in zip(self.conditions, self.outcomes.weight, strict=True):
            covered[list({condition.attribute for condition in conditions})] += weight
        return covered

    def predict(self, table: Table, rows: Ints) -> tuple[FloatGrid, Ints]:
        votes, reasons = self.blend(table, rows, self.outcomes.votes)
        return self.outcomes.scores(votes, table, rows, reasons), reasons

    def test_costs(self, table: Table, rows: Ints, attribute_costs: Floats) -> Floats:
        """A row is asked for all that the rules up to its own test or, if they are not ordered, that any rule tests."""
        asked: set[int] = set()
        costs = np.zeros((self.size, 1))
        for index, conditions in enumerate(self.conditions):
            asked |= {condition.attribute for condition in conditions}
            costs[index] = attribute_costs[list(asked)].sum()
        return self.blend(table, rows, costs)[0][:, 0] if self.ordered else np.full(len(rows), costs[-1, 0])

    def add_statistics(self, table: Table, rows: Ints, targets: Floats, weights: Floats, sums: FloatGrid) -> None:
        combiner = self._combiner(table, rows)
        for first, matches in self._matches(table, rows):
            combiner.add_statistics(matches, first, table.classes, targets, weights, sums)

    def counted(self, sample: Sample) -> RuleSet:
        """Return the same rules, with the counts of the rows that each is credited with."""
        return replace(self, outcomes=replace(self.outcomes, counts=self.measured(sample).counts))

    def blend(self, table: Table, rows: Ints, values: FloatGrid) -> tuple[FloatGrid, Ints]:
        """Return, for each row, the sum of its rules' `values`, each times its share, and the deciding rule."""
        blended = np.zeros((len(rows), values.shape[1]))
        # Where all rules vote, the deciding one is the strongest for the class that wins.
        strongest = np.zeros((len(rows), 1) if self.ordered else blended.shape, np.int32)
        combiner = self._combiner(table, rows)
        for first, matches in self._matches(table, rows):
            combiner.blend(matches, first, values, blended, strongest)
        winners = 0 if self.ordered else blended.argmax(axis=1)
        return blended, (strongest[np.arange(len(rows)), winners] - 1).clip(0)

    def _matches(self, table: Table, rows: Ints) -> Iterator[tuple[int, LongGrid]]:
        """For each group of rules, yield its first, and for each row the bits of the rules that it can match."""
        for first in range(0, self.size, GROUP):
            if first not in self._masks:
                self._masks[first] = list(_masks(self.conditions[first : first + GROUP]))
            matches = np.tile(packed(np.ones((1, min(GROUP, self.size - first)), bool)), (len(rows), 1))
            for attribute, thresholds, passed in self._masks[first]:
                if table.schema.attributes[attribute].is_nominal:
                    narrow_by_values(matches, passed, table.column(attribute, rows))
                else:
                    narrow_by_numbers(matches, passed, table.column(attribute, rows), thresholds)
            yield first, matches

    @cached_property
    def _masks(self) -> dict[int, list[AttributeMasks]]:
        return {}

    @cached_property
    def _partial(self) -> tuple[Ints, Ints, Floats]:
        """The conditions that a missing value passes in part: where each rule's start, their attributes and shares."""
        partial = [[condition for condition in of_rule if 0 < condition.share < 1] for of_rule in self.conditions]
        flat = [*conditions for conditions in partial]
        starts = np.cumsum([0, *map(len, partial)]).astype(np.int32)
        return starts, np.array([c.attribute for c in flat], np.int32), np.array([c.share for c in flat], np.float64)

    def _combiner(self, table: Table, rows: Ints) -> RuleCombiner:
        return RuleCombiner(table.codes, rows, *self._partial, not self.ordered)


def _masks(rules: Sequence[Conditions]) -> Iterator[AttributeMasks]:
    by_attribute: dict[int, list[tuple[int, Condition]]] = {}
    for index, conditions in enumerate(rules):
        for condition in conditions:
            by_attribute.setdefault(condition.attribute, []).append((index, condition))
    for attribute, tests in by_attribute.items():
        bounds = {b.last_below(is_high) for _, c in tests for b, is_high in ((c.low, False), (c.high, True)) if b}
        thresholds = sorted(bounds)
        place = {threshold: position + 1 for position, threshold in enumerate(thresholds)}
        # The values above the highest that is listed all fare alike, and share the next row.
        size = max(len(thresholds), *(max(c.values or (0,)) + 1 for _, c in tests)) + 1
        passed = np.ones((len(rules), size + 1), bool)
        for index, condition in tests:
            known = passed[index, :-1]
            passed[index, -1] &= condition.share > 0
            if condition.values is not None:
                listed = np.zeros(size, bool)
                listed[list(condition.values)] = True
                known &= listed != condition.negated
            if condition.low:
                known[: place[condition.low.last_below(False)]] = False
            if condition.high:
                known[place[condition.high.last_below(True)] :] = False
        yield AttributeMasks(attribute, np.array([*thresholds, np.inf]), packed(passed.T))


def packed(flags: NDArray[np.bool_]) -> LongGrid:
    """Pack each row of flags 63 to a word, so that no word is negative."""
    words = -(-flags.shape[1] // 63)
    padded = np.zeros((len(flags), words * 63), bool)
    padded[:, : flags.shape[1]] = flags
    return (
        np.packbits(padded.reshape(len(flags), words, 63), axis=2, bitorder="little")
        .view("<i8")[:, :, 0]
        .astype(np.int64)
    )
