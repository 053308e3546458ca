"""A tree that a person grows, one split at a time, and that the learner can finish."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from treecli.analysis.criteria import RowStatistics
from treecli.analysis.trace import InductionTrace, is_mixed, weights_at
from treecli.kernels.arrays import Floats, Ints
from treecli.kernels.constants import EPSILON, LEAF
from treecli.kernels.tree.nodes import Nodes
from treecli.learn.distilled.compact import compact
from treecli.learn.tree.context import TrainingContext
from treecli.learn.tree.growth import grow
from treecli.learn.tree.induction import Induction
from treecli.models.model import Model
from treecli.models.tree import Tree
from treecli.support.errors import OptionError


class HandGrown:
    def __init__(self, trace: InductionTrace) -> None:
        self.trace = trace
        self.history = [trace.context.tree(trace.search(0).grower.nodes, trace.settings["laplace"])]

    @property
    def tree(self) -> Tree:
        return self.history[-1]

    def model(self) -> Model:
        return replace(self.trace.model_of(self.tree), learner="hand-grown")

    def open_leaves(self) -> list[int]:
        return _mixed_leaves(self.tree, self.trace.context)

    def split(self, node: int, position: int, threshold: float | None = None) -> None:
        """Split by the attribute's best test, or at the given value. What was below the node goes."""
        search, sample = self.trace.search(node, self.tree), self.trace.context.sample
        found = search.grower.candidates
        if threshold is not None:
            if search.split(position, threshold).branches.weight.min() < EPSILON:
                raise OptionError("that threshold leaves one side without rows")
            above = np.searchsorted(sample.table.distinct(position), threshold, side="right")
            found.below[position], found.above[position] = above - 1, above
        elif not search.can_split(position):
            remedy = "" if sample.schema.attributes[position].is_nominal else "; give a threshold of your own"
            raise OptionError(f"the learner finds no test of that attribute here{remedy}")
        split = search.grower.nodes
        root = search.grower.try_split(position)
        if threshold is not None:
            split.threshold[root] = threshold
        self._graft({node: split.compacted(root)[0]})

    def finish(self) -> None:
        """Let the learner grow and prune the rest. The splits that were made by hand stay."""
        trace, induction = self.trace, self.trace.induction
        if len(self.tree) == 1:
            self.history.append(trace.pruned)
        elif trace.is_greedy:
            self.history.append(Continuation(induction.sample, induction.settings, induction.c45, self.tree).tree())
        else:
            self._graft(self._compact_subtrees())

    def undo(self) -> None:
        if len(self.history) == 1:
            raise OptionError("there is nothing to undo")
        self.history.pop()

    def _compact_subtrees(self) -> dict[int, Nodes]:
        """Run a search of its own at each leaf. Those that err most have the first claim on --max-leaves."""
        tree, trace, subtrees = self.tree, self.trace, {}
        sample, max_depth, max_leaves = (
            trace.context.sample,
            *map(trace.settings.get, ("max_depth", "max_leaves")),
        )
        leaves = tree.size
        for node in sorted(self.open_leaves(), key=lambda node: tree.counts[node].max() - tree.weight[node]):
            weights = np.zeros(len(sample.table))
            weights[trace.rows] = trace.weights_at(tree, node)
            limits = {
                "max_depth": None if max_depth is None else max(max_depth - int(tree.depth[node]), 0),
                "max_leaves": None if max_leaves is None else max(max_leaves - leaves, 0) + 1,
            }
            own = replace(sample, rows=sample.rows[weights[sample.rows] > 0], weights=weights)
            subtree = compact(own, {**trace.settings, **limits}, None)
            subtrees[node], leaves = subtree.nodes, leaves + subtree.size - 1
        return subtrees

    def _graft(self, subtrees: dict[int, Nodes]) -> None:
        nodes = self.tree.unfinished(self.trace.context.scaling)
        for node, subtree in subtrees.items():
            nodes.graft(node, subtree)
        self.history.append(self.trace.context.tree(nodes, self.trace.settings["laplace"]))


@dataclass(eq=False, repr=False)
class Continuation(Induction):
    """The learner's own stages, begun from a tree whose tests are fixed. Its nodes keep their numbers throughout."""

    start: Tree

    @property
    def fixed(self) -> Ints:
        return np.flatnonzero(self.start.kind != LEAF).astype(np.int32)

    @property
    def max_leaves(self) -> int | None:
        limit = super().max_leaves
        return limit and max(limit, self.start.size)

    def grow_fully(self, context: TrainingContext, weights: Floats) -> Nodes:
        start, max_depth = self.start, self.settings["max_depth"]
        nodes = start.unfinished(context.scaling)
        np.asarray(nodes.gain)[self.fixed] = np.inf  # So they come first under --max-leaves.
        target, mixed = context.sample.target, set(_mixed_leaves(start, context))
        for node in range(len(start)):
            reaching = weights_at(start, node, context.sample, context.rows, weights)
            if reaching.sum() < EPSILON:  # This may happen in a fold.
                continue
            np.asarray(nodes.statistics)[node] = RowStatistics(target, context.rows, reaching, context.scaling).total()
            if node in mixed and (max_depth is None or start.depth[node] < max_depth):
                nodes.graft(node, grow(context, context.workspace(reaching), int(start.depth[node])))
        return nodes

    def collapse(self, nodes: Nodes, log: list[Any] | None = None) -> None:
        super().collapse(nodes)
        self._restore(nodes)

    def prune(self, nodes: Nodes, context: TrainingContext, log: list[Any] | None = None) -> None:
        if self.settings["prune"] != "pessimistic":
            super().prune(nodes, context)
            self._restore(nodes)
            return
        for node in _mixed_leaves(self.start, context):  # Pruned together, one might be raised over a fixed test.
            weights = weights_at(self.start, node, context.sample, context.rows, context.weights)
            subtree, _ = nodes.compacted(node)
            super().prune(subtree, replace(context, rows=context.rows[weights > 0], weights=weights[weights > 0]))
            nodes.graft(node, subtree)

    def node_alphas(self, nodes: Nodes) -> Floats:
        np.asarray(nodes.kind)[self.fixed] = LEAF  # Otherwise they would take the subtrees with them when they fall.
        alphas = super().node_alphas(nodes)
        self._restore(nodes)
        alphas[self.fixed] = np.inf
        return alphas

    def _restore(self, nodes: Nodes) -> None:
        np.asarray(nodes.kind)[self.fixed] = self.start.kind[self.fixed]


def _mixed_leaves(tree: Tree, context: TrainingContext) -> list[int]:
    """The leaves that are not pure, from the top down."""
    mixed = (tree.kind == LEAF) & is_mixed(tree, context)
    return tree.preorder[mixed[tree.preorder]].tolist()
