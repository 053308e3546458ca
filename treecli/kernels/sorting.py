"""Putting a workspace's rows in the order of a column, by a radix sort of their ranks."""

import cython
import numpy as np

if not cython.compiled:
    from treecli.kernels.arrays import Index, Ints, Long, Longs
    from treecli.kernels.constants import RANK_SHIFT, ROW_MASK, WIDEST_DIGIT
    from treecli.kernels.workspace import Workspace


class Sorter:
    """One thread's."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.spare: Longs = np.empty(workspace.rows + 1, np.int64)
        self.counts: Ints = np.empty(min(1 << WIDEST_DIGIT, 2 * workspace.rows + 16), np.int32)

    def fill_lanes(self, part: Index, parts: Index) -> None:
        """A share of the lanes of a workspace that has just been loaded."""
        ordered: Ints = self.workspace.columns.ordered
        with cython.nogil:
            for position in range(ordered.shape[0] * part // parts, ordered.shape[0] * (part + 1) // parts):
                self.sort(ordered[position], position + 1, 0, self.workspace.rows)

    def sort(self, column: Index, lane: Index, start: Index, end: Index) -> None:
        """Fill a segment of a lane. Rows of equal rank stay in the order of the items."""
        size, position = self.workspace.columns.size[column], self.workspace.columns.attribute[column]
        bits = _bit_length(size)
        widest = max(min(_bit_length(end - start), WIDEST_DIGIT), 4)
        passes = (bits + widest - 1) // widest
        width = (bits + passes - 1) // passes
        source: Longs = self.workspace.entries[lane, start:end]
        target: Longs = self.spare[: end - start]
        if passes & 1:
            source, target = target, source
        items: Longs = self.workspace.entries[0, start:end]
        _give_ranks(items, self.workspace.table_rows, self.workspace.columns.codes[position], size, source)
        for digit in range(passes):
            _sort_by_digit(source, target, self.counts, RANK_SHIFT + digit * width, 1 << width)
            source, target = target, source


def _give_ranks(items: Longs, table_rows: Ints, codes: Ints, missing: Index, entries: Longs) -> None:
    own_part: Long = (cython.cast(Long, 1) << RANK_SHIFT) - 1
    for i in range(items.shape[0]):
        rank = cython.cast(Long, min(codes[table_rows[items[i] & ROW_MASK]] & ROW_MASK, missing))
        entries[i] = rank << RANK_SHIFT | items[i] & own_part


def _sort_by_digit(source: Longs, target: Longs, counts: Ints, shift: Index, base: Index) -> None:
    for digit in range(base):
        counts[digit] = 0
    for i in range(source.shape[0]):
        counts[(source[i] >> shift) & (base - 1)] += 1
    place: Index = 0
    for digit in range(base):
        place += counts[digit]
        counts[digit] = place - counts[digit]
    for i in range(source.shape[0]):
        entry = source[i]
        place = counts[(entry >> shift) & (base - 1)]
        counts[(entry >> shift) & (base - 1)] = place + 1
        target[place] = entry


def _bit_length(number: Index) -> Index:
    bits: Index = 0
    while number >> bits:
        bits += 1
    return bits
