"""The sizes past which input is refused. docs/input.md lists them."""

import os
from typing import Any

import numpy as np

from treecli.kernels.arrays import Floats
from treecli.support.errors import DataError

# The grower packs a row number, a rank and a class into 63 bits.
MAX_ROWS = 60_000_000
MAX_CLASSES = 2_000
MAX_COLUMNS = 100_000
MAX_VALUES = 1_000_000
MAX_TARGET = 1e100  # Weighted sums of its squares must not overflow.
MAX_RECORD_BYTES = 1 << 24
BYTES_PER_CELL = 20  # This covers the table and the work of growing a tree on it.


def check_limit(count: int, limit: int, things: str, source: str, line: int | None = None) -> None:
    if count > limit:
        raise DataError(f"{count:,} {things} are more than the limit of {limit:,}", source, line)


def most_rows(columns: int) -> int:
    """Return how many rows of this many columns can be held."""
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") if hasattr(os, "sysconf") else 1 << 36
    return min(memory // (max(columns, 1) * BYTES_PER_CELL), MAX_ROWS)


def check_size(rows: int, columns: int, source: str) -> None:
    """`rows` is a count of those seen so far, and never an estimate."""
    if rows > (most := most_rows(columns)):
        limit = (
            f"the limit of {most:,}" if most == MAX_ROWS else f"the {most:,} of {columns:,} columns that fit in memory"
        )
        raise DataError(f"there are more rows than {limit}", source)


def check_target_range(values: Floats, name: str, lines: Any, source: str) -> None:
    if len(bad := np.flatnonzero(np.abs(values) > MAX_TARGET)):
        found = "infinite" if abs(values[bad[0]]) >= np.finfo(np.float64).max else f"{values[bad[0]]:g}"
        cause = f"the target {name!r} is {found} here, but must be from -1e100 to 1e100"
        raise DataError(f"{cause}; correct it, or name it with --missing", source, lines[bad[0]])
