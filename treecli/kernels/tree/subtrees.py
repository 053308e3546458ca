"""Passes over a whole tree in which every child comes after its parent."""

from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from math import inf as INFINITY

    from treecli.kernels.arrays import FloatGrid, Floats, Index, Ints
    from treecli.kernels.constants import COLLAPSE_SLACK, LEAF
    from treecli.kernels.tree.nodes import Nodes


def depths(nodes: Nodes) -> Any:
    """The number of tests above each node."""
    depth: Ints = np.zeros(nodes.size, np.int32)
    for node in range(nodes.size):
        for child in range(nodes.first_child[node], nodes.first_child[node] + nodes.children(node)):
            depth[child] = depth[node] + 1
    return np.asarray(depth)


def preorder(nodes: Nodes) -> Any:
    """The nodes as a tree is printed: each before its children, and those from left to right."""
    order: Ints = np.empty(nodes.size, np.int32)
    waiting: Ints = np.zeros(nodes.size, np.int32)
    count: Index = 1
    for position in range(nodes.size):
        count -= 1
        node = order[position] = waiting[count]
        for branch in range(nodes.children(node) - 1, -1, -1):
            waiting[count] = nodes.first_child[node] + branch
            count += 1
    return np.asarray(order)


def sum_children(nodes: Nodes, values: Floats) -> Any:
    """For each node, the sum of its children's values."""
    sums: Floats = np.zeros(nodes.size)
    for node in range(nodes.size):
        for child in range(nodes.first_child[node], nodes.first_child[node] + nodes.children(node)):
            sums[node] += values[child]
    return np.asarray(sums)


def add_up(nodes: Nodes, values: FloatGrid) -> None:
    """Add to each node's values those of all the nodes below it."""
    with cython.nogil:
        for node in range(nodes.size - 1, -1, -1):
            for child in range(nodes.first_child[node], nodes.first_child[node] + nodes.children(node)):
                for c in range(values.shape[1]):
                    values[node, c] += values[child, c]


def collapse(nodes: Nodes) -> None:
    """Undo the splits that do not lessen the errors on the training rows."""
    errors_below: Floats = np.empty(nodes.size)
    with cython.nogil:
        for node in range(nodes.size - 1, -1, -1):
            own = nodes.loss(node)
            below: float = own if nodes.kind[node] == LEAF else 0.0
            for child in range(nodes.first_child[node], nodes.first_child[node] + nodes.children(node)):
                below += errors_below[child]
            errors_below[node] = below
            if below >= own - COLLAPSE_SLACK:
                nodes.kind[node] = LEAF


def prune_to_cheapest(nodes: Nodes, as_leaf: Floats, as_test: Floats, slack: float) -> Any:
    """Make a leaf of each node whose cost `as_leaf` is below that of its subtree plus `slack`.

    A subtree costs its root's `as_test` and what its children cost. Return that for each node.
    """
    as_tree: Floats = np.empty(nodes.size)
    cheapest: Floats = np.empty(nodes.size)
    with cython.nogil:
        for node in range(nodes.size - 1, -1, -1):
            cost: float = as_leaf[node] if nodes.kind[node] == LEAF else as_test[node]
            for child in range(nodes.first_child[node], nodes.first_child[node] + nodes.children(node)):
                cost += cheapest[child]
            as_tree[node] = cheapest[node] = cost
            if as_leaf[node] < cost + slack:
                nodes.kind[node] = LEAF
                cheapest[node] = as_leaf[node]
    return np.asarray(as_tree)


def weakest_links(nodes: Nodes, as_leaf: Floats) -> Any:
    """For each node, the alpha from which cost-complexity pruning makes it a leaf, or -inf if it is one.

    Every subtree keeps a heap of the blocks of splits that fall together, with the highest alpha on top. A node
    whose own split is worth less than a block below it stands or falls with that block.
    """
    alpha: Floats = np.full(nodes.size, -INFINITY)
    saving: Floats = np.zeros(nodes.size)
    leaves: Floats = np.zeros(nodes.size)
    left: Ints = np.full(nodes.size, -1, np.int32)
    right: Ints = np.full(nodes.size, -1, np.int32)
    with cython.nogil:
        for node in range(nodes.size - 1, -1, -1):
            if nodes.kind[node] == LEAF:
                continue
            heap: Index = -1
            saving[node], leaves[node] = as_leaf[node], max(nodes.children(node) - 1, 1)
            for child in range(nodes.first_child[node], nodes.first_child[node] + nodes.children(node)):
                saving[node] -= as_leaf[child]
                if nodes.kind[child] != LEAF:
                    heap = _merge_heaps(heap, child, alpha, left, right)
            while heap >= 0 and alpha[heap] >= saving[node] / leaves[node]:
                saving[node] += saving[heap]
                leaves[node] += leaves[heap]
                heap = _merge_heaps(left[heap], right[heap], alpha, left, right)
            alpha[node], left[node] = saving[node] / leaves[node], heap
        for node in range(nodes.size):
            for child in range(nodes.first_child[node], nodes.first_child[node] + nodes.children(node)):
                alpha[child] = min(alpha[child], alpha[node])
    return np.asarray(alpha)


def _merge_heaps(one: Index, other: Index, keys: Floats, left: Ints, right: Ints) -> Index:
    """Merge two skew heaps, where -1 is empty."""
    root: Index = -1
    last: Index = -1
    while one >= 0 or other >= 0:
        if one < 0 or (other >= 0 and keys[other] > keys[one]):
            one, other = other, one
        if last < 0:
            root = one
        else:
            left[last] = one
        if other < 0:
            break
        last, one = one, right[one]
        right[last] = left[last]
    return root
