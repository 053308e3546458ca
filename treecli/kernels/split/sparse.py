"""Histograms of a table that is mostly zeros, as word counts are, without a look at the zeros.

`Columns` lists the cells whose rank is not 0, row by row. At a node, one pass over its rows' lists links together the
cells of each attribute. Rank 0 then gets what is left of the node's statistics.
"""

import cython
import numpy as np

if not cython.compiled:
    from treecli.kernels.arrays import Flag, Floats, Index, Ints
    from treecli.kernels.constants import CLASS_MASK, CLASS_SHIFT, LIGHT_SIDE, ROW_MASK
    from treecli.kernels.rows.workspace import Workspace
    from treecli.kernels.split.histogram import Histogram


class SparseCounter:
    """At the current node an attribute has `counts` cells, in a chain from its place in `heads`."""

    def __init__(self, workspace: Workspace, histogram: Histogram) -> None:
        columns = workspace.columns
        self.workspace, self.histogram = workspace, histogram
        self.counts: Ints = np.empty(columns.size.shape[0] * columns.sparse, np.int32)
        self.heads: Ints = np.zeros(self.counts.shape[0], np.int32)
        # These are filled from the start, so that a small node touches little of their memory.
        self.links: Ints = np.empty(columns.cell_codes.shape[0], np.int32)
        self.ranks: Ints = np.empty(columns.cell_codes.shape[0], np.int32)
        self.places: Ints = np.empty(columns.cell_codes.shape[0], np.int32)  # in the row list

    def link_cells(self) -> None:
        """Get ready for the current node."""
        if not self.workspace.columns.sparse:
            return
        for attribute in range(self.counts.shape[0]):
            self.counts[attribute] = 0
        link: Index = 0
        for i in range(self.workspace.start, self.workspace.end):
            row = self.workspace.table_rows[self.workspace.entries[0, i] & ROW_MASK]
            for cell in range(self.workspace.columns.cell_starts[row], self.workspace.columns.cell_starts[row + 1]):
                attribute = self.workspace.columns.cell_attributes[cell]
                self.ranks[link] = self.workspace.columns.cell_codes[cell] & ROW_MASK
                self.places[link], self.links[link] = i, self.heads[attribute]
                self.heads[attribute] = link
                self.counts[attribute] += 1
                link += 1

    def read(self, attribute: Index, known: Floats) -> Flag:
        """Have the histogram list the values of a counted attribute, and sum their statistics in `known`.

        Return False instead if so little weight is left for rank 0 that it may be only rounding.
        """
        width, size = self.workspace.width, self.workspace.columns.size[attribute]
        for c in range(width):
            self.histogram.cells[c] = self.workspace.statistics[c]
        for place in range(width, (size + 1) * width):
            self.histogram.cells[place] = 0
        link, left = self.heads[attribute], self.workspace.total
        for _ in range(self.counts[attribute]):
            entry, weight = self.workspace.entries[0, self.places[link]], self.workspace.weights[self.places[link]]
            start, c = min(self.ranks[link], size) * width, self.workspace.local[(entry >> CLASS_SHIFT) & CLASS_MASK]
            self._move(c, start, weight)
            if self.workspace.columns.numeric_target:
                self._move(1, start, self.workspace.deviation[entry & ROW_MASK])
            link, left = self.links[link], left - weight
        if left < LIGHT_SIDE * self.workspace.total:
            return False
        self.histogram.list_values(0, size, known, False)
        return True

    def _move(self, statistic: Index, start: Index, amount: float) -> None:
        self.histogram.cells[statistic] -= amount
        self.histogram.cells[start + statistic] += amount
