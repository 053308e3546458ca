"""Finding the records of delimited text, packing its words, and joining cells into records."""

import cython

if not cython.compiled:
    from treecli.kernels.arrays import Flag, Index, IntGrid, Ints, Long, Longs, Text


def scan_records(text: Text, delimiter: Index, lines: Ints) -> tuple[int, int]:
    """Note the line, from 0, on which each record starts, for as many as `lines` has room for. Skip empty lines.

    Return where the last whole record ends, and where a quote that is still open began, or -1.
    """
    end: Index = 0
    opened: Index = -1
    line: Index = 0
    records: Index = 0
    may_open: Flag = True  # at the start of a field, or right after a quote closed
    new_record: Flag = True
    opened_on: Index = 0
    with cython.nogil:
        for i in range(len(text)):
            byte = text[i]
            if byte == 34 and opened >= 0 and line > opened_on and i + 1 < len(text):
                following = text[i + 1]
                if following > 34 and following != delimiter:  # this opens another field: the first was never closed
                    break
            if byte > 44 and byte != delimiter and not new_record:
                may_open = False
                continue
            if new_record and byte != 10 and byte != 13:
                if records < lines.shape[0]:
                    lines[records] = line
                records += 1
                new_record = False
            line += byte == 10
            if byte == 34:
                may_open, opened = opened >= 0, i if opened < 0 and may_open else -1
                opened_on = line
            elif opened < 0:
                may_open = byte == 10 or byte == delimiter or (may_open and byte == 32)
                if byte == 10:
                    end, new_record = i + 1, True
    return end, opened


def pack_words(text: Text, starts: Ints, keys: Longs) -> bool:
    """Make an integer of each word: a 1 and then its bytes. Return False if any is too long for that."""
    fits: Flag = True
    with cython.nogil:
        for word in range(keys.shape[0]):
            if starts[word + 1] - starts[word] > 7:
                fits = False
                break
            key: Long = 1
            for i in range(starts[word], starts[word + 1]):
                key = key << 8 | text[i]
            keys[word] = key
    return fits


def join_cells(pool: Text, starts: Longs, cells: IntGrid, joined: Text) -> None:
    """`cells[column, row]` is a piece of `pool`, from its start to the next. Write them out row by row."""
    end: Index = 0
    with cython.nogil:
        for row in range(cells.shape[1]):
            for column in range(cells.shape[0]):
                piece = cells[column, row]
                for i in range(starts[piece], starts[piece + 1]):
                    joined[end] = pool[i]
                    end += 1
