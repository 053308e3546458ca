"""Growing a tree, depth first and without recursion."""

import cython
import numpy as np

from treecli.kernels.nodes import enlarged

if not cython.compiled:
    from treecli.kernels.arrays import Bytes, Flag, Floats, Index, Ints, Long, Longs
    from treecli.kernels.constants import (
        CLASS_MASK,
        CLASS_SHIFT,
        EPSILON,
        EVERY_BRANCH,
        LEAF,
        MULTIWAY,
        OPEN,
        RANK_SHIFT,
        ROW_MASK,
        SUBSET,
        THRESHOLD,
    )
    from treecli.kernels.nodes import Nodes
    from treecli.kernels.search import Candidates, SplitRules, SplitSearch
    from treecli.kernels.workspace import Workspace


class Splitter:
    """Turns the candidate that won at the node in focus into a test, children and a branch for each row."""

    def __init__(self, workspace: Workspace, rules: SplitRules) -> None:
        columns = workspace.columns
        self.workspace = workspace
        self.rules = rules
        self.candidates = Candidates(columns.count)
        self.search = SplitSearch(workspace, rules, self.candidates, 0, 1)
        self.nodes = Nodes(columns.classes, 64 + workspace.rows // 8)
        self.branch_of: Ints = np.empty(columns.most_labels, np.int32)  # by label
        self.sides: Bytes = np.empty(columns.most_labels, np.uint8)  # by branch; see `Workspace.peel_items`
        self.unknown: Floats = np.zeros(columns.classes)

    def plant(self) -> Index:
        """Add a root for the rows in focus."""
        root = self.nodes.add(1)
        self.nodes.share[root] = 1
        for c in range(self.workspace.class_count):
            self.nodes.counts[root, self.workspace.present[c]] = self.workspace.class_weights[c]
        return root

    def try_split(self, column: Index) -> int:
        """Add a root for the rows in focus, split it by a column's candidate, and return it."""
        root = self.plant()
        self.divide(root, column)
        return root

    def can_split(self, node: Index) -> Flag:
        return (
            self.nodes.errors(node) >= self.rules.min_errors
            and self.nodes.weight(node) >= 2 * self.rules.min_leaf - EPSILON
        )

    def divide(self, node: Index, column: Index) -> int:
        nominal = self.workspace.columns.nominal[column]
        self.nodes.attribute[node] = self.workspace.columns.attribute[column]
        self.nodes.gain[node] = self.candidates.gain[column]
        if nominal:
            self._test_labels(node, column)
        else:
            self._test_numbers(node, column)
        first = self.nodes.add(self.nodes.children(node))
        self.nodes.first_child[node] = first
        self.workspace.read_ranks(column)
        missing, below = self.workspace.columns.size[column], self.candidates.below[column]
        for i in range(self.workspace.start, self.workspace.end):
            item = self.workspace.entries[0, i]
            row, label = item & ROW_MASK, (item >> CLASS_SHIFT) & CLASS_MASK
            rank = self.workspace.by_row[row]
            branch: Long = EVERY_BRANCH
            if rank == missing:
                self.unknown[label] += self.workspace.weights[i]
            else:
                branch = cython.cast(Long, self.branch_of[rank] if nominal else rank > below)
                self.nodes.counts[first + branch, label] += self.workspace.weights[i]
            self.workspace.entries[0, i] = branch << RANK_SHIFT | label << CLASS_SHIFT | row
        self._share_out(node)
        return 0

    def _test_numbers(self, node: Index, column: Index) -> int:
        below, above = self.candidates.below[column], self.candidates.above[column]
        self.nodes.kind[node] = THRESHOLD
        self.nodes.cut[node] = self.workspace.columns.cut(column, below, above)
        if self.rules.observed:
            self.nodes.threshold[node] = self.workspace.columns.observed(column, self.nodes.cut[node])
        else:
            self.nodes.threshold[node] = self.workspace.columns.midpoint(column, below, above)
        return 0

    def _test_labels(self, node: Index, column: Index) -> int:
        self.search.examine(column)
        size = self.search.tally.size
        if not (self.rules.one_label or self.rules.subsets):
            self.nodes.kind[node] = MULTIWAY
            start = self.nodes.add_labels(node, size)
            for value in range(size):
                self.nodes.labels[start + value] = self.search.tally.ranks[value]
                self.branch_of[self.search.tally.ranks[value]] = value
            return 0
        # A set lists its lighter side, so that labels with no rows here follow most rows.
        left_weight = self.search.subsets.left_weight
        listed: Flag = self.rules.one_label or 2 * left_weight <= self.search.impurity.known_weight + EPSILON
        count: Index = 0
        for value in range(size):
            count += self.search.subsets.member[value] == listed
        self.nodes.kind[node] = SUBSET
        start = self.nodes.add_labels(node, count)
        for value in range(size):
            label = self.search.tally.ranks[value]
            self.branch_of[label] = self.search.subsets.member[value] != listed
            if self.search.subsets.member[value] == listed:
                self.nodes.labels[start] = label
                start += 1
        return 0

    def _share_out(self, node: Index) -> None:
        """Give each child its share of the rows whose value is missing."""
        first, count = self.nodes.first_child[node], self.nodes.children(node)
        known: float = 0
        for child in range(first, first + count):
            self.nodes.share[child] = self.nodes.weight(child)
            known += self.nodes.share[child]
        for child in range(first, first + count):
            self.nodes.share[child] /= known
        for c in range(self.workspace.class_count):
            label = self.workspace.present[c]
            if self.unknown[label] > 0:
                for child in range(first, first + count):
                    if self.nodes.share[child] > EPSILON:
                        self.nodes.counts[child, label] += self.nodes.share[child] * self.unknown[label]
                self.unknown[label] = 0


class Grower(Splitter):
    """Works through a stack of pending segments, each with the rows of the siblings `first + low` to `first + high`.

    A segment of one node is searched and divided. A segment of several is peeled into two halves. `run` does both
    on its own; the other public methods do them a part at a time, so that threads can share a large segment.
    """

    def __init__(self, workspace: Workspace, rules: SplitRules, depth: Index) -> None:
        Splitter.__init__(self, workspace, rules)
        self.pending = self.peeled_start = self.peeled_end = 0
        self.first: Ints = np.zeros(64, np.int32)
        self.low: Ints = np.zeros(64, np.int32)
        self.high: Ints = np.zeros(64, np.int32)
        self.depth: Ints = np.zeros(64, np.int32)
        self.start: Longs = np.zeros(64, np.int64)
        self.end: Longs = np.zeros(64, np.int64)
        with cython.nogil:
            workspace.focus(0, workspace.rows, 1)
            self.plant()
            if self.can_split(0) and depth != rules.max_depth:
                self._push(0, 0, 1, depth, 0, workspace.rows)

    def run(self, largest: Index) -> None:
        """Work on segments of up to `largest` rows. Return at a larger one, or after a moment to allow an interrupt."""
        rows_left: Index = 20_000_000 // (self.workspace.columns.count + 8)
        with cython.nogil:
            while self.pending and rows_left > 0:
                top = self.pending - 1
                rows = self.end[top] - self.start[top]
                if rows > largest:
                    break
                rows_left -= rows + 16
                if self.high[top] - self.low[top] == 1:
                    self._focus()
                    self.search.examine_all()
                    self._settle(self.candidates.choose(self.rules))
                else:
                    self._peel_items()
                    self.workspace.peel_lanes(self.peeled_start, self.peeled_end, 0, 1, self.workspace.spare)

    def next_rows(self) -> int:
        return self.end[self.pending - 1] - self.start[self.pending - 1] if self.pending else 0

    def next_is_node(self) -> bool:
        return self.high[self.pending - 1] - self.low[self.pending - 1] == 1

    def focus(self) -> int:
        """Focus on the next node, and return its number."""
        with cython.nogil:
            node = self._focus()
        return node

    def choose(self) -> int:
        """The winning column, or -1, once the node in focus has been searched."""
        return self.candidates.choose(self.rules)

    def settle(self, column: Index) -> None:
        """Split the node in focus by that column's candidate, or leave it a leaf for -1."""
        with cython.nogil:
            self._settle(column)

    def next_depth(self) -> int:
        return self.depth[self.pending - 1]

    def peel_items(self) -> None:
        with cython.nogil:
            self._peel_items()

    def peel_lanes(self, share: SplitSearch) -> None:
        with cython.nogil:
            self.workspace.peel_lanes(self.peeled_start, self.peeled_end, share.part, share.parts, share.sorter.spare)

    def _push(self, first: Index, low: Index, high: Index, depth: Index, start: Index, end: Index) -> int:
        top = self.pending
        if top == self.first.shape[0]:
            with cython.gil:
                self.first, self.depth = enlarged(self.first, 2 * top), enlarged(self.depth, 2 * top)
                self.low, self.high = enlarged(self.low, 2 * top), enlarged(self.high, 2 * top)
                self.start, self.end = enlarged(self.start, 2 * top), enlarged(self.end, 2 * top)
        self.first[top], self.low[top], self.high[top] = first, low, high
        self.depth[top], self.start[top], self.end[top] = depth, start, end
        self.pending += 1
        return 0

    def _focus(self) -> Index:
        top = self.pending - 1
        node = self.first[top] + self.low[top]
        self.workspace.focus(self.start[top], self.end[top], self.nodes.share[node])
        return node

    def _settle(self, column: Index) -> int:
        self.pending -= 1
        top = self.pending
        node, depth = self.first[top] + self.low[top], self.depth[top] + 1
        self.nodes.kind[node] = LEAF
        if column < 0:
            return 0
        self.divide(node, column)
        first, count = self.nodes.first_child[node], self.nodes.children(node)
        growing: Flag = False
        for child in range(first, first + count):
            if depth != self.rules.max_depth and self.can_split(child):
                self.nodes.kind[child] = OPEN
                growing = True
        if growing:
            self._push(first, 0, count, depth, self.start[top], self.end[top])
        return 0

    def _peel_items(self) -> int:
        """Drop the rows of leaves and halve the rest. The heavier half stays in place, which keeps the stack low."""
        self.pending -= 1
        top = self.pending
        first, depth, start, end = self.first[top], self.depth[top], self.start[top], self.end[top]
        low: Index = self.low[top]
        high: Index = self.high[top]
        for branch in range(low, high):
            self.sides[branch] = 0
        while self.nodes.kind[first + low] != OPEN:
            low += 1
        while self.nodes.kind[first + high - 1] != OPEN:
            high -= 1
        middle = (low + high + 1) // 2
        balance: float = 0
        for branch in range(low, high):
            if self.nodes.kind[first + branch] == OPEN:
                balance += self.nodes.share[first + branch] if branch < middle else -self.nodes.share[first + branch]
        low_stays: Flag = balance >= 0
        for branch in range(low, high):
            if self.nodes.kind[first + branch] == OPEN:
                self.sides[branch] = 1 if (branch < middle) == low_stays else 2
        cut = self.workspace.peel_items(start, end, self.sides, 3 if middle < high else 1)
        self.peeled_start, self.peeled_end = start, end
        self._push(first, low if low_stays else middle, middle if low_stays else high, depth, start, cut)
        if middle < high:
            end = self.workspace.end
            self._push(first, middle if low_stays else low, high if low_stays else middle, depth, cut, end)
        return 0
