"""The record of how a tree was learned: the tree as it was grown, and each decision to cut it back."""

from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from treecli.data.sample import Sample
from treecli.kernels import subtrees
from treecli.kernels.arrays import Floats
from treecli.kernels.constants import EPSILON, LEAF
from treecli.learn.recipe import Recipe, with_accuracy
from treecli.learn.smearing import without_identifiers
from treecli.learn.tree import compact, pruning
from treecli.learn.tree.ground import prepare
from treecli.learn.tree.learners import Induction
from treecli.learn.tree.survey import Survey
from treecli.models.model import Model
from treecli.models.tree import Tree
from treecli.support.errors import OptionError


class Decision(NamedTuple):
    node: int  # of the grown tree
    as_leaf: float
    as_tree: float
    as_branch: float  # with its heaviest branch raised into its place; infinite if that was not weighed
    outcome: str  # "kept", "pruned", "raised" or "collapsed"


class SizeCurve(NamedTuple):
    """Error rates of the nested subtrees that cost-complexity pruning gives."""

    leaves: Floats
    training: Floats
    validation: Floats
    method: str


class Workings:
    def __init__(self, recipe: Recipe, sample: Sample) -> None:
        self.raw_sample, self.final = sample, with_accuracy(recipe.fit(sample), sample)
        recipe = Recipe(self.final.learner, self.final.settings, recipe.files)  # what tuning chose, if it did
        seen, settings, _ = recipe.as_the_learner_sees(sample)
        self.is_greedy = recipe.learner != "compact"
        if not self.is_greedy:
            seen = without_identifiers(seen)
            settings = Recipe.of("j48", unpruned=True).settings | compact.GREEDY | dict(settings)
        self.settings = {**settings, "max_depth": 1} if recipe.learner == "stump" else settings
        self.induction = Induction(seen, self.settings, c45=recipe.learner in ("j48", "compact"))
        self.ground = prepare(seen, self.settings, self.induction.c45)
        self.ground.rules.charge_labels = not self.is_greedy
        growing = self.induction.growing_weights(self.ground)
        self.whole = self.ground.workspace(growing)
        self.rows, self.weights = self.ground.rows[growing > 0], growing[growing > 0]
        self.decisions: list[Decision] = []
        assert isinstance(self.final.body, Tree)
        self.grown = self._retrace(growing) if self.is_greedy else self.final.body

    def model_of(self, tree: Tree) -> Model:
        return with_accuracy(replace(self.final, body=tree), self.raw_sample)

    def weights_at(self, tree: Tree, node: int) -> Floats:
        """How much of each of `rows` reaches a node."""
        if not 0 <= node < len(tree):
            raise OptionError(f"there is no node {node}: they go from 0 to {len(tree) - 1}")
        walker, weights = tree.walker(self.ground.sample.table), self.weights.copy()
        while node:
            parent, reaching = int(tree.parent[node]), np.flatnonzero(weights)
            weights[reaching] *= walker.shares_to(parent, node - tree.first_child[parent], self.rows[reaching])
            node = parent
        return weights

    def survey(self, node: int, tree: Tree | None = None) -> Survey:
        return Survey.of(
            self.ground, self.whole, self.rows, self.weights_at(self.grown if tree is None else tree, node)
        )

    def why_a_leaf(self, node: int) -> str:
        """Where that needs no search."""
        tree, settings = self.grown, self.settings
        if tree.weight[node] - tree.counts[node].max() < EPSILON:
            return "all its rows have one class"
        if tree.weight[node] < 2 * settings["min_leaf"] - EPSILON:
            return f"it is too light for two branches of weight {settings['min_leaf']} (-M)"
        return f"it is at the greatest depth, {tree.depth[node]}" if tree.depth[node] == settings["max_depth"] else ""

    def size_curve(self) -> SizeCurve:
        nodes, held_out = self.grown.nodes, self.induction.held_out
        training = pruning.training_errors(nodes)
        own_prices = pruning.leaf_prices(nodes, training)
        induction = replace(self.induction, settings={**self.settings, "pruning_folds": 10})
        induction.held_out = held_out
        prices, errors = induction.errors_by_price(nodes, own_prices)
        total = partial(pruning.sum_of_standing, own_prices, prices)
        leaves = 1 + total((self.grown.child_count - 1.0).clip(0))
        fitted = (training[0] + total(subtrees.sum_children(nodes, training) - training)) / self.grown.weight[0]
        method = "held-out rows" if held_out else "10-fold cross-validation"
        return SizeCurve(leaves, fitted, errors / (held_out or self.ground.sample).class_weights.sum(), method)

    def _retrace(self, growing: Floats) -> Tree:
        nodes, _ = self.induction.grow(self.ground, growing).compacted()
        grown = self.ground.tree(nodes, self.settings["laplace"])
        errors = pruning.training_errors(nodes)
        below = (errors * (grown.kind == LEAF))[:, None].copy()
        subtrees.add_up(nodes, below)
        self.induction.collapse(nodes)
        reachable = set(nodes.compacted()[1].tolist())
        for node in sorted(reachable):
            if nodes.kind[node] != grown.kind[node]:
                self.decisions.append(Decision(node, errors[node], below[node, 0], np.inf, "collapsed"))
        log: list[Any] = []
        self.induction.prune(nodes, self.ground, log)
        self.decisions += [Decision(int(node), *rest) for node, *rest in log if node in reachable]
        return grown
