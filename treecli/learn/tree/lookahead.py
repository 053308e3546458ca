"""Choosing each test by the pruned subtree that it leads to, not by its own gain."""

import heapq
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from treecli.kernels.arrays import Floats, Ints
from treecli.kernels.constants import EPSILON, LEAF
from treecli.kernels.rows.workspace import Workspace
from treecli.kernels.tree import subtrees
from treecli.kernels.tree.grower import Grower
from treecli.kernels.tree.nodes import Nodes
from treecli.kernels.tree.predictor import TreePredictor
from treecli.learn.tree.context import TrainingContext
from treecli.learn.tree.growth import TOO_SMALL_FOR_A_THREAD, finish, grow
from treecli.models.tree import predictor_of
from treecli.support import progress
from treecli.support.threads import in_threads

LeafCosts = Callable[[Nodes], Floats]  # It gives what each node would cost as a leaf.

RIVALS = 2  # So many tests are tried beside the greedy one.
# The largest nodes come first, until they add up to this many cells or this many times the rows, whichever is more.
MOST_CELLS, LEAST_PASSES = 12_000_000, 3


class NodeRows(NamedTuple):
    """The rows at a node, in a workspace that is only ever copied."""

    workspace: Workspace
    rows: Ints
    weights: Floats

    def copy(self) -> Workspace:
        return self.workspace.select(self.weights)

    def through(self, predictor: TreePredictor, node: int, branch: int) -> NodeRows:
        weights = self.weights * predictor.shares_to(node, branch, self.rows)
        kept = weights > 0
        return NodeRows(self.workspace.select(weights), self.rows[kept], weights[kept])


def look_ahead(
    context: TrainingContext,
    workspace: Workspace,
    as_leaves: LeafCosts,
    margin: float = EPSILON,
    passes: int | None = None,
) -> Nodes:
    """From the root down, replace a greedy subtree where one under another test costs less by the margin.

    Tests must be binary. If `passes` is given, the nodes that are visited add up to so many times the rows.
    """
    table, whole = context.sample.table, NodeRows(workspace, context.rows, context.weights)
    nodes, costs = cheapest_subtree(grow(context, whole.copy()), as_leaves)
    pending = [(-len(whole.rows), 0, 0, whole)] if nodes.kind[0] != LEAF else []
    rows_left = max(MOST_CELLS // max(len(context.columns.inputs), 1), LEAST_PASSES * len(whole.rows))
    if passes is not None:
        rows_left = passes * len(whole.rows)
    predictor = predictor_of(nodes, table)
    with progress.task("Looking ahead", len(whole.rows)) as task:
        while pending and rows_left > 0:
            _, node, depth, part = heapq.heappop(pending)
            rows_left -= len(part.rows)
            large = len(part.rows) * len(context.columns.inputs) > TOO_SMALL_FOR_A_THREAD // 4
            rivals = (in_threads if large else map)(partial(_rival, context, as_leaves, part, depth), range(RIVALS))
            best, best_costs = min(rivals, key=lambda rival: rival[1][0])
            if best_costs[0] < costs[node] - max(margin, EPSILON):
                nodes.graft(node, best)
                costs += best_costs[1:]
            for branch in range(nodes.children(node)):
                child = nodes.first_child[node] + branch
                if nodes.kind[child] != LEAF:
                    below = part.through(predictor, node, branch)
                    heapq.heappush(pending, (-len(below.rows), child, depth + 1, below))
                else:
                    task.advance(len(part.rows) * nodes.share[child])
    return nodes


def _rival(
    context: TrainingContext, as_leaves: LeafCosts, part: NodeRows, depth: int, place: int
) -> tuple[Nodes, list[float]]:
    """The greedy tree under a runner-up."""
    grower = Grower(part.copy(), context.config, depth)
    if grower.pending:
        grower.open_node()
        grower.search.run()
        winner, found = grower.choose(), grower.candidates
        divisor = np.maximum(found.split_information, 1e-9) if context.config.by_ratio else 1
        order = np.argsort(-np.asarray(found.gain) / divisor, kind="stable")
        others = [attribute for attribute in order.tolist() if found.valid[attribute] and attribute != winner]
        grower.close_node(others[place] if place < len(others) else -1)
    return cheapest_subtree(finish(grower), as_leaves)


def cheapest_subtree(nodes: Nodes, as_leaves: LeafCosts) -> tuple[Nodes, list[float]]:
    """Prune a tree to its least cost, and return it with the cost of the subtree at each of its nodes."""
    as_leaf = as_leaves(nodes)
    as_tree = subtrees.prune_to_cheapest(nodes, as_leaf, np.zeros(nodes.size), EPSILON)
    nodes, originals = nodes.compacted()
    return nodes, np.minimum(as_leaf, as_tree)[originals].tolist()
