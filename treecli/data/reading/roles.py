"""What each column of a file is for, and the table that follows from it."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from treecli.data.formats.reader import Column, Reader, TextColumn
from treecli.data.limits import checked_weights
from treecli.data.options import ReadOptions
from treecli.data.parsing.dates import ORDERS
from treecli.data.parsing.text import MISSING_NOMINAL, cleaned
from treecli.data.ranks import SparseColumn
from treecli.data.reading import inference, purpose
from treecli.data.reading.column_names import ColumnNames
from treecli.data.reading.inference import TypedColumn
from treecli.data.reading.notices import ColumnNotice, report
from treecli.data.reading.raw_columns import RawColumns
from treecli.data.reading.targets import check_target, typed_target
from treecli.data.reading.text_cells import TextCells, options_by_column, without_missing_numbers
from treecli.data.schema import Attribute, Kind, Schema
from treecli.data.table import Table
from treecli.kernels.arrays import Floats, Ints
from treecli.support.errors import DataError, OptionError, notice
from treecli.support.memory import give_back


class ColumnRoles:
    """What the options say about each column of a file, and the table that follows from it."""

    def __init__(self, reader: Reader, options: ReadOptions, target_kind: str | None = None) -> None:
        self.reader, self.options, self.target_kind = reader, options, target_kind
        column_names = ColumnNames([attribute.name for attribute in reader.attributes], reader.source, reader.unused)
        dated = [item if item in column_names.exact else item.rpartition("=")[0] or item for item in options.date]
        dated = [item for item in dated if item in column_names.exact or item not in ORDERS]
        named = {
            "--nominal": options.nominal,
            "--numeric": options.numeric,
            "--date": dated,
            "--ignore": options.ignore,
        }
        named["--weight"] = [options.weight] if options.weight else []
        named["--group"] = [options.group] if options.group else []
        self.roles: dict[int, str] = {}
        for flag, choices in named.items():
            for position in column_names.several(choices, flag):
                if self.roles.setdefault(position, flag) != flag:
                    name = reader.attributes[position].name
                    raise OptionError(f"{self.roles[position]} and {flag} both name the column {name!r}")
        self.time = None if options.time is None else column_names.one(options.time, "--time")
        self.column_options = options_by_column(options, column_names)
        if reader.weight is not None and not options.weight:
            self.roles.setdefault(reader.weight, "--weight")
        # The last column is the last that could be the class.
        column_names.used = [
            column
            for column in column_names.used
            if self.roles.get(column) not in ("--ignore", "--weight", "--group")
            and (column in self.roles or not reader.attributes[column].left_out)
        ]
        if options.target == "" and reader.target is not None:
            self.target: int | None = reader.target
        else:
            self.target = None if options.target is None else column_names.one(options.target or "last", "--class")
        if self.target is not None and self.roles.get(self.target) not in (None, "--nominal", "--numeric"):
            name = reader.attributes[self.target].name
            raise OptionError(f"{self.roles[self.target]} names the class, {name!r}; choose another with --class")

    def wanted(self) -> list[int]:
        """Return the columns that must be read."""
        return [column for column in range(len(self.reader.attributes)) if self._is_wanted(column)]

    def as_text(self) -> set[int]:
        """Return the columns whose spelling matters, even if they hold numbers."""
        kinds = [attribute.kind for attribute in self.reader.attributes]
        dated = {column for column, flag in self.roles.items() if flag == "--date"}
        nominal = {column for column, flag in self.roles.items() if flag in ("--nominal", "--group")}
        if self.target is not None and kinds[self.target] is not Kind.NUMERIC:
            nominal.add(self.target)
        if self.reader.infers_kinds:
            return dated | nominal
        return {c for c in dated if kinds[c] is not Kind.DATE} | {c for c in nominal if kinds[c] is Kind.TIME}

    def table(self, raw: RawColumns) -> Table:
        reader = self.reader
        if not len(raw.lines):
            raise DataError("there are no rows of data", reader.source)
        groups = next((_groups(raw.columns[c]) for c, flag in self.roles.items() if flag == "--group"), None)
        columns: dict[int, TypedColumn] = {}
        try:
            for column in range(len(reader.attributes)):
                columns[column] = self._typed(column, raw)
            self._leave_out_row_numbers(columns)
        finally:  # What was noticed before an error may explain it.
            report(note for column, typed in columns.items() for note in self._notices(column, typed))
        for column in reader.unused:
            if columns[column].attribute.is_nominal and not columns[column].attribute.values and column != self.time:
                del columns[column]
        target = None if self.target is None else list(columns).index(self.target)
        time = None if self.time is None else list(columns).index(self.time)
        attributes = (typed.attribute._replace(missing=self.column_options[c].missing) for c, typed in columns.items())
        schema = Schema(reader.relation, tuple(attributes), target)
        weights = raw.weights
        weight = next((column for column, flag in self.roles.items() if flag == "--weight"), None)
        if weight is not None:
            own = checked_weights(np.asarray(columns[weight].values), raw.lines, reader.source)
            weights = weights * scaled_weights(own, reader.source)
        contents = [columns.pop(column).values for column in list(columns)]
        table = replace(Table.of(schema, contents, weights, reader.source), groups=groups, time=time).with_domains()
        give_back()
        if target is None:
            return table
        check_target(table, raw.lines, guessed=not (self.options.target or reader.declared) and reader.target is None)
        if weight is not None and groups is None:
            return replace(table, counted=purpose.are_counts(reader.attributes[weight].name, table))
        return table

    def _is_declared(self, column: int) -> bool:
        return self.reader.declared or column in self.reader.typed

    def _is_wanted(self, column: int) -> bool:
        attribute = self.reader.attributes[column]
        is_string = attribute.kind is Kind.STRING and (self.reader.declared or bool(attribute.left_out))
        is_ignored = self.roles.get(column) == "--ignore" and column != self.time
        return not is_ignored and (not is_string or column in (*self.roles, self.target))

    def _typed(self, column: int, raw: RawColumns) -> TypedColumn:
        reader, declared, role = self.reader, self.reader.attributes[column], self.roles.get(column)
        content, options = raw.columns.pop(column, None), self.column_options[column]
        if content is None or role == "--group":
            reason = f"named by {role}" if role else declared.left_out or "a string"
            return TypedColumn(declared._replace(kind=Kind.STRING, values=(), date_format="", left_out=reason), None)
        if isinstance(content, SparseColumn):
            if not (role or column in (self.target, self.time) or options.missing):
                return TypedColumn(declared, content)
            content = content.dense()
        if isinstance(content, TextColumn):
            typed = self._from_text(column, TextCells(reader, options, declared.name, content, raw.lines))
        else:
            typed = TypedColumn(declared, content)
        if typed.attribute.is_number and isinstance(typed.values, np.ndarray):
            values = without_missing_numbers(typed.values, options)
            typed = typed._replace(values=values)
            if typed.attribute.kind is Kind.DATE and column == self.target:
                cause = f"the target {declared.name!r} is a date, and only classes and numbers can be predicted"
                raise DataError(f"{cause}; choose another with --class", reader.source)
            if role == "--nominal":
                if typed.attribute.kind is Kind.DATE:
                    raise DataError(f"{declared.name!r} is a date, and cannot be read as nominal", reader.source)
                typed = inference.numbers_as_nominal(declared.name, values, reader.source)
            elif column == self.target and not role:
                is_declared = self._is_declared(column) or declared.python_type == "float"
                typed = typed_target(typed, reader.source, is_declared, self.target_kind)
        found = typed.attribute
        if column == self.time != self.target:  # The test rows' times lie past every time that a model has seen.
            left_out = "named by --time"
        elif role or column == self.target:
            left_out = f"named by {role}" if role in ("--weight", "--ignore") else ""
        else:
            left_out = declared.left_out or found.left_out
        attribute = declared._replace(
            kind=found.kind, values=found.values, date_format=found.date_format, left_out=left_out
        )
        return typed._replace(attribute=attribute)

    def _from_text(self, column: int, cells: TextCells) -> TypedColumn:
        declared, role = self.reader.attributes[column], self.roles.get(column)
        kind = declared.kind if self._is_declared(column) else None
        if role in ("--numeric", "--weight") or (kind is Kind.NUMERIC and not role):
            return TypedColumn(Attribute(cells.name, Kind.NUMERIC), cells.numbers())
        if role == "--date" or kind is Kind.DATE:
            return inference.as_dates(cells)
        if kind is Kind.TIME and not role and column != self.target:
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
        if column == self.target:
            return inference.as_target(cells, insisted=bool(role))
        return inference.as_nominal(cells, insisted=True) if role == "--nominal" else inference.infer(cells)

    def _leave_out_row_numbers(self, columns: dict[int, TypedColumn]) -> None:
        """A file is often sorted by class, so a tree would learn the number of the row and nothing else."""
        reader = self.reader
        inputs = [c for c, typed in columns.items() if c != self.target and not typed.attribute.left_out]
        for column in inputs:
            attribute, values, _ = columns[column]
            if (
                self._is_declared(column)
                or column in self.roles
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
            and column not in (*self.roles, self.time)
            and not self.reader.attributes[column].left_out
            and self.target is not None
        ):
            cause = (
                f"is left out, as it is {reason}; {'--numeric' if typed.attribute.is_number else '--nominal'} keeps it"
            )
            yield ColumnNotice(cause, name, f"{self.reader.source}: {name!r} {cause}")


def scaled_weights(weights: Floats, source: str) -> Floats:
    """Learners take weight for a number of instances, so weights that are shares of a whole would allow no split.

    A row of weight 0 is as good as absent, and is not part of the average.
    """
    if not weights.any() or (mean := weights[weights > 0].mean()) >= 1:
        return weights
    if mean < 0.99:
        notice(f"{source}: the weights average {mean:.3g}, and are scaled to average 1")
    relative = weights / weights.max()  # This makes equal weights exactly 1.
    scaled: Floats = relative / relative[weights > 0].mean()
    return scaled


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
