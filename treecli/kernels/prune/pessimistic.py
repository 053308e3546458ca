"""C4.5's pruning: replace a subtree by a leaf, or by its largest branch, where that is expected to err no more."""

from typing import Any

import cython
import numpy as np

from treecli.kernels.tree.nodes import enlarged

if not cython.compiled:
    from math import inf as INFINITY

    from treecli.kernels.arrays import Bytes, Flag, FloatGrid, Floats, Index, Ints
    from treecli.kernels.constants import EPSILON, LEAF, PRUNING_SLACK
    from treecli.kernels.prune.error_estimate import ErrorEstimate
    from treecli.kernels.prune.partitioner import RowPartitioner
    from treecli.kernels.tree.nodes import Nodes


class PruningState:
    """What pruning knows of each row and each node. Pruners of different subtrees can use it at the same time."""

    def __init__(self, nodes: Nodes, classes: Ints, has_missing: Flag) -> None:
        """Unless the table `has_missing` values no row is ever divided, and the nodes' own counts serve."""
        capacity = nodes.kind.shape[0]
        self.nodes, self.classes, self.has_missing = nodes, classes, has_missing
        self.shared = False  # While several pruners share it, no array may move.
        self.divided: Bytes = np.zeros(classes.shape[0], np.uint8)
        self.undivided: FloatGrid = np.zeros((capacity, nodes.statistics.shape[1])) if has_missing else nodes.statistics
        self.undivided_weight: Floats = np.zeros(capacity)
        self.estimate: Floats = np.zeros(capacity)
        self.least: Floats = np.zeros(capacity)  # the estimate for the undivided rows, which more rows can only raise
        self.origin: Ints = np.arange(capacity, dtype=np.int32)  # The grown node whose test each now has.
        self.done: Bytes = np.zeros(capacity, np.uint8)  # Another pruner has finished this subtree.

    def make_room(self, count: Index) -> Flag:
        """Make room for that many more nodes and values if it can be done, and say whether there is room."""
        if not self.nodes.has_room(count) and not self.shared:
            self.nodes.reserve(count, count)
            capacity = self.nodes.kind.shape[0]
            self.undivided = enlarged(self.undivided, capacity) if self.has_missing else self.nodes.statistics
            self.undivided_weight, self.done = enlarged(self.undivided_weight, capacity), enlarged(self.done, capacity)
            self.estimate, self.least = enlarged(self.estimate, capacity), enlarged(self.least, capacity)
            self.origin = enlarged(self.origin, capacity)
        return self.nodes.has_room(count)


