"""J48, ID3, CART and the stump: grow greedily, then prune."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from treecli.data.folds import held_out_part, percentage_split, shuffled
from treecli.data.sample import Sample
from treecli.kernels import subtrees
from treecli.kernels.arrays import Floats
from treecli.kernels.constants import EPSILON
from treecli.kernels.nodes import Nodes
from treecli.kernels.shuffle import JavaRandom
from treecli.learn.options import Settings
from treecli.learn.tree import pruning
from treecli.learn.tree.ground import Ground, prepare
from treecli.learn.tree.growth import grow, keep_best_first
from treecli.models.tree import Tree
from treecli.support.errors import DataError


def j48(sample: Sample, settings: Settings) -> Tree:
    return Induction(sample, settings, c45=True).tree()


def greedy(sample: Sample, settings: Settings) -> Tree:
    return Induction(sample, settings, c45=False).tree()


def stump(sample: Sample, settings: Settings) -> Tree:
    return greedy(sample, {**settings, "max_depth": 1})


@dataclass(eq=False, repr=False)
class Induction:
    """The stages of learning one tree, which `explain` also takes one at a time."""

    sample: Sample
    settings: Settings
    c45: bool
    held_out: Sample | None = field(init=False)

    def __post_init__(self) -> None:
        self.held_out = _held_out(self.sample, self.settings)

    def tree(self) -> Tree:
        ground = prepare(self.sample, self.settings, self.c45)
        nodes = self.grow(ground, self.growing_weights(ground))
        self.collapse(nodes)
        self.prune(nodes, ground)
        return ground.tree(nodes, self.settings["laplace"])

    def growing_weights(self, ground: Ground) -> Floats:
        """Rows that are held out do not grow the tree, but as in J48 their values can be thresholds."""
        if not self.held_out or self.held_out.table is not self.sample.table:
            return ground.weights
        weights = np.where(np.isin(ground.rows, self.held_out.rows), 0, ground.weights)
        if weights.sum() < EPSILON:
            raise DataError("too few rows to hold some out for pruning", self.sample.table.source)
        return weights

    def grow(self, ground: Ground, weights: Floats | None = None) -> Nodes:
        nodes = grow(ground, ground.workspace(weights, may_be_lean=True))
        if self.settings["max_leaves"]:
            keep_best_first(nodes, self.settings["max_leaves"])
        return nodes

    def collapse(self, nodes: Nodes) -> None:
        if self.c45 and not self.settings["no_collapse"] and self.settings["prune"] != "reduced-error":
            subtrees.collapse(nodes)

    def prune(self, nodes: Nodes, ground: Ground, log: list[Any] | None = None) -> None:
        """`log` receives the fields of a `workings.Decision` for each node that was weighed."""
        settings = self.settings
        if settings["prune"] == "pessimistic":
            pruning.prune_pessimistically(
                nodes, ground, pruning.estimator(settings["confidence"]), not settings["no_raising"], log
            )
        elif settings["prune"] == "reduced-error":
            assert self.held_out
            pruning.prune_by_reduced_error(nodes, self.held_out, log)
        elif settings["prune"] == "cost-complexity":
            own_prices = pruning.leaf_prices(nodes, pruning.training_errors(nodes))
            prices, errors = self.errors_by_price(nodes, own_prices)
            smallest_of_the_best = np.flatnonzero(errors < errors.min() + EPSILON)[-1]
            pruning.prune_at_price(nodes, own_prices, prices[smallest_of_the_best], log)

    def errors_by_price(self, nodes: Nodes, own_prices: Floats) -> tuple[Floats, Floats]:
        """A price for each subtree that cost-complexity pruning can give, and that subtree's estimated errors."""
        prices = pruning.prices_between_subtrees(own_prices)
        if self.held_out:
            return prices, pruning.errors_at_prices(nodes, own_prices, self.held_out, prices)

        def grow_fold(training: Sample) -> tuple[Nodes, Floats]:
            grown = self.grow(prepare(training, self.settings, self.c45))
            return grown, pruning.leaf_prices(grown, pruning.training_errors(grown))

        folds, seed = self.settings["pruning_folds"], self.settings["learner_seed"]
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
