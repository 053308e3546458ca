"""Driving the grower on threads. They share out the attributes of large nodes, and take whole subtrees below those."""

import heapq
from collections import deque
from collections.abc import Callable
from functools import partial

import numpy as np

from treecli.kernels.constants import LEAF
from treecli.kernels.rows.workspace import Workspace
from treecli.kernels.split.search import SplitSearch
from treecli.kernels.tree.grower import Grower
from treecli.kernels.tree.nodes import Nodes
from treecli.learn.tree.context import TrainingContext
from treecli.support import progress
from treecli.support.threads import Job, in_parts, thread_count

TOO_SMALL_FOR_A_THREAD = 20_000  # This counts cells, which are rows times attributes.
CACHE_BYTES = 2_500_000  # A subtree of this size is copied out, to be grown in the processor's cache.
# These two apply to a workspace that sorts at each node.
PRESORTED_SHARE = 6  # The subtrees that have presorted indexes at any one time hold at most one row in so many.
SORTING_PASSES = 8  # After so many passes over the rows the tree is presorted after all, which is twice as fast.


def grow(context: TrainingContext, workspace: Workspace, depth: int = 0) -> Nodes:
    """Grow the full tree of a workspace's rows, which uses the workspace up. `depth` is that of its root."""
    grower, columns = Grower(workspace, context.config, depth), workspace.columns
    threads = thread_count() if workspace.presorted else len(workspace.entries) - 1
    few_rows = TOO_SMALL_FOR_A_THREAD // (len(columns.inputs) + 2)
    cached_rows = CACHE_BYTES // (8 * len(columns.ordered) + len(columns.counted) + 50)
    if workspace.rows <= (3 * cached_rows if threads == 1 else 10 * few_rows):
        return finish(grower)
    subtree_rows = min(cached_rows, workspace.rows // (2 * threads))
    if not workspace.presorted:
        subtree_rows = max(subtree_rows, workspace.rows // (PRESORTED_SHARE * threads))
    searches = [SplitSearch(workspace, grower.candidates, part, threads) for part in range(threads)]
    rows_searched = 0
    subtrees: deque[tuple[int, Job[Nodes]]] = deque()

    def detach() -> tuple[int, Callable[[], Nodes]]:
        node, work = grower.open_node(), _subtree(context, workspace, grower.next_depth())
        grower.close_node(-1)
        return node, work

    def graft(node: int, subtree: Nodes) -> None:
        grower.nodes.graft(node, subtree)
        task.advance(np.sum(grower.nodes.statistics[node][: columns.class_count]))

    def graft_oldest() -> None:
        node, job = subtrees.popleft()
        graft(node, job.result(later for _, later in subtrees))

    with progress.task("Growing the tree", workspace.total) as task:
        while grower.pending:
            rows = grower.next_rows()
            if rows <= few_rows:
                grower.run(few_rows)
            elif not grower.next_is_node():
                grower.partition_rows()
                in_parts(lambda part, _: grower.partition_indexes(searches[part]), threads)
            elif rows <= subtree_rows:
                node, work = detach()
                subtrees.append((node, Job(work)))
                del work  # It holds its workspace.
                if len(subtrees) > threads + 1:  # Otherwise the copies of waiting subtrees would pile up.
                    graft_oldest()
            elif not workspace.presorted and rows_searched > SORTING_PASSES * workspace.rows:
                node, work = detach()
                graft(node, work())
            else:
                rows_searched += rows
                grower.open_node()
                in_parts(lambda part, _: searches[part].run(winner_only=True), threads)
                grower.close_node(grower.choose())
        while subtrees:
            graft_oldest()
    return grower.nodes


def finish(grower: Grower) -> Nodes:
    """Grow all that is pending, on this thread."""
    while grower.pending:
        grower.run(grower.workspace.rows)
    return grower.nodes


def _subtree(context: TrainingContext, workspace: Workspace, depth: int) -> Callable[[], Nodes]:
    """The work of growing the current node, with its own copy of what it needs."""
    if workspace.presorted:
        return partial(finish, Grower(workspace.extract(), context.config, depth))
    rows, weights = workspace.current_rows()
    return lambda: grow(context, context.load(rows, weights), depth)


def keep_best_first(nodes: Nodes, max_leaves: int) -> None:
    """Cut a tree back to what best-first growth would have made. Splits are the same in whatever order they come."""
    kind = np.asarray(nodes.kind)[: nodes.size]
    worth = np.asarray(nodes.gain)[: nodes.size] * nodes.weights()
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
