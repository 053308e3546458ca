"""Writing columns of text as CSV or ARFF. Each distinct text is spelled once, and a kernel joins the rows."""

import re
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from treecli.data.formats.reader import TextColumn
from treecli.data.parsing.dates import date_text
from treecli.data.parsing.numbers import number_text
from treecli.data.parsing.text import guarded
from treecli.data.parsing.times import DAY
from treecli.data.schema import Attribute, Kind
from treecli.kernels.arrays import Floats
from treecli.kernels.table.cells import join_cells
from treecli.support.errors import notice
from treecli.support.text import printable
from treecli.support.threads import in_threads, spans
lazy from treecli.data.formats.arff.header import DEFAULT_DATE_FORMAT

_ARFF_ESCAPES = {ord(character): f"\\{character}" for character in "\\'\"%"} | {9: "\\t", 10: "\\n", 13: "\\r"}
_ARFF_ESCAPES |= {code: f"\\{code:03o}" for code in (*range(32), *range(127, 160)) if code not in _ARFF_ESCAPES}
_NEEDS_ARFF_QUOTES = re.compile(r"[\x00-\x20\x7f-\x9f,{}\\'\"%]|\A\??\Z")


def number_texts(values: Floats, spell: Callable[[float], str] = number_text) -> TextColumn:
    known = ~np.isnan(values)
    distinct, places = np.unique(values[known], return_inverse=True)
    codes = np.full(len(values), -1, np.int32)
    codes[known] = places
    return TextColumn(list(map(spell, distinct.tolist())), codes)


class CsvWriter:
    """`on_terminal` spells out the characters that a terminal would act on."""

    def __init__(self, delimiter: str = ",", on_terminal: bool = False) -> None:
        self.delimiter = delimiter
        self.on_terminal = on_terminal
        # A final apostrophe could be taken for the end of a field in single quotes.
        self._needs_quotes = re.compile(f"[{re.escape(delimiter)}\"\r\n]|' *$")

    def cell(self, text: str) -> str:
        text = guarded(printable(text) if self.on_terminal else text)
        return '"' + text.replace('"', '""') + '"' if self._needs_quotes.search(text) else text

    def line(self, cells: Sequence[str]) -> str:
        return self.delimiter.join(map(self.cell, cells))

    def rows(self, columns: Sequence[TextColumn]) -> Iterator[bytearray]:
        missing = "?" if len(columns) == 1 else ""  # An empty line would be no row at all.
        return _joined([TextColumn(self._cells(texts), codes) for texts, codes in columns], self.delimiter, missing)

    def _cells(self, texts: Sequence[str]) -> Sequence[str]:
        joined = "\n".join(texts)
        awkward = any(character in joined for character in f"{self.delimiter}\"'\r\t")
        awkward = awkward or not {text[:1] for text in texts}.isdisjoint("-+=@' ")
        if self.on_terminal or awkward or joined.count("\n") >= len(texts):
            return list(map(self.cell, texts))
        return texts


def arff_word(text: str) -> str:
    return f"'{text.translate(_ARFF_ESCAPES)}'" if _NEEDS_ARFF_QUOTES.search(text) else text


def arff_file(
    relation: str, attributes: Sequence[Attribute], columns: Sequence[TextColumn], weights: Floats
) -> Iterator[bytes | bytearray]:
    declarations = [f"@attribute {arff_word(attribute.name)} {_arff_type(attribute)}\n" for attribute in attributes]
    yield f"@relation {arff_word(relation)}\n\n{''.join(declarations)}\n@data\n".encode()
    spelled = [TextColumn(list(map(arff_word, texts)), codes) for texts, codes in columns]
    ends = None
    if (weights != 1).any():
        ends = number_texts(weights, lambda weight: "\n" if weight == 1 else f",{{{number_text(weight)}}}\n")
    yield from _joined(spelled, ",", "?", ends)


def arff_column(attribute: Attribute, values: Floats) -> tuple[Attribute, TextColumn]:
    """Write numbers, dates or times, with a declaration under which ARFF holds them exactly."""
    if attribute.kind is Kind.TIME and ((values < 0) | (values >= DAY)).any():
        notice(f"ARFF has no type for durations, so {attribute.name!r} is written in milliseconds")
        attribute = attribute._replace(kind=Kind.NUMERIC)
    if attribute.kind is Kind.NUMERIC:
        return attribute, number_texts(values)
    fractions, is_time = bool(np.nansum(values % 1000)), attribute.kind is Kind.TIME
    pattern = ("HH:mm:ss" if is_time else DEFAULT_DATE_FORMAT) + (".SSS" if fractions else "")

    def spell(milliseconds: float) -> str:
        text = date_text(milliseconds)
        return (text + "T00:00:00.000"[len(text) - 10 : 13 if fractions else 9])[11 if is_time else 0 :]

    return attribute._replace(date_format=pattern), number_texts(values, spell)


def _arff_type(attribute: Attribute) -> str:
    if attribute.is_nominal:
        return "{" + ",".join(map(arff_word, attribute.values)) + "}"
    if attribute.kind in (Kind.DATE, Kind.TIME):
        return f"date {arff_word(attribute.date_format or DEFAULT_DATE_FORMAT)}"
    return attribute.kind


def _joined(
    columns: Sequence[TextColumn], delimiter: str, missing: str, ends: TextColumn | None = None
) -> Iterator[bytearray]:
    """`ends` is what follows the last cell of each row, if that is more than a line end."""
    suffixes = [delimiter] * (len(columns) - 1) + (["", ""] if ends else ["\n"])
    columns = [*columns, ends] if ends else columns
    pieces: list[bytes] = []
    offsets = []
    for (texts, _), suffix in zip(columns, suffixes, strict=True):
        offsets.append(len(pieces) + 1)
        pieces += [(text + suffix).encode() for text in (missing, *texts)]
    lengths = np.fromiter(map(len, pieces), np.int64, len(pieces))
    pool, starts = memoryview(bytearray(b"".join(pieces))), np.concatenate([[0], np.cumsum(lengths)])

    def join(span: tuple[int, int]) -> bytearray:
        cells = np.array([codes[slice(*span)] + o for (_, codes), o in zip(columns, offsets, strict=True)], np.int32)
        joined = bytearray(int(lengths[cells].sum()))
        join_cells(pool, starts, cells, memoryview(joined))
        return joined

    rows = len(columns[0].codes)
    return in_threads(join, spans(rows, rows * len(columns) // 500_000 + 1))
