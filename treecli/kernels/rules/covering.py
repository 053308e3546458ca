"""The rows that rules cover: RIPPER's growing and counting, and OneR's buckets.

A RIPPER test is (column, low, high): the rank must be in that range. -1 as `low` and the column's size less one as
`high` stand for no bound. A missing value has the column's size as its rank, and so fails every test.
"""

from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from math import log

    from treecli.kernels.arrays import Bytes, Flag, Floats, Index, IntGrid, Ints, Long
    from treecli.kernels.constants import LN2
    from treecli.kernels.rules.matching import lowest_bit


class RuleCoverage:
    """Rows of the class `target` are positive."""

    def __init__(self, ranks: IntGrid, sizes: Ints, nominal: Bytes, classes: Ints, weights: Floats) -> None:
        self.ranks, self.sizes, self.nominal = ranks, sizes, nominal
        self.classes, self.weights = classes, weights
        self.whole = not np.modf(weights)[0].any()
        self.target = 0

        # The rows that the rule in hand covers.
        self.covered: Ints = np.empty(classes.shape[0], np.int32)
        self.signs: Ints = np.empty(classes.shape[0], np.int32)
        self.own_weights: Floats = np.empty(classes.shape[0])
        self.count = 0
        self.total = self.positive = 0.0

    def prefix_weights(self, rows: Ints, tests: Any) -> list[tuple[float, float]]:
        """The total and the positive weight that is covered, without any test and after each."""
        with cython.nogil:
            self._begin(rows)
        weights = [(self.total, self.positive)]
        for column, low, high in tests:
            self.narrow(column, low, high)
            weights.append((self.total, self.positive))
        return weights

    def covered_by(self, rows: Ints, tests: Any) -> Any:
        self.prefix_weights(rows, tests)
        return np.array(np.asarray(self.covered)[: self.count])

    def narrow(self, column: Index, low: Index, high: Index) -> None:
        with cython.nogil:
            self._narrow(column, low, high)

    def claim(self, rows: Ints, taken: Bytes) -> tuple[float, float]:
        """Take those of the rows that are still free, and return their total and their positive weight."""
        total: float = 0
        positive: float = 0
        for i in range(rows.shape[0]):
            row = rows[i]
            weight = self.weights[row] * (not taken[row])
            total += weight
            positive += weight * (self.classes[row] == self.target)
            taken[row] = True
        return total, positive

    def _begin(self, rows: Ints) -> None:
        total: float = 0
        positive: float = 0
        for i in range(rows.shape[0]):
            row = self.covered[i] = rows[i]
            self.signs[i], self.own_weights[i] = self.classes[row] == self.target, self.weights[row]
            total += self.weights[row]
            positive += self.weights[row] * self.signs[i]
        self.count, self.total, self.positive = rows.shape[0], total, positive

    def _narrow(self, column: Index, low: Index, high: Index) -> None:
        count: Index = 0
        for i in range(self.count):
            row = self.covered[i]
            rank = self.ranks[column, row]
            self.covered[count], self.signs[count], self.own_weights[count] = row, self.signs[i], self.own_weights[i]
            count += (low <= rank) & (rank <= high)
        total: float = 0
        positive: float = 0
        for i in range(count):
            total += self.own_weights[i]
            positive += self.own_weights[i] * self.signs[i]
        self.count, self.total, self.positive = count, total, positive


