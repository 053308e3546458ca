"""What every format's reader offers."""

import os
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from treecli.data.limits import MAX_COLUMNS, check_limit
from treecli.data.schema import Attribute
from treecli.kernels.arrays import Floats, Ints
from treecli.kernels.table.ranks import recode
from treecli.support.errors import DataError

LARGEST = float(np.finfo(np.float64).max)  # It stands in for infinity, which has no midpoints and no place in JSON.


def finite(values: Floats) -> Floats:
    """Replace infinities, in place. Every reader does so to the numbers that could be infinite."""
    return values.clip(-LARGEST, LARGEST, out=values)


class TextColumn(NamedTuple):
    """A column of text: each row's position in `texts`, or -1 where the format itself says that it is missing."""

    texts: Sequence[str]
    codes: Ints

    @classmethod
    def of(cls, cells: Iterable[str | None]) -> TextColumn:
        positions: dict[str | None, int] = {None: -1}
        codes = np.array([positions.setdefault(cell, len(positions) - 1) for cell in cells], np.int32)
        return cls(list(positions)[1:], codes)  # type: ignore[arg-type]

    def first_row(self, text: int) -> int:
        return int(np.argmax(self.codes == text))

    def spread(self, by_text: Any, missing: float) -> Any:
        """Turn a value for each text into a value for each row."""
        return np.append(by_text, np.array(missing, by_text.dtype)).take(self.codes)

    def recoded(self, by_text: Ints) -> Ints:
        """Do what `spread` does for codes, at half the cost."""
        codes = np.array(self.codes, np.int32)
        recode(codes, by_text)
        return codes


Column = Floats | TextColumn


class Cells(NamedTuple):
    """Numbers that are 0 wherever they are not listed."""

    columns: Ints
    rows: Ints
    numbers: Floats


class Block(NamedTuple):
    columns: dict[int, Column]  # The keys are positions in the file.
    lines: Sequence[int] | Ints  # Each row has its line number here.
    weights: Floats | None = None
    share: float | None = None  # This much of the file has been read by the end of this block.
    cells: Cells | None = None  # These stand for any wanted columns that `columns` lacks.


class Reader(ABC):
    """A column that is a number or a date in `attributes` comes as numbers wherever that is easy, and else as text."""

    format: str
    attributes: list[Attribute]  # Their kind is STRING where the format does not say.
    declared = False  # If so, the types need no inference.
    infers_kinds = False  # The kinds are guessed from cells, whose spelling may say more.
    typed: Collection[int] = ()  # The file declares the kinds of these columns, though not of all.
    target: int | None = None  # Only some formats say which columns are the target and the weights.
    weight: int | None = None
    delimiter = ","
    decimal: str | None = "."
    unnamed: Collection[int] = ()  # These columns have made-up names.
    unused: Collection[int] = ()  # These are the unnamed columns that seem to be empty.

    def __init__(self, source: str) -> None:
        self.source = source
        self.relation = os.path.basename(source).partition(".")[0]  # A file that names its relation replaces this.

    @abstractmethod
    def blocks(self, wanted: Collection[int], as_text: Collection[int]) -> Iterator[Block]:
        """Yield the wanted columns in blocks. Those in `as_text` come as text, spelled as in the file."""

    def sparse_blocks(self, wanted: Collection[int], as_text: Collection[int]) -> Iterator[Block]:
        """Like `blocks`, but a file that leaves out its zeros may give its numbers as `cells`."""
        return self.blocks(wanted, as_text)

    def passed_on(self, column: Column) -> TextColumn:
        """Make a column that was asked for as text ready to be written again."""
        assert isinstance(column, TextColumn)
        return column

    def check_names(self, line: int | None = None) -> None:
        check_limit(len(self.attributes), MAX_COLUMNS, "columns", self.source, line)
        first: dict[str, int] = {}
        for position, attribute in enumerate(self.attributes, 1):
            if first.setdefault(attribute.name, position) != position:
                cause = f"{attribute.name!r} names both column {first[attribute.name]} and column {position}"
                raise DataError(cause, self.source, line)
