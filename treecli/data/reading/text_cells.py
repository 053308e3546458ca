"""Reading a column of text as numbers, dates or nominal values, and saying where that fails."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from treecli.data.formats.reader import Reader, TextColumn, finite
from treecli.data.options import ReadOptions
from treecli.data.parsing import dates
from treecli.data.parsing.numbers import decimal_marks, read_number, read_numbers
from treecli.data.parsing.text import MISSING_NUMBERS, cleaned
from treecli.data.parsing.times import read_times
from treecli.data.reading.column_names import ColumnNames
from treecli.data.reading.notices import ColumnNotice
from treecli.kernels.arrays import Floats, Ints
from treecli.support.errors import DataError, OptionError, notice


@dataclass(eq=False, repr=False)
class TextCells:
    """One column's text, and where each row came from."""

    reader: Reader
    options: ReadOptions  # Options such as --missing can differ from column to column.
    name: str
    column: TextColumn
    lines: Sequence[int] | Ints

    @cached_property
    def texts(self) -> Sequence[str]:
        return self.column.texts if self.reader.declared else list(map(cleaned, self.column.texts))

    @cached_property
    def known(self) -> list[int]:
        """The texts that would not be missing in a column of numbers or dates."""
        named = set(self.options.missing)
        return [i for i, text in enumerate(self.texts) if text.lower() not in MISSING_NUMBERS and text not in named]

    @cached_property
    def frequencies(self) -> Ints:
        return np.bincount(self.column.codes + 1, minlength=len(self.texts) + 1)[1:].astype(np.int32)

    def known_rows(self) -> int:
        unknown = {-1, *range(len(self.texts))}.difference(self.known)
        return len(self.column.codes) - sum(int(np.count_nonzero(self.column.codes == text)) for text in unknown)

    def place(self, text: int) -> str:
        return f"{self.reader.source}, line {self.lines[self.column.first_row(text)]}"

    def error(self, text: int, cause: str) -> DataError:
        return DataError(f"{self.texts[text][:40]!r} in {self.name!r} {cause}", self.place(text))

    def notice(self, topic: str, text: int, cause: str, rows: int = 0) -> ColumnNotice:
        return ColumnNotice(topic, self.name, str(self.error(text, cause)), int(rows))

    def try_numbers(self) -> Floats:
        """Parse each of the `known` texts, with NaN for one that is no number."""
        texts = [self.texts[i] for i in self.known]
        decimal = self.options.decimal or self.reader.decimal
        values = read_numbers(texts, decimal or ".")
        if self.options.decimal or (decimal and not np.isnan(values).any()):
            return values
        joined = "".join(texts)
        if "," in joined or ("." in joined and (decimal or self.reader.delimiter == ";")):
            marks = decimal_marks(texts[:1000]) or decimal_marks(texts[1000:])
            if len(marks) == 1:
                return read_numbers(texts, marks.pop())
            if len(marks) == 2:  # Several people typed this column, so each text must show its own decimal mark.
                decimal = None
            other = read_numbers(texts, ",")
            if not decimal and len(unclear := np.flatnonzero(np.abs(values - other) > 0)) and self._mostly(values):
                raise self.error(self.known[unclear[0]], "can be read in two ways; say which with --decimal . or ,")
            return values if decimal else np.where(np.isnan(values), other, values)
        return values

    def numbers(self, values: Floats | None = None) -> Floats:
        """Return each row's number."""
        values = self.try_numbers() if values is None else values
        fix = "is not a number; if it means no value, name it with --missing, or else use --nominal or --ignore"
        return self._spread(finite(values.copy()), fix)

    def date_order(self, usual: str | None = None) -> str | None:
        """Return the order of day and month that the user gave, or that the texts prove, or else the `usual` one."""
        if stated := stated_date_format(self.options, self.name):
            return stated
        proofs, unclear = dates.day_orders([self.texts[i] for i in self.known])
        if len(proofs) == 2:
            first, second = (self.known[index] for index in proofs.values())
            raise self.error(second, f"has day and month the other way round from {self.texts[first]!r}")
        if not proofs and not usual and unclear is not None:
            fix = f"use --date '{self.name}=dmy' or --date '{self.name}=mdy'"
            raise self.error(self.known[unclear], f"could have the day or the month first; {fix}")
        return next(iter(proofs), usual)

    def dates(self, order: str | None) -> Floats:
        try:
            values = dates.read_dates([self.texts[i] for i in self.known], order)
        except ValueError as error:
            raise OptionError(f"--date {self.name}={order}: {error}") from None
        return self._spread(values, "is not a date; see --date, --missing, --nominal and --ignore")

    def times(self, values: Floats | None = None) -> Floats:
        values = read_times([self.texts[i] for i in self.known]) if values is None else values
        return self._spread(values, "is not a time; see --missing, --nominal and --ignore")

    def _spread(self, values: Floats, complaint: str) -> Floats:
        by_text = np.full(len(self.texts), np.nan)
        by_text[self.known] = values
        for stray in np.flatnonzero(np.isnan(values)).tolist():
            if self.frequencies[self.known[stray]]:
                raise self.error(self.known[stray], complaint)
        by_row: Floats = self.column.spread(by_text, np.nan)
        return by_row

    def _mostly(self, values: Floats) -> bool:
        return 2 * int(np.isnan(values).sum()) <= len(values)


def options_by_column(options: ReadOptions, column_names: ColumnNames) -> list[ReadOptions]:
    """Return the options for each column, in which `--missing score=-9` has become -9 for that column alone."""
    everywhere: list[str] = []
    own: dict[int, list[str]] = {}
    for item in options.missing:
        splits = [(column_names.find(item[:at]), item[at + 1 :]) for at, mark in enumerate(item) if at and mark == "="]
        if found := [(column, spelling) for column, spelling in splits if column is not None]:
            own.setdefault(found[0][0], []).append(found[0][1])
            continue
        everywhere.append(item)
        if meant := re.match(r"(\w[^=<>]*)=", item):
            notice(f"{column_names.source} has no column {meant[1]!r}, so --missing takes all of {item!r} as a value")
    shared = replace(options, missing=tuple(everywhere))
    return [
        replace(options, missing=(*everywhere, *own[column])) if column in own else shared
        for column in range(len(column_names.names))
    ]


def without_missing_numbers(values: Floats, options: ReadOptions) -> Floats:
    """Make the numbers that --missing names, such as -999, missing however the file spells them."""
    named = [number for word in options.missing if not np.isnan(number := read_number(word, "."))]
    return np.where(np.isin(values, named), np.nan, values) if named else values


def stated_date_format(options: ReadOptions, name: str) -> str | None:
    for item in options.date:
        column, _, how = item.rpartition("=")
        if column in (name, "") and (how in dates.ORDERS or (column and "%" in how)):
            return how
    return None
