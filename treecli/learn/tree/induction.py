"""J48, ID3, CART and the stump: grow greedily, then prune."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from treecli.data.folds import held_out_fold, held_out_share
from treecli.data.sample import Sample
from treecli.data.target import Scaling
from treecli.kernels.arrays import Floats, Ints
from treecli.kernels.constants import EPSILON
from treecli.kernels.tree.nodes import Nodes
from treecli.learn.learner import Observer
from treecli.learn.options import Settings
from treecli.learn.tree import cost_complexity, pruning
from treecli.learn.tree.context import TrainingContext, prepare
from treecli.learn.tree.growth import grow, keep_best_first
from treecli.learn.tree.pruning import Decision, Log
from treecli.models.outcomes import weight_tolerance
from treecli.models.tree import Tree
from treecli.support.errors import DataError


class Grown(NamedTuple):
    """The event of a tree having been grown. The nodes are the learner's own, which it goes on to change."""

    induction: Induction
    context: TrainingContext
    weights: Floats  # These are the weights of the context's rows in growing. A held-out row has 0.
    nodes: Nodes
    is_greedy: bool = True  # Otherwise a wider search found the tree, and `induction` only says what greed would do.


class Pruned(NamedTuple):
    """The event of the grown tree having been cut back."""

    nodes: Nodes
    decisions: list[Decision]
    origins: Ints | None  # These are the nodes that first had each node's test, if tests can have moved.


def j48(sample: Sample, settings: Settings, observer: Observer) -> Tree:
    return Induction(sample, settings, c45=True).tree(observer)


def greedy(sample: Sample, settings: Settings, observer: Observer) -> Tree:
    return Induction(sample, settings, c45=False).tree(observer)


def stump(sample: Sample, settings: Settings, observer: Observer) -> Tree:
    return greedy(sample, {**settings, "max_depth": 1}, observer)


@dataclass(eq=False, repr=False)
class Induction:
    """The stages of learning one tree."""

    sample: Sample
    settings: Settings
    c45: bool

    def tree(self, observer: Observer = None) -> Tree:
        context = prepare(self.sample, self.settings, self.c45)
        weights = self.growing_weights(context)
        nodes = self.grow(context, weights)
        log: Log = None
        if observer:
            observer(Grown(self, context, weights, nodes))
            log = []
        self.collapse(nodes, log)
        origins = self.prune(nodes, context, log)
        if observer:
            observer(Pruned(nodes, [Decision(*fields) for fields in log or ()], origins))
        return context.tree(nodes, self.settings["laplace"])

    @cached_property
    def held_out(self) -> Sample | None:
        """The rows to prune on, if there are such."""
        sample, settings = self.sample, self.settings
        if sample.validation or not (settings["prune"] == "reduced-error" or settings["holdout"]):
            return sample.validation
        seed = None if settings["no_shuffle"] else settings["learner_seed"]
        if settings["holdout"]:
            return held_out_share(sample, settings["holdout"], seed)
        return held_out_fold(sample, settings["pruning_folds"], seed)

    def growing_weights(self, context: TrainingContext) -> Floats:
        """Rows that are held out do not grow the tree, but as in J48 their values can be thresholds."""
        if not self.held_out or self.held_out.table is not self.sample.table:
            return context.weights
        weights = context.weights_without(self.held_out)
        if weights.sum() < EPSILON:
            raise DataError("too few rows to hold some out for pruning", self.sample.table.source)
        return weights

    @property
    def max_leaves(self) -> int | None:
        return self.settings["max_leaves"]

    def grow(self, context: TrainingContext, weights: Floats) -> Nodes:
        nodes = self.grow_fully(context, weights)
        if self.max_leaves:
            keep_best_first(nodes, self.max_leaves)
        return nodes

    def grow_fully(self, context: TrainingContext, weights: Floats) -> Nodes:
        return grow(context, context.workspace(weights, may_sort_at_nodes=True))

    def collapse(self, nodes: Nodes, log: Log = None) -> None:
        if self.c45 and not self.settings["no_collapse"] and self.settings["prune"] != "reduced-error":
            pruning.collapse(nodes, log)

    def prune(self, nodes: Nodes, context: TrainingContext, log: Log = None) -> Ints | None:
        """If tests can have moved, return the node that first had each node's test."""
        settings = self.settings
        if settings["prune"] == "pessimistic":
            expected = pruning.error_estimate(settings["confidence"])
            return pruning.prune_pessimistically(nodes, context, expected, not settings["no_raising"], log)
        if settings["prune"] == "reduced-error":
            assert self.held_out
            pruning.prune_by_reduced_error(nodes, self.held_out, context.scaling, log)
        elif settings["prune"] == "cost-complexity":
            own_alphas = self.node_alphas(nodes)
            alphas, losses = self.losses_by_alpha(nodes, own_alphas, context.scaling, settings["pruning_folds"])
            smallest_of_the_best = np.flatnonzero(losses < losses.min() + weight_tolerance(losses))[-1]
            cost_complexity.prune_at(alphas[smallest_of_the_best], nodes, own_alphas, context.scaling, log)
        return None

    def node_alphas(self, nodes: Nodes) -> Floats:
        return cost_complexity.node_alphas(nodes)

    def losses_by_alpha(self, nodes: Nodes, own_alphas: Floats, scaling: Scaling, folds: int) -> tuple[Floats, Floats]:
        """An alpha for each subtree that cost-complexity pruning can give, and that subtree's loss on unseen rows."""
        alphas = cost_complexity.candidate_alphas(own_alphas)
        if self.held_out:
            return alphas, cost_complexity.losses_at(alphas, nodes, own_alphas, self.held_out, scaling)

        def grow_fold(training: Sample) -> tuple[Nodes, Floats]:
            context = prepare(training, self.settings, self.c45, scaling)
            grown = self.grow(context, context.weights)
            return grown, self.node_alphas(grown)

        seed = self.settings["learner_seed"]
        return alphas, cost_complexity.cross_validated_losses(alphas, self.sample, scaling, folds, seed, grow_fold)
