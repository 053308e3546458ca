"""Histograms of a table that is mostly zeros, as word counts are, without a look at the zeros.

The cells whose rank is not 0 are listed once, row by row. At a node, one pass over its rows' lists links together the
cells of each attribute. Rank 0 then gets what is left of the node's class weights. That subtraction gives the same
digits as adding up the rows only if they all weigh 1, so other nodes are counted in the usual way.
"""

import cython
import numpy as np

if not cython.compiled:
    from treecli.kernels.arrays import Flag, Floats, Index, Ints, Longs
    from treecli.kernels.constants import CLASS_MASK, CLASS_SHIFT, ROW_MASK
    from treecli.kernels.rows.workspace import Workspace
    from treecli.kernels.split.histogram import Histogram

FEWEST_ATTRIBUTES = 64  # With fewer, a row's ranks are fetched all at once in any case.
LARGEST_SHARE = 0.1  # If more of the ranks than this are not 0, the lists take longer than the plain count.


class SparseCounter:
    def __init__(self, workspace: Workspace, histogram: Histogram) -> None:
        """The workspace must have been loaded."""
        self.workspace, self.histogram = workspace, histogram
        codes = np.asarray(workspace.codes)
        rows, slots = codes.shape
        self.sparse = (
            slots >= FEWEST_ATTRIBUTES
            and not workspace.columns.numeric_target
            and np.count_nonzero(codes) <= LARGEST_SHARE * codes.size
        )
        if not self.sparse:
            return
        places = np.flatnonzero(codes.view(bool))
        self.starts: Longs = np.searchsorted(places, np.arange(rows + 1) * slots).astype(np.int64)  # of each row's list
        self.slots: Ints = (places % slots).astype(np.int32)
        self.ranks: Ints = codes.take(places).astype(np.int32)

        # These describe the current node. An attribute has `counts` cells there, in a chain from its `heads`.
        self.counts: Ints = np.empty(slots, np.int32)
        self.heads: Ints = np.zeros(slots, np.int32)
        self.links: Ints = np.empty(len(places), np.int32)
        self.classes: Ints = np.empty(len(places), np.int32)

    def link_cells(self) -> Flag:
        """Get ready to `read` the current node, or return False if it must be counted in the usual way."""
        if not (self.sparse and self.workspace.unit_weights):
            return False
        for slot in range(self.counts.shape[0]):
            self.counts[slot] = 0
        for i in range(self.workspace.start, self.workspace.end):
            entry = self.workspace.entries[0, i]
            row, c = entry & ROW_MASK, self.workspace.local[(entry >> CLASS_SHIFT) & CLASS_MASK]
            for cell in range(self.starts[row], self.starts[row + 1]):
                own = self.slots[cell]
                self.classes[cell], self.links[cell] = c, self.heads[own]
                self.heads[own] = cell
                self.counts[own] += 1
        return True

    def read(self, slot: Index, known: Floats) -> None:
        """Have the histogram list the values of a counted attribute, and sum their statistics in `known`."""
        width, size = self.workspace.width, self.workspace.columns.size[self.workspace.columns.counted[slot]]
        for c in range(width):
            self.histogram.cells[c] = self.workspace.statistics[c]
        for place in range(width, (size + 1) * width):
            self.histogram.cells[place] = 0
        cell = self.heads[slot]
        for _ in range(self.counts[slot]):
            self.histogram.cells[self.classes[cell]] -= 1
            self.histogram.cells[self.ranks[cell] * width + self.classes[cell]] += 1
            cell = self.links[cell]
        self.histogram.list_values(0, size, known, False)
