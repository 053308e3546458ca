"""J48, ID3, CART and the stump: grow greedily, then prune."""

from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np

from treecli.data.folds import held_out_part, percentage_split, shuffled
from treecli.data.sample import Sample
from treecli.kernels.arrays import Floats, Ints
from treecli.kernels.constants import EPSILON
from treecli.kernels.nodes import Nodes
from treecli.kernels.shuffle import JavaRandom
from treecli.learn.options import Settings
from treecli.learn.tree import pruning
from treecli.learn.tree.ground import Ground, prepare
from treecli.learn.tree.growth import grow, keep_best_first
from treecli.models.tree import Tree
from treecli.support.errors import DataError


class Observer(Protocol):
    """Watches an `Induction`. The nodes are the learner's own, which it goes on to change."""

    def on_grown(self, induction: "Induction", ground: Ground, weights: Floats, nodes: Nodes) -> None:
        """`weights` are those of the rows that grew the tree."""

    def on_pruned(self, nodes: Nodes, log: list[Any], origins: Ints) -> None:
        """`log` has the fields of each `workings.Decision`, and `origins` the node that first had each node's test."""


def j48(sample: Sample, settings: Settings, observer: Observer | None = None) -> Tree:
    return Induction(sample, settings, c45=True).tree(observer)


def greedy(sample: Sample, settings: Settings, observer: Observer | None = None) -> Tree:
    return Induction(sample, settings, c45=False).tree(observer)


def stump(sample: Sample, settings: Settings, observer: Observer | None = None) -> Tree:
    return greedy(sample, {**settings, "max_depth": 1}, observer)


@dataclass(eq=False, repr=False)
class Induction:
    """The stages of learning one tree."""

    sample: Sample
    settings: Settings
    c45: bool
    held_out: Sample | None = field(init=False)

    def __post_init__(self) -> None:
        self.held_out = _held_out(self.sample, self.settings)

    def tree(self, observer: Observer | None = None) -> Tree:
        ground = prepare(self.sample, self.settings, self.c45)
        weights = self.growing_weights(ground)
        nodes = self.grow(ground, weights)
        if observer:
            observer.on_grown(self, ground, weights, nodes)
        log: list[Any] = []
        self.collapse(nodes, log if observer else None)
        origins = self.prune(nodes, ground, log if observer else None)
        if observer:
            observer.on_pruned(nodes, log, np.arange(nodes.size, dtype=np.int32) if origins is None else origins)
        return ground.tree(nodes, self.settings["laplace"])

    def growing_weights(self, ground: Ground) -> Floats:
        """Rows that are held out do not grow the tree, but as in J48 their values can be thresholds."""
        if not self.held_out or self.held_out.table is not self.sample.table:
            return ground.weights
        weights = np.where(np.isin(ground.rows, self.held_out.rows), 0, ground.weights)
        if weights.sum() < EPSILON:
            raise DataError("too few rows to hold some out for pruning", self.sample.table.source)
        return weights

    @property
    def max_leaves(self) -> int | None:
        limit: int | None = self.settings["max_leaves"]
        return limit

    def grow(self, ground: Ground, weights: Floats) -> Nodes:
        nodes = self.grow_fully(ground, weights)
        if self.max_leaves:
            keep_best_first(nodes, self.max_leaves)
        return nodes

    def grow_fully(self, ground: Ground, weights: Floats) -> Nodes:
        return grow(ground, ground.workspace(weights, may_be_lean=True))

    def collapse(self, nodes: Nodes, log: list[Any] | None = None) -> None:
        if self.c45 and not self.settings["no_collapse"] and self.settings["prune"] != "reduced-error":
            pruning.collapse(nodes, log)

    def prune(self, nodes: Nodes, ground: Ground, log: list[Any] | None = None) -> Ints | None:
        """If tests can have moved, return the node that first had each node's test."""
        settings = self.settings
        if settings["prune"] == "pessimistic":
            return pruning.prune_pessimistically(
                nodes, ground, pruning.estimator(settings["confidence"]), not settings["no_raising"], log
            )
        if settings["prune"] == "reduced-error":
            assert self.held_out
            pruning.prune_by_reduced_error(nodes, self.held_out, log)
        elif settings["prune"] == "cost-complexity":
            own_prices = self.leaf_prices(nodes)
            prices, errors = self.errors_by_price(nodes, own_prices, settings["pruning_folds"])
            smallest_of_the_best = pruning.last_of_least(errors)
            pruning.prune_at_price(nodes, own_prices, prices[smallest_of_the_best], log)
        return None

    def leaf_prices(self, nodes: Nodes) -> Floats:
        return pruning.leaf_prices(nodes, pruning.training_errors(nodes))

    def errors_by_price(self, nodes: Nodes, own_prices: Floats, folds: int) -> tuple[Floats, Floats]:
        """A price for each subtree that cost-complexity pruning can give, and that subtree's estimated errors."""
        prices = pruning.prices_between_subtrees(own_prices)
        if self.held_out:
            return prices, pruning.errors_at_prices(nodes, own_prices, self.held_out, prices)

        def grow_fold(training: Sample) -> tuple[Nodes, Floats]:
            ground = prepare(training, self.settings, self.c45)
            grown = self.grow(ground, ground.weights)
            return grown, self.leaf_prices(grown)

        seed = self.settings["learner_seed"]
        return prices, pruning.cross_validated_errors(self.sample, folds, seed, prices, grow_fold)


def _held_out(sample: Sample, settings: Settings) -> Sample | None:
    if settings["validation"] is not None:
        return Sample.of(settings["validation"])
    if settings["prune"] != "reduced-error" and not settings["holdout"]:
        return None
    rows, classes = sample.labelled, sample.table.classes
    if not settings["no_shuffle"]:
        rows = shuffled(rows, JavaRandom(settings["learner_seed"]))
    if settings["holdout"] and sample.table.groups is not None:
        return sample.select(percentage_split(sample.table, rows, 100 - settings["holdout"], None).test)
    if settings["holdout"]:
        by_class = rows[np.argsort(classes[rows], kind="stable")]
        taken = np.floor(np.arange(len(rows) + 1) * settings["holdout"] / 100 + 0.5)
        return sample.select(by_class[np.diff(taken) > 0])
    return sample.select(held_out_part(sample.table, rows, settings["pruning_folds"]))
