"""The rows of a growing tree, as a stack of segments.

A segment holds the rows of one node, or of several sibling nodes, at the same places in every lane. Lane 0 lists the
*items*: the rows in their first order, each with its branch and, in `weights`, its weight. Each other lane lists the
same rows in the order of a column. Only the top segment is worked on, so it has room to grow when a row with a missing
value goes both ways.

Lanes take twice the table's memory. A *lean* workspace has just one for each thread, and sorts into it at each node.
"""

from __future__ import annotations

from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from treecli.kernels.arrays import ByteGrid, Bytes, Flag, Floats, Index, Ints, Long, LongGrid, Longs
    from treecli.kernels.columns import Columns
    from treecli.kernels.constants import CLASS_MASK, CLASS_SHIFT, EVERY_BRANCH, RANK_SHIFT, ROW_MASK


class Workspace:
    def __init__(self, columns: Columns, rows: Index, lean_lanes: Index = 0) -> None:
        capacity = rows + int(rows * min(4 * columns.gap_share, 0.5)) + 8  # seldom outgrown
        self.columns = columns
        self.rows = rows
        self.lean = lean_lanes > 0
        self.kept_lanes = 0 if self.lean else columns.ordered.shape[0]
        self.entries: LongGrid = np.empty((1 + self.kept_lanes + lean_lanes, capacity), np.int64)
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

    def load(self, table_rows: Ints, classes: Ints, weights: Floats, part: Index, parts: Index) -> None:
        """Take a share of the rows from the table. `classes` go by the table's rows, and `weights` by these."""
        self.table_rows = table_rows
        with cython.nogil:
            for block in range(self.rows * part // parts, self.rows * (part + 1) // parts, 1024):
                end = min(block + 1024, self.rows * (part + 1) // parts)
                for row in range(block, end):
                    self.entries[0, row] = cython.cast(Long, classes[table_rows[row]]) << CLASS_SHIFT | row
                    self.weights[row] = weights[row]
                for slot in range(self.codes.shape[1]):
                    column = self.columns.counted[slot]
                    position, size = self.columns.attribute[column], self.columns.size[column]
                    for row in range(block, end):
                        self.codes[row, slot] = min(self.columns.codes[position, table_rows[row]] & ROW_MASK, size)

    def rows_in_focus(self) -> tuple[Any, Any]:
        """Those of the table, and their weights, for a workspace that was loaded from it."""
        items = np.asarray(self.entries)[0, self.start : self.end]
        return np.asarray(self.table_rows)[items & ROW_MASK], np.array(self.weights[self.start : self.end])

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
            for lane in range(1, self.kept_lanes + 1):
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
        slot, lane, size = self.columns.slot[column], self.columns.lane[column], self.columns.size[column]
        if slot >= 0:
            for i in range(self.start, self.end):
                row = self.entries[0, i] & ROW_MASK
                self.by_row[row] = self.codes[row, slot]
        elif self.lean:
            for i in range(self.start, self.end):
                row = self.entries[0, i] & ROW_MASK
                code = self.columns.codes[self.columns.attribute[column], self.table_rows[row]]
                self.by_row[row] = min(code & ROW_MASK, size)
        else:
            for i in range(self.start, self.end):
                entry = self.entries[lane, i]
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
        if lower + upper >= self.weights.shape[0]:
            self._enlarge((lower + upper) * 5 // 4)
        for i in range(upper):
            self.entries[0, lower + i] = self.spare[i]
            self.weights[lower + i] = self.spare_weights[i]
        self.end = lower + upper
        return lower

    def peel_lanes(self, start: Index, end: Index, part: Index, parts: Index, spare: Longs) -> None:
        for lane in range(self.kept_lanes * part // parts, self.kept_lanes * (part + 1) // parts):
            _peel_lane(self.entries, lane + 1, start, end, self.side, spare)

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
        for lane in range(1, self.kept_lanes + 1):
            _copy_lane(self.entries, lane, start, end, self.side)
        return top

    def _enlarge(self, capacity: Index) -> int:
        with cython.gil:
            entries = np.empty((self.entries.shape[0], capacity), np.int64)
            entries[: 1 + self.kept_lanes, : self.entries.shape[1]] = np.asarray(self.entries)[: 1 + self.kept_lanes]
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
