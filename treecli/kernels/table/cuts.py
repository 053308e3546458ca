"""The searches behind discretization."""

from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from math import inf as INFINITY
    from math import log

    from treecli.kernels.arrays import Floats, Index, IntGrid, Ints
    from treecli.kernels.constants import LN2


class EntropyCutter:
    """For rows in the order of one attribute.

    Weka compares entropies exactly, so rounding settles its ties. A quick pass finds the cuts that could be best,
    and only those are then worked out term by term as Weka does.
    """

    def __init__(self, ranks: Ints, classes: Ints, weights: Floats, class_count: Index) -> None:
        self.ranks = ranks
        self.classes = classes
        self.weights = weights
        self.scores: Floats = np.empty(ranks.shape[0])
        self.left: Floats = np.zeros(class_count)
        self.right: Floats = np.zeros(class_count)
        self.terms: Floats = np.zeros(ranks.shape[0] + 1)
        with cython.nogil:
            for count in range(1, ranks.shape[0] + 1):
                self.terms[count] = count * log(count)

    def best_cut(self, start: Index, end: Index, totals: Floats, best_left: Floats) -> tuple[int, float, int]:
        """Where the run is best cut, the class entropy that remains, and the number of places that were possible.

        `totals` are the run's class weights, and `best_left` receives those before the cut.
        """
        place: Index = -1
        places: Index = 0
        least: float = INFINITY
        with cython.nogil:
            good_enough = self._score_roughly(start, end, totals)
            for c in range(totals.shape[0]):
                self.left[c], self.right[c] = 0, totals[c]
            for i in range(start, end - 1):
                self.left[self.classes[i]] += self.weights[i]
                self.right[self.classes[i]] -= self.weights[i]
                places += self.ranks[i] != self.ranks[i + 1]
                if self.scores[i] >= good_enough and self._entropy() < least:
                    place, least = i + 1, self._entropy()
                    for c in range(totals.shape[0]):
                        best_left[c] = self.left[c]
        return place, least, places

    def _score_roughly(self, start: Index, end: Index, totals: Floats) -> float:
        total: float = 0
        for c in range(totals.shape[0]):
            self.left[c] = 0
            total += totals[c]
        of_classes: float = 0
        on_left: float = 0
        best: float = -1e300
        for i in range(start, end - 1):
            c, weight = self.classes[i], self.weights[i]
            left, right = self.left[c], totals[c] - self.left[c]
            of_classes += self._term(left + weight) - self._term(left) + self._term(right - weight) - self._term(right)
            self.left[c] = left + weight
            on_left += weight
            self.scores[i] = -INFINITY
            if self.ranks[i] != self.ranks[i + 1]:
                self.scores[i] = of_classes - self._term(on_left) - self._term(total - on_left)
                best = max(best, self.scores[i])
        return best - 1e-9 * total

    def _entropy(self) -> float:
        terms: float = 0
        on_left: float = 0
        on_right: float = 0
        for c in range(self.left.shape[0]):
            terms += self._term(self.left[c])
            on_left += self.left[c]
        terms -= self._term(on_left)
        for c in range(self.left.shape[0]):
            terms += self._term(self.right[c])
            on_right += self.right[c]
        terms -= self._term(on_right)
        return -terms / ((on_left + on_right) * LN2)

    def _term(self, weight: float) -> float:
        if weight <= 0:
            return 0.0
        if weight < self.terms.shape[0] and weight == cython.cast(Index, weight):
            return self.terms[cython.cast(Index, weight)]
        return weight * log(weight)


def add_cluster(weights: Floats, sums: Floats, clusters: Index, earlier: Floats, starts: Ints) -> Any:
    """One round of the recurrence for the k-means optimum of distinct, rising values.

    `weights` and `sums` are running totals from 0, of the weights and of weight times value. `earlier[n]` is the
    greatest sum of squares between `clusters` clusters of the first n values. Return the same for one cluster more,
    and put in `starts[n]` where that cluster starts. The start never falls as n rises, so it can divide and conquer.
    """
    size: Index = weights.shape[0] - 1
    later: Floats = np.zeros(size + 1)
    pending: IntGrid = np.zeros((128, 4), np.int32)
    pending[0, 0], pending[0, 1], pending[0, 2], pending[0, 3] = clusters + 1, size, clusters, size - 1
    count: Index = 1
    with cython.nogil:
        while count:
            count -= 1
            low, high, first, last = pending[count, 0], pending[count, 1], pending[count, 2], pending[count, 3]
            end: Index = (low + high) // 2
            best: float = -1
            best_start: Index = first
            for start in range(first, min(last, end - 1) + 1):
                total = sums[end] - sums[start]
                spread = earlier[start] + total * total / (weights[end] - weights[start])
                if spread > best:
                    best, best_start = spread, start
            later[end], starts[end] = best, best_start
            if low < end:
                pending[count, 1], pending[count, 3] = end - 1, best_start
                count += 1
            if end < high:
                pending[count, 0], pending[count, 1] = end + 1, high
                pending[count, 2], pending[count, 3] = best_start, last
                count += 1
    return np.asarray(later)
