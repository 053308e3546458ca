"""C4.5's pruning: replace a subtree by a leaf, or by its heaviest branch, where that is expected to err no more."""

from typing import Any

import cython
import numpy as np

from treecli.kernels.nodes import enlarged

if not cython.compiled:
    from math import inf as INFINITY

    from treecli.kernels.arrays import Bytes, Flag, FloatGrid, Floats, Index, Ints
    from treecli.kernels.constants import EPSILON, LEAF
    from treecli.kernels.estimator import Estimator
    from treecli.kernels.nodes import Nodes
    from treecli.kernels.route import Router


class Ledger:
    """What pruning knows of each row and each node. Pruners of different subtrees can use it at the same time."""

    def __init__(self, nodes: Nodes, classes: Ints, gaps: Flag) -> None:
        """Without `gaps` in the table no row is ever divided, and the nodes' own counts serve."""
        capacity = nodes.kind.shape[0]
        self.nodes, self.classes, self.gaps = nodes, classes, gaps
        self.shared = False  # then no array may move
        self.divided: Bytes = np.zeros(classes.shape[0], np.uint8)
        self.undivided: FloatGrid = np.zeros((capacity, nodes.counts.shape[1])) if gaps else nodes.counts
        self.undivided_weight: Floats = np.zeros(capacity)
        self.estimate: Floats = np.zeros(capacity)
        self.least: Floats = np.zeros(capacity)  # the estimate for the undivided rows, which more rows can only raise
        self.origin: Ints = np.arange(capacity, dtype=np.int32)
        self.done: Bytes = np.zeros(capacity, np.uint8)  # by another pruner

    def make_room(self, count: Index) -> Flag:
        """For that many more nodes and labels, if it can be done."""
        if not self.nodes.has_room(count) and not self.shared:
            self.nodes.reserve(count, count)
            capacity = self.nodes.kind.shape[0]
            self.undivided = enlarged(self.undivided, capacity) if self.gaps else self.nodes.counts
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

    def __init__(self, main: Router, trial: Router, ledger: Ledger, estimator: Estimator, raising: Flag) -> None:
        self.nodes, self.ledger = main.nodes, ledger
        self.main, self.trial = main, trial
        self.estimator, self.raising = estimator, raising
        self.sums: Floats = np.zeros(self.nodes.counts.shape[1])
        self.work = 0
        self.waiting = False  # for room for more nodes, which cannot be made while the ledger is shared
        # For each decision: the node that first had the test, the three estimates and the outcome.
        self.log: list[Any] | None = None

    def begin(self, node: Index, rows: Ints, weights: Floats) -> None:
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

    def share_out(self, fewest: Index, most: Index) -> list[Any]:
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
        level = self.main.level
        node, branch = self.main.node[level], self.main.taken[level]
        self.work += 16
        if self.ledger.done[node]:
            self.ledger.done[node] = False
            self.main.level -= 1
        elif self.nodes.kind[node] == LEAF:
            self._count_leaf(node)
            self.main.level -= 1
        elif branch < 0:
            self._fork(node)
        elif branch < self.main.count[level]:
            self.main.taken[level] += 1
            self.nodes.share[self.nodes.first_child[node] + branch] = self.main.share(branch)
            self.main.descend(branch, self.nodes.first_child[node] + branch)
        else:
            self._decide(node)
        return 0

    def _fork(self, node: Index) -> int:
        self.main.fork()
        if self.main.count[self.main.level] > self.nodes.children(node):
            self._add_children(node)
            if self.waiting:
                self.main.taken[self.main.level] = -1
                return 0
            self.main.fork()
        end = self.main.end[self.main.level]
        for i in range(end - self.main.unknown_rows(), end):
            self.ledger.divided[self.main.rows[i]] = True
        self.work += end - self.main.start[self.main.level]
        return 0

    def _add_children(self, node: Index) -> int:
        """A raised multiway test has met new labels: move its children to a place with room for theirs."""
        base, count = self.main.base[self.main.level], self.main.count[self.main.level]
        old_count, old_child = self.nodes.label_count[node], self.nodes.first_child[node]
        old_start = self.nodes.label_start[node]
        with cython.gil:  # which keeps other pruners out
            self.waiting = not self.ledger.make_room(count)
            if self.waiting:
                return 0
            child, start = self.nodes.add(count), self.nodes.add_labels(node, count)
        self.nodes.first_child[node] = child
        for branch in range(count):
            is_old: Flag = branch < old_count
            label = self.nodes.labels[old_start + branch] if is_old else self.main.branch_label[base + branch]
            self.main.branch_of[label] = branch
        placed: Index = 0
        label = 0
        while placed < count:
            branch = self.main.branch_of[label]
            if branch >= 0:
                if branch < old_count:
                    self.nodes.copy_test(child + placed, self.nodes, old_child + branch)
                    self.ledger.origin[child + placed] = self.ledger.origin[old_child + branch]
                self.nodes.labels[start + placed] = label
                self.main.branch_of[label] = -1
                placed += 1
            label += 1
        return 0

    def _count_leaf(self, node: Index) -> None:
        for c in range(self.sums.shape[0]):
            self.nodes.counts[node, c] = self.ledger.undivided[node, c] = 0
        undivided: float = 0
        for i in range(self.main.start[self.main.level], self.main.end[self.main.level]):
            row, weight = self.main.rows[i], self.main.weights[i]
            self.nodes.counts[node, self.ledger.classes[row]] += weight
            if not self.ledger.divided[row]:
                self.ledger.undivided[node, self.ledger.classes[row]] += weight * self.ledger.gaps
                undivided += weight
        self.ledger.undivided_weight[node] = undivided
        self._make_leaf(node, self.estimator.of(self.nodes.weight(node), self.nodes.errors(node)))

    def _make_leaf(self, node: Index, estimate: float) -> None:
        most: float = 0
        for c in range(self.sums.shape[0]):
            most = max(most, self.ledger.undivided[node, c])
        self.nodes.kind[node] = LEAF
        self.ledger.estimate[node] = estimate
        self.ledger.least[node] = self.estimator.of(
            self.ledger.undivided_weight[node], max(self.ledger.undivided_weight[node] - most, 0)
        )

    def _decide(self, node: Index) -> int:
        first = self.nodes.first_child[node]
        heaviest: Index = first
        as_tree: float = 0
        most: float = 0
        least: float = 0
        undivided: float = 0
        for c in range(self.sums.shape[0]):
            self.nodes.counts[node, c] = self.ledger.undivided[node, c] = 0
        for child in range(first, first + self.nodes.children(node)):
            for c in range(self.sums.shape[0]):
                self.nodes.counts[node, c] += self.nodes.counts[child, c]
                self.ledger.undivided[node, c] += self.ledger.undivided[child, c] * self.ledger.gaps
            as_tree += self.ledger.estimate[child]
            least += self.ledger.least[child]
            undivided += self.ledger.undivided_weight[child]
            weight = self.nodes.weight(child)
            if weight > most - EPSILON:
                heaviest, most = child, weight
        self.ledger.undivided_weight[node] = undivided
        as_leaf = self.estimator.of(self.nodes.weight(node), self.nodes.errors(node))
        slack = 0.1 + EPSILON  # C4.5 leans this much towards the smaller tree
        as_branch: float = INFINITY
        if self.raising and self.nodes.kind[heaviest] == LEAF:
            as_branch = as_leaf
        elif self.raising:
            limit: float = as_tree + 2 * slack if self.log is None else INFINITY
            as_branch = self._estimate_raised(heaviest - first, heaviest, limit)
        to_leaf: Flag = as_leaf < as_tree + slack and as_leaf < as_branch + slack
        to_branch: Flag = as_branch < as_tree + slack
        if self.log is not None:
            with cython.gil:
                outcome = "pruned" if to_leaf else "raised" if to_branch else "kept"
                self.log.append((self.ledger.origin[node], as_leaf, as_tree, as_branch, outcome))
        if to_leaf:
            self._make_leaf(node, as_leaf)
            self.main.level -= 1
        elif to_branch:
            self.nodes.copy_test(node, self.nodes, heaviest)
            self.ledger.origin[node] = self.ledger.origin[heaviest]
            self.main.taken[self.main.level] = -1
        else:
            self.ledger.estimate[node], self.ledger.least[node] = as_tree, least
            self.main.level -= 1
        return 0

    def _estimate_raised(self, branch: Index, child: Index, limit: float) -> float:
        """The estimate for a child's subtree if it had all of its parent's rows, or any figure past `limit`."""
        place = self.main.base[self.main.level] + branch
        own_start, own_end = self.main.branch_start[place], self.main.branch_start[place + 1]
        size: Index = 0
        for i in range(self.main.start[self.main.level], self.main.end[self.main.level]):
            self.trial.rows[size], self.trial.weights[size] = self.main.rows[i], self.main.weights[i]
            size += i < own_start or i >= own_end or self.ledger.divided[self.main.rows[i]] != 0
        self.trial.begin(child, size)
        total: float = self.ledger.least[child]
        while self.trial.level >= 0 and total < limit:
            level = self.trial.level
            node, branch = self.trial.node[level], self.trial.taken[level]
            if node < 0 or self.nodes.kind[node] == LEAF:
                total += self._estimate_leaf(node) - (self.ledger.least[node] if node >= 0 else 0.0)
                self.trial.level -= 1
            elif branch < 0:
                self.trial.fork()
                self.work += self.trial.end[level] - self.trial.start[level]
                base = self.trial.base[level]
                for branch in range(self.nodes.children(node)):
                    weight = self.ledger.undivided_weight[self.nodes.first_child[node] + branch]
                    self.trial.branch_weight[base + branch] += weight
                    self.trial.branch_weight[base + self.trial.count[level] + 1] += weight
            elif branch < self.trial.count[level]:
                self.trial.taken[level] += 1
                child = self.nodes.first_child[node] + branch if branch < self.nodes.children(node) else -1
                if self.trial.branch_rows(branch) or self.trial.unknown_rows():
                    self.trial.descend(branch, child)
                else:
                    total += self.ledger.estimate[child] - self.ledger.least[child]
            else:
                self.trial.level -= 1
        return total

    def _estimate_leaf(self, node: Index) -> float:
        """For a leaf, or for a label without one (-1), with the rows that the trial has brought."""
        for c in range(self.sums.shape[0]):
            self.sums[c] = self.ledger.undivided[node, c] if node >= 0 else 0.0
        for i in range(self.trial.start[self.trial.level], self.trial.end[self.trial.level]):
            self.sums[self.ledger.classes[self.trial.rows[i]]] += self.trial.weights[i]
        total: float = 0
        most: float = 0
        for c in range(self.sums.shape[0]):
            total += self.sums[c]
            most = max(most, self.sums[c])
        return self.estimator.of(total, total - most)
