"""Checking the arguments of the Python functions, as click checks those of the commands."""

import io
import os
from collections.abc import Iterable
from dataclasses import fields
from numbers import Integral, Real
from typing import Any

import numpy as np

from treecli.data.formats.opening import Source
from treecli.data.reading.options import ReadOptions
from treecli.evaluate.resampling import Resampling
from treecli.learn.options import Option
from treecli.learn.spec import LearnerSpec
from treecli.render.view import View
from treecli.support.errors import OptionError

# The options that take a number, a switch or one of a few words. The others take text, or a list of names.
_TYPED = {
    option.name: option
    for option in (
        Option(("--header",), bool, ""),
        Option(("--decimal",), (".", ","), ""),
        Option(("--folds",), int, ""),
        Option(("--seed",), int, ""),
        Option(("--leave-one-out",), bool, ""),
        Option(("--split",), float, ""),
        Option(("--preserve-order",), bool, ""),
        Option(("--depth",), int, "", low=0),
        Option(("--importance",), bool, ""),
        Option(("--min-support",), float, "", low=0),
        Option(("--min-confidence",), float, "", low=0, high=1),
        Option(("--sort",), ("number", "coverage", "confidence", "lift", "class"), ""),
    )
}
_OF_EXPORT = ("depth", "importance", "only_class", "min_support", "min_confidence", "sort", "table", "keep")


def source(data: Any) -> Source:
    if data is None or isinstance(data, bytes | Real | io.IOBase):
        raise OptionError(f"data must be a path or a table, not {_described(data)}")
    return data


def path(value: Any) -> str:
    if not isinstance(value, str | os.PathLike):
        raise OptionError(f"path must be the name of a file, not {_described(value)}")
    return os.fspath(value)


def text(name: str, value: Any) -> str:
    """A number will do, as a column may be named by its position and a class may be 1."""
    if not isinstance(value, str | Real | np.bool_):
        raise OptionError(f"{name} must be text, not {_described(value)}")
    return str(value)


def switch(name: str, value: Any) -> bool:
    if not (value is None or isinstance(value, Integral | np.bool_)):
        raise OptionError(f"{name} must be True or False, not {_described(value)}")
    return bool(value)


def spec(learner: Any, options: dict[str, Any]) -> LearnerSpec:
    if not isinstance(learner, str):
        remedy = "give one table that holds the class too, and name that column with target="
        raise OptionError(f"learner must be a name such as 'j48', not {_described(learner)}; {remedy}")
    return LearnerSpec.of(learner, **{name: _single(name, value) for name, value in options.items()})


def take_reading(options: dict[str, Any]) -> ReadOptions:
    if type(options.get("header")) is int:  # to pandas, header=0 says that there is one
        raise OptionError(f"header must be True or False, not {options['header']}")
    return ReadOptions(**_take(ReadOptions, options))


def take_plan(options: dict[str, Any]) -> Resampling:
    return Resampling(**_take(Resampling, options))


def only_reading(options: dict[str, Any]) -> ReadOptions:
    reading = take_reading(options)
    if options:
        raise OptionError(f"{next(iter(options))} is not an option for reading data")
    return reading


def view(options: dict[str, Any]) -> View:
    if unknown := [name for name in options if name not in _OF_EXPORT]:
        raise OptionError(f"{unknown[0]} is not an option of export; it takes {', '.join(_OF_EXPORT)}")
    return View(**_take(View, options))


def _take(kind: Any, options: dict[str, Any]) -> dict[str, Any]:
    """Remove the options that are fields of a dataclass, and check them. None stands for the default."""
    values = {}
    for field in fields(kind):
        name, value = field.name, options.pop(field.name, None)
        if value is None:
            continue
        if name in _TYPED:
            values[name] = _TYPED[name].checked(_single(name, value))
        elif field.default == ():  # where the command line takes a list, one name will do
            several = isinstance(value, Iterable) and not isinstance(value, str | bytes)
            values[name] = tuple(text(name, item) for item in (value if several else [value]))
        else:
            values[name] = text(name, value)
    return values


def _single(name: str, value: Any) -> Any:
    if not (value is None or isinstance(value, str | os.PathLike | Real | np.bool_)):
        raise OptionError(f"{name} takes one number, word or path, not {_described(value)}")
    return value


def _described(value: Any) -> str:
    return repr(value) if value is None or isinstance(value, str | Real) else f"a value of type {type(value).__name__}"
