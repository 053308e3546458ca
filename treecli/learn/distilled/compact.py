"""A small, accurate tree.

1. Grow it on the real rows and on synthetic ones that a forest has labelled, and prune it with alpha for each leaf.
2. Count the real rows alone, and undo the splits that do nothing for them.
3. Split further where that clearly changes the class rates, so that the tree can rank rows by a rare class.

docs/accuracy.md says which tables chose the constants.
"""

from collections.abc import Callable

import numpy as np

from treecli.data.sample import Sample
from treecli.kernels.arrays import Floats
from treecli.kernels.constants import EPSILON, LEAF
from treecli.kernels.prune.error_estimate import ErrorEstimate
from treecli.kernels.tree import subtrees
from treecli.kernels.tree.nodes import Nodes
from treecli.learn.distilled.augmentation import Augmentation, Augmented, augmented
from treecli.learn.distilled.greedy import GREEDY, RANKING_BITS, prepare_greedy
from treecli.learn.distilled.noise_filter import without_noise
from treecli.learn.distilled.recounting import leaf_losses, recount_with_shares, without_small_leaves
from treecli.learn.learner import Observer
from treecli.learn.options import Settings, resolve
from treecli.learn.tree import pruning
from treecli.learn.tree.context import TrainingContext
from treecli.learn.tree.cost_complexity import cut_to
from treecli.learn.tree.growth import grow
from treecli.learn.tree.induction import Grown, Induction, Pruned
from treecli.learn.tree.lookahead import NodeRows, cheapest_subtree, look_ahead
from treecli.learn.tree.options import J48
from treecli.models.tree import Tree, predictor_of

CONFIDENCE = 0.15
SYNTHETIC_ROWS = Augmentation(fewest=8_000, most=40_000, candidates=8, clean=0.01)
LEAST_ALPHA, ALPHA_PER_NOISE = 0.3, 0.95  # These are in errors on real rows,
NUMERIC_ALPHA = 0.7  # and this in rows' worth of the target's variance.
NUMERIC_MIN_LEAF = 3  # A mean rests on so many real rows, or more.
MOST_PASSES, MOST_CELLS = 8, 12_000_000  # Looking ahead visits no more than this, so a huge table goes without.
RANKING_SHARE = 0.02  # A leaf that only ranks must also save this share of the root's log loss.
MOST_BITS_PER_ERROR = 20  # The grower counts errors. One among 400,000 rows is only so many bits of log loss.


def compact(sample: Sample, settings: Settings, observer: Observer) -> Tree:
    sample = without_noise(sample)
    real = prepare_greedy(sample, settings)
    more = augmented(sample, SYNTHETIC_ROWS, settings["learner_seed"])
    context = prepare_greedy(more.sample, {**settings, "min_leaf": max(more.row_weight / 2, 2)}, real)
    learn = _classification_tree if sample.target.kind == "nominal" else _regression_tree
    nodes = learn(real, more, context, settings)
    _report(nodes, real, settings, observer)
    return real.tree(nodes, settings["laplace"])


def _classification_tree(real: TrainingContext, more: Augmented, context: TrainingContext, settings: Settings) -> Nodes:
    def prune(nodes: Nodes, alpha: float) -> None:
        pruning.prune_pessimistically(nodes, context, pruning.error_estimate(CONFIDENCE, alpha), raising=True)

    max_leaves = settings["max_leaves"]
    alpha = more.row_weight * (LEAST_ALPHA + ALPHA_PER_NOISE * more.unexplained * _noise(more))
    nodes = _search(context, alpha, max_leaves, pruning.error_estimate(CONFIDENCE).of_each, prune)
    pruning.prune_pessimistically(nodes, real, ErrorEstimate(1, 0, 0), raising=True)
    nodes = _split_to_rank(nodes.compacted()[0], real.sample, settings, more.rows)
    if max_leaves and nodes.size >= 2 * max_leaves:
        cut_to(nodes, nodes.losses() + RANKING_SHARE * leaf_losses(nodes), max_leaves)
    return nodes


