"""What each column of a file is for, and the table that follows from it."""

from dataclasses import replace

import numpy as np

from treecli.data import inference
from treecli.data.cells import Cells, without_missing_numbers
from treecli.data.choosing import Chooser
from treecli.data.formats.sheet import Column, Sheet, Words
from treecli.data.gather import Gathered
from treecli.data.inference import Typed
from treecli.data.limits import MAX_CLASSES, check_limit, checked_weights
from treecli.data.options import ReadOptions
from treecli.data.schema import Attribute, Kind, Schema
from treecli.data.spelling.dates import ORDERS
from treecli.data.spelling.words import MISSING_LABELS, cleaned
from treecli.data.table import Table
from treecli.kernels.arrays import Ints
from treecli.support.errors import DataError, OptionError, notice
from treecli.support.memory import give_back


class Reading:
    """What the options say about each column of a sheet, and the table that follows from it."""

    def __init__(self, sheet: Sheet, options: ReadOptions) -> None:
        self.sheet, self.options = sheet, options
        chooser = Chooser([attribute.name for attribute in sheet.attributes], sheet.source, sheet.unused)
        dated = [item if item in chooser.exact else item.rpartition("=")[0] or item for item in options.date]
        dated = [item for item in dated if item in chooser.exact or item not in ORDERS]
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
            for position in chooser.several(choices, flag):
                if self.roles.setdefault(position, flag) != flag:
                    name = sheet.attributes[position].name
                    raise OptionError(f"{self.roles[position]} and {flag} both name the column {name!r}")
        # The last column is the last that could be the class.
        chooser.used = [
            column for column in chooser.used if self.roles.get(column) not in ("--ignore", "--weight", "--group")
        ]
        self.target = None if options.target is None else chooser.one(options.target, "--class")
        if sheet.target is not None and options.target == "last":
            self.target = sheet.target
        if self.target is not None and self.roles.get(self.target, "--nominal") != "--nominal":
            name = sheet.attributes[self.target].name
            raise OptionError(f"{self.roles[self.target]} names the class, {name!r}; choose another with --class")

    def wanted(self) -> list[int]:
        """The columns that must be read."""
        return [column for column in range(len(self.sheet.attributes)) if self._is_wanted(column)]

    def as_text(self) -> set[int]:
        """The columns whose spelling matters, even if they hold numbers."""
        if self.sheet.format in ("csv", "xlsx"):
            labelled = {column for column, flag in self.roles.items() if flag in ("--nominal", "--date", "--group")}
            return labelled | ({self.target} if self.target is not None else set())
        return {c for c, flag in self.roles.items() if flag == "--date" and self.sheet.attributes[c].kind != Kind.DATE}

    def table(self, gathered: Gathered) -> Table:
        sheet = self.sheet
        if not len(gathered.lines):
            raise DataError("there are no rows of data", sheet.source)
        groups = next((_groups(gathered.columns[c]) for c, flag in self.roles.items() if flag == "--group"), None)
        columns = {column: self._typed(column, gathered) for column in range(len(sheet.attributes))}
        for column in sheet.unused:
            if columns[column].attribute.is_nominal and not columns[column].attribute.labels:
                del columns[column]
        target = None if self.target is None else list(columns).index(self.target)
        schema = Schema(sheet.relation, tuple(typed.attribute for typed in columns.values()), target)
        weights = gathered.weights
        for column in (column for column, flag in self.roles.items() if flag == "--weight"):
            weights = weights * checked_weights(np.asarray(columns[column].values), gathered.lines, sheet.source)
        contents = [columns.pop(column).values for column in list(columns)]
        table = replace(Table.of(schema, contents, weights, sheet.source), groups=groups)
        give_back()
        if target is not None:
            _check_class(table, gathered)
        return table

    def _is_wanted(self, column: int) -> bool:
        is_string = self.sheet.declared and self.sheet.attributes[column].kind is Kind.STRING
        return self.roles.get(column) != "--ignore" and (not is_string or column in (*self.roles, self.target))

    def _typed(self, column: int, gathered: Gathered) -> Typed:
        sheet, declared, role = self.sheet, self.sheet.attributes[column], self.roles.get(column)
        content = gathered.columns.pop(column, None)
        if content is None or role == "--group":
            typed = Typed(
                Attribute(declared.name, Kind.STRING, left_out=f"named by {role}" if role else "a string"), None
            )
        elif isinstance(content, Words):
            typed = self._from_words(column, Cells(sheet, self.options, declared.name, content, gathered.lines))
        else:
            typed = Typed(declared, content)
        attribute, values = typed
        if attribute.is_number and values is not None:
            values = without_missing_numbers(values, self.options)
            if role == "--nominal" or column == self.target:
                if attribute.kind is Kind.DATE:
                    raise DataError(f"{attribute.name!r} is a date, and cannot be read as labels", sheet.source)
                return inference.numbers_as_labels(attribute.name, values, sheet.source, check=not role)
            unnamed = column in sheet.unnamed and len(sheet.unnamed) < len(sheet.attributes)
            if role == "--weight":
                attribute = attribute._replace(left_out="named by --weight")
            elif not (role or sheet.declared) and inference.is_row_number(attribute.name, unnamed, values):
                attribute = attribute._replace(left_out="an identifier")
        if attribute.left_out and not role and self.target is not None:
            flag = "--numeric" if attribute.is_number else "--nominal"
            notice(f"{sheet.source}: {attribute.name!r} is left out, as it is {attribute.left_out}; {flag} keeps it")
        return Typed(attribute, values)

    def _from_words(self, column: int, cells: Cells) -> Typed:
        declared, role = self.sheet.attributes[column], self.roles.get(column)
        if role in ("--numeric", "--weight"):
            return Typed(Attribute(cells.name, Kind.NUMERIC), cells.numbers())
        if role == "--date":
            return inference.as_dates(cells)
        if declared.is_nominal and not self.options.missing:
            return Typed(declared, cells.words.codes)
        if declared.is_nominal or self.sheet.declared:
            return inference.as_labels(cells, insisted=True)
        if column == self.target:
            return inference.as_class(cells, insisted=bool(role))
        return inference.as_labels(cells, insisted=True) if role else inference.infer(cells)


