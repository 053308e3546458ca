"""CART's pruning: of the subtrees that minimize loss + alpha x leaves, take the one that does best on unseen rows.

Each node has its own alpha, from which it is better as a leaf. So one pass gives the whole nested series of subtrees,
and a sum over the nodes that are still split gives any subtree's size or loss.
"""

from collections.abc import Callable

import numpy as np

from treecli.data.folds import Fold, cross_validation_folds, unit_count
from treecli.data.ranks import distinct_values
from treecli.data.sample import Sample
from treecli.data.target import Scaling
from treecli.kernels.arrays import Floats
from treecli.kernels.constants import EPSILON, LEAF
from treecli.kernels.tree import subtrees
from treecli.kernels.tree.nodes import Nodes
from treecli.learn.tree.pruning import Log, held_out_losses, log_decisions
from treecli.support import progress
from treecli.support.threads import in_threads

LEAST_ALPHA = 1e-12  # A split that saves less than this saves nothing but rounding.


def node_alphas(nodes: Nodes) -> Floats:
    """Each node's own alpha, per unit of training weight, so that folds of any size can be compared."""
    return subtrees.weakest_links(nodes, nodes.losses()) / nodes.weights()[0]


def candidate_alphas(own_alphas: Floats) -> Floats:
    """One alpha for each tree in the nested series, in the geometric middle of its range (Breiman and others)."""
    steps = distinct_values(np.concatenate([[0.0], own_alphas[(own_alphas > LEAST_ALPHA) & (own_alphas < np.inf)]]))
    steps = steps[np.concatenate([[True], np.diff(steps) > 1e-9 * steps[1:]])]
    return np.concatenate([np.sqrt(steps[:-1] * steps[1:]), [2 * steps[-1]]]).clip(LEAST_ALPHA)


def sum_over_splits(own_alphas: Floats, alphas: Floats, values: Floats) -> Floats:
    """At each of the rising `alphas`, the sum of `values` over the nodes that are still split."""
    falling = np.bincount(np.searchsorted(alphas, own_alphas), values, len(alphas) + 1)[::-1]
    return np.cumsum(falling, dtype=np.float64)[::-1][1:]


def losses_at(alphas: Floats, nodes: Nodes, own_alphas: Floats, held_out: Sample, scaling: Scaling) -> Floats:
    """The held-out loss of the tree when it is pruned at each alpha."""
    losses = held_out_losses(nodes, held_out, scaling)
    # A split that stands replaces its node's loss by its children's.
    change = subtrees.sum_children(nodes, losses.as_leaf) + losses.as_test - losses.as_leaf
    return losses.as_leaf[0] + sum_over_splits(own_alphas, alphas, change)


def cross_validated_losses(
    alphas: Floats,
    sample: Sample,
    scaling: Scaling,
    folds: int,
    seed: int,
    grow: Callable[[Sample], tuple[Nodes, Floats]],
) -> Floats:
    """The loss at each alpha, summed over the folds. `grow` gives the full tree of some rows and its nodes' alphas."""

    def losses(fold: Fold) -> Floats:
        training, test = fold
        return np.zeros(len(alphas)) if training.weight < EPSILON else losses_at(alphas, *grow(training), test, scaling)

    sample = sample.select(sample.labelled)
    folds = min(folds, unit_count(sample))
    total = np.zeros(len(alphas))
    with progress.task("Choosing the size of the tree", folds) as task:
        for part in in_threads(losses, cross_validation_folds(sample, folds, seed)):
            total += part
            task.advance()
    return total


def prune_at(alpha: float, nodes: Nodes, own_alphas: Floats, scaling: Scaling, log: Log = None) -> None:
    """The log gets the loss that a node's splits save for each leaf, and what they had to save."""
    np.asarray(nodes.kind)[: nodes.size][own_alphas <= alpha] = LEAF
    unit = nodes.weights()[0] * scaling.unit**2
    log_decisions(
        log, nodes, np.flatnonzero(own_alphas > -np.inf), own_alphas * unit, np.full(nodes.size, alpha * unit)
    )


def cut_to(nodes: Nodes, as_leaf: Floats, max_leaves: int) -> float:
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
