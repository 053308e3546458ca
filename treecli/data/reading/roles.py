"""What each column of a file is for."""

from enum import StrEnum

from treecli.data.formats.reader import Reader
from treecli.data.options import ReadOptions
from treecli.data.parsing.dates import ORDERS
from treecli.data.reading.column_names import ColumnNames
from treecli.data.reading.text_cells import options_by_column
from treecli.data.schema import Kind
from treecli.support.errors import OptionError


class Role(StrEnum):
    """A column has at most one of these. Each is spelled as its option, for messages."""

    NOMINAL = "--nominal"
    NUMERIC = "--numeric"
    DATE = "--date"
    IGNORE = "--ignore"
    WEIGHT = "--weight"
    GROUP = "--group"


class ColumnRoles:
    """What the options say about each column of a file. The `target` and the `time` can have a role as well."""

    def __init__(self, reader: Reader, options: ReadOptions) -> None:
        self.reader, self.options = reader, options
        column_names = ColumnNames([attribute.name for attribute in reader.attributes], reader.source, reader.unused)
        dated = [item if item in column_names.exact else item.rpartition("=")[0] or item for item in options.date]
        dated = [item for item in dated if item in column_names.exact or item not in ORDERS]
        named = {
            Role.NOMINAL: options.nominal,
            Role.NUMERIC: options.numeric,
            Role.DATE: dated,
            Role.IGNORE: options.ignore,
            Role.WEIGHT: [options.weight] if options.weight else [],
            Role.GROUP: [options.group] if options.group else [],
        }
        self.given: dict[int, Role] = {}
        for role, choices in named.items():
            for position in column_names.several(choices, role):
                if self.given.setdefault(position, role) != role:
                    name = reader.attributes[position].name
                    raise OptionError(f"{self.given[position]} and {role} both name the column {name!r}")
        self.time = None if options.time is None else column_names.one(options.time, "--time")
        self.column_options = options_by_column(options, column_names)
        if reader.weight is not None and not options.weight:
            self.given.setdefault(reader.weight, Role.WEIGHT)
        # The last column is the last that could be the class.
        column_names.used = [
            column
            for column in column_names.used
            if self.given.get(column) not in (Role.IGNORE, Role.WEIGHT, Role.GROUP)
            and (column in self.given or not reader.attributes[column].left_out)
        ]
        if options.target == "" and reader.target is not None:
            self.target: int | None = reader.target
        else:
            self.target = None if options.target is None else column_names.one(options.target or "last", "--class")
        if self.target is not None and self.given.get(self.target) not in (None, Role.NOMINAL, Role.NUMERIC):
            name = reader.attributes[self.target].name
            raise OptionError(f"{self.given[self.target]} names the class, {name!r}; choose another with --class")

    def columns(self, *roles: Role) -> set[int]:
        return {column for column, role in self.given.items() if role in roles}

    def wanted(self) -> list[int]:
        """Return the columns that must be read."""
        return [column for column in range(len(self.reader.attributes)) if self._is_wanted(column)]

    def as_text(self) -> set[int]:
        """Return the columns whose spelling matters, even if they hold numbers."""
        kinds = [attribute.kind for attribute in self.reader.attributes]
        dated, nominal = self.columns(Role.DATE), self.columns(Role.NOMINAL, Role.GROUP)
        if self.target is not None and kinds[self.target] is not Kind.NUMERIC:
            nominal.add(self.target)
        if self.reader.infers_kinds:
            return dated | nominal
        return {c for c in dated if kinds[c] is not Kind.DATE} | {c for c in nominal if kinds[c] is Kind.TIME}

    def _is_wanted(self, column: int) -> bool:
        attribute = self.reader.attributes[column]
        is_string = attribute.kind is Kind.STRING and (self.reader.declared or bool(attribute.left_out))
        is_ignored = self.given.get(column) == Role.IGNORE and column != self.time
        return not is_ignored and (not is_string or column in (*self.given, self.target))
