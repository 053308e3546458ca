"""Reading new data as a model's training data was read: columns by name, and with the model's types."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from treecli.data.cells import Cells, without_missing_numbers
from treecli.data.choosing import Chooser
from treecli.data.formats.opening import Source, open_sheet
from treecli.data.formats.sheet import Block, Column, Sheet, Words
from treecli.data.limits import MAX_CLASSES, check_limit, check_size, checked_weights
from treecli.data.options import ReadOptions
from treecli.data.schema import Attribute, Kind, Schema
from treecli.data.spelling.dates import order_of, read_java_dates
from treecli.data.spelling.numbers import number_text
from treecli.data.spelling.words import MISSING_NUMBERS, cleaned
from treecli.data.stack import Stack
from treecli.data.table import MISSING_CODE, Columns, Table
from treecli.kernels.arrays import Floats, Ints
from treecli.support import progress
from treecli.support.errors import DataError, notice


class Batch(NamedTuple):
    table: Table  # has the model's schema; columns that were not needed are missing throughout
    kept: dict[str, Words]  # the columns to pass on, as the file spells them


def read_matching(
    source: Source, schema: Schema, options: ReadOptions, needed: Collection[int], keep: Sequence[str] = ()
) -> Iterator[Batch]:
    """A batch at a time, in constant memory. The class is not read."""
    with open_sheet(source, options) as sheet:
        yield from Matching(sheet, schema, options, needed).batches(keep)


def read_matching_table(
    source: Source, schema: Schema, options: ReadOptions, needed: Collection[int], optional: Collection[int] = ()
) -> Table:
    """With classes and weights. Classes that the model never saw are added to the table's schema.

    The `optional` columns are read too, if the file has them.
    """
    assert schema.target is not None
    positions = sorted({*needed, *optional, schema.target})
    stack = Stack(len(positions) + 1, np.float64)  # codes too, and the weights
    with open_sheet(source, options) as sheet:
        matching = Matching(sheet, schema, options, {*needed, schema.target}, optional)
        for table, _ in matching.batches():
            check_size(stack.rows + len(table), len(schema.attributes), sheet.source)
            stack.append([*map(table.column, positions), table.weights], len(table), 2 * stack.rows + len(table))
    if not stack.rows:
        raise DataError("there are no rows of data", sheet.source)
    attributes = list(schema.attributes)
    attributes[schema.target] = schema.class_attribute._replace(labels=(*schema.classes, *matching.new_classes))
    whole = dict(zip([*positions, -1], stack.finish(), strict=True))
    columns = [whole.pop(position, None) for position in range(len(attributes))]
    return Table.of(replace(schema, attributes=tuple(attributes)), columns, whole[-1], sheet.source, ranked=False)


class Matching:
    def __init__(
        self,
        sheet: Sheet,
        schema: Schema,
        options: ReadOptions,
        needed: Collection[int],
        optional: Collection[int] = (),
    ) -> None:
        self.sheet, self.schema, self.options = sheet, schema, options
        self.chooser = Chooser(self._names(), sheet.source, sheet.unused)
        found = {position: self.chooser.by_name(schema.attributes[position].name) for position in sorted(needed)}
        if absent := [repr(schema.attributes[position].name) for position, column in found.items() if column is None]:
            cause = (
                f"the model needs the column{'s' * (len(absent) > 1)} {', '.join(absent[:10])}, which this file lacks"
            )
            raise DataError(cause, sheet.source)
        found |= {position: self.chooser.by_name(schema.attributes[position].name) for position in optional}
        self.columns = {position: column for position, column in found.items() if column is not None}
        self.weight = self._weight_column(options.weight) if options.weight and schema.target in needed else None
        self.new_classes: dict[str, int] = {}
        self._codes = {position: _label_codes(schema.attributes[position]) for position in self.columns}
        self._date_orders = {position: order_of(schema.attributes[position].date_format) for position in self.columns}
        self._noticed: set[int] = set()
        self._declared: dict[int, Ints] = {}

    def batches(self, keep: Sequence[str] = ()) -> Iterator[Batch]:
        sheet = self.sheet
        kept = self.chooser.several(keep, "--keep")
        wanted = sorted({*self.columns.values(), *kept, *([] if self.weight is None else [self.weight])})
        unlike = {c for p, c in self.columns.items() if self.schema.attributes[p].kind != sheet.attributes[c].kind}
        with progress.task(f"Reading {sheet.source}", 1.0) as task:
            yielded = False
            for block in sheet.blocks(wanted, {*kept, *unlike}):
                task.done, yielded = block.share or 0, True
                yield Batch(
                    self._table(block), {self.chooser.names[c]: sheet.passed_on(block.columns[c]) for c in kept}
                )
        if not yielded:  # so that the caller learns the names
            nothing = Words((), np.zeros(0, np.int32))
            empty = Block(dict.fromkeys(wanted, nothing), ())
            yield Batch(self._table(empty), {self.chooser.names[column]: nothing for column in kept})

    def _weight_column(self, choice: str) -> int | None:
        """A position is one in the training file."""
        position = Chooser(list(self.schema.positions), "").find(choice)
        name = choice if position is None else self.schema.attributes[position].name
        if (column := self.chooser.by_name(name)) is None:
            notice(f"{self.sheet.source} has no column {name!r} for --weight, so its rows are not weighted by it")
        return column

    def _names(self) -> list[str]:
        """A file without a header has the training file's columns, perhaps without the class."""
        names = [attribute.name for attribute in self.sheet.attributes]
        if len(self.sheet.unnamed) < len(names):
            return names
        own = [attribute.name for attribute in self.schema.attributes]
        if len(names) == len(own) - 1 and self.schema.target is not None:
            del own[self.schema.target]
        if len(names) != len(own):
            cause = f"without a header it needs the model's {len(own)} columns in order, but it has {len(names)}"
            raise DataError(cause, self.sheet.source)
        return own

    def _table(self, block: Block) -> Table:
        schema, rows = self.schema, len(block.lines)
        columns: Columns = [None] * len(schema.attributes)
        for position, column in self.columns.items():
            attribute, content = schema.attributes[position], block.columns[column]
            if attribute.is_nominal:
                columns[position] = self._labels(position, self._cells(attribute.name, content, block))
            else:
                columns[position] = self._numbers(position, column, block)
        weights = np.ones(rows) if block.weights is None else block.weights.copy()
        if self.weight is not None:
            values = self._cells(self.options.weight or "", block.columns[self.weight], block).numbers()
            weights *= checked_weights(values, block.lines, self.sheet.source)
        return Table.of(schema, columns, weights, self.sheet.source, ranked=False)

    def _cells(self, name: str, content: Column, block: Block) -> Cells:
        return Cells(self.sheet, self.options, name, _as_words(content), block.lines)

    def _numbers(self, position: int, column: int, block: Block) -> Floats:
        attribute, content, own = self.schema.attributes[position], block.columns[column], self.sheet.attributes[column]
        if not isinstance(content, Words):
            return without_missing_numbers(content, self.options)
        cells = self._cells(attribute.name, content, block)
        if attribute.kind is Kind.NUMERIC:
            return without_missing_numbers(cells.numbers(), self.options)
        if self.sheet.declared and own.kind is Kind.DATE:
            dates: Floats = content.spread(read_java_dates(content.texts, own.date_format), np.nan)
            return dates
        usual = attribute.date_format if "%" in attribute.date_format else self._date_orders[position]
        order = self._date_orders[position] = usual if "%" in attribute.date_format else cells.date_order(usual)
        return cells.dates(order)

    def _labels(self, position: int, cells: Cells) -> Ints:
        is_declared = self.sheet.attributes[self.columns[position]].is_nominal
        mapping = self._declared.get(position) if is_declared else None
        if mapping is None:
            named = set(self.options.missing)
            known = self._codes[position]
            mapping = np.array([-1 if text in named else known.get(text, -2) for text in cells.texts], np.int32)
        if is_declared:
            self._declared[position] = mapping
        for text in np.flatnonzero(mapping == -2).tolist():
            if cells.frequencies[text]:
                mapping[text] = self._unfamiliar(position, cells, text)
        return cells.words.recoded(mapping)

    def _unfamiliar(self, position: int, cells: Cells, text: int) -> int:
        label = cells.texts[text]
        if (code := self._codes[position].get(("alike", _loosely(label)), -1)) >= 0:
            return code
        if not self.sheet.declared and label.lower() in MISSING_NUMBERS - {"none", "nil", "unknown"}:
            return MISSING_CODE
        is_class = position == self.schema.target
        if position not in self._noticed:
            self._noticed.add(position)
            outcome = "it can only be predicted wrongly" if is_class else "it and any other such label count as missing"
            notice(str(cells.error(text, f"was not seen in training, so {outcome}")))
        if not is_class:
            return MISSING_CODE
        check_limit(len(self.schema.classes) + len(self.new_classes), MAX_CLASSES, "classes", self.sheet.source)
        return self.new_classes.setdefault(label, len(self.schema.classes) + len(self.new_classes))


def _label_codes(attribute: Attribute) -> dict[object, int]:
    """By label, and by ("alike", loose spelling) where only one label has that spelling."""
    codes: dict[object, int] = {}
    for code, label in enumerate(attribute.labels):
        loose = "alike", _loosely(label)
        codes[label], codes[loose] = code, -1 if loose in codes else code
    return codes


def _loosely(label: str) -> str:
    """Spreadsheets turn True into TRUE, and pandas 1 into 1.0."""
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", cleaned(label).casefold())


def _as_words(content: Column) -> Words:
    if isinstance(content, Words):
        return content
    return Words.of(None if value != value else number_text(value) for value in content.tolist())
