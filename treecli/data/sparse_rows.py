"""The cells of a table that is mostly zeros, as word counts are, listed row by row."""

from typing import NamedTuple

import numpy as np

from treecli.kernels.arrays import IntGrid, Ints, Longs
from treecli.support.threads import spans

FEWEST_ATTRIBUTES = 64  # With fewer, a row's codes are fetched all at once in any case.
LARGEST_SHARE = 0.1  # If more of the codes than this are not 0, the lists take longer than a plain count.
CELLS_AT_ONCE = 200_000


class SparseRows(NamedTuple):
    """The codes other than 0. Those of row r are from `starts[r]` to `starts[r + 1]`."""

    starts: Longs
    positions: Ints
    codes: Ints


def sparse_rows(codes: IntGrid, positions: Ints) -> SparseRows | None:
    """List the cells of some columns, or return None as soon as they prove too few or too full."""
    rows = codes.shape[1]
    if len(positions) < FEWEST_ATTRIBUTES or not rows:
        return None
    cells, found, count = len(positions) * rows, [], 0
    for first, end in spans(len(positions), cells // CELLS_AT_ONCE + 1):
        listed = codes[positions[first:end]] != 0
        count += int(np.count_nonzero(listed))
        if count > LARGEST_SHARE * cells:
            return None
        found.append(first * rows + np.flatnonzero(listed))
    columns, listed_rows = np.divmod(np.concatenate(found), rows)
    order = np.argsort(listed_rows, kind="stable")
    columns, listed_rows = positions[columns[order]], listed_rows[order]
    return SparseRows(
        listed_rows.searchsorted(np.arange(rows + 1)).astype(np.int64), columns, codes[columns, listed_rows]
    )
