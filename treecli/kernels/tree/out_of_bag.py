"""Trying one tree of a forest on the rows that were left out of its bag."""

import cython
import numpy as np

if not cython.compiled:
    from treecli.kernels.arrays import FloatGrid, Floats, Index, IntGrid, Ints
    from treecli.kernels.constants import LEAF
    from treecli.kernels.tree.predictor import TreePredictor


class MemberScorer:
    """`votes` has the scores that each of the predictor's nodes gives a row. A row reaches just one leaf."""

    def __init__(self, predictor: TreePredictor, votes: FloatGrid) -> None:
        self.predictor, self.nodes, self.votes = predictor, predictor.nodes, votes
        self.parent: Ints = np.zeros(self.nodes.size, np.int32)
        with cython.nogil:
            for node in range(self.nodes.size):
                for branch in range(self.nodes.children(node)):
                    self.parent[self.nodes.first_child[node] + branch] = node

    def score_truncated(self, rows: Ints, sizes: Floats, weights: Floats, scores: FloatGrid) -> None:
        """For each of the rising `sizes`, score the rows as if no node of less weight had been split.

        `weights` are the nodes'. A row of `scores` gets the scores for one size after another.
        """
        width = self.votes.shape[1]
        with cython.nogil:
            for i in range(rows.shape[0]):
                self.predictor.walk(rows, i)
                node = self.predictor.stops[0]
                for place in range(sizes.shape[0]):
                    while node and weights[self.parent[node]] < sizes[place]:
                        node = self.parent[node]
                    for c in range(width):
                        scores[i, place * width + c] = self.votes[node, c]

    def add_permutation_losses(self, wanted: FloatGrid, weights: Floats, rises: Floats) -> None:
        """Add to `rises` how much the squared error grows when each row takes an attribute's value from the next row.

        The predictor must have a table of its own, with its rows in random order, because cells are changed for a
        moment. `wanted` has each row's ideal scores. An attribute can matter to a row only from the first test on its
        way that the other value takes differently.
        """
        codes: IntGrid = self.predictor.codes
        parted: Ints = np.full(codes.shape[0], -1, np.int32)  # This is the last row whose way each attribute changed.
        with cython.nogil:
            for row in range(codes.shape[1]):
                other = (row + 1) % codes.shape[1]
                loss = self._loss(0, wanted, row)
                node: Index = 0
                while self.nodes.kind[node] != LEAF:
                    attribute, child = self.nodes.attribute[node], self._child(node, row)
                    if parted[attribute] != row and self._child(node, other) != child:
                        own = codes[attribute, row]
                        parted[attribute], codes[attribute, row] = row, codes[attribute, other]
                        rises[attribute] += weights[row] * (self._loss(node, wanted, row) - loss)
                        codes[attribute, row] = own
                    node = child

    def _child(self, node: Index, row: Index) -> Index:
        first: Index = self.nodes.first_child[node]
        branch: Index = self.predictor.branch(node, row)
        if branch < 0:
            branch = self.nodes.share[first] == 0
        return first + branch

    def _loss(self, node: Index, wanted: FloatGrid, row: Index) -> float:
        """The squared error of a row that goes on from a node."""
        while self.nodes.kind[node] != LEAF:
            node = self._child(node, row)
        loss: float = 0
        for c in range(self.votes.shape[1]):
            loss += (self.votes[node, c] - wanted[row, c]) * (self.votes[node, c] - wanted[row, c])
        return loss
