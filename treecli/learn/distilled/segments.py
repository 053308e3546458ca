"""Segments: a tree of a few leaves whose rates, or means, hold on new rows.

1. Grow a tree on made-up rows that a forest has scored, looking ahead at each node.
2. Keep its best subtree of at most `max_leaves` leaves, each of which has enough real rows.
3. Count the real rows in each node, and shrink its rate or mean toward the forest's.

docs/segments.md says how the constants were chosen.
"""

from dataclasses import replace

import numpy as np

from treecli.data.sample import Sample
from treecli.data.target import Scaling
from treecli.kernels.arrays import Floats
from treecli.kernels.constants import EPSILON, LEAF
from treecli.kernels.tree import subtrees
from treecli.kernels.tree.nodes import Nodes
from treecli.learn.distilled.distillation import distil
from treecli.learn.learner import Observer
from treecli.learn.options import Settings
from treecli.learn.tree.context import prepare
from treecli.learn.tree.cost_complexity import cut_to
from treecli.learn.tree.growth import grow
from treecli.learn.tree.lookahead import look_ahead
from treecli.learn.tree.missing_branches import MissingBranches
from treecli.models.impurity import entropy
from treecli.models.outcomes import Means, MEstimates, Outcomes, ShrunkMeans, outcomes_of
from treecli.models.tree import Tree, predictor_of

GROWTH = {"criterion": "gain", "splits": "subset", "min_leaf": 1}
FEWEST_MADE_UP_ROWS, MOST_MADE_UP_ROWS = 15_000, 40_000
LEAST_SHARE = 0.01  # A leaf has this share of the rows, or more.
LEAST_GAIN = 0.002  # Each leaf must bring this share of what all of them gain or, if it is less, of the loss left.
ROWS_PER_LEAF = 2  # For each leaf, the forest must explain so many rows' worth of the variance, out of bag.
PRIOR_ROWS = 80  # The forest's rate counts as this many rows, times the share of the variance that it leaves.


def segments(sample: Sample, settings: Settings, observer: Observer) -> Tree:
    missing, seed = MissingBranches(sample), settings["learner_seed"]
    filled = missing.filled()
    distilled = distil(filled, min(max(len(sample.labelled), FEWEST_MADE_UP_ROWS), MOST_MADE_UP_ROWS), seed)
    real, made_up = map(missing.with_second_columns, (filled, distilled.soft_sample(seed)))
    context = prepare(sample, GROWTH, c45=False)
    scaling = context.scaling
    rows = sample.weight if sample.table.counted else len(sample.labelled)
    # A table of noise gets one leaf, however sure of its made-up rows the forest is.
    leaves = min(settings["max_leaves"], 1 + int(max(1 - distilled.unexplained, 0) * rows / ROWS_PER_LEAF))

    nodes = _without_small_leaves(_search(made_up, scaling, leaves, settings["max_depth"]), real, scaling)
    _count(nodes, made_up, scaling)
    losses = _losses(nodes)
    gained = losses[0] - losses[np.asarray(nodes.kind)[: nodes.size] == LEAF].sum()
    left = max(losses[0] - gained, distilled.unexplained * losses[0])
    cut_to(nodes, losses + LEAST_GAIN * min(gained, left) + EPSILON, leaves)
    nodes = missing.restore(nodes)

    forest = outcomes_of(sample.target, np.array(nodes.statistics[: nodes.size]), scaling)
    _count(nodes, sample, scaling)
    tree = context.tree(nodes)
    # Where the forest leaves little unexplained, a few real rows already give a leaf's rate.
    prior_weight = PRIOR_ROWS * min(distilled.unexplained, 1) * sample.weight / rows
    return replace(
        tree,
        outcomes=_shrunk(tree.outcomes, forest, prior_weight),
        explicit_share=np.array(nodes.share[: nodes.size]),
        incomplete=tuple(sorted(tree.tested() & set(missing.incomplete))),
    )


def _search(made_up: Sample, scaling: Scaling, leaves: int, max_depth: int | None) -> Nodes:
    """A tree with a few more leaves than are wanted."""
    limits = {"min_leaf": LEAST_SHARE * made_up.weight, "max_depth": max_depth}
    context = prepare(made_up, GROWTH | limits, c45=False, scaling=scaling)
    context.config.penalize_subsets = True
    workspace = context.workspace()
    greedy = grow(context, workspace.select(context.weights))
    alphas = np.sort(subtrees.weakest_links(greedy, _losses(greedy)))[::-1]
    alpha = 0.8 * max(alphas[min(leaves, len(alphas)) - 1], 0)
    # A runner-up must save a leaf's worth, since the greedy test is the one that readers expect.
    return look_ahead(context, workspace, lambda nodes: _losses(nodes) + alpha, alpha).compacted()[0]


def _without_small_leaves(nodes: Nodes, real: Sample, scaling: Scaling) -> Nodes:
    """Made-up rows can fill a branch that has few real ones. Then the other branch takes its parent's place."""
    while True:
        _count(nodes, real, scaling)
        smallest = int(nodes.weights().argmin())
        if nodes.weights()[smallest] >= LEAST_SHARE * real.weight:
            return nodes
        # In breadth-first order, the children of the nth test are nodes 2n + 1 and 2n + 2.
        test, is_second = divmod(smallest - 1, 2)
        parent = int(np.flatnonzero(np.asarray(nodes.kind)[: nodes.size] != LEAF)[test])
        nodes.graft(parent, nodes.compacted(2 * test + 2 - is_second)[0])
        nodes, _ = nodes.compacted()


def _count(nodes: Nodes, sample: Sample, scaling: Scaling) -> None:
    """Give the nodes the statistics of a sample's rows."""
    statistics, table = np.asarray(nodes.statistics), sample.table
    statistics[:] = 0
    targets = sample.target.scaled(scaling)
    predictor_of(nodes, table).sum_stops(sample.labelled, table.classes, targets, sample.weights, statistics)
    subtrees.add_up(nodes, statistics)


def _shrunk(real: Outcomes, forest: Outcomes, prior_weight: float) -> Outcomes:
    weights = np.full(len(real), prior_weight)
    weights[0] = 0  # The root's rate is the table's own.
    if isinstance(real, Means):
        mean = real.mean + weights / (weights + real.weight) * (forest.votes[:, 0] - real.mean)
        return ShrunkMeans(real.counts, mean, real.deviation)
    return MEstimates(real.counts, prior=weights[:, None] * forest.votes)


def _losses(nodes: Nodes) -> Floats:
    """Each node's loss as a leaf: its squared error, or its log loss, which also rewards telling low rates apart."""
    if nodes.numeric_target:
        return nodes.losses()
    return nodes.weights() * entropy(np.asarray(nodes.statistics)[: nodes.size])
