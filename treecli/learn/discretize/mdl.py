"""Supervised discretization: cut where the class entropy falls most, while that shortens the description."""

import math

import numpy as np

from treecli.kernels.arrays import Floats, Ints
from treecli.kernels.table.cuts import EntropyCutter


def mdl_places(ranks: Ints, classes: Ints, weights: Floats, kononenko: bool, better_encoding: bool) -> list[int]:
    """Given rows in rising order, return the first row above each cut."""
    totals = np.bincount(classes, weights).astype(np.float64)
    cutter = EntropyCutter(ranks, classes, weights, len(totals))
    places, pending = [], [(0, len(ranks), totals)]
    while pending:
        start, end, totals = pending.pop()
        if np.count_nonzero(totals > 0) < 2:
            continue
        left = np.zeros(len(totals))
        place, remaining, candidates = cutter.best_cut(start, end, totals, left)
        whole, *sides = totals.tolist(), left.tolist(), (totals - left).tolist()
        gain = _entropy(whole) - remaining
        if place < 0 or gain <= 0:
            continue
        bits = math.log2(candidates if better_encoding else end - start - 1)
        if _kononenko(whole, sides, bits) if kononenko else _fayyad_irani(whole, sides, bits, gain):
            places.append(place)
            pending += [(start, place, left), (place, end, totals - left)]
    return sorted(places)


def _fayyad_irani(whole: list[float], sides: list[list[float]], bits: float, gain: float) -> bool:
    saved = _present(whole) * _entropy(whole) - sum(_present(side) * _entropy(side) for side in sides)
    return gain > (bits + math.log2(3 ** _present(whole) - 2) - saved) / sum(whole)


def _kononenko(whole: list[float], sides: list[list[float]], bits: float) -> bool:
    classes = _present(whole)

    def length(weights: list[float]) -> float:
        nats = math.lgamma(max(sum(weights), 0) + classes) - math.lgamma(classes)
        return (nats - sum(math.lgamma(weight + 1) for weight in weights if weight > 0)) / math.log(2)

    return length(whole) > bits + sum(map(length, sides))


def _present(weights: list[float]) -> int:
    return sum(weight > 0 for weight in weights)


def _entropy(weights: list[float]) -> float:
    total = sum(weights)
    terms = -sum(weight * math.log(weight) for weight in weights if weight > 0)
    return (terms + total * math.log(total)) / (total * math.log(2)) if total > 0 else 0.0
