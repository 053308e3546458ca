"""RIPPER's search for the further test with the most information gain, as FOIL measures it.

To count the rows at every rank of every attribute is slow. So the search first counts them in a few *bins* of ranks,
which bounds the gain of each attribute, and then counts by rank only where a test could still win.
"""

import cython
import numpy as np

if not cython.compiled:
    from math import log

    from treecli.kernels.arrays import Bytes, Flag, Floats, Index, Ints, Long
    from treecli.kernels.constants import LN2
    from treecli.kernels.rules.covering import BINS, RuleCoverage
    from treecli.kernels.rules.matching import lowest_bit


class TestSearch:
    """Each thread needs one of its own."""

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
                    bin_number = cython.cast(Index, self.coverage.bins[row, self.attributes[place]])
                    self.binned[2 * (place * (BINS + 1) + bin_number) + positive] += weight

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
        for bin_number in range(min(size, BINS)):
            negative, positive = self.binned[first + 2 * bin_number], self.binned[first + 2 * bin_number + 1]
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
                self.low_bin, self.high_bin = min(self.low_bin, bin_number), bin_number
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


def _first_rank(bin_number: Index, size: Index) -> Index:
    """The lowest rank in a bin. Rank r of `size` is in bin r * BINS // size, so this division rounds up."""
    return (bin_number * size + BINS - 1) // BINS
