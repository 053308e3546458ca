"""The value-by-class table of one column at the node in focus."""

import cython
import numpy as np

if not cython.compiled:
    from treecli.kernels.arrays import Flag, Floats, Index, Ints, Longs
    from treecli.kernels.constants import CLASS_MASK, CLASS_SHIFT, FEW_VALUES, RANK_SHIFT, ROW_MASK
    from treecli.kernels.workspace import Workspace


class Tally:
    """Lists the `size` values that are present, in rising order: their `ranks`, their `weights`, and where their
    class weights start in `cells`.
    """

    def __init__(self, workspace: Workspace) -> None:
        columns = workspace.columns
        most = max(min(columns.most_labels, workspace.rows), FEW_VALUES) + 1
        self.workspace = workspace
        self.block = 32  # columns counted in one pass over the rows
        self.first_slot = self.size = 0
        self.cells: Floats = np.empty(max(most, self.block * (FEW_VALUES + 1)) * columns.classes)
        self.offsets: Longs = np.empty(self.block, np.int64)
        self.ranks: Ints = np.empty(most, np.int32)
        self.weights: Floats = np.empty(most)
        self.starts: Longs = np.empty(most, np.int64)

    def count_block(self, first_slot: Index, last_slot: Index) -> None:
        """Count a block of counted columns, for `read_counted`."""
        classes = self.workspace.class_count
        used: Index = 0
        self.first_slot = first_slot
        for slot in range(first_slot, last_slot):
            self.offsets[slot - first_slot] = used
            used += (self.workspace.columns.size[self.workspace.columns.counted[slot]] + 1) * classes
        for cell in range(used):
            self.cells[cell] = 0
        for i in range(self.workspace.start, self.workspace.end):
            item, weight = self.workspace.entries[0, i], self.workspace.weights[i]
            row = item & ROW_MASK
            c = self.workspace.local[(item >> CLASS_SHIFT) & CLASS_MASK]
            for place in range(last_slot - first_slot):
                rank: Index = cython.cast(Index, self.workspace.codes[row, first_slot + place])
                self.cells[self.offsets[place] + rank * classes + c] += weight

    def read_counted(self, column: Index, known: Floats) -> None:
        """Also sum the class weights of the rows whose value is known."""
        start = self.offsets[self.workspace.columns.slot[column] - self.first_slot]
        self._list_values(start, self.workspace.columns.size[column], known, False)

    def read_ordered(self, column: Index, lane: Index, known: Floats) -> None:
        classes = self.workspace.class_count
        missing = self.workspace.columns.size[column]
        count: Index = 0
        for i in range(self.workspace.start, self.workspace.end):
            entry = self.workspace.entries[lane, i]
            rank = entry >> RANK_SHIFT
            if rank == missing:
                break
            if count == 0 or rank != self.ranks[count - 1]:
                self.ranks[count] = rank
                for cell in range(count * classes, (count + 1) * classes):
                    self.cells[cell] = 0
                count += 1
            weight = 1.0 if self.workspace.whole else self.workspace.row_weight[entry & ROW_MASK]
            self.cells[(count - 1) * classes + self.workspace.local[(entry >> CLASS_SHIFT) & CLASS_MASK]] += weight
        self._list_values(0, count, known, True)

    def _list_values(self, start: Index, count: Index, known: Floats, ranked: Flag) -> None:
        classes = self.workspace.class_count
        size: Index = 0
        for c in range(classes):
            known[c] = 0
        for position in range(count):
            weight: float = 0
            for c in range(classes):
                weight += self.cells[start + c]
                known[c] += self.cells[start + c]
            self.ranks[size] = self.ranks[position] if ranked else position
            self.weights[size] = weight
            self.starts[size] = start
            size += weight > 0
            start += classes
        self.size = size
