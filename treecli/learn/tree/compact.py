"""A small, accurate tree: a wider search for the fewest pessimistic errors plus alpha for each leaf.

docs/compact.md gives the method and how its constants were chosen.
"""

import math

import numpy as np

from treecli.data.sample import Sample
from treecli.data.target import Scaling
from treecli.kernels.arrays import Floats
from treecli.kernels.constants import EPSILON
from treecli.kernels.prune.error_estimate import ErrorEstimate
from treecli.kernels.tree import subtrees
from treecli.kernels.tree.nodes import Nodes
from treecli.learn.learner import Observer
from treecli.learn.options import Settings, resolve
from treecli.learn.smearing import generator, smeared, without_identifiers
from treecli.learn.tree import cost_complexity, pruning
from treecli.learn.tree.context import TrainingContext, prepare
from treecli.learn.tree.growth import grow
from treecli.learn.tree.induction import Grown, Induction, Pruned
from treecli.learn.tree.lookahead import look_ahead
from treecli.learn.tree.options import J48
from treecli.models.tree import Tree

GREEDY = {"criterion": "gain-ratio", "splits": "subset", "min_leaf": 2, "no_mdl": False, "midpoints": True}
CONFIDENCE = 0.25
FOLDS, STANDARD_ERRORS = 5, 0.25
ERROR_PER_DOUBLING = 0.005  # the error rate that halving the leaves is worth
ALPHAS = np.concatenate([[0], 2 ** (np.arange(-6, 60) / 2)])  # in errors for each leaf
MOST_COPIES, MOST_MADE_UP_ROWS, MOST_MADE_UP_CELLS = 8, 12_000, 1_000_000
FOREST_TREES, FOREST_ROWS, FOREST_HANDICAP = 30, 0.7, 1.5


def compact(sample: Sample, settings: Settings, observer: Observer) -> Tree:
    sample = without_identifiers(sample)
    alpha = _choose_alpha(sample, settings)
    context = real = prepare_greedy(sample, settings)
    rows = len(sample.labelled)
    if copies := min(
        MOST_COPIES, MOST_MADE_UP_ROWS // rows, MOST_MADE_UP_CELLS // (rows * len(sample.schema.attributes))
    ):
        context = prepare_greedy(_taught(sample, copies, settings["learner_seed"]), settings)
        alpha = (copies + 1) * (alpha + 1) / 2  # made-up rows are less noisy, and cross-validation of few rows is more
    nodes = _search(context, alpha, settings["max_leaves"])
    if copies:  # count the real rows alone, and undo the splits that do nothing for them
        pruning.prune_pessimistically(nodes, real, ErrorEstimate(1, 0, 0), raising=True)
    if observer:  # The search has no stages to report, so its final tree is set beside what a greedy search finds.
        greedy = Induction(sample, resolve(J48, {"unpruned": True}, "j48") | GREEDY | dict(settings), c45=True)
        observer(Grown(greedy, real, real.weights, nodes, is_greedy=False))
        observer(Pruned(nodes, [], None))
    return real.tree(nodes, settings["laplace"])


def prepare_greedy(sample: Sample, settings: Settings) -> TrainingContext:
    context = prepare(sample, {**settings, **GREEDY}, c45=True)
    context.config.penalize_subsets = True
    return context


def _choose_alpha(sample: Sample, settings: Settings) -> float:
    """The highest at which greedy trees cross-validate nearly as well as at the best."""
    expected = pruning.error_estimate(CONFIDENCE)
    sizes: list[Floats] = []

    def grow_fold(training: Sample) -> tuple[Nodes, Floats]:
        context = prepare_greedy(training, settings)
        nodes = grow(context, context.workspace(may_sort_at_nodes=True))
        own_alphas = subtrees.weakest_links(nodes, expected.of_each(nodes))
        sizes.append(1 + cost_complexity.sum_over_splits(own_alphas, alphas, np.ones(nodes.size)))
        return nodes, own_alphas

    total = sample.weight
    alphas = ALPHAS[total / 10 >= ALPHAS]
    errors = cost_complexity.cross_validated_losses(
        alphas, sample, Scaling(), FOLDS, settings["learner_seed"], grow_fold
    )
    errors = errors.clip(0, total)
    slack = STANDARD_ERRORS * math.sqrt(errors.min() * (1 - errors.min() / total))
    costs = errors + total * ERROR_PER_DOUBLING * np.log2(np.mean(sizes, axis=0) if sizes else 1)
    return float(alphas[np.flatnonzero(costs <= costs.min() + slack + EPSILON)[-1]])


def _taught(sample: Sample, copies: int, seed: int) -> Sample:
    """The rows, and smeared copies that a forest has labelled."""
    random = generator(seed)
    table = smeared(sample, copies, random, originals=True)
    made_up = table.all_rows()[len(sample.labelled) :]
    context = prepare(sample, {**GREEDY, "criterion": "gain", "min_leaf": 1}, c45=False)
    workspace = context.workspace()
    votes = np.zeros((len(made_up), len(sample.schema.classes)))
    context.config.has_costs, costs = True, np.asarray(context.config.costs)
    for _ in range(FOREST_TREES):  # each on some of the rows, and with a random handicap on each attribute
        costs[list(sample.schema.inputs)] = np.exp(FOREST_HANDICAP * random.random(len(sample.schema.inputs)))
        weights = context.weights * (random.random(len(context.rows)) < FOREST_ROWS)
        if weights.sum() > EPSILON:
            votes += context.tree(grow(context, workspace.select(weights))).predict(table, made_up)[0]
    table.classes[made_up] = votes.argmax(axis=1)
    return Sample.of(table)


def _search(context: TrainingContext, alpha: float, max_leaves: int | None) -> Nodes:
    workspace = context.workspace()

    def search_at(alpha: float) -> Nodes:
        context.config.min_loss = max(alpha, EPSILON)  # a split cannot save more errors than there are
        expected = pruning.error_estimate(CONFIDENCE, alpha)
        nodes = look_ahead(context, workspace, expected.of_each)
        pruning.prune_pessimistically(nodes, context, expected, raising=True)
        return nodes.compacted()[0]

    nodes = search_at(alpha)
    if max_leaves is None or nodes.size < 2 * max_leaves:
        return nodes
    # Other tests suit a smaller tree, so search again at the alphas that give about as many leaves, and twice as many.
    steps = np.sort(subtrees.weakest_links(nodes, pruning.error_estimate(CONFIDENCE).of_each(nodes)))[::-1]
    higher = {float(steps[leaves]) for leaves in (max_leaves, 2 * max_leaves) if leaves < nodes.size // 2}
    trees = [nodes, *map(search_at, sorted(higher))]
    context.config.by_ratio = (
        False  # the ratio peels off a few rows at a time, for which there may be no leaves to spare
    )
    trees += map(search_at, sorted(higher))
    expected = pruning.error_estimate(CONFIDENCE, alpha)
    return min(trees, key=lambda tree: cost_complexity.cut_to(tree, expected.of_each(tree), max_leaves))
