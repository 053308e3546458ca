"""Cuts that take no notice of the class. `values` are distinct and rising, and each has a weight."""

import math

import numpy as np

from treecli.data.ranks import distinct_values
from treecli.kernels.arrays import Floats, Longs
from treecli.kernels.table.cuts import add_cluster


def midpoints(below: Floats, above: Floats) -> Floats:
    middle = below / 2 + above / 2
    return np.where(middle < above, middle, below)


def equal_width(values: Floats, bins: int) -> Floats:
    return distinct_values(_upper_edges(values, bins)[:-1])


def equal_frequency(values: Floats, weights: Floats, cuts: int, target: float) -> Floats:
    """Cut as Weka does: each cut goes to the boundary nearest to an even share of the weight that is left."""
    running = np.cumsum(weights)
    total, running = running[-1], running[:-1]
    placed: list[int] = []
    base, unvisited, remembered = 0.0, 0, None
    while len(placed) < cuts:
        reached = max(int(np.searchsorted(running, base + target)), unvisited)
        # This corrects for rounding in the sum above.
        while reached > unvisited and running[reached - 1] - base >= target:
            reached -= 1
        while reached < len(running) and running[reached] - base < target:
            reached += 1
        if reached > unvisited:
            remembered = reached - 1
        if reached == len(running):
            placed += [] if remembered is None else [remembered]
            break
        if remembered is not None and target - (running[remembered] - base) < running[reached] - base - target:
            placed.append(remembered)
            remembered = reached
        else:
            placed.append(reached)
            remembered = None
        base, unvisited = running[placed[-1]], reached + 1
        target = (total - base) / (cuts + 1 - len(placed))
    boundaries = np.array(placed, np.int64)
    return midpoints(values[boundaries], values[boundaries + 1])


def kmeans(values: Floats, weights: Floats, bins: int) -> Floats:
    """Cut between the clusters that have the least squared distance to their means."""
    values, weights = values[weights > 0], weights[weights > 0]
    if len(values) <= bins:
        return midpoints(values[:-1], values[1:])
    centred = values / 2 - values[len(values) // 2] / 2  # Centring keeps the sums from overflowing or losing detail.
    centred /= np.abs(centred).max()
    starts = _cluster_starts(np.cumsum(np.append(0, weights)), np.cumsum(np.append(0, weights * centred)), bins)
    return midpoints(values[starts - 1], values[starts])


def _cluster_starts(weights: Floats, sums: Floats, clusters: int) -> Longs:
    """Return where each cluster but the first starts.

    The loop is here, not in the kernel, so that Ctrl-C can stop it.
    """
    spreads = np.append(0, sums[1:] * sums[1:] / weights[1:])
    last_starts = np.zeros((clusters, len(weights)), np.int32)
    for cluster in range(1, clusters):
        spreads = add_cluster(weights, sums, cluster, spreads, last_starts[cluster])
    starts = [len(weights) - 1]
    for cluster in range(clusters - 1, 0, -1):
        starts.append(int(last_starts[cluster, starts[-1]]))
    return np.array(starts[:0:-1], np.int64)


def likeliest_bins(values: Floats, weights: Floats, most: int) -> int:
    """Return the number of equal-width bins whose histogram best predicts each row from the others."""
    running = np.cumsum(np.append(0, weights))
    best, least = 1, math.inf
    for bins in range(1, most + 1):
        width = _width(values, bins)
        ends = np.searchsorted(values, _upper_edges(values, bins), side="right")
        held = np.diff(running[ends], prepend=0)
        if held.min() >= 2 and (score := -(held * np.log((held - 1) / width)).sum()) < least:
            best, least = bins, score
    return best


def _upper_edges(values: Floats, bins: int) -> Floats:
    """The edges are worked out in halves, because the range of the values may be more than a float can hold."""
    return (values[0] / 2 + (values[-1] / 2 - values[0] / 2) / bins * np.arange(1, bins + 1)) * 2


def _width(values: Floats, bins: int) -> float:
    return float(values[-1] / 2 - values[0] / 2) / bins * 2
