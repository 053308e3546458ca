"""The best threshold of a numeric column at the node in focus.

Three scans give the same answer at different prices. Each goes up through the boundaries that leave at least
`minimum` weight on both sides, counts them, and holds on to one until another beats its raw gain by `margin`.
"""

from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from math import floor, log

    from treecli.kernels.arrays import Bits, Flag, Floats, Index, Ints, Long
    from treecli.kernels.constants import CLASS_MASK, CLASS_SHIFT, EPSILON, GAP, RANK_SHIFT, ROW_MASK
    from treecli.kernels.impurity import Impurity
    from treecli.kernels.tally import Tally
    from treecli.kernels.workspace import Workspace


def entropy_steps(rows: Index) -> Any:
    """(n + 1) ln(n + 1) - n ln n for each n below `rows`, in a form that loses no digits."""
    n = np.arange(rows, dtype=np.float64)
    steps = np.log1p(1 / n.clip(1))
    steps *= n
    steps += np.log1p(n, out=n)
    return steps


class ThresholdSearch:
    def __init__(self, workspace: Workspace, impurity: Impurity, steps: Floats) -> None:
        self.workspace = workspace
        self.impurity = impurity
        self.steps = steps
        self.on_left: Ints = np.zeros(workspace.columns.classes, np.int32)
        self.in_all: Ints = np.zeros(workspace.columns.classes, np.int32)
        self.column = self.lane = self.reach = self.known_end = self.first = self.last = 0
        self.bar = 0.0

        # What a scan finds. `below` and `above` are the ranks on either side of the best boundary.
        self.boundaries = self.below = self.above = 0
        self.gain = self.left_weight = 0.0

    def begin(self, column: Index, lane: Index) -> None:
        self.column, self.lane = column, lane
        self.reach = self.workspace.columns.reach[column]
        self.boundaries = 0
        self._hold(0, 0, 0, 0)

    def sum_known(self) -> None:
        """For a column in order, whose missing values are at the end of its lane."""
        missing = self.workspace.columns.size[self.column]
        for c in range(self.workspace.class_count):
            self.impurity.known[c] = self.workspace.class_weights[c]
        end = self.workspace.end
        while end > self.workspace.start and self._rank(end - 1) == missing:
            end -= 1
            entry = self.workspace.entries[self.lane, end]
            weight = 1.0 if self.workspace.whole else self._weight(end)
            self.impurity.known[self.workspace.local[(entry >> CLASS_SHIFT) & CLASS_MASK]] -= weight
        self.known_end = end

    def scan_tally(self, tally: Tally, minimum: float, margin: float) -> None:
        """For a counted column: move one value's class weights at a time."""
        left_weight: float = 0
        for i in range(tally.size - 1):
            for c in range(self.impurity.classes):
                self.impurity.left[c] += tally.cells[tally.starts[i] + c]
            left_weight += tally.weights[i]
            if self.impurity.known_weight - left_weight <= minimum - EPSILON:
                break
            if left_weight > minimum - EPSILON and self._is_boundary(tally.ranks[i], tally.ranks[i + 1]):
                self.boundaries += 1
                gain = self.impurity.gain(left_weight)
                if gain > self.gain + margin:
                    self._hold(gain, left_weight, tally.ranks[i], tally.ranks[i + 1])
                elif self.gain == 0 and (self.boundaries == 1 or 2 * left_weight <= self.impurity.known_weight):
                    self._hold(0, left_weight, tally.ranks[i], tally.ranks[i + 1])  # as in `hold_middle`

    def scan_lane(self, minimum: float, margin: float, charged: Flag) -> None:
        """For a column in order. If the gain will be `charged`, one that cannot pay for that may be given as 0."""
        self._frame(minimum)
        if self.boundaries == 0:
            return
        # Starting at the charge saves holding most boundaries. It changes nothing if the first to pass does so clearly.
        if not (charged and self._scan(log(self.boundaries), margin)):
            self._scan(0, margin)

    def hold_middle(self) -> None:
        """After a scan that found no gain, hold the last boundary up to half the weight, or else the first.

        Splitting near the middle keeps the tree shallow where no split ever gains.
        """
        left_weight: float = 0
        for i in range(self.workspace.start, self.last):
            left_weight += 1.0 if self.workspace.whole else self._weight(i)
            if self._may_follow(i) and (self.above == 0 or 2 * left_weight <= self.impurity.known_weight):
                self._hold(0, left_weight, self._rank(i), self._rank(i + 1))

    def _frame(self, minimum: float) -> None:
        """Find the places, from `first` to before `last`, that a threshold may follow, and count their boundaries."""
        lane = self.lane
        first: Index = self.workspace.start
        last: Index = self.known_end - 1
        if self.workspace.whole:
            least: Index = max(cython.cast(Index, floor(minimum - EPSILON)), 0)
            first, last = first + least, last - least
        elif first < last:
            weight = self._weight(first)
            while first < last and weight <= minimum - EPSILON:
                first += 1
                weight += self._weight(first)
            weight = self._weight(last)
            while first < last and weight <= minimum - EPSILON:
                last -= 1
                weight += self._weight(last)
        count: Index = 0
        if self.reach:
            for i in range(first, last):
                count += self._is_boundary(self._rank(i), self._rank(i + 1))
        else:  # the same, in a form that the compiler does several at a time
            below_rank: Long = (cython.cast(Long, 1) << RANK_SHIFT) - 1
            for i in range(first, last):
                rise = (self.workspace.entries[lane, i] | below_rank) - self.workspace.entries[lane, i + 1]
                count += (cython.cast(Bits, rise) >> 63) & 1
        self.first, self.last, self.boundaries = first, last, count

    def _scan(self, bar: float, margin: float) -> Flag:
        """Pass over the gains up to `bar`. Return False if the result could depend on those."""
        self.bar = bar
        if self.workspace.whole and not self.impurity.gini:
            return self._scan_whole(bar if bar else margin, margin)
        return self._scan_weighted(bar if bar else margin, margin)

    def _scan_whole(self, to_beat: float, margin: float) -> Flag:
        """For entropy when every weight is 1: each row that moves changes the gain by four entries of a table."""
        lane, start, end = self.lane, self.workspace.start, self.known_end
        for c in range(self.workspace.class_count):
            self.on_left[self.workspace.present[c]] = 0
            self.in_all[self.workspace.present[c]] = cython.cast(Index, self.impurity.known[c])
        gain: float = 0
        for i in range(start, self.last):
            label = (self.workspace.entries[lane, i] >> CLASS_SHIFT) & CLASS_MASK
            left: Index = self.on_left[label]
            self.on_left[label] = left + 1
            of_class = self.steps[left] - self.steps[self.in_all[label] - left - 1]
            gain += of_class - (self.steps[i - start] - self.steps[end - i - 1])
            if gain > to_beat and self._may_follow(i):
                if not self._hold_place(i, gain, i + 1 - start, margin):
                    return False
                to_beat = gain + margin
        return True

    def _scan_weighted(self, to_beat: float, margin: float) -> Flag:
        """For any weights. A cheap ceiling on the gain is carried along, and only a promising boundary is scored."""
        lane, whole, gini = self.lane, self.workspace.whole, self.impurity.gini
        known_weight = self.impurity.known_weight
        for c in range(self.workspace.class_count):
            self.impurity.left[c] = 0
        ceiling: float = 0
        left_weight: float = 0
        left_squares: float = 0
        right_squares: float = self.impurity.known_purity * known_weight
        for i in range(self.workspace.start, self.last):
            entry = self.workspace.entries[lane, i]
            weight = 1.0 if whole else self.workspace.row_weight[entry & ROW_MASK]
            c = self.workspace.local[(entry >> CLASS_SHIFT) & CLASS_MASK]
            left = self.impurity.left[c] + weight
            right = self.impurity.known[c] - left
            self.impurity.left[c] = left
            left_weight += weight
            right_weight = known_weight - left_weight
            if gini:
                left_squares += weight * (2 * left - weight)
                right_squares -= weight * (2 * right + weight)
                both = left_squares * right_weight + right_squares * left_weight
                ceiling = both / max(left_weight * right_weight, 1e-100) - self.impurity.known_purity
            else:
                ceiling += _rise(weight, left, right, left_weight, right_weight)
            if ceiling > to_beat and self._may_follow(i):
                ceiling = self.impurity.gain(left_weight)
                if ceiling > to_beat:
                    if not self._hold_place(i, ceiling, left_weight, margin):
                        return False
                    to_beat = ceiling + margin
        return True

    def _weight(self, place: Index) -> float:
        return self.workspace.row_weight[self.workspace.entries[self.lane, place] & ROW_MASK]

    def _rank(self, place: Index) -> Long:
        return self.workspace.entries[self.lane, place] >> RANK_SHIFT

    def _may_follow(self, place: Index) -> Flag:
        return place >= self.first and self._is_boundary(self._rank(place), self._rank(place + 1))

    def _hold_place(self, place: Index, gain: float, left_weight: float, margin: float) -> Flag:
        if gain <= self.bar + margin:
            return False
        self._hold(gain, left_weight, self._rank(place), self._rank(place + 1))
        return True

    def _is_boundary(self, below: Long, above: Long) -> Flag:
        if self.reach and above - below <= self.reach:
            first = self.workspace.columns.first[self.column]
            return self.workspace.columns.values[first + below] + GAP < self.workspace.columns.values[first + above]
        return above > below

    def _hold(self, gain: float, left_weight: float, below: Index, above: Index) -> None:
        self.gain, self.left_weight, self.below, self.above = gain, left_weight, below, above


def _rise(weight: float, left: float, right: float, left_weight: float, right_weight: float) -> float:
    """A ceiling on how much the raw gain rose when some weight of one class moved, given how things stand after.

    Over a step of w from x, the mean of ln lies between ln(x + w / e) and ln(x + w / 2). So the gain rose by at most
    w ln(p / q), and ln x <= (x - 1)(x + 5) / (4x + 2).
    """
    p = (left - 0.5 * weight) * (right_weight + 0.5 * weight)
    q = max((right + 0.367 * weight) * (left_weight - 0.633 * weight), 1e-100)
    return weight * (p - q) * (p + 5 * q) / (q * (4 * p + 2 * q))
