"""The statistics of each value of one attribute, at the current node."""

import cython
import numpy as np

if not cython.compiled:
    from treecli.kernels.arrays import Flag, Floats, Index, Ints, Longs
    from treecli.kernels.constants import CLASS_MASK, CLASS_SHIFT, FEW_VALUES, RANK_SHIFT, ROW_MASK
    from treecli.kernels.rows.workspace import Workspace


class Histogram:
    """After a `read_` method it lists the `size` values that have rows, in rising order: their `ranks`, their
    `weights`, and where their statistics start in `cells`.
    """

    def __init__(self, workspace: Workspace) -> None:
        columns = workspace.columns
        # `list_values` writes each value before it knows whether that has rows, and so needs one place more.
        most = max(min(columns.most_values, workspace.rows), FEW_VALUES) + 1
        width = columns.class_count + columns.numeric_target
        self.workspace = workspace
        self.batch = 32  # One pass over the rows counts this many attributes.
        self.first_slot = self.size = 0
        self.cells: Floats = np.empty(max(most, self.batch * (FEW_VALUES + 1)) * width)
        self.offsets: Longs = np.empty(self.batch, np.int64)
        self.ranks: Ints = np.empty(most, np.int32)
        self.weights: Floats = np.empty(most)
        self.starts: Longs = np.empty(most, np.int64)

    def count_batch(self, first_slot: Index, last_slot: Index) -> None:
        """Fill `cells` for up to `batch` counted attributes, each of which `read_counted` can then list."""
        width = self.workspace.width
        used: Index = 0
        self.first_slot = first_slot
        for slot in range(first_slot, last_slot):
            self.offsets[slot - first_slot] = used
            used += (self.workspace.columns.size[self.workspace.columns.counted[slot]] + 1) * width
        for cell in range(used):
            self.cells[cell] = 0
        if self.workspace.columns.sparse:
            for slot in range(first_slot, last_slot):
                self._count_column(self.workspace.columns.counted[slot], self.offsets[slot - first_slot])
            return
        if last_slot - first_slot == 1 and not self.workspace.columns.numeric_target:
            self._count_one(first_slot)
            return
        rank: Index
        for i in range(self.workspace.start, self.workspace.end):
            entry, weight = self.workspace.entries[0, i], self.workspace.weights[i]
            row = entry & ROW_MASK
            if self.workspace.columns.numeric_target:
                deviation = self.workspace.deviation[row]
                for place in range(last_slot - first_slot):
                    rank = cython.cast(Index, self.workspace.codes[row, first_slot + place])
                    self.cells[self.offsets[place] + 2 * rank] += weight
                    self.cells[self.offsets[place] + 2 * rank + 1] += deviation
            else:
                c = self.workspace.local[(entry >> CLASS_SHIFT) & CLASS_MASK]
                for place in range(last_slot - first_slot):
                    rank = cython.cast(Index, self.workspace.codes[row, first_slot + place])
                    self.cells[self.offsets[place] + rank * width + c] += weight

    def _count_one(self, slot: Index) -> None:
        """A forest asks for one attribute at a time, which is twice as fast without the inner loop."""
        width = self.workspace.width
        for i in range(self.workspace.start, self.workspace.end):
            entry = self.workspace.entries[0, i]
            rank = cython.cast(Index, self.workspace.codes[entry & ROW_MASK, slot])
            own = self.workspace.local[(entry >> CLASS_SHIFT) & CLASS_MASK]
            self.cells[rank * width + own] += self.workspace.weights[i]

    def _count_column(self, attribute: Index, offset: Index) -> None:
        """A sparse table's ranks are read from the table itself."""
        for i in range(self.workspace.start, self.workspace.end):
            entry = self.workspace.entries[0, i]
            rank = self.workspace.columns.rank(attribute, self.workspace.table_rows[entry & ROW_MASK])
            start = offset + rank * self.workspace.width
            self.cells[start + self.workspace.local[(entry >> CLASS_SHIFT) & CLASS_MASK]] += self.workspace.weights[i]
            if self.workspace.columns.numeric_target:
                self.cells[start + 1] += self.workspace.deviation[entry & ROW_MASK]

    def read_counted(self, attribute: Index, known: Floats) -> None:
        """List the values of an attribute of the last batch, and sum their statistics in `known`."""
        start = self.offsets[self.workspace.columns.slot[attribute] - self.first_slot]
        self.list_values(start, self.workspace.columns.size[attribute], known, False)

    def read_ordered(self, attribute: Index, index: Index, known: Floats) -> None:
        """Do the same from an index, for a nominal attribute with many values. This overwrites the last batch."""
        width = self.workspace.width
        missing = self.workspace.columns.size[attribute]
        count: Index = 0
        for i in range(self.workspace.start, self.workspace.end):
            entry = self.workspace.entries[index, i]
            rank, row = entry >> RANK_SHIFT, entry & ROW_MASK
            if rank == missing:
                break
            if count == 0 or rank != self.ranks[count - 1]:
                self.ranks[count] = rank
                for cell in range(count * width, (count + 1) * width):
                    self.cells[cell] = 0
                count += 1
            weight = 1.0 if self.workspace.unit_weights else self.workspace.row_weight[row]
            self.cells[(count - 1) * width + self.workspace.local[(entry >> CLASS_SHIFT) & CLASS_MASK]] += weight
            if self.workspace.columns.numeric_target:
                self.cells[count * width - 1] += self.workspace.deviation[row]
        self.list_values(0, count, known, True)

    def list_values(self, start: Index, count: Index, known: Floats, ranked: Flag) -> None:
        """Keep those of `count` values that have rows. Unless they are `ranked`, their places are their ranks."""
        classes, width = self.workspace.class_count, self.workspace.width
        size: Index = 0
        for c in range(width):
            known[c] = 0
        for place in range(count):
            weight: float = 0
            for c in range(classes):
                weight += self.cells[start + c]
                known[c] += self.cells[start + c]
            if width > classes:
                known[classes] += self.cells[start + classes]
            self.ranks[size] = self.ranks[place] if ranked else place
            self.weights[size] = weight
            self.starts[size] = start
            size += weight > 0
            start += width
        self.size = size
