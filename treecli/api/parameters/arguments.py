"""Checking the arguments of the Python functions, as click checks those of the commands."""

import os
import re
from collections.abc import Callable, Iterable
from functools import cache, wraps
from numbers import Integral, Real
from typing import Any

import numpy as np

from treecli.api.parameters.options import JOBS
from treecli.learn.options import Option
from treecli.support.errors import OptionError, worded
from treecli.support.threads import thread_limit

FilePath = str | os.PathLike[str]


def public[**Parameters, Returned](function: Callable[Parameters, Returned]) -> Callable[Parameters, Returned]:
    """Mark a function that users call. It takes `jobs`, and its messages name keywords unless a command called it."""

    @wraps(function)
    def call(*arguments: Parameters.args, **keywords: Parameters.kwargs) -> Returned:
        with worded(in_keywords), thread_limit(take((JOBS,), keywords).get("jobs")):
            return function(*arguments, **keywords)

    return call


def in_keywords(message: str) -> str:
    """Turn `-M (--min-leaf)` into `min_leaf`. What stands in quotes is the user's own text, and stays."""

    def keyword(found: re.Match[str]) -> str:
        flag = found["bracketed"] or found["bare"]
        return {"class": "target", "no-header": "header=False"}.get(flag, flag.replace("-", "_")) if flag else found[0]

    return _flags().sub(keyword, message)


@cache
def _flags() -> re.Pattern[str]:
    quoted = r"""(?<!\w)(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|`[^`]*`)"""
    flag = r"[a-z]+(?:-[a-z]+)*"
    return re.compile(rf"{quoted}|(?<![^\s(])(?:-\w+ \(--(?P<bracketed>{flag})\)|--(?P<bare>{flag})(?![\w/]|\.\w))")


def take(keywords: Iterable[Option], options: dict[str, Any]) -> dict[str, Any]:
    """Remove these keywords from the options, and check them. None stands for the default."""
    given = {keyword: options.pop(keyword.name) for keyword in keywords if keyword.name in options}
    return {keyword.name: checked(keyword, value) for keyword, value in given.items() if value is not None}


def refuse_rest(options: dict[str, Any], function: str) -> None:
    if options:
        raise OptionError(f"{next(iter(options))} is not an option of {function}")


def checked(option: Option, value: Any) -> Any:
    of_shape = text if option.kind is str else texts if option.kind is list else single
    return option.checked(of_shape(option.name, value))


def one_of(name: str, words: tuple[str, ...], value: Any) -> str:
    return checked(Option((f"--{name.replace('_', '-')}",), words, ""), value)


def path(value: Any, name: str = "path") -> str:
    if not isinstance(value, str | os.PathLike):
        raise OptionError(f"{name} must be the name of a file, not {described(value)}")
    return os.fspath(value)


def paths_among(sources: Iterable[Any]) -> list[str]:
    return [os.fspath(source) for source in sources if isinstance(source, str | os.PathLike)]


def text(name: str, value: Any) -> str:
    """A number will do, as a column may be named by its position and a class may be 1."""
    if not isinstance(value, str | Real | np.bool_):
        raise OptionError(f"{name} must be text, not {described(value)}")
    return str(value)


def texts(name: str, value: Any) -> tuple[str, ...]:
    """Where the command line takes a list, one item will do."""
    several = isinstance(value, Iterable) and not isinstance(value, str | bytes)
    return () if value is None else tuple(text(name, item) for item in (value if several else [value]))


def switch(name: str, value: Any) -> bool:
    if not (value is None or isinstance(value, Integral | np.bool_)):
        raise OptionError(f"{name} must be True or False, not {described(value)}")
    return bool(value)


def is_single(value: Any) -> bool:
    return value is None or isinstance(value, str | os.PathLike | Real | np.bool_)


def single(name: str, value: Any) -> Any:
    if not is_single(value):
        raise OptionError(f"{name} takes one number, word or path, not {described(value)}")
    return value


def described(value: Any) -> str:
    return repr(value) if value is None or isinstance(value, str | Real) else f"a value of type {type(value).__name__}"
