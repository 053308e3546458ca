"""Bringing a tree that was grown on synthetic rows back to the real ones."""

import numpy as np

from treecli.data.sample import Sample
from treecli.data.target import Scaling
from treecli.kernels.arrays import Floats
from treecli.kernels.constants import LEAF
from treecli.kernels.tree import subtrees
from treecli.kernels.tree.nodes import Nodes
from treecli.models.impurity import entropy
from treecli.models.outcomes import Means, MEstimates, Outcomes, ShrunkMeans
from treecli.models.tree import predictor_of

MOST_RECOUNTS = 50


def without_small_leaves(nodes: Nodes, real: Sample, scaling: Scaling, least: float) -> Nodes:
    """Synthetic rows can fill a branch that has few real ones. Then the other branch takes its parent's place."""
    while True:
        recount(nodes, real, scaling)
        smallest = int(nodes.weights().argmin())
        if nodes.weights()[smallest] >= least or smallest == 0:
            return nodes
        # In breadth-first order, the children of the nth test are nodes 2n + 1 and 2n + 2.
        test, is_second = divmod(smallest - 1, 2)
        parent = int(np.flatnonzero(np.asarray(nodes.kind)[: nodes.size] != LEAF)[test])
        nodes.graft(parent, nodes.compacted(2 * test + 2 - is_second)[0])
        nodes, _ = nodes.compacted()


def recount(nodes: Nodes, sample: Sample, scaling: Scaling) -> None:
    """Give the nodes the statistics of a sample's rows."""
    statistics, table = np.asarray(nodes.statistics), sample.table
    statistics[:] = 0
    targets = sample.target.scaled(scaling)
    predictor_of(nodes, table).sum_stops(sample.labelled, table.classes, targets, sample.weights, statistics)
    subtrees.add_up(nodes, statistics)


def recount_with_shares(nodes: Nodes, sample: Sample, scaling: Scaling) -> None:
    """Recount a breadth-first binary tree until rows with missing values divide as the sample's other rows do."""
    shares = np.asarray(nodes.share)[1 : nodes.size].reshape(-1, 2)
    for _ in range(MOST_RECOUNTS):
        recount(nodes, sample, scaling)
        weights = nodes.weights()[1:].reshape(-1, 2)
        counted = weights / weights.sum(axis=1, keepdims=True)
        if np.allclose(counted, shares, rtol=0, atol=1e-9):
            return
        shares[:] = counted


def shrunk(real: Outcomes, forest: Outcomes, prior_weight: float) -> Outcomes:
    """Move each node's rate or mean toward the forest's, which counts as rows of that weight."""
    weights = np.full(len(real), prior_weight)
    weights[0] = 0  # The root's rate is the table's own.
    if isinstance(real, Means):
        mean = real.mean + weights / (weights + real.weight) * (forest.votes[:, 0] - real.mean)
        return ShrunkMeans(real.counts, mean, real.deviation)
    return MEstimates(real.counts, prior=weights[:, None] * forest.votes)


def leaf_losses(nodes: Nodes) -> Floats:
    """Each node's loss as a leaf: its squared error, or its log loss, which also rewards telling low rates apart."""
    if nodes.numeric_target:
        return nodes.losses()
    return nodes.weights() * entropy(np.asarray(nodes.statistics)[: nodes.size])
