"""The best way to divide the values of a nominal attribute in two, at the current node."""

import cython
import numpy as np

if not cython.compiled:
    from math import log2

    from treecli.kernels.arrays import Bytes, Flag, Floats, Index, Ints
    from treecli.kernels.constants import EPSILON
    from treecli.kernels.split.criterion import Criterion
    from treecli.kernels.split.histogram import Histogram

    MOST_TRIED_IN_FULL = 8  # Each further value would double the subsets.
    MOST_CLIMBS = 8  # This bounds the passes over the values, so that the time stays linear in them.


class SubsetSearch:
    """A search leaves in `on_left` the side of each of the histogram's values. `found` says whether any split was
    allowed, and `bits` how much it takes to say which was chosen.
    """

    def __init__(self, histogram: Histogram, criterion: Criterion, floor: float) -> None:
        self.floor = floor  # This is the gain to beat. If it is below 0, a split without gain will do.
        self.histogram = histogram
        self.criterion = criterion
        self.on_left: Bytes = np.zeros(histogram.ranks.shape[0], np.uint8)
        self.order: Ints = np.empty(histogram.ranks.shape[0], np.int32)
        self.keys: Floats = np.empty(histogram.ranks.shape[0])
        self.gain = self.left_weight = self.minimum = self.margin = self.bits = 0.0
        self.found = False

    def best_value(self, minimum: float, tolerance: float, total: float, by_ratio: Flag) -> None:
        """Try each value against the rest. As in J48, the first declared value stands even without any gain."""
        self._begin(minimum, 0)
        best: Index = -1
        best_score: float = self.floor
        tried: Index = 0
        for value in range(self.histogram.size):
            self._move(value)
            if self._fits():
                self.found = True
                tried += 1
                gain = self.criterion.gain(self.left_weight)
                score: float = gain / (total * self.criterion.unit)
                if by_ratio:
                    terms: float = self.criterion.term(self.left_weight)
                    terms += self.criterion.term(self.criterion.known_weight - self.left_weight)
                    information = self.criterion.split_information(terms, total)
                    score = score / information if information > 0 else 0.0
                if score > best_score + tolerance or self.histogram.ranks[value] == 0:
                    best, best_score, self.gain = value, score, gain
            self.on_left[value] = 0
            self.left_weight = 0
            for c in range(self.criterion.width):
                self.criterion.left[c] = 0
        self.bits = log2(max(tried, 1))
        if best >= 0:
            self._move(best)

    def best_subset(self, minimum: float, margin: float) -> None:
        """Find the best subset: exactly for a few values, and otherwise a local optimum.

        With two classes or a numeric target the best subset is a cut of the ordered values (Breiman and others), and
        so is exact for any number of values, provided that each has the minimum weight.
        """
        self._begin(minimum, margin)
        if self.histogram.size < 2:
            return
        # By chance alone, the best subset gains about half a bit for each value.
        self.bits = max(log2(self.histogram.size - 1), (self.histogram.size - 1) / 2.0)
        smallest = self.histogram.weights[0]
        for value in range(self.histogram.size):
            smallest = min(smallest, self.histogram.weights[value])
        if self.criterion.width == 2 and smallest > minimum - EPSILON:
            self._try_in_order()
        elif self.histogram.size <= MOST_TRIED_IN_FULL:
            self._try_all()
        else:
            self._try_in_order()
            self._climb()

    def _begin(self, minimum: float, margin: float) -> None:
        self.minimum, self.margin = minimum, margin
        self.gain = self.floor
        self.left_weight = self.bits = 0
        self.found = False
        for value in range(self.histogram.size):
            self.on_left[value] = 0

    def _try_all(self) -> None:
        """Try every subset in Gray-code order, so that one value moves at each step. The last value never moves."""
        one: Index = 1
        best: Index = 0
        steps = one << (self.histogram.size - 1)
        for step in range(1, steps):
            value: Index = 0
            while not step >> value & 1:
                value += 1
            self._move(value)
            if self._improves():
                best = step
        moved = best ^ (best >> 1) ^ (steps >> 1)
        for value in range(self.histogram.size - 1):
            if moved >> value & 1:
                self._move(value)

    def _try_in_order(self) -> None:
        """Try each cut of the values, ordered by their share of the majority class or by their mean target."""
        statistic = self.criterion.ordering_statistic()
        for value in range(self.histogram.size):
            self.keys[value] = (
                self.histogram.cells[self.histogram.starts[value] + statistic] / self.histogram.weights[value]
            )
        self._sort()
        best: Index = 0
        for position in range(self.histogram.size - 1):
            self._move(self.order[position])
            if self._improves():
                best = position + 1
        for position in range(best, self.histogram.size - 1):
            self._move(self.order[position])

    def _climb(self) -> None:
        """Move single values across while that helps."""
        for _ in range(MOST_CLIMBS):
            before = self.gain
            for value in range(self.histogram.size):
                self._move(value)
                if not self._improves():
                    self._move(value)
            if self.gain == before:
                break

    def _move(self, value: Index) -> None:
        """Move a value to the other side."""
        sign = -1.0 if self.on_left[value] else 1.0
        self.on_left[value] = not self.on_left[value]
        self.left_weight += sign * self.histogram.weights[value]
        start = self.histogram.starts[value]
        for c in range(self.criterion.width):
            self.criterion.left[c] += sign * self.histogram.cells[start + c]

    def _fits(self) -> Flag:
        """Whether both sides have the minimum weight."""
        return min(self.left_weight, self.criterion.known_weight - self.left_weight) > self.minimum - EPSILON

    def _improves(self) -> Flag:
        """Whether the present split is allowed and is the best so far, in which case its gain is kept."""
        if not self._fits():
            return False
        self.found = True
        gain = self.criterion.gain(self.left_weight)
        if gain <= self.gain + self.margin:
            return False
        self.gain = gain
        return True

    def _sort(self) -> None:
        """Heapsort `order` by `keys`, because the library's sorts need the GIL."""
        size = self.histogram.size
        for value in range(size):
            self.order[value] = value
        for position in range(size // 2 - 1, -1, -1):
            self._sift(position, size)
        for last in range(size - 1, 0, -1):
            self.order[0], self.order[last] = self.order[last], self.order[0]
            self._sift(0, last)

    def _sift(self, position: Index, size: Index) -> None:
        while 2 * position + 1 < size:
            child = 2 * position + 1
            if child + 1 < size and self.keys[self.order[child + 1]] > self.keys[self.order[child]]:
                child += 1
            if self.keys[self.order[child]] <= self.keys[self.order[position]]:
                break
            self.order[position], self.order[child] = self.order[child], self.order[position]
            position = child
