"""Sending a batch of rows down a tree depth first, with the shares of missing values worked out from those rows."""

import cython
import numpy as np

from treecli.kernels.tree.nodes import enlarged

if not cython.compiled:
    from treecli.kernels.arrays import Flag, Floats, Index, IntGrid, Ints, Longs
    from treecli.kernels.constants import EPSILON, MULTIWAY, ROW_MASK, THRESHOLD
    from treecli.kernels.tree.nodes import Nodes


class RowPartitioner:
    """It keeps the path from the starting node: at each `level` a node, and its rows from `start` to `end`.

    `partition` groups the last node's rows by branch, with those whose value is missing at the end. Its `count`
    branches are described from `base` on in the `branch_` arrays, followed by the missing values and by the known
    total. A value that a multiway node has no child for gets a branch after the node's own.
    """

    def __init__(self, nodes: Nodes, codes: IntGrid, depth: Index, values: Index, rows: Index) -> None:
        """`values` counts the nominal values of all attributes together, and `rows` those of the largest batch."""
        self.nodes = nodes
        self.codes = codes
        self.rows: Ints = np.empty(2 * rows, np.int32)
        self.weights: Floats = np.empty(2 * rows)
        self.branches: Ints = np.empty(rows, np.int32)
        self.spare_rows: Ints = np.empty(rows, np.int32)
        self.spare_weights: Floats = np.empty(rows)
        self.branch_of: Ints = np.full(values + 1, -1, np.int32)

        levels = depth + 2
        self.level = -1
        self.node: Longs = np.empty(levels, np.int64)
        self.start: Longs = np.empty(levels, np.int64)
        self.end: Longs = np.empty(levels, np.int64)
        self.free: Longs = np.empty(levels, np.int64)  # from where `rows` is free
        self.base: Longs = np.empty(levels, np.int64)
        self.count: Longs = np.empty(levels, np.int64)
        self.taken: Longs = np.empty(levels, np.int64)  # how many branches are done; -1 before the partition

        # A path has at most one multiway test on each attribute.
        self.branch_start: Longs = np.empty(4 * levels + values, np.int64)
        self.branch_weight: Floats = np.empty(4 * levels + values)
        self.branch_value: Ints = np.empty(4 * levels + values, np.int32)

    def reserve(self, size: Index) -> int:
        if size > self.rows.shape[0]:
            with cython.gil:
                self.rows, self.weights = enlarged(self.rows, 2 * size), enlarged(self.weights, 2 * size)
        return 0

    def begin(self, node: Index, size: Index) -> None:
        """Start at a node with the first `size` of `rows` and `weights`."""
        self.level = self.start[0] = self.base[0] = 0
        self.end[0] = self.free[0] = size
        self.node[0], self.taken[0] = node, -1

    def partition(self) -> None:
        node = self.node[self.level]
        self.taken[self.level] = 0
        if self.nodes.kind[node] == THRESHOLD:
            self._branch_by_threshold(node)
        else:
            self._branch_by_value(node)
        if self.count[self.level] == 2:
            self._gather_two()
        else:
            self._gather()

    def share(self, branch: Index) -> float:
        """The part of a row with a missing value that takes a branch of the last node."""
        base, count = self.base[self.level], self.count[self.level]
        known = self.branch_weight[base + count + 1]
        return self.branch_weight[base + branch] / known if known >= EPSILON else 1.0 / count

    def missing_rows(self) -> Index:
        return self.branch_rows(self.count[self.level])

    def branch_rows(self, branch: Index) -> Index:
        place = self.base[self.level] + branch
        return self.branch_start[place + 1] - self.branch_start[place]

    def descend(self, branch: Index, child: Index) -> int:
        """Add a child to the path. If rows with missing values join its own, all are copied to the free places."""
        level = self.level
        place = self.base[level] + branch
        start, end, free = self.branch_start[place], self.branch_start[place + 1], self.free[level]
        missing = self.missing_rows()
        if missing and self.share(branch) > EPSILON:
            share = self.share(branch)
            self.reserve(free + end - start + missing)
            for i in range(start, end):
                self.rows[free + i - start], self.weights[free + i - start] = self.rows[i], self.weights[i]
            start, end = free, free + end - start
            for i in range(self.end[level] - missing, self.end[level]):
                self.rows[end], self.weights[end] = self.rows[i], self.weights[i] * share
                end += 1
            free = end
        self.level = level + 1
        self.node[level + 1], self.taken[level + 1] = child, -1
        self.start[level + 1], self.end[level + 1], self.free[level + 1] = start, end, free
        self.base[level + 1] = self.base[level] + self.count[level] + 2
        return 0

    def _branch_by_threshold(self, node: Index) -> None:
        attribute, cut, start = self.nodes.attribute[node], self.nodes.cut[node], self.start[self.level]
        self.count[self.level] = 2
        for i in range(start, self.end[self.level]):
            code = self.codes[attribute, self.rows[i]]
            self.branches[i - start] = cython.cast(Index, code > cut) - cython.cast(Index, code < 0)

    def _branch_by_value(self, node: Index) -> None:
        attribute, first = self.nodes.attribute[node], self.nodes.value_start[node]
        start, base = self.start[self.level], self.base[self.level]
        multiway: Flag = self.nodes.kind[node] == MULTIWAY
        count: Index = self.nodes.value_count[node]
        for position in range(count):
            self.branch_of[self.nodes.values[first + position]] = position
        for i in range(start, self.end[self.level]):
            self.branches[i - start] = self.codes[attribute, self.rows[i]]
        for i in range(self.end[self.level] - start):
            value = self.branches[i]
            if value < 0:
                continue
            if multiway and self.branch_of[value] < 0:
                self.branch_of[value], self.branch_value[base + count] = count, value
                count += 1
            self.branches[i] = self.branch_of[value] if multiway else self.branch_of[value] < 0
        for position in range(count):
            listed: Flag = position < self.nodes.value_count[node]
            self.branch_of[self.nodes.values[first + position] if listed else self.branch_value[base + position]] = -1
        self.count[self.level] = count if multiway else 2

    def _gather_two(self) -> None:
        """The same as `_gather`, in one pass and without a branch that the processor could not predict."""
        start, end, base = self.start[self.level], self.end[self.level], self.base[self.level]
        left: Index = start
        right: Index = 0
        last: Index = end - start
        missing: Index = last
        left_weight: float = 0
        right_weight: float = 0
        for i in range(start, end):
            row, weight, branch = self.rows[i], self.weights[i], self.branches[i - start]
            if branch < 0:
                missing -= 1
                self.spare_rows[missing], self.spare_weights[missing] = row, weight
                continue
            self.rows[left] = self.spare_rows[right] = row
            self.weights[left] = self.spare_weights[right] = weight
            left += 1 - branch
            right += branch
            left_weight += weight * (1 - branch)
            right_weight += weight * branch
        for i in range(right):
            self.rows[left + i], self.weights[left + i] = self.spare_rows[i], self.spare_weights[i]
        for i in range(last - missing):
            place = left + right + i
            self.rows[place], self.weights[place] = self.spare_rows[last - 1 - i], self.spare_weights[last - 1 - i]
        self.branch_start[base], self.branch_start[base + 1] = start, left
        self.branch_start[base + 2], self.branch_start[base + 3] = left + right, end
        self.branch_weight[base], self.branch_weight[base + 1] = left_weight, right_weight
        self.branch_weight[base + 3] = left_weight + right_weight

    def _gather(self) -> None:
        """Sort the rows by `branches`, keeping their order."""
        start, end = self.start[self.level], self.end[self.level]
        base, count = self.base[self.level], self.count[self.level]
        for place in range(base, base + count + 2):
            self.branch_start[place], self.branch_weight[place] = 0, 0
        for i in range(end - start):
            self.branches[i] = min(self.branches[i] & ROW_MASK, count)  # A missing value's -1 becomes the last branch.
            self.spare_rows[i], self.spare_weights[i] = self.rows[start + i], self.weights[start + i]
            self.branch_start[base + self.branches[i] + 1] += 1
            self.branch_weight[base + self.branches[i]] += self.weights[start + i]
        # Each entry starts one branch behind, and catches up as that branch's rows are placed.
        position = self.branch_start[base] = start
        for place in range(base + 1, base + count + 2):
            size = self.branch_start[place]
            self.branch_start[place] = position
            position += size
        for i in range(end - start):
            place = base + self.branches[i] + 1
            position = self.branch_start[place]
            self.branch_start[place] = position + 1
            self.rows[position], self.weights[position] = self.spare_rows[i], self.spare_weights[i]
        for place in range(base, base + count):
            self.branch_weight[base + count + 1] += self.branch_weight[place]
