"""A tree that a person grows, one split at a time."""

from dataclasses import replace

import numpy as np

from treecli.kernels.constants import EPSILON, LEAF
from treecli.kernels.nodes import Nodes
from treecli.learn.tree import pruning
from treecli.learn.tree.growth import grow
from treecli.learn.tree.workings import Workings
from treecli.models.model import Model
from treecli.models.tree import Tree
from treecli.support.errors import OptionError


class HandGrown:
    def __init__(self, workings: Workings) -> None:
        self.workings = workings
        self.history = [workings.ground.tree(workings.survey(0).grower.nodes, workings.settings["laplace"])]

    @property
    def tree(self) -> Tree:
        return self.history[-1]

    def model(self) -> Model:
        return replace(self.workings.model_of(self.tree), learner="hand-grown")

    def open_leaves(self) -> list[int]:
        """From the top down, those that have more than one class."""
        tree = self.tree
        mixed = (tree.kind == LEAF) & (tree.weight - tree.counts.max(axis=1) > EPSILON)
        return tree.preorder[mixed[tree.preorder]].tolist()

    def split(self, node: int, position: int, threshold: float | None = None) -> None:
        """By the attribute's best test, or at the given value. What was below the node goes."""
        survey, ground = self.workings.survey(node, self.tree), self.workings.ground
        column, found = ground.sample.schema.inputs.index(position), survey.grower.candidates
        if threshold is not None:
            if not survey.branches(position, threshold).sum(axis=1).all():
                raise OptionError("that threshold leaves one side without rows")
            above = np.searchsorted(ground.values(column), threshold, side="right")
            found.below[column], found.above[column] = above - 1, above
        elif not survey.can_split(column):
            raise OptionError("that attribute has no test that splits these rows")
        split = survey.grower.nodes
        root = survey.grower.try_split(column)
        if threshold is not None:
            split.threshold[root] = threshold
        self._graft({node: split.compacted(root)[0]})

    def finish(self) -> None:
        """Let the learner grow, and prune, a subtree at each leaf."""
        workings, subtrees = self.workings, {}
        for node in self.open_leaves():
            weights = workings.weights_at(self.tree, node)
            nodes = subtrees[node] = grow(workings.ground, workings.whole.select(weights), int(self.tree.depth[node]))
            workings.induction.collapse(nodes)
            if workings.settings["prune"] != "none" or not workings.is_greedy:
                own = replace(workings.ground, rows=workings.rows[weights > 0], weights=weights[weights > 0])
                estimator = pruning.estimator(workings.settings["confidence"])
                pruning.prune_pessimistically(nodes, own, estimator, not workings.settings["no_raising"])
        self._graft(subtrees)

    def undo(self) -> None:
        if len(self.history) == 1:
            raise OptionError("there is nothing to undo")
        self.history.pop()

    def _graft(self, subtrees: dict[int, Nodes]) -> None:
        nodes, _ = self.tree.nodes.compacted()
        for node, subtree in subtrees.items():
            nodes.graft(node, subtree)
        self.history.append(self.workings.ground.tree(nodes, self.tree.laplace))
