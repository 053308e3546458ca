"""Trying one tree of a forest on the rows that were left out of its bag."""

import cython
import numpy as np

if not cython.compiled:
    from treecli.kernels.arrays import FloatGrid, Floats, Index, IntGrid, Ints
    from treecli.kernels.tree.predictor import TreePredictor


class MemberScorer:
    """`votes` has the scores that each of the predictor's nodes gives a row."""

    def __init__(self, predictor: TreePredictor, votes: FloatGrid) -> None:
        self.predictor, self.nodes, self.votes = predictor, predictor.nodes, votes
        self.scores: Floats = np.empty(votes.shape[1])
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
                for stop in range(self.predictor._walk(rows, i)):
                    node, share = self.predictor.stops[stop], self.predictor.stop_share[stop]
                    for place in range(sizes.shape[0]):
                        while node and weights[self.parent[node]] < sizes[place]:
                            node = self.parent[node]
                        for c in range(width):
                            scores[i, place * width + c] += share * self.votes[node, c]

    def add_permutation_losses(self, wanted: FloatGrid, weights: Floats, rises: Floats) -> None:
        """Add to `rises` how much the squared error grows when each row takes an attribute's value from the next row.

        The predictor must have a table of its own, with its rows in random order, because cells are changed for a
        moment. `wanted` has each row's ideal scores. Only the attributes on a row's way can matter to it.
        """
        codes: IntGrid = self.predictor.codes
        last_asked: Ints = np.full(codes.shape[0], -1, np.int32)  # This is the last row to meet each attribute.
        asked: Ints = np.empty(codes.shape[0], np.int32)
        with cython.nogil:
            for row in range(codes.shape[1]):
                stops = self.predictor._walk_from(0, row)
                loss = self._loss(stops, wanted, row)
                count: Index = 0
                for stop in range(stops):
                    node = self.predictor.stops[stop]
                    while node:
                        node = self.parent[node]
                        attribute = self.nodes.attribute[node]
                        if last_asked[attribute] != row:
                            last_asked[attribute], asked[count] = row, attribute
                            count += 1
                for place in range(count):
                    attribute = asked[place]
                    own, other = codes[attribute, row], codes[attribute, (row + 1) % codes.shape[1]]
                    if other != own:
                        codes[attribute, row] = other
                        stops = self.predictor._walk_from(0, row)
                        rises[attribute] += weights[row] * (self._loss(stops, wanted, row) - loss)
                        codes[attribute, row] = own

    def _loss(self, stops: Index, wanted: FloatGrid, row: Index) -> float:
        """The squared error of the row that the predictor has just walked."""
        for c in range(self.scores.shape[0]):
            self.scores[c] = 0
        for stop in range(stops):
            for c in range(self.scores.shape[0]):
                self.scores[c] += self.predictor.stop_share[stop] * self.votes[self.predictor.stops[stop], c]
        loss: float = 0
        for c in range(self.scores.shape[0]):
            loss += (self.scores[c] - wanted[row, c]) * (self.scores[c] - wanted[row, c])
        return loss
