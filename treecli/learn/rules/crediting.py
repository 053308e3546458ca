"""Crediting each row to the first of RIPPER's rules that covers it."""

from collections.abc import Callable, Iterable

import numpy as np

from treecli.kernels.arrays import Bytes, Ints
from treecli.kernels.rules.covering import RuleCoverage
from treecli.learn.rules.description import Credit

Tests = tuple[tuple[int, int, int], ...]  # `kernels.rules.covering` describes these.


class CreditedRules:
    """The start of a list of rules, with their `credits`. It is kept, so that a change further on need not redo it."""

    def __init__(self, coverage: RuleCoverage, covered: Callable[[Tests], Ints], rows: int) -> None:
        """`covered` gives the rows that pass a rule's tests, of so many `rows` in all."""
        self._coverage, self._covered = coverage, covered
        self._taken: Bytes = np.zeros(rows, np.uint8)
        self.credits: list[Credit] = []

    def extend(self, rules: Iterable[Tests]) -> None:
        self.credits += [Credit(len(rule), *self._coverage.claim(self._covered(rule), self._taken)) for rule in rules]

    def followed_by(self, rules: Iterable[Tests]) -> CreditedRules:
        longer = CreditedRules(self._coverage, self._covered, 0)
        longer._taken, longer.credits = self._taken.copy(), self.credits.copy()
        longer.extend(rules)
        return longer

    def left(self, rows: Ints) -> Ints:
        """Those of the rows that no rule covers."""
        return rows.compress(self._taken.take(rows) == 0)
