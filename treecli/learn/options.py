"""How an option is declared. The parser, the help, the Python API and the model file all work from these."""

import math
import os
from collections.abc import Iterable, Mapping
from functools import cache
from numbers import Integral, Real
from typing import Any, NamedTuple

from treecli.support.errors import OptionError

Settings = Mapping[str, Any]


class ClassName(str):
    """This is the kind of an option that names one of the classes."""


class File(str):
    """This is the kind of an option that names a file. In Python an object with the same content will do."""


class Option(NamedTuple):
    flags: tuple[str, ...]  # The first long one also names the setting, unless `keyword` does.
    kind: type | tuple[str, ...]  # It is bool, int, float, str, File, ClassName, list, or the words to pick from.
    help: str
    default: Any = None
    low: float = -math.inf
    high: float = math.inf
    means: tuple[str, Any] | None = None  # The switch is short for this value of another setting.
    needs: tuple[str, tuple[Any, ...]] | None = None  # It has no effect unless that setting has one of those values.
    word: str | None = None  # This word may stand in place of a number.
    excludes: tuple[str, ...] = ()  # These settings cannot be given with it.
    whole_as_int: bool = False  # A whole float is printed and saved as 2, not 2.0.
    needs_classes: bool | tuple[str, ...] = False  # A numeric target refuses the option, or these values of it.
    numeric_default: Any = None  # It takes the place of `default` where the target is numeric.
    metavar: str = ""  # In the help it stands for the value, if the usual word for the kind would not do.
    keyword: str = ""
    negation: str = ""  # This flag turns a switch off.

    @property
    def long_flag(self) -> str:
        return next(flag for flag in self.flags if flag.startswith("--"))

    @property
    def name(self) -> str:
        return self.keyword or _setting_name(self.flags)

    @property
    def help_with_default(self) -> str:
        return self.help if self.default is None or self.kind is bool else f"{self.help}  [default: {self.default}]"

    def __str__(self) -> str:
        return self.long_flag if self.flags[0] == self.long_flag else f"{self.flags[0]} ({self.long_flag})"

    def for_target(self, kind: str) -> Option:
        differs = kind == "numeric" and self.numeric_default is not None
        return self._replace(default=self.numeric_default) if differs else self

    def as_typed(self, value: Any) -> str:
        """The option with a value, by its shortest flag."""
        flag = self.flags[0] if len(self.flags[0]) == 2 else self.long_flag
        return flag if value is True else f"{flag} {','.join(value) if self.kind is list else value}"

    def checked(self, value: Any) -> Any:
        if self.word and value == self.word:
            return value
        if isinstance(self.kind, tuple):
            if value not in self.kind:
                raise OptionError(f"{self} must be one of {', '.join(self.kind)}, not {value!r}")
            return value
        if self.kind in (str, ClassName):
            return str(value)
        if self.kind is list:
            return (value,) if isinstance(value, str) else tuple(value)
        if self.kind is File and isinstance(value, str | os.PathLike):
            return os.fspath(value)
        if self.kind is bool and value in (True, False):
            return bool(value)
        if self.kind not in (int, float) or not isinstance(value, Integral if self.kind is int else Real):
            wanted = {File: "the name of a file", bool: "true or false", int: "a whole number", float: "a number"}
            raise OptionError(f"{self} must be {wanted[self.kind]}, not {value!r}")
        number = int(value) if isinstance(value, Integral) and self.kind is int else float(value)
        if self.whole_as_int and float(number).is_integer():
            number = value = int(number)
        low, high = max(self.low, -(2**63)), min(self.high, 2**63 - 1)
        if not low <= number <= high:
            raise OptionError(
                f"{self} must be {f'at most {high}' if number > high else f'at least {low}'}, not {value}"
            )
        return number


@cache
def _setting_name(flags: tuple[str, ...]) -> str:
    return next(flag for flag in flags if flag.startswith("--"))[2:].replace("-", "_")


def with_defaults(options: Iterable[Option], **defaults: Any) -> tuple[Option, ...]:
    return tuple(option._replace(default=defaults.get(option.name, option.default)) for option in options)


def with_numeric_defaults(options: Iterable[Option], **defaults: Any) -> tuple[Option, ...]:
    return tuple(o._replace(numeric_default=defaults.get(o.name, o.numeric_default)) for o in options)


def resolve(options: Iterable[Option], given: Settings, learner: str) -> dict[str, Any]:
    """Every setting's value. Options that are unknown, out of range or at odds with each other are refused."""
    table = {option.name: option for option in options}
    defaults = {name: bool(o.default) if o.kind is bool else o.default for name, o in table.items() if not o.means}
    settings = dict(defaults)
    spelled: dict[str, str] = {}  # This says how the user asked for each setting.
    for name, value in given.items():
        if name not in table:
            raise OptionError(f"{learner} has no option --{name.replace('_', '-')}")
        option = table[name]
        if value is None or (value := option.checked(value)) is False:
            continue
        spelling = str(option) if option.kind is bool else f"{option} {value}"
        name, value = option.means or (name, value)
        if name in spelled and settings[name] != value:
            raise OptionError(f"{spelled[name]} and {spelling} contradict each other")
        settings[name], spelled[name] = value, spelling
    for name, spelling in spelled.items():
        if rival := next((spelled[other] for other in table[name].excludes if other in spelled), None):
            raise OptionError(f"{spelling} and {rival} contradict each other")
        if (needs := table[name].needs) and settings[name] != defaults[name]:
            _check_need(spelling, table[needs[0]], needs[1], settings, spelled)
    return settings


def _check_need(
    spelling: str, other: Option, values: tuple[Any, ...], settings: Settings, spelled: Mapping[str, str]
) -> None:
    """No `values` means that the other option must be given, with any value."""
    if settings[other.name] in values if values else settings[other.name]:
        return
    wanted = f"{other.long_flag} {' or '.join(map(str, values))}".strip()
    conflict = f"cannot be used with {spelled[other.name]}: it " if other.name in spelled else ""
    raise OptionError(f"{spelling} {conflict}needs {wanted}")
