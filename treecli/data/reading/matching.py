"""Reading new data as a model's training data was read: columns by name, and with the model's types."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from treecli.data.formats.opening import Source, open_reader
from treecli.data.formats.reader import Block, Column, Reader, TextColumn
from treecli.data.limits import MAX_CLASSES, check_limit, check_size, check_target_range
from treecli.data.options import ReadOptions
from treecli.data.parsing.dates import order_of, read_java_dates
from treecli.data.parsing.numbers import number_text
from treecli.data.parsing.text import MISSING_NUMBERS, loosely
from treecli.data.reading.buffers import ColumnBuffer
from treecli.data.reading.column_names import ColumnNames
from treecli.data.reading.notices import ColumnNotice, report, rows_text
from treecli.data.reading.text_cells import TextCells, options_by_column, without_missing_numbers
from treecli.data.schema import Attribute, Kind, Schema
from treecli.data.table import MISSING_CODE, Columns, Table
from treecli.data.weights import checked_weights, scaled_weights
from treecli.kernels.arrays import Floats, Ints
from treecli.support import progress
from treecli.support.errors import DataError, notice

# A column without one usable value is an error from this many rows. Blanks take more, as a column may be sparse.
ENOUGH_UNSEEN, ENOUGH_BLANK = 10, 50
MOST_HELD_CELLS = 4_000_000
_UNSEEN = -2


class Batch(NamedTuple):
    table: Table  # It has the model's schema. Columns that were not needed are missing throughout.
    kept: dict[str, TextColumn]  # These are the columns to pass on, as the file spells them.


def read_matching(
    source: Source, schema: Schema, options: ReadOptions, needed: Collection[int], keep: Sequence[str] = ()
) -> Iterator[Batch]:
    """Read a batch at a time, in constant memory. The target is not read."""
    with open_reader(source, options) as reader:
        yield from Matching(reader, schema, options, needed, scoring=True).batches(keep)


def read_matching_table(
    source: Source,
    schema: Schema,
    options: ReadOptions,
    needed: Collection[int],
    optional: Collection[int] = (),
    scoring: bool = False,
) -> Table:
    """Read a whole table with its target and weights. Classes that the model never saw are added to the table's schema.

    The `optional` columns are read too, if the file has them.
    """
    assert schema.target is not None
    positions = sorted({*needed, *optional, schema.target})
    stack = ColumnBuffer(len(positions) + 1, np.float64)  # It also holds the nominal codes and the weights.
    with open_reader(source, options) as reader:
        matching = Matching(reader, schema, options, {*needed, schema.target}, optional, scoring)
        for table, _ in matching.batches():
            check_size(stack.rows + len(table), len(schema.attributes), reader.source)
            stack.append([*map(table.column, positions), table.weights], len(table), 2 * stack.rows + len(table))
    if not stack.rows:
        raise DataError("there are no rows of data", reader.source)
    attributes = list(schema.attributes)
    attributes[schema.target] = schema.class_attribute._replace(values=(*schema.classes, *matching.new_classes))
    whole = dict(zip([*positions, -1], stack.finish(), strict=True))
    columns: Columns = [whole.pop(position, None) for position in range(len(attributes))]
    weights = whole[-1] if matching.weight is None else scaled_weights(whole[-1], reader.source)
    return Table.of(replace(schema, attributes=tuple(attributes)), columns, weights, reader.source, ranked=False)


class Matching:
    """`scoring` says that the options are for this file alone, and that a model tests every needed column.

    Otherwise they may be the training file's options, and a column may have been as empty there.
    """

    def __init__(
        self,
        reader: Reader,
        schema: Schema,
        options: ReadOptions,
        needed: Collection[int],
        optional: Collection[int] = (),
        scoring: bool = False,
    ) -> None:
        self.reader, self.schema, self.options, self.scoring = reader, schema, options, scoring
        self.column_names = ColumnNames(self._names(), reader.source, reader.unused)
        self.column_options = options_by_column(options, self.column_names)
        needed = set(needed) - self._ignored()
        found = {position: self.column_names.by_name(schema.attributes[position].name) for position in sorted(needed)}
        if absent := [repr(schema.attributes[position].name) for position, column in found.items() if column is None]:
            cause = (
                f"the model needs the column{'s' if absent[1:] else ''} {', '.join(absent[:10])}, which this file lacks"
            )
            raise DataError(cause, reader.source)
        found |= {position: self.column_names.by_name(schema.attributes[position].name) for position in optional}
        self.columns = {position: column for position, column in found.items() if column is not None}
        for position, column in self.columns.items():
            of_column = self.column_options[column]
            self.column_options[column] = replace(
                of_column, missing=(*of_column.missing, *schema.attributes[position].missing)
            )
        self.weight = None
        if schema.target in needed:
            self.weight = self._weight_column(options.weight) if options.weight else reader.weight
        self.new_classes: dict[str, int] = {}
        self._codes = {position: _value_codes(schema.attributes[position]) for position in self.columns}
        self._date_orders = {position: order_of(schema.attributes[position].date_format) for position in self.columns}
        self._declared: dict[int, Ints] = {}
        self._rows = 0
        self._unusable = set(needed)  # In these columns, no row so far has a value that the model knows.
        self._unseen_rows = Counter[int]()
        self._first_unseen: dict[int, tuple[str, str]] = {}  # Each entry is where the value stands, and its text.

    def batches(self, keep: Sequence[str] = ()) -> Iterator[Batch]:
        """Only the whole file can show a column to be unusable. Until then, its first rows are held back."""
        held: list[Batch] = []
        for batch in self._batches(keep):
            held.append(batch)
            if not self._unusable or self._rows * len(self.schema.attributes) > MOST_HELD_CELLS:
                yield from held
                held.clear()
        self._check_usable()
        report(self._notices())
        yield from held

    def _batches(self, keep: Sequence[str]) -> Iterator[Batch]:
        reader = self.reader
        kept = self.column_names.several(keep, "--keep")
        wanted = sorted({*self.columns.values(), *kept, *([] if self.weight is None else [self.weight])})
        unlike = {c for p, c in self.columns.items() if self.schema.attributes[p].kind != reader.attributes[c].kind}
        with progress.task(f"Reading {reader.source}", 1.0) as task:
            yielded = False
            for block in reader.blocks(wanted, {*kept, *unlike}):
                task.done, yielded = block.share or 0, True
                yield Batch(
                    self._table(block), {self.column_names.names[c]: reader.passed_on(block.columns[c]) for c in kept}
                )
        if not yielded:  # An empty batch still gives the caller the names.
            nothing = TextColumn((), np.zeros(0, np.int32))
            empty = Block(dict.fromkeys(wanted, nothing), ())
            yield Batch(self._table(empty), {self.column_names.names[column]: nothing for column in kept})

    def _ignored(self) -> set[int]:
        """A column that is ignored counts as missing throughout, and the file need not have it."""
        of_model = ColumnNames(list(self.schema.positions), "")
        names = list(self.options.ignore)
        if self.scoring:
            others = [choice for choice in names if of_model.by_name(choice) is None]
            names += [self.column_names.names[column] for column in self.column_names.several(others, "--ignore")]
        return {position for position in map(of_model.by_name, names) if position is not None} - {self.schema.target}

    def _check_usable(self) -> None:
        for position in sorted(self._unusable):
            attribute, unseen = self.schema.attributes[position], self._unseen_rows[position]
            is_class = position == self.schema.target
            remedy = "correct the file" if is_class else "correct the file, or go on without the column with --ignore"
            if unseen >= (1 if is_class else ENOUGH_UNSEEN):
                place, text = self._first_unseen[position]
                known = ", ".join(map(repr, attribute.values[:5])) + (", …" if len(attribute.values) > 5 else "")
                cause = f"no value of {attribute.name!r} in {rows_text(unseen)} was seen in training"
                raise DataError(f"{cause}: this is {text!r}, and the model has {known}; {remedy}", place)
            if self.scoring and not is_class and self._rows - unseen >= ENOUGH_BLANK:
                cause = f"the model tests {attribute.name!r}, which has no usable value in any of {self._rows:,} rows"
                raise DataError(f"{cause}; {remedy}", self.reader.source)

    def _notices(self) -> Iterator[ColumnNotice]:
        for position in self.columns:
            name, is_class = self.schema.attributes[position].name, position == self.schema.target
            if unseen := self._unseen_rows[position]:
                place, text = self._first_unseen[position]
                outcome = (
                    "it can only be predicted wrongly" if is_class else "it and any other such value count as missing"
                )
                yield ColumnNotice(
                    outcome, name, f"{place}: {text!r} in {name!r} was not seen in training, so {outcome}", unseen
                )
            elif self.scoring and position in self._unusable and not is_class and self._rows > 1:
                message = f"{self.reader.source}: the model tests {name!r}, which is missing throughout"
                yield ColumnNotice("blank", name, message, self._rows)

    def _weight_column(self, choice: str) -> int | None:
        """A position is one in the training file."""
        position = ColumnNames(list(self.schema.positions), "").find(choice)
        name = choice if position is None else self.schema.attributes[position].name
        if (column := self.column_names.by_name(name)) is None:
            notice(f"{self.reader.source} has no column {name!r} for --weight, so its rows are not weighted by it")
        return column

    def _names(self) -> list[str]:
        """A file without a header has the training file's columns, perhaps without the class."""
        names = [attribute.name for attribute in self.reader.attributes]
        if len(self.reader.unnamed) < len(names):
            return names
        model_names = [attribute.name for attribute in self.schema.attributes]
        if len(names) == len(model_names) - 1 and self.schema.target is not None:
            del model_names[self.schema.target]
        if len(names) != len(model_names):
            cause = (
                f"without a header it needs the model's {len(model_names)} columns in order, but it has {len(names)}"
            )
            raise DataError(cause, self.reader.source)
        return model_names

    def _table(self, block: Block) -> Table:
        schema, rows = self.schema, len(block.lines)
        columns: Columns = [None] * len(schema.attributes)
        for position, column in self.columns.items():
            attribute = schema.attributes[position]
            if attribute.is_nominal:
                columns[position] = codes = self._nominal(position, self._cells(attribute.name, column, block))
                if position in self._unusable and ((codes >= 0) & (codes < len(attribute.values))).any():
                    self._unusable.remove(position)
            else:
                columns[position] = numbers = self._numbers(position, column, block)
                if position == schema.target:
                    check_target_range(numbers, attribute.name, block.lines, self.reader.source)
                if position in self._unusable and not np.isnan(numbers).all():
                    self._unusable.remove(position)
        self._rows += rows
        weights = np.ones(rows) if block.weights is None else block.weights.copy()
        if self.weight is not None:
            values = self._cells(self.column_names.names[self.weight], self.weight, block).numbers()
            weights *= checked_weights(values, block.lines, self.reader.source)
        return Table.of(schema, columns, weights, self.reader.source, ranked=False)

    def _cells(self, name: str, column: int, block: Block) -> TextCells:
        return TextCells(self.reader, self.column_options[column], name, _as_text(block.columns[column]), block.lines)

    def _numbers(self, position: int, column: int, block: Block) -> Floats:
        attribute, content, column_options = (
            self.schema.attributes[position],
            block.columns[column],
            self.reader.attributes[column],
        )
        if not isinstance(content, TextColumn):
            return without_missing_numbers(content, self.column_options[column])
        cells = self._cells(attribute.name, column, block)
        if attribute.kind is Kind.NUMERIC:
            return without_missing_numbers(cells.numbers(), cells.options)
        if self.reader.declared and column_options.date_format:
            dates: Floats = content.spread(read_java_dates(content.texts, column_options, self.reader.source), np.nan)
            return dates
        if attribute.kind is Kind.TIME:
            return cells.times()
        usual = attribute.date_format if "%" in attribute.date_format else self._date_orders[position]
        order = self._date_orders[position] = usual if "%" in attribute.date_format else cells.date_order(usual)
        return cells.dates(order)

    def _nominal(self, position: int, cells: TextCells) -> Ints:
        is_declared = bool(self.reader.attributes[self.columns[position]].values)  # Then all blocks share them.
        mapping = self._declared.get(position) if is_declared else None
        if mapping is None:
            named = set(cells.options.missing)
            known = self._codes[position]
            mapping = np.array([-1 if text in named else known.get(text, _UNSEEN) for text in cells.texts], np.int32)
        if is_declared:
            self._declared[position] = mapping
        mapping = mapping.copy()
        for text in np.flatnonzero(mapping == _UNSEEN).tolist():
            if cells.frequencies[text]:
                mapping[text] = self._respelled(position, cells.texts[text])
        codes = cells.column.recoded(mapping)
        if len(rows := np.flatnonzero(codes == _UNSEEN)):
            texts = cells.column.codes[rows]
            self._unseen_rows[position] += len(rows)
            if position not in self._first_unseen:
                self._first_unseen[position] = cells.place(texts[0]), cells.texts[texts[0]][:40]
            is_class = position == self.schema.target
            codes[rows] = [self._new_class(cells.texts[text]) for text in texts.tolist()] if is_class else MISSING_CODE
        return codes

    def _respelled(self, position: int, value: str) -> int:
        if (code := self._codes[position].get(("alike", loosely(value)), -1)) >= 0:
            return code
        is_missing = not self.reader.declared and value.lower() in MISSING_NUMBERS - {"none", "nil", "unknown"}
        return MISSING_CODE if is_missing else _UNSEEN

    def _new_class(self, value: str) -> int:
        code = self.new_classes.setdefault(value, len(self.schema.classes) + len(self.new_classes))
        check_limit(code + 1, MAX_CLASSES, "classes", self.reader.source)
        return code


def _value_codes(attribute: Attribute) -> dict[object, int]:
    """Map each value to its code, and also ("alike", loose spelling) where only one value has that spelling."""
    codes: dict[object, int] = {}
    for code, value in enumerate(attribute.values):
        loose = "alike", loosely(value)
        codes[value], codes[loose] = code, -1 if loose in codes else code
    return codes


def _as_text(content: Column) -> TextColumn:
    if isinstance(content, TextColumn):
        return content
    return TextColumn.of(None if value != value else number_text(value) for value in content.tolist())
