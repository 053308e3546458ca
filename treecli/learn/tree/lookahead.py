"""Choosing each test by the pruned subtree that it leads to, not by its own gain."""

import heapq
from functools import partial
from typing import NamedTuple

import numpy as np

from treecli.kernels import subtrees
from treecli.kernels.arrays import Floats, Ints
from treecli.kernels.constants import EPSILON, LEAF
from treecli.kernels.estimator import Estimator
from treecli.kernels.grow import Grower
from treecli.kernels.nodes import Nodes
from treecli.kernels.predict import Walker
from treecli.kernels.workspace import Workspace
from treecli.learn.tree.ground import Ground
from treecli.learn.tree.growth import TOO_SMALL_FOR_A_THREAD, finish, grow
from treecli.models.tree import walker_of
from treecli.support import progress
from treecli.support.threads import in_threads

RIVALS = 2  # tests that are tried beside the greedy one
# The heaviest nodes come first, until they add up to this many cells or this many times the rows, whichever is more.
MOST_CELLS, LEAST_PASSES = 12_000_000, 3


class NodeRows(NamedTuple):
    """The rows at a node, in a workspace that is only ever copied."""

    workspace: Workspace
    rows: Ints
    weights: Floats

    def copy(self) -> Workspace:
        return self.workspace.select(self.weights)

    def through(self, walker: Walker, node: int, branch: int) -> "NodeRows":
        weights = self.weights * walker.shares_to(node, branch, self.rows)
        kept = weights > 0
        return NodeRows(self.workspace.select(weights), self.rows[kept], weights[kept])


def look_ahead(ground: Ground, workspace: Workspace, estimator: Estimator) -> Nodes:
    """From the root down, replace a greedy subtree where one under another test costs less. Tests must be binary."""
    table, whole = ground.sample.table, NodeRows(workspace, ground.rows, ground.weights)
    nodes, costs = _pruned(grow(ground, whole.copy()), estimator)
    pending = [(-len(whole.rows), 0, 0, whole)] if nodes.kind[0] != LEAF else []
    rows_left = max(MOST_CELLS // max(ground.columns.count, 1), LEAST_PASSES * len(whole.rows))
    walker = walker_of(nodes, table)
    with progress.task("Looking ahead", len(whole.rows)) as task:
        while pending and rows_left > 0:
            _, node, depth, part = heapq.heappop(pending)
            rows_left -= len(part.rows)
            large = len(part.rows) * ground.columns.count > TOO_SMALL_FOR_A_THREAD // 4
            rivals = (in_threads if large else map)(partial(_rival, ground, estimator, part, depth), range(RIVALS))
            best, best_costs = min(rivals, key=lambda rival: rival[1][0])
            if best_costs[0] < costs[node] - EPSILON:
                nodes.graft(node, best)
                costs += best_costs[1:]
            for branch in range(nodes.children(node)):
                child = nodes.first_child[node] + branch
                if nodes.kind[child] != LEAF:
                    below = part.through(walker, node, branch)
                    heapq.heappush(pending, (-len(below.rows), child, depth + 1, below))
                else:
                    task.advance(len(part.rows) * nodes.share[child])
    return nodes


def _rival(ground: Ground, estimator: Estimator, part: NodeRows, depth: int, place: int) -> tuple[Nodes, list[float]]:
    """The greedy tree under a runner-up by gain ratio."""
    grower = Grower(part.copy(), ground.rules, depth)
    if grower.pending:
        grower.focus()
        grower.search.run()
        winner, found = grower.choose(), grower.candidates
        order = np.argsort(-np.asarray(found.gain) / np.maximum(found.information, 1e-9), kind="stable")
        others = [column for column in order.tolist() if found.valid[column] and column != winner]
        grower.settle(others[place] if place < len(others) else -1)
    return _pruned(finish(grower), estimator)


def _pruned(nodes: Nodes, estimator: Estimator) -> tuple[Nodes, list[float]]:
    """The cheapest subtree, and what is below each of its nodes costs."""
    as_leaf = estimator.of_each(nodes)
    as_tree = subtrees.prune_to_cheapest(nodes, as_leaf, np.zeros(nodes.size), EPSILON)
    nodes, originals = nodes.compacted()
    return nodes, np.minimum(as_leaf, as_tree)[originals].tolist()
