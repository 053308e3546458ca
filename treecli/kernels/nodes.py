"""A tree as flat arrays that can grow. Node 0 is the root, and the children of a node are neighbours."""

from __future__ import annotations

from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from treecli.kernels.arrays import FloatGrid, Floats, Index, Ints
    from treecli.kernels.constants import EPSILON, LEAF, MULTIWAY, SUBSET, THRESHOLD

BY_NODE = (
    "kind",
    "attribute",
    "threshold",
    "cut",
    "gain",
    "first_child",
    "label_start",
    "label_count",
    "share",
    "counts",
)


def enlarged(array: Any, length: int) -> Any:
    old = np.asarray(array)
    new = np.zeros((length, *old.shape[1:]), old.dtype)
    new[: len(old)] = old
    return new


class Nodes:
    def __init__(self, classes: Index, capacity: Index) -> None:
        self.size = self.labels_used = 0
        self.kind: Ints = np.zeros(capacity, np.int32)
        self.attribute: Ints = np.zeros(capacity, np.int32)
        self.threshold: Floats = np.zeros(capacity)
        self.cut: Ints = np.zeros(capacity, np.int32)  # the threshold as a rank, in the table that it was grown on
        self.gain: Floats = np.zeros(capacity)
        self.first_child: Ints = np.zeros(capacity, np.int32)
        self.label_start: Ints = np.zeros(capacity, np.int32)  # a node's labels are a rising run of `labels`
        self.label_count: Ints = np.zeros(capacity, np.int32)
        self.labels: Ints = np.zeros(capacity, np.int32)
        self.share: Floats = np.zeros(capacity)  # of its parent's weight
        self.counts: FloatGrid = np.zeros((capacity, classes))

    def add(self, count: Index) -> Index:
        """Append empty leaves, and return the first."""
        if self.size + count > self.kind.shape[0]:
            with cython.gil:
                self.reserve(count, 0)
        self.size += count
        return self.size - count

    def has_room(self, count: Index) -> bool:
        return self.size + count <= self.kind.shape[0] and self.labels_used + count <= self.labels.shape[0]

    def reserve(self, nodes: Index, labels: Index) -> None:
        """Room for that many more, and some to spare."""
        if self.size + nodes > self.kind.shape[0]:
            for name in BY_NODE:
                setattr(self, name, enlarged(getattr(self, name), (self.size + nodes) * 3 // 2))
        if self.labels_used + labels > self.labels.shape[0]:
            self.labels = enlarged(self.labels, 2 * (self.labels_used + labels))

    def add_labels(self, node: Index, count: Index) -> Index:
        """Give a node room for its labels, and return where that starts."""
        self.label_start[node], self.label_count[node] = self.labels_used, count
        if self.labels_used + count > self.labels.shape[0]:
            with cython.gil:
                self.reserve(0, count)
        self.labels_used += count
        return self.labels_used - count

    def children(self, node: Index) -> Index:
        if self.kind[node] == MULTIWAY:
            return self.label_count[node]
        return 2 if self.kind[node] == THRESHOLD or self.kind[node] == SUBSET else 0

    def weight(self, node: Index) -> float:
        total: float = 0
        for c in range(self.counts.shape[1]):
            total += self.counts[node, c]
        return total

    def errors(self, node: Index) -> float:
        """The weight outside the majority class."""
        total: float = 0
        most: float = 0
        for c in range(self.counts.shape[1]):
            total += self.counts[node, c]
            most = max(most, self.counts[node, c])
        return total - most

    def copy_test(self, node: Index, source: Nodes, original: Index) -> None:
        self.kind[node] = source.kind[original]
        self.attribute[node] = source.attribute[original]
        self.threshold[node] = source.threshold[original]
        self.cut[node] = source.cut[original]
        self.gain[node] = source.gain[original]
        self.first_child[node] = source.first_child[original]
        self.label_start[node] = source.label_start[original]
        self.label_count[node] = source.label_count[original]

    def copy_node(self, node: Index, source: Nodes, original: Index) -> None:
        self.copy_test(node, source, original)
        self.share[node] = source.share[original]
        for c in range(self.counts.shape[1]):
            self.counts[node, c] = source.counts[original, c]

    def graft(self, node: Index, subtree: Nodes) -> None:
        """Put a copy of another tree in the place of a leaf."""
        originals: Ints = np.zeros(subtree.size + 1, np.int32)
        with cython.nogil:
            self.copy_test(node, subtree, 0)
            self._copy_below(node, subtree, originals)

    def compacted(self, root: Index = 0) -> tuple[Nodes, Any]:
        """A copy in breadth-first order without what was pruned away or is empty, and each node's former number."""
        copy = Nodes(self.counts.shape[1], self.size)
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
            kind, labels = source.kind[original], source.label_count[original]
            self.first_child[node] = self.size
            start = self.add_labels(node, labels if kind == MULTIWAY or kind == SUBSET else 0)
            for i in range(self.label_count[node]):
                self.labels[start + i] = source.labels[source.label_start[original] + i]
            for branch in range(source.children(original)):
                child = source.first_child[original] + branch
                if kind == MULTIWAY:
                    if source.weight(child) < EPSILON:
                        self.label_count[node] -= 1
                        self.labels_used -= 1
                        continue
                    self.labels[start + self.size - self.first_child[node]] = self.labels[start + branch]
                originals[self.size - offset] = child
                self.copy_node(self.add(1), source, child)
            if kind == LEAF:
                self.attribute[node], self.threshold[node], self.gain[node] = -1, 0, 0
        return 0
