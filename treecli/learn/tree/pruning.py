"""The ways to cut a grown tree back. Each changes its `Nodes` in place."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from treecli.data.folds import cross_validation_folds, unit_count
from treecli.data.sample import Sample
from treecli.kernels import subtrees
from treecli.kernels.arrays import FloatGrid, Floats, Ints
from treecli.kernels.constants import EPSILON, LEAF
from treecli.kernels.estimator import Estimator
from treecli.kernels.nodes import Nodes
from treecli.kernels.pessimistic import Ledger, Pruner
from treecli.kernels.route import Router
from treecli.learn.tree.ground import Ground
from treecli.models.tree import majority, walker_of
from treecli.support import progress
from treecli.support.threads import in_threads

# A tree of many rows is pruned in parts, side by side, and then at the top.
MANY_ROWS, PARTS, FEWEST_ROWS = 20_000, 5, 200
SPARE_NODES = 0.05  # as a share of the tree's, for raised tests that meet new labels


class HeldOutErrors(NamedTuple):
    """The weight of held-out rows that each node gets wrong."""

    as_leaf: Floats
    as_test: Floats  # of those that stop there for want of a branch


@lru_cache(maxsize=16)
def estimator(confidence: float, price: float = 0) -> Estimator:
    """Weka holds the confidence, and one minus it, in single precision."""
    single = np.float32(confidence)
    tail, z = 1 - float(np.float32(1) - single), 0.0
    for _ in range(40):  # Newton's method for the normal quantile; importing `statistics` takes longer than most trees
        z += (math.erfc(z / math.sqrt(2)) / 2 - tail) * math.sqrt(2 * math.pi) * math.exp(z * z / 2)
    return Estimator(float(single), z, price)


def prune_pessimistically(
    nodes: Nodes, ground: Ground, estimate: Estimator, raising: bool, log: list[Any] | None = None
) -> Ints:
    """Return for each node the one whose test it now has, which is another where a subtree was raised."""
    table, schema = ground.sample.table, ground.sample.schema
    depth = int(subtrees.depths(nodes).max())
    labels = sum(len(schema.attributes[position].labels) for position in schema.inputs)
    ledger = Ledger(nodes, table.classes, ground.columns.gap_share > 0)

    def begun(node: int, rows: Ints, weights: Floats) -> Pruner:
        main, trial = (Router(nodes, table.codes, depth, labels, len(rows)) for _ in range(2))
        pruner = Pruner(main, trial, ledger, estimate, raising)
        pruner.log = log
        pruner.begin(node, rows, weights)
        return pruner

    def advanced(pruner: Pruner) -> Pruner | None:
        """None once it is done."""
        while pruner.run():
            pass
        return pruner if pruner.waiting else None

    with progress.task("Pruning"):
        # The parts do not depend on the number of threads, so neither does the order of any sum.
        if len(ground.rows) > MANY_ROWS and log is None:
            parts = begun(0, ground.rows, ground.weights).share_out(FEWEST_ROWS, len(ground.rows) // PARTS)
            parts.sort(key=lambda part: -len(part[1]))
            ledger.make_room(int(SPARE_NODES * nodes.size) if labels else 0)
            ledger.shared = True
            waiting = list(filter(None, in_threads(lambda part: advanced(begun(*part)), parts)))
            ledger.shared = False
            for pruner in waiting:
                advanced(pruner)
            np.asarray(ledger.done)[[node for node, _, _ in parts]] = True
        advanced(begun(0, ground.rows, ground.weights))
    return np.asarray(ledger.origin)


def collapse(nodes: Nodes, log: list[Any] | None = None) -> None:
    if log is None:
        subtrees.collapse(nodes)
        return
    kind, errors = np.asarray(nodes.kind)[: nodes.size], training_errors(nodes)
    inner, below = kind != LEAF, (errors * (kind == LEAF))[:, None].copy()
    subtrees.add_up(nodes, below)
    subtrees.collapse(nodes)
    undone = np.flatnonzero(inner & (kind == LEAF)).tolist()
    log += [(node, errors[node], below[node, 0], math.inf, "collapsed") for node in undone]


def prune_by_reduced_error(nodes: Nodes, held_out: Sample, log: list[Any] | None = None) -> None:
    errors = held_out_errors(nodes, held_out)
    inner = np.flatnonzero(np.asarray(nodes.kind)[: nodes.size] != LEAF)
    slack = EPSILON * _scale(errors.as_leaf)
    as_tree = subtrees.prune_to_cheapest(nodes, errors.as_leaf, errors.as_test, slack)
    if log is not None:
        log += [
            (node, errors.as_leaf[node], as_tree[node], math.inf, _outcome(nodes, node))
            for node in inner[::-1].tolist()
        ]


def last_of_least(errors: Floats) -> int:
    """The last position whose errors equal the least, but for rounding."""
    return int(np.flatnonzero(errors < errors.min() + EPSILON * _scale(errors))[-1])


def _scale(weights: Floats | FloatGrid) -> float:
    """The unit in which to compare sums of weights. It is 1 unless they are so large that EPSILON would round away."""
    return max(float(weights.max()) / 1e8, 1.0)


def _outcome(nodes: Nodes, node: int) -> str:
    return "pruned" if nodes.kind[node] == LEAF else "kept"


def held_out_errors(nodes: Nodes, held_out: Sample) -> HeldOutErrors:
    table, counts = held_out.table, class_counts(nodes)
    stopped = np.zeros((nodes.size, len(table.schema.classes)))  # a validation file may have more classes
    walker = walker_of(nodes, table)
    walker.count_stops(held_out.labelled, table.classes, held_out.weights, stopped)
    right = np.arange(nodes.size), majority(counts / _scale(counts))
    as_test = stopped.sum(axis=1) - stopped[right]
    subtrees.add_up(nodes, stopped)
    return HeldOutErrors(stopped.sum(axis=1) - stopped[right], as_test)


def class_counts(nodes: Nodes) -> FloatGrid:
    return np.asarray(nodes.counts)[: nodes.size]


def training_errors(nodes: Nodes) -> Floats:
    counts = class_counts(nodes)
    errors: Floats = counts.sum(axis=1) - counts.max(axis=1)
    return errors


def leaf_prices(nodes: Nodes, costs: Floats) -> Floats:
    """The price per leaf, as a share of the rows, from which each node is better not split."""
    prices: Floats = subtrees.weakest_links(nodes, costs) / class_counts(nodes)[0].sum()
    return prices


def errors_at_prices(nodes: Nodes, own_prices: Floats, held_out: Sample, prices: Floats) -> Floats:
    """The held-out errors of the tree when pruned at each of the rising `prices`."""
    errors = held_out_errors(nodes, held_out)
    # A split that stands replaces its node's errors by its children's.
    change = subtrees.sum_children(nodes, errors.as_leaf) + errors.as_test - errors.as_leaf
    return errors.as_leaf[0] + sum_of_standing(own_prices, prices, change)


def sum_of_standing(own_prices: Floats, prices: Floats, values: Floats) -> Floats:
    """At each price, the sum over the nodes that are still split."""
    falling = np.bincount(np.searchsorted(prices, own_prices), values, len(prices) + 1)[::-1]
    return np.cumsum(falling, dtype=np.float64)[::-1][1:]


def cross_validated_errors(
    sample: Sample, folds: int, seed: int, prices: Floats, grow: Callable[[Sample], tuple[Nodes, Floats]]
) -> Floats:
    """At each price. `grow` gives the full tree of some rows and its `leaf_prices`."""

    def errors(fold: tuple[Any, Any]) -> Floats:
        training, test = map(sample.select, fold)
        if training.class_weights.sum() < EPSILON:
            return np.zeros(len(prices))
        return errors_at_prices(*grow(training), test, prices)

    folds = min(folds, unit_count(sample.table, sample.labelled))
    total = np.zeros(len(prices))
    with progress.task("Choosing the size of the tree", folds) as task:
        for part in in_threads(errors, cross_validation_folds(sample.table, sample.labelled, folds, seed)):
            total += part
            task.advance()
    return total


def prices_between_subtrees(own_prices: Floats) -> Floats:
    """One price for each tree in the nested series, in the geometric middle of its range (Breiman and others)."""
    steps = np.unique(np.concatenate([[0.0], own_prices[(own_prices > 1e-12) & (own_prices < np.inf)]]))
    steps = steps[np.concatenate([[True], np.diff(steps) > 1e-9 * steps[1:]])]
    return np.concatenate([np.sqrt(steps[:-1] * steps[1:]).clip(1e-12), [max(2 * steps[-1], 1e-12)]])


def prune_at_price(nodes: Nodes, own_prices: Floats, price: float, log: list[Any] | None = None) -> None:
    np.asarray(nodes.kind)[: nodes.size][own_prices <= price] = LEAF
    if log is not None:  # in errors for each leaf: what its splits save, and what they must
        rows, inner = class_counts(nodes)[0].sum(), np.flatnonzero(own_prices > -np.inf)[::-1].tolist()
        log += [(node, own_prices[node] * rows, price * rows, math.inf, _outcome(nodes, node)) for node in inner]
