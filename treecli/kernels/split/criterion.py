"""The criteria, which turn the statistics of a test's branches into its gain.

The statistics of a set of rows add up over its rows. They are its class weights or, for a numeric target, its weight
and the sum of its deviations from the node's mean. Its *purity* is minus its impurity times its weight W, leaving out
any term that is the same before and after a split:

    entropy         sum of (w ln w) over the classes, minus W ln W
    Gini            sum of w² over the classes, over W
    error rate      the largest w
    squared error   (sum of the deviations)², over W

A test's *raw gain* is the purity of its branches less that of their sum. Divided by the node's weight and by `unit`, it
is the textbook's gain: in bits, in Gini impurity, in error rate, or as a share of the node's variance. So one
tolerance serves a target of any scale.
"""

import cython
import numpy as np

if not cython.compiled:
    from math import log

    from treecli.kernels.arrays import Floats, Index
    from treecli.kernels.constants import ENTROPY, EPSILON, LN2, MISCLASSIFICATION, SQUARED_ERROR

SMALL_TERMS = np.arange(1024) * np.log(np.arange(1024).clip(1))


def _term(weight: float) -> float:
    """Return w ln w, which most nodes need only for small whole numbers."""
    if weight < 1024:
        whole: Index = cython.cast(Index, weight)
        if whole == weight:
            return SMALL_TERMS[whole]
        if weight < EPSILON:
            return 0.0
    return weight * log(weight)


class Criterion:
    """It scores the two-way splits of the statistics in `known`, whose left side the caller keeps in `left`."""

    def __init__(self, kind: Index, classes: Index) -> None:
        self.kind = kind
        self.unit = LN2 if kind == ENTROPY else 1.0
        self.first_squared = 1 if kind == SQUARED_ERROR else 0  # Gini and squared error differ in nothing else.
        self.classes = self.width = classes
        self.known: Floats = np.zeros(classes + 1)  # of the rows whose value is known
        self.left: Floats = np.zeros(classes + 1)
        self.scored: Floats = np.zeros(classes + 1)  # what `left` was when `terms` were last worked out
        self.terms: Floats = np.zeros(classes + 1)
        self.known_weight = self.known_purity = 0.0

    def set_node(self, classes: Index, width: Index, variance: float) -> None:
        """Expect `width` statistics from now on, of which the first `classes` are weights."""
        self.classes, self.width = classes, width
        if self.kind == SQUARED_ERROR:
            self.unit = variance if variance > 0 else 1.0

    def purity(self, cells: Floats, start: Index, weight: float) -> float:
        """The purity of the statistics that begin at `start`."""
        total: float = 0
        if self.kind == MISCLASSIFICATION:
            for c in range(start, start + self.width):
                total = max(total, cells[c])
            return total
        if self.kind != ENTROPY:
            for c in range(start + self.first_squared, start + self.width):
                total += cells[c] * cells[c]
            return total / weight
        for c in range(start, start + self.width):
            total += _term(cells[c])
        return total - _term(weight)

    def begin(self) -> None:
        """Start with all of `known` on the right."""
        weight: float = 0
        total: float = 0
        for c in range(self.width):
            known = self.known[c]
            self.left[c] = self.scored[c] = 0
            self.terms[c] = _term(known) if self.kind == ENTROPY else known * known
            if c >= self.first_squared:
                total += self.terms[c]
            if c < self.classes:
                weight += known
        self.known_weight = weight
        self.known_purity = total - _term(weight) if self.kind == ENTROPY else total / max(weight, 1e-300)
        if self.kind == MISCLASSIFICATION:
            self.known_purity = self.purity(self.known, 0, weight)

    def gain(self, left_weight: float) -> float:
        """The raw gain of the present split. Logarithms are taken only for the classes that have moved."""
        right_weight = self.known_weight - left_weight
        on_left: float = 0
        on_right: float = 0
        if self.kind == MISCLASSIFICATION:
            for c in range(self.width):
                on_left, on_right = max(on_left, self.left[c]), max(on_right, self.known[c] - self.left[c])
            return on_left + on_right - self.known_purity
        if self.kind != ENTROPY:
            for c in range(self.first_squared, self.width):
                right = self.known[c] - self.left[c]
                on_left += self.left[c] * self.left[c]
                on_right += right * right
            return on_left / max(left_weight, EPSILON) + on_right / max(right_weight, EPSILON) - self.known_purity
        total: float = 0
        for c in range(self.width):
            if self.left[c] != self.scored[c]:
                self.scored[c] = self.left[c]
                self.terms[c] = _term(self.left[c]) + _term(self.known[c] - self.left[c])
            total += self.terms[c]
        return total - _term(left_weight) - _term(right_weight) - self.known_purity

    def ordering_statistic(self) -> Index:
        """The statistic by whose mean nominal values are put in order: the deviation, or the majority class."""
        best = self.first_squared
        for c in range(self.first_squared, self.width):
            if self.known[c] > self.known[best]:
                best = c
        return best

    def term(self, weight: float) -> float:
        """Return w ln w."""
        return _term(weight)

    def split_information(self, branch_terms: float, total: float) -> float:
        """In bits per row, given the sum of `term` over the branches. Missing values count as one more branch."""
        bits = (_term(total) - branch_terms - _term(total - self.known_weight)) / LN2
        return bits / total if bits >= EPSILON else 0.0