def _groups(column: Column) -> Ints:
    """A row without a value is a group of its own."""
    if isinstance(column, Words):
        named = Words.of(
            None if (text := cleaned(spelled)).lower() in MISSING_LABELS else text for spelled in column.texts
        )
        column = column.spread(np.where(named.codes < 0, np.nan, named.codes), np.nan)
    # Numbered by first row, so that the folds are the same whatever the format.
    _, firsts, groups = np.unique(column, return_index=True, return_inverse=True, equal_nan=False)
    return np.argsort(np.argsort(firsts)).astype(np.int32)[groups]


def _check_class(table: Table, gathered: Gathered) -> None:
    name, classes = table.schema.class_attribute.name, table.schema.classes
    check_limit(len(classes), MAX_CLASSES, f"classes in {name!r} (choose another column with --class)", table.source)
    unlabelled = np.flatnonzero(table.classes < 0)
    if len(unlabelled) == len(table):
        raise DataError(f"no row has a value for the class, {name!r}; choose another with --class", table.source)
    if len(unlabelled):
        rows = "1 row has" if len(unlabelled) == 1 else f"{len(unlabelled):,} rows have"
        notice(
            f"{table.source}: {rows} no class and will be skipped, the first on line {gathered.lines[unlabelled[0]]}"
        )
    if len(table.schema.attributes) == 1:
        notice(f"{table.source} has only one column; if it should have more, see --delimiter")
    elif len(classes) == 1:
        notice(f"{table.source}: every row has the same {name!r}; choose the class with --class")
    elif len(classes) > max(10, 0.9 * len(table)):
        notice(f"{table.source}: nearly every row has its own {name!r}; choose the class with --class")
