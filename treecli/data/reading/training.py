"""Reading a table to learn from."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from treecli.data.formats.opening import Source, open_reader, rereadable
from treecli.data.formats.reader import Column, TextColumn
from treecli.data.options import ReadOptions
from treecli.data.parsing.text import MISSING_NOMINAL, cleaned
from treecli.data.ranks import SparseColumn
from treecli.data.reading import inference, purpose
from treecli.data.reading.inference import TypedColumn
from treecli.data.reading.notices import ColumnNotice, report
from treecli.data.reading.raw_columns import RawColumns, read_columns
from treecli.data.reading.roles import ColumnRoles, Role
from treecli.data.reading.targets import check_target, typed_target
from treecli.data.reading.text_cells import TextCells, without_missing_numbers
from treecli.data.schema import Attribute, Kind, Schema
from treecli.data.table import Table
from treecli.data.weights import checked_weights, scaled_weights
from treecli.kernels.arrays import Ints
from treecli.support.errors import DataError
from treecli.support.memory import give_back


def read_table(
    source: Source,
    options: ReadOptions = ReadOptions(),  # noqa: B008 (never changed)
    target_kind: str | None = None,
) -> Table:
    """`target_kind` is the only kind of target that the learner takes. It settles a target that could be either."""
    reopen = partial(open_reader, rereadable(source), options)
    with reopen() as reader:
        roles = ColumnRoles(reader, options)
        return TableBuilder(roles, target_kind).table(read_columns(reader, roles.wanted(), roles.as_text(), reopen))


class TableBuilder:
    """It types a file's raw columns as their roles ask, and makes a table of them."""

    def __init__(self, roles: ColumnRoles, target_kind: str | None = None) -> None:
        self.reader, self.roles, self.target_kind = roles.reader, roles, target_kind

    def table(self, raw: RawColumns) -> Table:
        reader, roles = self.reader, self.roles
        if not len(raw.lines):
            raise DataError("there are no rows of data", reader.source)
        groups = next((_groups(raw.columns[column]) for column in roles.columns(Role.GROUP)), None)
        columns: dict[int, TypedColumn] = {}
        try:
            for column in range(len(reader.attributes)):
                columns[column] = self._typed(column, raw)
            self._leave_out_row_numbers(columns)
        finally:  # What was noticed before an error may explain it.
            report(note for column, typed in columns.items() for note in self._notices(column, typed))
        for column in reader.unused:
            if columns[column].attribute.is_nominal and not columns[column].attribute.values and column != roles.time:
                del columns[column]
        target = None if roles.target is None else list(columns).index(roles.target)
        time = None if roles.time is None else list(columns).index(roles.time)
        attributes = (typed.attribute._replace(missing=roles.column_options[c].missing) for c, typed in columns.items())
        schema = Schema(reader.relation, tuple(attributes), target)
        weights = raw.weights
        weight = next(iter(roles.columns(Role.WEIGHT)), None)
        if weight is not None:
            given = checked_weights(np.asarray(columns[weight].values), raw.lines, reader.source)
            weights = weights * scaled_weights(given, reader.source)
        contents = [columns.pop(column).values for column in list(columns)]
        table = replace(Table.of(schema, contents, weights, reader.source), groups=groups, time=time).with_domains()
        give_back()
        if target is None:
            return table
        check_target(table, raw.lines, guessed=not (roles.options.target or reader.declared) and reader.target is None)
        if weight is not None and groups is None:
            return replace(table, counted=purpose.are_counts(reader.attributes[weight].name, table))
        return table

    def _is_declared(self, column: int) -> bool:
        return self.reader.declared or column in self.reader.typed

    def _typed(self, column: int, raw: RawColumns) -> TypedColumn:
        reader, declared, role = self.reader, self.reader.attributes[column], self.roles.given.get(column)
        content, options = raw.columns.pop(column, None), self.roles.column_options[column]
        if content is None or role == Role.GROUP:
            reason = f"named by {role}" if role else declared.left_out or "a string"
            return TypedColumn(declared._replace(kind=Kind.STRING, values=(), date_format="", left_out=reason), None)
        if isinstance(content, SparseColumn):
            if not (role or column in (self.roles.target, self.roles.time) or options.missing):
                return TypedColumn(declared, content)
            content = content.dense()
        if isinstance(content, TextColumn):
            typed = self._from_text(column, TextCells(reader, options, declared.name, content, raw.lines))
        else:
            typed = TypedColumn(declared, content)
        if typed.attribute.is_number and isinstance(typed.values, np.ndarray):
            values = without_missing_numbers(typed.values, options)
            typed = typed._replace(values=values)
            if typed.attribute.kind is Kind.DATE and column == self.roles.target:
                cause = f"the target {declared.name!r} is a date, and only classes and numbers can be predicted"
                raise DataError(f"{cause}; choose another with --class", reader.source)
            if role == Role.NOMINAL:
                if typed.attribute.kind is Kind.DATE:
                    raise DataError(f"{declared.name!r} is a date, and cannot be read as nominal", reader.source)
                typed = inference.numbers_as_nominal(declared.name, values, reader.source)
            elif column == self.roles.target and not role:
                is_declared = self._is_declared(column) or declared.python_type == "float"
                typed = typed_target(typed, reader.source, is_declared, self.target_kind)
        found = typed.attribute
        if (
            column == self.roles.time != self.roles.target
        ):  # The test rows' times lie past every time that a model has seen.
            left_out = "named by --time"
        elif role or column == self.roles.target:
            left_out = f"named by {role}" if role in (Role.WEIGHT, Role.IGNORE) else ""
        else:
            left_out = declared.left_out or found.left_out
        attribute = declared._replace(
            kind=found.kind, values=found.values, date_format=found.date_format, left_out=left_out
        )
        return typed._replace(attribute=attribute)

    def _from_text(self, column: int, cells: TextCells) -> TypedColumn:
        declared, role = self.reader.attributes[column], self.roles.given.get(column)
        kind = declared.kind if self._is_declared(column) else None
        if role in (Role.NUMERIC, Role.WEIGHT) or (kind is Kind.NUMERIC and not role):
            return TypedColumn(Attribute(cells.name, Kind.NUMERIC), cells.numbers())
        if role == Role.DATE or kind is Kind.DATE:
            return inference.as_dates(cells)
        if kind is Kind.TIME and not role and column != self.roles.target:
            return TypedColumn(declared, cells.times())
        if (
            declared.is_nominal
            and declared.values
            and declared.values == tuple(cells.column.texts)
            and not cells.options.missing
        ):
            return TypedColumn(declared, cells.column.codes)
        if declared.is_nominal or kind:
            return inference.as_nominal(cells, insisted=True)
        if column == self.roles.target:
            return inference.as_target(cells, insisted=bool(role))
        return inference.as_nominal(cells, insisted=True) if role == Role.NOMINAL else inference.infer(cells)

    def _leave_out_row_numbers(self, columns: dict[int, TypedColumn]) -> None:
        """A file is often sorted by class, so a tree would learn the number of the row and nothing else."""
        reader = self.reader
        inputs = [c for c, typed in columns.items() if c != self.roles.target and not typed.attribute.left_out]
        for column in inputs:
            attribute, values, _ = columns[column]
            if (
                self._is_declared(column)
                or column in self.roles.given
                or attribute.kind is not Kind.NUMERIC
                or not isinstance(values, np.ndarray)
            ):
                continue
            unnamed = column in reader.unnamed and len(reader.unnamed) < len(reader.attributes)
            if purpose.is_identifier(attribute.name, unnamed, values):
                columns[column] = TypedColumn(attribute._replace(left_out="an identifier"), values)
            elif len(inputs) > 1 and purpose.counts_rows(values):  # A table's only attribute must be meant as one.
                columns[column] = TypedColumn(attribute._replace(left_out="a row number"), values)

    def _notices(self, column: int, typed: TypedColumn) -> Iterator[ColumnNotice]:
        yield from typed.notices
        name, reason = typed.attribute.name, typed.attribute.left_out
        if (
            reason
            and column not in (*self.roles.given, self.roles.time)
            and not self.reader.attributes[column].left_out
            and self.roles.target is not None
        ):
            remedy = Role.NUMERIC if typed.attribute.is_number else Role.NOMINAL
            cause = f"is left out, as it is {reason}; {remedy} keeps it"
            yield ColumnNotice(cause, name, f"{self.reader.source}: {name!r} {cause}")


def _groups(column: Column | SparseColumn) -> Ints:
    """A row without a value is a group of its own."""
    if isinstance(column, SparseColumn):
        column = column.dense()
    if isinstance(column, TextColumn):
        named = TextColumn.of(
            None if (text := cleaned(spelled)).lower() in MISSING_NOMINAL else text for spelled in column.texts
        )
        column = column.spread(np.where(named.codes < 0, np.nan, named.codes), np.nan)
    # Numbered by first row, so that the folds are the same whatever the format.
    _, firsts, groups = np.unique(column, return_index=True, return_inverse=True, equal_nan=False)
    return np.argsort(np.argsort(firsts)).astype(np.int32)[groups]
