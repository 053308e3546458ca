"""Segments: a tree of a few leaves whose rates, or means, hold on new rows.

1. Grow a tree on synthetic rows that a forest has scored, looking ahead at each node.
2. Keep its best subtree of at most `max_leaves` leaves, each of which has enough real rows.
3. Count the real rows in each node, and shrink its rate or mean toward the forest's.

docs/accuracy.md says which tables chose the constants.
"""

from dataclasses import replace

import numpy as np

from treecli.data.sample import Sample
from treecli.data.target import Scaling
from treecli.kernels.constants import EPSILON, LEAF
from treecli.kernels.tree import subtrees
from treecli.kernels.tree.nodes import Nodes
from treecli.learn.distilled.recounting import leaf_losses, recount, shrunk, without_small_leaves
from treecli.learn.distilled.teacher import MOST_TREES, scored_rows, teacher
from treecli.learn.learner import Observer
from treecli.learn.options import Settings
from treecli.learn.tree.context import prepare
from treecli.learn.tree.cost_complexity import cut_to
from treecli.learn.tree.growth import grow
from treecli.learn.tree.lookahead import look_ahead
from treecli.learn.tree.missing_branches import MissingBranches
from treecli.models.outcomes import outcomes_of
from treecli.models.tree import Tree

GROWTH = {"criterion": "gain", "splits": "subset", "min_leaf": 1}
SYNTHETIC_ROWS = 15_000, 40_000  # There are as many as real rows, within these limits.
MOST_INPUTS = 250  # A wider table is cut down to so many of its attributes.
LEAST_SHARE = 0.01  # A leaf has this share of the rows, or more.
LEAST_GAIN = 0.002  # Each leaf must bring this share of what all of them gain or, if it is less, of the loss left.
SEARCH_ALPHA = 0.8  # The search charges this share of the last wanted leaf's gain, to leave pruning some to spare.
ROWS_PER_LEAF = 2  # For each leaf, the forest must explain so many rows' worth of the variance, out of bag.
PRIOR_ROWS = 80  # The forest's rate counts as this many rows, times the share of the variance that it leaves.


def segments(sample: Sample, settings: Settings, observer: Observer) -> Tree:
    if len(sample.schema.inputs) > MOST_INPUTS:
        return _of_wide_table(sample, settings)
    return _segments(sample, settings, 0)


def _of_wide_table(sample: Sample, settings: Settings) -> Tree:
    """Synthetic rows with every attribute would fill the memory, so keep those that a first forest finds important."""
    schema = sample.schema
    forest, unexplained = teacher(sample, settings["learner_seed"], MOST_TREES)
    inputs = np.array(schema.inputs)
    best = inputs[np.argsort(-forest.importance(len(schema.attributes))[inputs], kind="stable")[:MOST_INPUTS]]
    kept = np.sort([*best, schema.target]).astype(np.int32)
    tree = _segments(replace(sample, table=sample.table.with_columns(kept.tolist())), settings, unexplained)
    attribute = np.where(tree.kind == LEAF, tree.attribute, kept[tree.attribute])
    return replace(tree, attribute=attribute, incomplete=tuple(kept[list(tree.incomplete)].tolist()))


def _segments(sample: Sample, settings: Settings, least_unexplained: float) -> Tree:
    """If attributes were picked for their fit, a forest on them looks too good. `least_unexplained` corrects that."""
    missing, seed = MissingBranches(sample), settings["learner_seed"]
    filled = missing.filled()
    scored = scored_rows(filled, int(np.clip(len(sample.labelled), *SYNTHETIC_ROWS)), seed)
    unexplained = max(scored.unexplained, least_unexplained)
    real, synthetic = map(missing.with_second_columns, (filled, scored.soft_sample(seed)))
    context = prepare(sample, GROWTH, c45=False)
    scaling = context.scaling
    rows = sample.weight if sample.table.counted else len(sample.labelled)
    # A table of noise gets one leaf, however sure of its synthetic rows the forest is.
    leaves = min(settings["max_leaves"], 1 + int(max(1 - unexplained, 0) * rows / ROWS_PER_LEAF))

    nodes = without_small_leaves(
        _search(synthetic, scaling, leaves, settings["max_depth"]), real, scaling, LEAST_SHARE * real.weight
    )
    recount(nodes, synthetic, scaling)
    losses = leaf_losses(nodes)
    gained = losses[0] - losses[np.asarray(nodes.kind)[: nodes.size] == LEAF].sum()
    left = max(losses[0] - gained, unexplained * losses[0])
    cut_to(nodes, losses + LEAST_GAIN * min(gained, left) + EPSILON, leaves)
    nodes = missing.restore(nodes)

    forest = outcomes_of(sample.target, np.array(nodes.statistics[: nodes.size]), scaling)
    recount(nodes, sample, scaling)
    tree = context.tree(nodes)
    # Where the forest leaves little unexplained, a few real rows already give a leaf's rate.
    prior_weight = PRIOR_ROWS * min(unexplained, 1) * sample.weight / rows
    return replace(
        tree,
        outcomes=shrunk(tree.outcomes, forest, prior_weight),
        explicit_share=np.array(nodes.share[: nodes.size]),
        incomplete=tuple(sorted(tree.tested() & set(missing.incomplete))),
    )


def _search(synthetic: Sample, scaling: Scaling, leaves: int, max_depth: int | None) -> Nodes:
    """A tree with a few more leaves than are wanted."""
    limits = {"min_leaf": LEAST_SHARE * synthetic.weight, "max_depth": max_depth}
    context = prepare(synthetic, GROWTH | limits, c45=False, scaling=scaling)
    context.config.penalize_subsets = True
    workspace = context.workspace()
    greedy = grow(context, workspace.select(context.weights))
    alphas = np.sort(subtrees.weakest_links(greedy, leaf_losses(greedy)))[::-1]
    alpha = SEARCH_ALPHA * max(alphas[min(leaves, len(alphas)) - 1], 0)
    # A runner-up must save a leaf's worth, since the greedy test is the one that readers expect.
    return look_ahead(context, workspace, lambda nodes: leaf_losses(nodes) + alpha, alpha).compacted()[0]
