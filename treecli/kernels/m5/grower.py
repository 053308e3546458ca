"""Growing M5's tree on a presorted workspace in which every attribute is ordered and no value is missing.

M5 needs its own scan because it scores a split by fifth roots of variances, within the middle three fifths of the rows.
It also needs every node's rows afterwards, for the linear models. So no segment is dropped: each is partitioned where
it lies, and in the end a node's rows are still the places from its `start` to its `end` in the row list.
"""

import cython
import numpy as np

if not cython.compiled:
    from math import floor, pow

    from treecli.kernels.arrays import Bytes, Flag, FloatGrid, Floats, Index, Ints, Long, Longs
    from treecli.kernels.constants import CLASS_AND_ROW, LOWER, NOWHERE, RANK_SHIFT, ROW_MASK, UPPER
    from treecli.kernels.rows.workspace import Workspace

# Figures of about 1 that are closer than this are tied. Weka's 1e-6 is absolute, and so depends on the unit.
ROUNDING = 1e-9


class M5Grower:
    """Nodes are made and searched in breadth-first order. A leaf's `left` is 0, and any right child is `left + 1`."""

    def __init__(self, workspace: Workspace, min_split: float, min_distance: Floats) -> None:
        """Each attribute has its `min_distance` between the values on either side of a threshold."""
        self.workspace, self.min_split, self.min_distance = workspace, min_split, min_distance
        capacity = 2 * workspace.rows  # Every leaf has a row.
        self.left: Ints = np.zeros(capacity, np.int32)
        self.parent: Ints = np.zeros(capacity, np.int32)
        self.start: Ints = np.zeros(capacity, np.int32)
        self.end: Ints = np.zeros(capacity, np.int32)
        self.attribute: Ints = np.zeros(capacity, np.int32)
        self.below: Floats = np.zeros(capacity)  # These two are the values between which a test's threshold lies.
        self.above: Floats = np.zeros(capacity)
        self.weight: Floats = np.zeros(capacity)
        self.mean: Floats = np.zeros(capacity)
        self.variance: Floats = np.zeros(capacity)
        self.right_sums: FloatGrid = np.empty((workspace.rows, 2))
        self.sides: Bytes = np.array([NOWHERE, LOWER, UPPER], np.uint8)
        self.size, self.searched, self.best_cost, self.best_place = 1, 0, 0.0, 0
        self.end[0] = workspace.rows

    def run(self) -> int:
        """Search nodes for a moment, so as to allow an interrupt. Return the number of rows that reached leaves."""
        rows_left: Index = 10_000_000 // (self.workspace.indexes + 4)
        finished: Index = 0
        with cython.nogil:
            while self.searched < self.size and rows_left > 0:
                node = self.searched
                self.searched += 1
                self._describe(node)
                if self._search(node):
                    self._split(node)
                else:
                    finished += self.end[node] - self.start[node]
                rows_left -= self.end[node] - self.start[node] + 4
        return finished

    def _describe(self, node: Index) -> None:
        self.workspace.set_current(self.start[node], self.end[node], 1)
        self.weight[node], self.variance[node] = self.workspace.total, self.workspace.variance
        origin = self.workspace.targets[self.workspace.entries[0, self.start[node]] & ROW_MASK]
        total: float = 0
        for i in range(self.start[node], self.end[node]):
            target = self.workspace.targets[self.workspace.entries[0, i] & ROW_MASK]
            total += self.workspace.weights[i] * (target - origin)
        self.mean[node] = origin + total / self.weight[node]

    def _search(self, node: Index) -> Flag:
        """Find a node's best test, however little it gains. It has none if its deviation is under 5% of the root's."""
        if self.weight[node] < self.min_split - ROUNDING or self.variance[node] <= 0:
            return False
        if self.variance[node] < (0.05 * 0.05 - ROUNDING) * self.variance[0]:
            return False
        self.best_cost, self.best_place = 1e300, 0
        for index in range(1, self.workspace.indexes + 1):
            self._scan(node, index)
        return self.best_place > 0

    def _scan(self, node: Index, index: Index) -> None:
        """Try each boundary of one attribute. Its cost is the sides' weights times their variances' fifth roots.

        A fifth root would turn a rounding error of 1e-15 into 0.001. So each side is summed by itself, as distances
        from one of its own targets, which gives a constant side a variance of exactly 0.
        """
        entries: Longs = self.workspace.entries[index, self.start[node] : self.end[node]]
        targets: Floats = self.workspace.targets
        weights: Floats = self.workspace.row_weight
        right_sums: FloatGrid = self.right_sums
        unit_weights: Flag = self.workspace.unit_weights
        count, total, variance = entries.shape[0], self.weight[node], self.variance[node]
        if entries[0] >> RANK_SHIFT == entries[count - 1] >> RANK_SHIFT:
            return
        # Each side must have more than a fifth of the weight, and more than one row's.
        too_light: float = max(1.0, floor(total / 5 + ROUNDING)) + ROUNDING * max(1.0, total / 1e3)

        origin = targets[entries[count - 1] & ROW_MASK]
        side: float = 0
        sums: float = 0
        squares: float = 0
        for i in range(count - 1, 0, -1):
            row = entries[i] & ROW_MASK
            weight: float = 1.0 if unit_weights else weights[row]
            distance = targets[row] - origin
            side, sums, squares = side + weight, sums + weight * distance, squares + weight * distance * distance
            right_sums[i, 0], right_sums[i, 1] = side, abs(side * squares - sums * sums)

        origin = targets[entries[0] & ROW_MASK]
        side = sums = squares = 0
        for i in range(1, count):
            row = entries[i - 1] & ROW_MASK
            weight = 1.0 if unit_weights else weights[row]
            distance = targets[row] - origin
            side, sums, squares = side + weight, sums + weight * distance, squares + weight * distance * distance
            if side <= too_light or entries[i - 1] >> RANK_SHIFT == entries[i] >> RANK_SHIFT:
                continue
            other, other_spread = right_sums[i, 0], right_sums[i, 1]
            if other <= too_light:
                break
            spread = abs(side * squares - sums * sums)
            if _least_cost(side, spread, variance) + _least_cost(other, other_spread, variance) < self.best_cost:
                cost = _cost(side, spread, variance) + _cost(other, other_spread, variance)
                if cost < self.best_cost - ROUNDING * total:
                    self._offer(node, index, self.start[node] + i, cost)

    def _offer(self, node: Index, index: Index, place: Index, cost: float) -> None:
        """Make the boundary before a place the best so far, unless the values around it are too close."""
        attribute = self.workspace.columns.ordered[index - 1]
        first = self.workspace.columns.starts[attribute]
        below = self.workspace.columns.numbers[first + (self.workspace.entries[index, place - 1] >> RANK_SHIFT)]
        above = self.workspace.columns.numbers[first + (self.workspace.entries[index, place] >> RANK_SHIFT)]
        if above - below >= self.min_distance[attribute]:
            self.best_cost, self.best_place = cost, place
            self.attribute[node], self.below[node], self.above[node] = attribute, below, above

    def _split(self, node: Index) -> int:
        start, end, left = self.start[node], self.end[node], self.size
        index = self.workspace.columns.index[self.attribute[node]]
        for i in range(start, end):
            self.workspace.by_row[self.workspace.entries[index, i] & ROW_MASK] = i >= self.best_place
        for i in range(start, end):
            entry = self.workspace.entries[0, i]
            branch = cython.cast(Long, self.workspace.by_row[entry & ROW_MASK])
            self.workspace.entries[0, i] = branch << RANK_SHIFT | entry & CLASS_AND_ROW
        self.workspace.partition_rows(start, end, self.sides)
        self.workspace.partition_indexes(start, end, 0, 1, self.workspace.spare)
        self.left[node], self.parent[left], self.parent[left + 1] = left, node, node
        self.start[left], self.end[left] = start, self.best_place
        self.start[left + 1], self.end[left + 1] = self.best_place, end
        self.size += 2
        return 0


def _cost(weight: float, spread: float, node_variance: float) -> float:
    """A side's `spread` is its variance times its squared weight."""
    return weight * pow(spread / (weight * weight * node_variance), 0.2)


def _least_cost(weight: float, spread: float, node_variance: float) -> float:
    """The fifth root of t is at least 5t / (4t + 1), and hardly more near 1. This spares nearly all the roots."""
    return 5 * weight * spread / (4 * spread + weight * weight * node_variance)
