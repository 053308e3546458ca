"""A table's input columns as the grower sees them.

A number's *rank* is its code in the table, and so is a label's; a missing value's is the column's size. A column with
few values is *counted* at each node. The others are put in *order*.
"""

import cython
import numpy as np

if not cython.compiled:
    from treecli.kernels.arrays import Bytes, Flag, Floats, Index, IntGrid, Ints, Longs
    from treecli.kernels.constants import FEW_VALUES, GAP, ROW_MASK


class Columns:
    """What is fixed while one tree grows. Folds share the ranks, but only `present` values shape a tree."""

    def __init__(
        self, codes: IntGrid, values: Floats, starts: Longs, attribute: Ints, nominal: Bytes, size: Ints, classes: Index
    ) -> None:
        """The first three are those of a `Table`. The next three describe each column."""
        self.codes, self.values = codes, values
        self.attribute, self.nominal, self.size = attribute, nominal, size
        self.count, self.classes = attribute.shape[0], classes
        self.first: Longs = np.asarray(starts)[np.asarray(attribute)]  # where each column's values start
        self.present: Bytes = np.zeros(values.shape[0], np.uint8)  # in the training rows
        self.reach: Ints = np.zeros(self.count, np.int32)  # ranks further apart than this are surely past the gap
        self.gap_share = 1.0  # the most that is missing of any column, if the caller knows
        self.most_labels = np.asarray(size)[np.asarray(nominal, bool)].max(initial=2)

        few = np.asarray(size) <= FEW_VALUES
        self.counted: Ints = np.flatnonzero(few).astype(np.int32)
        self.ordered: Ints = np.flatnonzero(~few).astype(np.int32)
        self.slot: Ints = np.full(self.count, -1, np.int32)  # position among the counted columns
        self.lane: Ints = np.zeros(self.count, np.int32)  # 1 + position among the ordered columns
        for position in range(self.counted.shape[0]):
            self.slot[self.counted[position]] = position
        for position in range(self.ordered.shape[0]):
            self.lane[self.ordered[position]] = position + 1

    def meet(self, rows: Ints, gap: Flag, part: Index, parts: Index) -> None:
        """Go through a share of the columns, to see what values the training rows have."""
        with cython.nogil:
            for column in range(self.count * part // parts, self.count * (part + 1) // parts):
                position, first, size = self.attribute[column], self.first[column], self.size[column]
                if not self.nominal[column]:
                    _mark(self.codes[position], rows, self.present[first : first + size + 1])
                    self.reach[column] = self._reach(column) if gap else 0

    def midpoint(self, column: Index, below: Index, above: Index) -> float:
        """Halfway between two values, and certainly below the second."""
        low, high = self.values[self.first[column] + below], self.values[self.first[column] + above]
        middle = low / 2 + high / 2
        return middle if low <= middle < high else low

    def cut(self, column: Index, below: Index, above: Index) -> Index:
        """The highest rank that is not above the midpoint."""
        first, middle = self.first[column], self.midpoint(column, below, above)
        while above - below > 1:
            probe = (below + above) // 2
            if self.values[first + probe] <= middle:
                below = probe
            else:
                above = probe
        return below

    def observed(self, column: Index, cut: Index) -> float:
        """The largest training value up to a rank."""
        place = self.first[column] + cut
        while not self.present[place]:
            place -= 1
        return self.values[place]

    def _reach(self, column: Index) -> Index:
        """The most values that lie within the gap above any one; 0 where the gap would hide the column's detail."""
        end = self.first[column] + self.size[column]
        reach: Index = 0
        pairs: Index = 0
        close_pairs: Index = 0
        previous: Index = -1
        for place in range(self.first[column], end):
            if not self.present[place]:
                continue
            if previous >= 0:
                pairs += 1
                close_pairs += self.values[place] <= self.values[previous] + GAP
            previous = place
            while place + reach + 1 < end and self.values[place + reach + 1] <= self.values[place] + GAP:
                reach += 1
        return 0 if 2 * close_pairs > pairs else reach


def _mark(codes: Ints, rows: Ints, present: Bytes) -> None:
    for i in range(rows.shape[0]):
        present[min(codes[rows[i]] & ROW_MASK, present.shape[0] - 1)] = True
