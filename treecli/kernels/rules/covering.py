"""The rows that RIPPER's rules cover, and its search for a further test.

A test is (attribute, low, high): the rank must be in that range. -1 as `low` and the attribute's size less one as
`high` stand for no bound. A missing value has the attribute's size as its rank, and so fails every test.

To count the rows at every rank of every attribute is slow. So the search first counts them in a few *bins* of ranks,
which bounds the gain of each attribute, and then counts by rank only where a test could still win.
"""

from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from math import log

    from treecli.kernels.arrays import ByteGrid, Bytes, Flag, Floats, Index, IntGrid, Ints, Long
    from treecli.kernels.constants import LN2
    from treecli.kernels.rules.matching import lowest_bit

    BINS = 63  # One more holds the missing values.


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
            weight = self.weights[row] * (not taken[row])
            total += weight
            positive += weight * (self.classes[row] == self.positive_class)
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


class TestSearch:
    """It looks for the further test with the most information gain. Each thread needs one of its own."""

    def __init__(self, coverage: RuleCoverage) -> None:
        size = np.max(coverage.sizes, initial=0)
        self.coverage = coverage
        self.cells: Floats = np.zeros(2 * size + 2)  # by rank: negative weight, positive weight
        self.touched: Ints = np.zeros(size // 30 + 1, np.int32)  # a bit for each rank, 30 to a word
        self.attributes: Ints = np.empty(coverage.sizes.shape[0], np.int32)  # those that are being searched
        self.binned: Floats = np.empty(coverage.sizes.shape[0] * 2 * (BINS + 1))  # like `cells`, for each of those
        self.attribute = self.low = self.high = self.low_bin = self.high_bin = 0
        self.gain = self.best_positive = self.base = self.base_bits = 0.0

    def best(self, used: Bytes, part: Index, parts: Index) -> tuple[float, tuple[int, int, int], float]:
        """Search a share of the attributes that are not `used`. Return the gain, the test and its positive weight."""
        with cython.nogil:
            self.gain, self.base = 0, (self.coverage.positive + 1) / (self.coverage.total + 1)
            self.base_bits = log(self.base) / LN2
            count: Index = 0
            for turn in range((used.shape[0] - part + parts - 1) // parts):
                self.attributes[count] = part + turn * parts
                count += not used[part + turn * parts]
            if self.coverage.count > 4 * BINS:
                self._search_contenders(count)
            else:
                for place in range(count):
                    self._search(self.attributes[place], 0, self.coverage.sizes[self.attributes[place]])
        return self.gain, (self.attribute, self.low, self.high), self.best_positive

    def _search_contenders(self, count: Index) -> None:
        """Raise `gain` to just under the best between bins, and search the attributes that could beat that."""
        self._count_bins(count)
        for place in range(count):
            self.gain = max(self.gain, self._best_in_bins(place, False, self.gain))
        # The bins add up the weights in another order, so their gains may be off by rounding.
        self.gain = max(self.gain - 1e-6 * (self.coverage.total + 1), 0.0)
        floor: float = self.gain
        for place in range(count):
            attribute = self.attributes[place]
            size: Index = self.coverage.sizes[attribute]
            bound: float = self._best_in_bins(place, True, floor)
            if floor > 0 and bound <= floor:
                continue
            if floor > 0 and self.coverage.whole_weights and size > BINS and not self.coverage.nominal[attribute]:
                self._search_bins(place)
            else:
                self._search(attribute, 0, size)

    def _search_bins(self, place: Index) -> None:
        """Count by rank only from `low_bin` to `high_bin`. The bins below go into `cells` as one rank.

        Whole weights add up to the same in any order.
        """
        attribute, first = self.attributes[place], place * 2 * (BINS + 1)
        size: Index = self.coverage.sizes[attribute]
        low, high = _first_rank(self.low_bin, size), _first_rank(self.high_bin + 1, size) - 1
        for cell in range(2 * self.low_bin):
            self.cells[2 * (low - 1) + cell % 2] += self.binned[first + cell]
        self.cells[2 * size], self.cells[2 * size + 1] = (
            self.binned[first + 2 * BINS],
            self.binned[first + 2 * BINS + 1],
        )
        self._search(attribute, low, high)

    def _count_bins(self, count: Index) -> None:
        for cell in range(count * 2 * (BINS + 1)):
            self.binned[cell] = 0
        for block in range(0, count, 32):  # The cells of so many attributes stay in the cache.
            for i in range(self.coverage.count):
                row, positive = self.coverage.covered[i], self.coverage.positives[i]
                weight = self.coverage.own_weights[i]
                for place in range(block, min(block + 32, count)):
                    own = cython.cast(Index, self.coverage.bins[row, self.attributes[place]])
                    self.binned[2 * (place * (BINS + 1) + own) + positive] += weight

    def _best_in_bins(self, place: Index, optimistic: Flag, floor: float) -> float:
        """The best gain of a test that takes whole bins. If `optimistic`, a bound on the gain of any test.

        At best, a test that ends inside a bin takes all its positive rows and none of the others. The bins
        in which `floor` can be beaten are left as `low_bin` to `high_bin`.
        """
        attribute, first = self.attributes[place], place * 2 * (BINS + 1)
        size: Index = self.coverage.sizes[attribute]
        nominal: Flag = self.coverage.nominal[attribute]
        if nominal and size > BINS and not optimistic:
            return 0
        spared: float = optimistic and size > BINS
        positive_above = self.coverage.positive - self.binned[first + 2 * BINS + 1]
        total_above = self.coverage.total - self.binned[first + 2 * BINS] - self.binned[first + 2 * BINS + 1]
        positive_below: float = 0
        total_below: float = 0
        best: float = 0
        self.low_bin, self.high_bin = BINS, 0
        for own in range(min(size, BINS)):
            negative, positive = self.binned[first + 2 * own], self.binned[first + 2 * own + 1]
            gain: float = 0
            if nominal:
                positive_below = total_below = 0
            else:
                gain = self._gain(positive_above, total_above - spared * negative, floor)
            positive_below += positive
            total_below += positive + negative
            positive_above -= positive
            total_above -= positive + negative
            gain = max(gain, self._gain(positive_below, total_below - spared * negative, floor))
            best = max(best, gain)
            if gain > floor:
                self.low_bin, self.high_bin = min(self.low_bin, own), own
        return best

    def _search(self, attribute: Index, low: Index, high: Index) -> None:
        """Count the rows between two ranks, and try the tests. `cells` must have those below, and the missing."""
        size, count = self.coverage.sizes[attribute], self.coverage.count
        sparse: Flag = size > count // 4  # Then the ranks without a row are passed over a word at a time.
        for i in range(count):
            rank: Index = self.coverage.ranks[attribute, self.coverage.covered[i]]
            if (low <= rank) & (rank <= high):
                self.cells[2 * rank + self.coverage.positives[i]] += self.coverage.own_weights[i]
                if sparse:
                    self.touched[rank // 30] |= 1 << rank % 30
        known_positive = self.coverage.positive - self.cells[2 * size + 1]
        known_total = self.coverage.total - self.cells[2 * size] - self.cells[2 * size + 1]
        self.cells[2 * size] = self.cells[2 * size + 1] = 0
        positive_below: float = 0
        total_below: float = 0
        if low:
            positive_below, total_below = self.cells[2 * low - 1], self.cells[2 * low - 2] + self.cells[2 * low - 1]
            self.cells[2 * low - 2] = self.cells[2 * low - 1] = 0
        for word in range(low // 30, high // 30 + 1):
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
                if self.coverage.nominal[attribute]:
                    self._consider(positive, total, attribute, place, place)
                else:
                    self._consider(
                        known_positive - positive_below, known_total - total_below, attribute, place, size - 1
                    )
                    positive_below += positive
                    total_below += total
                    self._consider(positive_below, total_below, attribute, -1, place)

    def _consider(self, positive: float, total: float, attribute: Index, low: Index, high: Index) -> None:
        gain = self._gain(positive, total, self.gain)
        if gain > self.gain and positive > 1e-12:
            self.gain, self.best_positive, self.attribute, self.low, self.high = gain, positive, attribute, low, high

    def _gain(self, positive: float, total: float, floor: float) -> float:
        """The gain of a test that covers so much. One that does not beat `floor` may be given as 0."""
        # ln x <= x - 1 rules most tests out without a logarithm. 0.69 is just under ln 2.
        if positive * (positive + 1 - self.base * (total + 1)) < 0.69 * floor * self.base * (total + 1):
            return 0
        return positive * (log((positive + 1) / (total + 1)) / LN2 - self.base_bits)


def _first_rank(own: Index, size: Index) -> Index:
    """The lowest rank in a bin. Rank r of `size` is in bin r * BINS // size, so this division rounds up."""
    return (own * size + BINS - 1) // BINS
