"""A small, accurate tree: a wider search for the fewest pessimistic errors plus a price for each leaf.

docs/compact.md gives the method and how its constants were chosen.
"""

import math

import numpy as np

from treecli.data.sample import Sample
from treecli.kernels import subtrees
from treecli.kernels.arrays import Floats
from treecli.kernels.constants import EPSILON, LEAF
from treecli.kernels.estimator import Estimator
from treecli.kernels.nodes import Nodes
from treecli.learn.options import Settings
from treecli.learn.smearing import generator, smeared, without_identifiers
from treecli.learn.tree import pruning
from treecli.learn.tree.ground import Ground, prepare
from treecli.learn.tree.growth import grow
from treecli.learn.tree.lookahead import look_ahead
from treecli.models.tree import Tree

GREEDY = {"criterion": "gain-ratio", "splits": "subset", "min_leaf": 2, "no_mdl": False, "midpoints": True}
CONFIDENCE = 0.25
FOLDS, STANDARD_ERRORS = 5, 0.25
ERROR_PER_DOUBLING = 0.005  # the error rate that halving the leaves is worth
PRICES = np.concatenate([[0], 2 ** (np.arange(-6, 60) / 2)])  # in errors for each leaf
MOST_COPIES, MOST_MADE_UP_ROWS, MOST_MADE_UP_CELLS = 8, 12_000, 1_000_000
FOREST_TREES, FOREST_ROWS, FOREST_HANDICAP = 30, 0.7, 1.5


def compact(sample: Sample, settings: Settings) -> Tree:
    sample = without_identifiers(sample)
    price = _leaf_price(sample, settings)
    ground = real = prepare_greedy(sample, settings)
    rows = len(sample.labelled)
    if copies := min(
        MOST_COPIES, MOST_MADE_UP_ROWS // rows, MOST_MADE_UP_CELLS // (rows * len(sample.schema.attributes))
    ):
        ground = prepare_greedy(_taught(sample, copies, settings["learner_seed"]), settings)
        price = (copies + 1) * (price + 1) / 2  # made-up rows are less noisy, and cross-validation of few rows is more
    nodes = _search(ground, price, settings["max_leaves"])
    if copies:  # count the real rows alone, and undo the splits that do nothing for them
        pruning.prune_pessimistically(nodes, real, Estimator(1, 0, 0), raising=True)
    return real.tree(nodes, settings["laplace"])


def prepare_greedy(sample: Sample, settings: Settings) -> Ground:
    ground = prepare(sample, {**settings, **GREEDY}, c45=True)
    ground.rules.charge_labels = True
    return ground


def _leaf_price(sample: Sample, settings: Settings) -> float:
    """The highest at which greedy trees cross-validate nearly as well as at the best."""
    estimator = pruning.estimator(CONFIDENCE)
    sizes: list[Floats] = []

    def grow_fold(training: Sample) -> tuple[Nodes, Floats]:
        ground = prepare_greedy(training, settings)
        nodes = grow(ground, ground.workspace(may_be_lean=True))
        own_prices = subtrees.weakest_links(nodes, estimator.of_each(nodes))
        sizes.append(1 + pruning.sum_of_standing(own_prices, prices, np.ones(nodes.size)))
        return nodes, own_prices

    total = float(sample.class_weights.sum())
    prices = PRICES[total / 10 >= PRICES]
    errors = pruning.cross_validated_errors(sample, FOLDS, settings["learner_seed"], prices, grow_fold).clip(0, total)
    slack = STANDARD_ERRORS * math.sqrt(errors.min() * (1 - errors.min() / total))
    costs = errors + total * ERROR_PER_DOUBLING * np.log2(np.mean(sizes, axis=0) if sizes else 1)
    return float(prices[np.flatnonzero(costs <= costs.min() + slack + EPSILON)[-1]])


def _taught(sample: Sample, copies: int, seed: int) -> Sample:
    """The rows, and smeared copies that a forest has labelled."""
    random = generator(seed)
    table = smeared(sample, copies, random, originals=True)
    made_up = table.all_rows()[len(sample.labelled) :]
    ground = prepare(sample, {**GREEDY, "criterion": "gain", "min_leaf": 1}, c45=False)
    workspace = ground.workspace()
    votes = np.zeros((len(made_up), len(sample.schema.classes)))
    ground.rules.priced = True
    for _ in range(FOREST_TREES):  # each on some of the rows, and with a random handicap on each attribute
        ground.rules.prices = np.exp(FOREST_HANDICAP * random.random(ground.columns.count))
        weights = ground.weights * (random.random(len(ground.rows)) < FOREST_ROWS)
        if weights.sum() > EPSILON:
            votes += ground.tree(grow(ground, workspace.select(weights))).predict(table, made_up)[0]
    table.classes[made_up] = votes.argmax(axis=1)
    return Sample.of(table)


def _search(ground: Ground, price: float, max_leaves: int | None) -> Nodes:
    workspace = ground.workspace()

    def search_at(price: float) -> Nodes:
        ground.rules.min_errors = max(price, EPSILON)  # a split cannot save more errors than there are
        estimator = pruning.estimator(CONFIDENCE, price)
        nodes = look_ahead(ground, workspace, estimator)
        pruning.prune_pessimistically(nodes, ground, estimator, raising=True)
        return nodes.compacted()[0]

    nodes = search_at(price)
    if max_leaves is None or nodes.size < 2 * max_leaves:
        return nodes
    # Other tests suit a smaller tree, so search again at the prices that give about as many leaves, and twice as many.
    steps = np.sort(subtrees.weakest_links(nodes, pruning.estimator(CONFIDENCE).of_each(nodes)))[::-1]
    higher = {float(steps[leaves]) for leaves in (max_leaves, 2 * max_leaves) if leaves < nodes.size // 2}
    trees = [nodes, *map(search_at, sorted(higher))]
    ground.rules.by_ratio = False  # the ratio peels off a few rows at a time, for which there may be no leaves to spare
    trees += map(search_at, sorted(higher))
    estimator = pruning.estimator(CONFIDENCE, price)
    return min(trees, key=lambda tree: _cut_to(tree, estimator.of_each(tree), max_leaves))


def _cut_to(nodes: Nodes, as_leaf: Floats, max_leaves: int) -> float:
    """Prune a binary tree to its cheapest subtree of at most so many leaves, and return that cost."""
    costs: dict[int, Floats] = {}  # of each node's subtree with 1, 2, ... leaves
    on_left: dict[int, list[int]] = {}
    for node in reversed(range(nodes.size)):
        best, on_left[node] = [as_leaf[node]], [0]
        if nodes.kind[node] != LEAF:
            left, right = (costs.pop(nodes.first_child[node] + branch) for branch in range(2))
            for leaves in range(2, min(len(left) + len(right), max_leaves) + 1):
                lefts = np.arange(max(1, leaves - len(right)), min(len(left), leaves - 1) + 1)
                sums = left[lefts - 1] + right[leaves - lefts - 1]
                best.append(sums.min())
                on_left[node].append(int(lefts[sums.argmin()]))
        costs[node] = np.array(best)
    pending = [(0, int(costs[0].argmin()) + 1)]
    while pending:
        node, leaves = pending.pop()
        if leaves == 1:
            nodes.kind[node] = LEAF
        else:
            first, kept = nodes.first_child[node], on_left[node][leaves - 1]
            pending += [(first, kept), (first + 1, leaves - kept)]
    return float(costs[0].min())
