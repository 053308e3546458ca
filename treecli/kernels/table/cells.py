"""Joining cells into the records of delimited text."""

import cython

if not cython.compiled:
    from treecli.kernels.arrays import Index, IntGrid, Longs, Text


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
