"""Growing a tree, depth first and without recursion.

`rows/workspace.py` draws the packed entries and the stack of segments, and works through one split. The grower keeps
a record beside each segment on that stack, and repeats one of two steps on the top one:

    it holds one node        search it, split it, and put back the same segment, now holding all the children
    it holds several nodes   drop the rows of those that are leaves, and partition the rest into two segments

So a split with a branch for each of n values becomes about log2(n) two-way partitions. Here a root with 14 rows has the
children a, b and c, of which b is a leaf:

    [root 0-14]  ->  [a b c 0-14]  ->  [a 0-5] [c 5-10]  ->  [a 0-5] [c's children 5-10]  ->  ...
"""

import cython
import numpy as np

from treecli.kernels.tree.nodes import enlarged

if not cython.compiled:
    from treecli.kernels.arrays import Flag, Index, Ints, Longs
    from treecli.kernels.constants import BOTH, LEAF, LOWER, NOWHERE, OPEN, UPPER
    from treecli.kernels.rows.workspace import Workspace
    from treecli.kernels.split.candidates import SplitConfig
    from treecli.kernels.split.search import SplitSearch
    from treecli.kernels.split.subspace import RandomSubspace
    from treecli.kernels.tree.splitter import Splitter


class Grower(Splitter):
    """Each of the `pending` segments, from `start` to `end`, holds the siblings `first + low` to `first + high - 1`.

    At least one of those is OPEN. `run` takes both steps on its own. The other public methods take them a part at a
    time, so that threads can share a large segment.
    """

    def __init__(self, workspace: Workspace, config: SplitConfig, depth: Index, seed: int = 0) -> None:
        """The workspace's rows become a root at the given depth, and the workspace is used up."""
        Splitter.__init__(self, workspace, config)
        self.subspace = RandomSubspace(self.search, seed)
        self.pending = self.parted_start = self.parted_end = 0
        self.first: Ints = np.zeros(64, np.int32)
        self.low: Ints = np.zeros(64, np.int32)
        self.high: Ints = np.zeros(64, np.int32)
        self.depth: Ints = np.zeros(64, np.int32)
        self.start: Longs = np.zeros(64, np.int64)
        self.end: Longs = np.zeros(64, np.int64)
        with cython.nogil:
            workspace.set_current(0, workspace.rows, 1)
            self.add_root()
            if self.can_split(0) and depth != config.max_depth:
                self._push(0, 0, 1, depth, 0, workspace.rows)

    def run(self, largest: Index) -> None:
        """Work on segments of up to `largest` rows. Return at a larger one, or after a moment to allow an interrupt."""
        rows_left: Index = 20_000_000 // (self.workspace.columns.inputs.shape[0] + 8)
        with cython.nogil:
            while self.pending and rows_left > 0:
                top = self.pending - 1
                rows = self.end[top] - self.start[top]
                if rows > largest:
                    break
                rows_left -= rows + 16
                if self.high[top] - self.low[top] == 1:
                    self._open_node()
                    self._close_node(self._search_node())
                else:
                    self._partition_rows()
                    self.workspace.partition_indexes(self.parted_start, self.parted_end, 0, 1, self.workspace.spare)

    def next_rows(self) -> int:
        """The number of rows in the top segment."""
        return self.end[self.pending - 1] - self.start[self.pending - 1] if self.pending else 0

    def next_is_node(self) -> bool:
        """Whether the top segment holds a single node."""
        return self.high[self.pending - 1] - self.low[self.pending - 1] == 1

    def next_depth(self) -> int:
        """The depth of the top segment's nodes."""
        return self.depth[self.pending - 1]

    def open_node(self) -> int:
        """Make the top segment's node the current one, and return its number."""
        with cython.nogil:
            node = self._open_node()
        return node

    def choose(self) -> int:
        """The winning attribute, or -1, once the current node has been searched."""
        return self.candidates.choose(self.workspace.variance)

    def close_node(self, attribute: Index) -> None:
        """Split the current node by that attribute's candidate, or make it a leaf for -1."""
        with cython.nogil:
            self._close_node(attribute)

    def partition_rows(self) -> None:
        """Begin the step for a segment of several nodes. Each thread's `partition_indexes` must follow."""
        with cython.nogil:
            self._partition_rows()

    def partition_indexes(self, search: SplitSearch) -> None:
        """Partition the indexes that are the share of this search's thread."""
        with cython.nogil:
            spare: Longs = search.sorter.spare
            self.workspace.partition_indexes(self.parted_start, self.parted_end, search.part, search.parts, spare)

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

    def _open_node(self) -> Index:
        top = self.pending - 1
        node = self.first[top] + self.low[top]
        self.workspace.set_current(self.start[top], self.end[top], self.nodes.share[node])
        return node

    def _search_node(self) -> Index:
        """Return the winning attribute at the current node, or -1."""
        if self.workspace.variance == 0:
            return -1
        if self.config.drawn_attributes:
            return self.subspace.choose()
        self.search.examine_all(True)
        return self.candidates.choose(self.workspace.variance)

    def _close_node(self, attribute: Index) -> int:
        self.pending -= 1
        top = self.pending
        node, depth = self.first[top] + self.low[top], self.depth[top] + 1
        self.nodes.kind[node] = LEAF
        if attribute < 0:
            return 0
        self.split(node, attribute)
        first, count = self.nodes.first_child[node], self.nodes.children(node)
        growing: Flag = False
        for child in range(first, first + count):
            if depth != self.config.max_depth and self.can_split(child):
                self.nodes.kind[child] = OPEN
                growing = True
        if growing:
            self._push(first, 0, count, depth, self.start[top], self.end[top])
        return 0

    def _partition_rows(self) -> int:
        """Drop the rows of leaves and halve the rest. The larger half stays in place, which keeps the stack low."""
        self.pending -= 1
        top = self.pending
        first, depth, start, end = self.first[top], self.depth[top], self.start[top], self.end[top]
        low: Index = self.low[top]
        high: Index = self.high[top]
        for branch in range(low, high):
            self.sides[branch + 1] = NOWHERE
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
                self.sides[branch + 1] = LOWER if (branch < middle) == low_stays else UPPER
        self.sides[0] = BOTH if middle < high else LOWER
        cut = self.workspace.partition_rows(start, end, self.sides)
        self.parted_start, self.parted_end = start, end
        self._push(first, low if low_stays else middle, middle if low_stays else high, depth, start, cut)
        if middle < high:
            end = self.workspace.end
            self._push(first, middle if low_stays else low, high if low_stays else middle, depth, cut, end)
        return 0
