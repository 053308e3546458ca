"""CSV and its dialects. pyarrow parses the regular chunks of a large file; the `csv` module takes the rest."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterator
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np

from treecli.data.formats.layout import SAMPLE_ROWS, Row, find_layout
from treecli.data.formats.sheet import Block, Sheet, Words
from treecli.data.formats.text import Chunk, TextFile
from treecli.data.limits import MAX_COLUMNS, MAX_RECORD_BYTES, check_limit
from treecli.data.options import ReadOptions
from treecli.data.schema import Attribute, Kind
from treecli.data.spelling.dates import ISO
from treecli.data.spelling.numbers import are_plain, decimal_marks
from treecli.data.spelling.words import MISSING_NUMBERS
from treecli.kernels.records import scan_records
from treecli.support.errors import DataError, OptionError
from treecli.support.memory import give_back
from treecli.support.threads import in_threads

if TYPE_CHECKING:
    from treecli.data.formats.arrow_csv import ArrowParser

DELIMITERS = "\t;|,"  # where two fit equally well, the comma is more likely to be part of the values
SAMPLE_BYTES = 1 << 15
_NO_LINES = np.empty(0, np.int32)


class DelimitedSheet(Sheet):
    format = "csv"

    def __init__(self, file: TextFile, options: ReadOptions) -> None:
        super().__init__(file.source)
        self.file = file
        csv.field_size_limit(MAX_RECORD_BYTES)
        stated = None
        if hint := re.match(rb'"?sep=(.)"?[,;\t]*\r?\n', file.head):  # as Excel takes it
            stated = hint[1].decode("latin-1")
            file.take(hint.end())
        sample = self._sample_text()
        self.delimiter = _named_delimiter(options.delimiter or stated) or _likeliest_delimiter(sample)
        rows = list(islice(self._rows(sample, file.line), SAMPLE_ROWS))
        check_limit(max((len(cells) for _, cells in rows), default=0), MAX_COLUMNS, "columns", self.source)
        self.layout = find_layout(rows, self.source, options.header)
        samples = [self.layout.sample(column) for column in range(len(self.layout.names))]
        marks = decimal_marks({text for texts in samples for text in texts[: 2000 // len(samples) + 1]})
        self.decimal = options.decimal or (marks.pop() if len(marks) == 1 else None)
        self.missing = options.missing
        # The spellings that pyarrow is told of, each at a price for every column. Others only make their chunk slower.
        seen = {text for text in set().union(*samples) if text.lower() in MISSING_NUMBERS}
        self.gaps = list({"", " ", "?", "NA", *seen, *options.missing})
        self.unnamed = {column for column, name in enumerate(self.layout.names) if not name}
        self.unused = {column for column in self.unnamed if not any(samples[column])}
        self.attributes = [
            Attribute(name or f"column{column + 1}", self._plain_kind(samples[column]))
            for column, name in enumerate(self.layout.names)
        ]
        self.check_names(self.layout.first_line)
        # R quotes every label and writes a missing one as a bare NA.
        words = {text for texts in samples for text in texts[:20] if text.isalpha()} - {"NA", "TRUE", "FALSE", "NaN"}
        self.bare_na_is_missing = bool(words) and all(f'"{word}"' in sample for word in words)

    def blocks(self, wanted: Collection[int], as_text: Collection[int]) -> Iterator[Block]:
        if self.file.is_small:
            yield from map(partial(self._block, wanted, None), self._chunks())
            return
        from treecli.data.formats.arrow_csv import ArrowParser

        yield from in_threads(partial(self._block, wanted, ArrowParser(self, wanted, as_text)), self._chunks())
        give_back()

    def _chunks(self) -> Iterator[Chunk]:
        """The lines up to the first row of data come alone, so that the rest can be regular."""
        if self.layout.body and not self.file.is_small:
            lines = self.layout.body[0][0] - self.file.line
            self.file.take(sum(len(line) + 1 for line in self.file.head.split(b"\n", lines)[:lines]))
        return self.file.chunks(lambda text: self._scan(text)[0])

    def _scan(self, text: bytearray) -> tuple[int, int]:
        if b'"' not in text:
            return text.rfind(b"\n") + 1, -1
        return scan_records(memoryview(text), ord(self.delimiter), _NO_LINES)

    def _block(self, wanted: Collection[int], parser: "ArrowParser | None", chunk: Chunk) -> Block:
        if self.bare_na_is_missing:  # padding, which is stripped later, keeps a quoted NA apart
            chunk = chunk._replace(text=chunk.text.replace(b'"NA"', b'"NA "'))
        if (opened := self._scan(chunk.text)[1]) >= 0:
            line = chunk.line + chunk.text.count(b"\n", 0, opened)
            raise DataError("the quote opened on this line is not closed", self.source, line)
        block = parser.block(chunk) if parser else None
        if block is None:
            rows = self._rows(self.file.decoded(chunk.text, chunk.line), chunk.line)
            block = self.layout.block(rows, wanted, chunk.share)
        for position, column in block.columns.items() if self.bare_na_is_missing else ():
            if isinstance(column, Words) and "NA" in column.texts:
                texts = [{"NA": "", "NA ": "NA"}.get(text, text) for text in column.texts]
                block.columns[position] = Words(texts, column.codes)
        return block

    def _sample_text(self) -> str:
        """Whole lines from the top: at least eight, or as many as there are."""
        end = lines = 0
        while lines < 8 or (end < SAMPLE_BYTES and lines < 2 * SAMPLE_ROWS):
            if (found := self.file.head.find(b"\n", end)) >= 0:
                end, lines = found + 1, lines + 1
            elif len(self.file.head) - end > MAX_RECORD_BYTES:
                raise self.file.too_long(self.file.line + lines)
            elif not self.file.read_more():
                end = len(self.file.head)
                break
        sample = self.file.head[:end]
        if b"\0" in sample:
            cause = "there is a NUL byte here, so this is damaged text or a kind of file that treecli does not read"
            raise DataError(cause, self.source, self.file.line + sample.count(b"\n", 0, sample.index(b"\0")))
        return self.file.decoded(sample, self.file.line)

    def _rows(self, text: str, line: int) -> Iterator[Row]:
        reader = _reader(text, self.delimiter)
        first = line
        try:
            for cells in reader:
                yield first, cells
                first = line + reader.line_num
        except csv.Error as error:
            raise DataError(str(error).partition(" - ")[0], self.source, first) from None

    def _plain_kind(self, sample: list[str]) -> Kind:
        """Whether a column of a large file can go straight to numbers, without its text being kept."""
        known = [text for text in set(sample) if text.lower() not in MISSING_NUMBERS and text not in self.missing]
        if self.file.is_small or not known or (self.delimiter == ";" and not self.decimal and "." in "".join(known)):
            return Kind.STRING
        if are_plain(known, self.decimal or "."):
            return Kind.NUMERIC
        return Kind.DATE if all(map(ISO.fullmatch, known)) else Kind.STRING


def _reader(text: str, delimiter: str) -> Any:
    return csv.reader(io.StringIO(text, newline="\n"), delimiter=delimiter, skipinitialspace=True)


def _named_delimiter(name: str | None) -> str | None:
    delimiter = {"tab": "\t", "\\t": "\t", "space": " "}.get(name or "", name)
    if delimiter and (len(delimiter) != 1 or not delimiter.isascii() or delimiter in '"\r\n'):
        raise OptionError(f"--delimiter must be one ASCII character, tab or space, not {name!r}")
    return delimiter


def _likeliest_delimiter(sample: str) -> str:
    """The one that cuts the most lines into the same number of fields."""

    def regularity(delimiter: str) -> float:
        try:
            rows = [row for row in islice(_reader(sample, delimiter), SAMPLE_ROWS) if "".join(row).strip()]
        except csv.Error:
            return 0
        widths = Counter(len(row) for row in rows if len(row) > 1)
        return max(widths.values(), default=0) / max(len(rows), 1)

    scores = {delimiter: regularity(delimiter) for delimiter in DELIMITERS if delimiter in sample}
    best = max(scores, key=scores.__getitem__, default=",")
    return best if scores.get(best, 0) > 0.3 or regularity(" ") < 1 else " "
