"""Driving the grower on threads. They share out the columns of large nodes, and take whole subtrees below those."""

import heapq
from collections import deque
from collections.abc import Callable
from functools import partial

import numpy as np

from treecli.kernels.constants import LEAF
from treecli.kernels.grow import Grower
from treecli.kernels.nodes import Nodes
from treecli.kernels.search import SplitSearch
from treecli.kernels.workspace import Workspace
from treecli.learn.tree.ground import Ground
from treecli.support import progress
from treecli.support.threads import Job, in_parts, thread_count

TOO_SMALL_FOR_A_THREAD = 20_000  # cells, which are rows times columns
CACHE_BYTES = 2_500_000  # a subtree of this size is copied out, to be grown in the processor's cache
LEAN_SHARE = 6  # the subtrees of a lean workspace that have lanes at one time hold at most one row in so many
LEAN_PASSES = 8  # over the rows; a tree that is taller than that gets lanes after all, to save time


def grow(ground: Ground, workspace: Workspace, depth: int = 0) -> Nodes:
    """The full tree of a workspace's rows, which uses the workspace up. `depth` is that of its root."""
    grower = Grower(workspace, ground.rules, depth)
    columns, threads = workspace.columns, len(workspace.entries) - 1 if workspace.lean else thread_count()
    few_rows = TOO_SMALL_FOR_A_THREAD // (columns.count + 2)
    cached_rows = CACHE_BYTES // (8 * len(columns.ordered) + len(columns.counted) + 50)
    if workspace.rows <= (3 * cached_rows if threads == 1 else 10 * few_rows):
        return finish(grower)
    subtree_rows = min(cached_rows, workspace.rows // (2 * threads))
    if workspace.lean:
        subtree_rows = max(subtree_rows, workspace.rows // (LEAN_SHARE * threads))
    shares = [SplitSearch(workspace, ground.rules, grower.candidates, part, threads) for part in range(threads)]
    searched = 0  # rows
    subtrees: deque[tuple[int, Callable[[], Nodes]]] = deque()

    def detach() -> tuple[int, Callable[[], Nodes]]:
        node, work = grower.focus(), _subtree(ground, workspace, grower.next_depth())
        grower.settle(-1)
        return node, work

    def graft(node: int, subtree: Callable[[], Nodes]) -> None:
        grower.nodes.graft(node, subtree())
        task.advance(np.sum(grower.nodes.counts[node]))

    with progress.task("Growing the tree", workspace.total) as task:
        while grower.pending:
            rows = grower.next_rows()
            if rows <= few_rows:
                grower.run(few_rows)
            elif not grower.next_is_node():
                grower.peel_items()
                in_parts(lambda part, _: grower.peel_lanes(shares[part]), threads)
            elif rows <= subtree_rows:
                node, work = detach()
                subtrees.append((node, Job(work).result))
                del work  # which holds its workspace
                if len(subtrees) > threads + 1:  # or the copies of waiting subtrees would pile up
                    graft(*subtrees.popleft())
            elif workspace.lean and searched > LEAN_PASSES * workspace.rows:
                graft(*detach())
            else:
                searched += rows
                grower.focus()
                in_parts(lambda part, _: shares[part].run(), threads)
                grower.settle(grower.choose())
        while subtrees:
            graft(*subtrees.popleft())
    return grower.nodes


def _subtree(ground: Ground, workspace: Workspace, depth: int) -> Callable[[], Nodes]:
    """The work of growing the node in focus, with its own copy of what it needs."""
    if not workspace.lean:
        return partial(finish, Grower(workspace.extract(), ground.rules, depth))
    rows, weights = workspace.rows_in_focus()
    return lambda: grow(ground, ground.load(rows, weights), depth)


def keep_best_first(nodes: Nodes, max_leaves: int) -> None:
    """Cut a tree back to what best-first growth would have made. Splits are the same in whatever order they come."""
    kind = np.asarray(nodes.kind)[: nodes.size]
    worth = np.asarray(nodes.gain)[: nodes.size] * np.asarray(nodes.counts)[: nodes.size].sum(axis=1)
    waiting = [(0.0, 0, 0, 0)]
    leaves = 1
    while waiting:
        *_, node = heapq.heappop(waiting)
        branches = nodes.children(node)
        if branches and leaves + branches - 1 <= max_leaves:
            leaves += branches - 1
            for branch in range(branches):
                child = nodes.first_child[node] + branch
                heapq.heappush(waiting, (-worth[child], leaves, branch, child))
        else:
            kind[node] = LEAF


def finish(grower: Grower) -> Nodes:
    """On this thread."""
    while grower.pending:
        grower.run(grower.workspace.rows)
    return grower.nodes
