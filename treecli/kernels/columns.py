"""Columns as the grower sees them: every value is a rank, from one sort.

A number's rank is its position among the column's distinct values, a label's is its code, and a missing value's is
the column's size. A column with few values is *counted* at each node. The others are kept in *order*.
"""

import cython
import numpy as np

if not cython.compiled:
    from math import isnan

    from treecli.kernels.arrays import Bytes, Flag, FloatGrid, Floats, Index, Ints, Long, LongGrid, Longs
    from treecli.kernels.constants import FEW_VALUES, GAP, RANK_SHIFT, ROW_MASK


def sort_keys(numbers: Floats, bits: Longs, row_mask: Long, keys: Longs) -> int:
    """Give each known number a key of its leading bits and its row: plain keys sort far faster than `argsort` runs."""
    known: Index = 0
    magnitude: Long = 0x7FFFFFFFFFFFFFFF
    with cython.nogil:
        for row in range(numbers.shape[0]):
            rising = bits[row] ^ ((bits[row] >> 63) & magnitude)
            keys[known] = (rising & ~row_mask) | row
            known += not isnan(numbers[row])
    return known


def assign_ranks(numbers: Floats, keys: Longs, row_mask: Long, values: Floats, ranks: Ints) -> int:
    """Fill in the distinct values and each row's rank from sorted keys. Return the number of values.

    Numbers that share their leading bits are put in order here. If too many do, give up and return -1.
    """
    known = keys.shape[0]
    moves_left: Index = 8 * known
    size: Index = 0
    with cython.nogil:
        for i in range(known):
            values[i] = numbers[keys[i] & row_mask]
        for i in range(1, known):
            j = i
            while j > 0 and values[j - 1] > values[j] and moves_left > 0:
                values[j - 1], values[j] = values[j], values[j - 1]
                keys[j - 1], keys[j] = keys[j], keys[j - 1]
                moves_left -= 1
                j -= 1
        previous = values[0]
        for i in range(known):
            value = values[i]
            size += value != previous
            values[size] = previous = value
            ranks[keys[i] & row_mask] = size
    return size + 1 if moves_left > 0 else -1


class Columns:
    """What is fixed about each input column while one tree grows. All of it comes from the training rows alone."""

    def __init__(self, attribute: Ints, nominal: Bytes, rows: Index, classes: Index) -> None:
        self.count = attribute.shape[0]
        self.classes = classes
        self.attribute = attribute
        self.nominal = nominal
        self.size: Ints = np.zeros(self.count, np.int32)
        self.values: FloatGrid = np.empty((self.count, rows))  # only the first `size` of each take up memory
        self.reach: Ints = np.zeros(self.count, np.int32)  # ranks further apart than this are surely past the gap
        self.slot: Ints = np.full(self.count, -1, np.int32)  # position among the counted columns
        self.counted: Ints = np.zeros(0, np.int32)
        self.ordered: Ints = np.zeros(0, np.int32)

    def load(
        self, column: Index, ranks: Ints, values: Floats, rows: Ints, entries: LongGrid, codes: Bytes, gap: Flag
    ) -> None:
        """Store the given rows of a column: as `codes` if it has few values, or else in order in its lane of `entries`.

        `ranks` and `values` are those of the whole table. A nominal column's values are its codes.
        """
        missing = values.shape[0]
        counts: Ints = np.zeros(missing + 1, np.int32)
        renumbered: Ints = np.arange(missing + 1, dtype=np.int32)
        with cython.nogil:
            size = missing
            if not self.nominal[column] or size > FEW_VALUES:
                for i in range(rows.shape[0]):
                    counts[min(ranks[rows[i]] & ROW_MASK, missing)] += 1
            if not self.nominal[column]:
                size = self._keep_present(column, values, counts, renumbered)
            self.size[column] = size
            if gap and not self.nominal[column]:
                self.reach[column] = self._reach(column)
            if size <= FEW_VALUES:
                for i in range(rows.shape[0]):
                    codes[i] = renumbered[min(ranks[rows[i]] & ROW_MASK, missing)]
            else:
                start: Index = 0
                for rank in range(missing + 1):
                    start += counts[rank]
                    counts[rank] = start - counts[rank]
                for i in range(rows.shape[0]):
                    rank = min(ranks[rows[i]] & ROW_MASK, missing)
                    place = counts[rank]
                    counts[rank] = place + 1
                    entries[column + 1, place] = cython.cast(Long, renumbered[rank]) << RANK_SHIFT | entries[0, i]

    def finish_loading(self) -> None:
        few = np.asarray(self.size) <= FEW_VALUES
        self.counted = np.flatnonzero(few).astype(np.int32)
        self.ordered = np.flatnonzero(~few).astype(np.int32)
        for slot in range(self.counted.shape[0]):
            self.slot[self.counted[slot]] = slot

    def midpoint(self, column: Index, below: Index, above: Index) -> float:
        """Halfway between two values, and certainly below the second."""
        low, high = self.values[column, below], self.values[column, above]
        middle = low / 2 + high / 2
        return middle if low <= middle < high else low

    def observed(self, column: Index, below: Index, above: Index) -> float:
        """The largest training value that is not above the midpoint."""
        middle = self.midpoint(column, below, above)
        while above - below > 1:
            probe = (below + above) // 2
            if self.values[column, probe] <= middle:
                below = probe
            else:
                above = probe
        return self.values[column, below]

    def _keep_present(self, column: Index, values: Floats, counts: Ints, renumbered: Ints) -> Index:
        size: Index = 0
        for rank in range(values.shape[0]):
            renumbered[rank] = size
            if counts[rank]:
                self.values[column, size] = values[rank]
                size += 1
        renumbered[values.shape[0]] = size
        return size

    def _reach(self, column: Index) -> Index:
        """The most values that lie within the gap above any one; 0 where the gap would hide the column's detail."""
        size = self.size[column]
        reach: Index = 0
        close_pairs: Index = 0
        for rank in range(size - 1):
            limit = self.values[column, rank] + GAP
            close_pairs += self.values[column, rank + 1] <= limit
            while rank + reach + 1 < size and self.values[column, rank + reach + 1] <= limit:
                reach += 1
        return 0 if 2 * close_pairs > size - 1 else reach