class TestSearch:
    """One thread's search for the further test with the most information gain."""

    def __init__(self, coverer: RuleCoverage) -> None:
        size = np.max(coverer.sizes, initial=0)
        self.coverer = coverer
        self.cells: Floats = np.zeros(2 * size + 2)  # by rank: negative weight, positive weight
        self.touched: Ints = np.zeros(size // 30 + 1, np.int32)  # a bit for each rank, 30 to a word
        self.column = self.low = self.high = 0
        self.gain = self.best_positive = self.base = self.base_bits = 0.0

    def best(self, used: Bytes, part: Index, parts: Index) -> tuple[float, tuple[int, int, int], float]:
        """Among a share of the columns that are not `used`: the gain, the test, and its positive weight."""
        with cython.nogil:
            self.gain, self.base = 0, (self.coverer.positive + 1) / (self.coverer.total + 1)
            self.base_bits = log(self.base) / LN2
            for turn in range((used.shape[0] - part + parts - 1) // parts):
                if not used[part + turn * parts]:
                    self._search(part + turn * parts)
        return self.gain, (self.column, self.low, self.high), self.best_positive

    def _search(self, column: Index) -> None:
        size, count = self.coverer.sizes[column], self.coverer.count
        sparse: Flag = size > count // 4  # then the ranks without a row are passed over a word at a time
        for i in range(count):
            rank: Index = self.coverer.ranks[column, self.coverer.covered[i]]
            self.cells[2 * rank + self.coverer.signs[i]] += self.coverer.own_weights[i]
            if sparse:
                self.touched[rank // 30] |= 1 << rank % 30
        known_positive = self.coverer.positive - self.cells[2 * size + 1]
        known_total = self.coverer.total - self.cells[2 * size] - self.cells[2 * size + 1]
        self.cells[2 * size] = self.cells[2 * size + 1] = 0
        positive_below: float = 0
        total_below: float = 0
        for word in range(size // 30 + 1):
            bits: Long = self.touched[word] if sparse else (cython.cast(Long, 1) << min(size - 30 * word, 30)) - 1
            self.touched[word] = 0
            while bits:
                place: Index = 30 * word + lowest_bit(bits)
                bits &= bits - 1
                positive = self.cells[2 * place + 1]
                total = self.cells[2 * place] + positive
                if total == 0:
                    continue
                self.cells[2 * place] = self.cells[2 * place + 1] = 0
                if self.coverer.nominal[column]:
                    self._consider(positive, total, column, place, place)
                else:
                    self._consider(known_positive - positive_below, known_total - total_below, column, place, size - 1)
                    positive_below += positive
                    total_below += total
                    self._consider(positive_below, total_below, column, -1, place)

    def _consider(self, positive: float, total: float, column: Index, low: Index, high: Index) -> None:
        # ln x <= x - 1 rules most tests out without a logarithm.
        if positive * (positive + 1 - self.base * (total + 1)) < 0.69 * self.gain * self.base * (total + 1):
            return
        gain = positive * (log((positive + 1) / (total + 1)) / LN2 - self.base_bits)
        if gain > self.gain and positive > 1e-12:
            self.gain, self.best_positive, self.column, self.low, self.high = gain, positive, column, low, high


def bucket_starts(ranks: Ints, classes: Ints, weights: Floats, class_count: Index, minimum: float) -> Any:
    """For rows in order: where each of OneR's buckets starts, and its majority class.

    A bucket takes in the next value while that has the same majority, or its own majority is too light.
    """
    starts: Ints = np.zeros(ranks.shape[0], np.int32)
    majorities: Ints = np.zeros(ranks.shape[0], np.int32)
    bucket: Floats = np.zeros(class_count)
    value: Floats = np.zeros(class_count)
    buckets: Index = 0
    most: Index = 0
    start: Index = 0
    with cython.nogil:
        while start < ranks.shape[0]:
            end = start
            own: Index = classes[start]
            while end < ranks.shape[0] and ranks[end] == ranks[start]:
                c = classes[end]
                value[c] += weights[end]
                if value[c] > value[own] or (value[c] == value[own] and c < own):
                    own = c
                end += 1
            if buckets == 0 or (own != most and bucket[most] >= minimum):
                for i in range(starts[max(buckets - 1, 0)], start):
                    bucket[classes[i]] = 0
                starts[buckets] = start
                buckets += 1
            for i in range(start, end):
                c = classes[i]
                bucket[c] += weights[i]
                value[c] = 0
                if bucket[c] > bucket[most] or (bucket[c] == bucket[most] and c < most):
                    most = c
            majorities[buckets - 1] = most
            start = end
    return np.asarray(starts)[:buckets], np.asarray(majorities)[:buckets]
