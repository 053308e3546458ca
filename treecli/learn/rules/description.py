"""The description lengths, in bits, by which RIPPER judges a list of rules for one class."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from treecli.kernels.constants import EPSILON, LN2


class Credit(NamedTuple):
    """A rule's size, and the weight of the rows that it is the first to cover."""

    tests: int
    total: float
    positive: float

    @property
    def error_rate(self) -> float:
        return (self.total - self.positive) / self.total if self.total else math.nan


class Totals(NamedTuple):
    covered: float
    uncovered: float
    false_positive: float
    false_negative: float

    def moved(self, credit: Credit, sign: int) -> Totals:
        """Return the totals with a rule added (1) or deleted (-1), without counting the other rules again."""
        total, positive = sign * credit.total, sign * credit.positive
        covered, uncovered, false_positive, false_negative = self
        return Totals(
            covered + total, uncovered - total, false_positive + (total - positive), false_negative - positive
        )


@dataclass(frozen=True)
class Description:
    possible_tests: float
    expected_share: float  # This share of the errors is expected to be false positives.
    empty: Totals
    check_errors: bool

    def totals(self, credits: Sequence[Credit]) -> Totals:
        total, positive = sum(credit.total for credit in credits), sum(credit.positive for credit in credits)
        return self.empty.moved(Credit(0, total, positive), 1)

    def of_rule(self, tests: int) -> float:
        return _rule_length(tests, self.possible_tests) if tests else 0.0

    def of_errors(self, totals: Totals) -> float:
        covered, uncovered, false_positive, false_negative = totals
        errors = false_positive + false_negative
        if covered - uncovered > EPSILON:
            inside = _subset(covered, false_positive, self.expected_share * errors / covered)
            outside = _subset(uncovered, false_negative, false_negative / uncovered) if uncovered > EPSILON else 0
        else:
            inside = _subset(covered, false_positive, false_positive / covered) if covered > EPSILON else 0
            outside = _subset(uncovered, false_negative, (1 - self.expected_share) * errors / uncovered)
        return _lg(covered + uncovered + 1) + inside + outside

    def saving(self, totals: Totals, credit: Credit, length: float) -> float | None:
        """Return the bits saved by deleting a rule, or None if it is needed.

        `length` is that of the errors in `totals`.
        """
        saving = length + self.of_rule(credit.tests) - self.of_errors(totals.moved(credit, -1))
        return saving if saving > -EPSILON or (self.check_errors and credit.error_rate > 0.5 - EPSILON) else None

    def at_best(self, credits: Sequence[Credit], start: int) -> float:
        """Return the errors' description length once the needless rules from `start` on are deleted, less what that
        saves.
        """
        totals, saved = self.totals(credits), 0.0
        length = self.of_errors(totals)
        for credit in credits[start:]:
            if (saving := self.saving(totals, credit, length)) is not None:
                totals, saved = totals.moved(credit, -1), saved + saving
                length = self.of_errors(totals)
        return length - saved


@lru_cache
def _rule_length(tests: int, possible: float) -> float:
    count = _lg(tests) + (2 * _lg(_lg(tests)) if tests > 1 else 0)
    return 0.5 * (count + _subset(possible, tests, tests / possible))


def _subset(size: float, chosen: float, chance: float) -> float:
    return (-chosen * _lg(chance) if chance > EPSILON else 0.0) - (size - chosen) * _lg(1 - chance)


def _lg(value: float) -> float:
    return math.log(value) / LN2 if value > 0 else -math.inf if value == 0 else math.nan
