"""Driving the grower on threads. They share out the columns of large nodes, and take whole subtrees below those."""

import heapq
from collections.abc import Callable

import numpy as np

from treecli.kernels.constants import LEAF
from treecli.kernels.grow import Grower
from treecli.kernels.nodes import Nodes
from treecli.kernels.search import SplitRules, SplitSearch
from treecli.kernels.workspace import Workspace
from treecli.support import progress
from treecli.support.threads import Job, thread_count

# In cells, which are rows times columns.
TOO_SMALL_FOR_A_THREAD = 20_000
FITS_THE_CACHE = 1_000_000


def grow(workspace: Workspace, rules: SplitRules, depth: int = 0) -> Nodes:
    """The full tree of a workspace's rows, which uses the workspace up. `depth` is that of its root."""
    grower = Grower(workspace, rules, depth)
    width = workspace.columns.count + 2
    cells, threads = workspace.rows * width, thread_count()
    if cells < (FITS_THE_CACHE if threads == 1 else 10 * TOO_SMALL_FOR_A_THREAD):
        return finish(grower)
    subtree_rows = max(min(FITS_THE_CACHE, cells // (2 * threads)), TOO_SMALL_FOR_A_THREAD) // width
    searches = [SplitSearch(workspace, rules, grower.candidates) for _ in range(threads)]
    spares = [np.empty(workspace.rows + 1, np.int64) for _ in range(threads)]
    subtrees: list[tuple[int, Job[Nodes]]] = []
    with progress.task("Growing the tree", workspace.total) as task:

        def finish_subtree(subtree: Grower) -> Nodes:
            weight = subtree.workspace.total
            nodes = finish(subtree)
            task.advance(weight)
            return nodes

        while grower.pending:
            rows = grower.next_rows()
            if rows * width < TOO_SMALL_FOR_A_THREAD:
                grower.run(TOO_SMALL_FOR_A_THREAD // width)
            elif not grower.next_is_node():
                grower.peel_items()
                _share(threads, lambda part: grower.peel_lanes(part, threads, spares[part]))
            elif rows <= subtree_rows:
                subtrees.append((grower.focus(), Job(finish_subtree, grower.detach())))
                if len(subtrees) > 2 * threads:  # or the copies of waiting subtrees would pile up
                    subtrees[-2 * threads][1].result()
            else:
                grower.focus()
                _share(threads, lambda part: searches[part].run(part, threads))
                grower.settle(grower.choose())
        for node, job in subtrees:
            grower.nodes.graft(node, job.result())
    return grower.nodes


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


def _share(threads: int, work: Callable[[int], None]) -> None:
    for job in [Job(work, part) for part in range(threads)]:
        job.result()