class Pruner:
    """Prunes from the leaves up, counting the rows afresh as it goes.

    To weigh raising a branch, C4.5 sends all of a node's rows through it. Most are there already and would go the
    same way, so each node keeps the counts of its *undivided* rows, which no missing value has split, and only the
    other rows are sent.
    """

    def __init__(
        self, main: RowPartitioner, trial: RowPartitioner, state: PruningState, expected: ErrorEstimate, raising: Flag
    ) -> None:
        self.nodes, self.state = main.nodes, state
        self.main, self.trial = main, trial
        self.expected, self.raising = expected, raising
        self.sums: Floats = np.zeros(self.nodes.statistics.shape[1])
        self.work = 0
        self.waiting = False  # for room for more nodes, which cannot be made while the state is shared
        # For each decision: the node that first had the test, the three estimates and the outcome.
        self.log: list[Any] | None = None

    def begin(self, node: Index, rows: Ints, weights: Floats) -> None:
        """Start on the subtree at a node, with the rows that reach it."""
        with cython.nogil:
            for i in range(rows.shape[0]):
                self.main.rows[i], self.main.weights[i] = rows[i], weights[i]
            self.main.begin(node, rows.shape[0])

    def run(self) -> bool:
        """Work for a moment, and say whether to go on."""
        self.work, self.waiting = 0, False
        with cython.nogil:
            while self.main.level >= 0 and self.work < 10_000_000 and not self.waiting:
                self._step()
        return self.main.level >= 0 and not self.waiting

    def list_subtrees(self, fewest: Index, most: Index) -> list[Any]:
        """In place of `run`: list the subtrees with that many rows, and their rows and weights, for other pruners.

        A later run takes them as they have been left.
        """
        subtrees = []
        while self.main.level >= 0 and self.work < 100 * most:
            level = self.main.level
            node, start, end = self.main.node[level], self.main.start[level], self.main.end[level]
            if self.nodes.kind[node] != LEAF and fewest <= end - start <= most:
                subtrees.append((node, np.array(self.main.rows[start:end]), np.array(self.main.weights[start:end])))
            if self.nodes.kind[node] == LEAF or end - start <= most or self._has_taken_all():
                self.main.level -= 1
            else:
                self._step()
        return subtrees

    def _has_taken_all(self) -> Flag:
        return (
            self.main.taken[self.main.level] >= 0
            and self.main.taken[self.main.level] == self.main.count[self.main.level]
        )

    def _step(self) -> int:
        """Take one step of a depth-first walk: partition a node's rows, go down a branch, or decide on the node."""
        level = self.main.level
        node, branch = self.main.node[level], self.main.taken[level]
        self.work += 16
        if self.state.done[node]:
            self.state.done[node] = False
            self.main.level -= 1
        elif self.nodes.kind[node] == LEAF:
            self._count_leaf(node)
            self.main.level -= 1
        elif branch < 0:
            self._partition(node)
        elif branch < self.main.count[level]:
            self.main.taken[level] += 1
            self.nodes.share[self.nodes.first_child[node] + branch] = self.main.share(branch)
            self.main.descend(branch, self.nodes.first_child[node] + branch)
        else:
            self._decide(node)
        return 0

    def _partition(self, node: Index) -> int:
        self.main.partition()
        if self.main.count[self.main.level] > self.nodes.children(node):
            self._add_children(node)
            if self.waiting:
                self.main.taken[self.main.level] = -1
                return 0
            self.main.partition()
        end = self.main.end[self.main.level]
        for i in range(end - self.main.missing_rows(), end):
            self.state.divided[self.main.rows[i]] = True
        self.work += end - self.main.start[self.main.level]
        return 0

    def _add_children(self, node: Index) -> int:
        """A raised multiway test has met new values: move its children to a place with room for theirs."""
        base, count = self.main.base[self.main.level], self.main.count[self.main.level]
        old_count, old_child = self.nodes.value_count[node], self.nodes.first_child[node]
        old_start = self.nodes.value_start[node]
        with cython.gil:  # which keeps other pruners out
            self.waiting = not self.state.make_room(count)
            if self.waiting:
                return 0
            child, start = self.nodes.add(count), self.nodes.add_values(node, count)
        self.nodes.first_child[node] = child
        for branch in range(count):
            is_old: Flag = branch < old_count
            value = self.nodes.values[old_start + branch] if is_old else self.main.branch_value[base + branch]
            self.main.branch_of[value] = branch
        placed: Index = 0
        value = 0
        while placed < count:
            branch = self.main.branch_of[value]
            if branch >= 0:
                if branch < old_count:
                    self.nodes.copy_test(child + placed, self.nodes, old_child + branch)
                    self.state.origin[child + placed] = self.state.origin[old_child + branch]
                self.nodes.values[start + placed] = value
                self.main.branch_of[value] = -1
                placed += 1
            value += 1
        return 0

    def _count_leaf(self, node: Index) -> None:
        """Count the rows that now reach a leaf, which raising a subtree above it may have changed."""
        for c in range(self.sums.shape[0]):
            self.nodes.statistics[node, c] = self.state.undivided[node, c] = 0
        undivided: float = 0
        for i in range(self.main.start[self.main.level], self.main.end[self.main.level]):
            row, weight = self.main.rows[i], self.main.weights[i]
            self.nodes.statistics[node, self.state.classes[row]] += weight
            if not self.state.divided[row]:
                self.state.undivided[node, self.state.classes[row]] += weight * self.state.has_missing
                undivided += weight
        self.state.undivided_weight[node] = undivided
        self._make_leaf(node, self.expected.of(self.nodes.weight(node), self.nodes.loss(node)))

    def _make_leaf(self, node: Index, estimate: float) -> None:
        most: float = 0
        for c in range(self.sums.shape[0]):
            most = max(most, self.state.undivided[node, c])
        self.nodes.kind[node] = LEAF
        self.state.estimate[node] = estimate
        self.state.least[node] = self.expected.of(
            self.state.undivided_weight[node], max(self.state.undivided_weight[node] - most, 0)
        )

    def _decide(self, node: Index) -> int:
        """Keep a node whose children are done, make it a leaf, or raise its largest branch and prune that again."""
        first = self.nodes.first_child[node]
        largest: Index = first
        as_tree: float = 0
        most: float = 0
        least: float = 0
        undivided: float = 0
        for c in range(self.sums.shape[0]):
            self.nodes.statistics[node, c] = self.state.undivided[node, c] = 0
        for child in range(first, first + self.nodes.children(node)):
            for c in range(self.sums.shape[0]):
                self.nodes.statistics[node, c] += self.nodes.statistics[child, c]
                self.state.undivided[node, c] += self.state.undivided[child, c] * self.state.has_missing
            as_tree += self.state.estimate[child]
            least += self.state.least[child]
            undivided += self.state.undivided_weight[child]
            weight = self.nodes.weight(child)
            if weight > most - EPSILON:
                largest, most = child, weight
        self.state.undivided_weight[node] = undivided
        as_leaf = self.expected.of(self.nodes.weight(node), self.nodes.loss(node))
        slack = PRUNING_SLACK + EPSILON
        as_branch: float = INFINITY
        if self.raising and self.nodes.kind[largest] == LEAF:
            as_branch = as_leaf
        elif self.raising:
            limit: float = as_tree + 2 * slack if self.log is None else INFINITY
            as_branch = self._estimate_raised(largest - first, largest, limit)
        to_leaf: Flag = as_leaf < as_tree + slack and as_leaf < as_branch + slack
        to_branch: Flag = as_branch < as_tree + slack
        if self.log is not None:
            with cython.gil:
                outcome = "pruned" if to_leaf else "raised" if to_branch else "kept"
                self.log.append((self.state.origin[node], as_leaf, as_tree, as_branch, outcome))
        if to_leaf:
            self._make_leaf(node, as_leaf)
            self.main.level -= 1
        elif to_branch:
            self.nodes.copy_test(node, self.nodes, largest)
            self.state.origin[node] = self.state.origin[largest]
            self.main.taken[self.main.level] = -1
        else:
            self.state.estimate[node], self.state.least[node] = as_tree, least
            self.main.level -= 1
        return 0

    def _estimate_raised(self, branch: Index, child: Index, limit: float) -> float:
        """The estimate for a child's subtree if it had all of its parent's rows, or any figure past `limit`."""
        place = self.main.base[self.main.level] + branch
        own_start, own_end = self.main.branch_start[place], self.main.branch_start[place + 1]
        size: Index = 0
        for i in range(self.main.start[self.main.level], self.main.end[self.main.level]):
            self.trial.rows[size], self.trial.weights[size] = self.main.rows[i], self.main.weights[i]
            size += i < own_start or i >= own_end or self.state.divided[self.main.rows[i]] != 0
        self.trial.begin(child, size)
        total: float = self.state.least[child]
        while self.trial.level >= 0 and total < limit:
            level = self.trial.level
            node, branch = self.trial.node[level], self.trial.taken[level]
            if node < 0 or self.nodes.kind[node] == LEAF:
                total += self._estimate_leaf(node) - (self.state.least[node] if node >= 0 else 0.0)
                self.trial.level -= 1
            elif branch < 0:
                self.trial.partition()
                self.work += self.trial.end[level] - self.trial.start[level]
                base = self.trial.base[level]
                for branch in range(self.nodes.children(node)):
                    weight = self.state.undivided_weight[self.nodes.first_child[node] + branch]
                    self.trial.branch_weight[base + branch] += weight
                    self.trial.branch_weight[base + self.trial.count[level] + 1] += weight
            elif branch < self.trial.count[level]:
                self.trial.taken[level] += 1
                child = self.nodes.first_child[node] + branch if branch < self.nodes.children(node) else -1
                if self.trial.branch_rows(branch) or self.trial.missing_rows():
                    self.trial.descend(branch, child)
                else:
                    total += self.state.estimate[child] - self.state.least[child]
            else:
                self.trial.level -= 1
        return total

    def _estimate_leaf(self, node: Index) -> float:
        """The estimate for a leaf, or for an empty branch (-1), with the rows that the trial has brought to it."""
        for c in range(self.sums.shape[0]):
            self.sums[c] = self.state.undivided[node, c] if node >= 0 else 0.0
        for i in range(self.trial.start[self.trial.level], self.trial.end[self.trial.level]):
            self.sums[self.state.classes[self.trial.rows[i]]] += self.trial.weights[i]
        total: float = 0
        most: float = 0
        for c in range(self.sums.shape[0]):
            total += self.sums[c]
            most = max(most, self.sums[c])
        return self.expected.of(total, total - most)
