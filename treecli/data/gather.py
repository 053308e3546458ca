"""Reading whole columns of a sheet, before anything is known of their meaning."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from treecli.data.cells import Cells
from treecli.data.formats.opening import Source, open_sheet
from treecli.data.formats.sheet import LARGEST, Column, Sheet, Words
from treecli.data.limits import check_size
from treecli.data.options import ReadOptions
from treecli.data.schema import Kind
from treecli.data.stack import Lines, Stack, Vocabulary
from treecli.kernels.arrays import Floats
from treecli.support import progress
from treecli.support.errors import DataError


class Gathered(NamedTuple):
    columns: dict[int, Column]
    weights: Floats
    lines: Lines


class NotAllNumbers(Exception):
    """These columns began with plain numbers or dates but went on otherwise, and their text was not kept."""

    def __init__(self, columns: set[int]) -> None:
        self.columns = columns


def gather(sheet: Sheet, options: ReadOptions, wanted: Collection[int], as_text: Collection[int]) -> Gathered:
    numeric = [column for column in wanted if sheet.attributes[column].is_number and column not in as_text]
    vocabularies = {column: Vocabulary() for column in sorted(set(wanted) - set(numeric))}
    numbers, codes = Stack(len(numeric), np.float64), Stack(len(vocabularies), np.int32)
    weights, lines = Stack(1, np.float64), Lines()
    with progress.task(f"Reading {sheet.source}", 1.0) as task:
        for block in sheet.blocks(wanted, as_text):
            lines.append(block.lines)
            rows, task.done = len(block.lines), block.share or 0
            expected = round(len(lines) / block.share) if block.share else len(lines)
            check_size(expected, len(wanted), sheet.source)
            expected = len(lines) if block.share == 1 else round(expected * (1.05 if block.share else 2))
            unlike = set()
            for column in numeric:
                if isinstance(words := block.columns[column], Words):
                    cells = Cells(sheet, options, sheet.attributes[column].name, words, block.lines)
                    try:
                        is_date = sheet.attributes[column].kind is Kind.DATE
                        block.columns[column] = cells.dates(cells.date_order()) if is_date else cells.numbers()
                    except DataError:
                        unlike.add(column)
            if unlike:
                raise NotAllNumbers(unlike)
            numbers.append([np.asarray(block.columns[column]) for column in numeric], rows, expected)
            codes.append([v.codes(_words(block.columns[c])) for c, v in vocabularies.items()], rows, expected)
            weights.append([np.ones(rows) if block.weights is None else block.weights], rows, expected)
    columns: dict[int, Column] = {
        column: values if sheet.format == "arff" else values.clip(-LARGEST, LARGEST, out=values)
        for column, values in zip(numeric, numbers.finish(), strict=True)
    }
    columns |= {c: Words(v.texts, row) for (c, v), row in zip(vocabularies.items(), codes.finish(), strict=True)}
    return Gathered(columns, weights.finish()[0], lines)


def read_texts(source: Source, options: ReadOptions, names: Collection[str]) -> dict[str, Words]:
    """Columns as the file spells them, for passing on."""
    with open_sheet(source, options) as sheet:
        wanted = {position: a.name for position, a in enumerate(sheet.attributes) if a.name in names}
        columns = gather(sheet, options, wanted, wanted).columns if wanted else {}
    return {name: sheet.passed_on(columns[position]) for position, name in wanted.items()}


def _words(column: Column) -> Words:
    assert isinstance(column, Words)
    return column
