"""C4.5's ways to cut a grown tree back, and pruning on held-out rows. Each changes its `Nodes` in place."""

import math
from functools import lru_cache
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np

from treecli.data.sample import Sample
from treecli.data.target import Scaling
from treecli.kernels.arrays import Floats, Ints
from treecli.kernels.constants import LEAF
from treecli.kernels.prune.error_estimate import ErrorEstimate
from treecli.kernels.prune.partitioner import RowPartitioner
from treecli.kernels.prune.pessimistic import Pruner, PruningState
from treecli.kernels.tree import subtrees
from treecli.kernels.tree.nodes import Nodes
from treecli.learn.tree.context import TrainingContext
from treecli.models.outcomes import outcomes_of, weight_tolerance
from treecli.models.tree import predictor_of
from treecli.support import progress
from treecli.support.threads import in_threads

# A tree of many rows is pruned in parts, side by side, and then at the top.
MANY_ROWS, PARTS, FEWEST_ROWS = 20_000, 5, 200
SPARE_NODES = 0.05  # This share of the tree's size is set aside for raised tests that meet new values.

Log = list[Any] | None  # If it is a list, it receives the fields of a `Decision` for each node that is weighed.


class Decision(NamedTuple):
    node: int
    as_leaf: float
    as_tree: float
    as_branch: float  # This is with its largest branch raised into its place, and infinite if that was not weighed.
    outcome: str  # "kept", "pruned", "raised" or "collapsed"


class HeldOutLosses(NamedTuple):
    """Each node's loss on held-out rows: the weight that it misclassifies, or its sum of squared errors."""

    as_leaf: Floats
    as_test: Floats  # This counts only the rows that stop there for want of a branch.


@lru_cache(maxsize=16)
def error_estimate(confidence: float, alpha: float = 0) -> ErrorEstimate:
    """Weka holds the confidence, and one minus it, in single precision."""
    single = np.float32(confidence)
    return ErrorEstimate(float(single), NormalDist().inv_cdf(float(np.float32(1) - single)), alpha)


def collapse(nodes: Nodes, log: Log = None) -> None:
    """Undo the splits that do not lessen the training errors."""
    if log is None:
        subtrees.collapse(nodes)
        return
    kind, errors = np.asarray(nodes.kind)[: nodes.size], nodes.losses()
    inner, below = kind != LEAF, (errors * (kind == LEAF))[:, None].copy()
    subtrees.add_up(nodes, below)
    subtrees.collapse(nodes)
    undone = np.flatnonzero(inner & (kind == LEAF)).tolist()
    log += [(node, errors[node], below[node, 0], math.inf, "collapsed") for node in undone]


def prune_pessimistically(
    nodes: Nodes, context: TrainingContext, expected: ErrorEstimate, raising: bool, log: Log = None
) -> Ints:
    """Return for each node the one whose test it now has, which is another where a subtree was raised."""
    table, schema = context.sample.table, context.sample.schema
    depth = int(subtrees.depths(nodes).max())
    values = sum(len(schema.attributes[position].values) for position in schema.inputs)
    state = PruningState(nodes, table.classes, context.columns.missing_share > 0)

    def begun(node: int, rows: Ints, weights: Floats) -> Pruner:
        main, trial = (RowPartitioner(nodes, table.codes, depth, values, len(rows)) for _ in range(2))
        pruner = Pruner(main, trial, state, expected, raising)
        pruner.log = log
        pruner.begin(node, rows, weights)
        return pruner

    def advanced(pruner: Pruner) -> Pruner | None:
        """Run a pruner as far as it can go, and return it if it has to wait for room."""
        while pruner.run():
            pass
        return pruner if pruner.waiting else None

    with progress.task("Pruning"):
        # The parts do not depend on the number of threads, so neither does the order of any sum.
        if len(context.rows) > MANY_ROWS and log is None:
            parts = begun(0, context.rows, context.weights).list_subtrees(FEWEST_ROWS, len(context.rows) // PARTS)
            parts.sort(key=lambda part: -len(part[1]))
            state.make_room(int(SPARE_NODES * nodes.size) if values else 0)
            state.shared = True
            waiting = list(filter(None, in_threads(lambda part: advanced(begun(*part)), parts)))
            state.shared = False
            for pruner in waiting:
                advanced(pruner)
            np.asarray(state.done)[[node for node, _, _ in parts]] = True
        advanced(begun(0, context.rows, context.weights))
    return np.asarray(state.origin)


def prune_by_reduced_error(nodes: Nodes, held_out: Sample, scaling: Scaling, log: Log = None) -> None:
    losses = held_out_losses(nodes, held_out, scaling)
    inner = np.flatnonzero(np.asarray(nodes.kind)[: nodes.size] != LEAF)
    as_tree = subtrees.prune_to_cheapest(nodes, losses.as_leaf, losses.as_test, weight_tolerance(losses.as_leaf))
    log_decisions(log, nodes, inner, losses.as_leaf * scaling.unit**2, as_tree * scaling.unit**2)


def held_out_losses(nodes: Nodes, held_out: Sample, scaling: Scaling) -> HeldOutLosses:
    """The losses are in the `scaling` that the nodes were grown in."""
    target = held_out.target
    outcomes = outcomes_of(target, np.asarray(nodes.statistics)[: nodes.size], Scaling())
    stopped = np.zeros((nodes.size, target.width))  # A validation file may have more classes.
    predictor = predictor_of(nodes, held_out.table)
    predictor.sum_stops(held_out.labelled, target.classes, target.scaled(scaling), held_out.weights, stopped)
    as_test = outcomes.losses(stopped)
    subtrees.add_up(nodes, stopped)
    return HeldOutLosses(outcomes.losses(stopped), as_test)


def log_decisions(log: Log, nodes: Nodes, weighed: Any, as_leaf: Floats, as_tree: Floats) -> None:
    """Note from the leaves up what became of the `weighed` nodes."""
    for node in weighed[::-1].tolist() if log is not None else ():
        assert log is not None
        log.append((node, as_leaf[node], as_tree[node], math.inf, "pruned" if nodes.kind[node] == LEAF else "kept"))
