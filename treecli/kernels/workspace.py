"""The rows of a growing tree, as a stack of segments.

A segment holds the rows of one node, or of several sibling nodes, at the same places in every lane. Lane 0 lists the
*items*: the rows in their first order, each with its branch and, in `weights`, its weight. Lane c + 1 lists the same
rows in the order of column c, if that column is kept in order. Only the top segment is worked on, so it has room to
grow when a row with a missing value goes both ways.
"""

from __future__ import annotations

import cython
import numpy as np

if not cython.compiled:
    from treecli.kernels.arrays import ByteGrid, Bytes, Flag, Floats, Index, Ints, Long, LongGrid, Longs
    from treecli.kernels.columns import Columns
    from treecli.kernels.constants import CLASS_MASK, CLASS_SHIFT, EVERY_BRANCH, RANK_SHIFT, ROW_MASK


class Workspace:
    def __init__(self, columns: Columns, rows: Index) -> None:
        capacity = rows + rows // 2 + 64  # what is never written takes up no memory
        self.columns = columns
        self.rows = rows
        self.entries: LongGrid = np.empty((columns.count + 1, capacity), np.int64)
        self.weights: Floats = np.empty(capacity)
        self.codes: ByteGrid = np.empty((rows, columns.counted.shape[0]), np.uint8)  # [row, slot]
        self.row_weight: Floats = np.empty(rows)  # in the node in focus, unless it is whole
        self.by_row: Ints = np.empty(rows, np.int32)
        self.side: Bytes = np.empty(rows, np.uint8)
        self.spare: Longs = np.empty(rows + 1, np.int64)
        self.spare_weights: Floats = np.empty(rows + 1)

        # The node in focus. Its classes are numbered afresh, so that absent ones cost nothing.
        self.start = self.end = self.class_count = 0
        self.total = 0.0
        self.whole = True  # every weight is 1
        self.present: Ints = np.empty(columns.classes, np.int32)
        self.local: Ints = np.full(columns.classes, -1, np.int32)
        self.class_weights: Floats = np.empty(columns.classes)

    def load_items(self, classes: Ints, weights: Floats) -> None:
        with cython.nogil:
            for row in range(self.rows):
                self.entries[0, row] = cython.cast(Long, classes[row]) << CLASS_SHIFT | row
                self.weights[row] = weights[row]

    def select(self, weights: Floats) -> Workspace:
        """A new workspace with the rows of this unused one whose entry in `weights` is above 0, at those weights."""
        kept: Longs = np.flatnonzero(np.asarray(weights)).astype(np.int64, copy=False)
        chosen = Workspace(self.columns, kept.shape[0])
        numbers: Ints = np.full(self.rows, -1, np.int32)  # not `by_row`, so that threads can select at once
        with cython.nogil:
            for row in range(kept.shape[0]):
                numbers[kept[row]] = row
                chosen.weights[row] = weights[kept[row]]
        self._copy_rows(0, self.rows, numbers, chosen)
        return chosen

    def extract(self) -> Workspace:
        """A new workspace with the node in focus, its rows numbered from 0 so that they fit the processor's cache."""
        chosen = Workspace(self.columns, self.end - self.start)
        with cython.nogil:
            for i in range(self.start, self.end):
                self.by_row[self.entries[0, i] & ROW_MASK] = i - self.start
                chosen.weights[i - self.start] = self.weights[i]
        self._copy_rows(self.start, self.end, self.by_row, chosen)
        return chosen

    def _copy_rows(self, start: Index, end: Index, numbers: Ints, target: Workspace) -> None:
        source: LongGrid = self.entries
        copy: LongGrid = target.entries
        codes: ByteGrid = self.codes
        copied_codes: ByteGrid = target.codes
        place: Index
        with cython.nogil:
            for i in range(start, end):
                row = source[0, i] & ROW_MASK
                place = numbers[row]
                if place >= 0:
                    copy[0, place] = (source[0, i] & (cython.cast(Long, CLASS_MASK) << CLASS_SHIFT)) | place
                    for slot in range(codes.shape[1]):
                        copied_codes[place, slot] = codes[row, slot]
            for position in range(self.columns.ordered.shape[0]):
                lane = self.columns.ordered[position] + 1
                place = 0
                for i in range(start, end):
                    row = source[lane, i] & ROW_MASK
                    copy[lane, place] = source[lane, i] - row + numbers[row]
                    place += numbers[row] >= 0

    def focus(self, start: Index, end: Index, share: float) -> None:
        """Make a segment the node in focus. Its rows that took every branch keep `share` of their weight."""
        for c in range(self.class_count):
            self.local[self.present[c]] = -1
        self.start, self.end, self.class_count = start, end, 0
        fractions: Index = 0
        for i in range(start, end):
            item = self.entries[0, i]
            if item >> RANK_SHIFT == EVERY_BRANCH:
                self.weights[i] *= share
            label = (item >> CLASS_SHIFT) & CLASS_MASK
            if self.local[label] < 0:
                self.local[label] = self.class_count
                self.present[self.class_count] = label
                self.class_weights[self.class_count] = 0
                self.class_count += 1
            self.class_weights[self.local[label]] += self.weights[i]
            fractions += self.weights[i] != 1
        self.whole = fractions == 0
        if not self.whole:
            for i in range(start, end):
                self.row_weight[self.entries[0, i] & ROW_MASK] = self.weights[i]
        self.total = 0
        for c in range(self.class_count):
            self.total += self.class_weights[c]

    def read_ranks(self, column: Index) -> None:
        """Put each row's rank in `by_row`, for the node in focus."""
        slot = self.columns.slot[column]
        if slot >= 0:
            for i in range(self.start, self.end):
                row = self.entries[0, i] & ROW_MASK
                self.by_row[row] = self.codes[row, slot]
        else:
            for i in range(self.start, self.end):
                entry = self.entries[column + 1, i]
                self.by_row[entry & ROW_MASK] = entry >> RANK_SHIFT

    def peel_items(self, start: Index, end: Index, sides: Bytes, missing_side: Index) -> Index:
        """Turn the top segment's items into two segments, in the same order. `peel_lanes` then does the same.

        `sides` says of each branch where its rows go: 1 to the lower segment, 2 to the upper, 3 to both, 0 nowhere.
        Return where the upper segment starts, and leave where it ends in `self.end`.
        """
        lower = start
        upper: Index = 0
        for i in range(start, end):
            item, weight = self.entries[0, i], self.weights[i]
            branch = item >> RANK_SHIFT
            side: Index = missing_side if branch == EVERY_BRANCH else cython.cast(Index, sides[branch])
            self.side[item & ROW_MASK] = side
            self.entries[0, lower] = self.spare[upper] = item
            self.weights[lower] = self.spare_weights[upper] = weight
            lower += side & 1
            upper += side >> 1
        if lower + upper > self.weights.shape[0]:
            self._enlarge(2 * (lower + upper))
        for i in range(upper):
            self.entries[0, lower + i] = self.spare[i]
            self.weights[lower + i] = self.spare_weights[i]
        self.end = lower + upper
        return lower

    def peel_lanes(self, start: Index, end: Index, first: Index, last: Index, spare: Longs) -> None:
        for position in range(first, last):
            _peel_lane(self.entries, self.columns.ordered[position] + 1, start, end, self.side, spare)

    def copy_branch(self, start: Index, end: Index, branch: Index, with_missing: Flag) -> Index:
        """Put a copy of one branch's rows above the top segment, which stays as it is. Return where the copy ends."""
        if 2 * end - start >= self.weights.shape[0]:
            self._enlarge(4 * end)
        also: Index = EVERY_BRANCH if with_missing else branch
        top = end
        for i in range(start, end):
            item = self.entries[0, i]
            taken: Index = (item >> RANK_SHIFT == branch) | (item >> RANK_SHIFT == also)
            self.side[item & ROW_MASK] = taken
            self.entries[0, top], self.weights[top] = item, self.weights[i]
            top += taken
        for position in range(self.columns.ordered.shape[0]):
            _copy_lane(self.entries, self.columns.ordered[position] + 1, start, end, self.side)
        return top

    def _enlarge(self, capacity: Index) -> int:
        with cython.gil:
            used = self.weights.shape[0]
            lanes = [0, *(np.asarray(self.columns.ordered) + 1)]
            entries = np.empty((self.columns.count + 1, capacity), np.int64)
            for lane in lanes:
                entries[lane, :used] = np.asarray(self.entries)[lane]
            self.entries = entries
            self.weights = np.resize(self.weights, capacity)
        return 0


def _copy_lane(entries: LongGrid, lane: Index, start: Index, end: Index, taken: Bytes) -> None:
    top = end
    for i in range(start, end):
        entry = entries[lane, top] = entries[lane, i]
        top += cython.cast(Index, taken[entry & ROW_MASK])


def _peel_lane(entries: LongGrid, lane: Index, start: Index, end: Index, side: Bytes, spare: Longs) -> None:
    lower = start
    upper: Index = 0
    for i in range(start, end):
        # Writing to both sides and moving on in one avoids a branch that the processor could not predict.
        entry = entries[lane, i]
        goes: Index = cython.cast(Index, side[entry & ROW_MASK])
        entries[lane, lower] = spare[upper] = entry
        lower += goes & 1
        upper += goes >> 1
    for i in range(upper):
        entries[lane, lower + i] = spare[i]
