"""The rows that RIPPER's rules cover.

A test is (attribute, low, high): the rank must be in that range. -1 as `low` and the attribute's size less one as
`high` stand for no bound. A missing value has the attribute's size as its rank, and so fails every test.
"""

from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from treecli.kernels.arrays import ByteGrid, Bytes, Floats, Index, IntGrid, Ints

    BINS = 63  # `foil_gain.py` counts ranks in so many bins. One more holds the missing values.


class RuleCoverage:
    """It keeps the list of the rows that the rule in hand covers, and their total and their positive weight."""

    def __init__(self, ranks: IntGrid, sizes: Ints, nominal: Bytes, classes: Ints, weights: Floats) -> None:
        self.ranks, self.sizes, self.nominal = ranks, sizes, nominal
        self.classes, self.weights = classes, weights
        self.whole_weights = not np.modf(weights)[0].any()
        self.positive_class = 0
        self.bins: ByteGrid = np.empty((classes.shape[0], sizes.shape[0]), np.uint8)
        for attribute in range(sizes.shape[0]):
            size: Index = sizes[attribute]
            bin_of: Bytes = np.append(np.arange(size) * min(size, BINS) // max(size, 1), BINS).astype(np.uint8)
            for row in range(classes.shape[0]):
                self.bins[row, attribute] = bin_of[ranks[attribute, row]]

        # The first `count` entries of these describe the covered rows.
        self.covered: Ints = np.empty(classes.shape[0], np.int32)
        self.positives: Ints = np.empty(classes.shape[0], np.int32)
        self.own_weights: Floats = np.empty(classes.shape[0])
        self.count = 0
        self.total = self.positive = 0.0

    def prefix_weights(self, rows: Ints, tests: Any) -> list[tuple[float, float]]:
        """The total and the positive weight that is covered, without any test and after each."""
        with cython.nogil:
            self._begin(rows)
        weights = [(self.total, self.positive)]
        for attribute, low, high in tests:
            self.narrow(attribute, low, high)
            weights.append((self.total, self.positive))
        return weights

    def covered_by(self, rows: Ints, tests: Any) -> Any:
        """Those of the rows that pass all the tests."""
        self.prefix_weights(rows, tests)
        return np.array(np.asarray(self.covered)[: self.count])

    def narrow(self, attribute: Index, low: Index, high: Index) -> None:
        """Add a test to the rule in hand."""
        with cython.nogil:
            self._narrow(attribute, low, high)

    def claim(self, rows: Ints, taken: Bytes) -> tuple[float, float]:
        """Take those of the rows that are still free, and return their total and their positive weight."""
        total: float = 0
        positive: float = 0
        for i in range(rows.shape[0]):
            row = rows[i]
            if not taken[row]:
                total += self.weights[row]
                positive += self.weights[row] * (self.classes[row] == self.positive_class)
                taken[row] = True
        return total, positive

    def _begin(self, rows: Ints) -> None:
        total: float = 0
        positive: float = 0
        for i in range(rows.shape[0]):
            row = self.covered[i] = rows[i]
            self.positives[i], self.own_weights[i] = self.classes[row] == self.positive_class, self.weights[row]
            total += self.weights[row]
            positive += self.weights[row] * self.positives[i]
        self.count, self.total, self.positive = rows.shape[0], total, positive

    def _narrow(self, attribute: Index, low: Index, high: Index) -> None:
        count: Index = 0
        for i in range(self.count):
            row = self.covered[i]
            rank = self.ranks[attribute, row]
            self.covered[count], self.positives[count], self.own_weights[count] = (
                row,
                self.positives[i],
                self.own_weights[i],
            )
            count += (low <= rank) & (rank <= high)
        total: float = 0
        positive: float = 0
        for i in range(count):
            total += self.own_weights[i]
            positive += self.own_weights[i] * self.positives[i]
        self.count, self.total, self.positive = count, total, positive
