"""Entropy and Gini impurity, scaled so that they add up over branches.

The *purity* of a set of rows is, up to a constant, minus its impurity times its weight. A test's *raw gain* is the
purity of its branches less that of their sum; divided by the node's weight and `unit`, it is the textbook's gain.
"""

import cython
import numpy as np

if not cython.compiled:
    from math import log

    from treecli.kernels.arrays import Flag, Floats, Index
    from treecli.kernels.constants import EPSILON, LN2

SMALL_TERMS = np.arange(1024) * np.log(np.arange(1024).clip(1))


def _term(weight: float) -> float:
    """w ln w, which most nodes need only for small whole numbers."""
    if weight < 1024:
        whole: Index = cython.cast(Index, weight)
        if whole == weight:
            return SMALL_TERMS[whole]
        if weight < EPSILON:
            return 0.0
    return weight * log(weight)


class Impurity:
    """Scores the two-way splits of the class weights in `known`, whose left side is `left`."""

    def __init__(self, gini: Flag, classes: Index) -> None:
        self.gini = gini
        self.unit = 1.0 if gini else LN2
        self.classes = classes
        self.known: Floats = np.zeros(classes)
        self.left: Floats = np.zeros(classes)
        self.scored: Floats = np.zeros(classes)  # `left` when `terms` were last worked out
        self.terms: Floats = np.zeros(classes)
        self.known_weight = self.known_purity = 0.0

    def purity(self, cells: Floats, start: Index, weight: float) -> float:
        total: float = 0
        if self.gini:
            for c in range(start, start + self.classes):
                total += cells[c] * cells[c]
            return total / weight
        for c in range(start, start + self.classes):
            total += _term(cells[c])
        return total - _term(weight)

    def begin(self) -> None:
        """Start with everything on the right."""
        weight: float = 0
        total: float = 0
        for c in range(self.classes):
            known = self.known[c]
            self.left[c] = self.scored[c] = 0
            self.terms[c] = known * known if self.gini else _term(known)
            total += self.terms[c]
            weight += known
        self.known_weight = weight
        self.known_purity = total / max(weight, 1e-300) if self.gini else total - _term(weight)

    def gain(self, left_weight: float) -> float:
        """The raw gain of the present split. Logarithms are taken only for the classes that have moved."""
        right_weight = self.known_weight - left_weight
        if self.gini:
            on_left: float = 0
            on_right: float = 0
            for c in range(self.classes):
                right = self.known[c] - self.left[c]
                on_left += self.left[c] * self.left[c]
                on_right += right * right
            return on_left / max(left_weight, EPSILON) + on_right / max(right_weight, EPSILON) - self.known_purity
        total: float = 0
        for c in range(self.classes):
            if self.left[c] != self.scored[c]:
                self.scored[c] = self.left[c]
                self.terms[c] = _term(self.left[c]) + _term(self.known[c] - self.left[c])
            total += self.terms[c]
        return total - _term(left_weight) - _term(right_weight) - self.known_purity

    def term(self, weight: float) -> float:
        return _term(weight)

    def split_information(self, branch_terms: float, total: float) -> float:
        """In bits per row, given the sum of `term` over the branches. Missing values count as one more branch."""
        bits = (_term(total) - branch_terms - _term(total - self.known_weight)) / LN2
        return bits / total if bits >= EPSILON else 0.0
