"""Reading whole columns of a sheet, before anything is known of their meaning."""

from collections.abc import Callable, Collection
from contextlib import AbstractContextManager
from functools import partial
from typing import NamedTuple

import numpy as np

from treecli.data.formats.opening import Source, open_sheet, rereadable
from treecli.data.formats.sheet import LARGEST, Column, Sheet, Words
from treecli.data.limits import check_size, most_rows
from treecli.data.options import ReadOptions
from treecli.data.stack import Lines, Stack, Vocabulary
from treecli.kernels.arrays import Floats
from treecli.support import progress

Reopen = Callable[[], AbstractContextManager[Sheet]]


class Gathered(NamedTuple):
    columns: dict[int, Column]
    weights: Floats
    lines: Lines


def gather(sheet: Sheet, wanted: Collection[int], as_text: Collection[int], reopen: Reopen) -> Gathered:
    """A column is numbers if all of it comes as numbers, and else words."""
    gathered = _one_pass(sheet, wanted, as_text, reopen)
    # Keeping the text of every number would take several times the memory, so the rare column that needs it is reread.
    if mixed := set(wanted) - set(gathered.columns):
        gathered.columns.update(_one_pass(sheet, mixed, mixed, reopen).columns)
    return gathered


def _one_pass(sheet: Sheet, wanted: Collection[int], as_text: Collection[int], reopen: Reopen) -> Gathered:
    """This leaves out any column that comes as numbers in one block and as words in another."""
    numeric: list[int] = []
    vocabularies: dict[int, Vocabulary] = {}
    numbers, codes, weights, lines = Stack(0, np.float64), Stack(0, np.int32), Stack(1, np.float64), Lines()
    mixed, counted = set[int](), 0
    with progress.task(f"Reading {sheet.source}", 1.0) as task:
        for block in sheet.blocks(wanted, as_text):
            if not (rows := len(block.lines)):
                continue
            worded = {column for column in wanted if isinstance(block.columns[column], Words)}
            if not len(lines):
                numeric, vocabularies = sorted(set(wanted) - worded), {c: Vocabulary() for c in sorted(worded)}
                numbers, codes = Stack(len(numeric), np.float64), Stack(len(vocabularies), np.int32)
            mixed |= worded.symmetric_difference(vocabularies)
            lines.append(block.lines)
            task.done = block.share or 0
            check_size(len(lines), len(wanted), sheet.source)
            expected = round(len(lines) / block.share) if block.share else len(lines)
            if expected > most_rows(len(wanted)) and not counted:
                counted = _count_rows(reopen, wanted)
            expected = counted or (expected if block.share == 1 else round(expected * (1.05 if block.share else 2)))
            columns = block.columns
            numbers.append([None if c in mixed else np.asarray(columns[c]) for c in numeric], rows, expected)
            codes.append(
                [None if c in mixed else v.codes(_words(columns[c])) for c, v in vocabularies.items()], rows, expected
            )
            weights.append([np.ones(rows) if block.weights is None else block.weights], rows, expected)
    if not len(lines):
        return Gathered(dict.fromkeys(wanted, Words.of(())), np.zeros(0), lines)
    whole: dict[int, Column] = {
        column: values if sheet.format == "arff" else values.clip(-LARGEST, LARGEST, out=values)
        for column, values in zip(numeric, numbers.finish(), strict=True)
    }
    whole |= {c: Words(v.texts, row) for (c, v), row in zip(vocabularies.items(), codes.finish(), strict=True)}
    return Gathered({c: content for c, content in whole.items() if c not in mixed}, weights.finish()[0], lines)


def _count_rows(reopen: Reopen, wanted: Collection[int]) -> int:
    """A file that begins as if it were too large is counted, so that it can be refused before it fills the memory."""
    rows = 0
    with reopen() as sheet:
        for block in sheet.blocks(list(wanted)[:1], ()):
            rows += len(block.lines)
            check_size(rows, len(wanted), sheet.source)
    return rows


def read_texts(source: Source, options: ReadOptions, names: Collection[str]) -> dict[str, Words]:
    """Columns as the file spells them, for passing on."""
    reopen = partial(open_sheet, rereadable(source), options)
    with reopen() as sheet:
        wanted = {position: a.name for position, a in enumerate(sheet.attributes) if a.name in names}
        columns = gather(sheet, wanted, wanted, reopen).columns if wanted else {}
    return {name: sheet.passed_on(columns[position]) for position, name in wanted.items()}


def _words(column: Column) -> Words:
    assert isinstance(column, Words)
    return column
