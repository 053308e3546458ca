"""The record of how a tree was learned: the tree as it was grown, and each decision to cut it back."""

from dataclasses import replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from treecli.analysis.node_search import NodeSearch
from treecli.data.folds import unit_count
from treecli.data.sample import Sample
from treecli.kernels.arrays import Floats, Ints, NDArray
from treecli.kernels.constants import EPSILON, LEAF, MULTIWAY
from treecli.kernels.tree import subtrees
from treecli.kernels.tree.nodes import Nodes
from treecli.learn.learner import Learner
from treecli.learn.tree import cost_complexity
from treecli.learn.tree.context import TrainingContext
from treecli.learn.tree.induction import Grown, Induction, Pruned
from treecli.learn.tree.pruning import Decision
from treecli.models.model import Model
from treecli.models.tree import Tree
from treecli.support.errors import OptionError

CURVE_FOLDS = 10


class SizeCurve(NamedTuple):
    """The loss per row of each of the nested subtrees that cost-complexity pruning gives."""

    leaves: Floats
    training: Floats
    validation: Floats
    method: str


class InductionTrace:
    """It trains a model, and observes the learner as it does so."""

    def __init__(self, learner: Learner, sample: Sample) -> None:
        self.raw_sample = sample
        self._real = learner.fit(sample, self._observe)
        self.final = self._real.as_learned().scored(sample)
        if not isinstance(self.final.hypothesis, Tree) or not hasattr(self, "decisions"):
            raise OptionError(
                f"explain follows the growth of one tree by a criterion, and cannot follow {self.final.learner}"
            )
        self.pruned = self.final.hypothesis

    def _observe(self, event: object) -> None:
        if isinstance(event, Grown):
            self._on_grown(*event)
        elif isinstance(event, Pruned):
            self._on_pruned(*event)

    def _on_grown(
        self, induction: Induction, context: TrainingContext, weights: Floats, nodes: Nodes, is_greedy: bool
    ) -> None:
        self.induction, self.settings, self.context, self.is_greedy = induction, induction.settings, context, is_greedy
        self.whole = context.workspace(weights)
        self.rows, self.weights = context.rows[weights > 0], weights[weights > 0]
        self.grown = context.tree(nodes, self.settings["laplace"])
        self._numbers = np.full(nodes.size, -1, np.int32)  # Each of the learner's nodes has this number in `grown`.
        self._numbers[nodes.compacted()[1]] = np.arange(len(self.grown))

    def _on_pruned(self, nodes: Nodes, log: list[Decision], origins: Ints | None) -> None:
        logged = [d._replace(node=int(self._numbers[d.node])) for d in log if self._numbers[d.node] >= 0]
        # Passes over the whole array also weigh the nodes below a collapsed one, which are gone already.
        collapsed = {decision.node for decision in logged if decision.outcome == "collapsed"}
        gone: set[int] = set()
        for node, parent in enumerate(self.grown.parent.tolist()):
            if node and (parent in gone or parent in collapsed):
                gone.add(node)
        self.decisions = [decision for decision in logged if decision.node not in gone]
        final, former = nodes.compacted()
        inner = np.flatnonzero(np.asarray(final.kind)[: final.size] != LEAF)
        first_had = former[inner] if origins is None else origins[former[inner]]
        # For each test of the final tree, the node of the grown tree that had it.
        self.origins = dict(zip(inner.tolist(), self._numbers[first_had].tolist(), strict=True))

    def model_of(self, tree: Tree) -> Model:
        return replace(self.final, hypothesis=tree).scored(self.raw_sample)

    def for_use(self, model: Model) -> Model:
        """Give one of the models of `model_of` the real rows' counts, if the classes were weighted."""
        if (factors := self._real.hypothesis.class_factors) is None:
            return model
        return replace(model, hypothesis=model.hypothesis.with_factors(factors), class_factors=self._real.class_factors)

    def counterparts(self) -> list[int]:
        """Return, for each node of the final tree, the grown node that has its branch; -1 for a branch that raising
        added.
        """
        final, grown = self.pruned, self.grown
        found = [0]
        for node, origin in self.origins.items():
            if final.kind[node] == MULTIWAY:
                children = dict(zip(grown.values_of(origin), grown.children(origin), strict=True))
                found += [children.get(value, -1) for value in final.values_of(node)]
            else:
                found += grown.children(origin)
        return found

    def weights_at(self, tree: Tree, node: int) -> Floats:
        """Return how much of each of `rows` reaches a node."""
        if not 0 <= node < len(tree):
            raise OptionError(f"there is no node {node}: they go from 0 to {len(tree) - 1}")
        return weights_at(tree, node, self.context.sample, self.rows, self.weights)

    def search(self, node: int, tree: Tree | None = None) -> NodeSearch:
        return NodeSearch(
            self.context, self.whole, self.rows, self.weights_at(self.grown if tree is None else tree, node)
        )

    @property
    def attribute_costs(self) -> dict[int, float]:
        schema = self.context.sample.schema
        return {p: self.final.attribute_costs.get(schema.attributes[p].name, 0) for p in schema.inputs}

    def stopping_rule(self, node: int) -> str:
        """Say why the learner did not look for a test at a grown node: "pure", "too small", "too deep", or nothing."""
        config = self.context.config
        if not self._mixed[node]:
            return "pure"
        if self.is_greedy and self.grown.weight[node] < 2 * config.min_leaf - EPSILON:
            return "too small"
        return "too deep" if self.grown.depth[node] == config.max_depth else ""

    @cached_property
    def _mixed(self) -> NDArray[np.bool_]:
        return is_mixed(self.grown, self.context)

    def size_curve(self) -> SizeCurve:
        held_out, sample, scaling = self.induction.held_out, self.context.sample, self.context.scaling
        nodes = self.grown.unfinished(scaling)
        training, own_alphas = nodes.losses(), cost_complexity.node_alphas(nodes)
        folds = min(CURVE_FOLDS, unit_count(sample.select(sample.labelled)))
        alphas, errors = self.induction.losses_by_alpha(nodes, own_alphas, scaling, folds)
        total = partial(cost_complexity.sum_over_splits, own_alphas, alphas)
        leaves = 1 + total((self.grown.child_count - 1.0).clip(0))
        fitted = (training[0] + total(subtrees.sum_children(nodes, training) - training)) / self.grown.weight[0]
        method = "held-out rows" if held_out else f"{folds}-fold cross-validation"
        method += "" if self.is_greedy else " of greedy trees"
        return SizeCurve(
            leaves, fitted * scaling.unit**2, errors * scaling.unit**2 / (held_out or sample).weight, method
        )


def is_mixed(tree: Tree, context: TrainingContext) -> NDArray[np.bool_]:
    """Tell whether each node's rows differ enough in their targets for the grower to split them."""
    losses: Floats = tree.unfinished(context.scaling).losses()
    return (losses >= context.config.min_loss) & (tree.outcomes.impurity > 0)


def weights_at(tree: Tree, node: int, sample: Sample, rows: Ints, weights: Floats) -> Floats:
    """Return how much of the weight of each of `rows` reaches a node."""
    predictor, weights = tree.predictor(sample.table), weights.copy()
    while node:
        parent, reaching = int(tree.parent[node]), np.flatnonzero(weights)
        weights[reaching] *= predictor.shares_to(parent, node - tree.first_child[parent], rows[reaching])
        node = parent
    return weights
