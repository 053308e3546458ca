"""A tree as flat arrays that can grow. Node 0 is the root, and the children of a node are neighbours.

A node's *statistics* add up over its rows. They are the weight of each class. A numeric target has a single class, and
after that weight come the weighted sums of the target and of its square.
"""

from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from treecli.kernels.arrays import Flag, FloatGrid, Floats, Index, Ints
    from treecli.kernels.constants import EPSILON, LEAF, MULTIWAY, SUBSET, THRESHOLD

BY_NODE = (
    "kind",
    "attribute",
    "threshold",
    "cut",
    "gain",
    "first_child",
    "value_start",
    "value_count",
    "share",
    "statistics",
)


def enlarged(array: Any, length: int) -> Any:
    """Copy an array into a longer one, whose other entries are 0."""
    old = np.asarray(array)
    new = np.zeros((length, *old.shape[1:]), old.dtype)
    new[: len(old)] = old
    return new


class Nodes:
    """`add` and `add_values` may move the arrays, so a kernel must not hold one in a local variable across them."""

    def __init__(self, classes: Index, numeric_target: Flag, capacity: Index) -> None:
        self.classes, self.numeric_target = classes, numeric_target
        self.size = self.values_used = 0
        self.kind: Ints = np.zeros(capacity, np.int32)
        self.attribute: Ints = np.zeros(capacity, np.int32)
        self.threshold: Floats = np.zeros(capacity)
        self.cut: Ints = np.zeros(capacity, np.int32)  # the threshold as a rank, in the table that it was grown on
        self.gain: Floats = np.zeros(capacity)
        self.first_child: Ints = np.zeros(capacity, np.int32)
        self.value_start: Ints = np.zeros(capacity, np.int32)  # a nominal test's values are a rising run of `values`
        self.value_count: Ints = np.zeros(capacity, np.int32)
        self.values: Ints = np.zeros(capacity, np.int32)
        self.share: Floats = np.zeros(capacity)  # of its parent's weight
        self.statistics: FloatGrid = np.zeros((capacity, classes + 2 * numeric_target))

    def add(self, count: Index) -> Index:
        """Append empty leaves, and return the first."""
        if self.size + count > self.kind.shape[0]:
            with cython.gil:
                self.reserve(count, 0)
        # These are 0 already, but a fresh page that is read before it is written costs the system two faults.
        for node in range(self.size, self.size + count):
            self.statistics[node, 0] = self.statistics[node, self.statistics.shape[1] - 1] = 0
        self.size += count
        return self.size - count

    def has_room(self, count: Index) -> bool:
        return self.size + count <= self.kind.shape[0] and self.values_used + count <= self.values.shape[0]

    def reserve(self, nodes: Index, values: Index) -> None:
        """Make room for that many more nodes and values, and some to spare."""
        if self.size + nodes > self.kind.shape[0]:
            for name in BY_NODE:
                setattr(self, name, enlarged(getattr(self, name), (self.size + nodes) * 3 // 2))
        if self.values_used + values > self.values.shape[0]:
            self.values = enlarged(self.values, 2 * (self.values_used + values))

    def add_values(self, node: Index, count: Index) -> Index:
        """Give a node room for its values, and return where that starts."""
        self.value_start[node], self.value_count[node] = self.values_used, count
        if self.values_used + count > self.values.shape[0]:
            with cython.gil:
                self.reserve(0, count)
        self.values_used += count
        return self.values_used - count

    def children(self, node: Index) -> Index:
        if self.kind[node] == MULTIWAY:
            return self.value_count[node]
        return 2 if self.kind[node] == THRESHOLD or self.kind[node] == SUBSET else 0

    def weight(self, node: Index) -> float:
        total: float = 0
        for c in range(self.classes):
            total += self.statistics[node, c]
        return total

    def loss(self, node: Index) -> float:
        """A node's training loss as a leaf: the weight outside its majority class, or its sum of squared errors."""
        if self.numeric_target:
            mean = self.statistics[node, 1] / self.statistics[node, 0]
            return max(self.statistics[node, 2] - mean * self.statistics[node, 1], 0)
        total: float = 0
        most: float = 0
        for c in range(self.statistics.shape[1]):
            total += self.statistics[node, c]
            most = max(most, self.statistics[node, c])
        return total - most

    def weights(self) -> Any:
        """The `weight` of each node."""
        weights: Floats = np.empty(self.size)
        for node in range(self.size):
            weights[node] = self.weight(node)
        return np.asarray(weights)

    def losses(self) -> Any:
        """The `loss` of each node."""
        losses: Floats = np.empty(self.size)
        for node in range(self.size):
            losses[node] = self.loss(node)
        return np.asarray(losses)

    def copy_test(self, node: Index, source: Nodes, original: Index) -> None:
        self.kind[node] = source.kind[original]
        self.attribute[node] = source.attribute[original]
        self.threshold[node] = source.threshold[original]
        self.cut[node] = source.cut[original]
        self.gain[node] = source.gain[original]
        self.first_child[node] = source.first_child[original]
        self.value_start[node] = source.value_start[original]
        self.value_count[node] = source.value_count[original]

    def copy_node(self, node: Index, source: Nodes, original: Index) -> None:
        self.copy_test(node, source, original)
        self.share[node] = source.share[original]
        for c in range(self.statistics.shape[1]):
            self.statistics[node, c] = source.statistics[original, c]

    def graft(self, node: Index, subtree: Nodes) -> None:
        """Put a copy of another tree in the place of a leaf."""
        originals: Ints = np.zeros(subtree.size + 1, np.int32)
        with cython.nogil:
            self.copy_test(node, subtree, 0)
            self._copy_below(node, subtree, originals)

    def compacted(self, root: Index = 0) -> tuple[Nodes, Any]:
        """Return a breadth-first copy without what was pruned away or is empty, and each node's former number."""
        copy = Nodes(self.classes, self.numeric_target, self.size)
        originals: Ints = np.zeros(self.size + 1, np.int32)
        with cython.nogil:
            originals[0] = root
            copy.copy_node(copy.add(1), self, root)
            copy._copy_below(0, self, originals)
        return copy, np.asarray(originals)[: copy.size]

    def _copy_below(self, root: Index, source: Nodes, originals: Ints) -> int:
        """Append all that is below node `originals[0]` of `source`. `originals` serves as the queue."""
        offset = self.size - 1
        position: Index = 0
        while position < self.size - offset:
            node = offset + position if position else root
            original = originals[position]
            position += 1
            kind, values = source.kind[original], source.value_count[original]
            self.first_child[node] = self.size
            start = self.add_values(node, values if kind == MULTIWAY or kind == SUBSET else 0)
            for i in range(self.value_count[node]):
                self.values[start + i] = source.values[source.value_start[original] + i]
            for branch in range(source.children(original)):
                child = source.first_child[original] + branch
                if kind == MULTIWAY:
                    if source.weight(child) < EPSILON:
                        self.value_count[node] -= 1
                        self.values_used -= 1
                        continue
                    self.values[start + self.size - self.first_child[node]] = self.values[start + branch]
                originals[self.size - offset] = child
                self.copy_node(self.add(1), source, child)
            if kind == LEAF:
                self.attribute[node], self.threshold[node], self.gain[node] = -1, 0, 0
        return 0