def _regression_tree(real: TrainingContext, more: Augmented, context: TrainingContext, settings: Settings) -> Nodes:
    targets = np.asarray(real.columns.targets)[real.rows]
    variance = np.average((targets - np.average(targets, weights=real.weights)) ** 2, weights=real.weights)
    alpha = float(more.row_weight * variance * NUMERIC_ALPHA * _noise(more)) + EPSILON
    nodes = _search(context, alpha, settings["max_leaves"], Nodes.losses)
    least = NUMERIC_MIN_LEAF * real.sample.weight / more.rows - EPSILON
    nodes = without_small_leaves(nodes, real.sample, real.scaling, least)
    recount_with_shares(nodes, real.sample, real.scaling)
    return nodes


def _noise(more: Augmented) -> float:
    """This scales what a leaf must save. Noise can fake more on a larger table, and a clean one needs every leaf."""
    return more.unexplained * more.rows**0.25


def _search(
    context: TrainingContext,
    alpha: float,
    max_leaves: int | None,
    losses: Callable[[Nodes], Floats],
    prune: Callable[[Nodes, float], None] | None = None,
) -> Nodes:
    """Find a tree that is cheap by its leaves' `losses` and alpha for each leaf."""
    workspace = context.workspace()
    passes = min(MOST_CELLS // (len(context.rows) * max(len(context.columns.inputs), 1)), MOST_PASSES)

    def costs(nodes: Nodes, alpha: float) -> Floats:
        return losses(nodes) + alpha

    def search_at(alpha: float) -> Nodes:
        context.config.min_loss = max(alpha, EPSILON)  # A split cannot save more loss than there is.
        nodes = look_ahead(context, workspace, lambda nodes: costs(nodes, alpha), passes=passes)
        if prune:
            prune(nodes, alpha)
        return nodes.compacted()[0]

    nodes = search_at(alpha)
    if max_leaves is None or nodes.size < 2 * max_leaves:
        return nodes
    # Other tests suit a smaller tree, so search again at the alphas that give about as many leaves, and twice as many.
    steps = np.sort(subtrees.weakest_links(nodes, costs(nodes, 0)))[::-1]
    higher = sorted({float(steps[leaves]) for leaves in (max_leaves, 2 * max_leaves) if leaves < nodes.size // 2})
    trees = [nodes, *map(search_at, higher)]
    if context.config.by_ratio:  # The ratio splits off a few rows at a time, for which there may be no leaves to spare.
        context.config.by_ratio = False
        trees += map(search_at, higher)
    return min(trees, key=lambda tree: cut_to(tree, costs(tree, alpha), max_leaves)).compacted()[0]


def _split_to_rank(nodes: Nodes, sample: Sample, settings: Settings, rows: float) -> Nodes:
    """Under each leaf, grow what lessens the real rows' log loss by far more than chance could."""
    context = prepare_greedy(sample, {**settings, "criterion": "gain"})
    losses, depths = leaf_losses(nodes), subtrees.depths(nodes)
    alpha = max(RANKING_BITS * sample.weight / rows, RANKING_SHARE * losses[0])
    context.config.min_leaf = max(RANKING_SHARE * sample.weight / 2, 2 * EPSILON)
    context.config.min_loss = alpha / MOST_BITS_PER_ERROR
    predictor, grafts = predictor_of(nodes, sample.table), []
    pending = [(0, NodeRows(context.workspace(), context.rows, context.weights))]
    # Only the ways to leaves with enough loss are followed.
    worth_splitting = ((losses > alpha) & (np.asarray(nodes.kind)[: nodes.size] == LEAF)).astype(np.float64)[:, None]
    subtrees.add_up(nodes, worth_splitting)
    while pending:
        node, part = pending.pop()
        if nodes.kind[node] == LEAF:
            grown = grow(context, part.copy(), depths[node])
            grafts.append((node, cheapest_subtree(grown, lambda nodes: leaf_losses(nodes) + alpha)[0]))
        for branch in range(nodes.children(node)):
            if worth_splitting[child := nodes.first_child[node] + branch, 0]:
                pending.append((child, part.through(predictor, node, branch)))
    for node, subtree in grafts:
        nodes.graft(node, subtree)
    return nodes.compacted()[0]


def _report(nodes: Nodes, real: TrainingContext, settings: Settings, observer: Observer) -> None:
    """The search has no stages to report, so its final tree is set beside what a greedy search finds."""
    if observer:
        greedy = resolve(J48, {"unpruned": True}, "j48") | GREEDY | dict(settings)
        induction = Induction(real.sample, greedy, c45=real.sample.target.kind == "nominal")
        observer(Grown(induction, real, real.weights, nodes, is_greedy=False))
        observer(Pruned(nodes, [], None))
