"""PART: each rule is the best leaf of a tree that is grown only as far as it takes to find one."""

import cython
import numpy as np

from treecli.kernels.tree.nodes import enlarged

if not cython.compiled:
    from math import inf as INFINITY

    from treecli.kernels.arrays import Flag, Floats, Index, Ints, Long, Longs
    from treecli.kernels.constants import (
        CLASS_AND_ROW,
        EPSILON,
        EVERY_BRANCH,
        LEAF,
        LN2,
        LOWER,
        MISSING_VALUE,
        NOWHERE,
        OPEN,
        PRUNING_SLACK,
        RANK_SHIFT,
        ROW_MASK,
    )
    from treecli.kernels.prune.error_estimate import ErrorEstimate
    from treecli.kernels.split.search import SplitSearch
    from treecli.kernels.tree.predictor import TreePredictor
    from treecli.kernels.tree.splitter import Splitter


class PartialTrees(Splitter):
    """The rows that are left stay at the bottom of the workspace. A branch that is expanded gets a copy of its own."""

    def prepare(self, predictor: TreePredictor, classes: Ints, expected: ErrorEstimate, pessimistic: Flag) -> None:
        """`predictor` is for this splitter's nodes."""
        self.predictor, self.classes = predictor, classes
        self.expected, self.pessimistic = expected, pessimistic
        self.remaining = self.before = self.workspace.rows  # `before` is what remained before the last rule.
        self.node = 0
        self.hold_out(np.zeros(0, np.int32), np.zeros(0))
        self.covered: Floats = np.zeros(self.workspace.rows)  # by row, and all 0 between rules
        # By node.
        self.parent: Ints = np.zeros(1, np.int32)
        self.kept: Ints = np.zeros(1, np.int32)  # the child on the way to the best leaf
        self.leaf_weight: Floats = np.zeros(1)  # of that leaf
        self.entropy: Floats = np.zeros(1)
        self.start: Longs = np.zeros(1, np.int64)
        self.end: Longs = np.zeros(1, np.int64)
        self.held_start: Longs = np.zeros(1, np.int64)
        self.held_end: Longs = np.zeros(1, np.int64)

    def hold_out(self, rows: Ints, weights: Floats) -> None:
        """Prune on these rows of the table. The arrays are used up."""
        self.held_rows, self.held_weights, self.held = rows, weights, rows.shape[0]
        self.reduced_error = self.held > 0

    def begin_tree(self) -> None:
        """Start a partial tree of the remaining rows, in place of the last one."""
        with cython.nogil:
            for node in range(self.nodes.size):
                for c in range(self.nodes.statistics.shape[1]):
                    self.nodes.statistics[node, c] = 0
            self.nodes.size = self.nodes.values_used = 0
            self.workspace.set_current(0, self.remaining, 1)
            self.node = self.add_root()
            self.parent[0], self.end[0], self.held_end[0] = -1, self.remaining, self.held

    def search_part(self, search: SplitSearch) -> None:
        """Do one thread's share of the search at the current node."""
        with cython.nogil:
            self._search(search)

    def grow(self, largest: Index) -> bool:
        """Go on from a node that has been searched. Return True at one of over `largest` rows, and False at the end."""
        with cython.nogil:
            while self._advance() and self.end[self.node] - self.start[self.node] <= largest:
                self._search(self.search)
        return self.node >= 0

    def take_rule(self) -> list[int]:
        """Return the nodes from the root to the rule's leaf, and remove the rows that it covers."""
        with cython.nogil:
            self._remove_covered()
        path = [0]
        node: Index = 0
        while self.nodes.kind[node] != LEAF:
            node = self.kept[node]
            path.append(node)
        return path

    def _search(self, search: SplitSearch) -> None:
        """So far only the row list has the node's rows. Each index follows just before its scan, in the cache."""
        ordered, parent = self.workspace.indexes, self.parent[self.node]
        for place in range(ordered * search.part // search.parts, ordered * (search.part + 1) // search.parts):
            if parent >= 0:
                self.workspace.copy_index(place + 1, self.start[parent], self.end[parent])
            elif self.before > self.remaining:
                self.workspace.partition_indexes(0, self.before, place, ordered, search.sorter.spare)
            search.examine(self.workspace.columns.ordered[place], 0)
        search.examine_counted()

    def _advance(self) -> Flag:
        """Split the current node, and move to the next that needs a search. Return whether there is one."""
        self._open(self.node)
        while self.node >= 0:
            child: Index = self._next_branch(self.node) if self.nodes.kind[self.node] != LEAF else -1
            if child < 0:
                self._close(self.node)
                self.node = self.parent[self.node]
                continue
            self.nodes.kind[child], self.node = LEAF, child
            if self.can_split(child):
                self._descend(self.parent[child], child)
                return True
        return False

    def _open(self, node: Index) -> int:
        """Give a node that has been searched its test, if it has one."""
        self.nodes.kind[node] = LEAF
        if not self.can_split(node):
            return 0
        attribute = self.candidates.choose(1)
        if attribute < 0:
            return 0
        self.split(node, attribute)
        if self.nodes.size > self.kept.shape[0]:
            with cython.gil:
                size = 2 * self.nodes.size
                self.parent, self.kept = enlarged(self.parent, size), enlarged(self.kept, size)
                self.leaf_weight, self.entropy = enlarged(self.leaf_weight, size), enlarged(self.entropy, size)
                self.start, self.end = enlarged(self.start, size), enlarged(self.end, size)
                self.held_start, self.held_end = enlarged(self.held_start, size), enlarged(self.held_end, size)
        for child in range(self.nodes.first_child[node], self.nodes.size):
            weight = self.nodes.weight(child)
            nats: float = self.search.criterion.term(weight)
            for c in range(self.nodes.statistics.shape[1]):
                nats -= self.search.criterion.term(self.nodes.statistics[child, c])
            self.entropy[child] = nats / (max(weight, EPSILON) * LN2)
            self.parent[child], self.leaf_weight[child] = node, 0
            self.nodes.kind[child] = OPEN if weight > self.config.min_leaf - EPSILON else LEAF
        return 0

    def _next_branch(self, node: Index) -> Index:
        """The purest child that is still open. It is -1 if there is none, or once a child has kept its test."""
        chosen: Index = -1
        least: float = INFINITY
        first = self.nodes.first_child[node]
        for child in range(first, first + self.nodes.children(node)):
            if self.nodes.kind[child] == OPEN:
                if least >= EPSILON and (self.entropy[child] < EPSILON or least - self.entropy[child] > EPSILON):
                    chosen, least = child, self.entropy[child]
            elif self.nodes.kind[child] != LEAF:
                return -1
        return chosen

    def _descend(self, node: Index, child: Index) -> int:
        """Copy a child's growing and held-out rows above its parent's, and make it the current node."""
        branch, share = child - self.nodes.first_child[node], self.nodes.share[child]
        self.start[child] = self.end[node]
        self.end[child] = self.workspace.copy_branch(self.start[node], self.end[node], branch, share > EPSILON)
        end: Index = self.held_end[node]
        self.held_start[child] = end
        if 2 * end > self.held_rows.shape[0]:
            with cython.gil:
                self.held_rows, self.held_weights = (
                    enlarged(self.held_rows, 4 * end),
                    enlarged(self.held_weights, 4 * end),
                )
        for i in range(self.held_start[node], self.held_end[node]):
            taken = self.predictor.branch(node, self.held_rows[i])
            self.held_rows[end] = self.held_rows[i]
            self.held_weights[end] = self.held_weights[i] * (share if taken == MISSING_VALUE else 1.0)
            end += taken == branch or taken == MISSING_VALUE
        self.held_end[child] = end
        self.workspace.set_current(self.start[child], self.end[child], share)
        return 0

    def _close(self, node: Index) -> None:
        """Prune a node if all its children are leaves and it does as well alone, and note its largest leaf."""
        first = self.nodes.first_child[node]
        all_leaves: Flag = True
        most: float = 0
        for child in range(first, first + self.nodes.children(node)):
            all_leaves = all_leaves and self.nodes.kind[child] == LEAF
            if self.leaf_weight[child] - most > EPSILON:
                self.kept[node], most = child, self.leaf_weight[child]
        if self.nodes.kind[node] == LEAF or most == 0 or (all_leaves and self._is_better_as_leaf(node)):
            self.nodes.kind[node] = LEAF
            most = self.nodes.weight(node)
        self.leaf_weight[node] = most

    def _is_better_as_leaf(self, node: Index) -> Flag:
        first: Index = self.nodes.first_child[node]
        count: Index = self.nodes.children(node)
        child: Index
        as_tree: float = 0
        if self.pessimistic:
            for child in range(first, first + count):
                as_tree += self.expected.of(self.nodes.weight(child), self.nodes.loss(child))
            return self.expected.of(self.nodes.weight(node), self.nodes.loss(node)) < as_tree + PRUNING_SLACK + EPSILON
        as_leaf: float = 0
        for i in range(self.held_start[node], self.held_end[node]):
            own, weight = self.classes[self.held_rows[i]], self.held_weights[i]
            taken = self.predictor.branch(node, self.held_rows[i])
            as_leaf += weight * (own != self._majority(node))
            if taken != MISSING_VALUE:
                as_tree += weight * (own != self._majority(first + taken if taken >= 0 else node))
            for child in range(first, first + count * (taken == MISSING_VALUE)):
                as_tree += weight * self.nodes.share[child] * (own != self._majority(child))
        return self.reduced_error and as_leaf < as_tree + EPSILON

    def _majority(self, node: Index) -> Index:
        best: Index = 0
        for c in range(self.nodes.statistics.shape[1]):
            if self.nodes.statistics[node, c] - self.nodes.statistics[node, best] > EPSILON:
                best = c
        return best

    def _coverage(self, row: Index) -> float:
        """The part of a row that reaches the rule's leaf."""
        node: Index = 0
        coverage: float = 1
        while self.nodes.kind[node] != LEAF:
            taken = self.predictor.branch(node, row)
            if taken == MISSING_VALUE:
                coverage *= self.nodes.share[self.kept[node]]
            elif self.nodes.first_child[node] + taken != self.kept[node]:
                return 0.0
            node = self.kept[node]
        return coverage

    def _find_covered(self) -> None:
        """Fill in `covered`. The rule's last test still has its rows in the workspace, so no others need a look."""
        node: Index = 0
        while self.nodes.kind[node] != LEAF and self.nodes.kind[self.kept[node]] != LEAF:
            if self.nodes.share[self.kept[node]] <= EPSILON:  # This child has no copies of the rows without a value.
                break
            node = self.kept[node]
        kept: Index = self.kept[node] - self.nodes.first_child[node]
        for i in range(self.start[node], self.end[node]):
            branch, row = self.workspace.entries[0, i] >> RANK_SHIFT, self.workspace.entries[0, i] & ROW_MASK
            if self.nodes.kind[node] == LEAF or branch == kept or branch == EVERY_BRANCH:
                self.covered[row] = self._coverage(self.workspace.table_rows[row])

    def _remove_covered(self) -> int:
        """Rows are marked with branch 1 to go, and 0 to stay."""
        self._find_covered()
        for i in range(self.remaining):
            entry: Long = self.workspace.entries[0, i] & CLASS_AND_ROW
            coverage = self.covered[entry & ROW_MASK]
            if coverage > 0:
                self.covered[entry & ROW_MASK] = 0
                self.workspace.weights[i] *= 1 - coverage
                entry |= cython.cast(Long, 1 - coverage <= EPSILON) << RANK_SHIFT
            self.workspace.entries[0, i] = entry
        self.sides[1], self.sides[2] = LOWER, NOWHERE
        self.before = self.remaining
        self.remaining = self.workspace.partition_rows(0, self.before, self.sides)
        staying: Index = 0
        for i in range(self.held):
            coverage = self._coverage(self.held_rows[i])
            self.held_rows[staying], self.held_weights[staying] = (
                self.held_rows[i],
                self.held_weights[i] * (1 - coverage),
            )
            staying += 1 - coverage > EPSILON
        self.held = staying
        return 0
