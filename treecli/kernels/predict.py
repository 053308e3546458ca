"""Sending rows down a finished tree."""

from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from treecli.kernels.arrays import FloatGrid, Floats, Index, IntGrid, Ints, Longs
    from treecli.kernels.constants import LEAF, MULTIWAY, THRESHOLD
    from treecli.kernels.nodes import Nodes


class Walker:
    """A row *stops* at a leaf, or at a node that has no branch for its label. With a missing value it takes every
    branch in part, and so has several stops.
    """

    def __init__(self, nodes: Nodes, codes: IntGrid, numbers: Floats, starts: Longs) -> None:
        self.nodes = nodes
        self.codes, self.numbers, self.starts = codes, numbers, starts
        self.reached: Ints = np.empty(256, np.int32)
        self.moving: Ints = np.empty(256, np.int32)
        self.taken: Ints = np.empty(256, np.int32)
        self.waiting: Ints = np.empty(nodes.size, np.int32)
        self.waiting_share: Floats = np.empty(nodes.size)
        self.stops: Ints = np.empty(nodes.size, np.int32)
        self.stop_share: Floats = np.empty(nodes.size)

    def blend(self, rows: Ints, values: FloatGrid, blended: FloatGrid, heaviest: Ints) -> None:
        """For each row, average the `values` of its stops, and name the first of its heaviest stops."""
        with cython.nogil:
            for i in range(rows.shape[0]):
                most: float = 0
                for stop in range(self._walk(rows, i)):
                    node, share = self.stops[stop], self.stop_share[stop]
                    for c in range(values.shape[1]):
                        blended[i, c] += share * values[node, c]
                    if share > most * (1 + 1e-9):
                        heaviest[i], most = node, share

    def list_stops(self, rows: Ints) -> Any:
        listed = []
        for i in range(rows.shape[0]):
            count = self._walk(rows, i)
            listed.append(np.asarray(self.stops)[:count].tolist())
        return listed

    def shares_to(self, node: Index, branch: Index, rows: Ints) -> Any:
        """How much of each row takes one branch of a node."""
        shares: Floats = np.empty(rows.shape[0])
        of_missing = self.nodes.share[self.nodes.first_child[node] + branch]
        with cython.nogil:
            for i in range(rows.shape[0]):
                taken = self.branch(node, rows[i])
                shares[i] = of_missing if taken == -1 else taken == branch
        return np.asarray(shares)

    def count_stops(self, rows: Ints, classes: Ints, weights: Floats, stopped: FloatGrid) -> None:
        """Add up the class weights of the rows that stop at each node."""
        with cython.nogil:
            for i in range(rows.shape[0]):
                row = rows[i]
                for stop in range(self._walk(rows, i)):
                    stopped[self.stops[stop], classes[row]] += self.stop_share[stop] * weights[row]

    def _advance(self, rows: Ints, first: Index) -> None:
        """Take a block of rows as far as each goes whole. In step, they do not wait for memory one after another."""
        count: Index = min(self.reached.shape[0], rows.shape[0] - first)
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

    def _walk(self, rows: Ints, i: Index) -> Index:
        """List the stops of `rows[i]` from left to right, and return their number. Rows must be taken in turn."""
        place = i & (self.reached.shape[0] - 1)
        if place == 0:
            self._advance(rows, i)
        row = rows[i]
        node: Index = self.reached[place]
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
            if branch == -1:
                first = self.nodes.first_child[node]
                for child in range(first + self.nodes.children(node) - 1, first - 1, -1):
                    self.waiting[waiting], self.waiting_share[waiting] = child, share * self.nodes.share[child]
                    waiting += 1
            else:
                self.stops[stops], self.stop_share[stops] = node, share
                stops += 1
            if waiting == 0:
                return stops
            waiting -= 1
            node, share = self.waiting[waiting], self.waiting_share[waiting]

    def branch(self, node: Index, row: Index) -> Index:
        """-1 for a missing value, and -2 for a label without a branch."""
        attribute = self.nodes.attribute[node]
        code = self.codes[attribute, row]
        if code < 0:
            return -1
        if self.nodes.kind[node] == THRESHOLD:
            return 1 if self.numbers[self.starts[attribute] + code] > self.nodes.threshold[node] else 0
        start = self.nodes.label_start[node]
        low: Index = start
        count: Index = self.nodes.label_count[node]
        while count > 1:
            half = count >> 1
            low += half if self.nodes.labels[low + half] <= code else 0
            count -= half
        if self.nodes.kind[node] == MULTIWAY:
            return low - start if self.nodes.labels[low] == code else -2
        return 0 if self.nodes.labels[low] == code else 1
