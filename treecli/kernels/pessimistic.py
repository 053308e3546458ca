"""C4.5's pruning: replace a subtree by a leaf, or by its heaviest branch, where that is expected to err no more."""

from typing import Any

import cython
import numpy as np

from treecli.kernels.nodes import enlarged

if not cython.compiled:
    from math import inf as INFINITY
    from math import pow, sqrt

    from treecli.kernels.arrays import Bytes, Flag, FloatGrid, Floats, Index, Ints
    from treecli.kernels.constants import EPSILON, LEAF
    from treecli.kernels.nodes import Nodes
    from treecli.kernels.route import Router


class Estimator:
    """The upper end of the confidence interval for a leaf's errors. `z` is the normal quantile of 1 - `confidence`."""

    def __init__(self, confidence: float, z: float, price: float) -> None:
        self.confidence = confidence
        self.z = z
        self.price = price  # added for each leaf

    def of_each(self, nodes: Nodes) -> Any:
        estimates: Floats = np.empty(nodes.size)
        for node in range(nodes.size):
            estimates[node] = self.of(nodes.weight(node), nodes.errors(node))
        return np.asarray(estimates)

    def of(self, weight: float, errors: float) -> float:
        return 0.0 if weight < EPSILON else self._errors(weight, errors) + self.price

    def _errors(self, weight: float, errors: float) -> float:
        if errors >= 1:
            return self._bound(weight, errors)
        # The normal approximation fails below one error, so interpolate from the exact bound for none.
        without_errors = weight * (1 - pow(self.confidence, 1 / weight))
        if errors == 0:
            return without_errors
        return errors + without_errors + errors * (self._bound(weight, 1) - 1 - without_errors)

    def _bound(self, weight: float, errors: float) -> float:
        if errors + 0.5 >= weight:
            return max(weight, errors)
        z, rate = self.z, (errors + 0.5) / weight
        spread = sqrt(rate / weight - rate * rate / weight + z * z / (4 * weight * weight))
        return weight * (rate + z * z / (2 * weight) + z * spread) / (1 + z * z / weight)


