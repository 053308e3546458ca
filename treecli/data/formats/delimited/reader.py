"""CSV and its dialects. The layout comes from the file's start; then every chunk takes the same three steps.

A chunk is cut into records, its rows of data are picked out, and their fields become columns. Threads do all they can
without knowing the chunks before. The rest is done in the file's order, so that nothing depends on where chunks end.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from treecli.data.formats.delimited.dialect import Dialect
from treecli.data.formats.delimited.fields import Records, release_memory
from treecli.data.formats.layout import SAMPLE_ROWS, Layout, Row
from treecli.data.formats.reader import Block, Column, Reader, TextColumn
from treecli.data.formats.stray_rows import TOTAL, StrayRows, figures_of_totals, sum_of
from treecli.data.formats.text_file import Chunk, TextFile, is_ascii
from treecli.data.limits import MAX_COLUMNS, MAX_RECORD_BYTES, check_limit
from treecli.data.options import ReadOptions
from treecli.data.parsing.dates import ISO
from treecli.data.parsing.numbers import are_plain, decimal_marks
from treecli.data.parsing.text import MISSING_NUMBERS, unguarded
from treecli.data.schema import Attribute, Kind
from treecli.kernels.arrays import Ints
from treecli.support.errors import DataError
from treecli.support.memory import give_back
from treecli.support.threads import in_threads

WIDE = 300  # From this many columns, the work for each column of a chunk outweighs that for its rows.


class Cut(NamedTuple):
    """What a thread makes of a chunk, on the assumption that it begins with a record."""

    chunk: Chunk
    records: Records
    doubted: list[int]  # These records might not be data.
    columns: dict[int, Column] | None  # They are given only if every record that is not empty is plainly data.


class DelimitedReader(Reader):
    format = "csv"
    infers_kinds = True

    def __init__(self, file: TextFile, options: ReadOptions, dialect: Dialect, layout: Layout) -> None:
        super().__init__(file.source)
        self.file, self.dialect, self.layout, self.delimiter = file, dialect, layout, dialect.delimiter
        samples = [layout.sample(column) for column in range(len(layout.names))]
        marks = decimal_marks({*texts[: 2000 // len(samples) + 1] for texts in samples})
        self.decimal = options.decimal or (marks.pop() if len(marks) == 1 else None)
        self.missing = set(options.missing)
        self.unnamed = {column for column, name in enumerate(layout.names) if not name}
        self.unused = {column for column in self.unnamed if not any(samples[column])}
        # Beside semicolons, 1.250 is not plainly anything unless the file shows which mark it uses.
        self._plain_mark = self.decimal or (None if self.delimiter == ";" else ".")
        self._plain_kinds = list(map(self._plain_kind, samples))
        self.attributes = [
            Attribute(name or f"column{column + 1}", self._plain_kinds[column])
            for column, name in enumerate(layout.names)
        ]
        self.check_names(layout.first_line)
        # R quotes every nominal value and writes a missing one as a bare NA.
        words = {text for texts in samples for text in texts[:20] if text.isalpha()} - {"NA", "TRUE", "FALSE", "NaN"}
        start = file.sample()
        self._bare_na_is_missing = bool(words) and all(f'"{word}"'.encode() in start for word in words)
        widths = Counter(len(cells) for _, cells in layout.body)
        self._width = max(widths, key=widths.__getitem__, default=len(samples))
        # A row that is not data shows in the first column in use, in the fullest of the others, or beyond the last.
        self._first = next((column for column, texts in enumerate(samples) if any(texts)), 0)
        self._fullest = min(range(1, len(samples)), key=lambda column: samples[column].count(""), default=0)
        self._telling = {0, self._first, self._fullest, *range(len(samples), self._width)}
        if any("\n" in "".join(cells) for _, cells in layout.body):  # Line breaks must then be counted in every column.
            self._telling.update(range(self._width))
        self._has_reported = False

    def blocks(self, wanted: Collection[int], as_text: Collection[int]) -> Iterator[Block]:
        """A row that looks like totals is held back until it is known whether the file ends there."""
        kinds = {column: Kind.STRING if column in as_text else self._plain_kinds[column] for column in wanted}
        # Totals are rare, so a file is added up only when they are found. A pipe must be added up as it goes by.
        summed = set() if self.file.can_rewind else self.layout.numeric_columns
        strays, sums, held = self.layout.stray_rows(), Counter[int](), None
        for block, cells in self._blocks(dict.fromkeys(summed, Kind.NUMERIC) | kinds, strays):
            sums.update(self._sums(block, summed))
            if held:
                yield held[0]
            held = (block, cells) if cells else None
            if not held:
                yield block
        if held:
            block, cells = held
            figures = figures_of_totals(cells)
            if self.file.can_rewind:
                summed = self.layout.numeric_columns.intersection(figures)
                for block, _ in self._blocks(dict.fromkeys(summed, Kind.NUMERIC), self.layout.stray_rows()):
                    sums.update(self._sums(block, summed))
            own = self._sums(block, summed)
            above = {column: sums[column] - own.get(column, np.nan) for column in figures}
            if not strays.are_totals(int(block.lines[0]), cells, above):
                yield held[0]
        if not self._has_reported:
            strays.report()
        self._has_reported = True
        release_memory()
        give_back()

    def passed_on(self, column: Column) -> TextColumn:
        """Take off the formula guards, which writing the column will put back."""
        column = super().passed_on(column)
        return column._replace(texts=list(map(unguarded, column.texts))) if "'" in "".join(column.texts) else column

    def _sums(self, block: Block, columns: Collection[int]) -> dict[int, float]:
        return {column: sum_of(block.columns[column], self.decimal) for column in columns}

    def _blocks(self, kinds: dict[int, Kind], strays: StrayRows) -> Iterator[tuple[Block, list[str]]]:
        """Yield the rows of data. If a chunk's last row looks like totals, it comes alone and with its cells."""
        line, unfinished = self.layout.data_line, b""
        self.file.go_to(line)
        chunks = self.file.chunks(2 if self._width > WIDE else 1)
        for cut in in_threads(partial(self._cut, kinds), chunks):
            # If the chunk before ended inside a quote, this one is cut again from the start of that record.
            chunk, records, doubted, columns = self._cut(kinds, cut.chunk, unfinished) if unfinished else cut
            chosen = self._choose(records, doubted, line, strays)
            last = self._totals(records, chosen) if columns is None else []
            for rows, cells in ((chosen[:-1], []), (chosen[-1:], last)) if last else ((chosen, []),):
                if len(rows):
                    contents = self._columns(records, rows, kinds) if columns is None else columns
                    yield Block(contents, records.lines[rows] + line, None, chunk.share), cells
            line, unfinished = line + int(records.lines[-1]), records.unfinished
            if len(unfinished) > MAX_RECORD_BYTES:
                raise self.file.too_long(line)
        if unfinished:
            raise _open_quote(self.source, line)

    def _cut(self, kinds: dict[int, Kind], chunk: Chunk, before: bytes = b"") -> Cut:
        if not is_ascii(chunk.text):
            self.file.decoded(chunk.text, chunk.line)
        text = self.dialect.standard(before + chunk.text if before else chunk.text)
        if self._bare_na_is_missing:  # Padding keeps a quoted NA apart, and `_text_column` takes it off again.
            text = re.sub(rb'"(?<!"")NA"(?!")', b'"NA "', text) if b'"NA"' in text else text
        records = Records(text, self.delimiter, self._width, {*kinds, *self._telling})
        doubted, filled = self._doubted(records), np.flatnonzero(records.widths).astype(np.int32)
        if doubted or self._totals(records, filled):
            return Cut(chunk, records, doubted, None)
        columns = self._columns(records, filled, kinds)
        records.release_fields()
        return Cut(chunk, records, doubted, columns)

    def _doubted(self, records: Records) -> list[int]:
        widths, filled, strays = records.widths, records.filled(), self.layout.stray_rows()
        doubtful = (filled < min(strays.width, 2)) | (filled > strays.width)
        doubtful |= (widths < strays.least_width) | (widths > max(self._width, strays.width))
        if strays.header and self._fullest < len(strays.header):
            doubtful[records.holding(self._fullest, strays.header[self._fullest])] = True
        return np.flatnonzero((doubtful & (widths > 0))[: records.unclosed]).tolist()

    def _totals(self, records: Records, chosen: Ints) -> list[str]:
        """Return the cells of the last of these records, if they look like totals."""
        first_cells = records.texts(records.select([self._first], chosen[-1:])[0])
        cells = records.rows([chosen[-1]])[0] if any(map(TOTAL.fullmatch, first_cells)) else []
        return cells if figures_of_totals(cells) else []

    def _choose(self, records: Records, doubted: list[int], line: int, strays: StrayRows) -> Ints:
        """Decide which records are data. Only the doubted ones are looked at one by one."""
        check_limit(int(records.widths.max(initial=0)), MAX_COLUMNS, "columns", self.source)
        is_data, start = records.widths > 0, 0
        for record, cells in [*zip(doubted, records.rows(doubted), strict=True), (len(records), None)]:
            if record > start:
                strays.count_data(int(np.count_nonzero(is_data[start:record])))
                strays.apart = not is_data[record - 1]
            if cells is not None:
                is_data[record], start = strays.is_data(line + int(records.lines[record]), cells), record + 1
        if records.unclosed is not None:
            raise _open_quote(self.source, line + int(records.lines[records.unclosed]))
        return np.flatnonzero(is_data).astype(np.int32)

    def _columns(self, records: Records, chosen: Ints, kinds: dict[int, Kind]) -> dict[int, Column]:
        """A column comes as numbers or dates if that is its kind and each of its cells is plainly one, or missing."""
        columns: dict[int, Column] = {}
        for kind in set(kinds.values()):
            positions = [column for column in kinds if kinds[column] is kind]
            fields = records.select(positions, chosen)
            if kind is Kind.STRING:
                columns |= {
                    column: self._text_column(records, own) for column, own in zip(positions, fields, strict=True)
                }
                continue
            values, unread = records.values(fields, kind is Kind.DATE, self._plain_mark)
            columns |= zip(positions, values, strict=True)
            if unread is not None:
                content = records.text_column(fields[unread])
                unread[unread] = np.array([not self._is_missing(text) for text in content.texts], bool)[content.codes]
                for slot in np.flatnonzero(unread.any(axis=1)).tolist():
                    columns[positions[slot]] = self._text_column(records, fields[slot])
        return columns

    def _text_column(self, records: Records, fields: Ints) -> TextColumn:
        content = records.text_column(fields)
        if self._bare_na_is_missing:
            return content._replace(texts=[{"NA": "", "NA ": "NA"}.get(text, text) for text in content.texts])
        return content

    def _is_missing(self, text: str) -> bool:
        return text.strip().lower() in MISSING_NUMBERS or text.strip() in self.missing

    def _plain_kind(self, sample: list[str]) -> Kind:
        """Return the type of a column's first values.

        Plain numbers and dates are read without their text being kept.
        """
        known = [text for text in set(sample) if not self._is_missing(text)]
        if known and are_plain(known, self.decimal or ".") and (self._plain_mark or "." not in "".join(known)):
            return Kind.NUMERIC
        are_dates = known and all(map(ISO.fullmatch, known)) and not any(map(ISO.search, self.missing))
        return Kind.DATE if are_dates else Kind.STRING


def first_rows(file: TextFile, dialect: Dialect) -> list[Row]:
    """Return the rows of the file's sample."""
    records = Records(dialect.standard(file.sample()), dialect.delimiter, 1, [0])
    if records.unfinished and not records.widths.any():
        raise _open_quote(file.source, file.line + len(records))
    check_limit(int(records.widths.max(initial=0)), MAX_COLUMNS, "columns", file.source)
    rows = records.rows(list(range(min(len(records), SAMPLE_ROWS))))
    return list(zip((records.lines + file.line).tolist(), rows, strict=False))


def _open_quote(source: str, line: int) -> DataError:
    return DataError("the quote opened on this line is not closed", source, line)
