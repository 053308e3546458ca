"""Putting a workspace's rows in the order of an attribute, by a radix sort of their ranks."""

import cython
import numpy as np

if not cython.compiled:
    from treecli.kernels.arrays import Index, Ints, Long, Longs
    from treecli.kernels.constants import CLASS_AND_ROW, RANK_SHIFT, ROW_MASK, WIDEST_DIGIT
    from treecli.kernels.rows.workspace import Workspace


class Sorter:
    """It holds the scratch arrays of a sort, so each thread needs its own."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.spare: Longs = np.empty(workspace.rows + 1, np.int64)
        # A digit has no more bits than the number of rows has, or else four. So it never overruns `counts`.
        self.counts: Ints = np.empty(min(1 << WIDEST_DIGIT, 2 * workspace.rows + 16), np.int32)

    def fill_indexes(self, part: Index, parts: Index) -> None:
        """Sort a share of the indexes of a workspace that has just been loaded."""
        ordered: Ints = self.workspace.columns.ordered
        with cython.nogil:
            for place in range(ordered.shape[0] * part // parts, ordered.shape[0] * (part + 1) // parts):
                self.sort(ordered[place], place + 1, 0, self.workspace.rows)

    def sort(self, attribute: Index, index: Index, start: Index, end: Index) -> None:
        """Fill a segment of one line of `entries`. Rows of equal rank keep the order of the row list."""
        size = self.workspace.columns.size[attribute]
        bits = _bit_length(size)
        widest = max(min(_bit_length(end - start), WIDEST_DIGIT), 4)
        passes = (bits + widest - 1) // widest
        width = (bits + passes - 1) // passes
        source: Longs = self.workspace.entries[index, start:end]
        target: Longs = self.spare[: end - start]
        if passes & 1:  # Each pass swaps the two, and the last must end in `entries`.
            source, target = target, source
        row_list: Longs = self.workspace.entries[0, start:end]
        _give_ranks(row_list, self.workspace.table_rows, self.workspace.columns.codes[attribute], size, source)
        for digit in range(passes):
            _sort_by_digit(source, target, self.counts, RANK_SHIFT + digit * width, 1 << width)
            source, target = target, source


def _give_ranks(row_list: Longs, table_rows: Ints, codes: Ints, missing: Index, entries: Longs) -> None:
    for i in range(row_list.shape[0]):
        rank = cython.cast(Long, min(codes[table_rows[row_list[i] & ROW_MASK]] & ROW_MASK, missing))
        entries[i] = rank << RANK_SHIFT | row_list[i] & CLASS_AND_ROW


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