class Pruner:
    """Prunes from the leaves up, counting the rows afresh as it goes.

    To weigh raising a branch, C4.5 sends all of a node's rows through it. Most are there already and would go the
    same way, so each node keeps the counts of its *undivided* rows, which no missing value has split, and only the
    other rows are sent. Without `gaps` in the table, those are the node's own counts.
    """

    def __init__(
        self,
        main: Router,
        trial: Router,
        estimator: Estimator,
        classes: Ints,
        raising: Flag,
        gaps: Flag,
        log: list[Any] | None,
    ) -> None:
        """`log` receives, for each decision, the node that first had the test, the three estimates and the outcome."""
        self.nodes = main.nodes
        self.main = main
        self.trial = trial
        self.estimator = estimator
        self.classes = classes
        self.raising = raising
        self.log = log
        self.work = 0
        size = self.nodes.size
        self.divided: Bytes = np.zeros(classes.shape[0], np.uint8)
        self.gaps = gaps
        self.undivided: FloatGrid = np.zeros((size, self.nodes.counts.shape[1])) if gaps else self.nodes.counts
        self.undivided_weight: Floats = np.zeros(size)
        self.estimate: Floats = np.zeros(size)
        self.least: Floats = np.zeros(size)  # the estimate for the undivided rows, which more rows can only raise
        self.origin: Ints = np.arange(size, dtype=np.int32)
        self.sums: Floats = np.zeros(self.nodes.counts.shape[1])

    def begin(self, rows: Ints, weights: Floats) -> None:
        for i in range(rows.shape[0]):
            self.main.rows[i], self.main.weights[i] = rows[i], weights[i]
        self.main.begin(0, rows.shape[0])

    def run(self) -> bool:
        """Work for a moment, and say whether the tree is done."""
        self.work = 0
        with cython.nogil:
            while self.main.level >= 0 and self.work < 10_000_000:
                self._step()
        return self.main.level < 0

    def _step(self) -> int:
        level = self.main.level
        node, branch = self.main.node[level], self.main.taken[level]
        self.work += 16
        if self.nodes.kind[node] == LEAF:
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
            self.main.fork()
        end = self.main.end[self.main.level]
        for i in range(end - self.main.unknown_rows(), end):
            self.divided[self.main.rows[i]] = True
        self.work += end - self.main.start[self.main.level]
        return 0

    def _add_children(self, node: Index) -> int:
        """A raised multiway test has met new labels: move its children to a place with room for theirs."""
        base, count = self.main.base[self.main.level], self.main.count[self.main.level]
        old_count, old_child = self.nodes.label_count[node], self.nodes.first_child[node]
        old_start = self.nodes.label_start[node]
        child, start = self.nodes.add(count), self.nodes.add_labels(node, count)
        self.nodes.first_child[node] = child
        if self.nodes.size > self.estimate.shape[0]:
            with cython.gil:
                size = self.nodes.kind.shape[0]
                self.undivided = enlarged(self.undivided, size) if self.gaps else self.nodes.counts
                self.estimate, self.least = enlarged(self.estimate, size), enlarged(self.least, size)
                self.undivided_weight, self.origin = enlarged(self.undivided_weight, size), enlarged(self.origin, size)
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
                    self.origin[child + placed] = self.origin[old_child + branch]
                self.nodes.labels[start + placed] = label
                self.main.branch_of[label] = -1
                placed += 1
            label += 1
        return 0

    def _count_leaf(self, node: Index) -> None:
        for c in range(self.sums.shape[0]):
            self.nodes.counts[node, c] = self.undivided[node, c] = 0
        undivided: float = 0
        for i in range(self.main.start[self.main.level], self.main.end[self.main.level]):
            row, weight = self.main.rows[i], self.main.weights[i]
            self.nodes.counts[node, self.classes[row]] += weight
            if not self.divided[row]:
                self.undivided[node, self.classes[row]] += weight * self.gaps
                undivided += weight
        self.undivided_weight[node] = undivided
        self._make_leaf(node, self.estimator.of(self.nodes.weight(node), self.nodes.errors(node)))

    def _make_leaf(self, node: Index, estimate: float) -> None:
        most: float = 0
        for c in range(self.sums.shape[0]):
            most = max(most, self.undivided[node, c])
        self.nodes.kind[node] = LEAF
        self.estimate[node] = estimate
        self.least[node] = self.estimator.of(self.undivided_weight[node], max(self.undivided_weight[node] - most, 0))

    def _decide(self, node: Index) -> int:
        first = self.nodes.first_child[node]
        heaviest: Index = first
        as_tree: float = 0
        most: float = 0
        least: float = 0
        undivided: float = 0
        for c in range(self.sums.shape[0]):
            self.nodes.counts[node, c] = self.undivided[node, c] = 0
        for child in range(first, first + self.nodes.children(node)):
            for c in range(self.sums.shape[0]):
                self.nodes.counts[node, c] += self.nodes.counts[child, c]
                self.undivided[node, c] += self.undivided[child, c] * self.gaps
            as_tree += self.estimate[child]
            least += self.least[child]
            undivided += self.undivided_weight[child]
            weight = self.nodes.weight(child)
            if weight > most - EPSILON:
                heaviest, most = child, weight
        self.undivided_weight[node] = undivided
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
                self.log.append((self.origin[node], as_leaf, as_tree, as_branch, outcome))
        if to_leaf:
            self._make_leaf(node, as_leaf)
            self.main.level -= 1
        elif to_branch:
            self.nodes.copy_test(node, self.nodes, heaviest)
            self.origin[node] = self.origin[heaviest]
            self.main.taken[self.main.level] = -1
        else:
            self.estimate[node], self.least[node] = as_tree, least
            self.main.level -= 1
        return 0

    def _estimate_raised(self, branch: Index, child: Index, limit: float) -> float:
        """The estimate for a child's subtree if it had all of its parent's rows, or any figure past `limit`."""
        place = self.main.base[self.main.level] + branch
        own_start, own_end = self.main.branch_start[place], self.main.branch_start[place + 1]
        size: Index = 0
        for i in range(self.main.start[self.main.level], self.main.end[self.main.level]):
            self.trial.rows[size], self.trial.weights[size] = self.main.rows[i], self.main.weights[i]
            size += i < own_start or i >= own_end or self.divided[self.main.rows[i]] != 0
        self.trial.begin(child, size)
        total: float = self.least[child]
        while self.trial.level >= 0 and total < limit:
            level = self.trial.level
            node, branch = self.trial.node[level], self.trial.taken[level]
            if node < 0 or self.nodes.kind[node] == LEAF:
                total += self._estimate_leaf(node) - (self.least[node] if node >= 0 else 0.0)
                self.trial.level -= 1
            elif branch < 0:
                self.trial.fork()
                self.work += self.trial.end[level] - self.trial.start[level]
                base = self.trial.base[level]
                for branch in range(self.nodes.children(node)):
                    weight = self.undivided_weight[self.nodes.first_child[node] + branch]
                    self.trial.branch_weight[base + branch] += weight
                    self.trial.branch_weight[base + self.trial.count[level] + 1] += weight
            elif branch < self.trial.count[level]:
                self.trial.taken[level] += 1
                child = self.nodes.first_child[node] + branch if branch < self.nodes.children(node) else -1
                if self.trial.branch_rows(branch) or self.trial.unknown_rows():
                    self.trial.descend(branch, child)
                else:
                    total += self.estimate[child] - self.least[child]
            else:
                self.trial.level -= 1
        return total

    def _estimate_leaf(self, node: Index) -> float:
        """For a leaf, or for a label without one (-1), with the rows that the trial has brought."""
        for c in range(self.sums.shape[0]):
            self.sums[c] = self.undivided[node, c] if node >= 0 else 0.0
        for i in range(self.trial.start[self.trial.level], self.trial.end[self.trial.level]):
            self.sums[self.classes[self.trial.rows[i]]] += self.trial.weights[i]
        total: float = 0
        most: float = 0
        for c in range(self.sums.shape[0]):
            total += self.sums[c]
            most = max(most, self.sums[c])
        return self.estimator.of(total, total - most)
