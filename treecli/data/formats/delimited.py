"""CSV and its dialects. The layout comes from the file's start; then every chunk takes the same three steps.

A chunk is cut into records, its rows of data are picked out, and their fields become columns. The first and the last
step run on threads. The one between them sees the chunks in order, so that nothing depends on where they end.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from treecli.data.formats.arrow_csv import Records
from treecli.data.formats.dialect import Dialect
from treecli.data.formats.layout import SAMPLE_ROWS, Layout, Row
from treecli.data.formats.sheet import Block, Column, Sheet, Words
from treecli.data.formats.stray_rows import TOTAL, StrayRows, figures_of_totals, sum_of
from treecli.data.formats.text import Chunk, TextFile
from treecli.data.limits import MAX_COLUMNS, MAX_RECORD_BYTES, check_limit
from treecli.data.options import ReadOptions
from treecli.data.schema import Attribute, Kind
from treecli.data.spelling.dates import ISO
from treecli.data.spelling.numbers import are_plain, decimal_marks
from treecli.data.spelling.words import MISSING_NUMBERS
from treecli.kernels.arrays import Ints
from treecli.support.errors import DataError
from treecli.support.memory import give_back
from treecli.support.threads import in_threads


class Part(NamedTuple):
    """Some of the records of a chunk."""

    records: Records
    chosen: Ints
    line: int  # of the first record
    share: float | None


class DelimitedSheet(Sheet):
    format = "csv"

    def __init__(self, file: TextFile, options: ReadOptions, dialect: Dialect, layout: Layout) -> None:
        super().__init__(file.source)
        self.file, self.dialect, self.layout, self.delimiter = file, dialect, layout, dialect.delimiter
        samples = [layout.sample(column) for column in range(len(layout.names))]
        marks = decimal_marks({text for texts in samples for text in texts[: 2000 // len(samples) + 1]})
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
        # R quotes every label and writes a missing one as a bare NA.
        words = {text for texts in samples for text in texts[:20] if text.isalpha()} - {"NA", "TRUE", "FALSE", "NaN"}
        start = file.sample()
        self._bare_na_is_missing = bool(words) and all(f'"{word}"'.encode() in start for word in words)
        widths = Counter(len(cells) for _, cells in layout.body)
        self._width = max(widths, key=widths.__getitem__, default=len(samples))
        # A row that is not data shows in the first column in use, in the fullest of the others, or beyond the last.
        self._first = next((column for column, texts in enumerate(samples) if any(texts)), 0)
        self._fullest = min(range(1, len(samples)), key=lambda column: samples[column].count(""), default=0)
        self._telling = {0, self._first, self._fullest, *range(len(samples), self._width)}
        self._passes = 0

    def blocks(self, wanted: Collection[int], as_text: Collection[int]) -> Iterator[Block]:
        yield from in_threads(partial(self._block, wanted, as_text), self._data(wanted))
        give_back()

    def _data(self, wanted: Collection[int]) -> Iterator[Part]:
        """The rows of data. One that looks like totals is held back until it is known whether the file ends there."""
        strays, held, figures = self.layout.stray_rows(), None, list[int]()
        # Totals are rare, so a file is added up only when they are found. A pipe must be added up as it goes by.
        summed = range(0 if self.file.can_rewind else len(self.attributes))
        sums = Counter[int]()
        for part in self._parts({*wanted, *summed}, strays):
            sums.update(self._sums(part, summed))
            if held:
                yield held
            (label,) = part.records.texts(part.records.select([self._first], part.chosen[-1:])[0])
            cells = part.records.rows([part.chosen[-1]])[0] if TOTAL.fullmatch(label) else []
            held = part._replace(chosen=part.chosen[-1:]) if (figures := figures_of_totals(cells)) else None
            yield part._replace(chosen=part.chosen[:-1]) if held else part
        self._passes += 1
        if held:
            for part in self._parts(figures, self.layout.stray_rows()) if self.file.can_rewind else ():
                sums.update(self._sums(part, figures))
            above = {column: sums[column] - own for column, own in self._sums(held, figures).items()}
            if not strays.are_totals(held.line + int(held.records.lines[held.chosen[0]]), cells, above):
                yield held
        if self._passes == 1:
            strays.report()

    def _sums(self, part: Part, columns: Collection[int]) -> dict[int, float]:
        numeric = [column for column in columns if column in self.layout.numeric_columns]
        contents = self._columns(part, dict.fromkeys(numeric, Kind.NUMERIC))
        return dict.fromkeys(columns, np.nan) | {c: sum_of(content, self.decimal) for c, content in contents.items()}

    def _parts(self, columns: Collection[int], strays: StrayRows) -> Iterator[Part]:
        """Chunks end at line ends. Where that was inside a quote, the next is cut again with the record's start."""
        line, unfinished = self.layout.data_line, b""
        self.file.go_to(line)
        split = partial(self._records, {*columns, *self._telling})
        for chunk, records in in_threads(lambda chunk: (chunk, split(chunk)), self.file.chunks()):
            if unfinished:
                records = split(chunk, unfinished)
            unfinished = records.unfinished
            if len(chosen := self._choose(records, line, strays)):
                yield Part(records, chosen, line, chunk.share)
            line += int(records.lines[-1])
            if len(unfinished) > MAX_RECORD_BYTES:
                raise self.file.too_long(line)
        if unfinished:
            raise _open_quote(self.source, line)

    def _records(self, columns: Collection[int], chunk: Chunk, before: bytes = b"") -> Records:
        if not chunk.text.isascii():
            self.file.decoded(chunk.text, chunk.line)
        text = self.dialect.standard(before + chunk.text)
        if self._bare_na_is_missing:  # padding, which `_words` takes off again, keeps a quoted NA apart
            text = re.sub(rb'"(?<!"")NA"(?!")', b'"NA "', text) if b'"NA"' in text else text
        return Records(text, self.delimiter, self._width, columns)

    def _choose(self, records: Records, line: int, strays: StrayRows) -> Ints:
        """Which records are data. Only those that might not be are looked at one by one."""
        widths, filled = records.widths, records.filled()
        doubtful = (filled < min(strays.width, 2)) | (filled > strays.width)
        doubtful |= (widths < strays.least_width) | (widths > max(self._width, strays.width))
        if strays.header and self._fullest < len(strays.header):
            doubtful[records.holding(self._fullest, strays.header[self._fullest])] = True
        is_data = widths > 0
        doubted = np.flatnonzero((doubtful & is_data)[: records.unclosed]).tolist()
        check_limit(int(widths.max(initial=0)), MAX_COLUMNS, "columns", self.source)
        start = 0
        for record, cells in [*zip(doubted, records.rows(doubted), strict=True), (len(records), None)]:
            if record > start:
                strays.count_data(int(np.count_nonzero(is_data[start:record])))
                strays.apart = not is_data[record - 1]
            if cells is not None:
                is_data[record], start = strays.is_data(line + int(records.lines[record]), cells), record + 1
        if records.unclosed is not None:
            raise _open_quote(self.source, line + int(records.lines[records.unclosed]))
        return np.flatnonzero(is_data).astype(np.int32)

    def _block(self, wanted: Collection[int], as_text: Collection[int], part: Part) -> Block:
        kinds = {column: Kind.STRING if column in as_text else self._plain_kinds[column] for column in wanted}
        return Block(self._columns(part, kinds), part.records.lines[part.chosen] + part.line, None, part.share)

    def _columns(self, part: Part, kinds: dict[int, Kind]) -> dict[int, Column]:
        """A column comes as numbers or dates if that is its kind and each of its cells is plainly one, or missing."""
        records, columns = part.records, dict[int, Column]()
        for kind in set(kinds.values()):
            positions = [column for column in kinds if kinds[column] is kind]
            fields = records.select(positions, part.chosen)
            if kind is Kind.STRING:
                columns |= {column: self._words(records, own) for column, own in zip(positions, fields, strict=True)}
                continue
            if kind is Kind.NUMERIC:
                values, unread = records.numbers(fields, self._plain_mark)
            else:
                values, unread = map(np.array, zip(*(records.dates(own, self.missing) for own in fields), strict=True))
            columns |= zip(positions, values, strict=True)
            if unread.any():
                words = records.words(fields[unread])
                unread[unread] = words.spread(np.array([not self._is_missing(text) for text in words.texts]), False)
                for slot in np.flatnonzero(unread.any(axis=1)).tolist():
                    columns[positions[slot]] = self._words(records, fields[slot])
        return columns

    def _words(self, records: Records, fields: Ints) -> Words:
        words = records.words(fields)
        if self._bare_na_is_missing:
            return words._replace(texts=[{"NA": "", "NA ": "NA"}.get(text, text) for text in words.texts])
        return words

    def _is_missing(self, text: str) -> bool:
        return text.strip().lower() in MISSING_NUMBERS or text.strip() in self.missing

    def _plain_kind(self, sample: list[str]) -> Kind:
        """What a column begins as. Plain numbers and dates are read without their text being kept."""
        known = [text for text in set(sample) if not self._is_missing(text)]
        if known and are_plain(known, self.decimal or ".") and (self._plain_mark or "." not in "".join(known)):
            return Kind.NUMERIC
        return Kind.DATE if known and all(map(ISO.fullmatch, known)) else Kind.STRING


def first_rows(file: TextFile, dialect: Dialect) -> list[Row]:
    """The rows of the file's sample."""
    records = Records(dialect.standard(file.sample()), dialect.delimiter, 1, [0])
    if records.unfinished and not records.widths.any():
        raise _open_quote(file.source, file.line + len(records))
    check_limit(int(records.widths.max(initial=0)), MAX_COLUMNS, "columns", file.source)
    rows = records.rows(list(range(min(len(records), SAMPLE_ROWS))))
    return list(zip((records.lines + file.line).tolist(), rows, strict=False))


def _open_quote(source: str, line: int) -> DataError:
    return DataError("the quote opened on this line is not closed", source, line)
