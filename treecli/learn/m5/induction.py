"""Building one model tree: grow it, fit a linear model at every node, prune it, and smooth what its leaves predict."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from treecli.data.parsing.java import fixed
from treecli.kernels.arrays import Floats, Ints, Longs
from treecli.kernels.constants import ROW_MASK
from treecli.kernels.m5.grower import M5Grower
from treecli.kernels.m5.models import NodeModels
from treecli.kernels.rows.workspace import Workspace
from treecli.learn.m5.preparation import Prepared
from treecli.learn.options import Settings
from treecli.models.conditions import Bound, Condition
from treecli.support import progress
from treecli.support.threads import CELLS_WORTH_THREADS, in_threads

SMOOTHING = 15  # A parent's model counts for this many rows.
MOST_INDICATORS = 250  # A node's model is chosen from no more than these, since its time grows with their cube.
TERM_SHIFT = 32  # A term's key has its column above this many bits, and its `first` position in them.


class NodeOutcome(NamedTuple):
    """What a node holds. All is in the target's own unit."""

    weight: float
    mean: float
    deviation: float
    intercept: float
    keys: Longs  # These name the terms, and rise.
    coefficients: Floats


class ModelTree:
    """The tree of a workspace's rows, which it uses up. Nodes keep their numbers as grown, in breadth-first order."""

    def __init__(self, prepared: Prepared, workspace: Workspace, settings: Settings) -> None:
        self.prepared, self.smoothing = prepared, 0 if settings["no_smoothing"] else SMOOTHING
        self.grown = grown = M5Grower(workspace, settings["min_split"], prepared.min_distance)
        with progress.task("Growing the tree", workspace.rows) as task:
            while grown.searched < grown.size:
                task.advance(grown.run())
        self.left = np.asarray(grown.left)[: grown.size]
        inner = np.flatnonzero(self.left)
        columns, below = np.asarray(grown.attribute, np.int64)[inner], np.asarray(grown.below)[inner]
        # Of the indicators that part a node's rows alike, Weka takes the first.
        firsts = np.where(prepared.is_nominal[columns], below + 1, 0).astype(np.int64)
        tested = np.zeros(grown.size, np.int32)
        self.keys, tested[inner] = np.unique(columns << TERM_SHIFT | firsts, return_inverse=True)
        terms = (part.astype(np.int32) for part in divmod(self.keys, 1 << TERM_SHIFT))
        self.models = NodeModels(grown, tested, next(terms), next(terms), MOST_INDICATORS)
        if not settings["constant_leaves"] and len(inner):
            self._fit()
        if not settings["no_pruning"]:
            self.models.prune()
        self.is_leaf = np.asarray(self.models.is_leaf).view(bool)

    def _fit(self) -> None:
        """Fit the nodes on threads, in batches of about equal numbers of rows."""
        values, size = self.prepared.values, self.grown.size
        rows = np.cumsum((np.asarray(self.grown.end) - self.grown.start)[:size] * (self.left > 0))
        batches = (rows - 1) * len(self.keys) // (10 * CELLS_WORTH_THREADS)
        edges = [0, *(np.flatnonzero(np.diff(batches)) + 1).tolist(), size]
        with progress.task("Fitting linear models", len(edges) - 1) as task:
            for _ in in_threads(lambda span: self.models.fit(values, *span), pairwise(edges)):
                task.advance()

    def nodes(self) -> Ints:
        """The nodes that pruning has left, in breadth-first order."""
        levels = [np.zeros(1, np.int32)]
        while len(inner := levels[-1][~self.is_leaf[levels[-1]]]):
            levels.append(np.add.outer(self.left[inner], np.arange(2, dtype=np.int32)).ravel())
        return np.concatenate(levels)

    def rows_at(self, node: int) -> Longs:
        """The workspace's rows that reach a node."""
        return np.asarray(self.grown.workspace.entries[0, self.grown.start[node] : self.grown.end[node]]) & ROW_MASK

    def outcome(self, node: int) -> NodeOutcome:
        """A leaf has its smoothed model. An inner node predicts nothing, and has only its mean."""
        grown, (origin, unit) = self.grown, self.prepared.scaling
        mean = grown.mean[node]
        intercept, dense = self.models.leaf_model(node, self.smoothing) if self.is_leaf[node] else (mean, np.empty(0))
        used = (dense := dense * unit).nonzero()[0]
        weight, deviation = grown.weight[node] / self.prepared.weight_factor, unit * math.sqrt(grown.variance[node])
        return NodeOutcome(
            weight, origin + unit * mean, deviation, origin + unit * intercept, self.keys[used], dense[used]
        )

    def condition(self, node: int, is_left: bool) -> Condition:
        """The test on the way to one of a node's children. A missing value goes where the one filled in for it does."""
        column, below, above = self.grown.attribute[node], self.grown.below[node], self.grown.above[node]
        position, fill = self.prepared.sample.schema.inputs[column], self.prepared.fills[column]
        if order := self.prepared.orders.get(position):
            values = order[: int(below) + 1] if is_left else order[int(below) + 1 :]
            return Condition(position, values=tuple(sorted(values)), share=float((fill <= below) == is_left))
        middle = below / 2 + above / 2
        threshold = middle if below <= middle < above else below
        bound = Bound(threshold, _shown(threshold, below, above), is_left)
        low, high = (None, bound) if is_left else (bound, None)
        return Condition(position, low, high, share=float((fill <= threshold) == is_left))


def _shown(threshold: float, below: float, above: float) -> float:
    """Round to Weka's three decimals, or to as many more as it takes to send the node's rows the same way."""
    for decimals in range(3, 23):
        rounded = float(fixed(threshold, decimals))
        if below <= rounded < above and (rounded or abs(threshold) < 1e-9 * (above - below)):
            return rounded + 0.0
    return threshold
