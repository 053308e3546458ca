"""The record of how a tree was learned: the tree as it was grown, and each decision to cut it back."""

from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from treecli.data.folds import unit_count
from treecli.data.sample import Sample
from treecli.kernels import subtrees
from treecli.kernels.arrays import Floats, Ints
from treecli.kernels.constants import LEAF, MULTIWAY
from treecli.kernels.nodes import Nodes
from treecli.learn.recipe import Recipe, with_accuracy
from treecli.learn.smearing import without_identifiers
from treecli.learn.tree import compact, pruning
from treecli.learn.tree.ground import Ground
from treecli.learn.tree.learners import Induction
from treecli.learn.tree.survey import Survey
from treecli.models.model import Model
from treecli.models.tree import Tree
from treecli.support.errors import OptionError

CURVE_FOLDS = 10


class Decision(NamedTuple):
    node: int  # of the grown tree
    as_leaf: float
    as_tree: float
    as_branch: float  # with its largest branch raised into its place; infinite if that was not weighed
    outcome: str  # "kept", "pruned", "raised" or "collapsed"


class SizeCurve(NamedTuple):
    """Error rates of the nested subtrees that cost-complexity pruning gives."""

    leaves: Floats
    training: Floats
    validation: Floats
    method: str


class Workings:
    """Trains a model, and is the `Observer` of its learner."""

    def __init__(self, recipe: Recipe, sample: Sample) -> None:
        self.raw_sample, self.is_greedy = sample, recipe.learner != "compact"
        self.final = with_accuracy(recipe.fit(sample, self if self.is_greedy else None), sample)
        if not self.is_greedy:
            self._describe_compact(recipe)

    def on_grown(self, induction: Induction, ground: Ground, weights: Floats, nodes: Nodes) -> None:
        self.induction, self.settings, self.ground = induction, induction.settings, ground
        self.whole = ground.workspace(weights)
        self.rows, self.weights = ground.rows[weights > 0], weights[weights > 0]
        self.grown = ground.tree(nodes, self.settings["laplace"])
        self._numbers = np.full(nodes.size, -1, np.int32)  # in `grown`, of each of the learner's nodes
        self._numbers[nodes.compacted()[1]] = np.arange(len(self.grown))

    def on_pruned(self, nodes: Nodes, log: list[Any], origins: Ints) -> None:
        logged = [Decision(int(self._numbers[node]), *rest) for node, *rest in log if self._numbers[node] >= 0]
        # Passes over the whole array also weigh the nodes below a collapsed one, which are gone already.
        collapsed = {decision.node for decision in logged if decision.outcome == "collapsed"}
        gone: set[int] = set()
        for node, parent in enumerate(self.grown.parent.tolist()):
            if node and (parent in gone or parent in collapsed):
                gone.add(node)
        self.decisions = [decision for decision in logged if decision.node not in gone]
        final, former = nodes.compacted()
        inner = np.flatnonzero(np.asarray(final.kind)[: final.size] != LEAF)
        # For each test of the final tree, the node of the grown tree that had it.
        self.origins = dict(zip(inner.tolist(), self._numbers[origins[former[inner]]].tolist(), strict=True))

    def _describe_compact(self, recipe: Recipe) -> None:
        """Its search has no stages to observe, so its final tree is set beside what a greedy search finds."""
        seen, settings, _ = Recipe(recipe.learner, self.final.settings, recipe.files).as_the_learner_sees(
            self.raw_sample
        )
        seen, settings = (
            without_identifiers(seen),
            Recipe.of("j48", unpruned=True).settings | compact.GREEDY | dict(settings),
        )
        ground, tree = compact.prepare_greedy(seen, settings), self.final.body
        assert isinstance(tree, Tree)
        self.on_grown(Induction(seen, settings, c45=True), ground, ground.weights, tree.nodes)
        self.on_pruned(tree.nodes, [], np.arange(len(tree), dtype=np.int32))

    def model_of(self, tree: Tree) -> Model:
        return with_accuracy(replace(self.final, body=tree), self.raw_sample)

    def counterparts(self) -> list[int]:
        """For each node of the final tree, the grown node that has its branch; -1 for a branch that raising added."""
        final, grown = self.final.body, self.grown
        assert isinstance(final, Tree)
        found = [0]
        for node, origin in self.origins.items():
            if final.kind[node] == MULTIWAY:
                children = dict(zip(grown.labels_of(origin), grown.children(origin), strict=True))
                found += [children.get(label, -1) for label in final.labels_of(node)]
            else:
                found += grown.children(origin)
        return found

    def weights_at(self, tree: Tree, node: int) -> Floats:
        """How much of each of `rows` reaches a node."""
        if not 0 <= node < len(tree):
            raise OptionError(f"there is no node {node}: they go from 0 to {len(tree) - 1}")
        return weights_at(tree, node, self.ground.sample, self.rows, self.weights)

    def survey(self, node: int, tree: Tree | None = None) -> Survey:
        return Survey.of(
            self.ground, self.whole, self.rows, self.weights_at(self.grown if tree is None else tree, node)
        )

    def size_curve(self) -> SizeCurve:
        nodes, held_out, sample = self.grown.nodes, self.induction.held_out, self.ground.sample
        training = pruning.training_errors(nodes)
        own_prices = pruning.leaf_prices(nodes, training)
        folds = min(CURVE_FOLDS, unit_count(sample.table, sample.labelled))
        prices, errors = self.induction.errors_by_price(nodes, own_prices, folds)
        total = partial(pruning.sum_of_standing, own_prices, prices)
        leaves = 1 + total((self.grown.child_count - 1.0).clip(0))
        fitted = (training[0] + total(subtrees.sum_children(nodes, training) - training)) / self.grown.weight[0]
        method = "held-out rows" if held_out else f"{folds}-fold cross-validation"
        method += "" if self.is_greedy else " of greedy trees"
        return SizeCurve(leaves, fitted, errors / (held_out or sample).class_weights.sum(), method)


def weights_at(tree: Tree, node: int, sample: Sample, rows: Ints, weights: Floats) -> Floats:
    """How much of the weight of each of `rows` reaches a node."""
    walker, weights = tree.walker(sample.table), weights.copy()
    while node:
        parent, reaching = int(tree.parent[node]), np.flatnonzero(weights)
        weights[reaching] *= walker.shares_to(parent, node - tree.first_child[parent], rows[reaching])
        node = parent
    return weights
