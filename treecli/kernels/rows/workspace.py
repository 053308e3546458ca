"""The rows of a growing tree, as a stack of segments. Read this before any other part of the grower.

An *entry* packs all that a scan needs to know of a row into one integer, so that the scan reads memory in order:

    bit 62            37 36        26 25             0
       | rank, or branch |    class    |      row      |

`entries[0]` is the *row list*. It has the rows in their first order, with their weights beside them in `weights`, and
after a split the top field says which branch each took. Every other line of `entries` is the *presorted index* of one
ordered attribute: the same rows by rising rank, with the missing values last.

A *segment* is a range of places that holds the rows of one node, or of several siblings, in every line. Segments lie
on a stack and only the top one is worked on, so it has room to grow when a row goes both ways. Here five rows are split
at x <= 4. Row 3 has no x, and so goes to both children, in proportion to the other rows:

    row   0  1  2  3  4                 before          after: x <= 4     x > 4 (the top)
    x     7  2  9  ?  4    row list     0 1 2 3 4              1  3   4   0  2  3
    y     5  8  1  3  6    weights      1 1 1 1 1              1 0.5  1   1  1 0.5
                           index of x   1 4 0 2 3              1  4   3   0  2  3
                           index of y   2 3 0 4 1              3  4   1   2  3  0

The partition is stable, so each child's indexes are in order without another sort.

The indexes take twice the table's memory. A workspace that is not `presorted` has only one line for each thread, and
each attribute is sorted into that at each node.

Nothing checks bounds, and these invariants stand in for that:

- `data/limits.py` keeps rows, classes and ranks small enough for their fields.
- A segment has each row at most once. So it is never longer than `rows`, and arrays by row can describe it.
- Loops that filter write each entry first and then decide whether to move on, which avoids a branch that the processor
  could not predict. They may write one place past their result, so `spare` has `rows + 1` places, and the capacity of
  `entries` stays above the end of the top segment.
"""

from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from treecli.kernels.arrays import ByteGrid, Bytes, Flag, Floats, Index, Ints, Long, LongGrid, Longs
    from treecli.kernels.constants import CLASS_AND_ROW, CLASS_MASK, CLASS_SHIFT, EVERY_BRANCH, RANK_SHIFT, ROW_MASK
    from treecli.kernels.rows.columns import Columns


