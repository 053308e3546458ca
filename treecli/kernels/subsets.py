"""The best way to part a nominal column's labels in two, at the node in focus."""

import cython
import numpy as np

if not cython.compiled:
    from math import log2

    from treecli.kernels.arrays import Bytes, Flag, Floats, Index, Ints
    from treecli.kernels.constants import EPSILON
    from treecli.kernels.impurity import Impurity
    from treecli.kernels.tally import Tally


class SubsetSearch:
    """Leaves in `member` which of the tally's values are on the left. `found` says whether any split was allowed,
    and `bits` what it costs to have chosen this one.
    """

    def __init__(self, tally: Tally, impurity: Impurity, floor: float) -> None:
        self.floor = floor  # the gain to beat; far below 0, any split will do
        self.tally = tally
        self.impurity = impurity
        self.member: Bytes = np.zeros(tally.ranks.shape[0], np.uint8)
        self.order: Ints = np.empty(tally.ranks.shape[0], np.int32)
        self.keys: Floats = np.empty(tally.ranks.shape[0])
        self.gain = self.left_weight = self.minimum = self.margin = self.bits = 0.0
        self.found = False

    def best_label(self, minimum: float, tolerance: float, total: float, by_ratio: Flag) -> None:
        """One label against the rest. As in J48, the first declared label holds the place even without any gain."""
        self._begin(minimum, 0)
        best: Index = -1
        best_merit: float = self.floor
        tried: Index = 0
        for value in range(self.tally.size):
            self._move(value)
            if self._fits():
                self.found = True
                tried += 1
                gain = self.impurity.gain(self.left_weight)
                merit: float = gain / (total * self.impurity.unit)
                if by_ratio:
                    terms: float = self.impurity.term(self.left_weight)
                    terms += self.impurity.term(self.impurity.known_weight - self.left_weight)
                    information = self.impurity.split_information(terms, total)
                    merit = merit / information if information > 0 else 0.0
                if merit > best_merit + tolerance or self.tally.ranks[value] == 0:
                    best, best_merit, self.gain = value, merit, gain
            self.member[value] = 0
            self.left_weight = 0
            for c in range(self.impurity.classes):
                self.impurity.left[c] = 0
        self.bits = log2(max(tried, 1))
        if best >= 0:
            self._move(best)

    def best_subset(self, minimum: float, margin: float) -> None:
        """Exact for up to eight labels, and for two classes when no label is too light; otherwise a local optimum."""
        self._begin(minimum, margin)
        if self.tally.size < 2:
            return
        # By chance alone, the best subset gains about half a bit for each label.
        self.bits = max(log2(self.tally.size - 1), (self.tally.size - 1) / 2.0)
        lightest = self.tally.weights[0]
        for value in range(self.tally.size):
            lightest = min(lightest, self.tally.weights[value])
        if self.impurity.classes == 2 and lightest > minimum - EPSILON:
            self._try_in_order()
        elif self.tally.size <= 8:
            self._try_all()
        else:
            self._try_in_order()
            self._climb()

    def _begin(self, minimum: float, margin: float) -> None:
        self.minimum, self.margin = minimum, margin
        self.gain = self.floor
        self.left_weight = self.bits = 0
        self.found = False
        for value in range(self.tally.size):
            self.member[value] = 0

    def _try_all(self) -> None:
        """In Gray-code order, so that one label moves at each step. The last label stays where it is."""
        one: Index = 1
        best: Index = 0
        steps = one << (self.tally.size - 1)
        for step in range(1, steps):
            value: Index = 0
            while not step >> value & 1:
                value += 1
            self._move(value)
            if self._improves():
                best = step
        moved = best ^ (best >> 1) ^ (steps >> 1)
        for value in range(self.tally.size - 1):
            if moved >> value & 1:
                self._move(value)

    def _try_in_order(self) -> None:
        """Each cut of the labels, ordered by their share of the heaviest class."""
        heaviest: Index = 0
        for c in range(self.impurity.classes):
            if self.impurity.known[c] > self.impurity.known[heaviest]:
                heaviest = c
        for value in range(self.tally.size):
            self.keys[value] = self.tally.cells[self.tally.starts[value] + heaviest] / self.tally.weights[value]
        self._sort()
        best: Index = 0
        for position in range(self.tally.size - 1):
            self._move(self.order[position])
            if self._improves():
                best = position + 1
        for position in range(best, self.tally.size - 1):
            self._move(self.order[position])

    def _climb(self) -> None:
        """Move single labels across while that helps."""
        for _ in range(8):
            before = self.gain
            for value in range(self.tally.size):
                self._move(value)
                if not self._improves():
                    self._move(value)
            if self.gain == before:
                break

    def _move(self, value: Index) -> None:
        sign = -1.0 if self.member[value] else 1.0
        self.member[value] = not self.member[value]
        self.left_weight += sign * self.tally.weights[value]
        start = self.tally.starts[value]
        for c in range(self.impurity.classes):
            self.impurity.left[c] += sign * self.tally.cells[start + c]

    def _fits(self) -> Flag:
        return min(self.left_weight, self.impurity.known_weight - self.left_weight) > self.minimum - EPSILON

    def _improves(self) -> Flag:
        if not self._fits():
            return False
        self.found = True
        gain = self.impurity.gain(self.left_weight)
        if gain <= self.gain + self.margin:
            return False
        self.gain = gain
        return True

    def _sort(self) -> None:
        """Heapsort `order` by `keys`: the library's sorts need the GIL."""
        size = self.tally.size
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
