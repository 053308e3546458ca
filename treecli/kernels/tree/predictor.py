"""Sending rows down a finished tree."""

from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from treecli.kernels.arrays import Flag, FloatGrid, Floats, Index, IntGrid, Ints, Longs
    from treecli.kernels.constants import EMPTY_BRANCH, LEAF, MISSING_VALUE, MULTIWAY, THRESHOLD
    from treecli.kernels.tree.descent import Descent
    from treecli.kernels.tree.nodes import Nodes


class TreePredictor:
    """A row *stops* at a leaf, or at a node that has no branch for its value. With a missing value it takes every
    branch in part, and so has several stops.
    """

    def __init__(self, nodes: Nodes, codes: IntGrid, numbers: Floats, starts: Longs) -> None:
        self.nodes = nodes
        self.codes, self.numbers, self.starts = codes, numbers, starts
        self.descent: Descent | None = None  # If it is given, it takes rows down as far as it can.
        # The block's size is a power of two, for `walk`. No row can wait at, or stop at, more nodes than there are.
        self.reached: Ints = np.empty(256, np.int32)
        self.moving: Ints = np.empty(256, np.int32)
        self.taken: Ints = np.empty(256, np.int32)
        self.waiting: Ints = np.empty(nodes.size, np.int32)
        self.waiting_share: Floats = np.empty(nodes.size)
        self.stops: Ints = np.empty(nodes.size, np.int32)
        self.stop_share: Floats = np.empty(nodes.size)

    def blend(self, rows: Ints, values: FloatGrid, blended: FloatGrid, largest: Ints) -> None:
        """For each row, average the `values` of its stops, and name the first stop with its largest share."""
        with cython.nogil:
            for i in range(rows.shape[0]):
                most: float = 0
                for stop in range(self.walk(rows, i)):
                    node, share = self.stops[stop], self.stop_share[stop]
                    for c in range(values.shape[1]):
                        blended[i, c] += share * values[node, c]
                    if share > most * (1 + 1e-9):  # Shares that differ by rounding alone are equal.
                        largest[i], most = node, share

    def list_stops(self, rows: Ints) -> Any:
        """For each row, a list of its stops."""
        listed = []
        for i in range(rows.shape[0]):
            count = self.walk(rows, i)
            listed.append(np.asarray(self.stops)[:count].tolist())
        return listed

    def shares_to(self, node: Index, branch: Index, rows: Ints) -> Any:
        """How much of each row takes one branch of a node."""
        shares: Floats = np.empty(rows.shape[0])
        of_missing = self.nodes.share[self.nodes.first_child[node] + branch]
        with cython.nogil:
            for i in range(rows.shape[0]):
                taken = self.branch(node, rows[i])
                shares[i] = of_missing if taken == MISSING_VALUE else taken == branch
        return np.asarray(shares)

    def sum_stops(self, rows: Ints, classes: Ints, targets: Floats, weights: Floats, stopped: FloatGrid) -> None:
        """Add up the statistics of the rows that stop at each node. `targets` is empty unless they are numeric."""
        numeric: Flag = targets.shape[0] > 0
        with cython.nogil:
            for i in range(rows.shape[0]):
                row = rows[i]
                for stop in range(self.walk(rows, i)):
                    node, weight = self.stops[stop], self.stop_share[stop] * weights[row]
                    stopped[node, classes[row]] += weight
                    if numeric:
                        stopped[node, 1] += weight * targets[row]
                        stopped[node, 2] += weight * targets[row] * targets[row]

    def _advance(self, rows: Ints, first: Index) -> None:
        """Take a block of rows as far as each goes whole. In step, they do not wait for memory one after another."""
        count: Index = min(self.reached.shape[0], rows.shape[0] - first)
        if self.descent is not None:
            self.descent.advance(rows, first, count, self.reached)
            return
        for i in range(count):
            self.reached[i], self.moving[i] = 0, i
        while count and self.nodes.kind[0] != LEAF:
            for position in range(count):
                i = self.moving[position]
                self.taken[position] = self.branch(self.reached[i], rows[first + i])
            for position in range(count):
                i = self.moving[position]
                if self.taken[position] >= 0:
                    node = self.reached[i] = self.nodes.first_child[self.reached[i]] + self.taken[position]
                    self.taken[position] = self.nodes.kind[node] - 1  # and so below 0 at a leaf
            still: Index = 0
            for position in range(count):
                self.moving[still] = self.moving[position]
                still += self.taken[position] >= 0
            count = still

    def walk(self, rows: Ints, i: Index) -> Index:
        """List the stops of `rows[i]` from left to right, and return their number. Rows must be taken in turn."""
        place = i & (self.reached.shape[0] - 1)
        if place == 0:
            self._advance(rows, i)
        return self._walk_from(self.reached[place], rows[i])

    def _walk_from(self, node: Index, row: Index) -> Index:
        """List the stops of a row that has reached a node whole."""
        share: float = 1
        waiting: Index = 0
        stops: Index = 0
        while True:
            branch: Index = 0
            while self.nodes.kind[node] != LEAF:
                branch = self.branch(node, row)
                if branch < 0:
                    break
                node = self.nodes.first_child[node] + branch
            if branch == MISSING_VALUE:
                first = self.nodes.first_child[node]
                for child in range(first + self.nodes.children(node) - 1, first - 1, -1):
                    self.waiting[waiting], self.waiting_share[waiting] = child, share * self.nodes.share[child]
                    waiting += self.nodes.share[child] > 0
            else:
                self.stops[stops], self.stop_share[stops] = node, share
                stops += 1
            if waiting == 0:
                return stops
            waiting -= 1
            node, share = self.waiting[waiting], self.waiting_share[waiting]

    def branch(self, node: Index, row: Index) -> Index:
        """The branch that a row takes at a node, or else MISSING_VALUE or EMPTY_BRANCH."""
        attribute = self.nodes.attribute[node]
        code = self.codes[attribute, row]
        if code < 0:
            return MISSING_VALUE
        if self.nodes.kind[node] == THRESHOLD:
            return 1 if self.numbers[self.starts[attribute] + code] > self.nodes.threshold[node] else 0
        start = self.nodes.value_start[node]
        low: Index = start
        count: Index = self.nodes.value_count[node]
        while count > 1:
            half = count >> 1
            low += half if self.nodes.values[low + half] <= code else 0
            count -= half
        if self.nodes.kind[node] == MULTIWAY:
            return low - start if self.nodes.values[low] == code else EMPTY_BRANCH
        return 0 if self.nodes.values[low] == code else 1