class Workspace:
    """Its rows are numbered from 0, whatever their numbers in the table."""

    def __init__(self, columns: Columns, rows: Index, sorting_threads: Index = 0) -> None:
        """With `sorting_threads` it has a line for each of those, in place of the presorted indexes."""
        copies = int(rows * min(4 * columns.missing_share, 0.5))  # a guess at the rows that go both ways
        capacity = rows + copies + 1  # The last place is for the write past the end.
        self.columns = columns
        self.rows = rows
        self.presorted = sorting_threads == 0
        self.indexes = columns.ordered.shape[0] if self.presorted else 0
        self.entries: LongGrid = np.empty((1 + self.indexes + sorting_threads, capacity), np.int64)
        self.weights: Floats = np.empty(capacity)
        self.spare: Longs = np.empty(rows + 1, np.int64)
        self.spare_weights: Floats = np.empty(rows + 1)

        # These go by row.
        self.table_rows: Ints = np.empty(rows, np.int32)
        slots = 0 if columns.sparse else columns.counted.shape[0]
        self.codes: ByteGrid = np.empty((rows, slots), np.uint8)  # the counted attributes' ranks
        self.targets: Floats = np.empty(rows * columns.numeric_target)
        self.by_row: Ints = np.empty(rows, np.int32)
        self.side: Bytes = np.empty(rows, np.uint8)

        # These describe the current node. Its classes are numbered afresh, so that absent ones cost nothing.
        self.start = self.end = self.class_count = self.width = 0
        self.total = self.squared_weights = 0.0
        self.variance = 1.0  # of a numeric target
        self.unit_weights = True
        self.shares: Floats = np.ones(2)  # Picking a row's from these avoids a jump that could not be predicted.
        self.present: Ints = np.empty(columns.class_count, np.int32)  # the class that each local number stands for
        self.local: Ints = np.full(columns.class_count, -1, np.int32)
        # The first `width` are the class weights and, for a numeric target, the sum of the deviations.
        self.statistics: Floats = np.empty(columns.class_count + 1)
        self.row_weight: Floats = np.empty(rows)  # It is left unset under `unit_weights`.
        self.deviation: Floats = np.empty(self.targets.shape[0])  # from the node's mean, times the row's weight

    def load(self, table_rows: Ints, weights: Floats, part: Index, parts: Index) -> None:
        """Take a share of the given rows, and their weights, from the table."""
        with cython.nogil:
            # A block of `codes` stays in the cache while one attribute after another is written to it.
            for block in range(self.rows * part // parts, self.rows * (part + 1) // parts, 1024):
                end = min(block + 1024, self.rows * (part + 1) // parts)
                for row in range(block, end):
                    self.entries[0, row] = cython.cast(Long, self.columns.classes[table_rows[row]]) << CLASS_SHIFT | row
                    self.table_rows[row], self.weights[row] = table_rows[row], weights[row]
                if self.columns.numeric_target:
                    for row in range(block, end):
                        self.targets[row] = self.columns.targets[table_rows[row]]
                for slot in range(self.codes.shape[1]):
                    attribute = self.columns.counted[slot]
                    size = self.columns.size[attribute]
                    for row in range(block, end):
                        self.codes[row, slot] = min(self.columns.codes[attribute, table_rows[row]] & ROW_MASK, size)

    def current_rows(self) -> tuple[Any, Any]:
        """The table's rows at the current node, and their weights."""
        entries = np.asarray(self.entries)[0, self.start : self.end]
        return np.asarray(self.table_rows)[entries & ROW_MASK], np.array(self.weights[self.start : self.end])

    def select(self, weights: Floats) -> Workspace:
        """Copy the rows of this unused workspace whose entry in `weights` is above 0, and give them those weights."""
        kept: Longs = np.flatnonzero(np.asarray(weights) != 0).astype(np.int64, copy=False)
        chosen = Workspace(self.columns, kept.shape[0])
        new_rows: Ints = np.full(self.rows, -1, np.int32)  # This is not `by_row`, so that threads can select at once.
        with cython.nogil:
            for row in range(kept.shape[0]):
                new_rows[kept[row]] = row
                chosen.weights[row] = weights[kept[row]]
        self._copy_rows(0, self.rows, new_rows, chosen)
        return chosen

    def extract(self) -> Workspace:
        """Copy the current node's rows. With small numbers again, their arrays fit the processor's cache."""
        chosen = Workspace(self.columns, self.end - self.start)
        with cython.nogil:
            for i in range(self.start, self.end):
                self.by_row[self.entries[0, i] & ROW_MASK] = i - self.start
                chosen.weights[i - self.start] = self.weights[i]
        self._copy_rows(self.start, self.end, self.by_row, chosen)
        return chosen

    def _copy_rows(self, start: Index, end: Index, new_rows: Ints, target: Workspace) -> None:
        """Copy a segment's rows under their numbers in `new_rows`, where -1 leaves a row out."""
        source: LongGrid = self.entries
        copy: LongGrid = target.entries
        codes: ByteGrid = self.codes
        copied_codes: ByteGrid = target.codes
        place: Index
        with cython.nogil:
            for i in range(start, end):
                row = source[0, i] & ROW_MASK
                place = new_rows[row]
                if place >= 0:
                    copy[0, place] = (source[0, i] & CLASS_AND_ROW) - row + place
                    target.table_rows[place] = self.table_rows[row]
                    for slot in range(codes.shape[1]):
                        copied_codes[place, slot] = codes[row, slot]
                    if self.columns.numeric_target:
                        target.targets[place] = self.targets[row]
            for index in range(1, self.indexes + 1):
                place = 0
                for i in range(start, end):
                    row = source[index, i] & ROW_MASK
                    copy[index, place] = source[index, i] - row + new_rows[row]
                    place += new_rows[row] >= 0

    def set_current(self, start: Index, end: Index, share: float) -> None:
        """Make a segment the current node. Its rows that took every branch keep `share` of their weight."""
        for c in range(self.class_count):
            self.local[self.present[c]] = -1
        self.start, self.end, self.class_count = start, end, 0
        self.shares[1] = share
        fractions: Index = 0
        for i in range(start, end):
            entry = self.entries[0, i]
            self.weights[i] *= self.shares[cython.cast(Index, entry >> RANK_SHIFT == EVERY_BRANCH)]
            own = (entry >> CLASS_SHIFT) & CLASS_MASK
            if self.local[own] < 0:
                self.local[own] = self.class_count
                self.present[self.class_count] = own
                self.statistics[self.class_count] = 0
                self.class_count += 1
            self.statistics[self.local[own]] += self.weights[i]
            fractions += self.weights[i] != 1
        self.unit_weights = fractions == 0
        squares: float = end - start if self.unit_weights else 0
        if not self.unit_weights:
            for i in range(start, end):
                self.row_weight[self.entries[0, i] & ROW_MASK] = self.weights[i]
                squares += self.weights[i] * self.weights[i]
        self.squared_weights = squares
        self.total = 0
        for c in range(self.class_count):
            self.total += self.statistics[c]
        self.width = self.class_count
        if self.columns.numeric_target and end > start:
            self._centre_targets()

    def _centre_targets(self) -> None:
        """Measure the targets from the node's own mean, so that no digits cancel however large that is."""
        origin = self.targets[self.entries[0, self.start] & ROW_MASK]  # With it, equal targets give exactly 0.
        mean: float = 0
        for i in range(self.start, self.end):
            mean += self.weights[i] * (self.targets[self.entries[0, i] & ROW_MASK] - origin)
        mean /= self.total
        total: float = 0
        squares: float = 0
        for i in range(self.start, self.end):
            row = self.entries[0, i] & ROW_MASK
            distance = self.targets[row] - origin - mean
            self.deviation[row] = self.weights[i] * distance
            total += self.deviation[row]
            squares += self.deviation[row] * distance
        self.statistics[1], self.width, self.variance = total, 2, squares / self.total

    def has_known_rows(self, attribute: Index, enough: float) -> Flag:
        """Whether enough of the current node's rows have a value. Without `row_counts`, their weights decide alone."""
        if self.columns.row_counts.shape[0] == 0:
            return True
        for i in range(self.start, self.end):
            row = self.table_rows[self.entries[0, i] & ROW_MASK]
            if self.columns.codes[attribute, row] >= 0:
                enough -= self.columns.row_counts[row]
                if enough <= 0:
                    return True
        return False

    def read_ranks(self, attribute: Index) -> None:
        """Put the rank of each of the current node's rows in `by_row`."""
        slot, index = self.columns.slot[attribute], self.columns.index[attribute]
        if slot >= 0 and not self.columns.sparse:
            for i in range(self.start, self.end):
                row = self.entries[0, i] & ROW_MASK
                self.by_row[row] = self.codes[row, slot]
        elif slot < 0 and self.presorted:
            for i in range(self.start, self.end):
                entry = self.entries[index, i]
                self.by_row[entry & ROW_MASK] = entry >> RANK_SHIFT
        else:
            for i in range(self.start, self.end):
                row = self.entries[0, i] & ROW_MASK
                self.by_row[row] = self.columns.rank(attribute, self.table_rows[row])

    def partition_rows(self, start: Index, end: Index, sides: Bytes) -> Index:
        """Turn the top segment of the row list into two. `partition_indexes` must then do the same to the indexes.

        The rows of branch b go to the segments in `sides[b + 1]`, and those that take every branch to `sides[0]`.
        Return where the upper segment starts, and leave where it ends in `self.end`.
        """
        lower = start
        upper: Index = 0
        for i in range(start, end):
            entry, weight = self.entries[0, i], self.weights[i]
            side = cython.cast(Index, sides[((entry >> RANK_SHIFT) + 1) & EVERY_BRANCH])
            self.side[entry & ROW_MASK] = side
            self.entries[0, lower] = self.spare[upper] = entry
            self.weights[lower] = self.spare_weights[upper] = weight
            lower += side & 1
            upper += side >> 1
        if lower + upper >= self.weights.shape[0]:
            self._enlarge((lower + upper) * 5 // 4 + 1)
        for i in range(upper):
            self.entries[0, lower + i] = self.spare[i]
            self.weights[lower + i] = self.spare_weights[i]
        self.end = lower + upper
        return lower

    def partition_indexes(self, start: Index, end: Index, part: Index, parts: Index, spare: Longs) -> None:
        """Follow the last `partition_rows` in a share of the indexes. Each thread brings its own `spare`."""
        for index in range(self.indexes * part // parts, self.indexes * (part + 1) // parts):
            _partition_index(self.entries, index + 1, start, end, self.side, spare)

    def copy_branch(self, start: Index, end: Index, branch: Index, with_missing: Flag) -> Index:
        """Copy one branch's row list above the top segment, which stays as it is. Return where the copy ends."""
        if 2 * end - start >= self.weights.shape[0]:
            self._enlarge(4 * end)
        also: Index = EVERY_BRANCH if with_missing else branch
        top = end
        for i in range(start, end):
            entry = self.entries[0, i]
            taken: Index = (entry >> RANK_SHIFT == branch) | (entry >> RANK_SHIFT == also)
            self.side[entry & ROW_MASK] = taken
            self.entries[0, top], self.weights[top] = entry, self.weights[i]
            top += taken
        return top

    def copy_index(self, index: Index, start: Index, end: Index) -> None:
        """Follow the last `copy_branch` in one index."""
        _copy_index(self.entries, index, start, end, self.side)

    def _enlarge(self, capacity: Index) -> int:
        """This moves `entries` and `weights`, so no other thread may be using the workspace."""
        with cython.gil:
            entries = np.empty((self.entries.shape[0], capacity), np.int64)
            entries[: 1 + self.indexes, : self.entries.shape[1]] = np.asarray(self.entries)[: 1 + self.indexes]
            self.entries = entries
            self.weights = np.resize(self.weights, capacity)
        return 0


def _copy_index(entries: LongGrid, index: Index, start: Index, end: Index, taken: Bytes) -> None:
    top = end
    for i in range(start, end):
        entry = entries[index, top] = entries[index, i]
        top += cython.cast(Index, taken[entry & ROW_MASK])


def _partition_index(entries: LongGrid, index: Index, start: Index, end: Index, side: Bytes, spare: Longs) -> None:
    lower = start
    upper: Index = 0
    for i in range(start, end):
        entry = entries[index, i]
        goes: Index = cython.cast(Index, side[entry & ROW_MASK])
        entries[index, lower] = spare[upper] = entry
        lower += goes & 1
        upper += goes >> 1
    for i in range(upper):
        entries[index, lower + i] = spare[i]
