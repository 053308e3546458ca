"""Reading whole columns of a file, before anything is known of their meaning."""

from collections.abc import Callable, Collection
from contextlib import AbstractContextManager
from functools import partial
from typing import NamedTuple

import numpy as np

from treecli.data.formats.opening import Source, open_reader, rereadable
from treecli.data.formats.reader import Column, Reader, TextColumn
from treecli.data.limits import check_size, most_rows
from treecli.data.options import ReadOptions
from treecli.data.ranks import SparseColumn
from treecli.data.reading.buffers import ColumnBuffer, Lines, SparseBuffer, Vocabulary
from treecli.kernels.arrays import Floats
from treecli.support import progress

Reopen = Callable[[], AbstractContextManager[Reader]]


class RawColumns(NamedTuple):
    columns: dict[int, Column | SparseColumn]
    weights: Floats
    lines: Lines


def read_columns(reader: Reader, wanted: Collection[int], as_text: Collection[int], reopen: Reopen) -> RawColumns:
    """A column is numbers if all of it comes as numbers, and else text."""
    raw = _one_pass(reader, wanted, as_text, reopen)
    # Keeping the text of every number would take several times the memory, so the rare column that needs it is reread.
    if mixed := set(wanted) - set(raw.columns):
        raw.columns.update(_one_pass(reader, mixed, mixed, reopen).columns)
    return raw


def _one_pass(reader: Reader, wanted: Collection[int], as_text: Collection[int], reopen: Reopen) -> RawColumns:
    """This leaves out any column that comes as numbers in one block and as text in another."""
    numeric: list[int] = []
    vocabularies: dict[int, Vocabulary] = {}
    numbers, cells = ColumnBuffer(0, np.float64), SparseBuffer()
    codes, weights, lines = ColumnBuffer(0, np.int32), ColumnBuffer(1, np.float64), Lines()
    mixed, counted = set[int](), 0
    with progress.task(f"Reading {reader.source}", 1.0) as task:
        for block in reader.sparse_blocks(wanted, as_text):
            if not (rows := len(block.lines)):
                continue
            textual = {column for column in wanted if isinstance(block.columns.get(column), TextColumn)}
            if not len(lines):
                numeric = sorted((block.columns.keys() & wanted) - textual)
                vocabularies = {column: Vocabulary() for column in sorted(textual)}
                numbers, codes = ColumnBuffer(len(numeric), np.float64), ColumnBuffer(len(vocabularies), np.int32)
            if block.cells:
                cells.append(block.cells, len(lines))
            mixed |= textual.symmetric_difference(vocabularies)
            lines.append(block.lines)
            task.done = block.share or 0
            check_size(len(lines), len(wanted), reader.source)
            expected = round(len(lines) / block.share) if block.share else len(lines)
            if expected > most_rows(len(wanted)) and not counted:
                counted = _count_rows(reopen, wanted)
            expected = counted or (expected if block.share == 1 else round(expected * (1.05 if block.share else 2)))
            columns = block.columns
            numbers.append([None if c in mixed else np.asarray(columns[c]) for c in numeric], rows, expected)
            codes.append(
                [None if c in mixed else v.codes(_as_text(columns[c])) for c, v in vocabularies.items()], rows, expected
            )
            weights.append([np.ones(rows) if block.weights is None else block.weights], rows, expected)
    if not len(lines):
        return RawColumns(dict.fromkeys(wanted, TextColumn.of(())), np.zeros(0), lines)
    whole: dict[int, Column | SparseColumn] = dict(zip(numeric, numbers.finish(), strict=True))
    whole |= {c: TextColumn(v.texts, row) for (c, v), row in zip(vocabularies.items(), codes.finish(), strict=True)}
    whole |= cells.finish([column for column in wanted if column not in whole], len(lines))
    return RawColumns({c: content for c, content in whole.items() if c not in mixed}, weights.finish()[0], lines)


def _count_rows(reopen: Reopen, wanted: Collection[int]) -> int:
    """A file that begins as if it were too large is counted, so that it can be refused before it fills the memory."""
    rows = 0
    with reopen() as reader:
        for block in reader.blocks(list(wanted)[:1], ()):
            rows += len(block.lines)
            check_size(rows, len(wanted), reader.source)
    return rows


def read_texts(source: Source, options: ReadOptions, names: Collection[str]) -> dict[str, TextColumn]:
    """Read columns as the file spells them, to pass them on."""
    reopen = partial(open_reader, rereadable(source), options)
    with reopen() as reader:
        wanted = {position: a.name for position, a in enumerate(reader.attributes) if a.name in names}
        columns = read_columns(reader, wanted, wanted, reopen).columns if wanted else {}
    return {name: reader.passed_on(_as_text(columns[position])) for position, name in wanted.items()}


def _as_text(column: Column | SparseColumn) -> TextColumn:
    assert isinstance(column, TextColumn)
    return column
