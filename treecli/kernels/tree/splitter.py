"""Splitting one node by the test that the search found for an attribute."""

import cython
import numpy as np

if not cython.compiled:
    from treecli.kernels.arrays import Bytes, Flag, Floats, Index, Ints, Long
    from treecli.kernels.constants import (
        CLASS_AND_ROW,
        CLASS_MASK,
        CLASS_SHIFT,
        EPSILON,
        EVERY_BRANCH,
        MULTIWAY,
        RANK_SHIFT,
        ROW_MASK,
        SUBSET,
        THRESHOLD,
    )
    from treecli.kernels.rows.workspace import Workspace
    from treecli.kernels.split.candidates import Candidates, SplitConfig
    from treecli.kernels.split.search import SplitSearch
    from treecli.kernels.tree.nodes import Nodes


class Splitter:
    """It turns a candidate at the current node into a test, children, and a branch for each row."""

    def __init__(self, workspace: Workspace, config: SplitConfig) -> None:
        columns = workspace.columns
        self.workspace = workspace
        self.config = config
        self.candidates = Candidates(config)
        self.search = SplitSearch(workspace, self.candidates, 0, 1)
        self.nodes = Nodes(columns.class_count, columns.numeric_target, 64 + workspace.rows // 8)
        self.branch_of: Ints = np.empty(columns.most_values, np.int32)  # by nominal value
        self.sides: Bytes = np.empty(columns.most_values + 1, np.uint8)  # for `Workspace.partition_rows`
        # These are the statistics of the rows whose tested value is missing. They are all 0 between splits.
        self.unknown: Floats = np.zeros(self.nodes.statistics.shape[1])

    def add_root(self) -> Index:
        """Add a leaf with the current node's rows, and return it."""
        root = self.nodes.add(1)
        self.nodes.share[root] = 1
        for c in range(self.workspace.class_count):
            self.nodes.statistics[root, self.workspace.present[c]] = self.workspace.statistics[c]
        self._sum_targets(root, False)
        return root

    def try_split(self, attribute: Index) -> int:
        """Add a root with the current node's rows, split it by an attribute's candidate, and return it."""
        root = self.add_root()
        self.split(root, attribute)
        return root

    def can_split(self, node: Index) -> Flag:
        """Whether a node has enough loss and enough rows to be worth a search."""
        return (
            self.nodes.loss(node) >= self.config.min_loss
            and self.nodes.weight(node) >= 2 * self.config.min_leaf - EPSILON
        )

    def split(self, node: Index, attribute: Index) -> int:
        """Give the current node its test and children, and write each row's branch into the row list."""
        nominal = self.workspace.columns.nominal[attribute]
        self.nodes.attribute[node] = attribute
        self.nodes.gain[node] = self.candidates.gain[attribute] * self.workspace.variance
        if nominal:
            self._set_values(node, attribute)
        else:
            self._set_threshold(node, attribute)
        first = self.nodes.add(self.nodes.children(node))
        self.nodes.first_child[node] = first
        self.workspace.read_ranks(attribute)
        missing, below = self.workspace.columns.size[attribute], self.candidates.below[attribute]
        for i in range(self.workspace.start, self.workspace.end):
            entry = self.workspace.entries[0, i]
            rank, own = self.workspace.by_row[entry & ROW_MASK], (entry >> CLASS_SHIFT) & CLASS_MASK
            branch: Long = EVERY_BRANCH
            if rank == missing:
                self.unknown[own] += self.workspace.weights[i]
            else:
                branch = cython.cast(Long, self.branch_of[rank] if nominal else rank > below)
                self.nodes.statistics[first + branch, own] += self.workspace.weights[i]
            self.workspace.entries[0, i] = branch << RANK_SHIFT | entry & CLASS_AND_ROW
        self._sum_targets(first, True)
        if self.config.whole_rows:
            self._route_missing(first)
        else:
            self._share_missing(node)
        return 0

    def _set_threshold(self, node: Index, attribute: Index) -> int:
        below, above = self.candidates.below[attribute], self.candidates.above[attribute]
        self.nodes.kind[node] = THRESHOLD
        self.nodes.cut[node] = self.workspace.columns.cut(attribute, below, above) if self.config.exact_cuts else below
        if self.config.training_thresholds:
            self.nodes.threshold[node] = self.workspace.columns.training_value(attribute, self.nodes.cut[node])
        else:
            self.nodes.threshold[node] = self.workspace.columns.midpoint(attribute, below, above)
        return 0

    def _set_values(self, node: Index, attribute: Index) -> int:
        """List a nominal test's values, and fill in `branch_of` for those that the node's rows have."""
        self.search.examine(attribute, 0)  # A candidate keeps only its scores, so its values are found again.
        size = self.search.histogram.size
        if not (self.config.one_value or self.config.subsets):
            self.nodes.kind[node] = MULTIWAY
            start = self.nodes.add_values(node, size)
            for place in range(size):
                self.nodes.values[start + place] = self.search.histogram.ranks[place]
                self.branch_of[self.search.histogram.ranks[place]] = place
            return 0
        # A subset lists its smaller side, so that a value with no rows here follows most rows.
        left_weight = self.search.subsets.left_weight
        listed: Flag = self.config.one_value or 2 * left_weight <= self.search.criterion.known_weight + EPSILON
        count: Index = 0
        for place in range(size):
            count += self.search.subsets.on_left[place] == listed
        self.nodes.kind[node] = SUBSET
        start = self.nodes.add_values(node, count)
        for place in range(size):
            value = self.search.histogram.ranks[place]
            self.branch_of[value] = self.search.subsets.on_left[place] != listed
            if self.search.subsets.on_left[place] == listed:
                self.nodes.values[start] = value
                start += 1
        return 0

    def _sum_targets(self, first_child: Index, by_branch: Flag) -> None:
        """Add a numeric target and its square to the statistics of each row's child, or else all to the first."""
        if not self.workspace.columns.numeric_target:
            return
        for i in range(self.workspace.start, self.workspace.end):
            entry = self.workspace.entries[0, i]
            branch = (entry >> RANK_SHIFT) * by_branch
            target = self.workspace.targets[entry & ROW_MASK]
            weighted = self.workspace.weights[i] * target
            if branch == EVERY_BRANCH:
                self.unknown[1] += weighted
                self.unknown[2] += weighted * target
            else:
                self.nodes.statistics[first_child + branch, 1] += weighted
                self.nodes.statistics[first_child + branch, 2] += weighted * target

    def _route_missing(self, first: Index) -> None:
        """Give the rows whose value is missing to the child that suits them best or, if there are none, the larger."""
        weight: float = 0
        for c in range(self.nodes.classes):
            weight += self.unknown[c]
        branch: Long = self.nodes.weight(first + 1) > self.nodes.weight(first) + EPSILON
        if weight > 0:
            other = 1 - branch
            if self._added_loss(first + other, weight) < self._added_loss(first + branch, weight) * (1 - EPSILON):
                branch = other
            for c in range(self.unknown.shape[0]):
                self.nodes.statistics[first + branch, c] += self.unknown[c]
                self.unknown[c] = 0
            for i in range(self.workspace.start, self.workspace.end):
                entry = self.workspace.entries[0, i]
                if entry >> RANK_SHIFT == EVERY_BRANCH:
                    self.workspace.entries[0, i] = branch << RANK_SHIFT | entry & CLASS_AND_ROW
        self.nodes.share[first], self.nodes.share[first + 1] = 1 - branch, branch

    def _added_loss(self, child: Index, weight: float) -> float:
        """The squared error, or Gini impurity, that comes of pooling a child's rows with the `unknown` ones."""
        own = self.nodes.weight(child)
        distance: float = 0
        for c in range(self.workspace.columns.class_count + self.nodes.numeric_target):
            difference = self.nodes.statistics[child, c] / own - self.unknown[c] / weight
            distance += difference * difference
        return distance * own * weight / (own + weight)

    def _share_missing(self, node: Index) -> None:
        """Give each child its share of the rows whose value is missing."""
        first, count = self.nodes.first_child[node], self.nodes.children(node)
        known: float = 0
        for child in range(first, first + count):
            self.nodes.share[child] = self.nodes.weight(child)
            known += self.nodes.share[child]
        for child in range(first, first + count):
            self.nodes.share[child] /= known
        for c in range(self.unknown.shape[0]):
            if self.unknown[c] != 0:
                for child in range(first, first + count):
                    if self.nodes.share[child] > EPSILON:
                        self.nodes.statistics[child, c] += self.nodes.share[child] * self.unknown[c]
                self.unknown[c] = 0
