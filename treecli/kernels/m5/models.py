"""A linear model for each node of a grown tree, and the pruning and smoothing that work from those."""

from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from math import sqrt

    from treecli.kernels.arrays import Bytes, FloatGrid, Floats, Index, Ints, Longs
    from treecli.kernels.m5.grower import ROUNDING, M5Grower
    from treecli.kernels.m5.moments import Moments
    from treecli.kernels.m5.regression import Regression


class NodeModels:
    """Each node has its mean until it is fitted. Its terms are a rising run of `term`, from its `offset`."""

    def __init__(self, tree: M5Grower, tested: Ints, attribute: Ints, first: Ints, most_indicators: Index) -> None:
        """`tested` is the term of each inner node's test. The next two describe the terms, as `Moments` takes them."""
        self.tree, self.tested, self.attribute, self.first = tree, tested, attribute, first
        self.most_indicators = most_indicators
        indicators = np.count_nonzero(first)
        self.most_terms = first.shape[0] - indicators + min(indicators, most_indicators)
        self.intercept: Floats = np.array(tree.mean[: tree.size])
        self.squared_error: Floats = np.asarray(tree.weight[: tree.size]) * tree.variance[: tree.size]
        self.term_count: Ints = np.zeros(tree.size, np.int32)
        self.is_leaf: Bytes = (np.asarray(tree.left[: tree.size]) == 0).view(np.uint8)

        # A node has room for a term for each test at or below it.
        tests: Longs = np.zeros(tree.size, np.int64)
        for node in range(tree.size - 1, -1, -1):
            if tree.left[node]:
                tests[node] = 1 + tests[tree.left[node]] + tests[tree.left[node] + 1]
        self.offset: Longs = np.concatenate([[0], np.cumsum(np.minimum(tests, self.most_terms))])
        self.term: Ints = np.empty(self.offset[tree.size], np.int32)
        self.coefficient: Floats = np.empty(self.offset[tree.size])

    def fit(self, values: FloatGrid, low: Index, high: Index) -> None:
        """Fit a range of nodes. Threads can take different ranges at once."""
        capacity = int(np.diff(self.offset[low : high + 1]).max())
        moments: Moments = Moments(self.tree.workspace, values, self.attribute, self.first, capacity)
        regression: Regression = Regression(capacity)
        queue: Ints = np.empty(self.tree.size, np.int32)
        chosen: Bytes = np.zeros(self.first.shape[0], np.uint8)
        with cython.nogil:
            for node in range(low, high):
                if self.tree.left[node]:
                    count = self._list_candidates(node, queue, chosen)
                    self._fit_node(node, count, moments, regression)

    def _list_candidates(self, node: Index, queue: Ints, chosen: Bytes) -> Index:
        """Put the terms that are tested at or below a node in its run. Of too many indicators, the nearest stay."""
        terms: Ints = self.term[self.offset[node] : self.offset[node + 1]]
        count: Index = 0
        indicators: Index = 0
        done: Index = 0
        queued: Index = 1
        queue[0] = node
        while done < queued and count < terms.shape[0]:
            term, left = self.tested[queue[done]], self.tree.left[queue[done]]
            done += 1
            for child in range(left, left + 2):
                if self.tree.left[child]:
                    queue[queued] = child
                    queued += 1
            if chosen[term] or (self.first[term] and indicators == self.most_indicators):
                continue
            chosen[term] = True
            indicators += self.first[term] > 0
            place = count
            while place and terms[place - 1] > term:
                terms[place] = terms[place - 1]
                place -= 1
            terms[place] = term
            count += 1
        for place in range(count):
            chosen[terms[place]] = False
        return count

    def _fit_node(self, node: Index, count: Index, moments: Moments, regression: Regression) -> None:
        offset = self.offset[node]
        terms: Ints = self.term[offset : offset + count]
        moments.measure(terms, self.tree.start[node], self.tree.end[node], self.tree.mean[node], regression.matrix)
        regression.fit(count, self.tree.weight[node])
        self.squared_error[node] *= regression.error
        for a in range(count):
            if regression.coefficient[a] != 0:
                coefficient = regression.coefficient[a] * moments.deviation[count] / moments.deviation[a]
                place = offset + self.term_count[node]
                self.term[place], self.coefficient[place] = terms[a], coefficient
                self.intercept[node] -= coefficient * moments.mean[a]
                self.term_count[node] += 1

    def prune(self) -> None:
        """From the leaves up, make a leaf of each node whose model is no worse than its subtree, or all but exact."""
        squared_error: Floats = np.array(self.squared_error)
        parameters: Longs = np.asarray(self.term_count, np.int64) + 1
        negligible: float = 1e-5 * sqrt(self.tree.variance[0])
        with cython.nogil:
            for node in range(self.tree.size - 1, -1, -1):
                left, weight = self.tree.left[node], self.tree.weight[node]
                if not left:
                    continue
                subtree_error = squared_error[left] + squared_error[left + 1]
                subtree_parameters = parameters[left] + parameters[left + 1] + 1
                own = _adjusted_error(squared_error[node], weight, parameters[node])
                if (
                    own * (1 - ROUNDING) <= _adjusted_error(subtree_error, weight, subtree_parameters)
                    or own < negligible
                ):
                    self.is_leaf[node] = True
                else:
                    squared_error[node], parameters[node] = subtree_error, subtree_parameters

    def leaf_model(self, leaf: Index, smoothing: float) -> tuple[float, Any]:
        """Return a leaf's intercept, and a coefficient for every term.

        At each step to the root, the parent's own model is blended in with the weight of `smoothing` rows.
        """
        coefficients: Floats = np.zeros(self.first.shape[0])
        intercept: float = 0
        node = leaf
        kept: float = 0
        while True:
            intercept = intercept * kept + (1 - kept) * self.intercept[node]
            for term in range(coefficients.shape[0]):
                coefficients[term] *= kept
            for place in range(self.offset[node], self.offset[node] + self.term_count[node]):
                coefficients[self.term[place]] += (1 - kept) * self.coefficient[place]
            if node == 0 or smoothing == 0:
                return intercept, np.asarray(coefficients)
            kept = self.tree.weight[node] / (self.tree.weight[node] + smoothing)
            node = self.tree.parent[node]


def _adjusted_error(squared_error: float, weight: float, parameters: float) -> float:
    """The root mean squared error, raised to allow for the parameters that were fitted to the same rows.

    With no more rows than parameters, M5 takes ten times the error.
    """
    factor = (weight + 2 * parameters) / (weight - parameters) if weight > parameters + ROUNDING else 10.0
    return sqrt(squared_error / weight) * factor
